"""Feedback reinforcement: what the user's next messages say about kinds of replies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import cbrt, erfc, fsum, sqrt

from pixie.ei.vocabulary import Cluster, Signal, Strategy
from pixie.ei.wheel import sector
from pixie.regulation.clusters import REPERTOIRE
from pixie.regulation.replies import Reply, Speech, ids
from pixie.regulation.resolution import Dimension, Finding, Force, Measure

WINDOW = 500
FEWEST_CASES = 8
FEWEST_TO_EVALUATE = 3
CHANCE = 0.025  # of a false preference, shared among all comparisons of a run
SMALLEST_LEAD = 0.2
FLAT = -0.2
ANSWERED_WITHIN = timedelta(hours=12)  # a later message is about the user's day, not the reply
SHORT_WORDS = 25  # fixed, so that an evaluation compares what the baseline compared
SHORT, LONG = "short", "long"

_VERDICTS = {
    Signal.STOP_DOING: -1.0,
    Signal.ODD_TODAY: -0.7,
    Signal.SHORTER: -0.5,
    Signal.DEEPER: -0.5,
    Signal.KEEP_DOING: 1.0,
    Signal.PRAISE: 1.0,
}
_VALENCE = {1: 1.0, 2: 1.0, 8: 0.6, 3: -0.5, 5: -0.7, 6: -1.0, 7: -1.0}


@dataclass(frozen=True, slots=True)
class Case:
    reply: Reply
    rating: float


def rating(reply: Reply, now: datetime) -> float | None:
    """Return how a reply went down, from -1 to 1, or None if nothing tells."""
    reaction = reply.reaction
    for signal, verdict in _VERDICTS.items():
        if reaction and signal in reaction.signals:
            return verdict
    waited = (reaction.messages[0].said_at if reaction else now) - reply.said_at
    if waited > ANSWERED_WITHIN:
        return FLAT if reply.messages[-1].initiative else None
    return _mood(reaction) if reaction else None


def _mood(reaction: Speech) -> float:
    labels = reaction.labels
    felt = sector(labels.emotion) if labels.emotion_sure else None
    if felt is None:
        return FLAT if reaction.length <= 3 else 0.0
    return _VALENCE.get(felt, 0.0) * (0.3 + 0.7 * labels.arousal)


def cases_of(replies: Sequence[Reply], now: datetime) -> list[Case]:
    """Rate replies. Those that isolate the user are left out, however well they were received."""
    rated = ((reply, rating(reply, now)) for reply in replies if not reply.isolating)
    return [Case(reply, value) for reply, value in rated if value is not None]


def findings(cases: Sequence[Case]) -> list[Finding]:
    """Return, for each cluster, the clearest preference in strategy and in length, if any."""
    by_cluster = defaultdict(list)
    for case in cases:
        by_cluster[case.reply.cluster].append(case)
    tested = [
        (finding, _chance(finding, group))
        for cluster, group in by_cluster.items()
        for measure in _measures(cluster)
        if (finding := gauge(measure, group, FEWEST_CASES))
    ]
    # One liked strategy makes all the others look disliked, so only the clearest one counts.
    clearest: dict[tuple[str, Dimension], Finding] = {}
    for finding, chance in sorted(tested, key=lambda test: (test[1], -test[0].level)):
        if finding.alarm and chance * len(tested) <= CHANCE:
            clearest.setdefault((finding.scope, finding.dimension), finding)
    return list(clearest.values())


def gauge(
    measure: Measure, cases: Sequence[Case], fewest: int = FEWEST_TO_EVALUATE
) -> Finding | None:
    """Compare the replies that show a measure with the others of their cluster."""
    inside, outside = _sides(measure, cases)
    if min(len(inside), len(outside)) < fewest:
        return None
    lead = _mean(inside) - _mean(outside)
    shown = ids(case.reply for case in inside)
    total = len(inside) + len(outside)
    return Finding.of(measure, shown, len(inside), total, lead, abs(lead) >= SMALLEST_LEAD)


def first_strength(finding: Finding) -> float:
    return round(min(0.7, 0.2 + 0.4 * abs(finding.level)), 4)


def _measures(cluster: Cluster) -> Iterator[Measure]:
    suitable = [strategy.value for strategy in Strategy if REPERTOIRE[cluster][strategy]]
    for dimension, values in (Dimension.STRATEGY, suitable), (Dimension.LENGTH, [SHORT]):
        for value in values:
            yield Measure(
                force=Force.FEEDBACK, dimension=dimension, value=value, scope=str(cluster)
            )


def _sides(measure: Measure, cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    inside: list[Case] = []
    outside: list[Case] = []
    for case in cases:
        reply, kind = case.reply, None
        if reply.cluster == measure.scope:
            kind = _size(reply) if measure.dimension is Dimension.LENGTH else reply.strategy
        if kind:
            (inside if kind == measure.value else outside).append(case)
    return inside, outside


def _size(reply: Reply) -> str:
    return SHORT if reply.length <= SHORT_WORDS else LONG


def _mean(cases: Sequence[Case]) -> float:
    return fsum(case.rating for case in cases) / len(cases)


def _chance(finding: Finding, cases: Sequence[Case]) -> float:
    """Return how often shuffling the ratings would give a lead this large, either way."""
    inside, outside = _sides(finding, cases)
    everyone = inside + outside
    middle = _mean(everyone)
    variance = fsum((case.rating - middle) ** 2 for case in everyone) / (len(everyone) - 1)
    if not (error := sqrt(variance * (1 / len(inside) + 1 / len(outside)))):
        return 1.0
    # Where praise is rare, two lucky cases in a small group would pass for a preference on the
    # normal curve. Wilson and Hilferty's cube root allows for that skew.
    third = fsum((case.rating - middle) ** 3 for case in everyone) / len(everyone)
    skew = third * (1 / len(inside) ** 2 - 1 / len(outside) ** 2) / error**3
    score, skew = abs(finding.level) / error, skew if finding.level > 0 else -skew
    if skew > 1e-6:
        score = 6 / skew * (cbrt(1 + skew * score / 2) - 1) + skew / 6
    return erfc(score / sqrt(2))
