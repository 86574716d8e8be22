"""The graphs that this worker has lately worked on, so that a long import reads each node once."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from pixie.agents.run import Run
from pixie.memory.graph import Graph
from pixie.store import nodes, pairs
from pixie.store.database import Db
from pixie.store.pairs import Version
from pixie.turn.services import Services

KEPT = 4

_kept: WeakKeyDictionary[Services, LRUCache[int, tuple[Version, Graph]]] = WeakKeyDictionary()


def rewriting_graph(run: Run) -> AbstractContextManager[tuple[Db, Graph]]:
    """Write with the pair's graph at hand. One that was changed and not committed is dropped."""
    return _with_graph(run, run.write())


def reading_graph(run: Run) -> AbstractContextManager[tuple[Db, Graph]]:
    return _with_graph(run, run.read())


@contextmanager
def _with_graph(run: Run, transaction: AbstractContextManager[Db]) -> Iterator[tuple[Db, Graph]]:
    kept = _kept.setdefault(run.services, LRUCache(KEPT))
    seen, graph = kept.pop(run.pair.id, (None, Graph()))
    with transaction as db:
        current = pairs.version_of(db, run.pair)
        if seen is None or not current.continues(seen):
            seen, graph = None, Graph()
        nodes.catch_up(db, run.pair, graph, seen.memories if seen else -1)
        yield db, graph
        current = pairs.version_of(db, run.pair)
    kept[run.pair.id] = current, graph
