"""What every system is given."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.recall.locomo import Conversation, Record
from benchmarks.turn.material import Material
from tests.stand_in import Fault

FAULTS = {
    "good answers": None,
    "cut-off JSON": Fault.CUT_OFF,
    "prose": Fault.PROSE,
    "nothing": Fault.EMPTY,
}
QUIET = timedelta(minutes=30)


@dataclass(frozen=True)
class Plan:
    material: Material
    conversations: Sequence[Conversation]
    questions: int | None  # of each conversation
    sizes: Sequence[int]
    turns: int
    imported: int
    replayed: int | None

    def asked(self, conversation: Conversation) -> list[Record]:
        """A smaller sample is the start of a larger one."""
        questions = conversation.questions
        return random.Random(0).sample(questions, len(questions))[: self.questions]

    @property
    def replay(self) -> list[Record]:
        return self.conversations[0].messages[: self.replayed]

    @property
    def warm_up(self) -> list[Record]:
        return self.material.conversations[-1].messages[:6]

    @property
    def one_sitting(self) -> list[Record]:
        return max(sittings(self.conversations[0].messages), key=len)


def sittings(rows: Sequence[Record]) -> Iterator[list[Record]]:
    times, start = [datetime.fromisoformat(row["created_at"]) for row in rows], 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or times[end] - times[end - 1] > QUIET:
            yield list(rows[start:end])
            start = end


def scored(conversation: Conversation, question: Record, hits: Sequence[str]) -> Record:
    """The share of a question's evidence among the first ten distinct messages."""
    evidence, first = set(question["evidence"]), list(dict.fromkeys(hits))[:10]
    return {
        "question": f"{conversation.name}/{conversation.questions.index(question)}",
        "category": question["category"],
        "share": len(evidence.intersection(first)) / len(evidence),
    }


def cost(prompts: Sequence[Sequence[str]], messages: int) -> Record:
    tokens = sum(map(_tokens, (text for prompt in prompts for text in prompt)))
    return {"calls": len(prompts), "tokens": tokens, "messages": messages}


@cache
def _tokens(text: str) -> int:
    return len(_tokenizer().encode(text).ids)


@cache
def _tokenizer():
    return Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json")).compile()
