"""Cutting a message into sentences."""

import re

_ABBREVIATIONS = "mr mrs ms dr prof st vs e.g i.e z.b bzw ca ggf evtl nr hr fr".split()
_NOT_AFTER = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
# German writes an ordinal with a dot: "3. Mai", "zum 18. Geburtstag".
_MONTH = (
    r"(?:jan|febr?)(?:uar)?|märz|apr(?:il)?|mai|ju[nl]i|aug(?:ust)?|(?:sept?|nov|dez)(?:ember)?"
)
_ARTICLES = "zum zur vom der die das den dem meinen seinen ihren".split()
_NOT_AN_ORDINAL = rf"(?!(?<=\d\.) (?:{_MONTH}|okt(?:ober)?)\b)" + "".join(
    rf"(?<!\b{article} \d{{{digits}}}\.)" for article in _ARTICLES for digits in (1, 2)
)
_BOUNDARY = re.compile(
    rf"(?:(?<=[.!?…]){_NOT_AFTER}{_NOT_AN_ORDINAL}|(?<=[.!?…][\"'”’)]))\s+|(?<=[。！？])|\n",
    re.IGNORECASE,
)


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text, each a verbatim, stripped slice of it."""
    return [sentence for piece in _BOUNDARY.split(text) if (sentence := piece.strip())]
