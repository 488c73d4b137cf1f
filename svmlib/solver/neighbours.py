"""A narrow RBF kernel's K as a sparse matrix: each point has few neighbours, and most are support vectors."""

from collections.abc import Callable

import numpy as np

from ..arrays import Array, Points
from .evaluator import WORTH_THREADS, slices
from .threads import for_each

# A sparse K pays if no more than this share of its entries matter.
DENSEST = 0.25
# Half of them are stored, in 12 bytes each, and are held twice while they are put together.
MOST_ENTRIES = 14_000_000
# If the mean entry is above this, one support vector stands for many points, and a cache is quicker.
LARGEST_MEAN = 0.005
# A strip of K has about this many entries, but enough rows to share the cost of preparing it.
STRIP_ENTRIES = 250_000
FEWEST_ROWS = 64

Exponents = Callable[[Points, Points], Array]  # from A and B to the logarithm of kernel(A, B)


def has_few_neighbours(exponents: Exponents, X: Points, negligible: float) -> bool:
    """Judge from a sample of K's rows whether to hold it as a sparse matrix."""
    n = X.shape[0]
    sample = np.random.default_rng(0).integers(n, size=max(12, n // 200))
    exponent = exponents(X[sample], X)
    matters = exponent > np.log(negligible)
    density = np.count_nonzero(matters) / matters.size
    if density > min(DENSEST, MOST_ENTRIES / n**2):
        return False
    mean = np.exp(exponent[matters]).sum() / matters.size
    return mean < LARGEST_MEAN


def sparse_half(exponents: Exponents, X: Points, negligible: float) -> Points:
    """Return the sparse upper triangle U for which K = U + Uᵀ, without its negligible entries."""
    from scipy.sparse import csr_array, vstack  # only now, since it is slow to import

    n = X.shape[0]
    parts = {}

    def fill(rows: slice) -> None:
        exponent = exponents(X[rows], X[rows.start :])
        height, width = exponent.shape
        exponent[:, :height][np.tri(height, dtype=bool)] = -np.inf  # Uᵀ holds these,
        np.fill_diagonal(exponent, np.log(0.5))  # and half of the diagonal

        places = np.flatnonzero(exponent > np.log(negligible))  # counted along one row after another
        values = np.exp(exponent.take(places))
        row_starts = places.searchsorted(width * np.arange(height + 1)).astype(np.int32)
        columns = rows.start + places.astype(np.int32) % width
        parts[rows.start] = csr_array((values, columns, row_starts), shape=(height, n))

    strips = slices(n, max(FEWEST_ROWS, min(n // 4, STRIP_ENTRIES // n)))
    for_each(fill, strips, threaded=n * n / 2 > WORTH_THREADS)
    return vstack([parts[rows.start] for rows in strips])
