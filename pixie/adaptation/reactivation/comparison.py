"""Clustering the staged entries, and gathering the signs that a cold node is on their subject."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from pixie.adaptation.grouping import groups
from pixie.adaptation.reactivation.keywords import Keywords
from pixie.adaptation.reactivation.talk import NEAR, Cold, Remark, Staged
from pixie.adaptation.reactivation.views import Signs, View
from pixie.adaptation.reactivation.weights import Commonplace
from pixie.text.reading import Vectors, unit

USER_TURNS = 2
LINKED = 0.25  # the mean likeness of a cluster's entries: a cosine, with these bonuses
NEARBY_BONUS = 0.1
SHARED_BONUS = {"name": 0.6, "field": 0.1}
SUBJECT_SHARE = 0.6  # of the cosine; the rest is the main encoder's

Read = Callable[[Sequence[str]], Vectors]


def once(read: Read) -> Read:
    """Return a reader that keeps what it has read."""
    known: dict[str, Vectors] = {}

    def recall(texts: Sequence[str]) -> Vectors:
        if new := list({text: None for text in texts if text not in known}):
            known.update(zip(new, read(new), strict=True))
        return np.stack([known[text] for text in texts])

    return recall


class Comparison:
    """`read` is the subject encoder, and is asked for the same texts several times."""

    def __init__(
        self, staged: Sequence[Staged], cold: Sequence[Cold], read: Read, usual: Commonplace
    ) -> None:
        self._staged, self._cold, self._read, self._usual = staged, cold, read, usual
        traces, count = [*cold, *staged], len(cold)
        scenes = [trace.scene for trace in traces]
        self._meanings = View(
            traces, lambda some: np.stack([r.vector for r in some]), usual.meaning
        )
        self._keywords = {
            "name": Keywords((dict.fromkeys(each.entities, 1.0) for each in traces), count),
            "word": Keywords(
                (each.weighed(lambda r: r.stems) for each in scenes), count, usual.stems
            ),
            "field": Keywords((each.weighed(lambda r: r.fields) for each in scenes), count),
        }
        self._cold_readable, self._staged_readable = np.split(
            np.array([each.is_english_or_german() for each in scenes]), [count]
        )
        self.clusters = [
            rows
            for rows in groups(self._likeness(), LINKED)
            if len({staged[row].user_turn for row in rows} - {None}) >= USER_TURNS
        ]
        self._members = np.zeros((len(self.clusters), len(staged)), np.float32)
        for members, rows in zip(self._members, self.clusters, strict=True):
            members[rows] = 1

    def first_signs(self) -> Signs:
        """Return those that cost no reading."""
        shared = {name: each.shared(self._members) for name, each in self._keywords.items()}
        small = 1 / self._members.sum(axis=1, keepdims=True)
        return self._meanings.signs(self._members) | shared | {"small": small}

    def subject_signs(self, nodes: Sequence[int]) -> Signs:
        view = View(
            [*(self._cold[node] for node in nodes), *self._staged],
            self._subjects,
            self._usual.subject,
        )
        return {f"subject_{name}": sign for name, sign in view.signs(self._members).items()}

    def plain_cosines(self, nodes: Sequence[int]) -> Vectors:
        """Return the subject encoder's own, with no regard to the rest of the pair's memory."""
        centroids = unit(self._members @ self._subjects([e.scene.remark for e in self._staged]))
        return centroids @ self._subjects([self._cold[node].scene.remark for node in nodes]).T

    def readable(self) -> NDArray[np.bool_]:
        """Return for which clusters and nodes the subject encoder knows the language of both."""
        mostly = self._members @ self._staged_readable > self._members.sum(axis=1) / 2
        return np.outer(mostly, self._cold_readable)

    def _subjects(self, remarks: Sequence[Remark]) -> Vectors:
        return self._read([each.text for each in remarks])

    def _likeness(self) -> Vectors:
        meanings = self._meanings.settings[len(self._cold) :]
        subjects = View(self._staged, self._subjects, self._usual.subject).settings
        share = SUBJECT_SHARE * np.outer(self._staged_readable, self._staged_readable)
        cosines = share * (subjects @ subjects.T) + (1 - share) * (meanings @ meanings.T)
        places = np.array([entry.scene.place for entry in self._staged])
        users = np.array([entry.user_turn is not None for entry in self._staged])
        nearby = (abs(places[:, None] - places) < NEAR) & np.outer(users, users)
        likeness: Vectors = np.maximum(cosines, 0) + NEARBY_BONUS * nearby
        for name, bonus in SHARED_BONUS.items():
            likeness += bonus * self._keywords[name].among_staged()
        return likeness
