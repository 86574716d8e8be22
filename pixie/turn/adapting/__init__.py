"""Watching and steering how a character adapts."""

from pixie.turn.adapting.findings import Findings
from pixie.turn.adapting.self_vector import SelfVector
from pixie.turn.adapting.splitting import Splitting


class Adapting(Findings, SelfVector, Splitting):
    """What `chat.adaptation` offers."""
