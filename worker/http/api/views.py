"""What Pixie knows of a pair."""

from pixie.turn.views import Views
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(Views, "Views")
routes.expose("GET /memories", Views.memories)
routes.expose("GET /profiles", Views.profiles)
