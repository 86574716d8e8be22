"""What a question or a message in live talk is after."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Self

import numpy as np
from dateutil.relativedelta import relativedelta

from pixie.ei.vocabulary import Role
from pixie.memory.recall.corpus import Corpus
from pixie.memory.recall.lexicon import Term
from pixie.memory.recall.wording import (
    FIRST_PERSON,
    SECOND_PERSON,
    Wording,
    is_pleasantry,
    is_question,
    is_small_talk,
)
from pixie.memory.statement import Names
from pixie.text.dates import DateMention, find_dates
from pixie.text.periods import MONTHS
from pixie.text.reading import Reading, Vectors, unit
from pixie.text.tense import Tense, tense_of
from pixie.text.words import STOP_WORDS, words

_EDGE = 1000  # characters; what a long paste is about stands at its start or its end
_MAX_SENTENCES = 3
_YEAR = timedelta(days=365.25).total_seconds()
_MONTHS = frozenset(name.lower() for names in MONTHS.values() for name in names)
_WHEN = re.compile(
    r"\b(?:when|wann|how long|wie lange|(?:what|which) (?:day|date|month|year)"
    r"|welche[mns] (?:tag|datum|monat|jahr))\b",
    re.IGNORECASE,
)
_FORMERLY = re.compile(
    r"\b(?:before|used? to|previous(?:ly)?|former(?:ly)?|earlier|originally|in the past|back then"
    r"|my (?:old|last|first)|früher\w*|vorher\w*|davor|zuvor|damals|ehemalig\w+|ursprünglich"
    r"|bevor|mein\w* (?:alt|letzt|erst)e\w?)\b",
    re.IGNORECASE,
)
# These ask for a memory, and say nothing of what it is about or whose it is.
_FRAME = re.compile(
    r"\b(?:(?:do |did |can |could )?(?:you|u) (?:still )?(?:remember|recall|know)"
    r"|(?:(?:can|could) you )?(?:remind|tell) me|remember"
    r"|weißt du(?: noch)?|erinnerst du dich|kannst du mir sagen|sag mal)\b",
    re.IGNORECASE,
)
_QUOTES_THE_CHARACTER = re.compile(
    r"\b(?:you|u) (?:\w+ )?(?:said|say|told|tell|recommend|suggest|mention|promis|g[ai]ve|wr[io]te)"
    r"|\b(?:hast du|du hast|du mir)\b.{0,60}\b(?:gesagt|erzählt|empfohlen|vorgeschlagen|geraten)",
    re.IGNORECASE,
)
# Questions use these of the telling itself, and the answers do not contain them.
_ABOUT_TALK = frozenset(
    """say said tell told talk talked talking mention mentioned discuss discussed kind type
    happen happened earlier previously früher vorher damals
    gesagt erzählt erwähnt gesprochen geredet passiert los""".split()
)


class Era(Enum):
    """Whether what used to be true is wanted."""

    NOW = auto()
    ANY = auto()
    FORMER = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Query:
    wording: Wording
    probes: Vectors  # the whole text first, then its main sentences
    terms: tuple[Term, ...]
    speaker: Role | None  # who is likely to have said what is sought
    dates: tuple[DateMention, ...]
    addresses_both: bool
    is_small_talk: bool
    asks: bool
    asks_when: bool
    era: Era

    @classmethod
    def of(cls, reading: Reading, names: Names, corpus: Corpus, now: datetime) -> Self:
        """Read a text as the user's words: "I" is the user and "you" the character."""
        text = shortened(reading.text)
        asks = bool(_FRAME.search(text)) or any(map(is_question, reading.sentences[-3:]))
        dates = find_dates(text, now)
        wording = Wording.of(text, corpus.language)
        subject = _FRAME.sub(" ", text)
        named = _named(subject, names)
        skipped = {*named, *_ABOUT_TALK, *(word for date in dates for word in words(date.words))}
        kept = set(words(subject)) - skipped
        return cls(
            wording=wording,
            probes=_probes(reading),
            terms=tuple(Term(w, wording.language) for w in wording.subjects.values() if w in kept),
            speaker=_speaker(subject, list(named.values())),
            dates=tuple(_moved_back(date, now, corpus.transcript.latest) for date in dates[:3]),
            addresses_both=not (FIRST_PERSON.isdisjoint(kept) or SECOND_PERSON.isdisjoint(kept)),
            is_small_talk=is_small_talk(set(wording.words) - set(named)) and not (asks and dates),
            asks=asks,
            asks_when=asks and bool(_WHEN.search(text)),
            era=_era(text) if asks else Era.NOW,
        )

    @property
    def has_subject(self) -> bool:
        return not is_small_talk(term.word for term in self.terms)

    def following(self, earlier: Sequence[Wording], vector: Vectors) -> Self:
        """Return this query with the subject of the messages before it mixed in."""
        terms = [Term(w, text.language, 0.5) for text in earlier for w in text.subjects.values()]
        blend = unit(self.probes[0] + vector) if self.probes.any() else self.probes[0]
        return replace(self, probes=blend[None], terms=(*self.terms, *terms))


def _moved_back(date: DateMention, now: datetime, latest: float) -> DateMention:
    """Let "in June" mean the last June of a history that ended years ago."""
    years = math.ceil((date.start.timestamp() - latest) / _YEAR)
    found = words(date.words)
    is_open = not _MONTHS.isdisjoint(found) and not any(len(w) == 4 and w.isdigit() for w in found)
    if not (is_open and years > 0 and now.timestamp() - latest > _YEAR and latest):
        return date
    back = relativedelta(years=years)
    return replace(date, start=date.start - back, end=date.end - back)


def shortened(text: str) -> str:
    return text if len(text) <= 2 * _EDGE else f"{text[:_EDGE]}\n{text[-_EDGE:]}"


def _probes(reading: Reading) -> Vectors:
    sentences = reading.sentences
    if len(sentences) == 1:
        return reading.vector[None]
    full = [place for place, sentence in enumerate(sentences) if not is_pleasantry(sentence)]
    return np.vstack([reading.vector, reading.vectors[full[-_MAX_SENTENCES:]]])


def _named(text: str, names: Names) -> dict[str, Role]:
    """Return the words that name one of the two, in the order of the text."""
    found, distinct = {}, dict.fromkeys(words(text))
    parts = [(role, part) for role in Role for part in words(names.of(role))]
    starts = tuple(part[:3] for _, part in parts)
    for word in (word for word in distinct if word.startswith(starts)):
        roles = {role for role, part in parts if _is_name(word, part, text)}
        if len(roles) == 1:
            found[word] = roles.pop()
    return found


def _is_name(word: str, name: str, text: str) -> bool:
    is_common = any(word in stop_words for stop_words in STOP_WORDS.values())
    if word in (name, f"{name}s") and not is_common:
        return True
    # A nickname ("Kat"), or a name that is also a word ("Will"), is known by its capital.
    return len(word) >= 3 and name.startswith(word) and f" {word.title()}" in text


def _speaker(text: str, named: list[Role]) -> Role | None:
    if _QUOTES_THE_CHARACTER.search(text):
        return Role.ASSISTANT
    found = words(text)
    # Pronouns come first: in "Nova, where do I live?" the name only addresses her.
    if not FIRST_PERSON.isdisjoint(found) and Role.USER not in named:
        return Role.USER if SECOND_PERSON.isdisjoint(found) else None
    if named:
        return named[0] if len(set(named)) == 1 else None
    return None if SECOND_PERSON.isdisjoint(found) else Role.ASSISTANT


def _era(question: str) -> Era:
    if _FORMERLY.search(question):
        return Era.FORMER
    return Era.ANY if tense_of(question) is Tense.PAST else Era.NOW
