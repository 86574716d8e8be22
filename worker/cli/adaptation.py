"""The commands that show how a character has adapted."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
