from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.adaptation.reactivation import (
    Cold,
    Staged,
    fingerprint,
    fingerprint_shift,
    scan,
    scan_is_due,
    threshold,
)
from pixie.text.reading import unit

THEN = datetime(2024, 1, 1, tzinfo=UTC)
X, Y, Z = np.eye(3, dtype=np.float32)


def at_cosine(cosine):
    return cosine * X + np.float32((1 - cosine**2) ** 0.5) * Y


def entries(count, vector=X, topics=(), entities=(), first=0, text=""):
    return [Staged(n, vector, topics, entities, text, n) for n in range(first, first + count)]


def node(vector=X, days=90, topics=(), entities=(), id=99, said_at=THEN, text=""):
    return Cold(id, vector, topics, entities, text, days, said_at)


@pytest.mark.parametrize(("days", "factor"), [(0, 1), (90, 1), (365, 2.4001), (730, 3.0932)])
def test_the_longer_a_memory_is_cold_the_more_it_takes(days, factor):
    assert threshold(days) / 2 == pytest.approx(factor, abs=5e-5)


def test_five_entries_bring_back_a_node_that_two_do_not():
    [found] = scan(entries(5), [node(days=247), node(Z, id=7)])
    assert (found.node_id, found.density, round(found.threshold, 2)) == (99, 6, 4.02)
    assert not scan(entries(2), [node(days=365)])


@pytest.mark.parametrize("turns", [[None] * 5, [1, 1, 1, None, None]])
def test_a_subject_needs_two_turns_of_the_users(turns):
    assert not scan([Staged(n, X, (), (), "", turn) for n, turn in enumerate(turns)], [node()])


def test_unrelated_subjects_are_not_averaged_into_one():
    between = (X + Y + Z) / np.float32(3**0.5)
    singles = [Staged(n, vector, (), (), "", n) for n, vector in enumerate((X, Y, Z))]
    assert not scan(singles, [node(between)])


def test_a_subject_that_straddles_two_scans_counts_but_an_old_one_does_not():
    assert scan(entries(1, first=1), [node()], earlier=entries(1))
    assert not scan(entries(1, Z, first=5), [node()], earlier=entries(5))


def test_a_rare_name_bridges_what_the_encoder_misses_and_a_common_one_does_not():
    staged, named = entries(3, entities=("henrik",)), node(at_cosine(0.25), entities=("henrik",))
    assert scan(staged, [named])
    assert not scan(entries(3), [named])
    everywhere = [node(Z if n % 2 else -Z, entities=("henrik",), id=n) for n in range(50)]
    assert not scan(staged, [named, *everywhere])


@pytest.mark.parametrize(("apart", "woken"), [(1, {1, 2}), (600, {1})])
def test_what_was_said_in_the_same_breath_comes_back_too(apart, woken):
    later = node(at_cosine(0.4), id=2, said_at=THEN + timedelta(minutes=apart))
    assert {found.node_id for found in scan(entries(3), [node(id=1), later])} == woken


@given(st.integers(2, 450))
def test_a_node_returns_once_however_many_entries_call_it(count):
    assert len(scan(entries(count), [node()])) == 1


def test_a_reworded_subject_returns_across_languages(encoder):
    old = encoder.embed(["I keep two beehives behind the shed.", "I failed my driving test."])
    new = encoder.embed(["Ich habe wieder Bienen.", "Der Imker bringt mir einen Bienenstock."])
    staged = [Staged(n, vector, (), (), "", n) for n, vector in enumerate(new)]
    assert [each.node_id for each in scan(staged, [node(old[0], id=0), node(old[1])])] == [0]


def test_a_field_of_life_links_what_neither_vectors_nor_words_do():
    texts = ["It needs a new clutch.", "Das Getriebe macht Geräusche."]
    staged = [Staged(n, vector, (), (), texts[n], n) for n, vector in enumerate((X, Y))]
    cold = [node(Z, id=1, text="My mechanic retired."), node(Z, id=2, text="My dentist retired.")]
    assert [each.node_id for each in scan(staged, cold)] == [1]
    assert not scan([staged[0], Staged(1, Y, (), (), "I like soup.", 1)], cold)


def test_what_all_of_a_pairs_talk_shares_is_no_subject():
    axes = np.eye(104, dtype=np.float32)
    manner, subject, own = axes[0], axes[1], axes[2:]

    def said(n, about):
        return unit(0.5 * manner + 0.5 * about + 0.7 * own[n])

    cold = [node(said(0, subject), id=0)]
    cold += [node(said(n, own[n]), id=n, said_at=THEN + timedelta(days=n)) for n in range(1, 90)]
    aimless = [Staged(n, said(n, own[n]), (), (), "", n) for n in range(90, 99)]
    returning = [Staged(n, said(n, subject), (), (), "", n) for n in range(99, 102)]
    assert [each.node_id for each in scan(aimless + returning, cold)] == [0]


def test_a_scan_is_due_at_twenty_entries_or_after_a_day():
    day = THEN + timedelta(days=1)
    cases = [(20, THEN), (19, THEN), (1, day), (0, day)]
    assert [scan_is_due(n, THEN, now) for n, now in cases] == [True, False, True, False]


def test_the_fingerprint_moves_with_the_subjects():
    before, after = fingerprint(np.stack([X, X])), fingerprint(np.stack([X, Y]))
    assert fingerprint_shift(before, after) == pytest.approx(1 - 0.5**0.5)
