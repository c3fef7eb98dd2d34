"""Exercises on overfitting and pruning."""

import operator
from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table

CLASSES = ["yes", "no"]
KEPT_A_TIE = "That keeps a subtree on a tie. When the errors are equal, the smaller tree wins."


def _errors(train: Ints, valid: Ints) -> int:
    """The validation errors of one leaf that takes the place of these leaves."""
    return int(valid.sum() - valid[:, train.sum(axis=0).argmax()].sum())


def prune_by_hand(seed: int = 0, scale: int = 1) -> Problem:
    rng, groups = np.random.default_rng(seed), [[0], [1], [2], [1, 2], [0, 1, 2]]
    while True:  # until each node has a majority, and the two leaves under B disagree
        train, valid = rng.integers(0, 12 * scale, (3, 2)), rng.integers(0, 9 * scale, (3, 2))
        lead = [int(train[group, 0].sum() - train[group, 1].sum()) for group in groups]
        if all(lead) and lead[1] * lead[2] < 0:
            break
    one, two, three, b_leaf, a_leaf = (_errors(train[group], valid[group]) for group in groups)
    says = [CLASSES[margin < 0] for margin in lead]
    b_subtree = two + three
    a_subtree = one + min(b_leaf, b_subtree)

    def leaves_left(b_subtree: int, b_leaf: int, a_subtree: int, a_leaf: int) -> int:
        return 1 if a_leaf <= a_subtree else 2 if b_leaf <= b_subtree else 3

    def as_a_leaf(errors: int, first: int) -> Part:
        """The errors of one leaf in place of those from `first` on."""
        other_class = (
            "That counts the rows of the leaf's own class. The training set chooses that class, "
            "and the validation rows of the other class are the errors."
        )
        return Part(
            errors,
            {
                other_class: int(valid[first:].sum()) - errors,
                on_training: int(train[first:].sum(axis=0).min()),
            },
        )

    on_training = "That is the number of errors on the training set."
    own_majority = (
        "That is the count if the validation set chooses each leaf's class. The training set "
        "chooses it, and the validation set only judges it."
    )
    own_one, own_b = int(valid[0].min()), int(valid[1:].min(axis=1).sum())
    leaves = leaves_left(b_subtree, b_leaf, a_subtree, a_leaf)
    strict = leaves_left(b_subtree, b_leaf + 1, a_subtree, a_leaf + 1)
    header = ["leaf", "training yes", "training no", "validation yes", "validation no"]
    table = markdown_table(header, [[f"L{i + 1}", *train[i], *valid[i]] for i in range(3)])

    def decide(node: str, label: str, leaf: int, subtree: int) -> str:
        verdict = "not worse, so prune" if leaf <= subtree else "worse, so keep"
        return f"As a leaf, {node} says {label}, and gets {leaf} wrong. That is {verdict} {node}."

    return Problem(
        question="The root A has two children: the leaf L1, and a node B with the leaves L2 and "
        f"L3. These rows reach the leaves:\n\n{table}\n\nPrune from the bottom up. Count the "
        "validation errors of B as it stands (`b_subtree`) and as a leaf (`b_leaf`), and decide. "
        "Then do the same for A (`a_subtree`, `a_leaf`). How many `leaves` remain?",
        parts={
            "b_subtree": Part(
                b_subtree,
                {
                    own_majority: own_b,
                    on_training: int(train[1:].min(axis=1).sum()),
                },
            ),
            "b_leaf": as_a_leaf(b_leaf, 1),
            "a_subtree": Part(
                a_subtree,
                {
                    "A is judged after the decision at B: count B as a leaf if you pruned it, and "
                    "as a subtree if you kept it.": one + max(b_subtree, b_leaf),
                    "That leaves out the errors of L1.": a_subtree - one,
                    own_majority: own_one + own_b,
                },
            ),
            "a_leaf": as_a_leaf(a_leaf, 0),
            "leaves": Part(leaves, {KEPT_A_TIE: strict} if strict != leaves else {}),
        },
        follows={
            "a_subtree": lambda b_subtree, b_leaf: one + min(b_subtree, b_leaf),
            "leaves": leaves_left,
        },
        hints=[
            Hint(
                "Give each leaf the majority class of its training rows. Its errors are its "
                "validation rows of the other class. A subtree adds up its leaves' errors.",
                "b_subtree",
            ),
            Hint(
                "As a leaf, a node holds all the rows beneath it. Add up their training counts to "
                "find its class, then count the validation rows of the other class.",
                "b_leaf",
                "a_leaf",
            ),
            Hint("A's subtree is L1, and B as you left it: pruned or not.", "a_subtree"),
            Hint("Prune when the leaf makes no more errors than the subtree.", "leaves"),
        ],
        worked=f"L1 says {says[0]}, L2 {says[1]} and L3 {says[2]}. Their validation errors are "
        f"{one}, {two} and {three}.\n\nB's subtree has {two} + {three} = {b_subtree}. "
        f"{decide('B', says[3], b_leaf, b_subtree)}\n\nA's subtree now has {one} + "
        f"{a_subtree - one} = {a_subtree}. {decide('A', says[4], a_leaf, a_subtree)}\n\n"
        f"Leaves left: {leaves}.",
    )


def write_best_depth() -> Code:
    def best_depth(
        depths: np.ndarray, training_error: np.ndarray, validation_error: np.ndarray
    ) -> int:
        return depths[np.argmin(validation_error)]  # of equals, argmin takes the first

    def inputs(rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
        n = rng.integers(4, 8)
        depths = np.sort(rng.choice(np.arange(1, 13), n, replace=False))
        training = np.sort(rng.choice(15, n, replace=False))[::-1] / 100
        return depths, training, rng.integers(15, 19, n) / 100

    return Code(
        question="Write `best_depth(depths, training_error, validation_error)`. The three arrays "
        "describe some trees, from the shallowest to the deepest. Return the depth to use. If "
        "several are equally good, prefer the simplest tree.",
        reference=best_depth,
        inputs=inputs,
        mistakes={
            "Training error always favours the deepest tree.": lambda d, t, v: d[t.argmin()],
            "That is a position in the array, not a depth.": lambda d, t, v: v.argmin(),
            KEPT_A_TIE: lambda d, t, v: d[v == v.min()][-1],
            "Those are errors, so lower is better.": lambda d, t, v: d[v.argmax()],
            "That is the lowest error. Return the depth that has it.": lambda d, t, v: v.min(),
            "That takes the depths to be 1, 2, 3 and so on. Look the position up in `depths`.": (
                lambda d, t, v: v.argmin() + 1
            ),
            "That is where the two errors are closest. A tree can be equally poor on both sets.": (
                lambda d, t, v: d[(v - t).argmin()]
            ),
        },
        hints=["One of the three arrays is not needed.", "`np.argmin` gives the first lowest."],
        worked="Only a validation set, which the tree has not seen, can tell a pattern from noise.",
    )


def write_prune() -> Code:
    def prune(node: dict) -> tuple[int, int]:
        results = [prune(child) for child in node["children"]]
        errors = sum(errors for errors, _ in results)
        if not results or node["errors"] <= errors:
            return node["errors"], 1
        return errors, sum(leaves for _, leaves in results)

    def unpruned(node: dict[str, Any]) -> int:
        return sum(map(unpruned, node["children"])) if node["children"] else node["errors"]

    def variant(prunes: Any = operator.le, against: Any = None, count: Any = sum) -> Any:
        """`prune` with another test, another error to test against, or another count of leaves."""

        def run(node: dict[str, Any]) -> tuple[int, int]:
            if not node["children"]:
                return node["errors"], 1
            errors, leaves = zip(*map(run, node["children"]))
            cut = prunes(node["errors"], against(node) if against else sum(errors))
            return (node["errors"], 1) if cut else (sum(errors), count(leaves))

        return run

    def random_node(rng: np.random.Generator, depth: int) -> dict[str, Any]:
        if depth == 0:
            return {"errors": int(rng.integers(2, 6)), "children": []}
        depths = [depth - 1, *(depth - rng.integers(1, min(depth, 2) + 1, rng.integers(1, 3)))]
        children = [random_node(rng, below) for below in rng.permutation(depths)]
        margin = int(rng.choice([-2, -1, 0, 1, 1, 1, 2]))  # so that each decision is a close one
        errors = sum(prune(child)[0] for child in children) + margin
        return {"errors": errors, "children": children}

    return Code(
        question='A node is a dict such as `{"errors": 3, "children": []}`: the validation errors '
        "that it would make as a leaf, and a list of nodes, which is empty for a leaf. Write "
        "`prune(node)`, which returns `(errors, leaves)` for the tree after reduced-error pruning.",
        reference=prune,
        inputs=lambda rng: (random_node(rng, rng.choice([1, 2, 2, 3, 3, 3, 3, 3])),),
        mistakes={
            KEPT_A_TIE: variant(operator.lt),
            "Judge a node against its subtree after that has been pruned, not before.": variant(
                against=unpruned
            ),
            "That judges a node against its children as leaves, though they may be subtrees.": (
                variant(against=lambda node: sum(child["errors"] for child in node["children"]))
            ),
            "That prunes when the leaf is worse.": variant(operator.ge),
            "That counts a node's children. Add up the leaves beneath them.": variant(count=len),
            "That counts the internal nodes as well as the leaves.": variant(
                count=lambda leaves: sum(leaves) + 1
            ),
            "The errors come first, and then the leaves.": lambda node: prune(node)[::-1],
        },
        hints=[
            'A leaf returns `(node["errors"], 1)`. Any other node first prunes its children.',
            "Add up the children's errors, and their leaves. Then ask whether one leaf is worse.",
        ],
        worked="Calling `prune` on the children first is what makes the order bottom-up.",
    )


def noisier_moons(seed: int = 0) -> Experiment:
    X, y = datasets.moons(900, noise=0.5, random_state=seed)
    full = DecisionTree("gain").fit(X[:300], y[:300])
    pruned = full.prune(X[300:600], y[300:600])
    before, after = (tree.score(X[600:], y[600:]) for tree in (full, pruned))
    validated = pruned.score(X[300:600], y[300:600])
    by_default = DecisionTree().fit(X[:300], y[:300]).prune(X[300:600], y[300:600])

    def accuracy(tree: DecisionTree, mistakes: dict[str, float]) -> Part:
        test = tree.score(X[600:], y[600:])
        others = {
            "That is its accuracy on the training set.": tree.score(X[:300], y[:300]),
            "That is its accuracy on the validation set, which is for choosing the cuts. Report "
            "the test set's.": tree.score(X[300:600], y[300:600]),
            "That is its accuracy on all 900 rows, and only the last 300 are new.": tree.score(
                X, y
            ),
            "That is the error rate.": 1 - test,
        }
        return Part(test, others | mistakes, form="proportion")

    not_kept = "That is the full tree's. `prune` returns a new tree, and leaves the old one alone."
    return Experiment(
        question=f"Make `X, y = ll.datasets.moons(900, noise=0.5, random_state={seed})`. Grow a "
        'full tree with `criterion="gain"` on the first 300 rows, prune it on the next 300, and '
        "keep the last 300 for the test. How many `leaves` has the pruned tree? Give the accuracy "
        "that you would report for the `full` tree and for the `pruned` one, to three decimals.",
        parts={
            "leaves": Part(
                pruned.n_leaves_,
                {
                    not_kept: full.n_leaves_,
                    'That is the count without `criterion="gain"`.': by_default.n_leaves_,
                    "That is the count if the test set does the pruning.": (
                        full.prune(X[600:], y[600:]).n_leaves_
                    ),
                },
            ),
            "full": accuracy(full, {}),
            "pruned": accuracy(pruned, {not_kept: before}),
        },
        hints=[
            "`X[:300]`, `X[300:600]` and `X[600:]` are the training, validation and test sets. "
            "Slice `y` the same way.",
            Hint(
                "`pruned = full.prune(X[300:600], y[300:600])` is a new tree, with `n_leaves_`.",
                "leaves",
                "pruned",
            ),
            Hint("A tree's `score(X[600:], y[600:])` is its test accuracy.", "full", "pruned"),
        ],
        worked=f"Pruning takes the tree from {full.n_leaves_} leaves to {pruned.n_leaves_}. On the "
        f"test set the full tree scores {before:.3f} and the pruned one {after:.3f}. On the "
        f"validation set, which chose the cuts, it scores {validated:.3f}. Do not report that.",
    )


def which_score() -> Choice:
    return Choice(
        question="A tree scores 100% on its training rows and 78% on the validation rows. Pruned "
        "on those validation rows, it scores 86% on them. What should you expect on new rows?",
        options={
            "86%, since the tree was not grown on those rows.": (
                "It was not grown on them, but every cut was chosen because it suited them."
            ),
            "Probably less than 86%. Only untouched test rows can say.": (
                "Pruning fitted the tree to the validation rows, and some of that fit is luck."
            ),
            "78% exactly, since pruning cannot add knowledge.": (
                "78% estimates the full tree. Removing splits that fitted noise often does help."
            ),
            "More than 86%, since the tree is now simpler.": (
                "The 86% already includes the benefit of simplicity, and some luck besides."
            ),
        },
        answer="b",
        hints=["Could pruning ever have lowered the score on those validation rows?"],
    )


def hidden_pattern() -> Choice:
    return Choice(
        question="A light is on when exactly one of two switches is up, and your table holds each "
        "of the four cases 50 times. Which tree gets every row right?",
        options={
            "One with `min_gain=0.01`.": (
                "Either switch alone has a gain of exactly 0, so this tree never leaves its root."
            ),
            "One with `max_depth=1`.": (
                "After one question, each branch is still half on and half off."
            ),
            "None: no tree can express this rule.": (
                "Two questions reach each of the four cases. The trouble is in finding that tree."
            ),
            "A full tree, pruned on a second copy of the table.": (
                "It splits even at zero gain, finds four pure leaves, and no cut can match them."
            ),
        },
        answer="d",
        hints=["Work out the gain of the first split, and then of the second."],
    )
