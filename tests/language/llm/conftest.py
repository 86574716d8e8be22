import os

import pytest

from pixie.language.llm.client import LanguageModel
from tests.stand_in import MODEL, StandIn


@pytest.fixture
def server():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def model(server):
    return LanguageModel(server.url, MODEL, window=4096, timeout=30)


@pytest.fixture
def real_model():
    name, url = os.environ.get("PIXIE_TEST_MODEL"), os.environ.get("PIXIE_OLLAMA_URL")
    if not name:
        pytest.skip("set PIXIE_TEST_MODEL and PIXIE_OLLAMA_URL to run a real model")
    assert url, "PIXIE_OLLAMA_URL must name the server that has PIXIE_TEST_MODEL"
    threads = int(os.environ.get("PIXIE_TEST_THREADS", 0)) or None
    return LanguageModel(url, name, window=4096, threads=threads)
