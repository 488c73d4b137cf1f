"""The ways to type an answer, for a box that is compared as text.

Both platforms mark each box alone. A part must earn all its marks or none, so even a list has one box.
"""

from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from numbers import Rational
from typing import Any

from svmcourse.teach.quiz.answers import entries, number

# The commas and brackets of a list. A question asks for the first, and the next is as good.
LAYOUTS = [
    (", ", "{}"),
    (",", "{}"),
    (" ", "{}"),
    (", ", "[{}]"),
    (",", "[{}]"),
    (", ", "({})"),
    (",", "({})"),
]
AS_ASKED = LAYOUTS[:2]
ROUNDINGS = Context(3, ROUND_HALF_UP), Context(3, ROUND_HALF_EVEN), Context(4, ROUND_HALF_UP)


def spellings(answer: Any, layouts: list[tuple[str, str]] = LAYOUTS) -> list[str]:
    """Texts that the course would take for this answer. The first is as the question asks."""
    if isinstance(answer, set):
        rows = [[*map(str, sorted(answer))] or ["none"]]
    elif isinstance(answer, list):
        styles = zip(*map(_styles, entries(answer)))
        rows = [[*texts] for texts in styles if all(texts)]
    else:
        return _alone(answer)
    texts = (brackets.format(comma.join(row)) for comma, brackets in layouts for row in rows)
    return list(dict.fromkeys(texts))


@cache
def _styles(entry: Any) -> list[str]:
    """An entry of a list in each style, or "" where a style will not do. One list keeps to one style."""
    right = number(float(entry))
    if right.value == right.value.to_integral():
        return [f"{right.value:.0f}"] * (2 * len(ROUNDINGS) + 2)
    short, padded = [], []
    for rounding in ROUNDINGS:
        rounded = rounding.plus(right.value)
        decimals = max(0, rounding.prec - 1 - rounded.adjusted())
        short.append(f"{rounded.normalize():f}")
        padded.append(f"{rounded:.{decimals}f}")
    three_decimals = right.value.quantize(Decimal("0.001"), ROUND_HALF_UP)
    return [
        *short,
        *padded,
        f"{three_decimals.normalize():f}" * right.accepts(three_decimals),
        _fraction(entry),
    ]


def _alone(entry: Any) -> list[str]:
    right = number(float(entry))
    texts = _styles(entry)[:1]
    for rounded in right.roundings:
        fewest = max(0, -int(rounded.normalize().as_tuple().exponent))
        most = max(4, fewest, 3 - rounded.adjusted())
        texts += [f"{rounded:.{decimals}f}" for decimals in range(fewest, most + 1)]
    texts += [text.replace("0.", ".", 1) for text in texts if text.lstrip("-").startswith("0.")]
    return list(dict.fromkeys(filter(None, [*texts, _fraction(entry)])))


def _fraction(entry: Any) -> str:
    """In its lowest terms, or "" for a number such as a square root."""
    fraction = entry if isinstance(entry, Rational) else Fraction(entry).limit_denominator(10_000)
    return str(fraction) if fraction == entry or float(fraction) == entry else ""
