"""Exercises for chapter 10: rules and associations."""

import itertools
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib import datasets
from lecture_lib.models.associations.apriori import mine_rules
from lecture_lib.models.rules.conditions import above, at_most
from lecture_lib.models.rules.rule import Rule
from lecture_lib.models.rules.rule_list import ORDERINGS, RuleList
from lecture_lib.practice.exercise import Choice, Code, Experiment, Part, Problem
from lecture_lib.practice.feedback import markdown_table

CHOICES = {
    "job": ["steady", "casual"],
    "home": ["owns", "rents"],
    "debt": ["low", "high"],
    "savings": ["some", "none"],
}


def judge_a_rule(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    while True:  # until the four ratios that students confuse are all different
        n = int(rng.integers(9, 15))
        X = pd.DataFrame({"job": rng.choice(CHOICES["job"], n), "age": rng.integers(4, 13, n) * 5})
        y = rng.choice(["yes", "no"], n)
        job, age = str(rng.choice(CHOICES["job"])), int(rng.choice(X["age"]))
        test = above(age) if rng.random() < 0.5 else at_most(age)
        rule = Rule({"job": job, "age": test}, then=str(rng.choice(["yes", "no"])))
        correct, covered, _ = rule.count(X, y)
        in_class = int((y == rule.then).sum())
        on_the_edge = int(((X["job"] == job) & (X["age"] == age)).sum())
        if 0 < correct < covered != in_class and on_the_edge and age < X["age"].max():
            break
    rows = ", ".join(map(str, np.flatnonzero(rule.covers(X)) + 1))
    either = int(((X["job"] == job) | test.holds(X["age"])).sum())
    table = markdown_table(["row", "job", "age", "repaid"], zip(range(1, n + 1), X.job, X.age, y))
    whole_table = "That divides by every row of the table, and the rule is silent on most."
    return Problem(
        question=f"A bank's records show who repaid a loan.\n\n{table}\n\nFor the rule **{rule}**, "
        "count the rows `covered` and `correct`. Find its `coverage`, `accuracy` and `support`.",
        parts={
            "covered": Part(
                covered,
                {
                    f"Look again at the rows where age is exactly {age}.": covered
                    + (on_the_edge if test.low == age else -on_the_edge),
                    "A row must meet both conditions, not just one.": either,
                    "A row is covered whether or not it has the rule's class.": correct,
                },
            ),
            "correct": Part(correct, {"Count only among the covered rows.": in_class}),
            "coverage": Part(
                covered / n, {"Coverage counts the rows that the rule gets wrong too.": correct / n}
            ),
            "accuracy": Part(
                correct / covered,
                {
                    whole_table: correct / n,
                    "That is the share of the class that the rule finds: its recall.": correct
                    / in_class,
                },
            ),
            "support": Part(
                correct / n,
                {"Support asks for the class as well as the conditions.": covered / n},
            ),
        },
        hints=[
            "Cover the last column, and tick the rows that meet both conditions.",
            f"Now uncover it: how many ticked rows say {rule.then}?",
            "Coverage is covered / n, accuracy is correct / covered, and support is correct / n.",
        ],
        worked=f"Rows {rows} meet both conditions, so covered = {covered}. Counting those "
        f"that say {rule.then}, correct = {correct}. "
        f"Coverage = {covered}/{n} = {covered / n:.4f}, accuracy = "
        f"{correct}/{covered} = {correct / covered:.4f}, and support = {correct}/{n} = "
        f"{correct / n:.4f}.",
    )


def _random_row(rng: np.random.Generator) -> dict[str, str]:
    return {name: str(rng.choice(values)) for name, values in CHOICES.items()}


def _random_conditions(rng: np.random.Generator, row: dict[str, str]) -> dict[str, str]:
    """One to three conditions, which the row is likely to meet."""
    names, other = rng.permutation(list(row))[: rng.integers(1, 4)].tolist(), _random_row(rng)
    return {name: (row if rng.random() < 0.5 else other)[name] for name in names}


def settle_a_conflict(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    classes = ["refuse", "review", "lend"]
    while True:  # until three different rules win, none of them by a tie
        row = _random_row(rng)
        rules = [Rule(_random_conditions(rng, row), str(rng.choice(classes))) for _ in range(6)]
        fired = RuleList(rules, default="review").explain(row).fired
        sizes, labels = [r.size for r in fired.values()], [r.then for r in fired.values()]
        if not (2 < len(fired) < 6 and len({frozenset(r.conditions.items()) for r in rules}) == 6):
            continue
        told = {o: RuleList(rules, o, class_order=classes).explain(row) for o in ORDERINGS}
        winner = {ordering: account.winner for ordering, account in told.items()}
        untied = sizes.count(max(sizes)) == labels.count(told["class"].prediction) == 1
        if untied and len(set(winner.values())) == 3:
            break
    listed = "  \n".join(f"R{number}: {rule}" for number, rule in enumerate(rules, start=1))
    partly = {
        number
        for number, rule in enumerate(rules, start=1)
        if any(row[name] in condition.values for name, condition in rule.conditions.items())
    }
    return Problem(
        question=f"A bank has six rules.\n\n{listed}\n\nAn applicant has "
        f"{', '.join(f'{name} = {value}' for name, value in row.items())}. List the numbers of the "
        "rules that fire, as in `fired=[1, 2]`. Then give the number of the winner under size "
        "ordering (`by_size`), under class-based ordering with refuse before review before lend "
        "(`by_class`), and under rule-based ordering with the list as it stands (`by_rule`).",
        parts={
            "fired": Part(set(fired), {"A rule fires only if all its conditions hold.": partly}),
            "by_size": Part(
                winner["size"],
                {
                    "Size ordering favours the most conditions.": min(
                        fired, key=lambda i: fired[i].size
                    )
                },
            ),
            "by_class": Part(
                winner["class"],
                {"The ranking of the classes decides here, not the list.": winner["rule"]},
            ),
            "by_rule": Part(
                winner["rule"],
                {
                    "Only rules that fire can win.": 1,
                    "A later rule does not overrule an earlier one.": max(fired),
                },
            ),
        },
        hints=[
            "Cross out each rule that has even one condition that the applicant fails.",
            "Among those left, look for the longest, the most important class, and the earliest.",
        ],
        worked=f"The rules that fire are {', '.join(f'R{number}' for number in fired)}.\n\n"
        + "  \n".join(f"By {ordering}, {account.reason}" for ordering, account in told.items()),
    )


def ruled_out() -> Choice:
    return Choice(
        question="The rule IF a AND b THEN yes has support 3% and confidence 40%. The limits are "
        "5% and 80%. What can be said of IF a AND b AND c THEN yes, without counting?",
        options={
            "It fails both limits.": "A further condition can shed the rows that the rule got "
            "wrong, so confidence can rise as far as 100%.",
            "It fails on confidence, but might have enough support.": "Every row that the longer "
            "rule gets right, the shorter gets right too. Can that count rise?",
            "It fails on support, but might have enough confidence.": "Its correct rows are among "
            "the shorter rule's, so its support is at most 3%. Confidence can move either way.",
            "Nothing: it must be counted.": "One of the two measures can only move one way when a "
            "condition is added. Apriori rests on that.",
        },
        answer="c",
        hints=[
            "Adding a condition can only remove rows from those covered.",
            "Support has a fixed denominator. Confidence does not.",
        ],
    )


def predict_by_size(rules: Any, row: Any, default: Any) -> Any:
    best, prediction = -1, default
    for conditions, label in rules:
        fires = all(row[name] == value for name, value in conditions.items())
        if fires and len(conditions) > best:
            best, prediction = len(conditions), label
    return prediction


def size_ordering() -> Code:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        row = _random_row(rng)
        labels = "ABCDEF"[: rng.choice([1, 4, 6])]
        return [(_random_conditions(rng, row), label) for label in labels], row, "Z"

    def choosing(pick: Any, needs: Any = all) -> Any:
        def predict(rules: Any, row: Any, default: Any) -> Any:
            fired = [r for r in rules if needs(row[name] == v for name, v in r[0].items())]
            return pick(fired)[1] if fired else default

        return predict

    def longest(fired: Any) -> Any:
        return max(fired, key=lambda rule: len(rule[0]))

    return Code(
        question="Write `predict_by_size(rules, row, default)`. Each rule is a pair such as "
        '`({"job": "steady", "debt": "low"}, "A")`, and `row` is a dict. Return the class of the '
        "firing rule with the most conditions (of equals, the earliest), or else `default`.",
        reference=predict_by_size,
        inputs=inputs,
        mistakes={
            "That is rule-based ordering: the first to fire wins.": choosing(lambda f: f[0]),
            "A tie goes to the earlier rule, and yours goes to the later.": choosing(
                lambda fired: longest(fired[::-1])
            ),
            "A rule fires only when all its conditions hold, not any.": choosing(longest, any),
        },
        hints=[
            "A rule fires if `all(row[name] == value for name, value in conditions.items())`.",
            "Go through the rules, remembering the size and class of the best so far.",
        ],
        worked="Starting from the default covers the row for which nothing fires. The strict `>` "
        "leaves a tie with the earlier rule.",
    )


def next_candidates(frequent: Any) -> Any:
    from itertools import combinations

    size = len(frequent[0]) + 1
    items = sorted(set().union(*frequent))
    return {
        candidate
        for candidate in combinations(items, size)
        if all(subset in frequent for subset in combinations(candidate, size - 1))
    }


def apriori_step() -> Code:
    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        every = list(itertools.combinations("abcde", int(rng.integers(2, 4))))
        return ([every[i] for i in np.sort(rng.choice(len(every), 7, replace=False))],)

    def unions(frequent: Any, joins: Any) -> Any:
        pairs = itertools.combinations(frequent, 2)
        joined = (tuple(sorted({*a, *b})) for a, b in pairs if joins(a, b))
        return {items for items in joined if len(items) == len(frequent[0]) + 1}

    return Code(
        question="Write `next_candidates(frequent)`. It is given the frequent item sets of one "
        'size, as a list of sorted tuples such as `[("a", "b"), ("a", "c"), ("b", "c")]`. Return '
        "the set of sorted tuples, one item longer, that could still be frequent: those from which "
        "dropping **any** one item leaves a frequent set.",
        reference=next_candidates,
        inputs=inputs,
        mistakes={
            "Two frequent subsets are not enough: check every one.": lambda frequent: unions(
                frequent, lambda a, b: True
            ),
            "That is the join alone. Now drop those with an infrequent subset.": lambda f: unions(
                f, lambda a, b: a[:-1] == b[:-1]
            ),
        },
        hints=[
            "`itertools.combinations(items, k)` gives sorted tuples if `items` is sorted.",
            "Use it twice: to propose the candidates, and to list each one's subsets.",
        ],
        worked="This proposes every combination, which is fine for five items. Apriori proposes "
        "only the joins of two frequent sets that differ in their last item. That loses nothing, "
        "since both of those are subsets of the candidate.",
    )


def price_of_certainty() -> Experiment:
    X, y = datasets.load("votes")

    def mined(confidence: float) -> tuple[int, int]:
        rules = mine_rules(X, y, 0.3, confidence, max_length=2)
        return len(rules), int(RuleList(rules).fired(X).any(axis=1).sum())

    (loose, loose_rows), (sure, sure_rows) = mined(0.9), mined(0.99)
    firings = int(RuleList(mine_rules(X, y, 0.3, 0.99, max_length=2)).fired(X).sum())
    return Experiment(
        question="Mine all of the `votes` table with a minimum support of 0.3 and at most two "
        "conditions. How many rules have a confidence of at least 0.9 (`rules_90`), and of "
        "0.99 (`rules_99`)? For how many rows does at least one of the latter fire (`rows_99`)? "
        "Which `party` do they all predict?",
        parts={
            "rules_90": Part(loose, {"Set `max_length`.": len(mine_rules(X, y, 0.3, 0.9))}),
            "rules_99": Part(sure, {"Set `max_length`.": len(mine_rules(X, y, 0.3, 0.99))}),
            "rows_99": Part(sure_rows, {"The rules overlap: count each row once.": firings}),
            "party": Part(mine_rules(X, y, 0.3, 0.99, max_length=2)[0].then),
        },
        hints=[
            "With `X, y` loaded, try `ll.mine_rules(X, y, 0.3, 0.9, max_length=2)`.",
            "`ll.RuleList(rules).fired(X)` has a row for each row and a column for each rule. "
            "Try `.any(axis=1)`.",
        ],
        worked=f"At 0.9, {loose} rules cover {loose_rows} of the {len(y)} rows. At 0.99, {sure} "
        f"rules cover {sure_rows}, and all predict democrat. Certainty has cost a whole class. One "
        "minimum support is also harder on the smaller class: 0.3 of the table is "
        f"{0.3 / np.mean(y == 'republican'):.0%} of the Republicans.",
    )


def which_to_trust() -> Choice:
    return Choice(
        question="Thousands of rules were mined from 1,000 rows, in two classes of equal size. "
        "Which would you expect to be right most often on new rows that it covers?",
        options={
            "One that is right on 1 row of 1.": "Every rule that covers one row is right about "
            "it, whatever the truth. That is hardly evidence.",
            "One that is right on 188 rows of 200.": "Luck cannot lift a poor rule to 94% over "
            "200 rows, even when it is the best of thousands.",
            "One that is right on 3 rows of 3.": "A coin gives three of a kind one time in four, "
            "and thousands of rules were tried.",
            "One that is right on 420 rows of 700.": "It has the most support, so its 60% is well "
            "measured. But 60% is little better than guessing.",
        },
        answer="b",
        hints=[
            "Confidence is an estimate, and the covered rows are its sample.",
            "Ask of each: could a worthless rule have done this by luck?",
        ],
    )
