"""Options and output that commands share."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table

    from pixie.turn.chat import Chat
    from pixie.turn.services import Services

_USER = typer.Option("--user", "-u", help="The user's id.")
_CHARACTER = typer.Option("--character", "-c", help="The character's id.")
User = Annotated[str, _USER]
Character = Annotated[str, _CHARACTER]
AnyUser = Annotated[str | None, _USER]
AnyCharacter = Annotated[str | None, _CHARACTER]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# In a terminal these would be commands, not text.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
PIPED_WIDTH = 120


@contextmanager
def open_chat(user: str, character: str) -> Iterator["Chat"]:
    from pixie.turn.chat import Pixie

    with Pixie() as pixie:
        yield pixie.pair(user, character)


def open_services() -> "closing[Services]":
    from pixie.settings import Settings
    from pixie.turn.services import Services

    return closing(Services(Settings.load()))


def print_json(value: object) -> None:
    from pydantic_core import to_json

    sys.stdout.flush()
    sys.stdout.buffer.write(to_json(value, indent=2) + b"\n")


def console(*, stderr: bool = False) -> "Console":
    """Markup is off, so that what people wrote stays text."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else PIPED_WIDTH
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def printable(value: object) -> str:
    return _CONTROL.sub("\ufffd", "" if value is None else str(value).replace("\r\n", "\n"))


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> "Table":
    from rich import box
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    shown = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, show_header=any(headings))
    for row in rows:
        shown.add_row(*map(printable, row))
    return shown


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]], if_empty: str) -> None:
    console().print(table(headings, rows) if rows else if_empty)


def progress_bar() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console(stderr=True),
    )
