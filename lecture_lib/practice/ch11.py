"""Exercises for chapter 11: your own data."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from lecture_lib import datasets
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.decision_tree import DecisionTree
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.prepare.selection import chi_squared
from lecture_lib.validation import cross_validate


def normalise(seed: int = 0) -> Problem:
    """Find a test example's min-max value and z-score."""
    rng = np.random.default_rng(seed)
    train = rng.choice(np.arange(10, 60), 4, replace=False)
    new = int(rng.choice([rng.integers(1, 9), rng.integers(61, 90)]))
    low, high, mean, std = train.min(), train.max(), float(train.mean()), float(train.std())
    everything, sample_std = np.append(train, new), float(train.std(ddof=1))
    leak = "That includes the test example. A scaler learns from the training set alone."
    n_minus_1 = (
        "That comes from dividing by n − 1, as pandas and many statistics books do. Here, as in "
        "scikit-learn, divide by n."
    )
    return Problem(
        question=(
            f"A feature has the training values {', '.join(map(str, train))}. "
            f"A test example has the value {new}. Find its min-max scaled value (`min_max`). "
            "Then find the mean (`mean`) and the standard deviation, dividing by $n$ (`std`), "
            "that a z-score uses, and the test example's z-score (`z`)."
        ),
        parts={
            "min_max": Part(
                float((new - low) / (high - low)),
                {
                    "Either the test value was counted in the minimum and maximum, or the result "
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
            "A test value may fall outside 0 to 1.\n\n"
            f"The mean is {train.sum()}/4 = {mean:g}. The squared distances from it sum to "
            f"{4 * std**2:.2f}, so σ = √({4 * std**2:.2f}/4) = {std:.4f}, and "
            f"z = ({new} − {mean:g}) / {std:.4f} = {(new - mean) / std:.4f}."
        ),
    )


def chi_squared_by_hand(seed: int = 0) -> Problem:
    """Find an expected count and χ² for a 2 × 2 contingency table."""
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
            "Find the expected count of spam e-mails with a link, if links were independent of "
            r"the class (`expected`). Find the term that this cell adds to $\chi^2$ (`term`), and "
            "the statistic for the whole table (`chi2`)."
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
    """Write median imputation without data leakage."""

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
            "for a missing value. Return `test` with its missing values imputed by the median."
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
            "That is the mean, which one outlier can change a lot.": filled_with(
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
    """Write smoothing by bin means."""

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
    """See what an id column does to a tree."""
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
            "`animal` is an id column. It has the highest gain, so the tree splits on it and is "
            "done. Every test animal has a name it has never seen, and gets the most common class: "
            f"{before:.1%}. Without that column the tree must use real features: {after:.1%}."
        ),
    )


def reading_a_comparison() -> Choice:
    """What does a small lead over the baseline show?"""
    return Choice(
        question=(
            "On 200 patients, five folds give a forest 0.86 ± 0.05 and logistic regression "
            "0.85 ± 0.04. The majority baseline is 0.84. In each pair of the three, both win "
            "some of the folds. What should you report?"
        ),
        options={
            "The forest is the better model, since its mean is higher.": (
                "Its lead is two patients in all, and changes sign from fold to fold."
            ),
            "Both are good, since both are far above 0.5.": (
                "0.5 is the score of knowing nothing only when two classes are of equal size."
            ),
            "Neither model has been shown to beat the baseline.": (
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
    """Which outliers should be removed?"""
    return Choice(
        question=(
            "You are learning to detect card fraud. The report flags two outliers: a customer "
            "aged 340, and a payment of 90 times the median, which the bank confirms was made. "
            "What should you do?"
        ),
        options={
            "Delete both examples, since outliers distort a model.": (
                "The payment is true, and such rare examples may be the fraud that you are "
                "looking for. The other has one bad value, and the rest of it is still useful."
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
    """What follows from a correlation of zero?"""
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
                "5,000 patients measure $r$ to within about 0.03, so the sample is large enough."
            ),
        },
        answer="b",
        hints=["Sketch a case in which the ill patients are either very cold or very hot."],
    )


def correlation_by_hand(seed: int = 0) -> Problem:
    """Find the correlation between a numeric feature and a two-class label."""
    rng = np.random.default_rng(seed)
    while True:
        x, y = rng.integers(0, 10, 6), rng.permutation([0, 0, 0, 1, 1, 1])
        dx, dy = x - x.mean(), y - y.mean()
        products, squares = float(dx @ dy), float(dx @ dx)
        if x.sum() % 6 == 0 and products and products**2 < 1.4 * squares:
            break
    r = products / (1.5 * squares) ** 0.5
    return Problem(
        question=(
            "Six examples have a feature $x$ and a label $y$.\n\n"
            f"{markdown_table(['$x$', *x], [['$y$', *y]])}\n\n"
            r"Find the sum of products $\sum_i (x_i - \bar x)(y_i - \bar y)$ (`products`), the sum "
            r"of squares $\sum_i (x_i - \bar x)^2$ (`squares`), and the correlation (`r`)."
        ),
        parts={
            "products": Part(
                products,
                {
                    "Subtract the means before you multiply.": float(x @ y),
                    "That is the mean of the products. Give their sum.": products / 6,
                },
            ),
            "squares": Part(
                squares,
                {
                    "Subtract the mean before you square.": float(x @ x),
                    "That is the variance. Give the sum, without dividing.": squares / 6,
                },
            ),
            "r": Part(
                r,
                {
                    "Take the square root of the denominator.": products / (1.5 * squares),
                    "The denominator needs the sum of squares of $y$ too.": products / squares**0.5,
                },
            ),
        },
        follows={"r": lambda products, squares: products / (1.5 * squares) ** 0.5},
        hints=[
            Hint("Find both means, and subtract each from its own values.", "products", "squares"),
            Hint("Divide by the square root of the product of the two sums of squares.", "r"),
        ],
        worked=(
            f"The means are {x.mean():g} and 0.5, so $x$ differs from its mean by "
            f"{', '.join(f'{d:g}' for d in dx)}, and $y$ by ±0.5. The sum of products is "
            f"{products:g}. The sums of squares are {squares:g} and 6 × 0.25 = 1.5. So "
            f"r = {products:g} / √({squares:g} × 1.5) = {r:.4g}."
        ),
        minutes=6,
    )


def too_good() -> Choice:
    """Which feature will not be available at prediction?"""
    return Choice(
        question=(
            "A model is to predict, when a patient arrives, whether they have an infection. Its "
            "most relevant feature is whether antibiotics were given during the stay. With every "
            "step in a pipeline, its cross-validated accuracy is 99%. What should you do?"
        ),
        options={
            "Keep the feature, since the pipeline prevents data leakage.": (
                "A pipeline stops leakage between folds. It cannot know when a value was recorded."
            ),
            "Keep the feature, if a separate test set also gives 99%.": (
                "The test set comes from the same file, so it has the same leakage."
            ),
            "Keep the feature, and impute it for each new patient.": (
                "Every new patient would get the same value, and the model relies on that value."
            ),
            "Drop the feature, since it is not known on arrival.": (
                "It is a result of the diagnosis. The lower accuracy without it is the real one."
            ),
        },
        answer="d",
        hints=["What is known at the moment when the prediction is needed?"],
    )


def correlation_and_means() -> Explanation:
    """Derive that correlation with a two-class label compares the class means."""
    return Explanation(
        question=(
            r"Of $n$ examples, $n_1$ have the label $y = 1$ and $n_0$ have $y = 0$. A feature has "
            r"the means $\bar x_1$ and $\bar x_0$ in the two classes. Show that the numerator of "
            r"the correlation is $\frac{n_0 n_1}{n}(\bar x_1 - \bar x_0)$. Then give a feature "
            "that decides the class and has $r = 0$, and name a measure that would detect it."
        ),
        hints=[
            r"$\sum_i (y_i - \bar y) = 0$, so $\bar x$ can be dropped from the numerator.",
            r"$\bar y = n_1/n$. Split the sum into the two classes.",
        ],
        worked=(
            r"Since $\sum_i (y_i - \bar y) = 0$, the term with $\bar x$ vanishes, and the "
            r"numerator is $\sum_i x_i (y_i - \bar y)$. With $\bar y = n_1/n$, the factor "
            r"$y_i - \bar y$ is $n_0/n$ in class 1 and $-n_1/n$ in class 0. The values of $x$ add "
            r"up to $n_1 \bar x_1$ in class 1 and $n_0 \bar x_0$ in class 0. So the numerator is"
            "\n\n"
            r"$$\frac{n_0}{n} n_1 \bar x_1 - \frac{n_1}{n} n_0 \bar x_0 = "
            r"\frac{n_0 n_1}{n}(\bar x_1 - \bar x_0)$$"
            "\n\nSo $r = 0$ exactly when the class means are equal. For example, class 1 has "
            "$x = 4, 6$ and class 0 has $x = 0, 10$. Both means are 5, but the class is 1 exactly "
            "when $x$ is between 3 and 7. Information gain or χ², on three or more bins, detects "
            "this."
        ),
        points=[
            r"The numerator is $\sum_i x_i (y_i - \bar y)$, because $\sum_i (y_i - \bar y) = 0$.",
            r"$y_i - \bar y$ is $n_0/n$ in class 1 and $-n_1/n$ in class 0, giving the result.",
            "A class in the middle of the other can have the same mean, and then $r = 0$.",
            "Information gain or χ² on bins detects such a feature.",
        ],
    )


def write_prepared_learner() -> Code:
    """Write a whole pipeline: imputation, min-max scaling and the nearest mean classifier."""

    def prepared_means(X: Floats, y: Ints, X_new: Floats) -> Ints:
        median = np.nanmedian(X, axis=0)
        X, X_new = np.where(np.isnan(X), median, X), np.where(np.isnan(X_new), median, X_new)
        low, high = X.min(axis=0), X.max(axis=0)
        Z, Z_new = (X - low) / (high - low), (X_new - low) / (high - low)
        means = np.array([Z[y == k].mean(axis=0) for k in range(y.max() + 1)])
        return np.linalg.norm(Z_new[:, None] - means, axis=2).argmin(axis=1)

    def min_max(A: Floats, by: Floats) -> Floats:
        return (A - by.min(axis=0)) / np.ptp(by, axis=0)

    def variant(
        fill: Any = lambda A, X: np.nanmedian(X, axis=0),
        scale: Any = lambda A, X, both: min_max(A, X),
    ) -> Callable[..., Ints]:
        """The learner with another way to fill, or to scale, either table A."""

        def learner(X: Floats, y: Ints, X_new: Floats) -> Ints:
            tables = [np.where(np.isnan(A), fill(A, X), A) for A in (X, X_new)]
            Z, Z_new = (scale(A, tables[0], np.vstack(tables)) for A in tables)
            means = np.array([Z[y == k].mean(axis=0) for k in np.unique(y)])
            return np.linalg.norm(Z_new[:, None] - means, axis=2).argmin(axis=1)

        return learner

    def inputs(rng: np.random.Generator) -> tuple[Floats, Ints, Floats]:
        n, K = int(rng.integers(7, 12)), int(rng.integers(2, 4))
        X, X_new = (rng.lognormal(0, 0.8, (rows, 2)) * [1, 20] for rows in (n, 20))
        for A, missing in [(X, 2), (X_new, 8)]:
            A[rng.choice(len(A), missing, replace=False), np.arange(missing) % 2] = np.nan
        return X.round(3), rng.permutation(n) % K, X_new.round(3)

    return Code(
        question=(
            "Write `prepared_means(X, y, X_new)` in NumPy. It imputes each `np.nan` with the "
            "feature's median, and then applies min-max scaling. It finds the mean of each class, "
            "and returns for each row of `X_new` the class whose mean is nearest, by Euclidean "
            "distance. The classes are 0, 1, 2 and so on, and no feature is constant."
        ),
        reference=prepared_means,
        inputs=inputs,
        mistakes={
            "`X_new` is scaled by its own range. Use the training set's.": variant(
                scale=lambda A, X, both: min_max(A, A)
            ),
            "The range includes `X_new`, which is data leakage.": variant(
                scale=lambda A, X, both: min_max(A, both)
            ),
            "The features are not scaled, or all by one range. Use `axis=0`.": variant(
                scale=lambda A, X, both: A
            ),
            "`X_new` is imputed with its own medians. Use the training set's.": variant(
                fill=lambda A, X: np.nanmedian(A, axis=0)
            ),
            "That imputes the mean. Use the median.": variant(
                fill=lambda A, X: np.nanmean(X, axis=0)
            ),
            "Missing values remain. `np.median` is NaN if any value is: use `np.nanmedian`.": (
                variant(fill=lambda A, X: np.nan)
            ),
        },
        hints=[
            "Learn the medians, minima and maxima from `X` alone, and apply them to both tables.",
            "The mean of class `k` is `Z[y == k].mean(axis=0)`, where `Z` is the scaled `X`.",
        ],
        worked="Everything is learnt from `X` and `y`, and is only applied to `X_new`.",
    )


def penguin_project() -> Experiment:
    """Clean a messy file with pandas, and cross-validate a ColumnTransformer pipeline."""
    from sklearn import compose, impute, model_selection, neighbors, pipeline, preprocessing

    notes = pd.read_csv(
        datasets.field_notes(), skiprows=2, sep=";", decimal=",", na_values=["?", "lost"]
    )
    distinct = notes.drop_duplicates()
    spelt = distinct.replace({"species": {"Gento": "Gentoo"}})
    clean = spelt.assign(mass_g=spelt["mass_g"].mask(spelt["mass_g"] > 10_000))

    def accuracy(table: pd.DataFrame, scale: bool = True, island: bool = True) -> float:
        scaler = preprocessing.StandardScaler(with_std=scale)
        numbers = pipeline.make_pipeline(impute.SimpleImputer(strategy="median"), scaler)
        prepare = compose.make_column_transformer(
            (numbers, ["flipper_mm", "mass_g"]),
            (preprocessing.OneHotEncoder() if island else "drop", ["island"]),
        )
        model = pipeline.make_pipeline(prepare, neighbors.KNeighborsClassifier(15))
        folds = model_selection.StratifiedKFold(5, shuffle=True, random_state=0)
        return float(
            model_selection.cross_val_score(model, table, table["species"], cv=folds).mean()
        )

    def gentoos(table: pd.DataFrame) -> int:
        return int((table["species"] == "Gentoo").sum())

    answer = accuracy(clean)
    return Experiment(
        question=(
            "`ll.datasets.field_notes()` is the path of a messy file of penguins. Read it with "
            "`pd.read_csv`. Remove the duplicate rows, correct the misspelt species, and mark the "
            "impossible mass as missing. How many `birds` remain, and how many `gentoos`?\n\n"
            "With a `ColumnTransformer`, impute the median for `flipper_mm` and `mass_g` and "
            "standardise them, and give `island` one-hot encoding. Use no other feature. What is "
            "the mean `accuracy` of this preparation followed by `KNeighborsClassifier(15)`, with "
            "`StratifiedKFold(5, shuffle=True, random_state=0)`?"
        ),
        parts={
            "birds": Part(
                len(clean),
                {
                    "The duplicate rows are still there.": len(notes),
                    "Keep the birds that have missing values.": len(clean.dropna()),
                },
            ),
            "gentoos": Part(
                gentoos(clean), {"One is misspelt. Look at `value_counts()`.": gentoos(distinct)}
            ),
            "accuracy": Part(
                answer,
                {
                    "The numbers are not standardised.": accuracy(clean, scale=False),
                    "The impossible mass is still there.": accuracy(spelt),
                    "`island` is missing. A `ColumnTransformer` drops unlisted columns.": accuracy(
                        clean, island=False
                    ),
                },
                form="proportion",
            ),
        },
        hints=[
            "Print the first lines. After reading, check `dtypes`: one word hides among numbers.",
            Hint(
                "Use `drop_duplicates()`, and `value_counts()` on the species.", "birds", "gentoos"
            ),
            Hint(
                "`describe()` shows the impossible mass. Put the `ColumnTransformer` and the model "
                "in one pipeline, and give that to `cross_val_score`.",
                "accuracy",
            ),
        ],
        worked=(
            "```python\n"
            "from sklearn import compose, impute, model_selection, neighbors\n"
            "from sklearn import pipeline, preprocessing\n\n"
            "notes = pd.read_csv(\n"
            "    ll.datasets.field_notes(),\n"
            '    skiprows=2, sep=";", decimal=",", na_values=["?", "lost"],\n'
            ").drop_duplicates()\n"
            'notes["species"] = notes["species"].replace("Gento", "Gentoo")\n'
            'notes["mass_g"] = notes["mass_g"].mask(notes["mass_g"] > 10_000)\n'
            "sizes = pipeline.make_pipeline(\n"
            '    impute.SimpleImputer(strategy="median"), preprocessing.StandardScaler()\n'
            ")\n"
            "columns = compose.ColumnTransformer([\n"
            '    ("sizes", sizes, ["flipper_mm", "mass_g"]),\n'
            '    ("island", preprocessing.OneHotEncoder(), ["island"]),\n'
            "])\n"
            "model = pipeline.make_pipeline(columns, neighbors.KNeighborsClassifier(15))\n"
            "cv = model_selection.StratifiedKFold(5, shuffle=True, random_state=0)\n"
            'scores = model_selection.cross_val_score(model, notes, notes["species"], cv=cv)\n'
            "```\n\n"
            f"{len(clean)} birds remain, of which {gentoos(clean)} are Gentoos. The mean accuracy "
            f"is {answer:.4f}."
        ),
    )
