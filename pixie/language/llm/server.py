"""Reaching an Ollama server, and telling an outage from a request that it will never take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus

import httpx
import ollama

from pixie.errors import PixieError, Unavailable

CONNECT_SECONDS = 5.0
_ABOUT_THE_REQUEST = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)


class Rejected(PixieError):
    """The server is well and will not take this request. Waiting does not help."""


def connect(
    url: str, *, silence: float, on_request: Callable[[httpx.Request], None] = lambda request: None
) -> ollama.Client:
    """Return a client that gives up after `silence` seconds without a byte."""
    timeout = httpx.Timeout(silence, connect=CONNECT_SECONDS)
    return ollama.Client(url, timeout=timeout, event_hooks={"request": [on_request]})


@contextmanager
def plain_errors(model: str) -> Iterator[None]:
    """Raise Pixie's own errors, without the server's words, which may quote a message."""
    try:
        yield
    except ollama.ResponseError as error:
        raise _explained(error.status_code, model) from None
    except httpx.TimeoutException:
        raise Unavailable(f"Ollama did not answer in time for {model}. Check its load.") from None
    except (httpx.HTTPError, ConnectionError):
        raise Unavailable("Ollama cannot be reached. Start it, or set PIXIE_OLLAMA_URL.") from None
    except ValueError:
        raise Unavailable("The server does not answer like Ollama. Check its address.") from None


def _explained(status: int, model: str) -> PixieError:
    if status == HTTPStatus.NOT_FOUND:
        return Unavailable(f"Ollama has no model {model}. Fetch it with `pixie up --model NAME`.")
    if status in _ABOUT_THE_REQUEST:
        return Rejected(f"Ollama refused a request for {model} (status {status}). See its log.")
    cause = f"status {status}" if status > 0 else "an error in mid-answer"
    return Unavailable(f"Ollama failed to run {model} ({cause}). See its log.")
