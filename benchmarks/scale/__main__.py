"""How Pixie's background work grows with messages, pairs and workers.

python -m benchmarks.scale DATA {growth,night,fairness,workers,idle} [options]

DATA is a folder with `locomo/` in it. Each part runs on temporary servers of its own.
"""

import argparse
from pathlib import Path

from benchmarks.scale import fairness, growth, idle, night, workers
from benchmarks.turn.material import Material

PARTS = {
    growth: {"sizes": [10_000, 100_000]},
    night: {"pairs": [1000, 10_000], "memories": 100, "talked": 0.1, "processes": 1},
    fairness: {"messages": 100_000},
    workers: {"pairs": 8, "messages": 400},
    idle: {"messages": 500},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    commands = parser.add_subparsers(required=True)
    for part, defaults in PARTS.items():
        command = commands.add_parser(part.__name__.rpartition(".")[2], description=part.__doc__)
        command.set_defaults(measure=part.measure)
        for name, default in defaults.items():
            kind = (
                {"type": int, "nargs": "+"}
                if isinstance(default, list)
                else {"type": type(default)}
            )
            command.add_argument(f"--{name}", default=default, help=f"default: {default}", **kind)
    given = vars(parser.parse_args())
    given.pop("measure")(Material(given.pop("data")), **given)


if __name__ == "__main__":
    main()
