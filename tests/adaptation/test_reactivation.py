from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.adaptation.reactivation import (
    fingerprint,
    fingerprint_shift,
    scan,
    scan_is_due,
    threshold,
)
from pixie.adaptation.reactivation.radius import SECOND_LOOKS
from pixie.adaptation.reactivation.shortlist import Sketch, shortlist
from pixie.adaptation.reactivation.talk import REACH, Cold, Staged, Talk
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.language.subject_encoder import load_subject_encoder
from pixie.memory.statement import Utterance
from pixie.settings import Settings
from pixie.text.reading import unit
from tests.adaptation.support import CHESS

THEN = datetime(2024, 1, 1, tzinfo=UTC)
X, Y = np.eye(2, dtype=np.float32)
CLUB = "I play chess in a club every Thursday evening."
OTHERS = [
    "My brother works as a nurse in a hospital.",
    "I am allergic to peanuts and to shellfish.",
    "I failed my driving test for the second time.",
    "We painted the kitchen yellow last spring.",
    "My cat sleeps on the radiator all day.",
    "I was born in a small town by the sea.",
]


@pytest.fixture(scope="module")
def read():
    return load_subject_encoder(Settings().cache).embed


@pytest.fixture(scope="module")
def talk(encoder):
    def made(texts, apart=timedelta(0), role=Role.USER):
        readings = enumerate(encoder.read(texts))
        return Talk([[Utterance(n, role, THEN + n * apart, r, Labels()) for n, r in readings]])

    return made


@pytest.fixture(scope="module")
def traces(talk):
    """Each old text was said on a day of its own unless `apart` differs, and the new in a row."""

    def made(old, new, days=90, apart=timedelta(days=1), turns=None, names=()):
        def named(text):
            return [name for name in names if name in text]

        before, now = talk(old, apart), talk(new)
        cold = [Cold(n, before.scene(n, text), named(text), days) for n, text in enumerate(old)]
        staged = [
            Staged(n, now.scene(n, text), named(text), turns[n] if turns else n)
            for n, text in enumerate(new)
        ]
        return staged, cold

    return made


@pytest.fixture(scope="module")
def back(traces, read):
    def texts(old, new, **options):
        return [old[each.node_id] for each in scan(*traces(old, new, **options), read)]

    return texts


@pytest.mark.parametrize(("days", "factor"), [(0, 1), (90, 1), (365, 2.4001), (730, 3.0932)])
def test_the_longer_a_memory_is_cold_the_more_it_takes(days, factor):
    assert threshold(days) / 2 == pytest.approx(factor, abs=5e-5)


def test_five_entries_bring_back_a_node_that_two_do_not(traces, back, read):
    [found] = scan(*traces([CLUB, *OTHERS], CHESS, days=247), read)
    assert (found.node_id, found.density, round(found.threshold, 2)) == (0, 6, 4.02)
    assert back([CLUB], CHESS[:2], days=90)
    assert not back([CLUB], CHESS[:2], days=365)


@pytest.mark.parametrize("turns", [[None] * 5, [1, 1, 1, None, None]])
def test_a_subject_needs_two_turns_of_the_users(back, turns):
    assert not back([CLUB], CHESS, turns=turns)


def test_one_mention_among_unrelated_remarks_is_no_return(back):
    assert not back([CLUB], [*OTHERS[:2], CHESS[0], *OTHERS[2:]])


def test_a_subject_that_straddles_two_scans_counts_but_an_old_one_does_not(traces, read):
    staged, cold = traces([CLUB], [*CHESS, OTHERS[0]])
    assert scan(staged[1:2], cold, read, earlier=staged[:1])
    assert not scan(staged[5:], cold, read, earlier=staged[:5])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "My mechanic warned me about the timing belt.",
            ["There is a grinding noise from the engine.", "It needs a new clutch as well."],
        ),
        (
            "I keep two beehives behind the shed.",
            ["Ich habe jetzt wieder Bienen.", "Der Imker bringt mir einen Bienenstock."],
        ),
        (
            "Ich habe eine Reitbeteiligung an einer Stute.",
            ["Morgen kommt der Hufschmied in den Stall.", "Der neue Sattel ist endlich da."],
        ),
        (
            "Toco el violín en una orquesta desde niña.",
            ["Ayer compré cuerdas nuevas para mi violín.", "Mañana ensayamos con la orquesta."],
        ),
        (
            "Я каждое утро плаваю в бассейне.",
            ["Я снова записалась в бассейн на плавание.", "Сегодня я проплыла целый километр."],
        ),
    ],
)
def test_a_subject_returns_in_other_words_and_languages(back, old, new):
    assert back([old, *OTHERS], new) == [old]


def test_texts_that_the_subject_encoder_cannot_read_are_not_all_alike(back):
    old = ["我的哥哥在医院当护士。", "我对花生和海鲜过敏。", "我每周四晚上在俱乐部下象棋。"]
    assert back(old, ["我报名参加了三月的象棋比赛。", "我每天早上都练习下象棋。"]) == old[2:]


def test_a_name_bridges_what_the_encoders_miss(back):
    old = ["Ottokar once lent me his umbrella.", *OTHERS]
    new = ["Ottokar has been elected mayor.", "I never thought Ottokar would go into politics."]
    assert back(old, new, names=["Ottokar"]) == old[:1]
    assert not back([old[0].replace("Ottokar", "Wendelin"), *OTHERS], new, names=["Ottokar"])


def test_a_memory_is_understood_by_what_was_said_around_it(back):
    old = [*OTHERS[:3], CLUB, "Last night I lost in the final round against the champion."]
    assert back(old, CHESS, apart=timedelta(minutes=1)) == old[3:]
    assert back(old, CHESS, apart=timedelta(days=1)) == [CLUB]


def test_a_subject_that_fills_most_of_memory_returns(back):
    people = "grandfather aunt teacher doctor boss landlord cousin niece barber postman".split()
    old = [f"I used to play chess with my {each}." for each in people]
    old += [f"My {each} gave me a book on chess endgames." for each in people]
    assert sorted(back([*old, *OTHERS], CHESS)) == sorted(old)


def test_a_node_returns_once_however_many_entries_call_it(back):
    assert back([CLUB], CHESS * 8) == [CLUB]


def test_only_so_many_nodes_are_read_again(traces, read):
    texts = []

    def counted(some):
        texts.extend(some)
        return read(some)

    old = [f"I bought {n} tins of paint for the fence." for n in range(2 * SECOND_LOOKS)]
    found = scan(*traces([*old, CLUB], CHESS), counted)
    assert [each.node_id for each in found] == [len(old)]
    assert len(texts) == SECOND_LOOKS + len(CHESS)


def test_around_a_memory_are_its_own_message_and_the_users_nearest_sentences(talk):
    texts = [f"This is the sentence number {n}." for n in range(3 * REACH)]
    texts[REACH + 1] = f"Oh well. {CLUB} {OTHERS[0]}"
    around = talk(texts).scene(REACH + 1, "Ana plays chess.", quote=CLUB).around
    before, after = texts[REACH:0:-1], [OTHERS[0], *texts[REACH + 2 : 2 * REACH + 1]]
    assert {each.text: between for each, between in around.items()} == {
        text: between for side in (before, after) for between, text in enumerate(side)
    }
    assert not talk(OTHERS, role=Role.ASSISTANT).scene(2, OTHERS[2]).around


@given(st.integers(0, 299), st.booleans())
def test_the_shortlist_keeps_a_close_or_like_named_node_wherever_it_is(place, by_name):
    vectors = unit(np.random.default_rng(place).normal(size=(301, 384)).astype(np.float32))
    cold = [Sketch(each, ["ottokar"] * (n == place)) for n, each in enumerate(vectors[:-1])]
    staged = Sketch(vectors[-1], ["ottokar"]) if by_name else Sketch(vectors[place], [])
    chosen = shortlist([staged], cold, 30)
    assert len(chosen) == 30
    assert place in chosen


def test_a_scan_is_due_at_twenty_entries_or_after_a_day():
    day = THEN + timedelta(days=1)
    cases = [(20, THEN), (19, THEN), (1, day), (0, day)]
    assert [scan_is_due(n, THEN, now) for n, now in cases] == [True, False, True, False]


def test_the_fingerprint_moves_with_the_subjects():
    before, after = fingerprint(np.stack([X, X])), fingerprint(np.stack([X, Y]))
    assert fingerprint_shift(before, after) == pytest.approx(1 - 0.5**0.5)
