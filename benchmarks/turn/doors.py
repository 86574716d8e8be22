"""`listen` on a whole stack: through the queue and HTTP, and while an import runs."""

import time
from collections import defaultdict
from collections.abc import Sequence

import httpx

from benchmarks.turn.figures import timed
from benchmarks.turn.home import CHARACTER, http_client, sized, start_command
from benchmarks.turn.library import WARM_UP, Times
from benchmarks.turn.material import Material, write_rows
from pixie import Pixie
from pixie.settings import Settings
from pixie.store import backlog
from pixie.worker.config import celery_app

PAUSE_SECONDS = 0.1  # Without one, the turns would keep the import from the processor.
IMPORTED = 20_000


def by_door(settings: Settings, texts: Sequence[str]) -> Times:
    """Each door has a pair of its own, and all three hear the same."""
    found: Times = defaultdict(list)
    with Pixie(settings) as pixie, celery_app(settings) as app, http_client(settings) as web:
        doors = {
            "library": pixie.pair("library", CHARACTER).listen,
            "queue": lambda text: app.send_task("pixie.listen", ["queue", CHARACTER, text]).get(
                120
            ),
            "HTTP": lambda text: _post(web, text),
        }
        for text in [*WARM_UP, *texts]:
            for name, door in doors.items():
                time.sleep(PAUSE_SECONDS / 2)
                found[name].append(timed(door, text))
    return {name: times[len(WARM_UP) :] for name, times in found.items()}


def beside_import(settings: Settings, material: Material, size: int, texts: Sequence[str]) -> Times:
    file = write_rows(settings.home / "history.jsonl", material.history(IMPORTED))
    with Pixie(settings) as pixie:

        def listen(said: Sequence[str]) -> list[float]:
            return [time.sleep(PAUSE_SECONDS) or timed(sized(pixie, size).listen, t) for t in said]

        listen([*WARM_UP, *texts])  # Else only the second round would find its words cached.
        idle, before = listen(texts), _messages(pixie)
        pair = ["--user", "importing", "--character", CHARACTER]
        with start_command(settings, "import", file, *pair, "--wait") as importing:
            while _messages(pixie) == before and importing.poll() is None:
                time.sleep(PAUSE_SECONDS)
            busy, ended_early = listen(texts), importing.poll() is not None
            importing.terminate()
    if ended_early:
        raise SystemExit("The import ended before the turns did. Ask for fewer turns.")
    return {"idle": idle, "importing": busy}


def _post(web: httpx.Client, text: str) -> None:
    web.post(f"/pairs/http/{CHARACTER}/listen", json={"text": text}).raise_for_status().json()


def _messages(pixie: Pixie) -> int:
    with pixie.services.database.connect() as db:
        return backlog.totals(db)["messages"]
