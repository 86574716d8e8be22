"""Mem0 and Hindsight behind one interface. A space is one user's memory."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import httpx

from benchmarks.recall.locomo import Record
from pixie.language.encoder_files import MEANING
from pixie.worker.stack.ports import free_ports
from tests.stand_in import MODEL

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
Vectors = list[list[float]] | None


class Mode(StrEnum):
    VERBATIM = "no model"
    SITTING = "each sitting at once"
    EXCHANGE = "each exchange"


class Refused(Exception):
    """The peer answered with an error."""


@dataclass(frozen=True)
class Setup:
    python: Path
    folder: Path
    database_url: str
    model_url: str
    environment: dict[str, str]

    @contextmanager
    def run(self, command: list[object], variables: dict[str, str], **streams: int):
        with (
            (self.folder / "peer.log").open("w") as log,
            subprocess.Popen(
                list(map(str, command)),
                cwd=self.folder,
                env=self.environment | variables,
                text=True,
                **{"stdout": log, "stderr": log} | streams,
            ) as process,
        ):
            try:
                yield process
            finally:
                process.kill()

    def ended(self) -> SystemExit:
        return SystemExit(f"The peer has ended. See {self.folder / 'peer.log'}.")


def _spoken(row: Record) -> str:
    """The questions name the speakers, so the peers must be able to find them."""
    return f"{row['name']}: {row['content']}"


@dataclass(frozen=True)
class Mem0:
    """The library, in a process that times its own searches."""

    setup: Setup
    process: subprocess.Popen[str]
    modes = tuple(Mode)

    @classmethod
    @contextmanager
    def started(cls, setup: Setup) -> Iterator["Mem0"]:
        model = {"model": MODEL, "api_key": "none", "openai_base_url": setup.model_url}
        store = {"connection_string": setup.database_url, "embedding_model_dims": 384}
        config = {
            "llm": {"provider": "openai", "config": model},
            "embedder": {"provider": "huggingface", "config": {"model": MEANING.model}},
            "vector_store": {"provider": "pgvector", "config": store},
        }
        driver = Path(__file__).with_name("mem0_driver.py")
        variables = {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(setup.folder / "mem0")}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with setup.run([setup.python, "-P", driver, json.dumps(config)], variables, **pipes) as own:
            yield cls(setup, own)

    def add(self, space: str, rows: Sequence[Record], mode: Mode) -> None:
        messages = [{"role": row["role"], "content": _spoken(row)} for row in rows]
        self._call("add", space, messages, mode is not Mode.VERBATIM)

    def fill(self, space: str, rows: Sequence[Record], vectors: Vectors) -> None:
        messages = [
            {"content": _spoken(row), "message": row["id"], "created_at": row["created_at"]}
            for row in rows
        ]
        self._call("fill", space, messages, vectors)

    def search(self, space: str, text: str) -> tuple[list[str], float]:
        return self._call("search", space, text)

    def count(self, space: str) -> int:
        return self._call("count", space)

    def settle(self, space: str) -> None:
        """It has no background work."""

    def drop(self, space: str) -> None:
        self._call("drop", space)

    def _call(self, *request: object) -> Any:
        print(json.dumps(request), file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise self.setup.ended()
        return json.loads(answer)


@dataclass(frozen=True)
class Hindsight:
    """Its own server, with the worker that is built in."""

    web: httpx.Client
    process: subprocess.Popen[str]
    modes = (Mode.VERBATIM, Mode.SITTING)  # Its manual asks for a conversation as one item.

    @classmethod
    @contextmanager
    def started(cls, setup: Setup) -> Iterator["Hindsight"]:
        [port] = free_ports(1)
        options = {
            "DATABASE_URL": setup.database_url,
            "LLM_PROVIDER": "openai",
            "LLM_MODEL": MODEL,
            "LLM_API_KEY": "none",
            "LLM_BASE_URL": setup.model_url,
            "EMBEDDINGS_LOCAL_MODEL": MEANING.model,
            "RERANKER_LOCAL_MODEL": RERANKER,
            "RERANKER_LOCAL_BUCKET_BATCHING": "true",  # The same results, sooner.
        }
        variables = {f"HINDSIGHT_API_{name}": value for name, value in options.items()}
        variables["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"  # Else it downloads a price list.
        command = [setup.python.with_name("hindsight-api"), "--host", "127.0.0.1", "--port", port]
        with (
            setup.run(command, variables) as process,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=1800, trust_env=False) as web,
        ):
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    if web.get("/health").is_success:
                        break
                time.sleep(0.5)
            else:
                raise setup.ended()
            yield cls(web, process)

    def add(self, space: str, rows: Sequence[Record], mode: Mode) -> None:
        if mode is Mode.VERBATIM:
            self._call("PUT", space, "", {})
            plain = {"retain_extraction_mode": "chunks", "enable_observations": False}
            self._call("PATCH", space, "/config", {"updates": plain})
        items = [
            {
                "content": "\n".join(map(_spoken, part)),
                "timestamp": part[0]["created_at"],
                "document_id": part[0]["id"],
            }
            for part in ([[row] for row in rows] if mode is Mode.VERBATIM else [rows])
        ]
        self._call("POST", space, "/memories", {"items": items})

    def fill(self, space: str, rows: Sequence[Record], vectors: Vectors) -> None:
        self.add(space, rows, Mode.VERBATIM)

    def search(self, space: str, text: str) -> tuple[list[str], float]:
        began = time.perf_counter()
        hits = self._call("POST", space, "/memories/recall", {"query": text})["results"]
        return [hit.get("document_id") for hit in hits], (time.perf_counter() - began) * 1000

    def count(self, space: str) -> int:
        self._call("PUT", space, "", {})
        kinds = (f"/memories/list?limit=1&type={kind}" for kind in ("world", "experience"))
        return sum(self._call("GET", space, path)["total"] for path in kinds)

    def settle(self, space: str) -> None:
        """Wait for the consolidation that follows in the background."""
        states = [f"/operations?status={state}" for state in ("pending", "processing")]
        while any(self._call("GET", space, path)["total"] for path in states * 2):
            time.sleep(0.2)

    def drop(self, space: str) -> None:
        self._call("DELETE", space, "")

    def _call(self, verb: str, space: str, path: str, body: object = None) -> Any:
        answer = self.web.request(verb, f"/v1/default/banks/{space}{path}", json=body)
        if answer.is_error:
            raise Refused(f"{answer.status_code} {answer.text[:300]}")
        return answer.json()


Peer = Mem0 | Hindsight
PEERS = {"mem0": Mem0, "hindsight": Hindsight}
