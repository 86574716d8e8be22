"""Writing a pair's archive."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, Table, func, select

from pixie.imports.recognise import BACKUP_KEY
from pixie.store import tables
from pixie.store.archive import layout
from pixie.store.database import Db, sql, to_json
from pixie.store.pairs import Pair

PAGE = 100
# JSON allows these bare, but a terminal would obey them or an editor break the line.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def lines(db: Db, pair: Pair, now: datetime) -> Iterator[str]:
    """`db` must be a snapshot."""
    # The reader may be a person with a pager.
    sql(db, "SET LOCAL idle_in_transaction_session_timeout = 0")
    about = {"user": pair.key.user, "character": pair.key.character, "names": pair.names}
    yield _line({BACKUP_KEY: layout.VERSION, **about, "exported_at": now})
    count = 0
    for table in layout.TABLES.values():
        for row in _rows(db, pair, table):
            count += 1
            yield _line({layout.TABLE: table.name, **row})
    yield _line({layout.END: count})


def _rows(db: Db, pair: Pair, table: Table) -> Iterator[dict[str, Any]]:
    chosen = [
        func.vector_send(each, type_=LargeBinary).label(each.name)
        if layout.is_vector(each)
        else each
        for each in layout.columns(table)
    ]
    query = select(*chosen).where(_belongs(table, pair)).order_by(*table.primary_key)
    with db.execute(query.execution_options(yield_per=PAGE)) as rows:
        for row in rows.mappings():
            yield {
                name: b64encode(value).decode() if isinstance(value, bytes) else value
                for name, value in row.items()
            }


def _belongs(table: Table, pair: Pair) -> ColumnElement[bool]:
    if table is tables.pairs:
        return table.c.id == pair.id
    if table is tables.characters:
        return table.c.character_id == pair.key.character
    if "pair_id" in table.c:
        return table.c.pair_id == pair.id
    own = select(tables.messages.c.id).where(tables.messages.c.pair_id == pair.id)
    return table.c.message_id.in_(own)


def _line(record: Mapping[str, object]) -> str:
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", to_json(record)) + "\n"
