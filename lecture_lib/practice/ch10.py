"""Exercises for chapter 10: rules and associations."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib import datasets
from lecture_lib.models.associations.apriori import mine_rules
from lecture_lib.models.rules.conditions import above, at_most
from lecture_lib.models.rules.rule import Rule
from lecture_lib.models.rules.rule_list import RuleList
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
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
    whole_table = "That divides by every row of the table. Divide by those that are covered."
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
            "correct": Part(
                correct,
                {
                    "Count only among the covered rows.": in_class,
                    f"Of the covered rows, count only those that say {rule.then}.": covered,
                },
            ),
            "coverage": Part(
                covered / n,
                {
                    "That is the support. Coverage counts the rule's wrong rows too.": correct / n,
                    "That is a count. Divide by the number of rows.": covered,
                },
                form="proportion",
            ),
            "accuracy": Part(
                correct / covered,
                {
                    whole_table: correct / n,
                    "That is the proportion of the class that the rule finds: its recall.": correct
                    / in_class,
                },
                form="proportion",
            ),
            "support": Part(
                correct / n,
                {
                    "That is the coverage, which some books call the antecedent's support. A "
                    "rule's support asks for the class as well.": covered / n,
                    "That is the accuracy, or confidence. Support divides by all the rows.": correct
                    / covered,
                    "That is the support count. Divide by the number of rows.": correct,
                },
                form="proportion",
            ),
        },
        follows={
            "coverage": lambda covered: covered / n,
            "accuracy": lambda covered, correct: correct / covered,
            "support": lambda correct: correct / n,
        },
        hints=[
            Hint("Ignore the last column, and mark the rows that meet both conditions.", "covered"),
            Hint(f"Of the rows that meet both conditions, how many say {rule.then}?", "correct"),
            Hint(
                "With n rows in the table, coverage is covered / n, accuracy is correct / covered, "
                "and support is correct / n.",
                "coverage",
                "accuracy",
                "support",
            ),
        ],
        worked=f"Rows {rows} meet both conditions, so covered = {covered}. Counting those "
        f"that say {rule.then}, correct = {correct}. "
        f"Coverage = {covered}/{n} = {covered / n:.4f}, accuracy = "
        f"{correct}/{covered} = {correct / covered:.4f}, and support = {correct}/{n} = "
        f"{correct / n:.4f}.",
    )


def _random_row(rng: np.random.Generator) -> dict[str, str]:
    return {name: values[rng.integers(len(values))] for name, values in CHOICES.items()}


def _random_conditions(rng: np.random.Generator, row: dict[str, str]) -> dict[str, str]:
    """One to three conditions, which the row is likely to meet."""
    names, other = rng.permutation(list(row))[: rng.integers(1, 4)].tolist(), _random_row(rng)
    return {name: (row if rng.random() < 0.5 else other)[name] for name in names}


def settle_a_conflict(seed: int = 0, numbers: Sequence[int] = range(1, 7)) -> Problem:
    """Three orderings of the same rules, which are called by `numbers`, in rising order."""
    rng = np.random.default_rng(seed)
    classes, n = ["refuse", "review", "lend"], len(numbers)
    while True:  # until three different rules win, none of them by a tie
        row = _random_row(rng)
        drawn = [(_random_conditions(rng, row), classes[rng.integers(3)]) for _ in numbers]
        firing = [rule for rule in drawn if rule[0].items() <= row.items()]
        if 2 < len(firing) < n == len({frozenset(conditions.items()) for conditions, _ in drawn}):
            sizes, ranks = np.transpose([(len(c), classes.index(then)) for c, then in firing])
            untied = sum(sizes == sizes.max()) == sum(ranks == ranks.min()) == 1
            if untied and len({0, sizes.argmax(), ranks.argmin()}) == 3:
                break
    # Left to chance, the first rule to fire would usually be the first in the list.
    silent = [rule for rule in drawn if rule not in firing]
    leading = silent[: seed % (len(silent) + 1)]
    rules = dict(zip(numbers, leading + [rule for rule in drawn if rule not in leading]))
    fired = [number for number, rule in rules.items() if rule in firing]
    partly = {number for number, rule in rules.items() if rule[0].items() & row.items()}
    size = {number: len(conditions) for number, (conditions, _) in rules.items()}
    rank = {number: classes.index(then) for number, (_, then) in rules.items()}

    def longest(fired: Iterable[int]) -> int:
        return max(sorted(fired), key=size.__getitem__)

    def highest(fired: Iterable[int]) -> int:
        return min(sorted(fired), key=rank.__getitem__)

    listed = "  \n".join(f"R{number}: {Rule(*rule)}" for number, rule in rules.items())
    must_fire = "That rule does not fire, so it cannot win."
    return Problem(
        question=f"A bank has {'six' if n == 6 else n} rules.\n\n{listed}\n\nAn applicant has "
        f"{', '.join(f'{name} = {value}' for name, value in row.items())}. List the numbers of the "
        "rules that fire, as in `fired=[1, 2]`. Then give the number of the winner under size "
        "ordering (`by_size`), under class-based ordering with refuse before review before lend "
        "(`by_class`), and under rule-based ordering with the list as it stands (`by_rule`).",
        parts={
            "fired": Part(set(fired), {"A rule fires only if all its conditions hold.": partly}),
            "by_size": Part(
                longest(fired),
                {
                    "Size ordering favours the most conditions, not the fewest.": min(
                        fired, key=size.__getitem__
                    ),
                    must_fire: longest(rules),
                },
            ),
            "by_class": Part(
                highest(fired),
                {
                    "That rule fires first, but here the ranking of classes decides.": fired[0],
                    must_fire: highest(rules),
                },
            ),
            "by_rule": Part(
                fired[0],
                {
                    must_fire: numbers[0],
                    "A later rule does not overrule an earlier one.": fired[-1],
                },
            ),
        },
        follows={"by_size": longest, "by_class": highest, "by_rule": lambda fired: min(fired)},
        hints=[
            Hint("Cross out each rule with even one condition that the applicant fails.", "fired"),
            Hint("Of the rules that fire, which has the most conditions?", "by_size"),
            Hint("Of the rules that fire, does one say refuse? If not, try review.", "by_class"),
            Hint("Read from the top, and stop at the first rule that fires.", "by_rule"),
        ],
        worked=f"The rules that fire are {', '.join(f'R{number}' for number in fired)}. Of "
        f"those:\n\n- by size, R{longest(fired)} wins, with {size[longest(fired)]} conditions;\n"
        f"- by class, R{highest(fired)} wins, as {rules[highest(fired)][1]} ranks highest;\n"
        f"- by rule, R{fired[0]} wins, as it comes first in the list.",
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
        default, *labels = rng.permutation(list("ABCDEFGH")).tolist()
        rules = [(_random_conditions(rng, row), label) for label in labels]
        if rng.random() < 0.7:
            return rules[: rng.integers(5, 8)], row, default
        misses = {name: values[values[0] == row[name]] for name, values in CHOICES.items()}
        return [({name: misses[name] for name in c}, then) for c, then in rules[:2]], row, default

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
            "Size ordering favours the most conditions, not the fewest.": choosing(
                lambda fired: min(fired, key=lambda rule: len(rule[0]))
            ),
            "That is the last rule to fire, whatever its size.": choosing(lambda fired: fired[-1]),
            "That is the longest rule, whether or not it fires.": lambda r, *_: longest(r)[1],
            "When no rule fires, return `default`.": lambda r, row, _: predict_by_size(
                r, row, None
            ),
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
        size, n = rng.choice([(1, 3), (2, 5), (2, 6), (2, 7), (3, 6), (3, 7), (3, 8)])
        every = list(
            itertools.combinations(sorted(rng.permutation(list("abcdefg"))[:5].tolist()), size)
        )
        return ([every[i] for i in np.sort(rng.choice(len(every), n, replace=False))],)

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
            "One frequent subset is not enough: use `all`, not `any`.": lambda frequent: {
                tuple(sorted({*items, item}))
                for items in frequent
                for item in set().union(*frequent) - set(items)
            },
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
    surest = RuleList(mine_rules(X, y, 0.3, 0.99, max_length=2))
    firings, party = int(surest.fired(X).sum()), surest[0].then
    too_long = "That includes rules of more than two conditions. Set `max_length=2`."
    return Experiment(
        question="Mine all of the `votes` table with a minimum support of 0.3 and at most two "
        "conditions. How many rules have a confidence of at least 0.9 (`rules_90`), and of "
        "0.99 (`rules_99`)? For how many rows does at least one of the latter fire (`rows_99`)? "
        "Which `party` do they all predict?",
        parts={
            "rules_90": Part(loose, {too_long: len(mine_rules(X, y, 0.3, 0.9))}),
            "rules_99": Part(sure, {too_long: len(mine_rules(X, y, 0.3, 0.99))}),
            "rows_99": Part(
                sure_rows,
                {
                    "The rules overlap: count each row once.": firings,
                    "That is the count for the rules of confidence 0.9.": loose_rows,
                    "That counts the rows for which no rule fires.": len(y) - sure_rows,
                },
            ),
            "party": Part(party, accepts=lambda name: name.casefold().startswith(party)),
        },
        hints=[
            Hint(
                "With `X, y` loaded, try `len(ll.mine_rules(X, y, 0.3, 0.9, max_length=2))`.",
                "rules_90",
                "rules_99",
            ),
            Hint(
                "`ll.RuleList(rules).fired(X)` has a row for each row and a column for each rule. "
                "Try `.any(axis=1)`.",
                "rows_99",
            ),
            Hint("A rule's class is its `.then`.", "party"),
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


def write_a_condition() -> Choice:
    return Choice(
        question="In the weather table, `X[\"windy\"].tolist()` begins `['false', 'true', …]`. "
        "Which rule covers the windy days?",
        options={
            '`ll.Rule({"windy": True}, then="no")`': "The quotes show that the column holds text. "
            "Python's `True` is not text, so it equals none of the values.",
            '`ll.Rule({"windy": "true"}, then="no")`': "A condition names a value exactly as the "
            "table holds it, and this one is text.",
            '`ll.Rule({"windy": "True"}, then="no")`': "It is text, but capitals count. No row has "
            '`"True"`, so the rule never fires.',
            '`ll.Rule({"windy": 1}, then="no")`': "Some tables write true as 1. This one holds "
            "text, and a number never equals text.",
        },
        answer="b",
        hints=["What do the quotes round each value tell you about its type?"],
    )
