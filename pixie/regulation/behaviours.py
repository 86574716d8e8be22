"""Counted behaviours (Verhaltensweisen): how somebody reacts, told from labels alone."""

from dataclasses import dataclass
from typing import Self

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Dynamic, Intent, Signal, SpeechAct, Strategy
from pixie.ei.wheel import sector
from pixie.regulation import names
from pixie.text.languages import Language
from pixie.text.phrases import Words

_OCCASIONS = {
    "attack": Words("an attack", "einen Angriff"),
    "plea": Words("a call for help", "einen Hilferuf"),
    "thanks": Words("thanks", "Dank"),
    "joke": Words("a joke", "einen Scherz"),
    "request": Words("a question or task", "eine Frage oder Aufgabe"),
    "chat": Words("everyday talk", "Alltägliches"),
} | {words.en: words for words in names.SECTORS.values()}
_PATTERN = Words("answers {occasion} with {strategy}", "antwortet auf {occasion} mit {strategy}")
_COUNTED = Words("{pattern}, {count} times", "{pattern}, {count}-mal")


@dataclass(frozen=True, slots=True)
class Behaviour:
    occasion: str
    strategy: Strategy

    @property
    def key(self) -> str:
        return f"{self.occasion}:{self.strategy}"

    @classmethod
    def from_key(cls, key: str) -> Self:
        occasion, strategy = key.split(":")
        return cls(occasion, Strategy(strategy))

    def text(self, language: Language, count: int = 1) -> str:
        """Return, for instance, "answers sadness with quiet presence, 23 times"."""
        occasion, strategy = _OCCASIONS[self.occasion], names.STRATEGIES[self.strategy]
        pattern = _PATTERN.say(language, occasion=occasion, strategy=strategy)
        return _COUNTED.say(language, pattern=pattern, count=count) if count > 1 else pattern


def behaviour_of(stimulus: Labels, reply: Labels) -> Behaviour | None:
    """Return what a reply is evidence of. One that isolates the user is evidence of nothing."""
    strategy = Strategy.lookup(reply.strategy)
    if strategy is None or Signal.ISOLATING in reply.signals:
        return None
    return Behaviour(_occasion(stimulus), strategy)


def asks_for_something(labels: Labels) -> bool:
    asking = SpeechAct.ASK_INFORMATION in labels.speech_acts
    return asking or labels.intent in (Intent.TASK, Intent.KNOWLEDGE)


def _occasion(stimulus: Labels) -> str:
    felt = sector(stimulus.emotion) if stimulus.emotion_sure else None
    if stimulus.relationship_dynamic == Dynamic.ATTACK:
        return "attack"
    if SpeechAct.CRY_FOR_HELP in stimulus.speech_acts:
        return "plea"
    if stimulus.relationship_dynamic == Dynamic.GRATEFUL:
        return "thanks"
    if SpeechAct.HUMOR in stimulus.speech_acts:
        return "joke"
    if asks_for_something(stimulus) and felt in (None, 8):
        return "request"
    return names.SECTORS[felt].en if felt else "chat"
