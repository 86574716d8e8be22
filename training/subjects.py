"""Subjects that vanish and return, and histories made of them.

A line is one subject: three early remarks, "||", then five on its return, all parted by "|".
"""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import StrEnum
from itertools import count
from pathlib import Path
from typing import NamedTuple, Self

from pixie.adaptation.reactivation.comparison import once
from pixie.adaptation.reactivation.talk import Cold, Scene, Staged, Talk
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.language.encoder import load_encoder
from pixie.language.subject_encoder import load_subject_encoder
from pixie.memory.extraction import extract
from pixie.memory.short_term import PROMOTE_FROM
from pixie.memory.statement import Names, Statement, Utterance
from pixie.settings import Settings
from pixie.text.reading import Reading

START = datetime(2025, 1, 1, tzinfo=UTC)
REINFORCED = 0.4  # the share of the lesser entries that become nodes all the same

read_for_subject = once(lambda texts: load_subject_encoder(Settings().cache).embed(texts))


@dataclass(frozen=True, slots=True, eq=False)
class Said:
    message: Utterance
    statements: Sequence[Statement]
    subject: object = None

    @classmethod
    def alone(cls, reading: Reading, subject: object = None) -> Self:
        message = Utterance(0, Role.USER, START, reading, Labels())
        return cls(message, extract(message, [], Names("Ana", "Nova")), subject)


Session = list[Said]


@dataclass(frozen=True, eq=False)
class Subject:
    early: list[Said]
    late: list[Said]


class Layout(StrEnum):
    TOGETHER = "in a row"
    WOVEN = "with other talk between them"
    APART = "each early remark on its own"

    @property
    def on_return(self) -> "Layout":
        return Layout.TOGETHER if self is Layout.APART else self


def read_subjects(files: Iterable[Path]) -> list[Subject]:
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    subjects = []
    for line in (line for line in lines if not line.startswith("#")):
        subjects.append(subject := Subject([], []))
        for said, half in zip((subject.early, subject.late), line.split(" || "), strict=True):
            readings = load_encoder(Settings().cache).read(half.split(" | "))
            said += (Said.alone(reading, subject) for reading in readings)
    return subjects


def plant(
    sessions: list[Session], remarks: list[Said], layout: Layout, dice: random.Random
) -> None:
    if layout is Layout.APART and len(remarks) > 1:
        for remark in remarks:
            plant(sessions, [remark], layout, dice)
        return
    session = dice.choice(sessions)
    between = [n for n in range(1, len(session)) if not _goes_on(session[n - 1], session[n])]
    at = dice.choice([0, *between, len(session)])
    for remark in remarks:
        session.insert(at, remark)
        at += 3 if layout is Layout.WOVEN else 1


def _goes_on(one: Said, other: Said) -> bool:
    return one.subject is not None and one.subject is other.subject


class History(NamedTuple):
    """`said` has the message of each node, and then of each entry, by its id."""

    cold: list[Cold]
    staged: list[Staged]
    said: list[Said]

    @classmethod
    def of(cls, old: list[Session], new: list[Session], dice: random.Random) -> Self:
        history = cls([], [], [])
        for said, statement, scene in _scenes(old):
            if statement.rating >= PROMOTE_FROM or dice.random() < REINFORCED:
                days = dice.uniform(0, 180)
                history.cold.append(Cold(len(history.said), scene, statement.entities, days))
                history.said.append(said)
        for said, statement, scene in _scenes(new):
            turn = said.message.id if said.message.role is Role.USER else None
            history.staged.append(Staged(len(history.said), scene, statement.entities, turn))
            history.said.append(said)
        return history


def _scenes(sessions: list[Session]) -> list[tuple[Said, Statement, Scene]]:
    ids = count()
    days = [
        [
            replace(said, message=replace(said.message, id=next(ids), said_at=START))
            for said in session
        ]
        for session in sessions
    ]
    talk = Talk([said.message for said in day] for day in days)
    return [
        (said, statement, talk.scene(said.message.id, statement.text))
        for day in days
        for said in day
        for statement in said.statements
    ]
