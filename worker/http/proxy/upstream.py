"""The server that writes the replies."""

import json
import re
from functools import cached_property

import httpx

from pixie.errors import PixieError
from pixie.home import Home
from pixie.worker.http.proxy.front_ends import Json
from pixie.worker.stack.model_server import STANDARD_PORT

# A model on a CPU may think for many minutes. The front end decides how long to wait.
_TIMEOUT = httpx.Timeout(None, connect=10)
_PASSED_ON = ("content-type", "retry-after", "x-request-id", "x-ratelimit-", "x-should-retry")
_ABOUT_ROLES = re.compile(
    rb"system (message|role|prompt)|role\W{1,4}system|roles must alternate|unexpected role",
    re.IGNORECASE,
)


class UpstreamDown(PixieError):
    def __init__(self, error: httpx.HTTPError) -> None:
        super().__init__(
            f"The model server did not answer ({type(error).__name__}). "
            "Start it, or set PIXIE_UPSTREAM_URL to its base URL, which usually ends in /v1."
        )


class Upstream:
    def __init__(self, home: Home) -> None:
        self._home = home
        self.leading_system_only: set[str] = set()  # models, as far as they have shown it

    @property
    def url(self) -> str:
        """Read anew each time: `pixie up` may choose an Ollama after this process has started."""
        if chosen := self._home.settings.upstream_url:
            return chosen.rstrip("/")
        return f"{(self._home.ollama_url or f'http://127.0.0.1:{STANDARD_PORT}').rstrip('/')}/v1"

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        key = self._home.settings.upstream_key
        return httpx.AsyncClient(
            headers={"authorization": f"Bearer {key}"} if key else {},
            timeout=_TIMEOUT,
            limits=httpx.Limits(max_connections=None),
            # A proxy from the environment must not get to see talk with a local model.
            trust_env=self.url.startswith("https:"),
        )

    async def open(self, path: str, body: Json | None = None) -> httpx.Response:
        """Return once the headers are in. None of the caller's own headers is sent."""
        request = self._client.build_request(
            "GET" if body is None else "POST",
            f"{self.url}/{path}",
            content=None if body is None else json.dumps(body),
            headers={"content-type": "application/json"},
        )
        return await self._client.send(request, stream=True)

    async def aclose(self) -> None:
        await self._client.aclose()


def passed_on(answer: httpx.Response) -> dict[str, str]:
    return {name: value for name, value in answer.headers.items() if name.startswith(_PASSED_ON)}


async def refuses_roles(answer: httpx.Response) -> bool:
    """Whether the model's chat template has turned down the order of the messages."""
    return answer.status_code in (400, 422, 500) and bool(_ABOUT_ROLES.search(await answer.aread()))
