"""Reading a completion as it passes, streamed or whole."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass

from pixie.worker.http.proxy.front_ends import Json

_EVENT_END = re.compile(rb"\r?\n\r?\n")


async def events(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Yield server-sent events byte for byte, however the network has cut them."""
    pending = bytearray()
    async for chunk in chunks:
        searched = max(len(pending) - 3, 0)
        pending += chunk
        while end := _EVENT_END.search(pending, searched):
            yield bytes(pending[: end.end()])
            del pending[: end.end()]
            searched = 0
    if pending:
        yield bytes(pending)


def data_of(event: bytes) -> bytes:
    return b"\n".join(line[5:] for line in event.splitlines() if line.startswith(b"data:")).strip()


def as_event(data: bytes) -> bytes:
    return b"data: " + data + b"\n\n"


@dataclass(frozen=True, slots=True)
class Piece:
    """The first choice of a completion, or of one of its chunks."""

    whole: Json
    choice: Json
    message: Json

    @classmethod
    def read(cls, data: bytes) -> "Piece | None":
        """Return None for anything else, which is passed on unread."""
        try:
            whole = json.loads(data)
            choice = next(each for each in whole["choices"] if not each.get("index"))
            message = choice.get("message") or choice.setdefault("delta", {})
        except (ValueError, LookupError, TypeError, AttributeError, StopIteration):
            return None
        return cls(whole, choice, message) if isinstance(message, dict) else None

    @property
    def text(self) -> str:
        content = self.message.get("content")
        return content if isinstance(content, str) else ""

    @property
    def calls_a_tool(self) -> bool:
        return bool(self.message.get("tool_calls") or self.message.get("function_call"))

    @property
    def finish_reason(self) -> object:
        return self.choice.get("finish_reason")

    def saying(self, text: str) -> bytes:
        self.message["content"] = text
        return json.dumps(self.whole).encode()
