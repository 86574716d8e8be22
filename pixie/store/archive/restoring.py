"""Restoring an archive. Every row gets a new id, and so can only point at rows of its own file."""

from array import array
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import Table, delete, insert, update
from sqlalchemy.exc import DataError, IntegrityError

from pixie.errors import InvalidInput
from pixie.store import contents, erasure, pairs, tables
from pixie.store.archive import layout, soundness
from pixie.store.archive.reading import Archive, Batch, damaged
from pixie.store.database import Db, sql, to_json
from pixie.store.log import Source
from pixie.store.pairs import Pair, PairKey
from pixie.store.references import (
    MARK_FIELDS,
    MEMORY_COLLECTIONS,
    MEMORY_FIELDS,
    MESSAGE_FIELDS,
    Numbering,
    Renumbering,
    renumbered,
)

_SAID = ("messages", "seeds")  # all else is derived from these
_HOLDS = {
    "messages": """
        SELECT FROM jsonb_to_recordset(CAST(:rows AS jsonb)) AS row (external_id text, text text)
        WHERE EXISTS (SELECT FROM messages WHERE pair_id = :pair
            AND external_id = row.external_id AND text = row.text)
    """,
    "seeds": """
        SELECT FROM jsonb_to_recordset(CAST(:rows AS jsonb)) AS row (text text)
        WHERE EXISTS (SELECT FROM seeds WHERE pair_id = :pair AND text = row.text)
    """,
}


@dataclass(frozen=True, slots=True)
class Restored:
    pair_id: int
    rows: Counter[str]  # in the file, by table
    added: bool  # False if the pair held all of it already


def restore(db: Db, key: PairKey, path: Path, progress: Callable[[int, int], None]) -> Restored:
    """`db` must be a transaction. The file is read twice, and only its ids are held."""
    archive = Archive(path)
    counts, old_messages, old_memories = _survey(archive)
    pair = pairs.load(db, pairs.ensure(db, key))
    erasure.hold(db, pair)
    if _is_in_use(db, pair):
        _require_same(db, pair, archive, counts)
        return Restored(pair.id, counts, added=False)
    _clear(db, pair)
    ids = Renumbering(
        Numbering(old_messages, _new_message_ids(db, len(old_messages))),
        Numbering(old_memories, contents.new_ids(db, len(old_memories))),
    )
    done = 0
    for batch in archive.batches():
        _store(db, pair, batch, ids)
        done += len(batch.rows)
        progress(done, counts.total())
    _keep_names(db, pair, archive)
    soundness.check(db, pair.id)
    return Restored(pair.id, counts, added=True)


def _survey(archive: Archive) -> tuple[Counter[str], list[int], list[int]]:
    counts, messages, memories = Counter[str](), array("q"), array("q")
    for table, rows, _ in archive.batches():
        counts[table] += len(rows)
        if "id" in rows[0]:
            (messages if table == "messages" else memories).extend(row["id"] for row in rows)
    return counts, np.unique(messages).tolist(), np.unique(memories).tolist()


def _new_message_ids(db: Db, count: int) -> list[int]:
    drawn = """
        SELECT nextval(pg_get_serial_sequence('messages', 'id'))
        FROM generate_series(1, :count) ORDER BY 1
    """
    return list(sql(db, drawn, count=count).scalars())


def _is_in_use(db: Db, pair: Pair) -> bool:
    query = "SELECT FROM {} WHERE pair_id = :pair LIMIT 1"
    return any(sql(db, query.format(table), pair=pair.id).rowcount for table in _SAID)


def _require_same(db: Db, pair: Pair, archive: Archive, counts: Counter[str]) -> None:
    try:
        held = sum(
            sql(db, _HOLDS[table], pair=pair.id, rows=to_json(rows)).rowcount
            for table, rows, _ in archive.batches()
            if table in _SAID
        )
    except DataError:
        held = 0
    if not 0 < held == sum(counts[table] for table in _SAID):
        raise InvalidInput(
            "This pair already has other data, and an export cannot be merged into it. Restore it "
            "under another --user or --character, or erase the pair first with `pixie forget`."
        )


def _clear(db: Db, pair: Pair) -> None:
    """A pair that has only been set up, or has forgotten all, may still have a log and work."""
    for table in layout.TABLES.values():
        if "pair_id" in table.c and table is not tables.minds:
            db.execute(delete(table).where(table.c.pair_id == pair.id))
    erasure.outdate_caches(db, pair)


def _store(db: Db, pair: Pair, batch: Batch, ids: Renumbering) -> None:
    table = layout.TABLES[batch.table]
    lines = f"lines {batch.line} to {batch.line + len(batch.rows) - 1}"
    try:
        _write(db, pair, table, [_placed(table, row, ids) for row in batch.rows])
    except LookupError:
        raise damaged(f"one of {lines} refers to something that the file lacks") from None
    except (ValueError, DataError, IntegrityError):
        raise damaged(f"one of {lines} is repeated or holds an impossible value") from None


def _placed(table: Table, row: dict[str, Any], ids: Renumbering) -> dict[str, Any]:
    placed = dict(row)
    for name, value in row.items():
        if name in MESSAGE_FIELDS or (name == "id" and table is tables.messages):
            placed[name] = renumbered(value, ids.messages.require)
        elif name in MARK_FIELDS:
            placed[name] = ids.messages.up_to(value)
        elif name == "id" or name in MEMORY_FIELDS or name in MEMORY_COLLECTIONS:
            placed[name] = renumbered(value, ids.memories.require)
        elif layout.is_vector(table.c[name]):
            placed[name] = np.frombuffer(value, ">f4", offset=4).astype(np.float32)
        elif name == "document" or (name == "content" and _holds_internal_ids(row)):
            placed[name] = ids.within(value)
    return placed


def _holds_internal_ids(log_row: dict[str, Any]) -> bool:
    """A turn's rows cite messages as the host names them, and a host's rows are its own."""
    return log_row["source"] == Source.BACKGROUND or "pulled_by" in log_row["content"]


def _write(db: Db, pair: Pair, table: Table, rows: list[dict[str, Any]]) -> None:
    if table is tables.pairs or table is tables.minds:
        (own,) = table.primary_key
        db.execute(update(table).where(own == pair.id).values({own.name: own, **rows[0]}))
    elif table is tables.characters:
        _set_up_character(db, pair, rows[0]["setup"])
    else:
        owner = {"pair_id": pair.id} if "pair_id" in table.c else {}
        for _, alike in groupby(rows, frozenset):
            db.execute(insert(table), [row | owner for row in alike])


def _set_up_character(db: Db, pair: Pair, setup: object) -> None:
    """A character's setup holds for all its users, so one that is known here keeps its own."""
    added = """
        INSERT INTO characters SELECT :character, CAST(:setup AS jsonb)
        WHERE NOT EXISTS (SELECT FROM pairs WHERE character_id = :character AND id <> :pair)
        ON CONFLICT DO NOTHING
    """
    sql(db, added, character=pair.key.character, setup=to_json(setup), pair=pair.id)


def _keep_names(db: Db, pair: Pair, archive: Archive) -> None:
    """Names that followed from the old ids stand in the profiles, and so outlive those ids."""
    old = archive.header
    user = old.names.user if old.user != pair.key.user else None
    character = old.names.character if old.character != pair.key.character else None
    try:
        pairs.name_if_unnamed(db, pair.id, user, character)
    except DataError:
        raise damaged("line 1 holds an impossible name") from None
