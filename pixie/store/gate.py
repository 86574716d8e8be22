"""What the validation gate has decided, and which models it may believe."""

from dataclasses import dataclass, replace
from datetime import datetime

from pydantic import TypeAdapter

from pixie.language.llm.record import Skill
from pixie.memory.node import Node, State
from pixie.store import nodes
from pixie.store.database import Db, sql
from pixie.store.pairs import Pair
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Ruling:
    """Why a node was superseded, in the model's words."""

    node_id: int
    score: float
    explanation: str
    model: str
    message_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Reinstated:
    """Nothing that was said before `at` supersedes this node again."""

    node_id: int
    at: datetime


@dataclass(frozen=True, slots=True)
class Checked:
    model: str
    skill: Skill


RULINGS = Shelf("rulings", Ruling, lambda r: str(r.node_id), lambda r: r.message_ids)
REINSTATED = Shelf("reinstated", Reinstated, lambda r: str(r.node_id), lambda r: ())
SKILLS = Shelf("skills", Checked, lambda checked: checked.model, lambda checked: ())
_CHECKED = TypeAdapter(Checked)


def skill_of(db: Db, model: str) -> Skill | None:
    """Return how a model did on the check, for whichever pair it took it; None if it has not."""
    query = "SELECT document FROM documents WHERE shelf = 'skills' AND key = :model LIMIT 1"
    found = sql(db, query, model=model).scalar()
    return _CHECKED.validate_python(found).skill if found else None


def supersede(db: Db, pair: Pair, node: Node, successor: int, revision: int) -> None:
    """What was inferred from a node falls with it."""
    fallen = [node, *nodes.resting_on(db, pair, node.id)]
    changed = [replace(each, state=State.SUPERSEDED, superseded_by=successor) for each in fallen]
    nodes.save(db, changed, revision)


def reinstate(db: Db, pair: Pair, node: Node, now: datetime, revision: int) -> None:
    def stands(inference: Node) -> bool:
        others = nodes.by_ids(db, pair, set(inference.sources) - {node.id})
        return all(other.state is not State.SUPERSEDED for other in others)

    risen = [node, *filter(stands, nodes.resting_on(db, pair, node.id))]
    nodes.save(db, [replace(n, state=State.ACTIVE, superseded_by=None) for n in risen], revision)
    REINSTATED.put(db, pair.id, [Reinstated(node.id, now)])
    RULINGS.remove(db, pair.id, str(node.id))
