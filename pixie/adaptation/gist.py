"""A message as far as it tells what the talk is about."""

from collections.abc import Collection
from typing import NamedTuple, Self

from pixie.adaptation.requests import REQUESTS
from pixie.text.reading import Vectors
from pixie.text.words import words

FILLER_WORDS = 2
FULL_WORDS = 6
REQUEST_WORDS = 8  # what it takes to say "shorter, please" at leisure
_ENOUGH_TEXT = 120  # characters


class Gist(NamedTuple):
    """`substance` is 0 for "ok" or "shorter, please", and 1 for a message with a subject."""

    vector: Vectors
    substance: float

    @classmethod
    def of(cls, text: str, vector: Vectors, signals: Collection[str] = ()) -> Self:
        start = text[:_ENOUGH_TEXT]
        count = start.count(" ")
        if count < FULL_WORDS + REQUEST_WORDS:  # most messages are plainly long enough
            count = len(words(start))
        if not REQUESTS.keys().isdisjoint(signals):
            count -= REQUEST_WORDS
        return cls(vector, min(1.0, max(0.0, (count - FILLER_WORDS) / (FULL_WORDS - FILLER_WORDS))))
