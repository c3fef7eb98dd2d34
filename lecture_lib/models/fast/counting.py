"""The value-by-class contingency table of each node and feature, laid side by side in one array.

Counts are integers, whose running sums are exact and ten times as quick.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self, TypeAlias

import numpy as np

from lecture_lib.inputs import Bools, Ints
from lecture_lib.models.fast.rows import RowsInNodes, SortedTable, run_edges

WHOLE_NODE = 2**50  # the weight of all of a node's rows, in `counts`
WHOLE_ROW = 2**30  # one row, in `sizes`
BLOCK = 2**15  # cells of X that are sorted at once
LOT = 2**16  # about how many counts are scored at once: larger arrays are slow to allocate

Counted: TypeAlias = tuple[Ints, Ints | None, Ints]  # some columns' counts, sizes and keys


@dataclass
class Tables:
    """Contingency tables, side by side: a line for each class, and a column for each value."""

    counts: Ints  # (K, columns)
    sizes: Ints | None  # the rows in each column; None if any column is enough for a leaf
    ranks: Ints  # (2, columns): the lowest and highest value in each column
    table: Ints  # each column's table, as an index into the arrays below
    starts: Ints  # each table's first column
    ends: Ints  # and its last
    place: Ints  # its place among the (features, nodes) that were asked for, flattened

    @classmethod
    def of(cls, counts: Ints, sizes: Ints | None, ranks: Ints, place: Ints) -> Self:
        """Gather columns into tables, given each column's place."""
        edges = run_edges(place).nonzero()[0]
        starts, stops = edges[:-1], edges[1:]
        table = np.arange(len(starts)).repeat(stops - starts)
        return cls(counts, sizes, ranks, table, starts, stops - 1, place[starts])

    def only(self, wanted: Bools) -> "Tables":
        return self if wanted.all() else self.columns(wanted[self.table].nonzero()[0])

    def columns(self, which: Ints) -> "Tables":
        counts, ranks = self.counts.take(which, axis=1), self.ranks.take(which, axis=1)
        sizes = None if self.sizes is None else self.sizes[which]
        return Tables.of(counts, sizes, ranks, self.place[self.table[which]])

    def sum(self, cells: np.ndarray) -> np.ndarray:
        """Each table's total, along the last axis."""
        return np.add.reduceat(cells, self.starts, axis=-1)

    def either_side(self, cells: Ints) -> Ints:
        """For a cut after each column: its table's sums to the left, and those to the right."""
        total, sides = self.sum(cells), np.empty((2, *cells.shape), cells.dtype)
        left, right = sides[0], sides[1]
        right[:] = cells
        right[..., self.starts[1:]] -= total[..., :-1]  # so that each table's sum starts from 0
        right.cumsum(axis=-1, out=left)
        np.subtract(total.repeat(self.ends - self.starts + 1, axis=-1), left, out=right)
        return sides


def count(data: SortedTable, rows: RowsInNodes, features: Ints, min_leaf: int) -> Iterator[Tables]:
    """A table for each of `features`, (m, nodes), from those of its node's rows with a value.

    They come a few at a time, which keeps the arrays small enough to be quick.
    """
    n_nodes, K, y = features.shape[1], data.K, data.y[rows.row]
    share = rows.weight / np.bincount(rows.node, rows.weight)[rows.node]
    weight = (share * WHOLE_NODE).astype(np.int64) + 1  # never 0
    sized = min_leaf > 1 or rows.part is not None
    size = np.ceil(rows.parts() * WHOLE_ROW).astype(np.int64) if sized else None
    merge = not (sized or data.has_categories or data.has_missing)
    bits, at_once = data.n_ranks.bit_length(), max(BLOCK // len(rows), 1)
    for first in range(0, len(features), at_once):
        block = features[first : first + at_once]
        # One integer names a column: its table in the high bits, and its value in the low.
        key = (np.arange(len(block))[:, None] * n_nodes + rows.node) << bits
        key |= data.ranks.take((block * len(data.y)).take(rows.node, axis=1) + rows.row)
        n_keys = block.size << bits
        if n_keys * K <= 8 * key.size:
            lots: Iterable[Counted] = [_count_every_key(key, n_keys, K, y, weight, size)]
        else:
            key, row = _sort(key, n_keys)
            starts = key.searchsorted(key[:: max(LOT // K, 1)] >> bits << bits)  # of whole tables
            lots = (
                _count_runs(key[a:b], row[a:b], bits, K, y, weight, size, merge)
                for a, b in pairwise(sorted({*starts.tolist(), len(key)}))
            )
        for counts, sizes, keys in lots:
            place = (keys[0] >> bits) + first * n_nodes
            keys &= 2**bits - 1
            yield Tables.of(counts, sizes, keys, place)


def _count_runs(
    key: Ints, row: Ints, bits: int, K: int, y: Ints, weight: Ints, size: Ints | None, merge: bool
) -> Counted:
    """A column for each run of equal sorted keys."""
    label, edge = y[row], run_edges(key)
    if merge:  # the best cut never parts two lone rows of one class, so they share a column
        same_table, lone = ~run_edges(key >> bits)[1:-1], edge[:-2] & edge[2:]
        edge[1:-1] &= ~(lone & same_table & (label[1:] == label[:-1]))
    edges, column = edge.nonzero()[0], edge[:-1].cumsum() - 1
    counts = _tally(label, column, weight[row], (K, len(edges) - 1))
    sizes = None if size is None else np.add.reduceat(size[row], edges[:-1])
    return counts, sizes, key.take([edges[:-1], edges[1:] - 1])


def _count_every_key(
    key: Ints, n_keys: int, K: int, y: Ints, weight: Ints, size: Ints | None
) -> Counted:
    """With few values there is no need to sort: make every column, and drop the empty ones."""
    column = key + 1  # column 0 takes the missing values
    counts = _tally(y, column, np.tile(weight, len(key)), (K, n_keys + 1))[:, 1:]
    keys = np.flatnonzero(counts.any(axis=0))
    if size is not None:
        size = _tally(0, column, np.tile(size, len(key)), (1, n_keys + 1))[0, keys + 1]
    return counts.take(keys, axis=1), size, np.stack([keys, keys])


def _sort(key: Ints, n_keys: int) -> tuple[Ints, Ints]:
    """The (m, n) keys in order, without missing values, and the row that each came from.

    It writes to `key`, in which a line's keys are all below the next line's, or missing.
    """
    n = key.shape[1]
    bits = n.bit_length()
    if n_keys << bits < 2**63:  # let the row ride in the low bits: sort is far quicker than argsort
        key <<= bits
        key |= np.arange(n)
        key = key.astype(np.int32) if n_keys << bits < 2**31 else key  # which sorts twice as fast
        key.sort(axis=1)
        key = key.ravel().astype(np.int64, copy=False)
        row = key & (2**bits - 1)
        key >>= bits
    else:
        order = key.argsort(axis=None)
        key, row = key.take(order), order % n
    return (key, row) if key.min() >= 0 else (key[key >= 0], row[key >= 0])


def _tally(line: Ints | int, column: Ints, weight: Ints, shape: tuple[int, int]) -> Ints:
    """A table of this shape, with each weight added to its (line, column)."""
    table = np.zeros(shape[0] * shape[1], np.int64)
    np.add.at(table, (line * shape[1] + column).ravel(), weight)
    return table.reshape(shape)
