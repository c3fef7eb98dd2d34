"""The playground's models: fitted to the chosen points, drawn, scored and written as Python."""

from dataclasses import replace
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lecture_lib.explore.ch11_playground.chosen_points import ChosenPoints, offer
from lecture_lib.explore.ch11_playground.model_menu import RECIPES, Call
from lecture_lib.explore.scene import menu, toggle
from lecture_lib.inputs import Column, Ints, Table
from lecture_lib.metrics import confusion_matrix
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.trees.boxes import Boxes
from lecture_lib.plots.plane import draw_points, draw_rings
from lecture_lib.plots.style import clipped, colour, marker, plain, tint
from lecture_lib.plots.trees import draw_boxes

NO_MODEL = "none"
CELL = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])

SCRIPT = """\
import pandas as pd
import lecture_lib as ll

{points}
for model in [
{models}
]:
    model.fit(X_train, y_train)
    ll.plots.boundary(model, points, labels)
    print(ll.metrics.confusion_matrix(y_test, model.predict(X_test)))
    print("test accuracy:", model.score(X_test, y_test))"""


class Fitted(NamedTuple):
    regions: Any  # a tree's boxes, scores for `classes` on the grid, or class indices
    classes: list[int]
    predicted: Ints  # for every point, held out or not


class PlaygroundScene(ChosenPoints):
    description = (
        "The regions of one or two models over the chosen points, "
        "with the mistakes on the test set ringed."
    )
    height = 3.7

    def __init__(self, X: Table = None, y: Column = None) -> None:
        super().__init__(X, y)
        self.results: dict[str, Fitted] = {}
        self.fitted_on: Any = None

    def controls(self) -> dict[str, widgets.Widget]:
        model_menus = {}
        for side, names, first in [("left", [], "logistic"), ("right", [NO_MODEL], "tree")]:
            model_menus[side] = menu("", [*RECIPES, *names], first)
            model_menus |= {f"{side}_{i}": menu("", []) for i in (1, 2)}
        views = {"matrices": toggle("confusion matrices"), "python": toggle("show the Python")}
        self.menus = self.data_menus() | model_menus | super().controls() | views
        widths = [190, 130, 180, 215, 215, 986, *[124, 166, 166] * 2, 150, 190]
        for control, width in zip(self.menus.values(), widths):
            control.layout.width = f"{width}px"  # fixed, so that long names do not rewrap the rows
        return self.menus

    def compute(self) -> None:
        self.code = ""
        sides = [side for side in ("left", "right") if self._offer_settings(side)]
        self.models = [(self.menus[side].value, self._call(side)) for side in sides]
        self.menus["matrices"].disabled = len(sides) == 1
        super().compute()
        points = (self.view, self.X.tobytes(), self.y.tobytes(), self.test.tobytes())
        known = self.results if points == self.fitted_on else {}
        self.results = {repr(c): known.get(repr(c)) or self._fit(c) for _, c in self.models}
        self.fitted_on = points
        self.code = self._script()

    def _offer_settings(self, side: str) -> bool:
        """Fill the side's two menus with its model's hyperparameters. False if it has no model."""
        recipe = RECIPES.get(self.menus[side].value)
        choices = list(recipe.choices.items()) if recipe else []
        for i, (name, values) in zip((1, 2), [*choices, ("", []), ("", [])]):
            offer(self.menus[f"{side}_{i}"], [(_setting(name, value), value) for value in values])
        return recipe is not None

    def _call(self, side: str) -> Call:
        recipe = RECIPES[self.menus[side].value]
        values = (self.menus[f"{side}_{i}"].value for i in (1, 2))
        return recipe.call(**dict(zip(recipe.choices, values)))

    def _fit(self, call: Call) -> Fitted:
        model = call.make().fit(self.X[self.train], self.y[self.train])
        indices = np.arange(len(self.plane.classes))
        if isinstance(model, DecisionTree) and np.array_equal(model.classes_, indices):
            regions: Any = model.leaf_boxes()
        elif hasattr(model, "decision_function") and len(model.classes_) > 1:  # smooth, and quick
            z = model.decision_function(self.plane.grid)
            regions = z if z.ndim == 2 else np.column_stack([-z, z])
        else:
            regions = replace(self.plane, classes=indices, named=False).predict_regions(model)
        return Fitted(regions, model.classes_.tolist(), model.predict(self.X))

    def _script(self) -> str:
        models = "\n".join(f"    {call!r}," for _, call in self.models)
        return SCRIPT.format(points=self.points_code(), models=models)

    def _panels(self) -> tuple[int, int]:
        """How many planes and confusion matrices to show. Two of each would be crowded."""
        if len(self.models) == 1:
            return 1, 1
        return (0, 2) if self.menus["matrices"].value and self.code else (2, 0)

    def background_key(self) -> Any:
        classes, names = tuple(map(str, self.plane.classes)), [name for name, _ in self.models]
        return self.plane.names, self.plane.limits, classes, names, self._panels()

    def background(self, figure: Figure) -> None:
        (n_planes, _), K = self._panels(), len(self.plane.classes)
        panels = figure.subplots(1, 2, width_ratios=[2 if n_planes == 1 else 1, 1])
        self.planes, self.matrix_axes = list(panels[:n_planes]), list(panels[n_planes:])
        shown = replace(
            self.plane, names=(_short(self.plane.names[0]), _short(self.plane.names[1]))
        )
        for plane in self.planes:
            shown.draw_axes(plane, legend=False)
        for matrix in self.matrix_axes:
            _matrix_axes(matrix, K)
        for (name, _), panel in zip(self.models, panels):
            panel.set_title(name)
        if n_planes == 2:
            self.planes[1].set(ylabel="", yticklabels=[])
        keys = [Line2D([], [], ls="", marker=marker(k), color=colour(k), ms=9) for k in range(K)]
        names = [plain(_short(label, 70 // min(K, 5))) for label in self.plane.classes]
        figure.legend(
            keys, names, loc="outside upper center", ncols=5, borderpad=0, handletextpad=0
        )

    def draw(self, step: int) -> None:
        test, K = self.test, len(self.plane.classes)
        results = [self.results[repr(call)] for _, call in self.models]
        for (regions, classes, predicted), plane in zip(results, self.planes):
            if isinstance(regions, Boxes):
                draw_boxes(plane, self.plane, regions)
            else:
                self.plane.draw_regions(plane, regions, classes)
            small, large = (6, 10) if len(self.y) <= 150 else (3.5, 7)
            draw_points(plane, self.X[self.train], self.y[self.train], ms=small, mew=0)
            draw_points(plane, self.X[test], self.y[test], ms=large)
            wrong = test[predicted[test] != self.y[test]]
            draw_rings(plane, self.X[wrong], ms=large + 5, mew=1.3)
        for result, matrix in zip(results, self.matrix_axes):
            counts = confusion_matrix(self.y[test], result.predicted[test], range(K))
            _draw_matrix(matrix, counts.to_numpy())

    def caption(self, step: int) -> str:
        scores = []
        for name, call in self.models:
            right = self.results[repr(call)].predicted == self.y
            held = right[self.test]
            scores.append(
                f"{name} {held.sum()}/{len(held)} = {held.mean():.1%} "
                f"(training {right[self.train].mean():.1%})"
            )
        key = "Large points are the test set, ringed if misclassified."
        if not self._panels()[0]:
            key = "The matrices count the test set."
        return f"Test accuracy: {'; '.join(scores)}.\n{key}{self.note}"


def _setting(name: str, value: Any) -> str:
    return value if isinstance(value, str) else f"{name.removeprefix('min_')} = {value}"


def _short(name: Any, width: int = 24) -> str:
    return clipped(" ".join(str(name).split()), width)


def _matrix_axes(ax: Axes, K: int) -> None:
    """Rows and columns are headed by the classes' markers, which fit where names would not."""
    edge = -0.5 - 0.16 * K
    ax.set(xlim=(edge, K - 0.5), ylim=(K - 0.5, edge), xticks=[], yticks=[], aspect="equal")
    ax.set_frame_on(False)
    ax.set_xlabel("predicted", fontsize=13, labelpad=2)
    ax.xaxis.set_label_position("top")
    ax.set_ylabel("truth", fontsize=13, labelpad=0)
    heads = [[k, edge + 0.08 * K] for k in range(K)]
    draw_points(ax, np.vstack([heads, np.fliplr(heads)]), np.tile(np.arange(K), 2))


def _draw_matrix(ax: Axes, counts: Ints) -> None:
    cells = np.argwhere(counts >= 0)
    shades = [
        tint(k, 0.15 + 0.4 * counts[i, k] / counts.max()) if counts[i, k] else "white"
        for i, k in cells
    ]
    squares = PolyCollection(cells[:, None, ::-1] + CELL, fc=shades, ec="#bbbbbb", clip_on=False)
    ax.add_collection(squares, autolim=False)
    size = 15 if len(counts) <= 5 else 10
    for i, k in np.argwhere(counts):
        ax.text(k, i, str(counts[i, k]), ha="center", va="center", fontsize=size)
