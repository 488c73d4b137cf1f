"""Ways to hold the Gram matrix K. Each can multiply by K, and set up the linear system for a block of it."""

import sys
from functools import partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg.blas import ssymv

from ..arrays import Array, Indices, Points, dense, is_sparse, squared_lengths, take_rows
from ..errors import Refusal
from .conjugate_gradients import ConjugateGradients
from .evaluator import MOST_FEATURES, Evaluator, strips
from .problem import EPS, TOLERANCE
from .row_cache import RowCache
from .systems import Banded, Large, LowRank, System
from .threads import for_each

# All of K is computed at once for up to this many points.
STORED_ROWS = 300
# Testing that K is positive semi-definite takes n³ time, so a larger table is judged on a sample of its rows.
TESTED_ROWS = 2000
# Past this, products of kernel values would overflow.
LARGEST_VALUE = 1e150
# Rounding can make K slightly indefinite. A ridge of this share of the diagonal outweighs it.
LEAST_RIDGE = 1e-14
# Entries of K below this share of the ridge change a step little, so its system may leave them out.
NEGLIGIBLE = 0.1
# A band of this many entries takes 120 MB.
MOST_IN_A_BAND = 15_000_000
# The entries that a sparse K leaves out change no score by more than this, or than rounding does.
LOST_FROM_A_SCORE = TOLERANCE / 5
# Above this many points, conjugate gradients usually beat a factorisation.
ITERATE_ABOVE = 300
# A block of more points than this needs the memory of the cache, which would hold few of their rows anyway.
MOST_BESIDE_CACHE = 5000
# With this many more points than features, it is quicker to solve for w than for β.
TALL = 80

OVERFLOW = "The kernel's values overflow float64. Scale the features, or lower the degree or gamma."


def gram_of(evaluator: Evaluator, X: Points, total_alpha: float = np.inf) -> "Gram":
    """Choose the cheapest way to hold K, for multipliers that add up to `total_alpha` at most."""
    H = evaluator.features(X)
    if H is not None:
        return Features(evaluator, H)
    most_stored = STORED_ROWS if evaluator.is_definite else TESTED_ROWS  # a test needs all of K in any case
    if X.shape[0] <= most_stored:
        return Stored(evaluator, evaluator.matrix(X, X))
    negligible = max(LOST_FROM_A_SCORE / max(total_alpha, 1.0), EPS / 2)
    U = evaluator.sparse_half(X, negligible)
    return Cached(evaluator, X) if U is None else Sparse(evaluator, X, U)


class Gram:
    """What the solver needs from K.

    Attributes
    ----------
    typical
        The median of k(x, x).
    size, least_ridge
        For each point, roughly its length in feature space, and the ridge that outweighs its rounding error.
    batch
        How many violators from each side of b may join the working set in a round.
    position
        Each point's place on a line, if points that are far apart on it have a negligible kernel value.
    """

    position: Array | None = None
    most_to_iterate = 6700  # a block of this many points takes 180 MB in float32
    most_to_factorise = 3000  # and this one takes 72 MB in float64

    def __init__(self, evaluator: Evaluator, diagonal: Array) -> None:
        diagonal = np.abs(diagonal)
        n = len(diagonal)
        ordered = np.sort(diagonal)
        median, greatest = ordered[n // 2], ordered[-1]
        if not greatest < LARGEST_VALUE:
            raise Refusal(OVERFLOW)

        self.evaluator = evaluator
        self.typical = float(median or greatest or 1.0)
        diagonal += self.typical  # so that a point at the origin has a scale too
        self.size = np.sqrt(diagonal)
        self.least_ridge = LEAST_RIDGE * diagonal
        self.batch = max(12, int(n**0.8 / 7))  # found by trial: more violators overshoot together

    def combine(self, J: Indices, v: Array) -> Array:
        """Return Σⱼ vⱼ K[J[j]], a combination of some rows."""
        raise NotImplementedError

    def entries(self, rows: Indices, columns: Indices) -> Array:
        """Return a block of K."""
        raise NotImplementedError

    def rough_entries(self, rows: Indices, columns: Indices) -> Array:
        """Return a block of K, right to the precision of float32 at least."""
        return self.entries(rows, columns)

    def times(self, beta: Array) -> Array:
        """Return Kβ."""
        support = beta.nonzero()[0]
        return self.combine(support, beta[support])

    def squared_norm(self, beta: Array, K_beta: Array) -> float:
        """Return ‖w‖² = βᵀKβ."""
        return max(0.0, float(beta.dot(K_beta)))

    def simplest(self, beta: Array) -> Array:
        """Return the plainest β that gives the same f. Usually that is β itself."""
        return beta

    def in_best_order(self, W: Indices) -> Indices:
        """Sort a large working set by position, which brings its large entries near the diagonal."""
        if len(W) <= ITERATE_ABOVE or self.position is None:
            return W
        return W[self.position[W].argsort()]

    def system(self, W: Indices, ridge: Array, may_iterate: bool) -> System:
        """Return the system for the rows and columns W, to be solved in the way that suits it."""
        if len(W) <= ITERATE_ABOVE:
            return System(self.entries(W, W), ridge)
        negligible = NEGLIGIBLE * min(ridge.min(), 1.0)
        width = self._bandwidth(W, negligible)
        if width < min(len(W) / 3, MOST_IN_A_BAND / len(W)):
            return Banded(self._band(W, width), ridge)
        if may_iterate:
            return self._iterative_system(W, ridge, negligible)
        return Large(self._upper_triangle(W, np.float64), ridge)

    def _iterative_system(self, W: Indices, ridge: Array, negligible: float) -> System:
        """Return the system for conjugate gradients, which need the block only roughly."""
        A = self._upper_triangle(W, np.float32)
        product = partial(ssymv, 1.0, A.T, lower=True)
        return ConjugateGradients(product, A.diagonal(), ridge)

    def _bandwidth(self, W: Indices, negligible: float) -> int:
        """Return how many entries of a row, from the diagonal onwards, may be more than negligible."""
        if self.position is None:
            return len(W)
        distance = np.sqrt(-np.log(negligible))  # since k ≤ exp(−distance²)
        position = self.position[W]
        first_too_far = position.searchsorted(position + distance, "right")
        return int((first_too_far - np.arange(len(W))).max())

    def _band(self, W: Indices, width: int) -> Array:
        """Return `width` entries of each row of the block for W, starting on the diagonal."""
        band = np.empty((len(W), width))
        padded = np.pad(W, (0, width - 1))  # the last rows run off the block, where no entry is read
        for rows in strips(len(W), width=2048):
            columns = padded[rows.start : rows.stop + width - 1]
            block = self.entries(W[rows], columns)
            windows = sliding_window_view(block, width, axis=1)  # windows[i, j] is block[i, j : j + width]
            band[rows] = windows.diagonal().T
        return band

    def _upper_triangle(self, W: Indices, dtype: type) -> Array:
        """Return the block for W. It is symmetric, so most entries below the diagonal are left unset."""
        A: Array = np.empty((len(W), len(W)), dtype)
        entries = self.rough_entries if dtype is np.float32 else self.entries

        def fill(rows: slice) -> None:
            A[rows, rows.start :] = entries(W[rows], W[rows.start :])

        threaded = A.size / 2 > self.evaluator.worth_threads
        for_each(fill, strips(len(W), 2048, self.evaluator.tile), threaded)
        return A


class Stored(Gram):
    """All of K in memory."""

    def __init__(self, evaluator: Evaluator, K: Array) -> None:
        self.K = K
        super().__init__(evaluator, self.K.diagonal())

    def combine(self, J: Indices, v: Array) -> Array:
        return v.dot(self.K.take(J, 0))

    def entries(self, rows: Indices, columns: Indices) -> Array:
        return self.K.take(rows, 0).take(columns, 1)


class Cached(Gram):
    """Some rows of K in a cache, and the rest computed each time. Most points never need theirs."""

    def __init__(self, evaluator: Evaluator, X: Points) -> None:
        super().__init__(evaluator, evaluator.diagonal(X))
        self.X = X
        self.cache = RowCache(evaluator, X)
        self.position = evaluator.positions(X)

    def combine(self, J: Indices, v: Array) -> Array:
        J, v = J[v != 0], v[v != 0]
        self.cache.fetch(J)
        cached = self.cache.holds(J)
        total = self.cache.combine(J[cached], v[cached])
        if not cached.all():
            total += self.evaluator.sums(self.X, self.X[J[~cached]], v[~cached])
        return total

    def entries(self, rows: Indices, columns: Indices) -> Array:
        rows_are_long = self.cache.n > max(4 * len(columns), 2000)
        is_cheap = self.evaluator.is_cheap and not is_sparse(self.X)
        if (is_cheap and rows_are_long) or not self.cache.holds(rows).all():
            return self.evaluator.matrix(self.X[rows], self.X[columns])
        return self.cache.entries(rows, columns)

    def rough_entries(self, rows: Indices, columns: Indices) -> Array:
        if self.cache.holds(rows).all():
            return self.entries(rows, columns)
        return self.evaluator.rough_matrix(self.X[rows], self.X[columns])

    def system(self, W: Indices, ridge: Array, may_iterate: bool) -> System:
        if len(W) > MOST_BESIDE_CACHE:
            self.cache.give_up()
        self.cache.fetch(W)
        return super().system(W, ridge, may_iterate)


class Sparse(Gram):
    """K = U + Uᵀ for a sparse U. This suits a narrow RBF kernel, for which most points need their row."""

    def __init__(self, evaluator: Evaluator, X: Points, U: Points) -> None:
        super().__init__(evaluator, evaluator.diagonal(X))
        self.X = X
        self.U = U
        self.position = evaluator.positions(X)
        self.batch = X.shape[0] // 2  # violators overshoot together only if they are neighbours
        self.most_to_iterate = sys.maxsize

    def combine(self, J: Indices, v: Array) -> Array:
        spread = np.bincount(J, v, len(self.size)).astype(float)  # v in the places J, and 0 elsewhere
        return self.U @ spread + spread @ self.U

    def entries(self, rows: Indices, columns: Indices) -> Array:
        return self.evaluator.matrix(self.X[rows], self.X[columns])

    def _iterative_system(self, W: Indices, ridge: Array, negligible: float) -> System:
        rows = self.U[W]
        rows.data *= rows.data > negligible
        rows.eliminate_zeros()
        half = rows[:, W]
        other_half = half.T
        return ConjugateGradients(lambda v: half @ v + other_half @ v, np.ones(len(W)), ridge)


class Features(Gram):
    """K = HHᵀ for a known feature matrix H, dense or sparse, so K is never formed."""

    def __init__(self, evaluator: Evaluator, H: Points) -> None:
        super().__init__(evaluator, squared_lengths(H))
        self.H = _without_empty_columns(H) if is_sparse(H) else H
        points, features = self.H.shape
        self.batch = max(self.batch, points // 8)
        # No block is formed for conjugate gradients, nor if H is narrow, so a system may be of any size.
        self.most_to_iterate = sys.maxsize
        if features < self.most_to_factorise:
            self.most_to_factorise = sys.maxsize

    def combine(self, J: Indices, v: Array) -> Array:
        w = v @ take_rows(self.H, J)
        return self.H @ w

    def squared_norm(self, beta: Array, K_beta: Array) -> float:
        w = beta @ self.H  # this keeps its digits when the terms of βᵀKβ nearly cancel
        return float(w.dot(w))

    def system(self, W: Indices, ridge: Array, may_iterate: bool) -> System:
        H = take_rows(self.H, W)
        points, features = H.shape
        if may_iterate and points > ITERATE_ABOVE and features > MOST_FEATURES:
            return ConjugateGradients(lambda v: H @ (H.T @ v), squared_lengths(H), ridge)
        if points > features + TALL:
            return LowRank(H, ridge)
        return System(dense(H @ H.T), ridge)


class Doubled(Gram):
    """K for regression, where point i has the multipliers i and n + i: [[K, K], [K, K]]."""

    def __init__(self, K: Gram) -> None:
        self.K = K
        self.n = len(K.size)
        self.evaluator = K.evaluator
        self.typical = K.typical
        self.batch = K.batch
        self.most_to_iterate = K.most_to_iterate
        self.most_to_factorise = K.most_to_factorise
        self.size = np.tile(K.size, 2)
        self.least_ridge = np.tile(K.least_ridge, 2)
        self.position = None if K.position is None else np.tile(K.position, 2)

    def combine(self, J: Indices, v: Array) -> Array:
        return np.tile(self.K.combine(J % self.n, v), 2)

    def system(self, W: Indices, ridge: Array, may_iterate: bool) -> System:
        return self.K.system(W % self.n, ridge, may_iterate)

    def squared_norm(self, beta: Array, K_beta: Array) -> float:
        above, below = beta[: self.n], beta[self.n :]
        return self.K.squared_norm(above + below, K_beta[: self.n])

    def simplest(self, beta: Array) -> Array:
        """Cancel α against α*. With ε = 0, nothing else stops a point from having both."""
        above, below = beta[: self.n], beta[self.n :]
        has_both = np.logical_and(above, below)
        if not has_both.any():
            return beta
        net = above + below
        return np.concatenate([np.maximum(net, 0.0), np.minimum(net, 0.0)])


def _without_empty_columns(H: Points) -> Points:
    from scipy.sparse import csr_array  # only now, since it is slow to import

    used_columns = np.unique(H.indices)
    return csr_array(H)[:, used_columns]
