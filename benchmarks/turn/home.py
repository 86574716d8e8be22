"""A home with pairs of several sizes. It is filled once, and measurements run on copies of it."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from filelock import FileLock

from benchmarks.recall.locomo import Record
from benchmarks.turn.material import CACHE, Material, ThriftyEncoder, write_rows
from pixie import Pixie
from pixie.agents.runner import perform
from pixie.home import Home
from pixie.imports import ImportOptions
from pixie.settings import Settings
from pixie.store import backlog
from pixie.store.database import sql
from pixie.store.jobs import Job
from pixie.store.migrate import upgrade
from pixie.turn.chat import Chat
from pixie.turn.history import import_history
from pixie.worker.stack import down, up
from pixie.worker.stack.lifecycle import servers_only
from pixie.worker.stack.ports import free_ports
from tests.servers import isolated_settings

CHARACTER = "nova"
CROWD_MESSAGES = 20  # in each of the many small pairs


def sized(pixie: Pixie, size: int) -> Chat:
    return pixie.pair(f"size-{size}", CHARACTER)


def one_of_many(pixie: Pixie, number: int) -> Chat:
    return pixie.pair(f"crowd-{number}", CHARACTER)


def fill(material: Material, sizes: Sequence[int], crowd: int = 0) -> list[Path]:
    """Return a home for each size, and one with the crowd if there is one."""
    homes = [_filled(material, f"size-{size}", size, 1) for size in sizes]
    if crowd:
        homes.append(_filled(material, f"crowd-{crowd}", crowd * CROWD_MESSAGES, crowd))
    return homes


@contextmanager
def copy_of(home: Path) -> Iterator[Settings]:
    """Run the servers on a copy that is thrown away afterwards."""
    with TemporaryDirectory(prefix="pixie-") as folder:
        shutil.copytree(home / "postgres", Path(folder, "postgres"))
        os.sync()  # Else the first commits would wait for the copy to reach the disk.
        port, flower_port = free_ports(2)
        settings = isolated_settings(home=folder, port=port, flower_port=flower_port)
        with servers_only(settings):
            yield settings


@contextmanager
def whole_stack(settings: Settings) -> Iterator[None]:
    """Add the workers and the HTTP server to the servers of `copy_of`."""
    try:
        up(settings, detach=True)
        yield
    finally:
        down(settings)


def http_client(settings: Settings) -> httpx.Client:
    return httpx.Client(
        base_url=f"http://127.0.0.1:{settings.port}",
        headers={"authorization": f"Bearer {Home(settings).token}"},
        timeout=600,
        trust_env=False,
    )


def start_command(settings: Settings, *arguments: object) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [Path(sys.executable).with_name("pixie"), *map(str, arguments)],
        env=os.environ | settings.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def take_in(chat: Chat, rows: Sequence[Record]) -> None:
    """Import messages, and run every job that follows in this process."""
    services = chat.path.services
    with TemporaryDirectory() as folder:
        file = write_rows(Path(folder, "history.jsonl"), rows)
        pair = import_history(services.database, chat.key, file, ImportOptions()).pair_id
    while True:
        with services.database.connect() as db:
            pending = backlog.pending(db, datetime.now(UTC), pair)
        if pending.error:
            raise RuntimeError(f"A job failed with {pending.error}.")
        if not pending.count:
            return
        if not any([perform(services, job, pair) for job in Job]):  # noqa: C419
            time.sleep(0.005)


def _schema() -> str:
    versions = sorted(Path(str(files("pixie.migrations")), "versions").glob("*.py"))
    return sha256(b"".join(path.read_bytes() for path in versions)).hexdigest()


def _filled(material: Material, name: str, messages: int, pairs: int) -> Path:
    """A fill that was interrupted goes on where it stopped."""
    home, stamp = CACHE / "homes" / name, f"{material.digest} {_schema()}"
    began, done = home / "began", home / "done"
    with FileLock(f"{home}.lock"):
        if began.exists() and began.read_text() != stamp:
            shutil.rmtree(home)
        if not done.exists():
            print(f"Filling {home}", file=sys.stderr)
            home.mkdir(mode=0o700, exist_ok=True)
            began.write_text(stamp)
            _write(isolated_settings(home=home), material, messages, pairs)
            done.touch()
    return home


def _write(settings: Settings, material: Material, messages: int, pairs: int) -> None:
    rows = material.history(messages)
    with servers_only(settings), Pixie(settings) as pixie:
        upgrade(Home(settings).database_url)
        pixie.services.encoder = ThriftyEncoder(material)
        if pairs == 1:
            take_in(sized(pixie, messages), rows)
        else:
            for n in range(pairs):
                take_in(one_of_many(pixie, n), rows[n * CROWD_MESSAGES :][:CROWD_MESSAGES])
        with pixie.services.database.connect() as db:
            sql(db, "VACUUM ANALYZE")
            print(f"  {backlog.totals(db)}", file=sys.stderr)
