import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.memory.extraction import conflicts


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("I live in Bonn", "i live in kiel"),
        ("ich wohne in bonn", "Ich wohne in Kiel"),
        ("my dog is called rex", "my dog is called max"),
        ("I have two kids", "I have 3 kids"),
        ("I like jazz", "I don’t like jazz"),
        ("Ich habe ein Auto", "Ich habe kein Auto"),
        ("I swim on Monday", "I swim on Friday"),
        ("My sister is a nurse", "My brother is a nurse"),
    ],
)
def test_another_name_number_or_negation_is_another_fact(a, b):
    assert conflicts(a, b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("I live in Bonn.", "i live in bonn"),
        ("I have two kids", "I have 2 children"),
        ("I love pottery", "Pottery is my passion"),
        ("Ich habe einen Hund", "Ich besitze einen Hund"),
    ],
)
def test_other_words_for_the_same_fact_do_not_conflict(a, b):
    assert not conflicts(a, b)


@given(st.text(), st.text())
def test_conflict_is_mutual_and_nothing_conflicts_with_itself(a, b):
    assert conflicts(a, b) == conflicts(b, a)
    assert not conflicts(a, a)
