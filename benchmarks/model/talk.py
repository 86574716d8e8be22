"""Reading a conversation in Pixie's JSON Lines format, for the model benchmarks."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from pixie.agents.digest import QUIET
from pixie.agents.quoting import CONTEXT
from pixie.ei.vocabulary import Role
from pixie.language.encoder import Encoder
from pixie.language.llm.condensing import MESSAGES_A_CALL
from pixie.language.perception.perceiver import load_perceiver
from pixie.memory.extraction import extract
from pixie.memory.statement import Names, Statement, Utterance


def read_talk(path: Path, encoder: Encoder, span: slice) -> tuple[list[Utterance], Names]:
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()][span]
    names = {row["role"]: row["name"] for row in rows}
    readings = encoder.read([row["content"] for row in rows])
    talk = []
    for number, (row, reading) in enumerate(zip(rows, readings, strict=True)):
        role, said_at = Role(row["role"]), datetime.fromisoformat(row["created_at"])
        labels = load_perceiver().perceive(reading, role)
        talk.append(Utterance(number, role, said_at, reading, labels))
    return talk, Names(names["user"], names["assistant"])


def batches(talk: Sequence[Utterance]) -> Iterator[list[Utterance]]:
    """Cut where a live digest would run: at a full batch, or once the talk has gone quiet."""
    batch: list[Utterance] = []
    for utterance in talk:
        if batch and (
            len(batch) == MESSAGES_A_CALL or utterance.said_at - batch[-1].said_at > QUIET
        ):
            yield batch
            batch = []
        batch.append(utterance)
    yield batch


def quotes(talk: Sequence[Utterance], names: Names) -> dict[Utterance, list[Statement]]:
    """Return what rules make of consecutive messages, which is what a model is given."""
    return {
        utterance: extract(utterance, talk[max(place - CONTEXT, 0) : place], names)
        for place, utterance in enumerate(talk)
    }
