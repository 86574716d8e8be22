"""Importing a chat export: check all of it, then store it in batches that are safe to repeat."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pixie.ei.vocabulary import Role
from pixie.imports import ImportedMessage, ImportOptions, Report, read_export
from pixie.store import messages, pairs, work
from pixie.store.database import Database
from pixie.store.jobs import AFTER_AN_IMPORT, Job
from pixie.store.messages import Message
from pixie.store.pairs import PairKey

BATCH = 500
BATCH_CHARACTERS = 2_000_000

Progress = Callable[[int, int | None], None]  # messages done, and in all once that is known


@dataclass(frozen=True, slots=True)
class Imported:
    pair_id: int
    added: int
    report: Report


class _Survey:
    """What must be known of the whole file before its first message is stored."""

    def __init__(self, now: datetime) -> None:
        self.now = now
        self._last: datetime | None = None
        self._names: dict[Role, Counter[str]] = {role: Counter() for role in Role}

    def take(self, message: ImportedMessage) -> None:
        if message.name:
            self._names[message.role][message.name] += 1
        # One date that is wrongly in the future must not push all others into the distant past.
        if message.said_at and message.said_at <= self.now:
            self._last = max(self._last or message.said_at, message.said_at)

    def name(self, role: Role) -> str | None:
        return next((name for name, _ in self._names[role].most_common(1)), None)

    def message(self, read: ImportedMessage) -> Message:
        """History ages as if it had ended just now, so that it does not arrive forgotten."""
        said_at = read.said_at or self.now
        ago = max((self._last or self.now) - said_at, timedelta(0))
        return Message(
            read.id,
            read.conversation,
            read.role,
            read.text,
            said_at,
            felt_at=self.now - ago,
            dated=read.said_at is not None,
            given=dict(read.labels),
        )


def import_history(
    database: Database,
    key: PairKey,
    path: Path,
    options: ImportOptions,
    progress: Progress = lambda done, total: None,
) -> Imported:
    options = replace(options, user=key.user, character=key.character)
    with database.connect() as db:
        pairs.version(db, key)  # Fail now, not after reading a large file.
    survey, report = _Survey(datetime.now(UTC)), Report()
    for batch in _batches(read_export(path, options, report)):
        for message in batch:
            survey.take(message)
        progress(report.read, None)
    with database.transaction() as db:
        pair_id = pairs.ensure(db, key)
        pairs.name_if_unnamed(db, pair_id, survey.name(Role.USER), survey.name(Role.ASSISTANT))
    added = done = 0
    for batch in _batches(read_export(path, options, Report())):
        with database.transaction() as db:
            added += messages.add_imported(db, pair_id, [survey.message(read) for read in batch])
            work.request(db, pair_id, {Job.PERCEIVE: datetime.now(UTC)})
        done += len(batch)
        progress(done, report.read)
    with database.transaction() as db:
        work.force(db, AFTER_AN_IMPORT, pair_id, datetime.now(UTC))
    return Imported(pair_id, added, report)


def _batches(read: Iterable[ImportedMessage]) -> Iterator[list[ImportedMessage]]:
    batch: list[ImportedMessage] = []
    size = 0
    for message in read:
        batch.append(message)
        size += len(message.text)
        if len(batch) == BATCH or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
