import pytest

from pixie.text.fields import fields_of


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("I ordered new glazes.", "The kiln cracked."),
        ("Ich habe eine neue Wurzelbehandlung.", "My dentists disagree."),
        ("Ich suche einen Pflegeheimplatz.", "Her carer is ill."),
    ],
)
def test_two_texts_on_one_field_meet_in_it(one, other):
    assert fields_of(one) & fields_of(other)


@pytest.mark.parametrize(
    "text", ["I asked my doctor.", "That is my favourite.", "I finally did it.", "ok, danke", ""]
)
def test_an_everyday_word_has_no_field_through_its_stem(text):
    assert not fields_of(text)
