"""Reduced-error pruning: from the bottom up, a subtree becomes a leaf when that is not worse."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.base import likeliest
from lecture_lib.models.trees.criteria import proportions
from lecture_lib.models.trees.grower import TOLERANCE, Node, Tree, descend


class PruneStep(NamedTuple):
    """One internal node, judged on the validation rows that reach it."""

    node: int
    reached: float
    errors_as_subtree: float
    errors_as_leaf: float
    pruned: bool


def reduced_error(nodes: list[Node], X: Floats, y: Ints) -> Iterator[PruneStep]:
    """Judge each internal node on the validation set, after all the nodes beneath it."""
    reached, as_leaf, own_errors = count_errors(nodes, X, y)
    errors = own_errors.copy()  # of each subtree, as pruned so far
    for node in reversed(nodes):
        if node.children:
            i = node.number
            as_subtree = own_errors[i] + sum(errors[child.number] for child in node.children)
            pruned = as_leaf[i] <= as_subtree + TOLERANCE  # not worse
            errors[i] = as_leaf[i] if pruned else as_subtree
            yield PruneStep(i, reached[i], as_subtree, as_leaf[i], pruned)


def count_errors(nodes: list[Node], X: Floats, y: Ints) -> list[list[float]]:
    """By node: the rows that reach it, its errors on them, and its errors on those that stop there.

    A row stops at a leaf, or at an internal node that has no branch for its category.
    """
    K = len(nodes[0].counts)
    stopped = np.zeros((len(nodes), K + 1))  # by class; the last is for new labels, coded -1
    for node, rows, part in descend(nodes[0], X):
        np.add.at(stopped[node.number], y[rows], part)  # add each row to its class
    reached = stopped.copy()
    for node in reversed(nodes):
        for child in node.children:
            reached[node.number] += reached[child.number]
    majority = likeliest(proportions([node.counts for node in nodes]))
    wrong = np.arange(K + 1) != majority[:, None]  # for each node, the classes that it gets wrong
    return [counts.sum(axis=1).tolist() for counts in (reached, reached * wrong, stopped * wrong)]


def cut(nodes: list[Node], leaves: set[int]) -> Tree:
    """A copy of a tree, in which the nodes with these numbers are leaves."""
    copies = [Node(node.counts, node.depth) for node in nodes]
    for node, copy in zip(nodes, copies):
        if node.number not in leaves:
            copy.split, copy.children = node.split, [copies[c.number] for c in node.children]
    return Tree(copies[0])
