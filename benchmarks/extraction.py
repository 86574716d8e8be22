"""Measure what is remembered without a model: `python -m benchmarks.extraction DATA`."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import typer

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.language.encoder import load_encoder
from pixie.memory.extraction import extract
from pixie.memory.extraction.rating import WORTH
from pixie.memory.short_term import KEEP_FROM, PROMOTE_FROM, ShortTerm
from pixie.memory.statement import Names, Utterance
from pixie.settings import Settings
from training.rating import read

PREVIOUS = 4
STAGES = ("stored", "promoted at once", "promoted in the end")


def lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def utterances(messages: Sequence[dict]) -> list[Utterance]:
    readings = load_encoder(Settings().cache).read([message["content"] for message in messages])
    return [
        Utterance(n, Role(m["role"]), datetime.fromisoformat(m["created_at"]), reading, Labels())
        for n, (m, reading) in enumerate(zip(messages, readings, strict=True))
    ]


def stages(messages: Sequence[dict]) -> Iterator[tuple[bool, ...]]:
    """Yield how far each message gets, by its own rating and through reinforcement."""
    name = {message["role"]: message["name"] for message in messages}
    names, said, short_term = (
        Names(name["user"], name["assistant"]),
        utterances(messages),
        ShortTerm([]),
    )
    entries = [
        [
            short_term.add(statement.rating, statement.topics, utterance.said_at)
            for statement in extract(utterance, said[max(n - PREVIOUS, 0) : n], names)
        ]
        for n, utterance in enumerate(said)
    ]
    for own in entries:
        yield bool(own), any(e.rating >= PROMOTE_FROM for e in own), any(e.due_at for e in own)


def report_conversations(folder: Path) -> None:
    reached: dict[str, list[tuple[bool, ...]]] = {"evidence": [], "other": []}
    for path in sorted(folder.glob("*.questions.jsonl")):
        evidence = {cited for question in lines(path) for cited in question["evidence"]}
        messages = lines(path.with_name(path.name.replace(".questions", "")))
        for message, row in zip(messages, stages(messages), strict=True):
            reached["evidence" if message["id"] in evidence else "other"].append(row)
    for group, rows in (*reached.items(), ("all", [*reached["evidence"], *reached["other"]])):
        shares = (sum(column) / len(rows) for column in zip(*rows, strict=True))
        figures = (f"{stage} {share:.2f}" for stage, share in zip(STAGES, shares, strict=True))
        print(f"{group} messages ({len(rows)}):", ", ".join(figures))


def report_held_out() -> None:
    labels, now = read("held_out"), datetime.now(UTC).isoformat()
    said = utterances([{"role": "user", "content": text, "created_at": now} for text in labels])
    verdicts = Counter()
    for utterance, label in zip(said, labels.values(), strict=True):
        best = max((s.rating for s in extract(utterance, [], Names("Ana", "Nova"))), default=0)
        verdicts[label, WORTH[(best >= KEEP_FROM) + (best >= PROMOTE_FROM)]] += 1
    for label in WORTH:
        print(f"labelled {label}:", ", ".join(f"{verdicts[label, v]} rated {v}" for v in WORTH))


def main(data: Path) -> None:
    report_held_out()
    report_conversations(data / "locomo")


if __name__ == "__main__":
    typer.run(main)
