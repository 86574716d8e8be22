import json
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from pixie.language.llm.record import Purpose, Skill, Usage
from pixie.store import backlog, gate, pairs, usage, work
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.turn.services import Services
from pixie.worker import status
from pixie.worker.cli.status_report import show
from tests.library import command
from tests.servers import isolated_settings
from tests.worker.support import execute


@pytest.fixture
def gather(services, monkeypatch):
    monkeypatch.setattr(status, "PING_SECONDS", 0.3)
    return lambda: status.gather(services)


def request(chat, services, **due):
    with services.database.transaction() as db:
        pair, now = pairs.ensure(db, chat.key), datetime.now(UTC)
        work.request(db, pair, {Job(job): now - timedelta(hours=n) for job, n in due.items()})
    return pair


def test_without_a_stack_it_prints_its_json_and_says_how_to_start_one(tmp_path):
    done = command(isolated_settings(home=tmp_path), "status", "--json", check=False)

    assert done.returncode == 1
    assert "pixie up --detach" in done.stderr
    assert json.loads(done.stdout).items() >= {"processes": {}, "messages": None}.items()


def test_a_lane_at_work_is_busy_and_a_silent_one_is_down(chat, services, gather):
    pair = request(chat, services, decay=0)
    with services.database.connect() as db:
        work.claim(db, pair, Job.DECAY, datetime.now(UTC))

    found = gather()

    states = {name: lane.state for name, lane in found.lanes.items()}
    assert states == {"turn": "down", "cpu": "busy", "llm": "down"}
    assert (found.healthy, found.pending, found.oldest) == (False, 1, None)
    assert "-Q turn" in found.problems[0]


def test_it_says_how_long_the_oldest_work_has_waited_and_why(chat, services, gather):
    request(chat, services, distill=2, digest=1)
    execute(services, "UPDATE work SET error = 'Ollama cannot be reached.' WHERE job = 'digest'")

    found = gather()

    assert (found.oldest.job, found.oldest.reason) == ("distill", "it comes after digest")
    assert found.oldest.seconds >= 7200
    assert any("Ollama cannot be reached" in problem for problem in found.problems)
    assert any("beat" in problem for problem in found.problems)


def test_it_counts_the_resolutions_that_were_given_up(chat, services, gather):
    pair = request(chat, services)
    for key, steps in enumerate((["formed", "ineffective"], ["formed", "resolved"])):
        document = json.dumps({"history": [{"step": step} for step in steps]})
        stored = "INSERT INTO documents VALUES (:pair, 'resolutions', :key, :document, '{}')"
        execute(services, stored, pair=pair, key=str(key), document=document)

    assert gather().ineffective_resolutions == 1


def test_parked_work_is_listed_counted_and_retried(chat, services, gather):
    request(chat, services, decay=0)
    execute(services, "UPDATE work SET parked = true, error = 'KeyError'")

    [listed] = json.loads(command(services.settings, "parked", "--json").stdout)
    assert (listed["user"], listed["job"], listed["error"]) == ("ana", "decay", "KeyError")
    assert (gather().failed, gather().pending) == (1, 0)

    command(services.settings, "retry", "--user", "ana", "--character", "nova")
    assert (gather().failed, gather().pending) == (0, 1)


def test_it_shows_what_a_model_has_cost_and_whether_it_is_believed(chat, services, gather, capsys):
    pair = request(chat, services)
    with services.database.transaction() as db:
        usage.record(db, pair, Job.DIGEST, Usage(Purpose.CONDENSE, 1200, 80))
        usage.count(db, pair, Purpose.CONDENSE, usage.Tally(refused=2, fallbacks=3))
        gate.SKILLS.put(db, pair, [gate.Checked("small", Skill(12, 0, 1, 0))])

    with closing(Services(services.settings.model_copy(update={"model": "small"}))) as modelled:
        found = status.gather(modelled)
    show(found)

    assert (found.model.refused, found.model.fallbacks, found.model.skill_check) == (2, 3, "failed")
    assert {job.job: job.prompt_tokens for job in found.jobs if job.calls} == {"digest": 1200}
    assert "1,200" in capsys.readouterr().out


def test_a_large_table_is_estimated_and_a_small_one_counted(services):
    with services.database.transaction() as db:
        sql(db, "UPDATE pg_class SET reltuples = 5000000 WHERE relname = 'nodes'")
        sql(db, "UPDATE pg_class SET reltuples = 5000 WHERE relname = 'pairs'")
        totals, counted = backlog.totals(db), sql(db, "SELECT count(*) FROM pairs").scalar()
        db.rollback()

    assert (totals["nodes"], totals["pairs"]) == (5_000_000, counted)
