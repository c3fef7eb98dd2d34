"""What chapter 07's figures show is right."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lecture_lib as ll
from lecture_lib.models.neighbors import POWERS, KNearestNeighbors
from lecture_lib.plots.ch07_neighbors import unit_circle

PLAIN = {
    "euclidean": lambda steps: np.sqrt(sum(steps.T**2)),
    "manhattan": lambda steps: sum(np.abs(steps.T)),
    "chebyshev": lambda steps: np.abs(steps).max(axis=1),
    "hamming": lambda steps: (steps != 0).sum(axis=1),
}


@pytest.mark.parametrize("distance", POWERS)
def test_unit_circle(distance):
    assert_allclose(PLAIN[distance](unit_circle(distance)), 1)


def test_digits_are_shown_beside_their_own_neighbours():
    X, y = ll.datasets.load("digits")
    ax = ll.plots.digit_neighbors(KNearestNeighbors(3).fit(X[1:], y[1:]), X[:1])
    nearest = 1 + PLAIN["euclidean"]((X[1:] - X.iloc[0]).to_numpy()).argsort()[:3]
    assert_array_equal([image.get_array().ravel() for image in ax.images], X.iloc[[0, *nearest]])
    plt.close("all")
