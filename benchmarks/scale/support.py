"""What the parts share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from benchmarks.recall.locomo import Record
from benchmarks.turn.material import Material, ThriftyEncoder, write_rows
from pixie import Chat, Pixie
from pixie.imports import ImportOptions
from pixie.store.migrate import upgrade
from pixie.turn.history import import_history
from pixie.worker.stack.lifecycle import servers_only
from pixie.worker.stack.ports import free_ports
from tests.servers import isolated_settings


@contextmanager
def without_workers(material: Material, **settings: object) -> Iterator[Pixie]:
    """The library on empty servers, with cached vectors in place of embedding."""
    with TemporaryDirectory(prefix="pixie-") as folder:
        port, flower_port = free_ports(2)
        place = isolated_settings(home=folder, port=port, flower_port=flower_port, **settings)
        with servers_only(place), Pixie(place) as pixie:
            upgrade(pixie.services.home.database_url)
            pixie.services.encoder = ThriftyEncoder(material)
            yield pixie


def store(chat: Chat, rows: Sequence[Record]) -> int:
    """Import messages, leave the jobs to others, and return the pair's id."""
    services = chat.path.services
    file = write_rows(services.home.path / "history.jsonl", rows)
    return import_history(services.database, chat.key, file, ImportOptions()).pair_id
