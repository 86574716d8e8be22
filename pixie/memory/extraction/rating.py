"""How much a sentence is worth remembering: linear heads on its vector and its grammar."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from pixie.memory.extraction import wordlists
from pixie.memory.extraction.sentence import Person, Sentence
from pixie.memory.short_term import KEEP_FROM, PROMOTE_FROM
from pixie.text.reading import Vectors
from pixie.text.tense import Tense

WORTH = ("none", "passing", "lasting")
DIMENSIONS = ("identity", "family", "home", "work", "health", "pets", "interests", "values")
HEADS_FILE = "rating.npz"
_MUSING, _TOP_PASSING, _TOP_LASTING = 0.4, 0.55, 0.95
_SURE = 0.55  # of a lasting fact; what is promoted in error stays for a year
_SHORT = 10  # tokens

_BIOGRAPHY = re.compile(
    r"\b(?:my name|call me|named|called|(?:i'?m|i am|you are|you're) (?:an?|from|\d+)"
    r"|i (?:live|work|study|teach|own|speak|play|have (?:an?|two|three|\d+))|grew up|born|moved"
    r"|married|engaged|divorced|pregnant|died|passed away|diagnosed|allergic|graduated|adopted"
    r"|joined|started|retired|years?|since|favou?rite|as a (?:kid|child)|du bist eine?|heiß[et]"
    r"|nenn mich|wohne|lebe|arbeite|studiere|aufgewachsen|geboren|umgezogen|verheiratet"
    r"|geheiratet|verlobt|geschieden|schwanger|gestorben|allergisch|angefangen|seit|jahren?"
    r"|lieblings\w+|als kind)\b"
)
UNMISTAKABLE = re.compile(
    r"\b(?:my name is|i (?:live in|work as|grew up|was born)|i (?:lost|quit) my job"
    r"|i (?:was|got) (?:fired|laid off|diagnosed|married|engaged)|passed away"
    r"|(?:i'?m|i am|is) (?:\w+ly )?(?:an? )?(?:allergic|vegan|vegetarian"
    r"|pregnant|diabetic|divorced)"
    r"|ich (?:heiße|wohne in|arbeite als)"
    r"|(?:bin|ist) (?:\w+ )?(?:allergisch|vegan|vegetarier|schwanger|geschieden))"
)
_STANDING = re.compile(
    r"\b(?:lives? in|works? (?:as|at)|(?:is|are) (?:called|named)"
    r"|(?:wohnt|wohnen|lebt|leben) in|arbeitet (?:als|bei)|heißt)\b"
)
_UNREAL = re.compile(r"^(?:\w+ )?(?:i'd|i would|ich würde) (?!rather|never|lieber|nie)")
# A bare word before it is a name, even one like "Biscuit".
_DEATH = re.compile(
    r"(?!(?:i|it|we|phone|battery|laptop|almost|nearly|just|literally|akku|handy) )\w+ "
    r"(?:died|passed away|ist (?:\w+ ){0,3}(?:gestorben|verstorben))\b"
)
_TROUBLED = re.compile(
    r"\b(?:lonely|depressed|anxious|hopeless|overwhelmed|scared|miserable|heartbroken|stressed"
    r"|einsam|deprimiert|verzweifelt|überfordert|traurig|gestresst)\b"
)
_COMPANIONS = wordlists.PEOPLE | wordlists.PETS
# Where one of these words stands, it is a surer guide than the vector.
_DIMENSION_CUES = {
    word: dimension
    for dimension, words in {
        "home": "moved moving apartment wohne umgezogen wohnung",
        "pets": " ".join(wordlists.PETS),
        "work": "job career arbeite beruf studiere selbstständig",
        "health": "allergic diagnosed surgery allergisch",
    }.items()
    for word in words.split()
}
_HABIT = frozenset(
    "always every usually never often immer jeden jede jedes meistens nie oft".split()
)
_FLEETING = frozenset(
    "today tonight tomorrow now currently morning afternoon rn heute morgen gerade grad gleich "
    "jetzt nachher".split()
)
_DATED = frozenset(
    "yesterday last ago recently next week weekend month gestern letzte letzten letztes neulich "
    "nächste nächsten woche wochenende monat".split()
)
LIKING = frozenset(
    "love loves like likes enjoy adore prefer hate dislike favorite favourite fan passionate "
    "passion obsessed liebe mag gern gerne liebsten hasse".split()
)


def grammar(sentence: Sentence) -> Vectors:
    """Return what the encoder hardly sees: who is meant, and how particular the sentence is."""
    said, things = sentence.words, sentence.nouns.things
    marks = (
        *(sentence.person is person for person in Person),
        *(sentence.tense is tense for tense in Tense),
        *(
            not said.isdisjoint(words)
            for words in (wordlists.SELF, wordlists.OWN, wordlists.ME, wordlists.YOU)
        ),
        *(not said.isdisjoint(words) for words in (_HABIT, _FLEETING, _DATED, LIKING)),
        not sentence.has_particulars,
        len(things) > 1,
        bool(sentence.nouns.names),
        sentence.has_number,
        not wordlists.PEOPLE.isdisjoint(things),
        not wordlists.PETS.isdisjoint(things),
        sentence.points_back,
        len(sentence.tokens) < 5,
        _is_biography(sentence),
    )
    return np.array(marks, dtype=np.float32)


def _most_rating(sentence: Sentence) -> float:
    """Opinions on the world, wishes and musings sound like lasting facts, and are none."""
    if _is_biography(sentence) and sentence.person is not Person.NOBODY:
        return 1.0
    if not sentence.is_personal or _UNREAL.search(sentence.plain):
        return _MUSING
    # "I'm bipolar" needs no noun, but a long sentence or one about an "it" does.
    vague = len(sentence.tokens) > _SHORT or not sentence.words.isdisjoint(wordlists.POINTING_BACK)
    return _MUSING if vague and not sentence.has_particulars else 1.0


def _least_rating(sentence: Sentence) -> float:
    """Some facts last whatever else the sentence is about, which its vector averages away."""
    text = sentence.plain
    if _DEATH.match(text):
        return PROMOTE_FROM
    if not sentence.is_personal:
        return 0.0
    if UNMISTAKABLE.search(text) or _introduces_someone(sentence):
        return PROMOTE_FROM
    if sentence.person is Person.SOMEONE_CLOSE and _STANDING.search(text):
        return PROMOTE_FROM
    return _MUSING if _TROUBLED.search(text) else 0.0


def _introduces_someone(sentence: Sentence) -> bool:
    """As in "my daughter Mia"."""
    said = sentence.tokens
    return bool(sentence.nouns.names) and any(
        owner.lower in wordlists.OWN
        and who.lower in _COMPANIONS
        and name.lower in sentence.nouns.names
        for owner, who, name in zip(said, said[1:], said[2:], strict=False)
    )


def _is_biography(sentence: Sentence) -> bool:
    return _BIOGRAPHY.search(sentence.plain) is not None


class Head(NamedTuple):
    """The last row of `weights` is the bias."""

    weights: Vectors

    def __call__(self, inputs: Vectors) -> Vectors:
        scores = inputs @ self.weights[:-1] + self.weights[-1]
        odds = np.exp(scores - scores.max())
        shares: Vectors = odds / odds.sum()
        return shares


@dataclass(frozen=True, slots=True)
class Rater:
    worth: Head  # vector and grammar
    worth_abroad: Head  # the vector alone, for other languages
    worth_asked: Head  # what the answer to a question would be worth
    dimension: Head

    @classmethod
    @cache
    def built_in(cls) -> Self:
        with (files(__package__) / HEADS_FILE).open("rb") as file, np.load(file) as heads:
            return cls(**{name: Head(heads[name]) for name in heads.files})

    def rate(self, sentence: Sentence) -> float:
        if sentence.foreign:
            return self._rating(self.worth_abroad(sentence.vector), sentence.vector)
        inputs = np.concatenate([sentence.vector, grammar(sentence)])
        rating = self._rating(self.worth(inputs), sentence.vector)
        return max(min(rating, _most_rating(sentence)), _least_rating(sentence))

    def rate_answer(self, question: Vectors) -> float:
        return self._rating(self.worth_asked(question), question)

    def dimension_of(self, sentence: Sentence, vector: Vectors) -> str:
        cued = (_DIMENSION_CUES.get(token.lower) for token in sentence.tokens)
        return next(filter(None, cued), DIMENSIONS[int(self.dimension(vector).argmax())])

    def _rating(self, shares: Vectors, vector: Vectors) -> float:
        """Map a verdict onto the gates of short-term memory.

        Passing matters stay well below the upper gate, since reinforcement and a character's
        arousal both raise them. A lasting one counts the more, the more plainly it belongs to
        one area of life.
        """
        none, _, lasting = map(float, shares)
        if lasting >= _SURE:
            plainness = (lasting - _SURE) / (1 - _SURE) * float(self.dimension(vector).max())
            rating = PROMOTE_FROM + (_TOP_LASTING - PROMOTE_FROM) * plainness
        elif none < 0.5:
            rating = KEEP_FROM + (_TOP_PASSING - KEEP_FROM) * (lasting + (0.5 - none) / 2) / 0.85
        else:
            rating = (KEEP_FROM - 0.01) * (1 - none) * 2
        return round(rating, 2)
