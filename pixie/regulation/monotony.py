"""Monotony pressure: the habits that show in a window of replies."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from statistics import median

import numpy as np

from pixie.ei.vocabulary import Strategy
from pixie.regulation import surface
from pixie.regulation.clusters import COMFORTING, ENERGETIC, REPERTOIRE, comforts, hurting, usual
from pixie.regulation.replies import HostWarning, Reply, ids
from pixie.regulation.resolution import Dimension, Finding, Force, Measure

ALARMS = {
    Dimension.STRATEGY: 0.4,
    Dimension.EMOTION: 0.4,
    Dimension.CLUSTER: 0.4,
    Dimension.CLOSING_QUESTION: 0.4,
    Dimension.OPENING: 0.2,
    Dimension.PHRASE: 0.2,
    Dimension.LENGTH: 0.8,
}
FEWEST_KNOWN = 12  # a share of fewer labelled replies is mostly chance
EXPECTED_USES = 5
WARNINGS = 3
ALIKE = 0.15  # lengths this near the median count as the same
MOST_PHRASES = 3
LONGEST_PHRASE = 12
_FRIENDLY_SECTORS = (1, 2)

_LABELS: dict[Dimension, Callable[[Reply], object]] = {
    Dimension.STRATEGY: lambda reply: reply.strategy,
    Dimension.EMOTION: lambda reply: reply.sector,
    Dimension.CLUSTER: lambda reply: reply.cluster,
}


def findings(window: Sequence[Reply], warnings: Sequence[HostWarning]) -> list[Finding]:
    """Return the alarms that a window raises."""
    taken = (gauge(measure, window, warnings) for measure in _suspects(window, warnings))
    return [finding for finding in taken if finding and finding.alarm]


def gauge(
    measure: Measure, replies: Sequence[Reply], warnings: Sequence[HostWarning]
) -> Finding | None:
    """Take one measure, or return None if these replies say too little about it."""
    if measure.dimension is Dimension.COVERAGE:
        return _coverage(measure, replies)
    if measure.dimension is Dimension.QUALITY:
        return _quality(measure, replies, warnings)
    if measure.dimension in _LABELS:
        return _dominance(measure, replies)
    if len(replies) < FEWEST_KNOWN:
        return None
    hits = _showing(measure, replies)
    share = len(hits) / len(replies)
    alarm = share > ALARMS[measure.dimension]
    if measure.dimension is Dimension.LENGTH:
        alarm = alarm and _user_varied(replies)
    return Finding.of(measure, ids(hits), len(hits), len(replies), share, alarm)


def first_strength(finding: Finding) -> float:
    if finding.dimension in (Dimension.LENGTH, Dimension.COVERAGE, Dimension.QUALITY):
        return 0.5
    return round(float(np.interp(finding.level, (0.45, 0.6, 0.8, 1), (0.3, 0.5, 0.8, 0.95))), 4)


def same_habit(one: Finding, other: Finding) -> bool:
    """Whether two findings about wording are the same words, or one formula in two parts."""
    if not {one.dimension, other.dimension} <= {Dimension.OPENING, Dimension.PHRASE}:
        return False
    if one.dimension is other.dimension is Dimension.OPENING:
        return one.value == other.value
    shared = set(surface.runs(one.value.split(), 3)) & set(surface.runs(other.value.split(), 3))
    # A phrase that also occurs in many replies with other openings is a habit of its own.
    phrase, rest = (one, other) if one.dimension is Dimension.PHRASE else (other, one)
    return bool(shared) and (rest.dimension is Dimension.PHRASE or phrase.level < rest.level + 0.2)


def _measure(dimension: Dimension, value: str = "", scope: str = "", quote: str = "") -> Measure:
    return Measure(force=Force.MONOTONY, dimension=dimension, value=value, scope=scope, quote=quote)


def _suspects(window: Sequence[Reply], warnings: Sequence[HostWarning]) -> Iterator[Measure]:
    for dimension, label in _LABELS.items():
        for value, _ in Counter(filter(None, map(label, window))).most_common(2):
            yield _measure(dimension, str(value))
    yield _measure(Dimension.CLOSING_QUESTION)
    yield from _openings(window)
    yield from _phrases(window)
    yield _measure(Dimension.LENGTH)
    for strategy in Strategy:
        if _expected(strategy, window) >= EXPECTED_USES:
            yield _measure(Dimension.COVERAGE, strategy.value)
    for step, reason in dict.fromkeys(map(_complaint, warnings)):
        yield _measure(Dimension.QUALITY, reason, step)


def _dominance(measure: Measure, replies: Sequence[Reply]) -> Finding | None:
    """Take one label's share, without unknown labels and comfort for a user who needed it."""
    if is_comfort(measure):
        replies = [reply for reply in replies if not hurting(reply.user)]
    label = _LABELS[measure.dimension]
    known = [reply for reply in replies if label(reply) is not None]
    if len(known) < FEWEST_KNOWN:
        return None
    hits = [reply for reply in known if str(label(reply)) == measure.value]
    given = [reply for reply in hits if _given(measure.dimension, reply)]
    plain = [reply for reply in hits if reply in given or _plain(measure.dimension, reply)]
    # Perception is surest of the commonest labels, so leaving out the unsure ones inflates their
    # share. An alarm on perceived labels has to stand whatever the unsure ones were.
    certain = max(len(given) / len(known), len(plain) / len(replies))
    alarm = certain > ALARMS[measure.dimension]
    return Finding.of(measure, ids(hits), len(hits), len(known), len(hits) / len(known), alarm)


def _given(dimension: Dimension, reply: Reply) -> bool:
    return bool(reply.given) if dimension is Dimension.CLUSTER else dimension in reply.given


def _plain(dimension: Dimension, reply: Reply) -> bool:
    """Whether a reply bears out a label that is only perceived."""
    if dimension is Dimension.EMOTION and reply.sector in _FRIENDLY_SECTORS:
        return reply.labels.arousal >= ENERGETIC  # a merely friendly tone reads as quiet joy
    return dimension is not Dimension.CLUSTER or usual(reply.cluster, reply.strategy)


def is_comfort(measure: Measure) -> bool:
    """Whether what is measured is a fitting way to meet a user who hurts."""
    if measure.dimension is Dimension.EMOTION:
        return comforts(int(measure.value))
    if measure.dimension is Dimension.STRATEGY:
        return measure.value in COMFORTING
    return measure.dimension is Dimension.CLUSTER


def _showing(measure: Measure, replies: Sequence[Reply]) -> list[Reply]:
    match measure.dimension:
        case Dimension.CLOSING_QUESTION:
            return [reply for reply in replies if surface.ends_in_question(reply.text)]
        case Dimension.OPENING:
            return [reply for reply in replies if surface.opening(reply.words) == measure.value]
        case Dimension.PHRASE:
            # Any five of its words count, or trimming a long formula would pass for a cure.
            parts = surface.runs(measure.value.split())
            return [reply for reply in replies if not reply.runs.isdisjoint(parts)]
    alike = _alike([reply.length for reply in replies])
    return [reply for reply, near in zip(replies, alike, strict=True) if near]


def _alike(lengths: Sequence[int]) -> list[bool]:
    middle = median(lengths)
    return [abs(length - middle) <= max(1, ALIKE * middle) for length in lengths]


def _user_varied(replies: Sequence[Reply]) -> bool:
    """Answering messages of one length with replies of one length is no rut."""
    lengths = [reply.stimulus.length for reply in replies if reply.stimulus]
    return bool(lengths) and sum(_alike(lengths)) <= ALARMS[Dimension.LENGTH] * len(lengths)


def _openings(window: Sequence[Reply]) -> Iterator[Measure]:
    opened = {surface.opening(reply.words): reply for reply in window}
    counts = Counter(surface.opening(reply.words) for reply in window if reply.words)
    for value, _ in counts.most_common(4):
        quote = surface.spelling(opened[value].text, tuple(value.split()))
        yield _measure(Dimension.OPENING, value, quote=quote)


def _phrases(window: Sequence[Reply]) -> Iterator[Measure]:
    """Yield the commonest runs of five words, each grown to the whole formula it is part of."""
    counts = Counter(run for reply in window for run in reply.runs)
    often = ALARMS[Dimension.PHRASE] * len(window)
    common = sorted((-count, run) for run, count in counts.items() if count > often)
    covered: set[surface.Run] = set()
    found = 0
    for _, run in common:
        if found < MOST_PHRASES and covered.isdisjoint(surface.runs(run, 3)):
            holders = [reply for reply in window if run in reply.runs]
            formula = _grown(run, holders[-1], counts)
            covered.update(surface.runs(formula, 3))
            found += 1
            start = min(_position(run, formula), max(0, len(formula) - LONGEST_PHRASE))
            shown = formula[start : start + LONGEST_PHRASE]
            quote = surface.spelling(holders[-1].text, shown)
            yield _measure(Dimension.PHRASE, " ".join(shown), quote=quote)


def _position(run: surface.Run, said: Sequence[str]) -> int:
    return surface.runs(said).index(run)


def _grown(run: surface.Run, holder: Reply, counts: Counter[surface.Run]) -> surface.Run:
    frequent = [counts[other] >= 0.8 * counts[run] for other in surface.runs(holder.words)]
    first = last = _position(run, holder.words)
    while first > 0 and frequent[first - 1]:
        first -= 1
    while last + 1 < len(frequent) and frequent[last + 1]:
        last += 1
    return tuple(holder.words[first : last + surface.PHRASE_WORDS])


def _expected(strategy: Strategy, replies: Sequence[Reply]) -> float:
    repertoires = (REPERTOIRE[reply.cluster] for reply in replies if reply.strategy)
    return sum(weights[strategy] / sum(weights.values()) for weights in repertoires)


def _coverage(measure: Measure, replies: Sequence[Reply]) -> Finding | None:
    """`total` is how often the strategy was to be expected, and `level` how much is missing."""
    strategy = Strategy(measure.value)
    expected = _expected(strategy, replies)
    if expected < EXPECTED_USES / 2:  # an evaluation sees half a window
        return None
    used = sum(reply.strategy is strategy for reply in replies)
    suited = (reply for reply in replies if REPERTOIRE[reply.cluster][strategy])
    missing = max(0, 1 - used / expected)
    return Finding.of(measure, ids(suited), used, round(expected), missing, not used)


def _complaint(warning: HostWarning) -> tuple[str, str]:
    return surface.quotable(warning.step, 40), surface.quotable(warning.reason)


def _quality(
    measure: Measure, replies: Sequence[Reply], warnings: Sequence[HostWarning]
) -> Finding:
    judged, since = set(ids(replies)), replies[0].messages[0].said_at
    hits = [
        warning
        for warning in warnings
        if _complaint(warning) == (measure.scope, measure.value)
        and (warning.message_id in judged if warning.message_id else warning.at >= since)
    ]
    about = filter(None, dict.fromkeys(warning.message_id for warning in hits))
    share = len(hits) / len(replies)
    return Finding.of(measure, about, len(hits), len(replies), share, len(hits) >= WARNINGS)
