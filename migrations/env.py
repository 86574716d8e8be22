"""Alembic's entry point."""

from alembic import context
from sqlalchemy import text

from pixie.home import Home
from pixie.settings import Settings
from pixie.store.database import Database
from pixie.store.tables import metadata

MIGRATION_LOCK = 0x70697869

database = Database(context.config.attributes.get("url") or Home(Settings.load()).database_url)
try:
    with database.transaction() as db:
        # Alembic takes no lock of its own, and two upgrades would both read the old version.
        db.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
        db.execute(text("SET LOCAL lock_timeout = '60s'"))
        context.configure(connection=db, target_metadata=metadata)
        context.run_migrations()
finally:
    database.close()
