"""The commands that steer background work."""

import gc
from collections.abc import Callable
from dataclasses import astuple
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Annotated

import typer

from pixie.errors import InvalidInput
from pixie.worker.cli.common import (
    AnyCharacter,
    AnyUser,
    Json,
    open_services,
    print_json,
    print_table,
)
from pixie.worker.cli.status_report import show

if TYPE_CHECKING:
    from pixie.store.database import Db
    from pixie.worker.status import Status


def chosen_pair(db: "Db", user: str | None, character: str | None) -> int | None:
    """Return the id of the pair that the options name, or None for all pairs."""
    from pixie.store import pairs
    from pixie.turn.inputs import checked_pair

    if user is None and character is None:
        return None
    if user is None or character is None:
        raise InvalidInput("A pair needs both --user and --character. Give neither for all pairs.")
    return pairs.require(db, checked_pair(user, character))


def run(
    job: Annotated[str, typer.Argument(help="digest, promote, distill, reflect, decay, …")],
    user: AnyUser = None,
    character: AnyCharacter = None,
) -> None:
    """Have the workers run a job now, for one pair or all, and wait for it."""
    from pixie.store import work
    from pixie.store.jobs import Job
    from pixie.worker.waiting import wait_for

    @cache
    def explain(error: str | None) -> None:
        if error:
            typer.echo(f"Waiting to try again: {error}", err=True)

    if job not in tuple(Job):
        raise InvalidInput(f"There is no job {job!r}. The jobs are {', '.join(Job)}.")
    with open_services() as services:
        with services.database.transaction() as db:
            pair_id = chosen_pair(db, user, character)
            work.force(db, [Job(job)], pair_id, datetime.now(UTC))
        wait_for(services, pair_id, [Job(job)], lambda pending: explain(pending.error))
    typer.echo(f"{job} is done.")


def status(json: Json = False) -> None:
    """Show health, backlog, failures and runs. Exit with 1 if something is wrong."""
    found = _look()
    if json:
        print_json(found)
    elif found.processes or found.pairs is not None:
        show(found)
    for problem in found.problems:
        typer.echo(f"pixie: {problem}", err=True)
    raise typer.Exit(0 if found.healthy else 1)


def _look() -> "Status":
    """Nearly all of the time goes into imports, and a fifth of that into seeking their garbage."""
    gc.disable()
    try:
        from pixie.worker.status import gather

        with open_services() as services:
            return gather(services)
    finally:
        gc.freeze()
        gc.enable()


def parked(user: AnyUser = None, character: AnyCharacter = None, json: Json = False) -> None:
    """List the work that failed again and again, and was set aside."""
    from pixie.store import backlog

    with open_services() as services, services.database.connect() as db:
        found = backlog.parked(db, chosen_pair(db, user, character))
    if json:
        print_json(found)
    else:
        headings = ("User", "Character", "Job", "Message", "Error")
        print_table(headings, list(map(astuple, found)), "Nothing is parked.")


def retry(user: AnyUser = None, character: AnyCharacter = None) -> None:
    """Try parked work again, for one pair or all."""
    from pixie.worker.waiting import retry_parked

    with open_services() as services:
        with services.database.connect() as db:
            pair_id = chosen_pair(db, user, character)
        count = retry_parked(services, pair_id)
    typer.echo(f"Work that is due again: {count}." if count else "Nothing is parked.")


def pause() -> None:
    """Start no more background work until `pixie resume`. Turns go on."""
    from pixie.store import work

    with open_services() as services, services.database.connect() as db:
        work.set_paused(db, True)
    typer.echo("Background work is paused; what is running ends its batch. `pixie resume` goes on.")


def resume() -> None:
    """Go on with background work."""
    from pixie.store import work
    from pixie.worker.waiting import wake

    with open_services() as services:
        with services.database.connect() as db:
            work.set_paused(db, False)
        wake(services)
    typer.echo("Background work goes on.")


COMMANDS: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (status, run, parked, retry, pause, resume)
}
