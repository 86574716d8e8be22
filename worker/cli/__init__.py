"""The `pixie` command. Each command imports what it needs itself, so that all start quickly."""

import gc
import sys
from typing import Any

import typer

from pixie.errors import PixieError
from pixie.worker.cli import (
    adaptation,
    character,
    data,
    demo,
    importing,
    inspector,
    jobs,
    models,
    regulation,
    stack,
    views,
)

_PANELS: dict[str, dict[str, Any]] = {
    "Run": {"demo": demo.demo, "up": stack.up, "down": stack.down},
    "Look inside": {
        "inspect": inspector.inspect,
        "recall": views.recall,
        "memories": views.memories,
        "profile": views.profile,
    },
    "Shape the character": {"seed": character.seed, "configure": character.configure},
    "Self-regulation": regulation.COMMANDS,
    "Adaptation": adaptation.COMMANDS,
    "Bring history": {"import": importing.import_file, "pairs": views.pairs},
    "Own your data": data.COMMANDS,
    "Operate": jobs.COMMANDS | models.COMMANDS,
    "Back up": {"backup": stack.backup, "restore": stack.restore},
}

app = typer.Typer(
    help="Pixie, the background mind of an AI character.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _panel, _commands in _PANELS.items():
    for _name, _command in _commands.items():
        app.command(_name, rich_help_panel=_panel)(_command)


def main() -> None:
    # Else a quarter of a short command's time goes into searching its imports for garbage.
    gc.set_threshold(100_000)
    try:
        app(prog_name="pixie")
    except PixieError as error:
        sys.exit(f"pixie: {error}")
    finally:
        gc.freeze()
