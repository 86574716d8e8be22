"""Measure which cold memories return: `python -m benchmarks.adaptation.reactivation DATA`.

Each history has one LoCoMo conversation as its background. Its first third has been cold for up
to half a year, and holds early remarks on twelve planted subjects. Four of those return during
the rest, which is scanned twenty entries at a time. All entries come from Pixie's own extraction.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import typer

from benchmarks.adaptation.material import Chat, Theme, locomo, themes
from pixie.adaptation.reactivation import SCAN_AT, Cold, Staged, scan
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.extraction import extract
from pixie.memory.statement import Statement, Utterance
from pixie.text.reading import Reading
from pixie.text.words import stems

PLANTED = 12
RETURNING = 4
SEEDS = 12


class Said(NamedTuple):
    statement: Statement
    role: Role
    at: datetime
    theme: int | None = None


@cache
def background(data: Path) -> list[list[Said]]:
    return [
        [
            Said(statement, message.role, message.said_at)
            for session in chat.sessions
            for n, message in enumerate(session)
            for statement in extract(message, session[max(0, n - 4) : n], chat.names)
        ]
        for chat in locomo(data)
    ]


def plant(talk: list[Said], chat: Chat, theme: int, readings: list[Reading], start: int) -> None:
    """Weave remarks into the talk, one after every other entry."""
    for n, reading in enumerate(readings):
        at = talk[min(start + 2 * n, len(talk) - 1)].at
        for statement in extract(
            Utterance(-1 - n, Role.USER, at, reading, Labels()), [], chat.names
        ):
            talk.insert(start + 2 * n, Said(statement, Role.USER, at, theme))


def wake(old: list[Said], new: list[Said], dice: random.Random) -> dict[int, int | None]:
    """Return the memories that came back, each with the theme that called it."""
    cold = [
        Cold(n, each.vector, each.topics, each.entities, each.text, dice.uniform(0, 180), at)
        for n, (each, _, at, _) in enumerate(old)
    ]
    staged = [
        Staged(
            n, s.vector, s.topics, s.entities, s.text, s.message_id if role is Role.USER else None
        )
        for n, (s, role, _, _) in enumerate(new)
    ]
    woken: dict[int, int | None] = {}
    for start in range(0, len(staged), SCAN_AT):
        still_cold = [node for node in cold if node.id not in woken]
        earlier = staged[max(0, start - SCAN_AT) : start]
        for found in scan(staged[start : start + SCAN_AT], still_cold, earlier):
            woken[found.node_id] = new[found.cluster[0]].theme
    return woken


def outcomes(
    chat: Chat, talk: list[Said], subjects: list[Theme], dice: random.Random
) -> Iterator[tuple[str, bool]]:
    old, new = talk[: len(talk) // 3], talk[len(talk) // 3 :]
    returning = dice.sample(range(len(subjects)), RETURNING)
    for theme, subject in enumerate(subjects):
        plant(old, chat, theme, subject.early, dice.randrange(len(old)))
        if theme in returning:
            plant(new, chat, theme, subject.late, dice.randrange(len(new)))
    woken = wake(old, new, dice)
    for theme in returning:
        yield "1. returning subjects with a memory back", any(old[n].theme == theme for n in woken)
    for n, said in enumerate(old):
        if said.theme in returning:
            yield "2. memories on a returning subject", n in woken
            if shares_a_word(said, new):
                yield "3.   of those, with a word in common", n in woken
            continue
        yield "4. other memories woken by a planted subject", woken.get(n) is not None
        if said.theme is None:
            yield "6. background memories woken by anything", n in woken
        else:
            yield "5. memories on an absent subject woken by anything", n in woken


def shares_a_word(memory: Said, new: list[Said]) -> bool:
    later = (stems(said.statement.text) for said in new if said.theme == memory.theme)
    return not set(stems(memory.statement.text)).isdisjoint(set().union(*later))


def report(data: Path, subjects: list[Theme]) -> None:
    results = defaultdict(list)
    for chat, talk in zip(locomo(data), background(data), strict=True):
        for seed in range(SEEDS):
            dice = random.Random(f"{chat.names.character}{seed}")
            for name, outcome in outcomes(chat, talk, dice.sample(subjects, PLANTED), dice):
                results[name].append(outcome)
    for name, values in sorted(results.items()):
        print(f"  {name}: {fmean(values):.1%} of {len(values)}")


def main(data: Path) -> None:
    tuning = themes() + themes("more_subjects.txt")
    for name, subjects in (("tuning", tuning), ("held-out", themes("held_out_subjects.txt"))):
        print(f"{name} subjects")
        report(data, subjects)


if __name__ == "__main__":
    typer.run(main)
