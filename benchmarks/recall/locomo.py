"""Measure evidence recall@10 of the index on LoCoMo conversations in Pixie's import format."""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean
from typing import Any, Self

from pixie.ei.vocabulary import Role
from pixie.language.encoder import Encoder, load_encoder
from pixie.memory.recall import Document, RecallIndex
from pixie.memory.statement import Names
from pixie.settings import Settings
from pixie.text.sentences import split_sentences
from pixie.text.words import stems

TUNED_ON = {"conv-26", "conv-41", "conv-43"}
CATEGORIES = {1: "several messages", 2: "time", 3: "inference", 4: "one message"}
Record = dict[str, Any]


@dataclass(frozen=True)
class Conversation:
    name: str
    messages: list[Record]
    questions: list[Record]

    @classmethod
    def load(cls, questions: Path) -> Self:
        name = questions.name.split(".")[0]
        return cls(name, _records(questions.with_name(f"{name}.jsonl")), _records(questions))

    def messy(self) -> Self:
        """Imitate a messenger: one sloppy message a sentence.

        The evidence becomes the sentence that shares most words with the answer and the question.
        """
        chance = random.Random(self.name)
        parts = {message["id"]: split_sentences(message["content"]) for message in self.messages}
        messages = [
            message | {"id": (message["id"], place), "content": _sloppy(sentence, chance)}
            for message in self.messages
            for place, sentence in enumerate(parts[message["id"]])
        ]
        questions = [
            asked | {"evidence": [(id_, _telling(parts[id_], asked)) for id_ in asked["evidence"]]}
            for asked in self.questions
        ]
        return replace(self, messages=messages, questions=questions)

    def recalls(self, encoder: Encoder) -> Iterator[tuple[int, float]]:
        """Yield each question's category and the share of its evidence in ten hits."""
        names = {message["role"]: message["name"].lower() for message in self.messages}
        index = RecallIndex(Names(names["user"], names["assistant"]))
        readings = encoder.read([message["content"] for message in self.messages])
        index.put(
            Document(key, Role(m["role"]), "", datetime.fromisoformat(m["created_at"]), r.text, r)
            for key, (m, r) in enumerate(zip(self.messages, readings, strict=True))
        )
        for question in self.questions:
            hits = index.search(
                encoder.read([question["question"]])[0], k=10, now=datetime.now(UTC)
            )
            evidence = set(question["evidence"])
            found = evidence & {self.messages[hit.key]["id"] for hit in hits}
            yield question["category"], len(found) / len(evidence)


def _records(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _sloppy(sentence: str, chance: random.Random) -> str:
    text = " ".join(_mistyped(word, chance) for word in sentence.lower().split())
    return text.rstrip(".!" if chance.random() < 0.7 else ".!?") or text


def _mistyped(word: str, chance: random.Random) -> str:
    if len(word) < 5 or chance.random() > 0.06:
        return word
    at = chance.randrange(1, len(word) - 1)
    start, (one, two), end = word[:at], word[at : at + 2], word[at + 2 :]
    return start + chance.choice([two, two + one, one + one + two]) + end


def _telling(sentences: list[str], question: Record) -> int:
    answer, asked = set(stems(str(question["answer"]))), set(stems(question["question"]))
    found = [set(stems(sentence)) for sentence in sentences]
    worth = [(2 * len(said & answer) + len(said & asked), len(said)) for said in found]
    return worth.index(max(worth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--messy", action="store_true", help="split and misspell the messages")
    arguments = parser.parse_args()
    encoder, groups = load_encoder(Settings().cache), defaultdict(list)
    for path in sorted(arguments.folder.glob("*.questions.jsonl")):
        conversation = Conversation.load(path)
        part = "tuning" if conversation.name in TUNED_ON else "held out"
        for category, share in (conversation.messy() if arguments.messy else conversation).recalls(
            encoder
        ):
            for group in (part, "all"):
                groups[group, CATEGORIES[category]].append(share)
                groups[group, "all"].append(share)
    for (part, category), shares in sorted(groups.items()):
        print(f"{part:9}{category:17}{len(shares):5} questions  {mean(shares):.3f}")


if __name__ == "__main__":
    main()
