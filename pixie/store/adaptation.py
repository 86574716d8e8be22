"""What adaptation keeps about a pair."""

from dataclasses import dataclass
from datetime import datetime

from pixie.adaptation.handoff import Checkpoint
from pixie.adaptation.patterns import HostEvent, Pattern
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Returned:
    """Why a cold memory came back."""

    node_id: int
    at: datetime
    message_ids: tuple[int, ...]  # the talk that called it back, closest first
    cold_days: float
    density: int
    threshold: float
    link_tried: bool = False


@dataclass(frozen=True, slots=True)
class Handoff:
    """A checkpoint, and the conversation that begins with it."""

    id: str
    conversation: str
    checkpoint: Checkpoint


def _handoffs(name: str) -> Shelf[Handoff]:
    return Shelf(name, Handoff, lambda h: h.id, lambda h: h.checkpoint.message_ids)


HANDOFFS = _handoffs("handoffs")
PAST_HANDOFFS = _handoffs("past_handoffs")
RETURNS = Shelf("returns", Returned, lambda r: f"{r.node_id:020}", lambda r: r.message_ids)
PATTERNS = Shelf("patterns", Pattern, lambda p: ":".join(p.key), lambda p: p.message_ids)
EVENTS = Shelf("events", HostEvent, lambda e: f"{e.due_at.timestamp():.0f}:{e.name}", lambda e: ())
