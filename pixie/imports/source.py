"""The text files in an export: one bare file, or those in an archive or an unpacked folder."""

import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from pixie.errors import InvalidInput
from pixie.text.clean import clean

MAX_UNPACKED = 2_000_000_000  # bytes of chat files in one archive; media is never unpacked
MAX_RECORD = 64_000_000  # characters in one line, or in one conversation of a JSON export
MAX_BLANK_LINES = 100_000  # in a row

_ZIP_MAGIC = b"PK\x03\x04", b"PK\x05\x06"
_SUFFIXES = {".json", ".jsonl", ".ndjson", ".txt"}
_MAIN_FILE = re.compile(r"conversations(-\d+)?\.json|result\.json|_chat\.txt")


@dataclass(frozen=True, slots=True)
class Document:
    """A UTF-8 file that can be read any number of times."""

    name: str
    open_bytes: Callable[[], IO[bytes]]

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        with self.open_bytes() as raw:
            try:
                # Halves of surrogate pairs pass here and are removed with the escaped ones.
                yield io.TextIOWrapper(raw, encoding="utf-8-sig", errors="surrogatepass")
            except UnicodeDecodeError as error:
                line = self._line_at(raw.tell() - len(error.object) + error.start)
                raise InvalidInput(
                    f"line {line}: this is not UTF-8 text. Save the file as UTF-8."
                ) from None

    def head(self) -> str:
        """Return the first few lines, enough to tell what kind of file this is."""
        with self.open() as file:
            return clean(file.read(4096)).lstrip()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number, and without its line break."""
        last_filled = 0
        with self.open() as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_RECORD + 1), ""), 1):
                if len(line) > MAX_RECORD or number - last_filled > MAX_BLANK_LINES:
                    raise InvalidInput(
                        f"line {number}: Pixie reads at most {MAX_RECORD:,} characters in a line "
                        f"and {MAX_BLANK_LINES:,} blank lines in a row. Is this a chat export?"
                    )
                last_filled = last_filled if line.isspace() else number
                yield number, clean(line).removesuffix("\n")

    def _line_at(self, offset: int) -> int:
        step = 1 << 20
        with self.open_bytes() as raw:
            sizes = (min(step, offset - start) for start in range(0, offset, step))
            return 1 + sum(raw.read(size).count(b"\n") for size in sizes)


@contextmanager
def documents(path: Path) -> Iterator[list[Document]]:
    """Give the files of an export that may hold chats, in the order of their names."""
    try:
        if path.is_dir():
            files = (file.relative_to(path).as_posix() for file in path.rglob("*"))
            yield [_on_disk(path / name, f"{path.name}/{name}") for name in _chat_files(files)]
        elif _is_archive(path):
            with ZipFile(path) as archive:
                yield _in_archive(archive, path.name)
        else:
            yield [_on_disk(path, path.name)]
    except (BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InvalidInput(
            f"{path.name} is a damaged or unusual ZIP archive ({error}). "
            "Download it again, or unpack it and import the folder."
        ) from None
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror or error}.") from None


def _is_archive(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise InvalidInput(f"{path} is not a file. An export is read twice, so save it first.")
    with path.open("rb") as file:
        return file.read(4) in _ZIP_MAGIC


def _on_disk(path: Path, name: str) -> Document:
    return Document(name, lambda: path.open("rb"))


def _in_archive(archive: ZipFile, name: str) -> list[Document]:
    members = [archive.getinfo(member) for member in _chat_files(archive.namelist())]
    _check_members(members, name)
    return [Document(f"{name}/{m.filename}", partial(archive.open, m)) for m in members]


def _check_members(members: list[ZipInfo], name: str) -> None:
    # zipfile stops at a member's declared size, so a false one cannot get past the limit.
    size = sum(member.file_size for member in members)
    if size > MAX_UNPACKED:
        raise InvalidInput(
            f"{name} unpacks to {size / 1e9:.1f} GB of text, and the limit is "
            f"{MAX_UNPACKED / 1e9:g} GB. If you trust it, unpack it and import the folder."
        )
    if any(member.flag_bits & 1 for member in members):
        raise InvalidInput(f"{name} has a password. Unpack it and import the folder.")


def _chat_files(names: Iterable[str]) -> list[str]:
    """Prefer an app's own file, because attachments beside it can look like chats too."""
    paths = {name: PurePosixPath(name) for name in names}
    texts = [n for n, p in paths.items() if p.suffix.lower() in _SUFFIXES and p.name[0] != "."]
    return sorted([name for name in texts if _MAIN_FILE.fullmatch(paths[name].name)] or texts)
