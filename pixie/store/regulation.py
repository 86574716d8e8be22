"""What self-regulation keeps. Its rules take ids as strings; here they are the messages' own."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from pixie.regulation.directives import Directive
from pixie.regulation.resolution import Dimension, Finding, Resolution
from pixie.regulation.topics import Topic
from pixie.store.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Findings:
    """What one reflection run saw."""

    at: datetime
    newest_message: int
    replies: int
    too_few: bool
    findings: tuple[Finding, ...]


def _numbers(ids: Iterable[str]) -> set[int]:
    return set(map(int, ids))


def _quoted_by(resolution: Resolution) -> set[int]:
    """A resolution that only counts outlives the messages it counted; one that quotes does not."""
    quotes = resolution.quote or resolution.dimension is Dimension.QUALITY
    return _numbers(resolution.message_ids if quotes else ())


RESOLUTIONS = Shelf("resolutions", Resolution, lambda r: r.id, _quoted_by)
DIRECTIVES = Shelf("directives", Directive, lambda d: d.id, lambda d: [int(d.message_id)])
TOPICS = Shelf("topics", Topic, lambda t: t.id, lambda t: _numbers(t.message_ids))
REFLECTIONS = Shelf(
    "reflections",
    Findings,
    lambda run: f"{run.newest_message:020}",
    lambda run: _numbers(key for finding in run.findings for key in finding.message_ids),
)
