"""Exercises for chapter 02: least squares and the perceptron."""

from typing import Any

import numpy as np

from lecture_lib.datasets.penguin_samples import adelie_or_gentoo
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.least_squares import LeastSquares
from lecture_lib.models.perceptron import Perceptron
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.prepare.scaling import ZScore

SMALLER_STEPS = "Smaller steps need not mean more steps. Run it."
RECODED = "Some books code the two classes as −1 and +1. Fit the 0s and 1s of the table."
DOUBLED = (
    r"Some books add $\eta(t - \hat t)\mathbf{x}$, which is twice as much. "
    r"Here a mistake adds $\eta t\mathbf{x}$."
)


def count_the_fits() -> Choice:
    return Choice(
        question="You sort handwritten digits into ten classes by least squares with one-of-K "
        "coding. How many regressions do you fit?",
        options={
            "1": "One fit to the numbers 0 to 9 would treat a 4 as halfway between a 3 and a 5.",
            "9": "Nine cuts would do if the classes lay in order along a line. Digits have no "
            "such order, and each needs a fitted value to compare.",
            "10": "There is one column of 0s and 1s for each class, and one fit for each column.",
            "45": "That is K(K − 1)/2, a fit for every pair of classes: one-vs-one.",
        },
        answer="c",
        hints=["Write out the coded label of a single 3.", "Each column of labels is one fit."],
    )


def fit_a_line(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    x = np.sort(rng.choice(np.arange(1, 13), 5, replace=False))
    x[-1] += rng.integers(0, 12)
    y = (np.arange(5) >= rng.integers(2, 4)).astype(int)
    w0, w1 = LeastSquares().fit(x[:, None], y).weights_.tolist()
    dx, cut, no_means = x - x.mean(), (0.5 - w0) / w1, x @ y / (x @ x)
    return Problem(
        question="Fit $w_0 + w_1 x$ to these five rows by least squares.\n\n"
        f"{markdown_table(['$x$', *x], [['$y$', *y]])}\n\n"
        "Give the `slope` $w_1$, the `intercept` $w_0$, and the `boundary`: the $x$ at which the "
        "predicted class changes. Keep four decimals as you work.",
        parts={
            "slope": Part(
                w1,
                {
                    "That line is forced through the origin. Subtract the means first.": no_means,
                    "The fraction is upside down.": 1 / w1,
                    RECODED: 2 * w1,
                },
            ),
            "intercept": Part(
                w0,
                {
                    "That is the line's height at the mean of $x$, not at 0.": y.mean(),
                    r"The slope times $\bar x$ is subtracted from $\bar y$.": 2 * y.mean() - w0,
                    RECODED: 2 * w0 - 1,
                },
                0.001,
            ),
            "boundary": Part(
                cut, {"Labels of 0 and 1 are not cut where the line crosses 0.": -w0 / w1}
            ),
        },
        follows={
            "intercept": lambda slope: y.mean() - slope * x.mean(),
            "boundary": lambda slope, intercept: (0.5 - intercept) / slope,
        },
        hints=[
            Hint(
                r"Start with the means $\bar x$ and $\bar y$. The line passes through that point.",
                "slope",
                "intercept",
            ),
            Hint(r"$w_1 = \sum (x_i - \bar x)(y_i - \bar y) / \sum (x_i - \bar x)^2$.", "slope"),
            Hint(r"$w_0 = \bar y - w_1 \bar x$.", "intercept"),
            Hint(
                "The class changes halfway between the labels: solve $w_0 + w_1 x = 0.5$.",
                "boundary",
            ),
        ],
        worked=rf"The means are $\bar x = {x.mean():g}$ and $\bar y = {y.mean():g}$, so "
        rf"$w_1 = {dx @ y:g} / {dx @ dx:g} = {w1:.4f}$ and "
        rf"$w_0 = {y.mean():g} - {w1:.4f} \times {x.mean():g} = {w0:.4f}$. "
        rf"The line reaches 0.5 at $x = (0.5 - w_0)/w_1 = {cut:.3f}$.",
    )


def _written(values: Any) -> str:
    return f"({', '.join(f'{value:g}' for value in values)})"


def two_updates(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    w, rows = np.zeros(3, int), np.zeros((2, 3), int)
    while w @ rows[0] == 0:
        w, rows = rng.integers(-4, 5, 3), np.c_[[1, 1], rng.integers(-5, 6, (2, 2))]
    signs = [-int(np.sign(w @ rows[0])), int(rng.choice([-1, 1]))]  # the first row is a mistake
    table = markdown_table(
        ["row", "$x_1$", "$x_2$", "$t$"], [[i + 1, *rows[i, 1:], f"{signs[i]:+}"] for i in range(2)]
    )
    question = (
        rf"A perceptron with $\eta = 1$ has the weights $(w_0, w_1, w_2) = {_written(w)}$. It "
        f"visits these two rows in order, and counts a score of 0 as a mistake.\n\n{table}\n\n"
        "Give each row's score (`first_score`, `second_score`), and the three weights after each "
        "row (`first_w`, `second_w`)."
    )

    def after(weights: Ints, row: int, score: int) -> Ints:
        return weights + signs[row] * rows[row] * (signs[row] * score <= 0)

    parts, worked, start = {}, [], w
    for row, (name, x, t) in enumerate(zip(["first", "second"], rows, signs)):
        z = int(w @ x)
        new = after(w, row, z)
        slips = {"The intercept $w_0$ is part of the score.": z - int(w[0])}
        if name == "second":
            slips["The weights changed at the first row. Use the new ones."] = int(start @ x)
        parts[f"{name}_score"] = Part(z, slips)
        if t * z > 0:
            wrong_weights = {"This row is not a mistake, so nothing changes.": w + t * x}
        else:
            wrong_weights = {
                "That moves the score further the wrong way. Check the sign of $t$.": w - t * x,
                "The intercept learns too: its feature is $x_0 = 1$.": np.r_[w[0], new[1:]],
                "This row is a mistake." if z else "A score of 0 counts as a mistake.": w,
                DOUBLED: w + 2 * t * x,
            }
        parts[f"{name}_w"] = Part(new.tolist(), {c: v.tolist() for c, v in wrong_weights.items()})
        change = f"{_written(w)} {'+' if t > 0 else '-'} {_written(x)} = {_written(new)}"
        worked.append(
            rf"The {name} score is ${_written(w)} \cdot {_written(x)} = {z}$, and $t = {t:+}$: "
            + ("right, so the weights stay." if t * z > 0 else f"a mistake, so we get ${change}$.")
        )
        w = new
    return Problem(
        question=question,
        parts=parts,
        follows={
            "first_w": lambda first_score: after(start, 0, first_score),
            "second_score": lambda first_w: first_w @ rows[1],
            "second_w": lambda first_w, second_score: after(first_w, 1, second_score),
        },
        hints=[
            Hint(
                "Put $x_0 = 1$ in front of each row. The score is $w_0 + w_1 x_1 + w_2 x_2$.",
                "first_score",
                "second_score",
            ),
            Hint(
                r"A row is a mistake when $t z \le 0$. Only then is $t\mathbf{x}$ added.",
                "first_w",
                "second_w",
            ),
        ],
        worked="\n\n".join(worked),
    )


def perceptron_update() -> Code:
    def update(w: Floats, x: Floats, t: int) -> Floats:
        if t * (w @ x) <= 0:
            return w + t * x
        return w

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        x, t = np.r_[1.0, rng.integers(-4, 5, 2)], int(rng.choice([-1, 1]))
        w = rng.integers(-3, 4, 3) * float(rng.random() < 0.45)  # often 0, as at the start
        if w @ x != 0 and rng.random() < 0.4:
            t = int(np.sign(w @ x))  # or too few rows would be right
        return w + 0.0, x, t

    return Code(
        question="Write `update(w, x, t)`, which returns a perceptron's weights after it has seen "
        r"one row, with $\eta = 1$. `w` and `x` are NumPy arrays, `x` already starts with "
        "$x_0 = 1$, and `t` is −1 or +1. The row may or may not be a mistake.",
        reference=update,
        inputs=inputs,
        mistakes={
            "A score of exactly 0 is a mistake too, or learning never leaves w = 0.": (
                lambda w, x, t: w + t * x * (t * (w @ x) < 0)
            ),
            "Some books give a score of 0 to the class −1. Here it is a mistake in either class.": (
                lambda w, x, t: w + t * x * ((w @ x > 0) != (t > 0))
            ),
            "Some books give a score of 0 to the class +1. Here it is a mistake in either class.": (
                lambda w, x, t: w + t * x * ((w @ x >= 0) != (t > 0))
            ),
            DOUBLED: lambda w, x, t: w + 2 * t * x * (t * (w @ x) <= 0),
            "It changes the weights even when the row is right.": lambda w, x, t: w + t * x,
            "It returns nothing when the row is right. Return `w` then.": (
                lambda w, x, t: w + t * x if t * (w @ x) <= 0 else None
            ),
            "`w * x` is an array of products. The score is their sum, `w @ x`.": (
                lambda w, x, t: w + t * x if t * (w * x) <= 0 else w
            ),
            "It moves the score further the wrong way.": (
                lambda w, x, t: w - t * x * (t * (w @ x) <= 0)
            ),
            "The direction of the change must depend on the class.": (
                lambda w, x, t: w + x * (t * (w @ x) <= 0)
            ),
        },
        hints=[
            "The score is `w @ x`. What sign has `t` times the score when the row is right?",
            "Return something in both cases: new weights after a mistake, and `w` otherwise.",
        ],
        worked="Multiplying by $t$ turns two cases into one: the product is positive exactly when "
        "the score has the label's sign.",
    )


def one_of_k() -> Code:
    def classify(X: Floats, y: Ints, X_new: Floats) -> Ints:
        Y = np.eye(y.max() + 1)[y]
        W = np.linalg.solve(X.T @ X, X.T @ Y)
        return (X_new @ W).argmax(axis=1)

    def fitted(X: Floats, y: Ints, X_new: Floats) -> Floats:
        return X_new @ np.linalg.solve(X.T @ X, X.T @ np.eye(y.max() + 1)[y])

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        X = np.c_[np.ones(12), rng.normal(size=(12, 2)).round(3)]
        return X[:8], rng.permutation(8) % rng.integers(3, 5), X[8:]

    return Code(
        question="Write `classify(X, y, X_new)`: fit one-of-K least squares to `X` and `y`, and "
        "return the class of each row of `X_new`. Both tables already have their column of ones, "
        "and `y` holds the classes 0 to K − 1. Use NumPy alone.",
        reference=classify,
        inputs=inputs,
        mistakes={
            "Those are the fitted values. Turn each row of them into a class.": fitted,
            "That finds the best row for each class, not the best class for each row.": (
                lambda X, y, X_new: fitted(X, y, X_new).argmax(axis=0)
            ),
            "Without `axis=1`, `argmax` gives one position in the whole table.": (
                lambda X, y, X_new: fitted(X, y, X_new).argmax()
            ),
            "That is each row's largest fitted value. Return its position, with `argmax`.": (
                lambda X, y, X_new: fitted(X, y, X_new).max(axis=1)
            ),
            "That fits one line to the class numbers, as if they were quantities.": (
                lambda X, y, X_new: (X_new @ np.linalg.solve(X.T @ X, X.T @ y)).round()
            ),
        },
        hints=[
            "First build the n × K table of 0s and 1s. What is `np.eye(3)[[0, 2]]`?",
            "`np.linalg.solve(A, B)` solves $AW = B$ for every column of $B$ at once.",
            r"Solve $X^\top X W = X^\top Y$, then take `argmax` along each row of `X_new @ W`.",
        ],
        worked=r"The K fits share the matrix $X^\top X$, so one call solves them all.",
    )


def what_changes_the_count() -> Experiment:
    X, y = adelie_or_gentoo()
    usual, slow, backwards, standardised = (
        Perceptron(rate, max_epochs=1000).fit(rows, labels).n_updates_
        for rate, rows, labels in [
            (1, X, y),
            (0.125, X, y),
            (1, X[::-1], y[::-1]),
            (1, ZScore().fit_transform(X), y),
        ]
    )
    return Experiment(
        question=f"On `ll.datasets.adelie_or_gentoo()` the perceptron makes {usual} updates. "
        "Guess, then read from `n_updates_`, how many it makes with one change at a time: "
        "`learning_rate=0.125` (`slow`), the rows in reverse order (`backwards`), and the columns "
        "standardised (`standardised`).",
        parts={
            "slow": Part(
                slow,
                {SMALLER_STEPS: 8 * usual},
                explain=lambda n: SMALLER_STEPS if n > usual else "",
            ),
            "backwards": Part(backwards, {"That is the count in the file's own order.": usual}),
            "standardised": Part(standardised, {"That is the count on the raw columns.": usual}),
        },
        hints=[
            "`ll.Perceptron().fit(X, y).n_updates_` is the count. Check `converged_` as well.",
            Hint("Reverse both tables, as `X[::-1]` and `y[::-1]`.", "backwards"),
            Hint("`ll.prepare.ZScore().fit_transform(X)` standardises.", "standardised"),
        ],
        worked=f"The counts are {slow}, {backwards} and {standardised}. From a start at zero, the "
        "learning rate only multiplies every weight by one number, so no score changes sign and "
        "the same rows are mistakes. Order decides which mistakes are met. Standardising brings "
        "the rows near the origin, which shrinks $R$ beside the margin.",
    )


def still_going() -> Choice:
    return Choice(
        question="After 3,000 epochs on your data, a perceptron is still making mistakes. "
        "What do you know?",
        options={
            "No line separates the classes.": "The penguins' raw bill depth and body mass are "
            "separable, and they too are unfinished after 3,000 epochs.",
            "Either no line separates them, or the margin is small beside the size of the rows.": (
                "The theorem promises an end within (R/γ)² updates, and that can be enormous."
            ),
            "The learning rate is too high.": "From a start at zero the learning rate only "
            "stretches the weights. The mistakes are the same at any rate.",
            "The weights are the best it has found so far.": "It keeps no record. The last update "
            "may have mended one row and spoilt a hundred.",
        },
        answer="b",
        hints=["What does the convergence theorem promise, and how soon?"],
    )
