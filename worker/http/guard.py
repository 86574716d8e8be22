"""What every request passes before a route sees it: the token, the size limit and the address."""

from collections.abc import Collection
from hmac import compare_digest
from urllib.parse import unquote_to_bytes

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pixie.errors import InvalidInput, PixieError
from pixie.worker.http.errors import log_failure, response_to

MEGABYTES = 4  # holds the longest message, however it is escaped
_MEGABYTES_AT = {"/v1/chat/completions": 128}  # a long history, with its images
_PRIVATE = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_NO_TOKEN = (
    "Send Pixie's token as the API key, or as `Authorization: Bearer TOKEN`. "
    "It is PIXIE_TOKEN if that is set, and else in the file `token` in Pixie's home."
)


class Unauthorized(PixieError):
    pass


class Guard:
    def __init__(self, app: ASGIApp, token: str, public: Collection[str]) -> None:
        self._app = app
        self._token = token.encode()
        self._public = public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        begun = False

        async def privately(message: Message) -> None:
            nonlocal begun
            if message["type"] == "http.response.start":
                begun = True
                message["headers"] = [*message.get("headers", ()), *_PRIVATE]
            await send(message)

        try:
            app = self._refusal(scope) or self._app
            await app(scope, _limited(receive, _megabytes(scope)), privately)
        except ClientDisconnect:
            pass
        except Exception as error:
            # Left to the server, the error would be logged with its message.
            log_failure("A request failed", error)
            if not begun:
                failure = PixieError(f"Pixie failed ({type(error).__name__}). Its log says where.")
                await response_to(failure, 500)(scope, receive, privately)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if scope["path"] not in self._public and not self._has_token(headers):
            return response_to(Unauthorized(_NO_TOKEN), 401, {"www-authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > _megabytes(scope) * 2**20:
            return response_to(InvalidInput(_too_large(_megabytes(scope))), 413)
        try:
            scope["path"] = _routable(scope["raw_path"])
        except UnicodeDecodeError:
            return response_to(InvalidInput("The address must be percent-encoded UTF-8."), 400)
        return None

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        return compare_digest(given.strip().encode(), self._token) and scheme.lower() == "bearer"


def _routable(raw: bytes) -> str:
    """Decode a path, but for what would let an id pass for two of its segments."""
    segments = (unquote_to_bytes(segment).decode() for segment in raw.split(b"/"))
    return "/".join(segment.replace("%", "%25").replace("/", "%2F") for segment in segments)


def _megabytes(scope: Scope) -> int:
    return next((n for end, n in _MEGABYTES_AT.items() if scope["path"].endswith(end)), MEGABYTES)


def _too_large(megabytes: int) -> str:
    return f"A request to this address may have at most {megabytes} MiB."


def _limited(receive: Receive, megabytes: int) -> Receive:
    """A body that comes in chunks has stated no length."""
    left = megabytes * 2**20

    async def counted() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise HTTPException(413, _too_large(megabytes))
        return message

    return counted
