"""CBA, of Liu, Hsu and Ma: mine every good rule, then keep the few that the rows need."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lecture_lib.inputs import Column, Floats, InputError, Table, as_rows, check_number
from lecture_lib.models.associations.apriori import (
    FrequentRule,
    apriori,
    as_rule,
    check_limits,
    rank,
)
from lecture_lib.models.associations.items import ItemTable
from lecture_lib.models.base import Classifier
from lecture_lib.models.rules.coded_table import CodedTable
from lecture_lib.models.rules.rule_list import Explanation, RuleList


@dataclass(eq=False)
class AssociativeClassifier(Classifier):
    """CBA: a short rule list, chosen from the mined rules. It takes text and missing values.

    It mines rules, ranks them, keeps each that is right about a row which is still undecided, and
    cuts the list where it first makes the fewest training errors. Numbers are cut into ranges by
    `entropy_cuts`.

    Args:
        min_support: The least proportion of all rows that a rule must be right about.
        min_confidence: The least proportion of the rows it covers that it must be right about.
        max_length: The most conditions in a rule. None sets no limit.
        max_candidates: Mining stops before a length that would pass this many candidates in all.

    Attributes:
        rules_: The `RuleList`, with its default.
        n_mined_: How many rules it was chosen from.
        errors_: The training errors of a list of 0, 1, 2 … rules.
        candidates_: How many candidates were counted at each length.
        stopped_at_: The length that `max_candidates` kept from being mined, or None.

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> ll.AssociativeClassifier(min_support=0.25, min_confidence=0.9).fit(X, y).rules_
        R1: IF outlook = overcast THEN yes
        R2: IF humidity = normal AND windy = false THEN yes
        OTHERWISE no
    """

    min_support: float = 0.01
    min_confidence: float = 0.5
    max_length: int | None = 4
    max_candidates: int = 80_000

    needs_numbers = False

    def fit(self, X: Table, y: Column) -> Self:
        check_limits(self.min_support, self.min_confidence, self.max_length)
        check_number("max_candidates", self.max_candidates, 1, whole=True)
        X, y = self._read_training(X, y)
        table = ItemTable(X, self.columns_, y, self.min_support)

        # 1. Mine
        search = apriori(table, self.min_support, self.max_length, self.max_candidates)
        if search.stopped_at == 1:
            raise InputError(
                f"Even rules of one condition would pass max_candidates={self.max_candidates:,}. "
                "Raise it or min_support, or use fewer columns."
            )
        # 2. Rank
        ranked = rank(search.rules, self.min_confidence)
        # 3. Cover
        kept = list(cover(ranked, table))
        # 4. Cut
        errors, defaults = errors_by_length(kept, table)
        length = errors.index(min(errors))  # of equals, the shortest list
        kept, default_counts = kept[:length], defaults[length]

        labels = self.classes_.tolist()
        rules = [as_rule(rule, table, labels) for rule in kept]
        self.rules_ = RuleList(rules, ordering="rule", default=labels[np.argmax(default_counts)])
        counts = [table.class_counts(table.rows_with(rule.items)) for rule in kept]
        self.counts_ = np.array([*counts, default_counts])  # of each rule, and then of the default
        self.candidates_, self.stopped_at_ = search.n_candidates, search.stopped_at
        self.n_mined_, self.errors_ = len(ranked), errors
        return self

    def predict_proba(self, X: Table) -> Floats:
        """The class proportions among the training rows that the deciding rule covers."""
        rows = CodedTable(self._read(X), self.columns_)
        counts = self.counts_[self.rules_.winners(rows)]  # −1, for no rule, picks the default's
        return counts / counts.sum(axis=1, keepdims=True)

    def explain(self, row: Any) -> Explanation:
        """Which rules fire for one row, and which of them wins."""
        rows = CodedTable(self._read(as_rows(row)), self.columns_)
        return self.rules_.explain(rows)


def cover(ranked: list[FrequentRule], table: ItemTable) -> Iterator[FrequentRule]:
    """Go down the ranking, keeping each rule that is right about some undecided row."""
    remaining = table.every_row
    for rule in ranked:
        covered = table.rows_with(rule.items) & remaining
        correct = covered & table.class_rows[rule.c]
        if correct and is_best_class(rule, table):  # an empty set counts as False
            yield rule
            remaining -= covered  # these rows are now decided
        if not remaining:
            return


def is_best_class(rule: FrequentRule, table: ItemTable) -> bool:
    """Whether no other class suits the rule's conditions better. Of equals, the first."""
    counts = table.class_counts(table.rows_with(rule.items))
    return counts.index(max(counts)) == rule.c


def errors_by_length(
    kept: list[FrequentRule], table: ItemTable
) -> tuple[list[int], list[list[int]]]:
    """If the list ended after 0, 1, 2 … rules: its errors, and the class counts of its default.

    The default is the majority of the undecided rows or, if there are none, of all the rows.
    """
    remaining, right_by_rules = table.every_row, 0
    all_counts = table.class_counts(remaining)
    errors, defaults = [table.n - max(all_counts)], [all_counts]
    for rule in kept:
        covered = table.rows_with(rule.items) & remaining
        right_by_rules += table.class_counts(covered)[rule.c]
        remaining -= covered
        remaining_counts = table.class_counts(remaining)
        right_by_default = max(remaining_counts)
        errors.append(table.n - right_by_rules - right_by_default)
        defaults.append(remaining_counts if remaining else all_counts)
    return errors, defaults
