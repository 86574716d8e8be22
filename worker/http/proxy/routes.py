"""A pair's OpenAI base URL."""

import json
from contextlib import aclosing
from typing import Annotated, Any

import httpx
from anyio.to_thread import run_sync
from fastapi import APIRouter, Depends, Request, Response

from pixie.errors import InvalidInput
from pixie.turn.chat import Chat
from pixie.worker.http.dependencies import PAIR, PairChat
from pixie.worker.http.errors import Problem, response_to
from pixie.worker.http.proxy.memory import Memory
from pixie.worker.http.proxy.messages import without_notices
from pixie.worker.http.proxy.relay import Relay
from pixie.worker.http.proxy.upstream import Upstream, UpstreamDown, passed_on

router = APIRouter(
    prefix=f"{PAIR}/v1",
    tags=["OpenAI-compatible"],
    responses={
        502: {"model": Problem, "description": "The upstream did not answer"},
        "default": {"description": "The upstream's own answer"},
    },
)
_REQUEST = {
    "type": "object",
    "required": ["messages"],
    "properties": {"messages": {"type": "array", "items": {"type": "object"}}},
}
_BODY = {"required": True, "content": {"application/json": {"schema": _REQUEST}}}


async def _upstream(request: Request) -> Upstream:
    upstream: Upstream = request.app.state.upstream
    return upstream


TheUpstream = Annotated[Upstream, Depends(_upstream)]


@router.get("/models")
async def models(_: PairChat, upstream: TheUpstream) -> Response:
    """List the upstream's models."""
    try:
        async with aclosing(await upstream.open("models")) as answer:
            return Response(await answer.aread(), answer.status_code, passed_on(answer))
    except httpx.HTTPError as error:
        return response_to(UpstreamDown(error), 502)


@router.post("/chat/completions", openapi_extra={"requestBody": _BODY})
async def chat_completions(chat: PairChat, upstream: TheUpstream, request: Request) -> Response:
    """Forward a chat completion with Pixie's prompt added, and remember what is said."""
    return await run_sync(_listen, chat, upstream, await request.body())


def _listen(chat: Chat, upstream: Upstream, sent: bytes) -> Relay:
    body, memory = _parsed(sent), Memory(chat)
    body["messages"] = without_notices(body["messages"])
    memory.listen(body["messages"])
    return Relay(upstream, memory, body)


def _parsed(sent: bytes) -> dict[str, Any]:
    """Only what Pixie reads is checked. The rest is for the upstream to judge."""
    try:
        body = json.loads(sent)
    except (ValueError, RecursionError):
        raise InvalidInput("The body is not JSON, or is nested too deeply.") from None
    messages = body.get("messages") if isinstance(body, dict) else None
    if not isinstance(messages, list) or not all(isinstance(each, dict) for each in messages):
        raise InvalidInput('The body needs "messages", a list of objects.')
    return dict(body)
