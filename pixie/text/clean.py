"""Text from outside, made fit to store, and the limits on its size."""

import re
from typing import Any

from pixie.errors import InvalidInput

MAX_TEXT = 1_000_000  # characters in one message
MAX_ID = 200  # characters in an id or a name
MAX_DEPTH = 64  # lists and objects inside one another

# PostgreSQL refuses NUL, and UTF-8 has no form for half of a surrogate pair.
_UNSTORABLE = re.compile("[\0\ufeff\ud800-\udfff]")


def clean(text: str) -> str:
    """Return the text without byte-order marks, NUL characters and unpaired surrogates."""
    if not _UNSTORABLE.search(text):
        return text
    # The round trip joins the halves of a pair into their character and drops the others.
    paired = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    return _UNSTORABLE.sub("", paired)


def clean_json(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Return a JSON value with every string in it cleaned, keys included."""
    if isinstance(value, str):
        return clean(value)
    if not isinstance(value, dict | list | tuple):
        return value
    if depth == 0:
        raise InvalidInput(f"Lists and objects may be nested at most {MAX_DEPTH} deep.")
    if isinstance(value, dict):
        return {clean_json(key): clean_json(item, depth - 1) for key, item in value.items()}
    return [clean_json(item, depth - 1) for item in value]
