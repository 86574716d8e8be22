"""What self-regulation makes of real conversations in Pixie's import format.

Usage: python -m benchmarks.regulation.conversations FOLDER [--read]
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from benchmarks.regulation.library import conversations_in, rows_of
from benchmarks.regulation.shuffled import false_alarms
from pixie.ei.vocabulary import Role
from pixie.language.encoder import load_encoder
from pixie.language.perception import load_perceiver
from pixie.regulation import feedback
from pixie.regulation.corrections import CORRECTING
from pixie.regulation.reflection import RUN_AFTER, Reflection, reflect
from pixie.regulation.replay import clustered
from pixie.regulation.replies import Message, Reply, replies_of
from pixie.regulation.resolution import Step
from pixie.settings import Settings

SHUFFLES = 100


def perceived(path: Path) -> list[Message]:
    rows = rows_of(path)
    readings = load_encoder(Settings().cache).read([row["content"] for row in rows])
    return [
        Message(
            id=row["id"],
            role=Role(row["role"]),
            conversation=row.get("conversation", ""),
            text=row["content"],
            labels=load_perceiver().perceive(reading, Role(row["role"])),
            said_at=datetime.fromisoformat(row["created_at"]),
            given=(),
        )
        for row, reading in zip(rows, readings, strict=True)
    ]


def runs(messages: list[Message], replies: Sequence[Reply]) -> Iterator[Reflection]:
    """Reflect after every 50 replies, as if the conversation were live."""
    resolutions, topics = {}, {}
    for count in range(RUN_AFTER, len(replies) + 1, RUN_AFTER):
        last = replies[count - 1].messages[-1]
        result = reflect(
            messages[: messages.index(last) + 1],
            reply_count=count,
            now=last.said_at,
            resolutions=list(resolutions.values()),
            topics=list(topics.values()),
        )
        resolutions |= {each.id: each for each in result.resolutions}
        topics |= {each.id: each for each in result.topics}
        yield result


def shares(values: Iterable[object]) -> str:
    counts = Counter(values)
    return ", ".join(f"{value} {n / counts.total():.1%}" for value, n in counts.most_common())


def report(conversations: Sequence[list[Message]], read: bool) -> None:
    grouped = [replies_of(clustered(messages)) for messages in conversations]
    replies = [reply for group in grouped for reply in group]
    results = [run for pair in zip(conversations, grouped, strict=True) for run in runs(*pair)]
    formed = [r for run in results for r in run.resolutions if r.history[-1].step is Step.FORMED]
    alarms = Counter(
        a for run in results for a in {f"{f.force}/{f.dimension}" for f in run.findings}
    )
    users = [m for messages in conversations for m in messages if m.role is Role.USER]
    corrections = sum(not CORRECTING.isdisjoint(message.labels.signals) for message in users)
    rated = [feedback.cases_of(group, group[-1].said_at) for group in grouped]
    false = sum(false_alarms(cases, SHUFFLES, random.Random(0)) for cases in rated)
    print(f"{len(replies)} replies, {len(results)} runs")
    print("clusters:", shares(reply.cluster for reply in replies))
    print("strategies:", shares(reply.strategy or "unknown" for reply in replies))
    print("runs with each alarm:", dict(alarms.most_common()))
    print("resolutions formed:", dict(Counter(f"{r.force}/{r.dimension}" for r in formed)))
    print(f"isolating replies: {sum(reply.isolating for reply in replies)}")
    print(f"taken for corrections: {corrections} of {len(users)} user messages")
    print(f"shuffled ratings: {false} false alarms in {SHUFFLES * len(rated)} runs")
    if read:
        print(*(f"{r.strength:.2f} {r.text} {r.reason}" for r in formed), sep="\n")
        print(*(t.text for run in results for t in run.topics if t.live), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--read", action="store_true", help="print the resolutions and topics")
    arguments = parser.parse_args()
    report([perceived(path) for path in conversations_in(arguments.folder)], arguments.read)


if __name__ == "__main__":
    main()
