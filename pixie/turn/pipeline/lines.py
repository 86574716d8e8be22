"""Log rows, put into words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pixie.adaptation.axes import MIDDLE
from pixie.ei.adjectives import ADJECTIVES
from pixie.ei.vocabulary import Feeling
from pixie.regulation import names
from pixie.regulation.surface import quotable
from pixie.store.jobs import Job
from pixie.store.log import Row
from pixie.text.languages import Language
from pixie.text.phrases import Words
from pixie.turn.decisions import Step

_CALM = Words("calm", "ruhig")
_HEARD = Words(
    "I took the message as {emotion} (arousal {arousal:.1f}).",
    "Ich habe die Nachricht als {emotion} aufgefasst (Erregung {arousal:.1f}).",
)
_FELT = Words("I felt {emotion} myself.", "Ich selbst war {emotion}.")
_RECALLED = Words("Memories that came to mind: {count}.", "Erinnerungen, die mir kamen: {count}.")
_PLANNED = Words(
    "We were in {cluster}, so I meant to answer with {strategy}.",
    "Wir waren bei {cluster}, also wollte ich mit {strategy} antworten.",
)
_PROMPTED = Words("The prompt had {count} characters.", "Der Prompt hatte {count} Zeichen.")
_REPLIED = Words("My reply sounded {emotion}.", "Meine Antwort klang {emotion}.")
_REPLIED_WITH = Words(
    "I answered with {strategy}, and sounded {emotion}.",
    "Ich habe mit {strategy} geantwortet und klang {emotion}.",
)
_CORRECTED = Words("I took it as a correction.", "Ich habe sie als Korrektur verstanden.")
_AXES = Words("My self vector stood at {axes}.", "Mein Selbstvektor stand bei {axes}.")
_FIRED = Words(
    "Modulation {modulation} applied, learnt from the turns {examples}.",
    "Die Modulation {modulation} griff, gelernt aus den Beiträgen {examples}.",
)
_OCCASIONS = {
    "drift": Words("The subject kept changing.", "Das Thema wechselte immer wieder."),
    "topic": Words("I took up an open question.", "Ich habe eine offene Frage aufgegriffen."),
    "checkpoint": Words(
        "I began from a checkpoint.", "Ich habe an einen Zwischenstand angeknüpft."
    ),
}
_FATES = {
    "density": Words(
        "Memory {node_id} came back after {cold_days:.0f} days: "
        "the density of its subject was {density}, and {threshold:.2f} had to be exceeded.",
        "Erinnerung {node_id} kam nach {cold_days:.0f} Tagen zurück: "
        "Die Dichte ihres Themas war {density}, nötig war mehr als {threshold:.2f}.",
    ),
    "superseded_by": Words(
        "Memory {node_id} gave way to memory {superseded_by} (score {score}).",
        "Erinnerung {node_id} wurde von Erinnerung {superseded_by} abgelöst (Wert {score}).",
    ),
    "reinstated": Words("Memory {node_id} was reinstated.", "Erinnerung {node_id} gilt wieder."),
    "inferred": Words(
        "I inferred memory {node_id} from the memories {sources[0]} and {sources[1]}.",
        "Erinnerung {node_id} habe ich aus {sources[0]} und {sources[1]} gefolgert.",
    ),
}
_TOO_FEW = Words("too little data", "zu wenig Daten")
_NOTE = Words("{step}: “{note}”", "{step}: „{note}“")
_WARNING = Words("{step} objected: “{note}”", "{step} hat beanstandet: „{note}“")
_NOTHING = Words("nothing to do", "nichts zu tun")


@dataclass(frozen=True, slots=True)
class Line:
    at: datetime
    text: str
    node: str
    kind: str
    source: str
    turn_id: str | None
    content: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{self.at:%Y-%m-%d %H:%M} {self.text}"


def feeling(emotion: str) -> Words:
    if emotion == Feeling.NEUTRAL:
        return _CALM
    return ADJECTIVES.get(emotion) or Words(quotable(emotion), quotable(emotion))


def worded(row: Row, language: Language) -> str:
    content = row.content
    if "note" in content:
        words = _WARNING if content["warning"] else _NOTE
        return words.say(language, step=row.node, note=quotable(content["note"], 300))
    match row.node:
        case Step.PERCEPTION:
            labels = content["labels"]
            return _HEARD.say(
                language, emotion=feeling(labels["emotion"]), arousal=labels["arousal"]
            )
        case Step.EI:
            return _FELT.say(language, emotion=feeling(content["character"]["emotion"]))
        case Step.RECALL:
            return _RECALLED.say(language, count=len(content["memories"]))
        case Step.PLANNING:
            cluster, strategy = names.CLUSTERS[content["cluster"]], content["strategy"]
            return _PLANNED.say(language, cluster=cluster, strategy=names.STRATEGIES[strategy])
        case Step.ADAPTATION:
            return " ".join(_adapted(content, language))
        case Job.REACTIVATE | Job.VALIDATE if "node_id" in content:
            words = next(words for field, words in _FATES.items() if field in content)
            return words.say(language, **content)
        case Step.PROMPT:
            return _PROMPTED.say(language, count=sum(content["characters"].values()))
        case Step.CORRECTION:
            return _CORRECTED.say(language)
        case Step.REPLY:
            return as_written(content["labels"]["emotion"], content["labels"]["strategy"], language)
    return f"{row.node}: {', '.join(_figures(content, language)) or _NOTHING.say(language)}"


def _adapted(content: Mapping[str, Any], language: Language) -> Iterator[str]:
    for fired in content["modulations"]:
        examples = ", ".join(map(quotable, fired["examples"]))
        yield _FIRED.say(language, modulation=fired["modulation"], examples=examples)
    if moved := [f"{axis} {at:.2f}" for axis, at in content["axes"].items() if at != MIDDLE]:
        yield _AXES.say(language, axes=", ".join(moved))
    yield from (words.say(language) for name, words in _OCCASIONS.items() if content[name])


def as_written(emotion: str, strategy: str | None, language: Language) -> str:
    if known := names.STRATEGIES.get(strategy or ""):
        return _REPLIED_WITH.say(language, strategy=known, emotion=feeling(emotion))
    return _REPLIED.say(language, emotion=feeling(emotion))


def _figures(content: Mapping[str, Any], language: Language) -> Iterator[str]:
    """Lists of ids are counted, and what is nought or false is left out."""
    for name, value in content.items():
        figure = len(value) if isinstance(value, list | dict) else value
        if figure and name == "too_few":
            yield _TOO_FEW.say(language)
        elif figure:
            yield name.replace("_", " ") + ("" if figure is True else f" {figure}")
