import freezegun
import pytest
from hypothesis import settings

from pixie.language.encoder import load_encoder
from pixie.settings import Settings

pytest_plugins = ["tests.servers", "tests.library"]

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")
# Servers run in threads of this process, and a timer set on a frozen clock would never fire.
freezegun.configure(extend_ignore_list=["asyncio"])


def pytest_addoption(parser):
    parser.addoption("--emotion-cases", help="a JSON Lines file of emotion reference cases")


@pytest.fixture(scope="session")
def encoder():
    return load_encoder(Settings().cache)
