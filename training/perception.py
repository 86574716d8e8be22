"""Train the perception heads: `python -m training.perception DATA CACHE`."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import typer

from pixie.ei.vocabulary import Feeling, Role
from pixie.ei.wheel import sector
from pixie.language.perception.features import Features
from pixie.language.perception.heads import FEELINGS, MANNER, NO_SIGNAL, SIGNALS, manner_inputs
from pixie.language.perception.network import Network, softmax
from pixie.language.perception.perceiver import WEIGHTS
from pixie.text.reading import Reading, Vectors
from training import corpora
from training.corpora import Rated
from training.examples import TRAINING, Example, read_examples
from training.fitting import Head, Recipe, fit
from training.readings import Reader

FEELING = Recipe(192, 7, 256, 2e-3, 0.35, 0.1, 0.3, 0.25, 6)
MANNERS = Recipe(192, 30, 64, 2e-3, 0.4, 0.3, 0.4, 0.2, 2)
SIGNAL = Recipe(128, 8, 256, 3e-3, 0.8, 0.1, 0.3, 0.2, 4)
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
    "disappointment": "disappointment sadness",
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
    networks = {"feeling": feeling, "manner": train_manner(reader, feeling, examples)}
    for role in Role:
        networks[role] = train_signals(reader, role, [*comments, *subtitles], examples)
    packed = {key: value for name, net in networks.items() for key, value in net.pack(name).items()}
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
    # XED has no neutral class, so it teaches which emotion a text shows, not whether it shows one.
    ruled_out = np.repeat(_marks([(), (Feeling.NEUTRAL,), ()], FEELINGS), sizes, axis=0)
    head = Head(_marks(names, FEELINGS), np.ones(len(names)), any_of=True, ruled_out=ruled_out)
    repeats = np.repeat([1, 1, EXAMPLE_REPEATS], sizes)
    return fit(_vectors(readings), _features(readings), [head], FEELING, repeats)


def train_manner(reader: Reader, feeling: Network, examples: list[Example]) -> Network:
    readings = _read(reader, examples)
    vectors, features = _vectors(readings), _features(readings)
    feelings = softmax(feeling.scores(vectors, features))
    inputs = np.concatenate(
        [manner_inputs(vectors[[i]], feelings[[i]], e.role) for i, e in enumerate(examples)]
    )
    return fit(inputs, features, [_manner_head(name, examples) for name in MANNER], MANNERS)


def train_signals(
    reader: Reader, role: Role, public: list[Rated], examples: list[Example]
) -> Network:
    rows = []  # sentence, vector, signals, repeats
    for reading in _read(reader, public):
        rows += [(*pair, (NO_SIGNAL,), 0.3) for pair in _sentences(reading)]
    for example, reading in zip(examples, _read(reader, examples), strict=True):
        if example.signals and example.role is role:
            rows.append((*_sentences(reading)[-1], example.signals, 5))
        else:
            rows += [(*pair, (NO_SIGNAL,), 3) for pair in _sentences(reading)]
    sentences, vectors, signals, repeats = zip(*rows, strict=True)
    head = Head(_marks(signals, SIGNALS[role]), np.ones(len(rows)), any_of=True)
    features = [Features.of(sentence) for sentence in sentences]
    return fit(np.stack(vectors), features, [head], SIGNAL, np.array(repeats))


def _manner_head(name: str, examples: list[Example]) -> Head:
    if name == "arousal":
        levels = np.float32([example.arousal or 0 for example in examples])
        return Head(np.column_stack((1 - levels, levels)), 4.0 * (levels > 0))
    labels = [example.labels.get(name, ()) for example in examples]
    # How many examples a label has says little about how often it occurs, so even them out in part.
    counts = Counter(names[0] for names in labels if names)
    usual = counts.total() / len(counts)
    weights = [(usual / counts[names[0]]) ** 0.4 if names else 0 for names in labels]
    return Head(_marks(labels, MANNER[name]), np.float32(weights), any_of=name not in ("speech_acts", "strategy"))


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
