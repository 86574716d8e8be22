"""Ids that are unique in an export and come out the same in every later one."""

import struct
import unicodedata
from collections import defaultdict
from hashlib import blake2b

from pixie.errors import InvalidInput
from pixie.imports.fields import shown
from pixie.imports.message import Said
from pixie.text.clean import MAX_ID

_ROW = struct.Struct("8s3I")


def digest(*parts: object) -> bytes:
    return blake2b("\0".join(map(str, parts)).encode(), digest_size=12).digest()


def wording(said: Said) -> bytes:
    """Digest who said what, apart from spacing and Unicode form, which editors change."""
    return digest(said.role, " ".join(unicodedata.normalize("NFC", said.text).split()))


class _Table:
    """Three numbers for each digest, in 20 bytes: a dict would need ten times the memory."""

    def __init__(self) -> None:
        self._buckets: defaultdict[bytes, bytearray] = defaultdict(bytearray)

    def get(self, key: bytes) -> tuple[int, ...] | None:
        bucket = self._buckets[key[-2:]]
        at = bucket.find(key[:8])
        return _ROW.unpack_from(bucket, at)[1:] if at >= 0 else None

    def put(self, key: bytes, *numbers: int) -> None:
        bucket = self._buckets[key[-2:]]
        at = bucket.find(key[:8])
        at = at if at >= 0 else len(bucket)
        bucket[at : at + _ROW.size] = _ROW.pack(key, *numbers)


class Ids:
    """Hands out each id once. None means that the message has been read already."""

    def __init__(self) -> None:
        self._given = _Table()
        self._derived = _Table()

    def given(self, said: Said, id: str, *, exact: bool) -> str | None:
        """Keep a source's id. An app may reuse one, as in a cloned chat that was then edited."""
        key, content = digest(id), wording(said)
        words = struct.unpack_from("2I", content)
        earlier = self._given.get(key)
        if not earlier:
            self._given.put(key, said.line, *words)
            return id
        if earlier[1:] == words:
            return None
        if exact:
            raise InvalidInput(
                f"line {said.line}: the id {shown(id)} belongs to another message, on line "
                f"{earlier[0]}. Give each message its own id, or leave the ids out."
            )
        return self.given(said, f"{id[: MAX_ID - 25]}~{content.hex()}", exact=True)

    def derived(self, key: bytes, thread: int) -> str | None:
        """Number equal messages within a thread. Another thread with as many only repeats them."""
        last_thread, count, most = self._derived.get(key) or (thread, 0, 0)
        count = count + 1 if thread == last_thread else 1
        self._derived.put(key, thread, count, max(count, most))
        if count <= most:
            return None
        return key.hex() if count == 1 else f"{key.hex()}-{count}"
