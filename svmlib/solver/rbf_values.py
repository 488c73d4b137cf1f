"""Values of the RBF kernel, quickly and without losing digits."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import FEW_FEATURES, Array, Points, dense, is_sparse, squared_distances, squared_lengths
from . import neighbours
from .evaluator import TILE, WORTH_THREADS, Evaluator, strips

# ‖x‖² + ‖z‖² − 2⟨x, z⟩ costs an RBF value about γ‖x‖² k(x, z) units in the last place. Allow this many.
LOST_ULPS = 8.0
# A generous bound on the error in such an exponent, as a share of γ‖x‖².
EXPONENT_ERROR = 2e-13
# exp(−50) is as good as 0, and arithmetic is several times slower where it underflows.
LEAST_EXPONENT = -50.0
# Along a feature with less than this share of the variance, most points that look close are not.
LEAST_SHARE = 0.3


class RBFEvaluator(Evaluator):
    """Takes the exponents −γ‖a − b‖² from one matrix product, wherever that keeps their digits."""

    tile = TILE
    worth_threads = WORTH_THREADS
    is_definite = True
    is_cheap = True

    def against(self, B: Points) -> Callable[[Points], Array]:
        exponents = self._exponents_against(B)

        return lambda A: _exp_in_place(exponents(A))

    def rough_matrix(self, A: Points, B: Points) -> Array:
        exponent: NDArray[Any] = self._exponents(A, B).astype(np.float32)  # in which exp is much quicker
        return _exp_in_place(exponent)

    def diagonal(self, X: Points) -> Array:
        return np.ones(X.shape[0])

    def sparse_half(self, X: Points, negligible: float) -> Points | None:
        if not neighbours.has_few_neighbours(self._exponents, X, negligible):
            return None
        return neighbours.sparse_half(self._exponents, X, negligible)

    def positions(self, X: Points) -> Array | None:
        """Use the widest feature, since two points are at least as far apart as they are along it."""
        if is_sparse(X):
            return None
        variance = X[:: len(X) // 64 + 1].var(axis=0)
        widest = variance.argmax()
        if variance[widest] < LEAST_SHARE * variance.sum():
            return None
        return self.kernel.gamma**0.5 * X[:, widest]

    def grid(self, x1: Array, x2: Array, X: Array, beta: Array) -> Array:
        """Use exp(−γ(u² + v²)) = exp(−γu²) exp(−γv²), so that each axis needs its own exponentials only."""
        X = dense(X)
        sums = np.zeros((len(x2), len(x1)))
        for rows in strips(len(X), width=256):
            across = self.matrix(X[rows, :1], x1[:, None])
            up = self.matrix(X[rows, 1:], x2[:, None])
            sums += (up.T * beta[rows]) @ across
        return sums

    def _exponents(self, A: Points, B: Points) -> Array:
        return self._exponents_against(B)(A)

    def _exponents_against(self, B: Points) -> Callable[[Points], Array]:
        """Return the function A -> −γ‖a − b‖², for every row a of A and every row b of B."""
        if is_sparse(B):
            return partial(self._of_sparse_points, B=B)
        if B.shape[1] <= FEW_FEATURES:
            return partial(self._by_distances, B=B)
        return self._by_product_with(B)

    def _by_distances(self, A: Points, B: Points) -> Array:
        exponent = squared_distances(A, B)
        exponent *= -self.kernel.gamma
        return exponent

    def _of_sparse_points(self, A: Points, B: Points) -> Array:
        exponent = self._by_distances(A, B)  # which come from a product, if the points are sparse
        return self._mended(exponent, self.kernel.gamma * squared_lengths(A), A, B)

    def _by_product_with(self, B: Array) -> Callable[[Array], Array]:
        """Use −γ‖a − b‖² = ⟨(a, 1, γ‖a‖²), (2γb, −γ‖b‖², −1)⟩, with the origin at the centre of B."""
        gamma = self.kernel.gamma
        centre = B.mean(axis=0)
        b = B - centre
        right = np.vstack([2 * gamma * b.T, -gamma * squared_lengths(b), np.full(len(B), -1.0)])

        def exponents(A: Array) -> Array:
            left = np.ones((len(A), len(right)))
            a, squares = left[:, :-2], left[:, -1]  # views, to fill it through
            a[:] = A - centre
            squares[:] = gamma * squared_lengths(a)
            return self._mended(left @ right, squares, A, B)

        return exponents

    def _mended(self, exponent: Array, squares: Array, A: Points, B: Points) -> Array:
        """Redo by subtraction each pair that is close together but far out. `squares` is γ‖a‖²."""
        if squares.max() <= LOST_ULPS:
            return exponent
        # A value k loses squares × k units in the last place, which is too many above this exponent.
        # The exponent is itself inexact, so the limit allows for its error.
        limit = np.log(LOST_ULPS / squares) - EXPONENT_ERROR * squares
        is_accurate = exponent < limit[:, None]
        redo = np.flatnonzero(~is_accurate)
        if len(redo) > exponent.size / 8 and not is_sparse(B):  # quicker to redo them all
            return self._by_distances(A, B)

        rows, columns = np.divmod(redo, B.shape[0])
        values_in_a_point = A.size // A.shape[0]
        for pairs in strips(len(redo), values_in_a_point):
            differences = A[rows[pairs]] - B[columns[pairs]]
            exponent.put(redo[pairs], -self.kernel.gamma * squared_lengths(differences))
        return exponent


def _exp_in_place(exponent: Array) -> Array:
    """Return exp(exponent), with each exponent raised to LEAST_EXPONENT at least."""
    if not exponent.min(initial=0.0) < LEAST_EXPONENT:
        return np.exp(exponent, out=exponent)
    matters = ~(exponent <= LEAST_EXPONENT)  # written so as to keep NaN
    if np.count_nonzero(matters) > exponent.size / 5:
        exponent.clip(LEAST_EXPONENT, 0.0, out=exponent)
        return np.exp(exponent, out=exponent)
    # With a narrow kernel few values matter, and exp is most of the cost.
    places = np.flatnonzero(matters)
    values = np.exp(exponent.take(places))
    exponent.fill(np.exp(LEAST_EXPONENT))
    exponent.put(places, values)
    return exponent
