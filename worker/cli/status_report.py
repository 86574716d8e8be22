"""What `pixie status` prints for people."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from pixie.worker.cli.common import console, table

if TYPE_CHECKING:
    from pixie.worker.status import LaneHealth, ModelUse, Status

_SKILL = {
    None: "has not taken the contradiction check yet",
    "passed": "passed the contradiction check",
    "failed": "failed the contradiction check, so it supersedes no memories",
}


def show(status: "Status") -> None:
    out = console()
    out.print(table(("", ""), _summary(status)))
    if status.jobs:
        width = 7 if status.model else 4
        headings = ("Job", "Runs", "Last", "Next", "Model calls", "Tokens read", "Tokens written")
        out.print()
        out.print(table(headings[:width], (row[:width] for row in _jobs(status))))


def _summary(status: "Status") -> Iterator[tuple[str, str]]:
    yield "Health", "good" if status.healthy else "something is wrong"
    yield "Lanes", ", ".join(f"{name} {_lane(lane)}" for name, lane in status.lanes.items())
    if status.processes:
        yield "Processes", ", ".join(f"{name} {pid}" for name, pid in status.processes.items())
    if status.pairs is None:
        return
    memories = f"{status.entries:,} short-term and {status.nodes:,} long-term memories"
    yield "Stored", f"{status.pairs:,} pairs, {status.messages:,} messages, {memories}"
    paused = "; paused until `pixie resume`" if status.paused else ""
    yield "Work", f"{status.pending:,} pending, {status.failed:,} failed{paused}"
    if oldest := status.oldest:
        yield "Oldest", f"{oldest.job}, due for {_span(oldest.seconds)}: {oldest.reason}"
    if status.ineffective_resolutions:
        given_up = f"{status.ineffective_resolutions:,} given up as ineffective"
        yield "Resolutions", f"{given_up}. Does the host use Pixie's prompt?"
    yield "Model", _model(status.model) if status.model else "none"


def _lane(lane: "LaneHealth") -> str:
    trip = lane.round_trip_seconds
    return lane.state if trip is None else f"{lane.state} ({trip * 1000:.0f} ms)"


def _model(use: "ModelUse") -> str:
    answers = f"{use.refused:,} answers refused, {use.fallbacks:,} items kept in the no-model form"
    return (
        f"{use.name} {_SKILL[use.skill_check]}; {answers}" if use.name else f"none now; {answers}"
    )


def _jobs(status: "Status") -> Iterator[tuple[str, ...]]:
    now = datetime.now(UTC)
    for job in status.jobs:
        last = f"{_span((now - job.last_run).total_seconds())} ago" if job.last_run else "never"
        costs = (f"{count:,}" for count in (job.calls, job.prompt_tokens, job.answer_tokens))
        yield job.job, f"{job.runs:,}", last, _next(job.next_run, now), *costs


def _next(due: datetime | None, now: datetime) -> str:
    if due is None:
        return "when needed"
    return "due" if due <= now else f"in {_span((due - now).total_seconds())}"


def _span(seconds: float) -> str:
    return str(timedelta(seconds=round(max(seconds, 0))))
