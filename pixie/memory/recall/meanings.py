"""The sentence vectors of a pair, kept small and scanned fast."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixie.memory.centre import Centre
from pixie.memory.recall.lens import Lens
from pixie.memory.recall.rows import Indices, Rows, Scores, best
from pixie.memory.recall.wording import is_pleasantry, is_question
from pixie.text.reading import Reading, Vectors

SHORTLIST = 256  # the fewest sentences that the scan of sign bits hands on to be compared in full
_CHUNK = 256  # vectors that are unpacked at once; they stay in the processor's cache
_SCAN_CHUNK = 1 << 15
_STATEMENT, _QUESTION, _PLEASANTRY = range(3)
_SENTENCE = np.dtype(
    [
        ("scale", np.float32),  # turns the stored bytes back into a unit vector
        ("share", np.float32),  # its part in the vector of the whole message
        ("place", np.int32),  # in the message
        ("kind", np.int8),
    ],
    align=True,
)


@dataclass(frozen=True, slots=True)
class Closeness:
    """How close some messages are to a query, from 0 (unrelated) to 1 (identical)."""

    whole: Scores
    told: Scores  # the closest sentence that is no question
    asked: Scores  # the closest question


class Meanings:
    """Each sentence is kept as one byte a dimension, and once more as one bit for the scan."""

    def __init__(self, width: int, unrelated: float) -> None:
        self._unrelated = unrelated
        self.width = width
        self._bytes = Rows(np.int8, width)
        self._sentences = Rows(_SENTENCE)
        self._owners = Rows(np.int32)
        self._signs = [Rows(np.uint64) for _ in range(0, width, 64)]
        self._sum = np.zeros(width)
        self._centre: Vectors | None = None

    def __len__(self) -> int:
        return len(self._owners)

    @property
    def nbytes(self) -> int:
        parts = (self._bytes, self._sentences, self._owners, *self._signs)
        return sum(part.nbytes for part in parts)

    def lens(self, probes: Vectors) -> Lens:
        total = self._sum.astype(np.float32)
        return Lens(probes, Centre(total, len(self._owners), self._unrelated))

    def add(self, readings: Sequence[tuple[int, Reading]]) -> None:
        """Store the sentences of each row."""
        texts = [sentence for _, reading in readings for sentence in reading.sentences]
        counts = [len(reading.sentences) for _, reading in readings]
        starts = np.cumsum([0, *counts[:-1]])
        vectors = np.concatenate([reading.vectors for _, reading in readings])
        added = self._store(np.repeat([row for row, _ in readings], counts), vectors)
        added["place"] = np.arange(len(texts)) - np.repeat(starts, counts)
        added["kind"] = [_kind(text) for text in texts]
        # A message's vector is its sentences' mean by length, so it need not be stored.
        lengths = np.array([len(text) for text in texts], np.float32)
        along = np.concatenate([reading.vectors @ reading.vector for _, reading in readings])
        added["share"] = lengths / np.repeat(np.add.reduceat(lengths * along, starts), counts)

    def remove(self, row: int) -> None:
        self._owners.values[self._owners.values == row] = 0

    def rewind(self, row: int) -> None:
        """Forget this row and all later ones."""
        gone = np.flatnonzero(self._owners.values >= row)
        self._sum -= self._sentences.values["scale"][gone] @ self._unpacked(gone)
        signs = () if self._centre is None else self._signs
        for part in (self._bytes, self._sentences, self._owners, *signs):
            part.drop(gone)

    def nearest(self, probe: Vectors, lens: Lens, least: int) -> tuple[Indices, Scores]:
        """Return the rows and closeness of the sentences that are likely to be the closest."""
        if self._centre is None:
            found: Indices = np.arange(len(self._owners))
        else:
            count = max(SHORTLIST, least, 5 * math.isqrt(len(self._owners)))
            found = best(self._agreement(probe - self._centre), count)
        closeness = lens.closeness(self._products(found, lens.axes)).max(axis=0)
        return self._owners.values[found], closeness

    def compare(self, lens: Lens, rows: Indices, size: int) -> Closeness:
        """Compare distinct rows, of `size` in all, with a query."""
        found, places = self._sentences_of(rows, size)
        products, sentences = self._products(found, lens.axes), self._sentences.values.take(found)
        wholes = [np.bincount(places, axis * sentences["share"], len(rows)) for axis in products]
        whole = lens.closeness(np.array(wholes))[0]
        whole *= wholes[-1] != 0  # a row without sentences is close to nothing
        closest = np.zeros(3 * len(rows), np.float32)
        slots = places + sentences["kind"].astype(np.intp) * len(rows)
        np.maximum.at(closest, slots, lens.closeness(products).max(axis=0))
        by_kind = closest.reshape(3, -1)
        return Closeness(whole, by_kind[_STATEMENT], by_kind[_QUESTION])

    def describe(
        self, probe: Vectors, rows: Indices, size: int
    ) -> tuple[Vectors, list[int | None]]:
        """Return each row's vector, zero if it has none, and the place of its closest sentence."""
        found, places = self._sentences_of(rows, size)
        sentences = self._sentences.values.take(found)
        wholes = np.zeros((len(rows), self.width), np.float32)
        for start in range(0, len(found), _CHUNK):
            part = slice(start, start + _CHUNK)
            shares = sentences["share"][part] * sentences["scale"][part]
            present = np.flatnonzero(np.bincount(places[part]))
            weights = (places[part] == present[:, None]) * shares
            wholes[present] += np.vecmat(weights, self._unpacked(found[part]))
        order = np.argsort(self._products(found, probe[None])[0] - sentences["kind"])
        closest = dict(zip(places[order].tolist(), sentences["place"][order].tolist(), strict=True))
        return wholes, [closest.get(place) for place in range(len(rows))]

    def _sentences_of(self, rows: Indices, size: int) -> tuple[Indices, Indices]:
        wanted = np.zeros(size, np.bool_)
        wanted[rows] = True
        wanted[0] = False
        found = np.flatnonzero(wanted.take(self._owners.values))
        places = np.empty(size, np.int32)
        places[rows] = np.arange(len(rows))
        return found, places[self._owners.values[found]]

    def _unpacked(self, found: Indices) -> Vectors:
        return self._bytes.values.take(found, axis=0).astype(np.float32)

    def _products(self, found: Indices, probes: Vectors) -> Vectors:
        products = np.empty((len(probes), len(found)), np.float32)
        for start in range(0, len(found), _CHUNK):
            part = slice(start, start + _CHUNK)
            vectors = self._unpacked(found[part])
            for probe, row in zip(probes, products, strict=True):  # faster than one product
                np.matmul(vectors, probe, out=row[part])
        products *= self._sentences.values["scale"][found]
        return products

    def _agreement(self, probe: Vectors) -> NDArray[np.int16]:
        """Count matching signs. The probe's weakest dimensions would only add noise."""
        strength = np.abs(probe)
        weak = self.width * 2 // 5
        strong = strength >= np.partition(strength, weak)[weak]
        opposites, masks = _packed(np.stack([probe <= 0, strong]))
        counts = np.zeros(len(self._owners), np.int16)
        for start in range(0, len(counts), _SCAN_CHUNK):
            part = slice(start, start + _SCAN_CHUNK)
            for signs, opposite, mask in zip(self._signs, opposites, masks, strict=True):
                same = signs.values[part] ^ opposite
                same &= mask
                counts[part] += np.bitwise_count(same)
        return counts

    def _store(self, owners: Indices, vectors: Vectors) -> NDArray[Any]:
        scales = np.maximum(vectors.max(axis=1), -vectors.min(axis=1)) / 127
        self._bytes.extend(np.rint(vectors / scales[:, None]))
        self._owners.extend(owners)
        self._sum += vectors.sum(axis=0)
        added = self._sentences.grow(len(vectors))
        added["scale"] = scales
        if len(self._owners) > SHORTLIST or self._centre is not None:
            self._store_signs()
        return added

    def _store_signs(self) -> None:
        """Signs are taken around a centre, because some encoders put all texts in one corner."""
        scales = self._sentences.values["scale"][:, None]
        if self._centre is None:
            self._centre = (self._bytes.values[:SHORTLIST] * scales[:SHORTLIST]).mean(axis=0)
        new = slice(len(self._signs[0]), None)
        bits = _packed(self._bytes.values[new] * scales[new] > self._centre)
        for signs, column in zip(self._signs, bits.T, strict=True):
            signs.extend(column)


def _kind(sentence: str) -> int:
    if is_pleasantry(sentence):
        return _PLEASANTRY
    return _QUESTION if is_question(sentence) else _STATEMENT


def _packed(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    padded = np.zeros((len(bits), -(-bits.shape[1] // 64) * 64), np.bool_)
    padded[:, : bits.shape[1]] = bits
    return np.packbits(padded, axis=1).view(np.uint64)
