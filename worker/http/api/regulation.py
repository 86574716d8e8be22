"""Resolutions, directives and initiatives."""

from pixie.turn.regulating import Regulating
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(Regulating, "Self-regulation")
routes.expose("GET /resolutions", Regulating.resolutions)
routes.expose("DELETE /resolutions/{resolution_id}", Regulating.end_resolution)
routes.expose("GET /directives", Regulating.directives)
routes.expose("DELETE /directives/{directive_id}", Regulating.remove_directive)
routes.expose("GET /forces", Regulating.forces)
routes.expose("PUT /forces/{force}", Regulating.switch_force)
routes.expose("GET /topics", Regulating.topics)
routes.expose("POST /topics", Regulating.add_topic)
routes.expose("GET /initiatives", Regulating.initiatives)
routes.expose("POST /initiatives/{topic_id}/claim", Regulating.claim)
routes.expose("POST /initiatives/{topic_id}/report", Regulating.report)
