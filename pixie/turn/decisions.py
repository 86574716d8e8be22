"""One compact log row for each step of a turn."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import StrEnum

from pixie.adaptation.axes import Axes
from pixie.ei.turn import Personality
from pixie.regulation.corrections import Correction
from pixie.regulation.topics import Topic
from pixie.store.log import Kind, Row, Source
from pixie.store.messages import Message, Stance
from pixie.turn.result import Turn

Examples = Mapping[str, Sequence[str]]  # for each modulation, the turns that taught it
_PLAIN = Axes()


class Step(StrEnum):
    PERCEPTION = "perception"
    EI = "ei"
    RECALL = "recall"
    ADAPTATION = "adaptation"
    PLANNING = "planning"
    PROMPT = "prompt"
    CORRECTION = "correction"
    REPLY = "reply"
    INITIATIVE = "initiative"


def _felt(actor: Personality) -> dict[str, object]:
    state = actor.emotion
    return {"emotion": state.emotion, "arousal": state.arousal, "vector": state.emotions_vector}


def of_turn(turn: Turn, message: Message, at: datetime) -> list[Row]:
    internal, plan = turn.internal, turn.plan
    perceived = {"labels": turn.labels, "given": list(message.given)}
    felt = {
        "user": _felt(turn.external),
        "character": _felt(internal),
        "conflict": internal.conflict,
        "pulled_by": [pull.memory.id for pull in internal.pulls],
    }
    recalled = [{"id": h.message_ids[0], "via": h.via, "score": h.score} for h in turn.memories]
    planned = {"cluster": plan.cluster, "strategy": plan.strategy, "resolutions": plan.shaped_by}
    sizes = {"stable": len(turn.stable_prompt), "changing": len(turn.changing_prompt)}
    return [
        Row(at, turn.id, Step.PERCEPTION, Kind.INPUT, Source.USER, perceived),
        Row(at, turn.id, Step.EI, Kind.CALCULATION, Source.CHARACTER, felt),
        Row(at, turn.id, Step.RECALL, Kind.DB_READ, Source.CHARACTER, {"memories": recalled}),
        Row(at, turn.id, Step.PLANNING, Kind.SWITCH, Source.CHARACTER, planned),
        Row(at, turn.id, Step.PROMPT, Kind.PROMPT, Source.CHARACTER, {"characters": sizes}),
    ]


def of_adaptation(turn: Turn, stance: Stance, examples: Examples, at: datetime) -> list[Row]:
    """Most turns have nothing to report."""
    if not (examples or turn.drift or stance.asked or stance.handoff or turn.axes != _PLAIN):
        return []
    content = {
        "axes": turn.axes,
        "modulations": [{"modulation": key, "examples": turns} for key, turns in examples.items()],
        "drift": turn.drift,
        "topic": stance.asked,
        "checkpoint": stance.handoff,
    }
    return [Row(at, turn.id, Step.ADAPTATION, Kind.SWITCH, Source.CHARACTER, content)]


def of_correction(turn: Turn, correction: Correction, at: datetime) -> Row:
    content = {
        "signals": turn.labels.signals,
        "resolutions": {each.id: each.strength for each in correction.resolutions},
        "directive": correction.directive and correction.directive.id,
        "closed_topics": [topic.id for topic in correction.topics],
    }
    return Row(at, turn.id, Step.CORRECTION, Kind.DB_WRITE, Source.USER, content)


def of_initiative(topic: Topic) -> Row:
    content = {"topic": topic.id, "kind": topic.kind, "state": topic.state}
    return Row(topic.changed_at, topic.id, Step.INITIATIVE, Kind.SWITCH, Source.CHARACTER, content)


def of_reply(reply: Message, at: datetime) -> list[Row]:
    planned = reply.stance.strategy if reply.stance and not reply.impulse else None
    content = {"id": reply.external_id, "labels": reply.labels, "planned": planned}
    turn_id = reply.turn_id or reply.external_id
    return [Row(at, turn_id, Step.REPLY, Kind.OUTPUT, Source.CHARACTER, content)]
