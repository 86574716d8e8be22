"""Which function does which job."""

from collections.abc import Callable
from functools import partial

from pixie.agents.decay import decay
from pixie.agents.digest import digest
from pixie.agents.distill import distill
from pixie.agents.gaps import gaps
from pixie.agents.patterns import patterns
from pixie.agents.perceive import perceive
from pixie.agents.promote import promote_due
from pixie.agents.reactivate import reactivate
from pixie.agents.reembed import reembed
from pixie.agents.reflect import reflect
from pixie.agents.retention import retention
from pixie.agents.run import Run
from pixie.agents.validate import validate
from pixie.store import entries, messages
from pixie.store.database import Db
from pixie.store.jobs import Job

AGENTS: dict[Job, Callable[[Run], None]] = {
    Job.PERCEIVE: perceive,
    Job.REEMBED: reembed,
    Job.DIGEST: digest,
    Job.PROMOTE: promote_due,
    Job.DECAY: decay,
    Job.REFLECT: reflect,
    Job.REACTIVATE: reactivate,
    Job.VALIDATE: validate,
    Job.GAPS: gaps,
    Job.PATTERNS: patterns,
    Job.DISTILL: distill,
    Job.RETENTION: retention,
}

# For the jobs that work through items in order: how to set the first one aside.
PARK_FIRST_ITEM: dict[Job, Callable[[Db, int], bool]] = {
    Job.PERCEIVE: partial(messages.park_first, perceived=False),
    Job.DIGEST: partial(messages.park_first, perceived=True),
    Job.PROMOTE: entries.park_first,
}
