import pytest
import redis

from pixie import Pixie
from pixie.store.database import sql
from pixie.store.migrate import upgrade
from tests.worker.support import separate


@pytest.fixture(scope="session")
def _separate_library(servers):
    with Pixie(separate(servers, "alone", 1)) as library:
        upgrade(library.services.home.database_url)
        yield library


@pytest.fixture
def alone(_separate_library):
    """The library on an empty database and broker with no workers, for what concerns all pairs."""
    services = _separate_library.services
    with services.database.connect() as db:
        sql(db, "DELETE FROM pairs")
        sql(db, "DELETE FROM jobs")
    with redis.Redis.from_url(services.home.redis_url) as broker:
        broker.flushdb()
    return _separate_library


@pytest.fixture
def services(alone):
    return alone.services


@pytest.fixture
def chat(alone):
    return alone.pair("ana", "nova")
