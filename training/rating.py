"""Fit the heads that rate sentences: `python -m training.rating`.

The examples are model-written and model-labelled, one a line, below a line `# label`.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from pixie.language.encoder import load_encoder
from pixie.memory.extraction import rating
from pixie.memory.extraction.sentence import Sentence
from pixie.settings import Settings
from pixie.text.languages import language_of
from pixie.text.reading import Vectors

EXAMPLES = Path(__file__).with_name("rating_examples")
VECTOR_GAIN = 3.0  # lets a unit vector's small entries compete with marks that are 0 or 1


def read(name: str) -> dict[str, str]:
    """Return the label of each text in a file of examples."""
    labels, label = {}, ""
    for line in (EXAMPLES / f"{name}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            label = line[2:]
        else:
            labels[line] = label
    return labels


def fit(name: str, inputs: Vectors, labels: Sequence[str], classes: Sequence[str]) -> Vectors:
    gain = np.where(np.arange(inputs.shape[1]) < 384, VECTOR_GAIN, 1)
    model = LogisticRegression(C=1.0, max_iter=2000)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    print(f"{name}: {cross_val_score(model, inputs * gain, labels, cv=folds).mean():.2f} right")
    model.fit(inputs * gain, labels)
    fitted = np.vstack([(model.coef_ * gain).T, model.intercept_])
    if len(model.classes_) == 2:  # one column, for the second class against the first
        fitted = np.hstack([np.zeros_like(fitted), fitted])
    weights = np.zeros((len(fitted), len(classes)), dtype=np.float32)
    weights[-1] = -30  # a class without examples is never chosen
    weights[:, [classes.index(label) for label in model.classes_]] = fitted
    return weights


def main() -> None:
    embed = load_encoder(Settings().cache).embed
    dimensions, questions = read("lasting"), read("questions")
    worth = dict.fromkeys(dimensions, "lasting") | read("passing") | read("none")
    vectors = embed(list(worth))
    marks = [
        rating.grammar(Sentence.of(text, vector, language_of(text), actors=()))
        for text, vector in zip(worth, vectors, strict=True)
    ]
    tasks = {
        "worth": (np.hstack([vectors, marks]), worth, rating.WORTH),
        "worth_abroad": (vectors, worth, rating.WORTH),
        "worth_asked": (embed(list(questions)), questions, rating.WORTH),
        "dimension": (vectors[: len(dimensions)], dimensions, rating.DIMENSIONS),
    }
    heads = {
        name: fit(name, inputs, list(labels.values()), classes)
        for name, (inputs, labels, classes) in tasks.items()
    }
    np.savez(Path(rating.__file__).with_name(rating.HEADS_FILE), **heads)


if __name__ == "__main__":
    main()
