import pytest
from hypothesis import given
from hypothesis import strategies as st

from pixie.text.glossary import in_english


@pytest.mark.parametrize(
    ("german", "english"),
    [
        ("Ich habe eine Zitrone.", "lemon"),
        ("Das ist mit den Zitronen.", "lemon"),
        ("Ich habe das gestrickt.", "knit"),
        ("Das ist ein Plastikrabe.", "plastic raven"),
        ("Das ist mein Computer.", "computer"),
        ("Seitdem ist das vielleicht Jannik.", "jannik"),
    ],
)
def test_forms_and_compounds_are_found_and_names_stay(german, english):
    assert in_english(german) == english


@pytest.mark.parametrize("text", ["The gift is in my bag.", "Toco el violín.", ""])
def test_other_languages_stay_as_they_are(text):
    assert in_english(text) == text


@given(st.text())
def test_a_listed_word_is_found_beside_any_text(text):
    assert in_english(f"Ich habe die Zitrone und das ist nicht {text[:12]}").startswith("lemon")
