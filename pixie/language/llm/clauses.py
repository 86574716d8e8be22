"""What a clause claims: its words, whether it denies them, and whether they have happened."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from pixie.language.llm.lexicon import DENIALS, UNREAL
from pixie.text.languages import Language
from pixie.text.tense import Tense, tense_of
from pixie.text.words import stems, words

_NOT_SO_NOW = re.compile(
    r"['’]d (?:love|like|rather|be)\b|\b(?:off to|is (?:going|leaving|heading)|let me"
    r"|think\w* (?:of|about)|used to|früher|(?:write|say|claim|record|answer) that)\b"
)
_IDIOM = re.compile(r"\b(?:can['’]?t|cannot|can not) wait\b|\bnot only\b|\bnicht nur\b", re.I)
_BREAK = re.compile(
    r"[.!?;:,()–—](?!\d)| - |\b(?:and|but|because|so|while|though|although|which"
    r"|und|aber|weil|sondern|denn|obwohl)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Clause:
    words: tuple[str, ...]
    stems: frozenset[str]
    denied: bool
    unreal: bool


def clauses(text: str, language: Language, ignored: Collection[str] = ()) -> list[Clause]:
    """Return the clauses that have content beside the `ignored` stems."""
    found = (_clause(part, language, ignored) for part in _BREAK.split(text))
    return [clause for clause in found if clause.stems]


def denies(text: str) -> bool:
    return any(word in DENIALS or word.endswith("n't") for word in words(_IDIOM.sub("", text)))


def is_unreal(text: str) -> bool:
    return (
        tense_of(text) is Tense.FUTURE
        or not UNREAL.isdisjoint(words(text))
        or bool(_NOT_SO_NOW.search(text.lower()))
    )


def _clause(text: str, language: Language, ignored: Collection[str]) -> Clause:
    content = frozenset(stem for stem in stems(text, language) if stem not in ignored)
    return Clause(tuple(words(text)), content, denies(text), is_unreal(text))
