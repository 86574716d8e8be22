"""Derive the built-in encoder's thresholds, and show which labelled pairs pass them."""

from dataclasses import asdict

import numpy as np

from pixie.language.encoder import load_encoder
from pixie.memory.calibration_texts import FAMILIES, Family
from pixie.memory.thresholds import calibrate
from pixie.settings import Settings


def main() -> None:
    embed = load_encoder(Settings().cache).embed
    thresholds = calibrate(embed)
    print(thresholds)
    statements, *others = (embed(texts) for texts in zip(*FAMILIES, strict=True))
    cosines = dict(zip(Family._fields[1:], np.vecdot(statements, np.stack(others)), strict=True))
    crossed = statements @ embed([family.related for family in FAMILIES]).T
    cosines["unrelated"] = crossed[~np.eye(len(FAMILIES), dtype=bool)]
    for kind, values in cosines.items():
        shares = (
            f"{name} {np.mean(values >= cut):.0%}" for name, cut in asdict(thresholds).items()
        )
        print(f"{kind:11} median {np.median(values):.2f}; reach", *shares, sep="  ")


if __name__ == "__main__":
    main()
