"""A family of problems for chapter 04: the dual of a soft-margin primal that has been changed."""

from fractions import Fraction
from typing import Any

from svmlib.exercises.problems.dice import Dice, exact, require
from svmlib.exercises.problems.notation import NORM, added, combination, data, listed, tex
from svmlib.exercises.problems.problem import Part, Problem

ALPHAS = [rf"\alpha_{i}" for i in (1, 2, 3)]
CHANGES = ("own costs", "no intercept", "one hard constraint", "shared slack")
# Each slack's subscript, its cost, and the rows of the constraints that it loosens.
Slacks = list[tuple[str, int, list[int]]]


def _slacks(dice: Dice, change: str, lone: int) -> Slacks:
    if change == "shared slack":
        return [("", dice.integer(5, 16), [0, 1, 2])]
    costs = dice.shuffled(range(2, 10))
    return [(f"_{i + 1}", costs[i], [i]) for i in range(3) if change != "one hard constraint" or i != lone]


def _largest(slacks: Slacks, lone: int, intercept: bool) -> list[Any]:
    """The most that each multiplier can be. With an intercept, the lone point's is the sum of the others."""
    if len(slacks) == 1:
        return [Fraction(slacks[0][1], 2)] * 3
    cost = {rows[0]: cost for _, cost, rows in slacks}
    if not intercept:
        return [cost[i] for i in range(3)]
    others = sum(cost[i] for i in range(3) if i != lone)
    total = min(cost.get(lone, others), others)
    return [total if i == lone else min(cost[i], total) for i in range(3)]


def changed_primal(dice: Dice) -> Problem:
    change, lone, label = dice.held(CHANGES), dice.integer(0, 2), dice.sign()
    intercept, slacks = change != "no intercept", _slacks(dice, change, lone)
    X = exact([[dice.integer(-2, 2), dice.integer(-2, 2)] for _ in range(3)])
    y = exact([label if i == lone else -label for i in range(3)])
    targets = exact([dice.integer(1, 4) for _ in range(3)])
    halves = [dice.integer(1, 3) for _ in range(2)]
    halves.insert(lone, sum(halves) if intercept else dice.integer(1, 5))
    alpha = exact(halves) / 2
    spare = [cost - alpha[rows].sum() for _, cost, rows in slacks]
    w, asked = (alpha * y) @ X, dice.integer(0, len(slacks) - 1)
    require(min(spare) >= 0 and len(set(map(tuple, X))) == 3 and all(map(any, X)) and all(w))
    value, largest = targets @ alpha - w @ w / 2, _largest(slacks, lone, intercept)

    loosened = {row: rf" - \xi{index}" for index, _, rows in slacks for row in rows}
    constraints = [
        rf"$y_{i + 1} f(\mathbf x_{i + 1}) \ge {targets[i]}{loosened.get(i, '')}$" for i in range(3)
    ]
    penalty = combination(*((cost, rf"\xi{index}") for index, cost, _ in slacks))
    signs = listed(rf"$\xi{index} \ge 0$" for index, *_ in slacks)
    sums = [" + ".join(ALPHAS[row] for row in rows) for *_, rows in slacks]
    bounds = [rf"${total} \le {cost}$" for total, (_, cost, _) in zip(sums, slacks)]
    balance = f"Stationarity in $b$ gives ${combination(*zip(y, ALPHAS))} = 0$."
    equality = balance if intercept else "With no $b$, there is no equality constraint."
    index, cost, rows = slacks[asked]
    unlinked = [sum(cost for _, cost, rows in slacks if i in rows) for i in range(3)]
    return Problem(
        title="The dual of a changed primal",
        statement=rf"""An SVM has $f(\mathbf x) = \mathbf w^\top\mathbf x{" + b" * intercept}$, and this
        training set:
        {data(X, y)}
        It minimises $\tfrac12{NORM}^2 + {penalty}$ subject to
        {listed(constraints)}, and to {signs}. Give the first three constraints the multipliers
        $\alpha_1$, $\alpha_2$ and $\alpha_3$. Parts (a), (b) and (d) use $\alpha = {tex(alpha)}$, which is
        feasible for the dual but need not be optimal.""",
        given={
            "X": X,
            "y": y,
            "targets": targets,
            "slacks": [(cost, rows) for _, cost, rows in slacks],
            "intercept": intercept,
            "alpha": alpha,
            "asked": asked,
        },
        hints=(
            "Write the Lagrangian, and collect its terms in each primal variable.",
            "A variable that appears linearly must have the coefficient 0. Each μ is at least 0.",
        ),
        parts=[
            Part(
                "w",
                "[w₁, w₂]",
                r"Which $\mathbf w$ minimises the Lagrangian at this $\alpha$?",
                w,
                rf"""The terms in $\mathbf w$ are $\tfrac12{NORM}^2 - \sum_i \alpha_i y_i\,\mathbf w^\top
                \mathbf x_i$, as usual. So $\mathbf w = \sum_i \alpha_i y_i\mathbf x_i
                = {combination(*zip(alpha * y, map(tex, X)))} = {tex(w)}$.""",
                ["Stationarity in w"],
                {"The labels were left out of w = Σαᵢyᵢxᵢ.": alpha @ X},
            ),
            Part(
                "mu",
                "a number",
                rf"Find the multiplier $\mu$ of the constraint $\xi{index} \ge 0$ at this $\alpha$.",
                spare[asked],
                rf"""The Lagrangian is linear in $\xi{index}$, so its coefficient must be zero. That gives
                ${sums[asked]} + \mu = {cost}$, so $\mu = {tex(spare[asked])}$.""",
                ["Stationarity in the slack"],
                {
                    "Both kinds of multiplier are subtracted from the slack's cost.": cost
                    + alpha[rows].sum(),
                    "The slack is in all three constraints, so all three multipliers count.": cost
                    - alpha[rows[0]],
                },
            ),
            Part(
                "largest",
                "a list of three numbers",
                r"""Find all the dual's constraints. What is the largest value that each of $\alpha_1$,
                $\alpha_2$ and $\alpha_3$ can take, if the other two may be chosen to suit it?""",
                largest,
                rf"""No multiplier is negative, so stationarity in each slack gives an upper bound:
                {listed(bounds)}.
                {equality}
                Under these constraints, the largest values are ${tex(largest)}$.""",
                ["The upper bounds", "The equality constraint, if there is one", "The largest values"],
                {
                    "Stationarity in b gives an equality, which limits the multipliers too.": unlinked,
                    "With no b, there is no equality constraint.": _largest(slacks, lone, intercept=True),
                },
            ),
            Part(
                "dual",
                "a number",
                r"Find the dual objective, and its value at this $\alpha$.",
                value,
                rf"""The terms of each variable that appears linearly vanish, and those in $\mathbf w$ come to
                $-\tfrac12{NORM}^2$, with the $\mathbf w$ of (a). The constraints' constants remain, so
                $D = {combination(*zip(targets, ALPHAS))} - \tfrac12{NORM}^2
                = {added([targets @ alpha, -w @ w / 2])} = {tex(value)}$.""",
                ["The dual objective", "Its value"],
                {
                    "Each αᵢ is multiplied by the constant in its own constraint.": alpha.sum() - w @ w / 2,
                    "The terms in w come to −½‖w‖², and not +½‖w‖².": value + w @ w,
                    "The ½ is missing from ½‖w‖².": value - w @ w / 2,
                },
            ),
        ],
    )


FAMILIES = {"changed-primal": changed_primal}
