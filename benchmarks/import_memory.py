"""Measure the extra memory that reading a large generated export takes.

python benchmarks/import_memory.py [--format chatgpt|telegram|pixie|whatsapp] [--megabytes 500]
"""

import argparse
import json
import resource
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from pixie.imports import ImportOptions, Report, read_export

START = 1_600_000_000
ROLES = "user", "assistant"
NAMES = "Ana", "Nova"


def text(n: int) -> str:
    return f"Message {n}. " + "We talked about the garden in Köln. " * (n % 4)


def chatgpt(n: int) -> str:
    mapping = {
        f"{n}-{turn}": {
            "parent": f"{n}-{turn - 1}",
            "message": {
                "author": {"role": ROLES[turn % 2]},
                "create_time": START + n * 100 + turn,
                "content": {"content_type": "text", "parts": [text(turn) * 10]},
            },
        }
        for turn in range(40)
    }
    return json.dumps({"id": str(n), "current_node": f"{n}-39", "mapping": mapping})


def telegram(n: int) -> str:
    stamp = {"date": when(n).isoformat(), "date_unixtime": str(START + n)}
    speaker = {"from": NAMES[n % 2], "from_id": f"user{n % 2}"}
    return json.dumps({"id": n, "type": "message", **stamp, **speaker, "text": text(n)})


def pixie(n: int) -> str:
    return json.dumps({"role": ROLES[n % 2], "content": text(n)})


def whatsapp(n: int) -> str:
    return f"{when(n):%d/%m/%Y, %H:%M} - {NAMES[n % 2]}: {text(n)}"


def when(n: int) -> datetime:
    return datetime.fromtimestamp(START + n * 10, UTC)


# A record, and the text before, between and after the records.
FORMATS = {
    "chatgpt": (chatgpt, "[", ",", "]"),
    "telegram": (telegram, '{"id": 1, "messages": [', ",", "]}"),
    "pixie": (pixie, "", "\n", "\n"),
    "whatsapp": (whatsapp, "", "\n", "\n"),
}


def generate(format: str, size: int) -> Iterator[bytes]:
    record, before, between, after = FORMATS[format]
    for n in count():
        piece = ((between if n else before) + record(n)).encode()
        yield piece
        if (size := size - len(piece)) <= 0:
            break
    yield after.encode()


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", choices=FORMATS, default="chatgpt")
    parser.add_argument("--megabytes", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "export"
        with path.open("wb") as file:
            file.writelines(generate(arguments.format, arguments.megabytes * 1_000_000))
        before, started = peak_megabytes(), time.process_time()
        messages = sum(1 for _ in read_export(path, ImportOptions(user="ana"), Report()))
    print(
        f"{arguments.format}, {arguments.megabytes} MB: {messages:,} messages, "
        f"{peak_megabytes() - before:.0f} MB extra, {time.process_time() - started:.0f} s of CPU"
    )


if __name__ == "__main__":
    main()
