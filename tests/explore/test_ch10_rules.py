"""What chapter 10's explorers show is right."""

import pytest

from lecture_lib import datasets, validation
from lecture_lib.explore.ch10_rules import CONFIDENCES, rule_conflicts, rule_limits
from lecture_lib.inputs import InputError
from lecture_lib.models.associations.apriori import mine_rules
from lecture_lib.models.rules.rule_list import RuleList
from tests.explore.looking import holds

X, Y = datasets.load("weather_numeric")


def load(name):
    X, y = datasets.load(name)
    return X.drop(columns="animal", errors="ignore"), y


def test_the_conflict_explorer_reports_the_orderings():
    explorer = rule_conflicts()
    assert holds(explorer.frame(10).caption, "R2, R4")
    assert holds(explorer.caption, "size 14, class 11, rule 13")
    assert not any(holds(explorer.frame(3).caption, f"R{i}") for i in range(1, 5))
    explorer.set(reverse=True, first_class=1)
    assert holds(explorer.frame(10).caption, "R4, R2")
    assert holds(explorer.caption, "size 12, class 14, rule 12")


def test_the_limits_explorer_equals_mining_afresh():
    X, y = load("penguins")
    X_train, X_test, y_train, y_test = validation.split(X, y, test_size=0.5)
    explorer = rule_limits(X, y, max_length=2).set(min_support=0.2)
    for step in (0, 20, 25):
        rules = RuleList(mine_rules(X_train, y_train, 0.2, CONFIDENCES[step], 2), "rule", "none")
        covered, correct = (
            (rules.winners(X_test) >= 0).sum(),
            (rules.predict(X_test) == y_test).sum(),
        )
        caption = explorer.frame(step).caption
        assert holds(caption, f"{len(rules)}") and holds(caption, f"{correct}/{covered}")
    with pytest.raises(InputError, match="max_length"):
        rule_limits(*load("votes"), max_length=4)
