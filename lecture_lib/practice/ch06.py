"""Exercises on overfitting and pruning."""

import operator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib import datasets
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.practice.tree_ties import is_settled

CLASSES = ["yes", "no"]
KEPT_A_TIE = "That keeps a subtree on a tie. When the errors are equal, the smaller tree wins."


def _errors(train: Ints, valid: Ints) -> int:
    """The validation errors of one leaf that takes the place of these leaves."""
    return int(valid.sum() - valid[:, train.sum(axis=0).argmax()].sum())


def prune_by_hand(seed: int = 0, scale: int = 1) -> Problem:
    """Reduced-error pruning of a tree with three leaves."""
    rng, groups = np.random.default_rng(seed), [[0], [1], [2], [1, 2], [0, 1, 2]]

    def leaves_left(b_subtree: int, b_leaf: int, a_subtree: int, a_leaf: int) -> int:
        return 1 if a_leaf <= a_subtree else 2 if b_leaf <= b_subtree else 3

    # Left to chance, most trees end as one leaf. Homework, at a larger scale, picks its own ending.
    endings = [1 + seed % 3] if scale == 1 else [1, 2, 3]
    while True:  # until each node has a majority, B's two leaves disagree, and the ending suits
        train, valid = rng.integers(0, 12 * scale, (3, 2)), rng.integers(0, 9 * scale, (3, 2))
        lead = [int(train[group, 0].sum() - train[group, 1].sum()) for group in groups]
        one, two, three, b_leaf, a_leaf = (_errors(train[group], valid[group]) for group in groups)
        b_subtree = two + three
        a_subtree = one + min(b_leaf, b_subtree)
        leaves = leaves_left(b_subtree, b_leaf, a_subtree, a_leaf)
        if all(lead) and lead[1] * lead[2] < 0 and leaves in endings:
            break
    labels = [CLASSES[margin < 0] for margin in lead]

    def as_a_leaf(errors: int, first: int) -> Part:
        """The errors of one leaf in place of those from `first` on."""
        other_class = (
            "That counts the examples of the leaf's own class. The training set chooses that "
            "class, and the validation examples of the other class are the errors."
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
    strict = leaves_left(b_subtree, b_leaf + 1, a_subtree, a_leaf + 1)
    header = ["leaf", "training yes", "training no", "validation yes", "validation no"]
    table = markdown_table(header, [[f"L{i + 1}", *train[i], *valid[i]] for i in range(3)])

    def decide(node: str, label: str, leaf: int, subtree: int) -> str:
        verdict = "not worse, so prune" if leaf <= subtree else "worse, so keep"
        return f"As a leaf, {node} predicts {label}. Errors: {leaf}. That is {verdict} {node}."

    return Problem(
        question="The root A has two children: the leaf L1, and a node B with the leaves L2 and "
        f"L3. These examples reach the leaves:\n\n{table}\n\n"
        "Apply reduced-error pruning, from the bottom up. Count the "
        "validation errors of B as it stands (`b_subtree`) and as a leaf (`b_leaf`), and decide. "
        "Then count those of A as it now stands (`a_subtree`) and as a leaf (`a_leaf`), and "
        "decide. On a tie, prune. Give the number of leaves that remain (`leaves`).",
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
                "Give each leaf the majority class of its training examples. Its errors are its "
                "validation examples of the other class. Add up the errors of B's leaves.",
                "b_subtree",
            ),
            Hint(
                "As a leaf, a node holds all the examples beneath it. Add up their training "
                "counts to find its class, then count the validation examples of the other class.",
                "b_leaf",
                "a_leaf",
            ),
            Hint("A's subtree is L1, and B as you left it: pruned or not.", "a_subtree"),
            Hint("Prune when the leaf makes no more errors than the subtree.", "leaves"),
        ],
        worked=f"L1 predicts {labels[0]}, L2 {labels[1]} and L3 {labels[2]}. "
        f"Their validation errors are {one}, {two} and {three}.\n\n"
        f"B's subtree has {two} + {three} = {b_subtree}. "
        f"{decide('B', labels[3], b_leaf, b_subtree)}\n\nA's subtree now has {one} + "
        f"{a_subtree - one} = {a_subtree}. {decide('A', labels[4], a_leaf, a_subtree)}\n\n"
        f"Leaves left: {leaves}.",
    )


def write_best_depth() -> Code:
    """Write the choice of a depth from two error curves."""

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
    """Write reduced-error pruning, from each node's errors."""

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
    """Grow, prune and test a tree on three separate sets."""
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
            "That is its accuracy on all 900 examples, and only the last 300 are new.": tree.score(
                X, y
            ),
            "That is the error rate.": 1 - test,
        }
        return Part(test, others | mistakes, form="proportion")

    not_kept = "That is the full tree's. `prune` returns a new tree, and leaves the old one alone."
    return Experiment(
        question=f"Make `X, y = ll.datasets.moons(900, noise=0.5, random_state={seed})`. Grow a "
        'full tree with `criterion="gain"` on the first 300 examples, prune it on the next 300, '
        "and keep the last 300 for the test. How many leaves has the pruned tree (`leaves`)? Give "
        "the accuracy that you would report for the full tree (`full`) and for the pruned one "
        "(`pruned`), to three decimals.",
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
    """What the score on the pruning set says about new data."""
    return Choice(
        question="A tree has an accuracy of 100% on its training set and 78% on a validation set. "
        "Pruned on that validation set, it scores 86% there. What should you expect on new data?",
        options={
            "86%, since the tree was not grown on those examples.": (
                "It was not grown on them, but every cut was chosen because it suited them."
            ),
            "Probably below 86%, since those examples chose the cuts.": (
                "Pruning fitted the tree to the validation set, and some of that fit is luck."
            ),
            "78% exactly, since pruning cannot add knowledge.": (
                "78% estimates the full tree. Removing splits that fitted noise often does help."
            ),
            "More than 86%, since the tree is now simpler.": (
                "The 86% already includes the benefit of simplicity, and some luck besides."
            ),
        },
        answer="b",
        hints=["Could pruning ever have lowered the score on those validation examples?"],
    )


def hidden_pattern() -> Choice:
    """Which kind of pruning can learn XOR."""
    return Choice(
        question="A light is on when exactly one of two switches is up, and your table holds each "
        "of the four cases 50 times. Which tree classifies them all correctly?",
        options={
            "A tree that refuses any split with a gain below 0.01.": (
                "Either switch alone has a gain of exactly 0, so this tree never leaves its root."
            ),
            "A tree whose depth is limited to one question.": (
                "After one question, each branch is still half on and half off."
            ),
            "None, because no tree can express this rule.": (
                "Two questions reach each of the four cases. The trouble is in finding that tree."
            ),
            "A full tree, pruned on a second copy of the table.": (
                "It splits even at zero gain, finds four pure leaves, and any cut would add errors."
            ),
        },
        answer="d",
        hints=["Work out the gain of the first split, and then of the second."],
    )


def copied_noise(seed: int = 0) -> Problem:
    """The errors of one leaf and of a full tree, where the labels are pure noise."""
    rng = np.random.default_rng(seed)
    percent, n = int(rng.integers(6, 41)), 500 * int(rng.integers(2, 10))
    q = percent / 100
    full, extra = 2 * q * (1 - q), n * q * (1 - 2 * q)
    return Problem(
        question=f"In one region, each example is B with probability {q} and otherwise A, "
        "whatever its features. A tree is grown on a large training set until every leaf is pure, "
        f"so that it predicts B in {percent}% of the region. Find the expected error rate on new "
        "examples of a single leaf (`leaf`) and of this full tree (`full`). Then find the expected "
        f"number of errors that pruning to one leaf saves, on {n} new examples (`saved`).",
        parts={
            "leaf": Part(q, {"That is the leaf's accuracy.": 1 - q}, form="proportion"),
            "full": Part(
                full,
                {
                    "That is its training error. A new example has new noise.": 0.0,
                    "There are two ways to be wrong: A for B, and B for A.": full / 2,
                    "That is the full tree's accuracy.": 1 - full,
                },
                form="proportion",
            ),
            "saved": Part(extra, {"That is all the errors of the full tree.": n * full}),
        },
        follows={"saved": lambda leaf, full: n * (full - leaf)},
        hints=[
            Hint("One leaf predicts the majority class, A, everywhere.", "leaf"),
            Hint("A new label is independent of the prediction. When do the two differ?", "full"),
            Hint("Multiply the difference in error rates by the number of examples.", "saved"),
        ],
        worked=f"One leaf predicts A, and misclassifies every B: {q}.\n\nThe full tree "
        f"misclassifies a B where it predicts A, and an A where it predicts B: {q} × {1 - q:.2f} "
        f"+ {1 - q:.2f} × {q} = {full:.4f}.\n\nPruning saves {n} × ({full:.4f} − {q}) = {extra:g}.",
    )


def cost_of_leaves(seed: int = 0) -> Problem:
    """Cost-complexity pruning of one subtree."""
    rng = np.random.default_rng(seed)
    while True:  # until the decision is clear
        leaves, errors = int(rng.integers(3, 8)), int(rng.integers(4, 20))
        as_leaf, alpha = errors + int(rng.integers(4, 25)), int(rng.integers(1, 9)) / 200
        R, R_leaf = errors / 200, as_leaf / 200
        critical = (R_leaf - R) / (leaves - 1)
        if abs(critical - alpha) > 0.001:
            break
    cost, leaf_cost = R + alpha * leaves, R_leaf + alpha
    return Problem(
        question=f"A tree with {leaves} leaves misclassifies {errors} of its 200 training "
        f"examples. Pruned to a single leaf, it would misclassify {as_leaf}. The cost of a tree is "
        f"its training error rate plus α for each leaf. With α = {alpha}, find the cost of the "
        "tree (`tree_cost`) and of the single leaf (`leaf_cost`). Then find the α at which the "
        "two costs are equal (`alpha`).",
        parts={
            "tree_cost": Part(
                cost,
                {
                    "Use the error rate, not the number of errors.": errors + alpha * leaves,
                    "Add α once for each leaf.": R + alpha,
                },
            ),
            "leaf_cost": Part(leaf_cost, {"A single leaf also costs α.": R_leaf}),
            "alpha": Part(
                critical,
                {"One leaf remains, so pruning removes one fewer.": (R_leaf - R) / leaves},
            ),
        },
        hints=[
            Hint("Cost = errors / 200 + α × leaves.", "tree_cost", "leaf_cost"),
            Hint("Write both costs with α unknown, set them equal, and solve.", "alpha"),
        ],
        worked=f"The tree costs {R} + {alpha} × {leaves} = {cost:.3f}, and the leaf costs "
        f"{R_leaf} + {alpha} = {leaf_cost:.3f}. So the tree is "
        f"{'pruned' if leaf_cost < cost else 'kept'}.\n\nThe costs are equal at "
        f"α = ({R_leaf} − {R}) / ({leaves} − 1) = {critical:.4g}. Any larger α prunes the tree.",
    )


def write_pre_pruned_tree() -> Code:
    """Write a whole tree learner with a minimum leaf size."""

    def learner(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        def total_entropy(y: np.ndarray) -> float:  # the entropy, times the number of examples
            counts = np.unique(y, return_counts=True)[1]
            return -(counts * np.log2(counts / len(y))).sum()

        splits = []
        for j, x in enumerate(X.T):
            values = np.unique(x)
            for theta in (values[:-1] + values[1:]) / 2:
                sides = y[x <= theta], y[x > theta]
                if min(map(len, sides)) >= 4:
                    splits.append((sum(map(total_entropy, sides)), j, theta))
        predictions = np.full(len(X_new), np.bincount(y).argmax())
        if splits and len(set(y)) > 1:
            _, j, theta = min(splits)
            left, new_left = X[:, j] <= theta, X_new[:, j] <= theta
            for old, new in [(left, new_left), (~left, ~new_left)]:
                predictions[new] = learner(X[old], y[old], X_new[new])
        return predictions

    def with_leaves_of(size: int) -> Any:
        return lambda X, y, X_new: DecisionTree("gain", None, size).fit(X, y).predict(X_new)

    def stopping_where(stops: Any) -> Any:
        def run(X: Floats, y: Ints, X_new: Floats) -> Ints:
            full = DecisionTree("gain").fit(X, y)
            return full.cut(node.number for node in full.nodes_ if stops(node)).predict(X_new)

        return run

    def inputs(rng: np.random.Generator) -> tuple[Ints, Ints, Floats]:
        while True:
            n = rng.integers(10, 22)
            X, y = rng.integers(0, 20, (n, 2)), rng.integers(2, size=n)
            X_new = rng.integers(0, 20, (10, 2)) + np.full(2, 0.25)  # never on a threshold
            if (settled := is_settled(X, y, X_new, leaf=4)).sum() >= 4:
                return X, y, X_new[settled]

    return Code(
        question="Write `learner(X, y, X_new)`, which grows a tree on `X` and `y` by information "
        "gain, and returns a class for each row of `X_new`. Pre-prune it with a minimum leaf size: "
        "each node takes the best of the splits that leave **at least 4** training examples in "
        "each branch, and is a leaf if there is none. Use NumPy alone. You may copy and change "
        "the chapter's code. Break ties as you like.",
        reference=learner,
        inputs=inputs,
        mistakes={
            "That is the full tree, with no limit on the size of a leaf.": with_leaves_of(1),
            "That needs more than 4 examples in a branch. Exactly 4 is allowed.": with_leaves_of(5),
            "That stops if the best split has a small branch. Another split may still be allowed, "
            "so test the sizes inside the search.": stopping_where(
                lambda node: any(child.counts.sum() < 4 for child in node.children)
            ),
            "That tests the size of the node. Test the size of each branch.": stopping_where(
                lambda node: node.counts.sum() < 4
            ),
        },
        hints=[
            "Copy `best_split` and `grow` under new names. Only the search has to change.",
            "Skip a threshold if `left.sum()` or `(~left).sum()` is below 4.",
        ],
        worked="This version sends the new examples down as it grows, so it never stores the tree. "
        "The limit is the one that both libraries call `min_samples_leaf`.",
    )


def choose_ccp_alpha(seed: int = 0) -> Experiment:
    """Choose scikit-learn's cost-complexity pruning on a validation set."""
    from sklearn import model_selection, tree

    table = pd.read_csv(datasets.path("titanic"))
    X, y = pd.get_dummies(table.drop(columns="survived")), table["survived"]
    split = partial(model_selection.train_test_split, test_size=0.25, random_state=seed)
    X_rest, X_test, y_rest, y_test = split(X, y)
    X_train, X_valid, y_train, y_valid = split(X_rest, y_rest)
    sets = {"train": (X_train, y_train), "valid": (X_valid, y_valid), "test": (X_test, y_test)}
    alphas = [0.0, 0.001, 0.003, 0.02, 0.2]
    models = [tree.DecisionTreeClassifier(ccp_alpha=a, random_state=0) for a in alphas]
    fitted = {model.ccp_alpha: model.fit(X_train, y_train) for model in reversed(models)}
    scores = {name: {a: m.score(*xy) for a, m in fitted.items()} for name, xy in sets.items()}
    best = {name: max(score, key=score.__getitem__) for name, score in scores.items()}
    alpha = best["valid"]
    train, valid, test = (score[alpha] for score in scores.values())
    leaves = {a: model.get_n_leaves() for a, model in fitted.items()}
    leaves[0] = f"about {round(leaves[0], -1)}"  # the exact number differs between installations
    return Experiment(
        question='Use pandas and scikit-learn. Read `ll.datasets.path("titanic")`, whose label is '
        "`survived`, and encode the features with `pd.get_dummies`. Call `train_test_split` twice, "
        f"with `test_size=0.25`, `random_state={seed}` and no `stratify`: first to hold out a test "
        "set, then to take a validation set from the rest. Fit a tree with `random_state=0` and "
        f"the default criterion for each `ccp_alpha` in `{alphas}`. Which value do you choose "
        "(`alpha`)? On a tie, take the larger. What accuracy do you report for that fitted tree "
        "(`accuracy`)?",
        parts={
            "alpha": Part(
                alpha, {"That is best on the training set. Use the validation set.": best["train"]}
            ),
            "accuracy": Part(
                test,
                {
                    "That is the validation accuracy, which made the choice.": valid,
                    "That is the accuracy on the training set.": train,
                },
                form="proportion",
            ),
        },
        follows={"accuracy": lambda alpha: scores["test"][alpha]},
        hints=[
            Hint("Fit on the training set, and compare `score` on the validation set.", "alpha"),
            Hint("Score the chosen tree once on the test set, without refitting.", "accuracy"),
        ],
        worked=markdown_table(
            ["ccp_alpha", "leaves", "validation accuracy"],
            [[a, leaves[a], f"{scores['valid'][a]:.3f}"] for a in alphas],
        )
        + f"\n\nThe validation set chooses {alpha}. That tree's test accuracy is {test:.3f}.",
    )


def why_not_training_error() -> Explanation:
    """Show that a split never raises the training error, and what follows for pruning."""
    return Explanation(
        question="Each leaf predicts the majority class of its training examples. Show that "
        "splitting a leaf can never increase the number of training errors. What would "
        "reduced-error pruning do to a full tree with pure leaves, if it used the training set in "
        "place of a validation set? Why is a third set still needed after proper pruning?",
        hints=[
            "How many errors would there be if every branch kept its parent's class?",
            "Only mixed nodes are split. How many errors does a mixed node make as a leaf?",
        ],
        worked="Suppose that every branch predicted its parent's class. No prediction would "
        "change, so the errors would be the same. Each branch in fact predicts its own majority "
        "class, which makes the fewest errors of any class there. So the total cannot rise.\n\n"
        "In the full tree, every subtree makes 0 training errors. Every internal node is mixed, "
        "so as a leaf it makes at least 1. The leaf is always worse, and nothing is pruned.\n\n"
        "A validation set has different noise, so it can show which splits do not generalise. But "
        "the cuts are chosen to suit it, so its score is optimistic. Only a test set, which has "
        "influenced no choice, estimates the accuracy on new examples without this bias.",
        points=[
            "If the branches kept the parent's class, the errors would be unchanged.",
            "A branch's own majority class makes no more errors than the parent's class.",
            "On the training set a subtree has 0 errors and a leaf has more, so nothing is pruned.",
            "The cuts are chosen to suit the validation set, so its score is optimistic.",
        ],
    )


def read_two_errors() -> Choice:
    """Recognise overfitting from two error rates, and choose a remedy."""
    return Choice(
        question="A tree has a training error of 1% and a validation error of 24%. Always "
        "predicting the majority class has an error of 45%. Which change is most likely to help?",
        options={
            "Allow a greater depth.": (
                "The tree already fits its training set. More splits would fit more of the noise."
            ),
            "Accept splits of lower gain.": (
                "That makes the tree larger. It helps with underfitting, when both errors are high."
            ),
            "Require larger leaves.": (
                "The large difference shows overfitting. Larger leaves cannot fit single examples."
            ),
            "Standardise the features.": (
                "A tree uses only the order of a feature's values, so no prediction would change."
            ),
        },
        answer="c",
        hints=["Is this tree too simple for the pattern, or has it also learned the noise?"],
    )


def few_validation_examples() -> Choice:
    """What reduced-error pruning does with a very small validation set."""
    return Choice(
        question="A tree with 200 leaves was grown on 10,000 examples. You apply reduced-error "
        "pruning, in which a tie prunes, with only 10 validation examples. What is likely?",
        options={
            "It prunes too much, and useful subtrees are lost.": (
                "No validation example reaches most nodes. Each is a tie, 0 to 0, and is pruned."
            ),
            "It prunes too little, and most of the leaves remain.": (
                "A subtree stays only if it beats a leaf, which needs a validation example in it."
            ),
            "It prunes as it would with a large validation set.": (
                "Each decision uses only the validation examples at that node, and most have none."
            ),
            "It prunes until the validation error starts to rise.": (
                "The validation error never rises: a cut that would raise it is not made."
            ),
        },
        answer="a",
        hints=["What are the two error counts at a node that no validation example reaches?"],
    )
