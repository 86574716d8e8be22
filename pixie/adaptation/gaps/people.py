"""People who are often mentioned and have never been introduced."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from pixie.adaptation.gaps.gap import Gap, GapKind, Told
from pixie.memory.extraction.wordlists import PEOPLE, PETS
from pixie.regulation.surface import contains, quotable
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.sentences import split_sentences
from pixie.text.words import words

MENTIONS = 3
DAYS = 2
RECENT = timedelta(days=60)
CITED = 5
REACH = 3  # words between a name and the role that explains it

_ROLES = PEOPLE.union(
    PETS,
    words(
        "manager mentor coach trainer classmate teammate client professor supervisor bestie "
        "pal mate author singer kumpel trainerin lehrer lehrerin kunde kundin professorin"
    ),
)
_LINKS = frozenset(words("and with und mit"))
_BEFORE_A_PERSON = frozenset(words("met told asked texted helped getroffen gefragt"))
_AFTER_A_PERSON = frozenset(
    words(
        "said says told asked thinks thought wants wanted called texted came invited helped "
        "laughed promised sagt sagte meint meinte findet will wollte kommt kam rief fragte"
    )
)
_WITH = frozenset({"with", "mit"})
_SELF = frozenset({"i", "me", "ich"})
_BEFORE_A_THING = frozenset(words("in at on the a near nach im am beim zum aus"))
_INTRODUCTION = re.compile(
    r"(?:is|was|ist|war) (?:my|our|an?|the|mein\w*|unser\w*|eine?|der|die) "
    r"|(?:from|aus|vom|von der) |(?:works|arbeitet) "
)
_MOURNING = re.compile(
    r"\b(?:died|death|passed away|funeral|goodbye to|gestorben|tod|beerdigung|abschied von)\b",
    re.IGNORECASE,
)
_ASK = Words(
    "The user has mentioned “{name}” {count} times and never said who that is. Ask when it fits.",
    "Dein Gegenüber hat „{name}“ {count}-mal erwähnt und nie gesagt, wer das ist. "
    "Frag, wenn es passt.",
)


class _Mention:
    """The words on either side of a name."""

    def __init__(self, name: str, text: str) -> None:
        said = f" {' '.join(words(text))} "
        before, _, after = said.partition(f" {' '.join(words(name))} ")
        self.before, self.after = before.split(), after.split()

    def introduces(self) -> bool:
        """ "My sister Anna" does, and "my sister and Anna" does not."""
        sides = (self.before[::-1][:REACH], self.after[: REACH + 1])
        beside = any(_ROLES.intersection(side) and side[0] not in _LINKS for side in sides)
        return beside or bool(_INTRODUCTION.match(" ".join(self.after[:4]) + " "))

    def personhood(self) -> int:
        """Return 1 if the grammar suggests a person, -1 for a place or a thing, else 0."""
        before, (after, beyond) = ["", *self.before][-1], [*self.after, "", ""][:2]
        if before in _BEFORE_A_THING:
            return -1
        together = before in _WITH or (after in _LINKS and beyond in _SELF)
        return together or before in _BEFORE_A_PERSON or after in _AFTER_A_PERSON


def unexplained(told: Sequence[Told], now: datetime, language: Language) -> Iterator[Gap]:
    """`told` runs oldest first."""
    by_name: dict[str, list[Told]] = defaultdict(list)
    for each in told:
        # By first name, so that introducing "Anna Berg" explains "Anna".
        for name in dict.fromkeys(entity.partition(" ")[0] for entity in each.statement.entities):
            by_name[name].append(each)
    for name, mentions in by_name.items():
        ids = list(dict.fromkeys(each.statement.message_id for each in mentions))
        often = len(ids) >= MENTIONS and len({each.said_at.date() for each in mentions}) >= DAYS
        if often and now - mentions[-1].said_at <= RECENT and _is_stranger(name, mentions):
            yield Gap(
                GapKind.PERSON,
                f"person:{name}",
                _ASK.say(language, name=quotable(name.title()), count=len(ids)),
                min(0.7, 0.3 + 0.05 * len(ids)),
                tuple(ids[-CITED:]),
                name,
                mentions[-1].said_at,
            )


def introduces(text: str, name: str) -> bool:
    naming = (each for each in split_sentences(text) if contains(words(each), words(name)))
    return any(_Mention(name, sentence).introduces() for sentence in naming)


def _is_stranger(name: str, told: Sequence[Told]) -> bool:
    """Nobody asks "Who is that?" about somebody who is being mourned."""
    if any(_MOURNING.search(each.statement.text) for each in told):
        return False
    mentions = [_Mention(name, each.statement.text) for each in told]
    if name in _ROLES or any(mention.introduces() for mention in mentions):
        return False
    return sum(mention.personhood() for mention in mentions) > 0
