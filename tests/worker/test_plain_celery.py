"""Celery's and Alembic's own commands, with nothing but the two URLs."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from celery.exceptions import NotRegistered

from pixie import Pixie
from pixie.worker.config import celery_app
from tests.stack.support import eventually
from tests.worker.support import SECRET, execute, separate

ROOT = Path(__file__).parents[2]
# PostgreSQL quotes the row that a constraint refuses.
REFUSING = "ALTER TABLE {} ADD CONSTRAINT refuses CHECK (text NOT LIKE '%smuggl%')"


def environment(settings, folder):
    others = {name: value for name, value in os.environ.items() if not name.startswith("PIXIE_")}
    urls = {"PIXIE_DATABASE_URL": settings.database_url, "PIXIE_REDIS_URL": settings.redis_url}
    return others | urls | {"PIXIE_CACHE": str(settings.cache), "XDG_DATA_HOME": str(folder)}


@contextmanager
def celery(settings, log, *arguments):
    command = [sys.executable, "-m", "celery", "-A", "pixie.worker.app", *arguments]
    with log.open("a") as stream:
        process = psutil.Popen(
            [*command, "--loglevel=INFO"],
            cwd=log.parent,
            env=environment(settings, log.parent),
            stdout=stream,
            stderr=stream,
        )
    try:
        yield
    finally:
        for each in (*process.children(), process):
            each.kill()
        process.wait()


@pytest.fixture(scope="module")
def settings(servers, tmp_path_factory):
    settings = separate(servers, "plain", 2)
    upgrade = [sys.executable, "-m", "alembic", "upgrade", "head"]
    subprocess.run(upgrade, cwd=ROOT, env=environment(settings, settings.home), check=True)
    return settings


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return tmp_path_factory.mktemp("plain") / "celery.log"


@pytest.fixture(scope="module")
def library(settings, log):
    """Its first message was said while there was neither a worker nor a broker."""
    no_broker = settings.model_copy(update={"redis_url": f"unix://{log.parent}/none.sock"})
    with Pixie(no_broker) as cut_off:
        cut_off.pair("ana", "nova").listen(f"My sister Lena lives in {SECRET}.", id="early")
    with (
        Pixie(settings) as library,
        celery(settings, log, "worker", "--concurrency=1"),
        celery(settings, log, "beat"),
    ):
        yield library


def test_what_was_said_without_workers_and_broker_is_done_when_they_return(library):
    memories = eventually(library.pair("ana", "nova").views.memories)

    assert memories[0].message_ids == ["early"]


def test_no_log_holds_words_even_when_jobs_and_turns_fail(library, settings, log):
    said = f"My brother Tom works as a smuggler in {SECRET}."
    execute(library.services, REFUSING.format("entries"))
    with celery_app(settings) as app:

        def call(name, text):
            return app.send_task(name, ["ana", "nova", text], queue="turn").get(90)

        assert SECRET in call("pixie.recall", f"Who lives in {SECRET}?")[0]["text"]
        call("pixie.listen", said)
        execute(library.services, REFUSING.format("messages") + " NOT VALID")
        with pytest.raises(Exception, match="IntegrityError") as failure:
            call("pixie.listen", said)
        with pytest.raises(NotRegistered):
            call("pixie.lisen", said)
        execute(library.services, "ALTER TABLE messages DROP CONSTRAINT refuses")

    eventually(lambda: "digest failed" in log.read_text())
    eventually(lambda: "JobFailed" in log.read_text())
    assert "pixie.listen" in log.read_text()
    assert SECRET not in f"{log.read_text()} {failure.value}"
    assert SECRET.encode() not in (settings.home.parent / "logs" / "postgres.log").read_bytes()


def test_asking_a_worker_what_it_is_doing_shows_no_words(library, settings):
    with celery_app(settings) as app, library.services.database.transaction() as db:
        db.exec_driver_sql("LOCK messages")
        asked = app.send_task("pixie.listen", ["ben", "nova"], {"text": f"I love {SECRET}."})
        inspect = app.control.inspect(limit=1, timeout=10)

        def seen():
            shown = f"{inspect.active()} {inspect.reserved()} {inspect.query_task(asked.id)}"
            return shown if "pixie.listen" in shown else None

        assert SECRET not in eventually(seen)
        asked.forget()
