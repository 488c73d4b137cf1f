"""Families of problems for chapter 12."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from math import ceil, floor
from typing import Any

from svmlib.exercises.problems.dice import Dice, require
from svmlib.exercises.problems.notation import NORM, combination, listed, table, tex
from svmlib.exercises.problems.problem import Part, Problem

SUM_ALPHA, SUM_ALPHA_Y = r"\sum_i \alpha_i", r"\sum_i \alpha_i y_i"
W, SCORE_I = r"\mathbf w", r"\mathbf w^\top\mathbf x_i + b"
SUM_ALPHA_Y_X = rf"{SUM_ALPHA_Y} \mathbf x_i"
DUAL_TERMS = SUM_ALPHA, rf"\lVert{SUM_ALPHA_Y_X}\rVert^2", rf"({SUM_ALPHA_Y})^2", rf"{SUM_ALPHA}^2"


def nu_bounds(dice: Dice) -> Problem:
    n, nu = 2 * dice.integer(20, 50), Fraction(dice.held(range(3, 17)), 20)
    each = nu * n / 2
    require(each.denominator > 1)
    smaller = dice.pick(range(ceil(each) + 1, n // 2))
    positive, negative = dice.shuffled([smaller, n - smaller])
    bounded = dice.integer(1, floor(each) - 1)
    left, largest = each - bounded, Fraction(2 * smaller, n)
    return Problem(
        title="What ν bounds",
        statement=rf"""A $\nu$-SVM is trained on {positive} positive points and {negative} negative ones, with
        $\nu = {tex(nu)}$. The constraints of its dual are $0 \le \alpha_i \le 1/n$, ${SUM_ALPHA_Y} = 0$ and
        ${SUM_ALPHA} = \nu$. A margin error is a point whose slack is above 0.""",
        given={"positive": positive, "negative": negative, "nu": nu, "bounded": bounded},
        hints=(
            "The two equalities fix the total of each class's multipliers. A margin error has α = 1/n.",
            "Count in units of 1/n. A bounded support vector supplies one unit, and a free one less.",
        ),
        parts=[
            Part(
                "total",
                "a number",
                "Find the total of the positive points' multipliers.",
                nu / 2,
                rf"""By ${SUM_ALPHA_Y} = 0$, the two classes have the same total. Together they have $\nu$, so
                each has $\nu/2 = {tex(nu / 2)}$.""",
                ["The classes have equal totals, which add up to ν"],
                {
                    "That is the total over both classes.": nu,
                    "The classes have equal totals, whatever their sizes.": nu * positive / n,
                },
            ),
            Part(
                "counts",
                "[most margin errors, fewest support vectors]",
                """Among the positive points, what is the largest number of margin errors that these
                constraints allow, and the smallest number of support vectors?""",
                [floor(each), ceil(each)],
                rf"""The total is ${tex(each)}$ times the upper bound $1/n = {tex(Fraction(1, n))}$. A margin
                error's multiplier is at that bound, so there are at most {floor(each)} of them. No multiplier
                is above it, so reaching the total takes at least {ceil(each)} support vectors.""",
                ["The bound on margin errors, rounded down", "The bound on support vectors, rounded up"],
                {
                    "Those are the bounds for both classes together.": [floor(2 * each), ceil(2 * each)],
                    "Round an upper bound down, and a lower bound up.": [ceil(each), floor(each)],
                    "A number of points is a whole number.": [each, each],
                    "The class's total is ν/2, and the upper bound is 1/n, where n counts both classes.": (
                        [floor(nu * positive), ceil(nu * positive)]
                    ),
                },
            ),
            Part(
                "free",
                "a whole number",
                f"""It turns out that the number of bounded support vectors among the positive points is
                {bounded}. What is the smallest possible number of free ones among them?""",
                ceil(left),
                rf"""In units of $1/n$, the free ones must supply ${tex(each)} - {bounded} = {tex(left)}$.
                Each supplies less than 1, so there are at least {ceil(left)}.""",
                ["What is left of the total", "The count, rounded up"],
                {
                    "So few could not supply what is left of the total. Round up.": floor(left),
                    "That counts the bounded support vectors too.": ceil(each),
                },
            ),
            Part(
                "largest",
                "a number",
                r"Find the largest $\nu$ for which the dual is feasible on these points.",
                largest,
                rf"""The smaller class has {smaller} points, so its total is at most ${smaller}/n$. That must
                reach $\nu/2$, so $\nu \le 2 \cdot {smaller}/{n} = {tex(largest)}$.""",
                ["The smaller class limits the total", "The value"],
                {
                    "That is the largest total of one class, which is ν/2.": largest / 2,
                    "Both classes must reach ν/2, so the smaller class sets the limit.": 2 - largest,
                    "With ν = 1 every multiplier is 1/n, and the classes' totals differ.": 1,
                },
            ),
        ],
    )


@dataclass(frozen=True)
class Variant:
    """The coefficients of a primal. One that is 0 leaves its term out.

    The objective is on_w ‖w‖² + on_b b² − on_rho ρ, plus `positive` or `negative` times each slack, or its
    square. The constraints are y f ≥ margin − ξ, with ρ for the margin if the objective has it.
    """

    on_w: Fraction
    positive: int
    negative: int
    margin: int
    on_b: Fraction = Fraction(0)
    on_rho: int = 0
    squared: bool = False

    def primal(self) -> str:
        slack = r"\xi_i^2" if self.squared else r"\xi_i"
        penalties = [(self.positive, rf"\sum_i {slack}")]
        if self.positive != self.negative:
            penalties = [
                (self.positive, rf"\sum_{{y_i = +1}} {slack}"),
                (self.negative, rf"\sum_{{y_i = -1}} {slack}"),
            ]
        terms = (self.on_w, f"{NORM}^2"), (self.on_b, "b^2"), (-self.on_rho, r"\rho"), *penalties
        variables = r"\mathbf w,\,b,\," + r"\rho,\," * bool(self.on_rho) + r"\xi"
        return rf"\min_{{{variables}}}\ {combination(*terms)}"

    def level(self) -> str:
        return r"\rho" if self.on_rho else str(self.margin)

    def constraints(self) -> list[str]:
        """Those of the dual, in LaTeX."""
        if self.squared:
            found = [r"$\alpha_i \ge 0$"]
        elif self.positive == self.negative:
            found = [rf"$0 \le \alpha_i \le {self.positive}$"]
        else:
            found = [
                rf"$0 \le \alpha_i \le {self.positive}$ for a positive point",
                rf"$0 \le \alpha_i \le {self.negative}$ for a negative one",
            ]
        if not self.on_b:
            found.append(f"${SUM_ALPHA_Y} = 0$")
        if self.on_rho:
            found.append(f"${SUM_ALPHA} = {self.on_rho}$")
        return found

    def allows(self, alpha: Sequence[int]) -> bool:
        """Whether these multipliers, of two positive points and then two negative ones, are feasible."""
        in_box = self.squared or (max(alpha[:2]) <= self.positive and max(alpha[2:]) <= self.negative)
        totals_agree = bool(self.on_b) or sum(alpha[:2]) == sum(alpha[2:])
        total_is_right = not self.on_rho or sum(alpha) == self.on_rho
        return min(alpha) >= 0 and in_box and totals_agree and total_is_right


def _candidates(dice: Dice, C: int, total: int) -> list[list[int]]:
    """Multipliers in [0, C] with this total for each class, and five lists that each depart from that."""

    def shared(amount: int) -> list[int]:
        first = dice.integer(max(0, amount - C), min(amount, C))
        return [first, amount - first]

    above = dice.shuffled([C + 1, total - C - 1])
    return dice.shuffled(
        [
            shared(total) + shared(total),
            shared(total + 1) + shared(total - 1),
            shared(total - 1) + shared(total - 1),
            above + shared(total),
            shared(total) + above,
            dice.shuffled([-1, C]) + shared(C - 1),
        ]
    )


def _stationarity(variant: Variant) -> Part:
    k, t = 1 / (2 * variant.on_w), 2 * variant.on_b
    p, q = (0, 2 * variant.positive) if variant.squared else (variant.positive, 0)
    in_b = combination((t, "b"), (-1, SUM_ALPHA_Y))
    penalty = combination((p, ""), (q, r"\xi_i"))
    in_slack = rf"{penalty} - \alpha_i" + r" - \mu_i" * (not variant.squared)
    added = rf"{SUM_ALPHA}\,({variant.level()} - \xi_i - y_i({SCORE_I}))"
    added += r" - \sum_i \mu_i \xi_i" * (not variant.squared)
    return Part(
        "stationarity",
        "[k, t, p, q]",
        rf"""Start from the Lagrangian. Stationarity gives $\mathbf w = k{SUM_ALPHA_Y_X}$ and
        ${SUM_ALPHA_Y} = t\,b$, and for a positive point $\alpha_i + \mu_i = p + q\,\xi_i$. Find the four
        numbers, some of which are 0.""",
        [k, t, p, q],
        rf"""The Lagrangian is the objective plus
        ${added}$. Its gradient in $\mathbf w$ is
        ${combination((1 / k, W), (-1, SUM_ALPHA_Y_X))}$. Its derivative in $b$ is ${in_b}$, and that in a
        positive point's slack is ${in_slack}$. Setting each to zero gives
        $(k, t, p, q) = {tex([k, t, p, q])}$.""",
        ["The Lagrangian", "Stationarity in w", "Stationarity in b and in the slack"],
        {
            "The gradient of ‖w‖² is 2w, and not w.": [2 * k, t, p, q],
            "To get w alone, divide by its coefficient.": [1 / k, t, p, q],
            "The derivative of a square has a factor 2.": [k, t / 2, p, Fraction(q, 2)],
            "That is a negative point's penalty.": [k, t, variant.negative if p else 0, q],
        },
    )


def _feasibility(variant: Variant, candidates: list[list[int]]) -> Part:
    def verdicts(**changes: Any) -> list[int]:
        return [int(replace(variant, **changes).allows(alpha)) for alpha in candidates]

    rows = {rf"\text{{candidate {number}}}": alpha for number, alpha in enumerate(candidates, 1)}
    reasons = [
        r"A slack is squared, so its equation gives $\xi_i$ and no upper bound."
        if variant.squared
        else r"Each $\xi_i$ appears linearly, and $\mu_i \ge 0$, which gives an upper bound.",
        "The intercept is squared, so its equation gives $b$ and no constraint."
        if variant.on_b
        else "The intercept appears linearly, which gives the equality constraint.",
        rf"The coefficient of $\rho$, ${SUM_ALPHA} - {variant.on_rho}$, must be 0 too."
        * bool(variant.on_rho),
    ]
    box = (
        "A squared slack gives no upper bound." if variant.squared else "A linear slack gives an upper bound."
    )
    equality = (
        "With b² in the objective, there is no equality constraint."
        if variant.on_b
        else "b appears linearly, so the two classes' totals must be equal."
    )
    return Part(
        "feasible",
        "a list of six numbers, each 1 or 0",
        rf"""Find the dual's constraints on $\alpha$. Here are six candidates for $\alpha$, on four points.
        {table({"y_i": ["+1", "+1", "-1", "-1"]} | rows)}
        Give 1 for each candidate that meets the constraints, and 0 for each that does not.""",
        verdicts(),
        f"""{" ".join(reasons)} The constraints are therefore {listed(variant.constraints())}. Testing each
        candidate against them gives ${tex(verdicts())}$.""",
        ["The limits on each multiplier", "The equalities, if any", "The candidates"],
        {
            box: verdicts(squared=not variant.squared),
            equality: verdicts(on_b=not variant.on_b),
            "ρ appears linearly, so it gives a constraint too.": verdicts(on_rho=0),
            "Each class's upper bound is its own penalty.": (
                verdicts(positive=variant.negative, negative=variant.positive)
            ),
            "A multiplier of an inequality is never negative.": (
                [int(allowed or min(alpha) < 0) for allowed, alpha in zip(verdicts(), candidates)]
            ),
        },
    )


def _objective(variant: Variant) -> Part:
    A, B = 0 if variant.on_rho else variant.margin, 1 / (4 * variant.on_w)
    E = 1 / (4 * variant.on_b) if variant.on_b else 0
    F = Fraction(1, 4 * variant.positive) if variant.squared else 0
    squares = [rf"$a = {tex(variant.on_w)}$ for $\mathbf w$"]
    squares += [f"$a = {tex(variant.on_b)}$ for $b$"] * bool(variant.on_b)
    squares += [rf"$a = {variant.positive}$ for each $\xi_i$"] * variant.squared
    rest = f"The only other term is ${combination((A, SUM_ALPHA))}$." if A else "No other term is left."
    return Part(
        "objective",
        "[A, B, E, F]",
        rf"""The dual objective is $A{DUAL_TERMS[0]} - B\,{DUAL_TERMS[1]} - E\,{DUAL_TERMS[2]} -
        F{DUAL_TERMS[3]}$. Find the four numbers. Give 0 for a term that is absent, or that the constraints
        make zero.""",
        [A, B, E, F],
        rf"""The terms of a variable that appears linearly vanish. Those of a squared variable $z$ have the
        form $az^2 - gz$, whose least value is $-g^2/(4a)$, at $z = g/(2a)$. Here {listed(squares)}.
        {rest} So $D = {combination(*zip([A, -B, -E, -F], DUAL_TERMS))}$, and
        $(A, B, E, F) = {tex([A, B, E, F])}$.""",
        ["The substitution", "The linear term", "The quadratic terms"],
        {
            "The coefficient of Σαᵢ is the constant in the margin constraint, if it has one.": [1, B, E, F],
            "Put w into the regulariser as well as into the constraints' terms.": [A, 2 * B, E, F],
            "B is ½ only when the regulariser is ½‖w‖².": [A, Fraction(1, 2), E, F],
            "Each squared variable leaves a term in the dual objective, and not only w.": [A, B, 0, 0],
        },
    )


def variant_dual(dice: Dice) -> Problem:
    C = dice.integer(3, 7)
    total = dice.integer(C + 1, 2 * C - 1)
    usual = Variant(Fraction(dice.integer(1, 8), 2), C, C, margin=dice.integer(1, 4))
    positive, negative = dice.shuffled([C, C + dice.integer(1, 3)])
    on_b = Fraction(dice.integer(1, 6), 2)
    one_change = [
        replace(usual, positive=positive, negative=negative),
        replace(usual, squared=True),
        replace(usual, on_b=on_b),
        replace(usual, on_rho=2 * total, margin=0),
    ]
    changed = one_change[dice.held(range(len(one_change)))]
    variant = dice.case(changed, changed, changed, replace(usual, on_b=on_b, squared=True))
    candidates = _candidates(dice, C, total)
    signs = (
        r"There is no constraint $\xi_i \ge 0$, so take $\mu_i = 0$ below."
        if variant.squared
        else r"Each slack must also meet $\xi_i \ge 0$, which has the multiplier $\mu_i$."
    )
    return Problem(
        title="A variant's dual",
        statement=rf"""A variant of the SVM solves ${variant.primal()}$, subject to
        $y_i({SCORE_I}) \ge {variant.level()} - \xi_i$ for every point. Give that
        constraint the multiplier $\alpha_i$. {signs}""",
        given=asdict(variant) | {"candidates": candidates},
        hints=(
            "Collect the Lagrangian's terms in each primal variable. Does it appear linearly, or squared?",
            "A linear variable gives a constraint, and its terms vanish. A squared one gives a formula, "
            "which you put back into the Lagrangian.",
        ),
        parts=[_stationarity(variant), _feasibility(variant, candidates), _objective(variant)],
    )


FAMILIES = {"nu-bounds": nu_bounds, "variant-dual": variant_dual}
