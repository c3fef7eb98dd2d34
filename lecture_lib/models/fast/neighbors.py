"""The neighbours that models/neighbors.py defines, found sooner in a large table.

‖q − x‖² = ‖q‖² − 2q·x + ‖x‖², and one matrix product gives every q·x very quickly. That has
rounding errors, so it serves only to rule out the rows that are clearly too far.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from lecture_lib.inputs import Floats, Ints

Found = tuple[Floats, Ints] | None


def shortcut_for(X: Floats) -> Callable[[Floats, int], Found] | None:
    """A Euclidean search of X, if it is a table on which the search saves time."""
    if len(X) < 300 or X.shape[1] < 10:
        return None
    return partial(_search, X, np.einsum("ij,ij->i", X, X))


@np.errstate(all="ignore")  # after an overflow it gives up
def _search(X: Floats, squares: Floats, queries: Floats, k: int) -> Found:
    rough = -2 * queries @ X.T
    rough += squares  # ‖q‖² is the same for every x, so it is left out
    tolerance = 1e-10 * (1 + squares.max() + np.vecdot(queries, queries))

    # Take the nearest row of each of many groups. No neighbour is beyond the kth of those.
    groups = np.arange(0, len(X), max(len(X) // (4 * k), 1))
    limit = np.sort(np.minimum.reduceat(rough, groups, axis=1))[:, k - 1] + tolerance
    too_far = rough > limit[:, None]
    query, row = np.divmod(np.flatnonzero(~too_far), len(X))  # the pairs that are left to measure
    if len(row) > rough.size / 5:  # too many to save any time
        return None

    terms = (queries[query] - X[row]) ** 2
    distances = np.sqrt(terms.cumsum(axis=1)[:, -1])  # added in order, as cdist adds them
    if np.isinf(distances).any():
        return None
    order = np.lexsort((distances, query))  # by query, then by distance; equals stay in order
    chosen = order[query.searchsorted(np.arange(len(queries)))[:, None] + np.arange(k)]
    return distances[chosen], row[chosen]
