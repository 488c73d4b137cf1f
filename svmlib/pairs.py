"""Fit a classifier for each pair of classes (chapter 07). Small classes share their kernel values."""

from functools import cache
from itertools import combinations

import numpy as np

from .arrays import Array, Indices, Points
from .fitting import fit
from .inputs import as_bounds
from .kernels import RBF, Kernel
from .model import Model
from .progress import with_progress
from .solver.active_set import find_optimum
from .solver.gram import Stored
from .solver.kernel_values import evaluator_for
from .solver.problem import Problem
from .solver.starts import uniform_start
from .solver.threads import one_blas_thread

Pair = tuple[int, int]

# A pair of classes with more rows than this needs only part of its K, and computes that for itself.
MOST_SHARING_ROWS = 600


def rows_of_each_pair(index: Indices, weight: Array) -> dict[Pair, Indices]:
    """Return the rows of each pair of classes, in their order in X. Rows of weight 0 are left out."""
    has_weight = weight > 0
    classes = np.unique(index[has_weight]).tolist()
    members = {c: np.flatnonzero((index == c) & has_weight) for c in classes}
    return {(i, j): np.sort(np.concatenate([members[i], members[j]])) for i, j in combinations(classes, 2)}


def fit_pairs(
    X: Points, index: Indices, kernel: Kernel, C: float, weight: Array, rows_of: dict[Pair, Indices]
) -> dict[Pair, Model]:
    """Fit each pair's rows. `index` is each row's class, and X has been checked."""
    bound = as_bounds(C, weight, len(index))
    may_share = len(rows_of) > 1 and type(kernel) is RBF
    evaluator = evaluator_for(kernel)

    @cache
    def points_of(c: int) -> Points:
        return X[(index == c) & (weight > 0)]

    @cache
    def within(c: int) -> Array:
        """Return the block of K for one class, which is the same in all its pairs."""
        return evaluator.matrix(points_of(c), points_of(c))

    def fit_sharing(i: int, j: int, rows: Indices) -> Model:
        between = evaluator.matrix(points_of(i), points_of(j))
        by_class = np.vstack([np.hstack([within(i), between]), np.hstack([between.T, within(j)])])
        y = np.where(index[rows] == j, 1.0, -1.0)
        place = y.argsort(kind="stable").argsort()  # where each row stands once they are sorted by class
        K = Stored(evaluator, by_class.take(place, 0).take(place, 1))

        problem = Problem(target=y, sign=y, bound=bound[rows], size=K.size)
        answer = find_optimum(K, problem, uniform_start(K, problem))
        beta = answer.beta + 0.0  # no −0.0
        return Model(X[rows], y, kernel, float(C), bound[rows], beta, answer, 0.0, np.array([i, j]))

    models = {}
    with one_blas_thread(), np.errstate(all="ignore"):
        for (i, j), rows in with_progress(rows_of.items(), "Pairs of classes", len(rows_of)):
            if may_share and len(rows) <= MOST_SHARING_ROWS and bound[rows].all():
                models[i, j] = fit_sharing(i, j, rows)
            else:
                models[i, j] = fit(X[rows], index[rows], kernel, C, weight[rows])
    return models
