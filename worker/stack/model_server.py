"""Which Ollama serves the model: the one configured, the user's own, or one of Pixie's."""

import os
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from pixie.errors import InvalidInput
from pixie.home import Home
from pixie.worker.stack import ports
from pixie.worker.stack.launch import Service
from pixie.worker.stack.programs import install_ollama
from pixie.worker.stack.supervisor import MODELS, Supervisor
from pixie.worker.stack.workers import BACKGROUND_NICENESS

STANDARD_PORT = 11434


@dataclass(frozen=True)
class ModelServer:
    url: str
    services: tuple[Service, ...] = ()

    def provide(self, model: str, supervisor: Supervisor) -> str:
        """Have the server running with the model in it, and return the model's name there."""
        from pixie.language.models import ensure_model

        if self.services:
            supervisor.start_group(MODELS)
            supervisor.wait_until(partial(_is_ollama, self.url), "ollama")
        return ensure_model(self.url, model, supervisor.home.settings.cache)


def choose_model_server(home: Home) -> ModelServer:
    if home.settings.ollama_url:
        return ModelServer(home.settings.ollama_url)
    if _is_ollama(own := users_ollama_url()):
        return ModelServer(own)
    [port] = ports.free_ports(1)
    return ModelServer(ports.url(ports.LOOPBACK, port), (_ollama(home, port),))


def users_ollama_url() -> str:
    """Read OLLAMA_HOST as Ollama does: every part of it may be left out."""
    given = os.environ.get("OLLAMA_HOST", "").strip()
    if "://" in given:
        return given.rstrip("/")
    try:
        parts = urlsplit(f"//{given}")
        return ports.url(parts.hostname or ports.LOOPBACK, parts.port or STANDARD_PORT)
    except ValueError:
        raise InvalidInput("OLLAMA_HOST is no address. Write it as HOST:PORT.") from None


def _is_ollama(url: str) -> bool:
    return ports.answers(f"{url}/api/version")


def _ollama(home: Home, port: int) -> Service:
    folder = str(home.folder("ollama"))
    environment = {
        "HOME": folder,  # It writes a key there.
        "OLLAMA_HOST": f"{ports.LOOPBACK}:{port}",
        "OLLAMA_MODELS": str(home.settings.cache / "models" / "ollama"),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_DEBUG": "0",  # Debug logs hold prompts.
    }
    command = [str(install_ollama(home.settings.cache)), "serve"]
    return Service("ollama", command, folder, environment, BACKGROUND_NICENESS)
