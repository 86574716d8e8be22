"""The encoders behind a process's memory vectors. Perception always uses the built-in one."""

import logging
import time
from typing import TYPE_CHECKING

import numpy as np

from pixie.errors import PixieError, Unavailable
from pixie.language.embedder import BUILT_IN, OLLAMA, Embedder
from pixie.language.encoder import Encoder
from pixie.text.reading import Reading

if TYPE_CHECKING:
    from pixie.language.ollama_encoder import OllamaEncoder
    from pixie.turn.services import Services

JOB_SECONDS = 60.0  # allows for a cold start
TURN_SECONDS = 3.0
REST_SECONDS = 15.0  # after a failure, turns do not try the server for this long

logger = logging.getLogger(__name__)


class Embedders:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._connected: dict[tuple[str, str, float], OllamaEncoder] = {}
        self._calibrated: dict[str, Embedder] = {}
        self._resting_until = 0.0

    @property
    def wanted(self) -> str:
        """The name of the configured embedder, to which every pair is moved in time."""
        model = self._services.home.embedder
        return f"{OLLAMA}{model}" if model else BUILT_IN.name

    def calibrated(self, name: str) -> Embedder:
        if name not in self._calibrated:
            self._calibrated[name] = Embedder.calibrated(self._named(name, JOB_SECONDS))
        return self._calibrated[name]

    def encoder(self, embedder: Embedder, timeout: float = JOB_SECONDS) -> Encoder:
        encoder = self._named(embedder.name, timeout)
        if encoder.width != embedder.width:
            raise Unavailable(
                f"{embedder.name} is no longer the model that the stored vectors came from. "
                "Restore it, or give the new one another name in PIXIE_EMBEDDER."
            )
        return encoder

    def cue(self, embedder: Embedder, reading: Reading) -> Reading:
        """Read a text as memory does. Zero vectors leave the search to its words alone."""
        if embedder.is_built_in:
            return reading
        if time.monotonic() >= self._resting_until:
            try:
                return self.encoder(embedder, TURN_SECONDS).read([reading.text])[0]
            except PixieError as error:
                logger.warning("Recall goes by words alone for now: %s", error)
                self._resting_until = time.monotonic() + REST_SECONDS
        nothing = np.zeros((len(reading.sentences), embedder.width), np.float32)
        return Reading(reading.text, reading.sentences, nothing, nothing[0])

    def _named(self, name: str, timeout: float) -> Encoder:
        if name == BUILT_IN.name:
            return self._services.encoder
        from pixie.language.ollama_encoder import OllamaEncoder

        key = url, _, _ = self._services.ollama_url, name, timeout
        if key not in self._connected:
            self._connected[key] = OllamaEncoder(url, name.removeprefix(OLLAMA), timeout=timeout)
        return self._connected[key]

    def close(self) -> None:
        for encoder in self._connected.values():
            encoder.close()
