"""The sentence vectors of a pair, kept small and scanned fast."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixie.memory.recall.rows import Indices, Rows, Scores, best
from pixie.memory.recall.wording import is_question
from pixie.text.reading import Reading, Vectors

SHORTLIST = 384  # sentences that the scan of sign bits hands on to be compared in full
_CHUNK = 256  # vectors that are unpacked at once; they stay in the processor's cache
_SCAN_CHUNK = 1 << 15
_ATTACHED = -1
_SENTENCE = np.dtype(
    [
        ("scale", np.float32),  # turns the stored bytes back into a unit vector
        ("share", np.float32),  # its part in the vector of the whole message
        ("place", np.int32),  # in the message
        ("asks", np.bool_),
    ],
    align=True,
)


@dataclass(frozen=True, slots=True)
class Cosines:
    """How close some messages are to a query; each array has one value for each of them."""

    whole: Scores
    told: Scores  # the closest sentence that is no question
    asked: Scores  # the closest question


class Meanings:
    """Each sentence is kept as one byte a dimension, and once more as one bit for the scan."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._bytes = Rows(np.int8, width)
        self._sentences = Rows(_SENTENCE)
        self._owners = Rows(np.int32)
        self._signs = [Rows(np.uint64) for _ in range(0, width, 64)]
        self._sum = np.zeros(width)
        self._centre: Vectors | None = None

    @property
    def nbytes(self) -> int:
        parts = (self._bytes, self._sentences, self._owners, *self._signs)
        return sum(part.nbytes for part in parts)

    @property
    def mean(self) -> Vectors:
        return (self._sum / len(self._owners)).astype(np.float32)

    def add(self, readings: Sequence[tuple[int, Reading]]) -> None:
        """Store the sentences of each row."""
        texts = [sentence for _, reading in readings for sentence in reading.sentences]
        counts = [len(reading.sentences) for _, reading in readings]
        starts = np.cumsum([0, *counts[:-1]])
        vectors = np.concatenate([reading.vectors for _, reading in readings])
        added = self._store(np.repeat([row for row, _ in readings], counts), vectors)
        added["place"] = np.arange(len(texts)) - np.repeat(starts, counts)
        added["asks"] = [is_question(text) for text in texts]
        # A message's vector is its sentences' mean by length, so it need not be stored.
        lengths = np.array([len(text) for text in texts], np.float32)
        along = np.concatenate([reading.vectors @ reading.vector for _, reading in readings])
        added["share"] = lengths / np.repeat(np.add.reduceat(lengths * along, starts), counts)

    def attach(self, row: int, vector: Vectors) -> None:
        self._store(np.array([row]), vector[None])["place"] = _ATTACHED

    def remove(self, row: int) -> None:
        self._owners.values[self._owners.values == row] = 0

    def nearest(self, probe: Vectors) -> tuple[Indices, Scores]:
        """Return the rows and cosines of the sentences that are likely to be the closest."""
        if self._centre is None:
            found: Indices = np.arange(len(self._owners))
        else:
            found = best(self._agreement(probe - self._centre), SHORTLIST)
        return self._owners.values[found], self._cosines(found, probe[None])[:, 0]

    def compare(self, probes: Vectors, rows: Indices, size: int, floor: float) -> Cosines:
        """Compare distinct rows, of `size` in all, with a query and then its sentences."""
        found, places = self._sentences_of(rows, size)
        cosines, sentences = self._cosines(found, probes), self._sentences.values.take(found)
        whole = np.bincount(places, cosines[:, 0] * sentences["share"], len(rows))
        closest = np.full(2 * len(rows), floor, np.float32)
        np.maximum.at(closest, places + sentences["asks"] * len(rows), cosines.max(axis=1))
        return Cosines(whole, closest[: len(rows)], closest[len(rows) :])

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
            mix = (places[part] == np.arange(len(rows))[:, None]) * shares
            wholes += mix @ self._unpacked(found[part])
        order = np.argsort(self._cosines(found, probe[None])[:, 0] - sentences["asks"])
        order = order[sentences["place"][order] != _ATTACHED]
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

    def _cosines(self, found: Indices, probes: Vectors) -> Vectors:
        products = np.empty((len(found), len(probes)), np.float32)
        for start in range(0, len(found), _CHUNK):
            part = slice(start, start + _CHUNK)
            np.matmul(self._unpacked(found[part]), probes.T, out=products[part])
        products *= self._sentences.values["scale"][found, None]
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
        if len(self._owners) > SHORTLIST:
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


def _packed(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    padded = np.zeros((len(bits), -(-bits.shape[1] // 64) * 64), np.bool_)
    padded[:, : bits.shape[1]] = bits
    return np.packbits(padded, axis=1).view(np.uint64)
