"""A family of problems for chapter 05: whether a formula is a kernel, and why.

In the text of a formula, A and B stand for two different whole numbers from 2 to 5.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

from svmlib.exercises.problems.dice import Dice
from svmlib.exercises.problems.notation import ONE_CHOICE, combination, squared, tex
from svmlib.exercises.problems.problem import Part, Problem

Function = Callable[[int, int, Fraction, Fraction], Any]  # of x, z, A and B

# Each with how it is built. The constant 1 and xz are known to be kernels.
KERNELS = {
    "(Axz + B)^3": "It is a product of three copies of $Axz + B$, which is a sum of multiples of $xz$ and 1",
    "Axz + Bx^2z^2": r"It has the feature map $\varphi(x) = (\sqrt{A}\,x, \sqrt{B}\,x^2)$",
    "(x - A)(z - A)": r"It has the single feature $\varphi(x) = x - A$",
    "(A - x^2)(A - z^2) + B": r"It has the feature map $\varphi(x) = (A - x^2, \sqrt{B})$",
    "xz - A(x + z) + A^2": r"It factorises as $(x - A)(z - A)$, so it has the feature $\varphi(x) = x - A$",
    "(xz + A)^2 - A^2": r"The constants cancel to leave $x^2z^2 + 2 \cdot Axz$, which is a sum of kernels",
    "(x + z)^2 - (x - z)^2 + A": "It multiplies out to $4xz + A$, which is a sum of multiples of $xz$ and 1",
    "A^{xz} + B": r"It is the exponential of the kernel $(\ln A)\,xz$, plus a positive constant",
    "A^{-(x - z)^2}": r"It is the Gaussian kernel with $\gamma = \ln A$",
    "A^{-x - z}": r"It has the single feature $\varphi(x) = A^{-x}$",
    r"xz \cdot A^{x + z}": r"It has the single feature $\varphi(x) = x \cdot A^x$",
    r"A\cos(x - z) + B": r"It has the feature map $\varphi(x) = (\sqrt{A}\cos x, \sqrt{A}\sin x, \sqrt{B})$",
    r"\lvert xz\rvert + A": r"It has the feature map $\varphi(x) = (\lvert x\rvert, \sqrt{A})$",
}
NEGATIVE_DIAGONAL: dict[str, Function] = {
    "Axz - B": lambda x, z, A, B: A * x * z - B,
    "A - Bxz": lambda x, z, A, B: A - B * x * z,
    "(xz - A)^3": lambda x, z, A, B: (x * z - A) ** 3,
    "Axz - x^2z^2": lambda x, z, A, B: A * x * z - x**2 * z**2,
    "x + z + A": lambda x, z, A, B: x + z + A,
    "(x - A)(A - z)": lambda x, z, A, B: (x - A) * (A - z),
    "(x + A)(z + A) - B": lambda x, z, A, B: (x + A) * (z + A) - B,
    "xz(x + z) + A": lambda x, z, A, B: x * z * (x + z) + A,
    "(x - z)^2 - (x + z)^2 + A": lambda x, z, A, B: A - 4 * x * z,
    "A^{xz} - B": lambda x, z, A, B: A ** (x * z) - B,
    "A^{-(x - z)^2} - B": lambda x, z, A, B: A ** -((x - z) ** 2) - B,
    r"(x + z) \cdot A^{xz}": lambda x, z, A, B: (x + z) * A ** (x * z),
    r"\lvert x + z\rvert - A": lambda x, z, A, B: abs(x + z) - A,
}
# Each with k(x, x), which is never negative.
TOO_SIMILAR: dict[str, tuple[Function, str]] = {
    "(xz - A)^2": (lambda x, z, A, B: (x * z - A) ** 2, "(x^2 - A)^2"),
    "A(x - z)^2 + B": (lambda x, z, A, B: A * (x - z) ** 2 + B, "B"),
    "A - B(x - z)^2": (lambda x, z, A, B: A - B * (x - z) ** 2, "A"),
    "x^2 + z^2 + A": (lambda x, z, A, B: x**2 + z**2 + A, "2x^2 + A"),
    "(x + z)^2 + A": (lambda x, z, A, B: (x + z) ** 2 + A, "4x^2 + A"),
    "(x + z + A)^2": (lambda x, z, A, B: (x + z + A) ** 2, "(2x + A)^2"),
    "(x^2 + z^2)(xz + A)": (lambda x, z, A, B: (x**2 + z**2) * (x * z + A), "2x^2(x^2 + A)"),
    "x^2z^2 - xz + A": (lambda x, z, A, B: x**2 * z**2 - x * z + A, r"(x^2 - \tfrac12)^2 + A - \tfrac14"),
    "A^{-xz}": (lambda x, z, A, B: A ** (-x * z), "A^{-x^2}"),
    "A^{(x - z)^2} + B": (lambda x, z, A, B: A ** ((x - z) ** 2) + B, "1 + B"),
    "A^x + A^z": (lambda x, z, A, B: A**x + A**z, r"2 \cdot A^x"),
    r"\lvert x - z\rvert + A": (lambda x, z, A, B: abs(x - z) + A, "A"),
    r"A\lvert x + z\rvert + B": (lambda x, z, A, B: A * abs(x + z) + B, r"A\lvert 2x\rvert + B"),
}
VERDICTS = (
    "It is a kernel: it can be built by the rules, or from a feature map.",
    "It is not a kernel: there is a number $x$ at which $k(x, x)$ is negative.",
    r"It is not a kernel: $k(x, x) \ge 0$ everywhere, but Cauchy-Schwarz fails.",
)
DIAGNOSES = (
    {
        "A minus sign does not make k(x, x) negative. Put z = x, and simplify.": 2,
        "Cauchy-Schwarz holds here. Try to write k as a sum of terms g(x) g(z).": 3,
    },
    {
        "No rule allows a difference, or a sum g(x) + g(z). Put z = x, and try some numbers.": 1,
        "Look again at k(x, x). Try 0, a large number and a negative number.": 3,
    },
    {
        "k(x, x) ≥ 0 is not enough. Compare k(x, z)² with k(x, x) k(z, z) at some small numbers.": 1,
        "Put z = x, and simplify. The result is never negative.": 2,
    },
)
TRIED = sorted(range(-5, 6), key=lambda x: (abs(x), -x))  # the simplest first


def _filled(text: str, A: int, B: int) -> str:
    return re.sub("[AB]", lambda found: str(A if found[0] == "A" else B), text)


@cache
def _reason(formula: str, A: int, B: int) -> str:
    """How the kernel is built, or the simplest counterexample."""
    if formula in KERNELS:
        return f"{_filled(KERNELS[formula], A, B)}. So it is a kernel."
    function, diagonal = TOO_SIMILAR.get(formula) or (NEGATIVE_DIAGONAL[formula], "")

    def k(x: int, z: int) -> Any:
        return function(x, z, Fraction(A), Fraction(B))

    if not diagonal:
        x = next(x for x in TRIED if k(x, x) < 0)
        return (
            f"$k({x}, {x}) = {tex(k(x, x))}$, but a squared length is never negative. So it is not a kernel."
        )
    pairs = sorted(product(TRIED, TRIED), key=lambda pair: abs(pair[0]) + abs(pair[1]))
    x, z = next((x, z) for x, z in pairs if k(x, z) ** 2 > k(x, x) * k(z, z))
    return rf"""$k(x, x) = {_filled(diagonal, A, B)}$ is never negative. But $k({x}, {z})^2 =
    {squared(k(x, z))}$ is larger than $k({x}, {x})\,k({z}, {z}) = {tex(k(x, x))} \cdot {tex(k(z, z))}$,
    which breaks the Cauchy-Schwarz inequality. So it is not a kernel."""


def _verdict(dice: Dice, name: str, taken: list[str]) -> tuple[Part, str, str]:
    """A part about a formula that is not `taken`, that formula, and the formula with its numbers."""
    kind = dice.integer(0, 2)
    formulas = [[*KERNELS], [*NEGATIVE_DIAGONAL], [*TOO_SIMILAR]][kind]
    formula = dice.pick([formula for formula in formulas if formula not in taken])
    A, B = dice.shuffled(range(2, 6))[:2]
    shown = _filled(formula, A, B)
    question = f"Which is true of $k(x, z) = {shown}$?"
    scheme = ["The verdict", "A construction, or a counterexample with numbers"]
    part = Part(
        name, ONE_CHOICE, question, kind + 1, _reason(formula, A, B), scheme, DIAGNOSES[kind], VERDICTS
    )
    return part, formula, shown


def kernel_or_not(dice: Dice) -> Problem:
    parts, formulas, shown = [], list[str](), []
    for name in "first", "second", "third":
        part, formula, with_numbers = _verdict(dice, name, formulas)
        parts.append(part)
        formulas.append(formula)
        shown.append(with_numbers)
    a, c = dice.integer(1, 4), dice.integer(1, 5)
    less = dice.integer(1, 2 * a * c - 1)
    weights = [c * c, 2 * a * c - less, a * a]
    difference = combination((1, f"({combination((a, 'xz'), (c, ''))})^2"), (-less, "xz"))
    features = Part(
        "features",
        "[p, q, r]",
        rf"""Although it is a difference, $k(x, z) = {difference}$ is a kernel. It has a feature map
        $\varphi(x) = (\sqrt p, \sqrt q\,x, \sqrt r\,x^2)$. Find $p$, $q$ and $r$.""",
        weights,
        rf"""Multiplying out gives $k(x, z) = {combination(*zip(weights, ["", "xz", "x^2z^2"]))}$, and
        $\varphi(x)^\top\varphi(z) = p + qxz + rx^2z^2$. So $(p, q, r) = {tex(weights)}$. None is negative,
        so their square roots exist.""",
        ["The expansion", "The three numbers"],
        {
            "The middle term of a square has a factor 2.": [c * c, a * c - less, a * a],
            "The term that is subtracted was left out.": [c * c, 2 * a * c, a * a],
            "p belongs to the constant, and r to x²z².": weights[::-1],
        },
    )
    return Problem(
        title="Kernel or not",
        statement=r"""Here $x$ and $z$ are any real numbers. A function $k(x, z)$ is a kernel if it equals
        $\varphi(x)^\top\varphi(z)$ for some feature map $\varphi$. A kernel obeys the Cauchy-Schwarz
        inequality, $k(x, z)^2 \le k(x, x)\,k(z, z)$. Each verdict rests on a construction or a
        counterexample.""",
        given={"formulas": shown, "difference": difference},
        hints=(
            "Put z = x first. Then compare k(x, z)² with k(x, x) k(z, z) at small numbers, such as 0 and ±1.",
            "If both tests pass, multiply out or factorise, and look for a sum of terms g(x) g(z).",
        ),
        parts=[*parts, features],
    )


FAMILIES = {"kernel-or-not": kernel_or_not}
