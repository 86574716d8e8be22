"""One chat completion on its way to the upstream and back."""

import json
from collections.abc import AsyncIterator
from contextlib import aclosing

import anyio
import httpx
from anyio.to_thread import run_sync
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from pixie.worker.http.errors import problem_of, response_to
from pixie.worker.http.proxy.completions import Piece, as_event, data_of, events
from pixie.worker.http.proxy.front_ends import Json
from pixie.worker.http.proxy.memory import Memory
from pixie.worker.http.proxy.messages import NOTICE, with_split_prompt, with_whole_prompt
from pixie.worker.http.proxy.upstream import Upstream, UpstreamDown, passed_on, refuses_roles


class Relay(Response):
    """A response that is cancelled, and the upstream's work with it, when the client leaves."""

    def __init__(self, upstream: Upstream, memory: Memory, body: Json) -> None:
        super().__init__()
        self._upstream = upstream
        self._memory = memory
        self._request = body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            group.cancel_scope.cancel()

        try:
            async with anyio.create_task_group() as group:
                group.start_soon(watch)
                try:
                    await self._relay(scope, receive, send)
                except httpx.HTTPError as error:
                    await response_to(UpstreamDown(error), 502)(scope, receive, send)
                group.cancel_scope.cancel()
        finally:
            await run_sync(self._memory.close)

    async def _relay(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(await self._ask()) as answer:
            if answer.is_success and "event-stream" in answer.headers.get("content-type", ""):
                stream = StreamingResponse(
                    self._streamed(answer), headers=self._headers_for(answer)
                )
                await stream.stream_response(send)
            else:
                body = await self._whole(answer)
                whole = Response(body, answer.status_code, self._headers_for(answer))
                await whole(scope, receive, send)

    def _headers_for(self, answer: httpx.Response) -> dict[str, str]:
        return passed_on(answer) | {"x-pixie-memory": self._memory.state}

    async def _ask(self) -> httpx.Response:
        messages, turn = self._request["messages"], self._memory.turn
        model = str(self._request.get("model"))
        if turn is None:
            return await self._send(messages)
        if model not in self._upstream.leading_system_only:
            answer = await self._send(with_split_prompt(messages, turn))
            if not await refuses_roles(answer):
                return answer
        answer = await self._send(with_whole_prompt(messages, turn))
        if answer.is_success:
            self._upstream.leading_system_only.add(model)
        return answer

    async def _send(self, messages: list[Json]) -> httpx.Response:
        return await self._upstream.open("chat/completions", self._request | {"messages": messages})

    async def _whole(self, answer: httpx.Response) -> bytes:
        body = await answer.aread()
        piece = Piece.read(body) if answer.is_success else None
        if piece and not piece.calls_a_tool and (notice := await self._finish(piece.text)):
            return piece.saying(piece.text + notice)
        return body

    async def _streamed(self, answer: httpx.Response) -> AsyncIterator[bytes]:
        """The reply is stored before its end is passed on, so the next request finds it."""
        written: list[str] = []
        last: Piece | None = None
        reading = True
        try:
            async for event in events(answer.aiter_bytes()):
                data = data_of(event) if reading else b""
                if piece := Piece.read(data):
                    last = piece
                    written.append(piece.text)
                    reading = not piece.calls_a_tool and piece.finish_reason != "error"
                elif data.startswith(b'{"error"'):
                    reading = False
                if reading and last and (last.finish_reason or data == b"[DONE]"):
                    reading = False
                    if notice := await self._finish("".join(written)):
                        ending = as_event(last.saying((piece.text if piece else "") + notice))
                        event = ending if piece else ending + event
                yield event
        except httpx.HTTPError as error:
            yield as_event(json.dumps(problem_of(UpstreamDown(error))).encode())

    async def _finish(self, text: str) -> str:
        """Store the reply, and return what the user must be told after it."""
        await run_sync(self._memory.replied, text)
        wanted = self._request.get("response_format")
        parsed_by_a_program = isinstance(wanted, dict) and wanted.get("type") != "text"
        return NOTICE if self._memory.off and not parsed_by_a_program else ""
