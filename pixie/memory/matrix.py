"""Vectors by key, for exact search."""

from collections.abc import Iterator

import numpy as np

from pixie.text.reading import Vectors

FIRST_LOOK = 32


class Matrix:
    """Rows can be added in amortised constant time, and are never removed."""

    def __init__(self) -> None:
        self._keys: list[int] = []
        self._rows: dict[int, int] = {}
        self._vectors = np.zeros((0, 0), dtype=np.float32)

    @property
    def nbytes(self) -> int:
        return self._vectors.nbytes

    def __getitem__(self, key: int) -> Vectors:
        vector: Vectors = self._vectors[self._rows[key]]
        return vector

    def add(self, key: int, vector: Vectors) -> None:
        if key in self._rows:
            return
        size = len(self._keys)
        if size == len(self._vectors):
            self._vectors = np.resize(self._vectors, (size + size // 2 + 8, len(vector)))
        self._vectors[size] = vector
        self._rows[key] = size
        self._keys.append(key)

    def nearest(self, query: Vectors, *, above: float) -> Iterator[tuple[int, float]]:
        """Yield keys with their cosine, closest first, sorting no more than is asked for."""
        if not self._keys:
            return
        # `@` would wake BLAS's threads, which then spin on the cores that the encoder needs.
        cosines = np.vecdot(self._vectors[: len(self._keys)], query)
        rows = np.flatnonzero(cosines >= above)
        parts = [rows]
        if len(rows) > FIRST_LOOK:
            rows = rows[np.argpartition(-cosines[rows], FIRST_LOOK)]
            parts = [rows[:FIRST_LOOK], rows[FIRST_LOOK:]]
        for part in parts:
            for row in part[np.lexsort((part, -cosines[part]))].tolist():
                yield self._keys[row], float(cosines[row])
