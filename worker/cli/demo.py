"""The command that shows Pixie at work."""

from pathlib import Path
from typing import Annotated

import typer

from pixie.worker.cli import importing
from pixie.worker.cli.common import console, printable

CONVERSATION = Path(__file__).parents[1] / "demo" / "conversation.jsonl"
NEXT_MESSAGE = "I'm so nervous about the concert. What if I can't play the cello well enough?"


def demo(
    file: Annotated[Path | None, typer.Argument(help="A chat export of your own.")] = None,
    model: Annotated[str | None, typer.Option(help="A language model, as for `up`.")] = None,
    user_is: importing.UserIs = None,
    character_is: importing.CharacterIs = None,
    timezone: importing.Timezone = None,
    date: importing.Date = None,
    date_order: importing.Order = None,
    chat: importing.Chat = None,
) -> None:
    """Run a conversation through a stack of its own, and show what came of it."""
    from pixie.imports import Report, read_export
    from pixie.settings import Settings
    from pixie.turn.chat import Pixie
    from pixie.worker.demo.outcome import outcome_of
    from pixie.worker.demo.report import report
    from pixie.worker.stack import temporary_stack

    source = file or CONVERSATION
    options = importing.import_options(user_is, character_is, timezone, date, date_order, chat)
    for _ in read_export(source, options, Report()):
        pass  # A broken file is named before anything is downloaded.
    settings = Settings.load().model_copy(update={"model": model} if model else {})
    typer.echo("Starting PostgreSQL, Redis and the workers …", err=True)
    with temporary_stack(settings, web=False) as running, Pixie(running) as pixie:
        pair = pixie.pair("user", "character")
        imported = importing.import_with_progress(pixie.services, pair.key, source, options, True)
        typer.echo(printable("\n".join(importing.describe(imported))))
        console().print(report(outcome_of(pair, None if file else NEXT_MESSAGE)))
