"""How a character adapts."""

from pixie.turn.adapting import Adapting
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(Adapting, "Adaptation")
routes.expose("GET /returned", Adapting.returned)
routes.expose("GET /superseded", Adapting.superseded)
routes.expose("POST /memories/{memory_id}/reinstate", Adapting.reinstate)
routes.expose("GET /gaps", Adapting.gaps)
routes.expose("GET /patterns", Adapting.patterns)
routes.expose("POST /events", Adapting.add_event)
routes.expose("GET /axes", Adapting.axes)
routes.expose("PATCH /axes", Adapting.set_axes)
routes.expose("PUT /observations/{turn_id}", Adapting.observe)
routes.expose("GET /experience", Adapting.experience)
routes.expose("DELETE /modulations/{modulation_id}", Adapting.remove_modulation)
routes.expose("GET /threads", Adapting.threads)
routes.expose("POST /threads", Adapting.split)
