"""Telling a server that thinks from one that hangs. Both are silent, the former for minutes."""

import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from threading import Event, Thread
from typing import Any

import httpx
import ollama

from pixie.errors import PixieError, Unavailable
from pixie.language.llm.server import connect, plain_errors

LOOK_SECONDS = 10.0
LOOKS = 3  # in a row that find no sign of work


class Watch:
    """Cuts a call off when the server neither answers it nor reports a running model."""

    def __init__(self, url: str, model: str) -> None:
        self._url, self._model = url, model
        self._sockets: list[socket.socket] = []
        self._heard, self._ended = Event(), Event()
        self._cut = False

    def heard(self) -> None:
        self._heard.set()

    @contextmanager
    def client(self, *, silence: float) -> Iterator[ollama.Client]:
        Thread(target=self._watch, name="pixie-model-watch", daemon=True).start()
        try:
            with connect(self._url, silence=silence, on_request=self._trace) as client:
                yield client
        finally:
            self._ended.set()
            if self._cut:
                raise Unavailable(f"Ollama has stopped working on {self._model}. See its log.")

    def _trace(self, request: httpx.Request) -> None:
        def note(event: str, details: Mapping[str, Any]) -> None:
            if event.endswith(("connect_tcp.complete", "start_tls.complete")):
                self._sockets.append(details["return_value"].get_extra_info("socket"))

        request.extensions["trace"] = note

    def _watch(self) -> None:
        idle = 0
        while idle < LOOKS:
            if self._ended.wait(LOOK_SECONDS):
                return
            idle = 0 if self._heard.is_set() or self._is_at_work() else idle + 1
            self._heard.clear()
        self._cut = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)  # which, unlike closing, wakes its reader

    def _is_at_work(self) -> bool:
        """Any model counts: the call may be queued behind another one's."""
        with (
            suppress(PixieError),
            plain_errors(self._model),
            connect(self._url, silence=LOOK_SECONDS / 2) as client,
        ):
            return bool(client.ps().models)
        return False
