"""Exercises for chapter 02: least squares and the perceptron."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecture_lib import datasets
from lecture_lib.datasets.penguin_samples import adelie_or_gentoo
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.least_squares import LeastSquares
from lecture_lib.models.linear import with_ones
from lecture_lib.models.perceptron import Perceptron
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table, vector
from lecture_lib.prepare.scaling import ZScore

SMALLER_STEPS = "Smaller steps need not mean more steps. Run it."
RECODED = "Some books code the two classes as −1 and +1. Fit the 0s and 1s of the table."
DOUBLED = (
    r"Some books add $\eta(t - \hat t)\mathbf{x}$, which is twice as much. "
    r"Here a mistake adds $\eta t\mathbf{x}$."
)


def count_the_fits() -> Choice:
    """How many fits one-hot least squares needs."""
    return Choice(
        question="You classify handwritten digits into ten classes by least squares, with "
        "one-hot (one-of-K) labels. How many regressions do you fit?",
        options={
            "1": "One fit to the numbers 0 to 9 would treat a 4 as halfway between a 3 and a 5.",
            "9": "Nine cuts would do if the classes lay in order along a line. Digits have no "
            "such order, and each needs a fitted value to compare.",
            "10": "There is one column of 0s and 1s for each class, and one fit for each column.",
            "45": "That is K(K − 1)/2, a fit for every pair of classes: one-vs-one.",
        },
        answer="c",
        hints=["Write out the one-hot label of a single 3.", "Each column of labels is one fit."],
    )


def fit_a_line(seed: int = 0) -> Problem:
    """Fit a least-squares line to five labels, and find its decision boundary."""
    rng = np.random.default_rng(seed)
    x = np.sort(rng.choice(np.arange(1, 13), 5, replace=False))
    x[-1] += rng.integers(0, 12)
    y = (np.arange(5) >= rng.integers(2, 4)).astype(int)
    w0, w1 = LeastSquares().fit(x[:, None], y).weights_.tolist()
    dx, cut, no_means = x - x.mean(), (0.5 - w0) / w1, x @ y / (x @ x)
    return Problem(
        question="Fit $w_0 + w_1 x$ to these five examples by least squares.\n\n"
        f"{markdown_table(['$x$', *x], [['$y$', *y]])}\n\n"
        "Find the slope $w_1$ (`slope`), the intercept $w_0$ (`intercept`), and the value of $x$ "
        "at which the predicted class changes (`boundary`). Keep four decimals as you work.",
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
        minutes=7,
    )


def two_updates(seed: int = 0) -> Problem:
    """Take a perceptron through two examples."""
    rng = np.random.default_rng(seed)
    w, rows = np.zeros(3, int), np.zeros((2, 3), int)
    while w @ rows[0] == 0:
        w, rows = rng.integers(-4, 5, 3), np.c_[[1, 1], rng.integers(-5, 6, (2, 2))]
    signs = [-int(np.sign(w @ rows[0])), int(rng.choice([-1, 1]))]  # the first row is a mistake
    table = markdown_table(
        ["example", "$x_1$", "$x_2$", "$t$"],
        [[i + 1, *rows[i, 1:], f"{signs[i]:+}"] for i in range(2)],
    )
    question = (
        rf"A perceptron with $\eta = 1$ has the weights $(w_0, w_1, w_2) = {vector(w)}$. It "
        f"visits these two examples in order, and counts a score of 0 as a mistake.\n\n{table}\n\n"
        "Find the score of the first example (`first_score`) and the three weights after it "
        "(`first_w`). Then find the score of the second example (`second_score`) and the three "
        "weights after it (`second_w`)."
    )

    def after(weights: Ints, row: int, score: int) -> Ints:
        return weights + signs[row] * rows[row] * (signs[row] * score <= 0)

    parts, worked, start = {}, [], w
    for row, (name, x, t) in enumerate(zip(["first", "second"], rows, signs)):
        z = int(w @ x)
        new = after(w, row, z)
        slips = {"The intercept $w_0$ is part of the score.": z - int(w[0])}
        if name == "second":
            slips["The weights changed at example 1. Use the new ones."] = int(start @ x)
        parts[f"{name}_score"] = Part(z, slips)
        if t * z > 0:
            wrong_weights = {"This example is not a mistake, so nothing changes.": w + t * x}
        else:
            wrong_weights = {
                "That moves the score further the wrong way. Check the sign of $t$.": w - t * x,
                "The intercept learns too: its feature is $x_0 = 1$.": np.r_[w[0], new[1:]],
                "This example is a mistake." if z else "A score of 0 counts as a mistake.": w,
                DOUBLED: w + 2 * t * x,
            }
        parts[f"{name}_w"] = Part(new.tolist(), {c: v.tolist() for c, v in wrong_weights.items()})
        change = f"{vector(w)} {'+' if t > 0 else '-'} {vector(x)} = {vector(new)}"
        worked.append(
            rf"The {name} score is ${vector(w)} \cdot {vector(x)} = {z}$, and $t = {t:+}$: "
            + ("correct, so nothing changes." if t * z > 0 else f"a mistake, so we get ${change}$.")
        )
        w = new
    return Problem(
        question=question,
        how_to_type="Type three weights as a list, such as `[1, -2, 3]`.",
        parts=parts,
        follows={
            "first_w": lambda first_score: after(start, 0, first_score),
            "second_score": lambda first_w: first_w @ rows[1],
            "second_w": lambda first_w, second_score: after(first_w, 1, second_score),
        },
        hints=[
            Hint(
                "Put $x_0 = 1$ in front of each example. The score is $w_0 + w_1 x_1 + w_2 x_2$.",
                "first_score",
                "second_score",
            ),
            Hint(
                r"An example is a mistake when $t z \le 0$. Only then is $t\mathbf{x}$ added.",
                "first_w",
                "second_w",
            ),
        ],
        worked="\n\n".join(worked),
    )


def perceptron_update() -> Code:
    """Write the perceptron's update rule."""

    def update(w: Floats, x: Floats, t: int) -> Floats:
        if t * (w @ x) <= 0:
            return w + t * x
        return w

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        x, t = np.r_[1.0, rng.integers(-4, 5, 2)], int(rng.choice([-1, 1]))
        w = rng.integers(-3, 4, 3) * float(rng.random() < 0.45)  # often 0, as at the start
        if w @ x != 0 and rng.random() < 0.4:
            t = int(np.sign(w @ x))  # or too few examples would be correct
        return w + 0.0, x, t

    return Code(
        question="Write `update(w, x, t)`, which returns a perceptron's weights after it has seen "
        r"one example, with $\eta = 1$. `w` and `x` are NumPy arrays, `x` already starts with "
        "$x_0 = 1$, and `t` is −1 or +1. The example may or may not be a mistake.",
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
            "It changes the weights even on a correct example.": lambda w, x, t: w + t * x,
            "It returns nothing when the example is correct. Return `w` then.": (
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
            "The score is `w @ x`. What sign has `t` times the score if the example is correct?",
            "Return something in both cases: new weights after a mistake, and `w` otherwise.",
        ],
        worked="Multiplying by $t$ turns two cases into one: the product is positive exactly when "
        "the score has the label's sign.",
    )


def one_of_k() -> Code:
    """Write least squares for K classes."""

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
        question="Write `classify(X, y, X_new)`: fit one-hot least squares to `X` and `y`, and "
        "return the class of each row of `X_new`. Both tables already have their column of ones, "
        "and `y` holds the classes 0 to K − 1. Use NumPy alone.",
        reference=classify,
        inputs=inputs,
        mistakes={
            "Those are the fitted values. Turn each row of them into a class.": fitted,
            "That finds the best example for each class, not the best class for each example.": (
                lambda X, y, X_new: fitted(X, y, X_new).argmax(axis=0)
            ),
            "Without `axis=1`, `argmax` gives one position in the whole table.": (
                lambda X, y, X_new: fitted(X, y, X_new).argmax()
            ),
            "That is each example's largest fitted value. Return its position, with `argmax`.": (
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
    """How the learning rate, the order and the scale change a perceptron's number of updates."""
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
        "How many does it make with `learning_rate=0.125` (`slow`), with the examples in reverse "
        "order (`backwards`), and with standardised features (`standardised`)? Make one change at "
        "a time. Guess first, then fit `ll.Perceptron` and read its `n_updates_`.",
        parts={
            "slow": Part(
                slow,
                {SMALLER_STEPS: 8 * usual},
                explain=lambda n: SMALLER_STEPS if n > usual else "",
            ),
            "backwards": Part(backwards, {"That is the count in the file's own order.": usual}),
            "standardised": Part(standardised, {"That is the count on the raw features.": usual}),
        },
        hints=[
            "`ll.Perceptron().fit(X, y).n_updates_` is the count. Check `converged_` as well.",
            Hint("Reverse both tables, as `X[::-1]` and `y[::-1]`.", "backwards"),
            Hint("`ll.prepare.ZScore().fit_transform(X)` standardises.", "standardised"),
        ],
        worked=f"The counts are {slow}, {backwards} and {standardised}. From a start at zero, the "
        "learning rate only multiplies every weight by one number, so no score changes sign and "
        "the same examples are mistakes. The order decides which mistakes are met. "
        "Standardising brings the examples near the origin, which makes $R/\\gamma$ smaller.",
    )


def still_going() -> Choice:
    """What follows from a perceptron that has not converged."""
    return Choice(
        question="After 3,000 epochs, a perceptron that started at zero still makes mistakes on "
        "its training set. What can you conclude?",
        options={
            "No straight boundary can separate the two classes.": "Adelie and Gentoo penguins are "
            "separable by raw bill depth and body mass, yet 3,000 epochs are not enough for them.",
            "The classes are not separable, or the margin is small.": "The convergence theorem "
            "allows (R/γ)² updates, and with a small margin γ that number can be enormous.",
            "The learning rate is too high for these features.": "From a start at zero the "
            "learning rate only scales the weights. The mistakes are the same at any rate.",
            "The current weights are the best that it has found.": "It keeps no record. The last "
            "update may have corrected one example and misclassified a hundred.",
        },
        answer="b",
        hints=["What does the convergence theorem promise, and how soon?"],
    )


def far_and_correct() -> Choice:
    """Which linear classifier a distant, correctly classified example disturbs."""
    return Choice(
        question="Least squares and a perceptron both classify a training set without error. You "
        "add one example, very far from both boundaries and on its correct side. Least squares is "
        "fitted again, and the perceptron continues from its weights. Which boundary can move?",
        options={
            "Only that of least squares.": "The new fitted value is far from its label, so its "
            "squared error is large. The perceptron loss of a correct example is 0.",
            "Only that of the perceptron.": "The perceptron updates only on a mistake, and the "
            "new example is classified correctly.",
            "Both of the two boundaries.": "Not every example changes a perceptron: one that is "
            "classified correctly causes no update, however far away it is.",
            "Neither of the two boundaries.": "Least squares does not count mistakes. It reduces "
            "the distance from each fitted value to its label, on either side.",
        },
        answer="a",
        hints=["Work out the new example's loss under each loss function."],
    )


def masked_class() -> Choice:
    """What to do when least squares never predicts a middle class."""
    return Choice(
        question="Three classes of equal size lie in order along one feature x, with gaps between "
        "them. Least squares with one-hot labels almost never predicts the middle class. Which "
        "change is most likely to help?",
        options={
            "Standardise x before the fit.": "Shifting and scaling x changes the weights, but "
            "gives exactly the same fitted values.",
            "Collect twice as many examples.": "The best straight line through labels that go 0, "
            "1, 0 is nearly flat, however many examples there are.",
            "Lower the decision threshold.": "With three classes there is no threshold. The class "
            "with the largest fitted value is predicted.",
            "Add x² as a second feature.": "This is masking. With x², the middle class's fitted "
            "value can rise and then fall, as its labels do.",
        },
        answer="d",
        hints=["Sketch the middle class's column of 0s and 1s against x, and the best line."],
    )


def standardise_and_score(seed: int = 0) -> Problem:
    """Standardise a test example with the training set's statistics, and score it."""
    rng = np.random.default_rng(seed)
    x = np.sort(rng.choice(np.arange(10, 40), 5, replace=False))
    new = int(x.mean() + rng.choice([-1, 1]) * rng.integers(4, 10))
    w0, w1 = int(rng.choice([-1, 1])), int(rng.choice([-4, -3, 3, 4]))
    mean, deviation = float(x.mean()), float(x.std())
    scaled = (new - mean) / deviation
    return Problem(
        question=f"In a training set, a feature has the values {', '.join(map(str, x))}. A linear "
        f"classifier was fitted to the standardised feature, and has $w_0 = {w0}$ and "
        f"$w_1 = {w1}$. A test example has the raw value {new}.\n\nFind the training mean (`mean`) "
        "and standard deviation, dividing by $n$ (`deviation`). Then find the test example's "
        "standardised value (`standardised`) and its score (`score`). Keep four decimals.",
        parts={
            "mean": Part(
                mean, {"The test example takes no part in the mean.": (x.sum() + new) / 6}
            ),
            "deviation": Part(
                deviation,
                {
                    "That is the variance. Take its square root.": deviation**2,
                    "That divides by $n - 1$. Here we divide by $n$.": x.std(ddof=1),
                },
            ),
            "standardised": Part(
                scaled,
                {
                    "Subtract the mean before you divide.": new / deviation,
                    "Divide by the standard deviation, not the variance.": scaled / deviation,
                },
            ),
            "score": Part(
                w0 + w1 * scaled,
                {
                    "The weights belong to the standardised feature.": w0 + w1 * new,
                    "The intercept $w_0$ is part of the score.": w1 * scaled,
                },
            ),
        },
        follows={
            "standardised": lambda mean, deviation: (new - mean) / deviation,
            "score": lambda standardised: w0 + w1 * standardised,
        },
        hints=[
            Hint("Use the five training values only.", "mean", "deviation"),
            Hint(r"The standard deviation is $\sqrt{\sum (x_i - \bar x)^2 / n}$.", "deviation"),
            Hint("Subtract the mean, then divide by the standard deviation.", "standardised"),
            Hint("The score is $w_0$ plus $w_1$ times the standardised value.", "score"),
        ],
        worked=f"The mean is {x.sum()}/5 = {mean:g}. The squared differences from it add up to "
        rf"{5 * x.var():g}, so the standard deviation is $\sqrt{{{5 * x.var():g}/5}} = "
        f"{deviation:.4f}$. The test example becomes $({new} - {mean:g})/{deviation:.4f} = "
        rf"{scaled:.4f}$, and its score is ${w0} {w1:+} \times ({scaled:.4f}) = "
        f"{w0 + w1 * scaled:.4f}$.",
    )


def pocket_perceptron() -> Code:
    """Write a whole perceptron that keeps the best weights it has met."""

    def pocket(X: Floats, y: Ints, X_new: Floats) -> Ints:
        X, t = np.column_stack([np.ones(len(X)), X]), 2 * y - 1
        w = best = np.zeros(X.shape[1])
        fewest = len(X)
        for _ in range(10):
            for x_i, t_i in zip(X, t):
                if t_i * (w @ x_i) <= 0:
                    w = w + t_i * x_i
                    mistakes = np.sum(t * (X @ w) <= 0)
                    if mistakes < fewest:
                        best, fewest = w, mistakes
        return (best[0] + X_new @ best[1:] > 0).astype(int)

    def choosing(choose: Callable[[Ints], Any]) -> Callable[..., Ints]:
        """The learner that picks one update's weights, given the mistakes after each."""

        def learner(X: Floats, y: Ints, X_new: Floats) -> Ints:
            W = np.array([update.w for update in Perceptron(max_epochs=10).steps(X, y)])
            mistakes = ((2 * y - 1) * (W @ with_ones(X).T) <= 0).sum(axis=1)
            return (with_ones(X_new) @ W[choose(mistakes)] > 0).astype(int)

        return learner

    def inputs(rng: np.random.Generator) -> tuple[Any, ...]:
        y = rng.permutation(rng.integers(5, 13)) % 2
        return rng.normal(size=(len(y), 2)) + y[:, None] / 2, y, rng.normal(size=(8, 2))

    return Code(
        question="When the classes overlap, the perceptron's last weights may be poor. The "
        "**pocket algorithm** remembers the best ones. Write `pocket(X, y, X_new)`, where `y` "
        "holds 0s and 1s and neither array has a column of ones yet.\n\nRun the perceptron from "
        r"zero for 10 epochs, with $\eta = 1$. After each update, count the mistakes on the whole "
        "training set. If there are fewer than ever before, store those weights. At the end, use "
        "the stored weights to return the class, 0 or 1, of each row of `X_new`.",
        reference=pocket,
        inputs=inputs,
        mistakes={
            "That predicts with the last weights, not the best. If you did store them, note that "
            "`w += ...` also changes the stored array. Store `w.copy()`.": choosing(lambda _: -1),
            "On a tie, keep the earlier weights: compare with `<`, not `<=`.": (
                choosing(lambda mistakes: -1 - mistakes[::-1].argmin())
            ),
            "That keeps the weights with the most mistakes.": choosing(np.argmax),
            "Return the classes as 0 and 1, not as −1 and +1.": lambda *case: 2 * pocket(*case) - 1,
        },
        hints=[
            "Start from the chapter's `fit_perceptron`. The labels are `t = 2 * y - 1`.",
            "The number of mistakes is `np.sum(t * (X @ w) <= 0)`.",
            "Keep two more variables: the best weights so far, and their number of mistakes.",
        ],
        worked="The updates are those of the ordinary perceptron: the stored weights never "
        "affect them. `w = w + ...` makes a new array, so `best` is safe from later updates.",
    )


def unmask_in_scikit_learn() -> Experiment:
    """Cure masking on the irises with a scikit-learn pipeline."""
    from sklearn import linear_model, model_selection, pipeline, preprocessing  # slow to load

    X, y = datasets.load("iris")

    def accuracies(degree: int, stratify: bool = True) -> tuple[float, float]:
        X_train, X_test, y_train, y_test = model_selection.train_test_split(
            X, y, test_size=0.4, stratify=y if stratify else None, random_state=0
        )
        model = pipeline.make_pipeline(
            preprocessing.StandardScaler(),
            preprocessing.PolynomialFeatures(degree, include_bias=False),
            linear_model.RidgeClassifier(alpha=0),
        ).fit(X_train, y_train)
        return float(model.score(X_test, y_test)), float(model.score(X_train, y_train))

    def part(degree: int) -> Part:
        test, training = accuracies(degree)
        mistakes = {
            "That is the accuracy on the training set. Score the test set.": training,
            "That split is not stratified. Pass `stratify=y`.": accuracies(degree, False)[0],
        }
        return Part(test, mistakes, form="proportion")

    parts = {"linear": part(1), "quadratic": part(2), "cubic": part(3)}
    linear, quadratic, cubic = (part.answer for part in parts.values())
    return Experiment(
        question='Read `ll.datasets.path("iris")` with pandas. The label `y` is `species`, and the '
        "other four columns are the features. Split them with `test_size=0.4, stratify=y, "
        "random_state=0`. Build a scikit-learn pipeline of `StandardScaler()`, "
        "`PolynomialFeatures(degree, include_bias=False)` and `RidgeClassifier(alpha=0)`. Find "
        "its test accuracy at degree 1 (`linear`), degree 2 (`quadratic`) and degree 3 (`cubic`).",
        parts=parts,
        hints=[
            "`PolynomialFeatures` is in `sklearn.preprocessing`, beside `StandardScaler`.",
            "`pipeline.make_pipeline` takes the three steps in order. Call `fit` with the "
            "training set, and `score` with the test set.",
        ],
        worked=f"The test accuracies are {linear:.4f}, {quadratic:.4f} and {cubic:.4f}. At degree "
        "1, versicolor is partly masked. Degree 2 cures that. Degree 3 has 35 weights for each "
        "class and only 90 training examples, and it does worse on the test set: it overfits.",
    )


def why_xor_is_not_separable() -> Explanation:
    """Prove that no linear classifier computes XOR, and find a basis function that does."""
    return Explanation(
        question="In the XOR problem, the points $(0, 1)$ and $(1, 0)$ have $t = +1$, and the "
        "points $(0, 0)$ and $(1, 1)$ have $t = -1$. Prove that no weights $(w_0, w_1, w_2)$ give "
        "$tz > 0$ for all four. What does a perceptron do on these data? Then add one basis "
        "function that makes them separable, and give weights that show it.",
        hints=[
            "Write $tz > 0$ as an inequality in the weights, once for each point.",
            "Add the two inequalities for $t = +1$. Then add the two for $t = -1$.",
            "Which product of features is 1 at $(1, 1)$, and 0 at the other three points?",
        ],
        worked="The positive points need $w_0 + w_2 > 0$ and $w_0 + w_1 > 0$. Adding these gives "
        "$2w_0 + w_1 + w_2 > 0$. The negative points need $w_0 < 0$ and $w_0 + w_1 + w_2 < 0$. "
        "Adding these gives $2w_0 + w_1 + w_2 < 0$. No number is both positive and negative, so "
        "no such weights exist.\n\nEvery epoch therefore contains a mistake, and the perceptron "
        "never stops updating.\n\nAdd the feature $x_1 x_2$, and take "
        "$z = -1 + 2x_1 + 2x_2 - 4x_1x_2$. This is $+1$ at $(0, 1)$ and $(1, 0)$, and $-1$ at "
        "$(0, 0)$ and $(1, 1)$. It is still linear in the weights, so a perceptron can learn it.",
        points=[
            "Each of the four points gives one inequality in the weights.",
            "The inequalities contradict each other.",
            "The perceptron never converges, because every epoch has a mistake.",
            "With a basis function such as $x_1 x_2$, your weights classify all four correctly.",
        ],
    )
