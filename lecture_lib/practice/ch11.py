"""Exercises for chapter 11: your own data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.inputs import Floats
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.practice.exercise import Choice, Code, Experiment, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.prepare.selection import chi_squared
from lecture_lib.validation import cross_validate


def normalise(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    train = rng.choice(np.arange(10, 60), 4, replace=False)
    new = int(rng.choice([rng.integers(1, 9), rng.integers(61, 90)]))
    low, high, mean, std = train.min(), train.max(), float(train.mean()), float(train.std())
    everything, sample_std = np.append(train, new), float(train.std(ddof=1))
    leak = "The test row has no say in what is learnt. Use the training values only."
    return Problem(
        question=(
            f"A feature has the training values {', '.join(map(str, train))}. "
            f"A test row has the value {new}. Find its min-max scaled value (`min_max`), "
            "the `mean` and standard deviation (`std`, dividing by $n$) that a z-score uses, "
            "and the test row's z-score (`z`)."
        ),
        parts={
            "min_max": Part(
                float((new - low) / (high - low)),
                {
                    "Either the test row was given a say in the minimum and maximum, or the "
                    "result was clipped. Neither is done.": float(new > high),
                    "Divide by the range, not by the maximum.": float((new - low) / high),
                },
            ),
            "mean": Part(mean, {leak: float(everything.mean())}),
            "std": Part(
                std,
                {
                    "That divides by n − 1. Divide by n.": sample_std,
                    "That is the variance. One step remains.": std**2,
                    leak: float(everything.std()),
                },
            ),
            "z": Part(
                (new - mean) / std,
                {
                    "The standard deviation here divides by n.": (new - mean) / sample_std,
                    "Divide by the standard deviation, not the variance.": (new - mean) / std**2,
                    leak: float((new - everything.mean()) / everything.std()),
                },
            ),
        },
        hints=[
            "The minimum, maximum, mean and standard deviation all come from the training values.",
            r"Min-max is $(x - \min)/(\max - \min)$, and the z-score is $(x - \mu)/\sigma$, "
            r"where $\sigma^2$ is the mean of $(x_i - \mu)^2$.",
        ],
        worked=(
            f"Min-max: ({new} − {low}) / ({high} − {low}) = {(new - low) / (high - low):.4f}. "
            "A test row may fall outside 0 to 1.\n\n"
            f"The mean is {train.sum()}/4 = {mean:g}. The squared distances from it sum to "
            f"{4 * std**2:.2f}, so σ = √({4 * std**2:.2f}/4) = {std:.4f}, and "
            f"z = ({new} − {mean:g}) / {std:.4f} = {(new - mean) / std:.4f}."
        ),
    )


def chi_squared_by_hand(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    observed = rng.integers([[20, 4], [5, 22]], [[60, 18], [19, 70]])[:: rng.choice([1, -1])]
    rows, columns, n = observed.sum(axis=1), observed.sum(axis=0), observed.sum()
    expected = np.outer(rows, columns) / n
    squares = (observed - expected) ** 2
    terms, chi2 = squares / expected, chi_squared(observed)
    divisor = "Divide each squared difference by the expected count, not the observed one."
    table = markdown_table(["", "spam", "not spam"], zip(["link", "no link"], *observed.T))
    return Problem(
        question=(
            f"E-mails were counted by class and by whether they hold a link.\n\n{table}\n\n"
            "If links had nothing to do with the class, how many spam e-mails with a link would "
            r"be `expected`? What `term` does that cell add to $\chi^2$, and what is `chi2`?"
        ),
        parts={
            "expected": Part(
                float(expected[0, 0]),
                {
                    "Unrelated does not mean four equal cells: the totals stay.": float(n / 4),
                    "The classes are not of equal size. Use spam's share.": float(rows[0] / 2),
                },
            ),
            "term": Part(
                float(terms[0, 0]),
                {
                    divisor: float(squares[0, 0] / observed[0, 0]),
                    "The squared difference still needs dividing.": float(squares[0, 0]),
                },
            ),
            "chi2": Part(
                chi2,
                {
                    divisor: float((squares / observed).sum()),
                    "Sum over all four cells, not over one row.": float(terms[0].sum()),
                },
            ),
        },
        hints=[
            "Write down the totals of each row and each column first.",
            "A cell's expected count is its row total times its column total, over $n$.",
            "Each of the four cells adds $(o - e)^2 / e$.",
        ],
        worked=(
            f"The first cell expects {rows[0]} × {columns[0]} / {n} = {expected[0, 0]:.4f}, and "
            f"adds ({observed[0, 0]} − {expected[0, 0]:.4f})² / {expected[0, 0]:.4f} = "
            f"{terms[0, 0]:.4f}. Row by row, the four cells expect "
            f"{', '.join(f'{e:.4f}' for e in expected.flat)}, so "
            f"χ² = {' + '.join(f'{term:.4f}' for term in terms.flat)} = {chi2:.4f}."
        ),
    )


def filling_gaps() -> Code:
    def fill_gaps(train: Floats, test: Floats) -> Floats:
        return np.where(np.isnan(test), np.nanmedian(train), test)

    def inputs(rng: np.random.Generator) -> tuple[Floats, Floats]:
        train, test = (rng.integers(1, 50, n).astype(float) for n in (6, 4))
        train[rng.integers(6)] = test[rng.integers(4)] = np.nan
        return train, test

    def filled_with(value: Callable[[Floats, Floats], Any]) -> Callable[..., Floats]:
        return lambda train, test: np.where(np.isnan(test), value(train, test), test)

    return Code(
        question=(
            "Write `fill_gaps(train, test)`. Both are 1-D arrays of one feature, with `np.nan` "
            "for gaps. Return `test` with its gaps filled by the median, as `Impute` would."
        ),
        reference=fill_gaps,
        inputs=inputs,
        mistakes={
            "That is the test rows' median. A step learns from the training rows.": filled_with(
                lambda train, test: np.nanmedian(test)
            ),
            "The test rows leaked into the median.": filled_with(
                lambda train, test: np.nanmedian(np.append(train, test))
            ),
            "That is the mean, which one wild value can move.": filled_with(
                lambda train, test: np.nanmean(train)
            ),
            "The gaps are still there. `x == np.nan` is never true, and `np.median` of values "
            "with a gap is itself a gap.": lambda train, test: test,
        },
        hints=[
            "Which of the two arrays may the median be learnt from?",
            "Look up `np.nanmedian`, `np.isnan` and `np.where`.",
        ],
        worked="The median is learnt from `train`, skipping its gaps, and only applied to `test`.",
    )


def smoothing_by_means() -> Code:
    def smooth(x: Floats, bins: int) -> Floats:
        smoothed = np.empty(len(x))
        for rows in np.split(np.argsort(x), bins):
            smoothed[rows] = x[rows].mean()
        return smoothed

    def inputs(rng: np.random.Generator) -> tuple[Floats, int]:
        bins = int(rng.integers(2, 4))
        return rng.choice(60, bins * int(rng.integers(2, 5)), replace=False).astype(float), bins

    def unsorted(x: Floats, bins: int) -> Floats:
        return x.reshape(bins, -1).mean(axis=1).repeat(len(x) // bins)

    return Code(
        question=(
            "Write `smooth(x, bins)`: cut the values of the array `x` into `bins` bins of equal "
            "frequency, and return each value's bin mean, **in the order of `x`**. "
            "The values all differ, and `bins` divides their number."
        ),
        reference=smooth,
        inputs=inputs,
        mistakes={
            "The result is in sorted order, so the values no longer match their rows.": (
                lambda x, bins: unsorted(np.sort(x), bins)
            ),
            "A bin holds neighbours in value, not neighbours in the table.": unsorted,
            "`bins` is the number of bins, not the size of each.": (
                lambda x, bins: smooth(x, len(x) // bins)
            ),
        },
        hints=[
            "`np.argsort(x)` gives the positions of the values, smallest first.",
            "`np.split` cuts those positions into bins. Write each bin's mean back to them.",
        ],
        worked="Sorting the positions, and not the values, keeps each result with its own row.",
    )


def zoo_with_names() -> Experiment:
    X, y = datasets.load("zoo")

    def accuracy(columns: list[str]) -> float:
        tree = DecisionTree(criterion="gain")
        return float(cross_validate(tree, X.drop(columns=columns), y, 5)["accuracy"].mean())

    before, after = accuracy([]), accuracy(["animal"])
    return Experiment(
        question=(
            'Load `"zoo"` and run `ll.prepare.report` on it. Which `column` should go? '
            'Find the mean 5-fold accuracy of `ll.DecisionTree(criterion="gain")`, with '
            "`ll.validation.cross_validate`, `before` and `after` you drop that column."
        ),
        parts={
            "column": Part("animal", {"A number of legs is a real feature.": "legs"}),
            "before": Part(
                before, {"That is its accuracy on the training rows.": 1.0}, tolerance=0.01
            ),
            "after": Part(
                after,
                {"`X.drop` returns a new table, and leaves `X` as it was.": before},
                tolerance=0.01,
            ),
        },
        hints=[
            "One line of the report says `id`.",
            '`ll.validation.cross_validate(tree, X, y, 5)["accuracy"].mean()`, and then the same '
            "with `X.drop(columns=...)`.",
        ],
        worked=(
            "`animal` names the rows. It has the highest gain, so the tree splits on it and is "
            "done. Every test animal has a name it has never seen, and gets the commonest class: "
            f"{before:.1%}. Without that column the tree must use real features: {after:.1%}."
        ),
    )


def reading_a_comparison() -> Choice:
    return Choice(
        question=(
            "On 200 patients, five folds give a forest 0.86 ± 0.05 and logistic regression "
            "0.85 ± 0.04. The majority baseline is 0.84. What should you report?"
        ),
        options={
            "The forest is the better model.": (
                "Its lead is two patients, and a fifth of the spread between folds."
            ),
            "Both are good, since both are far above 0.5.": (
                "0.5 is the score of knowing nothing only when two classes are of equal size."
            ),
            "Neither has been shown to beat calling every patient the commoner class.": (
                "Both leads over the baseline are well inside the spread. Look at the confusion "
                "matrix and the ROC curve next, since accuracy says little here."
            ),
            "Try other seeds for the folds, and report the forest's best.": (
                "The best of many tries measures luck, and new patients will not repeat it."
            ),
        },
        answer="c",
        hints=["What would a model that ignores every feature score?"],
    )
