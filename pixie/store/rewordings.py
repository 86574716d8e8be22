"""The resolutions that a model has been asked to word, whatever came of it."""

from dataclasses import dataclass

from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Rewording:
    resolution: str  # its id, and when it was formed


REWORDINGS = Shelf("rewordings", Rewording, lambda r: r.resolution, lambda r: ())
