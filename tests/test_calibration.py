"""The Brier score, reliability curves and Platt scaling, against scikit-learn."""

import numpy as np
import pytest
from sklearn import calibration, metrics, model_selection, naive_bayes

import lecture_lib as ll
from tests.support import passes_sklearn_checks


@pytest.mark.parametrize("seed", range(5))
def test_the_brier_score_and_the_curve(seed):
    rng = np.random.default_rng(seed)
    p = rng.integers(0, 17, 40) / 16  # with 0, 1 and the bins' edges among them
    y = np.where(rng.random(40) < p, "a", "b")
    assert ll.metrics.brier_score(y, p, "a") == pytest.approx(metrics.brier_score_loss(y == "a", p))
    curve = ll.calibration.reliability_curve(y, p, "a", 8)
    expected = calibration.calibration_curve(y == "a", p, n_bins=8)
    np.testing.assert_allclose([curve.observed, curve.predicted], expected)
    assert curve.examples.sum() == 40


@pytest.mark.parametrize("function", [ll.metrics.brier_score, ll.calibration.reliability_curve])
@pytest.mark.parametrize("p", [[-1, 0.5], [0, 2], [0.5], [0.5, np.nan], np.eye(2), ["a", "b"]])
def test_what_is_not_a_column_of_probabilities_is_refused(function, p):
    with pytest.raises(ll.InputError, match="probabilities"):
        function(["a", "b"], p, "a")


@pytest.mark.parametrize("metric", ["brier_score", metrics.brier_score_loss])
def test_cross_validation_gives_the_brier_score_probabilities(metric):
    X, y = ll.datasets.moons()
    model, folds = ll.LogisticRegression(), ll.validation.k_fold(y, 3)
    ours = ll.validation.cross_validate(model, X, y, folds, metric).iloc[:, -1]
    theirs = model_selection.cross_val_score(
        model, X, y == "B", cv=folds, scoring="neg_brier_score"
    )
    np.testing.assert_allclose(ours, -theirs)
    with pytest.raises(ll.InputError, match="predict_proba"):
        ll.validation.cross_validate(ll.Perceptron(), X, y, folds, metric)


class ScoredByProbability(naive_bayes.GaussianNB):
    """From 1.10, scikit-learn would calibrate the log-odds of a model that has probabilities."""

    predict_proba = property()  # so that it has none

    def decision_function(self, X):
        proba = super().predict_proba(X)
        return proba[:, 1] if proba.shape[1] == 2 else proba


@pytest.mark.parametrize(
    ("model", "twin"),
    [(naive_bayes.GaussianNB(), ScoredByProbability()), (ll.LeastSquares(), ll.LeastSquares())],
)
@pytest.mark.parametrize("name", ["breast_cancer", "wine"])
def test_platt_scaling_is_scikit_learns(model, twin, name):
    X, y = ll.datasets.load(name)
    ours = ll.calibration.PlattScaling(model).fit(X, y)
    theirs = calibration.CalibratedClassifierCV(twin, cv=ll.validation.k_fold(y, 5), ensemble=False)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.fit(X, y).predict_proba(X), atol=1e-3)


def test_a_memoriser_is_calibrated_on_examples_that_it_has_not_seen():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 2)), rng.random(400) < 0.3
    p = ll.calibration.PlattScaling(ll.KNearestNeighbors(1)).fit(X, y).predict_proba(X)[:, 1]
    assert np.abs(p - y.mean()).max() < 0.1


def test_estimator_checks():
    passes_sklearn_checks(ll.calibration.PlattScaling(ll.LeastSquares(), k=2))


def test_a_class_of_one_example_is_refused():
    with pytest.raises(ll.InputError, match="two examples"):
        ll.calibration.PlattScaling(ll.NaiveBayes(), 2).fit([[0], [1], [2]], list("aab"))
