"""An Ollama embedding model in place of the built-in encoder."""

from collections.abc import Sequence

import numpy as np

from pixie.errors import Unavailable
from pixie.language.encoder import Encoder
from pixie.language.llm.server import Rejected, connect, plain_errors
from pixie.language.models import ollama_name
from pixie.text.reading import Vectors, unit

BATCH = 32
TIMEOUT_SECONDS = 120.0  # allows for a cold start
ALWAYS_FITS = 32  # characters; a refusal of so few is not about their length


class OllamaEncoder(Encoder):
    """Turns texts into unit vectors. Making one asks the server for the model's width."""

    def __init__(self, url: str, model: str, *, timeout: float = TIMEOUT_SECONDS) -> None:
        # The built-in model is not loaded: only its way of reading by sentences is inherited.
        self.name = f"ollama:{model}"
        self._model = ollama_name(model)
        self._client = connect(url, silence=timeout)
        self.width = len(self._request(["width"])[0])

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one vector a text. One that is too long for the model is read in parts."""
        vectors = np.empty((len(texts), self.width), dtype=np.float32)
        for start in range(0, len(texts), BATCH):
            vectors[start : start + BATCH] = self._embed(texts[start : start + BATCH])
        return vectors

    def _embed(self, texts: Sequence[str]) -> Vectors:
        try:
            return self._checked(self._request(texts))
        except Rejected:
            if len(texts) > 1:
                middle = len(texts) // 2
                return np.vstack([self._embed(texts[:middle]), self._embed(texts[middle:])])
            if len(texts[0]) <= ALWAYS_FITS:
                raise
        halves = _halves(texts[0])
        weights = np.array([[len(half) for half in halves]], dtype=np.float32)
        return unit(weights @ np.vstack([self._embed([half]) for half in halves]))

    def _request(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        with plain_errors(self._model):
            rows = self._client.embed(self._model, list(texts), truncate=False).embeddings
        if len(rows) != len(texts) or not all(rows):
            raise self._faulty("a wrong number of vectors")
        return rows

    def _checked(self, rows: Sequence[Sequence[float]]) -> Vectors:
        if any(len(row) != self.width for row in rows):
            raise self._faulty(f"vectors that are not {self.width} wide")
        vectors = np.array(rows, dtype=np.float32)
        if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            raise self._faulty("a vector that is zero or not a number")
        return unit(vectors)

    def _faulty(self, what: str) -> Unavailable:
        return Unavailable(f"{self._model} returned {what}. Check that it is an embedding model.")


def _halves(text: str) -> tuple[str, str]:
    """Cut at a space near the middle, or at the middle in a script without spaces."""
    middle = len(text) // 2
    space = text.rfind(" ", middle // 2, middle + 1)
    cut = space if space > 0 else middle
    return text[:cut], text[cut:]
