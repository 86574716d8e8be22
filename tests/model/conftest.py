import pytest

from pixie import Pixie
from tests.library import new_chat
from tests.stand_in import MODEL, StandIn


@pytest.fixture
def server():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def configured(pixie, servers, server):
    """Open the library with other settings, on the database that `pixie` uses."""
    opened = []

    def open_library(**settings):
        usual = {"ollama_url": server.url, "ollama_shared": False}
        opened.append(Pixie(servers.model_copy(update=usual | settings)))
        return opened[-1]

    yield open_library
    for library in opened:
        library.close()


@pytest.fixture
def chat(configured):
    return new_chat(configured(model=MODEL))
