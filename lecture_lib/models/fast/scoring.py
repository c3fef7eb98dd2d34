"""The best split that each table offers: a threshold, a branch a value, or two subsets."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import entr

from lecture_lib.inputs import Bools, Floats, Ints
from lecture_lib.models.fast.counting import WHOLE_NODE, WHOLE_ROW, Tables, count
from lecture_lib.models.fast.rows import RowsInNodes, SortedTable
from lecture_lib.models.trees import grower
from lecture_lib.models.trees.criteria import TINY, gini, midpoint
from lecture_lib.models.trees.grower import TOLERANCE, Settings, first_best


@dataclass
class Candidates:
    """Each feature's best split of each node. The arrays are (features, nodes)."""

    feature: Ints
    gain: Floats  # -inf where the feature cannot split the node
    split_info: Floats
    threshold: Floats  # NaN for a categorical feature
    margin: Floats
    routes: list[Ints]  # each of four lines: line and node in the above, category, branch

    def replace(self, nodes: Ints, other: "Candidates") -> None:
        """Give some nodes, which had no split at all, the candidates of another search."""
        for name in ("feature", "gain", "split_info", "threshold", "margin"):
            getattr(self, name)[:, nodes] = getattr(other, name)
        self.routes += [np.stack([line, nodes[node], *rest]) for line, node, *rest in other.routes]


def score(data: SortedTable, rows: RowsInNodes, features: Ints, settings: Settings) -> Candidates:
    """The best split that each of `features`, (m, nodes), offers to its node."""
    blank = np.zeros(features.shape)
    found = Candidates(features, blank - np.inf, blank, blank + np.nan, blank + np.nan, [])
    for tables in count(data, rows, features, settings.min_samples_leaf):
        if data.has_categories:
            is_categorical = data.categorical[features.take(tables.place)]
            if is_categorical.any():
                _score_categories(tables.only(is_categorical), settings, found)
                tables = tables.only(~is_categorical)
        if len(tables.place):
            _score_numbers(data, tables, settings, found)
    return found


def score_root(data: SortedTable, settings: Settings) -> Candidates:
    """Each feature's best split of the whole table, even if it has only one class."""
    n, features = len(data.y), np.arange(len(data.ranks))[:, None]
    return score(data, RowsInNodes(np.arange(n), np.zeros(n, int), np.ones(n)), features, settings)


def _score_numbers(
    data: SortedTable, tables: Tables, settings: Settings, found: Candidates
) -> None:
    gain, cut = _best_cut(tables, settings)
    feature = found.feature.take(tables.place)
    above = data.distinct[feature, tables.ranks[0].take(cut + 1, mode="clip")]
    threshold = midpoint(data.distinct[feature, tables.ranks[1][cut]], above)
    found.gain.put(tables.place, gain)
    found.threshold.put(tables.place, threshold)
    found.margin.put(tables.place, above - threshold)
    if settings.criterion.ratio:
        left, right = tables.either_side(tables.counts.sum(axis=0))[:, cut] / WHOLE_NODE
        found.split_info.put(tables.place, _bits(left) + _bits(right) + _bits(1 - left - right))


def _score_categories(tables: Tables, settings: Settings, found: Candidates) -> None:
    search = _best_subsets if settings.criterion.binary else _a_branch_each
    gain, branch = search(tables, settings)
    found.gain.put(tables.place, gain)
    line, node = np.divmod(tables.place, found.feature.shape[1])
    routes = np.stack([line[tables.table], node[tables.table], tables.ranks[0], branch])
    found.routes.append(routes.compress(np.isfinite(gain)[tables.table], axis=1))
    if settings.criterion.ratio:
        weight = tables.counts.sum(axis=0) / WHOLE_NODE
        missing = 1 - tables.sum(weight)  # C4.5 counts them as one more branch
        found.split_info.put(tables.place, tables.sum(_bits(weight)) + _bits(missing))


def _best_cut(tables: Tables, settings: Settings) -> tuple[Floats, Ints]:
    """Each table's best gain from a cut between two columns, and the column before that cut."""
    left, right = _weighted_impurity(tables.either_side(tables.counts), settings)
    after = left + right
    before = after[tables.ends]  # a cut after the last column leaves the node as it is
    after[tables.ends] = np.inf
    if tables.sizes is not None:
        after[~_enough(tables.either_side(tables.sizes).min(axis=0), settings)] = np.inf
    least = np.minimum.reduceat(after, tables.starts)
    tied = (after <= (least + TOLERANCE)[tables.table]).nonzero()[0]
    return before - least, tied[tied.searchsorted(tables.starts)]


def _a_branch_each(tables: Tables, settings: Settings) -> tuple[Floats, Ints]:
    """Each table's gain when every value has its own branch, and each column's branch."""
    before = _weighted_impurity(tables.sum(tables.counts), settings)
    after = tables.sum(_weighted_impurity(tables.counts, settings))
    n_values = tables.ends - tables.starts + 1
    allowed = n_values > 1
    if tables.sizes is not None:
        needed = n_values if settings.min_samples_leaf > 1 else 2
        allowed &= tables.sum(_enough(tables.sizes, settings) * 1.0) >= needed
    branch = np.arange(len(tables.table)) - tables.starts[tables.table]
    return np.where(allowed, before - after, -np.inf), branch


def _best_subsets(tables: Tables, settings: Settings) -> tuple[Floats, Ints]:
    """Each table's best gain from two subsets of its values, and each column's branch."""
    n_values = tables.ends - tables.starts + 1
    after, branch = np.full(len(n_values), np.inf), np.zeros(len(tables.table), int)
    for v in range(2, min(n_values.max(), grower.MAX_SUBSET_VALUES) + 1):
        if len(these := (n_values == v).nonzero()[0]):
            sides, columns = _sides(v), tables.starts[these] + np.arange(v)[:, None]
            counts = sides[:, None] @ tables.counts.take(columns, axis=1).astype(float)
            each = _weighted_impurity(counts.swapaxes(1, 2), settings).sum(axis=0)
            if tables.sizes is not None:
                each[~_enough((sides @ tables.sizes[columns]).min(axis=0), settings)] = np.inf
            after[these], branch[columns] = each.min(axis=0), sides[1][first_best(-each)].T
    gain = _weighted_impurity(tables.sum(tables.counts), settings) - after
    if (many := n_values > grower.MAX_SUBSET_VALUES).any():
        gain[many], branch[many[tables.table]] = _lined_up(tables.only(many), settings)
    return gain, branch


def _lined_up(tables: Tables, settings: Settings) -> tuple[Floats, Ints]:
    """Order the values by their proportion of the commonest class, and cut as if numbers."""
    column = np.arange(len(tables.table))
    commonest = first_best(tables.sum(tables.counts) / WHOLE_NODE)[tables.table]
    proportion = tables.counts[commonest, column] / tables.counts.sum(axis=0)
    order = np.lexsort([proportion.round(9), tables.table])
    gain, cut = _best_cut(tables.columns(order), settings)
    branch = np.empty_like(order)
    branch[order] = column > cut[tables.table]
    return gain, branch ^ branch[tables.starts][tables.table]  # the first value goes left


@cache
def _sides(v: int) -> Floats:
    """(2, ways, v): for every way to part v values, which go left, and which go right."""
    return np.ascontiguousarray(grower.two_subsets(v).swapaxes(0, 1), float)


def _weighted_impurity(counts: Ints | Floats, settings: Settings) -> Floats:
    """|Dᵥ|/|D| · impurity(Dᵥ), for each column of (…, K, columns) counts, in few passes."""
    c = counts.astype(float, copy=False)
    n = c.sum(axis=-2) + TINY
    if settings.criterion.impurity is gini:
        return (n - np.einsum("...kc,...kc->...c", c, c) / n) / WHOLE_NODE
    c_log_c = np.einsum("...kc,...kc->...c", c, np.log2(c + TINY))
    return (n * np.log2(n) - c_log_c) / WHOLE_NODE


def _enough(sizes: Ints | Floats, settings: Settings) -> Bools:
    return sizes >= (settings.min_samples_leaf - TOLERANCE) * WHOLE_ROW


def _bits(p: Floats) -> Floats:
    """-p log₂ p"""
    return entr(np.maximum(p, 0)) / np.log(2)
