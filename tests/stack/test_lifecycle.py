import signal
import socket

import httpx
import psutil
import pytest
import redis

from pixie.errors import PixieError, Unavailable
from pixie.home import Home
from pixie.worker.health import ping_lanes
from pixie.worker.stack import down, ports, processes, up
from pixie.worker.stack.backup import backup, restore
from tests.servers import isolated_settings
from tests.stack.support import eventually, family, start_pixie

NAMES = {"postgres", "redis", "turn", "cpu", "llm", "beat", "flower", "http"}


def on_free_ports(home):
    port, flower_port = ports.free_ports(2)
    return isolated_settings(home=home, port=port, flower_port=flower_port)


def test_every_process_runs_and_turns_go_first(stack):
    nice = {name: psutil.Process(pid).nice() for name, pid in processes(stack).items()}

    assert set(nice) == NAMES
    assert nice["cpu"] == nice["llm"] == min(nice["turn"] + 10, 19)


def test_flower_wants_the_token_which_no_command_line_shows(stack):
    home = Home(stack)
    with httpx.Client(base_url=home.choices.flower_url, trust_env=False) as flower:
        assert flower.get("/tasks").status_code == 401
        flower.auth = ("pixie", home.token)
        assert flower.get("/tasks").status_code == 200
        assert flower.post("/api/task/send-task/nothing").status_code == 403
    assert all(home.token not in " ".join(process.cmdline()) for process in family(stack))


def test_a_second_up_changes_nothing(stack):
    before = processes(stack)

    up(stack, detach=True)
    with pytest.raises(PixieError, match=r"already running.*pixie down"):
        up(stack, detach=False)
    with pytest.raises(PixieError, match="another model"):
        up(stack.model_copy(update={"model": "other"}), detach=True)

    assert processes(stack) == before


def test_a_port_in_use_is_named_before_anything_starts(tmp_path):
    settings = on_free_ports(tmp_path)

    with (
        socket.create_server((ports.LOOPBACK, settings.flower_port)),
        pytest.raises(Unavailable, match="PIXIE_FLOWER_PORT"),
    ):
        up(settings, detach=True)
    assert not family(settings)


def test_a_start_that_is_interrupted_leaves_no_process(tmp_path):
    settings = on_free_ports(tmp_path)

    with start_pixie(settings, "up", "--detach") as command:
        try:
            eventually(lambda: "turn" in processes(settings))
            command.terminate()
            command.wait()
            assert command.returncode != 0
            assert not family(settings)
        finally:
            down(settings)


def test_a_stack_outlives_a_killed_worker_and_a_restore_and_ends_with_ctrl_c(tmp_path):
    settings = on_free_ports(tmp_path / "my home")

    with start_pixie(settings, "up") as command:
        try:
            assert "ready" in command.stdout.readline(), command.stderr.read()
            _kill_a_workers_parent(settings)
            _restore_while_running(settings, tmp_path / "backup")

            command.send_signal(signal.SIGINT)
            assert command.wait() == 0
            assert not family(settings)
            assert Home(settings).choices is None
        finally:
            down(settings)
            Home(settings).link.unlink(missing_ok=True)


def _kill_a_workers_parent(settings):
    parent = psutil.Process(processes(settings)["cpu"])
    [child] = parent.children()
    child.suspend()  # So that it cannot notice, as if it were deep in a task.
    parent.kill()

    eventually(lambda: ping_lanes(settings, 1)["cpu"] is not None)
    assert child not in family(settings)


def _restore_while_running(settings, file):
    before = processes(settings)
    with redis.Redis.from_url(Home(settings).redis_url) as client:
        client.set("cached", "stale")
    backup(settings, file)

    restore(settings, file, replace=False)

    assert set(processes(settings)) == NAMES
    assert not set(processes(settings).values()) & set(before.values())
    with redis.Redis.from_url(Home(settings).redis_url) as client:
        assert client.get("cached") is None
