"""What was learnt from examples about subjects that return. `training/reactivation.py` fits it."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from pixie.text.reading import Vectors

FILE = "weights.json"
BIAS = "bias"


@dataclass(frozen=True, slots=True, eq=False)
class Commonplace:
    """What talk has in common whatever its subject."""

    stems: frozenset[str]
    meaning: Vectors  # the mean of the main encoder's vectors
    subject: Vectors  # and of the subject encoder's


@dataclass(frozen=True, slots=True)
class Weights:
    first: dict[str, float]  # by the name of a sign
    second: dict[str, float]
    commonplace: Commonplace

    def to_json(self) -> str:
        usual = self.commonplace
        means = {"meaning": usual.meaning, "subject": usual.subject}
        stored = {
            "first": self.first,
            "second": self.second,
            "stems": " ".join(sorted(usual.stems)),
        }
        stored |= {name: " ".join(f"{x:.4f}" for x in mean) for name, mean in means.items()}
        return json.dumps(stored, indent=2, ensure_ascii=False) + "\n"


@cache
def load_weights() -> Weights:
    stored = json.loads((files(__package__) / FILE).read_bytes())
    means = (np.array(stored[name].split(), np.float32) for name in ("meaning", "subject"))
    usual = Commonplace(frozenset(stored["stems"].split()), *means)
    return Weights(stored["first"], stored["second"], usual)
