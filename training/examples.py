"""The model-labelled examples.

A line that starts with `#` labels the texts below it, one text a line:

    # role emotion arousal mode intent tone dynamic style speech_acts [strategy] [!signal]

`-` leaves a field unlabelled, and `+` joins several values. Of a text with a signal, the last
sentence carries it; a text without one is a negative example for all signals.
`{this|that}` offers choices, from which several texts are made.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from random import Random

from pixie.ei.vocabulary import Role
from pixie.language.perception.heads import FEELINGS, MANNER, SIGNALS

TRAINING = Path(__file__).with_name("examples")
HELD_OUT = Path(__file__).with_name("held_out")
_VOCABULARIES = {"emotion": FEELINGS, **MANNER}


@dataclass(frozen=True)
class Example:
    text: str
    made_from_choices: bool
    role: Role
    arousal: float | None
    labels: dict[str, tuple[str, ...]]  # by the name of the field in `Labels`
    signals: tuple[str, ...]  # any one of them is right


def read_examples(folder: Path) -> list[Example]:
    return [example for path in sorted(folder.glob("*.txt")) for example in _read(path)]


def _read(path: Path) -> Iterator[Example]:
    header = ""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line.startswith("# "):
            header = line[2:]
        else:
            yield from (_example(text, text != line, header) for text in _variants(line))


def _variants(line: str) -> list[str]:
    """Return texts in which each choice of the line occurs, without forming every combination."""
    slots = [part.split("|") for part in re.split("[{}]", line)]
    if len(slots) == 1:
        return [line]
    random, count = Random(line), 2 * max(map(len, slots))
    columns = [random.sample(list(islice(cycle(slot), count)), count) for slot in slots]
    return list(dict.fromkeys(map("".join, zip(*columns, strict=True))))


def _example(text: str, made_from_choices: bool, header: str) -> Example:
    columns, _, signal = header.partition(" !")
    role, *values = columns.split()
    given = {
        field: tuple(value.split("+"))
        for field, value in zip(_VOCABULARIES, values, strict=False)
        if value != "-"
    }
    arousal = float(given.pop("arousal")[0]) if "arousal" in given else None
    signals = tuple(signal.split("+")) if signal else ()
    unknown = {name for f, names in given.items() for name in names if name not in _VOCABULARIES[f]}
    if unknown := unknown | (set(signals) - set(SIGNALS[Role(role)])):
        raise ValueError(f"Unknown labels {sorted(unknown)} in '# {header}'.")
    return Example(text, made_from_choices, Role(role), arousal, given, signals)
