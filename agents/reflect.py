"""Let the character look at its own replies, and form and judge resolutions."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta

from pixie.agents.behaviours import counted_behaviours
from pixie.agents.distill import next_distillation
from pixie.agents.lessons import Lesson
from pixie.agents.run import Overtaken, Run, night_after
from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Role
from pixie.regulation import gravitation, lifecycle, reflection
from pixie.regulation import replies as rules
from pixie.regulation.resolution import Force, Resolution
from pixie.store import characters, log, messages, outlook, pairs, replies
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.store.regulation import REFLECTIONS, RESOLUTIONS, TOPICS, Findings

MESSAGES = 3 * reflection.REPLIES_NEEDED
KEPT_RUNS = 20
WHILE_RESOLVED = timedelta(days=7)  # a resolution fades in silence too


def next_reflection(db: Db, pair: Pair, now: datetime) -> datetime:
    new = replies.count(db, pair.id, reading_at_most=10 * reflection.RUN_AFTER).unreflected
    if new >= reflection.RUN_AFTER:
        return now
    if new < reflection.EARLY_RUN_AFTER:
        return night_after(now)
    known = RESOLUTIONS.load(db, pair.id)
    if new >= lifecycle.EVALUATED_AFTER and _any_active(known):
        return now
    latest = replies.beginnings(db, pair.id, reflection.WINDOW)
    watched = Force.MONOTONY not in characters.load(db, pair.key.character).switched_off
    return now if watched and reflection.shows_a_new_tic(latest, known) else night_after(now)


def reflect(run: Run) -> None:
    with run.read() as db:
        seen = pairs.version_of(db, run.pair)
        said = messages.latest(db, run.pair, MESSAGES)
        counted = replies.count(db, run.pair.id)
        known = RESOLUTIONS.load(db, run.pair.id)
        present = outlook.load(db, run.pair)
        warnings = _warnings(db, run, said)
        reflected_to = replies.reflected_to(db, run.pair.id)
    result = reflection.reflect(
        [_for_rules(message) for message in said],
        reply_count=counted.total,
        now=run.now,
        resolutions=known,
        topics=present.topics,
        warnings=warnings,
        core=_core(present.seeds, said),
        switched_off=present.setup.switched_off,
    )
    formed = {each.id for each in result.resolutions} - {each.id for each in known}
    lesson = Lesson.draw(
        run,
        range(reflected_to + 1, counted.newest_message + 1),
        said,
        [each for each in result.resolutions if each.id in formed],
    )
    with run.write() as db:
        pairs.lock(db, run.pair.id)
        if pairs.version_of(db, run.pair).outlook != seen.outlook:
            raise Overtaken  # by a correction, which must not be overwritten
        _save(db, run, result, counted)
        lesson.save(db)
        if _any_active(RESOLUTIONS.load(db, run.pair.id)):
            run.again = night_after(run.now + WHILE_RESOLVED)


def _any_active(resolutions: Sequence[Resolution]) -> bool:
    return any(resolution.active for resolution in resolutions)


def _for_rules(message: Message) -> rules.Message:
    planned = message.stance and message.role is Role.ASSISTANT
    return rules.Message(
        str(message.id),
        message.role,
        message.conversation,
        message.text,
        message.labels or Labels(),
        message.said_at,
        message.stance.cluster if message.stance and planned else None,
        message.impulse,
        message.given,
    )


def _warnings(db: Db, run: Run, said: Sequence[Message]) -> list[rules.HostWarning]:
    if not said:
        return []
    answers = {m.turn_id or m.external_id: str(m.id) for m in said if m.role is Role.ASSISTANT}
    period = min(message.felt_at for message in said), run.now
    return [
        rules.HostWarning(row.node, row.content["note"], row.at, answers.get(row.turn_id))
        for row in log.read(db, run.pair.id, period, MESSAGES, warnings=True)
        # One about a turn without a reply could not be traced, and so not erased.
        if row.content.get("warning")
        and (row.turn_id in answers or row.turn_id.startswith("host-"))
    ]


def _core(seeds: Sequence[str], said: Sequence[Message]) -> Collection[gravitation.Trait]:
    """Only what is known to be the character's own may pull it back."""
    counts = Counter({each.key: len(ids) for each, ids in counted_behaviours(said).items()})
    return gravitation.traits_of_seed(seeds) or gravitation.traits_of_behaviours(counts)


def _save(db: Db, run: Run, result: reflection.Reflection, counted: replies.Replies) -> None:
    pair_id = run.pair.id
    found = Findings(
        run.now, counted.newest_message, result.replies, result.too_few, result.findings
    )
    earlier = [r for r in REFLECTIONS.load(db, pair_id) if r.newest_message < found.newest_message]
    REFLECTIONS.replace(db, pair_id, [*earlier, found][-KEPT_RUNS:])
    replies.record_reflected(db, pair_id, counted)
    RESOLUTIONS.put(db, pair_id, result.resolutions)
    TOPICS.put(db, pair_id, result.topics)
    if result.resolutions or result.topics:
        pairs.change_outlook(db, pair_id)
    if in_core := any(resolution.in_core for resolution in result.resolutions):
        pairs.mark_dirty(db, pair_id)
    if in_core or (result.resolutions and run.services.home.model):  # which words them
        run.wake(Job.DISTILL, next_distillation(db, run))
    run.counts.update(
        replies=result.replies, findings=len(result.findings), resolutions=len(result.resolutions)
    )
    run.log(
        log.Kind.CALCULATION,
        replies=result.replies,
        too_few=result.too_few,
        findings=[[f.dimension, f.count, f.total] for f in result.findings],
        resolutions={each.id: each.history[-1].step for each in result.resolutions},
    )
