"""Conversations kept as trees, in which edits and regenerations are siblings."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from pixie.imports.fields import Record, as_record, located
from pixie.imports.json_stream import records
from pixie.imports.message import Entry, Thread
from pixie.imports.report import Skip
from pixie.imports.source import Document
from pixie.imports.times import instant


@dataclass(frozen=True, slots=True)
class Node:
    parent: str | None
    time: datetime | None
    entry: Entry | None  # None where a node holds no message


def conversations(document: Document, read: Callable[[Record], Thread]) -> Iterator[Thread]:
    """Read an array of conversations. They are counted, as such a file is often a single line."""
    for number, (line, record) in enumerate(records(document), 1):
        with located(f"line {line}, conversation {number}"):
            yield read(as_record(record))


def visible_branch(nodes: Mapping[str, Node], leaf: str | None) -> list[Entry]:
    """Return the branch that ends at the leaf, root first, and a skip for every other message."""
    rest = dict(nodes)
    key = leaf if leaf in nodes else _newest_leaf(nodes)
    branch = []
    while key in rest:  # a node is taken out when passed, so a cycle ends
        branch.append(rest.pop(key))
        key = branch[-1].parent
    seen = [node.entry for node in reversed(branch) if node.entry]
    return seen + [Skip.OTHER_BRANCH for node in rest.values() if node.entry]


def _newest_leaf(nodes: Mapping[str, Node]) -> str | None:
    times: dict[str | None, float] = {}
    for key, node in nodes.items():
        times[key] = instant(node.time) if node.time else times.get(node.parent, -math.inf)
    parents = {node.parent for node in nodes.values()}
    leaves = [key for key in nodes if key not in parents] or list(nodes)
    return max(reversed(leaves), key=times.__getitem__, default=None)
