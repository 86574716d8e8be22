"""The host's way into the log."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from pydantic_core import PydanticSerializationError

from pixie.errors import InvalidInput, NotFound
from pixie.store import log, messages, pairs
from pixie.store.database import to_json
from pixie.store.jobs import Job
from pixie.store.log import Kind, Row, Source
from pixie.text.clean import clean_json
from pixie.turn.decisions import Step
from pixie.turn.inputs import checked_count, checked_id, checked_text
from pixie.turn.part import Part
from pixie.turn.pipeline.answers import Search
from pixie.turn.pipeline.lines import Line
from pixie.turn.pipeline.questions import PERIODS, understand

LONGEST_NOTE = 1000
LONGEST_DATA = 8000
LONGEST_QUERY = 2000
ROWS_A_TURN = 200

PIPELINE_SEARCH_TOOL: dict[str, Any] = {
    "type": "function",
    "function": {
        "name": "pipeline_search",
        "description": "Look into your own log: why you said something, how you have been "
        "feeling, what you have resolved, or what one of your steps has reported.",
        "parameters": {
            "type": "object",
            "properties": {
                "query": {"type": "string", "description": "The question, in plain words."},
                "period": {"type": "string", "enum": list(PERIODS)},
            },
            "required": ["query"],
        },
    },
}


class PipelineLog(Part):
    def search(self, query: str = "", period: str | None = None, *, limit: int = 50) -> list[Line]:
        """Answer a question in short, dated lines. Without one, return the latest rows."""
        query = checked_text(query, "query", LONGEST_QUERY) if query else ""
        services, limit = self.path.services, checked_count(limit, "The limit")
        with self._reading() as (db, pair):
            steps = log.steps(db, pair.id) if query else []
            now = datetime.now(pair.zone)
            question = understand(query, period, steps, now, lambda t: services.encoder.embed(t))
            return Search(db, pair, question, now, limit).answer()

    def write(
        self,
        step: str,
        note: str,
        *,
        turn_id: str | None = None,
        warning: bool = False,
        kind: str = Kind.REMARK,
        data: Mapping[str, Any] | None = None,
        span_id: str | None = None,
    ) -> None:
        """Record what one of the host's own steps decided. A warning's note is its reason."""
        now, step = datetime.now(UTC), _own_name(step)
        if kind not in tuple(Kind) or kind == Kind.RAW_TURN:
            raise InvalidInput(f"The kinds are {', '.join(list(Kind)[:-1])}.")
        note = checked_text(note, "note", LONGEST_NOTE)
        content = {"note": note, "warning": bool(warning), "data": _checked_data(data)}
        span = None if span_id is None else checked_id(span_id, "span's id")
        turn = f"host-{now:%Y-%m-%d}" if turn_id is None else checked_id(turn_id, "turn's id")
        with self.path.services.database.transaction() as db:
            pair = pairs.load(db, pairs.require(db, self.key))
            pairs.lock(db, pair.id)  # An erasure of the turn must see this row, or come first.
            if turn_id is not None and not messages.find(db, pair, turn):
                raise NotFound("This pair has no turn with that id.")
            if len(log.of_turn(db, pair.id, turn)) >= ROWS_A_TURN:
                raise InvalidInput(f"A turn, or a day without one, takes {ROWS_A_TURN} log rows.")
            log.write(db, pair.id, [Row(now, turn, step, kind, Source.CHARACTER, content, span)])

    @contextmanager
    def span(self, step: str, *, turn_id: str | None = None) -> Iterator[str]:
        """Mark the start and the end of one run of a step, and yield its id for `write`."""
        span_id = uuid4().hex[:12]
        self.write(step, "started", turn_id=turn_id, kind=Kind.SPAN_START, span_id=span_id)
        try:
            yield span_id
        finally:
            self.write(step, "ended", turn_id=turn_id, kind=Kind.SPAN_END, span_id=span_id)


def _own_name(step: str) -> str:
    name = " ".join(checked_id(step, "step's name", 50).lower().split())
    if name in (*Step, *Job):
        raise InvalidInput(f"Pixie has a step called {name!r} itself. Choose another name.")
    return name


def _checked_data(data: Mapping[str, Any] | None) -> object:
    cleaned = clean_json(dict(data or {}))
    try:
        size = len(to_json(cleaned))
    except PydanticSerializationError:
        raise InvalidInput("A log row's data must be JSON.") from None
    if size > LONGEST_DATA:
        raise InvalidInput(
            f"A log row's data has {size:,} characters; the limit is {LONGEST_DATA:,}."
        )
    return cleaned
