"""Impurity (how mixed a set of rows is), and how much a split lowers it.

`counts` is a count for each class, such as [9, 5]. A `table` is the contingency table that one
draws by hand: a line of class counts for each branch. Given a stack of counts or of tables, each
measure returns an array of results.

>>> outlook = [[2, 3], [4, 0], [3, 2]]
>>> print(f"{entropy([9, 5]):.3f} {gain(outlook):.3f} {gain_ratio(outlook):.3f}")
0.940 0.247 0.156
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.special import entr

from lecture_lib.inputs import Floats

Impurity: TypeAlias = Callable[[Any], Floats]
TINY = 1e-300  # too small to change a sum, but an empty branch then gives 0, not 0/0


def proportions(counts: Any) -> Floats:
    """p, the proportion of the rows that each class has."""
    counts = np.asarray(counts)
    return counts / (counts.sum(axis=-1, keepdims=True) + TINY)


def entropy(counts: Any) -> Floats:
    """Info(D) = -Σ p log₂ p, in bits."""
    p = proportions(counts)
    return entr(p).sum(axis=-1) / np.log(2)  # entr(p) is -p ln p, and 0 where p is 0


def gini(counts: Any) -> Floats:
    """Gini(D) = 1 - Σ p²."""
    p = proportions(counts)
    return 1 - (p**2).sum(axis=-1)


def impurity_after(table: Any, impurity: Impurity = entropy) -> Floats:
    """Info_f(D) = Σ |Dᵥ|/|D| · Info(Dᵥ): the branches' impurity, weighted by their sizes."""
    sizes = np.asarray(table).sum(axis=-1)
    return (proportions(sizes) * impurity(table)).sum(axis=-1)


def gain(table: Any, impurity: Impurity = entropy) -> Floats:
    """Gain(f) = Info(D) - Info_f(D)."""
    counts = np.asarray(table).sum(axis=-2)
    return impurity(counts) - impurity_after(table, impurity)


def split_info(table: Any) -> Floats:
    """SplitInfo(f) = -Σ |Dᵥ|/|D| log₂ |Dᵥ|/|D|: the entropy of the branch sizes."""
    return entropy(np.asarray(table).sum(axis=-1))


def gain_ratio(table: Any) -> Floats:
    """GainRatio(f) = Gain(f) / SplitInfo(f), or 0 if all the rows take one branch."""
    info = split_info(table)
    return gain(table) / np.where(info > 0, info, np.inf)


def gini_gain(table: Any) -> Floats:
    """ΔGini(f) = Gini(D) - Gini_f(D)."""
    return gain(table, gini)


class Criterion(NamedTuple):
    """What sets one algorithm apart from the others."""

    algorithm: str
    measure: str
    impurity: Impurity
    binary: bool = False  # categories go into two subsets, instead of a branch each
    ratio: bool = False  # features compete on gain / SplitInfo


CRITERIA = {
    "gain": Criterion("ID3", "gain", entropy),
    "gain_ratio": Criterion("C4.5", "gain ratio", entropy, ratio=True),
    "gini": Criterion("CART", "ΔGini", gini, binary=True),
}


def contingency_table(x: Floats, Y: Floats) -> tuple[Floats, Floats]:
    """The distinct values of x, in order, and a line of class counts for each.

    Y is (n, K): what each row adds to each class, which without weights is its one-hot label.
    """
    values = np.unique(x)
    table = np.zeros((len(values), Y.shape[1]))
    np.add.at(table, values.searchsorted(x), Y)  # add each row's Y to the line of its value
    return values, table


def threshold_tables(table: Floats) -> Floats:
    """For a threshold after each value but the last: the table of its two branches.

    From a (values, K) table, this makes a stack of them, (values - 1, 2, K).
    """
    so_far = table.cumsum(axis=0)
    left, total = so_far[:-1], so_far[-1]
    return np.array([left, total - left]).swapaxes(0, 1)


def midpoint(below: Any, above: Any) -> Floats:
    """The threshold between two neighbouring values: below ≤ θ < above, despite rounding."""
    middle = below / 2 + above / 2  # halve first, as the sum could overflow
    return np.where(middle < above, middle, below)
