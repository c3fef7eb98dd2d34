"""The curves of the linear models show what the models do."""

import numpy as np
from numpy.testing import assert_allclose

import lecture_lib as ll


def test_fitted_curve_draws_the_model():
    X, y = ll.datasets.twenty_gentoos()
    x, heights = ll.plots.fitted_curve(ll.LeastSquares().fit(X, y), X, y).lines[0].get_data()
    assert_allclose(heights, np.polyval(np.polyfit(X.body_mass_kg, y == "male", 1), x))
    model = ll.LogisticRegression(l2=1).fit(X, y)
    x, heights = ll.plots.fitted_curve(model, X, y).lines[0].get_data()
    assert_allclose(np.log(heights / (1 - heights)), model.intercept_ + model.coef_[0] * x)


def test_perceptron_progress_counts_the_wrong_rows():
    wrong = ll.plots.perceptron_progress(*ll.datasets.adelie_or_gentoo()).lines[0].get_ydata()
    assert list(wrong) == [123, 151] * 9 + [4, 151, 5, 123, 0]
