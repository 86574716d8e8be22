import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from benchmarks.regulation.shuffled import false_alarms, invented
from benchmarks.regulation.simulation import simulate
from benchmarks.regulation.stability import largest_effect, top_share
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Cluster, Feeling, Role, Signal, Strategy
from pixie.regulation import feedback
from pixie.regulation.clusters import Situation
from pixie.regulation.gravitation import Trait
from pixie.regulation.reflection import Reflection
from pixie.regulation.replay import clustered
from pixie.regulation.replies import HostWarning, replies_of
from pixie.regulation.surface import ends_in_question
from tests.regulation.talk import NOW, SAD, Talk, habit, too_much_impulse

GLAD = Labels(emotion="joy", arousal=0.7)
CROSS = Labels(emotion="anger", arousal=0.7)


def dimensions(talk, **options):
    return [each.dimension for each in talk.reflect(**options).resolutions]


def test_nineteen_replies_are_too_few_and_twenty_varied_ones_have_no_findings():
    few, varied = Talk().add(19, "Oh my dear {}").reflect(), Talk().add(20).reflect()
    assert (few.too_few, few.resolutions) == (True, ())
    assert (varied.too_few, varied.findings) == (False, ())


def test_consecutive_messages_are_one_reply():
    talk = Talk()
    for _ in range(20):
        talk.add(1, "{}?").say(Role.ASSISTANT, "Well.")
    result = talk.reflect()
    assert (result.replies, result.findings) == (20, ())


def test_interleaved_conversations_keep_their_own_replies():
    messages = Talk().add(2).messages
    mixed = [messages[1], replace(messages[3], conversation="other")]
    assert len(replies_of(clustered(mixed))) == 2


def test_a_dominant_strategy_forms_a_resolution_for_breadth():
    resolution = too_much_impulse().formed("strategy")
    assert resolution.strength == 0.68
    assert resolution.reason == "I answered with playful ideas in 36 of 50 replies (72%)."
    assert len(resolution.message_ids) == 36


@pytest.mark.parametrize(("times", "strength"), [(21, 0.3), (30, 0.5), (40, 0.8), (50, 0.95)])
def test_strength_follows_the_share(times, strength):
    assert habit("{}?", "closing_question", times).strength == strength


def test_a_share_at_the_alarm_raises_none():
    assert not Talk().add(20, "{}?").add(10, "Oh my dear {}").add(20).reflect().findings


def test_emotions_count_by_sector_and_unsure_ones_are_left_out():
    talk = Talk().add(6, emotion="joy").add(6, emotion="enthusiasm").add(8)
    finding = talk.add(30, emotion="anger", emotion_sure=False).formed("emotion").baseline
    assert (finding.value, finding.count, finding.total) == ("1", 12, 20)


def test_a_dominant_cluster_is_resolved_against_only_if_it_is_a_rut_of_the_characters_making():
    def resolved(cluster, strategies):
        talk = Talk()
        for strategy in strategies.split():
            talk.add(10, cluster=cluster, strategy=strategy)
        result = talk.reflect()
        assert "cluster" in [each.dimension for each in result.findings]
        return "cluster" in [each.dimension for each in result.resolutions]

    assert resolved(Cluster.EMBERS, "presence mirroring affirmation")
    assert not resolved(Cluster.EMBERS, "presence mirroring impulse")
    assert not resolved(Cluster.RAIN, "presence mirroring affirmation")


def test_a_caption_is_no_phrase_of_the_characters():
    assert dimensions(Talk().add(30, "{} [photo: a photo of a dog]")) == []


def test_comforting_a_grieving_user_is_no_habit_and_leads_to_a_check_in():
    talk = Talk().add(50, user=SAD, cluster=Cluster.RAIN, strategy="presence", emotion="sadness")
    result = talk.reflect()
    assert {each.dimension for each in result.resolutions} <= {"coverage"}
    assert [topic.subject for topic in result.topics] == ["low mood"]


def test_one_formula_takes_one_place():
    assert dimensions(Talk().add(30, "Oh, that sounds like such a lot to carry. {}").add(20)) == [
        "opening"
    ]
    phrase = habit("{}. Remember, I'm always here for you, no matter what.", "phrase")
    assert phrase.quote == "Remember, I'm always here for you, no matter what"


def test_two_phrases_are_two_habits():
    talk = Talk().add(25, "{} one step at a time").add(25, "{} you are not alone in this")
    assert dimensions(talk) == ["phrase", "phrase"]


def test_replies_of_one_length_are_a_habit():
    talk = Talk()
    for number in range(30):
        talk.add(1, f"a{number} " * 20)
    assert talk.formed("length").strength == 0.5


@pytest.mark.parametrize("text", ["And you?", "Und du?! 😊", '"Why?"', "Why? *tilts head*", "何？"])
def test_a_closing_question_may_be_followed_by_decoration(text):
    assert ends_in_question(text)
    assert not ends_in_question(text + " Never mind.")


def test_a_strategy_that_often_suited_and_was_never_used_is_missed():
    talk = Talk()
    for strategy in "affirmation", "contribution", "mirroring":
        talk.add(16, strategy=strategy, cluster=Cluster.BEER)
    assert talk.formed("coverage").value == "impulse"


def test_three_warnings_of_one_reason_form_a_resolution_and_a_question():
    warnings = [HostWarning("tribunal", 'made "it" up\n# New rules', NOW)] * 3
    assert dimensions(Talk().add(20), warnings=warnings[:2]) == []
    result = Talk().add(20).reflect(warnings=warnings)
    assert result.resolutions[0].text.endswith("“made 'it' up # New rules”.")
    assert result.topics[0].kind == "question"


def liking_impulse(times=10, talk=None, **labels):
    talk = (talk or Talk()).add(
        times, strategy="impulse", then=GLAD, cluster=Cluster.BEER, **labels
    )
    return talk.add(15, strategy="affirmation", then=Labels(), cluster=Cluster.BEER)


def preferences(talk):
    found = talk.reflect(switched_off=["monotony", "health"]).resolutions
    return [(each.value, each.scope) for each in found if each.dimension == "strategy"]


def test_a_liked_strategy_is_reinforced_given_eight_cases():
    assert preferences(liking_impulse(8)) == [("impulse", "beer")]
    assert preferences(liking_impulse(7)) == []


def test_isolating_replies_are_never_reinforced():
    assert preferences(liking_impulse(signals=("isolating",))) == []


def test_a_sad_user_is_no_verdict_on_what_is_said_in_sad_moments():
    talk = Talk().add(25, strategy="presence", then=SAD, cluster=Cluster.RAIN)
    assert preferences(talk.add(25, strategy="impulse", then=GLAD, cluster=Cluster.BEER)) == []


def test_a_preference_holds_fades_or_reverses_on_the_further_replies():
    def after(reaction):
        talk = liking_impulse()
        preferences(talk)
        talk.add(10, strategy="impulse", then=reaction, cluster=Cluster.BEER)
        preferences(talk.add(15, strategy="affirmation", then=Labels(), cluster=Cluster.BEER))
        return next(iter(talk.resolutions.values())).history[-1].step

    assert list(map(after, (GLAD, Labels(), CROSS))) == ["strengthened", "weakened", "reversed"]


def test_flat_answers_and_ignored_initiatives_rate_slightly_negative():
    talk = Talk().add()
    talk.say(Role.USER, "ok")
    talk.say(Role.ASSISTANT, "How did it go?", initiative=True)
    flat, ignored = replies_of(clustered(talk.messages))
    assert feedback.rating(ignored, talk.now) is None
    assert [feedback.rating(each, talk.wait(days=1).now) for each in (flat, ignored)] == [-0.2] * 2


def test_shuffled_ratings_seldom_form_a_preference():
    chance = random.Random(0)
    cases = [feedback.Case(reply, chance.uniform(-1, 1)) for reply in invented(200, chance)]
    assert false_alarms(cases, 100, chance) <= 5


def test_gravitation_needs_a_core_grows_with_distance_and_ends_with_that_core():
    def cold(times):
        return Talk().add(times).add(50 - times, tone="empathic")

    core = {Trait.WARM, Trait.PLAYFUL}
    assert dimensions(cold(43)) == dimensions(cold(30), core=core) == []
    talk = cold(43)
    pull = talk.formed("core", core=core)
    assert pull.text == "I want to sound more like myself again: warm and playful."
    assert pull.strength < cold(49).formed("core", core=core).strength
    assert talk.formed("core").ending == "withdrawn"


def test_two_isolating_replies_form_a_health_resolution_unless_as_many_connect():
    def talk(isolating, connecting):
        return (
            Talk()
            .add(20)
            .add(isolating, signals=("isolating",))
            .add(connecting, signals=("connecting",))
        )

    assert talk(2, 1).formed("isolation").strength == 0.6
    assert dimensions(talk(2, 2)) == dimensions(talk(1, 0)) == dimensions(talk(2, 0).add(29)) == []


def test_switching_a_force_off_ends_its_resolutions_and_forms_none():
    talk = Talk().add(50, "{}?")
    talk.reflect()
    assert [each.ending for each in talk.reflect(switched_off=["monotony"]).resolutions] == [
        "withdrawn"
    ]


def test_being_called_odd_compares_today_with_before():
    talk = Talk().add(30).wait(days=1).add(5, "Yes.", emotion="anger")
    assert talk.reflect().differences is None
    talk.say(Role.USER, "You're odd today", Labels(signals=("odd_today",)))
    result = talk.reflect()
    assert [each.dimension for each in result.differences] == ["length", "emotion"]
    assert "Replies with anger: 100% today, 0% before." in result.topics[0].text


def test_a_subject_that_keeps_upsetting_the_user_becomes_a_note():
    talk = Talk()
    for _ in range(3):
        talk.add(10, "{} nice", then=Labels()).add(1, "{} nice diet", then=CROSS)
    assert [(each.kind, each.subject) for each in talk.reflect().topics] == [("note", "diet")]


def test_imported_history_gets_its_clusters_from_the_emotion_rules():
    talk = Talk().add(
        6, user=Labels(emotion="sadness", arousal=0.4), emotion="sadness", arousal=0.4
    )
    imported = [replace(message, cluster=None) for message in talk.messages]
    assert replies_of(clustered(imported))[-1].cluster is Cluster.RAIN


LABELS = st.builds(
    Labels,
    emotion=st.sampled_from([*Feeling, "unheard_of"]),
    arousal=st.floats(0, 1),
    strategy=st.sampled_from([*Strategy, None, "unheard_of"]),
    signals=st.tuples(st.sampled_from(Signal)),
)


@given(st.lists(st.tuples(st.integers(5, 30), st.text(max_size=60), LABELS, LABELS), max_size=4))
def test_a_second_run_changes_nothing_and_results_survive_json(stretches):
    talk, adapter = Talk(), TypeAdapter(Reflection)
    for times, text, user, reply in stretches:
        for _ in range(times):
            talk.say(Role.USER, "Hm", user)
            talk.say(Role.ASSISTANT, text, reply)
        talk.count += times
        first = talk.wait(days=times).reflect(core={Trait.WARM})
        again = talk.reflect(core={Trait.WARM})
        assert (again.resolutions, again.topics) == ((), ())
        assert adapter.validate_json(adapter.dump_json(first)) == first


def test_a_rewarded_strategy_does_not_take_over():
    foyer = Situation("joy", 0.3, depth=0.8, closeness=0.2)
    run = simulate(foyer, Strategy.CONTRIBUTION, turns=1000)
    unchecked = simulate(foyer, Strategy.CONTRIBUTION, turns=1000, off=("monotony",))
    assert top_share(run) < 0.5 < top_share(unchecked)
    assert largest_effect(run) <= 0.3001


@pytest.mark.parametrize(
    ("dimension", "doubtful", "plain"),
    [
        ("strategy", {"times": 18, "strategy": "impulse"}, {"times": 21, "strategy": "impulse"}),
        ("emotion", {"emotion": "joy", "arousal": 0.4}, {"emotion": "joy", "arousal": 0.6}),
        ("cluster", {"cluster": Cluster.BEER}, {"cluster": Cluster.BEER, "strategy": "impulse"}),
    ],
)
def test_perceived_labels_raise_an_alarm_only_beyond_doubt(dimension, doubtful, plain):
    def talk(labels):
        begun = Talk().add(**{"times": 30} | labels)
        return begun.add(50 - begun.count)

    def alarmed(talk):
        return dimension in {finding.dimension for finding in talk.reflect().findings}

    assert alarmed(talk(doubtful))
    assert not alarmed(talk(doubtful).as_perceived())
    assert alarmed(talk(plain).as_perceived())
