"""Which number of a date is the day, settled once for a whole file."""

from collections import Counter
from datetime import date
from functools import lru_cache

from pixie.errors import InvalidInput
from pixie.imports.options import DateOrder
from pixie.imports.report import Report

Digits = tuple[str, str, str]

_YEARS = range(2009, 2100)  # WhatsApp began in 2009


@lru_cache(maxsize=16)
def read_date(digits: Digits, order: DateOrder) -> date:
    """Read a date in one order, or raise ValueError."""
    parts = dict(zip(order, map(int, digits), strict=True))
    year = parts["y"] + 2000 if parts["y"] < 100 else parts["y"]
    if year not in _YEARS:
        raise ValueError
    return date(year, parts["m"], parts["d"])


class DateSurvey:
    """Follows every reading of a file's dates until a date rules it out."""

    def __init__(self) -> None:
        self._possible = list(DateOrder)
        self._written: dict[Digits, None] = {}
        self._last: Digits | None = None
        self._steps_back = Counter[DateOrder]()
        self._lead_of_last_number = 0  # how much more often it changes than the first

    def see(self, digits: Digits, line: int) -> None:
        if digits == self._last:
            return
        self._possible = [order for order in self._possible if _fits(digits, order)]
        if not self._possible:
            raise InvalidInput(
                f"line {line}: {'/'.join(digits)} is no date in any order of day, month and year "
                "that fits the lines above it. Correct it."
            )
        if self._last:
            self._step(self._last, digits)
        self._written[digits] = None
        self._last = digits

    def settle(self, stated: DateOrder | None, report: Report) -> DateOrder:
        if stated and stated in self._possible:
            return stated
        orders = self._likeliest()
        for digits in self._written:
            if len({read_date(digits, order) for order in orders}) > 1:
                raise _ambiguous(digits, orders)
        overruled = f", because they do not fit {stated}" if stated else ""
        report.note(f"Dates were read in the order {orders[0]}{overruled}.")
        return orders[0]

    def _step(self, old: Digits, new: Digits) -> None:
        self._steps_back.update(o for o in self._possible if read_date(new, o) < read_date(old, o))
        self._lead_of_last_number += (old[2] != new[2]) - (old[0] != new[0])

    def _likeliest(self) -> list[DateOrder]:
        """Return the readings under which time steps back least often."""
        orders = self._possible
        if len(orders) > 1 and self._lead_of_last_number <= 0:
            # Nearly every 13/03/25 is also a date in 2013, but few phones write it that way.
            orders = [order for order in orders if order is not DateOrder.YMD]
        fewest = min(self._steps_back[order] for order in orders)
        return [order for order in orders if self._steps_back[order] == fewest]


def _fits(digits: Digits, order: DateOrder) -> bool:
    try:
        read_date(digits, order)
    except ValueError:
        return False
    return True


def _ambiguous(digits: Digits, orders: list[DateOrder]) -> InvalidInput:
    choices = (f"--date-order {order} ({read_date(digits, order):%d %B %Y})" for order in orders)
    return InvalidInput(
        f"The date {'/'.join(digits)} can be read in more than one way. "
        f"Choose with {' or '.join(choices)}."
    )
