"""Pixie, the background mind of an AI character."""

from importlib import import_module
from typing import TYPE_CHECKING

from pixie.errors import InvalidInput, NotFound, PixieError, Unavailable

if TYPE_CHECKING:
    from pixie.turn.chat import PIPELINE_SEARCH_TOOL, Chat, Hit, Pixie, Reply, Turn

__all__ = [
    "PIPELINE_SEARCH_TOOL",
    "Chat",
    "Hit",
    "InvalidInput",
    "NotFound",
    "Pixie",
    "PixieError",
    "Reply",
    "Turn",
    "Unavailable",
]


def __getattr__(name: str) -> object:
    """Load the library on first use, so that commands and supervisors start without it."""
    if name not in __all__:
        raise AttributeError(f"module 'pixie' has no attribute {name!r}")
    return getattr(import_module("pixie.turn.chat"), name)
