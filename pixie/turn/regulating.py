"""Watching and steering a character's self-regulation."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from pixie.errors import InvalidInput
from pixie.regulation import lifecycle, topics
from pixie.regulation.resolution import Category, Dimension, Force, Resolution, Step
from pixie.regulation.topics import Topic
from pixie.store import characters, log, messages, replies
from pixie.store.database import Db
from pixie.store.pairs import Pair
from pixie.store.regulation import DIRECTIVES, RESOLUTIONS, TOPICS
from pixie.turn import decisions
from pixie.turn.inputs import checked_id, checked_text, checked_time
from pixie.turn.part import Part
from pixie.turn.raising import is_answered

HOST = "host"


@dataclass(frozen=True, slots=True)
class ChangeView:
    at: datetime
    step: Step
    strength: float
    level: float | None  # what an evaluation measured


@dataclass(frozen=True, slots=True)
class ResolutionView:
    id: str
    force: Force
    dimension: Dimension
    category: Category
    text: str
    reason: str
    strength: float  # today
    active: bool
    ending: Step | None
    in_core: bool
    baseline: float  # its measure when it was formed
    latest: float | None  # and when it was last evaluated
    turns_analysed: int
    created_at: datetime
    evaluated_at: datetime | None
    history: list[ChangeView]
    message_ids: list[str]


@dataclass(frozen=True, slots=True)
class DirectiveView:
    id: str
    text: str
    created_at: datetime
    message_id: str


class Regulating(Part):
    def resolutions(self) -> list[ResolutionView]:
        """Return the active resolutions, strongest first, and then the past ones."""
        now = datetime.now(UTC)
        with self._reading() as (db, pair):
            stored = RESOLUTIONS.load(db, pair.id)
            ids = messages.named(db, pair.id, (key for r in stored for key in r.message_ids))
        views = (_view(resolution, ids, now) for resolution in stored)
        return sorted(views, key=lambda view: (not view.active, -view.strength, view.id))

    def end_resolution(self, resolution_id: str) -> None:
        with self._changing_outlook() as (db, pair):
            found = RESOLUTIONS.require(db, pair.id, checked_id(resolution_id, "id"))
            total = replies.count(db, pair.id).total
            RESOLUTIONS.put(db, pair.id, [lifecycle.end(found, total, datetime.now(UTC))])

    def directives(self) -> list[DirectiveView]:
        with self._reading() as (db, pair):
            stored = sorted(DIRECTIVES.load(db, pair.id), key=lambda each: each.created_at)
            ids = messages.named(db, pair.id, (each.message_id for each in stored))
        return [DirectiveView(d.id, d.text, d.created_at, ids[d.message_id]) for d in stored]

    def remove_directive(self, directive_id: str) -> None:
        with self._changing_outlook() as (db, pair):
            found = DIRECTIVES.require(db, pair.id, checked_id(directive_id, "id"))
            DIRECTIVES.remove(db, pair.id, found.id)

    def forces(self) -> dict[str, bool]:
        """Return which forces are on for this character."""
        with self.path.services.database.connect() as db:
            off = characters.load(db, self.key.character).switched_off
        return {force.value: force not in off for force in Force}

    def switch_force(self, force: str, *, on: bool) -> None:
        """Switch a force for this character, whoever talks to it."""
        if force not in tuple(Force):
            raise InvalidInput(f"The forces are {', '.join(Force)}.")
        with self.path.services.database.transaction() as db:
            setup = characters.load(db, self.key.character, for_update=True)
            off = setup.switched_off - {force} if on else setup.switched_off | {Force(force)}
            characters.save(db, self.key.character, replace(setup, switched_off=off))

    def topics(self) -> list[Topic]:
        """Return every note and initiative, closed ones too."""
        with self._reading() as (db, pair):
            stored = sorted(TOPICS.load(db, pair.id), key=lambda topic: -topic.salience)
            return _cited(db, pair, stored)

    def initiatives(self) -> list[Topic]:
        """Return what the character would like to raise now, most salient first."""
        with self._reading() as (db, pair):
            waiting = topics.initiatives(TOPICS.load(db, pair.id), datetime.now(UTC))
            unanswered = [t for t in waiting if not is_answered(db, self.path.services, pair, t)]
            return _cited(db, pair, unanswered)

    def add_topic(
        self,
        kind: str,
        subject: str,
        text: str,
        *,
        salience: float = 0.5,
        due_at: datetime | str | None = None,
    ) -> Topic:
        """Add a note, message, reminder or question of the host's own."""
        now = datetime.now(UTC)
        subject, text = checked_text(subject, "subject"), checked_text(text, "text")
        with self._changing_outlook(create=True) as (db, pair):
            due = None if due_at is None else pair.local(checked_time(due_at))
            new = topics.new_topic(kind, subject, text, salience, now, source=HOST, due_at=due)
            TOPICS.put(db, pair.id, topics.admit(TOPICS.load(db, pair.id), [new], now))
            return _cited(db, pair, [TOPICS.require(db, pair.id, new.id)])[0]

    def claim(self, topic_id: str) -> Topic:
        """Take an initiative. Of several hosts that ask at once, one gets it."""
        with self._changing_outlook() as (db, pair):
            found = TOPICS.require(db, pair.id, checked_id(topic_id, "id"))
            if is_answered(db, self.path.services, pair, found):
                found = found.moved(topics.State.SETTLED, datetime.now(UTC))
            return _moved(db, pair, topics.claim(found, datetime.now(UTC)))

    def report(self, topic_id: str, outcome: str) -> Topic:
        """Say what came of a claimed initiative: done, ignored, failed or dismissed."""
        with self._changing_outlook() as (db, pair):
            found = TOPICS.require(db, pair.id, checked_id(topic_id, "id"))
            return _moved(db, pair, topics.report(found, outcome, datetime.now(UTC)))


def _moved(db: Db, pair: Pair, topic: Topic) -> Topic:
    TOPICS.put(db, pair.id, [topic])
    log.write(db, pair.id, [decisions.of_initiative(topic)])
    return _cited(db, pair, [topic])[0]


def _cited(db: Db, pair: Pair, stored: list[Topic]) -> list[Topic]:
    ids = messages.named(db, pair.id, (key for topic in stored for key in topic.message_ids))
    return [replace(t, message_ids=tuple(ids[key] for key in t.message_ids)) for t in stored]


def _view(resolution: Resolution, ids: Mapping[str, str], now: datetime) -> ResolutionView:
    history = [ChangeView(c.at, c.step, c.strength, c.level) for c in resolution.history]
    measured = [change.level for change in history[1:] if change.level is not None]
    return ResolutionView(
        resolution.id,
        resolution.force,
        resolution.dimension,
        resolution.category,
        resolution.text,
        resolution.reason,
        resolution.strength_at(now),
        resolution.active,
        resolution.ending,
        resolution.in_core,
        resolution.baseline.level,
        measured[-1] if measured else None,
        resolution.turns_analysed,
        resolution.created_at,
        resolution.evaluated_at,
        history,
        [ids[key] for key in resolution.message_ids if key in ids],
    )
