"""The names and the things in a model's answer, as lower-case words."""

from itertools import pairwise

from pixie.memory.extraction.lexicon import Part
from pixie.memory.extraction.nouns import Nouns, Token, tag
from pixie.memory.extraction.wordlists import CALENDAR
from pixie.text.languages import Language
from pixie.text.sentences import split_sentences
from pixie.text.words import words

_BEFORE_NOUN = (Part.ARTICLE, Part.ADJECTIVE, Part.PREPOSITION)
_VAGUE = frozenset(
    "thing way time role experience activity situation interest importance part lot "
    "individual person people other others path journey life mind sense passion value focus "
    ""
    "ding weise zeit rolle erfahrung interesse teil".split()
)


def names_in(text: str, language: Language) -> set[str]:
    """Return the words that name a person, a place, a weekday or a month."""
    found: list[str] = []
    for sentence in split_sentences(text):
        tagged = tag(sentence, language)
        found += Nouns.of(tagged, language, actors=()).names
        found += [t.lower for t in tagged if t.lower in CALENDAR and t.written.istitle()]
    return set(words(" ".join(found)))


def nouns_in(text: str, language: Language) -> set[str]:
    """Return the words that stand for a thing or a person, unless as vaguely as "way"."""
    tagged = tag(text, language)
    nouns = (token for before, token in pairwise(tagged) if _is_noun(before, token))
    return set(words(" ".join(noun.lower for noun in nouns if noun.word.noun not in _VAGUE)))


def _is_noun(before: Token, token: Token) -> bool:
    parts = token.word.parts
    if token.word.part in (Part.NOUN, Part.NAME) and Part.VERB not in parts:
        return True
    introduced = before.word.part in _BEFORE_NOUN and before.lower != "to"
    return Part.NOUN in parts and introduced and token.word.part is not Part.ADJECTIVE
