"""Counting cases so that a talkative day is no more evidence than a quiet one."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from pixie.adaptation.patterns.cases import Case


class Comparison(NamedTuple):
    """Days with the condition, against days that offer a case without it."""

    hits: list[Case]
    cases: int
    others: int
    other_rate: float


class _Rates:
    """How often each outcome comes in the cases that lack a condition."""

    def __init__(self, cases: Iterable[Case]) -> None:
        self._all: Counter[str | None] = Counter()
        self._with: dict[str, Counter[str | None]] = defaultdict(Counter)
        for case in cases:
            self._all[case.outcome] += 1
            for condition in case.conditions:
                self._with[condition][case.outcome] += 1

    def without(self, condition: str, outcome: str) -> float:
        lacking = self._all - self._with[condition]
        return lacking[outcome] / max(1, lacking.total())


class Table:
    def __init__(self, cases: Iterable[Case]) -> None:
        by_day: dict[date, list[Case]] = defaultdict(list)
        self.firsts: dict[str, dict[date, Case]] = defaultdict(dict)
        for case in cases:
            by_day[case.day].append(case)
            for condition in case.conditions:
                self.firsts[condition].setdefault(case.day, case)
        days = by_day.values()
        self.outcomes = sorted({case.outcome for day in days for case in day if case.outcome})
        self._days = len(by_day)
        self._throughout = Counter(
            condition
            for first, *rest in days
            for condition in set(first.conditions).intersection(*(c.conditions for c in rest))
        )
        # A first mention leans towards the start of a day, and a frequent one towards short
        # days. The higher of these two rates keeps either from passing for a pattern.
        self._rates = (_Rates(c for day in days for c in day), _Rates(day[0] for day in days))

    def compare(self, condition: str, outcome: str) -> Comparison:
        cases = self.firsts.get(condition, {}).values()
        return Comparison(
            hits=[case for case in cases if case.outcome == outcome],
            cases=len(cases),
            others=self._days - self._throughout[condition],
            other_rate=max(rates.without(condition, outcome) for rates in self._rates),
        )
