"""The playground as its user meets it: an explorer that can show its own Python."""

from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from lecture_lib.explore.ch11_playground.scene import PlaygroundScene
from lecture_lib.explore.engine import Explorer
from lecture_lib.inputs import Column, Table


class Listing(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("listing.js").read_text(encoding="utf-8")
    code = traitlets.Unicode().tag(sync=True)


class Playground(Explorer):
    """An explorer that can show, in place of its picture, the Python that reproduces it."""

    scene: PlaygroundScene
    children: tuple[widgets.Widget, ...]

    def __init__(self, scene: PlaygroundScene) -> None:
        super().__init__(scene)
        self.listing = Listing(layout={"display": "none"})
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
        self.listing.code = self.code if self.controls["python"].value else ""
        self.listing.layout.display = None if self.listing.code else "none"
        self.view.layout.display = "none" if self.listing.code else None


def playground(X: Table = None, y: Column = None) -> Explorer:
    """Try one or two models on any two features of a built-in, uploaded, given or drawn table.

    It takes two numeric features and 2 to 10 classes. It leaves out rows with missing values,
    keeps the 10 commonest of more classes, and samples 1,000 rows of a larger table; the caption
    says so. Id, index and constant columns come last in the menus.

    30% of the rows are held out as the test set, and no edit changes a row's side. A point added
    to a table joins the training set; of drawn points, 30% of each class are held out.
    The result's `.code` is Python that repeats the view and its scores.

    An upload of up to 50 MB is saved in the working directory, which is the notebook's folder. If
    its name is taken by a different file, it gets a number. What `datasets.read_table` asks about
    it is answered in the `answer` menu. A drawing is saved there too, as `playground drawing.csv`;
    Reset clears it. A later playground in that folder lists the uploads, with their answers, and
    opens on the upload or drawing last seen. It notes these in the hidden file `.playground.json`.

    The controls are `source`, `answer`, `target`, `across`, `up`; the models `left` and `right`,
    with their hyperparameters `left_1`, `left_2`, `right_1`, `right_2`; and `python`. One model
    stands beside its confusion matrix. With two, `matrices` shows theirs in place of the regions.

    Args:
        X, y: A table to start on, and its labels. `.code` calls them `X` and `y`.

    Example:
        >>> play = ll.explore.playground().set(source="moons", left="k-NN", right="none")
        >>> "ll.KNearestNeighbors(k=5, weights='uniform')" in play.code
        True
    """
    return Playground(PlaygroundScene(X, y))
