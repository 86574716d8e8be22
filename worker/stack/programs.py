"""Installing the servers from conda-forge, once for all homes."""

import asyncio
import hashlib
import os
import shutil
import stat
import sys
from pathlib import Path

from filelock import FileLock

from pixie.errors import Unavailable

# A data folder can only be read by the major version that wrote it. Raising this number needs
# a way to carry existing homes over.
POSTGRES_MAJOR = 18
SERVERS = (f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8,<1", "redis-server >=8,<9")
OLLAMA = ("ollama >=0.24 cpu*",)
SYSTEM_CACHE = Path("/var/cache/pixie")


def install_servers(cache: Path) -> Path:
    """Return the folder with the programs of PostgreSQL and Redis."""
    # Root's PostgreSQL runs as another user, who cannot enter a private cache.
    hidden = os.geteuid() == 0 and not _open_to_all(cache)
    return _install("servers", SERVERS, SYSTEM_CACHE if hidden else cache)


def install_ollama(cache: Path) -> Path:
    """Return the path of the `ollama` program."""
    return _install("ollama", OLLAMA, cache) / "ollama"


def _open_to_all(folder: Path) -> bool:
    existing = (path for path in (folder, *folder.parents) if os.path.exists(path))  # noqa: PTH110
    return all(path.stat().st_mode & stat.S_IXOTH for path in existing)


def _install(name: str, specs: tuple[str, ...], cache: Path) -> Path:
    version = hashlib.sha256(repr(specs).encode()).hexdigest()[:8]
    prefix = cache / "programs" / f"{name}-{version}"
    # A prefix cannot be moved into place, so a file says that it is whole.
    complete = prefix / ".complete"
    if complete.exists():
        return prefix / "bin"
    print(f"Installing {', '.join(spec.split()[0] for spec in specs)} …", file=sys.stderr)
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not complete.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_fetch(specs, prefix, downloads=cache / "downloads"))
                complete.touch()
    except Exception as error:  # Rattler's errors share no narrower base.
        raise Unavailable(
            f"The {name} could not be installed from conda-forge into {prefix} ({error}). Check "
            "the network and the free disk space, or set PIXIE_CACHE, then try again."
        ) from error
    finally:
        os.umask(umask)
    return prefix / "bin"


async def _fetch(specs: tuple[str, ...], prefix: Path, *, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=downloads / "index", show_progress=True),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=True)
