"""The arithmetic of a first split, laid out as a student would write it."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib.inputs import (
    Column,
    InputError,
    Table,
    as_table,
    check_choice,
    read_features,
    read_labels,
)
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.fast.rows import SortedTable
from lecture_lib.models.fast.scoring import score_root
from lecture_lib.models.trees import criteria


def split_table(X: Table, y: Column) -> pd.DataFrame:
    """What each feature scores as the root: `gain`, `split_info`, `gain_ratio`, `gini_gain`.

    A number is cut at its best threshold, and `gini_gain` takes the best two subsets of
    categories. Missing values scale a gain by the proportion of rows that have a value. A feature
    that cannot split the rows scores 0.

    Args:
        X, y: The table and its labels.

    Example:
        >>> ll.split_table(*ll.datasets.load("weather"))["gain"].round(3).to_dict()
        {'outlook': 0.247, 'temperature': 0.029, 'humidity': 0.152, 'windy': 0.048}
    """
    (values, columns), (codes, classes) = read_features(X), read_labels(y, X)
    data = SortedTable(values, codes, columns, len(classes))
    c45, cart = (score_root(data, DecisionTree(c)._settings()) for c in ("gain_ratio", "gini"))
    splits, gain = np.isfinite(c45.gain[:, 0]), c45.gain[:, 0].clip(0)
    measures = {
        "gain": gain,
        "split_info": np.where(splits, c45.split_info[:, 0], 0),
        "gain_ratio": gain / np.where(splits, c45.split_info[:, 0], 1),
        "gini_gain": cart.gain[:, 0].clip(0),
    }
    return pd.DataFrame(measures, index=pd.Index(columns.names, name="feature"))


@dataclass(frozen=True, repr=False)
class WorkedSplit:
    table: pd.DataFrame  # a line for each branch
    lines: list[str]  # the arithmetic beneath it
    score: float

    def __repr__(self) -> str:
        return "\n".join([self.table.round(3).to_string(), *self.lines])

    def _repr_html_(self) -> str:
        lines = "<br>".join(map(escape, self.lines))
        return f"{self.table.round(3).to_html()}<p>{lines}</p>"


def worked_split(X: Table, y: Column, feature: Any, criterion: str = "gain") -> WorkedSplit:
    """One feature's score at the root, as a student writes it: the contingency table, then sums.

    Args:
        X, y: The table and its labels.
        feature: The name of the column to split on.
        criterion: `"gain"`, `"gain_ratio"` or `"gini"`.

    Returns:
        An object that shows the working, and has it as `.table`, `.lines` and `.score`.

    Example:
        >>> ll.worked_split(*ll.datasets.load("weather"), "windy").lines[-1]
        'Gain = 0.940 − 0.892 = 0.048'
    """
    X = pd.DataFrame(as_table(X), columns=read_features(X)[1].names)
    check_choice("The feature", feature, X.columns.tolist())
    table = _branches(X[[feature]], y, criterion)
    counts, rule = table.to_numpy(), criteria.CRITERIA[criterion]
    info, gain = ("Gini", "ΔGini") if rule.binary else ("Info", "Gain")

    sizes, whole, each = counts.sum(axis=1), counts.sum(axis=0), rule.impurity(counts)
    n, known, missing = len(X), sizes.sum(), len(X) - sizes.sum()
    before, after = rule.impurity(whole), criteria.impurity_after(counts, rule.impurity)
    terms = " + ".join(f"{size}/{known} × {value:.3f}" for size, value in zip(sizes, each))
    score = float(known / n * criteria.gain(counts, rule.impurity))
    difference = f"{before:.3f} − {after:.3f}"
    if missing:
        difference = f"{known}/{n} × ({difference})"
    lines = [
        f"{info}(D) = {info}({', '.join(map(str, whole))}) = {before:.3f}",
        f"{info} after the split = {terms} = {after:.3f}",
        f"{gain} = {difference} = {score:z.3f}",
    ]
    if rule.ratio:
        parts = [*sizes, missing] if missing else sizes
        split_info = float(criteria.entropy(parts))
        lines.append(f"SplitInfo = Info({', '.join(map(str, parts))}) = {split_info:.3f}")
        lines.append(f"GainRatio = {score:z.3f} / {split_info:.3f} = {score / split_info:z.3f}")
        score /= split_info
    sums = pd.DataFrame({"rows": sizes, info: each}, index=table.index)
    return WorkedSplit(pd.concat([table, sums], axis=1), lines, score)


def _branches(column: pd.DataFrame, y: Column, criterion: str) -> pd.DataFrame:
    """Branches by classes, for a stump's split of one column, leaving out missing values."""
    known = column.iloc[:, 0].notna().to_numpy()
    stump = DecisionTree(criterion, max_depth=1).fit(column, y, known if known.any() else None)
    root = stump.nodes_[0]
    if root.split is None:
        raise InputError(
            f"{column.columns.tolist()[0]!r} offers no split: "
            "the rows need two values of it, and two classes."
        )
    tests = [stump.wording().test(root.split, v) for v in range(len(root.children))]
    return pd.DataFrame(
        [child.counts.astype(int) for child in root.children], tests, stump.classes_
    )
