"""A forest grown in batches against its trees grown one at a time, Weka and scikit-learn."""

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from lecture_lib import datasets, validation
from lecture_lib.inputs import InputError
from lecture_lib.models.bagging import Bagging
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.fast import ensembles
from lecture_lib.models.forest import RandomForest
from tests.support import REFERENCE, passes_sklearn_checks


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(ensembles, "BATCH", 1000)


def used_features(tree):
    return {node.split.feature for node in tree.nodes_ if node.split}


@pytest.mark.parametrize("criterion", ["gini", "gain", "gain_ratio"])
def test_trees_grown_together_equal_trees_grown_alone(criterion, small_batches):
    X, y = datasets.load("penguins")
    bag = Bagging(DecisionTree(criterion), 5).fit(X, y)
    for tree, times in zip(bag.members_, bag.times_drawn_, strict=True):
        alone = DecisionTree(criterion).fit(X, y, times)
        assert str(tree.rules()) == str(alone.rules())
        np.testing.assert_allclose(tree.predict_proba(X), alone.predict_proba(X), atol=1e-12)


def test_a_tree_that_draws_one_feature_is_the_plain_tree_on_that_feature(small_batches):
    X, y = datasets.load("wine")
    forest = RandomForest(8, 1, "tree").fit(X, y)
    for tree, times in zip(forest.members_, forest.times_drawn_):
        assert str(tree) == str(DecisionTree().fit(X.iloc[:, [*used_features(tree)]], y, times))


def test_a_seed_gives_the_same_forest_from_release_to_release():
    forest = RandomForest(6, random_state=3).fit(*datasets.load("penguins"))
    assert [tree.n_leaves_ for tree in forest.members_] == [12, 13, 10, 10, 15, 10]


@pytest.mark.parametrize("name", ["penguins", "wine"])
def test_votes_and_out_of_bag_error_are_those_of_the_members(name, small_batches):
    X, y = datasets.load(name)
    forest = RandomForest(11).fit(X, y)
    votes = np.array([tree.predict(X)[:, None] == forest.classes_ for tree in forest.members_])
    np.testing.assert_allclose(forest.predict_proba(X), votes.mean(axis=0))
    for m, staged in enumerate(forest.staged_predict(X), start=1):
        np.testing.assert_array_equal(staged, forest.classes_[votes[:m].sum(axis=0).argmax(axis=1)])
    unseen = (votes * (forest.times_drawn_ == 0)[..., None]).sum(axis=0)
    wrong = forest.classes_[unseen.argmax(axis=1)] != y
    assert forest.oob_error_ == pytest.approx(wrong[unseen.any(axis=1)].mean())
    for tree, times in zip(forest.members_, forest.times_drawn_, strict=True):
        assert tree.nodes_[0].counts.tolist() == [times[y == c].sum() for c in forest.classes_]


def test_features_per_tree_and_per_split(small_batches):
    X, y = datasets.load("wine")
    per_tree = [used_features(t) for t in RandomForest(20, 2, "tree").fit(X, y).members_]
    assert max(map(len, per_tree)) == 2 and len(set(map(frozenset, per_tree))) > 12
    assert min(len(used_features(t)) for t in RandomForest(20, 2).fit(X, y).members_) > 2
    roots = RandomForest(650, 1, max_depth=1).fit(X, y).members_
    assert np.bincount([tree.nodes_[0].split.feature for tree in roots], minlength=13).min() > 25


@pytest.mark.parametrize("useful", [list(range(30)), list("abcdefghij") * 3])
def test_a_node_looks_further_when_its_features_are_constant(useful):
    X, y = [[0, "same", x, 1, 1] for x in useful], np.arange(30) % 2
    forest = RandomForest(8, max_features=2).fit(X, y)
    for tree, times in zip(forest.members_, forest.times_drawn_):
        assert (tree.predict(X) == y)[times > 0].all()


def test_leaf_boxes_paint_the_vote(small_batches):
    forest, ticks = RandomForest(25).fit(*datasets.blobs(classes=3)), np.linspace(-2, 2, 20)
    grid, boxes = np.reshape(np.meshgrid(ticks, ticks), (2, -1)).T, forest.leaf_boxes()
    np.testing.assert_allclose(boxes.on_grid(ticks, ticks) / 25, forest.predict_proba(grid))
    assert np.bincount(boxes.tree).tolist() == [tree.n_leaves_ for tree in forest.members_]


def test_probabilities_are_close_to_scikit_learns():
    (X, y), (new, _) = datasets.moons(200), datasets.moons(300, random_state=1)
    ours = RandomForest(400).fit(X, y).predict_proba(new)
    theirs = RandomForestClassifier(400, random_state=0).fit(X, y).predict_proba(new)
    assert np.abs(ours - theirs).mean() < 0.02


@pytest.mark.parametrize("name", ["votes", "titanic"])
def test_within_two_points_of_weka(name):
    X, y = datasets.load(name)
    folds = [fold for seed in range(3) for fold in validation.k_fold(y, random_state=seed)]
    accuracy = validation.cross_validate(RandomForest(), X, y, folds)["accuracy"].mean()
    assert accuracy >= REFERENCE["weka_cv"][name]["RandomForest"] - 0.02


def test_the_seed_decides_the_forest_and_label_names_do_not():
    X, y = datasets.moons()
    first, renamed = (RandomForest(9).fit(X, labels).predict_proba(X) for labels in (y, y == "A"))
    np.testing.assert_array_equal(first, renamed[:, ::-1])
    assert (first != RandomForest(9, random_state=1).fit(X, y).predict_proba(X)).any()


def test_samples_that_lack_a_class_and_a_single_row():
    forest = RandomForest(2000).fit([[0], [1], [5], [9], [10]], list("aabcc"))
    assert forest.predict_proba([[5]])[0, 1] == pytest.approx(0.672, abs=0.03)
    alone = RandomForest(3).fit([[1]], ["a"])
    assert alone.predict([[2]]).tolist() == ["a"] and np.isnan(alone.oob_error_)


def test_passes_scikit_learns_checks():
    passes_sklearn_checks(RandomForest(10))


@pytest.mark.parametrize(
    "setting", [{"n_models": 0}, {"max_features": 3}, {"max_features": "all"}, {"features_per": 1}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        RandomForest(**setting).fit(*datasets.moons())
