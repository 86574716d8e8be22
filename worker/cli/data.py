"""The commands that hand out, correct and erase a user's data."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from pixie.errors import InvalidInput, NotFound
from pixie.worker.cli.common import (
    AnyCharacter,
    Character,
    User,
    open_chat,
    open_services,
    printable,
)

if TYPE_CHECKING:
    from pixie.store.erasure import Forgotten

Messages = Annotated[list[str] | None, typer.Option(help="Only this message. May be repeated.")]
Memory = Annotated[int | None, typer.Option(help="Only this memory, with its messages.")]
Everywhere = Annotated[bool, typer.Option("--all-characters", help="All of the user's pairs.")]
Yes = Annotated[bool, typer.Option("--yes", help="Erase it. This cannot be undone.")]


def export(user: User, character: Character) -> None:
    """Write everything about a pair to standard output. `pixie import` restores it."""
    with open_chat(user, character) as chat:
        sys.stdout.buffer.writelines(line.encode() for line in chat.data.export())
        sys.stdout.buffer.flush()


def forget(
    user: User,
    character: AnyCharacter = None,
    message: Messages = None,
    memory: Memory = None,
    all_characters: Everywhere = False,
    yes: Yes = False,
) -> None:
    """Erase a pair, a user, a message or a memory, and all that was derived from it."""
    if (character is not None) == all_characters:
        raise InvalidInput("Give either --character or --all-characters.")
    if bool(message) + (memory is not None) + all_characters > 1:
        raise InvalidInput("Give only one of --message, --memory and --all-characters.")
    if not yes:
        raise InvalidInput("Nothing was erased. Erasing cannot be undone; add --yes to do it.")
    if character is None:
        _forget_user(user)
        return
    with open_chat(user, character) as chat:
        if message:
            _report_messages(message, chat.data.forget_messages(message))
        elif memory is not None:
            _report(chat.data.forget_memory(memory))
        else:
            typer.echo(f"Erased the pair and its {counted(chat.data.forget_all(), 'message')}.")


def correct(
    memory: Annotated[int, typer.Argument(help="Its id, from `pixie memories`.")],
    text: Annotated[str, typer.Argument(help="What is right, as its speaker would say it.")],
    user: User,
    character: Character,
) -> None:
    """Put your own wording in place of a wrong memory."""
    with open_chat(user, character) as chat:
        origin, *others = chat.data.correct_memory(memory, text).message_ids
    typer.echo(printable(f"Corrected the memory, and the message that it came from: {origin}."))
    if others:
        typer.echo(printable(f"Took the wrong words out of these too: {', '.join(others)}."))


def _forget_user(user: str) -> None:
    from pixie.turn.data import forget_user

    with open_services() as services:
        erased = forget_user(services, user)
    if not erased:
        raise NotFound(f"Nothing is stored for the user {user!r}. `pixie pairs` lists the pairs.")
    for character, count in erased.items():
        typer.echo(
            printable(f"Erased the pair with {character} and its {counted(count, 'message')}.")
        )


def _report_messages(asked: list[str], forgotten: "Forgotten") -> None:
    if forgotten.message_ids:
        _report(forgotten)
    if unknown := [repr(each) for each in asked if each not in forgotten.message_ids]:
        raise NotFound(
            f"This pair has no message {', '.join(unknown)}. `pixie recall --json` shows ids."
        )


def _report(forgotten: "Forgotten") -> None:
    memories = f"{forgotten.memories:,} {'memory' if forgotten.memories == 1 else 'memories'}"
    ids = forgotten.message_ids
    said = f" and {counted(len(ids), 'message')}: {', '.join(ids)}" if ids else ""
    typer.echo(printable(f"Erased {memories}{said}."))
    if forgotten.documents:
        typer.echo("Profiles and whatever else could quote it went too. Profiles are written anew.")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


COMMANDS: dict[str, Callable[..., None]] = {"export": export, "forget": forget, "correct": correct}
