"""A family of problems for chapter 05 that is read from a picture."""

from functools import cache

import numpy as np

from svmlib import RBF, Linear, Model, Polynomial, fit
from svmlib.exercises.problems.dice import Dice
from svmlib.exercises.problems.notation import SOME_CHOICES, listed
from svmlib.exercises.problems.problem import Part, Problem

from ..matching import LETTERS, PANELS, four_panels, jittered, swapped, turned

DATA_SETS = range(10)  # in each of these, the four boundaries look as `LOOKS` says
KERNELS = (Linear(), Polynomial(degree=2), RBF(3), RBF(100))
FORMULAS = (
    r"$k(\mathbf x, \mathbf z) = \mathbf x^\top\mathbf z$",
    r"$k(\mathbf x, \mathbf z) = (1 + \mathbf x^\top\mathbf z)^2$",
    r"$k(\mathbf x, \mathbf z) = \exp(-3\lVert\mathbf x - \mathbf z\rVert^2)$",
    r"$k(\mathbf x, \mathbf z) = \exp(-100\lVert\mathbf x - \mathbf z\rVert^2)$",
)
LOOKS = (
    "the boundary is straight",
    "the boundary is curved, and no arc of it changes the way that it bends",
    "the boundary is smooth, and bends first one way and then the other",
    "the boundary wraps tightly round single points and small groups",
)
# A property, whether the Gaussian kernels are those that have it, and why.
PROPERTIES = (
    (
        "is the score nearly $b$ at every place far from the training points",
        True,
        "A Gaussian kernel falls to 0 with distance, which leaves $b$. The other two scores are polynomials.",
    ),
    (
        "could the kernel separate these points, however they were labelled",
        True,
        "A Gaussian kernel separates any distinct points. The other two cannot follow every labelling.",
    ),
    (
        "does the kernel have a feature map with finitely many features",
        False,
        "The linear kernel has two features and the quadratic one six. A Gaussian has infinitely many.",
    ),
    (
        "is the score a polynomial in the two coordinates",
        False,
        "The score is $b$ plus a weighted sum of kernel values, which for a Gaussian are bell-shaped curves.",
    ),
)


@cache
def fitted(data_set: int) -> list[Model]:
    """A model for each kernel. The classes meet along a wave, which no conic can follow."""
    dice = Dice(f"match-kernels {data_set}", standard=True)
    X = jittered(dice, 8)
    along, across = turned(X, 90 * dice.integer(0, 3) + dice.integer(-20, 20)).T
    wave = 0.45 * np.cos(5 * along + dice.integer(-10, 10) / 10) - 0.9 * along**2 + 0.05
    y = np.where(across < wave, 1, -1) * dice.sign()
    return [fit(X, y, kernel, C=100) for kernel in KERNELS]


def match_kernels(dice: Dice) -> Problem:
    data_set, order, listing = dice.pick(DATA_SETS), dice.shuffled(range(4)), dice.shuffled(range(4))
    letters = [LETTERS[order.index(k)] for k in range(4)]  # of each kernel, in the order of KERNELS
    numbers = [listing.index(k) + 1 for k in range(4)]
    answer = [numbers[k] for k in order]
    asked, gaussian, reason = dice.pick(PROPERTIES)
    having = {panel for panel, k in enumerate(order, 1) if (k >= 2) == gaussian}
    return Problem(
        title="Matching pictures to kernels",
        statement=f"""Four soft-margin SVMs are trained on the same points, with $C = 100$. Every coordinate
        lies between $-1$ and $1$. The panels show their decision boundaries in some order. The kernels
        are {listed(f"({number}) {FORMULAS[k]}" for number, k in enumerate(listing, 1))}.""",
        given={"data_set": data_set, "order": order, "listing": listing, "asked": asked},
        sketch=four_panels(fitted, data_set, order, LOOKS, margins=False),
        hints=(
            "Write each score as a function of the two coordinates. What shapes can its zeros make?",
            "A quadratic's zeros are an ellipse, a parabola or a hyperbola. A larger γ gives finer detail.",
        ),
        parts=[
            Part(
                "kernels",
                "a list of four numbers",
                "Give the number of the kernel in each of the panels P, Q, R and S.",
                answer,
                rf"""The linear kernel, {numbers[0]}, can give only a straight boundary, as in {letters[0]}.
                The quadratic kernel, {numbers[1]}, gives a conic, such as an ellipse, a parabola or a
                hyperbola. No arc of a conic changes the way that it bends, which leaves {letters[1]}. Of the
                Gaussian kernels, the larger $\gamma$ gives the finer detail. So {letters[3]} has kernel
                {numbers[3]}, and {letters[2]} has kernel {numbers[2]}.""",
                ["The linear kernel", "The quadratic kernel", "The two Gaussian kernels"],
                {
                    "A larger γ makes each bump narrower, and the detail finer.": swapped(
                        answer, *numbers[2:]
                    ),
                    "A quadratic kernel's boundary cannot bend first left and then right.": swapped(
                        answer, *numbers[1:3]
                    ),
                    "Those are the kernels' panels. Give each panel's kernel.": [
                        order.index(k) + 1 for k in listing
                    ],
                },
            ),
            Part(
                "panels",
                SOME_CHOICES,
                f"In which panels {asked}? Select all that apply.",
                having,
                f"{reason} So the panels are {listed(LETTERS[panel - 1] for panel in sorted(having))}.",
                ["Both panels, and no others"],
                {"That is true of the other two kernels.": {1, 2, 3, 4} - having},
                PANELS,
            ),
        ],
    )


FAMILIES = {"match-kernels": match_kernels}
