"""Grow many trees together, a depth at a time: score, choose, and send the rows down."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from lecture_lib.inputs import Bools, Floats, InputError, Ints
from lecture_lib.models.fast.rows import RowsInNodes, SortedTable
from lecture_lib.models.fast.scoring import Candidates, score
from lecture_lib.models.trees.grower import TOLERANCE, Settings, first_best

LEAF = -1  # the feature of a node that asks nothing
NO_BRANCH = -1  # the answer for a category that the node never saw
STRIDE = 2**32  # a route's key is node · STRIDE + category
NO_ROUTES = np.empty((2, 0), int)
FEW_KEYS = 1000  # for so few, a binary search ends before pandas has built its hash table
MAX_PARTS = 20_000_000  # parts of rows that one depth may hold


@dataclass(eq=False)
class Splits:
    """A question for each node. A number takes branch 0 if x ≤ threshold, and otherwise 1."""

    feature: Ints
    threshold: Floats  # NaN for a categorical feature; infinite for a leaf
    margin: Floats
    n_branches: Ints
    routes: Ints  # for categories, two lines: the keys in ascending order, and their branches

    @cached_property
    def keys(self) -> pd.Index:
        return pd.Index(self.routes[0])

    def branch(self, node: Ints, x: Floats) -> Ints:
        """The branch that each value takes at its node. Missing values are left to the caller."""
        threshold = self.threshold[node]
        branch = x > threshold
        if self.routes.size:
            asked = (np.isnan(threshold) & ~np.isnan(x)).nonzero()[0]
            key = node[asked] * STRIDE + x[asked].astype(int)
            few = len(key) <= FEW_KEYS
            at = self.routes[0, :-1].searchsorted(key) if few else self.keys.get_indexer(key)
            branch = branch.astype(int)
            branch[asked] = np.where(self.routes[0][at] == key, self.routes[1][at], NO_BRANCH)
        return branch  # type: ignore[return-value]


class Level(NamedTuple):
    """One depth of the trees, and the numbers that decided it."""

    counts: Floats  # (K, nodes)
    mixed: Bools  # the nodes that looked for a split; the fields below cover only these
    candidates: Candidates | None = None
    splits: Splits | None = None


class FeatureDraw(NamedTuple):
    """How a forest narrows the search: at each node, only the first m features drawn compete."""

    draw: Callable[[Ints], Ints]  # each node's tree → its features, (m or more, nodes)
    m: int


def grow_levels(
    data: SortedTable,
    weights: np.ndarray,
    settings: Settings,
    features: FeatureDraw | None = None,
    first_tree: int = 0,
) -> Iterator[Level]:
    """Grow a tree for each line of `weights`, (trees, n), and yield each depth of them all."""
    root, row = weights.nonzero()
    rows = RowsInNodes(row, root, weights[root, row].astype(float))
    tree = first_tree + np.arange(len(weights))  # of each node at this depth
    for depth in itertools.count():
        cell, shape = data.y[rows.row] * len(tree) + rows.node, (data.K, len(tree))
        counts = np.bincount(cell, rows.weight, data.K * len(tree)).reshape(shape).astype(float)
        if rows.part is None:
            mixed = (counts > 0).sum(axis=0) > 1
        else:
            parts = np.bincount(cell, rows.part, counts.size).reshape(shape)
            mixed = parts.sum(axis=0) - parts.max(axis=0) >= 1 - TOLERANCE
        if depth == settings.max_depth or not mixed.any():
            yield Level(counts, np.zeros_like(mixed))  # all of these nodes are leaves
            return
        rows, tree = rows.in_nodes(mixed), tree[mixed]
        candidates = _search(data, rows, tree, settings, features)
        splits = _choose(candidates, settings)
        yield Level(counts, mixed, candidates, splits)
        rows, tree = _send_down(data, rows, splits), tree.repeat(splits.n_branches)


def _search(
    data: SortedTable,
    rows: RowsInNodes,
    tree: Ints,
    settings: Settings,
    features: FeatureDraw | None,
) -> Candidates:
    if features is None:
        every = np.arange(len(data.ranks))[:, None].repeat(len(tree), axis=1)
        return score(data, rows, every, settings)
    drawn, m = features.draw(tree), features.m
    candidates, spare = score(data, rows, drawn[:m].copy(), settings), drawn[m:]
    for first in range(0, len(spare), m):  # a node that none of them can split tries m more
        stuck = candidates.gain.max(axis=0) == -np.inf
        if not stuck.any():
            break
        more = spare[:, stuck].take(range(first, first + m), axis=0, mode="wrap")
        candidates.replace(stuck.nonzero()[0], score(data, rows.in_nodes(stuck), more, settings))
    return candidates


def _choose(candidates: Candidates, settings: Settings) -> Splits:
    """Each node's best candidate, or LEAF if none is allowed."""
    gain = merit = candidates.gain
    allowed = gain >= settings.min_gain - TOLERANCE
    if settings.criterion.ratio:
        possible = np.isfinite(gain)
        average = gain.sum(axis=0, where=possible) / np.maximum(possible.sum(axis=0), 1)
        allowed &= gain >= average - TOLERANCE
        merit = gain / np.maximum(candidates.split_info, TOLERANCE)
    best, splits = first_best(np.where(allowed, merit, -np.inf)), allowed.any(axis=0)
    chosen = best, np.arange(len(best))
    feature = np.where(splits, candidates.feature[chosen], LEAF)
    threshold = np.where(splits, candidates.threshold[chosen], np.inf)
    n_branches, routes = np.where(splits, 2, 0), NO_ROUTES
    if candidates.routes:
        offered, line = np.hstack(candidates.routes), np.where(splits, best, LEAF)
        _, node, category, branch = offered.compress(offered[0] == line[offered[1]], axis=1)
        np.maximum.at(n_branches, node, branch + 1)
        key = node * STRIDE + category
        routes = np.stack([key, branch]).take(key.argsort(), axis=1)
    return Splits(feature, threshold, candidates.margin[chosen], n_branches, routes)


def _send_down(data: SortedTable, rows: RowsInNodes, splits: Splits) -> RowsInNodes:
    """Move the rows to their nodes' children, which are numbered from 0. Leaves keep theirs."""
    n_branches = splits.n_branches
    if not n_branches.all():
        rows = rows.where(n_branches[rows.node] > 0)
    first_child = n_branches.cumsum() - n_branches
    x = data.values.take(rows.row * data.values.shape[1] + splits.feature[rows.node])
    child = first_child[rows.node] + splits.branch(rows.node, x)
    moved = RowsInNodes(rows.row, child, rows.weight, rows.part)
    if not (data.has_missing and (is_missing := np.isnan(x)).any()):
        return moved
    known, missing = moved.where(~is_missing), rows.where(is_missing)
    if n_branches[missing.node].sum() > MAX_PARTS:
        raise InputError(
            f"Sharing the missing values among branches would make over {MAX_PARTS:,} parts of "
            "rows. Fill them with prepare.Impute(), or set max_depth or min_samples_leaf."
        )
    weight = np.bincount(known.node, known.weight)
    parent = np.arange(len(n_branches)).repeat(n_branches)
    share = weight / np.bincount(parent, weight)[parent]
    return known + missing.shared_out(n_branches, first_child, share)
