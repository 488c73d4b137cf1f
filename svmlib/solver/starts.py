"""Feasible starts that are better than β = 0: from an earlier answer, or with equal multipliers."""

import numpy as np

from ..arrays import Array, Indices, Points, is_sparse, largest
from .gram import Gram, Sparse, Stored
from .problem import Iterate, Problem
from .stopping import BY_HAND_SIZE

NEW_ROW = -1
# The violation is 1 at β = 0. A start that does not halve it is not worth its many support vectors.
GOOD_START = 0.5


def match_rows(old: Points, new: Points) -> Indices:
    """Return the old row for each new one, or NEW_ROW. Tables of equal length match by position."""
    if old.shape[0] == new.shape[0]:
        return np.arange(new.shape[0])
    if is_sparse(old) or is_sparse(new):
        return np.full(new.shape[0], NEW_ROW)
    # The extra axis makes each row an array, which has bytes, even if the points are objects.
    old_rows = {row.tobytes(): i for i, row in enumerate(old[:, None])}
    return np.array([old_rows.get(row.tobytes(), NEW_ROW) for row in new[:, None]])


def feasible_start(P: Problem, alpha: Array, old_bound: Array) -> Array:
    """Return a β that lies in the box and sums to 0, and keeps the old roles of the points if it can."""
    at_bound = (alpha == old_bound) & (alpha > 0) & (P.bound < np.inf)
    if at_bound.any():  # multipliers at C move with C, and the free ones must follow to keep Σβ = 0
        growth = P.bound[at_bound].sum() / old_bound[at_bound].sum()
        alpha = np.where(at_bound, P.bound, alpha * growth)

    overshoot = max(1.0, (alpha / P.bound).max())
    alpha = alpha / overshoot
    alpha = np.minimum(alpha, P.bound)  # against rounding
    if not P.sums_to_zero(alpha * P.sign):  # a label has changed, or a point has gone
        alpha = _trim_heavier_class(alpha, P.sign)
    return alpha * P.sign


def uniform_start(K: Gram, P: Problem) -> Array | None:
    """Return a classifier's β with equal multipliers in each class, if that is near the optimum.

    It is when C is small or the kernel is narrow, since nearly every point is then a support vector.
    Finding out takes all of K, so it is tried only where that is at hand.
    """
    if not isinstance(K, Stored | Sparse) or len(P.sign) <= BY_HAND_SIZE or largest(P.bound) == np.inf:
        return None
    # Put the lighter class at its bound, and scale the other down to match.
    positive_total = P.hi.dot(P.ones)
    negative_total = -P.lo.dot(P.ones)
    total = min(positive_total, negative_total)
    beta = P.hi * (total / positive_total) + P.lo * (total / negative_total)

    # At tβ the dual is t Σα − ½ t² ‖w‖², which peaks at t = Σα / ‖w‖². The box stops t at 1.
    K_beta = K.times(beta)
    sum_of_alpha = 2 * total
    t = sum_of_alpha / max(K.squared_norm(beta, K_beta), sum_of_alpha)
    if not Iterate(P, t * beta, P.target - t * K_beta).violation <= GOOD_START:
        return None
    if t < 1:
        return t * beta

    # The box is what stops it, so most multipliers belong at C. Leave out those of the easiest points.
    easiest_first = np.argsort(-P.sign * K_beta)
    alpha = np.empty(len(beta))
    alpha[easiest_first] = _trim_heavier_class(P.bound[easiest_first], P.sign[easiest_first])
    return alpha * P.sign


def _trim_heavier_class(alpha: Array, sign: Array) -> Array:
    """Lower that class's multipliers to 0, one after another, until the two classes have the same Σα."""
    excess = alpha.dot(sign)
    available = alpha * (sign * excess > 0)
    taken_before = available.cumsum() - available
    taken = np.clip(abs(excess) - taken_before, 0.0, available)
    return alpha - taken
