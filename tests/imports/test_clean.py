import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.errors import InvalidInput
from pixie.text.clean import MAX_DEPTH, clean, clean_json


def test_marks_nul_and_lone_surrogates_go_and_their_neighbours_stay():
    assert clean("\ufeffa\0b\ud83dä\ude00c\ud83d") == "abäc"


def test_the_halves_of_a_pair_become_their_character():
    assert clean("\ud83d\ud83d\ude00") == "😀"


@given(st.text(st.sampled_from("aä😀\0\ufeff\ud83d\ude00")))
def test_cleaned_text_can_be_stored_and_needs_no_second_cleaning(text):
    assert b"\0" not in clean(text).encode()
    assert clean(clean(text)) == clean(text)
    assert clean(text).count("ä") == text.count("ä")


def test_nested_values_are_cleaned_keys_included():
    assert clean_json({"a\0": ["b\0", {"c": 1}, None]}) == {"a": ["b", {"c": 1}, None]}


def test_nesting_is_refused_only_past_the_limit():
    deepest = json.loads("[" * MAX_DEPTH + "]" * MAX_DEPTH)
    assert clean_json(deepest) == deepest
    with pytest.raises(InvalidInput, match="nested"):
        clean_json([deepest])
