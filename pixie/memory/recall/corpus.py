"""Everything that the index knows of a pair's messages."""

import math
from collections.abc import Iterable, Sequence

from pixie.memory.recall.document import Document
from pixie.memory.recall.lexicon import Lexicon
from pixie.memory.recall.meanings import Meanings
from pixie.memory.recall.transcript import Endings, Transcript
from pixie.memory.recall.wording import Wording, checksum, is_question, is_small_talk
from pixie.memory.thresholds import Thresholds
from pixie.text.dates import find_dates
from pixie.text.languages import Language
from pixie.text.reading import Reading, Vectors
from pixie.text.sentences import split_sentences

_BATCH = 2048  # readings that are converted at once, which bounds the memory of a bulk load


class Corpus:
    def __init__(self, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        self.transcript = Transcript()
        self.lexicon = Lexicon()
        self.meanings: Meanings | None = None  # the first vector tells the width
        self.language = Language.ENGLISH  # of the latest message
        self._attached: set[tuple[int, int]] = set()

    @property
    def nbytes(self) -> int:
        vectors = self.meanings.nbytes if self.meanings else 0
        return self.transcript.nbytes + self.lexicon.nbytes + vectors + 150 * len(self._attached)

    def put(self, documents: Iterable[Document]) -> None:
        latest = {document.key: document for document in documents}
        ordered = [latest[key] for key in sorted(latest)]
        for start in range(0, len(ordered), _BATCH):
            self._put_batch(ordered[start : start + _BATCH])

    def attach(self, row: int, text: str) -> None:
        if (row, checksum(text)) not in self._attached:
            self._attached.add((row, checksum(text)))
            wording = Wording.of(text, self.language)
            self.lexicon.add(row, wording, since=row)

    def rewind(self, row: int, endings: Endings) -> None:
        self.lexicon.rewind(row, map(self.transcript.language, range(row, len(self.transcript))))
        self.transcript.rewind(row, endings)
        self.language = self.transcript.language(row - 1)
        self._attached = {entry for entry in self._attached if entry[0] < row}
        if self.meanings:
            self.meanings.rewind(row)

    def _put_batch(self, documents: Sequence[Document]) -> None:
        readings: list[tuple[int, Reading]] = []
        for document in documents:
            row = self._put_text(document)
            if document.reading and not self.transcript["embedded"][row]:
                readings.append((row, document.reading))
        if readings:
            self._meanings_for(readings[0][1].vector).add(readings)
            self.transcript["embedded"][[row for row, _ in readings]] = True

    def _put_text(self, document: Document) -> int:
        known = document.key in self.transcript.rows
        row = self.transcript.place(document)
        if known and self.transcript["checksum"][row] == checksum(document.text):
            return row
        if known:
            self._clear(row)
        self._read(row, document)
        return row

    def _read(self, row: int, document: Document) -> None:
        wording = Wording.of(document.text, self.language)
        self.language = wording.language
        episode = int(self.transcript["episode"][row])
        fresh = self.lexicon.add(row, wording, since=episode)
        dates = find_dates(document.text, document.said_at)
        self.transcript.add_events(row, dates)
        self.transcript.note(
            row,
            length=len(wording.subjects),
            substance=_substance(wording, fresh, bool(dates)),
            asks=_share_of_questions(document),
            german=wording.language is Language.GERMAN,
            small_talk=is_small_talk(wording.words),
            dated=bool(dates),
            checksum=checksum(document.text),
            variant=wording.variant,
        )

    def _clear(self, row: int) -> None:
        self.lexicon.remove(row)
        self.transcript.remove_events(row)
        self.transcript.note(row, embedded=False)
        self._attached = {entry for entry in self._attached if entry[0] != row}
        if self.meanings:
            self.meanings.remove(row)

    def _meanings_for(self, vector: Vectors) -> Meanings:
        self.meanings = self.meanings or Meanings(len(vector), self.thresholds.unrelated)
        if len(vector) != self.meanings.width:
            raise ValueError("The vectors of one index must all come from the same encoder.")
        return self.meanings


def _share_of_questions(document: Document) -> float:
    sentences = document.reading.sentences if document.reading else split_sentences(document.text)
    asked = sum(len(sentence) for sentence in sentences if is_question(sentence))
    return asked and asked / sum(map(len, sentences))


def _substance(wording: Wording, fresh: int, dated: bool) -> float:
    """Return how much a message tells, whatever is asked: news of one's own life tells most.

    `fresh` counts the words that it brings into its episode; agreeing and echoing bring few.
    """
    return (
        math.log1p(min(fresh, 20)) + (wording.is_personal + dated + bool(wording.particulars)) / 2
    )
