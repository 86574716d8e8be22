"""Bringing a database up to this release's schema."""

from alembic import command
from alembic.config import Config
from alembic.script.revision import ResolutionError
from alembic.util import CommandError
from sqlalchemy.exc import DBAPIError

from pixie.errors import PixieError


def configuration(url: str) -> Config:
    config = Config(attributes={"url": url})
    config.set_main_option("script_location", "pixie:migrations")
    return config


def upgrade(url: str) -> None:
    try:
        command.upgrade(configuration(url), "head")
    except CommandError as error:
        if isinstance(error.__cause__, ResolutionError):
            raise PixieError(
                "This database was written by a newer release of Pixie. "
                "Upgrade Pixie; the data has not been touched."
            ) from None
        raise
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise PixieError(
            f"The database could not be migrated ({cause}). Pixie needs a database of its own, "
            "with the pgvector extension and the right to create tables."
        ) from None
