"""Fit the weights by which cold memories return: `python -m training.reactivation`.

The histories are made of the model-written subjects in `returning/`, and of small talk.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from pixie.adaptation import reactivation
from pixie.adaptation.reactivation.comparison import Comparison
from pixie.adaptation.reactivation.weights import BIAS, FILE, Commonplace, Weights
from pixie.language.encoder import load_encoder
from pixie.settings import Settings
from pixie.text.languages import Language, language_of
from pixie.text.words import stems
from training import rating
from training.subjects import History, Layout, Said, Subject, plant, read_for_subject, read_subjects

HISTORIES = 1500
LAYOUTS = (*[Layout.TOGETHER] * 3, Layout.WOVEN, Layout.APART)
COMMON = 0.015  # of the subjects; a word that more of them use tells none


def language(said: list[Said]) -> Language:
    return language_of(" ".join(each.message.reading.text for each in said))


def history(subjects: list[Subject], small_talk: list[Said], dice: random.Random) -> History:
    """Most pairs keep to one language. A history has from 2 to 60 old subjects."""
    if spoken := dice.choice([None, *Language, *Language]):
        subjects = [each for each in subjects if language(each.early) is spoken]
        small_talk = [each for each in small_talk if language([each]) is spoken]
    count, fresh = dice.choice((2, 8, 20, 40, 60, 60)), dice.randrange(8)
    chosen = dice.sample(subjects, count + fresh)
    past, present = chosen[:count], chosen[count - dice.randint(1, min(count, 4)) :]
    layout, chatty = dice.choice(LAYOUTS), dice.randrange(8)
    old, new = (
        [dice.sample(small_talk, chatty) for _ in range(1 + len(some) // 2)]
        for some in (past, present)
    )
    for subject in past:
        plant(old, subject.early, layout, dice)
    for subject in present:
        plant(new, subject.late, layout.on_return, dice)
    return History.of(old, new, dice)


def examples(made: History, usual: Commonplace) -> Iterator[dict[str, np.ndarray]]:
    """A pair is a match if most of the cluster is on the node's subject, and none if nothing is."""
    if not made.cold or not made.staged:
        return
    comparison = Comparison(made.staged, made.cold, read_for_subject, usual)
    if not comparison.clusters:
        return
    signs = comparison.first_signs() | comparison.subject_signs(range(len(made.cold)))
    old, new = ([made.said[each.id].subject for each in some] for some in made[:2])
    same = np.array([[one is other for one in old] for other in new])
    shares = np.stack([same[list(rows)].mean(axis=0) for rows in comparison.clusters])
    clear = ((shares == 0) | (shares > 0.5)) & np.array([each is not None for each in old])
    found = {name: np.broadcast_to(sign, clear.shape)[clear] for name, sign in signs.items()}
    yield found | {"match": shares[clear] > 0}


def fit(table: dict[str, np.ndarray], names: list[str]) -> dict[str, float]:
    model = LogisticRegression(C=10, solver="newton-cholesky")
    model.fit(np.stack([table[name] for name in names], axis=1), table["match"])
    weights = zip([*names, BIAS], [*model.coef_[0], *model.intercept_], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights}


def commonplace(subjects: list[Subject]) -> Commonplace:
    readings = [[said.message.reading for said in each.early + each.late] for each in subjects]
    used = Counter(chain(*({stem for r in each for stem in stems(r.text)} for each in readings)))
    return Commonplace(
        frozenset(stem for stem, count in used.items() if count > COMMON * len(subjects)),
        np.mean([each.vector for each in chain(*readings)], axis=0),
        read_for_subject([each.text for each in chain(*readings)]).mean(axis=0),
    )


def main() -> None:
    subjects = read_subjects(sorted(Path(__file__).with_name("returning").glob("*.txt")))
    texts = [*rating.read("none"), *rating.read("passing")]
    small_talk = list(map(Said.alone, load_encoder(Settings().cache).read(texts)))
    usual, dice = commonplace(subjects), random.Random(0)
    made = (history(subjects, small_talk, dice) for _ in range(HISTORIES))
    parts = [part for each in made for part in examples(each, usual)]
    table = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    names = [name for name in table if name != "match"]
    first = [name for name in names if not name.startswith("subject_")]
    fitted = Weights(fit(table, first), fit(table, names), usual)
    Path(reactivation.__file__).with_name(FILE).write_text(fitted.to_json(), "utf-8")


if __name__ == "__main__":
    main()
