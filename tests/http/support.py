"""Pixie's HTTP server and an upstream, both on loopback, in this process."""

import asyncio
import json
import socket
import threading
import time
from collections import deque
from contextlib import contextmanager
from itertools import count
from urllib.parse import quote

import httpx
import openai
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from pixie.store import messages, pairs
from pixie.worker.http.app import create_app

TOKEN = "pixies-own-token"
UPSTREAM_KEY = "the-upstreams-key"


@contextmanager
def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def event(delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return f"data: {json.dumps({'object': 'chat.completion.chunk', 'choices': [choice]})}\r\n\r\n"


class Model:
    """Answers with what `script` holds: a text, a message or a whole response."""

    def __init__(self):
        self.script = deque()
        self.requests = []
        self.headers = []
        self.cancelled = 0
        self._numbers = count()
        self.app = Starlette(
            routes=[
                Route("/v1/models", lambda _: JSONResponse({"data": [{"id": "tiny"}]})),
                Route("/v1/chat/completions", self._complete, methods=["POST"]),
            ]
        )

    async def _complete(self, request):
        self.requests.append(body := await request.json())
        self.headers.append(request.headers)
        answer = self.script.popleft() if self.script else f"Reply {next(self._numbers)}."
        if isinstance(answer, Response):
            return answer
        message = {"role": "assistant"} | (
            {"content": answer} if isinstance(answer, str) else answer
        )
        if body.get("stream"):
            return StreamingResponse(self.stream(message), media_type="text/event-stream")
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        return JSONResponse({"choices": [choice], "novel": 1})

    async def stream(self, message):
        text = message.get("content") or ""
        yield event(message | {"content": ""})
        for at in range(0, len(text), 7):
            whole = event({"content": text[at : at + 7]})
            yield whole[:-3]
            yield whole[-3:]
        if message.get("hangs"):
            try:
                await asyncio.sleep(30)
            finally:
                self.cancelled += 1
        yield event({}, "stop") + "data: [DONE]\r\n\r\n"


@pytest.fixture(scope="session")
def _model():
    model = Model()
    with serving(model.app) as model.url:
        yield model


@pytest.fixture
def model(_model):
    _model.script.clear()
    _model.requests.clear()
    return _model


@pytest.fixture(scope="session")
def serve(pixie, servers, _model):
    """Start another server, which shares only the database and the loaded models."""

    @contextmanager
    def start(**changed):
        own = {"token": TOKEN, "upstream_url": f"{_model.url}/v1", "upstream_key": UPSTREAM_KEY}
        app = create_app(servers.model_copy(update=own | changed))
        app.state.pixie.services.encoder = pixie.services.encoder
        with serving(app) as url:
            yield url

    return start


@pytest.fixture(scope="session")
def url(serve):
    with serve() as url:
        yield url


@pytest.fixture(scope="session")
def web(url):
    headers = {"authorization": f"Bearer {TOKEN}"}
    with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as client:
        yield client


def address(chat):
    return "/pairs/" + "/".join(quote(name, safe="") for name in chat.key)


def stored(chat):
    """The pair's messages, as the database has them."""
    with chat.path.services.database.connect() as db:
        pair = pairs.load(db, pairs.require(db, chat.key))
        return [m.text for page in messages.in_pages(db, pair, None) for m in page]


def turns(*texts):
    """Texts alternate between the user and the character; a dict is taken as it is."""
    roles = (("user", "assistant")[at % 2] for at in count())
    return [t if isinstance(t, dict) else {"role": next(roles), "content": t} for t in texts]


class FrontEnd:
    def __init__(self, url, chat, model, transport, key=TOKEN):
        self.model = model
        self.client = openai.OpenAI(
            base_url=f"{url}{address(chat)}/v1", api_key=key, max_retries=0, http_client=transport
        )

    def create(self, *texts, **options):
        return self.client.chat.completions.create(model="tiny", messages=turns(*texts), **options)

    def send(self, *texts, gets=None, stream=False, **options):
        if gets is not None:
            self.model.script.append(gets)
        answer = self.create(*texts, stream=stream, **options)
        if stream:
            return "".join(chunk.choices[0].delta.content or "" for chunk in answer)
        return answer.choices[0].message.content

    def talk(self, *texts, before=()):
        """Say every other text, and get the one after it."""
        for at in range(1, len(texts), 2):
            self.send(*before, *texts[:at], gets=texts[at])


@pytest.fixture(scope="session")
def transport():
    with openai.DefaultHttpxClient(trust_env=False) as client:
        yield client


@pytest.fixture
def front(url, chat, model, transport):
    return FrontEnd(url, chat, model, transport)
