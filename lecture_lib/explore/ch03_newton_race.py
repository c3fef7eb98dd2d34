"""Gradient ascent and Newton's method, on one log-likelihood."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lecture_lib.datasets.penguin_samples import adelie_sexes
from lecture_lib.explore.captions import number, vector
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import MAX_POINTS
from lecture_lib.explore.scene import Scene, slider
from lecture_lib.explore.student_step import ask_for_weights
from lecture_lib.inputs import Column, Floats, InputError, Table
from lecture_lib.models.likelihood import Likelihood
from lecture_lib.models.logistic import gradient_move, newton_move
from lecture_lib.plots.lines import draw_sides
from lecture_lib.plots.plane import draw_points, read_plane
from lecture_lib.plots.style import HIGHLIGHT, INK, colour
from lecture_lib.prepare.scaling import ZScore

OwnStep = Callable[[Floats, Floats, Floats], Floats]
RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1]
LOOKS: list[dict[str, Any]] = [
    {"color": colour(2), "ls": "-", "marker": "o"},
    {"color": colour(6), "ls": "--", "marker": "D"},
]


class NewtonRaceScene(Scene):
    """The features are standardised and there is no intercept, so there are two weights."""

    description = (
        "The paths of gradient ascent and Newton's method over the contours of the "
        "log-likelihood, beside the boundary that each has reached."
    )
    n_steps, first_step = 41, 2
    learning_rate = 0.01

    def __init__(self, X: Table, y: Column, step: OwnStep | None) -> None:
        plane, points, self.y = read_plane(X, y)
        if len(plane.classes) != 2 or len(points) > MAX_POINTS:
            raise InputError(f"The race needs two classes, and at most {MAX_POINTS:,} examples.")
        scaled, self.X, _ = read_plane(ZScore().fit_transform(points), y)
        across, up = (f"{name}\n(standardised)" for name in plane.names)
        self.plane = replace(scaled, names=(across, up))
        self.own_step = step
        self.names = ["gradient ascent", "Newton" if step is None else "your step"]
        self.start = Likelihood(self.X, self.y.astype(float), np.zeros(2), np.zeros(2))
        self.newton = self._path(lambda here: newton_move(here)[0])
        self.top = self.newton[-1]

    def _path(self, move: Callable[[Likelihood], Likelihood]) -> list[Likelihood]:
        path = [self.start]
        while len(path) < self.n_steps:
            path.append(move(path[-1]))
        return path

    def _own_move(self, here: Likelihood) -> Likelihood:
        assert self.own_step is not None
        if not np.abs(here.w).max() < 1e6:  # it has run off: keep the steps that show how
            return here
        try:
            w = ask_for_weights(self.own_step, here.w, here.X, here.y)
        except np.linalg.LinAlgError:  # far from the top, D rounds to zero
            if here is self.start:
                raise
            return here
        if np.isnan(w).any():
            raise InputError(f"From w = {vector(here.w)}, your step gave {vector(w)}.")
        return replace(here, w=w.clip(-1e100, 1e100))

    def controls(self) -> dict[str, widgets.Widget]:
        return {"learning_rate": slider("learning rate η", RATES, self.learning_rate)}

    def compute(self) -> None:
        self.paths = [
            self._path(lambda here: gradient_move(here, self.learning_rate)[0]),
            self.newton if self.own_step is None else self._path(self._own_move),
        ]

    def background(self, figure: Figure) -> None:
        self.hill, *self.planes = figure.subplots(ncols=3, width_ratios=[3, 2, 2])
        reach = max(np.abs(self.top.w).max(), 0.1)
        w1, w2 = (np.linspace(-1.05 * reach, 1.05 * reach, 50) + 0.8 * w for w in self.top.w)
        J = np.array([[self.start.after(np.array([a, b])).J for a in w1] for b in w2])
        levels = self.top.J - (self.top.J - J.min() + 1e-9) * np.linspace(1, 0, 15) ** 2.5
        self.hill.contourf(w1, w2, J, levels, colors=[str(v) for v in np.linspace(0.62, 1, 14)])
        self.hill.contour(w1, w2, J, levels, colors="#999999", linewidths=0.5, linestyles="-")
        self.hill.plot(*self.top.w, "*", ms=22, mfc=HIGHLIGHT, mec=INK)
        self.hill.set(xlabel="w₁", ylabel="w₂")
        keys = [Line2D([], [], **look) for look in LOOKS]
        self.hill.legend(
            keys, self.names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0,
            borderpad=0.15,
        )  # fmt: skip
        for ax, name, look in zip(self.planes, self.names, LOOKS):
            self.plane.draw_axes(ax)
            ax.set_title(name, size=13, color=look["color"], pad=26)
        self.planes[1].set(ylabel="", yticklabels=[])

    def draw(self, step: int) -> None:
        for path, look, ax in zip(self.paths, LOOKS, self.planes):
            trail = np.array([here.w for here in path[: step + 1]])
            self.hill.add_artist(Line2D(*trail.T, **look, lw=2, ms=5))
            self.hill.add_artist(Line2D(*trail[-1:].T, **look, ms=11, mec="white"))
            draw_sides(ax, np.r_[0, trail[-1]])
            draw_points(ax, self.X, self.y, ms=6)

    def draw_after_error(self) -> None:
        for ax in self.planes:
            draw_points(ax, self.X, self.y, ms=6)

    def caption(self, step: int) -> str:
        rules = [f"w + {self.learning_rate:g}∇J", "w + (XᵀDX)⁻¹∇J"]
        lines = []
        for name, rule, path in zip(self.names, rules, self.paths):
            here = path[step]
            how = f"w ← {rule}" if step and name != "your step" else "w"
            lines.append(
                f"{name}: {how} = {vector(here.w, 3)}, J = {number(here.J)}, "
                f"{abs(self.top.J - here.J):.4f} below the maximum"
            )
        return "\n".join(lines)


def newton_race(X: Table = None, y: Column = None, step: OwnStep | None = None) -> Explorer:
    """Race gradient ascent against Newton's method, for 40 steps.

    The features are standardised, there is no intercept, and the points are not editable. Control:
    `learning_rate`.

    Args:
        X, y: Two numeric features and their labels, of two classes.
        step: Your own method, to run in Newton's place: `step(w, X, y)` returns the next w.

    Example:
        >>> explorer = ll.explore.newton_race()
    """
    if X is None:
        X, y = adelie_sexes()
    return Explorer(NewtonRaceScene(X, y, step))
