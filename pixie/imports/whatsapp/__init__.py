"""WhatsApp's exported chat, a text file written in the phone's locale."""

from collections.abc import Iterator
from dataclasses import dataclass

from pixie.ei.vocabulary import Role
from pixie.errors import InvalidInput
from pixie.imports.fields import located
from pixie.imports.message import TOO_LONG, Entry, Said, Thread
from pixie.imports.options import DateOrder, ImportOptions
from pixie.imports.report import Report, Skip
from pixie.imports.source import Document
from pixie.imports.speakers import cast
from pixie.imports.whatsapp.dates import DateSurvey
from pixie.imports.whatsapp.lines import Heading, heading_of
from pixie.imports.whatsapp.markers import is_notice, speech
from pixie.text.clean import MAX_TEXT


@dataclass(slots=True)
class _Message:
    line: int
    heading: Heading
    lines: list[str]
    length: int = 0

    def add(self, line: str) -> None:
        self.length += len(line) + 1
        if self.length > MAX_TEXT:
            raise InvalidInput(f"line {self.line}: {TOO_LONG}")
        self.lines.append(line)


def looks_like(head: str) -> bool:
    return any(map(heading_of, head.split("\n")))


def read(document: Document, options: ImportOptions, report: Report) -> Iterator[Thread]:
    dates, speakers = DateSurvey(), dict[str, str]()
    for message in _messages(document):
        heading = message.heading
        dates.see(heading.date, message.line)
        if heading.speaker and heading.speaker not in speakers and not is_notice(heading.text):
            speakers[heading.speaker] = heading.speaker
    roles = cast(speakers, options, report)
    order = dates.settle(options.date_order, report)
    yield Thread((_entry(message, roles, order) for message in _messages(document)), "whatsapp")


def _messages(document: Document) -> Iterator[_Message]:
    """Join each dated line with those that continue it. A title above the first is left out."""
    message = None
    for number, line in document.lines():
        heading = heading_of(line)
        # A dated line in the other phone system's style was pasted into a message.
        if heading and (not message or heading.bracketed == message.heading.bracketed):
            if message:
                yield message
            message = _Message(number, heading, [heading.text])
        elif message:
            message.add(line)
    if message:
        yield message


def _entry(message: _Message, roles: dict[str, Role], order: DateOrder) -> Entry:
    heading = message.heading
    if not heading.speaker or is_notice(heading.text):
        return Skip.SYSTEM
    if heading.speaker not in roles:
        return Skip.OTHER_SPEAKER
    with located(f"line {message.line}"):
        words = speech(message.lines, flagged=heading.flagged)
        said = Said(roles[heading.speaker], words.text, heading.time(order), name=heading.speaker)
        return said.unless_empty(words.otherwise)
