"""One sentence of a speaker's own, and what its grammar says."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile
from typing import Self

from pixie.memory.extraction import wordlists
from pixie.memory.extraction.lexicon import Part
from pixie.memory.extraction.nouns import Nouns, Token, tag
from pixie.text.languages import Language
from pixie.text.reading import Vectors
from pixie.text.tense import Tense, tense_of
from pixie.text.words import STOP_WORDS, words

_ASKING = re.compile(
    r"(?:what|how|where|when|why|who|which)(?:['’]?s| (?:\w+ )?(?:do|does|did|is|are|was|were|can"
    r"|could|should|would|will|have|has|about))\b(?! (?:me|great|so|really)\b)"
    r"|(?:do|does|did|is|are|can|could|should|would|will|have) (?:you|u|i|we|there)\b"
    r"|(?:was|wie|wo|wann|warum|wieso|wer|welche\w?) (?!ich\b|wir\b|gesagt)\w+"
    r"(?: \w+)? (?:du|ich|man|ihr|dir|das|es)\b|\w+st du\b|soll ich\b|gibt es\b",
    re.IGNORECASE,
)
_CLAUSE_BREAK = re.compile(
    r"[,;:]\s+|\s[-–—]\s|[–—]|\s(?:so|but|and|because|since|if|aber|und|weil)\s"
    r"|(?<!what)(?<!how)(?<!why)(?<!where)(?<!when)(?<!who)\s(?=(?:do|can"
    r"|could) (?:you|u) |(?:hast|kannst|kennst) du )",
    re.IGNORECASE,
)
_NOT_MEANT = re.compile(
    r"^(?:what if|if i (?:were|was|had|could)|imagine|suppose|pretend|let['’]?s (?:say|pretend)"
    r"|i wish i|stell dir vor, (?:ich|wir|du) (?:wär|hätt|würd)\w*|angenommen|tu so"
    r"|wenn ich .{0,60}(?:wäre|hätte|könnte))\b"
    r"|\b(?:just kidding|jk|hypothetically|nur spaß|nur ein scherz)\b|\bas an ai\b|\bals ki\b"
    r"|^(?:i(?:'m| am) )?(?:so |really )?(?:sorry|glad) (?:to hear|about"
    r"|for your)|^i (?:\w+ly )?agree"
)
# "I'm glad you came" is about the listener, though it begins with "I".
_FRAME = frozenset(
    """i i'm im i've i'd am so really very just also still can do totally truly always think know
    remember recall hear heard see bet hope guess believe understand imagine love admire appreciate
    like glad happy sorry proud sure impressed excited thrilled curious of for that how to what
    about the way with by noticed tell ich bin finde glaube weiß denke hoffe erinnere freue mich
    froh stolz sicher verstehe merke sehe dass wie auf für sehr echt noch daran es toll schön ,
    """.split()
)
_OPINING = frozenset("think bet guess doubt suppose reckon glaube denke wette".split())
_ADVERBS = frozenset(
    "just finally recently currently still already even also never lately last this week month "
    "year weekend night yesterday today gestern heute gerade grad endlich , -".split()
)
_SUBJECTLESS = frozenset(
    "been gonna wanna gotta can't trying planning hab habe bin war muss".split()
)
_FIRST_PERSON = wordlists.SELF | wordlists.OWN
_FUNCTION_WORDS = frozenset().union(*STOP_WORDS.values())


class Person(Enum):
    """Whom a sentence is about, seen from its speaker."""

    SELF = auto()
    SOMEONE_CLOSE = auto()  # "my sister"
    LISTENER = auto()
    THIRD = auto()
    NOBODY = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    text: str
    vector: Vectors
    tokens: list[Token]
    words: frozenset[str]
    nouns: Nouns
    person: Person
    tense: Tense
    foreign: bool  # neither English nor German, so only its vector can be trusted

    @classmethod
    def of(cls, text: str, vector: Vectors, language: Language, actors: Collection[str]) -> Self:
        tagged = tag(text, language)
        said = frozenset(token.lower for token in tagged)
        if _is_foreign(tagged):
            nouns = Nouns(_longest_words(tagged, actors))
            return cls(text, vector, tagged, said, nouns, Person.SELF, Tense.PRESENT, True)
        nouns = Nouns.of(tagged, language, actors)
        person = _person(tagged, nouns, language)
        return cls(text, vector, tagged, said, nouns, person, tense_of(text), False)

    @property
    def plain(self) -> str:
        return self.text.lower().replace("’", "'")

    @property
    def has_number(self) -> bool:
        return any(word[0].isdigit() or word in wordlists.NUMBERS for word in self.words)

    @property
    def has_particulars(self) -> bool:
        return bool(self.nouns.things or self.nouns.names or self.has_number)

    @property
    def points_back(self) -> bool:
        return self.tokens[0].lower in wordlists.POINTING_BACK

    @property
    def is_personal(self) -> bool:
        return self.person in (Person.SELF, Person.SOMEONE_CLOSE)

    @property
    def tells_nothing(self) -> bool:
        """A supposition, a joke or a courtesy, whatever facts it seems to hold."""
        return _NOT_MEANT.search(self.plain) is not None


def is_question(text: str) -> bool:
    return text.rstrip('!"”“)* ').endswith(("?", "？", "؟")) or (
        not text.endswith((".", "!")) and _ASKING.match(text) is not None
    )


def asserted(text: str) -> str:
    """Return a sentence without the question in it: "I'm vegan, what can I cook?" tells a fact."""
    clauses = _clauses(text)
    asking = [_ASKING.match(text, start) is not None for start, _ in clauses]
    if not is_question(text) and (text.endswith((".", "!")) or not any(asking)):
        return text
    first = asking.index(True) if any(asking) else len(clauses) - 1
    if first > 0:
        told = text[: clauses[first - 1][1]]
        return told if any(asking) or _FIRST_PERSON.intersection(words(told)) else ""
    telling = (
        text[start:].rstrip("?")
        for (start, _), asks in zip(clauses[1:], asking[1:], strict=True)
        if not asks
        and text[start:].lower().startswith(("i'm ", "i’m ", "i am ", "i have ", "ich "))
    )
    return next(telling, "")


def _clauses(text: str) -> list[tuple[int, int]]:
    cuts = [0, *(at for match in _CLAUSE_BREAK.finditer(text) for at in match.span()), len(text)]
    return list(zip(cuts[::2], cuts[1::2], strict=True))


_LEAD_INS = ("by the way", "guess what", "you know", "to be honest", "of course", "ach ja")
_LEADING_WORD = re.compile(rf"({'|'.join(_LEAD_INS)}|\w+)(\s*[,!:–—-]+\s*|\s+)", re.IGNORECASE)
_NEED_A_COMMA = frozenset(
    "no so well cool sure totally definitely absolutely thanks ne mega danke".split()
).union(_LEAD_INS)


def without_opener(text: str, listener: Collection[str]) -> str:
    """Return a sentence from where it starts to say something: after "Yeah, Mel, ..."."""
    start = 0
    while match := _LEADING_WORD.match(text, start):
        word, paused = match[1].lower(), match[2].strip() not in ("", "-") or " -" in match[2]
        called = word in listener and (paused or start > 0)
        if word in _NEED_A_COMMA and not paused:
            following = _LEADING_WORD.match(text, match.end())
            called = bool(following and following[1].lower() in (*listener, "i", "my", "ich"))
        elif (word in wordlists.INTERJECTIONS or word in _LEAD_INS) and match[2] != "-":
            called = True
        if not called:
            break
        start = match.end()
    return text[start:]


def _person(tagged: list[Token], nouns: Nouns, language: Language) -> Person:
    said = [token.lower for token in tagged]
    if len(said) > 3 and said[0] in ("i", "ich") and said[1] in _OPINING:
        return _person(tagged[2:], nouns, language)
    after_frame = len(list(takewhile(_FRAME.__contains__, said)))
    if wordlists.YOU.intersection(said[after_frame : after_frame + 1]) and not _is_aside(said):
        return Person.LISTENER
    if _drops_subject(tagged, language):
        return Person.SELF
    for index, word in enumerate(said):
        if word in wordlists.SELF and (word != "im" or language is Language.ENGLISH):
            return Person.SELF
        if word in wordlists.OWN:
            return _owner(tagged[index + 1 :])
        if word in wordlists.YOU and not _is_aside(said[max(index - 1, 0) :]):
            return Person.LISTENER
    if not wordlists.ME.isdisjoint(said):
        return Person.SELF
    named = any(name.startswith(said[0]) for name in nouns.names)
    close = wordlists.PEOPLE.intersection(said[:1])
    return Person.THIRD if named or close or said[0] in wordlists.THIRD_PERSON else Person.NOBODY


def _is_aside(said: list[str]) -> bool:
    opening = " ".join(said[:4])
    return any(aside in opening for aside in ("you know ,", "thank you", "tell you", "weißt du ,"))


def _owner(rest: list[Token]) -> Person:
    """ "My sister" is someone else, while "my sister and I" and "my job" are the speaker."""
    close = any(token.word.noun in wordlists.PEOPLE for token in rest[:3])
    together = any(token.lower in wordlists.SELF for token in rest[:5])
    return Person.SOMEONE_CLOSE if close and not together else Person.SELF


def _drops_subject(tagged: list[Token], language: Language) -> bool:
    """Chat leaves out "I": "just got back from Rome", "wohne jetzt in Kiel"."""
    rest = [token for token in tagged[:8] if token.lower not in _ADVERBS]
    if len(rest) < 2 or rest[1].lower in wordlists.YOU:
        return False
    first = rest[0]
    if first.lower in _SUBJECTLESS or first.lower in ("had", "love", "hate"):
        return rest[1].lower not in ("is", "das", "es")
    if language is Language.GERMAN:
        verb = first.word.verb and first.word.part is not Part.ARTICLE and first.lower != "bitte"
        return bool(verb) and first.lower.endswith("e") and rest[1].word.part is not Part.VERB
    return first.word.part is Part.PAST_VERB


def _is_foreign(tagged: list[Token]) -> bool:
    spelled = [token for token in tagged if token.lower.isalpha()]
    if any(ord(token.lower[0]) > 0x36F for token in spelled[:1]):
        return True
    familiar = sum(
        token.lower in wordlists.FILLERS
        or (token.word.is_known and (len(token.lower) > 3 or token.lower in _FUNCTION_WORDS))
        for token in spelled
    )
    strange = sum(not token.word.is_known and token.written.islower() for token in spelled)
    return len(spelled) > 2 and strange >= 2 and familiar <= 0.4 * len(spelled)


def _longest_words(tagged: list[Token], actors: Collection[str]) -> tuple[str, ...]:
    """Where no grammar is known, long words are the best guess at nouns."""
    long = {t.lower for t in tagged if t.word.parts and 7 <= len(t.lower) <= 20} - set(actors)
    spaced = (word for word in long if ord(word[0]) < 0xE00)
    return tuple(sorted(spaced, key=lambda word: (-len(word), word))[:2])
