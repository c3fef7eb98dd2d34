"""Exercises on decision trees."""

import math
from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.models.split_tables import split_table
from lecture_lib.models.trees import criteria
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table

COLOURS = ["blue", "green", "red"]
IN_BASE = {  # a cause → what it multiplies an entropy in bits by
    "That uses ln, as some books do, and is in nats. For bits, use log₂.": np.log(2),
    "That uses log₁₀, a calculator's log key. For bits, log₂ p = log p / log 2.": np.log10(2),
}
HALVED_GINI = "Some books use p(1 − p) for two classes, which is half of our 1 − Σ p²."
UNWEIGHTED = "The branches differ in size, so they should not count equally."


def _count_table(seed: int) -> Ints:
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
    return f"The {table.sum()} rows of a node, by colour and class:\n\n{shown}\n\n"


def _one_against_two(table: Ints) -> list[Ints]:
    return [np.array([line, table.sum(axis=0) - line]) for line in table]


def _gini_after(table: Ints) -> list[float]:
    return [float(criteria.impurity_after(two, criteria.gini)) for two in _one_against_two(table)]


def _weighted_sum(table: Ints, values: Floats) -> str:
    return " + ".join(f"{n}/{table.sum()} × {v:.4f}" for n, v in zip(table.sum(axis=1), values))


def _in_other_bases(bits: float | Floats) -> dict[str, float]:
    return {cause: float(bits * factor) for cause, factor in IN_BASE.items()}


def gain_by_hand(seed: int = 0, table: Ints | None = None) -> Problem:
    """Gain and gain ratio. `table` may give the counts, for three colours by two classes."""
    table = _count_table(seed) if table is None else table
    whole, sizes, each = table.sum(axis=0), table.sum(axis=1), criteria.entropy(table)
    info, after = float(criteria.entropy(whole)), criteria.impurity_after(table)
    gain, split_info = info - after, criteria.split_info(table)
    return Problem(
        question=_in_words(table)
        + "Score a split with one branch for each colour, in bits. Find `info` "
        "(before the split), `info_after`, `gain`, `split_info` and `gain_ratio`.",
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
                "Find the entropy of each line, and weight it by its proportion of the rows.",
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
    table = _count_table(seed + 10_000)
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
        + "CART sets one colour against the other two. Find the node's `gini`, the "
        "colour that stands `alone` in the best split, that split's `gini_after`, and its "
        "`gini_gain` (ΔGini).",
        parts={
            "gini": Part(
                before,
                {
                    "That is Σ p², the chance that two rows agree.": 1 - before,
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
        "with a line for each branch and a column for each class. Some counts are 0.",
        reference=information_gain,
        inputs=inputs,
        mistakes={
            **{cause: scaled(factor) for cause, factor in IN_BASE.items()},
            "That is ΔGini. Information gain uses the entropy.": criteria.gini_gain,
            UNWEIGHTED: lambda t: criteria.entropy(t.sum(axis=0)) - criteria.entropy(t).mean(),
            "That is the information left after the split.": criteria.impurity_after,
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
            "Write a helper for the entropy of one line of counts, and use it for the node too.",
            "`table.sum(axis=0)` is the node's class counts. `counts[counts > 0]` drops the zeros.",
        ],
        worked="A class with no rows adds nothing, because p log p tends to 0 with p.",
    )


def write_threshold() -> Code:
    def best_threshold(x: np.ndarray, y: np.ndarray) -> float:
        def gini(labels: np.ndarray) -> float:
            return 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()

        def after(t: float) -> float:
            sides = y[x <= t], y[x > t]
            return sum(len(side) / len(y) * gini(side) for side in sides)

        values = np.unique(x)
        return min((values[:-1] + values[1:]) / 2, key=after)

    def cuts(x: Floats, y: Ints) -> dict[float, Ints]:
        values = np.unique(x)
        return {
            t: np.array([np.bincount(y[side], minlength=3) for side in (x <= t, x > t)])
            for t in (values[:-1] + values[1:]) / 2
        }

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
        question="Write `best_threshold(x, y)`: of the midpoints between neighbouring distinct "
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
        worked="This counts each side afresh. The library sorts once and keeps running counts, "
        "which takes about n log n steps where this takes n².",
    )


def zoo_names() -> Experiment:
    X, y = datasets.load("zoo")
    scores = split_table(X, y)
    named = DecisionTree("gain").fit(X, y)
    unnamed = DecisionTree("gain").fit(X.drop(columns="animal"), y)
    root = unnamed.wording().name(0)
    return Experiment(
        question='Load `"zoo"`, whose column `animal` names each animal, and fit ID3. Which '
        "feature is the `root`, and how many `leaves` are there? Then drop `animal` and fit ID3 "
        "again. How many `leaves_without` it?",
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
        f"it the root is `{root}`, and {unnamed.n_leaves_} leaves sort all {len(y)} animals.",
    )


def what_cart_uses() -> Choice:
    return Choice(
        question='A handout says: "To classify, CART codes the classes as 0, 1, 2, … and picks '
        'the split with the least squared error." What is wrong with that?',
        options={
            "Nothing: that is the Gini criterion under another name.": (
                "With two classes the two agree. With three, coding them 0, 1, 2 makes class 0 "
                "further from class 2 than from class 1, and Gini knows no such order."
            ),
            "CART classifies by gain ratio.": "Gain ratio is C4.5's criterion, not CART's.",
            "That is CART's criterion for regression. It classifies by Gini.": (
                "Gini is the squared error of one-hot labels, which put no order on the classes."
            ),
            "It should pick the greatest squared error.": (
                "Every criterion wants the branches purer, and so less spread out, than the node."
            ),
        },
        answer="c",
        hints=["Would the chosen split stay the same if you renumbered three classes?"],
    )


def ids_and_gain_ratio() -> Choice:
    return Choice(
        question="A table of 16 rows, 8 of each class, has a column `id` with a different value in "
        "every row. Its best real feature has a gain of 0.2 bits, and splits the rows into two "
        "equal halves. Which of the two has the higher gain ratio?",
        options={
            "The real feature, since gain ratio cures the bias towards many values.": (
                "Gain ratio only softens that bias. Work out both ratios: the gain of `id` is as "
                "large as a gain can be, and its SplitInfo is only log₂ 16."
            ),
            "`id`, by 0.25 to 0.2.": (
                "Its gain is the whole 1 bit, and its SplitInfo is log₂ 16 = 4. The real feature "
                "has 0.2 / 1. So remove an id yourself, before you grow a tree."
            ),
            "The real feature, since the gain of `id` is 0.": (
                "An id says nothing about a new row. But each of its branches holds one training "
                "row, and so is pure: no split gains more."
            ),
            "`id`, by 1 to 0.2.": "Those are the two gains. Divide each by its SplitInfo.",
        },
        answer="b",
        hints=[
            "How much entropy is left in a branch of one row?",
            "The SplitInfo of k equal branches is log₂ k.",
        ],
    )
