"""What a head reads beside the vector: words, negation, punctuation and capitals."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from pixie.language.perception.lexicon import FILLERS, WORD_CLASSES
from pixie.text.reading import Vectors

Keys = NDArray[np.uint32]

_TOKEN = re.compile(r"\w{1,40}|[^\w\s\"\[\]\ufe0f\ud800-\udfff]")
# People who type fast leave out apostrophes and umlauts.
_SPELLING = str.maketrans("äöü…", "aou.", "'’`´")
_SURFACE = {
    "question": r"\?",
    "exclamation": "!",
    "insistence": r"[!?]{2}",
    "trailing": r"\.\.\.|…",
    "shouting": r"[A-ZÄÖÜ]{4}(?![A-Z]*\])",
    "emoji": "[\U0001f300-\U0001faff☀-➿]",
    "action": r"\*\w",
    "quotation": '["“„«]',
    "digit": r"\d",
}
_PATTERNS = [(name, re.compile(pattern)) for name, pattern in _SURFACE.items()]
# How a sentence opens tells an order ("Stop asking") from a report ("I stopped asking").
_OPENERS = "i my you your they that not ask could stop lasting keep speak".split()
CUES = (*WORD_CLASSES, *_SURFACE, *(f"^{name}" for name in _OPENERS), "lower_case")
_COLUMN = {name: column for column, name in enumerate(CUES)}
_CLASS_OF = {word: name for name, words in WORD_CLASSES.items() for word in words.split()}
_CLASS_OF |= dict.fromkeys(FILLERS.split(), "filler")
_NEGATION_REACH = 3  # words
_STEM = 5  # letters


@dataclass(frozen=True, slots=True)
class Features:
    """A text's hashed words and word pairs, and the columns of the cues it shows."""

    keys: frozenset[int]
    cues: frozenset[int]

    @classmethod
    def of(cls, sentence: str) -> Self:
        tokens = words(sentence)
        pairs = [f"{a}_{b}" for a, b in pairwise(["^", *tokens])]
        classes = [
            _CLASS_OF.get(pair) or _CLASS_OF.get(token)
            for token, pair in zip(tokens, pairs, strict=True)
        ]
        outline = ["^", *(name for name in classes if name and name != "filler"), "$"]
        names = [*pairs, *_negated(tokens, classes), *map(" ".join, pairwise(outline))]
        names += [token[:_STEM] + "-" for token in tokens if len(token) >= _STEM]
        cues = [*outline[1:-1], *_opening(classes), *_surface(sentence)]
        return cls(
            frozenset(map(crc32, map(str.encode, names))), frozenset(_COLUMN[cue] for cue in cues)
        )

    @classmethod
    def union(cls, parts: Sequence[Self]) -> Self:
        return cls(
            frozenset().union(*(part.keys for part in parts)),
            frozenset().union(*(part.cues for part in parts)),
        )


def words(sentence: str) -> list[str]:
    return _TOKEN.findall(sentence.casefold().translate(_SPELLING))


def with_cues(vectors: Vectors, features: Sequence[Features]) -> Vectors:
    """Return each vector followed by its cues."""
    cues = np.zeros((len(features), len(CUES)), dtype=np.float32)
    for row, item in zip(cues, features, strict=True):
        row[list(item.cues)] = 1
    return np.concatenate((vectors, cues), axis=1)


def _negated(tokens: list[str], classes: list[str | None]) -> Iterator[str]:
    """Yield the words, marking those after a negation: "not happy" is no case of "happy"."""
    reach = 0
    for token, name in zip(tokens, classes, strict=True):
        yield f"¬{token}" if reach > 0 else token
        if name:
            yield f"¬<{name}>" if reach > 0 else f"<{name}>"
        reach = _NEGATION_REACH if name == "not" else reach - 1 if token.isalnum() else 0


def _opening(classes: list[str | None]) -> list[str]:
    first = next((name for name in classes if name not in ("please", "filler")), None)
    return [f"^{first}"] if first in _OPENERS else []


def _surface(sentence: str) -> list[str]:
    found = [name for name, pattern in _PATTERNS if pattern.search(sentence)]
    return [*found, "lower_case"] if sentence.islower() else found
