"""Checking what a model wrote against what was said.

A refusal costs little, because the speaker's own sentence takes its place. An invention that is
kept is repeated for months. So wherever these checks are in doubt, they refuse.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from pixie.language.encoder import Encoder
from pixie.language.llm import lexicon
from pixie.language.llm.clauses import Clause, clauses
from pixie.language.llm.nouns import names_in, nouns_in
from pixie.memory.extraction import wordlists
from pixie.text.languages import Language, german_lead
from pixie.text.words import content_words, stem, words

SYNONYM = 0.85  # "buy" and "sell" reach 0.82
_DIGITS = re.compile(r"\d+(?:[.,:]\d+)*")


class Refusal(StrEnum):
    """Why an answer was not kept. It is safe to log and to count."""

    NO_ANSWER = "no_answer"
    INVENTED = "invented"
    WRONG_PERSON = "wrong_person"
    NEGATION = "negation"
    TENSE = "tense"
    LOST_DETAIL = "lost_detail"
    DRIFT = "drift"
    FORM = "form"


@dataclass(frozen=True)
class Source:
    """What a model was given. `actors` may be named in an answer although `text` lacks them."""

    text: str
    language: Language
    actors: tuple[str, ...]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words(self.text))

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stem(word, self.language) for word in self.words)

    @cached_property
    def _actors(self) -> frozenset[str]:
        # "Anas Hund": a German genitive has no apostrophe.
        return frozenset(w + ending for w in words(" ".join(self.actors)) for ending in ("", "s"))

    @cached_property
    def _neutral(self) -> frozenset[str]:
        return frozenset(stem(w, self.language) for w in self._actors | lexicon.REPORTING)

    def content(self, text: str) -> list[str]:
        """Return a text's words, without the names and verbs that any retelling adds."""
        found = content_words(text, self.language)
        return [word for word in found if stem(word, self.language) not in self._neutral]

    def lacks(self, text: str) -> list[str]:
        """Return the content words of a text that the source has in no form."""
        return [word for word in self.content(text) if stem(word, self.language) not in self.stems]

    def shared(self, text: str) -> set[str]:
        """Return the stems of a text's content words that the source has too."""
        return {stem(word, self.language) for word in self.content(text)} & self.stems

    def invents(self, text: str) -> bool:
        """Tell whether a text has a name, a place or a number of its own."""
        new_names = names_in(text, self.language).intersection(self.lacks(text))
        return bool(new_names or numbers_in(text) - numbers_in(self.text))

    def swaps(self, text: str, encoder: Encoder) -> list[str]:
        """Return the new words that change a fact: things and people, and words with an opposite.

        A retelling may say "attended" for "went to", but not "cat" for "dog".
        """
        weighty = nouns_in(text, self.language) | lexicon.DECISIVE
        return self._without_synonyms([w for w in self.lacks(text) if w in weighty], encoder)

    def adds(self, text: str, encoder: Encoder) -> list[str]:
        """Return the words for which the source has not even a synonym."""
        return self._without_synonyms(self.lacks(text), encoder)

    def twists(self, text: str) -> Refusal | None:
        """Compare each clause with the source's closest: denied, planned and done must agree."""
        for told, said in self.matches(text):
            if all(told.denied != clause.denied for clause in said):
                return Refusal.NEGATION
            if not told.unreal and all(clause.unreal for clause in said):
                return Refusal.TENSE
        return None

    def drops_a_relative(self, text: str) -> bool:
        """Tell whether what "my sister" does is told without the sister."""
        told = Source(text, self.language, self.actors)
        return any(
            all(told.lacks(_relative(clause)) for clause in said) for _, said in self.matches(text)
        )

    def matches(self, text: str) -> Iterable[tuple[Clause, list[Clause]]]:
        """Pair each clause of a text with those of the source that share most of its words."""
        for told in clauses(text, self.language, self._neutral):
            overlaps = [len(told.stems & said.stems) for said in self._clauses]
            if best := max(overlaps, default=0):
                yield told, [c for c, n in zip(self._clauses, overlaps, strict=True) if n == best]

    def other_language(self, text: str) -> bool:
        lead = german_lead(text)
        return lead < 0 if self.language is Language.GERMAN else lead > 0

    @cached_property
    def _clauses(self) -> list[Clause]:
        return clauses(self.text, self.language, self._neutral)

    def _without_synonyms(self, candidates: list[str], encoder: Encoder) -> list[str]:
        known = list(dict.fromkeys(self.content(self.text)))
        new = [word for word in candidates if not any(_is_clipped(short, word) for short in known)]
        if not (new and known):
            return new
        vectors = encoder.embed(new + known)
        best = (vectors[: len(new)] @ vectors[len(new) :].T).max(axis=1)
        return [word for word, cosine in zip(new, best, strict=True) if cosine < SYNONYM]


def _relative(clause: Clause) -> str:
    """Return whom a clause is about, if it begins like "my little sister"."""
    first, *rest = clause.words[:3]
    return " ".join(wordlists.PEOPLE.intersection(rest)) if first in wordlists.OWN else ""


def _is_clipped(short: str, word: str) -> bool:
    """Chat writes "fam" for "family". Whole words, such as "car" in "career", are no clippings."""
    return short in lexicon.CLIPPINGS and word.startswith(short)


def numbers_in(text: str) -> set[str]:
    """Return a text's numbers in digits, so that "two" and "2" are equal."""
    spelt = (wordlists.NUMBERS.get(word) for word in words(text))
    return {*(digits.replace(",", ".") for digits in _DIGITS.findall(text)), *filter(None, spelt)}


def mentions(text: str, name: str) -> bool:
    said = set(words(text))
    return bool(parts := words(name)) and all({part, f"{part}s"} & said for part in parts)


def cosine(encoder: Encoder, first: str, second: str) -> float:
    vectors = encoder.embed([first, second])
    return float(vectors[0] @ vectors[1])
