from datetime import UTC, datetime

from pixie.agents.runner import JobFailed, perform
from pixie.home import Home
from pixie.store import backlog
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.worker.stack.servers import libpq_url
from tests.library import pair_id
from tests.stack.support import query

SECRET = "Zanzibar"
SAID = f"My sister Lena lives in {SECRET} and works there as a doctor."


def separate(servers, name, number):
    """Return settings with an empty database and a broker of their own, on the same servers."""
    home = Home(servers)
    query(servers, f"CREATE DATABASE {name}")
    urls = {
        "database_url": libpq_url(home).replace("@/pixie", f"@/{name}"),
        "redis_url": f"{home.redis_url}?db={number}",
    }
    return servers.model_copy(update=urls | {"home": servers.home / name})


def execute(services, statement, **values):
    with services.database.connect() as db:
        result = sql(db, statement, **values)
        return result.all() if result.returns_rows else None


def pending(services):
    with services.database.connect() as db:
        return backlog.pending(db, datetime.now(UTC))


def parked(services):
    with services.database.connect() as db:
        return backlog.parked(db)


def skip_pauses(services):
    execute(services, "UPDATE work SET due_at = now() - interval '1s' WHERE error IS NOT NULL")


def persevere(chat):
    """Do a pair's work, through failures and pauses, and return the errors that tasks raised."""
    services, pair, errors = chat.path.services, pair_id(chat), []
    for _ in range(100):
        if not pending(services).count:
            return errors
        skip_pauses(services)
        for job in Job:
            try:
                perform(services, job, pair)
            except JobFailed as error:
                errors.append(error)
    raise AssertionError("The work never ended.")
