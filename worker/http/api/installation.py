"""What concerns all pairs: listing them, running jobs and watching the installation."""

from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter

from pixie.store import pairs, work
from pixie.store.jobs import Job
from pixie.store.pairs import PairKey
from pixie.turn import data
from pixie.turn.chat import PIPELINE_SEARCH_TOOL
from pixie.turn.services import Services
from pixie.worker.http.dependencies import PAIR, PairChat, PathId, ThePixie
from pixie.worker.stack import ports
from pixie.worker.stack.workers import FLOWER_USER
from pixie.worker.status import Status, gather
from pixie.worker.waiting import wait_for, wake

router = APIRouter(tags=["Installation"])


@router.get("/status")
def status(pixie: ThePixie) -> Status:
    """What `pixie status` shows. It asks the workers, which can take some seconds."""
    return gather(pixie.services)


@router.get("/flower")
def flower(pixie: ThePixie) -> dict[str, str]:
    """Where a browser on this machine finds Flower, and the user name that goes with the token."""
    home = pixie.services.home
    configured = ports.url(ports.LOOPBACK, home.settings.flower_port)
    return {"url": home.choices.flower_url if home.choices else configured, "user": FLOWER_USER}


@router.get("/pairs")
def list_pairs(pixie: ThePixie) -> list[dict[str, str]]:
    with pixie.services.database.connect() as db:
        return [key._asdict() for key in pairs.keys(db)]


@router.delete("/users/{user}")
def forget_user(pixie: ThePixie, user: PathId) -> dict[str, int]:
    """Erase all of a user's pairs. Return how many messages there were with each character."""
    return data.forget_user(pixie.services, user)


@router.get("/tools")
def tools() -> list[dict[str, Any]]:
    """The tools to offer a model. Each is answered by the pair's route of the same name."""
    return [PIPELINE_SEARCH_TOOL]


@router.post("/jobs/{job}", status_code=204)
def run_job(pixie: ThePixie, job: Job, wait: bool = True) -> None:
    """Have the workers run a job now, for all pairs."""
    _run(pixie.services, job, None, wait)


@router.post(PAIR + "/jobs/{job}", status_code=204)
def run_job_for_pair(chat: PairChat, job: Job, wait: bool = True) -> None:
    """Have the workers run a job now."""
    _run(chat.path.services, job, chat.key, wait)


def _run(services: Services, job: Job, key: PairKey | None, wait: bool) -> None:
    with services.database.transaction() as db:
        pair_id = pairs.require(db, key) if key else None
        work.force(db, [job], pair_id, datetime.now(UTC))
    if wait:
        wait_for(services, pair_id, [job])
    else:
        wake(services)
