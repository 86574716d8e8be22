"""A home: the folder that holds one installation's state, and where its servers are."""

import hashlib
import os
import re
import secrets
import stat
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from pixie.errors import PixieError
from pixie.settings import Settings

# A socket's whole path must fit into about a hundred bytes, and each client library has its own
# idea of what spaces, commas and colons in it mean.
_FIT_FOR_SOCKETS = re.compile(r"[\w./-]{1,75}", re.ASCII)


class Choices(BaseModel, frozen=True):
    """What a stack was started with, kept for the processes that lack its environment."""

    http_url: str
    flower_url: str
    requested_model: str | None = None
    model: str | None = None
    requested_embedder: str | None = None
    embedder: str | None = None
    ollama_url: str | None = None


class Home:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.path = settings.home
        self.id = hashlib.sha256(os.fsencode(self.path)).hexdigest()[:16]

    @property
    def is_local(self) -> bool:
        """Whether at least one of the two servers is Pixie's own, and so needs `pixie up`."""
        return not (self.settings.database_url and self.settings.redis_url)

    @property
    def database_url(self) -> str:
        if url := self.settings.database_url:
            return re.sub(r"^postgres(ql)?://", "postgresql+psycopg://", url)
        # The port is part of the socket's name, and must not be left to PGPORT.
        return f"postgresql+psycopg://pixie@/pixie?host={self.short_path}/postgres&port=5432"

    @property
    def redis_url(self) -> str:
        return self.settings.redis_url or f"unix://{self.short_path}/redis/redis.sock"

    @property
    def broker_url(self) -> str:
        """The same server as `redis_url`, as Celery spells it."""
        url = self.redis_url
        if url.startswith("unix://"):
            return re.sub(r"(?<=[?&])db=", "virtual_host=", url.replace("unix", "redis+socket", 1))
        if url.startswith("rediss://") and "ssl_cert_reqs=" not in url:
            # Left alone, the broker would not verify the server and the back end would not start.
            return f"{url}{'&' if '?' in url else '?'}ssl_cert_reqs=required"
        return url

    @cached_property
    def token(self) -> str:
        if self.settings.token:
            return self.settings.token
        file = self.path / "token"
        if not file.exists():
            from filelock import FileLock

            with FileLock(self.folder("run") / "token.lock"):
                if not file.exists():
                    write_private(file, secrets.token_urlsafe(32))
        if token := file.read_text().strip():
            return token
        raise PixieError(f"{file} is empty. Delete it to get a new token, or set PIXIE_TOKEN.")

    @property
    def model(self) -> str | None:
        """The language model in force, by the name that Ollama knows it under."""
        return (self.choices and self.choices.model) or self.settings.model

    @property
    def embedder(self) -> str | None:
        """The Ollama model that is to make the memory vectors, if not the built-in encoder."""
        return (self.choices and self.choices.embedder) or self.settings.embedder

    @property
    def ollama_url(self) -> str | None:
        return (self.choices and self.choices.ollama_url) or self.settings.ollama_url

    @property
    def choices(self) -> Choices | None:
        """What `pixie up` chose; None once the stack has been stopped."""
        try:
            return Choices.model_validate_json(self._choices_file.read_bytes())
        except FileNotFoundError:
            return None

    def record(self, choices: Choices | None) -> None:
        if choices:
            self.folder("run")
            write_private(self._choices_file, choices.model_dump_json())
        else:
            self._choices_file.unlink(missing_ok=True)

    @property
    def _choices_file(self) -> Path:
        return self.path / "run" / "choices.json"

    def folder(self, name: str) -> Path:
        """Return a folder of this home that only its owner can enter."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.path / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise PixieError(
                f"Pixie cannot write to {self.path} ({error.strerror}). "
                "Set PIXIE_HOME to a folder of your own with free space."
            ) from error
        return self.path / name

    @property
    def link(self) -> Path | None:
        """The link that stands in for a home whose own path cannot be part of a socket's."""
        if _FIT_FOR_SOCKETS.fullmatch(str(self.path)):
            return None
        # Not TMPDIR: every process must find the same place, and it must be short.
        return Path("/tmp", f"pixie-{os.geteuid()}", self.id)

    @property
    def short_path(self) -> Path:
        """The path by which clients reach the sockets in this home."""
        if not (link := self.link):
            return self.path
        _claim(link.parent)
        with suppress(FileExistsError):
            link.symlink_to(self.path)
        return link


def write_private(file: Path, text: str) -> None:
    """Write a file that only its owner can read, and that is never seen half written."""
    partial = file.with_name(f"{file.name}.partial")
    with open(partial, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(file)


def _claim(folder: Path) -> None:
    """Make sure that nobody else can redirect the links in a folder under /tmp."""
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o022:
        raise PixieError(
            f"{folder} is not this user's alone. Remove it, or set PIXIE_HOME to a short path "
            "without spaces."
        )
