"""A table as rules see it: which rows meet a condition, or why the question makes no sense."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib.inputs import Bools, Columns, Floats, InputError, Table, as_rows, read_features
from lecture_lib.models.rules.conditions import Among, Condition, Range


class CodedTable:
    """Coded rows, as from `read_features`. Each condition is tested once and remembered."""

    def __init__(self, values: Floats, columns: Columns, given: Table = None) -> None:
        self.n = len(values)
        self.given = values if given is None else given  # with its index, to compare with y's
        self.columns = dict(zip(columns.names, zip(values.T, columns.categories)))
        self.tested: dict[tuple[Any, Condition], Bools] = {}

    def meeting(self, name: Any, condition: Condition) -> Bools:
        """Which rows meet a condition on one column. A missing value meets none."""
        if (name, condition) not in self.tested:
            self.tested[name, condition] = self._test(name, condition)
        return self.tested[name, condition]

    def _test(self, name: Any, condition: Condition) -> Bools:
        x, categories = self.columns[name]
        present = ~np.isnan(x)
        if not present.any():
            return present
        examples = x[[present.argmax()]] if categories is None else categories  # of what x holds
        asked_for = [condition.low] if isinstance(condition, Range) else condition.values
        for value in asked_for:
            require_same_kind(value, examples, f"The condition '{condition.describe(name)}'", name)
        self.check_spelling(name, condition, likeness=1)
        if isinstance(condition, Among):
            wanted = list(condition.values)
            if categories is not None:
                wanted = [code for code, c in enumerate(categories) if c in condition.values]
            return present & np.isin(x, wanted, invert=condition.negated)
        if categories is None:
            return condition.holds(x)
        return np.isin(x, np.flatnonzero(condition.holds(categories)))  # x holds their positions

    def check_spelling(self, name: Any, condition: Condition, likeness: float) -> None:
        categories = self.columns[name][1]
        if isinstance(condition, Among) and categories is not None:
            for value in condition.values:
                warn_if_misspelt(value, categories, name, likeness)


def read_rows(X: Table, needed: Iterable[Any]) -> CodedTable:
    """The columns that some rules need. The others may hold anything."""
    if isinstance(X, CodedTable):  # it has been read already
        return X
    X = given = as_rows(X)
    if not isinstance(X, pd.DataFrame):
        X = pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(X.shape[1])])
    names = list(dict.fromkeys(needed))
    for name in names:
        if name not in X.columns:
            near = _nearest(name, X.columns, 0.7)
            cure = f"Did you mean {near!r}?" if near else f"Its columns are {X.columns.tolist()}."
            raise InputError(f"A rule asks about the column {name!r}, which X lacks. {cure}")
    if not names:
        return CodedTable(np.empty((len(X), 0)), Columns([], [], named=True), given)
    return CodedTable(*read_features(X[names]), given)


def require_same_kind(value: Any, held: Any, asker: str, column: Any) -> None:
    """Refuse to compare text with numbers, which would quietly never match."""
    if not any(_kind(value) == _kind(other) for other in held):
        raise InputError(
            f"{asker} could never match: it needs {_kind(value)}, and {column!r} holds "
            f"{_kind(held[0])}, such as {held[:1].tolist()[0]!r}. Write values as the table does: "
            "text in quotes, numbers and True/False without, and above(30) for '> 30'."
        )


def warn_if_misspelt(value: Any, held: Any, column: Any, likeness: float) -> None:
    """Only a warning, since these rows may simply lack a category that others have."""
    if isinstance(value, str) and value not in held and (near := _nearest(value, held, likeness)):
        warnings.warn(f"{column!r} never holds {value!r}. Did you mean {near!r}?", stacklevel=2)


def _kind(value: Any) -> str:
    if isinstance(value, str):
        return "text"
    if isinstance(value, bool | np.bool_):
        return "True/False"
    return "numbers" if isinstance(value, Number) else type(value).__name__


def _nearest(word: Any, choices: Any, likeness: float) -> Any:
    """The choice spelt most like the word. A likeness of 1 forgives only capitals."""
    spellings = {str(choice).casefold(): choice for choice in choices}
    close = get_close_matches(str(word).casefold(), spellings, n=1, cutoff=likeness)
    return spellings[close[0]] if close else None
