"""The rules that all formats share: every message gets an id, a conversation and a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, groupby, islice

from pixie.imports.identity import Ids, digest, wording
from pixie.imports.message import ImportedMessage, Said, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.report import Format, Report, Skip
from pixie.imports.times import instant

# One message is too few to tell conversations apart, as so many start with "hi". With more than
# two, a short conversation would no longer be recognised once it has grown.
_OPENING = 2


@dataclass(slots=True)
class _Course:
    """How far one conversation has got."""

    name: str
    opening: bytes
    scope: str  # what sets its dated messages apart from equal ones elsewhere
    time: datetime | None
    previous: bytes = b""

    @classmethod
    def start(cls, name: str | None, first: list[Said], began: datetime | None) -> "_Course":
        opening = digest(*(f"{wording(said).hex()} {_second(said)}" for said in first))
        own_name = name or f"import-{opening.hex()[:12]}"
        times = [said.time for said in first if said.time]
        # A converted chat has one time on all its messages, and shares it with other chats.
        scope = own_name if name or len(set(times)) < _OPENING else ""
        return cls(own_name, opening, scope, began or next(iter(times), None))

    def next_key(self, said: Said) -> bytes:
        """Name a message without its position, which a deletion further up would shift."""
        context = _second(said) if said.time else (self.opening + self.previous).hex()
        self.previous = wording(said)
        return digest(self.scope, context, self.previous.hex())


def _second(said: Said) -> int | None:
    return int(instant(said.time)) if said.time else None


class Assembly:
    """Finishes the messages of one export, and counts them in its report."""

    def __init__(self, options: ImportOptions, report: Report) -> None:
        self._options = options
        self._report = report
        self._ids = Ids()
        self._conversations: set[str] = set()
        self._threads = 0

    def messages(self, thread: Thread, format: Format) -> Iterator[ImportedMessage]:
        self._threads += 1
        for said, course in self._in_conversations(thread):
            course.time = said.time or course.time
            if said.id:
                id = self._ids.given(said, said.id, exact=format is Format.PIXIE)
            else:
                id = self._ids.derived(course.next_key(said), self._threads)
            if id:
                yield self._finish(said, id, course)
            else:
                self._report.skip(Skip.REPEATED)

    def _in_conversations(self, thread: Thread) -> Iterator[tuple[Said, _Course]]:
        courses: dict[str | None, _Course] = {}
        for name, run in groupby(self._spoken(thread), lambda said: said.conversation):
            first = list(islice(run, _OPENING))
            if name not in courses:
                courses[name] = _Course.start(name or thread.conversation, first, thread.began)
            yield from ((said, courses[name]) for said in chain(first, run))

    def _spoken(self, thread: Thread) -> Iterator[Said]:
        for entry in thread.entries:
            if isinstance(entry, Skip):
                self._report.skip(entry)
            else:
                yield entry

    def _finish(self, said: Said, id: str, course: _Course) -> ImportedMessage:
        self._conversations.add(course.name)
        self._report.conversations = len(self._conversations)
        self._report.by_role[said.role] += 1
        time = self._aware(course.time or self._options.date)
        return ImportedMessage(id, course.name, said.role, said.name, said.text, time, said.labels)

    def _aware(self, time: datetime | None) -> datetime | None:
        if time is None:
            self._report.undated += 1
            self._report.note("Some messages have no time. --date gives them one.")
            return None
        if not time.tzinfo and not self._options.timezone:
            self._report.note("Times without a zone were read as UTC. --timezone sets another.")
        return time.replace(tzinfo=time.tzinfo or self._options.timezone or UTC).astimezone(UTC)
