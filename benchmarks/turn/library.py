"""`listen` in a host's own process: by the size of the pair, when cold, and with many pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import product
from multiprocessing import get_context

import psutil

from benchmarks.turn.figures import megabytes, timed
from benchmarks.turn.home import copy_of, fill, one_of_many, sized
from benchmarks.turn.material import Material
from pixie import Pixie
from pixie.settings import Settings
from pixie.store.database import sql

Times = dict[str, list[float]]
IN_A_ROW = 20  # turns; then the next size's, so that a noisy minute falls on all alike
WARM_UP = ["Hello again.", "Is your sister still in Lisbon?", "I was at the dentist yesterday."]


def by_size(material: Material, sizes: Sequence[int], turns: int) -> dict[int, Times]:
    """Each size has a process of its own, so that none profits from what another has cached."""
    found: dict[int, Times] = {size: defaultdict(list) for size in sizes}
    with ExitStack() as stack:
        homes = [stack.enter_context(copy_of(home)) for home in fill(material, sizes)]
        hosts = [stack.enter_context(_process()) for _ in sizes]
        everyone = list(zip(sizes, homes, hosts, strict=True))
        for size, settings, host in everyone:
            found[size] |= host.submit(_start, settings, size).result()
        script = list(enumerate(zip(material.texts(turns), material.replies(), strict=False)))
        for start, (size, settings, host) in product(range(0, len(script), IN_A_ROW), everyone):
            for number, ((kind, text), reply) in script[start : start + IN_A_ROW]:
                turn = host.submit(_turn, settings, size, text, reply, number % 4 < 2)
                listen, floor = turn.result()
                found[size][kind].append(listen)
                found[size]["floor"].append(floor)
    return found


def with_crowd(material: Material, pairs: int) -> dict[str, float]:
    [home] = fill(material, [], pairs)
    texts = [message["content"] for message in material.real if message["role"] == "user"]
    with copy_of(home) as settings, _process() as host:
        return host.submit(_serve_crowd, settings, pairs, texts).result()


@contextmanager
def _process() -> Iterator[ProcessPoolExecutor]:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as host:
        yield host


@cache
def _pixie(settings: Settings) -> Pixie:
    return Pixie(settings)


def _start(settings: Settings, size: int) -> Times:
    with Pixie(settings) as first:
        new_process = timed(sized(first, size).listen, WARM_UP[0])
    del first
    pixie = _pixie(settings)
    with pixie.services.database.connect() as db:
        sql(db, "CREATE TABLE floor (said text)")
    uncached = timed(sized(pixie, size).listen, WARM_UP[1])
    sized(pixie, size).listen(WARM_UP[2])
    return {"new process": [new_process], "uncached": [uncached]}


def _turn(
    settings: Settings, size: int, text: str, reply: str, floor_first: bool
) -> tuple[float, float]:
    """Whichever comes second finds the processor's caches warm, so the two take turns."""
    pixie, turns = _pixie(settings), []
    chat = sized(pixie, size)
    calls = {
        "listen": lambda: turns.append(chat.listen(text)),
        "floor": lambda: _floor(pixie, text),
    }
    took = {name: timed(calls[name]) for name in sorted(calls, reverse=not floor_first)}
    chat.replied(turns[0].id, reply)
    return took["listen"], took["floor"]


def _floor(pixie: Pixie, text: str) -> None:
    pixie.services.encoder.embed([text])
    with pixie.services.database.connect() as db:
        sql(db, "INSERT INTO floor VALUES (:text)", text=text)


def _serve_crowd(settings: Settings, pairs: int, texts: Sequence[str]) -> dict[str, float]:
    pixie = _pixie(settings)
    for text in WARM_UP:
        one_of_many(pixie, 0).listen(text)
    alone = megabytes([psutil.Process()])
    for number in range(1, pairs):
        one_of_many(pixie, number).listen(texts[number % len(texts)])
    return {"one": alone, "all": megabytes([psutil.Process()])}
