import pytest
import redis

from pixie import Pixie
from pixie.store.database import sql
from pixie.store.migrate import upgrade
from pixie.worker.config import celery_app
from tests.library import new_chat
from tests.stack.support import eventually
from tests.worker.support import SAID, separate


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


@pytest.fixture(scope="session")
def call(stack):
    with celery_app(stack) as app:
        yield lambda name, *args, **kwargs: app.send_task(f"pixie.{name}", args, kwargs).get(90)


@pytest.fixture(scope="session")
def talked(stack, call):
    """A pair that has talked through the queue, once the workers are done with it."""
    library = Pixie(stack)
    chat = new_chat(library)
    turn = call("listen", *chat.key, SAID, id="m1")
    call("replied", *chat.key, turn["id"], "Do you miss her?")
    eventually(lambda: any(each.text for each in chat.views.profiles()["user"].values()))
    with library:
        yield chat
