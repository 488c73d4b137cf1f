"""Many values of any kernel at once, in bounded memory. kernel_values.py chooses a quicker way if it can."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from ..arrays import Array, Points, dense
from ..errors import Refusal
from .threads import for_each

# This many float64 values stay in the processor's cache between being computed and being used.
TILE = 131_072
# Fewer kernel values than this take less time than starting threads does.
WORTH_THREADS = 1_000_000
# The caller's kernel may build an array of rows × columns × features. This bounds such an array to 16 MB.
FUNCTION_CELLS = 2_000_000
# A kernel is replaced by its features if there are no more than this many, and few beside n.
MOST_FEATURES = 200


def slices(length: int, step: int) -> list[slice]:
    """Cut range(length) into pieces of `step`."""
    return [slice(start, start + step) for start in range(0, length, step)]


def strips(rows: int, width: int, tile: int = TILE) -> list[slice]:
    """Cut the rows of a matrix into strips of about one tile each."""
    height = tile // max(1, width)
    return slices(rows, max(16, height))  # a thinner strip would waste a matrix product's speed


class Evaluator:
    """Evaluates any kernel by calling it. The subclasses know more about theirs."""

    tile = 4 * TILE  # few calls, since each may have to prepare its arguments
    is_definite = False  # whether the kernel is known to be positive semi-definite
    is_linear = False
    is_cheap = False  # whether to compute a few values again, and not pick them out of long cached rows
    worth_threads = np.inf  # someone else's kernel may not be safe in threads
    ulps = 1  # about how many units in the last place a value may be wrong by
    allowance = 1e-9  # the most that rounding can make K look indefinite, relative to its diagonal

    def __init__(self, kernel: Any) -> None:
        self.kernel = kernel

    def against(self, B: Points) -> Callable[[Points], Array]:
        """Return the function A -> kernel(A, B), with the work that depends only on B done once."""
        return partial(self._in_strips, B=B)

    def matrix(self, A: Points, B: Points) -> Array:
        """Return kernel(A, B)."""
        return self.against(B)(A)

    def rough_matrix(self, A: Points, B: Points) -> Array:
        """Return kernel(A, B), right to the precision of float32 at least."""
        return self.matrix(A, B)

    def diagonal(self, X: Points) -> Array:
        """Return k(x, x) for every point."""
        blocks = (self.matrix(X[rows], X[rows]) for rows in slices(X.shape[0], 64))
        return np.concatenate([block.diagonal() for block in blocks])

    def features(self, X: Points) -> Points | None:
        """Return φ(x) for every point, if that is cheaper to work with than K."""
        return None

    def sparse_half(self, X: Points, negligible: float) -> Points | None:
        """Return a sparse U for which K = U + Uᵀ, if nearly all the entries of K are `negligible` or less."""
        return None

    def positions(self, X: Points) -> Array | None:
        """Place the points on a line so that k(xᵢ, xⱼ) ≤ exp(−(pᵢ − pⱼ)²), if the kernel allows."""
        return None

    def sums(self, Z: Points, X: Points, beta: Array) -> Array:
        """Return Σⱼ βⱼ k(z, xⱼ) for every point z of Z, and for each row of β if it has several."""
        sums = np.zeros((*beta.shape[:-1], Z.shape[0]))

        def add_up(columns: slice) -> None:
            some_of_Z = Z[columns]
            values = self.against(some_of_Z)
            parts = strips(X.shape[0], some_of_Z.shape[0], self.tile)
            sums[..., columns] = sum(beta[..., rows].dot(values(X[rows])) for rows in parts)

        threaded = Z.shape[0] * X.shape[0] > self.worth_threads
        for_each(add_up, strips(Z.shape[0], 64, self.tile), threaded)
        return sums

    def grid(self, x1: Array, x2: Array, X: Array, beta: Array) -> Array:
        """Return the same sums with z = (x1[j], x2[i]) in row i and column j."""
        across, up = np.meshgrid(x1, x2)
        nodes = np.column_stack([across.ravel(), up.ravel()])
        return self.sums(nodes, X, beta).reshape(across.shape)

    def _in_strips(self, A: Points, B: Points) -> Array:
        """Call the kernel on a few rows of A at a time."""
        K = np.empty((A.shape[0], B.shape[0]))
        height = FUNCTION_CELLS // max(1, B.size)
        for rows in slices(len(K), max(1, height)):
            K[rows] = self._call(A[rows], B)
        return K

    def _call(self, A: Points, B: Points) -> Array:
        """Call the kernel, and check what it returns."""
        try:
            values = dense(self.kernel(_as_given(A), _as_given(B)))
        except (TypeError, AttributeError, LookupError) as error:
            error.add_note(f"svmlib handed the kernel two sets of points from X, such as {B[0]!r}.")
            raise
        _check_values(values, A.shape[0], B.shape[0])
        return values


def _as_given(X: Points) -> Points:
    """Return a copy, in case the kernel works in place: a data frame or a list again, if X was one."""
    if isinstance(X, np.recarray):
        return import_module("pandas").DataFrame(X)
    was_a_list = X.dtype == object and X.ndim == 1
    return X.tolist() if was_a_list else X.copy()


def _check_values(values: Array, rows: int, columns: int) -> None:
    are_real = values.dtype.kind in "biuf"
    if values.shape != (rows, columns) or not are_real:
        raise Refusal(
            f"Given {rows} and {columns} points, the kernel must return a {rows} × {columns} "
            f"matrix of real numbers, not shape {values.shape} and type {values.dtype}."
        )
    if values.dtype in (np.float16, np.float32):  # its rounding would make K look indefinite
        raise Refusal(f"The kernel returned {values.dtype}, which is too coarse. Use float64.")
    if not np.isfinite(values).all():
        raise Refusal("The kernel returned NaN or inf. Check its formula, and scale the features.")
