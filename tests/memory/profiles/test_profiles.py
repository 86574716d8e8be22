from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.profiles import changed_enough, compose, fingerprint
from pixie.memory.profiles.material import (
    CORE_NODES,
    Behaviour,
    Counts,
    Entry,
    Facet,
    Material,
    Node,
    Turn,
    Zone,
    select,
)
from pixie.memory.statement import Kind, Names, Subject
from pixie.text.languages import Language
from pixie.text.sentences import split_sentences

NOBODY = Material(Role.USER, Names("Ana", "Melanie"), Language.ENGLISH)
GLAD, SAD = Labels(emotion="joy"), Labels(emotion="sadness")


def node(n, text, topic, **fields):
    usual = {"subject": Subject.USER, "absolute": 3.9, "decayed": 3.9, "dimension": "interests"}
    return Node(text=text, message_ids=(n,), topics=(topic,), **usual | fields)


def entry(n, text, topic, days=0.0, **fields):
    usual = {"subject": Subject.USER, "salience": 0.8, "topics": (topic,)}
    return Entry(text=text, message_ids=(n,), age=timedelta(days), **usual | fields)


def turns(*texts, labels=GLAD):
    return [Turn(100 + n, text, labels, "Tell me more.") for n, text in enumerate(texts)]


ANA = replace(
    NOBODY,
    nodes=[
        node(1, "I work as a midwife.", "midwife", dimension="work"),
        node(2, "I love pottery!", "pottery", labels=GLAD),
        node(3, "My pottery won a prize.", "pottery", labels=GLAD),
        node(4, "My dog died.", "dog", dimension="pets", labels=SAD),
        node(5, "You love chess.", "chess", subject=Subject.CHARACTER),
    ],
    entries=[entry(100, "I have an exam.", "exam"), entry(7, "I had the flu.", "flu", days=5)],
    turns=turns(*["haha thanks mel, i can always count on you"] * 5, *["what should i do?"] * 5),
    counts=Counts.of([GLAD] * 8 + [SAD] * 2, ["plateau"] * 7 + ["crash"] * 3),
)


@pytest.mark.parametrize(
    ("salience", "days", "score", "zone"),
    [
        (0.7, 0.25, 0.6322, Zone.ACUTE),
        (1.0, 1, 0.6652, Zone.ACUTE),
        (0.95, 1.7, 0.4750, Zone.PHASE),
        (1.0, 10, 0.0170, Zone.TREND),
        (0.9, -3, 0.9, Zone.ACUTE),
    ],
)
def test_an_entry_counts_less_with_age(salience, days, score, zone):
    aged = entry(1, "x", "x", days, salience=salience)

    assert (round(aged.score, 4), aged.zone) == (score, zone)


def test_the_core_is_filtered_before_it_is_cut():
    others = [node(n, f"You {n}", "you", subject=Subject.CHARACTER, absolute=9) for n in range(50)]
    unfit = [node(60, "Unasked", "a", impulse=True), node(61, "Blue", "b", kind=Kind.FEELING)]
    own = node(70, "I sail.", "sailing")

    assert select(Facet.CORE, replace(NOBODY, nodes=[*others, *unfit, own])).nodes == [own]


def test_one_hobby_cannot_crowd_an_allergy_out_of_the_core():
    hobby = [node(n, f"Pot number {n}", "pottery", absolute=4.2) for n in range(60)]
    allergy = node(70, "I'm allergic to nuts.", "nut", dimension="health")

    chosen = select(Facet.CORE, replace(NOBODY, nodes=[*hobby, allergy])).nodes

    assert len(chosen) == CORE_NODES
    assert chosen[-1] is allergy


def test_present_concerns_are_recent_and_have_a_topic():
    fit = entry(1, "Exam", "exam", days=30, impulse=True)
    unfit = [entry(2, "Old", "old", days=31), entry(3, "Vague", "", topics=())]

    assert select(Facet.ADAPTIVE, replace(NOBODY, entries=[*unfit, fit])).entries == [fit]


def test_the_relationship_takes_only_turns_that_stand_behind_an_entry():
    assert [turn.message_id for turn in select(Facet.RELATIONSHIP, ANA).turns] == [100]


@pytest.mark.parametrize("facet", Facet)
def test_no_material_gives_no_profile(facet):
    assert select(facet, NOBODY).is_empty
    assert compose(facet, NOBODY) is None


@pytest.mark.parametrize(
    ("facet", "phrases"),
    [
        (Facet.CORE, ["coming back to pottery", "“I work as a midwife”"]),
        (Facet.ADAPTIVE, ["Right now Ana's mind is on exam", "Before that: “I had the flu”"]),
        (Facet.COMMUNICATION, ["all in lower case", "often asks questions", "“haha”"]),
        (Facet.EMOTION, ["cheerful", "swings easily", "weighed on Ana: “My dog died”"]),
        (Facet.RELATIONSHIP, ["calls Melanie “Mel”", "for advice", "count on you”"]),
    ],
)
def test_a_profile_says_what_is_particular_to_the_actor(facet, phrases):
    profile = compose(facet, ANA)

    assert [phrase for phrase in phrases if phrase not in profile.text] == []
    assert "chess" not in profile.text
    assert profile.message_ids


def test_the_characters_core_leads_with_behaviour_and_keeps_its_own_words():
    behaviours = [
        Behaviour("answers sadness with presence", 23),
        Behaviour("answers a joke with a joke", 4),
        Behaviour("sulks", 1),
    ]
    character = replace(ANA, role=Role.ASSISTANT, behaviours=behaviours, resolutions=["Ask more."])

    text = compose(Facet.CORE, character).text

    assert text.startswith("Melanie answers sadness with presence, and a joke with a joke, and")
    assert "“Ask more”" in text
    assert "chess" in text
    assert "midwife" not in text


def test_a_quoted_yesterday_is_dated():
    fell = entry(1, "I fell yesterday.", "fall", said_at=datetime(2023, 5, 8, tzinfo=UTC))

    text = compose(Facet.ADAPTIVE, replace(NOBODY, entries=[fell])).text

    assert "“I fell yesterday” (said on 8 May 2023)" in text


def test_german_talk_gives_german_profiles_that_know_du_from_sie():
    polite = turns(*["Guten Tag, können Sie mir helfen?"] * 6)
    material = replace(NOBODY, language=Language.GERMAN, turns=polite)

    assert compose(Facet.RELATIONSHIP, material).text.startswith("Ana siezt Melanie")


@pytest.mark.parametrize("facet", Facet)
def test_one_more_turn_and_a_night_of_decay_change_nothing(facet):
    later = replace(
        ANA,
        nodes=[replace(each, decayed=each.decayed * 0.99) for each in reversed(ANA.nodes)],
        turns=[*ANA.turns, Turn(200, "ok", GLAD)],
        counts=replace(ANA.counts, messages=11, emotions=ANA.counts.emotions + Counter(["joy"])),
    )

    assert not changed_enough(facet, fingerprint(facet, ANA), later)
    assert compose(facet, later).text == compose(facet, ANA).text


def test_a_core_is_rewritten_for_much_that_is_new_or_one_fact_withdrawn():
    nodes = [node(n, f"Fact {n}", f"topic{n}") for n in range(30)]
    stored = fingerprint(Facet.CORE, replace(NOBODY, nodes=nodes[:20]))

    def changed(**fields):
        return changed_enough(Facet.CORE, stored, replace(NOBODY, **fields))

    assert not changed(nodes=nodes[:21])
    assert changed(nodes=nodes)
    assert changed(nodes=nodes[1:20])
    assert changed(nodes=nodes[:20], pronouns="she/her")


HOSTILE = st.lists(
    st.sampled_from(["I ", "you ", "trust ", ". ", "!", "\n", "”", '"', "{x}", "a" * 99])
)


@pytest.mark.parametrize("language", Language)
@given(st.lists(HOSTILE.map(lambda pieces: "I " + "".join(pieces)), min_size=6, max_size=8))
def test_whatever_was_said_a_profile_is_one_short_line_with_closed_quotations(language, texts):
    material = replace(
        ANA,
        language=language,
        nodes=[node(n, text, f"t{n}", labels=GLAD) for n, text in enumerate(texts)],
        entries=[entry(n, text, f"t{n}", days=n) for n, text in enumerate(texts)],
        turns=turns(*texts),
    )
    opening, closing = "„“" if language is Language.GERMAN else "“”"

    for facet in Facet:
        text = compose(facet, material).text
        assert len(text.splitlines()) == 1
        assert len(text) < 2000
        assert len(split_sentences(text)) <= facet.most_sentences
        assert text.count(opening) == text.count(closing)
