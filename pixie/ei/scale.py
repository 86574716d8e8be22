"""A number for each label of a vocabulary."""

from collections.abc import Mapping
from typing import TypeVar

from pixie.ei.unknown import report_unknown
from pixie.ei.vocabulary import Term

T = TypeVar("T", bound=Term)


class Scale:
    """An unknown label is reported and takes `otherwise`: by default, the mean of the scale."""

    def __init__(
        self, field: str, values: Mapping[T, float], otherwise: float | None = None
    ) -> None:
        self._field = field
        self._values = {
            str(name): value for term, value in values.items() for name in (term, *term.aliases)
        }
        self._otherwise = sum(values.values()) / len(values) if otherwise is None else otherwise

    def __getitem__(self, label: str) -> float:
        if label in self._values:
            return self._values[label]
        report_unknown(self._field, label)
        return self._otherwise
