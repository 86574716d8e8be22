"""Fetching the built-in encoders and converting them for CTranslate2, once per user."""

import json
import shutil
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from filelock import FileLock

from pixie.errors import Unavailable


class Source(NamedTuple):
    model: str
    tokenizer: str  # a file's name


MEANING = Source(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "sentencepiece.bpe.model"
)
SUBJECT = Source("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json")


def fetch_encoders(cache: Path) -> None:
    """Fetch them before any job runs, so that none depends on the network."""
    for source in (MEANING, SUBJECT):
        encoder_folder(cache, source)


def encoder_folder(cache: Path, source: Source = MEANING) -> Path:
    """Return the converted encoder's folder, which appears only once it is complete."""
    folder = cache / "models" / f"{source.model.rpartition('/')[2]}-int8"
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                unfinished = folder.with_suffix(".partial")
                unfinished.mkdir(exist_ok=True)
                _convert(source, unfinished)
                unfinished.rename(folder)
    return folder


def _download(model: str, name: str) -> str:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(model, name)
    except OSError as error:
        raise Unavailable(
            f"The encoder {model} could not be downloaded ({error}). "
            "Check the network and the free disk space, then try again."
        ) from error


def _convert(source: Source, folder: Path) -> None:
    from ctranslate2 import specs
    from safetensors.numpy import load_file

    download = partial(_download, source.model)
    config = json.loads(Path(download("config.json")).read_bytes())
    weights = load_file(download("model.safetensors"))
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
    )
    _fill(encoder, weights)
    model = specs.TransformerEncoderModelSpec(encoder)
    # Pixie passes token ids, so the vocabulary only has to have the right size.
    model.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    model.config.unk_token = "3"
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.validate()
    model.optimize(quantization="int8")
    model.save(str(folder))
    shutil.copyfile(download(source.tokenizer), folder / source.tokenizer)


def _fill(encoder: Any, weights: dict[str, Any]) -> None:
    """Copy BERT's weights into CTranslate2's layout."""

    def linear(target: Any, *names: str) -> None:
        target.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        target.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # There is only ever one segment, so its embedding joins the positions.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"]
        + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{number}"
        attention = layer.self_attention
        parts = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        linear(attention.linear[0], *parts)
        linear(attention.linear[1], f"{at}.attention.output.dense")
        norm(attention.layer_norm, f"{at}.attention.output.LayerNorm")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")
