"""Chapter 07's figures: distances, digits, and boundaries that vary with the sample."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_lib.inputs import Column, Floats, InputError, Table, require_same_rows
from lecture_lib.models.base import fresh_copy
from lecture_lib.models.neighbors import POWERS, KNearestNeighbors, distance_table
from lecture_lib.plots.plane import GRID, read_plane
from lecture_lib.plots.style import GREY, INK, axes, colour, panels, plain, tint


def unit_circle(distance: str) -> Floats:
    """(m, 2): the places at distance 1 from the origin, in order round it."""
    angle = np.linspace(0, 2 * np.pi, 121)
    directions = np.column_stack([np.cos(angle), np.sin(angle)])
    return directions / distance_table(directions, np.zeros((1, 2)), distance)


def unit_circles(ax: Any = None) -> Any:
    """Three panels: everything within distance 1 of a point, by each numeric distance.

    Args:
        ax: Three Axes; by default, a new figure.

    Example:
        >>> axes = ll.plots.unit_circles()
    """
    ax = panels(3, size=(9, 3), sharey=True) if ax is None else ax
    for panel, distance in zip(ax, POWERS, strict=True):
        panel.fill(*unit_circle(distance).T, fc=tint(0), ec=colour(0), lw=2.5)
        panel.plot(0, 0, "*", color=INK, ms=16)
        panel.set(title=distance.title(), xlabel="x1", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        panel.set(aspect="equal", xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))
    ax[0].set_ylabel("x2")
    return ax


def digit_neighbors(
    model: KNearestNeighbors, X: Table, truth: Column = None, ax: Axes | None = None
) -> Axes:
    """Each row of X as an 8×8 picture, beside the training pictures nearest to it.

    Args:
        model: A fitted `KNearestNeighbors`.
        X: Up to 10 rows of 64 pixels.
        truth: Their labels, if they are known.
        ax: The Axes to draw on; by default, a new figure.

    Example:
        >>> X, y = ll.datasets.load("digits")
        >>> ax = ll.plots.digit_neighbors(ll.KNearestNeighbors(3).fit(X[2:], y[2:]), X[:2], y[:2])
    """
    rows = model.neighbors(X)[1]
    pictures = model.columns_.encode(X, "the model")
    if pictures.shape[1] != 64 or len(pictures) > 10:
        raise InputError(f"Give up to 10 rows of 64 pixels. X has shape {pictures.shape}.")
    if truth is not None:
        require_same_rows(X, truth, y_name="truth")
    ax = axes(ax, size=(1.6 * (model.k + 1.5), 1.15 * len(rows) + 0.4))
    labels = ["?"] * len(rows) if truth is None else list(truth)
    lefts = [0, *(1.6 * np.arange(1.4, model.k + 1))]
    for i, near in enumerate(rows):
        shown = [pictures[i], *model.X_[near]]
        names = [labels[i], *model.classes_[model.y_[near]]]
        for left, picture, name in zip(lefts, shown, names):
            box = (left, left + 1, -1.15 * i - 1, -1.15 * i)
            ax.imshow(picture.reshape(8, 8), cmap="Greys", extent=box, interpolation="nearest")
            ax.text(
                left + 1.03, -1.15 * i - 0.5, plain(name), color=colour(0), size=20, va="center"
            )
    ax.text(0.5, 0.1, "query", ha="center")
    ax.text(lefts[1], 0.1, "its neighbours, nearest first")
    ax.axvline(1.8, color=GREY, lw=1)
    ax.set(xlim=(0, lefts[-1] + 1.4), ylim=(0.1 - 1.15 * len(rows), 0.4))
    ax.set_axis_off()
    return ax


def many_boundaries(
    model: Any,
    samples: Sequence[tuple[Table, Column]],
    truth: Any = None,
    ax: Axes | None = None,
    title: str = "",
) -> Axes:
    """A two-class model's boundary on each of several samples, overlaid.

    Args:
        model: A classifier, of which a copy is fitted to each sample.
        samples: A list of `(X, y)`, with two numeric features.
        truth: A function. The curve x2 = truth(x1) is drawn dashed.
        ax: The Axes to draw on; by default, a new figure.
        title: The words above the plot.

    Example:
        >>> samples = [ll.datasets.moons(random_state=seed) for seed in range(3)]
        >>> ax = ll.plots.many_boundaries(ll.NaiveBayes(), samples)
    """
    plane = read_plane(*samples[0])[0]
    xs, ys = (values.reshape(GRID[::-1]) for values in plane.grid.T)
    ax = axes(ax)
    for X, y in samples:
        codes = plane.predict(fresh_copy(model).fit(X, y), plane.grid).reshape(xs.shape)
        ax.contour(xs, ys, codes, [0.5], colors=[colour(0)], linewidths=1.2, alpha=0.6)
    if truth is not None:
        ax.plot(xs[0], truth(xs[0]), "--", color=INK)
    plane.draw_axes(ax, legend=False)
    ax.set_title(plain(title))
    ax.label_outer()
    return ax
