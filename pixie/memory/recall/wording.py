"""What the wording of a text gives away, in English and German."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from pixie.text.languages import Language, german_lead
from pixie.text.words import STOP_WORDS, stem, words

FIRST_PERSON = frozenset("i ive my mine myself ich mein meine meinem meinen meiner meines".split())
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
        ty please pls btw tbh idk well anyway ugh smh tho kinda gotta""",
    Language.GERMAN: f"""{_SMALL_TALK} ja jo jep nein nee ach achso naja na danke dank bitte klar
        genau moin servus tschüss übrigens""",
}
_IGNORED = {
    language: STOP_WORDS[language] | frozenset(filler.split())
    for language, filler in _NO_SUBJECT.items()
}
# These can be a subject ("a good night's sleep"), but a text made of nothing else has none.
_PLEASANTRIES = frozenset(
    """good great nice fine awesome amazing lovely perfect sweet true right fair enough exactly
    agree agreed totally definitely absolutely indeed maybe wow sounds sound makes sense see got
    morning afternoon evening night day today tonight tomorrow later soon talk chat take care
    welcome worries problem glad hear know think guess mean appreciate one lot going new back
    sleep well congrats congratulations goodbye ciao merci cheers
    yo sup brb gn gm ttyl np nvm bro dude man
    gut gute guten gutes schön schönen schöne toll prima perfekt stimmt klingt richtig lieb nett
    vielen dankeschön gern gerne verstehe verstanden vielleicht sehen morgen abend nacht tag heute
    später bald schlaf mach mache machs geht gehts passt sinn ergibt glückwunsch
    freut ordnung""".split()
).union(*_IGNORED.values())
_LONGEST_PLEASANTRY = 30
# Common in any talk, however seldom a young pair happens to have used them.
_EVERYDAY = _PLEASANTRIES | frozenset(
    """make made go went gone come came coming take took give gave put keep want need like look
    looking try use find found feel feeling thinking thought call called name start started thing
    things stuff time year years week way people someone everyone another many long big little old
    best bad last next first two always never often almost actually around away
    machen macht gemacht tun tut gehen ging kommen kommt kam nehmen geben brauche brauch finde
    weiss wissen glaube denke heisst heissen heisse sagen sagt ding sache zeit jahr jahre woche
    leute jemand ganze ganzen neu neue neuen neues alt lange gross klein letzte nächste erste zwei
    oft nie fast gleich grad""".split()
)
_DRAWN_OUT = re.compile(r"(.)\1{2,}")
# People leave out question marks, so the way a sentence opens counts too.
_OPENS_A_QUESTION = re.compile(
    r"(?:(?:and|so|but|hey|und|aber),? )?(?:"
    r"(?:what|where|when|who|why|how|which)(?:'?s|’s| (?!(?:an?|the|i|im|my|we|you|he|she|it|they"
    r"|nice|cool|sweet)\b)\w+)"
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


def is_small_talk(found: Iterable[str]) -> bool:
    """Return whether words only greet, thank or agree."""
    return all(
        word in _PLEASANTRIES or _DRAWN_OUT.sub(r"\1", word) in _PLEASANTRIES for word in found
    )


def is_everyday(word: str) -> bool:
    return word in _EVERYDAY


def is_pleasantry(sentence: str) -> bool:
    return len(sentence) <= _LONGEST_PLEASANTRY and is_small_talk(words(sentence))


@dataclass(frozen=True, slots=True)
class Wording:
    language: Language
    words: list[str]
    subjects: dict[str, str]  # a word for each distinct stem that says what the text is about
    particulars: list[str]  # names and numbers; in German, every noun passes for a name

    @classmethod
    def of(cls, text: str, usual: Language) -> Self:
        """A text too short to tell its language is taken to be in the usual one."""
        lead = german_lead(text)
        language = usual if not lead else Language.GERMAN if lead > 0 else Language.ENGLISH
        found, ignored = words(text), _IGNORED[language]
        subjects = {stem(word, language): word for word in found if word not in ignored}
        return cls(language, found, subjects, _NAME_OR_NUMBER.findall(text))

    @property
    def is_personal(self) -> bool:
        return not _OWN_LIFE.isdisjoint(self.words)

    @property
    def variant(self) -> int:
        """Return a number that tells look-alikes apart by their names, numbers and negation."""
        negated = not _NEGATIONS.isdisjoint(self.words)
        return checksum(f"{negated} {sorted(set(self.particulars))}")


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
