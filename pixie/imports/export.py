"""Reading an export, from its path to finished messages."""

from collections.abc import Callable, Iterator
from pathlib import Path

from pixie.errors import InvalidInput
from pixie.imports import chatgpt, claude, open_webui, plain, sillytavern, telegram, whatsapp
from pixie.imports.assembly import Assembly
from pixie.imports.fields import located, shown
from pixie.imports.message import ImportedMessage, Thread
from pixie.imports.options import ImportOptions
from pixie.imports.recognise import BACKUP_KEY, first_keys, recognise
from pixie.imports.report import Format, Report
from pixie.imports.source import Document, documents

_READERS: dict[Format, Callable[[Document, ImportOptions, Report], Iterator[Thread]]] = {
    Format.PIXIE: plain.read,
    Format.OPENAI: plain.read,
    Format.CHATGPT: chatgpt.read,
    Format.CLAUDE: claude.read,
    Format.SILLYTAVERN: sillytavern.read,
    Format.OPEN_WEBUI: open_webui.read,
    Format.TELEGRAM: telegram.read,
    Format.WHATSAPP: whatsapp.read,
}


def read_export(path: Path, options: ImportOptions, report: Report) -> Iterator[ImportedMessage]:
    """Yield the messages of a file, a ZIP archive or a folder, and fill in the report.

    Every reading of an export yields the same messages. A fault raises InvalidInput when it is
    reached, so read to the end once before storing anything.
    """
    assembly = Assembly(options, report)
    with documents(path) as found:
        for document in found:
            with located(document.name):
                if format := recognise(document):
                    report.format = report.format or format
                    for thread in _READERS[format](document, options, report):
                        yield from assembly.messages(thread, format)
                else:
                    report.note(f"{shown(document.name)} holds no chat and was left out.")
        if not report.format:
            raise InvalidInput(
                f"{path.name}: {_why_unread(found)}. Pixie reads these formats, bare or in one ZIP "
                f"archive: {', '.join(Format)}. Its own has one message a line, like "
                '{"role": "user", "content": "Hello"}.'
            )


def _why_unread(found: list[Document]) -> str:
    if len(found) != 1:
        return "no file in it is a chat export"
    return "line 1 is not how a chat export starts" if found[0].head() else "the file is empty"


def is_pixie_export(path: Path) -> bool:
    """Tell whether a file was written by `pixie export`, and is to be restored rather than read."""
    if not path.is_file():
        return False
    try:
        document = Document(path.name, lambda: path.open("rb"))
        return document.head().startswith("{") and BACKUP_KEY in first_keys(document)
    except (InvalidInput, OSError):
        return False  # `read_export` will say what is wrong with it
