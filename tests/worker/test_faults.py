from importlib.resources import files
from pathlib import Path

from benchmarks.faults.trial import trial

HISTORY = Path(str(files("pixie.worker.demo") / "conversation.jsonl"))


def test_a_burst_of_faults_loses_nothing_and_repeats_nothing():
    outcome = trial(HISTORY, faults=11, bursts=range(11, 12), seed=1, with_model=False)

    assert len(outcome.faults) == 11
    assert outcome.imports
    assert not any(outcome.breaches.values()), outcome.breaches
