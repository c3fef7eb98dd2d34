"""On numeric features each node owns a box, which is the quickest way to paint a tree."""

from typing import NamedTuple

import numpy as np

from lecture_lib.inputs import Bools, Floats, InputError, Ints
from lecture_lib.models.trees.criteria import proportions
from lecture_lib.models.trees.grower import Node

NOT_BOXES = "This tree splits on categories, so its leaves are not boxes."


class Boxes(NamedTuple):
    """Regions low < x ≤ high. An open side is infinite."""

    low: Floats  # (boxes, d)
    high: Floats
    proba: Floats  # (boxes, K)
    tree: Ints

    def of(self, which: Bools | Ints) -> "Boxes":
        return Boxes(self.low[which], self.high[which], self.proba[which], self.tree[which])

    def on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """(len(ys)·len(xs), K): at each place of a grid, the sum of the boxes that hold it."""
        left, right = xs.searchsorted([self.low[:, 0], self.high[:, 0]], "right")
        bottom, top = ys.searchsorted([self.low[:, 1], self.high[:, 1]], "right")
        # Mark each box's corners with + - - +; summing up and across then fills its inside.
        width, height = len(xs) + 1, len(ys) + 1
        corners = np.concatenate([y * width + x for y in (bottom, top) for x in (left, right)])
        marks = [
            np.bincount(corners, np.concatenate([p, -p, -p, p]), width * height)
            for p in self.proba.T
        ]
        sums = np.reshape(marks, (-1, height, width)).cumsum(axis=1).cumsum(axis=2)
        return sums[:, :-1, :-1].reshape(len(marks), -1).T


def node_boxes(nodes: list[Node], d: int) -> Boxes:
    """The box of every node, internal nodes too."""
    low, high = np.full((len(nodes), d), -np.inf), np.full((len(nodes), d), np.inf)
    for node in nodes:
        if node.split is None:
            continue
        if node.split.groups is not None:
            raise InputError(NOT_BOXES)
        left, right = (child.number for child in node.children)
        low[left] = low[right] = low[node.number]
        high[left] = high[right] = high[node.number]
        high[left, node.split.feature] = low[right, node.split.feature] = node.split.threshold
    proba = proportions([node.counts for node in nodes])
    return Boxes(low, high, proba, np.zeros(len(nodes), int))
