"""What the wording of a text gives away, in English and German."""

import re
import zlib
from dataclasses import dataclass
from typing import Self

from pixie.text.languages import Language, german_lead
from pixie.text.words import STOP_WORDS, stem, words

FIRST_PERSON = frozenset(
    "i im ive my mine myself ich mein meine meinem meinen meiner meines".split()
)
SECOND_PERSON = frozenset(
    "you u your ur youre yours yourself du dein deine deinem deinen deiner deines".split()
)
_OWN_LIFE = FIRST_PERSON | frozenset("me we our mir mich wir unser unsere".split())
_NEGATIONS = frozenset(
    """not no never don't dont doesn't didn't isn't wasn't aren't can't cannot won't haven't
    nicht nie kein keine keinen keinem keiner""".split()
)
_SMALL_TALK = """ok okay okey k kk oh ah aw aww hm hmm mhm uh um wow lol lmao omg haha hahaha hehe
    xd hi hey hello hallo bye cool super sorry"""
_NO_SUBJECT = {
    Language.ENGLISH: f"""{_SMALL_TALK} yes yeah yea yep yup nope nah sure alright thanks thank thx
        ty please pls btw tbh idk well anyway""",
    Language.GERMAN: f"""{_SMALL_TALK} ja jo jep nein nee ach achso naja na danke dank bitte klar
        genau moin servus tschüss übrigens""",
}
_IGNORED = {
    language: STOP_WORDS[language] | frozenset(filler.split())
    for language, filler in _NO_SUBJECT.items()
}
# People leave out question marks, so the way a sentence opens counts too.
_OPENS_A_QUESTION = re.compile(
    r"(?:(?:and|so|but|hey|und|aber),? )?(?:"
    r"(?:what|where|when|who|why|how|which)(?:'?s|’s| (?:is|are|was|were|do|does|did|have|has"
    r"|about|long|many|much|old|often|kind|time))"
    r"|(?:do|did|does|are|have|can|could|would|will) (?:you|u)|(?:do|did|am|should) i"
    r"|wo|wann|wer|warum|wieso|woher|wohin|welche[mnrs]?|wie (?:ist|war|heißt|geht|viele?|lange)"
    r"|was (?:ist|war|hast|habe?|mach\w+)|(?:hast|bist|kannst|weißt|magst) du)\b",
    re.IGNORECASE,
)
_NAME_OR_NUMBER = re.compile(r"(?<=[a-zäöüß] )[A-ZÄÖÜ]\w+|\d+")


def is_question(sentence: str) -> bool:
    if "?" in sentence[-4:] or sentence.endswith(("？", "؟")):
        return True
    return not sentence.endswith((".", "!")) and bool(_OPENS_A_QUESTION.match(sentence))


@dataclass(frozen=True, slots=True)
class Wording:
    text: str
    language: Language
    words: list[str]
    subjects: dict[str, str]  # a word for each distinct stem that says what the text is about

    @classmethod
    def of(cls, text: str, usual: Language) -> Self:
        """A text too short to tell its language is taken to be in the usual one."""
        lead = german_lead(text)
        language = usual if not lead else Language.GERMAN if lead > 0 else Language.ENGLISH
        found, ignored = words(text), _IGNORED[language]
        subjects = {stem(word, language): word for word in found if word not in ignored}
        return cls(text, language, found, subjects)

    @property
    def is_personal(self) -> bool:
        return not _OWN_LIFE.isdisjoint(self.words)

    @property
    def particulars(self) -> list[str]:
        """Return the names and numbers. In German, every noun passes for a name."""
        return _NAME_OR_NUMBER.findall(self.text)

    def variant(self, particulars: list[str]) -> int:
        """Return a number that tells look-alikes apart by their names, numbers and negation."""
        negated = not _NEGATIONS.isdisjoint(self.words)
        return checksum(f"{negated} {sorted(set(particulars))}")


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
