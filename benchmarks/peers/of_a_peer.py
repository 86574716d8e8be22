"""The measures, taken of a peer. Its filled spaces are kept for the next run."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import uuid4

import psutil
import psycopg

from benchmarks.peers.environments import python_of
from benchmarks.peers.plan import FAULTS, Plan, cost, scored, sittings
from benchmarks.peers.stand_in import Model, running_model
from benchmarks.peers.systems import PEERS, Mode, Peer, Refused, Setup
from benchmarks.recall.locomo import Conversation, Record
from benchmarks.turn.figures import megabytes
from benchmarks.turn.library import WARM_UP
from benchmarks.turn.material import CACHE, ThriftyEncoder
from pixie.home import Home
from pixie.worker.stack import marks
from pixie.worker.stack.lifecycle import exclusively, servers_only
from pixie.worker.stack.servers import libpq_url
from tests.servers import isolated_settings

FILL_BATCH = 100
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@contextmanager
def open_peer(name: str, plan: Plan, threads: int | None) -> Iterator["OfAPeer"]:
    python = python_of(name, CACHE)
    home = Home(isolated_settings(home=CACHE / "homes" / f"{name}-{plan.material.digest}"))
    # No setting or key of the user's own may send a peer to a real service.
    foreign = ("HINDSIGHT_", "MEM0_", "OPENAI_", "OPENROUTER_", *_THREADS)
    variables = {key: value for key, value in os.environ.items() if not key.startswith(foreign)}
    variables |= {"HF_HUB_DISABLE_TELEMETRY": "1"}
    variables |= dict.fromkeys(_THREADS if threads else (), str(threads))
    with exclusively(home), servers_only(home.settings), running_model() as model:
        setup = Setup(python, home.folder("peer"), libpq_url(home), model.url, variables)
        with PEERS[name].started(setup) as peer:
            yield OfAPeer(plan, peer, model, home)


@dataclass(frozen=True)
class OfAPeer:
    plan: Plan
    peer: Peer
    model: Model
    home: Home

    def fill(self) -> None:
        for size in self.plan.sizes:
            self._sized(size)

    def recall(self) -> list[Record]:
        found = []
        for conversation in self.plan.conversations:
            space = self._holding(conversation)
            for question in self.plan.asked(conversation):
                hits, _ = self.peer.search(space, question["question"])
                found.append(scored(conversation, question, hits))
        return found

    def latency(self) -> dict[int, dict[str, list[float]]]:
        found = {size: defaultdict(list) for size in self.plan.sizes}
        spaces = {size: self._sized(size) for size in self.plan.sizes}
        for space in spaces.values():
            for text in WARM_UP:
                self.peer.search(space, text)
        for kind, text in self.plan.material.texts(self.plan.turns):
            for size, space in spaces.items():
                found[size][kind].append(self.peer.search(space, text)[1])
        return found

    def intake(self) -> Record:
        """Adding each exchange does all that adding each sitting does, and more often."""
        rows, seconds = self.plan.material.history(self.plan.imported), {}
        for mode in (Mode.VERBATIM, Mode.SITTING):
            with self._scratch() as space:
                self._add(space, self.plan.warm_up, mode)
                began = time.perf_counter()
                self._add(space, rows, mode)
                seconds[mode] = time.perf_counter() - began
                self.peer.search(space, WARM_UP[1])
                used = megabytes(self._processes())
        return {"messages": len(rows), "seconds": seconds, "megabytes": used}

    def tokens(self) -> dict[str, Record]:
        found = {}
        for mode in self.peer.modes:
            if mode is not Mode.VERBATIM:
                self.model.prompts.clear()
                with self._scratch() as space:
                    self._add(space, self.plan.replay, mode)
                found[mode] = cost(self.model.prompts, len(self.plan.replay))
        return found

    def losses(self) -> dict[str, Record]:
        found = {}
        for name, self.model.fault in FAULTS.items():
            with self._scratch() as space:
                try:
                    self.peer.add(space, self.plan.one_sitting, Mode.SITTING)
                    error = None
                except Refused as refusal:
                    error = str(refusal)
                self.model.fault = None
                self.peer.settle(space)
                found[name] = {"memories": self.peer.count(space), "error": error}
        return found

    def _add(self, space: str, rows: Sequence[Record], mode: Mode) -> None:
        for sitting in sittings(rows):
            step = 2 if mode is Mode.EXCHANGE else len(sitting)
            for start in range(0, len(sitting), step):
                self.peer.add(space, sitting[start : start + step], mode)
        self.peer.settle(space)

    def _holding(self, conversation: Conversation) -> str:
        return self._filled(conversation.name.replace("-", "_"), conversation.messages, None)

    def _sized(self, size: int) -> str:
        rows = self.plan.material.history(size)
        return self._filled(f"size_{size}", rows, ThriftyEncoder(self.plan.material))

    def _filled(self, space: str, rows: Sequence[Record], encoder: ThriftyEncoder | None) -> str:
        """A fill that was interrupted goes on where it stopped."""
        for start in range(self.peer.count(space), len(rows), FILL_BATCH):
            batch = rows[start : start + FILL_BATCH]
            readings = encoder.read([row["content"] for row in batch]) if encoder else []
            self.peer.fill(space, batch, [each.vector.tolist() for each in readings] or None)
        self.peer.settle(space)
        with psycopg.connect(libpq_url(self.home), autocommit=True) as db:
            db.execute("VACUUM ANALYZE")  # As for Pixie: the planner should know the tables.
        return space

    @contextmanager
    def _scratch(self) -> Iterator[str]:
        space = f"scratch_{uuid4().hex[:8]}"
        yield space
        self.peer.drop(space)

    def _processes(self) -> list[psutil.Process]:
        own = psutil.Process(self.peer.process.pid)
        database = [one for one, name in marks.marked(self.home.id).items() if name == "postgres"]
        return [own, *own.children(recursive=True), *database]
