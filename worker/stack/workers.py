"""Pixie's own processes: a Celery worker for each lane, beat, Flower and the HTTP server."""

import socket
import sys
from functools import partial

from pixie.errors import Unavailable
from pixie.home import Home
from pixie.store.jobs import Lane
from pixie.worker.stack import ports
from pixie.worker.stack.launch import Service
from pixie.worker.stack.supervisor import STOPPED, Supervisor

BACKGROUND_NICENESS = 10
FLOWER_USER = "pixie"
PING_SECONDS = 2.0

_CELERY = (sys.executable, "-m", "celery", "--app=pixie.worker.app", "--quiet")
# At INFO, Celery would log each task's result, and a turn's result is private.
_QUIET = "--loglevel=WARNING"
# The stack grows by processes; thread pools within each would only fight over the cores.
LEAN = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "2",
    "PYTHONUNBUFFERED": "1",
}


def workers(home: Home) -> list[Service]:
    return [
        _lane(home, Lane.TURN, concurrency=1, niceness=0),
        _lane(home, Lane.CPU, concurrency=home.settings.cpu_workers, niceness=BACKGROUND_NICENESS),
        _lane(home, Lane.LLM, concurrency=1, niceness=BACKGROUND_NICENESS),
        Service("beat", [*_CELERY, "beat", _QUIET], ".", LEAN),
    ]


def _lane(home: Home, lane: Lane, *, concurrency: int, niceness: int) -> Service:
    options = [
        f"--queues={lane}",
        f"--hostname={_node(home, lane)}",
        "--pool=prefork",
        f"--concurrency={concurrency}",
        "--without-gossip",
        "--without-mingle",
    ]
    return Service(lane.value, [*_CELERY, "worker", _QUIET, *options], ".", LEAN, niceness)


def _node(home: Home, lane: str) -> str:
    # Homes on one machine may share a broker.
    return f"{lane}@{socket.gethostname()}-{home.id[:6]}"


def web_servers(home: Home) -> list[Service]:
    return [_flower(home), _http(home)]


def _flower(home: Home) -> Service:
    options = [
        f"--address={ports.LOOPBACK}",
        f"--port={home.settings.flower_port}",
        "--read_only=true",
        "--max_tasks=2000",  # Its history lives in memory.
        "--logging=warning",
    ]
    login = {"FLOWER_BASIC_AUTH": f"{FLOWER_USER}:{home.token}"}
    command = [*_CELERY, "flower", *options]
    return Service("flower", command, ".", LEAN | login, BACKGROUND_NICENESS)


def _http(home: Home) -> Service:
    options = [
        f"--host={home.settings.host}",
        f"--port={home.settings.port}",
        "--no-access-log",  # Addresses hold names and search queries.
        "--log-level=warning",
        "--timeout-graceful-shutdown=5",
    ]
    uvicorn = [sys.executable, "-m", "uvicorn", "--factory", "pixie.worker.http.app:create_app"]
    return Service("http", [*uvicorn, *options], ".", LEAN)


def await_workers(supervisor: Supervisor) -> None:
    """Wait until each lane has answered, or is seen at work: behind a backlog a ping waits long."""
    from pixie.worker.config import SWEEP, celery_app
    from pixie.worker.health import ping_lanes

    home = supervisor.home
    silent = {lane.value for lane in Lane}

    def all_heard() -> bool:
        trips = ping_lanes(home.settings, PING_SECONDS)
        silent.difference_update(lane for lane, trip in trips.items() if trip is not None)
        if silent and Lane.TURN not in silent:
            silent.difference_update(_busy(home, silent))
        return not silent

    # The schedule's first sweep is seconds away, and what fell due meanwhile need not wait for it.
    with celery_app(home.settings) as app:
        app.send_task(SWEEP, ignore_result=True)
    supervisor.wait_until(all_heard, *Lane)


def _busy(home: Home, lanes: set[str]) -> set[str]:
    from pixie.worker.config import celery_app

    nodes = {_node(home, lane): lane for lane in lanes}
    with celery_app(home.settings) as app:
        active = app.control.inspect(list(nodes), timeout=0.5).active() or {}
    return {nodes[node] for node, tasks in active.items() if tasks}


def await_web_servers(supervisor: Supervisor) -> None:
    if not (choices := supervisor.home.choices):
        raise Unavailable(STOPPED)
    checks = {"http": f"{choices.http_url}/health", "flower": f"{choices.flower_url}/healthcheck"}
    for name, address in checks.items():
        supervisor.wait_until(partial(ports.answers, address), name)
