"""The regions of k nearest neighbours for each k, beside the training and held-out errors."""

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from lecture_lib.datasets.generated import moons
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import PointScene
from lecture_lib.explore.scene import menu
from lecture_lib.inputs import Column, Floats, Table
from lecture_lib.models.neighbors import WEIGHTS, KNearestNeighbors, Neighbors
from lecture_lib.plots.plane import COARSE, GRID, draw_points, draw_rings
from lecture_lib.plots.style import ABOVE, GREY, INK, colour

LARGEST_K = 50
CURVES = {"training": {"color": GREY, "ls": "--"}, "held out": {"color": colour(6), "ls": "-"}}


class ChoosingKScene(PointScene):
    description = "The regions of k nearest neighbours, beside its errors for every k up to 50."
    seconds_per_step = 0.25
    top = 0.3  # of the error axis
    weights: str

    def controls(self) -> dict[str, widgets.Widget]:
        return {"weights": menu("vote", WEIGHTS)} | super().controls()

    def compute(self) -> None:
        self.require_classes(2)
        n = len(self.y)
        self.n_steps = min(LARGEST_K, n)
        self.model = self._fit(min(LARGEST_K + 1, n))
        self.on_grid: dict[tuple[int, int], Neighbors] = {}  # by the grid's size
        distances, rows = self.model.neighbors(self.X)

        # To hold a point out is to strike it from its own list of neighbours. Among many copies
        # it may not be on that list, and then the last goes.
        others = rows != np.arange(n)[:, None]
        others[others.all(axis=1), -1] = False
        held_out = distances[others].reshape(n, -1), rows[others].reshape(n, -1)
        self.wrong = [  # (k, n) for each curve
            self.model.running_winners(*found)[:LARGEST_K] != self.model.y_
            for found in [(distances, rows), held_out]
        ]
        worst = max(wrong.mean(axis=1).max() for wrong in self.wrong)
        self.top = next(top for top in (0.3, 0.6, 1) if worst <= top)

    def _fit(self, k: int) -> KNearestNeighbors:
        return KNearestNeighbors(k, weights=self.weights).fit(self.X, self.y)

    def grid_votes(self, k: int) -> Floats:
        """A drag wants only one k. Once a larger k is wanted, one deep search serves the others."""
        smooth_from = max(15, len(self.y) // 7)  # with more voters, the regions are smooth
        if self.weights == "distance":  # but then a point keeps an island of its own at every k
            smooth_from = LARGEST_K
        size, deepest = (COARSE, self.model.k) if k > smooth_from else (GRID, smooth_from)
        known = self.on_grid.get(size)
        if known is None or known[1].shape[1] < k:
            depth = k if known is None else min(deepest, self.model.k)
            self.on_grid[size] = self._fit(depth).neighbors(self.plane.places(size))
        distances, rows = self.on_grid[size]
        return self.model.votes(distances[:, :k], rows[:, :k])

    def background_key(self) -> float:
        return self.top

    def background(self, figure: Figure) -> None:
        plane, self.errors = figure.subplots(ncols=2, width_ratios=[1.35, 1])
        self.set_plane(plane)
        self.errors.set(xlim=(0, LARGEST_K + 1), ylim=(-0.04 * self.top, 1.04 * self.top))
        self.errors.set(xlabel="k", ylabel="error", xticks=[1, 10, 20, 30, 40, 50])
        self.errors.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        keys = [Line2D([], [], **look) for look in CURVES.values()]  # type: ignore[arg-type]
        self.errors.legend(keys, CURVES, ncols=2, **ABOVE)

    def draw(self, step: int) -> None:
        (ax,), k = self.planes, step + 1
        self.plane.draw_regions(ax, self.grid_votes(k), self.model.classes_.tolist())
        draw_points(ax, self.X, self.y)
        draw_rings(ax, self.X[self.wrong[0][step]], ms=14, mew=1.2)
        self.errors.add_artist(Line2D([k, k], [-1, 2], color=INK, lw=1))
        for wrong, look in zip(self.wrong, CURVES.values()):
            error = wrong.mean(axis=1)
            here = {"marker": "o", "ms": 9, "markevery": slice(step, step + 1)}
            self.errors.add_artist(Line2D(np.arange(len(error)) + 1, error, **look | here))  # type: ignore[arg-type]

    def caption(self, step: int) -> str:
        n, k = len(self.y), step + 1
        training, held_out = (
            f"{wrong[step].sum()}/{n} = {wrong[step].mean():.1%}"
            if step < len(wrong)
            else "undefined"
            for wrong in self.wrong
        )
        return (
            f"k = {k}. Training error, with each point voting for itself: {training} (circled).\n"
            f"Held-out error, with each point left out and classified by the others: {held_out}."
        )

    def label(self, step: int) -> str:
        return f"k = {step + 1}"


def knn(X: Table = None, y: Column = None) -> Explorer:
    """Scrub k from 1 to 50, or to the number of rows, on editable points.

    Step k − 1 shows k. The regions come from all the points. Beside them are the training error,
    and the held-out error with each point left out in turn. Control: `weights`.

    Args:
        X, y: Two numeric features and their labels.

    Example:
        >>> explorer = ll.explore.knn()
        >>> explorer.step = 4  # k = 5
    """
    if X is None:
        X, y = moons(noise=0.3, random_state=5)
    return Explorer(ChoosingKScene(X, y))
