"""The fields of life that a text touches, by their vocabulary.

The encoder knows paraphrases and not the world: it does not get from a gearbox to a mechanic.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from pixie.text.languages import Language, language_of
from pixie.text.words import content_words, stem, words

_SHORTEST_PART = 5  # letters, of a German compound
_SHORTEST_REST = 3
_INFLECTED = re.compile(r"(\w+) \1(?:e?s|d|\w?ed|\w?ing)?|(\w+)[ey] \2(?:ing|ies|ied)")


def fields_of(text: str) -> frozenset[str]:
    language = language_of(text)
    find = _german if language is Language.GERMAN else _english
    return frozenset(field for word in content_words(text, language) for field in find(word))


def _english(word: str) -> Iterator[str]:
    """Only endings may be added: "doctor" has the stem of "doctorate", and not its field."""
    for listed, field in _table(Language.ENGLISH).get(stem(word, Language.ENGLISH), ()):
        if _INFLECTED.fullmatch(f"{listed} {word}"):
            yield field


def _german(word: str) -> Iterator[str]:
    table, key = _table(Language.GERMAN), stem(word, Language.GERMAN)
    lengths = () if key in table else range(_SHORTEST_PART, len(key) - _SHORTEST_REST + 1)
    for part in (key, *(key[:n] for n in lengths), *(key[-n:] for n in lengths)):
        yield from (field for _, field in table.get(part, ()))


@cache
def _table(language: Language) -> dict[str, list[tuple[str, str]]]:
    """Return the listed words with their fields, by stem."""
    table = defaultdict(list)
    _, *lines = (files(__package__) / "fields.txt").read_text(encoding="utf-8").splitlines()
    for line in lines:
        field, *sides = line.split(":")
        for word in words(dict(zip(Language, sides, strict=True))[language]):
            table[stem(word, language)].append((word, field))
    return dict(table)
