"""Measure perception: `python -m benchmarks.perception DATA`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import fmean

import numpy as np
import typer

from pixie.ei.labels import Labels
from pixie.ei.vocabulary import Feeling, Role, Signal, SpeechAct
from pixie.ei.wheel import sector
from pixie.language.encoder import load_encoder
from pixie.language.perception import load_perceiver
from pixie.settings import Settings
from pixie.text.languages import Language, language_of
from training import corpora
from training.examples import HELD_OUT, Example, read_examples

Perceive = Callable[[str, Role], Labels]
Figures = Iterator[tuple[str, object]]

# The map that the authors of GoEmotions publish, with disgust counted as anger.
_EKMAN = {
    "anger": "anger annoyance disapproval disgust",
    "fear": "fear nervousness",
    "joy": "joy amusement approval excitement gratitude love optimism relief pride admiration "
    "desire caring",
    "sadness": "sadness disappointment embarrassment grief remorse",
    "surprise": "surprise realization confusion curiosity",
    "neutral": "neutral",
}
EKMAN_OF_LABEL = {label: name for name, labels in _EKMAN.items() for label in labels.split()}
EKMAN_OF_SECTOR = "neutral joy joy fear surprise sadness anger anger joy".split()
CORRECTIONS = set(Signal) - {Signal.ISOLATING, Signal.CONNECTING}
FIELDS = ("emotion", "mode", "intent", "tone", "relationship_dynamic", "language_style", "strategy")


def measure(data: Path, perceive: Perceive) -> Figures:
    yield from on_goemotions(data, perceive)
    yield from on_xed(data, perceive)
    yield from on_examples(read_examples(HELD_OUT), perceive)
    yield from on_locomo(data, perceive)


def on_goemotions(data: Path, perceive: Perceive) -> Figures:
    """Two of our emotions lie in another Ekman class than the label of the same name."""
    rows = corpora.goemotions(data, "dev")
    emotions = [perceive(row.text, Role.USER).emotion for row in rows]
    right = [{EKMAN_OF_LABEL[label] for label in row.labels} for row in rows]
    for curiosity in ("joy", "surprise"):
        for disappointment in ("anger", "sadness"):
            classes = {name: EKMAN_OF_SECTOR[sector(name) or 0] for name in Feeling}
            classes |= {Feeling.CURIOSITY: curiosity, Feeling.DISAPPOINTMENT: disappointment}
            yield (
                f"GoEmotions top-1, curiosity as {curiosity}, disappointment as {disappointment}",
                _share(classes[name] in gold for name, gold in zip(emotions, right, strict=True)),
            )


def on_xed(data: Path, perceive: Perceive) -> Figures:
    for language in Language:
        rows = corpora.xed(data, language, held_out=True)
        sectors = [(sector(perceive(row.text, Role.USER).emotion), row.labels) for row in rows]
        yield f"XED {language}, not neutral", _share(found is not None for found, _ in sectors)
        yield (
            f"XED {language}, right sector among those",
            _share(str(found) in gold for found, gold in sectors if found),
        )


def on_examples(examples: list[Example], perceive: Perceive) -> Figures:
    for language in Language:
        seen = [(e, perceive(e.text, e.role)) for e in examples if language_of(e.text) is language]
        for name, figure in (*_noticed(seen), *_agreement(seen)):
            yield f"Examples {language}, {name}", figure


def _noticed(seen: list[tuple[Example, Labels]]) -> Figures:
    found = [(set(e.signals), {*labels.signals, *labels.speech_acts}) for e, labels in seen]
    corrections = [(gold, got) for gold, got in found if gold & CORRECTIONS]
    yield "corrections noticed", _share(got & CORRECTIONS for _, got in corrections)
    yield "corrections of the right kind", _share(gold & got for gold, got in corrections)
    for name in (Signal.ISOLATING, Signal.CONNECTING, SpeechAct.CRY_FOR_HELP):
        yield f"{name} noticed", _share(name in got for gold, got in found if name in gold)
    alarms = {*CORRECTIONS, Signal.ISOLATING, SpeechAct.CRY_FOR_HELP}
    yield "false alarms", _share(got & alarms for gold, got in found if not gold)


def _agreement(seen: list[tuple[Example, Labels]]) -> Figures:
    for field in FIELDS:
        pairs = [(e.labels.get(field), getattr(labels, field)) for e, labels in seen]
        yield field, _share(got in gold for gold, got in pairs if gold and got)
    acts = [(e.labels.get("speech_acts"), labels.speech_acts[0]) for e, labels in seen]
    yield "first speech act", _share(got in gold for gold, got in acts if gold)
    errors = [abs(e.arousal - labels.arousal) for e, labels in seen if e.arousal]
    yield "arousal, mean error", f"{fmean(errors):.2f}"


def on_locomo(data: Path, perceive: Perceive) -> Figures:
    """Both speakers are people, so each message is read once in either role."""
    texts = corpora.locomo(data)
    said = [perceive(text, Role.USER) for text in texts]
    replies = [perceive(text, Role.ASSISTANT) for text in texts]
    yield "LoCoMo corrections", _share(labels.signals for labels in said)
    yield "LoCoMo cries for help", _share(SpeechAct.CRY_FOR_HELP in s.speech_acts for s in said)
    for signal in (Signal.ISOLATING, Signal.CONNECTING):
        yield f"LoCoMo {signal}", _share(signal in labels.signals for labels in replies)
    arousals = [labels.arousal for labels in said]
    yield "LoCoMo arousal, 5th, 50th, 95th percentile", np.percentile(arousals, (5, 50, 95))
    for threshold in (0.4, 0.5, 0.7):
        yield f"LoCoMo arousal from {threshold}", _share(a >= threshold for a in arousals)
    for field in FIELDS:
        labelled = replies if field == "strategy" else said
        yield f"LoCoMo {field}", _spread([getattr(labels, field) for labels in labelled])
    yield "LoCoMo first speech act", _spread([labels.speech_acts[0] for labels in said])


def _share(outcomes: Iterable[object]) -> str:
    hits = list(map(bool, outcomes))
    return f"{fmean(hits):.3f} ({sum(hits)} of {len(hits)})"


def _spread(names: list[str | None]) -> str:
    return ", ".join(f"{name} {n / len(names):.0%}" for name, n in Counter(names).most_common())


def main(data: Path) -> None:
    """Measure the heads on the public sets in DATA and on the held-out examples."""
    encoder, perceiver = load_encoder(Settings().cache), load_perceiver()

    def perceive(text: str, role: Role) -> Labels:
        return perceiver.perceive(encoder.read([text])[0], role)

    for name, figure in measure(data, perceive):
        print(f"{name}: {figure}")


if __name__ == "__main__":
    typer.run(main)
