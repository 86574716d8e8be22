"""From a message to what is worth remembering of it, in the speaker's own words."""

from pixie.memory.extraction.differences import conflicts
from pixie.memory.extraction.statements import extract

__all__ = ["conflicts", "extract"]
