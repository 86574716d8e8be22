"""Turn messages into short-term entries."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from pixie.agents.distill import next_distillation
from pixie.agents.model import ATTEMPTS, model_for
from pixie.agents.quoting import Passage, read_passage
from pixie.agents.run import Run, night_after
from pixie.language.llm.budget import may_condense_a_few
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.condensing import MESSAGES_A_CALL, Condensed, condense
from pixie.language.llm.grounding import Refusal
from pixie.language.llm.record import Purpose
from pixie.memory.node import RULES, Content, Entry
from pixie.memory.short_term import ShortTerm
from pixie.memory.statement import Statement
from pixie.store import contents, entries, log, messages, pairs, usage
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.messages import Message
from pixie.text.reading import Vectors

BATCH = 256
FALLBACK = "fallback"  # `digested_by` for a message that the model kept failing
QUIET = timedelta(minutes=5)
LONG_WAIT = timedelta(hours=12)  # for a batch to fill, once the budget is short


class Written(NamedTuple):
    statement: Statement
    by: str


@dataclass(frozen=True, slots=True)
class Digested:
    message: Message
    statements: Sequence[Written]
    by: str = RULES
    refusals: Sequence[Refusal] = ()


def digest(run: Run) -> None:
    model = model_for(run)
    size = MESSAGES_A_CALL if model else BATCH
    with run.read() as db:
        batch = messages.undigested(db, run.pair, run.services.encoder.name, run.batch(size))
        if not batch:
            return
        failures = messages.bad_answers(db, [message.id for message in batch])
        may_wait = model and len(batch) < run.batch(size) and not (failures or run.claim.forced)
        if may_wait and (quiet := _quiet_at(db, run, batch)) > run.now:
            run.again = quiet
            return
        passage = read_passage(db, run, batch)
    done = _by_model(run, model, passage, failures) if model else _by_rules(passage)
    _store(run, passage, done, with_model=bool(model))
    run.go_on_if_full(len(batch), size)


def _quiet_at(db: Db, run: Run, batch: Sequence[Message]) -> datetime:
    times = [message.felt_at for message in batch]
    if may_condense_a_few(usage.spent(db, run.pair.id), messages.count(db, run.pair.id)):
        return max(times) + QUIET
    return max(max(times) + QUIET, min(times) + LONG_WAIT)


def _by_rules(passage: Passage) -> list[Digested]:
    return [
        Digested(message, [Written(one, RULES) for one in passage.quotes[message.id]])
        for message in passage.batch
    ]


def _by_model(
    run: Run, model: LanguageModel, passage: Passage, failures: Mapping[int, int]
) -> list[Digested]:
    """Leave out the messages that are worth asking about again."""
    quotes = {message.utterance: passage.quotes[message.id] for message in passage.batch}
    results = condense(model, run.services.encoder, quotes, run.pair.names)
    return [
        _digested(message, result, model.name)
        for message, result in zip(passage.batch, results, strict=True)
        if not result.failed or failures.get(message.id, 0) + 1 >= ATTEMPTS
    ]


def _digested(message: Message, result: Condensed, model: str) -> Digested:
    statements = [
        *(Written(one, model) for one in result.written),
        *(Written(one, RULES) for one in result.quoted),
    ]
    refusals = [each for each in result.refusals if each is not Refusal.NO_ANSWER]
    return Digested(message, statements, FALLBACK if result.failed else model, refusals)


def _store(run: Run, passage: Passage, done: Sequence[Digested], *, with_model: bool) -> None:
    failed = {message.id for message in passage.batch} - {each.message.id for each in done}
    weighed = [_weighed(each, passage) for each in done]
    vectors = _vectors(run, [one.statement for each in weighed for one in each.statements])
    with run.write() as db:
        if with_model:
            messages.count_bad_answer(db, list(failed))
            _tally(db, run, done, retried=len(failed))
        if weighed:
            _remember(db, run, weighed, vectors)
    if failed:
        run.again = run.now


def _weighed(digested: Digested, passage: Passage) -> Digested:
    statements = [
        Written(passage.weighed(digested.message, statement), by)
        for statement, by in digested.statements
    ]
    return replace(digested, statements=statements)


def _tally(db: Db, run: Run, done: Sequence[Digested], *, retried: int) -> None:
    reasons = Counter(refusal for each in done for refusal in each.refusals)
    kept = sum(one.by != RULES for each in done for one in each.statements)
    fallbacks = [each.message.id for each in done if each.by == FALLBACK]
    tally = usage.Tally(kept=kept, refused=reasons.total(), fallbacks=len(fallbacks))
    usage.count(db, run.pair.id, Purpose.CONDENSE, tally)
    run.log(log.Kind.CALCULATION, kept=kept, refused=reasons, retried=retried)
    if fallbacks:
        run.log(log.Kind.ERROR, error=FALLBACK, message_ids=fallbacks)


def _remember(
    db: Db, run: Run, condensed: Sequence[Digested], vectors: Mapping[Statement, Vectors]
) -> None:
    said = [one.statement for each in condensed for one in each.statements]
    start = min(each.message.felt_at for each in condensed)
    known = entries.growing(db, run.pair.id, {topic for one in said for topic in one.topics}, start)
    memory = ShortTerm(known)
    new = list(_admitted(db, memory, condensed))
    reinforced = {known[standing]: standing for standing in memory.reinforced if standing in known}
    for writer in {each.by for each in condensed}:
        done = [each.message.id for each in condensed if each.by == writer]
        messages.mark_digested(db, done, writer)
    run.counts.update(messages=len(condensed), stored=len(new), reinforced=len(memory.reinforced))
    run.log(log.Kind.DB_WRITE, **run.counts, ratings=_ratings(new))
    run.wake(Job.DISTILL, next_distillation(db, run))
    revision = pairs.mark_dirty(db, run.pair.id)
    if new:
        rows = [(entry, vectors[entry.content.statement]) for entry in new]
        entries.add(db, run.pair.id, rows, run.pair.embedder.name, revision)
        entries.save_standings(db, reinforced, revision)
        run.wake(Job.PROMOTE)
        run.wake(Job.DECAY, night_after(min(entry.standing.expires_at for entry in new)))


def _admitted(db: Db, memory: ShortTerm, condensed: Sequence[Digested]) -> Iterator[Entry]:
    ids = iter(contents.new_ids(db, sum(len(each.statements) for each in condensed)))
    for each in condensed:
        message = each.message
        for statement, written_by in each.statements:
            if standing := memory.add(statement.rating, statement.topics, message.felt_at):
                labels = message.utterance.labels
                content = Content(
                    statement, message.role, message.said_at, labels, written_by, message.impulse
                )
                yield Entry(next(ids), content, message.felt_at, standing)


def _vectors(run: Run, statements: Sequence[Statement]) -> dict[Statement, Vectors]:
    """A quotation has its vector from the built-in encoder already."""
    embedder = run.pair.embedder
    known = {s: s.vector for s in statements if s.vector is not None and embedder.is_built_in}
    if not (missing := [statement for statement in statements if statement not in known]):
        return known
    embedded = run.services.embedders.encoder(embedder).embed([one.text for one in missing])
    return known | dict(zip(missing, embedded, strict=True))


def _ratings(new: Sequence[Entry]) -> dict[int, float]:
    return {entry.id: entry.standing.rating for entry in new}
