"""One call to a language model: budgeted before it is sent, streamed, and accounted for."""

import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any, cast

import ollama

from pixie.errors import InvalidInput, Unavailable
from pixie.language.llm.record import Purpose, Usage
from pixie.language.llm.server import Rejected, connect, plain_errors
from pixie.language.llm.tokens import token_ceiling
from pixie.language.llm.watch import Watch
from pixie.language.models import ollama_name

MIN_WINDOW = 4096
TEMPLATE_TOKENS = 128  # turn markers, and the preamble that some chat templates add
THINKING_TOKENS = 1024
PROBE_SECONDS = 15.0
TEMPERATURE = 0.2
MAX_BYTES_A_TOKEN = 64  # a server that sends more than this has ignored the output limit


@dataclass(frozen=True, slots=True)
class Prompt:
    """`example` is a question and its answer, from which a small model learns the task."""

    purpose: Purpose
    instructions: str
    example: tuple[str, str] | None
    question: str
    schema: Mapping[str, Any]
    answer_tokens: int

    @property
    def messages(self) -> list[dict[str, str]]:
        shown = zip(("user", "assistant"), self.example or (), strict=False)
        turns = [("system", self.instructions), *shown, ("user", self.question)]
        return [{"role": role, "content": content} for role, content in turns]


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    finished: bool  # False if it was cut off, at the output limit or for no stated reason


@dataclass(frozen=True, slots=True)
class LanguageModel:
    """A model on an Ollama server.

    `timeout` covers a whole call, the server's queue and a cold start included. `before_call`
    runs before each call and may wait or raise; `on_usage` hears of each call that was answered.
    """

    url: str
    name: str
    window: int = 8192
    timeout: float = 1800.0
    threads: int | None = None
    before_call: Callable[[], None] = lambda: None
    on_usage: Callable[[Usage], None] = lambda usage: None

    def __post_init__(self) -> None:
        if self.window < MIN_WINDOW:
            raise InvalidInput(f"A model needs a window of at least {MIN_WINDOW} tokens.")

    def room(self, prompt: Prompt) -> int:
        """Return how many tokens the window has left beside this prompt and its answer."""
        asked = sum(token_ceiling(message["content"]) for message in prompt.messages)
        return self.window - TEMPLATE_TOKENS - asked - self._allowance(prompt)

    def ask(self, prompt: Prompt) -> Reply:
        """Raise `Unavailable` if it is worth waiting, and `Rejected` if it is not."""
        if self.room(prompt) < 0:
            raise Rejected(f"A {prompt.purpose} prompt does not fit into {self.window} tokens.")
        self.before_call()
        with plain_errors(self.name):
            self._probe()
            text, last = self._listen(prompt)
        self.on_usage(Usage(prompt.purpose, last.prompt_eval_count or 0, last.eval_count or 0))
        return Reply(text, finished=bool(last.done) and last.done_reason == "stop")

    @property
    def _always_thinks(self) -> bool:
        return "gpt-oss" in self.name.lower()

    def _allowance(self, prompt: Prompt) -> int:
        return prompt.answer_tokens + THINKING_TOKENS * self._always_thinks

    def _probe(self) -> None:
        """A long silence is normal during a call, so a frozen server is noticed before it."""
        with connect(self.url, silence=min(PROBE_SECONDS, self.timeout)) as client:
            client.list()

    def _listen(self, prompt: Prompt) -> tuple[str, ollama.ChatResponse]:
        deadline = time.monotonic() + self.timeout
        pieces, left, last = [], self._allowance(prompt) * MAX_BYTES_A_TOKEN, None
        watch = Watch(self.url, self.name)
        with (
            watch.client(silence=self.timeout) as client,
            closing(self._stream(client, prompt)) as parts,
        ):
            for last in parts:
                watch.heard()
                pieces.append(last.message.content or "")
                left -= len(pieces[-1])
                if last.done or left < 0:
                    break
                if time.monotonic() > deadline:
                    raise Unavailable(f"{self.name} took over {self.timeout:g} s. Check its load.")
        if last is None:
            raise Unavailable(f"Ollama hung up before {self.name} had answered. See its log.")
        return "".join(pieces), last

    def _stream(self, client: ollama.Client, prompt: Prompt) -> Generator[ollama.ChatResponse]:
        options = {
            "num_ctx": self.window,
            "num_predict": self._allowance(prompt),
            "temperature": TEMPERATURE,
            "presence_penalty": 0,
            "repeat_penalty": 1,  # a faithful answer repeats names, keys and its source's words
        }
        request = {
            "model": ollama_name(self.name),
            "messages": prompt.messages,
            "format": prompt.schema,
            "think": "low" if self._always_thinks else False,
            "options": options | ({"num_thread": self.threads} if self.threads else {}),
            "truncate": False,
            "stream": True,
        }
        # `Client.chat` cannot say `truncate`, without which an overlong prompt is cut in silence.
        parts = client._request(ollama.ChatResponse, "POST", "/api/chat", json=request, stream=True)
        return cast("Generator[ollama.ChatResponse]", parts)
