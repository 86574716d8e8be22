"""Putting a resolution into the character's own words, without changing what it resolves."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from pixie.language.encoder import Encoder
from pixie.language.llm import lexicon
from pixie.language.llm.clauses import denies
from pixie.language.llm.client import LanguageModel
from pixie.language.llm.grounding import Source, cosine
from pixie.language.llm.numbered import Item, Task, Text
from pixie.language.llm.record import Purpose
from pixie.text.languages import Language
from pixie.text.words import words

SAME_RESOLVE = 0.75
KEPT_WORDS = 0.5
# An encoder hardly tells "more often" from "less often", so these must agree word for word.
_DIRECTIONS = (
    frozenset("more wider oftener mehr öfter häufiger".split()),
    frozenset("less fewer rarely seldom weniger seltener".split()),
    frozenset("short shorter brief briefer briefly concise kurz kürzer knapp knapper".split()),
    frozenset("long longer fuller lang länger ausführlich ausführlicher".split()),
)


@dataclass(frozen=True, slots=True)
class Draft:
    """A resolution as its template words it, and the reason with the counts."""

    text: str
    reason: str


class _Worded(BaseModel):
    resolution: Text


def _task(instructions: str, item: str, answer: str) -> Task[_Worded]:
    shown = [(Item(item), _Worded(resolution=answer))]
    return Task(Purpose.RESOLUTIONS, instructions, shown, _Worded, 40, most_items=8, echo=1)


_TASKS = {
    Language.ENGLISH: _task(
        "Each line is a resolution | its reason. Say the resolution in one natural sentence in the "
        "first person. Keep its meaning and key words, and leave the reason out. Answer in JSON.",
        "I want to reduce my use of exclamation marks. | 9 of 10 replies had one.",
        "I want to go easy on the exclamation marks.",
    ),
    Language.GERMAN: _task(
        "Jede Zeile ist ein Vorsatz | sein Grund. Sage den Vorsatz in einem Satz in der "
        "Ich-Form. Behalte Sinn und Kernwörter und lass den Grund weg. Antworte in JSON.",
        "Ich will die Zahl meiner Ausrufezeichen senken. | 9 von 10 Antworten hatten eines.",
        "Ich will mit Ausrufezeichen sparsam sein.",
    ),
}
_OPENINGS = {Language.ENGLISH: "I", Language.GERMAN: "Ich "}


def word_resolutions(
    model: LanguageModel, encoder: Encoder, drafts: Sequence[Draft], language: Language
) -> list[str | None]:
    """Return a wording for each draft, or None where the template's text should stay."""
    items = [Item(f"{draft.text} | {draft.reason}", _OPENINGS[language]) for draft in drafts]
    answers = _TASKS[language].ask(model, items)
    return [
        answer.resolution
        if answer and _agrees(answer.resolution, draft, language, encoder)
        else None
        for draft, answer in zip(drafts, answers, strict=True)
    ]


def _agrees(text: str, draft: Draft, language: Language, encoder: Encoder) -> bool:
    """The reason is no source: it quotes the habit, and a prompt that quotes a habit feeds it."""
    source = Source(draft.text, language, ())
    told = set(words(text))
    return (
        not told.isdisjoint(lexicon.SPEAKER)
        and len(text) <= 2 * len(draft.text)
        and not (source.other_language(text) or source.invents(text) or source.swaps(text, encoder))
        and not Source(draft.reason, language, ()).shared(" ".join(source.lacks(text)))
        and denies(text) == denies(draft.text)
        and all(told.isdisjoint(way) == source.words.isdisjoint(way) for way in _DIRECTIONS)
        and len(source.shared(text)) >= KEPT_WORDS * len(set(source.content(draft.text)))
        and cosine(encoder, text, draft.text) >= SAME_RESOLVE
    )
