"""The things and the names that a sentence speaks of."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

from pixie.memory.extraction import wordlists
from pixie.memory.extraction.lexicon import Part, Word, look_up, tokens
from pixie.text.languages import Language
from pixie.text.words import STOP_WORDS

LONGEST_NAME = 4  # words
_STATE_RARITY = 12.0  # that of an ordinary noun
_NOT_CONTENT = {
    language: stop_words.union(wordlists.FILLERS, wordlists.NUMBERS)
    for language, stop_words in STOP_WORDS.items()
}
_BEFORE_VERB = wordlists.SELF | frozenset(
    "to you they he she it that which who will would can could should might must don't didn't "
    "can't really always never also just still often gonna wanna gotta not let's du er es".split()
)
_BEFORE_NOUN = (Part.ARTICLE, Part.ADJECTIVE, Part.PREPOSITION)
_NAMING = frozenset("named called heißt heisst heiße heisse namens".split())
_BEFORE_NAME = (
    _NAMING
    | wordlists.PEOPLE
    | wordlists.PETS
    | frozenset("in to from at near with is nach aus bei mit ist".split())
)
_NO_NOUN_ENDING = ("ous", "ful", "ly", "ed", "est", "ish", "ive", "lich", "ig", "isch")
_GATHERINGS = frozenset("group class course club".split())  # "support group" is specific


class Token(NamedTuple):
    written: str
    lower: str
    word: Word


def tag(text: str, language: Language) -> list[Token]:
    return [
        Token(written, lower, look_up(lower.removesuffix("'s"), language))
        for written in tokens(text)
        for lower in [written.lower().replace("’", "'")]
    ]


@dataclass(frozen=True, slots=True)
class Nouns:
    """Lower case and in their base form. `things` has the most telling first."""

    things: tuple[str, ...] = ()
    names: tuple[str, ...] = ()

    @classmethod
    def of(cls, sentence: Sequence[Token], language: Language, actors: Collection[str]) -> Self:
        """`actors` are the words by which the two are called; they are never a topic."""
        things: list[tuple[float, str]] = []
        names: list[str] = []
        for part, group in groupby(_parts(sentence, language, actors), key=lambda pair: pair[0]):
            run = [token for _, token in group]
            if part is Part.NAME and len(run) <= LONGEST_NAME:
                names.append(" ".join(token.lower.removesuffix("'s") for token in run))
            elif part is Part.NOUN:
                things += _things(run, language)
            elif part is Part.VERB:
                things += [(t.word.rarity, wordlists.ACTIVITIES[t.word.verb]) for t in run]
        things += [
            (_STATE_RARITY, wordlists.STATES[t.lower])
            for t in sentence
            if t.lower in wordlists.STATES
        ]
        ranked = (thing for _, thing in sorted(things, key=lambda pair: -pair[0]))
        return cls(tuple(dict.fromkeys(ranked)), tuple(dict.fromkeys(names)))


def _parts(
    sentence: Sequence[Token], language: Language, actors: Collection[str]
) -> Iterator[tuple[Part, Token]]:
    """Sort tokens into names, nouns, verbs for a pastime, and the rest."""
    inner = [token.written for token in sentence[1:] if len(token.written) > 2]
    cased = any(map(str.istitle, inner))
    before = None
    for token in sentence:
        bare = token.lower.removesuffix("'s")
        if (
            not token.word.parts
            or bare in _NOT_CONTENT[language]
            or bare in actors
            or len(bare) < 2
        ):
            part = Part.OTHER
        elif _is_name(token, before, language, cased=cased):
            part = Part.NAME
        elif _is_noun(token, before, language, cased=cased):
            part = Part.NOUN
        else:
            part = Part.VERB if token.word.verb in wordlists.ACTIVITIES else Part.OTHER
        yield part, token
        if part is Part.NOUN and bare != token.lower:  # "my sister's dog" is two things
            yield Part.OTHER, token
        before = token


def _is_name(token: Token, before: Token | None, language: Language, *, cased: bool) -> bool:
    word = token.word
    if token.lower in wordlists.CALENDAR:
        return False
    looks_like_one = word.part is Part.NAME or not word.is_known
    if before is None or before.lower in ".!?:-–—":
        return word.part is Part.NAME and (token.written.istitle() or word.is_known)
    if token.written[0].isupper():
        if token.written.isupper() and len(token.written) > 1 and word.is_known:
            return word.part is Part.NAME  # shouting
        introduced = before.lower in _NAMING or before.lower in wordlists.PEOPLE | wordlists.PETS
        by_its_form = looks_like_one and before.word.part not in (Part.ARTICLE, Part.ADJECTIVE)
        return language is Language.ENGLISH or introduced or by_its_form
    if cased:
        return False
    return (before.lower in _NAMING and word.part in (Part.NOUN, Part.NAME)) or (
        word.part is Part.NAME and before.lower in _BEFORE_NAME
    )


def _is_noun(token: Token, before: Token | None, language: Language, *, cased: bool) -> bool:
    word = token.word
    if token.lower in wordlists.CLASSIFYING:
        return True
    if not word.noun or len(token.lower) < 3:
        return False
    if language is Language.GERMAN and cased and before:
        return token.written[0].isupper()
    introduced = before is not None and before.word.part in _BEFORE_NOUN and before.lower != "to"
    if not word.is_known:
        guessed = word.part in (Part.NOUN, Part.NAME) and not token.lower.endswith(_NO_NOUN_ENDING)
        return guessed and (introduced or len(token.lower) > 5)
    if token.lower in wordlists.GERUNDS:
        return True
    if before and before.lower == "ich" and len(token.lower) < 6:
        return False  # a verb with its ending dropped: "ich ruf"
    if word.parts.isdisjoint((Part.VERB, Part.PAST_VERB)):
        return word.part is Part.NOUN or (word.part is Part.NAME and introduced)
    if before is None or before.lower in _BEFORE_VERB or _is_plural(before):
        return False
    if language is Language.ENGLISH and token.lower.endswith("ing"):
        return before.word.part is Part.ARTICLE or (word.part is Part.NOUN and introduced)
    if word.part is Part.NOUN:
        return introduced or language is Language.ENGLISH
    return before.word.part is Part.ARTICLE and word.part is not Part.ADJECTIVE


def _is_plural(token: Token) -> bool:
    return token.word.part is Part.NOUN and token.lower == f"{token.word.noun}s"


def _things(run: Sequence[Token], language: Language) -> list[tuple[float, str]]:
    """English writes a compound as nouns in a row; German writes it as one word."""
    for index, token in enumerate(run[:-1]):
        if token.lower in wordlists.CLASSIFYING:
            head = run[index + 1]
            return [(head.word.rarity, f"{token.lower} {_base(head)}")]
    nouns = [(t.word.rarity, _base(t)) for t in run if t.lower not in wordlists.CLASSIFYING]
    specific = [(rarity, noun) for rarity, noun in nouns if noun not in wordlists.GENERIC[language]]
    if language is Language.GERMAN or len(nouns) < 2:
        return specific
    compound = (max(rarity for rarity, _ in nouns), f"{run[-2].lower} {nouns[-1][1]}")
    if specific[-2:] == nouns[-2:] and nouns[-2][1] not in wordlists.PEOPLE | wordlists.PETS:
        return [compound]
    return specific or ([compound] if nouns[-1][1] in _GATHERINGS else [])


def _base(token: Token) -> str:
    pastime = token.lower.endswith("ing") or wordlists.ACTIVITIES.get(token.lower) == token.lower
    kept = pastime or token.lower in wordlists.PLURAL_ONLY
    return token.lower if kept else token.word.noun
