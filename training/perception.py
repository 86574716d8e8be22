"""Train the perception heads: `python -m training.perception DATA CACHE`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import typer

from pixie.ei.vocabulary import Feeling, Role
from pixie.ei.wheel import sector
from pixie.language.perception.features import Features
from pixie.language.perception.heads import FEELINGS, MANNER, SIGNALS, manner_inputs
from pixie.language.perception.likeness import Likeness
from pixie.language.perception.network import Network, softmax
from pixie.language.perception.perceiver import WEIGHTS
from pixie.text.reading import Reading, Vectors
from pixie.text.sentences import split_sentences
from training import corpora
from training.corpora import Rated
from training.examples import TRAINING, Example, read_examples
from training.likeness import Head, fit_likeness
from training.network import PartialLabels, fit_network
from training.readings import Reader

MANNER_LANDMARKS = 1000
SIGNAL_LANDMARKS = {Role.USER: 1800, Role.ASSISTANT: 900}
PUBLIC_NEGATIVES = 4000
PUBLIC_WEIGHT = 0.25  # low, since a few of them are true corrections or cries for help
EVENING, EVENING_OF_ACTS = 0.45, 0.15
EXAMPLE_REPEATS = 4
TRANSLATION = 0.8  # the cosine from which a row may be a held-out row's translation

# Which of our emotions each label of GoEmotions may mean.
GOEMOTIONS = {
    "admiration": "joy enthusiasm",
    "amusement": "joy",
    "anger": "anger rage",
    "annoyance": "anger frustration",
    "approval": "contentment",
    "caring": "contentment hope",
    "confusion": "wonder",
    "curiosity": "curiosity",
    "desire": "hope",
    "disappointment": "disappointment",
    "disapproval": "frustration anger",
    "disgust": "frustration",
    "embarrassment": "sadness",
    "excitement": "enthusiasm",
    "fear": "stress",
    "gratitude": "gratitude",
    "grief": "despair sadness",
    "joy": "joy",
    "love": "joy",
    "nervousness": "uncertainty stress",
    "optimism": "hope",
    "pride": "joy",
    "realization": "wonder",
    "relief": "contentment",
    "remorse": "sadness",
    "sadness": "sadness",
    "surprise": "surprise",
    "neutral": "neutral",
}


def main(data: Path, cache: Path) -> None:
    """Train on the public sets in DATA and the examples; keep vectors in the file CACHE."""
    reader, examples = Reader(cache), read_examples(TRAINING)
    comments, subtitles = corpora.goemotions(data, "train"), unseen_subtitles(data, reader)
    feeling = train_feeling(reader, comments, subtitles, examples)
    models = {"feeling": feeling, "manner": train_manner(reader, feeling, examples)}
    for role in Role:
        models[role] = train_signals(reader, role, [*comments, *subtitles], examples)
    packed = {
        key: value for name, model in models.items() for key, value in model.pack(name).items()
    }
    np.savez_compressed(WEIGHTS, **packed)


def unseen_subtitles(data: Path, reader: Reader) -> list[Rated]:
    """Return XED's training rows, less the likely translations of held-out ones."""
    kept = []
    for language, other in (("en", "de"), ("de", "en")):
        rows = corpora.xed(data, language, held_out=False)
        held_out = corpora.xed(data, other, held_out=True)
        near = _vectors(_read(reader, rows)) @ _vectors(_read(reader, held_out)).T >= TRANSLATION
        for row, twins in zip(rows, near, strict=True):
            if not any(set(row.labels) & set(held_out[i].labels) for i in twins.nonzero()[0]):
                kept.append(row)
    return kept


def train_feeling(
    reader: Reader, comments: list[Rated], subtitles: list[Rated], examples: list[Example]
) -> Network:
    examples = [example for example in examples if "emotion" in example.labels]
    readings = _read(reader, [*comments, *subtitles, *examples])
    names = [" ".join(GOEMOTIONS[label] for label in row.labels).split() for row in comments]
    names += [[f for f in FEELINGS if str(sector(f)) in row.labels] for row in subtitles]
    names += [example.labels["emotion"] for example in examples]
    sizes = [len(comments), len(subtitles), len(examples)]
    # XED has no neutral class, so it teaches which emotion a text shows, far more than whether.
    excused = np.repeat(_marks([(), (Feeling.NEUTRAL,), ()], FEELINGS), sizes, axis=0)
    labels = PartialLabels(_marks(names, FEELINGS), excused)
    repeats = np.repeat([1, 1, EXAMPLE_REPEATS], sizes)
    return fit_network(_vectors(readings), _features(readings), labels, repeats)


def train_manner(reader: Reader, feeling: Network, examples: list[Example]) -> Likeness:
    examples = [example for example in examples if example.labels]
    readings = _read(reader, examples)
    vectors, features = _vectors(readings), _features(readings)
    feelings = softmax(feeling.scores(vectors, features))
    inputs = np.concatenate(
        [manner_inputs(vectors[[i]], feelings[[i]], e.role) for i, e in enumerate(examples)]
    )
    heads = [_manner_head(name, examples) for name in MANNER]
    return fit_likeness(inputs, features, heads, MANNER_LANDMARKS)


def train_signals(
    reader: Reader, role: Role, public: list[Rated], examples: list[Example]
) -> Likeness:
    examples = [*examples, *(_hasty(example) for example in examples if _is_plain(example))]
    rows = []  # sentence, vector, signals, weight
    for reading in _read(reader, Random(0).sample(public, PUBLIC_NEGATIVES)):
        rows += [(*pair, (), PUBLIC_WEIGHT) for pair in _sentences(reading)]
    for example, reading in zip(examples, _read(reader, examples), strict=True):
        weight = 0.5 if example.made_from_choices else 0.8
        if example.signals and example.role is role:
            rows.append((*_sentences(reading)[-1], example.signals, 1.3 * weight))
        else:
            rows += [(*pair, (), weight) for pair in _sentences(reading)]
    sentences, vectors, signals, weights = zip(*rows, strict=True)
    head = Head(_shares(signals, SIGNALS[role]), np.float32(weights))
    features = [Features.of(sentence) for sentence in sentences]
    return fit_likeness(np.stack(vectors), features, [head], SIGNAL_LANDMARKS[role])


def _is_plain(example: Example) -> bool:
    return not example.made_from_choices and len(split_sentences(example.text)) == 1


def _hasty(example: Example) -> Example:
    """Return the example as someone in a hurry would type it."""
    text = re.sub(r"[,.!?']", "", example.text.lower())
    return replace(example, text=text, made_from_choices=True)


def _manner_head(name: str, examples: list[Example]) -> Head:
    if name == "arousal":
        levels = np.float32([example.arousal or 0 for example in examples])
        return Head(levels[:, None], np.float32(levels > 0))
    targets = _shares([example.labels.get(name, ()) for example in examples], MANNER[name])
    # How many examples a label has says little about how often it occurs, so even them out in part.
    counts = targets.sum(axis=0)
    evening = EVENING_OF_ACTS if name == "speech_acts" else EVENING
    return Head(targets * (counts.mean() / counts) ** evening, targets.sum(axis=1))


def _shares(rows: Sequence[Collection[str]], classes: Sequence[str]) -> Vectors:
    marks = _marks(rows, classes)
    return marks / np.maximum(marks.sum(axis=1, keepdims=True), 1)


def _marks(rows: Sequence[Collection[str]], classes: Sequence[str]) -> Vectors:
    return np.float32([[name in row for name in classes] for row in rows])


def _read(reader: Reader, rows: Sequence[Rated | Example]) -> list[Reading]:
    return reader.read([row.text for row in rows])


def _sentences(reading: Reading) -> list[tuple[str, Vectors]]:
    return list(zip(reading.sentences, reading.vectors, strict=True))


def _vectors(readings: list[Reading]) -> Vectors:
    return np.stack([reading.vector for reading in readings])


def _features(readings: list[Reading]) -> list[Features]:
    return [Features.union([Features.of(s) for s in reading.sentences]) for reading in readings]


if __name__ == "__main__":
    typer.run(main)
