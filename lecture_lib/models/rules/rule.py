"""One IF-THEN rule, and the counts that judge it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lecture_lib.inputs import Bools, Column, InputError, Table, read_labels
from lecture_lib.models.rules.coded_table import (
    CodedTable,
    read_rows,
    require_same_kind,
    warn_if_misspelt,
)
from lecture_lib.models.rules.conditions import as_condition


class Counts(NamedTuple):
    """A rule covers `covered` of a table's `n` rows, and is right about `correct` of those."""

    correct: int
    covered: int
    n: int

    @property
    def coverage(self) -> float:
        return self.covered / self.n

    @property
    def accuracy(self) -> float:
        return self.correct / self.covered if self.covered else np.nan

    @property
    def support(self) -> float:
        return self.correct / self.n

    @property
    def confidence(self) -> float:
        """The name that association mining gives to accuracy."""
        return self.accuracy


@dataclass(repr=False, slots=True)
class Rule:
    """IF every condition holds THEN the class.

    A missing value meets no condition. An array's columns are called x1, x2, …. An unknown column
    is an error, and so is a value of the wrong type (text, number or True/False). A category that
    looks misspelt warns in `coverage` and `accuracy`, and in a `RuleList`'s `report` and `fit`;
    in `predict`, only wrong capitals do.

    Args:
        conditions: Maps each column to a value, a list of values, or a condition such as
            `above(30)`. They are joined by AND.
        then: The class that it predicts.
        counts: For a mined rule, what `count` gives on the table that it was mined from.

    Example:
        >>> X, y = ll.datasets.load("weather_numeric")
        >>> rule = ll.Rule({"outlook": "sunny", "humidity": ll.above(80)}, then="no")
        >>> rule
        IF outlook = sunny AND humidity > 80 THEN no
        >>> rule.count(X, y)
        Counts(correct=3, covered=3, n=14)
    """

    conditions: Mapping[Any, Any]
    then: Any
    counts: Counts | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if self.counts is not None:
            return  # a mined rule needs no checks, and there may be thousands
        if not isinstance(self.conditions, Mapping):
            raise InputError(
                f"A rule's conditions are a dict, as in Rule({{'outlook': 'sunny'}}, then='no'), "
                f"not {self.conditions!r}."
            )
        if not pd.api.types.is_scalar(self.then) or pd.isna(self.then):
            raise InputError(f"then must be one class, not {self.then!r}.")
        self.conditions = {name: as_condition(wanted) for name, wanted in self.conditions.items()}

    @property
    def size(self) -> int:
        """The number of conditions."""
        return len(self.conditions)

    def covers(self, X: Table) -> Bools:
        """Which rows meet every condition."""
        rows = read_rows(X, self.conditions)
        covered = np.ones(rows.n, bool)
        for name, condition in self.conditions.items():
            covered &= rows.meeting(name, condition)
        return covered

    def coverage(self, X: Table) -> float:
        """covered / |D|: the proportion of the rows that meet every condition."""
        return float(self.covers(self._read(X)).mean())

    def accuracy(self, X: Table, y: Column) -> float:
        """correct / covered, or NaN if no row is covered."""
        return self.count(X, y).accuracy

    def count(self, X: Table, y: Column) -> Counts:
        """How many rows the rule covers, and how many of those have its class.

        It has `correct`, `covered`, `n`, `coverage`, `accuracy`, `support` and `confidence`.
        """
        rows = self._read(X)
        covered = self.covers(rows)
        codes, classes = read_labels(y, rows.given)
        require_same_kind(self.then, classes, f"The class {self.then!r}", "y")
        warn_if_misspelt(self.then, classes, "y", likeness=0.7)
        correct = covered & (classes == self.then)[codes]  # covered, and y is the rule's class
        return Counts(int(correct.sum()), int(covered.sum()), len(covered))

    def _read(self, X: Table) -> CodedTable:
        """Rows on which to judge the rule, with a warning if a category looks misspelt."""
        rows = read_rows(X, self.conditions)
        if self.counts is None:  # a mined rule took its spelling from a table
            for name, condition in self.conditions.items():
                rows.check_spelling(name, condition, likeness=0.7)
        return rows

    def __hash__(self) -> int:
        return hash((frozenset(self.conditions.items()), self.then))

    def __repr__(self) -> str:
        tests = [condition.describe(name) for name, condition in self.conditions.items()]
        return f"IF {' AND '.join(tests) or 'anything'} THEN {self.then}"
