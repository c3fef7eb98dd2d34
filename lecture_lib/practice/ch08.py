"""Exercises for chapter 08: cross-validation."""

from typing import Any

import numpy as np

from lecture_lib import datasets, validation
from lecture_lib.models.neighbors import KNearestNeighbors
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table
from lecture_lib.prepare.chain import Chain
from lecture_lib.prepare.scaling import ZScore


def count_the_work(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    k, settings = int(rng.choice([4, 5, 8, 10])), int(rng.integers(3, 13))
    fold = 4 * int(rng.integers(3, 25))
    kept = k * fold
    n = kept * 5 // 4
    held_back = "That includes the test set, which takes no part in the folds."
    no_refit = "The final refit is missing."
    return Problem(
        question=(
            f"You have {n} rows, and set 20% aside as test rows. On the rest you compare "
            f"{settings} settings by {k}-fold cross-validation, and then refit the best.\n\n"
            "In each round, how many rows are for `validation`, and how many for `training`? "
            "How many `fits` are there in all, the last included? How many would there be with "
            f"`leave_one_out` in place of {k}-fold?"
        ),
        parts={
            "validation": Part(
                fold,
                {
                    held_back: n // k,
                    "That is the size of the test set. The validation set is one fold.": n - kept,
                },
            ),
            "training": Part(
                kept - fold,
                {held_back: n - n // k, "A round does not train on its validation fold.": kept},
            ),
            "fits": Part(
                settings * k + 1,
                {
                    no_refit: settings * k,
                    "Every setting needs its own rounds.": k + 1,
                    "Only the best setting is refitted.": settings * (k + 1),
                },
            ),
            "leave_one_out": Part(
                settings * kept + 1,
                {
                    "Leave-one-out has a round for every row: it is not k = 1.": settings + 1,
                    "Leave-one-out is not k = 1, and the final refit counts too.": settings,
                    no_refit: settings * kept,
                    held_back: settings * n + 1,
                    "Every setting needs its own rounds.": kept + 1,
                    "Each round trains on all the rows but one, yet every row has a round.": (
                        settings * (kept - 1) + 1
                    ),
                },
            ),
        },
        hints=[
            Hint(
                "Take the test set away first. What is left is cut into equal folds: one is the "
                "validation set, and the others are the training set.",
                "validation",
                "training",
            ),
            Hint(
                "There is one fit for each setting in each round, and one more at the end.",
                "fits",
                "leave_one_out",
            ),
            Hint("Leave-one-out has one round for each row outside the test set.", "leave_one_out"),
        ],
        worked=(
            f"{kept} rows are left. A fold has {kept}/{k} = {fold}, and a round trains on the "
            f"other {kept - fold}. That makes {settings} × {k} + 1 = {settings * k + 1} fits, or "
            f"with leave-one-out {settings} × {kept} + 1 = {settings * kept + 1}."
        ),
    )


def _points_on_a_line(rng: np.random.Generator, n: int) -> tuple[Any, Any]:
    """Whole numbers, none half-way between two others, and labels that mostly follow them."""
    while True:
        x = np.sort(rng.choice(60, n, replace=False))
        y = np.where(x + rng.normal(0, 12, n) > 30, "B", "A")
        if len(set(y)) == 2 and all(len(set(abs(x - value))) == n for value in x):
            return x, y


def three_folds(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    while True:
        x, y = _points_on_a_line(rng, 9)
        fold = rng.permutation(9) % 3 + 1
        nearest = np.where(fold[:, None] == fold, np.inf, abs(x[:, None] - x)).argmin(axis=1)
        right = y[nearest] == y
        if len(set(fold[~right])) >= 2:  # or forgetting to hide a fold would hardly show
            break

    def accuracy(rows: Any) -> Part:
        """With so few rows a miscount can give any of these values, so none is a sure sign."""
        score = float(right[rows].mean())
        mistakes = {
            "Did a row find itself, or a row of its own fold? The whole fold is held back.": 1.0,
            "Is that the error rate?": 1 - score,
        }
        if right[rows].sum() > 1:
            mistakes["That is a count. Divide by the number of rows tested."] = right[rows].sum()
        return Part(score, mistakes, form="proportion")

    folds = "fold1", "fold2", "fold3"
    working = [["nearest outside its fold", *x[nearest]], ["predicted", *y[nearest]]]
    return Problem(
        question=(
            "Cross-validate 1-NN by hand on nine rows with one feature, $x$.\n\n"
            f"{markdown_table(['$x$', *x], [['label', *y], ['fold', *fold]])}\n\n"
            "What is the accuracy when each of `fold1`, `fold2` and `fold3` is tested, and what "
            "is their `mean`?"
        ),
        parts={name: accuracy(fold == f) for f, name in enumerate(folds, 1)}
        | {"mean": accuracy(fold > 0)},
        follows={"mean": lambda fold1, fold2, fold3: (fold1 + fold2 + fold3) / 3},
        hints=[
            Hint("Cover the three rows of the fold. The other six are the training set.", *folds),
            Hint(
                "Give each covered row the label of the nearest uncovered one. What proportion of "
                "the three are right?",
                *folds,
            ),
            Hint("Add up the three folds' accuracies, and divide by 3.", "mean"),
        ],
        worked=(
            f"{markdown_table(['$x$', *x], [*working, ['label', *y], ['fold', *fold]])}\n\n"
            f"The folds get {', '.join(str(right[fold == f].sum()) for f in (1, 2, 3))} of their "
            f"three rows right, so the mean is {right.sum()}/9 = {right.mean():.3f}."
        ),
    )


def spot_the_leak() -> Choice:
    return Choice(
        question="Each of these is done once, before cross-validating. Which one leaks?",
        options={
            "Keeping the 10 features that are most correlated with the label.": (
                "The choice used every label, those of the test folds included. Choose again "
                "inside each round."
            ),
            "Converting a column from inches to centimetres.": (
                "The factor 2.54 was not learnt from any row, so nothing passes between rows."
            ),
            "Shuffling the rows.": "A shuffle changes which rows share a fold, and learns nothing.",
            "Replacing each income by its logarithm.": (
                "Each new value depends on its own row alone, as it would for a new customer."
            ),
        },
        answer="a",
        hints=["Could you do the step to one row without looking at any other?"],
    )


def write_folds() -> Code:
    def make_folds(n: int, k: int) -> list[tuple[list[int], list[int]]]:
        return [
            ([i for i in range(n) if i % k != fold], [i for i in range(n) if i % k == fold])
            for fold in range(k)
        ]

    return Code(
        question=(
            "Write `make_folds(n, k)`. Deal the rows 0 to n − 1 out like cards: row 0 to the first "
            "fold, row 1 to the second, and round again after k. Return a list of k pairs "
            "`(train, test)`, each a list of rows in rising order."
        ),
        reference=make_folds,
        inputs=lambda rng: (int(rng.integers(5, 12)), int(rng.integers(2, 6))),
        mistakes={
            "The training and test sets are swapped.": lambda n, k: [
                pair[::-1] for pair in make_folds(n, k)
            ],
            "Each training set includes its test set.": lambda n, k: [
                (range(n), test) for _, test in make_folds(n, k)
            ],
            "That cuts blocks, as scikit-learn's `KFold` does. Here the folds take the rows in "
            "turn.": lambda n, k: [
                (np.delete(np.arange(n), block), block) for block in np.array_split(range(n), k)
            ],
            "When k does not divide n, the last rows are lost.": lambda n, k: make_folds(
                n - n % k, k
            ),
            "That cuts blocks, and never tests the last rows. Deal them all.": lambda n, k: [
                (np.delete(np.arange(n), block), block)
                for block in np.arange(n - n % k).reshape(k, -1)
            ],
            "Those are the test sets alone. Pair each with its training set.": lambda n, k: [
                test for _, test in make_folds(n, k)
            ],
        },
        hints=[
            "Row `i` is dealt to fold `i % k`.",
            "For each fold, make one list of the rows dealt to it, and one of all the others.",
        ],
        worked="Sort the rows by class before dealing them, and these folds are stratified.",
    )


def write_leave_one_out() -> Code:
    def loo_accuracy(x: Any, y: Any) -> float:
        correct = 0
        for i in range(len(x)):
            x_train, y_train = np.delete(x, i), np.delete(y, i)
            nearest = np.argmin(abs(x_train - x[i]))
            correct += y_train[nearest] == y[i]
        return correct / len(x)

    def inputs(rng: np.random.Generator) -> tuple[Any, Any]:
        x, y = _points_on_a_line(rng, int(rng.integers(5, 9)))
        order = rng.permutation(len(x))
        return x[order].astype(float), y[order]  # floats, so that a distance can be set to infinity

    def with_shifted_labels(x: Any, y: Any) -> float:
        nearest = [np.argmin(abs(np.delete(x, i) - x[i])) for i in range(len(x))]
        return np.mean(y[nearest] == y)

    def with_signed_distances(x: Any, y: Any) -> float:
        return np.mean([np.delete(y, i)[np.delete(x, i).argmin()] == y[i] for i in range(len(x))])

    return Code(
        question=(
            "Write `loo_accuracy(x, y)`: the leave-one-out accuracy of 1-NN, with NumPy alone. `x` "
            "is an array with one number a row, and `y` an array of labels. No distances tie."
        ),
        reference=loo_accuracy,
        inputs=inputs,
        mistakes={
            "Each row is finding itself: it was not left out.": lambda x, y: 1.0,
            "You left the row out of `x` but not out of `y`.": with_shifted_labels,
            "That is the error rate.": lambda x, y: 1 - loo_accuracy(x, y),
            "That is a count. Divide by the number of rows.": lambda x, y: (
                len(x) * loo_accuracy(x, y)
            ),
            "Return a proportion, not a percentage.": lambda x, y: 100 * loo_accuracy(x, y),
            "A distance has no sign. Take `abs` of the differences.": with_signed_distances,
            "A distance has no sign, and without `abs` the largest `x` is always the nearest.": (
                lambda x, y: with_signed_distances(-x, y)
            ),
        },
        hints=[
            "Loop over the rows. `np.delete(x, i)` is `x` without row `i`.",
            "`np.argmin` of the distances is a position among the remaining rows.",
        ],
        worked="There are n rounds, and each scores 0 or 1.",
    )


def choose_k(seed: int = 0) -> Experiment:
    X, y = datasets.load("wine")
    X_train, X_test, y_train, y_test = validation.split(X, y, random_state=seed)
    folds = validation.k_fold(y_train, 5)
    models = {k: Chain(ZScore(), KNearestNeighbors(k)) for k in (1, 15, 75)}

    def fold_scores(model: Any) -> Any:
        return validation.cross_validate(model, X_train, y_train, folds).accuracy

    def test_score(model: Any, rows: Any = slice(None)) -> float:
        return model.fit(X_train.iloc[rows], y_train.iloc[rows]).score(X_test, y_test)

    scores = {k: fold_scores(model) for k, model in models.items()}
    means = {k: float(scores[k].mean()) for k in models}
    winners = [k for k in models if np.isclose(means[k], max(means.values()))]
    best = max(winners)
    model, unscaled = models[best], KNearestNeighbors(best)
    test = test_score(model)
    training = model.score(X_train, y_train)
    not_scaled = "That is the accuracy on unscaled features."
    chose_one = (
        "On a tie, take the most neighbours: that is the simplest model."
        if 1 in winners
        else "Did you choose by training accuracy, or leave the features unscaled?"
    )
    return Experiment(
        question=(
            f'Split `"wine"` with `ll.validation.split(X, y, random_state={seed})`. On the '
            "training rows, with `ll.validation.k_fold(y_train, 5)`, compare 1, 15 and 75 "
            "neighbours, each chained after `ll.prepare.ZScore()`. Which number of `neighbours` "
            "wins (the largest, if they tie), and with what mean `validation` accuracy? Refit it "
            "on all the training rows: what is its `test` accuracy?"
        ),
        parts={
            "neighbours": Part(
                best,
                {"That has the lowest accuracy.": min(means, key=means.__getitem__), chose_one: 1},
            ),
            "validation": Part(
                means[best],
                {
                    "That is the accuracy on the test set.": test,
                    "That is the best fold's accuracy. Take the mean of the five.": scores[
                        best
                    ].max(),
                    not_scaled: fold_scores(unscaled).mean(),
                },
                form="proportion",
            ),
            "test": Part(
                test,
                {
                    not_scaled: test_score(unscaled),
                    "That is the validation accuracy, which made the choice, so it is no test.": (
                        means[best]
                    ),
                    "That is the accuracy on the training set.": training,
                    "Did you keep the best fold's model? Refit on the whole training set.": (
                        test_score(model, folds[scores[best].argmax()][0])
                    ),
                },
                form="proportion",
            ),
        },
        follows={
            "validation": lambda neighbours: means[neighbours],
            "test": lambda neighbours: test_score(models[neighbours]),
        },
        hints=[
            "The pipeline is `ll.prepare.Chain(ll.prepare.ZScore(), ll.KNearestNeighbors(k))`.",
            Hint(
                "`ll.validation.cross_validate(model, X_train, y_train, folds).accuracy.mean()`.",
                "neighbours",
                "validation",
            ),
            Hint("`model.fit(X_train, y_train).score(X_test, y_test)`, for the winner.", "test"),
        ],
        worked=(
            f"The means are {', '.join(f'{mean:.3f} for {k}' for k, mean in means.items())}. So "
            f"we choose {best}, and refitted it scores {test:.3f} on the test set."
        ),
    )


def what_to_report() -> Choice:
    return Choice(
        question=(
            "You cross-validate 500 settings. Their mean accuracies average 0.80, and the best is "
            "0.91. Refitted, that setting scores 0.85 on test rows that you had not touched. "
            "Which is your estimate for new rows?"
        ),
        options={
            "0.91, since it is a mean of several folds.": (
                "It is also the highest of 500 noisy numbers, and was picked partly for its luck."
            ),
            "0.80, since it uses all the settings.": (
                "That describes a setting picked at random, and not the one that you will use."
            ),
            "0.85, since those rows played no part in any choice.": (
                "It is noisy, as any holdout is, but nothing has pushed it upwards."
            ),
            "The highest test score among the ten best settings.": (
                "Choosing by the test rows makes them validation rows, and leaves you no test."
            ),
        },
        answer="c",
        hints=["For each number, ask whether the rows behind it helped to make a choice."],
    )


def order_of_work() -> Choice:
    return Choice(
        question=(
            "You will standardise the features, keep the ten most relevant, and fit k-NN. You want "
            "an honest estimate of its accuracy, and one model to use. Which plan gives both?"
        ),
        options={
            "Select on all the rows, cross-validate the rest, and refit on all the rows.": (
                "The selection has seen the labels of every test fold, so the estimate is too high."
            ),
            "Standardise all the rows, cross-validate the rest, and refit on all the rows.": (
                "The test folds have helped to set each mean and standard deviation. That leak is "
                "usually small, but every step that learns belongs inside the folds."
            ),
            "Cross-validate all three steps as a pipeline, and keep the best fold's model.": (
                "The best fold may just have had the easiest rows, and its model has not learnt "
                "from them. Cross-validation judges the method, not one fitted model."
            ),
            "Cross-validate all three steps as a pipeline, and refit it on all the rows.": (
                "No step sees its test fold, and the final model learns from every row."
            ),
        },
        answer="d",
        hints=["Which steps learn from the data? And what are the folds' own models for?"],
    )
