"""A pair's archive: all its rows as JSON Lines, to be read or restored elsewhere."""

from pixie.store.archive.restoring import Restored, restore
from pixie.store.archive.writing import lines

__all__ = ["Restored", "lines", "restore"]
