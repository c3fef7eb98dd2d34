"""What the linear models share: a score z = wᵀx, and a safe way to solve for weights."""

from typing import ClassVar

import numpy as np
from scipy.linalg import lstsq

from lecture_lib.inputs import Column, Floats, InputError, Labels, Table
from lecture_lib.models.base import Classifier

FLAT = 1e-13  # a curvature this small, beside the largest, is only rounding error


class LinearClassifier(Classifier):
    """A model that classifies by the score z = wᵀx, where x₀ = 1.

    Two classes share one score, which is high for the second of `classes_`. K classes have a score
    each, and the highest wins. A model that was fitted on one class predicts that class.
    Values beyond 1e100 are refused.

    Attributes:
        weights_: The weights, intercept first: (d + 1,) for two classes, otherwise (K, d + 1).
    """

    threshold: ClassVar[float] = 0  # the score at the boundary between two classes
    weights_: Floats

    @property
    def coef_(self) -> Floats:
        """w₁ … w_d, as scikit-learn gives them: a row for each score."""
        return np.atleast_2d(self.weights_)[:, 1:]

    @property
    def intercept_(self) -> Floats:
        """w₀ of each score."""
        return np.atleast_2d(self.weights_)[:, 0]

    def decision_function(self, X: Table) -> Floats:
        """For two classes, (n,): the score minus the threshold. For K, the (n, K) scores."""
        z = self._scores(X)
        return z - self.threshold if z.ndim == 1 else z

    def predict(self, X: Table) -> Labels:
        z = self.decision_function(X)
        if z.ndim == 1:  # two classes
            return self.classes_[(z > 0).astype(int)]
        return self.classes_[z.argmax(axis=1)]

    def _scores(self, X: Table) -> Floats:
        X, w = self._read(X), self.weights_.T  # with K classes, w has a column for each
        return w[0] + X @ w[1:]

    def _read_targets(self, X: Table, y: Column) -> tuple[Floats, Floats]:
        """X, and y as 0 and 1: (n,) for two classes, otherwise one-hot, (n, K)."""
        X, y = self._read_training(X, y)
        if X.max() > 1e100 or X.min() < -1e100:
            raise InputError("X holds numbers too large to square. Divide them by a power of ten.")
        K = len(self.classes_)
        if K == 2:
            return X, y.astype(float)
        return X, np.eye(K)[y]  # row c of the identity matrix is the one-hot code of class c


def with_ones(X: Floats) -> Floats:
    """X with the constant feature x₀ = 1 in front, whose weight is the intercept."""
    return np.column_stack([np.ones(len(X)), X])


def centre(X: Floats) -> tuple[Floats, Floats]:
    """X less its column means, and those means.

    A column far from zero, such as a date, is nearly a copy of x₀. Centring keeps them apart.
    """
    means = X[0] + (X - X[0]).mean(axis=0)  # X.mean(axis=0), but exact for a constant column
    return X - means, means


def uncentre(w: Floats, means: Floats) -> Floats:
    """Weights that give raw rows the scores which w gives to centred rows.

    w₀ + wᵀ(x − means) = (w₀ − wᵀmeans) + wᵀx, so only the intercept changes.
    """
    w = w.copy()
    w[0] -= means @ w[1:]
    return w


def solve_minimum_norm(A: Floats, b: Floats) -> Floats:
    """The v for which A v = b, where A is XᵀX or XᵀDX.

    A constant or repeated column of X makes A singular, and there are then many solutions.
    `lstsq` gives the shortest, measured with the columns of X scaled alike: it solves
    (S A S) u = S b, where S is a diagonal matrix of scale factors, and then v = S u.
    """
    S = unit_scale(A)[:, None]  # only the diagonal, as a column
    B = b.reshape(len(A), -1)  # one column, or one for each class
    u = lstsq(S * A * S.T, S * B, cond=FLAT, lapack_driver="gelsy")[0]  # gelsy is a quick method
    return (S * u).reshape(b.shape)


def unit_scale(A: Floats) -> Floats:
    """Factors for A's rows and columns that make its diagonal 1, so that units do not matter."""
    return 1 / np.sqrt(np.where(A.diagonal() > 0, A.diagonal(), np.inf))  # 0 for a column of zeros
