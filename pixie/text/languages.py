"""The two languages that Pixie writes in, and which of them a text is in."""

import re
from enum import StrEnum


class Language(StrEnum):
    ENGLISH = "en"
    GERMAN = "de"


# Frequent words that exist in only one of the two.
_ENGLISH = frozenset(
    "the and you i is it to of my that for with have this are what not but your me we be do "
    "at on how just about can thanks yes it's i'm don't "
    "he she they his her our has had got from been did does who where when why would there "
    "really very some like".split()
)
_GERMAN = frozenset(
    "der das und ich du ist es zu nicht ein eine einen mein meine mit habe hab wie aber auch "
    "dir mir mich dich wir sie für auf noch schon dass bin bist danke ja nein heute sehr "
    "den dem des einem einer meinen meinem meiner dein deine unser unsere uns sind hast hatte "
    "waren wird kann kannst muss von vom zum zur aus bei beim nach seit über oder wenn weil "
    "nur mal jetzt gerade gestern morgen immer kein keine keinen gern gerne wohne heißt heiße "
    "wer wo wann warum welche welchen welcher gut guten hallo bitte nen".split()
)
_WORD = re.compile(r"[\w']+")


def german_lead(text: str) -> int:
    """Return by how many telltale words German leads English; negative if English leads."""
    return sum((word in _GERMAN) - (word in _ENGLISH) for word in _WORD.findall(text.lower()))


def language_of(text: str) -> Language:
    """Return German where it leads, and English for everything else."""
    return Language.GERMAN if german_lead(text) > 0 else Language.ENGLISH
