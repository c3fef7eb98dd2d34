"""The playground: any model on a built-in table, an uploaded file or points drawn by hand."""

import html
from dataclasses import replace
from typing import Any, NamedTuple

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lecture_lib.explore.ch11_playground import tables
from lecture_lib.explore.ch11_playground.model_menu import RECIPES, Call
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import PointScene
from lecture_lib.explore.scene import menu, toggle
from lecture_lib.inputs import Column, InputError, Ints, Table
from lecture_lib.metrics import confusion_matrix
from lecture_lib.models.trees.boxes import Boxes
from lecture_lib.models.trees.decision_tree import DecisionTree
from lecture_lib.plots.plane import Plane, draw_points, draw_rings
from lecture_lib.plots.style import colour, marker, plain, tint
from lecture_lib.plots.trees import draw_boxes
from lecture_lib.validation import holdout

DRAWN, GIVEN, UPLOADED, NO_MODEL = "draw your own", "your table", "your file", "none"
BLANK = Plane(("x1", "x2"), np.array(["A", "B", "C"], dtype=object), ((0, 10), (0, 10)))
LISTING = "font-size: 15px; line-height: 1.4; max-height: 440px; overflow: auto; margin: 8px 0"
CELL = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])

SCRIPT = """\
import pandas as pd
import lecture_lib as ll

{points}
X_train, X_test, y_train, y_test = ll.validation.split(points, labels)
for model in [
{models}
]:
    model.fit(X_train, y_train)
    ll.plots.boundary(model, points, labels)
    print(ll.metrics.confusion_matrix(y_test, model.predict(X_test)))
    print("held-out accuracy:", model.score(X_test, y_test))"""


class Result(NamedTuple):
    regions: Any  # a tree's boxes, scores for `classes` on the grid, or class indices
    classes: list[int]
    predicted: Ints  # for every point, held out or not


class PlaygroundScene(PointScene):
    description = (
        "The regions of one or two models over the chosen points, "
        "each beside its confusion matrix on the held-out rows."
    )
    height = 3.7

    def __init__(self, X: Table = None, y: Column = None) -> None:
        self.origins = {} if X is None else {GIVEN: tables.given(X, y)}
        self.file: Any = None  # the upload that was last read
        self.origin: Any = None  # the table whose columns are in the menus
        self.view: Any = None  # that table with the chosen columns
        self.edits: dict[Any, Any] = {}  # each view's edited points, kept for coming back to it
        self.results: dict[str, Result] = {}
        self.fitted_on: Any = None
        self.planes = []
        self._load_blank()

    def controls(self) -> dict[str, widgets.Widget]:
        self.menus = {
            "source": menu("data", [*self.origins, *tables.BUNDLED, *tables.GENERATED, DRAWN]),
            "upload": widgets.FileUpload(tooltip="Your own table, up to 50 MB"),
            "target": menu("target", []),
            "across": menu("x", []),
            "up": menu("y", []),
        }
        for side, names, first in [("left", [], "logistic"), ("right", [NO_MODEL], "tree")]:
            self.menus[side] = menu("", [*RECIPES, *names], first)
            self.menus |= {f"{side}_{i}": menu("", []) for i in (1, 2)}
        widths = [190, 130, 180, 215, 215, *[124, 166, 166] * 2]
        for control, width in zip(self.menus.values(), widths):
            control.layout.width = f"{width}px"  # fixed, so that long names do not rewrap the rows
        self.menus |= super().controls() | {"python": toggle("show the Python")}
        self.menus["new_class"].layout.width = "190px"
        return self.menus

    def compute(self) -> None:
        self.code = ""
        sides = [side for side in ("left", "right") if self._offer_settings(side)]
        self.models = [(self.menus[side].value, self._call(side)) for side in sides]
        self._choose_points()
        if len(self.y) < 4 or len(np.unique(self.y)) < 2:
            raise InputError(
                "This needs 4 points, of 2 classes or more. Set the pointer to add, and click."
            )
        [(self.train, self.test)] = holdout(self.y)
        points = (self.view, self.X.tobytes(), self.y.tobytes())
        known = self.results if points == self.fitted_on else {}
        self.results = {repr(c): known.get(repr(c)) or self._fit(c) for _, c in self.models}
        self.fitted_on = points
        self.code = self._script()

    def _offer_settings(self, side: str) -> bool:
        """Fill the side's two menus with its model's settings. False if it has no model."""
        recipe = RECIPES.get(self.menus[side].value)
        choices = list(recipe.choices.items()) if recipe else []
        for i, (name, values) in zip((1, 2), [*choices, ("", []), ("", [])]):
            _offer(self.menus[f"{side}_{i}"], [(_setting(name, value), value) for value in values])
        return recipe is not None

    def _call(self, side: str) -> Call:
        recipe = RECIPES[self.menus[side].value]
        values = (self.menus[f"{side}_{i}"].value for i in (1, 2))
        return recipe.call(**dict(zip(recipe.choices, values)))

    def _choose_points(self) -> None:
        """Load the columns that the menus name, or an empty plane if they cannot be shown."""
        if self.view is not None and (self.history or self.view in self.edits):
            self.edits[self.view] = self.X, self.y, self.ids, self.history
        origin = None
        try:
            origin = self._choose_origin()
            view = (origin, *self._choose_columns(origin))
            if view != self.view:
                self._load(*view)
                if view in self.edits:
                    self.X, self.y, self.ids, self.history = self.edits[view]
                self.view = view
        except Exception:
            self._choose_columns(origin)  # an unreadable file empties the menus
            self._load_blank()
            self.view = None
            raise
        finally:
            _offer(self.menus["new_class"], [(str(c), k) for k, c in enumerate(self.plane.classes)])
            self.new_class = self.menus["new_class"].value

    def _choose_origin(self) -> tables.Origin | None:
        source, upload = self.menus["source"], self.menus["upload"]
        if upload.value:
            [self.file], upload.value = upload.value, ()  # so the same file can be sent again
            self.origins.pop(UPLOADED, None)
            source.options = list(dict.fromkeys([UPLOADED, *source.options]))
            source.value = UPLOADED
        name = source.value
        if name == UPLOADED and name not in self.origins:
            self.origins[name] = tables.uploaded(self.file["name"], bytes(self.file["content"]))
        elif name != DRAWN and name not in self.origins:
            self.origins[name] = tables.built_in(name)
        return self.origins.get(name)

    def _choose_columns(self, origin: tables.Origin | None) -> list[Any]:
        """The target and two features. Each menu offers what those before it have left."""
        chosen: list[Any] = []
        for name in ("target", "across", "up"):
            columns = [] if origin is None else origin.numeric if chosen else origin.targets
            options = [(str(column), column) for column in columns if column not in chosen]
            _offer(self.menus[name], options, keep=origin is self.origin)
            chosen.append(self.menus[name].value)
        self.origin = origin
        return chosen

    def _load(self, origin: tables.Origin | None, target: Any, across: Any, up: Any) -> None:
        if origin is None:
            self._load_blank()
            self.tool = self.menus["tool"].value = "add"
        else:
            X, y, self.points_code, self.note = origin.points(across, up, target)
            self.load(X, y)

    def _load_blank(self) -> None:
        self.load([[0, 0]], ["A"])
        self.plane, self.X, self.y = BLANK, np.empty((0, 2)), np.empty(0, int)
        self.ids = self.y
        self.original, self.note = (self.X, self.y, self.ids), ""

    def _fit(self, call: Call) -> Result:
        model = call.make().fit(self.X[self.train], self.y[self.train])
        indices = np.arange(len(self.plane.classes))
        if isinstance(model, DecisionTree) and np.array_equal(model.classes_, indices):
            regions: Any = model.leaf_boxes()
        elif hasattr(model, "decision_function") and len(model.classes_) > 1:  # smooth, and quick
            z = model.decision_function(self.plane.grid)
            regions = z if z.ndim == 2 else np.column_stack([-z, z])
        else:
            regions = replace(self.plane, classes=indices, named=False).predict_regions(model)
        return Result(regions, model.classes_.tolist(), model.predict(self.X))

    def _script(self) -> str:
        if self.X is self.original[0] and self.y is self.original[1]:
            points = self.points_code
        else:
            columns = dict(zip(self.plane.names, self.X.T.tolist()))
            labels = self.plane.classes[self.y].tolist()
            points = f"points = pd.DataFrame({columns!r})\nlabels = {labels!r}"
        models = "\n".join(f"    {call!r}," for _, call in self.models)
        return SCRIPT.format(points=points, models=models)

    def background_key(self) -> Any:
        classes = tuple(map(str, self.plane.classes))
        return self.plane.names, self.plane.limits, classes, [name for name, _ in self.models]

    def background(self, figure: Figure) -> None:
        count, K = len(self.models), len(self.plane.classes)
        panels = figure.subplots(1, 2 * count, width_ratios=[2, 1] * count)
        self.planes, self.matrices = list(panels[::2]), list(panels[1::2])
        shown = replace(
            self.plane, names=(_short(self.plane.names[0]), _short(self.plane.names[1]))
        )
        for (name, _), plane, matrix in zip(self.models, self.planes, self.matrices):
            shown.draw_axes(plane, legend=False)
            plane.locator_params(nbins=4)
            plane.set_title(name)
            _matrix_axes(matrix, K)
        if count == 2:
            self.planes[1].set(ylabel="", yticklabels=[])
        keys = [Line2D([], [], ls="", marker=marker(k), color=colour(k), ms=9) for k in range(K)]
        names = [plain(_short(label, 70 // min(K, 5))) for label in self.plane.classes]
        figure.legend(
            keys, names, loc="outside upper center", ncols=5, borderpad=0, handletextpad=0
        )

    def draw(self, step: int) -> None:
        test, K = self.test, len(self.plane.classes)
        for (_, call), plane, matrix in zip(self.models, self.planes, self.matrices):
            regions, classes, predicted = self.results[repr(call)]
            if isinstance(regions, Boxes):
                draw_boxes(plane, self.plane, regions)
            else:
                self.plane.draw_regions(plane, regions, classes)
            draw_points(plane, self.X[self.train], self.y[self.train], ms=5, mew=0)
            draw_points(plane, self.X[test], self.y[test], ms=8)
            draw_rings(plane, self.X[test[predicted[test] != self.y[test]]], ms=13, mew=1.3)
            counts = confusion_matrix(self.y[test], predicted[test], range(K)).to_numpy()
            _draw_matrix(matrix, counts, numbered=K * len(self.models) <= 10)

    def caption(self, step: int) -> str:
        scores = []
        for name, call in self.models:
            right = self.results[repr(call)].predicted == self.y
            held = right[self.test]
            scores.append(
                f"{name} {held.sum()}/{len(held)} = {held.mean():.1%} "
                f"(training {right[self.train].mean():.1%})"
            )
        return (
            f"Held out: {'; '.join(scores)}.\n"
            f"Large points are held out, and ringed if wrong.{self.note}"
        )


def _offer(control: widgets.Dropdown, options: list[tuple[str, Any]], keep: bool = True) -> None:
    """Change a menu's options, keeping its choice if that is still among them."""
    if list(control.options) != options or not keep:
        texts, chosen = [text for text, _ in options], control.label
        control.options = options
        control.index = texts.index(chosen) if keep and chosen in texts else 0 if texts else None
    control.disabled = not options


def _setting(name: str, value: Any) -> str:
    return value if isinstance(value, str) else f"{name.removeprefix('min_')} = {value}"


def _short(name: Any, width: int = 24) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= width else text[: width - 1] + "…"


def _matrix_axes(ax: Axes, K: int) -> None:
    """Rows and columns are headed by the classes' markers, which fit where names would not."""
    edge = -0.5 - 0.16 * K
    ax.set(xlim=(edge, K - 0.5), ylim=(K - 0.5, edge), xticks=[], yticks=[], aspect="equal")
    ax.set_frame_on(False)
    ax.set_title("predicted", fontsize=13, pad=2)
    ax.set_ylabel("truth", fontsize=13, labelpad=0)
    heads = [[k, edge + 0.08 * K] for k in range(K)]
    draw_points(ax, np.vstack([heads, np.fliplr(heads)]), np.tile(np.arange(K), 2))


def _draw_matrix(ax: Axes, counts: Ints, numbered: bool) -> None:
    cells = np.argwhere(counts >= 0)
    shades = [
        tint(k, 0.15 + 0.4 * counts[i, k] / counts.max()) if counts[i, k] else "white"
        for i, k in cells
    ]
    squares = PolyCollection(cells[:, None, ::-1] + CELL, fc=shades, ec="#bbbbbb", clip_on=False)
    ax.add_collection(squares, autolim=False)
    for i, k in np.argwhere(counts) if numbered else []:
        ax.text(k, i, str(counts[i, k]), ha="center", va="center", fontsize=12)


class Playground(Explorer):
    """An explorer that can show, in place of its picture, the Python that reproduces it."""

    scene: PlaygroundScene
    children: tuple[widgets.Widget, ...]

    def __init__(self, scene: PlaygroundScene) -> None:
        super().__init__(scene)
        self.listing = widgets.HTML(layout={"display": "none", "max_width": "1000px"})
        self.children = (*self.children, self.listing)
        self.view.observe(self._show_code, "frame")

    @property
    def code(self) -> str:
        """A few lines that fit and score the same models on the same rows."""
        return self.scene.code

    def set(self, **settings: Any) -> Explorer:
        """Work the controls in the order given, since one menu decides what the next offers."""
        for name, value in settings.items():
            super().set(**{name: value})
        return self if settings else super().set()

    def _show_code(self, _change: Any) -> None:
        shown = self.controls["python"].value and self.code
        self.listing.value = (
            f'<pre style="{LISTING}">{html.escape(self.code)}</pre>' if shown else ""
        )
        self.listing.layout.display = None if shown else "none"
        self.view.layout.display = "none" if shown else None


def playground(X: Table = None, y: Column = None) -> Explorer:
    """Try one or two models on any two features. `.code` is the Python that repeats the view."""
    return Playground(PlaygroundScene(X, y))
