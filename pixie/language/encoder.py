"""The built-in sentence encoder."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from pixie.errors import InvalidInput
from pixie.language.encoder_files import MODEL, TOKENIZER, encoder_folder
from pixie.text.reading import Reading, Vectors, unit
from pixie.text.sentences import split_sentences

WINDOW = 126  # the model reads 128 tokens, two of which mark the ends
BATCH = 32
_START, _END, _UNKNOWN = 0, 2, 3


class Encoder:
    """Turns texts into unit vectors. Safe to share between threads, not across a fork."""

    name = MODEL
    width = 384

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _tokenizer(self) -> Any:
        import sentencepiece

        # SentencePiece gives the same tokens as the hub's fast tokenizer in a tenth of the memory.
        return sentencepiece.SentencePieceProcessor(model_file=str(self._folder / TOKENIZER))

    @cached_property
    def _model(self) -> Any:
        """Loaded on first use: most jobs only need the encoder's name."""
        import ctranslate2

        return ctranslate2.Encoder(str(self._folder), compute_type="int8", intra_threads=1)

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """Embed each sentence of each text."""
        split = [tuple(split_sentences(text)) for text in texts]
        if not all(split):
            raise InvalidInput("An empty text cannot be embedded.")
        vectors = self.embed([sentence for sentences in split for sentence in sentences])
        bounds = pairwise(accumulate(map(len, split), initial=0))
        return [
            Reading.of(text, sentences, vectors[start:end])
            for text, sentences, (start, end) in zip(texts, split, bounds, strict=True)
        ]

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return one vector a text: the mean over its tokens, however many windows they fill."""
        windows = sorted(
            ((window, row) for row, text in enumerate(texts) for window in self._windows(text)),
            key=lambda item: len(item[0]),
        )
        sums = np.zeros((len(texts), self.width), dtype=np.float32)
        for start in range(0, len(windows), BATCH):
            batch = windows[start : start + BATCH]
            output = self._model.forward_batch([window for window, _ in batch])
            for states, (window, row) in zip(
                np.asarray(output.last_hidden_state), batch, strict=True
            ):
                sums[row] += states[: len(window)].sum(axis=0)
        return unit(sums)

    def _windows(self, text: str) -> list[list[int]]:
        # The model's ids are SentencePiece's moved up by one, with its own id for "unknown".
        ids = [piece + 1 if piece else _UNKNOWN for piece in self._tokenizer.encode(text)]
        starts = range(0, max(len(ids), 1), WINDOW)
        return [[_START, *ids[start : start + WINDOW], _END] for start in starts]


@cache
def load_encoder(cache_folder: Path) -> Encoder:
    """Return this process's encoder, downloading it on first use."""
    return Encoder(encoder_folder(cache_folder))
