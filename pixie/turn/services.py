"""The connections and models of one process."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from pixie.home import Home
from pixie.settings import Settings
from pixie.store.database import Database
from pixie.store.markers import Markers

if TYPE_CHECKING:
    from pixie.language.encoder import Encoder
    from pixie.language.perception import Perceiver
    from pixie.memory.thresholds import Thresholds
    from pixie.text.reading import Reading
    from pixie.turn.embedders import Embedders

OLLAMA_URL = "http://127.0.0.1:11434"


class Services:
    """Models load on first use. Nothing here may cross a fork."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.home = Home(settings)
        self.database = Database(self.home.database_url)
        self.markers = Markers(self.home.redis_url)
        self._readers = ThreadPoolExecutor(thread_name_prefix="pixie-reader")

    @property
    def ollama_url(self) -> str:
        return self.home.ollama_url or OLLAMA_URL

    @cached_property
    def encoder(self) -> "Encoder":
        from pixie.language.encoder import load_encoder

        return load_encoder(self.settings.cache)

    @cached_property
    def subject_encoder(self) -> "Encoder":
        from pixie.language.subject_encoder import load_subject_encoder

        return load_subject_encoder(self.settings.cache)

    @cached_property
    def perceiver(self) -> "Perceiver":
        from pixie.language.perception import load_perceiver

        return load_perceiver()

    @cached_property
    def thresholds(self) -> "Thresholds":
        """Those of the built-in encoder. Memory vectors go by their pair's embedder."""
        from pixie.memory.thresholds import BUILT_IN

        return BUILT_IN

    @cached_property
    def embedders(self) -> "Embedders":
        from pixie.turn.embedders import Embedders

        return Embedders(self)

    def start_reading(self, text: str) -> "Future[Reading]":
        """The encoder is most of a turn, and frees the interpreter to do the rest meanwhile."""
        return self._readers.submit(lambda: self.encoder.read([text])[0])

    def close(self) -> None:
        if "embedders" in vars(self):
            self.embedders.close()
        self._readers.shutdown()
        self.markers.close()
        self.database.close()
