"""Exercises for chapter 11: your own data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.inputs import Floats
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.prepare.selection import chi_squared
from lecture_lib.validation import cross_validate


def normalise(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    train = rng.choice(np.arange(10, 60), 4, replace=False)
    new = int(rng.choice([rng.integers(1, 9), rng.integers(61, 90)]))
    low, high, mean, std = train.min(), train.max(), float(train.mean()), float(train.std())
    everything, sample_std = np.append(train, new), float(train.std(ddof=1))
    leak = "That includes the test row. A scaler learns from the training set alone."
    n_minus_1 = (
        "That comes from dividing by n − 1, as pandas and many statistics books do. Here, as in "
        "scikit-learn, divide by n."
    )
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
                    "Either the test row was counted in the minimum and maximum, or the result "
                    "was clipped. Neither is done.": float(new > high),
                    "Divide by the range, not by the maximum.": float((new - low) / high),
                    "Subtract the minimum before you divide.": float(new / (high - low)),
                    "Subtract the minimum, not the mean.": float((new - mean) / (high - low)),
                },
            ),
            "mean": Part(
                mean,
                {leak: float(everything.mean()), "That is the median.": float(np.median(train))},
            ),
            "std": Part(
                std,
                {
                    n_minus_1: sample_std,
                    "That is the variance. Take its square root.": std**2,
                    "Divide the sum of squares by n before you take the root.": 2 * std,
                    "That is the mean absolute deviation. Square the differences.": float(
                        np.abs(train - mean).mean()
                    ),
                    leak: float(everything.std()),
                },
            ),
            "z": Part(
                (new - mean) / std,
                {
                    n_minus_1: (new - mean) / sample_std,
                    "Divide by the standard deviation, not the variance.": (new - mean) / std**2,
                    leak: float((new - everything.mean()) / everything.std()),
                },
            ),
        },
        follows={"z": lambda mean, std: (new - mean) / std},
        hints=[
            "The minimum, maximum, mean and standard deviation all come from the training values.",
            Hint(r"Min-max scaling gives $(x - \min)/(\max - \min)$.", "min_max"),
            Hint(
                r"$\mu$ is the sum of the four values over 4, and $\sigma^2$ is the mean of "
                r"$(x_i - \mu)^2$.",
                "mean",
                "std",
            ),
            Hint(r"The z-score is $(x - \mu)/\sigma$.", "z"),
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
    corrected = (np.abs(observed - expected) - 0.5) ** 2 / expected
    yates = "That has Yates's correction, which SciPy applies by default. This course does not."
    divisor = "Divide each squared difference by the expected count, not the observed one."
    table = markdown_table(["", "spam", "not spam"], zip(["link", "no link"], *observed.T))

    def from_first_cell(expected: float) -> float:
        """χ², if the other three expected counts are found from the totals by subtraction."""
        cells = observed + (expected - observed[0, 0]) * np.array([[1, -1], [-1, 1]])
        return float(((observed - cells) ** 2 / cells).sum())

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
                    "The classes are not of equal size. Use the proportion of spam.": float(
                        rows[0] / 2
                    ),
                    "That is a proportion. Multiply by the number of e-mails.": float(
                        expected[0, 0] / n
                    ),
                    "That is the observed count.": int(observed[0, 0]),
                },
            ),
            "term": Part(
                float(terms[0, 0]),
                {
                    divisor: float(squares[0, 0] / observed[0, 0]),
                    "The squared difference still needs dividing.": float(squares[0, 0]),
                    "The difference must be squared.": float(observed[0, 0] / expected[0, 0] - 1),
                    yates: float(corrected[0, 0]),
                },
            ),
            "chi2": Part(
                chi2,
                {
                    divisor: float((squares / observed).sum()),
                    "Sum over all four cells, not over one row.": float(terms[0].sum()),
                    "Sum over all four cells, not over one column.": float(terms[:, 0].sum()),
                    "The four terms differ, as each has its own divisor.": float(4 * terms[0, 0]),
                    yates: float(corrected.sum()),
                },
            ),
        },
        follows={
            "term": lambda expected: (observed[0, 0] - expected) ** 2 / expected,
            "chi2": from_first_cell,
        },
        hints=[
            Hint(
                "Write down the totals of each row and column. A cell's expected count is its row "
                "total times its column total, over $n$.",
                "expected",
                "chi2",
            ),
            Hint(
                "A cell with observed count $o$ and expected count $e$ adds $(o - e)^2 / e$. "
                r"$\chi^2$ is the sum over all four cells.",
                "term",
                "chi2",
            ),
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
        train, test = (rng.integers(1, 50, rng.integers(n, n + 4)).astype(float) for n in (5, 3))
        for values in (train, test):
            values[rng.choice(len(values), rng.integers(1, 3), replace=False)] = np.nan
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
            "That is the test set's median. A step learns from the training set.": filled_with(
                lambda train, test: np.nanmedian(test)
            ),
            "The test set leaked into the median.": filled_with(
                lambda train, test: np.nanmedian(np.append(train, test))
            ),
            "That is the mean, which one wild value can move.": filled_with(
                lambda train, test: np.nanmean(train)
            ),
            "The missing values are still there. `x == np.nan` is never true, and `np.median` is "
            "NaN if any value is.": lambda train, test: test,
            "That fills with 0. Use the training set's median.": filled_with(lambda train, test: 0),
            "The median of an even number of values is the mean of the middle two.": filled_with(
                lambda train, test: np.nanquantile(train, 0.5, method="higher")
            ),
            "That is `train`, filled. Return `test`.": lambda train, test: fill_gaps(train, train),
        },
        hints=[
            "Which of the two arrays may the median be learnt from?",
            "Look up `np.nanmedian`, `np.isnan` and `np.where`.",
        ],
        worked="The median is learnt from the known values of `train`, and only applied to `test`.",
    )


def smoothing_by_means() -> Code:
    def smooth(x: Floats, bins: int) -> Floats:
        smoothed = np.empty(len(x))
        for rows in np.split(np.argsort(x), bins):
            smoothed[rows] = x[rows].mean()
        return smoothed

    def inputs(rng: np.random.Generator) -> tuple[Floats, int]:
        bins = int(rng.integers(2, 5))
        while True:  # until no value lies on an edge between bins of equal width
            x = rng.choice(60, bins * int(rng.integers(2, 5)), replace=False).astype(float)
            if not np.isin(x, np.histogram_bin_edges(x, bins)[1:-1].round(6)).any():
                return x, bins

    def unsorted(x: Floats, bins: int) -> Floats:
        return x.reshape(bins, -1).mean(axis=1).repeat(len(x) // bins)

    def by_bin(x: Floats, bin_of: Any, average: Any = np.mean) -> list[float]:
        return [average(x[bin_of == b]) for b in bin_of]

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
            "Indexing by `np.argsort(x)` does not undo the sort. Assign to those positions.": (
                lambda x, bins: unsorted(np.sort(x), bins)[np.argsort(x)]
            ),
            "Those bins have equal width. Each should hold equally many values.": (
                lambda x, bins: by_bin(x, np.digitize(x, np.histogram_bin_edges(x, bins)[1:-1]))
            ),
            "Those are the bins' medians.": lambda x, bins: by_bin(x, smooth(x, bins), np.median),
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
    memorised = "That is the accuracy on the training set, or on one fold. Take the folds' mean."
    return Experiment(
        question=(
            'Load `"zoo"` and run `ll.prepare.report` on it. Which `column` should go? '
            'Find the mean 5-fold accuracy of `ll.DecisionTree(criterion="gain")`, with '
            "`ll.validation.cross_validate`, `before` and `after` you drop that column."
        ),
        parts={
            "column": Part("animal", {"A number of legs is a real feature.": "legs"}),
            "before": Part(
                before, {memorised: 1.0, "That is the error rate.": 1 - before}, form="proportion"
            ),
            "after": Part(
                after,
                {
                    "`X.drop` returns a new table, and leaves `X` as it was.": before,
                    memorised: 1.0,
                },
                form="proportion",
            ),
        },
        hints=[
            Hint("One line of the report says `id`.", "column"),
            Hint(
                '`ll.validation.cross_validate(tree, X, y, 5)["accuracy"].mean()`, and then the '
                'same with `X.drop(columns=...)`. Remember the 5, and `criterion="gain"`.',
                "before",
                "after",
            ),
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
            "0.85 ± 0.04. The majority baseline is 0.84. In each pair of the three, both win "
            "some of the folds. What should you report?"
        ),
        options={
            "The forest is the better model.": (
                "Its lead is two patients in all, and changes sign from fold to fold."
            ),
            "Both are good, since both are far above 0.5.": (
                "0.5 is the score of knowing nothing only when two classes are of equal size."
            ),
            "Neither has been shown to beat calling every patient the commoner class.": (
                "Both leads over the baseline are small, and change sign from fold to fold. Look "
                "next at the confusion matrix and the ROC curve, since accuracy says little here."
            ),
            "Try other seeds for the folds, and report the forest's best.": (
                "The best of many tries measures luck, and new patients will not repeat it."
            ),
        },
        answer="c",
        hints=["What would a model that ignores every feature score?"],
    )


def two_outliers() -> Choice:
    return Choice(
        question=(
            "You are learning to detect card fraud. The report flags two outliers: a customer "
            "aged 340, and a payment of 90 times the median, which the bank confirms was made. "
            "What should you do?"
        ),
        options={
            "Delete both rows, since outliers distort a model.": (
                "The payment is true, and such rare rows may be the very fraud that you are "
                "looking for. The other row has one bad value, and the rest of it is still useful."
            ),
            "Keep both as they are, since data must never be changed.": (
                "Nobody is 340. That is an error, and it would distort the mean and the scaling."
            ),
            "Mark the age as a missing value, and keep the payment.": (
                "A value that cannot be true is an error. One that is only rare is information."
            ),
            "Replace both values by their columns' medians.": (
                "That would do for the age, but it makes a true, unusual payment look ordinary."
            ),
        },
        answer="c",
        hints=["Ask of each value whether it could be true."],
    )


def no_correlation() -> Choice:
    return Choice(
        question=(
            "In 5,000 patients, the correlation between body temperature and the class (ill or "
            "well) is $r = 0.00$. What follows?"
        ),
        options={
            "Temperature is unrelated to the class, and can be dropped.": (
                "Correlation sees only a straight-line trend. If both the coldest and the hottest "
                "patients are ill, $r$ can be 0 while temperature decides the class."
            ),
            "The two classes have about the same mean temperature.": (
                "With two classes, that is all that $r = 0$ says. The ill may still lie at both "
                "extremes, which information gain or χ² would show."
            ),
            "No classifier can gain from temperature, though a person might.": (
                "A tree can cut one feature twice, and so pick out a range in the middle."
            ),
            "There are too few patients to measure the correlation.": (
                "5,000 rows measure $r$ to within about 0.03. The question is what $r$ can see."
            ),
        },
        answer="b",
        hints=["Sketch a case in which the ill patients are either very cold or very hot."],
    )
