"""The results of turns that went through Celery. They hold prompts, and stay for a minute."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from pixie.store.database import Database, sql
from pixie.store.markers import TIMEOUT
from pixie.store.pairs import Pair

RESULTS = "celery-task-meta-*"


@contextmanager
def clearing(url: str, database: Database, pair: Pair) -> Iterator[None]:
    """Remove a pair's results after an erasure. If Redis is down, they run out by themselves."""
    keys: list[bytes] = []
    timeouts = {"socket_timeout": TIMEOUT, "socket_connect_timeout": TIMEOUT}
    with Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts) as redis:
        with suppress(RedisError):
            keys = _owned(redis, database, pair)
        yield
        if keys:
            with suppress(RedisError):
                redis.delete(*keys)


def _owned(redis: Redis, database: Database, pair: Pair) -> list[bytes]:
    """A result does not say whose it is, but it cites messages and names the actors."""
    keys = list(redis.scan_iter(RESULTS, count=1000))
    cited = {
        key: _cited(json.loads(stored).get("result"), pair)
        for key, stored in zip(keys, redis.mget(keys) if keys else (), strict=True)
        if stored and stored[:1] == b"{"
    }
    if not (ids := [each for found in cited.values() for each in found]):
        return []
    query = "SELECT external_id FROM messages WHERE pair_id = :pair AND external_id = ANY(:ids)"
    with database.connect() as db:
        own = set(sql(db, query, pair=pair.id, ids=ids).scalars())
    return [key for key, found in cited.items() if not own.isdisjoint(found)]


def _cited(result: Any, pair: Pair) -> list[str]:
    names = pair.names.user, pair.names.character
    match result:
        case {"id": str(turn), "prompt": str(prompt)} if pair.names.character in prompt:
            return [turn]
        case [{"speaker": str(speaker), "message_ids": [str(first), *_]}, *_] if speaker in names:
            return [first]
    return []
