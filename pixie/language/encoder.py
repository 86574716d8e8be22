"""The built-in sentence encoder."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from pixie.errors import InvalidInput
from pixie.language.encoder_files import MEANING, encoder_folder
from pixie.text.reading import Reading, Vectors, unit
from pixie.text.sentences import split_sentences

WINDOW = 126  # the model reads 128 tokens, two of which mark the ends
BATCH_TOKENS = 320  # larger batches are no faster, and outgrow the processor's cache
FEWEST_TOKENS = 12  # that are worth a thread of their own
THREADS = min(os.cpu_count() or 1, 4)
_START, _END, _UNKNOWN = 0, 2, 3

Window = tuple[int, ...]


class Encoder:
    """Turns texts into unit vectors. Safe to share between threads, not across a fork."""

    name = MEANING.model
    width = 384

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._threads = ThreadPoolExecutor(THREADS, "pixie-encoder")

    @cached_property
    def _tokenizer(self) -> Any:
        import sentencepiece

        # SentencePiece gives the same tokens as the hub's fast tokenizer in a tenth of the memory.
        return sentencepiece.SentencePieceProcessor(
            model_file=str(self._folder / MEANING.tokenizer)
        )

    @cached_property
    def _model(self) -> Any:
        """Loaded on first use: most jobs only need the encoder's name."""
        import ctranslate2

        # A fifth faster, but CTranslate2 does not choose it: it slowed down the first such CPUs.
        if "AVX512_ICL" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
            os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")
        # Threads that split one batch spend more time waiting for each other than they save.
        return ctranslate2.Encoder(
            str(self._folder), compute_type="int8", inter_threads=THREADS, intra_threads=1
        )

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
        windows = [self._windows(text) for text in texts]
        batches = list(_batches({window for each in windows for window in each}))
        spread = self._threads.map if len(batches) > 1 else map
        found = spread(partial(_summed, self._model), batches)
        sums = {window: total for batch in found for window, total in batch}
        totals = [sum(sums[window] for window in each) for each in windows]
        return unit(np.array(totals, dtype=np.float32).reshape(len(texts), self.width))

    def _windows(self, text: str) -> list[Window]:
        # The model's ids are SentencePiece's moved up by one, with its own id for "unknown".
        ids = [piece + 1 if piece else _UNKNOWN for piece in self._tokenizer.encode(text)]
        starts = range(0, max(len(ids), 1), WINDOW)
        return [(_START, *ids[start : start + WINDOW], _END) for start in starts]


def _batches(windows: set[Window]) -> Iterator[list[Window]]:
    """Put windows of like length together. Even one message's are shared among the threads."""
    most = min(BATCH_TOKENS, max(FEWEST_TOKENS, sum(map(len, windows)) / THREADS))
    batch: list[Window] = []
    for window in sorted(windows, key=lambda each: (-len(each), each)):
        batch.append(window)
        if len(batch) * len(batch[0]) >= most:
            yield batch
            batch = []
    if batch:
        yield batch


def _summed(model: Any, batch: list[Window]) -> list[tuple[Window, Vectors]]:
    states = np.asarray(model.forward_batch(batch).last_hidden_state)
    return [(each, row[: len(each)].sum(axis=0)) for each, row in zip(batch, states, strict=True)]


@cache
def load_encoder(cache_folder: Path) -> Encoder:
    """Return this process's encoder, downloading it on first use."""
    return Encoder(encoder_folder(cache_folder))
