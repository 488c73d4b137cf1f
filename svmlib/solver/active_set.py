"""Maximise the dual as chapter 08 describes: guess which multipliers are free, solve for them, and check.

This is a primal-dual active-set method. β stays feasible, and the objective never falls. Each solve is a
Newton step, damped by a ridge on K's diagonal, as in the Levenberg-Marquardt method. The ridge also copes
with a singular K. It penalises the move and not β, so it does not bias the answer.
"""

from contextlib import suppress

import numpy as np

from ..arrays import Array, Indices, largest
from ..errors import Refusal
from ..progress import with_progress
from .gram import ITERATE_ABOVE, Gram
from .newton import Step, Subproblem, newton_step
from .problem import CERTIFIABLE, EPS, TOLERANCE, Candidate, Iterate, Problem
from .stopping import ROUNDING, has_converged, refuse_if_not_separable, refuse_if_uncertain
from .systems import StepFailed, TooSlow
from .tidying import tidy
from .working_set import estimate_b, working_set

# Most problems take about ten rounds, and few more than a hundred. This limit rules out a hang.
MOST_ROUNDS = 2000
UNFINISHED = "The solver did not reach the optimum in {:,} rounds. Lower C, or fit a sample of the rows."

# After each step, the damping is multiplied by one of three factors.
FIRST_DAMPING = 0.5
SHRINK = 0.5  # after an easy step, which takes no more than FEW_SOLVES
CREEP = 1.2  # after a harder one, since two such steps could otherwise undo each other for ever
GROW = 5.0  # after a failure
FEW_SOLVES = 2
# Below this damping, steps are easy, and a batch of violators can be LARGER_BATCH times its usual size.
LIGHT_DAMPING = 0.3
LARGER_BATCH = 3
# Above this, steps have been failing, and the next must be careful.
HEAVY_DAMPING = 1.0
# A step that fails even at this damping fails from rounding.
MOST_DAMPING = 1e20

# With a large C, α is first expected to be about this many times 1 / k(x, x). It can then double each round.
FIRST_ALPHA = 50.0
# A score is about 1. Terms αᵢk(xᵢ, x) this large cancel too heavily for conjugate gradients in float32.
LARGEST_FLOAT32_TERM = 3e3
# A multiplier this near its bound, relative to the largest, may be on it but for the solver's tolerance.
NEARLY_BOUND = 1e-7


def find_optimum(K: Gram, P: Problem, start: Array | None = None) -> Candidate:
    """Return the optimum, with each multiplier either clearly free or exactly on a bound, or refuse."""
    if start is not None:
        with suppress(Refusal):  # a poor start must not change the outcome
            return _optimum_from(K, P, start)
    return _optimum_from(K, P, np.zeros(len(P.target)))


def _optimum_from(K: Gram, P: Problem, start: Array) -> Candidate:
    method = ActiveSetMethod(K, P)
    best = method.maximise(Iterate(P, start, P.target - K.times(start)))
    best = method.tidy_and_resolve(best)
    if not P.sums_to_zero(best.beta):
        raise Refusal(ROUNDING)

    beta = K.simplest(best.beta)
    at_bound = np.abs(beta) > (1 - 4 * EPS) * P.bound  # but for the last digit
    beta = np.where(at_bound, P.sign * P.bound, beta)
    w_squared = K.squared_norm(beta, P.target - best.g)
    return Candidate(P, beta, best.g, w_squared, (best.low, best.high))


class ActiveSetMethod:
    """The current iterate, `now`, and what each round needs to know about the last."""

    def __init__(self, K: Gram, P: Problem) -> None:
        self.K = K
        self.P = P
        self.C = largest(P.bound)
        self.b = np.nan  # the first guess estimates it
        self.damping = FIRST_DAMPING
        self.may_iterate = len(P.bound) > ITERATE_ABOVE  # whether conjugate gradients are worth trying

    def maximise(self, start: Iterate, previous_violation: float = np.inf) -> Iterate:
        """Guess, solve and check, until the KKT conditions hold."""
        self.now = start
        self.previous_violation = previous_violation
        for _ in with_progress(range(MOST_ROUNDS), "Solver rounds"):
            if self.check():
                return self.now
            W = self.guess()
            self.solve(W)
        rounding_is_to_blame = self.now.noise > min(CERTIFIABLE, self.now.violation / 10)
        raise Refusal(ROUNDING if rounding_is_to_blame else UNFINISHED.format(MOST_ROUNDS))

    def guess(self) -> Indices:
        """Return the working set W: the multipliers that are free now, and a batch of the worst violators."""
        K, now = self.K, self.now
        # Until the optimum the bounds on b cross, and a b between them has violators on both sides.
        if not now.high < self.b < now.low:
            self.b = estimate_b(now)
        if self.may_iterate:
            largest_term = largest(now.alpha * self.P.size**2)
            self.may_iterate = largest_term < LARGEST_FLOAT32_TERM

        most = K.most_to_iterate if self.may_iterate else K.most_to_factorise
        batch = LARGER_BATCH * K.batch if self.damping < LIGHT_DAMPING else K.batch
        W = working_set(now, self.b, batch, most)
        return K.in_best_order(W)

    def solve(self, W: Indices) -> None:
        """Take a Newton step in the multipliers W, and adjust the damping by how it went."""
        self.previous_violation = self.now.violation
        sub = self.subproblem(W)
        careful = self.damping > HEAVY_DAMPING
        try:
            system = self.K.system(W, self.ridge(W), self.may_iterate)
            step = newton_step(system, sub, careful)
            self.take(step, W, sub)
        except StepFailed:
            self.damping *= GROW
        except TooSlow:  # the ridge only shrinks from here, which would make conjugate gradients slower still
            self.may_iterate = False
        else:
            self.damping *= SHRINK if careful or step.solves <= FEW_SOLVES else CREEP

    def check(self) -> bool:
        """Whether the KKT conditions hold, on a gradient that can be trusted. Refuse if they never will."""
        K, P, now = self.K, self.P, self.now
        if self.C == np.inf:
            refuse_if_not_separable(K, P, now)

        if not has_converged(P, now, self.previous_violation):
            has_overflowed = not now.violation < np.inf  # written so as to catch NaN too
            if has_overflowed or self.damping > MOST_DAMPING:
                raise Refusal(ROUNDING)
            return False

        if now.drift and now.drift + now.noise > TOLERANCE / 2:
            fresh_gradient = P.target - K.times(now.beta)
            self.now = Iterate(P, now.beta, fresh_gradient)
            return self.check()
        refuse_if_uncertain(K, P, now)
        return True

    def subproblem(self, W: Indices) -> Subproblem:
        """Return the part of the problem that concerns the multipliers W."""
        P, now = self.P, self.now
        residual = now.g[W] - self.b
        excess = now.beta.dot(P.ones)  # 0 but for rounding, which each step mends
        rounding = abs(excess) + 4 * EPS * now.alpha.dot(P.ones)
        return Subproblem(now.beta[W], P.lo[W], P.hi[W], residual, -excess, rounding)

    def ridge(self, W: Indices) -> Array:
        """Return a ridge that lets the worst violator move about as far as any multiplier may need to.

        Where K has no curvature, a multiplier moves by its violation divided by the ridge.
        """
        K, violation = self.K, self.now.violation
        expected_alpha = max(FIRST_ALPHA / K.typical, largest(self.now.alpha))
        longest_move = min(self.C, expected_alpha)
        fading = min(violation**0.25, 0.5)  # near the optimum, undamped steps finish in a round or two
        against_rounding = max(self.damping, 1.0) * K.least_ridge[W]
        return against_rounding + self.damping * fading * violation / longest_move

    def take(self, step: Step, W: Indices, sub: Subproblem) -> None:
        """Move unless the dual clearly falls. Raise StepFailed unless it rises, even after moving."""
        now = self.now
        d = step.beta - sub.beta
        K_d = self.K.combine(W, d)
        # The dual rises by gᵀd − ½ dᵀKd. Measuring g from the new b leaves out the part that only mends Σβ.
        rise = d.dot(sub.residual - K_d[W] / 2) - step.shift * sub.total

        lost_in_rounding = sub.rounding * now.violation
        if rise > -lost_in_rounding:
            beta = now.beta.copy()
            beta[W] = step.beta
            self.now = Iterate(self.P, beta, now.g - K_d, now.drift + now.noise)
            self.b += step.shift
        if not rise > 0:  # it may have put a multiplier on its bound, but repeating it would lead nowhere
            raise StepFailed

    def tidy_and_resolve(self, best: Iterate) -> Iterate:
        """Put the multipliers that are next to a bound on it, and maximise again from there."""
        K, P = self.K, self.P
        with suppress(Refusal):  # the untidy answer is still right
            for share in (1.0, 0.1, 0.01):  # if the method undoes a tidying, try a gentler one
                beta = tidy(P, K.simplest(best.beta), share * NEARLY_BOUND)
                if beta is best.beta:
                    break
                g = best.g - K.times(beta - best.beta)
                start = Iterate(P, beta, g, best.drift + best.noise)
                best = self.maximise(start, previous_violation=0.0)  # so that it need make no progress
        return best
