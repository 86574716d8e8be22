"""Gathering what each actor's profiles are made from."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from pixie.agents.behaviours import counted_behaviours, exchanges
from pixie.agents.run import Run
from pixie.ei.labels import Labels
from pixie.ei.mood import TURNS, mood_vector
from pixie.ei.past import PastTurn
from pixie.ei.vocabulary import Role
from pixie.memory.node import Content, Entry, Node
from pixie.memory.profiles import material
from pixie.memory.profiles.core import RECURRING
from pixie.memory.profiles.material import Counts, Material
from pixie.store import entries, messages, nodes, reactions
from pixie.store.database import Db
from pixie.store.messages import Message
from pixie.store.regulation import RESOLUTIONS
from pixie.text.languages import Language, language_of
from pixie.text.reading import Vectors

# People change, and a task is bounded: manner and temper are counted over this many messages.
MESSAGES = 2000


def gather(db: Db, run: Run) -> dict[Role, Material]:
    pair = run.pair
    said = messages.latest(db, pair, MESSAGES)
    lasting = nodes.active(db, pair, run.now)
    present = entries.recent(db, pair, run.now, material.OLDEST_ENTRY, MESSAGES)
    adopted = [each.text for each in RESOLUTIONS.load(db, pair.id) if each.in_core]
    # The rules of the profiles know only the built-in encoder's cosines; else they go by words.
    comparable = pair.embedder.is_built_in
    language = language_of(" ".join(message.text[:200] for message in said[-100:]))

    def of(role: Role) -> Material:
        labels = [m.labels for m in said if m.role is role and m.labels]
        is_character = role is Role.ASSISTANT
        return Material(
            role,
            pair.names,
            language,
            nodes=[
                _node(n, v if comparable else None, run.now)
                for n, v in lasting
                if n.content.observer is role
            ],
            entries=[
                _entry(e, v if comparable else None, run.now)
                for e, v in present
                if e.content.observer is role
            ],
            turns=_turns(said, role),
            counts=Counts.of(labels, _mood_vectors(labels, role)),
            behaviours=_behaviours(db, run, said, language) if is_character else (),
            resolutions=adopted if is_character else (),
            pronouns=pair.character_pronouns if is_character else pair.user_pronouns,
        )

    return {role: of(role) for role in Role}


def _shared(content: Content, vector: Vectors | None) -> dict[str, Any]:
    fields = ("subject", "kind", "dimension", "topics", "entities")
    said = {name: getattr(content.statement, name) for name in fields}
    return said | {
        "text": content.statement.quote or content.statement.text,  # profiles put it in quotes
        "labels": content.labels,
        "impulse": content.impulse,
        "said_at": content.said_at,
        "vector": vector,
    }


def _node(node: Node, vector: Vectors | None, now: datetime) -> material.Node:
    return material.Node(
        **_shared(node.content, vector),
        message_ids=node.message_ids,
        absolute=node.weight.absolute,
        decayed=node.weight.decayed(now),
        count=node.weight.count,
    )


def _entry(entry: Entry, vector: Vectors | None, now: datetime) -> material.Entry:
    return material.Entry(
        **_shared(entry.content, vector),
        message_ids=(entry.content.statement.message_id,),
        salience=entry.salience,
        age=now - entry.created_at,
    )


def _turns(said: Sequence[Message], role: Role) -> list[material.Turn]:
    return [
        material.Turn(m.id, m.text, m.labels, before.text if before else "", m.impulse)
        for before, m in exchanges(said)
        if m.role is role and m.labels
    ]


def _mood_vectors(labels: Sequence[Labels], role: Role) -> Iterator[str]:
    turns = [PastTurn(role, each.emotion, each.arousal) for each in labels]
    for end in range(2, len(turns) + 1):
        yield mood_vector(turns[max(0, end - TURNS) : end], role).vector


def _behaviours(
    db: Db, run: Run, said: Sequence[Message], language: Language
) -> list[material.Behaviour]:
    """What a model has seen recur takes the place of what the labels show."""
    observed = reactions.behaviours(reactions.REACTIONS.load(db, run.pair.id))
    return [each for each in observed if each.count >= RECURRING] or [
        material.Behaviour(behaviour.text(language), len(ids), tuple(ids))
        for behaviour, ids in counted_behaviours(said).items()
    ]
