"""The HTTP API: one module for each part of a chat."""

from pixie.worker.http.api import (
    adaptation,
    character,
    data,
    inspecting,
    installation,
    log,
    regulation,
    turns,
    views,
)

_PARTS = (turns, character, views, inspecting, regulation, adaptation, log, data)
ROUTERS = [*(part.routes.router for part in _PARTS), installation.router]
