"""A model whose answers are kept on disk, so that a changed check costs no second call."""

import argparse
import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pixie.language.llm.budget import Spent
from pixie.language.llm.client import LanguageModel, Prompt, Reply
from pixie.language.llm.record import Purpose, Usage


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
        self.by_job: dict[Purpose, Spent] = {}

    def add(self, usage: Usage) -> None:
        self.by_job[usage.purpose] = self.by_job.get(usage.purpose, Spent()).plus(usage)

    def show(self, scale: float = 1) -> None:
        for job, spent in self.by_job.items():
            calls, tokens = spent.calls * scale, spent.prompt_tokens * scale
            print(f"{job}: {calls:.1f} calls, {tokens:.0f} prompt tokens")


def parser(description: str | None, *, required: bool = True) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("--url", required=required, help="an Ollama server that has the model")
    options.add_argument("--model", required=required)
    options.add_argument("--answers", type=Path, required=required, help="a folder for the answers")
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
