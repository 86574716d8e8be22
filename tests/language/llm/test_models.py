import json
from hashlib import sha256

import numpy as np
import openai
import pytest

from pixie.errors import InvalidInput, Unavailable
from pixie.language.models import ensure_model, ollama_name
from pixie.language.ollama_encoder import OllamaEncoder
from tests.stand_in import MODEL, REPLY, WIDTH, Fault


@pytest.fixture
def hub(tmp_path, monkeypatch):
    folder = tmp_path / "hub"
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(b"weights")
    (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": "<|im_start|>"}))
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: folder)
    return folder


@pytest.fixture
def embedder(server):
    made = OllamaEncoder(server.url, MODEL)
    yield made
    made.close()


def test_only_a_hub_model_has_another_name_in_ollama():
    assert ollama_name("qwen3:8b") == "qwen3:8b"
    assert ollama_name("hf:Some.Org/Model-1.7B") == "some-org/model-1.7b:hf-q8_0"


@pytest.mark.parametrize("model", ["hf:", "hf:name", "hf:a/b/c", "hf:../b", "hf:a/b c"])
def test_a_malformed_hub_name_is_refused(model):
    with pytest.raises(InvalidInput, match="hf:OWNER/NAME"):
        ollama_name(model)


def test_a_missing_model_is_pulled_once(server, tmp_path):
    assert [ensure_model(server.url, "tiny", tmp_path) for _ in range(2)] == ["tiny", "tiny"]
    assert [path for path, _ in server.requests].count("/api/pull") == 1


def test_a_hub_model_is_imported_with_its_turn_markers(server, tmp_path, hub):
    name = ensure_model(server.url, "hf:org/tiny", tmp_path)

    created = dict(server.requests)["/api/create"]
    assert (created["model"], created["quantize"]) == (name, "q8_0")
    assert set(created["files"]) == {"model.safetensors", "tokenizer_config.json"}
    assert created["template"].endswith("<|im_start|>assistant\n")
    assert "<|im_end|>" in created["parameters"]["stop"]


@pytest.mark.parametrize("built_in", [True, False])
def test_a_tokenizers_built_in_splitting_is_spelt_out_for_ollama(server, tmp_path, hub, built_in):
    steps = [{"type": "Digits"}, {"type": "ByteLevel", "use_regex": built_in}]
    given = json.dumps({"pre_tokenizer": {"pretokenizers": steps}}).encode()
    (hub / "tokenizer.json").write_bytes(given)
    ensure_model(server.url, "hf:org/tiny", tmp_path)

    sent = dict(server.requests)["/api/create"]["files"]["tokenizer.json"]
    assert (sent != f"sha256:{sha256(given).hexdigest()}") == built_in
    assert (hub / "tokenizer.json").read_bytes() == given


def test_a_hub_model_that_cannot_chat_is_refused(server, tmp_path, hub):
    (hub / "tokenizer_config.json").write_text("{}")
    with pytest.raises(InvalidInput, match="chat format"):
        ensure_model(server.url, "hf:org/base", tmp_path)


def test_no_model_can_be_had_from_a_stopped_server(server, tmp_path):
    server.stop()
    with pytest.raises(Unavailable):
        ensure_model(server.url, "tiny", tmp_path)


def test_an_embedding_model_reads_like_the_built_in_encoder(server, embedder):
    [reading] = embedder.read(["I keep bees. They hum."])

    assert reading.vectors.shape == (2, embedder.width) == (2, WIDTH)
    assert np.linalg.norm(reading.vectors, axis=1) == pytest.approx([1, 1])
    assert embedder.embed([]).shape == (0, WIDTH)
    assert server.requests[-1][1]["truncate"] is False


def test_an_overlong_text_is_split_and_its_end_still_counts(server, embedder):
    server.longest_input = 100
    long, bees, owls = embedder.embed(["bees " * 100 + "owls " * 100, "bees", "owls"])

    assert long @ bees == pytest.approx(long @ owls, abs=0.05)
    assert long @ owls > 0.6


@pytest.mark.parametrize(
    "rows", [[], [[1.0] * WIDTH] * 2, [[1.0] * 3], [[0.0] * WIDTH], [[float("nan")] * WIDTH]]
)
def test_a_faulty_vector_is_never_returned(server, embedder, rows):
    server.embed = lambda texts: rows
    with pytest.raises(Unavailable, match="embedding model"):
        embedder.embed(["bees"])


def test_a_busy_embedding_server_is_unavailable(server, embedder):
    server.fault = Fault.BUSY
    with pytest.raises(Unavailable):
        embedder.embed(["bees"])


def test_the_stand_in_serves_an_openai_client(server):
    chat = {"model": MODEL, "messages": [{"role": "user", "content": "Hi"}]}
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="none") as client:
        assert [entry.id for entry in client.models.list()] == [MODEL]
        assert client.chat.completions.create(**chat).choices[0].message.content == REPLY
        chunks = client.chat.completions.create(**chat, stream=True)
        assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == REPLY
