"""Which wordings the user has corrected, so that no import or front end brings them back."""

import unicodedata
from dataclasses import dataclass
from hashlib import blake2b

from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Amendment:
    message_id: int  # the message that holds the user's wording
    external_id: str  # of a message that was changed
    replaced: str  # the `fingerprint` of that one as it was


def fingerprint(text: str) -> str:
    """Editors and front ends change spacing and Unicode form, which is no other wording."""
    wording = " ".join(unicodedata.normalize("NFC", text).split())
    return blake2b(wording.encode(), digest_size=8).hexdigest()


AMENDMENTS = Shelf(
    "amendments", Amendment, lambda a: f"{a.replaced}:{a.external_id}", lambda a: [a.message_id]
)
