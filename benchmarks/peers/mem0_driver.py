"""Runs in Mem0's environment, and answers each line of JSON with another."""

import json
import sys
import time
from unittest.mock import patch

from mem0 import Memory
from mem0.utils.factory import EmbedderFactory
from mem0.utils.spacy_models import get_nlp_full


class Driver:
    def __init__(self, config: dict) -> None:
        self._config = config
        self._embedder = EmbedderFactory.create("huggingface", config["embedder"]["config"], None)
        self._spaces: dict[str, Memory] = {}
        if get_nlp_full() is None:
            raise SystemExit("Mem0 cannot load spaCy's model, and would search worse without it.")

    def _memory(self, space: str) -> Memory:
        """A table each: in a shared one, other users' rows would crowd out the index's hits."""
        if space not in self._spaces:
            self._config["vector_store"]["config"]["collection_name"] = space
            with patch.object(EmbedderFactory, "create", return_value=self._embedder):
                self._spaces[space] = Memory.from_config(self._config)
        return self._spaces[space]

    def add(self, space: str, messages: list[dict], infer: bool) -> None:
        self._memory(space).add(messages, user_id=space, infer=infer)

    def fill(self, space: str, messages: list[dict], vectors: list | None) -> None:
        """Store what `add(infer=False)` would, without embedding one message at a time."""
        texts = [message.pop("content") for message in messages]
        vectors = vectors or self._embedder.embed_batch(texts)
        for text, vector, metadata in zip(texts, vectors, messages, strict=True):
            self._memory(space)._create_memory(text, {text: vector}, metadata | {"user_id": space})

    def search(self, space: str, text: str) -> tuple[list[str], float]:
        memory, began = self._memory(space), time.perf_counter()
        hits = memory.search(text, top_k=10, filters={"user_id": space})["results"]
        took = (time.perf_counter() - began) * 1000
        return [(hit.get("metadata") or {}).get("message") for hit in hits], took

    def count(self, space: str) -> int:
        found = self._memory(space).get_all(filters={"user_id": space}, top_k=10**6)
        return len(found["results"])

    def drop(self, space: str) -> None:
        memory = self._memory(space)
        for store in (memory.vector_store, memory.entity_store):
            store.delete_col()
            store.connection_pool.close()
        del self._spaces[space]


if __name__ == "__main__":
    answers, sys.stdout = sys.stdout, sys.stderr
    driver = Driver(json.loads(sys.argv[1]))
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(getattr(driver, name)(*arguments)), file=answers, flush=True)
