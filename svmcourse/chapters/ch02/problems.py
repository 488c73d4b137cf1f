"""Families of problems for chapter 02."""

from fractions import Fraction
from typing import Any

import numpy as np

from svmlib.exercises.problems.dice import Dice, exact, require, tidy
from svmlib.exercises.problems.notation import ALPHA, LAMBDA, added, affine, combination, factor, squared, tex
from svmlib.exercises.problems.problem import Part, Problem


def equality_constraint(dice: Dice) -> Problem:
    weights = exact([dice.integer(1, 4), dice.integer(1, 4)])
    a, r = exact([dice.integer(1, 3), dice.nonzero(3)]), Fraction(dice.nonzero(12))
    rate = -a / (2 * weights)  # stationarity gives x = rate · λ
    multiplier = r / (a @ rate)
    x = rate * multiplier
    tidy(*x, multiplier, denominator=3)
    value = weights @ (x * x)
    require(value <= 60)
    objective = combination((weights[0], "x_1^2"), (weights[1], "x_2^2"))
    stationary = [combination((2 * weights[k], f"x_{k + 1}"), (a[k], LAMBDA)) for k in (0, 1)]
    in_lambda = [combination((part, LAMBDA)) for part in (*rate, a @ rate)]
    terms = " + ".join(rf"{weight} \cdot {squared(part)}" for weight, part in zip(weights, x))
    return Problem(
        title="An equality constraint",
        statement=rf"""Minimise $J(\mathbf x) = {objective}$ subject to $h(\mathbf x) = {affine(a, -r)} = 0$.
        Use the Lagrangian $L = J + \lambda h$.""",
        given={"weights": weights, "a": a, "r": r},
        hints=(
            "Set both partial derivatives of L to zero, and write x₁ and x₂ in terms of λ.",
            "Put those two expressions into the constraint. That leaves one equation for λ.",
        ),
        parts=[
            Part(
                "multiplier",
                "a number",
                r"Find the Lagrange multiplier $\lambda$ at the minimum.",
                multiplier,
                rf"""Setting the partial derivatives of $L = {objective} + \lambda\,({affine(a, -r)})$ to zero
                gives ${stationary[0]} = 0$ and ${stationary[1]} = 0$. So $x_1 = {in_lambda[0]}$ and
                $x_2 = {in_lambda[1]}$. The constraint becomes ${in_lambda[2]} = {r}$, and
                $\lambda = {tex(multiplier)}$.""",
                ["Both stationarity equations", "Substitution into the constraint, and λ"],
                {
                    "The sign is reversed. Here L = J + λh, and λ may have either sign.": -multiplier,
                    "The derivative of x² is 2x. The factor 2 was lost.": multiplier / 2,
                },
            ),
            Part(
                "x",
                "[x₁, x₂]",
                r"Find the minimiser $\mathbf x^*$.",
                x,
                rf"""Putting $\lambda$ back gives $\mathbf x^* = {tex(x)}$. The objective is convex and the
                constraint is linear, so this stationary point is the minimum.""",
                ["Both coordinates"],
                {
                    "That is the feasible point nearest the origin. J weights x₁ and x₂ unequally.": (
                        a * r / (a @ a)
                    ),
                    "That minimises J with no constraint, and is not feasible.": [0, 0],
                    "The signs are reversed, so this point does not satisfy the constraint.": -x,
                },
            ),
            Part(
                "value",
                "a number",
                "Find the minimum value of $J$.",
                value,
                rf"$J(\mathbf x^*) = {terms} = {tex(value)}$.",
                ["The minimum value"],
                {"The coefficients of J were left out.": x @ x},
            ),
        ],
    )


def kkt(dice: Dice) -> Problem:
    rows = [dice.turned((1, 1), (1, 2), (1, 3), (0, 1)) for _ in range(2)]
    require(rows[0][0] * rows[1][1] != rows[0][1] * rows[1][0])
    multipliers = dice.shuffled([dice.held(range(1, 11)), dice.case(0, dice.integer(1, 4))])
    middle = [dice.nonzero(7), dice.nonzero(7)]
    twice_x = 2 * np.array(middle) - np.dot(multipliers, rows)  # whole numbers, since most draws fail here
    require(all(0 < abs(twice) <= 10 for twice in twice_x))
    A, alpha, centre, x = exact(rows), exact(multipliers), exact(middle), exact(twice_x.tolist()) / 2
    r = A @ x + exact([0 if a else dice.integer(1, 3) for a in alpha])
    tidy(*r, denominator=1)
    at_centre, value = A @ centre - r, (x - centre) @ (x - centre)
    require(all(at_centre > 0))  # both are violated, so the active set takes some finding
    brackets = [combination((1, f"x_{k + 1}"), (-centre[k], "")) for k in (0, 1)]
    terms = [[(-A[j, k] / 2, rf"\alpha_{j + 1}") for j in (0, 1)] for k in (0, 1)]
    point = [combination((centre[k], ""), *terms[k]) for k in (0, 1)]
    G = A @ A.T / 2
    g = [combination((at_centre[j], ""), (-G[j, 0], r"\alpha_1"), (-G[j, 1], r"\alpha_2")) for j in (0, 1)]
    cases = [_one_active(j, at_centre, G) for j in (0, 1)]
    if all(alpha):
        cases.append(rf"- Both active: $g_1 = g_2 = 0$ gives $\alpha = {tex(alpha)}$. Neither is negative.")
    lines = "\n".join(cases)
    return Problem(
        title="The KKT conditions",
        statement=rf"""Minimise $J(\mathbf x) = ({brackets[0]})^2 + ({brackets[1]})^2$ subject to

        $$g_1(\mathbf x) = {affine(A[0], -r[0])} \le 0, \qquad g_2(\mathbf x) = {affine(A[1], -r[1])} \le 0.$$

        Use the Lagrangian $L = J + \alpha_1 g_1 + \alpha_2 g_2$.""",
        given={"centre": centre, "A": A, "r": r},
        hints=(
            "Stationarity gives x in terms of α₁ and α₂. Then each constraint is either active or has α = 0.",
            "Try one active constraint at a time, then both. Keep the case in which every α ≥ 0 and g ≤ 0.",
        ),
        parts=[
            Part(
                "g",
                "[g₁, g₂]",
                "Evaluate $g_1$ and $g_2$ at the point that minimises $J$ with no constraints.",
                at_centre,
                f"""With no constraints the minimum is at ${tex(centre)}$, where $g_1 = {at_centre[0]}$ and
                $g_2 = {at_centre[1]}$. That point is not feasible, so at least one constraint is active.""",
                ["Both values"],
                {
                    "The signs of the unconstrained minimiser are reversed.": -A @ centre - r,
                    "J is lowest where both brackets are 0, not at the origin.": -r,
                },
            ),
            Part(
                "alpha",
                "[α₁, α₂]",
                "Use the KKT conditions to find the multipliers at the constrained minimum.",
                alpha,
                rf"""Stationarity gives $x_1 = {point[0]}$ and $x_2 = {point[1]}$. Then $g_1 = {g[0]}$ and
                $g_2 = {g[1]}$. By complementary slackness, a constraint that is not active has a multiplier
                of 0.

                {lines}

                So $\alpha_1 = {alpha[0]}$ and $\alpha_2 = {alpha[1]}$.""",
                [
                    "The stationarity equations",
                    "Cases from complementary slackness",
                    "The multipliers, with primal and dual feasibility checked",
                ],
                {
                    "The derivative of a square has a factor 2, which was lost.": alpha / 2,
                    "A multiplier of an inequality is never negative (dual feasibility).": -alpha,
                    "Each constraint was solved as if the other were absent.": at_centre / G.diagonal(),
                    "Both constraints were taken as active, but then a multiplier is not positive.": (
                        exact([[G[1, 1], -G[0, 1]], [-G[0, 1], G[0, 0]]])
                        @ at_centre
                        / (G[0, 0] * G[1, 1] - G[0, 1] ** 2)
                    ),
                },
            ),
            Part(
                "x",
                "[x₁, x₂]",
                r"Find the minimiser $\mathbf x^*$.",
                x,
                rf"""The stationarity equations give $\mathbf x^* = {tex(x)}$. The problem is convex, so a
                point that satisfies the KKT conditions is the minimum.""",
                ["Both coordinates"],
                {"That is the unconstrained minimiser, which is not feasible.": centre},
            ),
            Part(
                "value",
                "a number",
                "Find the minimum value of $J$.",
                value,
                rf"$J(\mathbf x^*) = {' + '.join(map(squared, x - centre))} = {tex(value)}$.",
                ["The minimum value"],
                {"J is the squared distance. No square root is needed.": float(value) ** 0.5},
            ),
        ],
    )


def _one_active(j: int, at_centre: Any, G: Any) -> str:
    """The case of the working in which constraint j alone is active."""
    alpha = at_centre[j] / G[j, j]
    other = at_centre[1 - j] - G[0, 1] * alpha
    verdict = "is not feasible" if other > 0 else "is feasible, so all four conditions hold"
    return (
        rf"- Only $g_{j + 1}$ active: $\alpha_{2 - j} = 0$ and $g_{j + 1} = 0$ give "
        rf"$\alpha_{j + 1} = {tex(alpha)}$. Then $g_{2 - j} = {tex(other)}$, which {verdict}."
    )


def dual_function(dice: Dice) -> Problem:
    a, c = Fraction(dice.integer(1, 4)), Fraction(dice.nonzero(8))
    p, q = Fraction(dice.nonzero(3)), Fraction(dice.nonzero(9))
    A, B, E = -(p**2) / (4 * a), q - c * p / (2 * a), -(c**2) / (4 * a)
    peak = -B / (2 * A)
    require(dice.case(peak > 0, peak > 0, peak < 0) and abs(peak) <= 12)
    alpha = max(peak, Fraction(0))
    best, x = A * alpha**2 + B * alpha + E, -(c + p * alpha) / (2 * a)
    tidy(B, E, peak, best, x, denominator=4)
    slope, J = combination((c, ""), (p, ALPHA)), combination((a, "x^2"), (c, "x"))
    D = combination((A, r"\alpha^2"), (B, ALPHA), (E, ""))
    choice = (
        rf"That is not negative, so $\alpha^* = {tex(alpha)}$."
        if alpha
        else r"That is negative, and $D$ falls for all $\alpha \ge 0$, so $\alpha^* = 0$."
    )
    return Problem(
        title="A dual function",
        statement=rf"""Minimise $J(x) = {J}$ subject to $g(x) = {combination((p, "x"), (q, ""))} \le 0$.
        The Lagrangian is $L = J + \alpha g$, and the dual function is $D(\alpha) = \min_x L(x, \alpha)$.""",
        given={"a": a, "c": c, "p": p, "q": q},
        hints=(
            "Treat α as a constant, and minimise L over every x, with no constraint. Put that x back into L.",
            "D is a parabola that opens downwards. Its maximum over α ≥ 0 is at its top, or else at α = 0.",
        ),
        parts=[
            Part(
                "coefficients",
                "[A, B, E]",
                r"Write the dual function as $D(\alpha) = A\alpha^2 + B\alpha + E$.",
                [A, B, E],
                rf"""$L = {combination((a, "x^2"))} + ({slope})\,x {"+" if q > 0 else "-"}
                {combination((abs(q), ALPHA))}$ is lowest where its derivative in $x$ is zero, at
                $x = -({slope})/{2 * a}$. Putting this back,

                $$D(\alpha) = {combination((-1 / (4 * a), f"({slope})^2"), (q, ALPHA))} = {D}.$$""",
                ["The x that minimises L", "Substitution into L", "The three coefficients"],
                {
                    "The term αg has a constant part, which was lost.": [A, B - q, E],
                    "That comes from L = J − αg. With g ≤ 0 the term is added.": [A, -B, E],
                    "The square was expanded without its cross term.": [A, q, E],
                },
            ),
            Part(
                "alpha",
                "a number",
                r"Find the $\alpha^*$ that solves the dual problem.",
                alpha,
                rf"""We maximise $D$ over $\alpha \ge 0$. Its derivative,
                ${combination((2 * A, ALPHA), (B, ""))}$, is zero at $\alpha = {tex(peak)}$. {choice}""",
                ["The maximum of D, with α ≥ 0 checked"],
                {
                    "The dual problem allows only α ≥ 0.": -abs(peak),
                    "At α = 0 the dual function is still rising.": 0,
                },
            ),
            Part(
                "value",
                "a number",
                "Find the optimal value of the dual problem.",
                best,
                rf"$D({tex(alpha)}) = {added([A * alpha**2, B * alpha, E])} = {tex(best)}$.",
                ["The optimal value"],
                {
                    "That is D(0), the minimum of J with no constraint.": E,
                    "That is D at a negative α, which is not allowed.": E - B**2 / (4 * A),
                },
            ),
            Part(
                "x",
                "a number",
                "Find the primal minimiser $x^*$, at which $J$ equals the dual's optimal value.",
                x,
                rf"""From (a), $x^* = -({c} + {factor(p)} \cdot {tex(alpha)})/{2 * a} = {tex(x)}$. It is
                feasible, and $J(x^*) = {added([a * x * x, c * x])} = {tex(best)}$, which equals the dual's
                optimal value.""",
                ["The minimiser, whose J equals the dual's value"],
                {
                    "That minimises J with no constraint, and is not feasible.": -c / (2 * a),
                    "The constraint is not active here, so the minimum is not on it.": -q / p,
                },
            ),
        ],
    )


FAMILIES = {"equality-constraint": equality_constraint, "kkt": kkt, "dual-function": dual_function}
