"""Read-only views for people. Each answer is small, however long a pair has talked."""

from pixie.turn.inspecting.grounds import Grounds
from pixie.turn.inspecting.memories import Browsing
from pixie.turn.inspecting.mood import Moods


class Inspecting(Browsing, Grounds, Moods):
    pass
