"""The regions of any classifier, refitted as its points are edited."""

from typing import Any

from matplotlib.figure import Figure

from lecture_lib import datasets
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.points import PointScene
from lecture_lib.inputs import Column, Table
from lecture_lib.models.base import fresh_copy
from lecture_lib.models.least_squares import LeastSquares
from lecture_lib.plots.plane import draw_points, draw_rings


class BoundaryScene(PointScene):
    description = "Editable points over the regions that a classifier gives to each class."

    def __init__(self, model: Any, X: Table, y: Column) -> None:
        super().__init__(X, y)
        self.model = fresh_copy(model)

    def compute(self) -> None:
        self.require_classes(1)
        model = fresh_copy(self.model)
        model.fit(self.plane.table(self.X), self.plane.classes[self.y])
        self.regions = self.plane.predict_regions(model)
        self.wrong = self.plane.predict(model, self.X) != self.y

    def background(self, figure: Figure) -> None:
        self.set_plane(figure.subplots())

    def draw(self, step: int) -> None:
        (ax,) = self.planes
        self.plane.draw_regions(ax, self.regions)
        draw_points(ax, self.X, self.y)
        draw_rings(ax, self.X[self.wrong])

    def caption(self, step: int) -> str:
        n, wrong = len(self.y), self.wrong.sum()
        return (
            f"{type(self.model).__name__}: training accuracy = {n - wrong}/{n} "
            f"= {1 - wrong / n:.1%}. Rings mark its mistakes."
        )


def boundary(model: Any = None, X: Table = None, y: Column = None) -> Explorer:
    """Watch any classifier with `fit` and `predict` follow your edits. Copies of it are fitted.

    An error in the model is shown in the widget. If X is a DataFrame, the model is given
    DataFrames.

    Args:
        model: Any classifier; by default, least squares.
        X, y: Two numeric features and their labels.

    Example:
        >>> explorer = ll.explore.boundary(ll.KNearestNeighbors(1), *ll.datasets.moons(40))
        >>> explorer.delete(0)
        >>> explorer.caption
        'KNearestNeighbors: training accuracy = 39/39 = 100.0%. Rings mark its mistakes.'
    """
    if X is None:
        X, y = datasets.moons()
    return Explorer(BoundaryScene(LeastSquares() if model is None else model, X, y))
