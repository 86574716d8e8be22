"""Getting a model into Ollama: from its own library, or as `hf:REPO` from the model hub."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import ollama
from filelock import FileLock
from rich.console import Console
from rich.progress import DownloadColumn, Progress

from pixie.errors import InvalidInput, Unavailable
from pixie.language.llm.server import connect, plain_errors

HUB = "hf:"
SILENCE_SECONDS = 1800.0  # converting a large model on a CPU reports nothing for a long time
_REPO = re.compile(r"\w[\w.-]{0,79}/\w[\w.-]{0,79}", re.ASCII)
_DESCRIPTIONS = ("*.json", "*.jinja", "tokenizer.model")
_WEIGHTS = "model*.safetensors"
# Qwen2's way of cutting text into words. Ollama recognises it by its checksum.
_KNOWN_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


@dataclass(frozen=True, slots=True)
class ChatFormat:
    """How a family of models marks turns. Ollama cannot run the hub's Jinja templates."""

    marker: str
    template: str
    stop: tuple[str, ...]


_FORMATS = (
    ChatFormat(
        "<|im_start|>",
        "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
        "<|im_start|>assistant\n",
        ("<|im_start|>", "<|im_end|>"),
    ),
    ChatFormat(
        "<|start_header_id|>",
        "{{ range .Messages }}<|start_header_id|>{{ .Role }}<|end_header_id|>\n\n"
        "{{ .Content }}<|eot_id|>{{ end }}<|start_header_id|>assistant<|end_header_id|>\n\n",
        ("<|start_header_id|>", "<|eot_id|>"),
    ),
    ChatFormat(
        "<start_of_turn>",
        '{{ range .Messages }}<start_of_turn>{{ if eq .Role "assistant" }}model{{ else }}user'
        "{{ end }}\n{{ .Content }}<end_of_turn>\n{{ end }}<start_of_turn>model\n",
        ("<start_of_turn>", "<end_of_turn>"),
    ),
    ChatFormat(
        "<|end|>",
        "{{ range .Messages }}<|{{ .Role }}|>\n{{ .Content }}<|end|>\n{{ end }}<|assistant|>\n",
        ("<|end|>", "<|user|>"),
    ),
    ChatFormat(
        "[INST]",
        '{{ range .Messages }}{{ if eq .Role "assistant" }}{{ .Content }}</s>{{ else }}'
        "[INST] {{ .Content }}[/INST]{{ end }}{{ end }}",
        ("[INST]", "[/INST]"),
    ),
)


def ollama_name(model: str) -> str:
    """Return what Ollama calls a model. Only `hf:REPO` has another name there."""
    if not model.startswith(HUB):
        return model
    repo = model.removeprefix(HUB)
    if not _REPO.fullmatch(repo):
        raise InvalidInput(f"{model!r} is no hub model. Write it as hf:OWNER/NAME.")
    # Ollama allows no dot in the owner's part of a name.
    owner, name = repo.lower().split("/")
    return f"{owner.replace('.', '-')}/{name}:hf-q8_0"


def ensure_model(ollama_url: str, model: str, cache: Path) -> str:
    """Pull or import a model unless the server has it, and return its name there."""
    name = ollama_name(model)
    cache.mkdir(parents=True, exist_ok=True)
    lock = FileLock(cache / "ollama-models.lock")
    with lock, connect(ollama_url, silence=SILENCE_SECONDS) as client:
        if _has(client, name):
            return name
        if model.startswith(HUB):
            _import(client, model.removeprefix(HUB), name)
        else:
            with _fetching(name):
                _show(client.pull(name, stream=True), f"Pulling {name}")
    return name


def chat_format(folder: Path) -> ChatFormat:
    """Recognise a downloaded model's turn markers in its own chat template."""
    jinja, config = folder / "chat_template.jinja", folder / "tokenizer_config.json"
    template = jinja.read_text("utf-8") if jinja.exists() else ""
    if config.exists():
        template += str(json.loads(config.read_bytes()).get("chat_template"))
    for known in _FORMATS:
        if known.marker in template:
            return known
    raise InvalidInput(
        "This hub model has no chat format that Pixie knows. Choose an instruction-tuned model "
        "of the SmolLM, Qwen, Llama, Gemma, Phi or Mistral family, or one from Ollama's library."
    )


def _has(client: ollama.Client, name: str) -> bool:
    with plain_errors(name):
        installed = {str(entry.model).lower() for entry in client.list().models}
    return not installed.isdisjoint({name.lower(), f"{name.lower()}:latest"})


def _import(client: ollama.Client, repo: str, name: str) -> None:
    # The small files come first, so that an unusable model costs no large download.
    chat = chat_format(_download(repo, *_DESCRIPTIONS))
    folder = _download(repo, _WEIGHTS)
    if not any(folder.glob(_WEIGHTS)):
        raise InvalidInput(f"{repo} has no safetensors weights. Choose a repository that does.")
    paths = [path for pattern in (*_DESCRIPTIONS, _WEIGHTS) for path in folder.glob(pattern)]
    with _fetching(name), TemporaryDirectory() as scratch:
        paths = [_as_ollama_reads_it(path, Path(scratch)) for path in paths]
        steps = client.create(
            name,
            files={path.name: client.create_blob(path) for path in paths},
            quantize="q8_0",
            template=chat.template,
            parameters={"stop": list(chat.stop)},
            stream=True,
        )
        _show(steps, f"Importing {repo}")


def _as_ollama_reads_it(file: Path, scratch: Path) -> Path:
    """Ollama overlooks the splitting that a byte-level tokenizer has built in, as SmolLM's has.

    It then cuts "it's" into three, and the model answers in kind. So a like rule is spelt out.
    """
    if file.name != "tokenizer.json":
        return file
    tokenizer = json.loads(file.read_bytes())
    cutting = tokenizer.get("pre_tokenizer") or {}
    steps = cutting.get("pretokenizers", [cutting])
    if not any(step.get("type") == "ByteLevel" and step.get("use_regex", True) for step in steps):
        return file
    split = {"type": "Split", "pattern": {"Regex": _KNOWN_SPLIT}}
    tokenizer["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": [split]}
    (changed := scratch / file.name).write_text(json.dumps(tokenizer))
    return changed


def _download(repo: str, *patterns: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(repo, allow_patterns=list(patterns), ignore_patterns="*/*"))
    except OSError as error:
        raise Unavailable(
            f"{repo} could not be downloaded ({error}). "
            "Check its name, the network and the free disk space, then try again."
        ) from error


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    """No conversation is involved here, so the server's own reason can be shown."""
    with plain_errors(name):
        try:
            yield
        except ollama.ResponseError as error:
            raise Unavailable(
                f"Ollama could not fetch {name} ({error.error}). "
                "Check the name and the network, or import a hub model as hf:OWNER/NAME."
            ) from error


def _show(steps: Iterable[ollama.ProgressResponse], title: str) -> None:
    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True)) as progress:
        bar = progress.add_task(title, total=None)
        for step in steps:
            if step.total:
                progress.update(bar, total=step.total, completed=step.completed or 0)
