"""What the supervisor runs for each service: clear away its last life, then become it."""

import fcntl
import json
import os
import signal
import sys
from dataclasses import dataclass, field
from pathlib import Path

from pixie.worker.stack import marks


@dataclass(frozen=True)
class Service:
    name: str
    command: list[str]
    folder: str
    environment: dict[str, str] = field(default_factory=dict, repr=False)
    niceness: int = 0
    uid: int | None = None
    stale_files: list[str] = field(default_factory=list)
    stop_signal: str = "TERM"
    stop_seconds: int = 10


def launch(service: Service, home_id: str) -> None:
    orphans = [process for process, name in marks.marked(home_id).items() if name == service.name]
    marks.end(orphans, signal.SIGKILL, patience=5)
    _hold_lock(service.name)
    os.chdir(service.folder)
    for name in service.stale_files:
        Path(name).unlink(missing_ok=True)
    os.nice(service.niceness)
    if service.uid is not None:
        os.setgroups([])
        os.setgid(service.uid)
        os.setuid(service.uid)
    mark = {marks.VARIABLE: marks.mark(home_id, service.name)}
    os.execve(service.command[0], service.command, os.environ | service.environment | mark)


def _hold_lock(name: str) -> None:
    """Hold a lock for as long as the service lives, so that its stale files are surely stale.

    Marks cannot be seen from another container, nor after the home has been renamed.
    """
    lock = os.open(f"{name}.lock", os.O_CREAT | os.O_WRONLY, 0o600)
    os.set_inheritable(lock, True)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"Another {name} is still using this home. Stop it first.")


if __name__ == "__main__":
    launch(Service(**json.loads(Path(sys.argv[1]).read_bytes())), home_id=sys.argv[2])
