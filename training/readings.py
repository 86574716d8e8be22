"""Embedding the corpora takes minutes, so their vectors are kept between runs."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from pixie.language.encoder import load_encoder
from pixie.settings import Settings
from pixie.text.reading import Reading
from pixie.text.sentences import split_sentences


class Reader:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        with closing(sqlite3.connect(cache)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (sentence PRIMARY KEY, vector)")
            rows = db.execute("SELECT sentence, vector FROM vectors")
            self._vectors = {sentence: np.frombuffer(blob, np.float32) for sentence, blob in rows}

    def read(self, texts: Sequence[str]) -> list[Reading]:
        split = [tuple(split_sentences(text)) for text in texts]
        if new := sorted({s for sentences in split for s in sentences if s not in self._vectors}):
            self._embed(new)
        return [
            Reading.of(text, sentences, np.stack([self._vectors[s] for s in sentences]))
            for text, sentences in zip(texts, split, strict=True)
        ]

    def _embed(self, sentences: list[str]) -> None:
        vectors = load_encoder(Settings().cache).embed(sentences)
        self._vectors.update(zip(sentences, vectors, strict=True))
        with closing(sqlite3.connect(self._cache)) as db, db:
            rows = zip(sentences, map(np.ndarray.tobytes, vectors), strict=True)
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
