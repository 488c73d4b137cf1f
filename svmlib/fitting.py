"""Fit a model: check the input, pose the dual problem, solve it and wrap the answer."""

import math
from collections.abc import Callable
from functools import partial
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, Indices, Points, is_sparse, take_rows
from .errors import Refusal
from .inputs import as_bounds, as_column, as_signs, as_training_points, column_names
from .kernels import RBF, Kernel, Linear
from .kkt import as_candidate
from .model import Model, RegressionModel, centred
from .solver.active_set import find_optimum
from .solver.gram import LARGEST_VALUE, Doubled, Gram, gram_of
from .solver.kernel_values import evaluator_for
from .solver.mercer import check_positive_semi_definite
from .solver.problem import Candidate, Problem
from .solver.repeats import find_repeats, optimum_of_merged
from .solver.starts import NEW_ROW, feasible_start, match_rows, uniform_start
from .solver.threads import one_blas_thread

Solver: TypeAlias = Callable[[Array, Array, Any], ArrayLike]

# A caller's solver is handed all of K, which takes 200 MB at this many rows.
MAX_ROWS_FOR_OWN_SOLVER = 5_000
# A tolerance on a scale this much below the largest numbers in play would be lost in their rounding error.
FINEST_SCALE = 1e-6


def fit(
    X: Points,
    y: ArrayLike,
    kernel: Kernel = Linear(),
    C: float = 1.0,
    sample_weight: ArrayLike | None = None,
    warm_start: Model | None = None,
    solver: Solver | None = None,
) -> Model:
    """Fit a support vector classifier by solving its dual exactly (chapters 03 to 05).

    Parameters
    ----------
    X
        One row for each point, one column for each feature, dense or sparse. With a kernel of your own,
        it may be a list of any objects, such as strings (chapter 11).
    y
        Any two labels. The larger is the positive class.
    kernel
        `Linear()`, `Polynomial()`, `RBF()`, or any function (A, B) -> Gram matrix.
    C
        The penalty for a unit of slack (chapter 04). `np.inf` gives the hard margin.
    sample_weight
        Row i's bound on α is `C * sample_weight[i]` (chapter 07). A weight of 0 leaves the row out.
    warm_start
        An earlier model of a similar problem. It changes the time taken, not the decision function.
    solver
        Your own `solver(K, y, C) -> alpha` (chapter 08), with y as ±1, and C one number, or one for each
        row if there are weights. A multiplier that is off 0 or C by up to a millionth of the largest is put
        there if that helps. The rest are taken as they are, and `model.kkt` says how good they are.

    Raises
    ------
    Refusal
        If the input is faulty, or float64 cannot give a trustworthy answer. `NotSeparableError` is the
        refusal for a hard margin that does not exist.
    """
    columns = column_names(X)
    X = as_training_points(X, kernel)
    bound = as_bounds(C, sample_weight, X.shape[0])
    y, classes = as_signs(y, bound)
    _check_warm_start(warm_start, Model)
    rows = bound.nonzero()[0]  # those that have weight

    with one_blas_thread(), np.errstate(all="ignore"):
        points = take_rows(X, rows)
        centre = _centre(kernel, points) if solver is None else 0.0
        points = centred(points, centre)
        if solver is None:
            answer = _solve(kernel, points, y[rows], bound[rows], partial(_start, warm_start, X=X, rows=rows))
        else:
            own_C = float(C) if sample_weight is None else bound[rows]
            answer = _run_own_solver(solver, kernel, points, y[rows], own_C)

    beta = _add_up_by_row(answer.beta, rows, len(y))
    return Model(X, y, kernel, float(C), bound, beta, answer, centre, classes, columns=columns)


def fit_regression(
    X: Points,
    y: ArrayLike,
    kernel: Kernel = Linear(),
    C: float = 1.0,
    epsilon: float = 0.1,
    sample_weight: ArrayLike | None = None,
    warm_start: RegressionModel | None = None,
) -> RegressionModel:
    """Fit a support vector regression by solving its dual exactly (chapter 09).

    y is the number to predict for each row, and `epsilon` is half the height of the tube, inside which an
    error costs nothing. The other arguments are as for `fit`.
    """
    columns = column_names(X)
    X = as_training_points(X, kernel)
    bound = as_bounds(C, sample_weight, X.shape[0])
    y = as_column(y, "y", len(bound))
    _check_tube(y, epsilon)
    _check_warm_start(warm_start, RegressionModel)
    kept = bound.nonzero()[0]  # the rows that have weight

    # Each row appears twice: as α, for the tube's top edge, and as −α*, for the bottom edge.
    rows = np.tile(kept, 2)
    sign = np.repeat([1.0, -1.0], len(kept))
    with one_blas_thread(), np.errstate(all="ignore"):
        points = X[kept]
        centre = _centre(kernel, points)
        K = Doubled(_gram(kernel, centred(points, centre)))

        # The solver's tolerances suit targets of about 1, so it is given (y − middle) / unit.
        middle = _weighted_median(y[kept], bound[kept])
        unit = _unit(np.abs(y[kept] - middle), bound[kept], K, epsilon)
        target = y[rows] - middle - sign * epsilon
        problem = Problem(target / unit, sign, bound[rows] / unit, K.size)
        start = _start(warm_start, problem, X, rows, unit)
        answer = find_optimum(K, problem, start)

    beta = _add_up_by_row(answer.beta * unit, rows, len(y))
    return RegressionModel(
        X, y, kernel, float(C), bound, beta, answer, centre, float(epsilon), middle, unit, columns=columns
    )


def _solve(
    kernel: Kernel, X: Points, y: Array, bound: Array, start_for: Callable[[Problem], Array | None]
) -> Candidate:
    """Pose a classifier's dual and solve it. `start_for` gives the warm start for that problem, or None."""
    # A kernel that is fitted by its features gains nothing from merging, and the caller's may take objects.
    repeats = find_repeats(X, y, bound) if type(kernel) is RBF else None
    total_alpha = 2 * min(bound[y > 0].sum(), bound[y < 0].sum())  # at most, since the classes balance
    if repeats is None:
        K = _gram(kernel, X, total_alpha)
        problem = Problem(target=y, sign=y, bound=bound, size=K.size)
        start = start_for(problem)
        return find_optimum(K, problem, uniform_start(K, problem) if start is None else start)
    K = _gram(kernel, X[repeats.first], total_alpha)
    problem = Problem(target=y, sign=y, bound=bound, size=K.size[repeats.group])
    return optimum_of_merged(K, problem, repeats, start_for(problem))


def _check_tube(y: Array, epsilon: float) -> None:
    if not (isinstance(epsilon, Real) and 0 <= epsilon < math.inf):
        raise Refusal(f"epsilon must be a finite number, 0 or more, not {epsilon!r}.")
    if np.abs(y).max() > LARGEST_VALUE:
        raise Refusal(f"y is so large in row {np.abs(y).argmax()} that it would overflow. Correct that row.")


def _check_warm_start(earlier: object, kind: type) -> None:
    if earlier is not None and type(earlier) is not kind:
        raise Refusal(f"warm_start must be an earlier {kind.__name__}, not a {type(earlier).__name__}.")


def _centre(kernel: Kernel, X: Points) -> Array | float:
    """Return the mean of X for a dense linear problem, and otherwise 0.

    Since Σβ = 0, moving the origin of a linear problem changes only b, and it saves digits.
    """
    if not evaluator_for(kernel).is_linear or is_sparse(X):
        return 0.0
    equal_shares = np.full(len(X), 1 / len(X))
    return equal_shares.dot(X)  # quicker than mean()


def _gram(kernel: Kernel, X: Points, total_alpha: float = np.inf) -> Gram:
    K = gram_of(evaluator_for(kernel), X, total_alpha)
    check_positive_semi_definite(K)
    return K


def _add_up_by_row(beta: Array, rows: Indices, n: int) -> Array:
    """Return one β for each of the n rows of X, given the row that each multiplier belongs to."""
    return np.bincount(rows, beta, minlength=n).astype(float)


def _weighted_median(values: Array, bound: Array) -> float:
    weights = np.minimum(bound, LARGEST_VALUE)  # C may be infinite
    return float(np.quantile(values, 0.5, weights=weights / weights.max(), method="inverted_cdf"))


def _unit(deviation: Array, bound: Array, K: Gram, epsilon: float) -> float:
    """Return a unit for y, given each |y − median|, that a few wild values cannot spoil.

    Two scales matter: the spread of y, and the influence, which is how far one row can move f.
    The smaller counts, because with a small C, f cannot follow y and the tolerance must suit f.
    """
    spread = max(_weighted_median(deviation, bound), epsilon)
    if spread == 0:  # most targets are equal, so count each value once
        spread = float(np.quantile(np.unique(deviation), 0.5, method="higher"))

    largest_k = K.size.max() ** 2 / 2  # within a factor of two
    influence = min(bound.max() * largest_k, deviation.max())

    finest = FINEST_SCALE * max(epsilon, influence)
    scale = max(min(spread, influence), finest)
    _, exponent = math.frexp(scale)
    return 2.0 ** (exponent - 1)  # the power of two just below, since dividing by it rounds nothing


def _start(
    earlier: Model | RegressionModel | None, P: Problem, X: Points, rows: Indices, unit: float = 1.0
) -> Array | None:
    """Return a β to start from, if there is an earlier model. A row that is new to it starts at 0."""
    if earlier is None:
        return None
    old_rows = match_rows(earlier.X, X)[rows]
    alpha = np.maximum(P.sign * earlier.beta[old_rows], 0.0)  # 0 if the label has changed
    alpha[old_rows == NEW_ROW] = 0.0
    return feasible_start(P, alpha / unit, earlier.bound[old_rows] / unit)


def _run_own_solver(solver: Solver, kernel: Kernel, X: Points, y: Array, C: Array | float) -> Candidate:
    """Run the caller's solver, on copies that it may overwrite."""
    if not callable(solver):
        raise Refusal(f"solver must be a function solver(K, y, C) that returns alpha, not {solver!r}.")
    if len(y) > MAX_ROWS_FOR_OWN_SOLVER:
        raise Refusal(
            f"Your own solver needs the whole Gram matrix, so it takes up to {MAX_ROWS_FOR_OWN_SOLVER:,} "
            "rows. Fit a sample, or leave solver out."
        )
    K = _gram(kernel, X)
    problem = Problem(target=y, sign=y, bound=np.full(len(y), C), size=K.size)
    alpha = solver(K.evaluator.matrix(X, X), y.copy(), C)
    if alpha is None:
        raise Refusal("The solver returned None. It must return alpha, one number for each row.")
    alpha = as_column(alpha, "the solver's alpha", len(y))
    return as_candidate(K, problem, y * alpha)
