import base64
import json
from datetime import UTC, datetime, timedelta

import pytest
import redis

from pixie.agents.runner import perform
from pixie.errors import PixieError, Unavailable
from pixie.store import pairs, work
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.store.pairs import PairKey
from pixie.worker import waiting
from pixie.worker.beat import Scheduler
from pixie.worker.config import celery_app
from pixie.worker.dispatch import IN_FLIGHT, sweep
from tests.worker.support import execute


@pytest.fixture
def app(services):
    with celery_app(services.settings) as app:
        yield app


@pytest.fixture
def broker(services):
    with redis.Redis.from_url(services.home.redis_url) as client:
        yield client


def due(services, user, job=Job.DECAY, **ago):
    with services.database.transaction() as db:
        pair = pairs.ensure(db, PairKey(user, "nova"))
        work.request(db, pair, {job: datetime.now(UTC) - timedelta(**ago)})
    return pair


def queued(broker, lane="cpu"):
    """Return each message's task and arguments, in the order in which they are taken."""
    messages = map(json.loads, reversed(broker.lrange(lane, 0, -1)))
    return [(m["headers"]["task"], *json.loads(base64.b64decode(m["body"]))[0]) for m in messages]


def test_only_the_oldest_work_is_queued_and_only_once(app, services, broker):
    ids = [due(services, f"user {n}", minutes=n) for n in range(IN_FLIGHT + 3)]

    sweep(app, services)
    execute(services, "UPDATE work SET woken_at = woken_at - interval '1 hour'")
    sweep(app, services)

    assert queued(broker) == [("pixie.decay", pair) for pair in ids[::-1][:IN_FLIGHT]]


def test_a_lost_message_is_sent_again(app, services, broker):
    pair = due(services, "ana")
    sweep(app, services)
    broker.flushdb()
    execute(services, "UPDATE work SET woken_at = woken_at - interval '6 seconds'")

    sweep(app, services)

    assert queued(broker) == [("pixie.decay", pair)]


def test_the_background_queues_hold_ids_and_no_words(app, chat, services, broker):
    chat.listen("My safe's code word is Zanzibar.")

    sweep(app, services)

    [(task, pair)] = queued(broker)
    assert (task, type(pair)) == ("pixie.perceive", int)
    assert b"Zanzibar" not in b"".join(broker.lrange("cpu", 0, -1))


def test_a_job_waits_for_what_it_comes_after(app, services, broker):
    due(services, "ana", Job.DISTILL, hours=1)
    pair = due(services, "ana", Job.DIGEST)

    sweep(app, services)

    assert queued(broker) == [("pixie.digest", pair)]


def test_a_row_that_is_locked_holds_up_no_other_pair(app, services, broker):
    stuck, free = due(services, "ana"), due(services, "ben")

    with services.database.transaction() as db:
        sql(db, "SELECT FROM work WHERE pair_id = :pair FOR UPDATE", pair=stuck)
        sweep(app, services)

    assert queued(broker) == [("pixie.decay", free)]


def test_a_clock_that_is_set_back_stalls_neither_due_nor_abandoned_work(app, services, broker):
    waits, abandoned = due(services, "ana"), due(services, "ben")
    due(services, "cem", hours=-9)
    with services.database.connect() as db:
        work.claim(db, abandoned, Job.DECAY, datetime.now(UTC))
        work.follow_clock(db, datetime.now(UTC))
    execute(services, "UPDATE jobs SET last_run = last_run + interval '1 day'")
    ahead = "UPDATE work SET due_at = due_at + :day, leased_until = leased_until + :day"
    execute(services, ahead, day=timedelta(days=1))

    sweep(app, services)

    assert {pair for _, pair in queued(broker)} == {waits, abandoned}


def test_beat_goes_on_after_the_clock_is_set_back(app, broker, monkeypatch):
    scheduler, start = Scheduler(app), app.now()
    scheduler.tick()

    for seconds in (-3600, -3596):
        monkeypatch.setattr(app, "now", lambda at=start + timedelta(seconds=seconds): at)
        scheduler.tick()

    assert queued(broker) == [("pixie.sweep",)]


def test_while_work_is_paused_nothing_starts_and_nobody_waits(app, services, broker):
    pair = due(services, "ana")
    with services.database.connect() as db:
        work.set_paused(db, True)

    with pytest.raises(PixieError, match="pixie resume"):
        waiting.wait_for(services, None)

    assert not queued(broker)
    assert perform(services, Job.DECAY, pair) == {}


@pytest.mark.parametrize("error", [None, "The model was down."])
def test_without_workers_waiting_ends_with_the_remedy(services, monkeypatch, error):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0.1)
    due(services, "ana")
    execute(services, "UPDATE work SET error = :error", error=error)

    with pytest.raises(Unavailable, match=r"No worker.*pixie up"):
        waiting.wait_for(services, None)


def test_waiting_for_work_that_is_parked_ends_with_the_remedy(services):
    due(services, "ana")
    execute(services, "UPDATE work SET parked = true")

    with pytest.raises(PixieError, match="pixie retry"):
        waiting.wait_for(services, None)
    waiting.wait_for(services, None, [Job.REFLECT])
