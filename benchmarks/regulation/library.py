"""The library on servers of its own, with the jobs run in this process."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pixie import Pixie
from pixie.home import Home
from pixie.store.migrate import upgrade
from pixie.worker.stack.lifecycle import servers_only
from tests.servers import isolated_settings


@contextmanager
def temporary_pixie() -> Iterator[Pixie]:
    with TemporaryDirectory(prefix="pixie-") as folder:
        settings = isolated_settings(home=folder)
        with servers_only(settings), Pixie(settings) as pixie:
            upgrade(Home(settings).database_url)
            yield pixie


def conversations_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.jsonl") if ".questions" not in path.name)


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
