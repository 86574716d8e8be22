from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from pixie.adaptation.gaps import Contradiction, Told, find_gaps
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.extraction import extract
from pixie.memory.statement import Names, Utterance
from pixie.text.languages import Language

SUNDAY = datetime(2025, 3, 2, 9, tzinfo=ZoneInfo("America/Los_Angeles"))
INTERVIEW = "I have a job interview at the museum on Tuesday."


@pytest.fixture
def told(encoder):
    def build(*days_and_texts):
        messages = [
            Utterance(n, Role.USER, SUNDAY + timedelta(days=day), *encoder.read([text]), Labels())
            for n, (day, text) in enumerate(days_and_texts)
        ]
        return [
            Told(statement, message.said_at, statement.vector)
            for message in messages
            for statement in extract(message, [], Names("Ana", "Nova"))
        ]

    return build


def gaps(told, day, contradictions=(), language="en"):
    now = SUNDAY + timedelta(days=day)
    return find_gaps(told, contradictions, now=now, language=Language(language))


def test_an_event_is_asked_about_once_its_day_is_over_and_not_for_ever(told):
    said = told((0, INTERVIEW))
    assert [len(gaps(said, day)) for day in (1, 2.6, 2.7, 40)] == [0, 0, 1, 0]
    assert "Tuesday, 4 March 2025" in gaps(said, 3)[0].text


def test_a_german_event_is_asked_about_in_german(told):
    [gap] = gaps(told((0, "Ich habe am Dienstag ein Vorstellungsgespräch.")), 3, language="de")
    assert "Dienstag, 4. März 2025" in gap.text


def test_an_event_announced_twice_is_raised_once(told):
    said = told((0, INTERVIEW), (1, "My interview at the museum is tomorrow."))
    [gap] = gaps(said, 3)
    assert [again.id for again in gaps(said, 4)] == [gap.id]


@pytest.mark.parametrize(
    ("day", "text", "still_open"),
    [
        (2.3, "My interview went really well.", False),
        (3, "The museum offered me the job!", False),
        (1, "The museum cancelled my interview.", False),
        (1, "My job interview at the museum will be next month.", False),
        (1, "I bought a suit for the interview.", True),
        (2, "I am so nervous about my interview.", True),
        (3, "I adopted a cat called Miso.", True),
    ],
)
def test_only_news_of_the_event_closes_the_gap(told, day, text, still_open):
    assert bool(gaps(told((0, INTERVIEW), (day, text)), 4)) == still_open


JONAS = [
    (0, "I went climbing with Jonas in Leipzig."),
    (1, "Jonas told me about a flat in Leipzig."),
    (2, "I had a fight with Jonas in Leipzig."),
]


def test_a_person_who_keeps_coming_up_is_asked_about_and_a_place_is_not(told):
    [gap] = gaps(told(*JONAS), 3)
    assert ("“Jonas” 3 times" in gap.text, gap.message_ids) == (True, (0, 1, 2))
    assert not gaps(told(*JONAS[:2]), 3)


@pytest.mark.parametrize(
    ("text", "explained"),
    [
        ("My brother Jonas lives in a small village.", True),
        ("Jonas is my oldest friend.", True),
        ("Jonas, my flatmate, plays the drums.", True),
        ("Mein Kollege Jonas wohnt in Halle.", True),
        ("I visited my sister and Jonas in Halle.", False),
    ],
)
def test_an_introduction_answers_who_someone_is(told, text, explained):
    assert bool(gaps(told((-200, text), *JONAS), 3)) != explained


def test_a_contradiction_is_open_until_the_user_comes_back_to_it(told):
    said = told((0, "I live in Bonn."), (9, "I live in Kiel."), (12, "I love living in Kiel."))
    doubt = [Contradiction(*said[:2])]
    [gap] = gaps(said[:2], 13, doubt)
    assert gap.text.index("Bonn") < gap.text.index("Kiel")
    assert not gaps(said, 13, doubt)
