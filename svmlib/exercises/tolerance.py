"""When a student's numbers count as right, and when as nearly right."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

ACCURATE = 5.001e-4  # the largest relative error of four significant digits
CLOSE = 0.02  # the relative error that rounding the working can leave
SIMPLE = 50  # the largest denominator of a fraction that is taken to be meant exactly
ZERO = 1e-9  # a right value below this is 0 with rounding error, and has no digits to compare
NOISE = 1e-6  # what a numerical optimiser leaves in place of 0
UNSEEN = 5e-5  # a difference that four decimals do not show
EXACT = 1e-12  # the relative error that floating point leaves in an exact value


def agree(given: Any, right: Any) -> bool:
    """Whether each number is accurate, or is the right one rounded as the chapters allow.

    They allow three significant digits, and three decimals if that keeps two significant digits.
    A whole number, such as a count, needs no rounding, so it must be given exactly.
    """
    if isinstance(right, tuple):
        return all(map(agree, given, right))
    if isinstance(right, str):
        return given == right
    return all(_allowed(*pair) for pair in _pairs(given, right))


def nearly(given: Any, right: Any) -> bool:
    """Whether each number is right, or is what too much rounding would make of the right one.

    A whole number or a simple fraction is more likely to be exact and wrong, unless it is the right number
    to two significant digits and has a decimal part.
    """
    if isinstance(right, tuple):
        return all(map(nearly, given, right))
    if isinstance(right, str):
        return given == right
    return all(_allowed(*pair) or _over_rounded(*pair) for pair in _pairs(given, right))


def _pairs(given: Any, right: Any) -> Iterator[tuple[float, float]]:
    """As plain floats. An answer has few numbers, and on so few NumPy is many times slower."""
    both = np.broadcast(np.asarray(given, float), np.asarray(right, float))
    return ((float(one), float(other)) for one, other in both)


def _allowed(given: float, right: float) -> bool:
    error = abs(given - right)
    if not math.isfinite(error):
        return False
    if abs(right) > 0.5 and abs(right - round(right)) < ZERO:
        return error <= UNSEEN + EXACT * abs(right)
    accurate = error <= (NOISE if abs(right) < ZERO else ACCURATE * abs(right))
    three_digits = _rounded(given, right, _place(right) / 100)
    three_decimals = abs(right) >= 0.01 and _rounded(given, right, 0.001)
    return accurate or three_digits or three_decimals


def _over_rounded(given: float, right: float) -> bool:
    error = abs(given - right)
    if not math.isfinite(error):
        return False
    two_digits = given % 1 != 0 and _rounded(given, right, _place(right) / 10)
    return two_digits or (error <= CLOSE * abs(right) and not _simple(given))


def _simple(number: float) -> bool:
    multiples = (number * denominator for denominator in range(1, SIMPLE + 1))
    return any(math.isclose(multiple, round(multiple), rel_tol=EXACT) for multiple in multiples)


def _place(right: float) -> float:
    """The place value of the first significant digit: 0.01 for 0.0625."""
    return 10.0 ** math.floor(math.log10(max(abs(right), ZERO)))


def _rounded(given: float, right: float, unit: float) -> bool:
    """Whether `given` is `right` rounded to a multiple of `unit`. A tie may go either way."""
    steps = given / unit
    return abs(steps - right / unit) < 0.5 + NOISE and abs(steps - round(steps)) < NOISE
