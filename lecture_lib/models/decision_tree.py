"""A decision tree: ID3, C4.5 or CART. It is grown in trees/grower.py, by trees/criteria.py."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from lecture_lib.inputs import (
    Column,
    Columns,
    Floats,
    InputError,
    Labels,
    Table,
    as_rows,
    check_choice,
    check_number,
    read_features,
    read_labels,
    read_weights,
)
from lecture_lib.models.base import Classifier, likeliest
from lecture_lib.models.fast.batch import Batch, BatchTree
from lecture_lib.models.fast.ensembles import TreeTrainer
from lecture_lib.models.fast.grower import Level, grow_levels
from lecture_lib.models.fast.rows import SortedTable
from lecture_lib.models.rules.rule_list import RuleList
from lecture_lib.models.trees import pruning
from lecture_lib.models.trees.boxes import Boxes, node_boxes
from lecture_lib.models.trees.criteria import CRITERIA
from lecture_lib.models.trees.grower import Node, Rows, Settings, Tree, grow
from lecture_lib.models.trees.wording import Text, Wording

# A larger table goes to models/fast/, which grows the same tree sooner, and without recursion.
PLAIN_ROWS, PLAIN_CELLS, PLAIN_CLASSES = 400, 3000, 7


@dataclass(eq=False)
class DecisionTree(Classifier):
    """A decision tree, on numbers, categories and missing values. `print(tree)` shows it as text.

    A number is cut midway between two neighbouring values. Scores within 1e-7 are tied: the first
    column wins, then the lowest threshold. A printed threshold is rounded, but never so far that
    a training row changes sides. CART tries every subset of up to 10 categories; with more, it
    orders them by their proportion of the commonest class, and cuts that line.

    A row with a missing value is shared among the branches, in fitting and in predicting, and a
    gain is scaled by the proportion of rows that have a value. A node with less than one row's
    worth outside its commonest class is a leaf. A category that a node never saw stops there, and
    gets that node's class proportions.

    Over 50 million rows × classes are refused, and so are over 20 million parts of rows at one
    depth.

    Args:
        criterion: `"gini"` is CART, `"gain"` is ID3, and `"gain_ratio"` is C4.5, which takes the
            best ratio among the features of at least average gain.
        max_depth: The most questions that a row may be asked, or None for no limit.
        min_samples_leaf: The fewest rows that every branch must get. It counts rows, not weight.
        min_gain: A split must gain at least this much, in bits (ΔGini for CART).

    Attributes:
        n_leaves_: How many leaves the tree has.
        depth_: The most questions that a row can be asked.
        nodes_: Every node, a depth at a time from the root. Each has its `number`, `depth`,
            class `counts`, `children` and `split` (None in a leaf).

    Example:
        >>> X, y = ll.datasets.load("weather")
        >>> print(ll.DecisionTree("gain", max_depth=1).fit(X, y))
        outlook = overcast: yes (4 of 4)
        outlook = rainy: yes (3 of 5)
        outlook = sunny: no (3 of 5)
    """

    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    min_gain: float = 0

    needs_numbers = False
    _quick_trainer = TreeTrainer  # with which an ensemble fits many copies to the same rows

    def fit(self, X: Table, y: Column, sample_weight: Column = None) -> Self:
        """Grow the tree. A `sample_weight` of 0 drops its row."""
        values, columns = read_features(X)
        codes, classes = read_labels(y, X)
        (n, d), K = values.shape, len(classes)
        weight, settings = read_weights(sample_weight, X, n), self._settings()
        if n > PLAIN_ROWS or n * d > PLAIN_CELLS or K > PLAIN_CLASSES:  # the same tree, sooner
            levels = grow_levels(SortedTable(values, codes, columns, K), weight[None], settings)
            return self._set_tree(BatchTree(Batch(levels)), columns, classes)
        categorical = np.array([c is not None for c in columns.categories])
        D = Rows(values, np.eye(K)[codes], part=np.ones(n), weight=weight, categorical=categorical)
        root = grow(D.take(weight > 0), settings)
        return self._set_tree(Tree(root), columns, classes)

    def predict_proba(self, X: Table) -> Floats:
        """(n, K): the class proportions of the training rows in each row's leaf."""
        X = self._read(X)
        return self.tree_.proba(X)

    def predict(self, X: Table) -> Labels:
        best = likeliest(self.predict_proba(X))
        return self.classes_[best]

    @property
    def nodes_(self) -> list[Node]:
        self._require_fit()
        return self.tree_.nodes

    @property
    def n_leaves_(self) -> int:
        return sum(node.split is None for node in self.nodes_)

    @property
    def depth_(self) -> int:
        return self.nodes_[-1].depth

    def steps(self, X: Table, y: Column, sample_weight: Column = None) -> Iterator[Level]:
        """Fit a depth at a time, yielding a `Level` for each, with every feature's candidate."""
        (values, columns), (codes, classes) = read_features(X), read_labels(y, X)
        data, levels = SortedTable(values, codes, columns, len(classes)), []
        weight = read_weights(sample_weight, X, len(codes))
        for level in grow_levels(data, weight[None], self._settings()):
            levels.append(level)
            yield level
        self._set_tree(BatchTree(Batch(levels)), columns, classes)

    def prune(self, X: Table, y: Column) -> "DecisionTree":
        """A new tree, without the subtrees that do not beat a leaf on this validation set.

        This is reduced-error pruning. A tie prunes, and a row with a missing value counts in parts.
        """
        return self.cut(step.node for step in self.prune_steps(X, y) if step.pruned)

    def prune_steps(self, X: Table, y: Column) -> Iterator[pruning.PruneStep]:
        """The decisions that `prune` takes, from the bottom up."""
        values = self._read(X)
        codes, labels = read_labels(y, X)
        class_index = pd.Index(self.classes_).get_indexer(labels.astype(object))  # -1 if new
        if class_index.max() < 0:
            raise InputError(
                f"No label in y is among the tree's classes, {self.classes_.tolist()}. "
                "Write the validation labels as the training labels were written."
            )
        return pruning.reduced_error(self.nodes_, values, class_index[codes])

    def cut(self, nodes: Iterable[int]) -> "DecisionTree":
        """A new tree, in which the nodes with these numbers are leaves."""
        last, leaves = len(self.nodes_) - 1, list(nodes)
        for number in leaves:
            check_number("A node's number", number, 0, last, whole=True)
        tree = pruning.cut(self.nodes_, set(leaves))
        return replace(self)._set_tree(tree, self.columns_, self.classes_)

    def leaf_boxes(self) -> Boxes:
        """The leaves as boxes, for painting. Every split must be on a number."""
        is_leaf = np.array([node.split is None for node in self.nodes_])
        return node_boxes(self.nodes_, self.n_features_in_).of(is_leaf)

    def rules(self) -> RuleList:
        """Mutually exclusive rules that predict as the tree does on every complete row.

        There is a rule for each leaf, and one for the categories that stop at a node. That one
        is left out if only new categories can stop there, and the default (the root's majority)
        is right for them. A row with a missing value in a column on its path gets the default.
        """
        return self.wording().rules()

    def explain(self, row: Any) -> Text:
        """One row's path, question by question: a dict, a Series, a list or a one-row table."""
        X = self._read(as_rows(row))
        if len(X) != 1:
            raise InputError(f"explain takes one row, not {len(X)}: try X.iloc[0].")
        return self.wording().path(X[0], self.tree_.proba(X)[0])

    def wording(self) -> Wording:
        return Wording(self.nodes_, self.columns_, self.classes_)

    def __str__(self) -> str:
        return self.wording().outline() if hasattr(self, "tree_") else repr(self)

    def _settings(self) -> Settings:
        check_choice("criterion", self.criterion, CRITERIA)
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, 0, whole=True)
        check_number("min_samples_leaf", self.min_samples_leaf, 1, whole=True)
        check_number("min_gain", self.min_gain, 0)
        criterion = CRITERIA[self.criterion]
        return Settings(criterion, self.max_depth, self.min_samples_leaf, self.min_gain)

    def _set_tree(self, tree: Tree | BatchTree, columns: Columns, classes: Labels) -> Self:
        self.tree_, self.classes_ = tree, classes
        self._remember(columns)
        return self
