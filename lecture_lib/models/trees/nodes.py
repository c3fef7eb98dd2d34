"""Grown trees as flat arrays, and the walk from root to leaf."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lecture_lib.inputs import Bools, Floats, Ints
from lecture_lib.models.trees.counting import Rows
from lecture_lib.models.trees.criteria import proportions
from lecture_lib.models.trees.grower import Level
from lecture_lib.models.trees.splits import LEAF, NO_BRANCH, NO_ROUTES, STRIDE, Splits

WALKERS = 2**14  # rows that walk down at once
STEPS = 4  # that they take between checks for who has arrived


@dataclass
class Nodes(Splits):
    """One tree or many, numbered a depth at a time: roots first, and siblings side by side."""

    counts: Floats  # (nodes, K): the training weight of each class

    @classmethod
    def grown(cls, levels: Iterable[Level]) -> "Nodes":
        counts, mixed, splits = zip(
            *((level.counts, level.mixed, level.splits) for level in levels)
        )
        asked = np.concatenate(mixed).nonzero()[0]
        nodes = cls.leaves(np.concatenate(counts, axis=1).T.copy())
        first, routes = 0, [NO_ROUTES]
        for level in splits[:-1]:
            these = asked[first : first + len(level.feature)]
            nodes.feature[these], nodes.threshold[these] = level.feature, level.threshold
            nodes.n_branches[these] = level.n_branches
            if level.routes.size:
                routes.append(_renumber(level.routes, these))
            first += len(these)
        nodes.routes = np.concatenate(routes, axis=1)
        return nodes

    @classmethod
    def leaves(cls, counts: Floats) -> "Nodes":
        n = len(counts)
        return cls(np.full(n, LEAF), np.full(n, np.inf), np.zeros(n, int), NO_ROUTES, counts)

    def __len__(self) -> int:
        return len(self.feature)

    @cached_property
    def n_trees(self) -> int:
        return len(self) - int(self.n_branches.sum())

    @cached_property
    def is_leaf(self) -> Bools:
        return self.feature == LEAF

    @cached_property
    def first_child(self) -> Ints:
        """A leaf is its own, so that a row that has arrived stays where it is."""
        first = self.n_trees + self.n_branches.cumsum() - self.n_branches
        return np.where(self.is_leaf, np.arange(len(self)), first)

    def children(self, node: int) -> range:
        return range(self.first_child[node], self.first_child[node] + self.n_branches[node])

    @cached_property
    def parent(self) -> Ints:
        """A root is its own."""
        return np.append(np.arange(self.n_trees), np.arange(len(self)).repeat(self.n_branches))

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each depth."""
        levels, ends = [slice(0, self.n_trees)], self.n_trees + self.n_branches.cumsum()
        while (start := levels[-1].stop) < len(self):
            levels.append(slice(start, int(ends[start - 1])))
        return levels

    @cached_property
    def depth(self) -> Ints:
        return np.arange(len(self.levels)).repeat([s.stop - s.start for s in self.levels])

    @cached_property
    def tree(self) -> Ints:
        tree = np.arange(len(self))
        for level in self.levels[1:]:
            tree[level] = tree[self.parent[level]]
        return tree

    @cached_property
    def shares(self) -> Floats:
        return proportions(self.counts)

    @cached_property
    def majority(self) -> Ints:
        return likeliest(self.shares)

    @cached_property
    def share_of_parent(self) -> Floats:
        weight = self.counts.sum(axis=1)
        return weight / weight[self.parent]

    def categories(self, child: int) -> Ints:
        """The categories that lead to a node from its parent."""
        parent, (keys, branches) = self.parent[child], self.routes
        own = slice(*keys.searchsorted([parent * STRIDE, (parent + 1) * STRIDE]))
        return keys[own][branches[own] == child - self.first_child[parent]] % STRIDE

    def take(self, kept: Ints) -> "Nodes":
        """Some of the nodes, in order. With a branch node must come all of its children."""
        routes = self.routes
        if routes.size:
            number = np.full(len(self), -1)
            number[kept] = np.arange(len(kept))
            routes = _renumber(routes, number)
        feature, threshold = self.feature[kept], self.threshold[kept]
        return Nodes(feature, threshold, self.n_branches[kept], routes, self.counts[kept])

    def totals(self, own: np.ndarray) -> np.ndarray:
        """Each node's own amount, plus those of all the nodes beneath it."""
        total = own.copy()
        for level in self.levels[:0:-1]:
            np.add.at(total, self.parent[level], total[level].copy())
        return total

    def under(self, marked: Bools) -> Bools:
        """The nodes that lie beneath a marked one."""
        under = np.zeros(len(self), bool)
        for level in self.levels[1:]:
            under[level] = marked[self.parent[level]] | under[self.parent[level]]
        return under

    def cut(self, at: Bools) -> "Nodes":
        """A copy in which these nodes are leaves, and what was beneath them is gone."""
        return Nodes(
            np.where(at, LEAF, self.feature),
            np.where(at, np.inf, self.threshold),
            np.where(at, 0, self.n_branches),
            self.routes[:, ~at[self.routes[0] // STRIDE]],
            self.counts,
        ).take((~self.under(at)).nonzero()[0])

    def walk(self, values: Floats, row: Ints, node: Ints, gaps: bool = False) -> Ints:
        """Where each row stops on the way down from its node: a leaf, a new category or a gap."""
        stop = np.empty_like(node)
        for first in range(0, len(row), WALKERS):
            who = np.arange(first, min(first + WALKERS, len(row)))
            at, offset = node[who], row[who] * values.shape[1]
            while len(who):
                for _ in range(min(STEPS, len(self) // 2 or 1)):
                    x = values.take(offset + self.feature[at])
                    branch = self.branch(at, x)
                    before, at = at, self.first_child[at] + branch
                    if gaps or self.routes.size:
                        at = np.where((branch == NO_BRANCH) | np.isnan(x), before, at)
                stop[who] = at
                moving = ((at != before) & ~self.is_leaf[at]).nonzero()[0]
                who, at, offset = who[moving], at[moving], offset[moving]
        return stop

    def arrivals(self, values: Floats, row: Ints, root: Ints) -> Iterator[Rows]:
        """Where the parts of each row end, when gaps are shared out. `.row` indexes `row`."""
        waiting = [Rows(np.arange(len(row)), root, np.ones(len(row)))]
        while waiting:
            parts = waiting.pop()
            parts.node = self.walk(values, row[parts.row], parts.node, gaps=True)
            gap = np.isnan(values[row[parts.row], self.feature[parts.node]])
            gap &= ~self.is_leaf[parts.node]
            yield parts.take((~gap).nonzero()[0])
            parts = parts.take(gap.nonzero()[0])
            copies = self.n_branches[parts.node].cumsum()  # a few at a time bounds the memory
            for some in np.split(
                np.arange(len(parts)), np.diff(copies // WALKERS).nonzero()[0] + 1
            ):
                if len(some):
                    waiting.append(
                        self.share_out(parts.take(some), self.first_child, self.share_of_parent)
                    )

    def proba(self, values: Floats, row: Ints | None = None, root: Ints | None = None) -> Floats:
        """Class probabilities for pairs of a row and a tree: by default each row, in tree 0."""
        values = np.ascontiguousarray(values)
        row = np.arange(len(values)) if row is None else row
        root = np.zeros_like(row) if root is None else root
        if not np.isnan(values).any():
            return self.shares.take(self.walk(values, row, root), axis=0)
        proba = np.zeros((len(row), self.counts.shape[1]))
        for parts in self.arrivals(values, row, root):
            for total, share in zip(proba.T, self.shares.T):
                np.add.at(total, parts.row, parts.weight * share[parts.node])
        return proba


def likeliest(proba: Floats) -> Ints:
    """The first of the most probable classes. Rounding lets 0.1 + 0.2 tie with 0.3."""
    return proba.round(12).argmax(axis=-1)


def _renumber(routes: Ints, number: Ints) -> Ints:
    """The routes under their nodes' new numbers, without those of nodes numbered -1."""
    node, category = np.divmod(routes[0], STRIDE)
    return np.stack([number[node] * STRIDE + category, routes[1]])[:, number[node] >= 0].copy()
