"""The same measures, taken of Pixie."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory

from benchmarks.model.budget import replay
from benchmarks.peers.plan import FAULTS, Plan, cost, scored
from benchmarks.peers.systems import Mode
from benchmarks.recall.locomo import Record
from benchmarks.turn.figures import megabytes
from benchmarks.turn.home import CHARACTER, fill, http_client, take_in
from benchmarks.turn.library import WARM_UP, Times, by_size
from benchmarks.turn.material import write_rows
from pixie import Pixie
from pixie.home import Home
from pixie.imports import ImportOptions
from pixie.store.migrate import upgrade
from pixie.turn.history import import_history
from pixie.worker.stack import marks
from pixie.worker.stack.lifecycle import servers_only
from pixie.worker.waiting import wait_for
from tests.servers import isolated_settings, running_stack
from tests.stand_in import MODEL, StandIn


@dataclass(frozen=True)
class OfPixie:
    plan: Plan

    def fill(self) -> None:
        fill(self.plan.material, self.plan.sizes)

    def recall(self) -> list[Record]:
        found = []
        with _library() as pixie:
            for conversation in self.plan.conversations:
                chat = pixie.pair(conversation.name, CHARACTER)
                take_in(chat, conversation.messages)
                for question in self.plan.asked(conversation):
                    hits = chat.recall(question["question"])
                    ids = [key for hit in hits for key in hit.message_ids]
                    found.append(scored(conversation, question, ids))
        return found

    def latency(self) -> dict[int, Times]:
        return by_size(self.plan.material, self.plan.sizes, self.plan.turns)

    def intake(self) -> Record:
        """On a whole stack, until no job is left. The first import only warms the workers."""
        rows = self.plan.material.history(self.plan.imported)
        with running_stack() as settings, Pixie(settings) as pixie, http_client(settings) as web:
            _through_the_workers(pixie, "warm", self.plan.warm_up)
            seconds = {Mode.VERBATIM: _through_the_workers(pixie, "timed", rows)}
            turn = web.post(f"/pairs/timed/{CHARACTER}/listen", json={"text": WARM_UP[1]})
            turn.raise_for_status()
            used = megabytes(marks.marked(Home(settings).id))
        return {"messages": len(rows), "seconds": seconds, "megabytes": used}

    def tokens(self) -> dict[str, Record]:
        rows, names = self.plan.replay, self.plan.material.names
        with _with_model() as (pixie, model):
            live = pixie.pair("live", CHARACTER)
            live.character.configure(user_name=names["user"], character_name=names["assistant"])
            replay(live, rows)
        prompts = [[part["content"] for part in call.body["messages"]] for call in model.calls]
        return {Mode.EXCHANGE: cost(prompts, len(rows))}

    def losses(self) -> dict[str, Record]:
        found = {}
        with _with_model() as (pixie, model):
            for name, model.fault in FAULTS.items():
                chat = pixie.pair(name, CHARACTER)
                take_in(chat, self.plan.one_sitting)
                texts = {memory.text for memory in chat.views.memories()}
                found[name] = {"memories": len(texts), "error": None}
        return found


def _through_the_workers(pixie: Pixie, user: str, rows: list[Record]) -> float:
    services, key = pixie.services, pixie.pair(user, CHARACTER).key
    file = write_rows(services.home.path / "history.jsonl", rows)
    began = time.perf_counter()
    wait_for(services, import_history(services.database, key, file, ImportOptions()).pair_id)
    return time.perf_counter() - began


@contextmanager
def _library(**chosen: object) -> Iterator[Pixie]:
    with TemporaryDirectory(prefix="pixie-") as folder:
        settings = isolated_settings(home=folder, **chosen)
        with servers_only(settings), Pixie(settings) as pixie:
            upgrade(Home(settings).database_url)
            yield pixie


@contextmanager
def _with_model() -> Iterator[tuple[Pixie, StandIn]]:
    with (
        StandIn() as model,
        _library(model=MODEL, ollama_url=model.url, ollama_shared=False) as pixie,
    ):
        yield pixie, model
