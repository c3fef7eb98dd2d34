"""Classification as regression: fit a line to labels coded 0 and 1."""

from dataclasses import dataclass
from typing import Self

from lecture_lib.inputs import Column, Floats, Table
from lecture_lib.models.linear import (
    LinearClassifier,
    centre,
    solve_minimum_norm,
    uncentre,
    with_ones,
)


@dataclass(eq=False)
class LeastSquares(LinearClassifier):
    """Minimises E = Σ (y − wᵀx)², with the labels coded 0 and 1. It has no hyperparameters.

    Two classes are cut at 0.5, so `decision_function` is the fitted value − 0.5. K classes are
    coded one-hot (one-of-K), and the largest fitted value wins. There are no probabilities.
    Redundant columns get the minimum-norm weights, measured with the columns scaled alike.

    Attributes:
        weights_: The intercept w₀ and then w₁ … w_d; a row a class if there are more than two.

    Example:
        >>> model = ll.LeastSquares().fit([[1], [2], [4], [5]], ["no", "no", "yes", "yes"])
        >>> model.weights_.round(2).tolist()
        [-0.4, 0.3]
        >>> model.predict([[2.9], [3.1]]).tolist()
        ['no', 'yes']
    """

    threshold = 0.5

    def fit(self, X: Table, y: Column) -> Self:
        X, y = self._read_targets(X, y)
        X, means = centre(X)
        X = with_ones(X)
        w = solve_minimum_norm(X.T @ X, X.T @ y)  # the normal equations, XᵀX w = Xᵀy
        self.weights_ = uncentre(w, means).T  # with K classes, w has a column for each
        return self

    def fitted_values(self, X: Table) -> Floats:
        """wᵀx for each row. These are not probabilities: they stray below 0 and above 1."""
        return self._scores(X)
