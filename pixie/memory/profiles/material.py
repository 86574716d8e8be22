"""What is known about one actor, and which part of it each profile is made from."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self, TypeVar

import numpy as np

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Feeling, Role, Style
from pixie.memory.statement import Kind, Names, Subject
from pixie.memory.thresholds import BUILT_IN
from pixie.text.languages import Language
from pixie.text.reading import Vectors

CORE_NODES = 40
LABELLED_NODES = 50
ENTRIES = 20
BEHAVIOURS = 12
RECENT_TURNS = 300  # how many of an actor's latest turns are worth loading
OPENING = 2_000  # characters
OLDEST_ENTRY = timedelta(days=30)
ENTRY_HALF_LIFE = timedelta(days=1.7)
_REPEATED_TOPIC = 4  # places that a node moves back for each better one on its topic


class Facet(StrEnum):
    CORE = "core"
    ADAPTIVE = "adaptive"
    COMMUNICATION = "communication"
    EMOTION = "emotion"
    RELATIONSHIP = "relationship"

    @property
    def most_sentences(self) -> int:
        return {Facet.ADAPTIVE: 4, Facet.RELATIONSHIP: 3}.get(self, 5)


class Zone(StrEnum):
    ACUTE = "acute"
    PHASE = "phase"
    TREND = "trend"


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Memory:
    """Something the actor said. `impulse` is set if nobody had prompted it."""

    text: str
    subject: Subject
    message_ids: tuple[int, ...]
    labels: Labels = field(default_factory=Labels)
    kind: Kind = Kind.FACT
    dimension: str = "context"
    topics: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    impulse: bool = False
    said_at: datetime | None = None  # the true time, in the user's zone; it dates a "yesterday"
    vector: Vectors | None = None  # without it, only equal texts count as duplicates


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Node(Memory):
    """An active long-term memory."""

    absolute: float
    decayed: float
    count: int = 1


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Entry(Memory):
    """A short-term memory that has not expired."""

    salience: float
    age: timedelta

    @property
    def score(self) -> float:
        return float(self.salience * 0.5 ** (max(self.age, timedelta(0)) / ENTRY_HALF_LIFE))

    @property
    def zone(self) -> Zone:
        if self.age <= timedelta(days=1):
            return Zone.ACUTE
        return Zone.PHASE if self.age <= timedelta(days=7) else Zone.TREND


@dataclass(frozen=True, slots=True)
class Turn:
    """One of the actor's messages, verbatim, with the other actor's message before it."""

    message_id: int
    text: str
    labels: Labels
    answers: str = ""
    impulse: bool = False

    @property
    def opening(self) -> str:
        """As much of the text as shows a manner."""
        return self.text[:OPENING]


@dataclass(frozen=True, slots=True)
class Counts:
    """How often each label was perceived, over all of the actor's messages."""

    messages: int = 0
    emotions: Counter[str] = field(default_factory=Counter)
    mood_vectors: Counter[str] = field(default_factory=Counter)
    modes: Counter[str] = field(default_factory=Counter)
    styles: Counter[str] = field(default_factory=Counter)
    dynamics: Counter[str] = field(default_factory=Counter)
    speech_acts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, labels: Sequence[Labels], mood_vectors: Iterable[str] = ()) -> Self:
        return cls(
            messages=len(labels),
            emotions=Counter(label.emotion for label in labels if label.emotion_sure),
            mood_vectors=Counter(mood_vectors),
            modes=Counter(label.mode for label in labels),
            styles=Counter(label.language_style for label in labels),
            dynamics=Counter(label.relationship_dynamic for label in labels),
            speech_acts=Counter(act for label in labels for act in label.speech_acts),
        )


@dataclass(frozen=True, slots=True)
class Behaviour:
    """`wording` follows the actor's name: "answers sadness with presence"."""

    wording: str
    count: int
    message_ids: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Material:
    """Everything that one actor, `role`, has said and been seen to do. Any order will do.

    `turns` holds the actor's `RECENT_TURNS` latest, and those behind the entries.
    """

    role: Role
    names: Names
    language: Language
    nodes: Sequence[Node] = ()
    entries: Sequence[Entry] = ()
    turns: Sequence[Turn] = ()
    counts: Counts = field(default_factory=Counts)
    behaviours: Sequence[Behaviour] = ()
    resolutions: Sequence[str] = ()  # those that the character has made part of itself
    pronouns: str | None = None  # as configured, such as "she/her"; never guessed

    @property
    def name(self) -> str:
        return self.names.of(self.role)

    @property
    def other_name(self) -> str:
        return self.names.of(self.role.other)

    @property
    def is_empty(self) -> bool:
        return not (
            self.nodes or self.entries or self.turns or self.behaviours or self.counts.messages
        )


@dataclass(frozen=True, slots=True)
class Profile:
    text: str
    message_ids: tuple[int, ...]  # what it rests on


def select(facet: Facet, material: Material) -> Material:
    """Return only what a profile may be made from, best first. It may be empty."""
    bare = Material(material.role, material.names, material.language, pronouns=material.pronouns)
    match facet:
        case Facet.CORE:
            return replace(
                bare,
                nodes=_core_nodes(material),
                behaviours=_strongest_behaviours(material),
                resolutions=material.resolutions,
            )
        case Facet.ADAPTIVE:
            return replace(bare, entries=_top_entries(material.entries))
        case Facet.COMMUNICATION:
            nodes = [node for node in material.nodes if _has_manner(node) and not node.impulse]
            return replace(bare, nodes=_most_present(nodes), counts=material.counts)
        case Facet.EMOTION:
            nodes = [node for node in material.nodes if node.labels.emotion != Feeling.NEUTRAL]
            return replace(bare, nodes=_most_present(nodes), counts=material.counts)
        case Facet.RELATIONSHIP:
            return replace(bare, turns=_turns_behind_entries(material))


def self_statements(material: Material) -> list[Node]:
    """Return what the actor said about themself, without passing moods and Pixie's own guesses."""
    return [
        node
        for node in material.nodes
        if node.subject is Subject.of(material.role)
        and node.kind not in (Kind.FEELING, Kind.INFERENCE)
        and not node.impulse
    ]


_M = TypeVar("_M", bound=Memory)


def _top(memories: Iterable[_M], rank: Callable[[_M], tuple[float, ...]], limit: int) -> list[_M]:
    """Rank and cut, passing over whatever says the same as a better one."""
    kept: list[_M] = []
    for memory in sorted(memories, key=lambda m: (rank(m), m.message_ids, m.text), reverse=True):
        if len(kept) == limit:
            break
        if not any(say_the_same(memory, better) for better in kept):
            kept.append(memory)
    return kept


def say_the_same(a: Memory, b: Memory) -> bool:
    if a.vector is None or b.vector is None:
        return a.text.casefold() == b.text.casefold()
    return bool(np.dot(a.vector, b.vector) >= BUILT_IN.same_fact)


def _core_nodes(material: Material) -> list[Node]:
    """Rank by weight within each area of life, so that a hobby cannot crowd out an allergy."""
    place: dict[Node, int] = {}
    taken: Counter[str] = Counter()
    for node in sorted(self_statements(material), key=_lasting_weight, reverse=True):
        place[node] = max(taken[key] for key in (node.dimension, *node.topics))
        taken.update({node.dimension: 1} | dict.fromkeys(node.topics, _REPEATED_TOPIC))
    kept = _top(place, lambda node: (-place[node], node.absolute), CORE_NODES)
    return sorted(kept, key=_lasting_weight, reverse=True)


def _lasting_weight(node: Node) -> tuple[float, bool, float, tuple[int, ...], str]:
    # Nodes said once weigh nearly the same, and among them a state outlasts an event.
    is_state = node.kind in (Kind.FACT, Kind.PREFERENCE)
    return round(node.absolute / 0.2), is_state, node.absolute, node.message_ids, node.text


def _strongest_behaviours(material: Material) -> list[Behaviour]:
    return sorted(material.behaviours, key=lambda b: (-b.count, b.wording))[:BEHAVIOURS]


def _has_manner(node: Node) -> bool:
    labels = node.labels
    return bool(
        labels.speech_acts
        or labels.emotion != Feeling.NEUTRAL
        or labels.language_style != Style.NEUTRAL
    )


def _most_present(nodes: Iterable[Node]) -> list[Node]:
    return _top(nodes, lambda node: (node.decayed,), LABELLED_NODES)


def _top_entries(entries: Iterable[Entry]) -> list[Entry]:
    usable = [entry for entry in entries if entry.topics and entry.age <= OLDEST_ENTRY]
    return _top(usable, lambda entry: (entry.score,), ENTRIES)


def _turns_behind_entries(material: Material) -> list[Turn]:
    turns = {turn.message_id: turn for turn in material.turns if not turn.impulse}
    reachable = [
        entry
        for entry in material.entries
        if not entry.impulse and not turns.keys().isdisjoint(entry.message_ids)
    ]
    cited = (cited for entry in _top_entries(reachable) for cited in entry.message_ids)
    return [turns[message_id] for message_id in dict.fromkeys(cited) if message_id in turns]
