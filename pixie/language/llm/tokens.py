"""How much of a model's window a text may take, without that model's tokenizer."""

import re
from bisect import bisect_right

# Every tokenizer has pieces for short, pronounceable runs of Latin letters. For all else only
# one thing is certain: no token is shorter than a byte.
_PIECE = re.compile(r" ?(?:(?=[a-z]{0,2}[aeiouy])[a-z]{1,3}|[A-Z][aeiou]|[A-Za-z])")
_LONGEST_PIECE = 4


def token_ceiling(text: str) -> int:
    """Return a count that errs on the high side in any script; by about half for English."""
    rest, pieces = _PIECE.subn("", text)
    return pieces + len(rest.encode(errors="replace"))


def excerpt(text: str, tokens: int) -> str:
    """Return as much of a text's beginning as fits, with a mark where it was cut."""
    lengths = range(1, min(len(text), tokens * _LONGEST_PIECE) + 1)
    fitting = bisect_right(lengths, tokens, key=lambda length: token_ceiling(text[:length]))
    if fitting == len(text):
        return text
    return f"{text[:fitting].rpartition(' ')[0] or text[:fitting]}…"
