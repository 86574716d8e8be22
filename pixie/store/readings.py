"""The stored form of a reading.

Little-endian: the number of sentences, then each one's start and end in the text, as 32-bit
integers; then one row of 16-bit floats for each sentence. The bounds are stored so that a later
release can cut sentences differently and still open what is there.
"""

import struct

import numpy as np

from pixie.text.reading import Reading


def pack(reading: Reading) -> bytes:
    bounds = [0]
    for sentence in reading.sentences:
        start = reading.text.index(sentence, bounds[-1])
        bounds += (start, start + len(sentence))
    header = struct.pack(f"<{len(bounds)}I", len(reading.sentences), *bounds[1:])
    return header + reading.vectors.astype("<f2").tobytes()


def unpack(text: str, packed: bytes) -> Reading:
    (count,) = struct.unpack_from("<I", packed)
    end = 4 + 8 * count
    sentences = tuple(text[a:b] for a, b in struct.iter_unpack("<2I", packed[4:end]))
    vectors = np.frombuffer(packed, "<f2", offset=end).astype(np.float32).reshape(count, -1)
    return Reading.of(text, sentences, vectors)
