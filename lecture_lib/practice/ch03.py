"""Exercises for chapter 03: logistic regression and Newton's method."""

from typing import Any

import numpy as np
from scipy.special import expit

from lecture_lib import datasets
from lecture_lib.inputs import Floats
from lecture_lib.models.likelihood import Likelihood
from lecture_lib.models.linear import with_ones
from lecture_lib.models.logistic import LogisticRegression
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table

BASE_10 = "That logarithm is to base 10. Use the natural one: ln, or `np.log`."
BASE_2 = "That logarithm is to base 2. Use the natural one: ln, or `np.log`."
A_MEAN = "Some books average over the rows. Here $J$ is their sum."
THE_LOSS = "That is the loss $-J$, which many books minimise. Here $J$ itself is maximised."
RESIDUAL = "That has $p - y$, as in books that minimise the loss $-J$. For $J$ it is $y - p$."


def _three_rows(rng: np.random.Generator) -> tuple[Floats, Floats, str]:
    """x, y, and their table. The middle row is the odd one out, so no threshold separates them."""
    x = np.sort(rng.choice([-3, -2, -1, 1, 2, 3, 4], 3, replace=False))
    y = (np.array([0, 1, 0]) + rng.integers(2)) % 2
    return x.astype(float), y.astype(float), markdown_table(["$x$", *x], [["$y$", *y]])


def _written(values: Floats) -> str:
    return f"({', '.join(f'{value:.4g}' for value in values.round(4) + 0.0)})"


def one_gradient_step(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    x, y, table = _three_rows(rng)
    w = np.array([rng.choice([-1, -0.5, 0.5, 1]), rng.choice([-0.6, -0.4, -0.2, 0.2, 0.4, 0.6])])
    rate, here = rng.choice([0.1, 0.2, 0.5]), Likelihood(with_ones(x[:, None]), y, w, np.zeros(2))
    p, gradient = here.p, here.gradient
    return Problem(
        question=f"A logistic model has $(w_0, w_1) = {_written(w)}$ and these training rows.\n\n"
        f"{table}\n\nGive `p`, each row's probability of class 1; `J`, the log-likelihood; the "
        rf"`gradient` of $J$; and `w` after one step of gradient ascent with $\eta = {rate}$. "
        "Keep four decimals as you work.",
        parts={
            "p": Part(
                p.tolist(),
                {
                    "Those belong to class 0. Check the sign in the exponent.": (1 - p).tolist(),
                    "The intercept is part of the score.": expit(w[1] * x).tolist(),
                    "Those are the scores. Put each through the sigmoid.": here.z.tolist(),
                },
            ),
            "J": Part(
                here.J,
                {
                    BASE_10: here.J / np.log(10),
                    BASE_2: here.J / np.log(2),
                    THE_LOSS: -here.J,
                    A_MEAN: here.J / 3,
                    "A row labelled 0 needs the probability of class 0.": np.log(p).sum(),
                    "That is the likelihood. Take its logarithm.": np.exp(here.J),
                },
                0.02,
            ),
            "gradient": Part(
                gradient.tolist(),
                {
                    RESIDUAL: (-gradient).tolist(),
                    A_MEAN: (gradient / 3).tolist(),
                },
                0.005,
            ),
            "w": Part(
                (w + rate * gradient).tolist(),
                {
                    "That is descent, and $J$ is to rise.": (w - rate * gradient).tolist(),
                    "The learning rate is missing.": (w + gradient).tolist(),
                },
                0.003,
            ),
        },
        follows={
            "J": lambda p: np.log(np.where(y, p, 1 - p)).sum(),
            "gradient": lambda p: [(y - p).sum(), (y - p) @ x],
            "w": lambda gradient: w + rate * gradient,
        },
        hints=[
            Hint(r"Find each score $z = w_0 + w_1 x$, then $p = 1/(1 + e^{-z})$.", "p"),
            Hint(
                r"$J$ adds $\ln p$ for a row labelled 1, and $\ln(1 - p)$ for one labelled 0.", "J"
            ),
            Hint(
                r"The gradient is $\left(\sum (y_i - p_i), \sum (y_i - p_i) x_i\right)$.",
                "gradient",
            ),
            Hint(r"Add $\eta$ times the gradient to the old weights.", "w"),
        ],
        worked=f"The scores are ${_written(here.z)}$, so $p = {_written(p)}$. The rows' own labels "
        f"get ${_written(np.exp(here.log_p_true))}$, whose logarithms sum to $J = {here.J:.4f}$. "
        f"The errors $y - p$ are ${_written(y - p)}$. Summed as they are, and then times $x$, they "
        f"give the gradient ${_written(gradient)}$. Adding {rate} of it to the weights gives "
        f"${_written(w + rate * gradient)}$.",
    )


def one_newton_step(seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    x, y, table = _three_rows(rng)
    w = float(rng.choice([-0.5, -0.4, -0.3, -0.2, 0.2, 0.3, 0.4, 0.5]))
    here = Likelihood(x[:, None], y, np.array([w]), np.zeros(1))
    D, slope, bend = here.p * (1 - here.p), here.gradient.item(), here.hessian.item()
    return Problem(
        question=rf"The model $p = \sigma(wx)$ has one weight, now ${w}$, and no intercept."
        f"\n\n{table}\n\nGive the `first` and `second` derivatives of the log-likelihood $J$, and "
        "`w` after one full step of Newton's method. Keep four decimals as you work.",
        parts={
            "first": Part(
                slope,
                {
                    "Each error is multiplied by its $x$.": (y - here.p).sum(),
                    RESIDUAL: -slope,
                    A_MEAN: slope / 3,
                },
                0.005,
            ),
            "second": Part(
                bend,
                {
                    "The minus sign is lost. $J$ is a hill, so it curves downwards.": -bend,
                    A_MEAN: bend / 3,
                    "Differentiating twice brings out $x$ twice.": -D @ x,
                },
                0.01,
            ),
            "w": Part(
                w - slope / bend,
                {
                    "That steps away from the top of the parabola.": w + slope / bend,
                    "That is the step. Add it to the old weight.": -slope / bend,
                },
                0.003,
            ),
        },
        follows={"w": lambda first, second: w - first / second},
        hints=[
            Hint(r"Find the three probabilities. Then $J' = \sum (y_i - p_i) x_i$.", "first"),
            Hint(r"$J'' = -\sum p_i (1 - p_i) x_i^2$.", "second"),
            Hint("The new weight is $w - J'/J''$.", "w"),
        ],
        worked=f"$p = {_written(here.p)}$, so $J' = {slope:.4f}$. Next $p(1 - p) = {_written(D)}$, "
        f"so $J'' = {bend:.4f}$. The new weight is $w - J'/J'' = {w - slope / bend:.4f}$.",
    )


def _weights_and_rows(rng: np.random.Generator) -> tuple[Any, ...]:
    n = rng.integers(4, 7)  # always more rows than columns, so that a wrong shape shows
    X = with_ones(rng.normal(size=(n, rng.integers(1, 3))).round(2))
    return rng.integers(-9, 10, X.shape[1]) / 10, X, rng.permutation(n) % 2.0


def log_likelihood() -> Code:
    def log_likelihood(w: Floats, X: Floats, y: Floats) -> float:
        p = 1 / (1 + np.exp(-X @ w))
        return np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))

    return Code(
        question="Write `log_likelihood(w, X, y)`, which returns $J$. `X` already has its column "
        "of ones, and `y` holds 0s and 1s.",
        reference=log_likelihood,
        inputs=_weights_and_rows,
        mistakes={
            THE_LOSS: lambda w, X, y: -log_likelihood(w, X, y),
            A_MEAN: lambda w, X, y: log_likelihood(w, X, y) / len(y),
            "That is the log loss, $-J/n$, as scikit-learn reports it. Return $J$ itself.": (
                lambda w, X, y: -log_likelihood(w, X, y) / len(y)
            ),
            BASE_10: lambda w, X, y: log_likelihood(w, X, y) / np.log(10),
            BASE_2: lambda w, X, y: log_likelihood(w, X, y) / np.log(2),
            "That is a term for each row. Add them up with `np.sum`.": (
                lambda w, X, y: np.log(expit((2 * y - 1) * (X @ w)))
            ),
            "The rows labelled 0 count too.": lambda w, X, y: y @ np.log(expit(X @ w)),
            "Check the sign inside the sigmoid.": lambda w, X, y: log_likelihood(-w, X, y),
        },
        hints=[
            "`X @ w` gives every score at once, and `np.exp` and `np.log` work on whole arrays.",
            r"Each row adds $y \ln p + (1 - y) \ln(1 - p)$.",
        ],
        worked="One of the two terms is switched off in each row. (For scores beyond about 37, "
        "$1 - p$ rounds to 0. The library avoids that by taking the logarithm of the sigmoid "
        "in one step.)",
    )


def newton_step() -> Code:
    def newton_step(w: Floats, X: Floats, y: Floats) -> Floats:
        p = 1 / (1 + np.exp(-X @ w))
        D = np.diag(p * (1 - p))
        return w + np.linalg.solve(X.T @ D @ X, X.T @ (y - p))

    def not_inverted(w: Floats, X: Floats, y: Floats) -> Floats:
        p = expit(X @ w)
        return w + X.T @ np.diag(p * (1 - p)) @ X @ X.T @ (y - p)

    return Code(
        question="Write `newton_step(w, X, y)`, which returns the weights after one full step of "
        "Newton's method. Use `X` as it is, with any number of columns. `y` holds 0s and 1s.",
        reference=newton_step,
        inputs=_weights_and_rows,
        mistakes={
            "It steps downhill. The Hessian's minus sign has been used once too often, or not at "
            "all.": lambda w, X, y: 2 * w - newton_step(w, X, y),
            "That is the step alone. Return the new weights.": (
                lambda w, X, y: newton_step(w, X, y) - w
            ),
            "The gradient is multiplied by the Hessian. Use the Hessian's inverse.": not_inverted,
            "$D$ is missing from the Hessian.": (
                lambda w, X, y: w + np.linalg.solve(X.T @ X, X.T @ (y - expit(X @ w)))
            ),
            "A transpose is missing or misplaced. `X` is n × d and $D$ is n × n, so the products "
            "are `X @ w`, `X.T @ (y - p)` and `X.T @ D @ X`.": (
                lambda w, X, y: X @ np.eye(len(X)) @ X.T
            ),
            "`X.T` is d × n, so what follows it needs n rows. $D$ is n × n, not d × d: it has an "
            "entry for each row of `X`.": lambda w, X, y: X.T @ np.eye(len(w)) @ X,
            "That is a gradient step, which takes no account of the curvature.": (
                lambda w, X, y: w + X.T @ (y - expit(X @ w))
            ),
        },
        hints=[
            "You need `p`, the gradient, and the n × n matrix `np.diag(p * (1 - p))`.",
            r"`np.linalg.solve(A, b)` is $A^{-1}b$. Here $A = X^\top D X$ and $b = \nabla J$.",
        ],
        worked="With many rows, `(X.T * (p * (1 - p))) @ X` is the same matrix without building "
        "$D$, which is nearly all zeros.",
    )


def without_the_cold_flights() -> Experiment:
    from sklearn import linear_model  # slow to load, and no other exercise needs it

    X, y = datasets.load("challenger")
    X, warm = X[["temperature_f"]], X.temperature_f >= 65
    every, some = LogisticRegression().fit(X, y), LogisticRegression().fit(X[warm], y[warm])
    (w0, w1), slope = every.weights_.tolist(), some.coef_.item()
    risk, usual = (model.predict_proba([[31]])[0, 1] for model in (some, every))
    others: dict[str, Any] = {
        "scikit-learn's `LogisticRegression` regularises by default. Use `ll.LogisticRegression`, "
        "which does not.": linear_model.LogisticRegression(),
        "That model is regularised, as scikit-learn's is by default. Leave `l2` at 0.": (
            LogisticRegression(l2=1)
        ),
    }
    for model in others.values():
        model.fit(X[warm].to_numpy(), y[warm].to_numpy())
    return Experiment(
        question="Fit the Challenger flights on temperature alone, and find the temperature at "
        "which damage has `even_odds`. Then refit on only the flights at 65 °F or more. Give that "
        "model's `slope` $w_1$, and its probability of damage at 31 °F, `risk`, each to four "
        "decimals.",
        parts={
            "even_odds": Part(
                -w0 / w1,
                {"It is the probability that is 0.5, not the score.": (0.5 - w0) / w1},
                0.2,
            ),
            "slope": Part(
                slope,
                {"That model still has the cold flights.": w1}
                | {cause: model.coef_.item() for cause, model in others.items()},
            ),
            "risk": Part(
                risk,
                {
                    "That is the probability of no damage.": 1 - risk,
                    "That model still has the cold flights.": usual,
                }
                | {cause: model.predict_proba([[31]])[0, 1] for cause, model in others.items()},
                form="proportion",
            ),
        },
        hints=[
            Hint("The odds are even where $w_0 + w_1 x = 0$. `weights_` holds both.", "even_odds"),
            Hint("`warm = flights.temperature_f >= 65` picks the rows.", "slope", "risk"),
            Hint("The columns of `predict_proba` are in the order of `classes_`.", "risk"),
        ],
        worked=f"The odds are even at {w0:.3f}/{-w1:.4f} = {-w0 / w1:.1f} °F. On the "
        f"{warm.sum()} warm flights the slope is {slope:.5f}, and the risk at 31 °F is {risk:.4f}. "
        f"Nearly all the evidence lay in {(~warm).sum()} flights, and a model cannot warn you of "
        "conditions that it has never seen.",
    )


def growing_weights() -> Choice:
    return Choice(
        question="Your own Newton loop has every training row right. At each step the gradient "
        "gets smaller, yet the weights keep growing. What should you do?",
        options={
            "Stop, since a tiny gradient means that it has converged.": "The gradient fades as "
            "the probabilities near 0 and 1, but there is no top to arrive at.",
            "Run it for longer.": "Doubling these weights always raises J, so no number of steps "
            "will reach a maximum.",
            "Switch to gradient ascent.": "It would climb the same endless slope, more slowly.",
            "Add an L2 penalty.": "The rows are separable. A penalty makes large weights cost "
            "something, so that a maximum exists.",
        },
        answer="d",
        hints=["If every row is on the correct side, what does doubling the weights do to $J$?"],
    )
