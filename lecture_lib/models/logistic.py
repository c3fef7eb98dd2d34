"""Logistic regression: maximise the log-likelihood, by Newton's method or gradient ascent."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from lecture_lib.inputs import Column, Floats, InputError, Table, check_choice, check_number
from lecture_lib.models.likelihood import Likelihood, sigmoid
from lecture_lib.models.linear import LinearClassifier, centre, uncentre, with_ones
from lecture_lib.models.softmax import SoftmaxLikelihood

SETTLED = 1e-4  # a Newton step that moves the scores less than this is the last one needed
SEPARABLE = (
    "The classes are separable, wholly or in part, so the likelihood has no maximum and the "
    "weights would grow for ever. They were stopped early, and the probabilities are too sure. "
    "Add a penalty, as in LogisticRegression(l2=1)."
)
UNFINISHED = (
    "LogisticRegression had not converged after {} steps. Standardise the columns with "
    "prepare.ZScore(), or raise max_iterations. For gradient ascent, try another learning_rate."
)

Move = tuple[Likelihood, str, int]  # where a step leads, its kind, and how often it was halved


class ConvergenceWarning(UserWarning):
    """Logistic regression stopped short of a maximum. The model can still predict.

    Either the classes are separable, wholly or in part, or the steps ran out. Gradient ascent names
    only complete separation. With softmax, a very faint partial separation can go unreported.

    Example:
        >>> import warnings
        >>> with warnings.catch_warnings(action="ignore", category=ll.ConvergenceWarning):
        ...     model = ll.LogisticRegression().fit([[-3], [-1], [1], [3]], [0, 0, 1, 1])
        >>> model.converged_
        False
    """


class LogisticStep(NamedTuple):
    iteration: int
    w: Floats  # the weights after the step, shaped as `weights_`
    J: float  # the log-likelihood there, less any penalty
    kind: str  # "start", "newton" or "gradient"
    halvings: int  # how often the step was halved before J rose


@dataclass(eq=False)
class LogisticRegression(LinearClassifier):
    """Reads σ(wᵀx) as a probability, and finds the w that maximises J − (λ/2)‖w‖².

    J is the log-likelihood. K classes use softmax, with weights that sum to zero over the classes.
    If the classes are separable or the steps run out, it gives a `ConvergenceWarning`.

    Args:
        solver: `"newton"` for Newton's method, or `"gradient"` for gradient ascent.
        learning_rate: η of gradient ascent, on the gradient summed over the rows.
            None takes one that cannot overshoot.
        l2: λ, the strength of L2 regularisation: 1 / scikit-learn's `C`. w₀ is not penalised.
        max_iterations: The most steps. None allows 100 of Newton's, or 5,000 gradient steps.
        when_singular: If the Hessian has no inverse, `"minimum_norm"` takes the shortest of
            Newton's steps. `"gradient"` takes a gradient step, to show how that crawls.

    Attributes:
        weights_: The intercept w₀ and then w₁ … w_d; a row a class if there are more than two.
        converged_: Whether it reached the maximum.
        n_iterations_: How many steps it took.

    Example:
        >>> X, y = ll.datasets.load("challenger")
        >>> model = ll.LogisticRegression().fit(X[["temperature_f"]], y)
        >>> model.weights_.round(2).tolist()
        [15.04, -0.23]
        >>> model.predict_proba([[70]]).round(2).tolist()
        [[0.77, 0.23]]
    """

    solver: str = "newton"
    learning_rate: float | None = None
    l2: float = 0.0
    max_iterations: int | None = None
    when_singular: str = "minimum_norm"

    def fit(self, X: Table, y: Column) -> Self:
        for _ in self.steps(X, y):  # the training happens in steps: run it to its end
            pass
        return self

    def predict_proba(self, X: Table) -> Floats:
        """(n, K): the probability of each of `classes_`."""
        z = self.decision_function(X)
        if z.ndim == 1:  # two classes: 1 − p = σ(−z), and p = σ(z)
            return np.column_stack([sigmoid(-z), sigmoid(z)])
        return softmax(z, axis=1)

    def steps(self, X: Table, y: Column) -> Iterator[LogisticStep]:
        """w = 0 and then each step, as `(iteration, w, J, kind, halvings)`.

        The model holds the weights last yielded.
        """
        self._check_settings()
        X, y = self._read_targets(X, y)
        if self.solver == "newton":
            X, means = centre(X)  # for accuracy: it leaves Newton's path as it is
            max_iterations = self.max_iterations or 100
        else:
            means = np.zeros(X.shape[1])  # centring would change the path of gradient ascent
            max_iterations = self.max_iterations or 5000
        here = at_zero(with_ones(X), y, self.l2)
        if self.solver == "gradient":
            eta = self.learning_rate or safe_learning_rate(here)
        self.weights_, self.n_iterations_, self.converged_ = here.w.T.copy(), 0, False
        yield LogisticStep(0, self.weights_.copy(), here.J, "start", 0)

        for iteration in range(1, max_iterations + 1):
            before = here
            if self.solver == "gradient":
                here, kind, halvings = gradient_move(here, eta)
            elif self.when_singular == "gradient" and here.is_singular():
                here, kind, halvings = gradient_move(here, safe_learning_rate(here))
            else:
                here, kind, halvings = newton_move(here)
            self.weights_, self.n_iterations_ = uncentre(here.w, means).T, iteration
            self.converged_ = has_converged(before, here)
            yield LogisticStep(iteration, self.weights_.copy(), here.J, kind, halvings)
            if self.converged_:
                return
            if kind == "newton" and not self.l2 and is_diverging(before, here):
                warnings.warn(SEPARABLE, ConvergenceWarning, stacklevel=3)
                return

        every_row_is_right = here.log_p_true.min() > np.log(0.5)
        message = SEPARABLE if every_row_is_right and not self.l2 else UNFINISHED.format(iteration)
        warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def _check_settings(self) -> None:
        check_choice("solver", self.solver, ["newton", "gradient"])
        check_choice("when_singular", self.when_singular, ["minimum_norm", "gradient"])
        check_number("l2", self.l2, 0)
        if self.learning_rate is not None:
            check_number("learning_rate", self.learning_rate, 1e-30, 1e30)
        if self.max_iterations is not None:
            check_number("max_iterations", self.max_iterations, 1, whole=True)


def at_zero(X: Floats, y: Floats, l2: float) -> Likelihood:
    """The log-likelihood at w = 0: by the sigmoid for two classes, or by softmax for K."""
    penalties = np.full(X.shape[1], float(l2))
    penalties[0] = 0  # the intercept is not penalised
    if y.ndim == 1:
        return Likelihood(X, y, np.zeros(X.shape[1]), penalties)
    return SoftmaxLikelihood(X, y, np.zeros((X.shape[1], y.shape[1])), penalties[:, None])


def newton_move(here: Likelihood) -> Move:
    """Newton's step, halved until J rises; failing that, a step up the gradient."""
    for halvings in range(30):
        there = here.after(here.newton_step / 2**halvings)
        if there.J > here.J:
            return there, "newton", halvings
        if halvings == 0 and movement(here, there) < SETTLED:  # at the maximum, J cannot rise
            return there, "newton", 0
    return gradient_move(here, safe_learning_rate(here))


def gradient_move(here: Likelihood, eta: float) -> Move:
    """w ← w + η∇J"""
    there = here.after(eta * here.gradient)
    if np.abs(there.w).max() > 1e100:
        raise InputError("The weights grew without limit. Lower learning_rate.")
    return there, "gradient", 0


def safe_learning_rate(here: Likelihood) -> float:
    """One over the most that J can curve, with which a gradient step cannot overshoot.

    The curvature is XᵀDX + λI, and `norm(X, 2)` squared is the largest eigenvalue of XᵀX.
    """
    largest_D = 1 / 4 if here.y.ndim == 1 else 1 / 2  # p(1 − p) ≤ ¼; softmax can reach twice that
    return float(1 / (largest_D * np.linalg.norm(here.X, 2) ** 2 + here.l2.max()))


def movement(before: Likelihood, after: Likelihood) -> float:
    """The largest change in a score, relative to 1 + |z|. The columns' units do not affect it."""
    return float((np.abs(after.z - before.z) / (1 + np.abs(after.z))).max())


def has_converged(before: Likelihood, after: Likelihood) -> bool:
    """Whether the step taken and Newton's full step are both short. A small η is not enough."""
    return (
        movement(before, after) < SETTLED
        and movement(before, before.after(before.newton_step)) < SETTLED
    )


def is_diverging(before: Likelihood, after: Likelihood) -> bool:
    """The signs of separable classes: J is nearly 0, or stays level while the scores grow."""
    gain = after.J - before.J
    stalled = gain < 1e-10 * abs(after.J)
    return after.J > -1e-3 or (stalled and movement(before, after) > 100 * SETTLED)
