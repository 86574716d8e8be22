import pytest

from pixie.ei.labels import Labels
from pixie.regulation.behaviours import Behaviour, behaviour_of
from pixie.regulation.gravitation import traits_of_behaviours, traits_of_seed
from pixie.text.languages import Language
from tests.regulation.talk import SAD


@pytest.mark.parametrize(
    ("seed", "traits"),
    [
        ("Nova is warm and a little cheeky.", "warm playful"),
        ("Du bist eine herzliche, neugierige Freundin.", "warm curious"),
        ("Never playful or silly, but precise.", "factual"),
        ("Sei nicht verspielt, sondern sachlich.", "factual"),
        ("A humourless butler, humorlos.", ""),
        ("Nova lives in a lighthouse.", ""),
    ],
)
def test_the_seed_names_the_traits(seed, traits):
    assert traits_of_seed([seed]) == set(traits.split())


def test_behaviours_give_a_core_only_once_there_are_enough():
    assert traits_of_behaviours({"joy:impulse": 30}) == set()
    counts = {"joy:impulse": 30, "sadness:presence": 25, "request:contribution": 5}
    assert traits_of_behaviours(counts) == {"playful", "warm"}


def test_a_behaviour_is_told_from_labels_and_worded_in_both_languages():
    behaviour = Behaviour.from_key(behaviour_of(SAD, Labels(strategy="presence")).key)
    assert behaviour.text(Language.ENGLISH, 23) == "answers sadness with quiet presence, 23 times"
    assert behaviour.text(Language.GERMAN) == "antwortet auf Traurigkeit mit stiller Nähe"


def test_isolating_and_unsure_replies_are_evidence_of_nothing():
    assert behaviour_of(SAD, Labels(strategy="presence", signals=("isolating",))) is None
    assert behaviour_of(SAD, Labels()) is None
