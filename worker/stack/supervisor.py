"""Running a home's services under supervisord, which restarts them and rotates their logs."""

import configparser
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import psutil

from pixie.errors import Unavailable
from pixie.home import Home, write_private
from pixie.settings import Settings
from pixie.worker.stack import marks
from pixie.worker.stack.launch import Service

# Groups stop in the reverse of this order, so the workers finish while the servers still run.
SERVERS, MODELS, WORKERS = GROUPS = ("servers", "models", "workers")
START_SECONDS = 180
STOP_SECONDS = 80
LOG_SIZE, LOG_BACKUPS = "5MB", 2
STOPPED = "The stack has been stopped. Start it with `pixie up`."


def processes(settings: Settings) -> dict[str, int]:
    """Return the pid of each service that is alive; nothing if the stack is not running."""
    return Supervisor(Home(settings)).pids()


def down(settings: Settings) -> bool:
    """End every process of the home, and say whether there was any."""
    return Supervisor(Home(settings)).stop()


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._started: dict[str, int] = {}

    def process(self) -> psutil.Process | None:
        return _leader(marks.marked(self.home.id))

    def pids(self) -> dict[str, int]:
        """Return the services that are alive, without asking the supervisor, which may hang."""
        found = marks.marked(self.home.id)
        if not (leader := _leader(found)):
            return {}
        return {
            name: process.pid
            for process, name in found.items()
            if name != marks.SUPERVISOR and _parent(process) == leader.pid
        }

    def configured(self) -> list[str]:
        """Return the services that the supervisor was last started with."""
        config = configparser.ConfigParser(interpolation=None)
        config.read(self.home.path / "run" / "supervisord.conf")
        return [name.removeprefix("program:") for name in config if name.startswith("program:")]

    def start(self, groups: Mapping[str, Sequence[Service]]) -> None:
        """Start the supervisor and the servers; the other groups wait for `start_group`."""
        run = self.home.folder("run")
        self._configure(groups)
        (run / "supervisor.sock").unlink(missing_ok=True)
        mark = {marks.VARIABLE: marks.mark(self.home.id, marks.SUPERVISOR)}
        self.home.folder("logs")
        self._child = subprocess.Popen(
            [sys.executable, "-m", "supervisor.supervisord", "-c", "supervisord.conf"],
            cwd=run,
            env=_inherited() | self.home.settings.environment() | mark,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            # It complains here when it cannot log, and dies if a full disk refuses that too.
            stderr=subprocess.DEVNULL,
            umask=0o077,
            start_new_session=True,  # Ctrl-C must not reach the servers before the workers.
        )
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if self._child.poll() is not None or time.monotonic() > deadline:
                raise self._failure(marks.SUPERVISOR, "did not start")
            time.sleep(0.02)
        self.start_group(SERVERS)

    def wait(self) -> bool:
        """Wait for the supervisor that `start` started, and say whether it was asked to end."""
        return self._child.wait() == 0

    def start_group(self, group: str) -> None:
        self._call("startProcessGroup", group, False)
        services = self._call("getAllProcessInfo")
        self._started |= {each["name"]: each["pid"] for each in services if each["group"] == group}

    def stop_group(self, group: str) -> None:
        self._call("stopProcessGroup", group, True)
        self._started.clear()

    def wait_until(self, ready: Callable[[], bool], *names: str) -> None:
        """Wait for a service to be ready, and give up as soon as any service dies."""
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            for service in self._call("getAllProcessInfo"):
                first = self._started.get(service["name"])
                if first is not None and not 0 < first == service["pid"]:
                    raise self._failure(service["name"], "stopped while starting")
            if time.monotonic() > deadline:
                raise Unavailable(
                    f"No answer from {' or '.join(names)} within {START_SECONDS} seconds. See the "
                    f"logs in {self.home.path / 'logs'}, then run `pixie up` again."
                )
            time.sleep(0.05)

    def stop(self) -> bool:
        """End every process of the home, and say whether there was any."""
        self.home.record(None)
        found = marks.marked(self.home.id)
        if not found:
            return False
        if leader := _leader(found):
            marks.end([leader], signal.SIGTERM, patience=STOP_SECONDS, meanwhile=self._nudge)
        # Only a supervisor that was killed, or hangs, leaves anything for the next steps.
        self._end(lambda name: name == marks.SUPERVISOR, signal.SIGKILL)
        self._end(lambda name: name not in ("postgres", "redis"), signal.SIGTERM)
        self._end(lambda name: True, signal.SIGINT)
        self._end(lambda name: True, signal.SIGKILL)
        return True

    def _end(self, chosen: Callable[[str], bool], number: int) -> None:
        found = marks.marked(self.home.id)
        marks.end([process for process in found if chosen(found[process])], number, patience=10)

    def _nudge(self) -> None:
        """Wake the supervisor, which would otherwise sleep for a second after each group."""
        with socket.socket(socket.AF_UNIX) as door, suppress(OSError):
            door.setblocking(False)
            door.connect(self._socket)

    def _answers(self) -> bool:
        with suppress(Unavailable):
            return bool(self._call("getPID"))
        return False

    def _call(self, method: str, *arguments: object) -> Any:
        from http.client import HTTPException
        from xmlrpc.client import Fault, ServerProxy

        from supervisor.xmlrpc import SupervisorTransport

        transport = SupervisorTransport(serverurl=f"unix://{self._socket}")
        try:
            with ServerProxy("http://supervisor", transport) as proxy:
                return getattr(proxy.supervisor, method)(*arguments)
        except (OSError, HTTPException, Fault) as error:
            raise Unavailable(STOPPED) from error

    @property
    def _socket(self) -> str:
        return f"{self.home.short_path}/run/supervisor.sock"

    def _failure(self, name: str, what: str) -> Unavailable:
        log = self.home.path / "logs" / f"{name}.log"
        lines = log.read_text(errors="replace").splitlines()[-8:] if log.exists() else []
        return Unavailable(
            f"The {name} process {what}. The end of {log}:\n"
            + "".join(f"  {line}\n" for line in lines)
            + "Remove the cause, then run `pixie up` again."
        )

    def _configure(self, groups: Mapping[str, Sequence[Service]]) -> None:
        # Paths are relative to the run folder, as supervisord gives meaning to % and ; in them.
        config = configparser.ConfigParser(interpolation=None)
        config["supervisord"] = {
            "nodaemon": "true",
            "silent": "true",
            "user": str(os.geteuid()),
            "logfile": "../logs/supervisor.log",
            "logfile_maxbytes": LOG_SIZE,
            "logfile_backups": str(LOG_BACKUPS),
            "childlogdir": ".",
        }
        config["unix_http_server"] = {"file": self._socket}
        config["rpcinterface:supervisor"] = {
            "supervisor.rpcinterface_factory": "supervisor.rpcinterface:make_main_rpcinterface"
        }
        for group in GROUPS:
            services = groups.get(group, ())
            names = ",".join(service.name for service in services)
            config[f"group:{group}"] = {"programs": names, "priority": str(GROUPS.index(group))}
            for service in services:
                config[f"program:{service.name}"] = self._program(service)
        with (self.home.folder("run") / "supervisord.conf").open("w") as file:
            config.write(file)

    def _program(self, service: Service) -> dict[str, str]:
        plan = f"{service.name}.json"
        write_private(self.home.folder("run") / plan, json.dumps(asdict(service)))
        launcher = [sys.executable, "-m", "pixie.worker.stack.launch", plan, self.home.id]
        return {
            "command": shlex.join(launcher).replace("%", "%%"),
            "autostart": "false",
            "autorestart": "true",
            "startsecs": "0",  # With any other value supervisord gives up on a service in the end.
            "stopsignal": service.stop_signal,
            "stopwaitsecs": str(service.stop_seconds),
            "killasgroup": "true",
            "redirect_stderr": "true",
            "stdout_logfile": f"../logs/{service.name}.log",
            "stdout_logfile_maxbytes": LOG_SIZE,
            "stdout_logfile_backups": str(LOG_BACKUPS),
        }


def _inherited() -> dict[str, str]:
    """Leave out what is meant for another project's servers, as it would override ours."""
    foreign = ("CELERY_", "FLOWER_", "UVICORN_", "WEB_CONCURRENCY")
    return {name: value for name, value in os.environ.items() if not name.startswith(foreign)}


def _leader(found: Mapping[psutil.Process, str]) -> psutil.Process | None:
    """Return the supervisor. A service that is just being launched still carries its mark."""
    for process, name in found.items():
        with suppress(ProcessLookupError):
            if name == marks.SUPERVISOR and os.getsid(process.pid) == process.pid:
                return process
    return None


def _parent(process: psutil.Process) -> int | None:
    try:
        return process.ppid()
    except psutil.NoSuchProcess:
        return None
