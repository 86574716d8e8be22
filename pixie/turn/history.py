"""Importing a chat export: check all of it, then store it in batches that are safe to repeat."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from pathlib import Path
from zoneinfo import ZoneInfo

import tzlocal

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports import Format, ImportedMessage, ImportOptions, Report, read_export
from pixie.store import erasure, imported, messages, pairs, work
from pixie.store.database import Database
from pixie.store.imported import CLOCKS, Clock
from pixie.store.jobs import AFTER_AN_IMPORT, Job
from pixie.store.messages import Message
from pixie.store.pairs import Pair, PairKey

BATCH = 500
BATCH_CHARACTERS = 2_000_000
_OWN_IDS = (Format.PIXIE, Format.OPENAI)  # whoever writes such a file may count from 1

Progress = Callable[[int, int | None], None]  # messages done, and in all once that is known


@dataclass(slots=True)
class Imported:
    pair_id: int
    report: Report
    added: int = 0
    edited: int = 0  # of those added: in place of an earlier wording
    beside: int = 0  # of those added: under an id that another message has too


class _AssumedZone(ZoneInfo):
    """Notices whether any time needed it, so that the report can say so."""

    needed = False

    def utcoffset(self, moment: datetime | None, /) -> timedelta | None:
        self.needed = True
        return super().utcoffset(moment)


class _Survey:
    """What must be known of the whole file before its first message is stored."""

    def __init__(self, now: datetime) -> None:
        self._now = now
        self._last: datetime | None = None
        self._names: dict[Role, Counter[str]] = {role: Counter() for role in Role}
        self._ids = blake2b(digest_size=8)

    def take(self, message: ImportedMessage) -> None:
        self._ids.update(message.id.encode())
        if message.name:
            self._names[message.role][message.name] += 1
        # One date that is wrongly in the future must not push all others into the distant past.
        if message.said_at and message.said_at <= self._now:
            self._last = max(self._last or message.said_at, message.said_at)

    def name(self, role: Role) -> str | None:
        return next((name for name, _ in self._names[role].most_common(1)), None)

    def clock(self, unfinished: Iterable[Clock]) -> Clock:
        new = Clock(self._ids.hexdigest(), self._now, self._last or self._now)
        return next((clock for clock in unfinished if clock.export == new.export), new)


def import_history(
    database: Database,
    key: PairKey,
    path: Path,
    options: ImportOptions,
    progress: Progress = lambda done, total: None,
) -> Imported:
    assumed = _AssumedZone.no_cache(_zone(database, key))
    zone = options.timezone or assumed
    options = replace(options, user=key.user, character=key.character, timezone=zone)
    survey, report = _surveyed(path, options, progress)
    if assumed.needed:
        report.note(f"Times without a zone were read as {assumed.key}. --timezone sets another.")
    with database.transaction() as db:
        pair = pairs.load(db, pairs.ensure(db, key))
        pairs.name_if_unnamed(db, pair.id, survey.name(Role.USER), survey.name(Role.ASSISTANT))
        clock = survey.clock(CLOCKS.load(db, pair.id))
        CLOCKS.put(db, pair.id, [clock])
    result, done = Imported(pair.id, report), 0
    for batch in _batches(read_export(path, options, Report())):
        _store(database, pair, [_message(read, clock) for read in batch], result)
        done += len(batch)
        progress(done, report.read)
    with database.transaction() as db:
        work.force(db, AFTER_AN_IMPORT, pair.id, datetime.now(UTC))
        CLOCKS.remove(db, pair.id, clock.export)
    return result


def _zone(database: Database, key: PairKey) -> str:
    """Return the pair's time zone, or the one that it will get."""
    with database.connect() as db:
        if version := pairs.version(db, key):
            return pairs.load(db, version.pair_id).zone.key
    return tzlocal.get_localzone_name() or "UTC"


def _surveyed(path: Path, options: ImportOptions, progress: Progress) -> tuple[_Survey, Report]:
    survey, report = _Survey(datetime.now(UTC)), Report()
    for batch in _batches(read_export(path, options, report)):
        for message in batch:
            survey.take(message)
        progress(report.read, None)
    if not report.read:
        skipped = "".join(f" Skipped {n:,}: {why}." for why, n in report.skipped.most_common())
        raise InvalidInput(f"{path.name} holds no message of a user or a character.{skipped}")
    return survey, report


def _message(read: ImportedMessage, clock: Clock) -> Message:
    """History ages as if it had ended as its import began, so that it does not arrive forgotten."""
    said_at = read.said_at or clock.began
    return Message(
        read.id,
        read.conversation,
        read.role,
        read.text,
        said_at,
        felt_at=clock.began - max(clock.last_said - said_at, timedelta(0)),
        dated=read.said_at is not None,
        given=dict(read.labels),
    )


def _store(database: Database, pair: Pair, batch: list[Message], result: Imported) -> None:
    from_an_app, now = result.report.format not in _OWN_IDS, datetime.now(UTC)
    with database.transaction() as db:
        found = imported.sort_out(db, pair.id, batch, ids_are_global=from_an_app)
        if found.outdated:
            erasure.hold(db, pair)
            erasure.erase_messages(db, pair, found.outdated, now)
        if found.new:
            result.added += messages.add_imported(db, pair.id, found.new)
            work.request(db, pair.id, {Job.PERCEIVE: now})
    result.edited += found.edited
    result.beside += found.beside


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
