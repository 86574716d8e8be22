"""Which wordings the user has corrected, so that importing them again does not bring them back."""

from dataclasses import dataclass
from hashlib import blake2b

from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Amendment:
    message_id: int  # the message that holds the user's wording
    replaced: str  # the `fingerprint` of a message as it was


def fingerprint(external_id: str, text: str) -> str:
    return blake2b(f"{external_id}\0{text}".encode(), digest_size=8).hexdigest()


AMENDMENTS = Shelf("amendments", Amendment, lambda a: a.replaced, lambda a: [a.message_id])
