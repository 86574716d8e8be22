from datetime import timedelta

import pytest

from pixie.errors import InvalidInput
from pixie.store.jobs import Job
from tests.adaptation.support import ago, due, say
from tests.library import work_off
from tests.model.support import later

INTERVIEW = "I have a job interview at the museum tomorrow."
ASK = "Ask how it went."


def told(chat, *lines):
    for days, text in lines:
        chat.replied(say(chat, text, said_at=ago(days=days)).id, "I see.", said_at=ago(days=days))
    work_off(chat, Job.GAPS)


def test_a_passed_event_reaches_the_prompt_once(chat):
    told(chat, (4, INTERVIEW))
    first = say(chat, "Good morning!", id="first")

    assert ASK in first.changing_prompt
    assert say(chat, "Good morning!", id="first").prompt == first.prompt
    assert not chat.regulation.initiatives()
    work_off(chat, Job.GAPS)
    with later(days=1):
        assert ASK not in say(chat, "Hello again!").prompt


def test_what_the_host_has_claimed_stays_out_of_the_prompt(chat):
    told(chat, (4, INTERVIEW))
    [question] = chat.regulation.initiatives()
    chat.regulation.claim(question.id)

    assert ASK not in say(chat, "Good morning!").prompt


def test_nothing_is_asked_in_the_turn_that_tells(chat):
    told(chat, (4, INTERVIEW))

    assert ASK not in say(chat, "The interview went really well.").prompt
    assert [gap.state for gap in chat.adaptation.gaps().found] == ["settled"]


def test_news_that_no_run_has_seen_keeps_a_question_from_the_host(chat):
    told(chat, (4, INTERVIEW))
    [question] = chat.regulation.initiatives()
    upset = {"emotion": "sadness", "arousal": 0.8}
    assert ASK not in chat.listen("I messed up the interview.", labels=upset).prompt

    assert not chat.regulation.initiatives()
    with pytest.raises(InvalidInput):
        chat.regulation.claim(question.id)


def test_an_announced_event_is_looked_at_when_it_is_over(chat):
    say(chat, INTERVIEW)
    work_off(chat)
    assert due(chat)["gaps"] - ago(days=0) <= timedelta(days=2)

    with later(days=2):
        work_off(chat)
        assert ASK in say(chat, "Good morning!").prompt


def test_autonomy_decides_whether_a_slight_gap_is_raised(chat):
    told(
        chat,
        (9, "I had lunch with Henrik today."),
        (6, "Yesterday Henrik called me about the tickets."),
        (3, "I went climbing with Henrik."),
    )
    assert "who that is" not in say(chat, "Good morning!").prompt

    chat.adaptation.set_axes(autonomy=0.9)
    assert "“Henrik” 3 times" in say(chat, "Lovely weather.").prompt


@pytest.mark.parametrize(
    ("last", "asked"),
    [("What a day.", True), ("I am going to sail to Norway on 3 June.", False)],
)
def test_a_plan_that_never_gets_a_date_is_asked_about(chat, last, asked):
    told(
        chat,
        (9, "I am planning to sail to Norway."),
        (6, "I really want to sail to Norway one day."),
        (3, "I am going to sail to Norway, I swear."),
        (1, last),
    )
    assert [gap.source for gap in chat.regulation.initiatives()] == ["gap:plan"] * asked


def test_nobody_asks_who_is_being_mourned(chat):
    told(
        chat,
        (9, "We had to say goodbye to Henrik on Monday."),
        (6, "I often went climbing with Henrik."),
        (3, "I once had lunch with Henrik in Oslo."),
    )
    assert not chat.adaptation.gaps().found
