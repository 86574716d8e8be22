"""Regularities across conversations: found, put to the test, and retired."""

from pixie.adaptation.patterns.history import History, HostEvent, Moment
from pixie.adaptation.patterns.mining import Mined, mine
from pixie.adaptation.patterns.pattern import Pattern, PatternKind, Tally, Verdict
from pixie.adaptation.patterns.wording import describe, prediction

__all__ = [
    "History",
    "HostEvent",
    "Mined",
    "Moment",
    "Pattern",
    "PatternKind",
    "Tally",
    "Verdict",
    "describe",
    "mine",
    "prediction",
]
