"""Measure missed and false drift signals: `python -m benchmarks.adaptation.drift DATA`."""

import random
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

import typer

from benchmarks.adaptation.material import Chat, locomo, themes
from pixie.adaptation.drift import Drift
from pixie.adaptation.gist import Gist
from pixie.ei.vocabulary import Role
from pixie.text.reading import Reading

PIECES = 4  # three changes of subject
PIECE = 5  # messages
SPLICES = 200


def signals(readings: Sequence[Reading]) -> bool:
    drift = Drift()
    for role, reading in zip(cycle(Role), readings):
        drift = drift.after(role, Gist.of(reading.text, reading.vector))
        if drift.signals():
            return True
    return False


def spliced(sessions: list[list], dice: random.Random) -> list[Reading]:
    """Cut pieces from the middle of sessions, away from greetings and farewells."""
    starts = [(session, dice.randrange(2, len(session) - PIECE)) for session in sessions]
    return [message.reading for session, at in starts for message in session[at : at + PIECE]]


def trials(chats: list[Chat], dice: random.Random) -> dict[str, list[list[Reading]]]:
    sessions = [session for chat in chats for session in chat.sessions]
    return {
        "unspliced, first ten turns": [[m.reading for m in each[:20]] for each in sessions],
        "unspliced, whole session": [[m.reading for m in each] for each in sessions],
        "spliced from one pair": [
            spliced(dice.sample(dice.choice(chats).sessions, PIECES), dice) for _ in range(SPLICES)
        ],
        "spliced from four pairs": [
            spliced([dice.choice(chat.sessions) for chat in dice.sample(chats, PIECES)], dice)
            for _ in range(SPLICES)
        ],
        "one planted subject": [theme.early + theme.late for theme in themes()],
        "four planted subjects": [
            [reading for theme in dice.sample(themes(), PIECES) for reading in theme.late]
            for _ in range(SPLICES)
        ],
    }


def main(data: Path) -> None:
    for name, talks in trials(locomo(data), random.Random(1)).items():
        print(f"{name}: a signal in {sum(map(signals, talks)) / len(talks):.0%} of {len(talks)}")


if __name__ == "__main__":
    typer.run(main)
