"""Direct recall: one pair's messages in memory, ranked by meaning, words and context."""

from pixie.memory.recall.document import Document, Match
from pixie.memory.recall.index import RecallIndex

__all__ = ["Document", "Match", "RecallIndex"]
