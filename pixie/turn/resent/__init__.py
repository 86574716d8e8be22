"""Remembering a chat whose front end resends, and rewrites, the whole history without ids."""

from pixie.turn.resent.exchange import Exchange
from pixie.turn.resent.lines import Line

__all__ = ["Exchange", "Line"]
