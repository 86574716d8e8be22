import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.text.languages import Language, language_of
from pixie.text.sentences import split_sentences


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("I saw Dr. Okafor. She was kind!", 2),
        ("Am 3. Mai feiern wir zum 18. Geburtstag. Kommst du?", 2),
        ("I am 34. Nova, how old are you?", 2),
        ("im 34. how about you", 2),
        ("one\ntwo", 2),
    ],
)
def test_a_dot_ends_a_sentence_unless_it_abbreviates(text, count):
    assert len(split_sentences(text)) == count


@given(st.text())
def test_splitting_loses_nothing_but_white_space(text):
    assert "".join("".join(split_sentences(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("text", "language"),
    [("wohne jetzt in kiel", Language.GERMAN), ("was the die cast", Language.ENGLISH)],
)
def test_a_few_words_tell_the_language(text, language):
    assert language_of(text) is language
