"""Measure which pairs reach the model: `python -m benchmarks.adaptation.gate DATA`."""

import json
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

import typer

from benchmarks.adaptation.material import background, locomo, read
from pixie.adaptation.rivals import worth_judging
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.memory.extraction import extract
from pixie.memory.short_term import PROMOTE_FROM
from pixie.memory.statement import Names, Statement, Utterance
from pixie.memory.thresholds import BUILT_IN

PAIRS = Path(__file__).parents[1] / "model" / "contradictions.jsonl"


def is_sent(older: Statement, newer: Statement) -> bool:
    return worth_judging(older, newer, float(older.vector @ newer.vector), BUILT_IN)


def statements(text: str) -> list[Statement]:
    said = Utterance(0, Role.USER, datetime.now(UTC), read([text])[0], Labels())
    return extract(said, [], Names("Ana", "Nova"))


def main(data: Path) -> None:
    rows = [json.loads(line) for line in PAIRS.read_text(encoding="utf-8").splitlines()]
    for name, replaces in (("stale", True), ("compatible", False)):
        sent = [
            any(is_sent(a, b) for a in statements(row["older"]) for b in statements(row["newer"]))
            for row in rows
            if row["replaces"] is replaces
        ]
        print(f"{name} pairs sent: {sum(sent)} of {len(sent)}")
    for chat, talk in zip(locomo(data), background(data), strict=True):
        users = (said for session in talk for said in session if said.message.role is Role.USER)
        facts = [s for said in users for s in said.statements if s.rating >= PROMOTE_FROM]
        count = sum(
            a.message_id != b.message_id and is_sent(a, b) for a, b in combinations(facts, 2)
        )
        print(
            f"{chat.names.user}: {100 * count / sum(map(len, chat.sessions)):.1f} in 100 messages"
        )


if __name__ == "__main__":
    typer.run(main)
