"""Finding a stack's processes by a mark that they carry.

A pid file lies after a power cut and knows nothing of orphans. A mark is inherited by every
child and vanishes with the last of them, so it never points at a stranger.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import psutil

VARIABLE = "PIXIE_STACK_MARK"
SUPERVISOR = "supervisor"


def mark(home_id: str, name: str) -> str:
    return f"pixie-{home_id}-{name}"


def marked(home_id: str) -> dict[psutil.Process, str]:
    """Return every living process of a home, with the name of the service it belongs to."""
    found = {}
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if name := _service_of(process, home_id):
                found[process] = name
    return found


def _service_of(process: psutil.Process, home_id: str) -> str | None:
    if process.name() == "postgres":
        # It overwrites its environment with its title, which shows the cluster's name.
        return "postgres" if mark(home_id, "postgres") in " ".join(process.cmdline()) else None
    prefix = mark(home_id, "")
    value = process.environ().get(VARIABLE, "")
    return value.removeprefix(prefix) if value.startswith(prefix) else None


def end(
    processes: Iterable[psutil.Process],
    signal: int,
    *,
    patience: float,
    meanwhile: Callable[[], None] = lambda: None,
) -> None:
    """Signal the processes and wait until they are gone, or patience has run out."""
    left = list(processes)
    for process in left:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal)
    deadline = time.monotonic() + patience
    while any(map(_alive, left)) and time.monotonic() < deadline:
        meanwhile()
        time.sleep(0.02)


def _alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
