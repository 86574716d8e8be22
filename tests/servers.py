"""Fixtures with real servers, started by the code that `pixie up` uses."""

import pytest

from pixie.settings import Settings
from pixie.worker.stack.lifecycle import servers_only


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """The settings of a home in which PostgreSQL and Redis run, with no schema yet."""
    settings = Settings(home=tmp_path_factory.mktemp("servers"), database_url=None, redis_url=None)
    with servers_only(settings):
        yield settings
