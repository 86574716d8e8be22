"""The HTTP application."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from fastapi import FastAPI, Security
from fastapi.security import HTTPBearer
from prometheus_client import CollectorRegistry

from pixie.settings import Settings
from pixie.turn.chat import Pixie
from pixie.worker.http import api, inspector, metrics
from pixie.worker.http.errors import PROBLEMS, answer_errors
from pixie.worker.http.guard import Guard
from pixie.worker.http.proxy import routes as proxy
from pixie.worker.http.proxy.upstream import Upstream

PUBLIC = {"/health", *inspector.FILES}  # The guard asks for the token everywhere else.
_DOCUMENTED_TOKEN = Security(HTTPBearer(auto_error=False))


def create_app(settings: Settings | None = None) -> FastAPI:
    # FastAPI's own documentation pages load scripts from elsewhere.
    app = FastAPI(
        title="Pixie", docs_url=None, redoc_url=None, redirect_slashes=False, lifespan=_lifespan
    )
    app.state.pixie = pixie = Pixie(settings)
    app.state.upstream = Upstream(pixie.services.home)
    app.state.metrics = registry = CollectorRegistry()
    registry.register(metrics.Backlog(pixie.services.database))

    app.add_api_route("/health", health, tags=["Installation"])
    app.include_router(inspector.router)
    for router in (proxy.router, *api.ROUTERS, metrics.router):
        app.include_router(router, dependencies=[_DOCUMENTED_TOKEN], responses=PROBLEMS)
    answer_errors(app)
    app.add_middleware(Guard, token=pixie.services.home.token, public=PUBLIC)
    app.add_middleware(metrics.Timing, registry=registry)
    return app


async def health() -> dict[str, str]:
    """Whether this process answers. It does even while the database is down."""
    return {"status": "ok"}


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    with app.state.pixie:
        async with aclosing(app.state.upstream):
            yield
