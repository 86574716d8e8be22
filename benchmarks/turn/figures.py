"""Timing, and printing what was timed."""

import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import psutil


def timed(call: Callable[..., object], *arguments: object) -> float:
    """Return the milliseconds that a call takes."""
    began = time.perf_counter()
    call(*arguments)
    return (time.perf_counter() - began) * 1000


def p50(times: Sequence[float]) -> float:
    return float(np.percentile(times, 50))


def p95(times: Sequence[float]) -> float:
    return float(np.percentile(times, 95))


def spread(times: Sequence[float]) -> str:
    return f"{p50(times):,.1f} / {p95(times):,.1f}"


def megabytes(processes: Iterable[psutil.Process]) -> float:
    """Proportional set size, which counts shared pages once."""
    return sum(process.memory_full_info().pss for process in processes) / 1e6


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
