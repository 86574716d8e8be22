"""Whether a model's note says what the speaker's own sentence said, about the same person."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pixie.language.encoder import Encoder
from pixie.language.llm import lexicon
from pixie.language.llm.clauses import Clause, clauses
from pixie.language.llm.grounding import Refusal, Source, cosine, mentions, numbers_in
from pixie.language.llm.nouns import names_in
from pixie.memory.extraction import wordlists
from pixie.text.languages import Language
from pixie.text.tense import Tense, tense_of
from pixie.text.words import stem, words

OWN_WORDS = 0.5  # the share of a note's words that must be from its own sentence
KEPT_WORDS = 0.3  # and the share of the sentence's words that it must keep
SAME_MEANING = 0.5
# A weak model swaps the name in and leaves the verb as it was: "Mara esse", "Mara gezogen".
_ODD_CONTRACTION = re.compile(r"\b\w+'(?!(?:s|t|d|ll|re|ve)\b)\w+")
_UNFINISHED = re.compile(
    r"(?:\b(?:and|but|although|because|so|an?|the|he|she|really|und|aber|weil)\.|[^.!])$"
)
_BEINGS = wordlists.PEOPLE | wordlists.PETS | {"family", "familie"}
_OWNING = re.compile(r"['’]|s | (?:has|hat) (?:an?|eine?n?) ")
_UNCONJUGATED = {
    Language.ENGLISH: re.compile(r" (?:am|have|don't)\b|'(?:m|ve)"),
    Language.GERMAN: re.compile(r" (?:bin|hab|[a-zäöüß]+(?<![td])e|ge[a-zäöüß]{3,}en)\b"),
}


@dataclass(frozen=True)
class Said:
    """A speaker's words, and what came just before them. A note must keep `names` and `dates`."""

    text: str
    before: str
    names: tuple[str, ...]
    dates: tuple[str, ...]
    speaker: str
    listener: str
    language: Language

    @property
    def can_be_retold(self) -> bool:
        """A sentence in another language than the conversation's could not be checked."""
        return bool(self._own.content(self.text)) and not self._own.other_language(self.text)

    def dated(self, note: str) -> str:
        """Give a note back the "yesterday" that it dropped, where only one date can be meant."""
        if len(self.dates) == 1 and self._source(note).lacks(self.dates[0]) and self._dates(note):
            first, space, rest = self.dates[0].partition(" ")
            first = first if first.lower() in wordlists.CALENDAR else first.lower()
            return f"{note.removesuffix('.')} ({first}{space}{rest})."
        return note

    def refusal(self, note: str, encoder: Encoder) -> Refusal | None:
        """Return why a note cannot stand in for these words, or None if it can."""
        if self._is_malformed(note):
            return Refusal.FORM
        if self._wider.invents(note) or self._wider.swaps(note, encoder):
            return Refusal.INVENTED
        if self._mistakes_the_person(note):
            return Refusal.WRONG_PERSON
        if twist := self._own.twists(note) or self._shifts_time(note):
            return twist
        if self._loses_a_detail(note):
            return Refusal.LOST_DETAIL
        return Refusal.DRIFT if self._drifts(note, encoder) else None

    @cached_property
    def _own(self) -> Source:
        return self._source(self.text)

    @cached_property
    def _wider(self) -> Source:
        """Only a sentence with an "it" or a "there" may be completed from what came before."""
        leans = not lexicon.POINTING.isdisjoint(self._own.words)
        return self._source(f"{self.before}\n{self.text}") if leans else self._own

    def _source(self, text: str) -> Source:
        return Source(text, self.language, (self.speaker, self.listener))

    def _dates(self, note: str) -> bool:
        """A date belongs to its own clause, which the note may have left out."""
        date, told = set(words(self.dates[0])), self._source(note)
        dated = (c.words for c in clauses(self.text, self.language) if date <= set(c.words))
        rests = [" ".join(word for word in said if word not in date) for said in dated]
        return all(told.shared(rest) or not told.content(rest) for rest in rests)

    def _is_malformed(self, note: str) -> bool:
        return bool(
            self._own.other_language(note)
            or "?" in note
            or self._only_reports(note)
            or _UNFINISHED.search(note)
            or not self._own.content(note)
            or _UNCONJUGATED[self.language].match(note.removeprefix(self.speaker))
            or self._own.lacks(" ".join(_ODD_CONTRACTION.findall(note)))
        )

    def _only_reports(self, note: str) -> bool:
        """That somebody "shares an experience with Python" is about the chat, and no memory."""
        verb = "".join(words(note.removeprefix(self.speaker))[:1])
        return verb in lexicon.TELLING and stem(verb, self.language) not in self._own.stems

    def _mistakes_the_person(self, note: str) -> bool:
        used = set(words(note)) - set(words(f"{self.speaker} {self.listener}"))
        addressed = not self._own.words.isdisjoint(wordlists.YOU)  # a "we" seldom includes them
        owns = note.removeprefix(self.speaker).startswith(("'", "’"))
        return (
            not note.startswith(self.speaker)
            or (owns and self._own.words.isdisjoint(wordlists.OWN))
            or self._takes_anothers_place(note)
            or not used.isdisjoint(lexicon.FIRST_PERSON | wordlists.YOU)
            or (mentions(note, self.listener) and not addressed)
            or any(
                all(self._drops_the_actor(one, note) or _recasts(one, told) for one in said)
                for told, said in self._own.matches(note)
            )
        )

    def _drops_the_actor(self, said: Clause, note: str) -> bool:
        """What "my sister", "Tom", "she" or "you" did must not become the speaker's doing."""
        if not wordlists.YOU.isdisjoint(said.words) and lexicon.SPEAKER.isdisjoint(said.words):
            return not mentions(note, self.listener)
        first, head = said.words[0], self._own.content(" ".join(said.words))[:1]
        if first in wordlists.THIRD_PERSON:
            return first not in words(note) and not self._own.lacks(note)
        if first in wordlists.OWN or first in names_in(self.text, self.language):
            return bool(self._source(note).lacks(" ".join(head)))
        return False

    def _takes_anothers_place(self, note: str) -> bool:
        """Of "my sons are keen", a note may say that the speaker has them, or what they are."""
        said = words(self.text)
        theirs = said[0] in wordlists.OWN and _beings(said[:3]) and lexicon.SPEAKER.isdisjoint(said)
        return bool(theirs) and not _OWNING.match(note.removeprefix(self.speaker))

    def _shifts_time(self, note: str) -> Refusal | None:
        done = tense_of(note) is Tense.PAST and tense_of(self.text) is not Tense.PAST
        undone = tense_of(note) is Tense.FUTURE and tense_of(self.text) is Tense.PAST
        return Refusal.TENSE if done or undone else None

    def _loses_a_detail(self, note: str) -> bool:
        lost = self._source(note).lacks(" ".join(self.names + self.dates))
        return bool(lost or numbers_in(self.text) - numbers_in(note))

    def _drifts(self, note: str, encoder: Encoder) -> bool:
        told = self._own.content(note)
        added = self._own.adds(note, encoder)
        shared = len(told) - len(added)
        unfounded = set(added).intersection(self._wider.lacks(note))
        claims = (self._own.content(" ".join(c.words)) for c in clauses(note, self.language))
        return (
            any(claim and unfounded.issuperset(claim) for claim in claims)
            # Small models make up German verbs, and nothing here could tell those from real ones.
            or (self.language is Language.GERMAN and not unfounded <= lexicon.IRREGULAR)
            or shared < OWN_WORDS * len(told)
            or shared < KEPT_WORDS * len(set(self._own.content(self.text)))
            or cosine(encoder, note, f"{self.speaker}: {self.text}") < SAME_MEANING
        )


def _beings(said: Iterable[str]) -> set[str]:
    plain = {lexicon.SAME_BEING.get(word, word) for word in said}
    return {form for word in plain for form in (word, word.removesuffix("s")) if form in _BEINGS}


def _recasts(said: Clause, told: Clause) -> bool:
    """Tell whether somebody from another clause has taken the place of this clause's own."""
    before, after = _beings(said.words), _beings(told.words)
    return bool(before - after and after - before)
