"""The linear algebra of a Newton step: four ways to solve one system by factorising it.

A is the block of K for the points that may move. The unknowns are their moves d and the shift in b:

    (A + ridge) d + shift = residual   for each point that is not pinned,
    d = held                           for each point that is,
    Σd = total.

The ridge is a number added to each diagonal entry. It damps the step, and makes a singular A solvable.
"""

import numpy as np
from scipy.linalg.blas import dsbmv, dsymv
from scipy.linalg.lapack import dpbsv, dposv, dpotrs

from ..arrays import Array, Mask, Points, dense

# A ridge this many times larger holds a multiplier still, to the last digit.
PIN = 1e60
# The Woodbury identity loses digits in proportion to a condition number. Below this, the loss does no harm.
WELL_CONDITIONED = 1e4
# Up to this, iterative refinement wins the digits back.
ILL_CONDITIONED = 1e13


class StepFailed(Exception):
    """The ridge was too small for this step. The caller tries again with a larger one."""


class TooSlow(Exception):
    """An iterative solve would cost more than a factorisation."""


class System:
    """The equations above, solved by Cholesky factorisation. Only the upper triangle of A is read.

    BLAS and LAPACK store a matrix by columns. So they are handed Aᵀ, which needs no copy, and `lower=True`.
    """

    releasing_solves = 10  # a step releases pins only in its first solves, so that it cannot cycle

    def __init__(self, A: Points, ridge: Array) -> None:
        self.A = A
        self.ridge = ridge
        self.right_sides = np.ones((2, len(ridge)))  # `solve` puts the residual in the first

    def times(self, v: Array) -> Array:
        """Return (A + ridge) v."""
        return dsymv(1.0, self.A.T, v, lower=True) + self.ridge * v

    def solve(self, residual: Array, total: float, pinned: Mask, held: Array | None) -> tuple[Array, float]:
        """Return d and the shift. `held` is None in the first solve, which has no pins.

        If (A + ridge) u = residual and (A + ridge) v = 1, then d = u − shift × v, and Σd fixes the shift.
        """
        ridge = self.ridge
        self.right_sides[0] = residual
        if held is not None:  # a huge ridge and a residual to match have the same effect as d = held
            ridge = np.where(pinned, PIN * ridge, ridge)
            np.putmask(self.right_sides[0], pinned, ridge * held)

        solutions = self.inverse_times(self.right_sides.T, ridge)
        u, v = solutions[:, 0], solutions[:, 1]
        ones = self.right_sides[1]
        sum_of_u, sum_of_v = ones.dot(solutions).tolist()
        if not sum_of_v > 0:  # it would be, if A + ridge were positive definite in float64
            raise StepFailed

        shift = (sum_of_u - total) / sum_of_v
        d = u - shift * v
        leftover = ones.dot(d) - total  # 0, but for the digits that cancelled
        d -= leftover / sum_of_v * v
        return d, shift

    def inverse_times(self, R: Array, ridge: Array) -> Array:
        """Return (A + ridge)⁻¹ R."""
        _, solution = _cholesky_solve(self.A.copy(), ridge, R)
        return solution


class Large(System):
    """A block so large that it pays to leave the pinned points out of each factorisation."""

    def inverse_times(self, R: Array, ridge: Array) -> Array:
        pinned = ridge > self.ridge
        solution = pinned[:, None] * R / ridge[:, None]  # beside a pin's ridge, its row of A is negligible
        remainder = R - np.column_stack([self.times(column) for column in solution.T])
        free = np.flatnonzero(~pinned)
        block = self.A.take(free, 0).take(free, 1)
        _, solution[free] = _cholesky_solve(block, ridge[free], remainder[free])
        return solution


class Banded(System):
    """A block that is negligible far from its diagonal. Row i of A holds the entries from (i, i) onwards."""

    def times(self, v: Array) -> Array:
        off_diagonals = self.A.shape[1] - 1
        return dsbmv(off_diagonals, 1.0, self.A.T, v, lower=True) + self.ridge * v

    def inverse_times(self, R: Array, ridge: Array) -> Array:
        band = self.A.copy()
        band[:, 0] += ridge
        _, solution, failed = dpbsv(band.T, R, lower=True, overwrite_ab=True)
        if failed:
            raise StepFailed
        return solution


class LowRank(System):
    """The block is HHᵀ for a tall H, which is held as `A`. With the ridge as a diagonal matrix D,

        (HHᵀ + D)⁻¹ R = D⁻¹ (R − Hw),   where   (I + HᵀD⁻¹H) w = HᵀD⁻¹R.

    This is the Woodbury identity. The system for w is only as large as H is wide.
    """

    def times(self, v: Array) -> Array:
        H = self.A
        return H.dot(H.T.dot(v)) + self.ridge * v

    def inverse_times(self, R: Array, ridge: Array) -> Array:
        H, D = self.A, ridge[:, None]
        H_over_D = H / D
        small_matrix = dense(H.T.dot(H_over_D))
        condition = small_matrix.trace()  # a bound on the condition number, once I is added
        if condition > ILL_CONDITIONED:
            raise StepFailed
        factor, w = _cholesky_solve(small_matrix, 1.0, H_over_D.T.dot(R))
        solution = (R - H.dot(w)) / D

        refinements = 0 if condition < WELL_CONDITIONED else 2
        for _ in range(refinements):  # solve again for what is left of R
            remainder = R - D * solution - H.dot(H.T.dot(solution))
            w, _ = dpotrs(factor, H_over_D.T.dot(remainder), lower=True)
            solution += (remainder - H.dot(w)) / D
        return solution


def _cholesky_solve(A: Array, ridge: Array | float, R: Array) -> tuple[Array, Array]:
    """Return the Cholesky factor of A + ridge, and (A + ridge)⁻¹R. A is overwritten."""
    diagonal = A.ravel("K")[:: len(A) + 1]  # a view, so adding to it changes A
    diagonal += ridge
    factor, solution, failed = dposv(A.T, R, True, True)  # lower, overwrite_a: keywords are slow here
    if failed:
        raise StepFailed
    return factor, solution
