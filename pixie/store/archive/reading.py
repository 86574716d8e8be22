"""Reading an archive, which anybody may have written."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from pixie.errors import InvalidInput
from pixie.imports.recognise import BACKUP_KEY
from pixie.imports.source import Document
from pixie.memory.statement import Names
from pixie.store.archive import layout

BATCH = 500
BATCH_CHARACTERS = 4_000_000


class Header(BaseModel):
    user: str
    character: str
    names: Names


class Batch(NamedTuple):
    table: str
    rows: list[dict[str, Any]]
    line: int  # of the first row


def damaged(fault: str) -> InvalidInput:
    return InvalidInput(f"The export is damaged: {fault}. Nothing was stored. Export it again.")


class Archive:
    def __init__(self, path: Path) -> None:
        self._document = Document(path.name, lambda: path.open("rb"))
        _, first, _ = next(self._records())
        if first.get(BACKUP_KEY) != layout.VERSION:
            raise InvalidInput("This export was written by a newer release. Upgrade Pixie first.")
        self.header = Header(**_checked(Header, first, 1))

    def batches(self) -> Iterator[Batch]:
        """Yield rows of one table at a time. A file that was cut off raises at its end."""
        batch, size = None, 0
        for number, table, row, length in self._rows():
            if batch and (
                batch.table != table or len(batch.rows) == BATCH or size > BATCH_CHARACTERS
            ):
                yield batch
                batch, size = None, 0
            batch = batch or Batch(table, [], number)
            batch.rows.append(row)
            size += length
        if batch:
            yield batch

    def _rows(self) -> Iterator[tuple[int, str, dict[str, Any], int]]:
        records = self._records()
        next(records)
        for count, (number, record, length) in enumerate(records):
            if layout.END in record:
                if record[layout.END] != count or next(records, None):
                    raise damaged("lines have been added or removed")
                return
            table = record.pop(layout.TABLE, None)
            if not isinstance(table, str) or table not in layout.TABLES:
                raise damaged(f"line {number} is of no kind that this release knows")
            yield number, table, _checked(layout.shape(table), record, number), length
        raise damaged("it has been cut off")

    def _records(self) -> Iterator[tuple[int, dict[str, Any], int]]:
        for number, line in self._document.lines():
            if not line.strip():
                continue
            try:
                record = from_json(line, allow_inf_nan=False, cache_strings="keys")
            except ValueError:
                record = None
            if not isinstance(record, dict):
                raise damaged(f"line {number} is cut off, or is no JSON object")
            yield number, record, len(line)


def _checked(shape: type[BaseModel], record: dict[str, Any], number: int) -> dict[str, Any]:
    try:
        row = shape.model_validate(record)
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])[:40]
        raise damaged(f"in line {number}, {field!r} is missing, unknown or wrong") from None
    return {name: getattr(row, name) for name in row.model_fields_set}
