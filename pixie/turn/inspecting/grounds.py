"""What a profile, a resolution or a reply rests on."""

from dataclasses import dataclass
from datetime import datetime

from pixie.errors import NotFound
from pixie.memory.profiles.material import Facet
from pixie.memory.statement import Names, Subject
from pixie.store import messages
from pixie.store.profiles import PROFILES
from pixie.store.regulation import RESOLUTIONS
from pixie.text.languages import Language
from pixie.turn.inputs import MAX_HITS, checked_id
from pixie.turn.inspecting.paging import MessagePage, message_page
from pixie.turn.part import Part
from pixie.turn.pipeline import Line
from pixie.turn.pipeline.answers import Search
from pixie.turn.pipeline.questions import Asking, Question


@dataclass(frozen=True, slots=True)
class Overview:
    names: Names
    timezone: str
    messages: int


class Grounds(Part):
    def overview(self) -> Overview:
        with self._reading() as (db, pair):
            return Overview(pair.names, pair.zone.key, messages.count(db, pair.id))

    def profile_messages(self, actor: str, facet: str, page: int = 1) -> MessagePage:
        """Return the messages on which a profile of the `user` or the `character` rests."""
        with self._reading() as (db, pair):
            for each in PROFILES.load(db, pair.id):
                if (Subject.of(each.observer), each.facet) == (actor, facet):
                    return message_page(db, pair, each.message_ids, page)
        raise NotFound(f"No such profile has been written. The facets are {', '.join(Facet)}.")

    def resolution_messages(self, resolution_id: str, page: int = 1) -> MessagePage:
        """Return the messages that gave rise to a resolution."""
        with self._reading() as (db, pair):
            found = RESOLUTIONS.require(db, pair.id, checked_id(resolution_id, "id"))
            return message_page(db, pair, map(int, found.message_ids), page)

    def last_reply(self) -> list[Line]:
        """Tell step by step why the last reply was shaped as it was."""
        with self._reading() as (db, pair):
            now = datetime.now(pair.zone)
            why = Question(Asking.WHY, now, now, Language.ENGLISH)
            return Search(db, pair, why, now, MAX_HITS).answer()
