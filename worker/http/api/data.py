"""The user's say over what is stored."""

from itertools import chain

from fastapi.responses import StreamingResponse

from pixie.turn.data import Data
from pixie.worker.http.api.exposing import PartRoutes
from pixie.worker.http.dependencies import PairChat

routes = PartRoutes(Data, "Data")
routes.expose("POST /messages/forget", Data.forget_messages)
routes.expose("DELETE /memories/{id}", Data.forget_memory)
routes.expose("PUT /memories/{id}", Data.correct_memory)
routes.expose("DELETE /data", Data.forget_all)


class JsonLines(StreamingResponse):
    media_type = "application/jsonl"


@routes.router.get("/data", response_class=JsonLines)
def export(chat: PairChat) -> JsonLines:
    """Everything about the pair, as `pixie export` writes it."""
    lines = chat.data.export()
    first = next(lines)  # An unknown pair must fail before the answer begins.
    return JsonLines(chain([first], lines))
