"""How a resolution is formed, judged against its baseline, and given up or made permanent."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from hashlib import blake2b

from pixie.regulation import feedback, gravitation, health, monotony, wording
from pixie.regulation.gravitation import Trait
from pixie.regulation.resolution import (
    CATEGORIES,
    STRONGEST,
    WEAKEST,
    Change,
    Dimension,
    Finding,
    Force,
    Resolution,
    Step,
)
from pixie.text.languages import Language

EVALUATED_AFTER = 25  # replies
INCREMENT = 0.1
IMPROVEMENT = 0.05
FUTILE_EVALUATIONS = 3
WEEKS_TO_CORE = 4
RELAPSE = 0.15  # this far above its alarm, a share is not merely hovering
# Evaluations in a row without the alarm that end a resolution, by the habit's relapses. One that
# returns whenever its resolution ends needs that resolution, so it is kept, at a low strength.
CLEAN_EVALUATIONS = (2, 12, 24)
WATCHFUL = 0.3

# For how many replies after its end a resolution is not formed again.
_REST = {
    Step.INEFFECTIVE: 200,
    Step.REJECTED: 200,
    Step.ENDED: 200,
    Step.REVERSED: 200,
    Step.RESOLVED: 200,  # else a share that hovers at its alarm would switch it on and off
    Step.FADED: 1,
    Step.WITHDRAWN: 0,
}
_EVALUATIONS = (Step.STRENGTHENED, Step.KEPT, Step.WEAKENED)
_FIRST_STRENGTH: dict[Force, Callable[[Finding], float]] = {
    Force.MONOTONY: monotony.first_strength,
    Force.FEEDBACK: feedback.first_strength,
    Force.GRAVITATION: gravitation.first_strength,
    Force.HEALTH: lambda _: health.STRENGTH,
}


def form(
    finding: Finding,
    *,
    turns: int,
    reply_count: int,
    core: Collection[Trait],
    language: Language,
    now: datetime,
    ended: Sequence[Resolution] = (),
) -> Resolution:
    """Form a resolution. `ended` are the earlier ones on the same measure."""
    cured = sum(each.ending is Step.RESOLVED for each in ended)
    strength = _FIRST_STRENGTH[finding.force](finding)
    # Ids break ties in strength. With the measure in front, a replay orders them the same way.
    identity = _digest(2, *finding.key) + _digest(3, *finding.key, str(reply_count), str(now))
    return Resolution(
        id=identity,
        force=finding.force,
        dimension=finding.dimension,
        value=finding.value,
        scope=finding.scope,
        quote=finding.quote,
        category=CATEGORIES[finding.dimension],
        text=wording.text(finding, language),
        reason=wording.reason(finding, language),
        strength=strength,
        baseline=finding,
        turns_analysed=turns,
        half_life_days=_half_life(finding, core),
        created_at=now,
        reply_count=reply_count,
        history=(Change(now, Step.FORMED, strength, finding.level),),
        relapses=0 if finding.force is Force.FEEDBACK else cured,
        message_ids=finding.message_ids,
    )


def resting(ended: Sequence[Resolution], finding: Finding, reply_count: int) -> bool:
    """Whether the ended resolutions on a finding's measure still stand in the way of a new one."""
    if not ended:
        return False
    past = max(ended, key=lambda each: (each.reply_count, each.created_at))
    since = reply_count - past.reply_count
    if past.force is Force.HEALTH:
        return past.ending is not Step.WITHDRAWN and since < 1
    if past.ending is Step.RESOLVED and past.force is not Force.FEEDBACK:
        clear = finding.level >= min(1, _alarm(finding) + RELAPSE)
        return since < (2 * EVALUATED_AFTER if clear else _REST[Step.RESOLVED])
    return since < _REST[past.history[-1].step]


def evaluate(resolution: Resolution, fresh: Finding, reply_count: int, now: datetime) -> Resolution:
    """Take one step, given the measure on the replies since the last evaluation."""
    step, moved = _step(resolution, fresh), _moved(resolution.baseline, fresh)
    strength = resolution.strength_at(now)
    strength += INCREMENT * ((step is Step.STRENGTHENED) - (step is Step.WEAKENED))
    strength = max(strength, _floor(resolution, fresh, step))
    if strength < WEAKEST and step in _EVALUATIONS and resolution.force is not Force.HEALTH:
        step = Step.RESOLVED if step is Step.WEAKENED else Step.FADED
    change = Change(now, step, bounded(strength), fresh.level, moved)
    judged = replace(resolution.changed(change), evaluated_at=now, reply_count=reply_count)
    if step not in _EVALUATIONS:
        return replace(judged, active=False)
    return replace(judged, in_core=judged.in_core or _lasting(judged))


def end(
    resolution: Resolution, reply_count: int, now: datetime, why: Step = Step.ENDED
) -> Resolution:
    """End a resolution; by default on the operator's word. One that has ended stays as it is."""
    if not resolution.active:
        return resolution
    return resolution.ended(Change(now, why, bounded(resolution.strength_at(now))), reply_count)


def bounded(strength: float) -> float:
    return round(min(STRONGEST, max(WEAKEST, strength)), 4)


def _digest(size: int, *parts: str) -> str:
    return blake2b("\n".join(parts).encode(errors="surrogatepass"), digest_size=size).hexdigest()


def _alarm(finding: Finding) -> float:
    if finding.dimension is Dimension.CORE:
        return gravitation.STRAYED
    # Coverage and quality are counts, where the alarm is clear as it is.
    return monotony.ALARMS.get(finding.dimension, -RELAPSE)


def _step(resolution: Resolution, fresh: Finding) -> Step:
    baseline = resolution.baseline
    if resolution.force is Force.FEEDBACK:
        if not fresh.alarm:
            return Step.WEAKENED
        return Step.STRENGTHENED if fresh.level * baseline.level > 0 else Step.REVERSED
    if not fresh.alarm:
        return Step.RESOLVED if _cured(resolution) else Step.WEAKENED
    if _moved(baseline, fresh):
        return Step.KEPT
    return Step.INEFFECTIVE if _futile(resolution) else Step.STRENGTHENED


def _floor(resolution: Resolution, fresh: Finding, step: Step) -> float:
    """Return the strength below which neither fading nor this step may take a resolution."""
    if resolution.force is Force.HEALTH and fresh.alarm:
        return health.STRENGTH
    if any(change.step is Step.OBJECTED for change in resolution.history):
        return 0.0
    if step is Step.KEPT:
        # Else one that half works would fade to nothing, while standing in a new one's way.
        return _FIRST_STRENGTH[fresh.force](fresh)
    return WATCHFUL if resolution.relapses and step is Step.WEAKENED else 0.0


def _cured(resolution: Resolution) -> bool:
    """Whether one more evaluation without the alarm is enough."""
    before = CLEAN_EVALUATIONS[min(resolution.relapses, len(CLEAN_EVALUATIONS) - 1)] - 1
    past = [change.step for change in resolution.history if change.step in _EVALUATIONS]
    return past[-before:] == [Step.WEAKENED] * before


def _futile(resolution: Resolution) -> bool:
    """Whether this is the third evaluation in a row to find no improvement at full strength."""
    if resolution.force is Force.HEALTH:
        return False  # giving up is no answer to a character that isolates its user
    first, *rest = resolution.history[-FUTILE_EVALUATIONS:]
    full = all(change.strength >= STRONGEST for change in (first, *rest))
    unmoved = [change.step for change in rest] == [Step.STRENGTHENED] * (FUTILE_EVALUATIONS - 1)
    return full and unmoved


def _moved(baseline: Finding, fresh: Finding) -> bool:
    if baseline.force is Force.FEEDBACK:
        more = fresh.count / fresh.total - baseline.count / baseline.total
        return round(more if baseline.level > 0 else -more, 4) >= IMPROVEMENT
    return round(baseline.level - fresh.level, 4) >= IMPROVEMENT


def _lasting(resolution: Resolution) -> bool:
    upheld = [change for change in resolution.history if change.step in _EVALUATIONS]
    # One window in three moves by five points through chance alone.
    moved = upheld[-1].moved and sum(change.moved for change in upheld[-4:]) >= 3
    return moved and len({change.week for change in upheld}) >= WEEKS_TO_CORE


def _half_life(finding: Finding, core: Collection[Trait]) -> float:
    """Return 28 days for a pull towards the core, 7 for one away from it, and else 14."""
    if finding.force is Force.GRAVITATION:
        return 28.0
    if finding.value not in gravitation.expressions(core):
        return 14.0
    liked = finding.force is Force.FEEDBACK and finding.level > 0
    return 28.0 if liked or finding.dimension is Dimension.COVERAGE else 7.0
