"""The commands about the language model's work."""

from collections.abc import Callable
from dataclasses import asdict, astuple
from datetime import UTC, datetime
from typing import Annotated

import typer

from pixie.errors import InvalidInput
from pixie.worker.cli.common import (
    AnyCharacter,
    AnyUser,
    Character,
    Json,
    User,
    open_services,
    print_json,
    print_table,
)
from pixie.worker.cli.jobs import chosen_pair

_USAGE = ("For", "Calls", "Prompt tokens", "Answer tokens", "Kept", "Refused", "Fallbacks")


def redigest(
    user: User,
    character: Character,
    wait: Annotated[bool, typer.Option("--wait", help="Return once it is done.")] = False,
) -> None:
    """Have the model make a pair's memories anew. Messages and your corrections stay."""
    from pixie.store import pairs, redigestion
    from pixie.turn.inputs import checked_pair
    from pixie.worker.waiting import wait_for, wake

    with open_services() as services:
        with services.database.transaction() as db:
            pair = pairs.load(db, pairs.require(db, checked_pair(user, character)))
            if services.home.model is None:
                raise InvalidInput("There is no model. Start Pixie with `pixie up --model NAME`.")
            count = redigestion.start_over(db, pair, datetime.now(UTC))
        if wait:
            wait_for(services, pair.id)
            typer.echo(f"Digested {count:,} messages again.")
        else:
            wake(services)
            typer.echo(f"{count:,} messages will be digested again; `pixie status` shows how far.")


def usage(user: AnyUser = None, character: AnyCharacter = None, json: Json = False) -> None:
    """Show what the model has cost, and how many of its answers were kept."""
    from pixie.store.usage import tallies

    with open_services() as services, services.database.connect() as db:
        found = tallies(db, chosen_pair(db, user, character))
    if json:
        print_json({purpose.value: asdict(tally) for purpose, tally in found.items()})
    else:
        rows = [(purpose, *astuple(tally)) for purpose, tally in found.items()]
        print_table(_USAGE, rows, "No model has been called.")


COMMANDS: dict[str, Callable[..., None]] = {"redigest": redigest, "usage": usage}
