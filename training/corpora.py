"""Readers for GoEmotions, XED and LoCoMo."""

import json
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

# XED numbers its classes alphabetically, and Pixie round the wheel.
_SECTOR_OF_XED = dict(zip("12345678", "78631542", strict=True))


class Rated(NamedTuple):
    text: str
    labels: tuple[str, ...]


def goemotions(data: Path, part: str) -> list[Rated]:
    names = (data / "goemotions/labels.txt").read_text(encoding="utf-8").split()
    return [
        Rated(text, tuple(names[int(label)] for label in labels))
        for text, labels in _rows(data / f"goemotions/{part}.tsv")
    ]


def xed(data: Path, language: str, *, held_out: bool) -> list[Rated]:
    """Return one sixth of the rows, or the rest. A label is the number of a sector."""
    return [
        Rated(text, tuple(_SECTOR_OF_XED[label] for label in labels))
        for text, labels in _rows(data / f"xed/{language}.tsv")
        if (crc32(text.encode()) % 6 == 0) == held_out
    ]


def locomo(data: Path) -> list[str]:
    paths = sorted(p for p in (data / "locomo").glob("*.jsonl") if "questions" not in p.name)
    lines = [line for path in paths for line in _lines(path)]
    return [json.loads(line)["content"] for line in lines]


def _rows(path: Path) -> list[Rated]:
    cells = (line.split("\t") for line in _lines(path))
    return [Rated(text, tuple(labels.split(","))) for text, labels in cells if text.strip()]


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").rstrip("\n").split("\n")
