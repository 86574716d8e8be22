"""What every part of a chat's interface stands on."""

from collections.abc import Iterator
from contextlib import contextmanager

from pixie.store import pairs
from pixie.store.database import Db
from pixie.store.pairs import Pair, PairKey
from pixie.turn.path import TurnPath


class Part:
    def __init__(self, path: TurnPath, key: PairKey) -> None:
        self.path = path
        self.key = key

    @contextmanager
    def _reading(self) -> Iterator[tuple[Db, Pair]]:
        with self.path.services.database.snapshot() as db:
            yield db, pairs.load(db, pairs.require(db, self.key))

    @contextmanager
    def _changing_outlook(self, *, create: bool = False) -> Iterator[tuple[Db, Pair]]:
        """Change what prompts are made from, so that the next turn in any process sees it."""
        with self.path.services.database.transaction() as db:
            pair_id = pairs.ensure(db, self.key) if create else pairs.require(db, self.key)
            pairs.lock_mind(db, pair_id)
            pairs.change_outlook(db, pair_id)
            yield db, pairs.load(db, pair_id)
