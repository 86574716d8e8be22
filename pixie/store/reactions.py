"""How the character reacted in each turn that a model has read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from pixie.memory.profiles.material import Behaviour
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Reaction:
    """One turn's evidence. Counts are never stored, so none can differ from its evidence."""

    message_id: int  # the reply
    message_ids: tuple[int, ...]  # the whole turn
    behaviour: str | None  # None if the model's answer was missing or refused
    attempts_left: int = 0


REACTIONS = Shelf("reactions", Reaction, lambda r: f"{r.message_id:020}", lambda r: r.message_ids)


def behaviours(reactions: Iterable[Reaction]) -> list[Behaviour]:
    evidence: dict[str, list[int]] = defaultdict(list)
    for reaction in reactions:
        if reaction.behaviour:
            evidence[reaction.behaviour].append(reaction.message_id)
    return [Behaviour(wording, len(ids), tuple(ids)) for wording, ids in evidence.items()]
