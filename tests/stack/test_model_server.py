import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pixie.errors import InvalidInput
from pixie.home import Home
from pixie.worker.stack import model_server, ports
from pixie.worker.stack.model_server import choose_model_server, users_ollama_url
from tests.servers import isolated_settings


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path == "/api/version" else 404)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def users_own(monkeypatch):
    with HTTPServer((ports.LOOPBACK, 0), StandIn) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("OLLAMA_HOST", f"{ports.LOOPBACK}:{server.server_port}")
        yield ports.url(ports.LOOPBACK, server.server_port)
        server.shutdown()


def chosen(path, **settings):
    return choose_model_server(Home(isolated_settings(home=path, **settings)))


def test_a_configured_server_wins_over_the_users_own(tmp_path, users_own):
    server = chosen(tmp_path, ollama_url="http://gpu.invalid")

    assert (server.url, server.services) == ("http://gpu.invalid", ())


def test_the_users_own_server_is_used_when_it_answers(tmp_path, users_own):
    server = chosen(tmp_path)

    assert (server.url, server.services) == (users_own, ())


def test_otherwise_pixie_runs_one_on_loopback_with_models_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", f"{ports.LOOPBACK}:{ports.free_ports(1)[0]}")
    monkeypatch.setattr(model_server, "install_ollama", lambda cache: cache / "ollama")

    server = chosen(tmp_path / "home", cache=tmp_path / "cache")

    [service] = server.services
    assert server.url == f"http://{service.environment['OLLAMA_HOST']}"
    assert server.url.startswith("http://127.0.0.1:")
    assert service.environment["OLLAMA_MODELS"].startswith(str(tmp_path / "cache"))


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8000", "http://127.0.0.1:8000"),
        ("[::]:8000", "http://[::1]:8000"),
        ("https://gpu.invalid/", "https://gpu.invalid"),
    ],
)
def test_ollama_host_is_read_in_all_its_forms(monkeypatch, given, url):
    monkeypatch.setenv("OLLAMA_HOST", given)

    assert users_ollama_url() == url


def test_an_ollama_host_that_is_no_address_is_named(monkeypatch):
    monkeypatch.setenv("OLLAMA_HOST", "gpu:many")

    with pytest.raises(InvalidInput, match="OLLAMA_HOST"):
        users_ollama_url()
