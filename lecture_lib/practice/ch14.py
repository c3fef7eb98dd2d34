"""Exercises for chapter 14: gradient boosting and inspection."""

from typing import Any

import numpy as np
from scipy.special import expit as sigmoid

from lecture_lib import datasets, validation
from lecture_lib.models.gradient_boosting import GradientBoosting
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table


def _squared_error(y: Any) -> float:
    return float(((y - y.mean()) ** 2).sum())


def regression_stump(seed: int = 0) -> Problem:
    """The best split of five numbers by squared error, and what it leaves for the next tree."""
    rng = np.random.default_rng(seed)
    while True:
        y = rng.choice(np.arange(1, 20), 5, replace=False)
        errors = [_squared_error(y[:cut]) + _squared_error(y[cut:]) for cut in range(1, 5)]
        cut = int(np.argmin(errors)) + 1
        left, right = y[:cut], y[cut:]
        if cut in (2, 3) and np.diff(np.sort(errors))[0] > 2 and right.mean() != y[-1]:
            break
    best, residual = errors[cut - 1], float(y[-1] - right.mean())
    tried = markdown_table(
        ["threshold", "left mean", "right mean", "squared error"],
        [
            [c + 0.5, f"{y[:c].mean():.2f}", f"{y[c:].mean():.2f}", f"{errors[c - 1]:.2f}"]
            for c in range(1, 5)
        ],
    )
    return Problem(
        question=(
            "A regression tree with one split is fitted to these examples by squared error.\n\n"
            f"{markdown_table(['x', *range(1, 6)], [['y', *y]])}\n\n"
            "Find the best threshold, midway between two values of x (`threshold`), the sum of "
            "squared errors after that split (`error`), and the residual that the tree leaves for "
            "the example with x = 5 (`residual`)."
        ),
        parts={
            "threshold": Part(
                cut + 0.5,
                {
                    f"That split leaves a squared error of {errors[c - 1]:.2f}. Another leaves "
                    "less.": c + 0.5
                    for c in range(1, 5)
                    if c != cut
                }
                | {
                    f"{x} is a value of x. A threshold lies midway between two values.": x
                    for x in range(1, 6)
                },
            ),
            "error": Part(
                best,
                {
                    "That is the squared error before the split.": _squared_error(y),
                    "That is the gain: how much the split lowers the error.": _squared_error(y)
                    - best,
                    "That is the mean of the squared errors. Give their sum.": best / 5,
                },
            ),
            "residual": Part(
                residual,
                {
                    "A residual is y minus the prediction, in that order.": -residual,
                    "Subtract the mean of the example's leaf, not of all five.": y[-1] - y.mean(),
                },
            ),
        },
        hints=[
            Hint("Try all four thresholds. Each leaf predicts the mean of its y.", "threshold"),
            Hint(
                "Square each y minus the mean of its leaf, and add all five.", "threshold", "error"
            ),
            Hint("The example with x = 5 is in the right-hand leaf.", "residual"),
        ],
        worked=(
            f"{tried}\n\nThe threshold {cut + 0.5} is best. Its leaves predict {left.mean():.4g} "
            f"and {right.mean():.4g}, and the squared error is {_squared_error(left):.4g} + "
            f"{_squared_error(right):.4g} = {best:.4g}. The last residual is {y[-1]} − "
            f"{right.mean():.4g} = {residual:.4g}."
        ),
        minutes=9,
    )


def boosting_round(seed: int = 0) -> Problem:
    """One leaf of gradient boosting: its residuals, its value, and a new probability."""
    rng = np.random.default_rng(seed)
    while True:
        p, y = rng.choice(np.arange(2, 9), 3, replace=False) / 10, rng.permutation(3) < 2
        y = (y ^ (rng.random() < 0.5)).astype(int)
        if abs((y - p).sum()) > 0.35 and p[0] != 0.5:
            break
    eta, r, h = float(rng.choice([0.3, 0.4, 0.5, 0.6])), y - p, p * (1 - p)
    value, z = float(r.sum() / h.sum()), float(np.log(p[0] / (1 - p[0])))
    new = float(sigmoid(z + eta * value))
    table = markdown_table(["example", 1, 2, 3], [["label y", *y], ["probability p", *p]])
    return Problem(
        question=(
            "In a round of gradient boosting on the log loss, three examples share a leaf of the "
            f"new tree. So far, the model gives them these probabilities of class 1.\n\n{table}\n\n"
            "Find the sum of their residuals (`total`), and the leaf's value by Newton's step, "
            f"before shrinkage (`value`). The learning rate is {eta}. Find the probability of "
            "class 1 for example 1 after this round (`probability`)."
        ),
        parts={
            "total": Part(float(r.sum()), {"A residual is y − p, in that order.": -r.sum()}),
            "value": Part(
                value,
                {
                    "That is the mean residual. Newton's step divides by Σ p(1 − p).": r.mean(),
                    "That includes the learning rate. Give the value before it.": eta * value,
                },
            ),
            "probability": Part(
                new,
                {
                    "The step is added to the log-odds, not to the probability.": p[0]
                    + eta * value,
                    "Multiply the leaf's value by the learning rate.": sigmoid(z + value),
                    "That is the new score z. Apply the sigmoid to it.": z + eta * value,
                    "Add the step to the example's present score, not to 0.": sigmoid(eta * value),
                },
                form="proportion",
            ),
        },
        follows={
            "value": lambda total: total / h.sum(),
            "probability": lambda value: sigmoid(z + eta * value),
        },
        hints=[
            Hint("Each residual is y − p.", "total"),
            Hint("The leaf's value is Σ r / Σ p(1 − p), over its three examples.", "value"),
            Hint("Find z = ln(p / (1 − p)), add η × the value, and apply σ.", "probability"),
        ],
        worked=(
            f"The residuals are {', '.join(f'{v:.1f}' for v in r)}, and their sum is {r.sum():.1f}."
            f"\n\nΣ p(1 − p) = {' + '.join(f'{v:.2f}' for v in h)} = {h.sum():.2f}, so the value "
            f"is {r.sum():.1f}/{h.sum():.2f} = {value:.4f}.\n\nExample 1 has z = ln({p[0]}/"
            f"{1 - p[0]:.1f}) = {z:.4f}. Its new score is {z:.4f} + {eta} × ({value:.4f}) = "
            f"{z + eta * value:.4f}, and σ of that is {new:.4f}."
        ),
    )


def shuffled_features(seed: int = 0) -> Problem:
    """Permutation importance from counts of correct predictions."""
    rng = np.random.default_rng(seed)
    n, intact = 200, int(rng.integers(160, 190))
    losses = np.array([rng.integers(25, 45, 3), rng.integers(4, 16, 3)])[rng.permutation(2)]
    counts, names = intact - losses, ["age", "income"]
    importance = losses.mean(axis=1) / n

    def part(j: int) -> Part:
        mistakes = {
            "That is the accuracy after shuffling. Importance is how far it fell.": (
                counts[j].mean() / n
            ),
            "Take the mean over the three shuffles, not their sum.": 3 * importance[j],
            f"That is a number of examples. Divide it by {n}.": losses[j].mean(),
            "Subtract the accuracy after shuffling from the accuracy before.": -importance[j],
        }
        return Part(float(importance[j]), mistakes, form="proportion")

    table = markdown_table(
        ["shuffled feature", "shuffle 1", "shuffle 2", "shuffle 3"],
        [[name, *row] for name, row in zip(names, counts)],
    )
    return Problem(
        question=(
            f"A model classifies {intact} of {n} validation examples correctly. The table gives "
            f"the number that are correct after one feature is shuffled.\n\n{table}\n\nFind the "
            "permutation importance, in accuracy, of age (`age`) and of income (`income`)."
        ),
        parts={name: part(j) for j, name in enumerate(names)},
        hints=[
            "Importance is the accuracy before shuffling, minus the mean accuracy after it.",
            f"The accuracy before shuffling is {intact}/{n}.",
        ],
        worked="\n\n".join(
            f"For {name}, the mean number correct is {row.mean():.2f}, so the importance is "
            f"({intact} − {row.mean():.2f})/{n} = {value:.4g}."
            for name, row, value in zip(names, counts, importance)
        ),
    )


def next_tree() -> Choice:
    """What each new tree of gradient boosting is fitted to."""
    return Choice(
        question="In gradient boosting on the log loss, what is each new tree fitted to predict?",
        options={
            "The labels of a new bootstrap sample.": (
                "That is bagging, in which no tree depends on the others."
            ),
            "The label minus the probability from the last tree alone.": (
                "The last tree is only one correction. The residual is that of the whole sum."
            ),
            "The label minus the probability from all the trees so far.": (
                "That residual is the negative gradient of the log loss with respect to the score."
            ),
            "The labels of only the examples that are misclassified so far.": (
                "Every example has a residual, even one that is classified correctly."
            ),
        },
        answer="c",
        hints=["What is the derivative of the log loss with respect to the score z?"],
    )


def smaller_steps() -> Choice:
    """How the learning rate and the number of rounds trade off."""
    return Choice(
        question=(
            "With a learning rate of 0.2, a boosted model's validation loss is lowest at round "
            "100. The learning rate is changed to 0.05. Where do you expect the lowest loss now?"
        ),
        options={
            "Near round 400.": (
                "Each step is a quarter as long, so about four times as many are needed."
            ),
            "Near round 25.": "Shorter steps reach the same fit later, not sooner.",
            "Still near round 100.": "After 100 short steps, the model has moved much less far.",
            "Nowhere: the loss now falls for ever.": (
                "Shrinkage delays overfitting, but enough rounds still fit the noise."
            ),
        },
        answer="a",
        hints=["The learning rate multiplies every tree's contribution to the score."],
    )


def read_a_learning_curve() -> Choice:
    """What to do when both learning curves have met at a poor score."""
    return Choice(
        question=(
            "With 2,000 training examples, a boosted model's training accuracy is 81% and its "
            "validation accuracy is 80%. With 4,000, neither changes. Other models reach 90% on "
            "this task. What is most likely to improve this one?"
        ),
        options={
            "Collecting twice as many examples again.": (
                "The curves have met and are flat. More examples only close a gap between them."
            ),
            "Making its regularisation stronger.": (
                "That lowers its capacity, and it already cannot fit its training set."
            ),
            "Stopping its training earlier.": (
                "That is a remedy for overfitting, and there is no gap."
            ),
            "Making its trees deeper.": (
                "It underfits: both scores are low, so it needs more capacity."
            ),
        },
        answer="d",
        hints=["Is there a gap between the two scores? Is the training score itself good?"],
    )


def two_copies() -> Choice:
    """What a low permutation importance does and does not show."""
    return Choice(
        question=(
            "A random forest uses a person's height in centimetres, their height in inches, and "
            "ten other features. On a validation set, each height has a small permutation "
            "importance. What follows?"
        ),
        options={
            "Both can be removed together, with little loss of accuracy.": (
                "Each was shuffled while the other was intact. Removing both was never tested."
            ),
            "Height may still matter, since each copy covers for the other.": (
                "The trees share their splits between the two. Shuffle both together to find out."
            ),
            "A person's height does not affect their class in the real world.": (
                "Importance describes what one model uses. It says nothing about causes."
            ),
            "The forest has overfitted, by memorising the training heights.": (
                "That would show as high importance on the training set, which was not measured."
            ),
        },
        answer="b",
        hints=["What does the forest still know about height when one of the two is shuffled?"],
    )


def stop_early() -> Experiment:
    """Find the best round of boosting on a validation set."""
    X_train, X_valid, y_train, y_valid = validation.split(*datasets.load("titanic"))
    model = GradientBoosting(100, 0.5).fit(X_train, y_train)

    def losses(X: Any, y: Any) -> Any:
        staged = model.staged_predict_proba(X)
        return np.array([-np.log(np.where(y == "yes", p[:, 1], p[:, 0])).mean() for p in staged])

    valid, train = losses(X_valid, y_valid), losses(X_train, y_train)
    best = int(valid.argmin()) + 1
    on_training = "That comes from the training set, whose loss keeps falling."
    return Experiment(
        question=(
            'Split `ll.datasets.load("titanic")` with `ll.validation.split`, and use the second '
            "part "
            "as a validation set. Fit `ll.GradientBoosting(n_models=100, learning_rate=0.5)` to "
            "the first part. Counting from 1, after which round is the validation log loss lowest "
            "(`best_round`)? What is it then (`lowest`), and after the last round (`last`)?"
        ),
        parts={
            "best_round": Part(
                best,
                {"`argmin` counts from 0. Add 1.": best - 1, on_training: int(train.argmin()) + 1},
            ),
            "lowest": Part(float(valid.min()), {on_training: train.min()}),
            "last": Part(float(valid[-1]), {on_training: train[-1]}),
        },
        hints=[
            "`model.staged_predict_proba(X_valid)` gives the probabilities after each round.",
            'Their second column is for `"yes"`. Use `log_loss(y_valid == "yes", p[:, 1])`.',
        ],
        worked=(
            "```python\nX, X_valid, y, y_valid = "
            'll.validation.split(*ll.datasets.load("titanic"))\n'
            "model = ll.GradientBoosting(n_models=100, learning_rate=0.5).fit(X, y)\n"
            "staged = model.staged_predict_proba(X_valid)\n"
            'losses = [log_loss(y_valid == "yes", p[:, 1]) for p in staged]\n'
            "print(np.argmin(losses) + 1, min(losses), losses[-1])\n```\n\n"
            f"The loss is lowest, {valid.min():.4f}, after round {best}, and ends at "
            f"{valid[-1]:.4f}. With three features there is little to learn, so most of the rounds "
            "fit noise."
        ),
    )


def learner(X: Any, y: Any, X_new: Any) -> Any:
    z, z_new = np.zeros(len(X)), np.zeros(len(X_new))
    for _ in range(10):
        p = 1 / (1 + np.exp(-z))
        r, h, best = y - p, p * (1 - p), -1
        for j in range(X.shape[1]):
            values = np.unique(X[:, j])
            for threshold in (values[:-1] + values[1:]) / 2:
                sides = [X[:, j] <= threshold, X[:, j] > threshold]
                merit = sum(r[side].sum() ** 2 / (h[side].sum() + 1) for side in sides)
                if merit > best:
                    best, feature, cut = merit, j, threshold
                    left, right = (r[side].sum() / (h[side].sum() + 1) for side in sides)
        z += np.where(X[:, feature] <= cut, left, right)
        z_new += np.where(X_new[:, feature] <= cut, left, right)
    return (z_new > 0).astype(int)


def _boost(
    X: Any, y: Any, X_new: Any, in_split: float = 1, in_leaf: float = 1, update: bool = True
) -> tuple[Any, float]:
    """The learner's classes, with any mistakes, and how near it came to a tie of any kind."""
    cuts = [(j, v + 1) for j in range(2) for v in np.unique(X[:, j])[:-1]]  # X is 0, 2, 4, …
    left, left_new = (np.array([points[:, j] <= t for j, t in cuts]) for points in (X, X_new))
    z, z_new, leads = np.zeros(len(X)), np.zeros(len(X_new)), []
    for _ in range(10):
        p = sigmoid(z)
        G, H = (np.array([left @ v, ~left @ v]) for v in (y - p, p * (1 - p)))
        merit = (G**2 / (H + in_split)).sum(axis=0)
        second, q = merit.argsort()[-2:]
        values = G[:, q] / (H[:, q] + in_leaf)
        z, z_new = z + update * np.where(left[q], *values), z_new + np.where(left_new[q], *values)
        leads.append(merit[q] - merit[second])
    return (z_new > 0).astype(int), min(*leads, *np.abs(z_new))


def _points(rng: np.random.Generator) -> tuple[Any, ...]:
    while True:  # until no tie could make two correct learners differ
        n = int(rng.integers(9, 16))
        X = 2 * np.column_stack([rng.permutation(n), rng.permutation(n)])
        y, X_new = rng.permutation(n) % 2, 2 * rng.integers(n, size=(20, 2))
        if _boost(X, y, X_new)[1] > 1e-6:
            return X, y, X_new


def regularised_boosting() -> Code:
    """Write a whole boosting learner with XGBoost's regularised splits and leaves."""
    return Code(
        question=(
            "Write `learner(X, y, X_new)`, which boosts stumps in XGBoost's way, with $\\lambda = "
            "1$. The labels are 0 and 1. Start every score at 0, and run 10 rounds with a learning "
            "rate of 1.\n\nIn a leaf, let $G = \\sum (y - p)$ and $H = \\sum p(1 - p)$. Of all the "
            "features and midpoints, choose the split with the largest sum of $G^2 / (H + "
            "\\lambda)$ over its two leaves. A leaf's value is $G / (H + \\lambda)$.\n\nReturn 1 "
            "for each example of `X_new` whose score is above 0, and 0 for the others."
        ),
        reference=learner,
        inputs=_points,
        mistakes={
            "λ is missing from the leaves' values.": (
                lambda X, y, new: _boost(X, y, new, in_leaf=0)[0]
            ),
            "λ is missing from the choice of split.": (
                lambda X, y, new: _boost(X, y, new, in_split=0)[0]
            ),
            "Every round fits the same stump. Update the training scores, and then p.": (
                lambda X, y, new: _boost(X, y, new, update=False)[0]
            ),
        },
        hints=[
            "Keep two arrays of scores, for `X` and for `X_new`. Add each stump to both.",
            "In each round, compute `r = y - p` and `h = p * (1 - p)`. For a mask `left`, "
            "$G$ is `r[left].sum()` and $H$ is `h[left].sum()`.",
        ],
        worked=(
            "λ matters most in a leaf with a small $H$: one with few examples, or with examples "
            "that the model is already sure of. There it shortens a step that would rest on little "
            "evidence."
        ),
    )


def inspect_in_sklearn() -> Experiment:
    """Permutation importance in scikit-learn, on the correct set."""
    from sklearn import ensemble, inspection, model_selection

    X, y = datasets.load("abalone")
    X = X[["length", "shucked_weight", "shell_weight"]]
    X_train, X_test, y_train, y_test = model_selection.train_test_split(
        X, y, stratify=y, random_state=0
    )
    model = ensemble.GradientBoostingClassifier(n_estimators=50, random_state=0).fit(
        X_train, y_train
    )

    def measured(X: Any, y: Any, scoring: str = "roc_auc") -> Any:
        found = inspection.permutation_importance(model, X, y, scoring=scoring, random_state=0)
        return found.importances_mean

    right = measured(X_test, y_test)
    wrong = {
        "That is measured on the training set. Use the test set.": measured(X_train, y_train),
        "That is the fall in accuracy. Pass `scoring`.": measured(X_test, y_test, "accuracy"),
        "That is `feature_importances_`, the impurity importance.": model.feature_importances_,
    }
    return Experiment(
        question=(
            'Read the table `"abalone"` with pandas. Take the features `length`, `shucked_weight` '
            "and `shell_weight`, in that order, and the label `age`. Split them with "
            "`train_test_split(X, y, stratify=y, random_state=0)`, and fit "
            "`GradientBoostingClassifier(n_estimators=50, random_state=0)`.\n\nWith "
            '`permutation_importance`, `scoring="roc_auc"` and `random_state=0`, find how much the '
            "model relies on the `shell` weight and on the `shucked` weight for new examples."
        ),
        parts={
            name: Part(float(right[j]), {cause: float(v[j]) for cause, v in wrong.items()})
            for name, j in [("shell", 2), ("shucked", 1)]
        },
        hints=[
            "`inspection.permutation_importance(model, X_test, y_test, …)` takes a fitted model.",
            "The result's `importances_mean` has one value for each column, in order.",
        ],
        worked=(
            '```python\ntable = pd.read_csv(ll.datasets.path("abalone"))\n'
            'X, y = table[["length", "shucked_weight", "shell_weight"]], table["age"]\n'
            "parts = model_selection.train_test_split(X, y, stratify=y, random_state=0)\n"
            "X, X_test, y, y_test = parts\n"
            "model = ensemble.GradientBoostingClassifier(n_estimators=50, random_state=0).fit(X, "
            "y)\n"
            "found = inspection.permutation_importance(\n"
            '    model, X_test, y_test, scoring="roc_auc", random_state=0\n)\n'
            "print(found.importances_mean)\n```\n\n"
            f"Shuffling the shell weight lowers the AUC by {right[2]:.4f}, and shuffling the "
            f"shucked weight by {right[1]:.4f}. Accuracy would hide this, since only 6% of the "
            "examples are old."
        ),
    )


def derive_the_step() -> Explanation:
    """Derive the residual and the leaf's value from the log loss."""
    return Explanation(
        question=(
            "An example has the label $y \\in \\{0, 1\\}$, the score $z$ and the probability "
            "$p = \\sigma(z)$. Show that the negative gradient of its log loss with respect to $z$ "
            "is $y - p$. Then derive Newton's step for a value $v$ that is added to the score of "
            "every example in a leaf. Why is only part of that step taken?"
        ),
        hints=[
            "Use the chain rule, with $dp/dz = p(1 - p)$.",
            "Newton's step is minus the first derivative over the second, both taken at $v = 0$.",
        ],
        worked=(
            "The loss is $L = -y \\ln p - (1 - y) \\ln(1 - p)$, so $dL/dp = (p - y) / (p(1 - p))$. "
            "Multiplying by $dp/dz = p(1 - p)$ gives $dL/dz = p - y$, whose negative is $y - "
            "p$.\n\n"
            "Differentiating again gives $d^2L/dz^2 = p(1 - p)$. The leaf's loss is "
            "$\\sum_i L(z_i + v)$, so at $v = 0$ its derivatives are $-\\sum_i (y_i - p_i)$ and "
            "$\\sum_i p_i(1 - p_i)$. Newton's step is $v = \\sum_i (y_i - p_i) / \\sum_i p_i(1 - "
            "p_i)$.\n\nThe tree was fitted to one noisy training set, so part of its step is "
            "noise. A short step lets the later trees correct it."
        ),
        points=[
            "The chain rule, with $dp/dz = p(1 - p)$, gives $dL/dz = p - y$.",
            "The second derivative is $p(1 - p)$.",
            "Both derivatives are summed over the leaf, so $v = \\sum (y - p) / \\sum p(1 - p)$.",
            "Shrinkage regularises: no single tree's noise has much effect.",
        ],
    )
