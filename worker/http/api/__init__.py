"""The HTTP API: one module for each part of a chat."""

from pixie.worker.http.api import (
    adaptation,
    character,
    data,
    installation,
    log,
    regulation,
    turns,
    views,
)

ROUTERS = [
    *(part.routes.router for part in (turns, character, views, regulation, adaptation, log, data)),
    installation.router,
]
