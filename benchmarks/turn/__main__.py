"""Time `listen`. The pairs are filled on the first run, and again when the schema has changed."""

import argparse
import cProfile
import json
import pstats
from pathlib import Path

import numpy as np

from benchmarks.turn import doors, library
from benchmarks.turn.figures import p50, p95, print_table, spread
from benchmarks.turn.home import CROWD_MESSAGES, copy_of, fill, sized, whole_stack
from benchmarks.turn.material import CACHE, Material
from pixie import Pixie
from pixie.worker.stack.interrupts import as_keyboard_interrupt

MEASURES = ("sizes", "doors", "import", "crowd")


def main() -> None:
    options = _parser().parse_args()
    material, wanted = Material(options.data), set(options.measures)
    if options.fill:
        print(*fill(material, options.sizes, options.pairs * ("crowd" in wanted)), sep="\n")
    elif options.profile:
        _profile(material, options)
    else:
        if "sizes" in wanted:
            _sizes(material, options)
        if wanted & {"doors", "import"}:
            _on_a_stack(material, options)
        if "crowd" in wanted:
            _crowd(material, options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.turn", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds `locomo`")
    parser.add_argument("--measures", nargs="+", choices=MEASURES, default=MEASURES)
    parser.add_argument("--sizes", nargs="+", type=int, default=[400, 3_000, 10_000, 100_000])
    parser.add_argument("--turns", type=int, default=100, help="from 2 to 300")
    parser.add_argument("--pairs", type=int, default=1_000, help="in the crowd")
    parser.add_argument("--fill", action="store_true", help="only fill, and name the homes")
    parser.add_argument("--profile", action="store_true", help="only profile `listen`")
    return parser


def _save(name: str, raw: object) -> None:
    (CACHE / "results").mkdir(exist_ok=True)
    (CACHE / "results" / f"turn-{name}.json").write_text(json.dumps(raw))


def _sizes(material: Material, options: argparse.Namespace) -> None:
    found = library.by_size(material, options.sizes, options.turns)
    _save("sizes", found)
    both = {size: times["question"] + times["message"] for size, times in found.items()}
    smallest = min(both)
    rows = {
        "`listen`, p50 / p95 ms": lambda size: spread(both[size]),
        "… questions": lambda size: spread(found[size]["question"]),
        "… messages": lambda size: spread(found[size]["message"]),
        "One embedding and one commit": lambda size: spread(found[size]["floor"]),
        "Times that floor": lambda size: f"{p50(both[size]) / p50(found[size]['floor']):.2f}",
        f"Times `listen` at {smallest}": lambda size: (
            f"{p50(both[size]) / p50(both[smallest]):.2f}"
        ),
        "First turn of an uncached pair, ms": lambda size: f"{found[size]['uncached'][0]:,.0f}",
        "First turn of a process, ms": lambda size: f"{found[size]['new process'][0]:,.0f}",
    }
    headings = ["Messages in the pair", *(f"{size:,}" for size in found)]
    print_table(headings, ([name, *map(cell, found)] for name, cell in rows.items()))


def _on_a_stack(material: Material, options: argparse.Namespace) -> None:
    size, texts = min(options.sizes), [text for _, text in material.texts(options.turns)]
    with copy_of(*fill(material, [size])) as settings, whole_stack(settings):
        if "doors" in options.measures:
            _save("doors", found := doors.by_door(settings, texts))
            rows = (
                [name, spread(times), f"{p50(np.subtract(times, found['library'])):.1f}"]
                for name, times in found.items()
            )
            print_table(["Door", "p50 / p95 ms", "Added to a turn, p50 ms"], rows)
        if "import" in options.measures:
            _save("import", found := doors.beside_import(settings, material, size, texts))
            rows = (
                [name, spread(times), f"{p95(times) / p95(found['idle']):.2f}"]
                for name, times in found.items()
            )
            print_table(["Stack", "p50 / p95 ms", "p95, times idle"], rows)


def _crowd(material: Material, options: argparse.Namespace) -> None:
    _save("crowd", found := library.with_crowd(material, options.pairs))
    rows = [[1, f"{found['one']:,.0f}"], [f"{options.pairs:,}", f"{found['all']:,.0f}"]]
    print_table([f"Active pairs of {CROWD_MESSAGES} messages", "The host's memory, MB"], rows)


def _profile(material: Material, options: argparse.Namespace) -> None:
    for size, home in zip(options.sizes, fill(material, options.sizes), strict=True):
        with copy_of(home) as settings, Pixie(settings) as pixie:
            chat, profile = sized(pixie, size), cProfile.Profile()
            for text in library.WARM_UP:
                chat.listen(text)
            script = zip(material.texts(options.turns), material.replies(), strict=False)
            for (_, text), reply in script:
                chat.replied(profile.runcall(chat.listen, text).id, reply)
        profile.dump_stats(file := CACHE / f"listen-{size}.prof")
        pstats.Stats(str(file)).sort_stats("cumulative").print_stats(60)


if __name__ == "__main__":
    with as_keyboard_interrupt():
        main()
