"""The whole stack, with its real workers and beat."""

import json

import httpx
import pytest

from pixie import InvalidInput, NotFound
from pixie.home import Home
from pixie.worker.stack import processes
from tests.library import command
from tests.stack.support import eventually
from tests.worker.support import SAID, SECRET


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
