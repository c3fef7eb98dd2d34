"""Least squares and the perceptron, and what all three linear models promise."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

import lecture_lib as ll
from lecture_lib.inputs import InputError
from tests.support import passes_sklearn_checks

every_model = pytest.mark.parametrize(
    "make",
    [ll.LeastSquares, ll.Perceptron, lambda: ll.LogisticRegression(l2=1)],
    ids=["least_squares", "perceptron", "logistic"],
)


def clouds(seed, classes, n=120, d=4):
    rng = np.random.default_rng(seed)
    y = rng.permutation(n) % classes
    return rng.normal(size=(n, d)) + rng.normal(size=(classes, d))[y], y


@every_model
def test_sklearn_checks(make):
    passes_sklearn_checks(make())


@every_model
@pytest.mark.parametrize("classes", [2, 4])
def test_label_names_and_column_order_do_not_matter(make, classes):
    X, y = clouds(0, classes)
    names, table = np.array(["z", "y", "x", "w"]), pd.DataFrame(X, index=np.arange(120)[::-1])
    renamed = make().fit(table[[2, 0, 3, 1]], names[y])
    assert_array_equal(renamed.predict(table), names[make().fit(X, y).predict(X)])


@pytest.mark.parametrize("make", [ll.LeastSquares, ll.LogisticRegression])
@pytest.mark.parametrize("classes", [2, 4])
def test_row_order_units_and_useless_columns_do_not_matter(make, classes):
    X, y = clouds(1, classes)
    X[:, 3] = X[:, 3] > np.median(X[:, 3])
    X[:8, 3], y[:8] = np.arange(8) // 4, np.arange(8) % classes  # every class, at both values
    rows = np.random.default_rng(0).permutation(len(y))
    extra = [np.zeros(120), np.full(120, 0.1), X[:, 0], 1 - X[:, 3], X[:, 1] - 3 * X[:, 2]]
    messy = np.column_stack([X * [1e-6, 1, 1e6, 1] + [0, 1e8, 0, 0], *extra])
    scores = make().fit(messy[rows], y[rows]).decision_function(messy)
    assert_allclose(scores, make().fit(X, y).decision_function(X), atol=1e-4)


@every_model
def test_one_class_or_one_row_predicts_that_class(make):
    assert make().fit([[1], [2]], ["a", "a"]).predict([[-9], [9]]).tolist() == ["a", "a"]
    assert make().fit([[0, 0]], [7]).predict([[3, 4]]).tolist() == [7]


@every_model
def test_bad_input_is_named_and_good_input_is_untouched(make):
    X, y = clouds(2, 2)
    X.flags.writeable = y.flags.writeable = False
    assert make().fit(X, y).coef_.shape == (1, 4)
    with pytest.raises(InputError, match="too large"):
        make().fit(X * 1e200, y)
    with pytest.raises(InputError, match="OneHot"):
        make().fit([["red"], ["blue"]], [0, 1])
    with pytest.raises(InputError, match="not fitted"):
        make().predict(X)


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("n", [5, 120], ids=["wide", "tall"])
def test_least_squares_is_regression_on_zeros_and_ones(classes, n):
    X, y = clouds(3, classes, n=n, d=8)
    targets = y if classes == 2 else np.eye(classes)[y]
    fitted = linear_model.LinearRegression().fit(X, targets).predict(X)
    model = ll.LeastSquares().fit(X, y)
    assert_allclose(model.fitted_values(X), fitted, atol=1e-9)
    assert_allclose((X @ model.coef_.T + model.intercept_).squeeze(), fitted, atol=1e-9)
    assert_array_equal(model.predict(X), fitted > 0.5 if classes == 2 else fitted.argmax(axis=1))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_perceptron_makes_scikit_learns_updates(classes, seed):
    X, y = clouds(seed, classes, n=700, d=3 + 6 * seed)  # from noisy to separable
    ours = ll.Perceptron(learning_rate=0.5, max_epochs=7).fit(X, y)
    theirs = linear_model.Perceptron(eta0=0.5, max_iter=7, tol=None, shuffle=False).fit(X, y)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-9)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-9)


def test_each_perceptron_step_mends_a_mistake_and_the_last_is_the_fit():
    X, y = clouds(4, 2)
    w, steps = np.zeros(5), list(ll.Perceptron(max_epochs=3).steps(X, y))
    for step in steps:
        move = (2 * y[step.row] - 1) * np.r_[1, X[step.row]]
        assert w @ move <= 0
        assert_allclose(step.w, w + move)
        w = step.w
    model = ll.Perceptron(max_epochs=3).fit(X, y)
    assert_array_equal(model.weights_, w)
    assert model.n_updates_ == len(steps) > 3


@pytest.mark.parametrize("seed", range(5))
def test_perceptron_keeps_within_novikoffs_bound(seed):
    rng = np.random.default_rng(seed)
    rows, u = np.c_[np.ones(600), rng.normal(size=(600, 3))], rng.normal(size=4) * [0.2, 1, 1, 1]
    margins = rows @ u / np.linalg.norm(u)
    rows, y = rows[abs(margins) > 0.2], margins[abs(margins) > 0.2] > 0
    model = ll.Perceptron().fit(rows[:, 1:], y)
    assert model.converged_ and model.score(rows[:, 1:], y) == 1
    assert model.n_updates_ <= (rows**2).sum(axis=1).max() / 0.2**2


def test_perceptron_stops_on_rows_that_contradict_each_other():
    model = ll.Perceptron(max_epochs=9).fit([[1], [1]], ["a", "b"])
    assert (model.converged_, model.n_updates_) == (False, 18)


@pytest.mark.parametrize("setting", [{"learning_rate": 0}, {"max_epochs": 0}, {"max_epochs": 2.5}])
def test_perceptron_refuses_bad_settings(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        ll.Perceptron(**setting).fit([[0], [1]], [0, 1])
