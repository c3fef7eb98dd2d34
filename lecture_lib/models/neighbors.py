"""k nearest neighbours: keep the training set, and let the closest examples vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from lecture_lib.inputs import (
    Column,
    Floats,
    InputError,
    Ints,
    Labels,
    Table,
    check_choice,
    check_number,
)
from lecture_lib.models.base import Classifier
from lecture_lib.models.fast.neighbors import shortcut_for

# Three of the distances are cases of the Minkowski distance, (Σ |aⱼ − bⱼ|^q)^(1/q), with this q.
POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
DISTANCES = [*POWERS, "hamming"]
WEIGHTS = ["uniform", "distance"]
BLOCK_DISTANCES, FEWEST_QUERIES = 60_000, 40  # queries are taken in blocks, to save memory

Neighbors = tuple[Floats, Ints]  # (distances, rows), each (m queries, k), nearest first


def distance_table(queries: Floats, X: Floats, distance: str) -> Floats:
    """(m, n): how far each query is from each row of X.

    For one query, the Euclidean distances are `np.sqrt(((X - query) ** 2).sum(axis=1))`.
    """
    if distance == "hamming":  # SciPy's is a proportion of the features, and ours a count
        return np.rint(cdist(queries, X, "hamming") * X.shape[1])
    return cdist(queries, X, "minkowski", p=POWERS[distance])  # SciPy calls q "p"


def nearest(table: Floats, k: int) -> Neighbors:
    """The rows that `np.argsort(table, kind="stable")[:, :k]` gives, but sooner for a small k.

    For each query, take the nearest row and set its distance in the table to ∞, k times.
    """
    np.minimum(table, 1e308, out=table)  # a huge distance may be ∞, which here means "taken"
    each_query, distances, rows = np.arange(len(table)), [], []
    for _ in range(k):
        row = table.argmin(axis=1)  # of equals, the earliest
        rows.append(row)
        distances.append(table[each_query, row])
        table[each_query, row] = np.inf
    return np.column_stack(distances), np.column_stack(rows)


@dataclass(eq=False)
class KNearestNeighbors(Classifier):
    """The k training examples nearest to a query vote on its class.

    Of examples equally far away (in double precision), the earlier in the training set is
    the nearer. Of classes with equal votes, the first in `classes_` wins. To bound its memory, it
    holds about 60,000 distances at a time, or those of 40 queries if that is more.

    Args:
        k: How many neighbours vote. More than the size of the training set is refused.
        distance: `"euclidean"`, `"manhattan"`, `"chebyshev"` or `"hamming"`. Hamming counts the
            features that differ, so it takes text, and a missing value differs from everything.
        weights: `"uniform"` gives each neighbour one vote, and `"distance"` gives it 1/distance.
            Exact matches then share the whole vote.

    Example:
        >>> X, y = [[1], [2], [4]], ["A", "B", "B"]
        >>> ll.KNearestNeighbors(k=3).fit(X, y).predict([[0]]).tolist()
        ['B']
        >>> ll.KNearestNeighbors(k=3, weights="distance").fit(X, y).predict([[0]]).tolist()
        ['A']
    """

    k: int = 5
    distance: str = "euclidean"
    weights: str = "uniform"

    @property
    def needs_numbers(self) -> bool:  # type: ignore[override]
        return self.distance != "hamming"

    def fit(self, X: Table, y: Column) -> Self:
        check_choice("distance", self.distance, DISTANCES)  # it decides if X may hold text
        X, y = self._read_training(X, y)
        self.X_, self.y_ = X.copy(), y  # y holds each label's position in classes_
        self.shortcut_ = shortcut_for(self.X_)  # the same neighbours, sooner; None if X is small
        self._check_settings()
        return self

    def predict_proba(self, X: Table) -> Floats:
        """(m, K classes): each class's proportion of the vote. `predict` takes the largest."""
        votes = np.vstack([self.votes(distances, rows) for distances, rows in self._search(X)])
        return votes / votes.sum(axis=1, keepdims=True)

    def _search(self, X: Table) -> Iterator[Neighbors]:
        """Measure the distances and keep the k nearest, for one block of queries at a time."""
        queries = self._read(X)
        self._check_settings()
        size = max(FEWEST_QUERIES, BLOCK_DISTANCES // len(self.X_))
        shortcut = self.shortcut_ if self.distance == "euclidean" else None
        for start in range(0, len(queries), size):
            block = queries[start : start + size]
            found = shortcut(block, self.k) if shortcut else None
            if found is None:
                table = distance_table(block, self.X_, self.distance)
                found = nearest(table, self.k)
            yield found

    def vote_weights(self, distances: Floats) -> Floats:
        """1 for each neighbour, or 1/distance. Neighbours at distance 0 share the whole vote."""
        if self.weights == "uniform":
            return np.ones_like(distances)
        has_exact_match = distances[:, :1] == 0  # a row for each query, with the nearest first
        with np.errstate(divide="ignore"):  # 1 / 0 is computed, but not used
            return np.where(has_exact_match, distances == 0, 1 / distances)

    def votes(self, distances: Floats, rows: Ints) -> Floats:
        """(m, K): the total weight that these neighbours give to each class."""
        m, K = len(rows), len(self.classes_)
        # totals[query, class] += weight, for all at once: number the cells, and add up by number.
        cell = np.arange(m)[:, None] * K + self.y_[rows]
        weights = self.vote_weights(distances)
        totals = np.bincount(cell.ravel(), weights.ravel(), minlength=m * K)
        return np.asarray(totals, float).reshape(m, K)

    def neighbors(self, X: Table) -> Neighbors:
        """`(distances, rows)`, each (m, k): the training rows nearest to each query, in order."""
        distances, rows = zip(*self._search(X))  # each has a part for every block
        return np.vstack(distances), np.vstack(rows)

    def predict_each_k(self, X: Table) -> Labels:
        """(k, m): the predictions of 1, 2, … k neighbours, all from one search."""
        winners = [self.running_winners(distances, rows) for distances, rows in self._search(X)]
        return self.classes_[np.hstack(winners)]

    def running_winners(self, distances: Floats, rows: Ints) -> Ints:
        """(k, m): the class in the lead as the neighbours vote, one after another."""
        votes = np.zeros((len(rows), len(self.classes_)))
        each_query, winners = np.arange(len(rows)), []
        # With .T, the loop takes every query's nearest neighbour, then its second, and so on.
        for label, weight in zip(self.y_[rows].T, self.vote_weights(distances).T):
            votes[each_query, label] += weight
            winners.append(votes.argmax(axis=1))
        return np.array(winners)

    def _check_settings(self) -> None:
        check_choice("distance", self.distance, DISTANCES)
        check_choice("weights", self.weights, WEIGHTS)
        check_number("k", self.k, 1, whole=True)
        if self.k > len(self.X_):
            raise InputError(
                f"k = {self.k} is more than the number of training examples, {len(self.X_)}. "
                "Lower k, or give more examples."
            )
