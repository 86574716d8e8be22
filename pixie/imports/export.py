"""Reading an export from its path to finished messages."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from pixie.ei.vocabulary import Role
from pixie.imports.message import ImportedMessage
from pixie.imports.options import ImportOptions
from pixie.imports.report import Format, Report


def read_export(path: Path, options: ImportOptions, report: Report) -> Iterator[ImportedMessage]:
    report.format = Format.PIXIE
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            record = json.loads(line)
            time = record.get("created_at") and datetime.fromisoformat(record["created_at"])
            report.by_role[Role(record["role"])] += 1
            yield ImportedMessage(
                str(record.get("id", number)),
                record.get("conversation", "import"),
                Role(record["role"]),
                record.get("name"),
                record["content"],
                time.replace(tzinfo=time.tzinfo or options.timezone or UTC) if time else None,
                record.get("labels", {}),
            )


def is_pixie_export(path: Path) -> bool:
    with path.open("rb") as file:
        return b'"pixie_export"' in file.readline(4096)
