"""The reflection run: from a pair's recent messages to findings, resolutions and topics."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from pixie.ei.vocabulary import Signal
from pixie.regulation import (
    actions,
    comparison,
    feedback,
    gravitation,
    health,
    lifecycle,
    monotony,
    surface,
)
from pixie.regulation.clusters import DELICATE, usual
from pixie.regulation.comparison import Difference
from pixie.regulation.gravitation import Trait
from pixie.regulation.replay import clustered
from pixie.regulation.replies import HostWarning, Message, Reply, replies_of
from pixie.regulation.resolution import WEAKEST, Dimension, Finding, Force, Resolution, Step
from pixie.regulation.topics import Topic, admit
from pixie.text.languages import Language, language_of
from pixie.text.words import words

RUN_AFTER = 50  # new turns
EARLY_RUN_AFTER = 5  # if a tic is plain to see
WINDOW = 50
FEWEST_REPLIES = 20
RUT = 0.9
REPLIES_NEEDED = feedback.WINDOW  # how far back `messages` should reach

# How many monotony resolutions of a dimension may be active; one where none is given.
_PLACES = {Dimension.OPENING: 2, Dimension.PHRASE: 2, Dimension.QUALITY: 2}


@dataclass(frozen=True, slots=True)
class Reflection:
    replies: int  # in the window
    too_few: bool
    findings: tuple[Finding, ...]  # the alarms
    resolutions: tuple[Resolution, ...]  # new or changed
    topics: tuple[Topic, ...]  # new or changed
    differences: tuple[Difference, ...] | None = None  # after "You're odd today", if comparable


def reflect(
    messages: Sequence[Message],
    *,
    reply_count: int,
    now: datetime,
    resolutions: Sequence[Resolution] = (),
    topics: Sequence[Topic] = (),
    warnings: Sequence[HostWarning] = (),
    core: Collection[Trait] = frozenset(),
    switched_off: Collection[str] = (),
) -> Reflection:
    """Judge a pair's replies as they were written. A second run on its result changes nothing.

    `messages` run oldest first. `reply_count` counts all of the pair's replies: the character's
    messages that do not directly follow another of its own in their conversation. `resolutions`
    and `topics` include past ones. Without a `core`, character gravitation is off.
    """
    replies = replies_of(clustered(messages))[-REPLIES_NEEDED:]
    run = _Run(replies, reply_count, now, warnings, core, switched_off)
    current = [run.revisit(resolution) for resolution in resolutions]
    changed = [after for before, after in zip(resolutions, current, strict=True) if after != before]
    findings = run.findings()
    for finding in findings:
        if run.calls_for_resolution(finding, current):
            current.append(run.form(finding, _alike(finding, current)))
            changed.append(current[-1])
    differences = comparison.differences(replies, run.language) if run.called_odd else None
    raised = run.topics(changed, differences or ())
    return Reflection(
        replies=len(run.window),
        too_few=run.too_few,
        findings=tuple(findings),
        resolutions=tuple(changed),
        topics=admit(topics, raised, now),
        differences=differences,
    )


@dataclass
class _Run:
    replies: list[Reply]
    reply_count: int
    now: datetime
    warnings: Sequence[HostWarning]
    core: Collection[Trait]
    switched_off: Collection[str]

    @cached_property
    def window(self) -> list[Reply]:
        return self.replies[-WINDOW:]

    @property
    def too_few(self) -> bool:
        return len(self.window) < FEWEST_REPLIES

    @cached_property
    def language(self) -> Language:
        return language_of(" ".join(reply.text[:200] for reply in self.window))

    @cached_property
    def cases(self) -> list[feedback.Case]:
        return feedback.cases_of(self.replies, self.now)

    @property
    def called_odd(self) -> bool:
        return any(
            reply.reaction
            and Signal.ODD_TODAY in reply.reaction.signals
            and self.replies[-1].said_at - reply.reaction.messages[-1].said_at < comparison.TODAY
            for reply in self.window
        )

    def findings(self) -> list[Finding]:
        # Isolating a user is not something to watch for twenty replies first.
        taken: list[Finding | None] = [health.gauge(self.window) if self.window else None]
        if not self.too_few:
            taken += monotony.findings(self.window, self.warnings)
            taken += feedback.findings(self.cases)
            taken.append(gravitation.gauge(gravitation.measure_of(self.core), self.window))
        return [
            each for each in taken if each and each.alarm and each.force not in self.switched_off
        ]

    def revisit(self, resolution: Resolution) -> Resolution:
        if not resolution.active:
            return resolution
        if resolution.force in self.switched_off or self._serves_another_core(resolution):
            return lifecycle.end(resolution, self.reply_count, self.now, Step.WITHDRAWN)
        further = self.reply_count - resolution.reply_count
        if further >= lifecycle.EVALUATED_AFTER and (fresh := self._gauge(resolution, further)):
            return lifecycle.evaluate(resolution, fresh, self.reply_count, self.now)
        if resolution.strength_at(self.now) < WEAKEST:
            return lifecycle.end(resolution, self.reply_count, self.now, Step.FADED)
        return resolution

    def calls_for_resolution(self, finding: Finding, known: Sequence[Resolution]) -> bool:
        alike = _alike(finding, known)
        if any(each.active for each in alike) or lifecycle.resting(
            alike, finding, self.reply_count
        ):
            return False
        rivals = [each for each in known if each.active and each.force is finding.force]
        if finding.force is Force.FEEDBACK:
            place = finding.dimension, finding.scope
            return all((each.dimension, each.scope) != place for each in rivals)
        dimensions = [each.dimension for each in rivals if not each.on_watch]
        if finding.dimension is Dimension.CLUSTER and not _own_rut(
            finding, self.window, dimensions
        ):
            return False
        return dimensions.count(finding.dimension) < _PLACES.get(finding.dimension, 1)

    def form(self, finding: Finding, ended: Sequence[Resolution]) -> Resolution:
        analysed = {Force.FEEDBACK: len(self.replies), Force.HEALTH: finding.total}
        return lifecycle.form(
            finding,
            turns=analysed.get(finding.force, len(self.window)),
            reply_count=self.reply_count,
            core=self.core,
            language=self.language,
            now=self.now,
            ended=ended,
        )

    def topics(
        self, changed: Iterable[Resolution], differences: Sequence[Difference]
    ) -> list[Topic]:
        raised = [
            *actions.from_resolutions(changed, self.language, self.now),
            *actions.from_differences(differences, self.language, self.now),
        ]
        if not self.too_few:
            raised += actions.from_low_mood(self.window, self.language, self.now)
            raised += actions.from_sore_points(self.cases, self.language, self.now)
        return raised

    def _serves_another_core(self, resolution: Resolution) -> bool:
        served = gravitation.measure_of(self.core)
        return resolution.force is Force.GRAVITATION and resolution.key != served.key

    def _gauge(self, resolution: Resolution, further: int) -> Finding | None:
        """Take a resolution's measure on the replies since its last evaluation alone."""
        fresh = self.replies[-further:]
        if not fresh:
            return None
        match resolution.force:
            case Force.MONOTONY:
                return monotony.gauge(resolution, fresh[-WINDOW:], self.warnings)
            case Force.FEEDBACK:
                return feedback.gauge(resolution, feedback.cases_of(fresh, self.now))
            case Force.GRAVITATION:
                return gravitation.gauge(resolution, fresh[-WINDOW:])
            case Force.HEALTH:
                return health.gauge(fresh)


def _alike(finding: Finding, known: Iterable[Resolution]) -> list[Resolution]:
    return [
        each
        for each in known
        if each.key == finding.key or monotony.same_habit(each.baseline, finding)
    ]


def _own_rut(finding: Finding, window: Sequence[Reply], resolved: Collection[Dimension]) -> bool:
    """Whether staying in a cluster is the character's doing, and not already being worked on.

    The user sets most of a cluster, and a delicate one has to be met. What the character can
    change is keeping to the cluster's favourite strategies.
    """
    if finding.value in DELICATE or Dimension.STRATEGY in resolved or Dimension.EMOTION in resolved:
        return False
    kept_to = [
        usual(reply.cluster, reply.strategy)
        for reply in window
        if reply.strategy and reply.cluster == finding.value
    ]
    return len(kept_to) >= monotony.FEWEST_KNOWN and sum(kept_to) >= RUT * len(kept_to)


def shows_a_new_tic(beginnings: Sequence[str], resolutions: Sequence[Resolution]) -> bool:
    """Whether a run would find an opening that no resolution has been about.

    A small model that sees its last reply soon copies it, so the usual run comes too late.
    """
    known = {each.value for each in resolutions if each.dimension is Dimension.OPENING}
    counts = Counter(surface.opening(words(text)) for text in beginnings)
    most = max((count for opening, count in counts.items() if opening not in known), default=0)
    alarm = monotony.ALARMS[Dimension.OPENING]
    return len(beginnings) >= FEWEST_REPLIES and most > alarm * len(beginnings)
