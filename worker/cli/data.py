"""The commands that hand out and erase a user's data."""

from collections.abc import Callable

COMMANDS: dict[str, Callable[..., None]] = {}
