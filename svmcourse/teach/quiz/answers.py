"""A part's answer, in the forms that a platform can mark: choices, a list of points, or numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cache
from typing import Any

import numpy as np

from svmcourse.teach.quiz.markup import BOX, as_markdown
from svmlib.exercises.concepts import Choice, Concept
from svmlib.exercises.feedback import either
from svmlib.exercises.problems.judging import WORDS
from svmlib.exercises.problems.notation import listed, menu
from svmlib.exercises.problems.problem import Part
from svmlib.exercises.tolerance import ACCURATE, NOISE, UNSEEN, ZERO, agree

HOW_TO_TYPE = (
    "*Type a whole number exactly. Round any other to three significant digits, with no zeros at the end, "
    "as in -0.667 or 0.25. Never type a fraction. A part earns all its marks or none.*"
)
DIGITS = 7  # of an answer, as a platform is given it


class Unsound(Exception):
    """A platform would mark a right answer wrong, or a known mistake right."""


@dataclass(frozen=True)
class Number:
    """The course's rule for one number: it is within `tolerance` of `value`, or is one of `roundings`."""

    value: Decimal
    tolerance: Decimal
    roundings: tuple[Decimal, ...]

    def ranges(self) -> list[tuple[Decimal, Decimal]]:
        """The centre and the radius of each range of right answers."""
        outside = {rounded for rounded in self.roundings if abs(rounded - self.value) > self.tolerance}
        return [(self.value, self.tolerance), *((rounded, Decimal(0)) for rounded in sorted(outside))]

    def accepts(self, given: Decimal) -> bool:
        return abs(given - self.value) <= self.tolerance or given in self.roundings


@cache
def number(value: float) -> Number:
    """Of the ways to round the value up or down, it keeps those that the course accepts."""
    if abs(value) < ZERO:
        written, tolerance = Decimal(0), NOISE
    elif abs(value - round(value)) < ZERO:
        written, tolerance = Decimal(round(value)), UNSEEN
    else:
        written, tolerance = Decimal(f"{value:.{DIGITS}g}"), ACCURATE * abs(value)
    third_digit = written.adjusted() - 2
    units = [Decimal(10) ** place for place in range(min(third_digit - 1, -4), max(third_digit, 0) + 1)]
    nearby = [
        (written / unit).to_integral(way) * unit for unit in units for way in (ROUND_FLOOR, ROUND_CEILING)
    ]
    roundings = sorted(rounded for rounded in set(nearby) if agree(float(rounded), value))
    return Number(written, Decimal(f"{tolerance:.4g}"), tuple(roundings))


def entries(answer: Any) -> list[Any]:
    """The entries of a number, a list or a matrix, row by row."""
    return list(np.array(answer, dtype=object).flat)


def numbers(answer: Any) -> list[Number]:
    return [number(float(entry)) for entry in entries(answer)]


def markable(letter: str, part: Part) -> Part:
    """The part, with a word turned into a choice. Raises `Unsound` if a platform cannot mark it."""
    if isinstance(part.answer, str):
        return _as_choice(letter, part)
    if has_one_choice(part) and not any(choice.right for choice in choices(part)):
        raise Unsound(f"none of the choices in part ({letter}) is right")
    if part.choices or isinstance(part.answer, set):
        return part
    if not _all_finite(part.answer):
        raise Unsound(f"the answer to part ({letter}) is not made of finite numbers")
    shape = np.shape(part.answer)
    typable = {why: wrong for why, wrong in part.mistakes.items() if _all_finite(wrong, shape)}
    mistakes = {why: wrong for why, wrong in typable.items() if numbers(wrong) != numbers(part.answer)}
    for wrong in mistakes.values():
        if all(map(_may_pass_for, numbers(wrong), numbers(part.answer))):
            raise Unsound(f"a known mistake in part ({letter}) rounds to the right answer")
    return replace(part, mistakes=mistakes)


def _all_finite(value: Any, shape: tuple[int, ...] | None = None) -> bool:
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError):
        return False
    return array.size > 0 and shape in (None, array.shape) and bool(np.isfinite(array).all())


def _may_pass_for(wrong: Number, right: Number) -> bool:
    return any(map(right.accepts, [wrong.value, *wrong.roundings]))


def _as_choice(letter: str, part: Part) -> Part:
    if part.answer not in WORDS:
        raise Unsound(f"the answer to part ({letter}) is a word other than {listed(WORDS)}")
    words = [word for word in WORDS if word in ("yes", "no", part.answer) or word in part.form]
    mistakes = {why: words.index(wrong) + 1 for why, wrong in part.mistakes.items() if wrong in words}
    choices = [word.capitalize() for word in words]
    return replace(part, answer=words.index(part.answer) + 1, mistakes=mistakes, choices=choices)


def diagnosis(part: Part, given: Any) -> str:
    """Markdown for the known mistakes that lead to this answer, if there are any."""
    made = [why for why, wrong in part.mistakes.items() if wrong == given]
    return as_markdown(either(made)) if made else ""


def has_one_choice(part: Part) -> bool:
    return bool(part.choices) and not isinstance(part.answer, set)


def has_numbers(part: Part) -> bool:
    """Whether it asks for numbers that were worked out, and not for those of points or choices."""
    return not part.choices and not isinstance(part.answer, set)


def choices(part: Part) -> list[Choice]:
    return [Choice(text, n == part.answer, diagnosis(part, n)) for n, text in enumerate(part.choices, 1)]


def room(part: Part) -> str:
    """Markdown that says what to type, with the part's one box."""
    if isinstance(part.answer, set):
        return f"{_how_to_list(part.choices)}\n\nAnswer: {BOX}"
    if part.choices:
        return f"{menu(part.choices)}\n\nThe number of your choice: {BOX}"
    if not isinstance(part.answer, list):
        return f"Answer: {BOX}"
    count = len(entries(part.answer))
    order = "row by row" if np.ndim(part.answer) > 1 else "in order"
    if part.form.startswith("["):
        order = f"({as_markdown(part.form[1:-1])})"
    return f"Type the {count} numbers {order}, with commas between them: {BOX}"


def _how_to_list(choices: Sequence[str]) -> str:
    """The choices, if there are any, and how to type a set of them or of points."""
    which = "the numbers of your choices" if choices else "the numbers"
    how = f"Type {which} in increasing order, with commas between them. If there are none, type none."
    return f"{menu(choices)}\n\n*{how}*"


def to_be_listed(concept: Concept) -> tuple[str, set[int], str]:
    """A "select all" as text, its answer and its reasons. Tick boxes would earn part of its mark."""
    numbered = dict(enumerate(concept.choices, 1))
    text = concept.text + _how_to_list([choice.text for choice in concept.choices])
    reasons = (f"**{n}** is {'right' if one.right else 'wrong'}. {one.reason}" for n, one in numbered.items())
    return text, {n for n, one in numbered.items() if one.right}, "\n\n".join(reasons)


def working(letter: str, part: Part) -> str:
    return f"**({letter})** {part.working or f'The answer is {_in_words(part, part.answer)}.'}"


def common_mistakes(letter: str, part: Part) -> str:
    """Markdown that lists the known mistakes, for where a platform cannot tell which was made."""
    lines = [f"- {_in_words(part, wrong)}: {as_markdown(why)}" for why, wrong in part.mistakes.items()]
    return "\n".join([f"Common wrong answers to ({letter}):\n", *lines]) if lines else ""


def _in_words(part: Part, answer: Any) -> str:
    if part.choices:
        chosen = sorted(answer) if isinstance(answer, set) else [answer]
        return " and ".join(part.choices[n - 1] for n in chosen) or "none"
    if isinstance(answer, set):
        return ", ".join(map(str, sorted(answer))) or "none"
    if isinstance(answer, list):
        return f"({', '.join(_in_words(part, entry) for entry in answer)})"
    return np.format_float_positional(float(answer) + 0, 4, trim="-").replace("-", "−")
