"""The log-likelihood of logistic regression with K classes, which uses softmax."""

from functools import cached_property

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import softmax

from lecture_lib.inputs import Floats
from lecture_lib.models.likelihood import Likelihood
from lecture_lib.models.linear import FLAT, unit_scale


class SoftmaxLikelihood(Likelihood):
    """Now w, y, z and p have a column for each class, and l2 is one column.

    J and its gradient keep their formulas. Adding one vector to every class's weights changes no
    probability, so the weights are kept summing to zero over the classes.
    """

    @cached_property
    def p(self) -> Floats:
        return softmax(self.z, axis=1)

    @cached_property
    def log_p_true(self) -> Floats:
        with np.errstate(divide="ignore"):  # too long a step may round a probability to 0
            return np.log(self.p[self.y == 1])

    def curvature_times(self, s: Floats) -> Floats:
        """−H s: how much a small step s would lower the gradient."""
        dz = self.X @ s  # the change in the scores
        dp = self.p * (dz - np.vecdot(self.p, dz)[:, None])  # dp_c = p_c (dz_c − Σ p dz)
        return self.X.T @ dp + self.l2 * s

    @cached_property
    def newton_step(self) -> Floats:
        """The s for which −H s = ∇J.

        H has (K(d + 1))² entries, too many to write out. The method of conjugate gradients, `cg`,
        needs only its products with vectors. That is quickest if J curves equally in
        every direction, so we solve for u, where s = R u and R evens out the curvature.
        """
        D = (self.p * (1 - self.p)).mean(axis=1)  # of an average class
        R = whitening((self.X.T * D) @ self.X + np.diagflat(self.l2))

        def step(u: Floats) -> Floats:  # s = R u, where cg holds u as one flat vector
            return sum_to_zero(R @ u.reshape(-1, self.w.shape[1]))

        def curvature(u: Floats) -> Floats:  # Rᵀ(−H)R u
            return R.T @ sum_to_zero(self.curvature_times(step(u)))

        b = (R.T @ sum_to_zero(self.gradient)).ravel()  # Rᵀ∇J
        u, _ = cg(LinearOperator((b.size, b.size), curvature, dtype=float), b)  # curvature(u) = b
        return step(u)

    def is_singular(self) -> bool:
        return True  # raising every class's intercept alike changes nothing


def sum_to_zero(s: Floats) -> Floats:
    """The step that changes the probabilities as s does, and sums to zero over the classes."""
    return s - s.mean(axis=1, keepdims=True)


def whitening(A: Floats) -> Floats:
    """An R for which RᵀAR = I. It leaves out the directions in which A is flat."""
    S = unit_scale(A)
    curvatures, directions = np.linalg.eigh(S[:, None] * A * S)  # eigenvalues and eigenvectors
    curved = curvatures > FLAT * curvatures.max()
    return S[:, None] * directions[:, curved] / np.sqrt(curvatures[curved])
