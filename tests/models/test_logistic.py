"""Logistic regression against R, statsmodels, scikit-learn and finite differences."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from scipy.special import softmax
from sklearn import linear_model

import lecture_lib as ll
from lecture_lib.inputs import InputError
from lecture_lib.models.likelihood import Likelihood
from lecture_lib.models.logistic import ConvergenceWarning
from lecture_lib.models.softmax import SoftmaxLikelihood
from tests.support import REFERENCE, passes_sklearn_checks

pytestmark = pytest.mark.filterwarnings("error")


def reference_table(fit):
    """The complete rows of the columns in an R formula, with text coded as R codes it."""
    X, y = ll.datasets.load(fit["data"].removesuffix(".csv"))
    X = X[fit["formula"].split(" ~ ")[1].split(" + ")].dropna()
    return pd.get_dummies(X, prefix_sep="", drop_first=True, dtype=float), y[X.index]


@pytest.mark.parametrize("name", REFERENCE["logistic"]["fits"])
def test_matches_glm_on_unscaled_columns(name):
    fit = REFERENCE["logistic"]["fits"][name]
    X, y = reference_table(fit)
    model = ll.LogisticRegression()
    *_, last = model.steps(X, y)
    assert_allclose(last.w, [fit["coef"][c] for c in ["(Intercept)", *X]], rtol=0, atol=1e-6)
    assert_allclose(last.J, fit["loglik"], rtol=0, atol=1e-8)
    assert model.converged_ and last.iteration < 10
    assert_array_equal(ll.LogisticRegression().fit(X, y).weights_, last.w)


@pytest.mark.parametrize("name", REFERENCE["multinomial"]["fits"])
def test_softmax_matches_statsmodels(name):
    fit = REFERENCE["multinomial"]["fits"][name]
    model = ll.LogisticRegression().fit(*reference_table(fit))
    expected = [list(row.values()) for row in fit["statsmodels_MNLogit"]["coef"].values()]
    assert_allclose(model.weights_[1:] - model.weights_[0], expected, rtol=1e-5)
    assert_allclose(model.weights_.sum(axis=0), 0, atol=1e-9)


@pytest.mark.parametrize("classes", [2, 3, 10])
@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_penalised_fit_matches_scikit_learn(classes, solver):
    X, y = ll.datasets.blobs(150, classes)
    ours = ll.LogisticRegression(solver, l2=2).fit(X, y)
    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10)
    theirs.fit(X, y, sample_weight=1 / 2)  # against rows of weight 1/λ, its l2=1 acts as l2=λ
    slack = 1e-5 if solver == "newton" else 1e-3
    assert_allclose(ours.coef_, theirs.coef_, atol=slack)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=slack)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=slack)
    assert_allclose(ours.predict_proba(X * 1e4).sum(axis=1), 1)


def test_softmax_on_raw_digits_reaches_scikit_learns_optimum():
    X, y = (part[:300] for part in ll.datasets.load("digits"))
    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-10).fit(X, y)
    assert_allclose(ll.LogisticRegression(l2=1).fit(X, y).coef_, theirs.coef_, atol=1e-4)


@pytest.mark.parametrize("classes", [2, 4])
def test_derivatives_match_finite_differences(classes):
    rng = np.random.default_rng(0)
    X, y, l2 = rng.normal(size=(30, 3)), np.arange(30) % classes, np.array([0, 0.7, 0.7])
    if classes == 2:
        here = Likelihood(X, y, rng.normal(size=3), l2)
    else:
        here = SoftmaxLikelihood(X, np.eye(classes)[y], rng.normal(size=(3, classes)), l2[:, None])
    for j, nudge in enumerate(1e-5 * np.eye(here.w.size).reshape(-1, *here.w.shape)):
        up, down = here.after(nudge), here.after(-nudge)
        assert_allclose(here.gradient.flat[j], (up.J - down.J) / 2e-5, atol=1e-6)
        bend = here.hessian[j] if classes == 2 else -here.curvature_times(nudge / 1e-5)
        assert_allclose(bend, (up.gradient - down.gradient) / 2e-5, atol=1e-6)


def test_every_step_is_the_textbook_newton_step():
    X, y = reference_table(REFERENCE["logistic"]["fits"]["titanic"])
    _, *steps = ll.LogisticRegression().steps(X, y)
    X, y, w = np.c_[np.ones(len(X)), X], (y == y.max()).to_numpy(), np.zeros(X.shape[1] + 1)
    for step in steps:
        p = 1 / (1 + np.exp(-X @ w))
        w = w + np.linalg.solve(X.T * (p * (1 - p)) @ X, X.T @ (y - p))
        assert_allclose(step.w, w, rtol=0, atol=1e-7)


def test_a_softmax_step_solves_newtons_equations_whatever_the_units():
    rng = np.random.default_rng(0)
    X, y = np.c_[np.ones(60), rng.normal(size=(60, 3))], np.eye(4)[np.arange(60) % 4]
    w, units = rng.normal(size=(4, 4)), np.array([1, 1e-6, 1, 1e6])
    p = softmax(X @ w, axis=1)
    curvature = sum(np.kron(np.outer(x, x), np.diag(q) - np.outer(q, q)) for x, q in zip(X, p))
    expected = np.linalg.pinv(curvature, 1e-10) @ (X.T @ (y - p)).ravel()
    here = SoftmaxLikelihood(X * units, y, w / units[:, None], np.zeros((4, 1)))
    assert_allclose((here.newton_step * units[:, None]).ravel(), expected, atol=1e-3)


def test_huge_scores_neither_overflow_nor_lose_the_log_likelihood():
    here = Likelihood(np.array([[1e4], [-1e4], [-1e4]]), np.array([1, 0, 1]), np.ones(1), 0)
    assert here.p.tolist() == [1, 0, 0] and here.J == -1e4


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_separable_rows_warn_and_stay_finite(solver):
    X, y = [[-3], [-1], [1], [3]], [0, 0, 1, 1]
    with pytest.warns(ConvergenceWarning, match="separable.*l2") as caught:
        model = ll.LogisticRegression(solver).fit(X, y)
    assert caught[0].filename == __file__
    assert not model.converged_ and 0 < model.coef_[0, 0] < 50
    assert_allclose(model.intercept_, 0, atol=1e-9)
    assert ll.LogisticRegression(solver, l2=1).fit(X, y).converged_


def is_separable(X, y):
    """Whether some direction raises a row's lead over a rival class, and lowers none."""
    one_of_k, rows = np.eye(y.max() + 1), np.c_[np.ones(len(X)), X]
    leads = np.array(
        [np.kron(one_of_k[c] - rival, x) for x, c in zip(rows, y) for rival in one_of_k]
    )
    return linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun < -1e-6


@pytest.mark.parametrize("classes", [2, 3, 4])
def test_warns_exactly_when_a_linear_program_finds_separation(classes):
    rng, seen = np.random.default_rng(0), []
    for _ in range(100):
        y = np.arange(rng.integers(6, 40)) % classes
        X = rng.normal(size=(len(y), 2)) + 1.2 * rng.normal(size=(classes, 2))[y]
        X = X.round() if rng.random() < 0.5 else X  # ties separate the classes only in part
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = ll.LogisticRegression().fit(X * [1e-3, 1e3], y)
        seen.append(is_separable(X, y))
        assert ["separable" in str(w.message) for w in caught] == [True] * seen[-1]
        assert model.converged_ != seen[-1]
    assert 10 < sum(seen) < 90


def test_a_far_row_on_the_right_side_changes_nothing():
    X, y = ll.datasets.blobs(noise=1)
    far = ll.LogisticRegression().fit(np.vstack([X, [1e6, 1e6]]), [*y, "A"])
    assert_allclose(far.weights_, ll.LogisticRegression().fit(X, y).weights_, atol=1e-6)


def test_a_singular_hessian_costs_no_steps_unless_newton_is_given_up():
    X, y = reference_table(REFERENCE["logistic"]["fits"]["titanic"])
    plain = ll.LogisticRegression().fit(X, y)
    for extra in [0, 7, X.age, 1 - X.pclass2nd - X.pclass3rd]:
        wider = X.assign(extra=extra)
        model = ll.LogisticRegression().fit(wider, y)
        assert model.n_iterations_ == plain.n_iterations_
        assert_allclose(model.predict_proba(wider), plain.predict_proba(X), atol=1e-9)
    with pytest.warns(ConvergenceWarning, match="had not converged after 100"):
        steps = list(ll.LogisticRegression(when_singular="gradient").steps(X.assign(extra=0), y))
    assert {step.kind for step in steps[1:]} == {"gradient"}
    assert steps[0].J < steps[-1].J < -600


def test_repeated_columns_share_their_weight_equally():
    X, y = ll.datasets.blobs(noise=1)
    w = ll.LogisticRegression().fit(X, y).coef_[0]
    twice = ll.LogisticRegression().fit(X.assign(again=X.x1), y).coef_[0]
    assert_allclose(twice, [w[0] / 2, w[1], w[0] / 2])


def test_halving_keeps_newton_climbing_where_a_full_step_would_fall():
    X, y = [[-4, -6], [-54, 1], [0, -1], [0, -1], [-4, 40], [0, -2]], [1, 1, 1, 0, 0, 0]
    steps = list(ll.LogisticRegression().steps(X, y))
    assert any(step.halvings for step in steps)
    assert np.diff([step.J for step in steps]).min() > -1e-12
    theirs = linear_model.LogisticRegression(solver="newton-cg", tol=1e-12)
    theirs.fit(X, y, sample_weight=1e15)  # which leaves its penalty no say
    assert_allclose(steps[-1].w[1:], theirs.coef_[0], atol=1e-5)


def test_a_newton_step_that_cannot_climb_gives_way_to_the_gradient(monkeypatch):
    monkeypatch.setattr(Likelihood, "newton_step", property(lambda here: -here.gradient))
    with pytest.warns(ConvergenceWarning):
        steps = list(ll.LogisticRegression(max_iterations=3).steps(*ll.datasets.blobs(noise=1)))
    assert [step.kind for step in steps[1:]] == ["gradient"] * 3
    assert np.diff([step.J for step in steps]).min() > 0


@pytest.mark.parametrize("rate", [1e-12, 1])
def test_crawling_or_oscillating_is_not_called_convergence(rate):
    model = ll.LogisticRegression("gradient", rate, max_iterations=200)
    with pytest.warns(ConvergenceWarning, match="learning_rate"):
        assert not model.fit(*ll.datasets.blobs(200, noise=2)).converged_


def test_contradictory_rows_get_their_shares():
    model = ll.LogisticRegression().fit([[5]] * 4, ["a", "b", "b", "b"])
    assert_allclose(model.predict_proba([[5], [9]]), [[0.25, 0.75]] * 2)


@pytest.mark.parametrize(
    "settings",
    [
        {"solver": "sgd"},
        {"l2": -1},
        {"learning_rate": 0},
        {"learning_rate": 5, "solver": "gradient", "l2": 5},
        {"max_iterations": 0},
        {"when_singular": "stop"},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        ll.LogisticRegression(**settings).fit(*ll.datasets.blobs())


def test_sklearn_checks_without_a_penalty():
    passes_sklearn_checks(ll.LogisticRegression())
