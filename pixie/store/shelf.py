"""A pair's small documents of one kind, read and written whole."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from pixie.errors import NotFound
from pixie.store.database import Db, sql, sql_many

T = TypeVar("T")
_HERE = "pair_id = :pair AND shelf = :shelf"


class Shelf(Generic[T]):
    """Whoever changes a shelf that prompts are made from also calls `pairs.change_outlook`."""

    def __init__(
        self,
        name: str,
        kind: type[T],
        key: Callable[[T], str],
        rests_on: Callable[[T], Iterable[int]],
    ) -> None:
        self._name = name
        self._adapter = TypeAdapter(kind)
        self.key = key
        self._rests_on = rests_on

    def load(self, db: Db, pair_id: int) -> list[T]:
        query = f"SELECT CAST(document AS text) FROM documents WHERE {_HERE} ORDER BY key"
        rows = sql(db, query, pair=pair_id, shelf=self._name).scalars()
        return [self._adapter.validate_json(row) for row in rows]

    def require(self, db: Db, pair_id: int, key: str) -> T:
        if (found := self.get(db, pair_id, key)) is not None:
            return found
        raise NotFound(f"None of this pair's {self._name} has the id {key!r}.")

    def get(self, db: Db, pair_id: int, key: str) -> T | None:
        query = f"SELECT CAST(document AS text) FROM documents WHERE {_HERE} AND key = :key"
        found = sql(db, query, pair=pair_id, shelf=self._name, key=key).scalar()
        return self._adapter.validate_json(found) if found else None

    def put(self, db: Db, pair_id: int, documents: Iterable[T]) -> None:
        stored = """
            INSERT INTO documents (pair_id, shelf, key, document, message_ids)
            VALUES (:pair, :shelf, :key, CAST(:document AS jsonb), :ids)
            ON CONFLICT (pair_id, shelf, key)
            DO UPDATE SET document = excluded.document, message_ids = excluded.message_ids
        """
        rows = [
            {
                "pair": pair_id,
                "shelf": self._name,
                "key": self.key(document),
                "document": self._adapter.dump_json(document).decode(),
                "ids": list(self._rests_on(document)),
            }
            for document in documents
        ]
        sql_many(db, stored, rows)

    def replace(self, db: Db, pair_id: int, documents: Iterable[T]) -> None:
        sql(db, f"DELETE FROM documents WHERE {_HERE}", pair=pair_id, shelf=self._name)
        self.put(db, pair_id, documents)

    def remove(self, db: Db, pair_id: int, key: str) -> bool:
        removed = f"DELETE FROM documents WHERE {_HERE} AND key = :key"
        return bool(sql(db, removed, pair=pair_id, shelf=self._name, key=key).rowcount)
