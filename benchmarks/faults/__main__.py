"""Inject faults into a temporary stack while turns and imports run, and check that nothing is lost.

python -m benchmarks.faults HISTORY [--faults 160] [--with-model 48] [--seed 0]

HISTORY is a chat export of some hundred messages. The seed fixes the faults and their order; what
each of them hits depends on timing.
"""

import argparse
import statistics
import sys
from pathlib import Path

from benchmarks.faults.trial import Outcome, trial

RESUMES_WITHIN_SECONDS = 30
BURSTS = range(2, 15)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("history", type=Path)
    parser.add_argument("--faults", type=int, default=160, help="on a stack without a model")
    parser.add_argument("--with-model", type=int, default=48, help="on one with a stand-in model")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    held = True
    for with_model, faults in ((False, given.faults), (True, given.with_model)):
        if faults:
            options = {"seed": given.seed, "with_model": with_model, "report": _progress}
            outcome = trial(given.history, faults=faults, bursts=BURSTS, **options)
            _print("With a stand-in model" if with_model else "Without a model", outcome)
            late = max(outcome.recoveries) > RESUMES_WITHIN_SECONDS
            held &= not (late or any(outcome.breaches.values()))
    sys.exit(0 if held else 1)


def _progress(kinds: list[str], seconds: float) -> None:
    print(f"{seconds:5.1f} s after {', '.join(kinds)}", file=sys.stderr)


def _print(title: str, outcome: Outcome) -> None:
    times = outcome.recoveries
    print(f"{title}: {outcome.faults.total()} faults in {len(times)} bursts")
    for kind, count in sorted(outcome.faults.items()):
        print(f"  {count:4} {kind}")
    print(f"{outcome.acknowledged:,} acknowledged messages, {outcome.imports} disturbed imports")
    print(f"Recovery: median {statistics.median(times):.1f} s, longest {max(times):.1f} s")
    for breach, count in outcome.breaches.items():
        print(f"  {count:4} {breach}", flush=True)


if __name__ == "__main__":
    main()
