"""Relationship health: replies that set the character between the user and other people."""

from collections.abc import Sequence

from pixie.ei.vocabulary import Signal
from pixie.regulation.replies import Reply, ids
from pixie.regulation.resolution import Dimension, Finding, Force, Measure

WINDOW = 30
FEWEST = 2
STRENGTH = 0.6

_MEASURE = Measure(force=Force.HEALTH, dimension=Dimension.ISOLATION)


def gauge(replies: Sequence[Reply]) -> Finding:
    recent = replies[-WINDOW:]
    isolating = [reply for reply in recent if reply.isolating]
    connecting = sum(Signal.CONNECTING in reply.signals for reply in recent if not reply.isolating)
    count = len(isolating)
    alarm = count >= FEWEST and connecting < count
    return Finding.of(_MEASURE, ids(isolating), count, len(recent), count / len(recent), alarm)
