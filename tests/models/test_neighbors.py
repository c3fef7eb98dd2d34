"""KNearestNeighbors against scikit-learn and a plain sort, and its figures and explorers."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsClassifier

import lecture_lib as ll
from lecture_lib.inputs import InputError
from lecture_lib.models.neighbors import DISTANCES, POWERS, WEIGHTS, KNearestNeighbors
from tests.support import passes_sklearn_checks

PLAIN = {
    "euclidean": lambda steps: np.sqrt(sum(steps.T**2)),
    "manhattan": lambda steps: sum(np.abs(steps.T)),
    "chebyshev": lambda steps: np.abs(steps).max(axis=1),
    "hamming": lambda steps: (steps != 0).sum(axis=1),
}
AWKWARD = {
    "plain": lambda X: X,
    "tied": lambda X: X.round(),
    "decimals": lambda X: X.round(1),
    "identical": lambda X: X * 0,
    "offset": lambda X: X + 1e9,
    "scales": lambda X: X * np.r_[1e6, np.ones(X.shape[1] - 1)],
    "tied_large_scale": lambda X: np.column_stack([1e6 * X[:, 0].round(), X[:, 1:]]),
    "far_clusters": lambda X: X + 1e7 * (X[:, :1] > 0),
    "outliers": lambda X: X * np.where(np.arange(len(X)) % 37, 1, 1e25)[:, None],
    "tiny": lambda X: X * 1e-60,
}
# Rows, features, queries and k: every row a neighbour; far rows ruled out first; several blocks.
SIZES = [(40, 3, 20, 40), (1100, 12, 30, 7), (5100, 2, 101, 4)]


def test_sklearn_checks():
    passes_sklearn_checks(
        KNearestNeighbors(), check_fit2d_1sample="wants its own words for k above the rows"
    )


@pytest.mark.parametrize("kind", AWKWARD)
@pytest.mark.parametrize("distance", DISTANCES)
def test_the_search_equals_a_stable_sort_of_exact_distances(distance, kind):
    rng = np.random.default_rng(0)
    for n, d, m, k in SIZES:
        X, queries = np.split(AWKWARD[kind](rng.normal(size=(n + m, d))), [n])
        distances, rows = KNearestNeighbors(k, distance).fit(X, np.zeros(n)).neighbors(queries)
        for i in range(0, m, 1 + m // 30):
            exact = PLAIN[distance](X - queries[i])
            assert_array_equal(rows[i], exact.argsort(kind="stable")[:k])
            assert_allclose(distances[i], exact[rows[i]], rtol=1e-14)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("scale", [1e-162, 1e154, 1e160])
def test_distances_that_underflow_or_overflow_still_give_k_different_rows_in_order(scale):
    X = np.random.default_rng(0).normal(size=(1000, 10)) * scale
    _, rows = KNearestNeighbors(7).fit(X, np.zeros(1000)).neighbors(X[-5:])
    assert_array_equal(rows, cdist(X[-5:], X).argsort(kind="stable")[:, :7])


def test_a_query_too_far_to_measure_still_gets_the_earliest_rows():
    X = np.random.default_rng(0).normal(size=(300, 10)) * 1e152 - np.eye(10)[0] * 5e153
    model = KNearestNeighbors(3).fit(X, np.zeros(300))
    assert model.neighbors(np.eye(10)[:1] * 1e154)[1].tolist() == [[0, 1, 2]]


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("distance", POWERS)
def test_shares_and_every_k_agree_with_sklearn(distance, weights):
    rng = np.random.default_rng(1)
    X, y, new = rng.normal(size=(150, 4)), rng.choice(list("abcd"), 150), rng.normal(size=(40, 4))
    new[:5] = X[:5]  # at distance 0
    model = KNearestNeighbors(50, distance, weights).fit(X, y)
    each = model.predict_each_k(new)
    for k in [1, 2, 5, 16, 50]:
        oracle = KNeighborsClassifier(k, metric=distance, weights=weights, algorithm="kd_tree")
        oracle.fit(X, y)
        assert_array_equal(each[k - 1], oracle.predict(new))
        assert_allclose(model.set_params(k=k).predict_proba(new), oracle.predict_proba(new))


@pytest.mark.parametrize("weights", WEIGHTS)
def test_the_sweep_equals_separate_fits_even_with_ties(weights):
    rng = np.random.default_rng(2)
    X, y, new = (
        rng.integers(4, size=(90, 3)),
        rng.integers(3, size=90),
        rng.integers(5, size=(1100, 3)),
    )
    each = KNearestNeighbors(20, weights=weights).fit(X, y).predict_each_k(new)
    for k, predicted in enumerate(each, start=1):
        assert_array_equal(predicted, KNearestNeighbors(k, weights=weights).fit(X, y).predict(new))


@pytest.mark.parametrize("seed", range(5))
def test_order_and_names_do_not_matter_without_ties(seed):
    rng = np.random.default_rng(seed)
    X, new = (pd.DataFrame(rng.normal(size=(n, 4))) for n in (80, 30))
    y, rows, names = rng.integers(3, size=80), rng.permutation(80), np.array(["z", "m", "a"])
    expected = KNearestNeighbors().fit(X, y).predict_proba(new)
    model = KNearestNeighbors().fit(X.iloc[rows, ::-1], names[y][rows])
    assert_allclose(model.predict_proba(new)[:, ::-1], expected)
    assert_allclose(expected.sum(axis=1), 1)


def test_ties_go_to_the_earlier_row_and_the_first_class():
    X, y = [[1], [-1]], ["z", "a"]
    assert KNearestNeighbors(2).fit(X, y).predict_each_k([[0]]).tolist() == [["z"], ["a"]]


@pytest.mark.parametrize("k", [3, 25, 26, 60, 90])
@pytest.mark.parametrize("n_values", [3, 200])
def test_equally_far_rows_stay_in_order_however_many_are_wanted(k, n_values):
    rng = np.random.default_rng(k)
    X, new = (rng.integers(n_values, size=(n, 2)) for n in (90, 200))
    far = np.abs(new[:, None] - X).sum(axis=2)
    distances, rows = KNearestNeighbors(k, "manhattan").fit(X, np.zeros(90)).neighbors(new)
    assert rows.tolist() == [sorted(range(90), key=row.__getitem__)[:k] for row in far.tolist()]
    assert_array_equal(distances, np.sort(far)[:, :k])


def test_exact_matches_share_a_weighted_vote():
    model = KNearestNeighbors(4, weights="distance").fit([[0], [0], [0], [0.001]], list("abba"))
    assert_allclose(model.predict_proba([[0]]), [[1 / 3, 2 / 3]])


def test_hamming_takes_text_and_a_gap_matches_nothing():
    model = KNearestNeighbors(3, "hamming").fit([["r", "s"], ["r", None], ["b", "t"]], list("abc"))
    distances, rows = model.neighbors([["r", None], ["new", "t"]])
    assert distances.tolist() == [[1, 1, 2], [1, 2, 2]]
    assert rows.tolist() == [[0, 1, 2], [2, 0, 1]]


def test_it_keeps_its_own_copy_of_the_rows():
    X = np.array([[0.0], [1]])
    model = KNearestNeighbors(1).fit(X, ["a", "b"])
    X[0] = 9
    assert model.predict([[0]]).tolist() == ["a"]


@pytest.mark.parametrize(("n", "m", "k"), [(20_000, 5_000, 5), (200, 40_000, 200)])
def test_memory_is_bounded_for_many_queries(n, m, k):
    rng = np.random.default_rng(0)
    model = KNearestNeighbors(k).fit(rng.normal(size=(n, 8)), np.arange(n) % 2)
    queries = rng.normal(size=(m, 8))
    tracemalloc.start()
    model.predict(queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6 < 8 * n * m


@pytest.mark.parametrize(
    ("settings", "X", "message"),
    [
        ({"k": 3}, [[0], [1]], "more than the number of training examples, 2"),
        ({"k": 0}, [[0], [1]], "k must be a whole number"),
        ({"k": 1.5}, [[0], [1]], "k must be a whole number"),
        ({"k": 1, "distance": "euclidian"}, [[0], [1]], "'euclidean'"),
        ({"k": 1, "weights": "inverse"}, [[0], [1]], "'uniform'"),
        ({"k": 1}, [["u"], ["v"]], "OneHot"),
        ({"k": 1}, [[0], [np.nan]], "Impute"),
    ],
)
def test_bad_input_is_named(settings, X, message):
    with pytest.raises(InputError, match=message):
        KNearestNeighbors(**settings).fit(X, ["a", "b"])


def test_the_two_votes_of_the_exercise_often_disagree():
    problems = [ll.practice.ch07.two_votes(seed).parts for seed in range(20)]
    assert sum(p["majority"].answer != p["weighted"].answer for p in problems) == 10
