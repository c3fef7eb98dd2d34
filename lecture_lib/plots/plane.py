"""Labelled points on a plane, and the regions that a classifier gives to each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import isfunction
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from lecture_lib import inputs
from lecture_lib.inputs import Column, Floats, InputError, Ints, Labels, Table
from lecture_lib.models.base_learners import ask
from lecture_lib.plots.style import ABOVE, INK, axes, colour, marker, plain, tint

GRID = (120, 90)  # regions are sampled at this many places across and up
COARSE = (60, 45)  # enough for regions with no small parts
ZOOM = 5
FINE = (ZOOM * (GRID[0] - 1), ZOOM * (GRID[1] - 1))
Limits = tuple[tuple[float, float], tuple[float, float]]


@dataclass(frozen=True)
class Plane:
    """The fixed part of a two-feature picture: its names, classes and limits."""

    names: tuple[Any, Any]
    classes: Labels
    limits: Limits
    named: bool = True  # whether the user's table was a DataFrame

    @cached_property
    def grid(self) -> Floats:
        """(m, 2) places that cover the plane, a row of the picture at a time."""
        return self.places(GRID)

    def places(self, size: tuple[int, int]) -> Floats:
        """As `grid`, for a grid of this size."""
        xs, ys = np.meshgrid(*self.ticks(size))
        return np.column_stack([xs.ravel(), ys.ravel()])

    def ticks(self, size: tuple[int, int] = GRID) -> list[Floats]:
        """A grid's places across, and its places up."""
        return [np.linspace(low, high, n) for (low, high), n in zip(self.limits, size)]

    def table(self, points: Floats) -> Table:
        """Points in the form that the user gave them, for the user's own model."""
        return pd.DataFrame(points, columns=list(self.names)) if self.named else points.copy()

    def predict_regions(self, model: Any) -> Ints:
        """A fitted model's class indices on the fine grid, asking it closely only at borders."""
        coarse = self.predict(model, self.grid).reshape(GRID[::-1])
        corner = coarse[:-1, :-1]
        border = (
            (corner != coarse[1:, :-1]) | (corner != coarse[:-1, 1:]) | (corner != coarse[1:, 1:])
        )
        fine, unsure = (a.repeat(ZOOM, 0).repeat(ZOOM, 1) for a in (corner, border))
        if unsure.any():
            (xs, ys), (rows, columns) = self.ticks(FINE), np.nonzero(unsure)
            fine[unsure] = self.predict(model, np.column_stack([xs[columns], ys[rows]]))
        return fine.ravel()

    def predict(self, model: Any, points: Floats) -> Ints:
        """The index of the class that a fitted model gives to each point."""
        return ask(model, self.table(points), self.classes)

    def draw_axes(self, ax: Axes, legend: bool = True, title: str = "") -> None:
        """Limits, axis names, a key to the classes above the plot, and any title above that."""
        x_name, y_name = map(plain, self.names)
        ax.set(xlim=self.limits[0], ylim=self.limits[1], xlabel=x_name, ylabel=y_name)
        ax.locator_params(nbins=5)
        if legend:
            class_legend(ax, self.classes)
        if title:
            ax.set_title(plain(title), pad=26)

    def draw_regions(self, ax: Axes, values: Any, classes: Sequence[int] | None = None) -> None:
        """Tint each class's region, from its value at each place of one of the three grids.

        `values` is (m,) class indices, or (m, K) scores, which give smoother borders.
        `classes` is the class index of each column of scores, if some class has none.
        """
        if values.ndim == 1:
            for k in np.flatnonzero(np.bincount(values)).tolist():
                self._tint(ax, (values == k) - 0.5, k)
        else:
            classes = range(values.shape[1]) if classes is None else classes
            for k, lead in zip(classes, _leads(values)):
                self._tint(ax, lead, k)

    def _tint(self, ax: Axes, lead: Floats, k: int) -> None:
        """Tint the places where class k's lead is positive."""
        xs, ys = self._meshes[len(lead)]
        contours = contour_generator(xs, ys, lead.reshape(xs.shape), fill_type="ChunkCombinedCode")
        filled: Any = contours.filled(0, np.inf)
        (vertices,), (codes,) = filled
        if vertices is not None:
            outline = Path(vertices, codes)
            ax.add_artist(PathPatch(outline, fc=tint(k), ec="#666666", lw=1, zorder=0))

    @cached_property
    def _meshes(self) -> dict[int, Sequence[Floats]]:
        """Each grid's x and y, by its number of places. Making them for every frame is slow."""
        return {w * h: np.meshgrid(*self.ticks((w, h))) for w, h in (COARSE, GRID, FINE)}


def _leads(scores: Floats) -> list[Floats]:
    """How far each class's score is ahead of its best rival's. Ties go to the first class."""
    by_class = np.ascontiguousarray(scores.T, dtype=float).clip(-1e30, 1e30)
    leads = []
    for k, own in enumerate(by_class):
        earlier = by_class[:k].max(axis=0, initial=-1e31)
        later = by_class[k + 1 :].max(axis=0, initial=-1e31)
        leads.append(np.minimum(own - earlier - 1e-12, own - later + 1e-12))
    return leads


def read_plane(X: Table, y: Column) -> tuple[Plane, Floats, Ints]:
    """The plane that holds a two-column table, its (n, 2) points, and their class indices."""
    points, columns = inputs.read_features(X)
    if points.shape[1] != 2:
        raise InputError(
            f"A plane shows two features, and X has {points.shape[1]}. "
            "Choose two, as in X[['first', 'second']]."
        )
    inputs.require_numbers(points, columns, "a plane")
    codes, classes = inputs.read_labels(y, X)
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.1 * (high - low), 1)
    across, up = zip((low - margin).tolist(), (high + margin).tolist())
    names = (columns.names[0], columns.names[1])
    return Plane(names, classes, (across, up), columns.named), points.copy(), codes


def draw_points(ax: Axes, points: Floats, codes: Ints, **look: Any) -> None:
    """Each point with its class's colour and marker. `look` goes to matplotlib's Line2D."""
    dot: dict[str, Any] = {"ls": "", "mec": "white", "mew": 0.8, "zorder": 3}
    dot["ms"] = 9 if len(points) <= 150 else 6
    for k in np.unique(codes).tolist():
        x, y = points[codes == k].T
        dot |= {"marker": marker(k), "mfc": colour(k)}
        ax.add_artist(Line2D(x, y, **dot | look))


def draw_rings(ax: Axes, points: Floats, **look: Any) -> None:
    """Circle the points that deserve a look."""
    ring: dict[str, Any] = {"marker": "o", "ms": 17, "mfc": "none", "mec": INK, "mew": 1.8}
    ring |= {"ls": "", "zorder": 4}
    x, y = np.reshape(points, (-1, 2)).T
    ax.add_artist(Line2D(x, y, **ring | look))


def class_legend(ax: Axes, classes: Labels) -> None:
    """A key to the classes, above the plot where it hides no data."""
    keys = [
        Line2D([], [], ls="", marker=marker(k), color=colour(k), ms=9) for k in range(len(classes))
    ]
    ax.legend(
        keys, [plain(label) for label in classes], ncols=5, **ABOVE,
        borderpad=0.15, handletextpad=0, columnspacing=0.6,
    )  # fmt: skip


def points(X: Table, y: Column, ax: Axes | None = None, title: str = "") -> Axes:
    """A scatter plot of two features, marked by class.

    Args:
        X, y: A table of two numeric features, and its labels.
        ax: The Axes to draw on; by default, a new figure.
        title: The words above the plot.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> ax = ll.plots.points(X, y)
    """
    return boundary(None, X, y, ax, title)


def boundary(
    model: Any,
    X: Table,
    y: Column,
    ax: Axes | None = None,
    title: str = "",
    ring_mistakes: bool = False,
) -> Axes:
    """The points over the regions that a fitted model gives to each class.

    Args:
        model: Any fitted classifier with `predict`, or a function from an array of points to
            their labels.
        X, y: A table of two numeric features, and its labels.
        ax: The Axes to draw on; by default, a new figure.
        title: The words above the plot.
        ring_mistakes: Whether to circle the points that it gets wrong.

    Example:
        >>> X, y = ll.datasets.moons()
        >>> ax = ll.plots.boundary(ll.KNearestNeighbors().fit(X, y), X, y, ring_mistakes=True)
    """
    plane, xy, codes = read_plane(X, y)
    ax = axes(ax)
    plane.draw_axes(ax, title=title)
    if isfunction(function := model):
        model = SimpleNamespace(predict=lambda table: function(np.asarray(table)))
    if model is not None:
        plane.draw_regions(ax, plane.predict_regions(model))
        if ring_mistakes:
            draw_rings(ax, xy[plane.predict(model, xy) != codes])
    draw_points(ax, xy, codes)
    return ax
