"""Figures of trees: their leaves as boxes on a plane, and a sketch of their shape."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from lecture_lib.inputs import Bools, Column, Floats, Ints, Table
from lecture_lib.models.base import likeliest
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.trees.boxes import Boxes, node_boxes
from lecture_lib.plots.plane import Plane, draw_points, read_plane
from lecture_lib.plots.style import GREY, INK, axes, panels, tint
from lecture_lib.plots.tree_diagram import layout, require_tree, tree


def draw_boxes(ax: Axes, plane: Plane, boxes: Boxes) -> None:
    """Tint each box of one tree by its class."""
    classes = likeliest(boxes.proba)
    for k in np.unique(classes):
        outline_boxes(ax, plane, boxes.of(classes == k), fc=tint(k), ec="#666666", lw=1, zorder=0)


def outline_boxes(ax: Axes, plane: Plane, boxes: Boxes, **look: Any) -> None:
    """The boxes as one patch, cut off at the plane's limits."""
    limits = np.transpose(plane.limits)
    (left, bottom), (right, top) = boxes.low.clip(*limits).T, boxes.high.clip(*limits).T
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    path = Path.make_compound_path_from_polys(corners.transpose(2, 0, 1))
    ax.add_artist(PathPatch(path, **look))


def sketch_axes(ax: Axes) -> None:
    ax.set(xlim=(0, 1), ylim=(1.07, -0.12))
    ax.set_axis_off()


class Sketch:
    """A tree that was fitted to a plane's class indices, as arrays with an entry for each node."""

    def __init__(self, model: DecisionTree, plane: Plane) -> None:
        nodes: list[Any] = model.nodes_
        self.nodes = nodes
        self.boxes = with_every_class(node_boxes(nodes, 2), model.classes_, plane)
        self.counts = np.zeros((len(nodes), len(plane.classes)))
        self.counts[:, model.classes_] = [node.counts for node in nodes]
        self.majority = likeliest(self.boxes.proba)
        self.is_leaf = np.array([node.split is None for node in nodes])
        self.parent = np.array([0, *(node.number for node in nodes for _ in node.children)])
        x, depth = layout(self.parent.tolist()), np.array([node.depth for node in nodes])
        self.places = np.column_stack([x / (x.max() + 0.5), depth / max(depth[-1], 3)])

    def holds(self, node: int, points: Floats) -> Bools:
        """Which of the points lie in a node's box."""
        return ((self.boxes.low[node] < points) & (points <= self.boxes.high[node])).all(axis=1)

    def draw(self, ax: Axes, shown: Bools, ends: Bools) -> None:
        """The shape of the shown part, in `sketch_axes`, with a class's marker on each end."""
        places = self.places
        child, parent = places[shown], places[self.parent[shown]]
        x, y = np.stack([parent, child, child * np.nan], axis=1).reshape(-1, 2).T
        ax.add_artist(Line2D(x, y, color=GREY, lw=1.6, zorder=1))
        small = 1 if len(places) < 70 else 0.6
        x, y = places[shown & ~ends].T
        ax.add_artist(Line2D(x, y, ls="", marker="o", ms=7 * small, color=INK, zorder=2))
        draw_points(ax, places[ends], self.majority[ends], ms=12 * small, clip_on=False)


def tree_and_regions(model: DecisionTree, X: Table, y: Column, ax: Any = None) -> Any:
    """A tree on two features, beside the boxes that it cuts the plane into.

    Args:
        model: A fitted `DecisionTree`.
        X, y: A table of two numeric features, and its labels.
        ax: Two Axes; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> model = ll.DecisionTree(max_depth=2).fit(X, y)
        >>> axes = ll.plots.tree_and_regions(model, X, y)
    """
    ax = panels(2, width_ratios=[1.15, 1]) if ax is None else ax
    tree(model, ax[0])
    tree_regions(model, X, y, ax[1])
    return ax


def tree_regions(
    model: DecisionTree, X: Table, y: Column, ax: Axes | None = None, title: str = ""
) -> Axes:
    """The points over a tree's leaves, each drawn as its box.

    Args:
        model: A fitted `DecisionTree`.
        X, y: A table of two numeric features, and its labels.
        ax: The Axes to draw on; by default, a new figure.
        title: The words above the plot.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> model = ll.DecisionTree(max_depth=2).fit(X, y)
        >>> ax = ll.plots.tree_regions(model, X, y)
    """
    require_tree(model, "plots.tree_regions")
    boxes = model.leaf_boxes()
    plane, points, codes = read_plane(model.columns_.select(X, "the tree"), y)
    ax = axes(ax)
    plane.draw_axes(ax, title=title)
    # The picture numbers the classes of y, which may be fewer or more than the tree's.
    classes = pd.Index(dict.fromkeys([*plane.classes, *model.classes_]))
    proba = boxes.proba @ np.eye(len(classes))[classes.get_indexer(model.classes_)]
    draw_boxes(ax, plane, boxes._replace(proba=proba))
    draw_points(ax, points, codes, ms=6, mew=0.4)  # small, to leave thin boxes in sight
    return ax


def trees_side_by_side(
    models: Mapping[str, DecisionTree], X: Table, y: Column, ax: Any = None
) -> Any:
    """The regions of several fitted trees, each under its title.

    Args:
        models: `{title: fitted tree}`.
        X, y: A table of two numeric features, and its labels.
        ax: An Axes for each tree; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> trees = {f"depth {d}": ll.DecisionTree(max_depth=d).fit(X, y) for d in (1, 3)}
        >>> axes = ll.plots.trees_side_by_side(trees, X, y)
    """
    ax = panels(len(models), sharey=True) if ax is None else ax
    for panel, (title, model) in zip(np.atleast_1d(ax), models.items()):
        tree_regions(model, X, y, panel, title).label_outer()
    return ax


def with_every_class(boxes: Boxes, present: Ints, plane: Plane) -> Boxes:
    """The boxes of a model that saw only the `present` class indices, with 0 for the others."""
    return boxes._replace(proba=boxes.proba @ np.eye(len(plane.classes))[present])
