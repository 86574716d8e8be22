"""Putting German into English word by word: too rough to read, and enough to tell its subject."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from pixie.text.languages import Language, language_of
from pixie.text.words import content_words, stem

_SHORTEST_PART = 3  # letters, of a compound
_TELLING_PART = 5  # enough to be no chance, even if the rest is unknown
_ENDINGS = ("", "n", "s", "e", "en", "es", "er", "em", "ern")
_VERB_FORM = re.compile(
    r"(ab|an|auf|aus|bei|durch|ein|fest|her|hin|mit|nach|über|um|vor|weg|zu|zurück)?(?:ge|zu)?"
    r"(\w{3,}?)(?:e?te?n?|e?st|en|e)"
)


def in_english(text: str) -> str:
    """Return a German text's content words in English, and any other text as it is."""
    if language_of(text) is not Language.GERMAN:
        return text
    return " ".join(filter(None, map(_gloss, content_words(text, Language.GERMAN))))


@lru_cache(maxsize=1 << 14)
def _gloss(word: str) -> str:
    """What is not listed stays: it is often a name, or the same in English."""
    by_word, by_stem = _tables()
    if word in by_word:
        return by_word[word]
    verb = form.expand(r"\1\2en") if (form := _VERB_FORM.fullmatch(word)) else ""
    simple = _noun(word) or by_word.get(verb) or by_stem.get(stem(word, Language.GERMAN))
    return simple or _compound(word) or word


def _noun(word: str) -> str | None:
    by_word, _ = _tables()
    return next(filter(None, (by_word.get(word.removesuffix(end)) for end in _ENDINGS)), None)


def _compound(word: str) -> str | None:
    cuts = range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1)
    halves = {cut: (_first_part(word[:cut]), _noun(word[cut:])) for cut in cuts}
    if whole := [cut for cut, both in halves.items() if all(both)]:
        return "{} {}".format(*halves[min(whole, key=lambda cut: abs(2 * cut - len(word)))])
    parts = {
        len(part): known
        for cut, both in halves.items()
        for part, known in zip((word[:cut], word[cut:]), both, strict=True)
        if known and len(part) >= _TELLING_PART
    }
    return parts[max(parts)] if parts else None


def _first_part(part: str) -> str | None:
    """It may have lost its ending: "Schul-", "Kletter-", "Strick-"."""
    by_word, _ = _tables()
    return _noun(part) or next(filter(None, (by_word.get(part + end) for end in _ENDINGS)), None)


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    _, _, listed = (files(__package__) / "glossary.txt").read_text("utf-8").partition("\n")
    by_word = dict(item.replace("_", " ").split("=") for item in listed.split())
    plainest_last = sorted(by_word, key=len, reverse=True)
    return by_word, {stem(word, Language.GERMAN): by_word[word] for word in plainest_last}
