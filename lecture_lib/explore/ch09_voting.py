"""Three models of different kinds, and their vote under adjustable weights."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure

from lecture_lib import datasets
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import PointScene
from lecture_lib.explore.scene import menu, slider
from lecture_lib.inputs import Column, InputError, Table
from lecture_lib.models.base import likeliest
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.logistic import LogisticRegression
from lecture_lib.models.neighbors import KNearestNeighbors
from lecture_lib.plots.plane import draw_points, draw_rings

MEMBERS = {"logistic": "logistic", "tree": "tree", "neighbours": "k-NN"}  # a control → its title


class VotingScene(PointScene):
    description = "The regions of logistic regression, a tree and k-NN, and of their weighted vote."
    height = 3.4
    seconds_per_step = 1.5
    by: str
    fitted_to: Any = (None, None)

    def controls(self) -> dict[str, widgets.Widget]:
        weights = {name: slider(f"{title} weight", range(6), 1) for name, title in MEMBERS.items()}
        return super().controls() | {"by": menu("vote by", ["label", "probability"])} | weights

    def compute(self) -> None:
        self.require_classes(2)
        if self.fitted_to[0] is not self.X or self.fitted_to[1] is not self.y:
            self.fit_members()
        self.says = np.array([getattr(self, name) for name in MEMBERS])
        if not self.says.any():
            raise InputError("Every weight is 0, so nobody has a vote. Raise at least one.")
        n, labels = len(self.y), self.labels
        self.ballots = (
            self.p if self.by == "probability" else np.eye(self.p.shape[2]).take(labels, 0)
        )
        self.tally = np.tensordot(self.says, self.ballots, 1)
        disputed = (labels[:, :n] != labels[0, :n]).any(axis=0)
        self.rows = np.flatnonzero(disputed)[self.X[disputed, 0].argsort()]
        self.n_steps = max(len(self.rows), 1)

    def fit_members(self) -> None:
        """Keep each member's probabilities, (3, places, K), at the points and then on the grid."""
        models: list[Any] = [
            LogisticRegression(l2=1),
            DecisionTree(max_depth=3),
            KNearestNeighbors(k=min(3, len(self.y))),
        ]
        places = np.vstack([self.X, self.plane.grid])
        self.p = np.array([model.fit(self.X, self.y).predict_proba(places) for model in models])
        self.labels = likeliest(self.p)
        self.present = models[0].classes_
        self.fitted_to = self.X, self.y

    def background(self, figure: Figure) -> None:
        row = figure.subplots(1, 4, width_ratios=[1, 1, 1, 1.3])
        pad = 26 if len(self.plane.classes) <= 5 else 46
        self.set_planes(row, [*MEMBERS.values(), "their vote"], pad=pad)

    def draw(self, step: int) -> None:
        for ax, scores in zip(self.planes, [*self.p, self.tally]):
            self.plane.draw_regions(ax, scores[len(self.y) :], self.present)
            draw_points(ax, self.X, self.y, ms=7 if len(self.y) <= 150 else 4, mew=0.5)
            draw_rings(ax, self.X[self.rows[step : step + 1]])

    def caption(self, step: int) -> str:
        if not len(self.rows):
            return "The members agree on every training row. Drag one into the other class."
        row, names = self.rows[step], self.plane.classes[self.present]
        opinions = ", ".join(
            f"{title} says {names[k]} ({p[k]:.2f})"
            for title, k, p in zip(MEMBERS.values(), self.labels[:, row], self.p[:, row])
        )
        first, second = np.argsort(-self.tally[row].round(12), kind="stable")[:2]
        tied = np.isclose(self.tally[row, first], self.tally[row, second])
        return (
            f"On the ringed row, {opinions}.\n"
            f"{names[first]} gets {self.arithmetic(row, first)}; "
            f"{names[second]} gets {self.arithmetic(row, second)}.\n"
            f"{'A tie goes to the first class, so the' if tied else 'The'} vote says "
            f"{names[first]}. The row's label is {self.plane.classes[self.y[row]]}."
        )

    def arithmetic(self, row: int, k: int) -> str:
        digits = 2 if self.by == "probability" else 0
        terms = (f"{say}×{p:.{digits}f}" for say, p in zip(self.says, self.ballots[:, row, k]))
        return f"{' + '.join(terms)} = {self.tally[row, k]:.{digits}f}"

    def label(self, step: int) -> str:
        return f"disputed row {step + 1} of {len(self.rows)}" if len(self.rows) else "no dispute"


def voting(X: Table = None, y: Column = None) -> Explorer:
    """Weigh three models against each other, on each of the rows where they disagree.

    They are logistic regression, a tree of depth 3 and 3-NN. The scrubber visits those rows.
    Controls: `by`, and the weights `logistic`, `tree` and `neighbours`, from 0 to 5.

    Args:
        X, y: Two numeric features and their labels.

    Example:
        >>> explorer = ll.explore.voting().set(by="probability", tree=3)
    """
    if X is None:
        X, y = datasets.moons(60, noise=0.35)
    return Explorer(VotingScene(X, y))
