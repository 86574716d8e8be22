"""The paged and summed-up views that the inspector reads."""

from pixie.turn.inspecting import Inspecting
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(Inspecting, "Inspecting")
routes.expose("GET /overview", Inspecting.overview)
routes.expose("GET /profiles/{actor}/{facet}/messages", Inspecting.profile_messages)
routes.expose("GET /memory-search", Inspecting.search_memories)
routes.expose("GET /memories/{id}", Inspecting.memory)
routes.expose("GET /memories/{id}/messages", Inspecting.memory_messages)
routes.expose("GET /mood", Inspecting.mood)
routes.expose("GET /resolutions/{resolution_id}/messages", Inspecting.resolution_messages)
routes.expose("GET /last-reply", Inspecting.last_reply)
