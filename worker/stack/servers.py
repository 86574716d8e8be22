"""PostgreSQL and Redis: the home's own, or the operator's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pixie.errors import Unavailable
from pixie.home import Home
from pixie.worker.stack import postgres
from pixie.worker.stack.launch import Service
from pixie.worker.stack.programs import install_servers
from pixie.worker.stack.supervisor import Supervisor

CONNECT_SECONDS = 5


def local_servers(home: Home) -> list[Service]:
    """Install and describe the servers for which the operator has given no URL."""
    settings = home.settings
    wanted = ((postgres.service, settings.database_url), (_redis, settings.redis_url))
    return [describe(home, install_servers(settings.cache)) for describe, url in wanted if not url]


def _redis(home: Home, programs: Path) -> Service:
    options = {
        "port": "0",
        "unixsocket": "redis.sock",
        "unixsocketperm": "600",
        "save": "",  # Everything in it can be rebuilt from PostgreSQL.
        "maxmemory-policy": "noeviction",
        "set-proc-title": "no",  # A title would overwrite the mark.
        "crash-log-enabled": "no",  # It quotes the last command.
    }
    arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
    return Service(
        "redis",
        [str(programs / "redis-server"), *arguments],
        folder=str(home.folder("redis")),
        environment={"LC_ALL": "C"},
    )


def await_servers(supervisor: Supervisor) -> None:
    """Wait for the local servers; the operator's must answer at once."""
    home = supervisor.home
    checks = (
        ("postgres", _postgres_problem, "PIXIE_DATABASE_URL", home.settings.database_url),
        ("redis", _redis_problem, "PIXIE_REDIS_URL", home.settings.redis_url),
    )
    for name, problem_of, variable, url in checks:
        if not url:
            supervisor.wait_until(partial(_is_fine, problem_of, home), name)
        elif problem := problem_of(home):
            raise Unavailable(
                f"The server in {variable} cannot be used ({problem}). Start it, correct the URL, "
                "or unset the variable to let Pixie run its own."
            )


def _is_fine(problem_of: Callable[[Home], str | None], home: Home) -> bool:
    return problem_of(home) is None


def libpq_url(home: Home) -> str:
    return home.database_url.replace("+psycopg", "", 1)


def _postgres_problem(home: Home) -> str | None:
    import psycopg

    try:
        psycopg.connect(libpq_url(home), connect_timeout=CONNECT_SECONDS).close()
    except psycopg.ProgrammingError:
        return "the URL is malformed"  # The driver's message would quote the password.
    except psycopg.OperationalError as error:
        return str(error).partition("\n")[0]
    return None


def _redis_problem(home: Home) -> str | None:
    import redis

    try:
        with redis.Redis.from_url(home.redis_url, socket_timeout=CONNECT_SECONDS) as client:
            client.ping()
    except ValueError:
        return "the URL is malformed"
    except redis.RedisError as error:
        return str(error)
    return None
