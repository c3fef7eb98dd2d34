"""Cut a numeric feature into ranges where the class changes (Fayyad and Irani's method)."""

from math import log2

import numpy as np

from lecture_lib.inputs import (
    Column,
    Floats,
    InputError,
    Ints,
    as_column,
    read_features,
    read_labels,
)
from lecture_lib.models.trees.criteria import (
    contingency_table,
    entropy,
    gain,
    midpoint,
    threshold_tables,
)


def entropy_cuts(x: Column, y: Column) -> list[float]:
    """Fayyad and Irani's cut points for a numeric feature, in order. There may be none.

    It cuts where the information gain is highest, and then cuts each side again, for as long as
    a cut saves more bits than it takes to describe. Each cut is midway between two values.

    Args:
        x: One column of numbers. Missing values are left out.
        y: The class of each row.

    Example:
        >>> X, y = ll.datasets.load("iris")
        >>> ll.entropy_cuts(X["petal_length_cm"], y)
        [2.45, 4.75]
    """
    values, columns = read_features(np.asarray(as_column(x, "x"))[:, None])
    if columns.categories[0] is not None:
        raise InputError("entropy_cuts needs a column of numbers, and x holds categories.")
    codes, _ = read_labels(y, x)
    return find_cuts(values[:, 0], codes)


def find_cuts(x: Floats, y: Ints) -> list[float]:
    """`uncut` holds the ranges still to try: their distinct values, and each one's class counts."""
    known = ~np.isnan(x)
    one_hot = np.eye(y.max() + 1)[y[known]]
    cuts, uncut = [], [contingency_table(x[known], one_hot)]
    while uncut:
        values, table = uncut.pop()
        if len(values) < 2:
            continue
        splits = threshold_tables(table)
        gains = gain(splits)
        best = np.argmax(gains >= gains.max() - 1e-12)  # the first of equals
        bits_saved = table.sum() * gains[best]  # n · gain
        if bits_saved > bits_to_describe(*splits[best]):
            at = best + 1
            cuts.append(tidy_midpoint(values[best], values[at]))
            uncut += [(values[:at], table[:at]), (values[at:], table[at:])]
    return sorted(cuts)


def bits_to_describe(left: Floats, right: Floats) -> float:
    """The cost of a cut with these class counts: where it is, and which classes each side has.

    Here k counts the classes present. Each is on the left, on the right or on both sides, and
    neither side is empty: 3ᵏ − 2 ways. The last term is the change in the size of the class codes.
    """
    parts = np.array([left + right, left, right])
    k, k_left, k_right = np.count_nonzero(parts, axis=1).tolist()
    info, info_left, info_right = entropy(parts)
    where = log2(parts[0].sum() - 1)
    return where + log2(3**k - 2) - (k * info - k_left * info_left - k_right * info_right)


def tidy_midpoint(below: float, above: float) -> float:
    """0.15 rather than 0.15000000000000002, provided that it still parts the two values."""
    tidy = float(f"{midpoint(below, above):.15g}")
    return tidy if below <= tidy < above else float(below)
