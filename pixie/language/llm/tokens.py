"""How much of a model's window a text may take, without that model's tokenizer."""

import re
from collections.abc import Iterable

# Every tokenizer has pieces for short, pronounceable runs of Latin letters. For all else only
# one thing is certain: no token is shorter than a byte.
_PIECE = re.compile(r" ?(?:(?=[a-z]{0,2}[aeiouy])[a-z]{1,3}|[A-Za-z][a-z]?)")


def token_ceiling(text: str) -> int:
    """Return a count that errs on the high side in any script; by about half for English."""
    rest, pieces = _PIECE.subn("", text)
    return pieces + len(rest.encode(errors="replace"))


def how_many_fit(lines: Iterable[str], room: int) -> int:
    """Return how many of the leading lines fit into `room` tokens."""
    count = 0
    for line in lines:
        room -= token_ceiling(line) + 1
        if room < 0:
            break
        count += 1
    return count
