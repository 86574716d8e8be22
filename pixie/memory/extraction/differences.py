"""Telling two facts apart that an encoder finds nearly the same."""

from dataclasses import dataclass
from typing import Self

from pixie.memory.extraction import wordlists
from pixie.memory.extraction.lexicon import Part
from pixie.memory.extraction.nouns import Nouns, tag
from pixie.text.languages import language_of
from pixie.text.words import stems, words

LONGEST = 2_000  # characters compared; statements are far shorter
_AMBIGUOUS_MONTHS = frozenset({"may", "march"})


@dataclass(frozen=True, slots=True)
class _Particulars:
    words: frozenset[str]
    names: frozenset[str]
    numbers: frozenset[str]
    negated: bool
    stems: frozenset[str]
    noun_stems: frozenset[str]

    @classmethod
    def of(cls, text: str) -> Self:
        language, said = language_of(text), words(text)
        tagged = tag(text, language)
        nouns = Nouns.of(tagged, language, actors=())
        calendar = wordlists.CALENDAR.intersection(said) - _AMBIGUOUS_MONTHS
        could_be_nouns = (
            token.lower
            for token in tagged
            if token.word.part in (Part.NOUN, Part.NAME)
            and token.word.noun not in wordlists.GENERIC[language]
        )
        return cls(
            words=frozenset(said),
            names=calendar.union(words(" ".join(nouns.names))),
            numbers=frozenset(filter(None, map(_number, said))),
            negated=any(word in wordlists.NEGATIONS or word.endswith("n't") for word in said),
            stems=frozenset(stems(text, language)),
            noun_stems=frozenset(stems(" ".join(could_be_nouns), language)),
        )


def _number(word: str) -> str:
    return wordlists.NUMBERS.get(word) or "".join(filter(str.isdigit, word))


def conflicts(a: str, b: str) -> bool:
    """Return whether two close statements differ in a name, a number or a negation.

    One noun swapped for another counts too ("my sister", "my brother"). A needless second
    memory costs little, while a false match loses a fact.
    """
    one, other = _Particulars.of(a[:LONGEST]), _Particulars.of(b[:LONGEST])
    return (
        one.negated != other.negated
        or one.numbers != other.numbers
        or not (one.names <= other.words and other.names <= one.words)
        or (_has_one_other_noun(one, other) and _has_one_other_noun(other, one))
    )


def _has_one_other_noun(one: _Particulars, other: _Particulars) -> bool:
    extra = one.stems - other.stems
    return len(extra) == 1 and extra <= one.noun_stems
