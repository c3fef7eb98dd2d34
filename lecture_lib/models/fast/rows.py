"""The training rows, sorted once, and the record of which are in which node."""

from dataclasses import dataclass

import numpy as np

from lecture_lib.inputs import Bools, Columns, Floats, InputError, Ints

MAX_COUNTS = 50_000_000  # rows × classes


class SortedTable:
    """Training rows, sorted once, for any number of trees."""

    def __init__(self, values: Floats, y: Ints, columns: Columns, K: int) -> None:
        if len(y) * K > MAX_COUNTS:
            raise InputError(
                f"A tree counts up to {MAX_COUNTS:,} rows × classes, and this table has "
                f"{len(y):,} × {K:,}. Is y the right column? If so, take a sample."
            )
        self.values, self.y, self.K = np.ascontiguousarray(values), y, K
        self.categorical = np.array([c is not None for c in columns.categories])
        self.has_categories = bool(self.categorical.any())
        self.has_missing = bool(np.isnan(values).any())
        # ranks[j, i] is the place of row i's value among feature j's distinct[j]; -1 if missing.
        self.ranks = np.empty(values.shape[::-1], np.int32)
        self.distinct = np.zeros(values.shape[::-1])
        for x, ranks, distinct in zip(values.T, self.ranks, self.distinct):
            order = x.argsort()
            in_order = x[order]
            rank = run_edges(in_order)[:-1].cumsum() - 1
            ranks[order], distinct[rank] = rank, in_order
        self.ranks[np.isnan(values).T] = -1
        self.n_ranks = max(int(self.ranks.max()) + 1, 1)


@dataclass
class RowsInNodes:
    """Rows on their way down. One that met a missing value is here several times, in parts."""

    row: Ints
    node: Ints
    weight: Floats  # its sample weight × its part
    part: Floats | None = None  # how much of the row this is; None if all are whole

    def __len__(self) -> int:
        return len(self.row)

    def __add__(self, other: "RowsInNodes") -> "RowsInNodes":
        both = ([r.row, r.node, r.weight, r.parts()] for r in (self, other))
        return RowsInNodes(*map(np.concatenate, zip(*both)))

    def parts(self) -> Floats:
        return np.ones(len(self)) if self.part is None else self.part

    def take(self, which: Ints) -> "RowsInNodes":
        part = None if self.part is None else self.part[which]
        return RowsInNodes(self.row[which], self.node[which], self.weight[which], part)

    def where(self, wanted: Bools) -> "RowsInNodes":
        return self if wanted.all() else self.take(wanted.nonzero()[0])

    def in_nodes(self, wanted: Bools) -> "RowsInNodes":
        """The rows of the wanted nodes, which are numbered afresh from 0."""
        if wanted.all():
            return self
        rows = self.take(wanted[self.node].nonzero()[0])
        rows.node = (wanted.cumsum() - 1)[rows.node]
        return rows

    def shared_out(self, n_branches: Ints, first_child: Ints, share: Floats) -> "RowsInNodes":
        """Every row goes down every branch of its node: `share[child]` of it."""
        copies = n_branches[self.node]
        rows = self.take(np.arange(len(self)).repeat(copies))
        branch = np.arange(len(rows)) - (copies.cumsum() - copies).repeat(copies)
        child = first_child[rows.node] + branch
        return RowsInNodes(rows.row, child, rows.weight * share[child], rows.parts() * share[child])


def run_edges(values: Floats | Ints) -> Bools:
    """True wherever a value differs from the one before it, and just past the last."""
    differs = np.empty(len(values) + 1, bool)
    differs[0] = differs[-1] = True
    np.not_equal(values[1:], values[:-1], out=differs[1:-1])
    return differs
