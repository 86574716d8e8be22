"""A model whose answers are kept on disk, so that a changed check costs no second call."""

import argparse
import hashlib
import json
from collections import Counter
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pixie.language.llm.client import LanguageModel, Prompt, Reply, Usage


@dataclass(frozen=True)
class RecordedModel(LanguageModel):
    folder: Path = Path()

    def ask(self, prompt: Prompt) -> Reply:
        key = json.dumps([self.name, prompt.messages, prompt.schema])
        path = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
        if not path.exists():
            heard: list[Usage] = []
            reply = LanguageModel.ask(replace(self, on_usage=heard.append), prompt)
            self.folder.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps({"reply": asdict(reply), "usage": asdict(heard[0])}))
        record = json.loads(path.read_text())
        self.on_usage(Usage(**record["usage"]))
        return Reply(**record["reply"])


class Bill:
    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        self.tokens: Counter[str] = Counter()

    def add(self, usage: Usage) -> None:
        self.calls[usage.job] += 1
        self.tokens[usage.job] += usage.prompt_tokens

    def show(self) -> None:
        for job, calls in self.calls.items():
            print(f"{job}: {calls} calls, {self.tokens[job]} prompt tokens")


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--url", required=True, help="an Ollama server that has the model")
    options.add_argument("--model", required=True)
    options.add_argument("--answers", type=Path, required=True, help="a folder for the answers")
    options.add_argument("--threads", type=int)
    return options


def model_from(options: argparse.Namespace, bill: Bill) -> LanguageModel:
    return RecordedModel(
        options.url,
        options.model,
        window=4096,
        threads=options.threads,
        on_usage=bill.add,
        folder=options.answers,
    )
