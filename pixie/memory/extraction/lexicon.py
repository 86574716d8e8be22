"""What a single word can be, according to the Hannover Tagger."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from pixie.text.languages import Language

LONGEST_WORD = 32  # the tagger's time grows with the square of a word's length
_UNHEARD_OF = -22.0  # below this log probability the tagger is guessing from the spelling
_RIVAL = 3.5  # a reading that is less likely by more than this is not considered
_MODELS = {Language.ENGLISH: "morphmodel_en.pgz", Language.GERMAN: "morphmodel_ger.pgz"}
_TOKEN = re.compile(r"\w+(?:['’-]\w+){0,3}|[^\w\s]")


class Part(Enum):
    NOUN = auto()
    NAME = auto()
    ADJECTIVE = auto()
    PAST_VERB = auto()
    VERB = auto()
    ARTICLE = auto()
    PREPOSITION = auto()
    OTHER = auto()


# How tags begin, in the English (C5) and the German (STTS) tag set.
_TAGS = {
    Part.OTHER: ("NNA", "NNI"),
    Part.NOUN: ("NN",),
    Part.NAME: ("NP0", "NE"),
    Part.ADJECTIVE: ("AJ", "ADJ"),
    Part.PAST_VERB: ("VVD", "VVN"),
    Part.VERB: ("V",),
    Part.ARTICLE: ("AT0", "DPS", "CRD", "ART", "PPOSAT", "PIAT", "CARD"),
    Part.PREPOSITION: ("PRP", "PRF", "APPR"),
}


@dataclass(frozen=True, slots=True)
class Word:
    part: Part  # the likeliest
    parts: frozenset[Part]
    noun: str  # the base form as a noun; empty if it is none
    verb: str  # likewise
    rarity: float

    @property
    def is_known(self) -> bool:
        return -self.rarity > _UNHEARD_OF


_NO_WORD = Word(Part.OTHER, frozenset(), "", "", 0.0)


def tokens(text: str) -> list[str]:
    """Return words and punctuation marks as they are written."""
    return _TOKEN.findall(text)


@lru_cache(maxsize=1 << 15)
def look_up(word: str, language: Language) -> Word:
    """Describe a lower-case word. Tagging whole sentences would cost ten times as much."""
    if len(word) > LONGEST_WORD or not word.replace("-", "").isalpha():
        return _NO_WORD
    tagger = _tagger(language)
    readings = tagger.tag_word(word, cutoff=_RIVAL, casesensitive=False)
    tags: dict[Part, str] = {}
    for tag, _ in readings:
        tags.setdefault(_part(tag), tag)
    if not tags:
        return _NO_WORD

    def base(tag: str | None) -> str:
        return str(tagger.analyze(word, pos=tag)[0]).lower() if tag else ""

    rarity = -float(readings[0][1])
    # A guessed base form is often mangled, and the word as written never is.
    known = -rarity > _UNHEARD_OF
    noun = base(tags.get(Part.NOUN)) if known else word
    verb = base(tags.get(Part.VERB) or tags.get(Part.PAST_VERB)) if known else ""
    return Word(next(iter(tags)), frozenset(tags), noun, verb, rarity)


def _part(tag: str) -> Part:
    return next((part for part, starts in _TAGS.items() if tag.startswith(starts)), Part.OTHER)


@cache
def _tagger(language: Language) -> Any:
    from HanTa.HanoverTagger import HanoverTagger  # type: ignore[import-untyped]

    # Given a bare name, the tagger would unpickle a file from the working directory.
    return HanoverTagger(str(files("HanTa") / _MODELS[language]))
