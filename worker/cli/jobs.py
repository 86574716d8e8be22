"""The commands that steer background work."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from pixie.errors import InvalidInput
from pixie.worker.cli.common import AnyCharacter, AnyUser, open_services

if TYPE_CHECKING:
    from pixie.store.database import Db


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

    if job not in tuple(Job):
        raise InvalidInput(f"There is no job {job!r}. The jobs are {', '.join(Job)}.")
    with open_services() as services:
        with services.database.transaction() as db:
            pair_id = chosen_pair(db, user, character)
            work.force(db, [Job(job)], pair_id, datetime.now(UTC))
        wait_for(services, pair_id, [Job(job)])
    typer.echo(f"{job} is done.")


COMMANDS: dict[str, Callable[..., None]] = {"run": run}
