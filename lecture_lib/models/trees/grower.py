"""Grow a tree as chapter 05 does: take the best split, and repeat in each branch.

X holds a category as its index, and a missing value as NaN.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from lecture_lib.inputs import Bools, Floats, Ints
from lecture_lib.models.trees import criteria

TOLERANCE = 1e-7  # scores this close are tied, and the first wins
MAX_SUBSET_VALUES = 10  # CART tries every subset of up to this many categories


class Settings(NamedTuple):
    """A tree's hyperparameters."""

    criterion: criteria.Criterion
    max_depth: int | None
    min_samples_leaf: int
    min_gain: float


class Rows(NamedTuple):
    """D, the training rows that reach a node."""

    X: Floats  # (n, d)
    Y: Floats  # (n, K): the labels, one-hot
    part: Floats  # how much of each row is here: 1, unless a missing value had it shared out
    weight: Floats  # that part × the row's sample weight
    categorical: Bools  # (d,): which features are categories

    def take(self, part: Floats | Bools) -> "Rows":
        """The rows with `part` above 0, each scaled by it. True is all of a row, False none."""
        kept = part > 0
        parts, weights = part * self.part, part * self.weight
        return Rows(self.X[kept], self.Y[kept], parts[kept], weights[kept], self.categorical)


@dataclass
class Split:
    """A question about one feature: is a number ≤ threshold, or which group has a category?"""

    feature: int
    proportions: Floats  # of the training rows that took each branch
    groups: list[Floats] | None = None  # the categories of each branch; None for a number
    threshold: float = np.nan
    margin: float = np.nan  # to the nearest training value: how far a printed threshold may err

    def send(self, x: Floats) -> Iterator[Floats]:
        """How much of each row takes each branch: all, none or, if x is missing, a part."""
        answers: Iterable[Bools]
        if self.groups is None:
            answers = [x <= self.threshold, x > self.threshold]
        else:
            answers = (np.isin(x, group) for group in self.groups)
        for answer, proportion in zip(answers, self.proportions):
            yield np.where(np.isnan(x), proportion, answer)


class Candidate(NamedTuple):
    """One feature's best split of a node, and its scores."""

    split: Split
    gain: float
    split_info: float  # worked out only for C4.5


@dataclass(eq=False)
class Node:
    """A leaf or, if it has a split, an internal node with a child for each branch."""

    counts: Floats  # (K,): the weight of each class among its training rows
    depth: int
    split: Split | None = None
    children: list["Node"] = field(default_factory=list, repr=False)
    number: int = 0  # its place in `Tree.nodes`


def grow(D: Rows, settings: Settings, depth: int = 0) -> Node:
    """The tree for the rows D."""
    node = Node(counts=D.weight @ D.Y, depth=depth)  # the total weight of each class
    if is_pure(D) or depth == settings.max_depth:
        return node
    candidates = [best_split(D, f, settings) for f in range(D.X.shape[1])]
    node.split = choose([c for c in candidates if c is not None], settings)
    if node.split is not None:
        for part in node.split.send(D.X[:, node.split.feature]):  # once for each branch
            node.children.append(grow(D.take(part), settings, depth + 1))
    return node


def is_pure(D: Rows) -> bool:
    """Whether all the rows have one class, but for parts that add up to less than a row."""
    rows_by_class = D.part @ D.Y
    return rows_by_class.sum() - rows_by_class.max() < 1 - TOLERANCE


def choose(candidates: list[Candidate], settings: Settings) -> Split | None:
    """The best of the features' splits, or None if none is allowed."""
    allowed = [c for c in candidates if c.gain >= settings.min_gain - TOLERANCE]
    if not allowed:
        return None
    if settings.criterion.ratio:  # C4.5: the best ratio among those of at least average gain
        average = sum(c.gain for c in candidates) / len(candidates)
        allowed = [c for c in allowed if c.gain >= average - TOLERANCE]
        scores = [c.gain / max(c.split_info, TOLERANCE) for c in allowed]  # never divide by 0
    else:
        scores = [c.gain for c in allowed]
    return allowed[first_best(np.array(scores))].split


def best_split(D: Rows, f: int, settings: Settings) -> Candidate | None:
    """Score every way in which feature f can split D, and keep the best, if there is one."""
    criterion, total = settings.criterion, D.weight.sum()
    known = ~np.isnan(D.X[:, f])
    x = D.X[:, f][known]
    values, table = criteria.contingency_table(x, (D.weight[:, None] * D.Y)[known])
    if len(values) < 2:
        return None
    n_rows: Any = np.bincount(values.searchsorted(x), D.part[known])  # by value, without weights

    # For each way to split: its contingency table, (ways, branches, K), and its branches' sizes.
    if D.categorical[f]:
        ways = groupings(table, criterion.binary, total)
        tables, sizes = ways @ table, ways @ n_rows  # @ adds up the values in each branch
    else:
        tables, sizes = criteria.threshold_tables(table), criteria.threshold_tables(n_rows)

    gains = criteria.gain(tables, criterion.impurity)
    gains *= table.sum() / total  # × the proportion of D whose value is not missing
    gains[too_small(sizes, settings.min_samples_leaf)] = -np.inf
    best = int(first_best(gains))
    if gains[best] == -np.inf:
        return None

    branch_weights = tables[best].sum(axis=1)
    split = Split(f, criteria.proportions(branch_weights))
    if D.categorical[f]:
        split.groups = [values[in_branch] for in_branch in ways[best]]
    else:
        split.threshold = float(criteria.midpoint(values[best], values[best + 1]))
        split.margin = values[best + 1] - split.threshold
    if not criterion.ratio:
        return Candidate(split, gains[best], np.nan)
    missing = D.weight[~known].sum()  # C4.5 counts these rows as one more branch
    return Candidate(split, gains[best], float(criteria.entropy([*branch_weights, missing])))


def groupings(table: Floats, binary: bool, total: float) -> Bools:
    """(ways, branches, values): for each way to group the categories, True where a value goes."""
    v = len(table)
    if not binary:  # ID3 and C4.5 have one way: a branch for each value
        return np.eye(v, dtype=bool)[None]
    if v <= MAX_SUBSET_VALUES:
        return two_subsets(v)
    # Too many subsets: sort the values by their proportion of the commonest class, and try the
    # v - 1 cuts of that order. Rounding keeps equal proportions equal.
    commonest = first_best(table.sum(axis=0) / total)
    order = criteria.proportions(table)[:, commonest].round(9).argsort(kind="stable")
    rank = order.argsort()  # each value's place in that order
    before_cut = rank < np.arange(1, v)[:, None]
    left = before_cut == before_cut[:, :1]  # the side that has the first value
    return np.stack([left, ~left], axis=1)


def two_subsets(v: int) -> Bools:
    """The 2ᵛ⁻¹ - 1 ways to part v values in two, with the first value on the left."""
    # Count in binary: value i goes right if digit i is 1. In an even number, digit 0 is 0.
    even_numbers = np.arange(2, 2**v, 2)[:, None]
    right = (even_numbers // 2 ** np.arange(v)) % 2 == 1
    return np.stack([~right, right], axis=1)


def too_small(sizes: Floats, min_samples_leaf: int) -> Bools | np.bool_:
    """Which ways, given the rows in their branches, would make too small a leaf."""
    big_enough = sizes >= min_samples_leaf - TOLERANCE
    if min_samples_leaf > 1:
        return ~big_enough.all(axis=1)
    # Missing values can leave a branch with less than a row. Allow that, if two branches have one.
    return big_enough.sum(axis=1) < 2


def first_best(scores: Floats) -> Ints:
    """Where the first of the highest scores is, along the first axis."""
    return (scores >= scores.max(axis=0) - TOLERANCE).argmax(axis=0)  # the first True


class Tree:
    """A grown tree. Its `nodes` are numbered a depth at a time, from the root, 0."""

    def __init__(self, root: Node) -> None:
        self.nodes = [root]
        for number, node in enumerate(self.nodes):  # the list grows as the loop goes along it
            node.number = number
            self.nodes += node.children

    def proba(self, X: Floats) -> Floats:
        """(n, K): the class proportions of the leaf that each row reaches."""
        proba = np.zeros((len(X), len(self.nodes[0].counts)))
        for node, rows, part in descend(self.nodes[0], X):
            proba[rows] += part[:, None] * criteria.proportions(node.counts)
        return proba

    # Children are saved before their parents, or pickle and copy would recurse as deep as the tree.
    def __getstate__(self) -> list[Node]:
        return self.nodes[::-1]

    def __setstate__(self, bottom_up: list[Node]) -> None:
        self.nodes = bottom_up[::-1]


def descend(root: Node, X: Floats) -> Iterator[tuple[Node, Ints, Floats]]:
    """Send rows down a tree. Wherever some stop, yield the node, the rows and the part of each."""
    waiting = [(root, np.arange(len(X)), np.ones(len(X)))]  # a tree may be too deep for recursion
    while waiting:
        node, rows, part = waiting.pop()
        if node.split is None:
            yield node, rows, part
            continue
        stuck = np.ones(len(rows), bool)
        for child, sent in zip(node.children, node.split.send(X[:, node.split.feature][rows])):
            going = sent > 0
            if going.any():
                waiting.append((child, rows[going], (part * sent)[going]))
                stuck &= ~going
        if stuck.any():  # their category is new to this node, so no branch took them
            yield node, rows[stuck], part[stuck]
