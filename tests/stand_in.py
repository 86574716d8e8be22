"""A stand-in Ollama server: plausible answers by default, and any misbehaviour on request.

    with StandIn() as server:
        server.script(Fault.BUSY, Fault.CUT_OFF, "a literal answer", {"1": {"link": "..."}})
        server.fault = Fault.HANG  # every request, until it is set to None again
        ...
        server.calls, server.prompt_tokens

It knows nothing about language: what it says shows that the plumbing works, not what a model can.
"""

import json
import re
import threading
import zlib
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "stand-in"
REPLY = "That sounds like a lot. Tell me more."
WIDTH = 64


class Fault(Enum):
    # The server fails.
    HANG = auto()
    BUSY = auto()
    MISSING = auto()
    DROP = auto()
    TRICKLE = auto()
    MID_STREAM_ERROR = auto()
    # The model answers badly.
    EMPTY = auto()
    PROSE = auto()
    FENCED = auto()
    CUT_OFF = auto()
    REASONING = auto()
    MISSING_KEY = auto()


@dataclass(frozen=True)
class Call:
    path: str
    body: dict
    prompt_tokens: int

    @property
    def prompt(self):
        return "\n".join(str(message.get("content")) for message in self.body["messages"])


def count_tokens(text):
    """About what a real tokenizer makes of English chat."""
    return len(text.encode()) * 10 // 38 + 1


class StandIn:
    """`calls` holds the chats that were answered, `requests` every path and body."""

    def __init__(self, *, port=0, models=(MODEL,), count=count_tokens):
        self.models = list(models)
        self.count = count
        self.fault = None
        self.running = []  # the models that it reports to be at work
        self.reply = REPLY  # the answer to a chat that asks for no JSON
        self.embed = bag_of_words
        self.longest_input = 2000  # characters that the embedding model reads
        self.calls = []
        self.requests = []
        self.stopped = threading.Event()
        self._script = deque()
        self._server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._server.stand_in = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.stopped.set()
        self._server.shutdown()
        self._server.server_close()

    def script(self, *steps):
        """Queue one step for each coming chat: a `Fault`, a text, or a value to send as JSON."""
        self._script.extend(steps)

    def next_step(self):
        return self._script.popleft() if self._script else self.fault

    @property
    def prompt_tokens(self):
        return sum(call.prompt_tokens for call in self.calls)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self._handle({})

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self._handle({} if "/blobs/" in self.path else json.loads(raw))

    def _handle(self, body):
        self.owner = self.server.stand_in
        self.owner.requests.append((self.path, body))
        chat = self.path in ("/api/chat", "/v1/chat/completions")
        step = self.owner.next_step() if chat else self.owner.fault
        try:
            if not self._failed(step):
                self._chat(body, step) if chat else self._other(body)
        except ConnectionError:
            pass  # the client gave up

    def _failed(self, step):
        if step is Fault.HANG:
            lasting = self.owner.fault is step
            while not self.owner.stopped.wait(0.01) and (self.owner.fault is step or not lasting):
                pass
        elif step is Fault.BUSY:
            self._json({"error": "server busy"}, 503)
        elif step is Fault.MISSING:
            self._json({"error": "model not found"}, 404)
        return step in (Fault.HANG, Fault.BUSY, Fault.MISSING, Fault.DROP)

    def _other(self, body):
        models = self.owner.models
        if self.path == "/api/tags":
            self._json({"models": [{"name": name, "model": name} for name in models]})
        elif self.path == "/api/ps":
            self._json({"models": [{"name": name, "model": name} for name in self.owner.running]})
        elif self.path == "/v1/models":
            listed = [{"id": m, "object": "model", "created": 0, "owned_by": ""} for m in models]
            self._json({"object": "list", "data": listed})
        elif self.path == "/api/version":
            self._json({"version": "0.0.0"})
        elif self.path in ("/api/pull", "/api/create"):
            models.append(body["model"])
            self._lines([{"status": "pulling", "total": 2, "completed": 2}, {"status": "success"}])
        elif self.path.startswith("/api/blobs/"):
            self._json({}, 201)
        elif self.path == "/api/embed":
            self._embed(body["input"])
        else:
            self._json({"error": "not found"}, 404)

    def _embed(self, texts):
        if any(len(text) > self.owner.longest_input for text in texts):
            self._json({"error": "the input length exceeds the context length"}, 400)
        else:
            self._json({"embeddings": self.owner.embed(texts)})

    def _chat(self, body, step):
        tokens = sum(self.owner.count(str(m.get("content"))) + 5 for m in body["messages"])
        if body.get("truncate") is False and tokens > body["options"]["num_ctx"]:
            self._json({"error": "the input length exceeds the context length"}, 400)
            return
        self.owner.calls.append(Call(self.path, body, tokens))
        text = _spoken(step, answer(body) if body.get("format") else self.owner.reply)
        send = self._ollama if self.path == "/api/chat" else self._openai
        send(body, step, text, tokens)

    def _ollama(self, body, step, text, tokens):
        def part(content, **more):
            message = {"role": "assistant", "content": content}
            return {"model": body["model"], "message": message, "done": False} | more

        end = {
            "done": True,
            "done_reason": "length" if step is Fault.CUT_OFF else "stop",
            "prompt_eval_count": tokens,
            "eval_count": self.owner.count(text),
        }
        if body.get("stream") is False:
            self._json(part(text, **end))
        elif step is Fault.TRICKLE:
            self._lines(part("") for _ in iter(lambda: self.owner.stopped.wait(0.01), True))
        elif step is Fault.MID_STREAM_ERROR:
            self._lines([part(text[:9]), {"error": f"the runner died at {body['messages'][-1]}"}])
        else:
            self._lines([*map(part, _pieces(text)), part("", **end)])

    def _openai(self, body, step, text, tokens):
        head = {"id": "chatcmpl-1", "created": 0, "model": body.get("model")}
        reason = "length" if step is Fault.CUT_OFF else "stop"
        if not body.get("stream"):
            message = {"role": "assistant", "content": text}
            choice = {"index": 0, "message": message, "finish_reason": reason}
            said = self.owner.count(text)
            usage = {"prompt_tokens": tokens, "completion_tokens": said}
            usage["total_tokens"] = tokens + said
            self._json(head | {"object": "chat.completion", "choices": [choice], "usage": usage})
            return
        deltas = [({"role": "assistant", "content": piece}, None) for piece in _pieces(text)]
        self._start(200, "text/event-stream")
        for delta, finish in [*deltas, ({}, reason)]:
            choice = {"index": 0, "delta": delta, "finish_reason": finish}
            chunk = head | {"object": "chat.completion.chunk", "choices": [choice]}
            self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())
            if step is Fault.MID_STREAM_ERROR:
                return
        self.wfile.write(b"data: [DONE]\n\n")

    def _start(self, status, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()

    def _json(self, value, status=200):
        self._start(status, "application/json")
        self.wfile.write(json.dumps(value).encode())

    def _lines(self, values):
        self._start(200, "application/x-ndjson")
        for value in values:
            self.wfile.write(json.dumps(value).encode() + b"\n")


def _pieces(text):
    return [text[start : start + 16] for start in range(0, len(text), 16)]


def _spoken(step, good):
    """Return the text that a scripted step makes of a good answer."""
    if not (step is None or isinstance(step, Fault)):
        good = step
    if step is Fault.MISSING_KEY and isinstance(good, dict):
        good = good | {"1": dict(list(good["1"].items())[1:])}
    text = good if isinstance(good, str) else json.dumps(good)
    if not isinstance(step, Fault):
        return text
    return {
        Fault.EMPTY: "",
        Fault.PROSE: "Certainly! These are some lovely messages.",
        Fault.FENCED: f"Here you are:\n```json\n{text}\n```",
        Fault.CUT_OFF: text[:-12],
        Fault.REASONING: f"<think>Perhaps {text.upper()}? No.</think>\n{text}",
    }.get(step, text)


def bag_of_words(texts):
    rows = [[0.01] * WIDTH for _ in texts]
    for row, text in zip(rows, texts, strict=True):
        for word in re.findall(r"\w+", text.lower()):
            row[zlib.crc32(word.encode()) % WIDTH] += 1
    return rows


def answer(body):
    """Answer one of Pixie's prompts, which the fields of its schema tell apart."""
    items = dict(re.findall(r"^(\d+)\. (.*)$", body["messages"][-1]["content"], re.MULTILINE))
    return {
        number: _ANSWERS[field](items[number])
        for number, shape in body["format"]["properties"].items()
        for field in _ANSWERS.keys() & shape["properties"]
    }


def _third_person(name, text):
    for verb, third in (("bin", "ist"), ("habe?", "hat"), (r"(\w+)e", r"\1t")):
        text = re.sub(rf"\b[Ii]ch {verb}\b", f"ich {third}", text)
    for pattern, word in (
        (r"i['’]m|i am", f"{name} is"),
        (r"i['’]ve|i have", f"{name} has"),
        (r"i don['’]t", f"{name} doesn't"),
        (r"i['’]ll", f"{name} will"),
        (r"i['’]d", f"{name} would"),
        (r"i|me|myself|we|us|ich|mir|mich|wir|uns", name),
        (r"my|our|mine|meine?[mnrs]?", f"{name}'s"),
    ):
        text = re.sub(rf"\b(?:{pattern})\b", lambda _, word=word: word, text, flags=re.IGNORECASE)
    return text if text.startswith(name) else f"{name}: {text}"


def _note(item):
    name, _, text = item.partition(": ")
    return {"note": _third_person(name, text).rstrip(".!") + ".", "rating": 7}


def _verdict(item):
    earlier, _, later = item.lower().partition(" | later: ")
    moved_on = re.search(r"\b(moved|now|quit|again|any ?more|left|geheiratet|umgezogen)\b", later)
    one_at_a_time = re.search(r"\b(lives?|works?|single|smokes?|vegetarian|wohn\w+)\b", earlier)
    if moved_on and one_at_a_time:
        return {"why": "The later one replaces the earlier.", "still_true": "no"}
    return {"why": "Both can be true.", "still_true": "yes"}


def _profile(item):
    name = item.partition(", ")[0]
    notes = re.sub(r'["“”„]', "", item.partition(": ")[2]).split(" | ")
    return {"profile": " ".join(_third_person(name, note.rstrip(".") + ".") for note in notes[:4])}


def _behaviour(item):
    name, _, reaction = item.rpartition(" → ")[2].partition(" (")
    german = re.search(r"\b(?:ich|du|das|und)\b", reaction, re.IGNORECASE)
    asks, shares = (
        ("stellt eine Frage", "zeigt Anteilnahme")
        if german
        else ("asks a follow-up question", "responds with warmth")
    )
    return {"behaviour": f"{name} {asks if '?' in reaction else shares}"}


def _link(item):
    old, new = (part.partition(": ")[2] for part in item.split(" | "))
    old, new = (_third_person(*part.split(": ", 1)) for part in (old, new))
    return {"link": f"{old.rstrip('.!')}, and {new}"}


_ANSWERS = {
    "note": _note,
    "why": _verdict,
    "profile": _profile,
    "behaviour": _behaviour,
    "resolution": lambda item: {"resolution": item.partition(" | ")[0]},
    "link": _link,
}
