from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.text.languages import Language
from pixie.text.words import LONGEST_WORD, content_words, stem, stems, words


def test_words_lose_case_punctuation_and_clitics():
    assert words("Ana’s dog, I'm sure, doesn't bite!") == [
        *("ana", "dog", "i", "sure", "doesn't", "bite")
    ]


def test_spellings_of_one_german_word_are_one_word():
    assert words("Straße Mu\u0308he") == words("STRASSE Mühe")


def test_stop_words_follow_the_language():
    assert content_words("The war is in my hat") == ["war", "hat"]
    assert content_words("Das war der Hut, den ich hatte") == ["hut"]


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        (Language.ENGLISH, "paint painted painting paints"),
        (Language.ENGLISH, "buy bought buying"),
        (Language.GERMAN, "schwester schwestern"),
        (Language.GERMAN, "wohnen wohnt wohnte gewohnt wohne"),
        (Language.GERMAN, "arbeiten arbeitet arbeite arbeit"),
        (Language.GERMAN, "fliegen geflogen fliegt"),
    ],
)
def test_the_forms_of_a_word_share_a_stem(language, forms):
    assert len({stem(form, language) for form in forms.split()}) == 1


def test_a_word_is_found_in_a_script_without_spaces():
    assert set(stems("東京")) < set(stems("私は東京に住んでいます"))


def test_vowel_signs_stay_in_their_word():
    assert words("मेरी बहन") == ["मेरी", "बहन"]


def test_threads_get_their_own_stems():
    forms = [f"walk{'ab' * (n % 20)}{n}ing" for n in range(2000)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda form: stem(form, Language.ENGLISH), forms))
    assert found == [form.removesuffix("ing") for form in forms]


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_gives_short_words_that_can_be_stemmed(text):
    assert all(0 < len(word) <= LONGEST_WORD for word in words(text))
    assert len(stems(text)) == len(content_words(text))
