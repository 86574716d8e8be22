"""An earlier turn, as far as the emotion rules need it."""

from typing import NamedTuple

from pixie.ei.style import StyleScores


class PastTurn(NamedTuple):
    """Emotion and arousal are as perceived: they decay when they are read, not in storage.

    Lists of these run oldest first and leave out the turn at hand. Only each role's last five
    turns need `style`, which is `style_scores(text)`, kept so that no text is scored twice.
    """

    role: str
    emotion: str | None = None
    arousal: float | None = None
    style: StyleScores | None = None
