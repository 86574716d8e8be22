"""The turn path's door over HTTP."""

from pixie.turn.chat import Chat
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(Chat, "Turns")
routes.expose("POST /listen", Chat.listen)
routes.expose("POST /replied", Chat.replied)
routes.expose("POST /spoke", Chat.spoke)
routes.expose("POST /recall", Chat.recall)
routes.expose("POST /review", Chat.review, turn=str)
routes.expose("POST /pipeline_search", Chat.pipeline_search)
