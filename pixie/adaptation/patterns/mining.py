"""The weekly run: score the known patterns and look for new ones."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy  # its parts load on first use, and no turn uses one

from pixie.adaptation.patterns.cases import CASES, Case
from pixie.adaptation.patterns.counting import Comparison, Table
from pixie.adaptation.patterns.history import WINDOW, History
from pixie.adaptation.patterns.pattern import Pattern, PatternKind, Tally, Verdict

FALSE_ALARMS = 0.04  # the chance that a run finds anything where there is nothing
HITS = 4
WEEKS = 3  # one bad fortnight is no pattern
CITED = 10
COMPANIONS = 2
SAME_TURNS = 0.5

JUDGED_FROM = 3  # cases since the pattern was found
CONFIRMED_BELOW = 0.05
PATIENCE = 8  # cases in which a pattern has to prove itself

# Shares of the false alarms. The kinds that matter most to a person get most.
_SHARES = dict.fromkeys(PatternKind, 0.05) | {
    PatternKind.WEEKDAY_MOOD: 0.3,
    PatternKind.TOPIC_FALL: 0.2,
    PatternKind.PLAN_PUT_OFF: 0.25,
}
# Someone with a single plan has no others to compare it with, so these are assumed.
_ASSUMED_PLANS, _ASSUMED_PUT_OFF = 40, 0.2


class Mined(NamedTuple):
    patterns: list[Pattern]  # replaces the stored ones
    tested: int  # 0 means too little history, not an absence of patterns


def mine(history: History, known: Sequence[Pattern] = ()) -> Mined:
    """Return the known patterns, scored, and then the new ones. A second run changes nothing.

    A retired pattern is kept until its evidence has left the history, or it would be found again.
    """
    patterns: list[Pattern] = []
    tested = 0
    for kind, cases_in in CASES.items():
        cases = list(cases_in(history))
        kept = [each for each in known if each.kind is kind and not _expired(each, history)]
        tests = list(_tests(kind, Table(cases)))
        tested += len(tests)
        found = _distinct(_significant(kind, tests, history))
        patterns += [_scored(each, cases) for each in kept]
        patterns += [each for each in found if not any(_restates(each, old) for old in kept)]
    return Mined(patterns, tested)


class _Test(NamedTuple):
    condition: str
    outcome: str
    counts: Comparison


def _compare(kind: PatternKind, table: Table, condition: str, outcome: str) -> Comparison:
    counts = table.compare(condition, outcome)
    if kind is not PatternKind.PLAN_PUT_OFF:
        return counts
    others = counts.others + _ASSUMED_PLANS
    put_off = counts.others * counts.other_rate + _ASSUMED_PLANS * _ASSUMED_PUT_OFF
    return counts._replace(others=others, other_rate=put_off / others)


def _tests(kind: PatternKind, table: Table) -> Iterator[_Test]:
    for condition in sorted(table.firsts):
        if len(table.firsts[condition]) >= HITS:
            for outcome in table.outcomes:
                yield _Test(condition, outcome, _compare(kind, table, condition, outcome))


def _significant(kind: PatternKind, tests: list[_Test], history: History) -> Iterator[Pattern]:
    """Yield the patterns that chance does not explain, the surest first."""
    if not tests:
        return
    level = FALSE_ALARMS * _SHARES[kind]
    p_values = _corrected([test.counts for test in tests], level)
    for p_value, (condition, outcome, counts) in sorted(zip(p_values, tests, strict=True)):
        weeks = {case.day.isocalendar()[:2] for case in counts.hits}
        if p_value <= level and len(counts.hits) >= HITS and len(weeks) >= WEEKS:
            cited = counts.hits[-CITED:]
            yield Pattern(
                kind,
                condition,
                outcome,
                Tally(len(counts.hits), counts.cases, counts.other_rate),
                p_value / _SHARES[kind],
                tuple(dict.fromkeys(turn for case in cited for turn in case.message_ids)),
                tuple(case.day for case in cited),
                history.now,
            )


def _corrected(comparisons: list[Comparison], level: float) -> list[float]:
    """Fisher's exact test, one-sided, with Tarone's form of the Bonferroni correction.

    Tarone does not charge for tests whose counts are too small ever to reach the level.
    """
    hits = np.array([len(each.hits) for each in comparisons])
    cases = np.array([each.cases for each in comparisons])
    days = cases + [each.others for each in comparisons]
    outcomes = hits + [round(each.others * each.other_rate) for each in comparisons]
    p_values = scipy.stats.hypergeom.sf(hits - 1, days, outcomes, cases)
    lowest = np.sort(
        scipy.stats.hypergeom.sf(np.minimum(cases, outcomes) - 1, days, outcomes, cases)
    )
    factors = np.arange(1, len(comparisons) + 1)
    testable = np.searchsorted(lowest, level / factors, side="right")
    corrected: list[float] = (p_values * factors[testable <= factors][0]).tolist()
    return corrected


def _distinct(patterns: Iterable[Pattern]) -> list[Pattern]:
    """Fold topics that come up together ("boss", "meeting") into the surest of them."""
    kept: list[Pattern] = []
    for pattern in patterns:
        twin = next((n for n, each in enumerate(kept) if _restates(pattern, each)), None)
        if twin is None:
            kept.append(pattern)
        else:
            companions = (*kept[twin].companions, pattern.condition)[:COMPANIONS]
            kept[twin] = replace(kept[twin], companions=companions)
    return kept


def _restates(one: Pattern, other: Pattern) -> bool:
    shared = len(set(one.message_ids) & set(other.message_ids))
    same_turns = shared > SAME_TURNS * len(one.message_ids)
    named = one.condition in (other.condition, *other.companions)
    return one.outcome == other.outcome and (named or same_turns)


def _expired(pattern: Pattern, history: History) -> bool:
    """Whether its evidence is out of sight and nothing since has upheld it."""
    return pattern.verdict is not Verdict.CONFIRMED and history.now - pattern.found_at > WINDOW


def _scored(pattern: Pattern, cases: Sequence[Case]) -> Pattern:
    """Judge a pattern only by what it could not have known."""
    if pattern.verdict is Verdict.RETIRED:
        return pattern
    table = Table(case for case in cases if case.known_at > pattern.found_at)
    since = _compare(pattern.kind, table, pattern.condition, pattern.outcome)
    # If all days have turned gloomy, gloomy Mondays predict nothing.
    base_rate = since.other_rate if since.others >= JUDGED_FROM else pattern.evidence.base_rate
    score = Tally(len(since.hits), since.cases, base_rate)
    return replace(pattern, score=score if score.cases else None, verdict=_verdict(score))


def _verdict(score: Tally) -> Verdict:
    hits, cases, base_rate = score
    if cases < JUDGED_FROM:
        return Verdict.OPEN
    # A base rate of zero would let a single hit confirm anything.
    if scipy.stats.binom.sf(hits - 1, cases, max(base_rate, 0.1)) < CONFIRMED_BELOW:
        return Verdict.CONFIRMED
    return Verdict.RETIRED if hits <= base_rate * cases or cases >= PATIENCE else Verdict.OPEN
