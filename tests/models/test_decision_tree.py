"""Decision trees against published results, scikit-learn and sums by hand; and the two growers."""

import copy
import pickle
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from lecture_lib import datasets, validation
from lecture_lib.inputs import InputError
from lecture_lib.models import decision_tree
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.fast import batch, counting, grower
from lecture_lib.models.split_tables import split_table, worked_split
from lecture_lib.models.trees import criteria
from lecture_lib.models.trees.grower import Tree
from tests.support import REFERENCE, passes_sklearn_checks

every_criterion = pytest.mark.parametrize("criterion", ["gini", "gain", "gain_ratio"])


@pytest.fixture(params=["plain", "batch"])
def each_grower(request, monkeypatch):
    monkeypatch.setattr(decision_tree, "PLAIN_CELLS", np.inf if request.param == "plain" else 0)
    monkeypatch.setattr(decision_tree, "PLAIN_ROWS", np.inf)
    monkeypatch.setattr(decision_tree, "PLAIN_CLASSES", np.inf)


both_growers = pytest.mark.usefixtures("each_grower")


def random_table(rng, n=50, kinds=None, gaps=0.0, classes=None):
    make = {
        "number": lambda: rng.normal(size=n),
        "tied": lambda: rng.integers(4, size=n) * 1.0,
        "text": lambda: rng.choice(list("abcde")[: rng.integers(2, 6)], n),
        "many": lambda: rng.choice(list("abcdefghijklmn"), n),
    }
    kinds = kinds or rng.choice(list(make), rng.integers(1, 5))
    X = pd.DataFrame({f"{kind}{j}": make[kind]() for j, kind in enumerate(kinds)})
    signal = X.iloc[:, 0].rank(pct=True) + rng.normal(0, 0.4, n)
    y = (signal.rank() - 1).to_numpy(int) * (classes or rng.integers(2, 5)) // n
    return X.mask(rng.random(X.shape) < gaps), y


def leaf_sizes(tree):
    return np.array([node.counts.sum() for node in tree.nodes_ if not node.children])


@every_criterion
@pytest.mark.parametrize("seed", range(30))
def test_the_batch_grower_grows_the_plain_tree(criterion, seed, monkeypatch):
    rng = np.random.default_rng(seed)
    if seed % 2:
        monkeypatch.setattr(counting, "BLOCK", 60)
        monkeypatch.setattr(counting, "LOT", 30)
        monkeypatch.setattr(batch, "WALKERS", 7)
    kinds = ["number", "tied", "number"] if seed % 5 == 0 else None
    X, y = random_table(rng, 70, kinds, gaps=0.15 * (seed % 3 == 1))
    weights = rng.exponential(size=50) * (rng.random(50) > 0.1) if seed % 4 == 2 else np.ones(50)
    limits = [{}, {}, {}, {"max_depth": 2}, {"min_samples_leaf": 3}, {}, {"min_gain": 0.04}]
    settings = {"criterion": criterion} | limits[seed % 7]
    plain = DecisionTree(**settings).fit(X[:50], y[:50], weights)
    monkeypatch.setattr(decision_tree, "PLAIN_ROWS", 0)
    quick = DecisionTree(**settings).fit(X[:50], y[:50], weights)
    assert (type(plain.tree_), type(quick.tree_)) == (Tree, batch.BatchTree)

    for ours, theirs in zip(plain.nodes_, quick.nodes_, strict=True):
        np.testing.assert_allclose(ours.counts, theirs.counts)
        assert (ours.depth, len(ours.children)) == (theirs.depth, len(theirs.children))
        if ours.split:
            np.testing.assert_allclose(ours.split.proportions, theirs.split.proportions)
            np.testing.assert_equal(*(vars(n.split) | {"proportions": 0} for n in (ours, theirs)))
    new = X.mask(rng.random(X.shape) < 0.2 * (seed % 4 < 2))
    np.testing.assert_allclose(plain.predict_proba(new), quick.predict_proba(new), atol=1e-12)


@pytest.mark.parametrize("name", ["weather", "contact_lenses", "zoo", "iris", "wine", "penguins"])
def test_small_tables_are_grown_by_the_criteria_that_the_chapter_shows(name, monkeypatch):
    X, y = datasets.load(name)
    usual, gain = str(DecisionTree(max_depth=1).fit(X, y)), criteria.gain
    monkeypatch.setattr(criteria, "gain", lambda *given: 1 - gain(*given))
    assert str(DecisionTree(max_depth=1).fit(X, y)) != usual


@both_growers
def test_a_row_with_a_missing_value_is_shared_among_the_branches():
    X, y = [[0], [0], [0], [1], [np.nan]], list("aaabb")
    tree = DecisionTree().fit(X, y)
    assert str(tree) == "x1 ≤ 0.5: a (3 of 3.75)\nx1 > 0.5: b (1.25 of 1.25)"
    np.testing.assert_allclose(tree.predict_proba([[0], [np.nan]]), [[0.8, 0.2], [0.6, 0.4]])
    # Four rows of five have a value, so ΔGini is 4/5 of 0.375.
    assert [DecisionTree(min_gain=g).fit(X, y).n_leaves_ for g in (0.3, 0.301)] == [2, 1]


def test_keys_too_long_to_pack_are_sorted_the_same():
    key = np.random.default_rng(0).permuted(np.arange(60).reshape(3, 20), axis=1)
    key[1, 5] = -1  # a missing value
    order = key.argsort(axis=None)[1:]
    for n_keys in (64, 2**40, 2**62):
        np.testing.assert_array_equal(
            counting._sort(key.copy(), n_keys), [key.take(order), order % 20]
        )


def test_split_measures_of_the_weather_table():
    (X, y), reference = datasets.load("weather"), REFERENCE["split_measures"]["weather"]
    assert criteria.entropy([9, 5]) == pytest.approx(reference["entropy"], abs=1e-12)
    assert criteria.gini([9, 5]) == pytest.approx(reference["gini"], abs=1e-12)
    table = split_table(X, y)
    assert table.columns.tolist() == ["gain", "split_info", "gain_ratio", "gini_gain"]
    for name, known in reference["attributes"].items():
        expected = [known[key] for key in ("gain", "split_info", "gain_ratio", "delta_gini")]
        np.testing.assert_allclose(table.loc[name], expected, atol=1e-12)
        counts = pd.crosstab(X[name], y)
        by_formula = [f(counts) for f in (criteria.gain, criteria.split_info, criteria.gain_ratio)]
        np.testing.assert_allclose(by_formula, expected[:3], atol=1e-12)


@every_criterion
def test_the_worked_sums_end_in_the_growers_score(criterion):
    X, y = random_table(np.random.default_rng(0), 60, ["text", "number", "tied"], gaps=0.1)
    scores = split_table(X, y)[criterion.replace("gini", "gini_gain")]
    for name in X:
        worked = worked_split(X, y, name, criterion)
        assert worked.score == pytest.approx(scores[name])
        assert worked.lines[-1].endswith(f"= {scores[name]:.3f}")
        assert worked.table["rows"].sum() == X[name].count()


def test_a_feature_that_cannot_split_scores_nothing():
    X = pd.DataFrame({"same": 1, "word": "a", "empty": np.nan, "<b>": ["p", "q"]})
    assert split_table(X, [0, 1]).to_numpy().round(9).tolist() == [[0] * 4] * 3 + [[1, 1, 1, 0.5]]
    assert "<b>" not in worked_split(X, [0, 1], "<b>")._repr_html_()
    for name in ("same", "word", "empty"):
        with pytest.raises(InputError, match="offers no split"):
            worked_split(X, [0, 1], name)


@both_growers
@pytest.mark.parametrize("name", ["weather", "contact_lenses"])
@pytest.mark.parametrize("criterion, weka", [("gain", "id3"), ("gain_ratio", "j48_unpruned_m1")])
def test_wekas_trees(name, criterion, weka):
    tree, known = DecisionTree(criterion).fit(*datasets.load(name)), REFERENCE["weka_trees"][name]
    ours, theirs = (re.sub(r"\(.*\)| ", "", text) for text in (str(tree), known[weka]["text"]))
    assert ours == theirs
    assert (tree.n_leaves_, tree.depth_) == (known[weka]["leaves"], known[weka]["depth"])


@pytest.mark.parametrize("name", ["votes", "titanic"])
def test_within_two_points_of_j48(name):
    (X, y), model = datasets.load(name), DecisionTree("gain_ratio", min_samples_leaf=2)
    folds = [fold for seed in range(3) for fold in validation.k_fold(y, random_state=seed)]
    accuracy = validation.cross_validate(model, X, y, folds)["accuracy"].mean()
    assert accuracy >= REFERENCE["weka_cv"][name]["J48"] - 0.02


@both_growers
@pytest.mark.parametrize("ours, theirs", [("gini", "gini"), ("gain", "entropy")])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_scikit_learn(ours, theirs, seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng, 1500, ["number", "tied", "number"], classes=[2, 3, 10][seed])
    X, weights = X.astype("float32"), rng.random(1000)  # random weights leave no ties to break
    limits = {"max_depth": 4, "min_samples_leaf": [10, 25, 1][seed]}
    tree = DecisionTree(ours, **limits).fit(X[:1000], y[:1000], weights)
    peer = DecisionTreeClassifier(criterion=theirs, **limits).fit(X[:1000], y[:1000], weights)
    assert tree.n_leaves_ == peer.get_n_leaves()
    np.testing.assert_allclose(tree.predict_proba(X), peer.predict_proba(X), atol=1e-9)


def test_passes_scikit_learns_checks():
    passes_sklearn_checks(DecisionTree())


@every_criterion
def test_row_order_label_names_and_column_order_do_not_matter(criterion):
    rng = np.random.default_rng(1)
    X, y = random_table(rng, 300, ["number", "text", "tied"], gaps=0.1, classes=3)
    before, order, names = X.copy(), rng.permutation(300), np.array(["z", "m", "a"])
    proba = DecisionTree(criterion).fit(X, y).predict_proba(X)
    other = DecisionTree(criterion).fit(X.iloc[order], pd.Series(names[y]).iloc[order])
    np.testing.assert_allclose(other.predict_proba(X.iloc[:, ::-1])[:, ::-1], proba, atol=1e-9)
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    shallow = [DecisionTree(criterion, 2).fit(table, y) for table in (X, X.iloc[:, ::-1])]
    assert str(shallow[0]) == str(shallow[1])  # deeper, ties go to the first column
    pd.testing.assert_frame_equal(X, before)


def test_fit_equals_the_last_of_steps():
    (X, y), stepped = datasets.load("titanic"), DecisionTree("gain")
    levels = list(stepped.steps(X, y))
    assert str(stepped) == str(DecisionTree("gain").fit(X, y))
    np.testing.assert_allclose(levels[0].candidates.gain[:, 0], split_table(X, y)["gain"])


@both_growers
def test_many_categories_are_ordered_by_class_share():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"letter": rng.choice(list("abcdefghijk"), 80)})
    y = rng.integers(2, size=80)
    stump = DecisionTree(max_depth=1).fit(X, y)
    table = pd.crosstab(X["letter"], y).to_numpy()
    subsets = (list(s) for size in range(1, 6) for s in combinations(range(11), size))  # all 1,023
    best = max(
        criteria.gini_gain([table[s].sum(0), table.sum(0) - table[s].sum(0)]) for s in subsets
    )
    assert criteria.gini_gain([node.counts for node in stump.nodes_[1:]]) == pytest.approx(best)


@both_growers
@every_criterion
def test_an_unseen_category_gets_the_nodes_majority(criterion):
    tree = DecisionTree(criterion).fit([["red"], ["red"], ["blue"]], ["yes", "yes", "no"])
    assert tree.predict([["green"], ["blue"]]).tolist() == ["yes", "no"]
    assert "new here" in tree.explain(["green"])


def test_a_constant_feature_and_duplicate_rows():
    tree = DecisionTree().fit([[7, 1], [7, 1], [7, 1], [7, 2]], list("aabb"))
    assert str(tree) == "x2 ≤ 1.5: a (2 of 3)\nx2 > 1.5: b (1 of 1)"
    assert tree.predict_proba([[7, 1.5]])[0, 0] == pytest.approx(2 / 3)


@both_growers
@every_criterion
@pytest.mark.parametrize(
    "X, y", [([[1]], ["a"]), ([[1], [2]], ["a", "a"]), ([[np.nan]] * 3, list("aab"))]
)
def test_a_tree_that_is_one_leaf(criterion, X, y):
    tree = DecisionTree(criterion).fit(X, y)
    assert (tree.n_leaves_, tree.depth_, tree.predict([[5], [np.nan]]).tolist()) == (
        1,
        0,
        ["a"] * 2,
    )
    assert tree.prune(X, y).rules().predict([[5]]).tolist() == ["a"]


@both_growers
@pytest.mark.parametrize("x", [[1, np.nextafter(1, 2)], [1.6e308, 1.7e308], [5e-324, 1e-323]])
def test_a_threshold_parts_any_two_different_numbers(x):
    X = np.array(x)[:, None]
    assert DecisionTree().fit(X, [0, 1]).predict(X).tolist() == [0, 1]


@both_growers
@every_criterion
def test_weights_far_apart_still_fit_every_row(criterion):
    rng = np.random.default_rng(0)
    X, y = random_table(rng, 200, ["number", "text"])
    assert DecisionTree(criterion).fit(X, y, 10 ** rng.uniform(-40, 40, 200)).score(X, y) == 1


def test_a_gain_threshold_misses_xor_and_zero_does_not():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert [DecisionTree(min_gain=g).fit(X, y).n_leaves_ for g in (0, 0.001)] == [4, 1]


@pytest.mark.parametrize("depth", [decision_tree.PLAIN_ROWS - 1, 1500])
def test_a_very_deep_tree(depth):
    X, y = np.arange(depth + 1)[:, None], np.arange(depth + 1) % 2
    grown = DecisionTree().fit(X, y)
    for tree in (grown, grown.prune(X, y)):
        tree = copy.deepcopy(pickle.loads(pickle.dumps(tree)))
        assert (tree.depth_, tree.score(X, y), len(tree.rules())) == (depth, 1, depth + 1)
        assert len(str(tree).splitlines()) == 2 * depth
        assert len(tree.explain([depth]).splitlines()) == depth + 2


CLOSE = [
    [0.01231, 0.01232, 0.01234, 0.01235],
    1.7e15 + np.arange(4),
    -1e-9 * (1 + 1e-11 * np.arange(4)[::-1]),
    1 + np.arange(4) * 2.0**-52,
]


@both_growers
@pytest.mark.parametrize("x", CLOSE)
def test_every_printed_cut_parts_the_rows_as_the_real_one_does(x):
    X, y = np.array(x)[:, None], list("aabb")
    tree = DecisionTree().fit(X, y)
    paths = [tree.explain(row) for row in X]
    for text in [str(tree), str(tree.rules()), repr(worked_split(X, y, "x1")), *paths]:
        cuts = re.findall(r"x1 [≤>] ([-+.e\d]+)", text)
        assert cuts and all((X[:, 0] <= float(cut)).tolist() == [1, 1, 0, 0] for cut in cuts)


@pytest.mark.parametrize("x", [0.33331, 1 / 3, 0.33333334, 0.3333, 5])
def test_a_new_rows_path_is_true_as_it_is_printed(x):
    tree = DecisionTree().fit([[0], [2 / 3]], ["a", "b"])
    sign, cut, value = re.match(r"x1 (.) (\S+) \(it is (\S+)\)", tree.explain([x])).groups()
    assert (sign == "≤") == (float(value) <= float(cut)) == (x <= 1 / 3)


@every_criterion
def test_every_leaf_has_min_samples_leaf(criterion):
    X, y = random_table(np.random.default_rng(2), 300, ["text", "text", "number"], gaps=0.1)
    assert leaf_sizes(DecisionTree(criterion, min_samples_leaf=7).fit(X, y)).min() >= 7 - 1e-6


@every_criterion
@pytest.mark.parametrize("seed", range(4))
def test_pruning_equals_trying_each_cut_from_the_bottom_up(criterion, seed):
    X, y = random_table(np.random.default_rng(seed), 90, ["number", "text", "text"])
    tree = DecisionTree(criterion).fit(X[:50], y[:50])
    text, (X, y), cuts = str(tree), (X[50:], np.append(y[50:-1], 99)), []
    for node in [node.number for node in reversed(tree.nodes_) if node.children]:
        if tree.cut([*cuts, node]).score(X, y) >= tree.cut(cuts).score(X, y):
            cuts.append(node)
    pruned = tree.prune(X, y)
    assert str(pruned) == str(tree.cut(cuts))
    assert pruned.n_leaves_ < tree.n_leaves_ and str(tree) == text


def test_pruning_shares_out_a_validation_row_with_a_gap():
    tree = DecisionTree().fit([[0], [0], [0], [1]], list("aaab"))
    assert list(tree.prune_steps([[np.nan]], ["b"])) == [(0, 1, 0.75, 1, False)]


@every_criterion
@pytest.mark.parametrize("seed", range(4))
def test_exactly_one_rule_fires_and_predicts_as_the_tree(criterion, seed):
    X, y = random_table(np.random.default_rng(seed), 300, ["text", "number", "text", "tied"])
    tree = DecisionTree(criterion).fit(X[:60], y[:60])
    assert (tree.rules().fired(X).sum(axis=1) == 1).all()
    np.testing.assert_array_equal(tree.rules().predict(X), tree.predict(X))


@every_criterion
@pytest.mark.parametrize("seed", range(4))
def test_rules_predict_as_the_tree_on_categories_that_it_never_saw(criterion, seed):
    rng = np.random.default_rng(seed)
    X, y = random_table(rng, 400, ["text", "number", "text", "text"])
    X["flag"] = rng.random(400) < 0.5
    tree = DecisionTree(criterion).fit(X[:100], y[:100])
    for name in ["text0", "text2", "text3"]:
        X[name] = X[name].mask(rng.random(400) < 0.3, "new")
    assert tree.rules().fired(X).sum(axis=1).max() == 1
    np.testing.assert_array_equal(tree.rules().predict(X), tree.predict(X))
    assert "flag not in" not in str(tree.rules())


@both_growers
@every_criterion
def test_many_rows_take_the_same_branches_as_a_few(criterion):
    X, y = random_table(np.random.default_rng(0), 2 * grower.FEW_KEYS, ["text"] * 3)
    tree = DecisionTree(criterion).fit(X[:40], y[:40])
    X.iloc[::7, 1] = "new"
    in_parts = [tree.predict_proba(X[i : i + 500]) for i in range(0, len(X), 500)]
    np.testing.assert_array_equal(tree.predict_proba(X), np.vstack(in_parts))


def test_a_new_category_gets_a_rule_only_where_the_default_would_be_wrong():
    rules = DecisionTree("gain").fit(*datasets.load("weather")).rules()
    assert [str(rule) for rule in rules if " not in " in str(rule)] == [
        "IF outlook = sunny AND humidity not in {high, normal} THEN no"
    ]
    assert (len(rules), rules.default) == (6, "yes")


def test_explaining_a_row():
    X, y = datasets.load("weather_numeric")
    tree = DecisionTree("gain").fit(X, y)
    assert tree.explain(X.iloc[0]).splitlines() == [
        "outlook = sunny",
        "humidity > 77.5 (it is 85)",
        "leaf: no (3 of 3)",
        "Prediction: no, with probability 1",
    ]
    assert tree.explain(X[:1]) == tree.explain(list(X.iloc[0])) == tree.explain(X.iloc[0])
    shared = tree.explain(dict(X.iloc[0]) | {"outlook": None})
    assert "28.6% to outlook = overcast" in shared
    assert shared.endswith(f"yes, with probability {9 / 14:.3f}")


def test_leaf_boxes_paint_what_the_tree_predicts():
    X, y = datasets.blobs(80, classes=3)
    tree, xs, ys = (
        DecisionTree(max_depth=4).fit(X, y),
        np.linspace(-3, 3, 31),
        np.arange(-2, 2, 0.2),
    )
    grid = np.reshape(np.meshgrid(xs, ys), (2, -1)).T
    np.testing.assert_allclose(
        tree.leaf_boxes().on_grid(xs, ys), tree.predict_proba(grid), atol=1e-9
    )


@pytest.mark.parametrize(
    "act, message",
    [
        (lambda X, y: DecisionTree("entropy").fit(X, y), "'gain', 'gain_ratio', 'gini'"),
        (lambda X, y: DecisionTree(max_depth=-1).fit(X, y), "max_depth"),
        (lambda X, y: DecisionTree(min_samples_leaf=0.5).fit(X, y), "min_samples_leaf"),
        (lambda X, y: DecisionTree(min_gain=np.nan).fit(X, y), "min_gain"),
        (lambda X, y: DecisionTree().fit(X, y, [1, 2]), "each of the 14 rows"),
        (lambda X, y: DecisionTree().fit(X, y, [-1] + [1] * 13), "negative"),
        (lambda X, y: DecisionTree().fit(X, y, [np.nan] * 14), "finite"),
        (lambda X, y: DecisionTree().rules(), "not fitted"),
        (lambda X, y: DecisionTree().prune(X, y), "not fitted"),
        (lambda X, y: DecisionTree().fit(X, y).prune(X, y == "yes"), "No label"),
        (lambda X, y: DecisionTree().fit(X, y).explain(X), "one row"),
        (lambda X, y: DecisionTree().fit(X, y).cut([99]), "from 0 to 12"),
        (lambda X, y: DecisionTree().fit(X, y).leaf_boxes(), "categories"),
        (lambda X, y: DecisionTree().fit(np.ones((8000, 1)), np.arange(8000)), "right column"),
        (lambda X, y: worked_split(X, y, "Outlook"), "'outlook'"),
    ],
)
def test_bad_input_names_its_cause(act, message):
    with pytest.raises(InputError, match=message):
        act(*datasets.load("weather"))


def test_gaps_that_would_fill_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(grower, "MAX_PARTS", 1000)
    X = [[str(i) if i < 50 else None] for i in range(500)]
    with pytest.raises(InputError, match="Impute"):
        DecisionTree("gain").fit(X, np.arange(500) % 2)
