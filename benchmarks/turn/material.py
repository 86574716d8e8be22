"""Conversations of any length, made from LoCoMo, and their vectors."""

import json
import random
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property
from hashlib import sha256
from itertools import count, islice
from pathlib import Path

import numpy as np
import platformdirs

from benchmarks.recall.locomo import Conversation, Record
from pixie.language.encoder import Encoder
from pixie.language.encoder_files import encoder_folder
from pixie.settings import Settings
from pixie.text.reading import Vectors, unit
from pixie.text.sentences import split_sentences

CACHE = platformdirs.user_cache_path("pixie-benchmarks")
END = datetime(2025, 1, 1, tzinfo=UTC)
SITTING = 40  # messages
LONGEST_HISTORY = timedelta(days=1000)


class Material:
    def __init__(self, data: Path) -> None:
        paths = sorted((data / "locomo").glob("*.questions.jsonl"))
        if not paths:
            raise SystemExit(f"{data} has no folder `locomo` with conversations and questions.")
        self.conversations = [Conversation.load(path) for path in paths]
        self.real = [message for each in self.conversations for message in each.messages]
        self.digest = sha256(json.dumps(self.real).encode()).hexdigest()[:12]
        self.names = {message["role"]: message["name"] for message in self.real[:2]}
        self.spliced: dict[str, tuple[str, str]] = {}  # what each made-up sentence came from

    @cached_property
    def sentences(self) -> list[str]:
        found = (one for message in self.real for one in split_sentences(message["content"]))
        return list(dict.fromkeys(found))

    def history(self, size: int) -> list[Record]:
        """The real messages, then variations of them, all as the talk of one pair."""
        gap = min(timedelta(days=2), LONGEST_HISTORY * SITTING / size)
        start = END - gap * (size // SITTING + 1)
        return [
            {
                "id": f"m{n}",
                "role": role,
                "name": self.names[role],
                "content": text,
                "created_at": (
                    start + gap * (n // SITTING) + timedelta(seconds=30 * (n % SITTING))
                ).isoformat(),
            }
            for n, (role, text) in enumerate(islice(self._endless(), size))
        ]

    def texts(self, turns: int) -> list[tuple[str, str]]:
        """Questions and a user's messages in turn, from the talk that every history begins with."""
        first, chance = self.conversations[0], random.Random(0)
        asked = [("question", each["question"]) for each in first.questions]
        said = [("message", m["content"]) for m in first.messages if m["role"] == "user"]
        both = zip(*(chance.sample(kind, len(kind)) for kind in (asked, said)), strict=False)
        return [text for two in both for text in two][:turns]

    def replies(self) -> list[str]:
        return [message["content"] for message in self.real if message["role"] == "assistant"]

    def _endless(self) -> Iterator[tuple[str, str]]:
        chance = random.Random(0)
        for lap in count():
            for message in self.real:
                text = message["content"]
                if lap:
                    text = " ".join(self._splice(one, chance) for one in split_sentences(text))
                yield message["role"], text

    def _splice(self, sentence: str, chance: random.Random) -> str:
        """Give a sentence the last third of another. Short ones repeat in real talk too."""
        words, other = sentence.split(), chance.choice(self.sentences)
        if not (third := len(words) // 3):
            return sentence
        made = " ".join(words[:-third] + other.split()[-third:])
        self.spliced[made] = sentence, other
        return made


class ThriftyEncoder(Encoder):
    """For filling only: a spliced sentence gets a blend of its two sources' cached vectors."""

    def __init__(self, material: Material) -> None:
        super().__init__(encoder_folder(Settings().cache))
        self._spliced = material.spliced
        file = CACHE / f"sentences-{material.digest}-{len(material.sentences)}.npy"
        if not file.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            np.save(file, super().embed(material.sentences))
        self._known = dict(zip(material.sentences, np.load(file), strict=True))

    def embed(self, texts: Sequence[str]) -> Vectors:
        new = [text for text in texts if text not in self._known and text not in self._spliced]
        if new:
            self._known |= zip(new, super().embed(new), strict=True)
        return unit(np.array([self._vector(text) for text in texts]))

    def _vector(self, text: str) -> Vectors:
        if text in self._known:
            return self._known[text]
        start, end = self._spliced[text]
        return 2 * self._known[start] + self._known[end]


def write_rows(file: Path, rows: Sequence[Record]) -> Path:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return file
