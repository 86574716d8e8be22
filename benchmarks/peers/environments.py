"""Each peer's own Python environment, installed once and kept in the cache folder."""

import asyncio
import subprocess
import sys
from pathlib import Path

import rattler
import rattler.package_streaming

_MODELS = ["torch==2.13.0", "sentence-transformers==6.3.0"]
REQUIREMENTS = {
    "mem0": ["mem0ai[nlp]==2.2.1", "psycopg[binary,pool]", *_MODELS],
    "hindsight": ["hindsight-api-slim==1.2.0", "openai<3", "dateparser==1.4.2", *_MODELS],
}
# Mem0 needs it for keywords and entities, and it is not on PyPI.
_SPACY_MODEL = "spacy-model-en_core_web_sm 3.8.*"


def python_of(peer: str, cache: Path) -> Path:
    """Return the interpreter that has a peer, installing it if need be."""
    folder = cache / "environments" / peer
    python, done, wanted = folder / "bin" / "python", folder / "installed", REQUIREMENTS[peer]
    if not done.exists() or done.read_text().split() != wanted:
        print(f"Installing {peer} in {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "--no-compile", *wanted], check=True)
        if peer == "mem0":
            asyncio.run(_add_spacy_model(folder))
        done.write_text(" ".join(wanted))
    return python


async def _add_spacy_model(folder: Path) -> None:
    found = await rattler.Gateway().query(["conda-forge"], ["noarch"], [_SPACY_MODEL], False)
    unpacked = folder / "spacy-model"
    await rattler.package_streaming.download_and_extract(
        rattler.Client(), max(found[0]).url, unpacked
    )
    [packages] = folder.glob("lib/python*/site-packages")
    (packages / "spacy-model.pth").write_text(str(unpacked / "site-packages"))
