"""What must be done once before workers start, where `pixie up` is not the one to start them."""

import sys

from pixie.errors import InvalidInput, PixieError
from pixie.home import Home
from pixie.language.encoder_files import fetch_encoders
from pixie.language.models import ensure_model
from pixie.settings import Settings
from pixie.store.migrate import upgrade
from pixie.worker.stack.embedder import adopt_embedder


def prepare(settings: Settings) -> None:
    upgrade(Home(settings).database_url)
    fetch_encoders(settings.cache)
    for model in filter(None, (settings.model, settings.embedder)):
        if not settings.ollama_url:
            raise InvalidInput(f"The model {model} needs a server. Set PIXIE_OLLAMA_URL.")
        ensure_model(settings.ollama_url, model, settings.cache)
    adopt_embedder(settings)


if __name__ == "__main__":
    try:
        prepare(Settings.load())
    except PixieError as error:
        sys.exit(str(error))
