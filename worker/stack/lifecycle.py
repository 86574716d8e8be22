"""Starting and stopping a home's stack."""

from collections.abc import Iterator
from contextlib import contextmanager

from pixie.home import Home
from pixie.settings import Settings
from pixie.worker.stack.servers import await_servers, local_servers
from pixie.worker.stack.supervisor import SERVERS, Supervisor


@contextmanager
def servers_only(settings: Settings) -> Iterator[None]:
    """Run PostgreSQL and Redis, with no migrations and no workers."""
    home = Home(settings)
    supervisor = Supervisor(home)
    try:
        supervisor.start({SERVERS: local_servers(home)})
        await_servers(supervisor)
        yield
    finally:
        supervisor.stop()
