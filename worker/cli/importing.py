"""The command that reads a chat export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pixie.worker.cli.common import Character, User, open_services, printable, progress_bar
from pixie.worker.cli.data import counted

if TYPE_CHECKING:
    from pixie.imports import ImportOptions
    from pixie.store.backlog import Pending
    from pixie.store.pairs import PairKey
    from pixie.turn.history import Imported
    from pixie.turn.services import Services

_Text = str | None
UserIs = Annotated[_Text, typer.Option(help="Which speaker in the file is the user.")]
CharacterIs = Annotated[_Text, typer.Option(help="Which speaker is the character.")]
Timezone = Annotated[_Text, typer.Option(help="The zone of times that name none.")]
Date = Annotated[_Text, typer.Option(help="When undated messages were said, as 2026-03-04.")]
Order = Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 04/03/25.")]
Chat = Annotated[_Text, typer.Option(help="Which chat of a Telegram account.")]


def import_file(
    file: Path,
    user: User,
    character: Character,
    wait: Annotated[
        bool, typer.Option("--wait", help="Return once all that follows from it is done.")
    ] = False,
    user_is: UserIs = None,
    character_is: CharacterIs = None,
    timezone: Timezone = None,
    date: Date = None,
    date_order: Order = None,
    chat: Chat = None,
) -> None:
    """Read a chat export, or restore what `pixie export` wrote. The content tells which."""
    from pixie.imports import is_pixie_export
    from pixie.turn.inputs import checked_pair

    options = import_options(user_is, character_is, timezone, date, date_order, chat)
    key = checked_pair(user, character)
    with open_services() as services:
        if is_pixie_export(file):
            typer.echo(_restore(services, key, file, wait))
            return
        imported = import_with_progress(services, key, file, options, wait)
    for line in describe(imported):
        typer.echo(printable(line))
    if not wait and imported.added:
        typer.echo("The workers take it from here; `pixie status` shows how far they are.")


def _restore(services: "Services", key: "PairKey", file: Path, wait: bool) -> str:
    from pixie.store import archive
    from pixie.worker.waiting import wait_for, wake

    with progress_bar() as bar, services.database.transaction() as db:
        task = bar.add_task("Restoring", total=None)
        restored = archive.restore(
            db, key, file, lambda done, total: bar.update(task, completed=done, total=total)
        )
    if wait:
        wait_for(services, restored.pair_id)
    else:
        wake(services)
    said = counted(restored.rows["messages"], "message")
    if not restored.added:
        return f"Nothing was added: the pair already has the export's {said}."
    return f"Restored {said}, with the memories, profiles and resolutions made from them."


def import_options(
    user_is: _Text, character_is: _Text, timezone: _Text, date: _Text, order: _Text, chat: _Text
) -> "ImportOptions":
    from pixie.imports import DateOrder, ImportOptions
    from pixie.turn.inputs import checked_time, checked_zone

    return ImportOptions(
        user_is=user_is,
        character_is=character_is,
        timezone=checked_zone(timezone) if timezone else None,
        date=checked_time(date) if date else None,
        date_order=DateOrder(order) if order else None,
        chat=chat,
    )


def import_with_progress(
    services: "Services", key: "PairKey", file: Path, options: "ImportOptions", wait: bool
) -> "Imported":
    from pixie.store import backlog
    from pixie.turn.history import import_history
    from pixie.worker.waiting import wait_for, wake

    with progress_bar() as bar:
        storing = bar.add_task("Reading", total=None)

        def stored(done: int, total: int | None) -> None:
            bar.update(storing, completed=done, total=total, description="Reading")

        imported = import_history(services.database, key, file, options, stored)
        if not wait:
            wake(services)
            return imported
        total = imported.report.read
        perceiving = bar.add_task("Perceiving", total=total)
        remembering = bar.add_task("Remembering", total=total)

        def watch(pending: "Pending | None") -> None:
            with services.database.connect() as db:
                unperceived, undigested = backlog.undigested(db, imported.pair_id)
            bar.update(perceiving, completed=max(0, total - unperceived))
            doing = f"Waiting: {pending.error}" if pending and pending.error else "Remembering"
            bar.update(remembering, completed=max(0, total - undigested), description=doing)

        wait_for(services, imported.pair_id, watch=watch)
        watch(None)
    return imported


def describe(imported: "Imported") -> list[str]:
    report = imported.report
    new, known = imported.added - imported.edited, report.read - imported.added
    read = f"{counted(report.read, 'message')} in {counted(report.conversations, 'conversation')}"
    lines = [f"Read {read} ({report.format}): {new:,} new, {known:,} already stored."]
    if imported.edited:
        lines.append(
            f"Edited since an earlier export: {imported.edited:,}. The new wording stands."
        )
    if imported.beside:
        lines.append(
            f"New under an id that another message already has: {imported.beside:,}. "
            "Both are kept, and forgetting the id erases both."
        )
    lines += (f"Skipped {count:,}: {reason}." for reason, count in report.skipped.most_common())
    return lines + report.notes
