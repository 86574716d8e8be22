"""The whole stack's memory while it is idle, before and after use, and how soon commands answer."""

import time
from collections import defaultdict

from benchmarks.scale.support import store
from benchmarks.turn.figures import megabytes, p50, print_table, timed
from benchmarks.turn.home import http_client, start_command
from benchmarks.turn.material import Material
from pixie import Pixie
from pixie.home import Home
from pixie.settings import Settings
from pixie.worker.config import SWEEP_SECONDS, celery_app
from pixie.worker.retirement import IDLE_SECONDS
from pixie.worker.stack import marks
from pixie.worker.waiting import wait_for
from tests.servers import running_stack

TEXT = "I have started to learn the cello."


def measure(material: Material, messages: int) -> None:
    with running_stack() as settings, Pixie(settings) as pixie:
        found = {"Fresh": _sizes(settings)}
        wait_for(pixie.services, store(pixie.pair("ana", "nova"), material.history(messages)))
        found["Right after an import"] = _sizes(settings)
        with http_client(settings) as web:
            web.post("/pairs/ana/nova/listen", json={"text": TEXT}).raise_for_status()
        found["Idle, after turns over HTTP"] = _once_idle(pixie)
        with celery_app(settings) as app:
            app.send_task("pixie.listen", ["ana", "nova", TEXT]).get(120)
        found["And through the queue"] = _once_idle(pixie)
        commands = [
            (f"`pixie {each}`", f"{_answer(settings, each):,.0f}") for each in ("--help", "status")
        ]
    names = found["Fresh"]
    print_table(
        ("PSS, MB", *found), ((n, *(f"{s[n]:,.0f}" for s in found.values())) for n in names)
    )
    print_table(("Command", "Median, ms"), commands)


def _once_idle(pixie: Pixie) -> dict[str, float]:
    wait_for(pixie.services, None)
    time.sleep(IDLE_SECONDS + 3 * SWEEP_SECONDS)
    return _sizes(pixie.services.settings)


def _sizes(settings: Settings) -> dict[str, float]:
    sizes = defaultdict(float)
    for process, name in marks.marked(Home(settings).id).items():
        sizes[name] += megabytes([process])
    return sizes | {"all": sum(sizes.values())}


def _answer(settings: Settings, command: str) -> float:
    return p50([timed(lambda: start_command(settings, command).communicate()) for _ in range(5)])
