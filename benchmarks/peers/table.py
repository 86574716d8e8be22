"""One table from the raw results of each system."""

from collections.abc import Callable, Iterator, Mapping
from statistics import mean
from typing import Any

from benchmarks.peers.plan import FAULTS
from benchmarks.peers.systems import Mode
from benchmarks.recall.locomo import CATEGORIES
from benchmarks.turn.figures import spread

Raw = Any
Cells = Iterator[tuple[str, str]]  # a row's name, and one system's cell in it


def rows(results: Mapping[str, Mapping[str, Raw]], systems: list[str]) -> Iterator[list[str]]:
    """`results` holds the raw result by measure, then by system."""
    for measure, by_system in results.items():
        cells = {name: dict(_CELLS[measure](raw, by_system)) for name, raw in by_system.items()}
        for row in dict.fromkeys(row for column in cells.values() for row in column):
            yield [row, *(cells.get(system, {}).get(row, "–") for system in systems)]


def _recall(answers: Raw, everyone: Mapping[str, Raw]) -> Cells:
    """Systems share a row only if they were asked the same questions."""
    shares = {each["question"]: each["share"] for each in answers}
    samples = [{each["question"] for each in other} for other in everyone.values()]
    for sample in sorted(samples, key=len, reverse=True):
        if sample <= shares.keys():
            yield (
                f"Evidence recall@10, {len(sample)} questions",
                f"{mean(shares[question] for question in sample):.3f}",
            )
        if sample == shares.keys() and len(sample) == max(map(len, samples)):
            for number, name in CATEGORIES.items():
                if part := [each["share"] for each in answers if each["category"] == number]:
                    yield f"… {name} ({len(part)})", f"{mean(part):.3f}"


def _latency(by_size: Raw, _: object) -> Cells:
    for kind in ("question", "message"):
        for size, times in by_size.items():
            yield f"A {kind} at {int(size):,} messages, p50 / p95 ms", spread(times[kind])


def _intake(raw: Raw, _: object) -> Cells:
    for mode, seconds in raw["seconds"].items():
        rate = f"{raw['messages'] / seconds:.1f} (of {raw['messages']:,})"
        yield f"Messages imported a second, {mode}", rate
    yield "Memory after that, with its servers, MB", f"{raw['megabytes']:,.0f}"


def _tokens(by_mode: Raw, _: object) -> Cells:
    for mode in (Mode.EXCHANGE, Mode.SITTING):
        if spent := by_mode.get(mode):
            calls, tokens = (100 * spent[name] / spent["messages"] for name in ("calls", "tokens"))
            name = f"Model calls / prompt tokens per 100 messages, {mode}"
            yield name, f"{calls:.1f} / {tokens:,.0f} (of {spent['messages']})"


def _losses(by_fault: Raw, _: object) -> Cells:
    for fault in FAULTS:
        left = by_fault[fault]
        told = ", and an error" if left["error"] else ""
        yield f"Memories from one sitting if the model gives {fault}", f"{left['memories']}{told}"


_CELLS: dict[str, Callable[[Raw, Mapping[str, Raw]], Cells]] = {
    "recall": _recall,
    "latency": _latency,
    "intake": _intake,
    "tokens": _tokens,
    "losses": _losses,
}
MEASURES = tuple(_CELLS)
