"""Who said each message and when, and which messages stand around it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pixie.ei.vocabulary import Role
from pixie.memory.recall.document import Document
from pixie.memory.recall.rows import Indices, Rows, Scores
from pixie.text.dates import DateMention
from pixie.text.languages import Language

DAY = timedelta(days=1).total_seconds()
PAUSE = timedelta(hours=6).total_seconds()  # after this, talk starts afresh
LONGEST_EPISODE = 60  # messages; an endless thread still changes its subject
TAIL, TAIL_LENGTH = 3, 300  # the last messages of a thread, kept to understand the next
_KEY_BYTES, _THREAD_BYTES = 100, 1200
_MESSAGE = np.dtype(
    [
        ("key", np.int64),
        ("said_at", np.float64),
        ("before", np.int32),
        ("after", np.int32),
        ("episode", np.int32),  # the row that opened it
        ("length", np.float32),  # distinct words with content
        ("substance", np.float32),
        ("asks", np.float32),  # the share of the text that is questions
        ("checksum", np.uint32),
        ("variant", np.uint32),
        ("by_user", np.bool_),
        ("german", np.bool_),
        ("small_talk", np.bool_),
        ("dated", np.bool_),
        ("embedded", np.bool_),
        ("superseded", np.bool_),
    ],
    align=True,
)
_EVENT = np.dtype([("row", np.int32), ("start", np.float64), ("end", np.float64)], align=True)

Endings = Mapping[str, Sequence[tuple[int, str]]]  # by conversation: its last keys and texts


@dataclass(frozen=True, slots=True)
class Said:
    row: int
    said_at: float
    text: str


@dataclass(slots=True)
class _Thread:
    episode: int
    count: int = 0
    tail: list[Said] = field(default_factory=list)


class Transcript:
    """One row a message. Row 0 is nobody's: it stands where a neighbour is missing."""

    def __init__(self) -> None:
        self.rows: dict[int, int] = {}
        self.latest = 0.0  # when the last message was said
        self._messages = Rows(_MESSAGE)
        self._messages.grow(1)
        self._events = Rows(_EVENT)
        self._threads: dict[str, _Thread] = {}

    def __len__(self) -> int:
        return len(self._messages)

    def __getitem__(self, column: str) -> NDArray[Any]:
        return self._messages.values[column]

    @property
    def nbytes(self) -> int:
        objects = len(self.rows) * _KEY_BYTES + len(self._threads) * _THREAD_BYTES
        return self._messages.nbytes + self._events.nbytes + objects

    def take(self, rows: Indices) -> NDArray[Any]:
        return self._messages.values.take(rows)

    def place(self, document: Document) -> int:
        """Return a message's row; a new one is linked into its conversation."""
        row = self.rows.setdefault(document.key, len(self))
        if is_new := row == len(self):
            self._messages.grow(1)
        said_at = document.said_at.timestamp()
        self.latest = max(self.latest, said_at)
        self.note(
            row,
            key=document.key,
            said_at=said_at,
            by_user=document.role is Role.USER,
        )
        if is_new:
            self._link(row, document)
        return row

    def note(self, row: int, **values: float) -> None:
        message = self._messages.values[row]
        for column, value in values.items():
            message[column] = value

    def add_events(self, row: int, dates: list[DateMention]) -> None:
        self._events.extend([(row, date.start.timestamp(), date.end.timestamp()) for date in dates])

    def remove_events(self, row: int) -> None:
        self._events.values["row"][self._events.values["row"] == row] = 0

    def language(self, row: int) -> Language:
        return Language.GERMAN if self["german"][row] else Language.ENGLISH

    def rewind(self, row: int, endings: Endings) -> None:
        """Forget this row and all later ones. `endings` are how their conversations end now."""
        for key in self["key"][row:].tolist():
            del self.rows[key]
        self._messages.drop(np.arange(row, len(self)))
        self._events.drop(np.flatnonzero(self._events.values["row"] >= row))
        self["after"][self["after"] >= row] = 0
        self.latest = float(self["said_at"].max())
        for conversation, ending in endings.items():
            del self._threads[conversation]
            rows = [(self.rows[key], text[-TAIL_LENGTH:]) for key, text in ending]
            if tail := [Said(at, float(self["said_at"][at]), text) for at, text in rows]:
                episode = int(self["episode"][tail[-1].row])
                count = int(np.count_nonzero(self["episode"] == episode))
                self._threads[conversation] = _Thread(episode, count, tail)

    def tail(self, conversation: str) -> list[Said]:
        thread = self._threads.get(conversation)
        return thread.tail if thread else []

    def around(self, rows: Indices, before: int, after: int) -> Indices:
        """Return a column for each row: its neighbours and itself, in the order of speech."""
        window = np.empty((before + 1 + after, len(rows)), np.intp)
        window[before] = rows
        earlier, later = self["before"], self["after"]
        for step in range(before, 0, -1):
            window[step - 1] = earlier[window[step]]
        for step in range(before, before + after):
            window[step + 1] = later[window[step]]
        return window

    def timeliness(self, start: float, end: float) -> Scores:
        """Return from 0 to 1 for each row whether it was said in a period or speaks of it."""
        said_at = self["said_at"]
        # Things are told up to a week or so after they happen, and announced shortly before.
        distance = np.maximum((start - said_at) / (2 * DAY), (said_at - end) / (7 * DAY))
        fit: Scores = np.exp(-distance.clip(0, 20).astype(np.float32))
        events = self._events.values
        overlap = np.minimum(events["end"], end) - np.maximum(events["start"], start)
        # "Last year" says little about one day of it.
        share = np.sqrt(overlap.clip(0) / (events["end"] - events["start"]))
        spoken_of = np.zeros_like(fit)
        np.maximum.at(spoken_of, events["row"], share.astype(np.float32))
        return np.maximum(fit, spoken_of) + np.minimum(fit, spoken_of) / 4

    def _link(self, row: int, document: Document) -> None:
        said = Said(row, document.said_at.timestamp(), document.text[-TAIL_LENGTH:])
        thread = self._threads.setdefault(document.conversation, _Thread(row))
        before = thread.tail[-1].row if thread.tail else 0
        if before and self["key"][before] > document.key:
            self._insert(row, before)
            return
        if before and abs(said.said_at - thread.tail[-1].said_at) > PAUSE:
            thread.episode, thread.count = row, 0
            before = before if self["asks"][before] else 0  # a question waits for its answer
        elif thread.count >= LONGEST_EPISODE:
            thread.episode, thread.count = row, 0
        self._join(before, row)
        self["episode"][row] = thread.episode
        thread.count += 1
        thread.tail = [*thread.tail[1 - TAIL :], said]

    def _insert(self, row: int, after: int) -> None:
        """Link a message that arrives after its successors did."""
        keys, earlier = self["key"], self["before"]
        for _ in range(LONGEST_EPISODE):
            before = earlier[after]
            if not before or keys[before] < keys[row]:
                self._join(before, row)
                self._join(row, after)
                self["episode"][row] = self["episode"][after]
                return
            after = before
        self["episode"][row] = row

    def _join(self, before: int, after: int) -> None:
        if before:
            self["after"][before], self["before"][after] = after, before
