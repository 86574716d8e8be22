"""The surface of a reply: how it opens, how it ends, and the runs of words in it."""

from collections.abc import Sequence

from pixie.text.words import words

OPENING_WORDS = 3
PHRASE_WORDS = 5
LONGEST_QUOTE = 120
LEADING_WORDS = 2
_EMPHASIS = {"so", "very", "really", "truly", "just", "sehr", "wirklich", "echt", "total", "ja"}

Run = tuple[str, ...]


def runs(said: Sequence[str], length: int = PHRASE_WORDS) -> list[Run]:
    return list(zip(*(said[start:] for start in range(length)), strict=False))


def opening(said: Sequence[str]) -> str:
    return " ".join(said[:OPENING_WORDS])


def opens_like(said: Sequence[str], habit: Sequence[str]) -> bool:
    """Whether a reply opens with a habit. "Oh, Ana" in front or a "so" less makes no difference."""
    if len(habit) < OPENING_WORDS:  # it was a whole reply, such as "Okay."
        return list(said) == list(habit)
    if len(plain := _unemphatic(habit)) > 1:
        said, habit = _unemphatic(said), plain
    return contains(said[: LEADING_WORDS + len(habit)], habit)


def _unemphatic(said: Sequence[str]) -> list[str]:
    return [word for word in said if word not in _EMPHASIS]


def contains(said: Sequence[str], phrase: Sequence[str]) -> bool:
    return f" {' '.join(phrase)} " in f" {' '.join(said)} "


def ends_in_question(text: str) -> bool:
    """Emoji, quotation marks and a stage direction (*smiles*) may follow the question mark."""
    text = text.rstrip()
    start = text.rfind({"*": "*", "]": "["}.get(text[-1:], "\0"), 0, -1)
    return _asks(text) or (start > 0 and _asks(text[:start]))


def _asks(text: str) -> bool:
    for character in reversed(text):
        if character in "?？؟":
            return True
        if character.isalnum():
            break
    return False


def spelling(text: str, run: Run) -> str:
    """Return a run of words as the text spells it."""
    tokens = text.split()
    located = [(word, index) for index, token in enumerate(tokens) for word in words(token)]
    start = runs([word for word, _ in located], len(run)).index(run)
    first, last = located[start][1], located[start + len(run) - 1][1]
    return quotable(" ".join(tokens[first : last + 1]).strip(',.;:!?-–—…*[]()"“”„ '))


def quotable(text: str, limit: int = LONGEST_QUOTE) -> str:
    """Return somebody's words as one short line that cannot close the quotation around it."""
    line = " ".join(text[: 4 * limit].split()).translate(str.maketrans('"“”„«»', "''''''"))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"
