"""Bagging, AdaBoost and Voting, against scikit-learn, Weka and the definitions."""

import copy
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn import ensemble, linear_model, naive_bayes, neighbors, pipeline, preprocessing, tree
from sklearn.datasets import make_classification
from sklearn.model_selection import GridSearchCV

import lecture_lib as ll
from lecture_lib.inputs import InputError
from lecture_lib.models.bagging import bootstrap
from tests.support import REFERENCE, passes_sklearn_checks


class NearestMean:
    """A student's model: no settings, no weights, `fit` returns nothing, and it scribbles on X."""

    def fit(self, X, y):
        X *= 2
        self.labels = sorted(set(y))
        self.means = np.array([np.asarray(X)[y == label].mean(axis=0) for label in self.labels])

    def predict(self, X):
        X *= 2
        distances = np.linalg.norm(np.asarray(X)[:, None] - self.means, axis=2)
        return [self.labels[k] for k in distances.argmin(axis=1)]


@dataclass
class Says:
    """Predicts whatever `answer` makes of the table."""

    answer: object

    def fit(self, X, y):
        pass

    def predict(self, X):
        return self.answer(X)


class AnyTree(ll.DecisionTree):
    """Our tree, but unknown to the ensembles, so that it is treated as any other model."""


def always(label):
    return Says(lambda X: [label] * len(X))


def random_table(seed, K, n=120):
    X, y = make_classification(
        2 * n, 5, n_informative=4, n_redundant=0, n_classes=K, flip_y=0.1, random_state=seed
    )
    X = X.astype(np.float32).astype(float)  # scikit-learn's trees round to this
    return X[:n], y[:n], X[n:]


def each_ensemble(member):
    return [
        ll.Bagging(member, 5),
        ll.AdaBoost(member, 5),
        ll.AdaBoost(member, 5, resample=True),
        ll.Voting([member, member]),
    ]


@pytest.mark.parametrize(
    "model",
    [
        ll.Bagging(ll.DecisionTree(), 5),
        ll.Bagging(ll.NaiveBayes(), 3),
        ll.AdaBoost(n_models=10),
        ll.Voting([ll.NaiveBayes(), ll.DecisionTree()], [1, 2], by="probability"),
    ],
    ids=["bagged trees", "bagged Bayes", "AdaBoost", "Voting"],
)
def test_conventions(model):
    passes_sklearn_checks(model)


def test_a_members_setting_can_be_searched():
    search = GridSearchCV(ll.AdaBoost(ll.DecisionTree(), 5), {"model__max_depth": [1, 3]}, cv=3)
    assert search.fit(*ll.datasets.xor(noise=0.1)).best_params_ == {"model__max_depth": 3}


@pytest.mark.parametrize(
    "member",
    [
        NearestMean(),
        ll.DecisionTree(max_depth=2),
        ll.LogisticRegression(l2=1),
        linear_model.LogisticRegression(solver="newton-cholesky"),
        pipeline.make_pipeline(preprocessing.StandardScaler(), neighbors.KNeighborsClassifier()),
        ll.Bagging(ll.DecisionTree(), 2),
    ],
    ids=lambda member: type(member).__name__,
)
@pytest.mark.filterwarnings("error")
def test_any_member_works_and_nothing_of_the_callers_changes(member):
    X, y = ll.datasets.load("iris")
    index = np.random.default_rng(0).permutation(len(X))
    X, y = X.set_axis(index), y.set_axis(index)
    before, attributes = X.copy(), set(vars(member))
    for model in each_ensemble(member):
        for table in (X, X.to_numpy(copy=True)):
            p = model.fit(table, y).predict_proba(table)
            assert np.allclose(p.sum(axis=1), 1) and model.score(table, y) > 0.85
            assert np.array_equal(table, before) and set(vars(member)) == attributes
        assert np.array_equal(model.predict_proba(X), p)
        assert np.array_equal(model.fit(X, y).predict_proba(X[X.columns[::-1]]), p)
        assert np.array_equal(model.predict_proba(X.to_numpy().tolist()), p)
        assert np.array_equal(list(model.staged_predict(X))[-1], model.predict(X))


@pytest.mark.parametrize("member", [ll.NaiveBayes(), ll.DecisionTree("gain_ratio", 3)], ids=str)
def test_text_and_gaps_reach_members_that_take_them(member):
    X, y = ll.datasets.load("penguins")
    X = X.assign(note=pd.Series(["ringed"] + [None] * (len(X) - 1), dtype=object))
    for model in each_ensemble(member):
        assert model.fit(X, y).score(X, y) > 0.93


def test_a_member_that_needs_numbers_says_so_and_leaves_no_half_fitted_model():
    X, y = ll.datasets.load("weather")
    for model in each_ensemble(ll.LogisticRegression()):
        with pytest.raises(InputError, match="'outlook' holds text"):
            model.fit(X, y)
        with pytest.raises(InputError, match="not fitted"):
            model.predict(X)


@pytest.mark.parametrize("member", [linear_model.LogisticRegression(), ll.DecisionTree()], ids=str)
def test_one_row_and_one_class(member):
    for model in each_ensemble(member):
        assert model.fit([[0.0]], ["a"]).predict_proba([[3.0]]).tolist() == [[1]]
        assert model.fit([[0.0], [1.0]], [7, 7]).predict([[3.0]]).tolist() == [7]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (ll.Bagging(ll.DecisionTree), "brackets"),
        (ll.Bagging("tree"), "needs fit and predict"),
        (ll.Bagging(ll.DecisionTree(), 0), "n_models"),
        (ll.AdaBoost(n_models=2.5), "n_models"),
        (ll.AdaBoost(resample="no"), "resample"),
        (ll.AdaBoost(ll.DecisionTree("entropy")), "criterion"),
        (ll.Bagging(always(0)), "returned 0, which is not among the classes"),
        (ll.AdaBoost(Says(lambda X: "A")), "one label a row"),
        (ll.Voting([]), "must be a list"),
        (ll.Voting(ll.NaiveBayes()), "must be a list"),
        (ll.Bagging(ll.NaiveBayes(), random_state=-1), "random_state must be"),
        (ll.Voting([("bayes", ll.NaiveBayes())], by="probability"), "without names"),
        (ll.Voting([ll.NaiveBayes()], [1, 2]), "one a model"),
        (ll.Voting([ll.NaiveBayes()], [-1]), "at least 0"),
        (ll.Voting([ll.NaiveBayes()], [0]), "Every weight is 0"),
        (ll.Voting([ll.NaiveBayes()], by="soft"), "'probability'"),
        (ll.Voting([NearestMean()], by="probability"), "NearestMean has no predict_proba"),
    ],
)
def test_a_bad_setting_is_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(*ll.datasets.moons(20))


def test_a_bootstrap_sample_is_n_draws_and_holds_63_percent_of_the_rows():
    times = bootstrap(500, 200, np.random.default_rng(0))
    assert (times.sum(axis=1) == 500).all()
    assert np.mean(times > 0) == pytest.approx(0.632, abs=0.004)
    assert (times > 0).any(axis=0).all()


def test_a_sample_that_lacks_a_class():
    model = ll.Bagging(ll.KNearestNeighbors(k=1), 2000).fit([[0], [1], [5], [9], [10]], [*"aabcc"])
    p = model.predict_proba([[5]])
    assert p.shape == (1, 3) and p[0, 1] == pytest.approx(1 - 0.8**5, abs=0.03)


def test_a_sample_of_one_class_votes_for_it():
    model = ll.Bagging(linear_model.LogisticRegression(), 12).fit([[0], [9]], ["a", "b"])
    only_b = np.mean(model.times_drawn_[:, 0] == 0)
    assert only_b > 0 and model.predict_proba([[0]])[0, 1] == pytest.approx(only_b)


@pytest.mark.parametrize(
    ("member", "oracle"),
    [
        (ll.KNearestNeighbors(k=1), neighbors.KNeighborsClassifier(1)),
        (ll.DecisionTree(max_depth=1), tree.DecisionTreeClassifier(max_depth=1)),
    ],
    ids=["1-NN", "stumps"],
)
def test_bagging_and_its_out_of_bag_error_follow_the_definition(member, oracle):
    X, y, _ = random_table(0, K=3)
    model = ll.Bagging(member, 5).fit(X, y)
    votes = np.array(
        [oracle.fit(X.repeat(t, axis=0), y.repeat(t)).predict(X) for t in model.times_drawn_]
    )
    assert np.allclose(model.predict_proba(X), [np.bincount(v, minlength=3) / 5 for v in votes.T])
    out = model.times_drawn_.T == 0
    wrong = [np.bincount(v[o]).argmax() != c for v, o, c in zip(votes.T, out, y) if o.any()]
    assert len(wrong) < len(y) and model.oob_error_ == pytest.approx(np.mean(wrong))


def test_out_of_bag_error_sees_through_random_labels():
    rng = np.random.default_rng(0)
    X, y = rng.random((400, 3)), rng.integers(2, size=400)
    model = ll.Bagging(ll.DecisionTree()).fit(X, y)
    assert model.score(X, y) > 0.99 and model.oob_error_ == pytest.approx(0.5, abs=0.07)
    assert np.isnan(model.fit(X[:1], y[:1]).oob_error_)


def test_random_members_differ_from_each_other_but_not_between_runs():
    X, y, new = random_table(0, K=2)
    a, b, c = (ll.Bagging(tree.ExtraTreeClassifier(), 5, seed).fit(X, y) for seed in (0, 0, 1))
    assert len({member.random_state for member in a.members_}) == 5
    assert np.array_equal(a.predict_proba(new), b.predict_proba(new))
    assert not np.array_equal(a.predict_proba(new), c.predict_proba(new))


def test_the_quick_way_with_trees_changes_nothing():
    X, y = ll.datasets.load("titanic")
    for quick, plain in zip(*(each_ensemble(T(max_depth=2)) for T in (ll.DecisionTree, AnyTree))):
        assert np.allclose(quick.fit(X, y).predict_proba(X), plain.fit(X, y).predict_proba(X))


@pytest.mark.parametrize("K", [2, 3, 5])
@pytest.mark.parametrize("seed", range(3))
def test_adaboost_equals_scikit_learns(seed, K):
    X, y, new = random_table(seed, K)
    ours, theirs = ll.AdaBoost(n_models=30).fit(X, y), ensemble.AdaBoostClassifier(n_estimators=30)
    theirs.fit(X, y)
    assert np.allclose(ours.errors_, theirs.estimator_errors_)
    assert np.allclose(ours.says_, theirs.estimator_weights_)
    assert np.array_equal(list(ours.staged_predict(new)), list(theirs.staged_predict(new)))


@pytest.mark.parametrize("name", ["votes", "titanic"])
def test_adaboost_is_within_two_points_of_weka(name):
    X, y = ll.datasets.load(name)
    scores = [
        ll.validation.cross_validate(ll.AdaBoost(), X, y, folds)["accuracy"].mean()
        for folds in (ll.validation.k_fold(y, random_state=seed) for seed in range(3))
    ]
    assert np.mean(scores) >= REFERENCE["weka_cv"][name]["AdaBoostM1"] - 0.02


@pytest.mark.parametrize("resample", [False, True])
def test_each_round_follows_from_the_last_and_fit_is_the_last_step(resample):
    X, y, _ = random_table(1, K=3)
    model = ll.AdaBoost(n_models=15, resample=resample)
    rounds = list(model.steps(X, y))
    assert np.allclose(rounds[0].weights, 1 / len(y))
    for this, following in pairwise(rounds):
        wrong = this.member.predict(X) != y  # on every row, drawn or not
        assert this.error == pytest.approx(this.weights[wrong].sum())
        assert following.weights.sum() == pytest.approx(1)
        assert following.weights[wrong].sum() == pytest.approx(2 / 3)
    assert model.says_.tolist() == [r.say for r in rounds]
    assert np.array_equal(model.predict_proba(X), copy.copy(model).fit(X, y).predict_proba(X))


def test_resampling_draws_rows_by_weight():
    X, y = ll.datasets.blobs(3000, noise=0.7)
    first, second = ll.AdaBoost(NearestMean(), 2).steps(X, y)
    assert first.error < 0.2 and second.times_drawn.sum() == 3000
    assert second.times_drawn[first.wrong].sum() == pytest.approx(1500, rel=0.06)


def test_boosting_ignores_row_order_label_names_and_column_order():
    X, y, new = random_table(2, K=3)
    order, names = np.random.default_rng(0).permutation(len(y)), np.array(["z", "m", "a"])
    plain, mixed = ll.AdaBoost().fit(X, y), ll.AdaBoost().fit(X[order, ::-1], names[y[order]])
    assert np.allclose(plain.predict_proba(new), mixed.predict_proba(new[:, ::-1])[:, ::-1])


def test_a_perfect_member_ends_boosting_and_decides_alone():
    X, y = ll.datasets.moons(16, noise=0.1)
    model = ll.AdaBoost(ll.KNearestNeighbors(k=1)).fit(X, y)
    new, _ = ll.datasets.moons(300, noise=1)
    assert 1 < len(model.members_) < 50 and model.errors_[-1] == 0
    assert np.isfinite(model.predict_proba(new)).all()
    assert np.array_equal(model.predict(new), model.members_[-1].predict(new))


def test_a_useless_member_gets_no_say():
    X, y = [[0], [1], [2], [3]], ["a", "a", "a", "b"]
    model = ll.AdaBoost(ll.DecisionTree(max_depth=0))
    assert [r.say for r in model.steps(X, y)] == pytest.approx([np.log(3), 0])
    assert len(model.members_) == 1


def test_resampling_tries_again_after_a_useless_member():
    model = ll.AdaBoost(n_models=60, resample=True)
    says = [r.say for r in model.steps(*ll.datasets.xor(12))]
    assert says[says.index(0) :].count(0) < len(says[says.index(0) :])
    assert len(model.members_) == 60 - says.count(0)


def test_with_no_useful_member_boosting_warns_and_predicts_the_commonest_class():
    X = [[0, 0], [0, 1], [1, 0], [1, 1]]
    with pytest.warns(UserWarning, match="better than a guess"):
        assert ll.AdaBoost().fit(X, [*"abba"]).predict(X).tolist() == [*"aaaa"]
    stubborn = always("a")
    stubborn.fit = lambda X, y, sample_weight: None
    with pytest.warns(UserWarning, match="better than a guess"):
        assert ll.AdaBoost(stubborn).fit(X, [*"abbb"]).predict(X).tolist() == [*"bbbb"]


@pytest.mark.filterwarnings("error")
def test_thousands_of_rounds_stay_finite():
    X, y = ll.datasets.moons(30)
    model = ll.AdaBoost(ll.DecisionTree(max_depth=2), 2000).fit(X, y)
    assert np.isfinite(model.says_).all() and model.score(X, y) == 1


@pytest.mark.parametrize(("by", "voting"), [("label", "hard"), ("probability", "soft")])
@pytest.mark.parametrize("weights", [None, [1, 2.5, 2], [0, 1, 1]])
def test_voting_equals_scikit_learns(by, voting, weights):
    X, y, new = random_table(3, K=4)
    y = np.array([*"dcba"])[y]
    ours = [ll.LogisticRegression(l2=1), ll.KNearestNeighbors(k=1), naive_bayes.GaussianNB()]
    theirs = [linear_model.LogisticRegression(tol=1e-9), neighbors.KNeighborsClassifier(1), ours[2]]
    ours = ll.Voting(ours, weights, by).fit(X, y)
    theirs = ensemble.VotingClassifier(list(zip("abc", theirs)), voting=voting, weights=weights)
    assert np.array_equal(ours.predict(new), theirs.fit(X, y).predict(new))
    if by == "probability":
        assert np.allclose(ours.predict_proba(new), theirs.predict_proba(new), atol=1e-5)


def test_a_tie_goes_to_the_first_class_despite_rounding():
    model = ll.Voting([always("b"), always("b"), always("a")], [0.1, 0.2, 0.3])
    assert model.fit([[0], [1]], ["a", "b"]).predict([[0]]).tolist() == ["a"]


def test_probabilities_are_matched_to_classes_by_name():
    member = always("b")
    member.classes_, member.predict_proba = ["c", "b"], lambda X: [[0.2, 0.8]] * len(X)
    model = ll.Voting([member], by="probability").fit([[0], [1], [2]], [*"abc"])
    assert model.predict_proba([[0]]).tolist() == [[0, 0.8, 0.2]]
