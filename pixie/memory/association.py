"""What comes to mind: anchors, and the activation that spreads from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pixie.ei.vocabulary import Cluster
from pixie.ei.wheel import distance
from pixie.memory.graph import Graph
from pixie.memory.node import Node

ANCHORS = 3
FAN_OUT = (3, 2, 2)
SHELL_FACTORS = (1.0, 0.75, 0.5, 0.25)
SECTOR_STEP = 0.1
DEPTHS: dict[str | None, int] = {
    Cluster.WORKSHOP: 0,
    Cluster.FOYER: 0,
    Cluster.BATTLEFIELD: 0,
    Cluster.PILLOW_FIGHT: 2,
    Cluster.BEER: 2,
    Cluster.FIREWORKS: 3,
    Cluster.EMBERS: 3,
}

Path = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Association:
    node: Node
    score: float
    path: Path  # from the anchor to the node


def depth_after(cluster: str | None) -> int:
    return DEPTHS.get(cluster, 1)


def score(decayed: float, shell: int, feeling: str, remembered_feeling: str) -> float:
    """Memories that match the character's mood come more readily."""
    apart = distance(feeling, remembered_feeling) or 0
    return decayed * SHELL_FACTORS[shell] * (1 - SECTOR_STEP * apart)


def associate(
    graph: Graph, anchors: Sequence[Node], *, depth: int, feeling: str, now: datetime
) -> list[Association]:
    """Return every node reached from these active anchors, the most present first."""
    shell: list[Path] = [(anchor.id,) for anchor in anchors[:ANCHORS]]
    paths = {path[-1]: path for path in shell}
    for fan_out in FAN_OUT[:depth]:
        reached = [step for path in shell for step in _steps(graph, path, fan_out, now)]
        shell = [step for step in reached if paths.setdefault(step[-1], step) is step]
    found = [_association(graph.nodes[key], path, feeling, now) for key, path in paths.items()]
    return sorted(found, key=lambda association: -association.score)


def _steps(graph: Graph, path: Path, fan_out: int, now: datetime) -> list[Path]:
    """An inactive target uses up its place and ends the path."""
    onward = {key: link for key, link in graph.edges[path[-1]].items() if key not in path[-2:]}
    targets = graph.strongest(path[-1], onward, fan_out)
    return [(*path, key) for key in targets if graph.nodes[key].is_active(now)]


def _association(node: Node, path: Path, feeling: str, now: datetime) -> Association:
    value = score(node.weight.decayed(now), len(path) - 1, feeling, node.content.labels.emotion)
    return Association(node, value, path)
