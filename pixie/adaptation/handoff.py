"""Splitting a conversation that has drifted into two threads, each with a checkpoint."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy  # its parts load on first use, and no turn uses one

from pixie.adaptation.drift import SUBSTANCE
from pixie.adaptation.gist import Gist
from pixie.ei.vocabulary import Role
from pixie.memory.statement import Kind, Statement, Utterance
from pixie.regulation.surface import quotable
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.text.reading import Vectors, unit

MESSAGES = 200
TOPICS = 3
OPEN_POINTS = 3
KEY_TURNS = 3
QUOTE = 160

_HEADING = Words(
    "This continues an earlier conversation.", "Dies setzt ein früheres Gespräch fort."
)
_SUBJECT = Words("Subject: {topics}", "Thema: {topics}")
_SAID = Words("The user said: “{quote}”", "Dein Gegenüber sagte: „{quote}“")
_OPEN = {
    Role.USER: Words("Still open, from the user: “{quote}”", "Offen, vom Gegenüber: „{quote}“"),
    Role.ASSISTANT: Words("Still open, from you: “{quote}”", "Offen, von dir: „{quote}“"),
}


@dataclass(frozen=True, slots=True, order=True)
class Quote:
    message_id: int
    role: Role
    text: str


@dataclass(frozen=True, slots=True)
class Checkpoint:
    message_ids: tuple[int, ...]
    subject: tuple[str, ...]
    key_quotes: tuple[Quote, ...]
    open_points: tuple[Quote, ...]

    def lines(self, language: Language) -> list[str]:
        """Return what to tell the character, once, when the thread continues."""
        topics = quotable(", ".join(self.subject), QUOTE)
        return [
            _HEADING.say(language),
            *([_SUBJECT.say(language, topics=topics)] if topics else []),
            *(_SAID.say(language, quote=quote.text) for quote in self.key_quotes),
            *(_OPEN[quote.role].say(language, quote=quote.text) for quote in self.open_points),
        ]


def split(
    messages: Sequence[Utterance], statements: Sequence[Statement]
) -> tuple[Checkpoint, Checkpoint] | None:
    """Return the other thread and the current one, or None if too little was said.

    `statements` are those extracted from the messages. Only the last 200 messages are read.
    """
    turns = _turns(messages[-MESSAGES:])
    if len(turns) < 2:
        return None
    # Ward's method favours two real threads over one thread and a stray remark.
    tree = scipy.cluster.hierarchy.linkage(np.stack([turn.vector for turn in turns]), "ward")
    sides = scipy.cluster.hierarchy.cut_tree(tree, [2]).ravel()
    current = [bool(side == sides[-1]) for side in sides]
    threads: dict[bool, list[_Turn]] = {False: [], True: []}
    for turn, side, following in zip(turns, current, [*current[1:], None], strict=True):
        threads[side].append(turn._replace(left=side != following))
    return _checkpoint(threads[False], statements), _checkpoint(threads[True], statements)


class _Turn(NamedTuple):
    """A user's message with a subject, and everything up to the next one."""

    messages: list[Utterance]
    left: bool = False  # the talk went elsewhere afterwards, or ended

    @property
    def vector(self) -> Vectors:
        return unit(np.sum([message.reading.vector for message in self.messages[:2]], axis=0))


def _turns(messages: Sequence[Utterance]) -> list[_Turn]:
    turns: list[_Turn] = []
    for message in messages:
        gist = Gist.of(message.reading.text, message.reading.vector, message.labels.signals)
        if message.role is Role.USER and gist.substance >= SUBSTANCE:
            turns.append(_Turn([]))
        if turns:
            turns[-1].messages.append(message)
    return turns


def _checkpoint(turns: list[_Turn], statements: Sequence[Statement]) -> Checkpoint:
    roles = {message.id: message.role for turn in turns for message in turn.messages}
    own = [statement for statement in statements if statement.message_id in roles]
    topics = Counter(chain.from_iterable(statement.topics for statement in own))
    plans = [
        Quote(each.message_id, roles[each.message_id], quotable(each.text, QUOTE))
        for each in own
        if each.kind is Kind.PLAN
    ]
    return Checkpoint(
        message_ids=tuple(roles),
        subject=tuple(topic for topic, _ in topics.most_common(TOPICS)),
        key_quotes=_key_turns(turns),
        open_points=tuple(sorted({*plans, *_unanswered(turns)})[-OPEN_POINTS:]),
    )


def _key_turns(turns: list[_Turn]) -> tuple[Quote, ...]:
    centre = np.sum([turn.vector for turn in turns], axis=0)
    central = sorted(turns, key=lambda turn: -turn.vector @ centre)[:KEY_TURNS]
    openers = (turn.messages[0] for turn in central)
    return tuple(sorted(_quote(message, message.reading.text) for message in openers))


def _unanswered(turns: list[_Turn]) -> Iterator[Quote]:
    for turn in turns:
        last = turn.messages[-1]
        if turn.left and (closing := last.reading.sentences[-1]).endswith("?"):
            yield _quote(last, closing)


def _quote(message: Utterance, text: str) -> Quote:
    return Quote(message.id, message.role, quotable(text, QUOTE))
