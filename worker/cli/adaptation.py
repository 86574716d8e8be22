"""The commands that show how a character has adapted."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from pixie.errors import InvalidInput
from pixie.worker.cli.common import (
    Character,
    Json,
    User,
    console,
    open_chat,
    print_json,
    print_table,
    table,
)

if TYPE_CHECKING:
    from pixie.turn.adapting.findings import PatternView, Results

T = TypeVar("T")


def _show(
    results: "Results[T]",
    as_json: bool,
    headings: Sequence[str],
    row: Callable[[T], Sequence[object]],
    if_empty: str,
) -> None:
    if as_json:
        return print_json(results)
    print_table(headings, list(map(row, results.found)), if_empty)
    return typer.echo(results.remark) if results.remark and not results.found else None


def returned(user: User, character: Character, as_json: Json = False) -> None:
    """List the faded memories that came back with their subject."""
    with open_chat(user, character) as chat:
        results = chat.adaptation.returned()
    _show(
        results,
        as_json,
        ("Back on", "Days cold", "Density", "Memory", "Inferred"),
        lambda r: (
            r.at.date(),
            f"{r.cold_days:.0f}",
            f"{r.density} > {r.threshold:.2f}",
            r.memory.text,
            r.link and r.link.text,
        ),
        "No memory has returned.",
    )


def superseded(
    user: User,
    character: Character,
    undo: Annotated[int | None, typer.Option(help="The id of a memory that still holds.")] = None,
    as_json: Json = False,
) -> None:
    """List the facts that have given way to newer ones."""
    with open_chat(user, character) as chat:
        if undo is not None:
            chat.adaptation.reinstate(undo)
        results = chat.adaptation.superseded()
    _show(
        results,
        as_json,
        ("Id", "Used to hold", "Gave way to", "Why"),
        lambda each: (each.memory.id, each.memory.text, each.successor.text, each.explanation),
        "Nothing is superseded.",
    )


def gaps(user: User, character: Character, as_json: Json = False) -> None:
    """List what the character wants to ask, because memory cannot answer it."""
    with open_chat(user, character) as chat:
        results = chat.adaptation.gaps()
    _show(
        results,
        as_json,
        ("Id", "State", "Salience", "Question"),
        lambda gap: (gap.id, gap.state, f"{gap.salience:.2f}", gap.text),
        "No gaps.",
    )


def patterns(user: User, character: Character, as_json: Json = False) -> None:
    """List the regularities across conversations, and how their predictions have fared."""
    with open_chat(user, character) as chat:
        results = chat.adaptation.patterns()
    _show(results, as_json, ("Pattern", "Since", "Verdict", "Turns"), _pattern, "No patterns.")


def _pattern(pattern: "PatternView") -> Sequence[object]:
    since = "{hits} of {cases}".format(**pattern.score) if pattern.score else "untested"
    return pattern.text, since, pattern.verdict, ", ".join(pattern.message_ids)


def axes(
    character: Character,
    settings: Annotated[list[str] | None, typer.Argument(help="Such as depth=0.8")] = None,
    as_json: Json = False,
) -> None:
    """Show or set a character's self vector, whoever talks to it."""
    with open_chat("anyone", character) as chat:
        adaptation = chat.adaptation
        found = adaptation.set_axes(**_numbers(settings)) if settings else adaptation.axes()
    if as_json:
        return print_json(found)
    return console().print(table(("Axis", ""), [(a, f"{v:.2f}") for a, v in asdict(found).items()]))


def _numbers(settings: Sequence[str]) -> dict[str, float]:
    try:
        return {axis: float(value) for axis, _, value in (s.partition("=") for s in settings)}
    except ValueError:
        raise InvalidInput("Write each setting as AXIS=NUMBER, such as depth=0.8.") from None


def modulations(
    user: User,
    character: Character,
    remove: Annotated[str | None, typer.Option(help="The id of a modulation to remove.")] = None,
    as_json: Json = False,
) -> None:
    """List how the character has learnt to shift its axes on certain subjects."""
    with open_chat(user, character) as chat:
        if remove:
            chat.adaptation.remove_modulation(remove)
        found = chat.adaptation.experience()
    if as_json:
        return print_json(found)
    rows = [
        (
            each.id,
            ", ".join(f"{axis} {move:+.2f}" for axis, move in each.shift.items()),
            f"{each.weight:.2f}",
            ", ".join(each.message_ids),
        )
        for each in found.modulations
    ]
    too_few = (
        "Too little data: a modulation takes five like observations from two conversations. "
        f"Observations so far: {found.waiting}."
    )
    return print_table(("Id", "Shift", "Weight", "Taught by"), rows, too_few)


def threads(
    user: User,
    character: Character,
    split: Annotated[str | None, typer.Option(help="A conversation to split in two.")] = None,
    as_json: Json = False,
) -> None:
    """List the threads into which conversations were split."""
    with open_chat(user, character) as chat:
        found = chat.adaptation.split(split) if split else chat.adaptation.threads()
    if as_json:
        return print_json(found)
    rows = [
        (
            t.conversation,
            "begun" if t.archived else "waiting",
            ", ".join(t.subject),
            "\n".join(t.open_points),
        )
        for t in found
    ]
    return print_table(("Conversation", "State", "Subject", "Open"), rows, "Nothing was split.")


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command
    for command in (returned, superseded, gaps, patterns, axes, modulations, threads)
}
