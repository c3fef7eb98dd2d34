"""A tree growing node by node, beside the plane that it cuts up and the splits that competed."""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lecture_lib import datasets
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import PointScene
from lecture_lib.explore.scene import menu
from lecture_lib.inputs import Column, Table
from lecture_lib.models.trees.boxes import node_boxes
from lecture_lib.models.trees.criteria import CRITERIA
from lecture_lib.models.trees.decision_tree import DecisionTree
from lecture_lib.models.trees.wording import amount, number
from lecture_lib.plots.plane import draw_points, draw_rings
from lecture_lib.plots.style import GREY, INK, plain
from lecture_lib.plots.trees import (
    draw_boxes,
    draw_sketch,
    outline_boxes,
    sketch_axes,
    sketch_places,
    with_every_class,
)


class TreeScene(PointScene):
    description = "A tree growing one split at a time, beside its regions and candidate splits."
    first_step = 2
    seconds_per_step = 0.9
    criterion: str

    def controls(self) -> dict[str, widgets.Widget]:
        names = [(f"{c.measure} ({c.algorithm})", name) for name, c in CRITERIA.items()]
        return {"criterion": menu("score", names, "gain")} | super().controls()

    def compute(self) -> None:
        self.require_classes(1)
        model = DecisionTree(self.criterion)
        levels = list(model.steps(self.X, self.y))
        self.nodes = nodes = with_every_class(model, self.plane)
        self.boxes, self.places = node_boxes(nodes, 2), sketch_places(nodes)
        self.order = np.flatnonzero(~nodes.is_leaf)
        self.n_steps = len(self.order) + 1
        # The candidates of each node that looked for a split, in the order of the nodes.
        self.searched = np.concatenate([level.mixed for level in levels]).cumsum() - 1
        found = [level.candidates for level in levels if level.candidates]
        offers = [np.array([c.threshold, c.gain, c.split_info]) for c in found]
        self.offers = np.concatenate(offers or [np.empty((3, 2, 0))], axis=2)

    def background(self, figure: Figure) -> None:
        grid = figure.add_gridspec(2, 2, height_ratios=[2.6, 1], width_ratios=[1.05, 1])
        self.planes = [figure.add_subplot(grid[:, 0])]
        self.plane.draw_axes(self.planes[0])
        self.sketch, self.table = figure.add_subplot(grid[0, 1]), figure.add_subplot(grid[1, 1])
        sketch_axes(self.sketch)
        self.table.set(xlim=(0, 1), ylim=(2.5, -0.5))
        self.table.set_axis_off()
        self.table.axhline(0.5, color=GREY, lw=1)
        for x, heading, side in [
            (0, "candidate", "left"),
            (0.74, "≤", "right"),
            (1, "score", "right"),
        ]:
            self.table.text(x, 0, heading, ha=side, va="center", color="#555555")
        for line, name in enumerate(self.plane.names, start=1):
            self.table.text(0, line, plain(str(name)[:20]), va="center")

    def draw(self, step: int) -> None:
        (ax,), nodes = self.planes, self.nodes
        shown, ends = self._after(step)
        draw_boxes(ax, self.plane, self.boxes.of(ends))
        draw_points(ax, self.X, self.y)
        draw_sketch(self.sketch, nodes, self.places, shown, ends)
        if step == 0:
            return
        node = self.order[step - 1]
        outline_boxes(ax, self.plane, self.boxes.of(np.array([node])), fc="none", ec=INK, lw=2)
        draw_rings(self.sketch, self.places[node], ms=20)
        limits = np.transpose(self.plane.limits)
        box = np.clip([self.boxes.low[node], self.boxes.high[node]], *limits)
        for j, (threshold, score) in enumerate(zip(*self.candidates(node))):
            won = j == nodes.feature[node]
            look: Any = {"ha": "right", "va": "center", "weight": "bold" if won else "normal"}
            if not np.isfinite(score):
                self.table.text(1, j + 1, "all the same", **look)
                continue
            cut = box.copy()
            cut[:, j] = threshold
            x, y = cut.T
            ax.add_artist(Line2D(x, y, color=INK, lw=4 if won else 1.5, ls="-" if won else "--"))
            self.table.text(0.74, j + 1, f"{threshold:.4g}", **look)
            self.table.text(1, j + 1, f"{score:z.3f}", **look)

    def candidates(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        """Each feature's best threshold at a node, and its score."""
        threshold, gain, split_info = self.offers[:, :, self.searched[node]]
        return threshold, gain / split_info if CRITERIA[self.criterion].ratio else gain

    def _after(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that exist after this many splits, and which of them are leaves so far."""
        shown = np.arange(len(self.nodes)) <= 2 * step
        ends = shown.copy()
        ends[self.order[:step]] = False
        return shown, ends

    def caption(self, step: int) -> str:
        nodes, rule, n = self.nodes, CRITERIA[self.criterion], len(self.y)
        right = nodes.counts[self._after(step)[1]].max(axis=1).sum()
        state = (
            f"{step + 1} {'leaves' if step else 'leaf'}, right on {right:.0f} of {n} training rows."
        )
        if step == self.n_steps - 1:
            state += " Every leaf is pure." if right == n else " No mixed leaf can be split."
        if step == 0:
            return f"No question yet: every row gets the majority class.\n{state}"
        node = self.order[step - 1]
        counts, j = nodes.counts[[node, *nodes.children(node)]], nodes.feature[node]
        whole, left, other = (f"({', '.join(map(amount, c))})" for c in counts)
        (size, *sizes), (before, *each) = counts.sum(axis=1), rule.impurity(counts)
        terms = " + ".join(f"{s:.0f}/{size:.0f} × {e:z.3f}" for s, e in zip(sizes, each))
        _, gain, split_info = self.offers[:, j, self.searched[node]]
        sums = f"{'ΔGini' if rule.binary else 'Gain'} = {before:.3f} − ({terms}) = {gain:z.3f}"
        scores = self.candidates(node)[1]
        if rule.ratio:
            sums += f"; ratio = {gain:z.3f} / {split_info:.3f} = {scores[j]:z.3f}"
            if scores[1 - j] > scores[j] + 1e-6:
                state += " The higher ratio is barred: its gain is below average."
        question = f"{self.plane.names[j]} ≤ {number(nodes.threshold[node])}"
        return (
            f"{question} parts the class counts {whole} into {left} and {other}.\n{sums}\n{state}"
        )

    def label(self, step: int) -> str:
        return f"split {step} of {self.n_steps - 1}"


def tree(X: Table = None, y: Column = None) -> Explorer:
    """Grow a tree on two features, a split at a time, and edit its points.

    Each step shows both features' candidate splits. Control: `criterion`.

    Args:
        X, y: Two numeric features and their labels.

    Example:
        >>> explorer = ll.explore.tree().set(criterion="gini")
    """
    if X is None:
        X, y = datasets.load("penguins")
        X = X[["bill_length_mm", "flipper_length_mm"]].dropna()[::3]
        y = y[X.index]
    return Explorer(TreeScene(X, y))
