"""A model with OpenAI's interface that answers at once, in the form that each peer expects."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from pixie.text.sentences import split_sentences
from tests.stand_in import MODEL, Fault

TELLING_WORDS = 25  # a message this long yields a fact


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.fault: Fault | None = None
        self.prompts: list[list[str]] = []


@contextmanager
def running_model() -> Iterator[Model]:
    with Model() as model:
        Thread(target=model.serve_forever, daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        prompt = [message["content"] for message in asked["messages"]]
        self.server.prompts.append(prompt)
        good = json.dumps(_answer(prompt[-1]))
        text = {
            None: good,
            Fault.CUT_OFF: good[:-12],
            Fault.PROSE: "Certainly! These are some lovely messages.",
            Fault.EMPTY: "",
        }[self.server.fault]
        reason = "length" if self.server.fault is Fault.CUT_OFF else "stop"
        message = {"role": "assistant", "content": text}
        self._send([{"index": 0, "message": message, "finish_reason": reason}])

    def _send(self, choices: list[dict]) -> None:
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        head = {"id": "1", "object": "chat.completion", "created": 0, "model": MODEL}
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(head | {"choices": choices, "usage": usage}).encode())

    def log_message(self, *_: object) -> None:
        pass


def _answer(prompt: str) -> dict:
    if "## New Messages\n" in prompt:
        return _mem0_memories(prompt.partition("## New Messages\n")[2])
    if "\nContent:\n" in prompt:
        return _hindsight_facts(prompt.partition("\nContent:\n")[2])
    return _hindsight_observations(prompt)


def _facts(talk: str) -> list[tuple[str, str]]:
    """The speaker and the longest sentence of each long message."""
    said = re.findall(r"^(?:user: |assistant: )?(\w+): (.+)$", talk, re.MULTILINE)
    return [
        (name, f"{name}: {max(split_sentences(text), key=len)}")
        for name, text in said
        if len(text.split()) >= TELLING_WORDS
    ]


def _mem0_memories(talk: str) -> dict:
    return {"memory": [{"id": str(n), "text": text} for n, (_, text) in enumerate(_facts(talk))]}


def _hindsight_facts(talk: str) -> dict:
    rest = dict.fromkeys(("when", "where", "why"), "N/A") | {"fact_type": "world"}
    facts = [{"what": text, "who": name, "entities": [name]} | rest for name, text in _facts(talk)]
    return {"facts": facts}


def _hindsight_observations(prompt: str) -> dict:
    rest = {"about": "a speaker", "kind": "lasting", "existing": [], "adds": "yes"}
    facts = re.findall(r"^\W*(F\d+)\W+([^|\n]+)", prompt, re.MULTILINE)
    return {"facts": [{"fact_id": key, "new": [text]} | rest for key, text in facts]}
