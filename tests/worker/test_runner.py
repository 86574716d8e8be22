from datetime import UTC, datetime, timedelta

import pytest

from pixie.agents import catalogue, quoting, runner
from pixie.agents.run import Overtaken, Run, night_after
from pixie.agents.runner import ATTEMPTS, LOST_WORKERS, perform
from pixie.errors import Unavailable
from pixie.store import log, pairs, work
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.worker.waiting import retry_parked
from tests.library import pair_id, work_off
from tests.worker.support import execute, parked, pending, persevere, skip_pauses

FACTS = ["I work as a nurse in Kiel.", "I am allergic to peanuts.", "I play the cello."]
JOB = Job.RETENTION  # It comes after no other job.


@pytest.fixture
def pair(chat, services):
    with services.database.transaction() as db:
        pair = pairs.ensure(db, chat.key)
        work.request(db, pair, {JOB: datetime.now(UTC)})
    return pair


@pytest.fixture
def agent(monkeypatch):
    return lambda function: monkeypatch.setitem(catalogue.AGENTS, JOB, function)


def raising(error):
    def fail(*_):
        raise error

    return fail


def claim(services, pair):
    with services.database.connect() as db:
        return work.claim(db, pair, JOB, datetime.now(UTC))


def let_leases_lapse(services):
    execute(services, "UPDATE work SET leased_until = now() - interval '1 second'")


def remembered(chat):
    return {key for memory in chat.views.memories() for key in memory.message_ids}


def test_a_job_that_keeps_failing_is_parked_and_its_words_go_nowhere(
    chat, services, pair, agent, caplog
):
    agent(raising(ValueError(FACTS[0])))

    errors = persevere(chat)

    assert [str(error) for error in errors] == ["ValueError"] * ATTEMPTS
    assert all(error.__context__ is None for error in errors)
    assert [(each.job, each.error) for each in parked(services)] == [(JOB, "ValueError")]
    assert "ValueError" in caplog.text
    assert "Kiel" not in caplog.text


def test_a_failed_job_pauses_before_its_next_attempt_whoever_asks(services, pair, agent):
    agent(raising(ValueError()))
    with pytest.raises(runner.JobFailed):
        perform(services, JOB, pair)
    with services.database.transaction() as db:
        work.request(db, pair, {JOB: datetime.now(UTC) - timedelta(minutes=1)})

    [(due_at,)] = execute(services, "SELECT due_at FROM work")
    assert due_at > datetime.now(UTC) - timedelta(seconds=30)


def test_a_poison_message_is_parked_alone_and_can_be_retried(chat, services):
    for number, fact in enumerate(FACTS):
        chat.listen(fact, id=f"m{number}")
    execute(services, "ALTER TABLE entries ADD CONSTRAINT picky CHECK (text NOT LIKE '%peanuts%')")
    try:
        persevere(chat)
    finally:
        execute(services, "ALTER TABLE entries DROP CONSTRAINT picky")

    assert [(each.job, each.item) for each in parked(services)] == [(Job.DIGEST, "m1")]
    assert remembered(chat) == {"m0", "m2"}

    assert retry_parked(services, pair_id(chat)) == 1
    work_off(chat)
    assert not parked(services)
    assert remembered(chat) == {"m0", "m1", "m2"}


def test_a_parked_message_does_not_poison_those_that_it_is_context_for(chat, services, monkeypatch):
    def extract(message, *rest, real=quoting.extract):
        if "peanuts" in message.reading.text:
            raise ValueError
        return real(message, *rest)

    for number, fact in enumerate(FACTS):
        chat.listen(fact, id=f"m{number}")
    monkeypatch.setattr(quoting, "extract", extract)
    persevere(chat)

    assert remembered(chat) == {"m0", "m2"}


def test_when_every_message_fails_the_job_is_parked_and_one_retry_frees_all(
    chat, services, monkeypatch
):
    for number, fact in enumerate(FACTS * 2):
        chat.listen(fact, id=f"m{number}")
    with monkeypatch.context() as patch:
        patch.setitem(catalogue.AGENTS, Job.DIGEST, raising(ValueError()))
        persevere(chat)

    assert {each.item for each in parked(services)} == {"m0", "m1", None}

    retry_parked(services, None)
    work_off(chat)
    assert len(remembered(chat)) == 6


def test_an_outage_uses_no_attempts(services, pair, agent):
    agent(raising(Unavailable("The model is down.")))

    for _ in range(2 * LOST_WORKERS):
        skip_pauses(services)
        assert perform(services, JOB, pair) == {"postponed": 1}

    assert not parked(services)
    assert (pending(services).count, pending(services).error) == (1, "The model is down.")


def test_a_statement_that_runs_into_its_limit_is_a_failure_and_no_outage(chat, pair, agent):
    def dawdle(run):
        with run.write() as db:
            sql(db, "SET LOCAL statement_timeout = 1")
            sql(db, "SELECT pg_sleep(1)")

    agent(dawdle)

    assert len(persevere(chat)) == ATTEMPTS


def test_a_job_that_keeps_killing_its_worker_is_parked(services, pair):
    for _ in range(LOST_WORKERS):
        assert claim(services, pair)
        let_leases_lapse(services)

    assert perform(services, JOB, pair) == {"failed": 1}
    assert [each.error for each in parked(services)] == ["WorkerLost"]


def test_a_second_delivery_finds_nothing_to_do(services, pair, agent):
    during = []
    agent(lambda run: during.append(perform(services, JOB, pair)))

    perform(services, JOB, pair)
    perform(services, JOB, pair)

    assert during == [{}]


def test_whoever_has_lost_its_lease_writes_nothing(services, pair):
    with services.database.connect() as db:
        stale = Run(services, claim(services, pair), pairs.load(db, pair), datetime.now(UTC))
    assert claim(services, pair) is None
    let_leases_lapse(services)
    assert claim(services, pair)

    with pytest.raises(Overtaken), stale.write():
        stale.log(log.Kind.DB_WRITE)
        stale.wake(Job.DECAY)

    assert not execute(services, "SELECT id FROM pipeline_log")
    assert execute(services, "SELECT job FROM work") == [(JOB,)]


def test_a_request_during_a_run_brings_another(services, pair, agent):
    def asked_meanwhile(run):
        with services.database.transaction() as db:
            work.request(db, pair, {JOB: datetime.now(UTC)})

    agent(asked_meanwhile)
    perform(services, JOB, pair)
    assert pending(services).count == 1

    agent(lambda run: None)
    perform(services, JOB, pair)
    assert pending(services).count == 0


def test_missed_nights_collapse_into_one_run(chat, services, pair, agent):
    runs = []

    def nightly(run):
        runs.append(run.now)
        run.again = night_after(run.now)

    agent(nightly)
    for nights in range(1, 6):
        with services.database.transaction() as db:
            work.request(db, pair, {JOB: datetime.now(UTC) - timedelta(days=nights)})

    work_off(chat)

    assert len(runs) == 1
    assert execute(services, "SELECT due_at FROM work") == [(night_after(runs[0]),)]


def test_a_clock_set_back_during_a_run_delays_nothing_that_follows(services, pair, agent):
    def began_an_hour_ahead(run):
        run.again = run.now = run.now + timedelta(hours=1)
        with run.write():
            run.wake(Job.DECAY)

    agent(began_an_hour_ahead)
    perform(services, JOB, pair)

    soon = "SELECT count(*) FROM work WHERE due_at < now() + interval '1 minute'"
    assert execute(services, soon) == [(2,)]
