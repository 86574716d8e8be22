"""What the adaptation benchmarks are made of."""

import json
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.language.encoder import load_encoder
from pixie.memory.extraction import extract
from pixie.memory.statement import Names, Utterance
from pixie.settings import Settings
from pixie.text.reading import Reading
from training.subjects import Said, Session, Subject, read_subjects


@dataclass(frozen=True)
class Theme:
    early: list[Reading]
    late: list[Reading]


@dataclass(frozen=True)
class Chat:
    names: Names
    sessions: list[list[Utterance]]


def read(texts: list[str]) -> list[Reading]:
    return load_encoder(Settings().cache).read(texts)


@cache
def subjects_in(name: str) -> list[Subject]:
    return read_subjects([Path(__file__).with_name(f"{name}.txt")])


@cache
def themes() -> list[Theme]:
    halves = ((each.early, each.late) for each in subjects_in("subjects"))
    return [Theme(*([said.message.reading for said in half] for half in both)) for both in halves]


@cache
def background(data: Path) -> list[list[Session]]:
    """Return each chat's sessions, with what Pixie extracts from them."""
    return [
        [
            [Said(m, extract(m, each[max(0, n - 4) : n], chat.names)) for n, m in enumerate(each)]
            for each in chat.sessions
        ]
        for chat in locomo(data)
    ]


@cache
def locomo(data: Path) -> list[Chat]:
    return [_chat(path) for path in sorted(data.glob("locomo/conv-??.jsonl"))]


def _chat(path: Path) -> Chat:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    readings = read([row["content"] for row in rows])
    messages = [
        Utterance(n, Role(row["role"]), datetime.fromisoformat(row["created_at"]), each, Labels())
        for n, (row, each) in enumerate(zip(rows, readings, strict=True))
    ]
    names = {row["role"]: row["name"] for row in rows}
    sessions = groupby(messages, lambda message: rows[message.id]["id"].split(":")[0])
    return Chat(Names(names["user"], names["assistant"]), [list(each) for _, each in sessions])
