"""What the agents of adaptation have found."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Generic, TypeVar

from pixie.adaptation.gaps.gap import SOURCES
from pixie.adaptation.patterns import HostEvent, PatternKind, Verdict, describe, prediction
from pixie.errors import InvalidInput, NotFound
from pixie.memory.node import Node, State
from pixie.regulation import topics
from pixie.regulation.topics import Topic
from pixie.store import gate, log, messages, nodes, pairs, work
from pixie.store.adaptation import EVENTS, PATTERNS, RETURNS
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.pairs import Pair
from pixie.store.regulation import TOPICS
from pixie.text.languages import language_of
from pixie.turn.inputs import checked_count, checked_text, checked_time
from pixie.turn.part import Part
from pixie.turn.raising import is_answered

T = TypeVar("T")
LONGEST_EVENT_NAME = 100
MINED_WITHIN = timedelta(weeks=1)
_EXCUSES = {
    "too_few": "There was too little data.",
    "no_model": "Without a language model, nothing is superseded.",
    "failed_the_skill_check": "The model has failed the skill check, so it supersedes nothing.",
    "waits_for_budget": "Some memories wait for their share of the token budget.",
}


@dataclass(frozen=True, slots=True)
class Results(Generic[T]):
    found: list[T]
    last_run: datetime | None
    remark: str | None  # why the last run could not do its work


@dataclass(frozen=True, slots=True)
class Quoted:
    id: int
    text: str
    said_at: datetime
    message_ids: list[str]


@dataclass(frozen=True, slots=True)
class ReturnView:
    memory: Quoted
    at: datetime
    called_by: list[str]  # message ids
    cold_days: float
    density: int
    threshold: float
    link: Quoted | None  # what a model has inferred from it and the new talk


@dataclass(frozen=True, slots=True)
class SupersededView:
    memory: Quoted
    successor: Quoted
    score: float | None  # None, like the explanation, once a message it rested on is erased
    explanation: str | None


@dataclass(frozen=True, slots=True)
class PatternView:
    kind: PatternKind
    condition: str
    outcome: str
    text: str
    prediction: str | None
    verdict: Verdict
    evidence: dict[str, float]  # hits, cases and the base rate
    score: dict[str, float] | None  # the same, for what has happened since it was found
    found_at: datetime
    message_ids: list[str]


class Findings(Part):
    def returned(self) -> Results[ReturnView]:
        """Return the memories that came back with their subject, latest first."""
        with self._reading() as (db, pair):
            returns = sorted(RETURNS.load(db, pair.id), key=lambda r: r.at, reverse=True)
            links = {node.sources[0]: node for node in nodes.inferences(db, pair)}
            back = nodes.by_ids(db, pair, [each.node_id for each in returns])
            quoted = _quoted(db, pair, [*back, *links.values()])
            ids = messages.external_ids(db, pair.id, [k for r in returns for k in r.message_ids])
            views = [
                ReturnView(
                    quoted[each.node_id],
                    each.at,
                    [ids[key] for key in each.message_ids],
                    each.cold_days,
                    each.density,
                    each.threshold,
                    quoted[links[each.node_id].id] if each.node_id in links else None,
                )
                for each in returns
                if each.node_id in quoted
            ]
            return _results(db, pair, Job.REACTIVATE, views)

    def superseded(self) -> Results[SupersededView]:
        with self._reading() as (db, pair):
            stale = nodes.superseded(db, pair)
            successors = nodes.by_ids(db, pair, {n.superseded_by for n in stale if n.superseded_by})
            quoted = _quoted(db, pair, [*stale, *successors])
            why = {r.node_id: (r.score, r.explanation) for r in gate.RULINGS.load(db, pair.id)}
            views = [
                SupersededView(quoted[n.id], quoted[n.superseded_by], *why.get(n.id, (None, None)))
                for n in stale
                if n.superseded_by
            ]
            return _results(db, pair, Job.VALIDATE, views)

    def reinstate(self, memory_id: int) -> None:
        """Undo a superseding. Only something said later can supersede the memory again."""
        key, now = checked_count(memory_id, "The memory's id", 2**63 - 1), datetime.now(UTC)
        with self._changing_outlook() as (db, pair):
            found = nodes.by_ids(db, pair, [key])
            if not found or found[0].state is not State.SUPERSEDED or found[0].sources:
                raise NotFound("No superseded memory has this id. `pixie superseded` lists them.")
            gate.reinstate(db, pair, found[0], now, pairs.mark_dirty(db, pair.id))
            done = {"node_id": key, "reinstated": True}
            row = log.Row(now, "undo", Job.VALIDATE, log.Kind.DB_WRITE, log.Source.USER, done)
            log.write(db, pair.id, [row])
            work.request(db, pair.id, {Job.DECAY: now, Job.DISTILL: now})

    def gaps(self) -> Results[Topic]:
        """Return what the character has wanted to ask, open questions first."""
        now = datetime.now(UTC)
        with self._reading() as (db, pair):
            views = []
            for gap in (each for each in TOPICS.load(db, pair.id) if each.source in SOURCES):
                waits = gap.state is topics.State.OPEN
                told = waits and is_answered(db, self.path.services, pair, gap)
                current = gap.moved(topics.State.SETTLED, now) if told else gap
                ids = messages.named(db, pair.id, gap.message_ids)
                views.append(replace(current, message_ids=tuple(ids[k] for k in gap.message_ids)))
            views.sort(key=lambda gap: (not gap.live, -gap.salience))
            return _results(db, pair, Job.GAPS, views)

    def patterns(self) -> Results[PatternView]:
        with self._reading() as (db, pair):
            stored = sorted(PATTERNS.load(db, pair.id), key=lambda each: each.p_value)
            ids = messages.external_ids(db, pair.id, [k for p in stored for k in p.message_ids])
            language = language_of(" ".join(m.text[:200] for m in messages.latest(db, pair, 30)))
            views = [
                PatternView(
                    *each.key,
                    describe(each, language),
                    None if each.verdict is Verdict.RETIRED else prediction(each, language),
                    each.verdict,
                    each.evidence._asdict(),
                    each.score._asdict() if each.score else None,
                    each.found_at,
                    [ids[key] for key in each.message_ids],
                )
                for each in stored
            ]
            return _results(db, pair, Job.PATTERNS, views)

    def add_event(self, name: str, due_at: datetime | str, *, done: bool) -> None:
        """Tell pattern mining what was planned and whether it was done. A repeat corrects it."""
        name = checked_text(name, "event's name", LONGEST_EVENT_NAME).strip()
        if not isinstance(done, bool):
            raise InvalidInput("`done` must be true or false.")
        with self._changing_outlook(create=True) as (db, pair):
            EVENTS.put(db, pair.id, [HostEvent(name, pair.local(checked_time(due_at)), done)])
            work.request(db, pair.id, {Job.PATTERNS: datetime.now(UTC) + MINED_WITHIN})


def _results(db: Db, pair: Pair, job: Job, found: list[T]) -> Results[T]:
    if (row := log.last_of(db, pair.id, job, log.Kind.CALCULATION)) is None:
        return Results(found, None, f"The log shows no run. `pixie run {job}` starts one.")
    remark = next((text for flag, text in _EXCUSES.items() if row.content.get(flag)), None)
    return Results(found, row.at, remark)


def _quoted(db: Db, pair: Pair, found: list[Node]) -> dict[int, Quoted]:
    ids = messages.external_ids(db, pair.id, [key for node in found for key in node.message_ids])
    return {
        n.id: Quoted(
            n.id, n.content.statement.text, n.last_said_at, [ids[k] for k in n.message_ids]
        )
        for n in found
    }
