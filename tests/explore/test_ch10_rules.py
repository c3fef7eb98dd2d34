"""What chapter 10's explorers show is right."""

import pytest

from lecture_lib import datasets, validation
from lecture_lib.explore.ch10_rules import CONFIDENCES, rule_conflicts, rule_limits
from lecture_lib.inputs import InputError
from lecture_lib.models.associations.apriori import mine_rules
from lecture_lib.models.rules.rule_list import RuleList

X, Y = datasets.load("weather_numeric")


def load(name):
    X, y = datasets.load(name)
    return X.drop(columns="animal", errors="ignore"), y


def test_the_conflict_explorer_reports_the_orderings():
    explorer = rule_conflicts()
    assert "Firing: R2, R4, in conflict." in explorer.frame(10).caption
    assert "size 14, class 11, rule 13" in explorer.caption
    assert "default applies" in explorer.frame(3).caption
    explorer.set(reverse=True, first_class=1)
    assert "Firing: R4, R2" in explorer.frame(10).caption
    assert "size 12, class 14, rule 12" in explorer.caption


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
        assert f"keep {len(rules)} of" in caption and f"= {correct}/{covered} =" in caption
    with pytest.raises(InputError, match="max_length"):
        rule_limits(*load("votes"), max_length=4)
