import json
from dataclasses import dataclass

import pytest

from pixie.errors import InvalidInput
from pixie.imports import ImportOptions, Report, read_export


@dataclass
class Result:
    messages: list
    report: Report

    @property
    def texts(self):
        return [message.text for message in self.messages]

    @property
    def ids(self):
        return [message.id for message in self.messages]

    @property
    def roles(self):
        return [message.role for message in self.messages]

    @property
    def times(self):
        return [m.said_at and m.said_at.strftime("%Y-%m-%d %H:%M:%S") for m in self.messages]


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Import bytes or text as they are, a tuple as JSON Lines, and anything else as JSON."""
    path = tmp_path_factory.mktemp("imports") / "export"

    def read(content, **options):
        if isinstance(content, tuple):
            content = "".join(json.dumps(line) + "\n" for line in content)
        elif isinstance(content, list | dict):
            content = json.dumps(content, indent=1)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        report = Report()
        return Result(list(read_export(path, ImportOptions(**options), report)), report)

    return read


@pytest.fixture(scope="session")
def refusal(read):
    def refusal(content, **options):
        with pytest.raises(InvalidInput) as caught:
            read(content, **options)
        return str(caught.value)

    return refusal
