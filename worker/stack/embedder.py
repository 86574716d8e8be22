"""Noticing at start-up that another embedder is wanted."""

from contextlib import closing
from datetime import UTC, datetime

from pixie.settings import Settings
from pixie.store import embedding
from pixie.turn.services import Services


def adopt_embedder(settings: Settings) -> None:
    """Refuse a model that cannot be calibrated, and have the workers move all pairs otherwise."""
    with closing(Services(settings)) as services:
        wanted = services.embedders.wanted
        if services.home.embedder:
            services.embedders.calibrated(wanted)
        with services.database.transaction() as db:
            embedding.request_changes(db, wanted, datetime.now(UTC))
