from datetime import UTC, datetime

import pytest

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.statement import Utterance


@pytest.fixture
def talk(encoder):
    """Turn texts into alternating messages, the user's first."""

    def build(*texts):
        at = datetime(2025, 3, 3, tzinfo=UTC)
        readings = enumerate(encoder.read(texts))
        return [Utterance(n, list(Role)[n % 2], at, reading, Labels()) for n, reading in readings]

    return build
