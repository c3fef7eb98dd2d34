"""A classifier made of rules: an ordering settles conflicts, and a default takes the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from lecture_lib import inputs
from lecture_lib.inputs import Bools, Column, InputError, Ints, Labels, Table
from lecture_lib.models.base import Classifier
from lecture_lib.models.rules.coded_table import CodedTable, read_rows, require_same_kind
from lecture_lib.models.rules.rule import Rule

ORDERINGS = ("size", "class", "rule")
DEFAULT = -1  # the winner of a row for which no rule fires


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why a row got its class. Rules are keyed by their number in the list, from 1."""

    fired: dict[int, Rule]
    winner: int | None
    prediction: Any
    reason: str

    def __repr__(self) -> str:
        lines = [f"R{number} fires: {rule}" for number, rule in self.fired.items()]
        return "\n".join([*lines, self.reason, f"Prediction: {self.prediction}"])


@dataclass(eq=False, repr=False)
class RuleList(Classifier):
    """A classifier made of rules. It predicts without fitting, and gives no probabilities.

    `fit` only checks the rules, and learns the default and the class order if they were not given.
    It has `len`, indexing and iteration, as a list does.

    Args:
        rules: A list of `Rule`s.
        ordering: Which of the rules that fire for a row wins. `"size"`: the one with the most
            conditions. `"class"`: one whose class comes first in `class_order`. `"rule"`: the
            first in the list, which also settles ties under the other two.
        default: The class of a row for which no rule fires. Without one, given or fitted, such a
            row is an error.
        class_order: The classes, most important first. Without one, given or fitted, they rank by
            their first mention in the rules.

    Example:
        >>> windy = ll.Rule({"windy": "true"}, then="no")
        >>> mild = ll.Rule({"windy": "true", "temperature": "mild"}, then="yes")
        >>> ll.RuleList([windy, mild]).explain({"windy": "true", "temperature": "mild"})
        R1 fires: IF windy = true THEN no
        R2 fires: IF windy = true AND temperature = mild THEN yes
        R2 wins: it has the most conditions (2).
        Prediction: yes
    """

    rules: Sequence[Rule]
    ordering: str = "size"
    default: Any = None
    class_order: Sequence[Any] | None = None

    needs_numbers = False

    def fit(self, X: Table, y: Column) -> Self:
        """Check the rules against a table, and learn what was not given.

        The default becomes the commonest class of the rows that no rule covers, and the class
        order runs from the commonest class to the rarest.
        """
        self._check_settings()
        rows = self._rows(X)
        codes, classes = inputs.read_labels(y, rows.given)
        self.report(rows, y)  # refuses a rule that cannot match this table
        if self.default is not None:
            require_same_kind(self.default, classes, f"The default {self.default!r}", "y")
        uncovered = codes[self.winners(rows) == DEFAULT]
        self.default_ = classes[np.bincount(uncovered if len(uncovered) else codes).argmax()]
        self.class_order_ = classes[np.argsort(-np.bincount(codes), kind="stable")].tolist()
        return self

    def priority(self) -> list[int]:
        """The rules' positions, strongest first. Sorting keeps equals in the order of the list."""
        self._check_settings()
        positions = range(len(self.rules))
        if self.ordering == "size":
            return sorted(positions, key=lambda i: -self.rules[i].size)
        if self.ordering == "class":
            classes = self._ranked_classes()
            return sorted(positions, key=lambda i: classes.index(self.rules[i].then))
        return list(positions)

    def winners(self, X: Table) -> Ints:
        """For each row, the position of the rule that decides it, or -1 if none fires."""
        priority, rows = self.priority(), self._rows(X)
        winners = np.full(rows.n, DEFAULT)
        for i in reversed(priority):  # a stronger rule overwrites a weaker one
            winners[self.rules[i].covers(rows)] = i
        return winners

    def predict(self, X: Table) -> Labels:
        winners, default = self.winners(X), self._default()
        outcomes = [rule.then for rule in self.rules]
        if default is not None:
            outcomes.append(default)  # last, since DEFAULT is the index −1
        elif (winners == DEFAULT).any():
            row = np.flatnonzero(winners == DEFAULT)[0]
            raise InputError(
                f"No rule fires for row {row}, and there is no default class. "
                "Give one with default=, or call fit to learn it."
            )
        return pd.Series(outcomes).to_numpy()[winners]

    def fired(self, X: Table) -> Bools:
        """(n, rules): whether each rule fires for each row."""
        self._check_settings()
        rows = self._rows(X)
        return np.array([rule.covers(rows) for rule in self.rules], bool).reshape(-1, rows.n).T

    def explain(self, row: Any) -> Explanation:
        """Which rules fire for one row (a dict, a Series or a one-row table), and why one wins."""
        self._check_settings()
        rows = self._rows(row)
        if rows.n != 1:
            raise InputError(f"explain takes one row, not {rows.n}. Choose one, as in X.iloc[0].")
        fired = {i + 1: rule for i, rule in enumerate(self.rules) if rule.covers(rows)[0]}
        (prediction,) = self.predict(rows).tolist()
        if not fired:
            return Explanation({}, None, prediction, "No rule fires, so the default applies.")
        winner = int(self.winners(rows)[0]) + 1
        reason = f"R{winner} wins: {self._reason(fired[winner], list(fired.values()))}."
        return Explanation(fired, winner, prediction, reason)

    def report(self, X: Table, y: Column) -> pd.DataFrame:
        """Each rule's coverage and accuracy, judged alone, as if the others were not there."""
        self._check_settings()
        rows = self._rows(X)
        counts = [rule.count(rows, y) for rule in self.rules]
        return pd.DataFrame(
            [(str(r), c.covered, c.correct, c.coverage, c.accuracy) for r, c in zip(self, counts)],
            index=[f"R{i + 1}" for i in range(len(self))],
            columns=["rule", "covered", "correct", "coverage", "accuracy"],
        )

    @property
    def classes_(self) -> Labels:  # type: ignore[override]
        named = [rule.then for rule in self.rules] + getattr(self, "class_order_", [])
        default = self._default()
        return inputs.read_labels(named if default is None else [*named, default])[1]

    def _reason(self, winner: Rule, fired: list[Rule]) -> str:
        if len(fired) == 1:
            return "it is the only rule that fires"
        if self.ordering == "size":
            tied = sum(rule.size == winner.size for rule in fired) > 1
            most = f"the most conditions ({winner.size})"
            return f"it is the first of those with {most}" if tied else f"it has {most}"
        if self.ordering == "class":
            ranking = " > ".join(map(str, self._ranked_classes()))
            return f"of those that fire, its class ranks highest ({ranking})"
        return "of those that fire, it comes first in the list"

    def _ranked_classes(self) -> list[Any]:
        """`class_order`; failing that the fitted order; failing that the order of first mention."""
        if self.class_order is not None:
            return list(self.class_order)
        mentioned = [rule.then for rule in self.rules]
        return list(dict.fromkeys(getattr(self, "class_order_", []) + mentioned))

    def _default(self) -> Any:
        return getattr(self, "default_", None) if self.default is None else self.default

    def _rows(self, X: Table) -> CodedTable:
        return read_rows(X, (name for rule in self.rules for name in rule.conditions))

    def _check_settings(self) -> None:
        inputs.check_choice("ordering", self.ordering, ORDERINGS)
        if not isinstance(self.rules, Sequence | RuleList) or not all(
            isinstance(rule, Rule) for rule in self.rules
        ):
            raise InputError("rules must be a list, as in [Rule({'outlook': 'sunny'}, then='no')].")
        if self.class_order is not None:
            for rule in self.rules:
                inputs.check_choice(
                    "Given class_order, a rule's class", rule.then, self.class_order
                )

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Rule]:
        return iter(self.rules)

    def __getitem__(self, position: Any) -> Any:
        return self.rules[position]

    def __repr__(self) -> str:
        lines = [f"R{number}: {rule}" for number, rule in enumerate(self.rules, start=1)]
        if self._default() is not None:
            lines.append(f"OTHERWISE {self._default()}")
        return "\n".join(lines)
