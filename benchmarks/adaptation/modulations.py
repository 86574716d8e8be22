"""Measure where a learnt shift fires: `python -m benchmarks.adaptation.modulations DATA`.

The user asks for shorter answers after five remarks on a subject, each in a conversation of its
own. The other three remarks on it should then trigger the shift, and nothing else should.
"""

from pathlib import Path
from statistics import fmean

import typer

from benchmarks.adaptation.material import locomo, themes
from pixie.adaptation.gist import Gist
from pixie.adaptation.learning import Observation, learn
from pixie.adaptation.modulations import Experience, situation
from pixie.adaptation.requests import REQUESTS
from pixie.ei.vocabulary import Signal
from pixie.text.reading import Reading


def taught(readings: list[Reading]) -> Experience | None:
    shorter = REQUESTS[Signal.SHORTER]
    seen = [Observation(n, n, str(n), each.vector, shorter) for n, each in enumerate(readings)]
    modulations = learn([], [], seen).modulations
    return Experience(modulations) if modulations else None


def fires(experience: Experience, reading: Reading) -> bool:
    return bool(experience.triggered(situation([Gist.of(reading.text, reading.vector)])))


def main(data: Path) -> None:
    learnt = [(theme, each) for theme in themes() if (each := taught(theme.late))]
    talk = [m.reading for chat in locomo(data) for session in chat.sessions for m in session]
    print(f"crystallised: {len(learnt)} of {len(themes())} subjects")
    for name, readings in (
        ("the subject", lambda own: own.early),
        ("other subjects", lambda own: [r for t in themes() if t is not own for r in t.early]),
        ("LoCoMo messages", lambda own: talk),
    ):
        share = fmean(fires(each, reading) for own, each in learnt for reading in readings(own))
        print(f"fires on {name}: {share:.1%}")


if __name__ == "__main__":
    typer.run(main)
