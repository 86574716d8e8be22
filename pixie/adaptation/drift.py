"""Noticing that a conversation keeps changing its subject."""

import math
from dataclasses import dataclass

from pixie.adaptation.gist import Gist
from pixie.ei.vocabulary import Role
from pixie.memory.thresholds import BUILT_IN, Thresholds
from pixie.text.reading import Vectors

TURNS = 10
CHANGES = 3
SAME_SUBJECT = 0.42  # closeness to the subject so far
BETTER_FIT = 0.05
CARRY_OVER = 0.4  # how much of the subject so far survives each message
SUBSTANCE = 0.5


@dataclass(frozen=True, slots=True, eq=False)
class Drift:
    """One conversation's state. Keep it, or replay the latest turns into a new one.

    A subject has changed once two messages in a row have left it for the same new one.
    """

    turn: int = 0
    changes: tuple[int, ...] = ()  # the turns, among the last ten, that changed the subject
    subject: Vectors | None = None
    aside: Vectors | None = None

    def signals(self, changes: int = CHANGES) -> bool:
        return len(self.changes) >= changes

    def after(self, role: str, message: Gist, thresholds: Thresholds = BUILT_IN) -> "Drift":
        """Take in the next message of either speaker."""
        turn = self.turn + (role == Role.USER)
        changes = tuple(change for change in self.changes if change > turn - TURNS)
        if message.substance < SUBSTANCE:
            return Drift(turn, changes, self.subject, self.aside)
        if self.subject is None:
            return Drift(turn, changes, message.vector)
        length = math.sqrt(self.subject.dot(self.subject))
        likeness = thresholds.closeness(float(self.subject.dot(message.vector)) / length)
        if self.aside is None:
            subject = self.subject
        elif likeness < SAME_SUBJECT and _follows(self.aside, message, likeness, thresholds):
            return Drift(turn, (*changes, turn), _blend(self.aside, message.vector))
        else:
            subject = _blend(self.subject, self.aside)
        if likeness < SAME_SUBJECT:
            return Drift(turn, changes, subject, message.vector)
        return Drift(turn, changes, _blend(subject, message.vector))


def _follows(aside: Vectors, message: Gist, likeness: float, thresholds: Thresholds) -> bool:
    """Terse messages are all far apart, so a new subject has to fit better than the old one."""
    return thresholds.closeness(float(aside @ message.vector)) > likeness + BETTER_FIT


def _blend(earlier: Vectors, message: Vectors) -> Vectors:
    return CARRY_OVER * earlier + message
