"""Chapter 00's figures, for a first look at classification."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from lecture_lib.inputs import Column, Table, as_pandas, as_table, require_same_rows
from lecture_lib.plots.plane import draw_points, draw_rings, points, read_plane
from lecture_lib.plots.style import GREY, INK, axes, colour, jitter, marker, panels, plain, tint


def label_or_quantity(x: pd.Series, labels: pd.Series, quantity: pd.Series, ax: Any = None) -> Any:
    """One feature used twice: to tell a class, and to tell a number.

    Args:
        x: The feature, as a Series.
        labels: The classes, as a Series.
        quantity: The numbers, as a Series.
        ax: Two Axes; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("iris")
        >>> axes = ll.plots.label_or_quantity(X["petal_length_cm"], y, X["petal_width_cm"])
    """
    x, labels, quantity = map(as_pandas, (x, labels, quantity))
    require_same_rows(x, labels, "x", "labels")
    require_same_rows(x, quantity, "x", "quantity")
    left, right = ax = panels(2) if ax is None else ax
    codes, classes = pd.factorize(labels, sort=True)
    heights = codes + jitter(len(x), 0.2)
    left.plot(x, heights, ls="")  # sets the limits
    draw_points(left, np.column_stack([x, heights]), codes)
    left.set_yticks(range(len(classes)), map(plain, classes))
    left.set(title="Classification: which class?", xlabel=plain(x.name), ylabel=plain(labels.name))
    right.plot(x, quantity, "o", color=GREY, ms=6, mec="white")
    right.plot(*np.polynomial.Polynomial.fit(x, quantity, 1).linspace(2), color=INK)
    right.set(title="Regression: how much?", xlabel=plain(x.name), ylabel=plain(quantity.name))
    return ax


def labels_and_clusters(X: Table, y: Column, groups: Column, ax: Any = None) -> Any:
    """The same points by their labels, and by the groups found without labels.

    Args:
        X, y: A table of two numeric features, and its labels.
        groups: Each example's cluster.
        ax: Two Axes; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> axes = ll.plots.labels_and_clusters(X, y, groups=X["x1"] > 0.5)
    """
    require_same_rows(X, groups, y_name="groups")
    left, right = ax = panels(2, sharey=True) if ax is None else ax
    points(X, y, left, "Supervised: the labels are given")
    plane, xy, codes = read_plane(X, groups)
    plane.draw_axes(right, legend=False, title="Unsupervised: groups, with no names")
    for k in range(len(plane.classes)):  # in colours and markers that no label has
        right.plot(*xy[codes == k].T, marker(k + 3), color=colour(k + 6), mew=0, ms=6)
    right.set_ylabel("")
    return ax


def seen_and_unseen(
    model: Any,
    X_train: pd.DataFrame,
    y_train: Column,
    X_test: pd.DataFrame,
    y_test: Column,
    ax: Any = None,
) -> Any:
    """A fitted model's regions under its training set and under its test set.

    Args:
        model: A fitted classifier.
        X_train, y_train: A DataFrame of two numeric features, and its labels.
        X_test, y_test: The same for the test set.
        ax: Two Axes; by default, a new figure.

    Example:
        >>> X, X_test, y, y_test = ll.validation.split(*ll.datasets.moons())
        >>> axes = ll.plots.seen_and_unseen(ll.NaiveBayes().fit(X, y), X, y, X_test, y_test)
    """
    require_same_rows(X_train, y_train, "X_train", "y_train")
    require_same_rows(X_test, y_test, "X_test", "y_test")
    ax = panels(2) if ax is None else ax
    X = pd.concat([as_table(X_train), as_table(X_test)])
    plane, xy, codes = read_plane(X, [*y_train, *y_test])
    regions, wrong = plane.predict_regions(model), plane.predict(model, xy) != codes
    is_test = np.arange(len(xy)) >= len(X_train)
    for panel, name, rows in zip(ax, ["Training", "Test"], [~is_test, is_test]):
        plane.draw_axes(panel, title=f"{name} set: {1 - wrong[rows].mean():.0%} correct")
        plane.draw_regions(panel, regions)
        draw_points(panel, xy[rows], codes[rows], ms=7)
        draw_rings(panel, xy[rows & wrong], ms=14)
    return ax


def workflow(ax: Axes | None = None) -> Axes:
    """How labelled examples become a model, a score, and predictions.

    Args:
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> ax = ll.plots.workflow()
    """
    ax = axes(ax, (10.5, 3.2))
    for name, x, y, k in [
        ("labelled\nexamples", 0, 1.5, 5),
        ("training\nset", 1, 2, 5),
        ("test\nset", 1, 1, 5),
        ("accuracy", 3, 1, 5),
        ("new\nexamples", 1, 0, 4),
        ("predicted\nlabels", 3, 0, 4),
    ]:
        ax.add_patch(Rectangle((x - 0.25, y - 0.36), 0.5, 0.72, fc=tint(k, 0.3), ec=INK))
        ax.text(x, y, name, ha="center", va="center", size=15)
    ax.add_patch(Rectangle((1.75, -0.36), 0.5, 2.72, fc=tint(2, 0.3), ec=INK))
    ax.text(2, 1, "the\nmodel", ha="center", va="center", size=18)
    for x, y, rise, verb in [  # each arrow starts from the box at (x, y)
        (0, 1.5, 0.5, ""),
        (0, 1.5, -0.5, ""),
        (1, 2, 0, "2. fit"),
        (1, 1, 0, "3. score"),
        (2, 1, 0, ""),
        (1, 0, 0, "then predict"),
        (2, 0, 0, ""),
    ]:
        arrow = {"arrowstyle": "-|>", "color": INK, "lw": 2}
        ax.annotate("", (x + 0.75, y + rise), (x + 0.25, y), arrowprops=arrow)
        ax.text(x + 0.5, y + 0.12, verb, ha="center", size=15)
    ax.text(0.45, 2, "1. split", ha="center", size=15)
    ax.set(xlim=(-0.3, 3.3), ylim=(-0.4, 2.4))
    ax.set_axis_off()
    return ax
