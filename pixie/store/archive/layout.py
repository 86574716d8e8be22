"""What an archive holds. It follows the schema, so a new table or column is in it unasked."""

from datetime import datetime
from functools import cache
from typing import Annotated, Any

from pgvector.sqlalchemy import VECTOR
from pydantic import AwareDatetime, Base64Bytes, BaseModel, ConfigDict, Field, create_model
from sqlalchemy import Column, Table
from sqlalchemy.dialects.postgresql import ARRAY, JSONB
from sqlalchemy.types import TypeEngine

from pixie.store import tables
from pixie.text.clean import MAX_TEXT

VERSION = 1
TABLE = "table"  # the key that says what a line is
END = "end"  # the last line's key, with the number of rows before it

# What a person wants to read comes first, and what only a machine can read comes last.
_FIRST = ("messages", "pairs", "seeds", "documents", "nodes", "entries")
_LEADING = ("said_at", "role", "shelf", "key", "text", "document")
_LEFT_OUT = frozenset({"jobs", "staged_vectors"})  # about no pair; work in progress
# These say where a row is kept and who is working on it, which holds in one database only.
_LOCAL = frozenset(
    "pair_id user_id character_id revision outlook epoch erased_in erased_from".split()
)
_KEPT_OF_WORK = frozenset({"job", "due_at", "forced"})

TABLES = {
    table.name: table
    for table in (
        *(tables.metadata.tables[name] for name in _FIRST),
        *sorted(tables.metadata.sorted_tables, key=lambda table: table is tables.readings),
    )
    if table.name not in _LEFT_OUT
}
_PLAIN: dict[type, Any] = {
    int: Annotated[int, Field(gt=-(2**63), lt=2**63)],
    str: Annotated[str, Field(max_length=MAX_TEXT)],
    datetime: AwareDatetime,
    bytes: Base64Bytes,
}


def columns(table: Table) -> list[Column[Any]]:
    kept = [column for column in table.columns if _travels(column)]
    leading = [table.c[name] for name in _LEADING if name in table.c]
    return list(dict.fromkeys([*leading, *sorted(kept, key=is_vector)]))


def is_vector(column: Column[Any]) -> bool:
    return isinstance(column.type, VECTOR)


def _travels(column: Column[Any]) -> bool:
    if column.table is tables.work:
        return column.name in _KEPT_OF_WORK
    return column.name not in _LOCAL and (not column.identity or column.table is tables.messages)


@cache
def shape(name: str) -> type[BaseModel]:
    """A row may lack what a later release has added, if that has a default."""
    fields: dict[str, Any] = {}
    for column in columns(TABLES[name]):
        kind = _python_type(column.type)
        optional = column.nullable or (column.server_default is not None and not column.identity)
        fields[column.name] = (kind | None if column.nullable else kind, None if optional else ...)
    return create_model(name, __config__=ConfigDict(extra="forbid", allow_inf_nan=False), **fields)


def _python_type(kind: TypeEngine[Any]) -> Any:
    if isinstance(kind, JSONB):
        return dict[str, Any] | list[Any]
    if isinstance(kind, ARRAY):
        return list[_python_type(kind.item_type)]  # type: ignore[misc]
    plain = bytes if isinstance(kind, VECTOR) else kind.python_type
    return _PLAIN.get(plain, plain)
