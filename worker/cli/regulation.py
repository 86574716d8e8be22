"""The commands that show and steer self-regulation."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from pixie.worker.cli.common import (
    Character,
    Json,
    User,
    console,
    open_chat,
    print_json,
    print_table,
    printable,
    table,
)

if TYPE_CHECKING:
    from pixie.turn.regulating import ResolutionView

_Text = str | None


def log(
    user: User,
    character: Character,
    query: Annotated[str, typer.Argument(help="A question, or the name of a step.")] = "",
    period: Annotated[_Text, typer.Option(help="day, week, month, year, all, 14d, …")] = None,
    limit: int = 50,
    as_json: Json = False,
) -> None:
    """Ask the pipeline log, for instance "Why did you say that?"."""
    with open_chat(user, character) as chat:
        lines = chat.log.search(query, period, limit=limit)
    if as_json:
        print_json(lines)
    else:
        typer.echo("\n".join(map(printable, lines)) or "The log is empty.")


def resolutions(
    user: User,
    character: Character,
    end: Annotated[_Text, typer.Option(help="The id of a resolution to end.")] = None,
    as_json: Json = False,
) -> None:
    """Show each resolution with its reason, its baseline and its history."""
    with open_chat(user, character) as chat:
        if end:
            chat.regulation.end_resolution(end)
        found = chat.regulation.resolutions()
    if as_json:
        return print_json(found)
    for resolution in found:
        console().print(
            table((resolution.id, printable(resolution.text)), _details(resolution)), ""
        )
    return None if found else typer.echo("No resolutions yet. A reflection needs 20 replies.")


def _details(resolution: "ResolutionView") -> list[tuple[str, str]]:
    state = f"active, strength {resolution.strength:.2f}" if resolution.active else "over"
    since = "" if resolution.latest is None else f", {resolution.latest:.0%} when last evaluated"
    return [
        ("kind", f"{resolution.force}, {resolution.dimension}"),
        ("state", state + ", part of the core" * resolution.in_core),
        ("reason", resolution.reason),
        ("measure", f"{resolution.baseline:.0%} at first{since}"),
        *((f"{c.at:%Y-%m-%d}", f"{c.step} ({c.strength:.2f})") for c in resolution.history),
    ]


def directives(
    user: User,
    character: Character,
    remove: Annotated[_Text, typer.Option(help="The id of a directive to remove.")] = None,
    as_json: Json = False,
) -> None:
    """List what the user has asked of the character for good."""
    with open_chat(user, character) as chat:
        if remove:
            chat.regulation.remove_directive(remove)
        found = chat.regulation.directives()
    if as_json:
        return print_json(found)
    rows = [(each.id, each.created_at.date(), each.text) for each in found]
    return print_table(("Id", "Since", "Directive"), rows, "No directives.")


def topics(user: User, character: Character, as_json: Json = False) -> None:
    """List the character's notes to itself, and what it would like to raise."""
    with open_chat(user, character) as chat:
        found = chat.regulation.topics()
    if as_json:
        return print_json(found)
    rows = [(t.id, t.kind, t.state, f"{t.salience:.2f}", t.text) for t in found]
    return print_table(("Id", "Kind", "State", "Salience", "Topic"), rows, "No topics.")


def forces(
    character: Character,
    off: Annotated[_Text, typer.Option(help="A force to switch off.")] = None,
    on: Annotated[_Text, typer.Option(help="A force to switch on again.")] = None,
    as_json: Json = False,
) -> None:
    """Show or switch the forces that form a character's resolutions, whoever talks to it."""
    with open_chat("anyone", character) as chat:
        for force, switch in ((off, False), (on, True)):
            if force:
                chat.regulation.switch_force(force, on=switch)
        found = chat.regulation.forces()
    if as_json:
        return print_json(found)
    rows = [(force, "on" if is_on else "off") for force, is_on in found.items()]
    return console().print(table(("Force", ""), rows))


COMMANDS: dict[str, Callable[..., None]] = {
    "log": log,
    "resolutions": resolutions,
    "directives": directives,
    "topics": topics,
    "forces": forces,
}
