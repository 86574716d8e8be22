"""Everything a turn needs to know of one pair, held in memory.

Each call begins by comparing the pair's counters with the database's and fetching what is newer,
so what any process has committed is seen by the next call in any other.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice, takewhile
from threading import Lock
from typing import NamedTuple

from pixie.adaptation.modulations import Experience
from pixie.ei.history import UNFELT
from pixie.ei.vocabulary import Role
from pixie.memory.graph import Graph
from pixie.memory.matrix import Matrix
from pixie.memory.node import RULES, Entry
from pixie.memory.recall import Document, RecallIndex
from pixie.memory.recall.transcript import TAIL
from pixie.store import embedding, entries, messages, nodes, outlook, pairs
from pixie.store.database import Db
from pixie.store.messages import Message
from pixie.store.outlook import Outlook
from pixie.store.pairs import Pair, Version
from pixie.text.reading import Reading
from pixie.turn.recent import Recent
from pixie.turn.services import Services

LONGEST_REWIND = 24  # messages; well under what `Recent` and its subjects keep
_NOTHING = -1  # a revision before all others
_BYTES_A_RECORD = 1200


class Said(NamedTuple):
    external_id: str
    conversation: str
    role: Role
    text: str
    said_at: datetime | None  # None if it was imported without a date


class Mind:
    """Not safe to share between threads without its `Slot`'s lock."""

    def __init__(self, services: Services, pair: Pair, epoch: int) -> None:
        self._embedder = services.encoder.name
        self._thresholds = services.thresholds
        self.pair = pair
        self.version = Version(pair.id, epoch, _NOTHING, _NOTHING, _NOTHING)
        self.said: dict[int, Said] = {}
        self.keys: dict[str, int] = {}  # by external id
        self.recent = Recent()
        self.index = RecallIndex(pair.names, pair.embedder.thresholds)
        self.graph = Graph()
        self.superseded: set[int] = set()  # messages
        self._nodes_of: dict[int, tuple[int, ...]] = {}  # by message
        self._last_cited = 0  # the newest message that any node rests on
        self.felt: dict[int, Entry] = {}  # the short-term entries that carry an emotion
        self.felt_vectors = Matrix()
        self.outlook = Outlook()
        # A message and its revision. It is indexed while the next call waits for the encoder.
        self.just_stored: tuple[Message, int] | None = None
        self.experience = Experience(())

    @property
    def nbytes(self) -> int:
        records = len(self.said) // 3 + len(self.graph.nodes) * 2 + len(self.felt)
        vectors = self.graph.vectors.nbytes + self.felt_vectors.nbytes + self.recent.subjects.nbytes
        return self.index.nbytes + vectors + records * _BYTES_A_RECORD

    def catch_up(self, db: Db, version: Version) -> None:
        """`db` must be the snapshot in which `version` was read."""
        if self.version.messages == _NOTHING:
            for page in messages.in_pages(db, self.pair, self._embedder):
                self._take(page, db)
        elif version.messages != self.version.messages:
            self._take(messages.changed(db, self.pair, self._embedder, self.version.messages), db)
        if version.memories != self.version.memories:
            self._take_nodes(db, self.version.memories)
            self._take_entries(db, self.version.memories)
        if version.outlook != self.version.outlook:
            self.outlook = outlook.load(db, self.pair)
            usable = (m.learnt for m in self.outlook.modulations if m.embedder == self._embedder)
            self.experience = Experience(usable, self._thresholds)
        self.version = version

    def follow_erasure(self, db: Db, version: Version) -> bool:
        """Go back to before the first erased message, if that is recent, and read on from there.

        Every swipe in a front end erases a reply, and reading a long history takes seconds.
        """
        if (first := pairs.first_erased(db, self.version, version)) is None:
            return False
        doubtful = list(takewhile(first.__le__, islice(reversed(self.said), LONGEST_REWIND + 1)))
        if len(doubtful) > LONGEST_REWIND:
            return False
        if doubtful:
            self._rewind(doubtful)
        self._take(
            messages.changed(db, self.pair, self._embedder, self.version.messages, first), db
        )
        if self._last_cited >= first:
            self.graph, self._nodes_of, self._last_cited = Graph(), {}, 0
            self._take_nodes(db, _NOTHING)
        if any(entry.content.statement.message_id >= first for entry in self.felt.values()):
            self.felt, self.felt_vectors = {}, Matrix()
            self._take_entries(db, _NOTHING)
        self.index.supersede(self.superseded)
        self.version = self.version._replace(messages=version.messages, outlook=_NOTHING)
        return True

    def _rewind(self, newest: Sequence[int]) -> None:
        conversations = {self.said.pop(key).conversation for key in newest}
        self.keys = {said.external_id: key for key, said in self.said.items()}
        self.index.rewind(newest[-1], {each: self._ending(each) for each in conversations})
        self.recent = self.recent.before(newest[-1])

    def _ending(self, conversation: str) -> list[tuple[int, str]]:
        backwards = reversed(self.said.items())
        own = ((key, said.text) for key, said in backwards if said.conversation == conversation)
        return list(islice(own, TAIL))[::-1]

    def settle(self) -> None:
        """Take in what this process stored last, unless another had stored something first."""
        stored, self.just_stored = self.just_stored, None
        if stored and stored[1] == self.version.messages + 1:
            self._take([stored[0]])
            self.version = self.version._replace(messages=stored[1])

    def _take(self, batch: Sequence[Message], db: Db | None = None) -> None:
        read = self._as_memory_reads(batch, db)
        for m in batch:
            when = m.said_at if m.dated else None
            self.said[m.id] = Said(m.external_id, m.conversation, m.role, m.text, when)
            self.keys[m.external_id] = m.id
        self.index.put(
            Document(m.id, m.role, m.conversation, m.said_at, m.text, read.get(m.id)) for m in batch
        )
        self.recent.take(batch)

    def _as_memory_reads(self, batch: Sequence[Message], db: Db | None) -> dict[int, Reading]:
        """Another embedder reads a message in the background, so not one that is just stored."""
        embedder = self.pair.embedder
        if embedder.is_built_in:
            return {m.id: m.reading for m in batch if m.reading}
        return embedding.readings(db, embedder.name, {m.id: m.text for m in batch}) if db else {}

    def _take_nodes(self, db: Db, since: int) -> None:
        graph = self.graph
        for node in nodes.catch_up(db, self.pair, graph, since):
            statement = node.content.statement
            self._last_cited = max(self._last_cited, statement.message_id, *node.message_ids)
            if node.sources:
                continue
            for key in node.message_ids:
                if node.id not in (made := self._nodes_of.get(key, ())):
                    self._nodes_of[key] = (*made, node.id)
            if node.content.written_by != RULES:
                self.index.attach(statement.message_id, statement.text)
        outdated = self._outdated()
        if outdated != self.superseded:
            self.superseded = outdated
            self.index.supersede(outdated)

    def _outdated(self) -> set[int]:
        """A message that also tells something that still holds is not marked as untrue."""
        stale = self.graph.superseded
        said = (node for key in stale if not (node := self.graph.nodes[key]).sources)
        cited = {key for node in said for key in node.message_ids}
        return {key for key in cited if stale.issuperset(self._nodes_of[key])}

    def _take_entries(self, db: Db, since: int) -> None:
        for entry, vector in entries.changed(db, self.pair, since):
            if entry.content.labels.emotion not in UNFELT:
                self.felt[entry.id] = entry
                self.felt_vectors.add(entry.id, vector)


class Slot:
    """A pair's place in the cache."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.mind: Mind | None = None

    def refresh(self, services: Services, key: pairs.PairKey) -> Mind | None:
        """Read what has changed. A mind that could only be updated in part is dropped."""
        mind, self.mind = self.mind, None
        with services.database.snapshot() as db:
            if (version := pairs.version(db, key)) is None:
                return None
            if not mind or not (
                version.continues(mind.version) or mind.follow_erasure(db, version)
            ):
                mind = Mind(services, pairs.load(db, version.pair_id), version.epoch)
            mind.catch_up(db, version)
        self.mind = mind
        return mind
