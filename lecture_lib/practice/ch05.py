"""Exercises on decision trees."""

import math
from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.split_tables import split_table
from lecture_lib.models.trees import criteria
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.practice.tree_ties import is_settled

COLOURS = ["blue", "green", "red"]
IN_BASE = {  # a cause → what it multiplies an entropy in bits by
    "That uses ln, as some books do, and is in nats. For bits, use log₂.": np.log(2),
    "That uses log₁₀, a calculator's log key. For bits, log₂ p = log p / log 2.": np.log10(2),
}
HALVED_GINI = "Some books use p(1 − p) for two classes, which is half of our 1 − Σ p²."
UNWEIGHTED = "The branches differ in size, so they should not count equally."


def _contingency_table(seed: int) -> Ints:
    """Three values by two classes, with unequal branches and a clear winner."""
    rng = np.random.default_rng(seed)
    while True:
        table = rng.integers(0, 10, (3, 2))
        if table.sum(axis=1).min() < 2 or len(set(table.sum(axis=1))) < 3:
            continue
        best, second, _ = sorted(_gini_after(table))
        if criteria.gain(table) > 0.1 and best > 0 and second - best > 0.02:
            return table


def _in_words(table: Ints) -> str:
    shown = markdown_table(["colour", "yes", "no"], zip(COLOURS, *table.T))
    return f"The {table.sum()} examples of a node, by colour and class:\n\n{shown}\n\n"


def _one_against_two(table: Ints) -> list[Ints]:
    return [np.array([line, table.sum(axis=0) - line]) for line in table]


def _gini_after(table: Ints) -> list[float]:
    return [float(criteria.impurity_after(two, criteria.gini)) for two in _one_against_two(table)]


def _weighted_sum(table: Ints, values: Floats) -> str:
    return " + ".join(f"{n}/{table.sum()} × {v:.4f}" for n, v in zip(table.sum(axis=1), values))


def _in_other_bases(bits: float | Floats) -> dict[str, float]:
    return {cause: float(bits * factor) for cause, factor in IN_BASE.items()}


def gain_by_hand(seed: int = 0, table: Ints | None = None) -> Problem:
    """Information gain and gain ratio of a split.

    `table` may give the counts, for three colours by two classes.
    """
    table = _contingency_table(seed) if table is None else table
    whole, sizes, each = table.sum(axis=0), table.sum(axis=1), criteria.entropy(table)
    info, after = float(criteria.entropy(whole)), criteria.impurity_after(table)
    gain, split_info = info - after, criteria.split_info(table)
    return Problem(
        question=_in_words(table)
        + "Score a split with one branch for each colour, in bits. Find the entropy before the "
        "split (`info`), the weighted entropy after it (`info_after`), the information gain "
        "(`gain`), the split information (`split_info`) and the gain ratio (`gain_ratio`).",
        parts={
            "info": Part(
                info,
                {
                    **_in_other_bases(info),
                    "It is 1 bit only when the two classes are equally common.": 1.0,
                    "That is the node's Gini impurity, not its entropy.": criteria.gini(whole),
                },
            ),
            "info_after": Part(
                after,
                {
                    UNWEIGHTED: each.mean(),
                    "Adding the branches' entropies leaves out their weights.": each.sum(),
                    **_in_other_bases(after),
                },
            ),
            "gain": Part(gain, {UNWEIGHTED: info - each.mean(), **_in_other_bases(gain)}, 0.002),
            "split_info": Part(
                split_info,
                {
                    "SplitInfo looks at the sizes of the branches, not at the classes.": info,
                    "That would be so for three branches of equal size.": np.log2(3),
                    **_in_other_bases(split_info),
                },
            ),
            "gain_ratio": Part(
                gain / split_info,
                {
                    "That divides by Info(D), which is the same for every feature.": gain / info,
                    "That ratio is upside down.": split_info / gain,
                },
                0.002,
            ),
        },
        follows={
            "gain": lambda info, info_after: info - info_after,
            "gain_ratio": lambda gain, split_info: gain / split_info,
        },
        hints=[
            Hint(
                "Add up each column for the node's class counts. Their entropy is −Σ p log₂ p, "
                "and on a calculator log₂ p = ln p / ln 2.",
                "info",
            ),
            Hint(
                "Find the entropy of each colour, and weight it by its proportion of the node.",
                "info_after",
            ),
            Hint(
                "SplitInfo is the entropy of the three branch sizes, as if they were class counts.",
                "split_info",
            ),
            Hint(
                "The gain is the fall in entropy. The gain ratio divides it by SplitInfo.",
                "gain",
                "gain_ratio",
            ),
        ],
        worked=f"Info(D) = Info({whole[0]}, {whole[1]}) = {info:.4f}.\n\n"
        f"After the split: {_weighted_sum(table, each)} = {after:.4f}.\n\n"
        f"Gain = {info:.4f} − {after:.4f} = {gain:.4f}.\n\n"
        f"SplitInfo = Info({', '.join(map(str, sizes))}) = {split_info:.4f}, so the gain ratio "
        f"is {gain:.4f} / {split_info:.4f} = {gain / split_info:.4f}.",
    )


def best_subset(seed: int = 0) -> Problem:
    """CART's best split of three categories, by Gini impurity."""
    table = _contingency_table(seed + 10_000)
    whole, splits, after = table.sum(axis=0), _one_against_two(table), _gini_after(table)
    before, best = float(criteria.gini(whole)), int(np.argmin(after))
    three_ways = criteria.impurity_after(table, criteria.gini)
    not_binary = "That gives each colour its own branch, and CART makes only two."
    sums = (
        f"- {name} alone: {_weighted_sum(two, criteria.gini(two))} = {value:.4f}"
        for name, two, value in zip(COLOURS, splits, after)
    )
    return Problem(
        question=_in_words(table)
        + "CART sets one colour against the other two. Find the Gini impurity of the node "
        "(`gini`), the colour that is alone in the best split (`alone`), the weighted Gini "
        "impurity after that split (`gini_after`) and its ΔGini (`gini_gain`).",
        how_to_type='Put the colour in quotes, as in `alone="blue"`.',
        parts={
            "gini": Part(
                before,
                {
                    "That is Σ p², the probability that two examples have one class.": 1 - before,
                    "That is the node's entropy.": criteria.entropy(whole),
                    HALVED_GINI: before / 2,
                },
            ),
            "alone": Part(
                COLOURS[best],
                {"That split leaves the most impurity.": COLOURS[int(np.argmax(after))]},
            ),
            "gini_after": Part(
                after[best],
                {
                    UNWEIGHTED: criteria.gini(splits[best]).mean(),
                    not_binary: three_ways,
                    HALVED_GINI: after[best] / 2,
                },
            ),
            "gini_gain": Part(before - after[best], {not_binary: before - three_ways}, 0.002),
        },
        follows={
            "gini_after": lambda alone: after[COLOURS.index(alone.lower())],
            "gini_gain": lambda gini, gini_after: gini - gini_after,
        },
        hints=[
            Hint("Add up each column for the node's class counts. Gini is 1 − Σ p².", "gini"),
            Hint(
                "Each of the three colours could stand alone. Write out the 2×2 table of each.",
                "alone",
                "gini_after",
            ),
            Hint(
                "For each way, weight the Gini impurity of its two branches by their sizes. "
                "The best leaves the least.",
                "alone",
                "gini_after",
            ),
            Hint("ΔGini is the fall in impurity, from the node to its best split.", "gini_gain"),
        ],
        worked=f"Gini(D) = 1 − ({whole[0]}/{whole.sum()})² − ({whole[1]}/{whole.sum()})² = "
        f"{before:.4f}.\n\n" + "\n".join(sums) + f"\n\nSo {COLOURS[best]} stands alone, and "
        f"ΔGini = {before:.4f} − {after[best]:.4f} = {before - after[best]:.4f}.",
    )


def write_gain() -> Code:
    """Write information gain, from a contingency table."""

    def information_gain(table: np.ndarray) -> float:
        def info(counts: np.ndarray) -> float:
            p = counts[counts > 0] / counts.sum()
            return -(p * np.log2(p)).sum()

        after = sum(line.sum() / table.sum() * info(line) for line in table)
        return info(table.sum(axis=0)) - after

    def scaled(factor: float) -> Any:
        return lambda table: factor * criteria.gain(table)

    def inputs(rng: np.random.Generator) -> tuple[Ints]:
        table = rng.integers(0, 6, rng.integers(2, 5, size=2))
        table[:, 0] += 1
        return (table,)

    return Code(
        question="Write `information_gain(table)` with NumPy alone. `table` is an array of counts, "
        "with a row for each branch and a column for each class. Some counts are 0.",
        reference=information_gain,
        inputs=inputs,
        mistakes={
            **{cause: scaled(factor) for cause, factor in IN_BASE.items()},
            "That is ΔGini. Information gain uses the entropy.": criteria.gini_gain,
            UNWEIGHTED: lambda t: criteria.entropy(t.sum(axis=0)) - criteria.entropy(t).mean(),
            "That is the entropy left after the split.": criteria.impurity_after,
            "NumPy makes 0 × log 0 a NaN. Leave out the counts that are 0.": (
                lambda table: criteria.gain(table) if table.all() else np.nan
            ),
            "0 has no logarithm. Leave out the counts that are 0.": (
                lambda table: criteria.gain(table) if table.all() else math.log2(0.0)
            ),
            "The sign is wrong. Entropy is −Σ p log₂ p, and the gain is the entropy before the "
            "split minus the entropy after it.": scaled(-1),
        },
        hints=[
            "Write a function for the entropy of one row of counts, and use it for the node too.",
            "`table.sum(axis=0)` is the node's class counts. `counts[counts > 0]` drops the zeros.",
        ],
        worked="A class with no examples adds nothing, because p log p tends to 0 with p.",
    )


def write_threshold() -> Code:
    """Write the search for the best threshold."""

    def best_threshold(x: np.ndarray, y: np.ndarray) -> float:
        def gini(labels: np.ndarray) -> float:
            return 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()

        def after(t: float) -> float:
            sides = y[x <= t], y[x > t]
            return sum(len(side) / len(y) * gini(side) for side in sides)

        values = np.unique(x)
        return min((values[:-1] + values[1:]) / 2, key=after)

    def cuts(x: Floats, y: Ints) -> dict[float, Floats]:
        values, table = criteria.contingency_table(x, np.eye(3)[y])
        return dict(zip((values[:-1] + values[1:]) / 2, criteria.threshold_tables(table)))

    def choosing(score: Any) -> Any:
        return lambda x, y: max(cuts(x, y).items(), key=lambda cut: round(score(cut[1]), 9))[0]

    by_entropy = choosing(criteria.gain)

    def with_repeats(x: Floats, y: Ints) -> float:
        best = best_threshold(x, y)
        below = x[x < best].max()
        return below if np.sum(x == below) > 1 else best

    def has_one_winner(scores: Floats) -> bool:
        return bool(np.sum(scores > scores.max() - 1e-6) == 1)

    def inputs(rng: np.random.Generator) -> tuple[Floats, Ints]:
        entropy_must_differ = rng.random() < 0.4  # by chance, it seldom does
        while True:  # until each way of scoring has one winner, so that ties need no rule
            n = rng.integers(6, 13)
            x, y = rng.integers(1, 10, n).astype(float), rng.integers(3, size=n)
            tables = np.array(list(cuts(x, y).values()))
            if len(tables) < 2:
                continue
            gains, bits = criteria.gini_gain(tables), criteria.gain(tables)
            unweighted = -criteria.gini(tables).mean(axis=1)
            is_clear = all(map(has_one_winner, (gains, bits, unweighted)))
            if is_clear and not (entropy_must_differ and bits.argmax() == gains.argmax()):
                return x, y

    return Code(
        question="Without calling the chapter's functions, write `best_threshold(x, y)`. "
        "Of the midpoints between neighbouring distinct "
        "values of the array `x`, return the one with the highest ΔGini. `x` is not sorted and may "
        "repeat a value; `y` is an array of the labels 0, 1 and 2.",
        reference=best_threshold,
        inputs=inputs,
        mistakes={
            "That is a value of `x`. A threshold lies between two values.": (
                lambda x, y: x[x < best_threshold(x, y)].max()
            ),
            UNWEIGHTED: choosing(lambda table: -criteria.gini(table).mean()),
            "That has the highest information gain. Use Gini, not entropy.": by_entropy,
            "With a value that repeats, a midpoint is that value itself. `np.sort` keeps the "
            "repeats, and `np.unique` drops them.": with_repeats,
            "That threshold leaves the most impurity.": choosing(lambda t: -criteria.gini_gain(t)),
        },
        hints=[
            "`np.unique(x)` sorts the values and drops the repeats.",
            "For a threshold `t`, the two sides are `y[x <= t]` and `y[x > t]`.",
            "Gini(D) is the same for every threshold, so look for the least impurity afterwards.",
        ],
        worked="This counts each side again for every threshold. The library sorts once and keeps "
        "running counts, "
        "which takes about n log n steps where this takes n².",
    )


def zoo_names() -> Experiment:
    """What a column of names does to ID3."""
    X, y = datasets.load("zoo")
    scores = split_table(X, y)
    named = DecisionTree("gain").fit(X, y)
    unnamed = DecisionTree("gain").fit(X.drop(columns="animal"), y)
    root = unnamed.wording().name(0)
    return Experiment(
        question='Load `"zoo"`, whose column `animal` names each animal, and fit ID3. Which '
        "feature is at the root (`root`), and how many leaves are there (`leaves`)? Then drop "
        "`animal` and fit ID3 again. How many leaves are there now (`leaves_without`)?",
        parts={
            "root": Part(
                named.wording().name(0),
                {"That wins on gain ratio, not on gain.": scores.gain_ratio.idxmax()},
            ),
            "leaves": Part(named.n_leaves_, {"That counts the root too.": len(named.nodes_)}),
            "leaves_without": Part(
                unnamed.n_leaves_, {"That counts the internal nodes too.": len(unnamed.nodes_)}
            ),
        },
        hints=[
            'ID3 is `ll.DecisionTree(criterion="gain")`. Print the fitted tree, or draw it.',
            Hint("Read `tree.n_leaves_`.", "leaves", "leaves_without"),
            Hint('`X.drop(columns="animal")` removes the column.', "leaves_without"),
        ],
        worked=f"The name has the greatest gain there can be, {scores.gain.max():.3f} bits, so the "
        f"tree is a list of {named.n_leaves_} names that says nothing about a new animal. Without "
        f"it the root is `{root}`, and {unnamed.n_leaves_} leaves classify all {len(y)} animals.",
    )


def what_cart_uses() -> Choice:
    """Why CART does not classify by squared error."""
    return Choice(
        question='Someone says: "To classify, CART codes the classes as 0, 1, 2, … and picks '
        'the split with the least squared error." What is wrong with that?',
        options={
            "Nothing: that is the Gini criterion under another name.": (
                "With two classes the two agree. With three, coding them 0, 1, 2 makes class 0 "
                "further from class 2 than from class 1, and Gini knows no such order."
            ),
            "That is ID3's criterion. CART classifies by gain ratio.": (
                "ID3 uses information gain, and gain ratio belongs to C4.5."
            ),
            "That is CART's criterion for regression. It classifies by Gini.": (
                "Gini is the squared error of one-hot labels, which put no order on the classes."
            ),
            "It should pick the split with the greatest squared error.": (
                "Every criterion wants the branches purer, and so less spread out, than the node."
            ),
        },
        answer="c",
        hints=["Would the chosen split stay the same if you renumbered three classes?"],
    )


def ids_and_gain_ratio() -> Choice:
    """Whether gain ratio protects a tree from an id column."""
    return Choice(
        question="A table of 16 examples, 8 of each class, has an id column, with a "
        "different category for each. Its best real feature has a gain of 0.2 bits, and splits the "
        "examples into two equal halves. Which of the two has the higher gain ratio?",
        options={
            "The real feature, since gain ratio cures the bias.": (
                "Gain ratio only softens that bias. Work out both ratios: the gain of the id is as "
                "large as a gain can be, and its SplitInfo is only log₂ 16."
            ),
            "The id column, by a gain ratio of 0.25 to 0.2.": (
                "Its gain is the whole 1 bit, and its SplitInfo is log₂ 16 = 4. The real feature "
                "has 0.2 / 1. So remove an id yourself, before you grow a tree."
            ),
            "The real feature, since the gain of the id is 0.": (
                "An id says nothing about a new example. But each branch holds one training "
                "example, and so is pure: no split gains more."
            ),
            "The id column, by a gain ratio of 1 to 0.2.": (
                "Those are the two gains. Divide each by its SplitInfo."
            ),
        },
        answer="b",
        hints=[
            "How much entropy is left in a branch of one example?",
            "The SplitInfo of k equal branches is log₂ k.",
        ],
    )


def threshold_by_hand(seed: int = 0) -> Problem:
    """The best threshold of a numeric feature, by information gain."""
    rng = np.random.default_rng(seed)
    distinct = rng.integers(4, 7)
    while True:  # until one threshold clearly wins, without being perfect
        values = np.sort(rng.choice(np.arange(10, 60, 2), distinct, replace=False))
        x, y = np.sort([*values, *rng.choice(values, 7 - distinct)]), rng.integers(2, size=7)
        tables = criteria.threshold_tables(criteria.contingency_table(x, np.eye(2)[y])[1])
        gains = criteria.gain(tables)
        best, (second, first) = int(gains.argmax()), np.sort(gains)[-2:]
        if first - second > 0.03 and criteria.impurity_after(tables[best]) > 0:
            break
    cuts, table = (values[:-1] + values[1:]) // 2, tables[best].astype(int)
    info, each = criteria.entropy(table.sum(axis=0)), criteria.entropy(table)
    shown = markdown_table(["length", "class"], zip(x, np.array(["no", "yes"])[y]))
    return Problem(
        question=f"A node holds these examples:\n\n{shown}\n\nA tree tries the midpoints between "
        "neighbouring distinct lengths. Find the number of thresholds that it tries (`tried`), "
        "the one with the highest information gain (`threshold`) and that gain in bits (`gain`).",
        parts={
            "tried": Part(
                len(cuts), {"No threshold lies between equal lengths. Count a repeat once.": 6}
            ),
            "threshold": Part(
                int(cuts[best]),
                {"That is a length. A threshold lies midway between two.": int(values[best])},
            ),
            "gain": Part(
                first,
                {
                    UNWEIGHTED: info - each.mean(),
                    "That is the entropy left after the split.": info - first,
                    **_in_other_bases(first),
                },
                0.002,
            ),
        },
        follows={"gain": lambda threshold: gains[cuts.tolist().index(threshold)]},
        hints=[
            Hint("No threshold can separate two examples of the same length.", "tried"),
            Hint(
                "For each midpoint, count the classes on each side. You can skip a midpoint if "
                "all the examples with the two lengths beside it have the same class.",
                "threshold",
            ),
            Hint("Subtract the two sides' weighted entropy from the node's entropy.", "gain"),
        ],
        worked=f"There are {distinct} distinct lengths, and so {len(cuts)} midpoints.\n\n"
        + markdown_table(["threshold", "gain"], zip(cuts, (f"{g:z.4f}" for g in gains)))
        + f"\n\nAt {cuts[best]}, Gain = {info:.4f} − ({_weighted_sum(table, each)}) = {first:.4f}.",
        minutes=11,
    )


def write_tree() -> Code:
    """Write a whole tree learner that can also split along diagonals."""

    def learner(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
        def extend(X: np.ndarray) -> np.ndarray:
            return np.column_stack([X, X[:, 0] + X[:, 1], X[:, 0] - X[:, 1]])

        def total_entropy(y: np.ndarray) -> float:  # the entropy, times the number of examples
            counts = np.unique(y, return_counts=True)[1]
            return -(counts * np.log2(counts / len(y))).sum()

        def classify(X: np.ndarray, y: np.ndarray, X_new: np.ndarray, depth: int) -> np.ndarray:
            predictions = np.full(len(X_new), np.bincount(y).argmax())
            if depth == 0 or len(set(y)) == 1:
                return predictions
            splits = []
            for j, x in enumerate(X.T):
                values = np.unique(x)
                for theta in (values[:-1] + values[1:]) / 2:
                    after = total_entropy(y[x <= theta]) + total_entropy(y[x > theta])
                    splits.append((after, j, theta))
            if splits:
                _, j, theta = min(splits)
                left, new_left = X[:, j] <= theta, X_new[:, j] <= theta
                for old, new in [(left, new_left), (~left, ~new_left)]:
                    predictions[new] = classify(X[old], y[old], X_new[new], depth - 1)
            return predictions

        return classify(extend(X), y, extend(X_new), depth=2)

    four = np.array([[1, 0, 1, 1], [0, 1, 1, -1]])  # X @ four is the four features

    def variant(criterion: str = "gain", depth: int = 2, mix: Ints = four) -> Any:
        return lambda X, y, new: DecisionTree(criterion, depth).fit(X @ mix, y).predict(new @ mix)

    def inputs(rng: np.random.Generator) -> tuple[Ints, Ints, Floats]:
        gini_must_differ = rng.random() < 0.25  # by chance, it seldom does
        while True:
            n = rng.integers(12, 22)
            X, y = rng.integers(0, 20, (n, 2)), rng.integers(3, size=n)
            X_new = rng.integers(0, 20, (10, 2)) + np.array([0.1, 0.3])  # never on a threshold
            X_new = X_new[is_settled(X @ four, y, X_new @ four, depth=2)]
            case = X, y, X_new
            if len(X_new) < 4:
                continue
            if not gini_must_differ or (variant("gini")(*case) != variant()(*case)).any():
                return case

    return Code(
        question="A tree needs many splits to follow a diagonal boundary. Write "
        "`learner(X, y, X_new)`, which grows a tree on `X` and `y`, and returns a class for each "
        "row of `X_new`. `X` has two columns, and the classes are 0, 1, 2 and so on. The tree\n\n"
        "- may put a threshold on $x_1$, on $x_2$, on $x_1 + x_2$ or on $x_1 - x_2$;\n"
        "- chooses its splits by **information gain**;\n"
        "- has a depth of at most 2.\n\n"
        "Use NumPy alone. You may copy and change the chapter's code. Break ties as you like.",
        reference=learner,
        inputs=inputs,
        mistakes={
            "That tree chooses by Gini impurity. Use the entropy.": variant("gini"),
            "That tree never asks about the sum or the difference.": variant(mix=four[:, :2]),
            "That tree never asks about the difference.": variant(mix=four[:, :3]),
            "That tree has depth 1. An example may be asked two questions.": variant(depth=1),
            "That tree has depth 3. The root's question counts as the first.": variant(depth=3),
        },
        hints=[
            "Add the sum and the difference as two more columns, to both `X` and `X_new`.",
            "Copy `best_split` and `grow` under new names, and put an entropy in place of `gini`. "
            "Leave out proportions of 0 before you take logarithms.",
            "Grow with `max_depth=2`, and call `predict` on each row of the extended `X_new`.",
        ],
        worked="This version sends the new examples down as it grows, so it never stores the tree. "
        "A threshold on $x_1 + x_2$ is a diagonal line in the plane of $x_1$ and $x_2$.",
    )


def wine_tree(seed: int = 0) -> Experiment:
    """Fit, read and test a small tree in scikit-learn."""
    from sklearn import model_selection, tree

    X, y = datasets.load("wine")
    X_train, X_test, y_train, y_test = model_selection.train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=seed
    )

    def fit(criterion: str = "entropy", depth: int | None = 2) -> Any:
        model = tree.DecisionTreeClassifier(criterion=criterion, max_depth=depth, random_state=0)
        return model.fit(X_train, y_train)

    model, by_gini, full = fit(), fit("gini"), fit(depth=None)
    root, test = X.columns[model.tree_.feature[0]], model.score(X_test, y_test)
    default = 'That is with Gini, the default. Information gain is `criterion="entropy"`.'
    return Experiment(
        question='Use pandas and scikit-learn. Read `ll.datasets.path("wine")`, whose last column '
        "is the label. Split it with `train_test_split`, using `test_size=0.3`, `stratify=y` and "
        f"`random_state={seed}`. Fit a tree of depth 2 by information gain, with `random_state=0`. "
        "Give the feature at its root (`root`) and its test accuracy (`accuracy`).",
        parts={
            "root": Part(root, {default: X.columns[by_gini.tree_.feature[0]]}),
            "accuracy": Part(
                test,
                {
                    default: by_gini.score(X_test, y_test),
                    "That is the accuracy on the training set.": model.score(X_train, y_train),
                    "That tree has no `max_depth`.": full.score(X_test, y_test),
                },
                form="proportion",
            ),
        },
        hints=[
            '`tree.DecisionTreeClassifier` takes `criterion="entropy"` and `max_depth=2`.',
            Hint("Print `tree.export_text(model, feature_names=list(X.columns))`.", "root"),
            Hint("`model.score(X_test, y_test)` is the test accuracy.", "accuracy"),
        ],
        worked=f"The root asks about `{root}`. With {model.get_n_leaves()} leaves, the tree "
        f"classifies {test:.1%} of the {len(y_test)} test wines correctly.",
    )


def gini_never_rises() -> Explanation:
    """Derive that ΔGini is never negative, and say when it is zero."""
    return Explanation(
        question="There are two classes. A split sends a proportion $a$ of a node's examples to "
        "the left, and $b = 1 - a$ to the right, with $0 < a < 1$. The proportion of yes is $p_1$ "
        r"on the left and $p_2$ on the right. Show that $\Delta\mathrm{Gini} = 2ab(p_1 - p_2)^2$. "
        "Can a split raise the weighted Gini impurity? When does it gain nothing?",
        hints=[
            "Show first that a node with a proportion $p$ of yes has Gini impurity $2p - 2p^2$.",
            "The parent has $p = ap_1 + bp_2$. Expand $p^2$, and use $a - a^2 = ab = b - b^2$.",
        ],
        worked="With two classes, Gini is $1 - p^2 - (1 - p)^2 = 2p - 2p^2$. The parent's "
        "proportion of yes is $p = ap_1 + bp_2$. Subtracting the branches' weighted impurity, "
        "the terms without squares cancel:\n\n"
        r"$$\begin{aligned} \Delta\mathrm{Gini} &= 2(ap_1^2 + bp_2^2 - p^2) \\"
        r" &= 2\big((a - a^2)p_1^2 + (b - b^2)p_2^2 - 2abp_1p_2\big) \\"
        r" &= 2ab(p_1 - p_2)^2, \end{aligned}$$"
        "\n\nsince $a - a^2 = ab = b - b^2$. No factor is negative, so a split never raises the "
        "impurity. It gains nothing exactly when $p_1 = p_2$.",
        points=[
            "With two classes, Gini is $2p(1 - p)$.",
            "The parent's proportion is the weighted mean, $p = ap_1 + bp_2$.",
            "Subtracting the weighted impurities and simplifying gives $2ab(p_1 - p_2)^2$.",
            "This is never negative, and is 0 only if both branches have the same proportions.",
        ],
    )


def change_of_units() -> Choice:
    """What rescaling a feature does to a tree."""
    return Choice(
        question="A tree is grown on height in metres and weight in kilograms. You convert the "
        "heights to centimetres and grow it again. What changes?",
        options={
            "The thresholds on height, but none of the predictions.": (
                "The order of the heights is the same, so every split divides the examples as "
                "before. Its threshold is 100 times as large."
            ),
            "Height is chosen more often, as its values are larger.": (
                "A gain is computed from class counts. The size of the values does not enter it."
            ),
            "The tree is deeper, as there are more thresholds to try.": (
                "There is one threshold between each two neighbouring values, in any unit."
            ),
            "The gain of each split on height is 100 times as large.": (
                "Gain is in bits, and depends only on the class counts in the branches."
            ),
        },
        answer="a",
        hints=["Which examples go left at 1.7 m, and which at 170 cm?"],
    )


def missing_answer() -> Choice:
    """How C4.5 predicts when the root's feature is missing."""
    return Choice(
        question="The root of a C4.5 tree sent 30 training examples to a left leaf, all of them "
        "yes, and 70 to a right leaf, of which 14 are yes. A new example has a missing value for "
        "the root's feature. What probability of yes does it get?",
        options={
            "0.20": "That follows only the larger branch. C4.5 sends the example down both.",
            "0.60": "That gives the two leaves equal weight, but one had 30 examples and one 70.",
            "0.30": "That is the weight of the left branch. The right leaf also has some yes.",
            "0.44": "The leaves are weighted by their sizes: 0.3 × 1 + 0.7 × 0.2 = 0.44.",
        },
        answer="d",
        hints=["The example goes down both branches, in the proportions of the training set."],
    )
