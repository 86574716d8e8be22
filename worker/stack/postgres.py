"""The home's own PostgreSQL.

It refuses to run as root, and no other user may enter root's folders. So root starts it
inside its data folder and then gives up its rights; the server reaches the folder as
/proc/self/cwd and nothing above it. No permission is loosened, and the data stay in the home.
"""

import os
import pwd
import shutil
import subprocess
import sys
from pathlib import Path

from pixie.errors import PixieError, Unavailable
from pixie.home import Home
from pixie.worker.stack import marks
from pixie.worker.stack.launch import Service
from pixie.worker.stack.programs import POSTGRES_MAJOR

# From a range that distributions leave unassigned. Any other process of `nobody` could read a
# server that ran as `nobody`.
UNPRIVILEGED_UID = 65521

# Sorting must not change with the system's libraries, and text search must know what a letter is.
LOCALE = (
    "--encoding=UTF8",
    "--locale=C",
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    f"--lc-ctype={'en_US' if sys.platform == 'darwin' else 'C'}.UTF-8",
)
OPTIONS = {
    "listen_addresses": "",
    "port": "5432",
    "unix_socket_directories": ".",
    "timezone": "UTC",
    "jit": "off",
    # Errors quote statements, values and failing rows; this level lies above them.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def service(home: Home, programs: Path) -> Service:
    """Describe the server, creating its data folder if there is none."""
    data = home.path / "postgres"
    if not data.exists():
        _create(home.folder("postgres.partial"), programs).rename(data)
    _check_version(data)
    if _is_root() and data.stat().st_uid != UNPRIVILEGED_UID:
        _hand_over(data, UNPRIVILEGED_UID)
    options = OPTIONS | {"cluster_name": marks.mark(home.id, "postgres")}
    return Service(
        "postgres",
        [str(programs / "postgres"), "-D", _here(), *(f"--{k}={v}" for k, v in options.items())],
        folder=str(data),
        environment={"LC_ALL": "C"},
        uid=UNPRIVILEGED_UID if _is_root() else None,
        stale_files=["postmaster.pid", ".s.PGSQL.5432.lock"],
        stop_signal="INT",  # A fast shutdown, which does not wait for hosts to disconnect.
        stop_seconds=60,
    )


def _is_root() -> bool:
    return os.geteuid() == 0


def _here() -> str:
    return "/proc/self/cwd" if _is_root() else "."


def _create(data: Path, programs: Path) -> Path:
    shutil.rmtree(data)  # An interrupted attempt may have left something.
    data.mkdir(mode=0o700)
    # The socket lies in this private folder, so whoever reaches it is trusted.
    access = ["--username=pixie", "--auth-local=trust", "--auth-host=reject"]
    _run(data, [programs / "initdb", "-D", _here(), *access, *LOCALE])
    single = ["--single", "-D", _here(), "--exit_on_error=on", "postgres"]
    _run(data, [programs / "postgres", *single], "CREATE DATABASE pixie")
    return data


def _run(data: Path, command: list[Path | str], script: str = "") -> None:
    # These two insist on a user with a name. They only ever see the empty database.
    uid = pwd.getpwnam("nobody").pw_uid if _is_root() else None
    if uid is not None:
        os.chown(data, uid, uid)
    result = subprocess.run(
        command,
        cwd=data,
        env={"LC_ALL": "C"},
        user=uid,
        group=uid,
        extra_groups=None if uid is None else [],
        input=script,
        capture_output=True,
        text=True,
    )
    if result.returncode:
        raise Unavailable(
            f"The database could not be created in {data.parent}:\n{result.stderr.strip()}\n"
            "Check the free disk space, or set PIXIE_HOME to a folder on a local disk."
        )


def _hand_over(data: Path, uid: int) -> None:
    # The folder itself comes last, as its owner is what says that this has been done.
    for path in (*data.rglob("*"), data):
        os.chown(path, uid, uid, follow_symlinks=False)


def _check_version(data: Path) -> None:
    try:
        major = (data / "PG_VERSION").read_text().strip()
    except OSError as error:
        raise PixieError(
            f"{data} is not a database that this user can read ({error.strerror}). Run Pixie as "
            "the user who created it, or set PIXIE_HOME to another folder."
        ) from error
    if major != str(POSTGRES_MAJOR):
        raise PixieError(
            f"{data} was written by PostgreSQL {major}, and this Pixie runs {POSTGRES_MAJOR}. Run "
            "`pixie backup` with the release that wrote it, then `pixie restore` in a new home."
        )
