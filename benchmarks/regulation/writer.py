"""A host's model. Its answers are kept on disk by prompt and seed."""

import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import ollama

# The sampling of SmolLM2's model card, and short replies.
OPTIONS = {"temperature": 0.2, "top_p": 0.9, "repeat_penalty": 1.0, "num_predict": 60}


@dataclass(frozen=True)
class Writer:
    client: ollama.Client
    model: str
    answers: Path
    threads: int | None = None

    def write(self, messages: list[tuple[str, str]], seed: int) -> str:
        """A reply that is cut off loses its unfinished sentence."""
        key = sha256(json.dumps([self.model, OPTIONS, messages, seed]).encode()).hexdigest()
        path = self.answers / f"{key[:24]}.json"
        if not path.exists():
            self.answers.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(self._ask(messages, seed)))
        answer = json.loads(path.read_text())
        text = answer["text"].strip()
        end = max(map(text.rfind, ".!?")) + 1
        return text[:end] if answer["cut"] and end else text

    def _ask(self, messages: list[tuple[str, str]], seed: int) -> dict:
        answer = self.client.chat(
            self.model,
            [{"role": role, "content": text} for role, text in messages],
            options=OPTIONS | {"seed": seed, "num_thread": self.threads},
        )
        return {"text": answer.message.content, "cut": answer.done_reason == "length"}
