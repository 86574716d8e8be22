"""What Pixie keeps in Redis besides Celery's queues: which pairs are in the middle of a turn."""

import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from pixie.errors import Unavailable
from pixie.store.jobs import Lane
from pixie.store.pairs import PairKey

TURNS = "pixie:turns"  # a sorted set of pairs, by when their marker runs out
# A host may never report its reply, and by then its request is ahead in the server's queue.
MARKER_SECONDS = 45
TIMEOUT = 2.0
REST_SECONDS = 5.0


class Markers:
    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(
            url, socket_timeout=TIMEOUT, socket_connect_timeout=TIMEOUT, retry=Retry(NoBackoff(), 1)
        )
        # A marker is a courtesy to a shared model server, and no turn may wait for it.
        self._writer = ThreadPoolExecutor(1, "pixie-markers")
        self._resting_until = 0.0

    def turn_began(self, pair: PairKey) -> None:
        self._writer.submit(self._mark, pair, time.time() + MARKER_SECONDS)

    def turn_ended(self, pair: PairKey) -> None:
        self._writer.submit(self._mark, pair, None)

    def _mark(self, pair: PairKey, until: float | None) -> None:
        if time.monotonic() < self._resting_until:
            return
        member = sha256(repr(tuple(pair)).encode()).hexdigest()[:32]
        try:
            if until:
                self._redis.zadd(TURNS, {member: until})
            else:
                self._redis.zrem(TURNS, member)
        except RedisError:
            self._resting_until = time.monotonic() + REST_SECONDS

    def live_turns(self) -> int:
        try:
            self._redis.zremrangebyscore(TURNS, 0, time.time())
            return int(self._redis.zcard(TURNS))
        except RedisError as error:
            raise _unavailable(error) from None

    def queued(self, lane: Lane) -> int:
        """Return how many messages wait in a lane's queue."""
        try:
            return int(self._redis.llen(lane.value))
        except RedisError as error:
            raise _unavailable(error) from None

    def close(self) -> None:
        self._writer.shutdown()
        self._redis.close()


def _unavailable(error: RedisError) -> Unavailable:
    return Unavailable(
        f"Pixie's broker is not available ({error}). "
        "Start the stack with `pixie up --detach`, or check PIXIE_REDIS_URL."
    )
