"""Trees that were grown together, as flat arrays, and the walk from root to leaf."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from lecture_lib.inputs import Floats, InputError, Ints
from lecture_lib.models.base import likeliest
from lecture_lib.models.fast.grower import LEAF, NO_BRANCH, NO_ROUTES, STRIDE, Level, Splits
from lecture_lib.models.fast.rows import RowsInNodes
from lecture_lib.models.trees.boxes import NOT_BOXES, Boxes
from lecture_lib.models.trees.criteria import proportions
from lecture_lib.models.trees.grower import Node, Split, Tree

WALKERS = 2**14  # rows that walk down at once
STEPS = 4  # that they take between checks for who has arrived


class Batch(Splits):
    """The nodes of some trees, numbered a depth at a time: roots first, siblings side by side."""

    def __init__(self, levels: Iterable[Level]) -> None:
        counts, mixed, splits = zip(*((at.counts, at.mixed, at.splits) for at in levels))
        self.counts = np.concatenate(counts, axis=1).T.copy()  # (nodes, K)
        self.ends = np.cumsum([len(level) for level in mixed])  # of each depth
        n, asked, routes = len(self.counts), np.concatenate(mixed).nonzero()[0], [NO_ROUTES]
        self.feature, self.n_branches = np.full(n, LEAF), np.zeros(n, int)
        self.threshold, self.margin = np.full(n, np.inf), np.zeros(n)
        for level in splits[:-1]:
            these, asked = asked[: len(level.feature)], asked[len(level.feature) :]
            self.feature[these], self.n_branches[these] = level.feature, level.n_branches
            self.threshold[these], self.margin[these] = level.threshold, level.margin
            if level.routes.size:
                node, category = np.divmod(level.routes[0], STRIDE)
                routes.append(np.stack([these[node] * STRIDE + category, level.routes[1]]))
        self.routes, self.is_leaf = np.concatenate(routes, axis=1), self.feature == LEAF
        # A leaf is its own first child, so that a row that has arrived stays where it is.
        first = self.ends[0] + self.n_branches.cumsum() - self.n_branches
        self.first_child = np.where(self.is_leaf, np.arange(n), first)
        self.proportions = proportions(self.counts)
        self.majority = likeliest(self.proportions)

    @cached_property
    def parent(self) -> Ints:
        """A root is its own."""
        nodes = np.arange(len(self.counts))
        return np.concatenate([nodes[: self.ends[0]], nodes.repeat(self.n_branches)])

    @cached_property
    def share_of_parent(self) -> Floats:
        weight = self.counts.sum(axis=1)
        return weight / weight[self.parent]

    def walk(self, X: Floats, row: Ints, node: Ints, missing: bool = False) -> Ints:
        """Where each row stops on the way down: at a leaf, a new category or a missing value."""
        stop = np.empty_like(node)
        for first in range(0, len(row), WALKERS):
            who = np.arange(first, min(first + WALKERS, len(row)))
            at, offset = node[who], row[who] * X.shape[1]
            while len(who):
                for _ in range(min(STEPS, len(self.ends) - 1 or 1)):
                    x = X.take(offset + self.feature[at])
                    branch = self.branch(at, x)
                    before, at = at, self.first_child[at] + branch
                    if missing or self.routes.size:
                        at = np.where((branch == NO_BRANCH) | np.isnan(x), before, at)
                stop[who] = at
                moving = ((at != before) & ~self.is_leaf[at]).nonzero()[0]
                who, at, offset = who[moving], at[moving], offset[moving]
        return stop

    def proba(self, X: Floats, row: Ints, root: Ints) -> Floats:
        """Class probabilities for pairs of a row and a tree, with missing values shared out."""
        proba = np.zeros((len(row), self.counts.shape[1]))
        waiting = [RowsInNodes(np.arange(len(row)), root, np.ones(len(row)))]  # of pairs
        while waiting:
            parts = waiting.pop()
            parts.node = self.walk(X, row[parts.row], parts.node, missing=True)
            shared = np.isnan(X[row[parts.row], self.feature[parts.node]])
            shared &= ~self.is_leaf[parts.node]
            ended, parts = parts.where(~shared), parts.where(shared)
            for total, p in zip(proba.T, self.proportions.T):
                np.add.at(total, ended.row, ended.weight * p[ended.node])
            lot = self.n_branches[parts.node].cumsum() // WALKERS  # in lots, to bound the memory
            for some in np.split(np.arange(len(parts)), np.diff(lot).nonzero()[0] + 1):
                if len(some):
                    branches = self.n_branches, self.first_child, self.share_of_parent
                    waiting.append(parts.take(some).shared_out(*branches))
        return proba

    def voting_boxes(self, d: int) -> Boxes:
        """The leaves of every tree. A box's `proba` is its vote: 1 for one class."""
        if self.routes.size:
            raise InputError(NOT_BOXES)
        low, high = (np.full((len(self.counts), d), end) for end in (-np.inf, np.inf))
        tree = np.arange(len(self.counts))
        for start, end in zip(self.ends, self.ends[1:]):
            parent = self.parent[start:end]
            for inherited in (low, high, tree):
                inherited[start:end] = inherited[parent]
            left, parent = np.arange(start, end, 2), parent[::2]
            feature = self.feature[parent]
            high[left, feature] = low[left + 1, feature] = self.threshold[parent]
        return Boxes(low, high, np.eye(self.counts.shape[1])[self.majority], tree).of(self.is_leaf)


@dataclass(eq=False)
class BatchTree:
    """One tree of a batch. It stands in for a plain `Tree`, whose nodes it makes if asked."""

    batch: Batch
    root: int = 0

    def proba(self, X: Floats) -> Floats:
        pairs = np.ascontiguousarray(X), np.arange(len(X)), np.full(len(X), self.root)
        if np.isnan(X).any():
            return self.batch.proba(*pairs)
        return self.batch.proportions.take(self.batch.walk(*pairs), axis=0)

    @cached_property
    def nodes(self) -> list[Node]:
        batch = self.batch
        made = [(self.root, Node(batch.counts[self.root], depth=0))]
        for i, node in made:
            if batch.is_leaf[i]:
                continue
            children = range(batch.first_child[i], batch.first_child[i] + batch.n_branches[i])
            node.children = [Node(batch.counts[child], node.depth + 1) for child in children]
            shares = batch.share_of_parent[children.start : children.stop]
            node.split = Split(
                int(batch.feature[i]), shares, None, batch.threshold[i], batch.margin[i]
            )
            if batch.routes.size and np.isnan(batch.threshold[i]):
                own = slice(*batch.routes[0].searchsorted([i * STRIDE, (i + 1) * STRIDE]))
                key, branch = batch.routes[:, own]
                in_order = key[branch.argsort(kind="stable")] % STRIDE * 1.0
                node.split.groups = np.split(in_order, np.bincount(branch).cumsum()[:-1])
            made += zip(children, node.children)
        return Tree(made[0][1]).nodes

    def __getstate__(self) -> dict[str, Any]:
        return {"batch": self.batch, "root": self.root}  # linked nodes may be too deep to pickle
