"""What a message calls to mind: direct hits, associations, and memories that colour the mood."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from pixie.adaptation.axes import Knobs
from pixie.ei.gravitation import NEAREST_LONG_TERM, EmotionalMemory
from pixie.memory.association import ANCHORS, associate
from pixie.memory.node import Node
from pixie.memory.recall import Match
from pixie.memory.thresholds import Thresholds
from pixie.text.reading import Reading, Vectors
from pixie.turn.hits import LONGEST_EXCERPT, Hit, associated_hit, direct_hit
from pixie.turn.mind import Mind

DIRECT_HITS = 5
ASSOCIATIONS = 3
BUDGET = 2000  # characters, which is about 500 tokens
_LINE = 40  # what a memory's speaker and date take of that
_NEAREST = 32
_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Cue:
    reading: Reading
    conversation: str
    now: datetime
    feeling: str  # the character's
    depth: int  # how far associations spread
    skip: Collection[int]  # messages that the host shows its model anyway
    knobs: Knobs


@dataclass(frozen=True, slots=True)
class Remembered:
    hits: list[Hit]
    felt: list[EmotionalMemory]


def remember(mind: Mind, cue: Cue, thresholds: Thresholds) -> Remembered:
    wanted = cue.knobs.memories(DIRECT_HITS)
    matches = mind.index.remind(
        cue.reading, conversation=cue.conversation, now=cue.now, k=wanted, skip=cue.skip
    )
    # A message that reminds of nothing, such as "ok, thanks", starts no train of thought either.
    if not matches:
        return Remembered([], [])
    nearest = mind.graph.nearest(cue.reading.vector, above=thresholds.anchor)
    near = list(islice((found for found in nearest if found[0].is_active(cue.now)), _NEAREST))
    hits = _hits(mind, cue, matches, [node for node, _ in near[:ANCHORS]])
    pulls = [(node, thresholds.gravitation(cosine)) for node, cosine in near]
    felt = [
        *_long_term(pulls, cue.now),
        *_short_term(mind, cue.reading.vector, cue.now, thresholds),
    ]
    return Remembered(list(_within_budget(hits, cue.knobs.memories(BUDGET))), felt)


def _hits(mind: Mind, cue: Cue, matches: Sequence[Match], anchors: Sequence[Node]) -> list[Hit]:
    quoted = [direct_hit(mind, match, excerpt=True) for match in matches]
    if not cue.knobs.statements_lead:
        return quoted + _associations(mind, cue, anchors, {m.key for m in matches}.union(cue.skip))
    stated = _associations(mind, cue, anchors, set(cue.skip))
    covered = {key for hit in stated for key in hit.message_ids}
    return stated + [hit for hit in quoted if covered.isdisjoint(hit.message_ids)]


def _associations(mind: Mind, cue: Cue, anchors: Sequence[Node], shown: set[int]) -> list[Hit]:
    found = associate(mind.graph, anchors, depth=cue.depth, feeling=cue.feeling, now=cue.now)
    new = (each for each in found if each.node.sources or shown.isdisjoint(each.node.message_ids))
    return [associated_hit(mind, each) for each in islice(new, cue.knobs.statements(ASSOCIATIONS))]


def _within_budget(hits: Sequence[Hit], left: int) -> Iterator[Hit]:
    for hit in hits:
        cost = _LINE + sum(
            min(len(text or ""), LONGEST_EXCERPT) for text in (hit.text, hit.question)
        )
        if cost <= left:
            left -= cost
            yield hit


def _long_term(near: Sequence[tuple[Node, float]], now: datetime) -> Iterator[EmotionalMemory]:
    for node, cosine in near[: 2 * NEAREST_LONG_TERM]:
        labels, weight = node.content.labels, node.weight
        age = (now - weight.since) / _DAY
        yield EmotionalMemory(
            node.id, labels.emotion, cosine, age, True, weight.decayed(now), labels.arousal
        )


def _short_term(
    mind: Mind, vector: Vectors, now: datetime, thresholds: Thresholds
) -> Iterator[EmotionalMemory]:
    nearest = mind.felt_vectors.nearest(vector, above=thresholds.edge)
    live = ((mind.felt[k], cos) for k, cos in nearest if mind.felt[k].standing.expires_at > now)
    for entry, cosine in islice(live, NEAREST_LONG_TERM):
        labels, age = entry.content.labels, (now - entry.created_at) / _DAY
        yield EmotionalMemory(
            entry.id,
            labels.emotion,
            thresholds.gravitation(cosine),
            age,
            False,
            entry.salience,
            labels.arousal,
        )
