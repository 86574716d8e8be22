"""Memories and the talk around them as one encoder sees them."""

from collections.abc import Callable, Sequence

import numpy as np

from pixie.adaptation.reactivation.talk import REACH, Remark, Trace
from pixie.text.reading import Vectors, unit

BEARS_ON = (0.03, 0.2)  # the cosines over which a neighbouring sentence comes to count in full
FARTHER = 0.02  # by which these rise with each sentence between
ORDINARY = 0.95  # the share of the cold nodes that a cluster is taken not to be about
MOST_ORDINARY = 0.5
PRIOR_COSINE = 0.1
PRIOR_NODES = 50  # so that a few cold nodes do not decide what is ordinary for a pair
MOST_TRUST = 0.6  # in the pair's own figure; else less would return, the more is cold

Signs = dict[str, Vectors]  # each has a row for each cluster, and a column for each node or for all


class View:
    """A trace's setting is its own vector blended with those of the like sentences around it."""

    def __init__(
        self, traces: Sequence[Trace], embed: Callable[[Sequence[Remark]], Vectors], usual: Vectors
    ) -> None:
        remarks = [trace.scene.remark for trace in traces]
        remarks += {each: None for trace in traces for each in trace.scene.around}
        vectors = embed(remarks)
        # Language, register and typos pull vectors together, and would pass for a subject.
        total = vectors[: len(traces)].sum(axis=0) + PRIOR_NODES * usual
        centred = unit(vectors - total / (len(traces) + PRIOR_NODES))
        # A last row of zeros stands in for the neighbours that a trace lacks.
        self._remarks = np.pad(centred, ((0, 1), (0, 0)))
        self._own = self._remarks[: len(traces)]
        rows = {remark: row for row, remark in enumerate(remarks)}
        self._around = np.full((len(traces), 2 * REACH), -1)
        between = np.zeros(self._around.shape)
        for row, around in enumerate(trace.scene.around for trace in traces):
            self._around[row, : len(around)] = [rows[each] for each in around]
            between[row, : len(around)] = list(around.values())
        neighbours = self._remarks[self._around]
        alike = np.vecdot(neighbours, self._own[:, None]) - FARTHER * between
        bearing = np.interp(alike, BEARS_ON, (0, 1)).astype(np.float32)
        self.settings = unit(self._own + np.vecmat(bearing, neighbours))

    def signs(self, members: Vectors) -> Signs:
        """Compare clusters with the cold nodes.

        The traces end with the staged entries, and `members` has a row of 0 and 1 over those for
        each cluster.
        """
        count = len(self._own) - members.shape[1]
        cold, staged = slice(count), slice(count, None)
        total, centroids = members @ self._own[staged], unit(members @ self.settings[staged])
        settings = centroids @ self.settings[cold].T
        singly = self._own[staged] @ self.settings[cold].T
        tops = np.stack([np.sort(singly[row > 0], axis=0)[-2:] for row in members])
        usual = np.minimum(np.quantile(settings, ORDINARY, axis=1, keepdims=True), MOST_ORDINARY)
        trust = min(count / (count + PRIOR_NODES), MOST_TRUST)
        return {
            "setting": settings,
            "memory": centroids @ self._own[cold].T,
            "bare": unit(total) @ self._own[cold].T,
            "best_entry": tops[:, 1],
            "second_entry": tops[:, 0],
            "best_neighbour": (centroids @ self._remarks.T)[:, self._around[cold]].max(axis=2),
            # A vague cluster is fairly close to much, and a narrow one is close by its wording.
            "ordinary": trust * usual + (1 - trust) * PRIOR_COSINE,
            "narrow": np.linalg.norm(total, axis=1, keepdims=True) / members.sum(1, keepdims=True),
        }
