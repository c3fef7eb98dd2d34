"""Rosenblatt's perceptron, which learns from its mistakes and from nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lecture_lib.inputs import Column, Floats, Table, check_number
from lecture_lib.models.linear import LinearClassifier, with_ones


def correct_mistakes(
    w: Floats, X: Floats, labels: Floats, eta: float, max_epochs: int
) -> Iterator[tuple[int, int]]:
    """Train w in place, and yield (epoch, row) after each update."""
    rows = list(zip(X, labels.tolist()))  # each row x, with its label t = −1 or +1
    for epoch in range(1, max_epochs + 1):
        mistakes = 0
        for i, (x, t) in enumerate(rows):
            if t * w.dot(x) <= 0:  # t·z ≤ 0: a mistake
                w += eta * t * x
                mistakes += 1
                yield epoch, i
        if mistakes == 0:
            return


class PerceptronUpdate(NamedTuple):
    epoch: int  # which pass through the rows, from 1
    row: int  # the position of the mistaken row
    w: Floats  # the weights after the update, intercept first
    unit: int = 0  # with K classes, whose perceptron this is


@dataclass(eq=False)
class Perceptron(LinearClassifier):
    """Starts at w = 0, visits the rows in order, and on each mistake sets w ← w + η·t·x.

    The label t is −1 or +1, and a score of 0 is a mistake. It stops after an epoch with no mistake.
    If no line separates the classes that never happens: it stops at `max_epochs`, wherever it is,
    and does not warn. K classes get K perceptrons, one-vs-rest. The weights equal those of
    scikit-learn's `Perceptron(shuffle=False, tol=None)`. There are no probabilities.

    Args:
        learning_rate: η. It only scales the weights, unless rounding tips a score of 0.
        max_epochs: The most passes through the training set.

    Attributes:
        weights_: The intercept w₀ and then w₁ … w_d; a row a class if there are more than two.
        converged_: Whether the final weights make no mistake on the training set.
        n_updates_: How many mistakes were corrected.

    Example:
        >>> X, t = [[1, 2], [3, -1], [-1, -2], [2, 1]], [1, -1, -1, 1]
        >>> model = ll.Perceptron().fit(X, t)
        >>> model.weights_.tolist(), model.n_updates_, model.converged_
        ([1.0, 0.0, 4.0], 3, True)
    """

    learning_rate: float = 1.0
    max_epochs: int = 100

    def fit(self, X: Table, y: Column) -> Self:
        for _ in self.steps(X, y):  # the training happens in steps: run it to its end
            pass
        return self

    def steps(self, X: Table, y: Column) -> Iterator[PerceptronUpdate]:
        """Each update as `(epoch, row, w, unit)`. The model holds the weights last yielded."""
        check_number("learning_rate", self.learning_rate, 1e-12, 1e12)
        check_number("max_epochs", self.max_epochs, 1, whole=True)
        X, y = self._read_targets(X, y)
        X = with_ones(X)
        # Two classes need one perceptron, and K classes need K. Each has a row of T and of W.
        T = np.atleast_2d(2 * y.T - 1)  # the labels: 0 becomes −1, and 1 stays +1
        W = np.zeros((len(T), X.shape[1]))
        self.weights_ = W[0] if y.ndim == 1 else W  # not a copy, so it follows every update
        self.n_updates_, self.converged_ = 0, False
        for unit, (w, labels) in enumerate(zip(W, T)):
            for epoch, row in correct_mistakes(w, X, labels, self.learning_rate, self.max_epochs):
                self.n_updates_ += 1
                yield PerceptronUpdate(epoch, row, w.copy(), unit)
        Z = W @ X.T  # each perceptron's score for each row
        self.converged_ = bool((T * Z > 0).all())
