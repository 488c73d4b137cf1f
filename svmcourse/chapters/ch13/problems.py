"""Families of problems for chapter 13."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from svmlib.exercises.problems.dice import Dice, exact, require
from svmlib.exercises.problems.notation import Root, added, combination, factor, listed, products, tex
from svmlib.exercises.problems.problem import Part, Problem


def _kernel(rows: list[int], columns: list[int], power: int = 1) -> np.ndarray:
    """The Laplacian kernel or, with the power 2, the Gaussian kernel of the chapter's examples."""
    return exact([[Fraction(1, 2 ** (abs(x - z) ** power)) for z in columns] for x in rows])


def _bumps(coefficients: np.ndarray, centres: list[int]) -> str:
    return combination(*((number, f"k_{at}") for number, at in zip(coefficients, centres)))


def sum_of_bumps(dice: Dice) -> Problem:
    f_at, g_at = (sorted(dice.shuffled(range(5))[:count]) for count in (3, 2))
    require(not set(g_at) <= set(f_at))
    beta, delta = (exact([dice.nonzero(6) for _ in centres]) for centres in (f_at, g_at))
    K, between = _kernel(f_at, f_at), _kernel(g_at, f_at)
    values = between @ beta
    inner, square = delta @ values, beta @ K @ beta
    cross = [2 * beta[i] * beta[j] * K[i, j] for i, j in combinations(range(3), 2)]
    require(all(values) and inner and sum(cross) and square.denominator <= 2)
    gap = dice.pick((2, 3))
    apart = 2 - Fraction(2, 2**gap)
    evaluated = [f"$f({at}) = {products(beta, row)} = {tex(row @ beta)}$" for at, row in zip(g_at, between)]
    return Problem(
        title="A sum of bumps",
        statement=f"""On a number line, let $k(x, z) = 2^{{-|x - z|}}$, and write $k_z$ for the function
        $k_z(x) = k(z, x)$. In this kernel's reproducing kernel Hilbert space, let $f = {_bumps(beta, f_at)}$
        and $g = {_bumps(delta, g_at)}$.""",
        given={"f_at": f_at, "beta": beta, "g_at": g_at, "delta": delta, "gap": gap},
        hints=(
            "The kernel halves with each unit of distance. The inner product of two bumps is a kernel value.",
            "An inner product of f with a bump is a value of f. For (d), |f(x) − f(z)| is at most ‖f‖ times "
            "the distance between the two bumps.",
        ),
        parts=[
            Part(
                "values",
                "a list of two numbers",
                f"Find $f({g_at[0]})$ and $f({g_at[1]})$.",
                values,
                f"Multiply each coefficient by its kernel value: {listed(evaluated)}.",
                ["The first value", "The second value"],
                {"The distance is not squared in this kernel.": _kernel(g_at, f_at, power=2) @ beta},
            ),
            Part(
                "inner",
                "a number",
                r"Find $\langle f, g\rangle$.",
                inner,
                rf"""By the reproducing property, $\langle f, k_z\rangle = f(z)$. So
                $\langle f, g\rangle = {products(delta, values)} = {tex(inner)}$.""",
                ["The inner product"],
                {"Multiply each value of f by the coefficient that g has there.": sum(values)},
            ),
            Part(
                "squared_norm",
                "a number",
                r"Find $\lVert f\rVert^2$.",
                square,
                rf"""The centres of $f$ have the Gram matrix $K = {tex(K)}$. In $\beta^\top K\beta$, the
                diagonal gives ${added(beta**2)} = {beta @ beta}$. Each pair of different bumps comes twice,
                which gives ${added(cross)} = {tex(sum(cross))}$. So
                $\lVert f\rVert^2 = {tex(square)}$.""",
                ["The Gram matrix", "The squared norm"],
                {
                    "The bumps overlap, so there are cross terms too.": beta @ beta,
                    "Each cross term comes twice.": beta @ beta + sum(cross) / 2,
                },
            ),
            Part(
                "bound",
                "a number",
                rf"""A function $h$ in this space has the same norm as $f$. What is the largest possible value
                of $h({gap}) - h(0)$?""",
                Root(square * apart),
                rf"""The difference is $\langle h, k_{gap} - k_0\rangle$, and
                $\lVert k_{gap} - k_0\rVert^2 = 2 - 2k({gap}, 0) = {tex(apart)}$. By the Cauchy-Schwarz
                inequality it is at most $\sqrt{{{tex(square)} \cdot {tex(apart)}}} =
                {tex(Root(square * apart))}$, which a multiple of $k_{gap} - k_0$ reaches.""",
                ["The distance between the bumps", "The bound"],
                {
                    "That is the square of the bound.": square * apart,
                    "Use the distance between the bumps, not between their centres.": Root(square * gap**2),
                },
            ),
        ],
    )


def centring(dice: Dice) -> Problem:
    rows = [[dice.integer(-2, 4) for _ in range(3)] for _ in range(3)]
    require(all(sum(column) % 3 == 0 for column in zip(*rows)))  # so that every mean is a whole number
    features = exact(rows)
    K = features @ features.T
    means = K.sum(axis=1) / 3
    overall = means.sum() / 3
    centred = K - means[:, None] - means + overall
    require(len(set(means)) == 3 and all(means) and all(centred[0]))

    def entry(i: int, j: int) -> str:
        terms = f"{K[i, j]} - {factor(means[i])} - {factor(means[j])} + {overall}"
        return rf"$\tilde K_{{{i + 1}{j + 1}}} = {terms} = {centred[i, j]}$"

    return Problem(
        title="Centring a Gram matrix",
        statement=rf"""Three points have the Gram matrix $K = {tex(K)}$. Let $\mu$ be the mean of their
        feature vectors, and let $\tilde K$ be the Gram matrix after $\mu$ is subtracted from each.""",
        given={"K": K},
        hints=(
            "An inner product with a mean is the mean of the inner products.",
            "Multiply out ⟨φᵢ − μ, φⱼ − μ⟩ into four terms. A squared distance from μ is the case i = j.",
        ),
        parts=[
            Part(
                "means",
                "a list of three numbers",
                r"Find $\langle \varphi(\mathbf x_i), \mu\rangle$ for each point.",
                means,
                f"""Each is the mean of a row of $K$. The rows add up to ${tex(3 * means)}$, so their means
                are ${tex(means)}$.""",
                ["The means of the rows"],
                {"Those are the sums of the rows. Divide by the number of points.": 3 * means},
            ),
            Part(
                "squared_norm",
                "a number",
                r"Find $\lVert\mu\rVert^2$.",
                overall,
                f"""It is the mean of all nine entries, and so of the three means in (a):
                $({added(means)})/3 = {overall}$.""",
                ["The mean of all the entries"],
                {
                    "Take the mean of all the entries, and not of the diagonal alone.": K.trace() / 3,
                    "There are nine entries, so divide their sum by 9.": 3 * overall,
                },
            ),
            Part(
                "row",
                "a list of three numbers",
                r"Find the first row of $\tilde K$.",
                centred[0],
                rf"""From $K_{{ij}}$, subtract the means of rows $i$ and $j$, and add $\lVert\mu\rVert^2$. So
                {listed(entry(0, j) for j in range(3))}. As a check, these add up to 0.""",
                ["The four terms of a centred entry", "The row"],
                {
                    "Add ‖μ‖² back to each entry.": centred[0] - overall,
                    "The last term, ‖μ‖², is added, and not subtracted.": centred[0] - 2 * overall,
                    "Subtract the mean of row j as well as that of row i, and add ‖μ‖².": K[0] - means[0],
                },
            ),
            Part(
                "distance",
                "a number",
                r"Find the squared distance from $\varphi(\mathbf x_3)$ to $\mu$.",
                centred[2, 2],
                f"It is the squared length of the third centred vector, {entry(2, 2)}.",
                ["The squared distance"],
                {
                    "The cross term comes twice.": centred[2, 2] + means[2],
                    "Add ‖μ‖² too.": centred[2, 2] - overall,
                },
            ),
        ],
    )


FAMILIES = {"sum-of-bumps": sum_of_bumps, "centring": centring}
