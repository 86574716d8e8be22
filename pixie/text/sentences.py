"""Cutting a message into sentences."""

import re

_ABBREVIATIONS = "mr mrs ms dr prof st vs e.g i.e z.b bzw ca ggf evtl nr hr fr".split()
_NOT_AFTER = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
# A short number and a dot before a month is a German date ("am 3. Mai").
_NOT_A_DATE = r"(?!(?<=\d\.) (?:jan|feb|mär|apr|mai|jun|jul|aug|sep|okt|nov|dez))"
_BOUNDARY = re.compile(
    rf"(?:(?<=[.!?…]){_NOT_AFTER}{_NOT_A_DATE}|(?<=[.!?…][\"'”’)]))\s+|(?<=[。！？])|\n",
    re.IGNORECASE,
)


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text, each a verbatim, stripped slice of it."""
    return [sentence for piece in _BOUNDARY.split(text) if (sentence := piece.strip())]
