from datetime import timedelta

import pytest

from pixie.regulation.gravitation import Trait
from pixie.regulation.lifecycle import end
from tests.regulation.talk import NOW, Talk, too_much_impulse


def asking(times=30):
    talk = Talk().add(times, "{}?").add(50 - times)
    talk.reflect()
    return talk


def further(talk, questions):
    return talk.add(questions, "{}?").add(25 - questions).formed("closing_question")


@pytest.mark.parametrize(
    ("questions", "step", "strength"),
    [(14, "strengthened", 0.6), (13, "kept", 0.5), (10, "weakened", 0.4)],
)
def test_the_further_replies_alone_are_held_against_the_frozen_baseline(questions, step, strength):
    judged = further(asking(), questions)
    assert (judged.history[-1].step, judged.strength) == (step, strength)
    assert (judged.baseline.level, judged.history[-1].level) == (0.6, questions / 25)


def test_nothing_is_evaluated_before_25_further_replies():
    assert asking().add(24).reflect().resolutions == ()


def test_an_alarm_that_is_gone_twice_running_ends_the_resolution():
    talk = asking()
    active = [further(talk, questions).active for questions in (0, 20, 0, 0)]
    assert active == [True, True, True, False]


def test_a_share_that_hovers_does_not_bring_it_back_but_a_relapse_does():
    talk = asking()
    further(talk, 0), further(talk, 0)
    assert talk.add(22, "{}?").add(28).reflect().resolutions == ()
    assert talk.add(40, "{}?").formed("closing_question").active


def test_three_futile_evaluations_at_full_strength_ban_it_for_200_replies():
    talk = asking(50)
    assert [further(talk, 25).ending for _ in range(3)] == [None, None, "ineffective"]
    assert [topic.kind for topic in talk.topics.values()] == ["message"]
    assert talk.add(199, "{}?").reflect().resolutions == ()
    assert talk.add(1, "{}?").formed("closing_question").active


def test_fading_depends_on_time_alone_and_ends_in_deactivation():
    talk = asking()
    for _ in range(14):
        assert talk.wait(days=1).reflect().resolutions == ()
    [resolution] = talk.resolutions.values()
    assert resolution.strength_at(talk.now) == 0.25
    assert resolution.strength_at(NOW - timedelta(days=1)) == 0.5
    assert talk.wait(days=40).formed("closing_question").ending == "faded"


def test_what_pulls_away_from_the_core_fades_sooner():
    assert too_much_impulse().formed("strategy", core={Trait.PLAYFUL}).half_life_days == 7
    assert Talk().add(50).formed("core", core={Trait.PLAYFUL}).half_life_days == 28


def test_it_enters_the_core_after_four_weeks_only_if_the_measure_moved():
    def weeks(questions):
        talk = asking(40)
        return [further(talk.wait(days=7), questions).in_core for _ in range(4)]

    assert weeks(12) == [False, False, False, True]
    assert not any(weeks(20))


def test_a_long_history_is_thinned():
    talk = asking(40)
    for _ in range(40):
        judged = further(talk, 12)
    assert len(judged.history) == 32
    assert judged.history[0].step == "formed"


def test_health_is_never_given_up_and_never_fades_away():
    talk = Talk()
    for _ in range(9):
        health = talk.add(25, signals=("isolating",)).formed("isolation")
    assert (health.active, health.strength) == (True, 0.95)
    assert talk.wait(days=365).reflect().resolutions == ()


def test_what_the_operator_ended_is_not_formed_again_at_once():
    talk = asking()
    talk.resolutions = {id: end(each, talk.count, NOW) for id, each in talk.resolutions.items()}
    assert talk.add(50, "{}?").reflect().resolutions == ()


def relapsed():
    talk = asking()
    further(talk, 0), further(talk, 0)
    talk.add(10).add(40, "{}?").reflect()
    return talk


def test_a_habit_that_came_back_is_watched_for_twelve_clean_evaluations():
    talk = relapsed()
    judged = [further(talk, 0) for _ in range(12)]
    assert [each.active for each in judged] == [True] * 11 + [False]
    assert judged[-2].strength == 0.3


def test_a_habit_that_is_only_watched_leaves_its_place_to_another():
    talk = Talk()
    for strategy in "impulse", "presence", "mirroring":
        talk.add(50, strategy=strategy).reflect()
    for _ in range(2):
        talk.add(17, strategy="impulse").add(17, strategy="presence")
        talk.add(16, strategy="mirroring").reflect()
    for strategy in "impulse", "reframing":
        talk.add(50, strategy=strategy).reflect()
    active = {each.value for each in talk.resolutions.values() if each.active}
    assert {"impulse", "reframing"} <= active


def test_one_that_half_works_does_not_fade_while_its_alarm_stands():
    judged = further(asking(40).wait(days=42), 15)
    assert (judged.history[-1].step, judged.strength) == ("kept", 0.5)
