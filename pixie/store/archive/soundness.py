"""Reading restored rows back as turns and jobs will, so that no file can leave a broken pair."""

import struct
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from sqlalchemy.exc import DataError, IntegrityError

from pixie import store
from pixie.language.embedder import BUILT_IN
from pixie.memory.graph import Graph
from pixie.store import entries, messages, nodes, outlook, pairs
from pixie.store.archive.reading import damaged
from pixie.store.database import Db, sql
from pixie.store.jobs import Job
from pixie.store.pairs import Pair
from pixie.store.shelf import Shelf

_UNREADABLE = (ValueError, LookupError, TypeError, ArithmeticError, OSError, struct.error)
_STRAY = """
    SELECT FROM documents, unnest(message_ids) cited WHERE pair_id = :pair
        AND NOT EXISTS (SELECT FROM messages m WHERE m.id = cited AND m.pair_id = :pair)
    UNION ALL SELECT FROM work WHERE pair_id = :pair AND job <> ALL(:jobs)
"""


def shelves() -> list[Shelf[Any]]:
    """Return every shelf that the store defines."""
    found = walk_packages(store.__path__, f"{store.__name__}.")
    values = (value for module in found for value in vars(import_module(module.name)).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, Shelf)))


def check(db: Db, pair_id: int) -> None:
    try:
        pair = pairs.load(db, pair_id)
        _refile(db, pair)
        outlook.load(db, pair)
        sound = _vectors_fit(db, pair)
    except (*_UNREADABLE, DataError, IntegrityError):
        sound = False
    if not sound or sql(db, _STRAY, pair=pair_id, jobs=list(map(str, Job))).rowcount:
        raise damaged("it holds a value that Pixie never writes")


def _refile(db: Db, pair: Pair) -> None:
    """A document's key may be made from ids, which have just changed."""
    for shelf in shelves():
        shelf.replace(db, pair.id, shelf.load(db, pair.id))


def _vectors_fit(db: Db, pair: Pair) -> bool:
    graph = Graph()
    lasting = nodes.catch_up(db, pair, graph, -1)
    widths = {len(graph.vectors[node.id]) for node in lasting}
    widths.update(len(vector) for _, vector in entries.changed(db, pair, -1))
    read = all(
        message.reading.vectors.shape[1] == embedder.width
        if message.reading
        else not (message.labels and embedder.is_built_in)
        for embedder in {BUILT_IN, pair.embedder}
        for page in messages.in_pages(db, pair, embedder.name)
        for message in page
    )
    linked = all(target in graph.nodes for edges in graph.edges.values() for target in edges)
    weighed = all(node.weight.cold_at for node in lasting)
    return linked and weighed and read and widths <= {pair.embedder.width}
