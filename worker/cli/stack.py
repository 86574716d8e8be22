"""The commands that start, stop, save and restore a home."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pixie.settings import Settings


def up(
    detach: Annotated[
        bool, typer.Option("--detach", "-d", help="Return once everything is ready.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(help="A language model: its name in Ollama, or hf:OWNER/NAME.")
    ] = None,
) -> None:
    """Start the database, the broker, the workers and the web servers."""
    from pixie.worker import stack

    settings = _settings()
    if model:
        settings = settings.model_copy(update={"model": model})
    typer.echo(f"Starting Pixie in {settings.home} …", err=True)
    stack.up(settings, detach=detach, on_ready=lambda: _announce(settings, detached=detach))
    if not detach:
        typer.echo("Pixie has stopped.")


def down() -> None:
    """Stop everything that `pixie up` started. The data stay."""
    from pixie.worker import stack

    settings = _settings()
    stopped = stack.down(settings)
    typer.echo("Pixie has stopped." if stopped else f"Nothing is running in {settings.home}.")


def backup(file: Annotated[Path, typer.Argument(help="Where to write the backup.")]) -> None:
    """Save the whole database to one file, while Pixie runs or not."""
    from pixie.worker.stack import backup as archive

    archive.backup(_settings(), file)
    typer.echo(f"Saved to {file}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `pixie backup` wrote.")],
    yes: Annotated[bool, typer.Option("--yes", help="Replace the data that are there.")] = False,
) -> None:
    """Make the database what a backup holds."""
    from pixie.worker.stack import backup as archive

    archive.restore(_settings(), file, replace=yes)
    typer.echo(f"Restored from {file}.")


def _settings() -> "Settings":
    from pixie.settings import Settings

    return Settings.load()


def _announce(settings: "Settings", *, detached: bool) -> None:
    from pixie.home import Home
    from pixie.worker.stack.workers import FLOWER_USER

    home = Home(settings)
    if not (choices := home.choices):
        return
    rows = {
        "HTTP": choices.http_url,
        "Flower": f"{choices.flower_url} (user {FLOWER_USER}, with the token as password)",
        "Token": "PIXIE_TOKEN" if settings.token else home.path / "token",
        "Model": f"{choices.model} at {choices.ollama_url}" if choices.model else "none",
        "Embeds": f"with {choices.embedder or 'the built-in encoder'}",
        "Logs": home.path / "logs",
    }
    typer.echo(f"Pixie is ready. Stop it with {'`pixie down`' if detached else 'Ctrl-C'}.")
    for name, value in rows.items():
        typer.echo(f"  {name:<7}{value}")
