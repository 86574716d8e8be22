"""The whole stack, with its real workers and beat."""

import json
import subprocess
import sys

import httpx
import psutil
import pytest

from pixie import InvalidInput, NotFound, Pixie
from pixie.home import Home
from pixie.worker.config import celery_app
from pixie.worker.stack import processes
from tests.library import command, new_chat
from tests.stack.support import eventually

SECRET = "Zanzibar"
SAID = f"My sister Lena lives in {SECRET} and works there as a doctor."


@pytest.fixture(scope="module")
def library(stack):
    with Pixie(stack) as library:
        yield library


@pytest.fixture(scope="module")
def call(stack):
    with celery_app(stack) as app:
        yield lambda name, *args, **kwargs: app.send_task(f"pixie.{name}", args, kwargs).get(90)


@pytest.fixture(scope="module")
def talked(library, call):
    """A pair that has talked through the queue, once the workers are done with it."""
    chat = new_chat(library)
    turn = call("listen", *chat.key, SAID, id="m1")
    call("replied", *chat.key, turn["id"], "Do you miss her?")
    eventually(lambda: any(each.text for each in chat.views.profiles()["user"].values()))
    return chat


def test_a_live_turn_is_digested_promoted_and_distilled_with_nobody_asking(talked):
    states = {memory.state for memory in talked.views.memories() if SECRET in memory.text}

    assert states == {"short_term", "active"}


def test_the_queue_answers_as_the_library_does(talked, call):
    [hit] = call("recall", *talked.key, "Where does Lena live?", k=1)

    assert hit["message_ids"] == ["m1"]
    assert call("listen", *talked.key, SAID, id="m1")["id"] == "m1"


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        (("listen", "ana", "nova", " "), InvalidInput, "is empty"),
        (("listen", "ana", "nova"), InvalidInput, "'text'"),
        (("listen", SAID), InvalidInput, "the user and the character"),
        (("replied", "nobody", "nova", "t1", SAID), NotFound, "no turn with that id"),
    ],
)
def test_a_bad_call_through_the_queue_raises_a_clear_error(call, arguments, kind, message):
    with pytest.raises(kind, match=message):
        call(*arguments)


def test_flower_shows_jobs_by_name_with_counts_and_no_words(stack, talked):
    home = Home(stack)
    login = ("pixie", home.token)
    with httpx.Client(base_url=home.choices.flower_url, auth=login, trust_env=False) as flower:

        def results():
            tasks = flower.get("/api/tasks", timeout=60).json().values()
            return {(task["name"], task["result"]) for task in tasks}

        eventually(lambda: ("pixie.promote", "{'created': 1}") in results())
        assert not {"pixie.listen", "pixie.sweep"} & {name for name, _ in results()}
        for page in ("/api/tasks", "/api/workers?refresh=1"):
            assert SECRET not in flower.get(page, timeout=60).text


def test_status_follows_a_pause_and_its_end(stack, talked):
    command(stack, "pause")
    try:
        refused = command(stack, "run", "retention", check=False)
        found = json.loads(command(stack, "status", "--json", check=False).stdout)
    finally:
        command(stack, "resume")

    assert refused.returncode == 1
    assert "pixie resume" in refused.stderr
    assert (found["paused"], found["oldest"]["reason"]) == (True, "background work is paused")
    assert found["processes"] == processes(stack)
    assert found["messages"] >= 2

    command(stack, "run", "retention")
    assert "good" in command(stack, "status").stdout


def test_an_idle_background_process_gives_its_memory_back(stack, talked):
    parent = psutil.Process(processes(stack)["cpu"])

    def small():
        try:
            return [child.memory_info().rss < 150e6 for child in parent.children()] == [True]
        except psutil.NoSuchProcess:
            return False

    eventually(small)
    assert processes(stack)["cpu"] == parent.pid


def test_beat_flower_and_the_parents_load_nothing_heavy():
    heavy = "print({'numpy', 'sqlalchemy', 'psycopg'} & set(sys.modules))"
    loaded = subprocess.check_output(
        [sys.executable, "-c", f"import sys, pixie.worker.app; {heavy}"]
    )

    assert loaded.strip() == b"set()"
