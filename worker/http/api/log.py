"""The pipeline log."""

from pixie.turn.pipeline import PipelineLog
from pixie.worker.http.api.exposing import PartRoutes

routes = PartRoutes(PipelineLog, "Pipeline log")
routes.expose("GET /log", PipelineLog.search)
routes.expose("POST /log", PipelineLog.write)
