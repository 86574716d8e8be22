"""Whether a model's profile of an actor is borne out by the notes that it was given."""

import re
from dataclasses import dataclass
from functools import cached_property

from pixie.language.encoder import Encoder
from pixie.language.llm import lexicon
from pixie.language.llm.grounding import Refusal, Source, mentions
from pixie.memory.extraction import wordlists
from pixie.memory.profiles.material import Facet, Material, self_statements
from pixie.text.languages import Language
from pixie.text.sentences import split_sentences
from pixie.text.words import words

SUPPORTED = 0.5  # the share of a sentence's words that the notes must have, or synonyms of
FEWEST_SENTENCES = 2
COVERED = 0.25  # the share of the notes' words below which the profile without a model says more
_DECISIVE = lexicon.DECISIVE | wordlists.PEOPLE | wordlists.PETS
_QUALITY = ("ness", "ity", "ence", "ance", "thy", "heit", "keit")  # how a trait's name ends
_QUOTATION = re.compile(r"[“„\"][^“”„\"]{1,200}[”“\"]")
# A profile is read for weeks, during which these would go on meaning the day of reading.
_GOES_STALE = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|(?:last|next|this) (?:week\w*|month|night|\w+day)"
    r"|gestern|heute|(?:letzte|nächste)[nms]? (?:woche\w*|monat))\b",
    re.IGNORECASE,
)
_GENDERED = re.compile(r"\b(she|he|hers|herself|himself|him|his|her)\b(?=( \w+)?)", re.IGNORECASE)
_NEUTRAL = {"hers": "theirs", "herself": "themself", "himself": "themself", "him": "them"}
_NO_NOUN = frozenset("to and with in on at a an the feel by for from about up".split())


@dataclass(frozen=True)
class Sitting:
    """One profile to be written: its notes, and the material of both actors."""

    facet: Facet
    notes: tuple[str, ...]
    material: Material
    other: Material

    def checked(self, answer: str, encoder: Encoder) -> str | Refusal:
        """Return the answer without its unfounded sentences, unless it is wrong as a whole."""
        if self._source.other_language(answer):
            return Refusal.FORM
        if self._source.invents(answer):
            return Refusal.INVENTED
        sentences = list(dict.fromkeys(split_sentences(answer)))
        if not mentions(answer, self.material.name) or any(map(self._is_the_others, sentences)):
            return Refusal.WRONG_PERSON
        kept = [self._ungendered(s) for s in sentences if self._is_founded(s, encoder)]
        text = " ".join(kept[: self.facet.most_sentences])
        if len(kept) < min(FEWEST_SENTENCES, len(self.notes)):
            return Refusal.DRIFT
        covered = len(self._source.shared(text)) / max(
            len(self._source.shared(self._source.text)), 1
        )
        return text if covered >= COVERED else Refusal.LOST_DETAIL

    @cached_property
    def _source(self) -> Source:
        return self._of("\n".join(self.notes))

    @cached_property
    def _others(self) -> Source:
        said = [*self_statements(self.other), *self.other.entries]
        return self._of(" ".join(topic for memory in said for topic in memory.topics))

    def _of(self, text: str) -> Source:
        material = self.material
        return Source(text, material.language, (material.name, material.other_name))

    def _is_the_others(self, sentence: str) -> bool:
        about_the_other = sentence.startswith(self.material.other_name) and not mentions(
            sentence, self.material.name
        )
        borrowed = self._others.shared(" ".join(self._source.lacks(sentence)))
        return bool(about_the_other or borrowed or self._source.drops_a_relative(sentence))

    def _is_founded(self, sentence: str, encoder: Encoder) -> bool:
        source, told = self._source, self._source.content(sentence)
        # What somebody is like may be put in new words, and what they have and do may not.
        factual = self.facet in (Facet.CORE, Facet.ADAPTIVE)
        new = [word for word in source.swaps(sentence, encoder) if not word.endswith(_QUALITY)]
        return (
            bool(told)
            and (lexicon.FIRST_PERSON | wordlists.YOU).isdisjoint(
                words(_QUOTATION.sub("", sentence))
            )
            and not _GOES_STALE.search(sentence)
            and not (new if factual else _DECISIVE.intersection(new))
            and len(source.adds(sentence, encoder)) <= (1 - SUPPORTED) * len(told)
            and not source.twists(sentence)
        )

    def _ungendered(self, sentence: str) -> str:
        """Models guess a gender from a name. Unless it was configured, take the guess out."""
        if self.material.pronouns or self.material.language is not Language.ENGLISH:
            return sentence

        def neutral(match: re.Match[str]) -> str:
            word, after = match[1].lower(), (match[2] or "").strip()
            before = sentence[: match.start()]
            if not wordlists.PEOPLE.isdisjoint(words(before)) and word in ("she", "he"):
                return match[1]
            if word in ("she", "he"):
                return self.material.name
            is_object = word == "her" and (not after or after in _NO_NOUN)
            plain = _NEUTRAL.get(word, "them" if is_object else "their")
            return plain if before else plain.capitalize()

        return _GENDERED.sub(neutral, sentence)
