"""Answering a question to the log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from pixie.ei.vocabulary import Role
from pixie.regulation.surface import quotable
from pixie.store import log, messages
from pixie.store.database import Db
from pixie.store.jobs import Job
from pixie.store.log import Kind, Row, Source
from pixie.store.messages import Message
from pixie.store.pairs import Pair
from pixie.store.regulation import RESOLUTIONS
from pixie.text.phrases import Words
from pixie.turn.decisions import Step
from pixie.turn.pipeline.lines import Line, as_written, feeling, worded
from pixie.turn.pipeline.questions import Asking, Question

MOST_COUNTED = 5000
_EXCERPT = 160

_SAID = Words("{name} said: “{text}”", "{name} sagte: „{text}“")
_REMEMBERED = Words(
    "I remembered that {name} had said “{text}”", "Mir fiel ein, dass {name} „{text}“ gesagt hatte"
)
_ACTED_ON = Words("I was acting on my resolution: {text}", "Mein Vorsatz dabei: {text}")
_RESOLVED = Words("{text} Why: {reason}", "{text} Grund: {reason}")
_UNPLANNED = Words(
    "No plan is on record for this reply: it was imported or unprompted, or is too old.",
    "Zu dieser Antwort ist kein Plan verzeichnet: Sie ist importiert, unaufgefordert oder zu alt.",
)
_NO_REPLY = Words("I have not said anything yet.", "Ich habe noch nichts gesagt.")
_COUNTED = Words("In {count} replies I was {feelings}.", "In {count} Antworten war ich {feelings}.")
_NOTHING = Words(
    "Nothing of that kind happened in this period.", "In diesem Zeitraum gab es nichts dergleichen."
)
_FOUND_NOTHING = Words(
    "The step {step} does report, and found nothing in this period.",
    "Der Schritt {step} meldet sich, hat in diesem Zeitraum aber nichts gefunden.",
)
_NEVER = Words(
    "No step of that name has ever reported, so I cannot tell. The steps that report are: {steps}.",
    "Einen solchen Schritt kenne ich nicht, ich weiß es also nicht. Es melden sich: {steps}.",
)


@dataclass(frozen=True, slots=True)
class Search:
    db: Db
    pair: Pair
    question: Question
    now: datetime
    limit: int

    def answer(self) -> list[Line]:
        match self.question.asking:
            case Asking.LATEST:
                return self._latest()
            case Asking.WHY:
                return list(self._why())
            case Asking.STEPS:
                return [line for step in self.question.steps for line in self._step(step)]
            case Asking.FEELINGS:
                found = self._feelings()
            case Asking.WARNINGS:
                found = [self._line(row) for row in self._rows(warnings=True)]
            case Asking.RESOLUTIONS:
                found = self._resolutions()
            case Asking.MEMORY:
                found = [
                    self._line(row) for row in self._rows((Job.DIGEST, Job.PROMOTE, Job.DECAY))
                ]
            case Asking.UNKNOWN:
                return [self._never()]
        return found or [self._remark(_NOTHING)]

    def _rows(self, nodes: Sequence[str] | None = None, *, warnings: bool = False) -> list[Row]:
        period = self.question.since, self.question.until
        return log.read(self.db, self.pair.id, period, self.limit, nodes=nodes, warnings=warnings)

    def _line(self, row: Row, text: str | None = None) -> Line:
        text = text or worded(row, self.question.language)
        at = row.at.astimezone(self.pair.zone)
        return Line(at, text, row.node, row.kind, row.source, row.turn_id, row.content)

    def _remark(self, words: Words, at: datetime | None = None, **parts: object) -> Line:
        text = words.say(self.question.language, **parts)
        return Line(
            self.pair.local(at or self.now),
            text,
            "search",
            Kind.REMARK,
            Source.BACKGROUND,
            None,
            {},
        )

    def _never(self) -> Line:
        return self._remark(_NEVER, steps=", ".join(self.question.reporting) or "–")

    def _quoted(self, words: Words, message: Message) -> str:
        name, text = self.pair.names.of(message.role), quotable(message.text, _EXCERPT)
        return words.say(self.question.language, name=name, text=text)

    def _raw(self, message: Message) -> Line:
        source = Source.USER if message.role is Role.USER else Source.CHARACTER
        content = {"id": message.external_id, "text": message.text, "labels": message.labels}
        turn_id = message.turn_id or message.external_id
        text = self._quoted(_SAID, message)
        return Line(message.said_at, text, "turn", Kind.RAW_TURN, source, turn_id, content)

    def _said(self, limit: int) -> list[Message]:
        """Imported history counts by the time from which it ages."""
        since, until = self.question.since, self.question.until
        return [
            m for m in messages.latest(self.db, self.pair, limit) if since <= m.felt_at <= until
        ]

    def _latest(self) -> list[Line]:
        lines = [*map(self._raw, self._said(self.limit)), *map(self._line, self._rows())]
        return sorted(lines, key=lambda line: line.at)[-self.limit :]

    def _step(self, step: str) -> list[Line]:
        if step not in self.question.reporting:
            return [self._never()]
        rows = self._rows([step], warnings=self.question.only_warnings)
        return [self._line(row) for row in rows] or [self._remark(_FOUND_NOTHING, step=step)]

    def _why(self) -> Iterator[Line]:
        said = messages.latest(self.db, self.pair, 50)
        reply = next((m for m in reversed(said) if m.role is Role.ASSISTANT), None)
        if reply is None or reply.labels is None:
            yield self._remark(_NO_REPLY)
            return
        yield from (self._raw(m) for m in said if m.external_id == reply.turn_id)
        rows = log.of_turn(self.db, self.pair.id, reply.turn_id or reply.external_id)
        if not any(row.node == Step.PLANNING for row in rows):
            yield self._remark(_UNPLANNED, reply.said_at)
        for row in rows:
            if row.node not in (Step.PROMPT, Step.REPLY):
                yield self._line(row)
                yield from (self._line(row, text) for text in self._details(row))
        yield self._raw(reply)
        written = as_written(reply.labels.emotion, reply.labels.strategy, self.question.language)
        yield self._remark(Words("{text}", "{text}"), reply.said_at, text=written)

    def _details(self, row: Row) -> Iterator[str]:
        """Rows hold ids only. The words are looked up now, and are gone if they were erased."""
        if row.node == Step.RECALL:
            for memory in row.content["memories"]:
                found = messages.find(self.db, self.pair, memory["id"])
                yield from (self._quoted(_REMEMBERED, message) for message in found[:1])
        elif row.node == Step.PLANNING:
            for resolution in RESOLUTIONS.load(self.db, self.pair.id):
                if resolution.id in row.content["resolutions"]:
                    yield _ACTED_ON.say(self.question.language, text=resolution.text)

    def _feelings(self) -> list[Line]:
        replies = [m for m in self._said(MOST_COUNTED) if m.role is Role.ASSISTANT]
        counts = Counter(m.labels.emotion for m in replies if m.labels)
        language = self.question.language
        felt = [f"{feeling(name).say(language)} ({count})" for name, count in counts.most_common()]
        return (
            [self._remark(_COUNTED, count=len(replies), feelings=", ".join(felt))] if felt else []
        )

    def _resolutions(self) -> list[Line]:
        return [
            self._remark(_RESOLVED, each.created_at, text=each.text, reason=each.reason)
            for each in RESOLUTIONS.load(self.db, self.pair.id)
            if each.active or each.history[-1].at >= self.question.since
        ]
