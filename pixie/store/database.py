"""Connections and transactions."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from multiprocessing.connection import wait
from typing import Any

import psycopg
import pydantic_core
from psycopg import errors
from sqlalchemy import Connection, CursorResult, Row, create_engine, event, text
from sqlalchemy.exc import DisconnectionError, OperationalError, ProgrammingError

from pixie.errors import Unavailable

Db = Connection
Record = Row[*tuple[Any, ...]]
CONNECTIONS = 8
# A server that has vanished from the network is noticed within half a minute.
_CONNECTION = {
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_statement = lru_cache(maxsize=None)(text)


def to_json(value: object) -> str:
    return pydantic_core.to_json(value, inf_nan_mode="null").decode()


def sql(db: Db, statement: str, /, **values: object) -> CursorResult[*tuple[Any, ...]]:
    return db.execute(_statement(statement), values)


def sql_many(db: Db, statement: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        db.execute(_statement(statement), rows)


class Database:
    """A pool of connections. Safe to share between threads, not across a fork."""

    def __init__(self, url: str) -> None:
        self.engine = create_engine(
            url,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            pool_size=CONNECTIONS,
            max_overflow=CONNECTIONS,
            pool_timeout=None,
            pool_use_lifo=True,
            json_serializer=to_json,
            json_deserializer=json.loads,
            connect_args=_CONNECTION,
        )
        event.listen(self.engine, "checkout", _refuse_if_closed)

    @contextmanager
    def connect(self) -> Iterator[Db]:
        """Each statement commits by itself."""
        try:
            with self.engine.connect() as db:
                yield db
        except OperationalError as error:
            if isinstance(error.orig, errors.ProgramLimitExceeded | errors.QueryCanceled):
                raise  # The statement is at fault, and waiting would not help.
            raise _unavailable(error) from None
        except ProgrammingError as error:
            if isinstance(error.orig, errors.UndefinedTable):
                raise Unavailable(
                    "The database has no Pixie tables. Create them with `pixie up` "
                    "or `alembic upgrade head`."
                ) from None
            raise

    def transaction(self) -> AbstractContextManager[Db]:
        return self._begin("READ COMMITTED")

    def snapshot(self) -> AbstractContextManager[Db]:
        """All reads see one moment."""
        return self._begin("REPEATABLE READ")

    @contextmanager
    def _begin(self, isolation: str) -> Iterator[Db]:
        with self.connect() as db, db.execution_options(isolation_level=isolation).begin():
            yield db

    def close(self) -> None:
        self.engine.dispose()


def _refuse_if_closed(connection: psycopg.Connection, *_: object) -> None:
    """An idle connection has nothing to read unless it has ended. A ping would take longer."""
    if wait([connection.fileno()], timeout=0):
        raise DisconnectionError


def _unavailable(error: OperationalError) -> Unavailable:
    if isinstance(error.orig, errors.DiskFull):
        return Unavailable("The database's disk is full. Free some space; nothing stored is lost.")
    cause = str(error.orig).partition("\n")[0]
    return Unavailable(
        f"Pixie's database is not available ({cause}). "
        "Start the stack with `pixie up --detach`, or check PIXIE_DATABASE_URL."
    )
