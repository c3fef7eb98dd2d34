"""Rules, rule lists, Apriori and CBA, against references and plain recounts."""

import warnings
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

from lecture_lib import validation
from lecture_lib.inputs import InputError
from lecture_lib.models.associations.apriori import mine_rules
from lecture_lib.models.associations.cba import AssociativeClassifier
from lecture_lib.models.associations.entropy_cuts import entropy_cuts
from lecture_lib.models.rules.conditions import (
    above,
    at_least,
    at_most,
    below,
    between,
    none_of,
    one_of,
)
from lecture_lib.models.rules.rule import Rule
from lecture_lib.models.rules.rule_list import RuleList
from tests.examples import ADVICE, X, Y, load
from tests.support import REFERENCE, passes_sklearn_checks


def random_table(seed, n=40):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.choice(["p", "q", "r"], (n, 4)), columns=list("abcd"))
    y = np.where(rng.random(n) < 0.6, X["a"], rng.choice(["p", "q", "r"], n))
    return X.mask(rng.random(X.shape) < 0.1), y


@pytest.mark.parametrize(
    ("condition", "text", "met"),
    [
        (above(2), "x > 2", [3]),
        (at_least(2), "x ≥ 2", [2, 3]),
        (below(2), "x < 2", [1]),
        (at_most(2), "x ≤ 2", [1, 2]),
        (between(1, 2), "1 ≤ x ≤ 2", [1, 2]),
        (at_least(1) & above(1) & at_most(3) & below(3), "1 < x < 3", [2]),
        (above(1.99999999999), "x > 1.99999999999", [2, 3]),
        (2, "x = 2", [2]),
        ([1, 3], "x in {1, 3}", [1, 3]),
        (none_of(2), "x ≠ 2", [1, 3]),
        (none_of(1) & one_of(1, 2), "x = 2", [2]),
        (none_of(1) & none_of(2), "x not in {1, 2}", [3]),
    ],
)
@pytest.mark.parametrize("dtype", [float, "category", "Int64"])
def test_conditions_at_their_edges_and_on_a_gap(condition, text, met, dtype):
    table = pd.DataFrame({"x": pd.Series([1, 2, 3, None], dtype=dtype)})
    rule = Rule({"x": condition}, then="c")
    assert str(rule) == f"IF {text} THEN c"
    assert table["x"][rule.covers(table)].tolist() == met


def test_coverage_and_accuracy():
    assert (ADVICE[1].coverage(X), ADVICE[1].accuracy(X, Y)) == (6 / 14, 3 / 6)
    assert np.isnan(Rule({"humidity": above(100)}, "no").accuracy(X, Y))
    assert RuleList(ADVICE).report(X, Y)["correct"].tolist() == [4, 3, 3, 4]


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"outlok": "sunny"}, "Did you mean 'outlook'"),
        ({"windy": True}, "'windy' holds text, such as 'false'"),
        ({"humidity": True}, "needs True/False"),
        ({"humidity": "85"}, "'humidity' holds numbers"),
        ({"humidity": "> 80"}, r"above\(30\)"),
        ({"outlook": above(3)}, "could never match"),
        ({"outlook": ["sunny", 3]}, "could never match"),
        ({"humidity": (70, 80)}, "between"),
        ({"humidity": lambda x: x > 3}, "not a category"),
        ({"humidity": None}, "missing value"),
        ("outlook == sunny", "dict"),
    ],
)
def test_a_rule_that_could_never_match_is_refused(conditions, message):
    with pytest.raises(InputError, match=message):
        RuleList([Rule({}, "yes"), Rule(conditions, "no")], ordering="rule").predict(X)


def test_other_mistakes_are_named():
    for mistake, message in [
        (lambda: between(5, 1), "lower end"),
        (lambda: above("30"), "number"),
        (lambda: Rule({}, then=1).accuracy(X, Y), "could never match"),
        (lambda: RuleList(ADVICE).predict(X), "row 3.*default"),
        (lambda: RuleList(ADVICE, "length").predict(X), "ordering"),
        (lambda: RuleList(ADVICE[0]).predict(X), "list"),
        (lambda: RuleList(ADVICE, "class", class_order=["no"]).predict(X), "class_order"),
        (lambda: RuleList(ADVICE).explain(X), "one row"),
        (lambda: mine_rules(X, Y, 20, 0.5), "min_support"),
        (lambda: AssociativeClassifier(max_length=0).fit(X, Y), "max_length"),
        (lambda: AssociativeClassifier().predict(X), "fit first"),
    ]:
        with pytest.raises(InputError, match=message):
            mistake()


def test_a_misspelt_category_warns_but_an_absent_one_does_not():
    with pytest.warns(UserWarning, match="Did you mean 'sunny'"):
        Rule({"outlook": "suny"}, "no").coverage(X)
    with pytest.warns(UserWarning, match="Did you mean 'sunny'"):
        RuleList([Rule({"outlook": "Sunny"}, "no")], default="yes").predict(X)
    with warnings.catch_warnings(action="error"):
        rules = RuleList([Rule({"sex": "male"}, "no")], default="yes")
        assert rules.predict({"sex": "female"}).tolist() == ["yes"]


@pytest.mark.parametrize(
    ("settings", "winner", "reason"),
    [
        ({"ordering": "size"}, 4, "most conditions (2)"),
        ({"ordering": "rule"}, 2, "first in the list"),
        ({"ordering": "class", "class_order": ["no", "yes"]}, 2, "no > yes"),
        ({"ordering": "class"}, 4, "yes > no"),
    ],
)
def test_each_ordering_settles_a_conflict_and_says_why(settings, winner, reason):
    model = RuleList(ADVICE, default="yes", **settings)
    for row in (X.iloc[10], X.iloc[[10]], X.iloc[10].to_dict()):
        told = model.explain(row)
        assert (list(told.fired), told.winner) == ([2, 4], winner) and reason in told.reason
        assert told.prediction == model.predict(X)[10] == ADVICE[winner - 1].then
    assert model.explain(X.iloc[3]).winner is None


def test_fit_learns_the_default_and_the_class_order():
    model = RuleList([Rule({"humidity": below(85)}, "yes")]).fit(X, Y)
    assert (model.default_, model.class_order_) == ("no", ["yes", "no"])
    assert clone(model).rules == model.rules
    assert cross_val_score(RuleList(ADVICE, default="yes"), X, Y, cv=2).tolist() == [1, 1]


def test_labels_sorted_without_their_rows_are_refused_if_the_rows_have_an_index():
    model, shuffled = RuleList(ADVICE, default="yes"), Y.sort_values()
    for judge in [ADVICE[0].count, model.fit, model.report, model.score]:
        with pytest.raises(InputError, match="different orders"):
            judge(X, shuffled)
    with pytest.raises(InputError, match="different orders"):
        mine_rules(X, shuffled, 0.2, 0.8)
    with pytest.raises(InputError, match="different orders"):
        entropy_cuts(X["humidity"], shuffled)
    rows = X.loc[shuffled.index].to_numpy()
    assert Rule({"x1": "overcast"}, "yes").count(rows, shuffled) == (4, 4, 14)


def test_arrays_have_numbered_columns_and_labels_keep_their_type():
    model = RuleList([Rule({"x2": above(0)}, then=7)], default=0)
    assert model.predict([[5, 1], [5, -1]]).tolist() == [7, 0]
    assert model.classes_.tolist() == [0, 7]


@pytest.mark.parametrize("name", ["weather", "votes"])
def test_mining_matches_the_reference(name):
    X, y = load(name)
    for case in REFERENCE["class_association_rules"][name]:
        rules = mine_rules(X, y, case["min_sup"], case["min_conf"], case["max_antecedent"])
        assert len(rules) == case["count_exact"]
        assert Counter(f"{y.name}={rule.then}" for rule in rules) == case["by_class"]
        assert Counter(str(rule.size) for rule in rules) == case["by_length"]


@pytest.mark.parametrize("seed", range(6))
def test_mining_equals_trying_every_rule(seed):
    X, y = random_table(seed)
    support, confidence = [0, 0.05, 0.1][seed % 3], [0, 0.6][seed % 2]
    covered, correct = Counter(), Counter()
    for (_, row), label in zip(X.iterrows(), y):
        for size in range(1, 5):
            for items in combinations(row.dropna().items(), size):
                covered[items] += 1
                correct[items, label] += 1
    expected = {
        Rule(dict(items), label): (n, covered[items], len(y))
        for (items, label), n in correct.items()
        if n / len(y) >= support and n / covered[items] >= confidence
    }
    rules = mine_rules(X, y, support, confidence)
    assert {rule: rule.counts for rule in rules} == expected and len(rules) == len(expected)
    ranks = [(-r.counts.confidence, -r.counts.support, r.size) for r in rules]
    assert ranks == sorted(ranks)


@pytest.mark.parametrize(
    ("correct", "n", "limit"), [(99, 110, 0.9), (55, 100, 0.55), (7, 100, 0.07)]
)
def test_a_rule_exactly_on_both_limits_is_kept(correct, n, limit):
    y = ["a"] * correct + ["b"] * (n - correct)
    assert Rule({"x1": "v"}, "a") in mine_rules([["v"]] * n, y, limit, limit)


def test_mining_cuts_measurements_and_keeps_small_whole_numbers():
    assert Rule({"petal_length_cm": at_most(2.45)}, "setosa") in mine_rules(*load("iris"), 0.3, 1)
    assert Rule({"legs": 6}, "insect") in mine_rules(*load("zoo"), 0.05, 0.8, max_length=1)


def test_too_large_a_search_is_refused_or_stopped_at_a_whole_level():
    X, y = load("zoo")
    with pytest.raises(InputError, match="limit of 1,000,000 candidates"):
        mine_rules(X, y, 0.01, 0.5)
    stopped = AssociativeClassifier(max_length=None).fit(X, y)
    bounded = AssociativeClassifier(max_length=stopped.stopped_at_ - 1).fit(X, y)
    assert sum(stopped.candidates_) <= 80_000 and bounded.stopped_at_ is None
    assert (stopped.n_mined_, stopped.rules_.rules) == (bounded.n_mined_, bounded.rules_.rules)
    exactly = sum(bounded.candidates_)
    assert AssociativeClassifier(max_candidates=exactly).fit(X, y).stopped_at_ is None
    assert AssociativeClassifier(max_candidates=exactly - 1).fit(X, y).stopped_at_ == 4


def test_entropy_cuts():
    x = np.arange(60.0)
    assert entropy_cuts([*x, np.nan], [*(x // 20), 0]) == [19.5, 39.5]
    assert entropy_cuts(x, x % 2) == entropy_cuts(x * 0, x // 20) == []
    # A clean cut of 2 + 2 rows saves 4 bits, and costs log2(3) + log2(7) - 2 = 2.39.
    assert entropy_cuts([1, 2, 3, 4], list("aabb")) == [2.5]
    # Here the best cut saves 1.25 bits, and costs 5.15.
    assert entropy_cuts([1, 2, 3, 4], list("abab")) == []


@pytest.mark.parametrize("name", ["iris", "wine", "zoo"])
def test_cba_is_near_its_published_error(name):
    X, y = load(name)
    folds = [fold for seed in range(3) for fold in validation.k_fold(y, random_state=seed)]
    error = 100 * (1 - cross_val_score(AssociativeClassifier(), X, y, cv=folds).mean())
    assert error <= REFERENCE["published_cba_error_percent"][name] + 3


@pytest.mark.parametrize("seed", range(5))
def test_cba_equals_a_plain_covering_loop(seed):
    X, y = random_table(seed)
    remaining, kept, mistakes = np.ones(len(y), bool), [], 0
    errors = [len(y) - max(Counter(y).values())]
    for rule in mine_rules(X, y, 0.05, 0.51, 4):
        decided = rule.covers(X) & remaining
        if (y[decided] == rule.then).any():
            kept.append(rule)
            remaining &= ~decided
            mistakes += (y[decided] != rule.then).sum()
            errors.append(
                mistakes + remaining.sum() - max(Counter(y[remaining]).values(), default=0)
            )
    model = AssociativeClassifier(0.05, 0.51).fit(X, y)
    assert model.errors_ == errors and list(model.rules_) == kept[: np.argmin(errors)]
    assert (model.predict(X) != y).sum() == min(errors)


@pytest.mark.parametrize("name", ["penguins", "titanic", "contact_lenses"])
def test_cba_properties(name):
    X, y = load(name)
    model = AssociativeClassifier(min_confidence=0.2).fit(X, y)
    proba = model.predict_proba(X)
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    assert model.predict(X).tolist() == model.rules_.predict(X).tolist()
    assert model.explain(X.iloc[3]).prediction == model.predict(X)[3]
    shuffled = X.sample(frac=1, random_state=0).iloc[:, ::-1]
    other = clone(model).fit(shuffled, "class " + y[shuffled.index])
    np.testing.assert_array_equal(other.predict_proba(X), proba)


def test_cba_on_awkward_tables():
    model = AssociativeClassifier().fit([["red"], ["red"], ["blue"]], ["yes", "yes", "no"])
    assert str(model.rules_) == "R1: IF x1 = red THEN yes\nOTHERWISE no"
    assert model.predict([["green"], ["red"], [None]]).tolist() == ["no", "yes", "no"]
    assert AssociativeClassifier().fit([[1.5]], ["a"]).predict([[9]]).tolist() == ["a"]
    constant = AssociativeClassifier().fit([[7]] * 3, [5, -1, 5])
    assert constant.predict_proba([[7]]).tolist() == [[1 / 3, 2 / 3]]


def test_cba_follows_scikit_learn():
    passes_sklearn_checks(AssociativeClassifier())
