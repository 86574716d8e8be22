"""What recall returns."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pixie.ei.vocabulary import Role
from pixie.memory.association import Association
from pixie.memory.recall import Match
from pixie.text.sentences import split_sentences
from pixie.turn.mind import Mind

LONGEST_EXCERPT = 360


class Via(StrEnum):
    DIRECT = "direct"
    ASSOCIATION = "association"
    INFERENCE = "inference"


@dataclass(frozen=True, slots=True)
class Hit:
    text: str
    message_ids: list[str]  # as the host or the import file gave them
    speaker: str
    role: Role
    said_at: datetime | None
    conversation: str
    score: float  # compares within one result only
    superseded: bool = False  # it only tells what used to be true
    via: Via = Via.DIRECT
    question: str | None = None  # what it answers, where it makes no sense alone
    path: tuple[int, ...] = ()  # the memories through which an association was reached


def direct_hit(mind: Mind, match: Match, *, excerpt: bool = False) -> Hit:
    said = mind.said[match.key]
    asked = None if match.answers is None else split_sentences(mind.said[match.answers].text)[-1]
    return Hit(
        _excerpt(said.text, match.sentence) if excerpt else said.text,
        [said.external_id],
        mind.pair.names.of(said.role),
        said.role,
        said.said_at,
        said.conversation,
        round(match.score, 4),
        match.key in mind.superseded,
        question=asked,
    )


def associated_hit(mind: Mind, association: Association) -> Hit:
    node = association.node
    said = mind.said[node.content.statement.message_id]
    return Hit(
        node.content.statement.quote or node.content.statement.text,  # a prompt quotes it
        [mind.said[key].external_id for key in node.message_ids],
        mind.pair.names.of(said.role),
        said.role,
        said.said_at,
        said.conversation,
        round(association.score, 4),
        via=Via.INFERENCE if node.sources else Via.ASSOCIATION,
        path=association.path,
    )


def _excerpt(text: str, closest: int | None) -> str:
    """Return the closest sentence of a long message, with as many around it as fit."""
    if len(text) <= LONGEST_EXCERPT:
        return text
    sentences = split_sentences(text)
    start = min(closest or 0, len(sentences) - 1)
    end, room = start + 1, LONGEST_EXCERPT - len(sentences[start])
    while end < len(sentences) and len(sentences[end]) < room:
        room, end = room - len(sentences[end]), end + 1
    while start and len(sentences[start - 1]) < room:
        room, start = room - len(sentences[start - 1]), start - 1
    return " ".join(["…"] * bool(start) + sentences[start:end] + ["…"] * (end < len(sentences)))
