"""Measure what `remind` brings up, on the model-labelled conversations in `live/`."""

import argparse
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean

from pixie.ei.vocabulary import Role
from pixie.language.encoder import Encoder, load_encoder
from pixie.memory.recall import Document, RecallIndex
from pixie.memory.statement import Names
from pixie.settings import Settings

HITS = 3


@dataclass(frozen=True)
class Outcome:
    kind: str
    message: str
    wanted: str
    found: list[str]
    held_out: bool

    @property
    def leads(self) -> bool:
        return self.found[:1] == ([self.wanted] if self.wanted else [])

    @property
    def is_found(self) -> bool:
        return self.wanted in self.found if self.wanted else not self.found

    @property
    def strays(self) -> int:
        subject = self.wanted.split(".")[0]
        return sum(not subject or label.split(".")[0] != subject for label in self.found)


def history(days: dict[str, str], encoder: Encoder) -> Iterator[tuple[str, Document]]:
    lines = [(day, line) for day, text in days.items() for line in text.splitlines()]
    for key, (day, line) in enumerate(lines):
        head, text = line.split(": ", 1)
        role, _, label = head.partition(" ")
        said_at = datetime.fromisoformat(day).replace(hour=18, tzinfo=UTC) + timedelta(minutes=key)
        yield label, Document(key, Role(role), "chat", said_at, text, encoder.read([text])[0])


def outcomes(path: Path, encoder: Encoder) -> Iterator[Outcome]:
    pair = tomllib.loads(path.read_text("utf-8"))
    labels, documents = zip(*history(pair["days"], encoder), strict=True)
    for kind, wanted, *turns in pair["cases"]:
        index = RecallIndex(Names(*pair["names"]))
        readings = encoder.read(turns)
        live = [
            Document(len(labels) + n, list(Role)[n % 2], "chat", pair["now"], said.text, said)
            for n, said in enumerate(readings)
        ]
        index.put([*documents, *live])
        index.supersede(key for key, label in enumerate(labels) if label in pair["superseded"])
        skip = {document.key for document in live}
        found = index.remind(readings[-1], conversation="chat", now=pair["now"], k=HITS, skip=skip)
        yield Outcome(kind, turns[-1], wanted, [labels[m.key] for m in found], pair["held_out"])


def measure(encoder: Encoder) -> list[Outcome]:
    paths = sorted(Path(__file__).with_name("live").glob("*.toml"))
    return [outcome for path in paths for outcome in outcomes(path, encoder)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    groups = defaultdict(list)
    for outcome in measure(load_encoder(Settings().cache)):
        part = "held out" if outcome.held_out else "tuning"
        groups[part, outcome.kind].append(outcome)
        groups[part, "~ all"].append(outcome)
    for (part, kind), group in sorted(groups.items()):
        print(
            f"{part:9}{kind:10}{len(group):4} cases, leads {sum(o.leads for o in group):3}, "
            f"in {HITS} hits {sum(o.is_found for o in group):3}, "
            f"stray hits a case {mean(o.strays for o in group):.2f}"
        )


if __name__ == "__main__":
    main()
