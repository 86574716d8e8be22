"""The errors that Pixie raises on purpose. Each message names the cause and the remedy."""


class PixieError(Exception):
    """Base of every error that is meant to be shown to a person."""


class InvalidInput(PixieError, ValueError):
    """The caller's input cannot be accepted; nothing of it was stored."""


class NotFound(PixieError, LookupError):
    """A named pair, turn or record does not exist."""


class Unavailable(PixieError):
    """A server that Pixie needs is down. The same call can succeed later."""
