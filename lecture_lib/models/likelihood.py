"""The log-likelihood J of logistic regression, with its gradient and its Hessian."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.special import expit as sigmoid
from scipy.special import log_expit as log_sigmoid

from lecture_lib.inputs import Floats
from lecture_lib.models.linear import solve_minimum_norm


@dataclass(eq=False)
class Likelihood:
    """The log-likelihood of two classes at one w.

    A `cached_property` is read without brackets, as in `here.J`, and is computed only once.
    """

    X: Floats  # (n, d + 1), with x₀ = 1
    y: Floats  # (n,), 0 or 1
    w: Floats  # (d + 1,)
    l2: Floats  # (d + 1,): λ for each weight, and 0 for the intercept

    def after(self, step: Floats) -> Self:
        """The log-likelihood of the same data at w + step."""
        return type(self)(self.X, self.y, self.w + step, self.l2)

    @cached_property
    def z(self) -> Floats:
        return self.X @ self.w

    @cached_property
    def p(self) -> Floats:
        return sigmoid(self.z)

    @cached_property
    def log_p_true(self) -> Floats:
        """ln p where y = 1, and ln(1 − p) where y = 0, since 1 − σ(z) = σ(−z)."""
        return log_sigmoid(np.where(self.y == 1, self.z, -self.z))

    @cached_property
    def J(self) -> float:
        """Σ ln P(y | x) − (λ/2) Σ w². Here J includes the L2 penalty."""
        return float(self.log_p_true.sum() - (self.l2 * self.w**2).sum() / 2)

    @cached_property
    def gradient(self) -> Floats:
        """∇J = Xᵀ(y − p) − λw"""
        return self.X.T @ (self.y - self.p) - self.l2 * self.w

    @cached_property
    def hessian(self) -> Floats:
        """H = −XᵀDX − λI"""
        D = self.p * (1 - self.p)  # only its diagonal, so Xᵀ * D is the product XᵀD
        return -((self.X.T * D) @ self.X) - np.diag(self.l2)

    @cached_property
    def newton_step(self) -> Floats:
        """s = −H⁻¹∇J, found by solving −H s = ∇J. If H is singular, the minimum-norm step."""
        return solve_minimum_norm(-self.hessian, self.gradient)

    def is_singular(self) -> bool:
        return bool(np.linalg.matrix_rank(self.hessian, hermitian=True) < len(self.w))
