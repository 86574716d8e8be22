"""What routes are handed."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Path, Request
from pydantic import AfterValidator

from pixie.turn.chat import Chat, Pixie

PAIR = "/pairs/{user}/{character}"

# The guard leaves slashes and per cent signs escaped until the route has been found.
PathId = Annotated[str, Path(), AfterValidator(lambda escaped: unquote(escaped))]


async def _pixie(request: Request) -> Pixie:
    pixie: Pixie = request.app.state.pixie
    return pixie


ThePixie = Annotated[Pixie, Depends(_pixie)]


async def _chat(pixie: ThePixie, user: PathId, character: PathId) -> Chat:
    return pixie.pair(user, character)


PairChat = Annotated[Chat, Depends(_chat)]
