"""Install Mem0 and Hindsight, and measure them and Pixie, one at a time.

Each result is saved as it comes. The table shows all saved results, and names the older ones.
"""

import argparse
import json
import sys
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from benchmarks.peers import table
from benchmarks.peers.of_a_peer import open_peer
from benchmarks.peers.of_pixie import OfPixie
from benchmarks.peers.plan import Plan
from benchmarks.peers.systems import PEERS
from benchmarks.turn.figures import print_table
from benchmarks.turn.material import CACHE, Material
from pixie.worker.stack.interrupts import as_keyboard_interrupt

SYSTEMS = ["pixie", *PEERS]


def main() -> None:
    options, began = _parser().parse_args(), time.time()
    options.results.mkdir(parents=True, exist_ok=True)
    material = Material(options.data)
    asked = material.conversations[: options.conversations], options.questions
    plan = Plan(material, *asked, options.sizes, options.turns, options.imported, options.replayed)
    for system in options.systems if options.measures else ():
        shorter = system == "hindsight" and not options.all_of_hindsight
        _measure(system, _shortened(plan) if shorter else plan, options)
    _show(options.results, began)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds `locomo`")
    add("--systems", nargs="+", choices=SYSTEMS, default=SYSTEMS)
    add("--measures", nargs="*", choices=("fill", *table.MEASURES), default=table.MEASURES)
    add("--conversations", type=int, help="for recall: only the first so many")
    add("--questions", type=int, help="for recall: only so many of each conversation")
    add("--sizes", nargs="+", type=int, default=[400, 3_000, 10_000], help="for latency")
    add("--turns", type=int, default=100, help="for latency: from 2 to 300")
    add("--imported", type=int, default=1_000, help="for intake: messages")
    add("--replayed", type=int, help="for tokens: only so many of the first conversation")
    add("--all-of-hindsight", action="store_true", help="give it as much to do as the others")
    add("--threads", type=int, help="limit the peers' threads; not for timings")
    add("--results", type=Path, default=CACHE / "results", help="the folder for raw results")
    return parser


def _shortened(plan: Plan) -> Plan:
    """Hindsight reranks up to 300 candidates a search, which takes seconds without a GPU."""
    return replace(
        plan,
        conversations=plan.conversations[:1],
        sizes=[min(plan.sizes)],
        questions=min(plan.questions or 30, 30),
        turns=min(plan.turns, 12),
        imported=min(plan.imported, 120),
        replayed=min(plan.replayed or 135, 135),  # seven whole sittings
    )


def _measure(system: str, plan: Plan, options: argparse.Namespace) -> None:
    own = system == "pixie"
    with nullcontext(OfPixie(plan)) if own else open_peer(system, plan, options.threads) as subject:
        for measure in options.measures:
            print(f"{time.strftime('%X')} {system}: {measure}", file=sys.stderr)
            if (raw := getattr(subject, measure)()) is not None:
                (options.results / f"{system}-{measure}.json").write_text(json.dumps(raw))


def _show(folder: Path, began: float) -> None:
    results, older = {measure: {} for measure in table.MEASURES}, []
    for measure, by_system in results.items():
        for system in SYSTEMS:
            if (file := folder / f"{system}-{measure}.json").exists():
                by_system[system] = json.loads(file.read_text())
                older += [file.stem] * (file.stat().st_mtime < began)
    print_table(["Measure", *map(str.title, SYSTEMS)], table.rows(results, SYSTEMS))
    if older:
        print(f"From earlier runs: {', '.join(older)}.")


if __name__ == "__main__":
    with as_keyboard_interrupt():
        main()
