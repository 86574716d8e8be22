"""Telling a writing style from the surface of a few messages."""

import re
from collections.abc import Iterator, Sequence

from pixie.ei.style_words import HINTS, Markers, markers_for
from pixie.ei.vocabulary import Style

TURNS = 5
MINIMUM_SCORE = 1.5
CLEAR_LEAD = 2.0

SCORED = (Style.CASUAL, Style.FORMAL, Style.TECHNICAL, Style.EMOTIONAL, Style.YOUTHFUL)
StyleScores = Sequence[int]  # one for each of SCORED

_EMOJI = re.compile("[\U0001f300-\U0001f9ff\u2600-\u27bf]")
_SENTENCE_END = re.compile(r"[.!?]+")

_Feature = tuple[int, StyleScores]  # how often it was found, and what each find scores


def style_scores(text: str) -> StyleScores:
    """Score one message. Keep the result with the turn: five of them make a style."""
    words, markers = text.split(), markers_for(text)
    features = (*_build(text, words, markers), *_marks(text, words), *_wording(text, markers))
    return _total([points for count, points in features for _ in range(count)])


def detected_style(scores: Sequence[StyleScores], profile: str = "") -> Style:
    """Return the style of the last five messages. The profile settles a close result."""
    totals = dict(zip(SCORED, _total(scores[-TURNS:]), strict=True))
    best, second, *_ = sorted(totals, key=totals.__getitem__, reverse=True)
    if totals[best] < MINIMUM_SCORE:
        return Style.NEUTRAL
    if totals[best] - totals[second] >= CLEAR_LEAD:
        return best
    hinted = _hinted(profile.lower())
    return hinted if hinted and totals[hinted] > 0 else best


def _hinted(profile: str) -> Style | None:
    return next((style for style in SCORED if any(hint in profile for hint in HINTS[style])), None)


def _total(rows: Sequence[StyleScores]) -> StyleScores:
    return tuple(map(sum, zip((0,) * len(SCORED), *rows, strict=True)))


def _build(text: str, words: list[str], markers: Markers) -> Iterator[_Feature]:
    lengths = [length for piece in _SENTENCE_END.split(text) if (length := len(piece.split()))]
    mean_length = sum(lengths) / len(lengths) if lengths else 0
    yield mean_length < 8, (2, 0, 0, 0, 1)
    yield mean_length > 15, (0, 2, 1, 0, 0)
    if len(words) > 3:
        long_words = [word for word in words if len(word) > markers.long_word]
        yield text.count(",") / len(words) > markers.many_commas, (0, 2, 1, 0, 0)
        yield len(long_words) / len(words) > 0.1, (0, 0, 3, 0, 0)


def _marks(text: str, words: list[str]) -> Iterator[_Feature]:
    yield "." in text and "," in text, (0, 1, 1, 0, -1)
    yield "." not in text and "," not in text, (1, -2, 0, 1, 1)
    yield text.count("!") >= 2, (0, 0, 0, 2, 1)
    yield "..." in text, (0, 0, 0, 1, 0)
    yield any(len(word) >= 3 for word in filter(str.isupper, words)), (0, -1, 0, 2, 1)


def _wording(text: str, markers: Markers) -> Iterator[_Feature]:
    lowered = text.lower()
    spaced = set(lowered.split(" "))  # a marker counts only with a space on either side
    emoji = _EMOJI.search(text) is not None
    slang = len(spaced & markers.slang)
    abbreviated = bool(spaced & markers.abbreviations)
    yield emoji, (0, -2, 0, 1, 1)
    yield slang, (0, -2, 0, 0, 3)
    yield abbreviated, (1, -1, 0, 0, 1)
    yield not (emoji or slang or abbreviated), (0, 1, 1, 0, 0)
    yield sum(map(lowered.__contains__, markers.polite_phrases)), (0, 3, 0, 0, 0)
    yield bool(spaced & markers.interjections), (1, -1, 0, 2, 2)
    yield bool(spaced & markers.formal_words), (0, 2, 0, 0, 0)
