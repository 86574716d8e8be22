"""The background jobs by name, and what is known of each across all pairs."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pixie.store.database import Db


class Job(StrEnum):
    PERCEIVE = "perceive"
    REEMBED = "reembed"
    DIGEST = "digest"
    PROMOTE = "promote"
    DECAY = "decay"
    REFLECT = "reflect"
    REACTIVATE = "reactivate"
    VALIDATE = "validate"
    GAPS = "gaps"
    PATTERNS = "patterns"
    DISTILL = "distill"
    RETENTION = "retention"


class Lane(StrEnum):
    TURN = "turn"
    CPU = "cpu"
    LLM = "llm"


_REMEMBERING = (Job.PERCEIVE, Job.REEMBED, Job.DIGEST, Job.PROMOTE)
# A job waits while these are due for the same pair, so that it never judges half an import.
UPSTREAM: dict[Job, tuple[Job, ...]] = {
    Job.REEMBED: (Job.PERCEIVE,),
    Job.DIGEST: (Job.PERCEIVE, Job.REEMBED),
    Job.DECAY: _REMEMBERING,
    Job.REFLECT: (Job.PERCEIVE,),
    Job.REACTIVATE: (*_REMEMBERING, Job.DECAY),
    Job.VALIDATE: (*_REMEMBERING, Job.REACTIVATE),
    Job.GAPS: (*_REMEMBERING, Job.VALIDATE),
    Job.PATTERNS: (Job.PERCEIVE,),
    Job.DISTILL: (*_REMEMBERING, Job.DECAY, Job.REFLECT, Job.REACTIVATE, Job.VALIDATE),
}
AFTER_AN_IMPORT = (
    Job.DIGEST,
    Job.DECAY,
    Job.REFLECT,
    Job.REACTIVATE,
    Job.VALIDATE,
    Job.GAPS,
    Job.PATTERNS,
    Job.DISTILL,
)
_USE_THE_MODEL = frozenset({Job.DIGEST, Job.VALIDATE, Job.DISTILL})


def lane_of(job: Job, *, with_model: bool) -> Lane:
    return Lane.LLM if with_model and job in _USE_THE_MODEL else Lane.CPU


@dataclass(frozen=True, slots=True)
class JobRecord:
    job: str
    paused: bool
    last_run: datetime | None
    next_run: datetime | None
    runs: int
    calls: int
    prompt_tokens: int
    answer_tokens: int


def records(db: "Db") -> list[JobRecord]:
    from pixie.store.database import sql  # Beat and Flower need the names, and no SQLAlchemy.

    query = """
        SELECT job, coalesce(paused, false), last_run, next_run, coalesce(runs, 0),
            coalesce(calls, 0), coalesce(prompt_tokens, 0), coalesce(answer_tokens, 0)
        FROM unnest(CAST(:jobs AS text[])) WITH ORDINALITY AS known (job, place)
        LEFT JOIN jobs USING (job)
        LEFT JOIN (SELECT job, min(due_at) AS next_run FROM work WHERE NOT parked GROUP BY job) due
            USING (job)
        ORDER BY place
    """
    return [JobRecord(*row) for row in sql(db, query, jobs=list(map(str, Job)))]
