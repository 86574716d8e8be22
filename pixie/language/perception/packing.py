"""A model is a dataclass of arrays, stored at half precision under `name.field`."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, slots=True, eq=False)
class Packable:
    @classmethod
    def unpack(cls, name: str, arrays: Arrays) -> Self:
        return cls(*(_cast(arrays[f"{name}.{field.name}"], np.float32) for field in fields(cls)))

    def pack(self, name: str) -> Arrays:
        return {
            f"{name}.{field.name}": _cast(getattr(self, field.name), np.float16)
            for field in fields(self)
        }


def _cast(array: NDArray[Any], precision: type[np.floating[Any]]) -> NDArray[Any]:
    return array.astype(precision, order="C") if array.dtype.kind == "f" else array
