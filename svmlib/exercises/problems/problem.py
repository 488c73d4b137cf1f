"""A problem in parts, each with its answer, its working, its mark scheme and its common mistakes."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any

import numpy as np

from svmlib.exercises.answers import Fault, is_blank
from svmlib.exercises.feedback import Text, Verdict
from svmlib.exercises.problems.diagnosis import Follows, Line
from svmlib.exercises.problems.judging import comparable, judge
from svmlib.exercises.problems.notation import menu
from svmlib.exercises.problems.sketch import Drawing, Sketch
from svmlib.exercises.runner import MORE_DIGITS, Proof

SOFT_BREAK = re.compile(r"\n(?<!\n\n)(?!\n|\||- )")  # not by a blank line, a table's row or a list's item


def _unwrapped(text: str) -> str:
    """Markdown with each paragraph on one line, since a line break can split a formula."""
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    return SOFT_BREAK.sub(" ", lines)


def _plain(value: Any) -> Any:
    return np.array(value, dtype=object).tolist() if isinstance(value, np.ndarray | tuple | list) else value


@dataclass
class Part:
    """One question of a problem.

    Attributes
    ----------
    name, form
        What `check` calls the answer, and how to write it, such as "[w₁, w₂]".
    answer
        A fraction, a `Root`, a list of those, a set of point numbers, or a word.
    scheme
        What earns each mark.
    mistakes
        Each diagnosis, with the wrong answer that earns it.
    choices
        Shown under the question, numbered from 1. The answer is then one of those numbers, or a set of them.
    line, follows
        Rules that explain a wrong answer from the student's own numbers.
    """

    name: str
    form: str
    question: str
    answer: Any
    working: str = ""
    scheme: Sequence[str] = ("The answer",)
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    choices: Sequence[str] = ()
    line: Line | None = None
    follows: Follows | None = None

    def __post_init__(self) -> None:
        self.question, self.working = _unwrapped(self.question), _unwrapped(self.working)
        self.answer = _plain(self.answer)
        mistakes = {diagnosis: _plain(wrong) for diagnosis, wrong in self.mistakes.items()}
        self.mistakes = {diagnosis: wrong for diagnosis, wrong in mistakes.items() if wrong != self.answer}

    @property
    def marks(self) -> int:
        return len(self.scheme)

    def judge(self, value: Any) -> tuple[bool, str]:
        """Whether the value is right and, if not, the likely mistake. Raises `Fault` if it is unreadable."""
        return judge(value, self.answer, self.mistakes, len(self.choices))


def diagnose(part: Part, parts: Sequence[Part], answers: Mapping[str, Any]) -> str:
    """Explain a wrong answer to `part`, in the light of the answers to all the problem's parts, by name."""
    _, mistake = part.judge(answers[part.name])
    if not (part.follows or part.line):
        return mistake
    by_name = {other.name: other for other in parts}
    numbers = {}
    for name, value in answers.items():
        with suppress(Fault):
            numbers[name] = comparable(value, by_name[name].answer)
    given = numbers[part.name]
    if part.follows and (source := part.follows.source) in numbers:
        source_is_right, _ = by_name[source].judge(answers[source])
        if not source_is_right and part.follows.holds(given, numbers[source]):
            return "It follows correctly from your wrong answer to an earlier part, so the mistake is there."
    if not part.line or mistake == MORE_DIGITS:
        return mistake
    right = np.array(part.answer, float)
    if (intercept := part.line.intercept) in numbers:
        given = np.append(given, numbers[intercept])
        right = np.append(right, float(by_name[intercept].answer))
    return f"{mistake} {part.line.fault(given, right)}".strip()


class Illustrated(Text):
    """Markdown with a picture under it, which the plain text leaves out."""

    sketch: Sketch | None = None

    def _repr_markdown_(self) -> str:
        return f"{self}\n\n{self.sketch.markdown()}" if self.sketch else str(self)


@dataclass(kw_only=True, repr=False)
class Problem(Proof):
    """A problem to solve on paper. `given` holds the numbers that the statement shows."""

    title: str
    statement: str
    given: Mapping[str, Any] = field(default_factory=dict)
    hints: Sequence[str] = ()
    parts: Sequence[Part]
    sketch: Sketch | Drawing | None = None
    solved_sketch: Sketch | None = None
    reasoning: str = field(default="", init=False)
    in_hand: bool = field(
        default=False, init=False
    )  # the cell that showed it also checks it or asks for a hint
    _shown_in: int | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.statement = _unwrapped(self.statement)
        self.reasoning = "\n\n".join(f"**({letter})** {part.working}" for letter, part in self.lettered())

    def lettered(self) -> list[tuple[str, Part]]:
        return list(zip(ascii_lowercase, self.parts))

    @property
    def answer(self) -> dict[str, Any]:
        """Each part's name, and its exact answer."""
        return {part.name: part.answer for part in self.parts}

    def show(self, label: str) -> None:
        """Display the task."""
        from IPython.display import display  # here, so that listing the exercises does not load IPython

        self.in_hand, self._shown_in = False, _this_run()
        display(Text(f"**{self.title}** ({label})\n\n{self.statement}"))
        if self.sketch:
            display(self.sketch)
        questions = (
            f"**({letter})** {part.question} (`{part.name}` is {part.form}){menu(part.choices)}"
            for letter, part in self.lettered()
        )
        display(Text("\n\n".join(questions)))

    def check(self, *ordered: Any, **answers: Any) -> Verdict:
        """Judge any of the parts, given by name, in order, or as one dictionary or list. It never raises."""
        self.in_hand = self._shown_in == _this_run()
        names = list(self.answer)
        lone = ordered[0] if len(ordered) == 1 else None
        if isinstance(lone, Mapping):
            ordered, answers = (), {**lone, **answers}
        elif lone is not None and self._holds_every_part(lone):
            ordered = tuple(lone)
        if len(ordered) > len(names) or answers.keys() - names[len(ordered) :]:
            return Verdict("wrong", f"Give each part once, by name: `{self._call()}`.")
        answers = dict(zip(names, ordered)) | answers
        tried = {name: value for name, value in answers.items() if value is not None and not is_blank(value)}
        if not tried:
            return Verdict(
                "not attempted",
                "Put your answers in place of the dots, and run the cell again. "
                "For help, change the word `check` to `hint`.",
            )
        remarks = [_remark(part, self.parts, tried) for part in self.parts]
        if (right := remarks.count("Correct.")) == len(names):
            return Verdict("correct", "Change `check` to `solution` to compare your working.")
        lines = (f"({letter}) {part.name}: {say}" for (letter, part), say in zip(self.lettered(), remarks))
        return Verdict("wrong", f"Parts correct: {right} of {len(names)}.", "\n".join(lines))

    def hint(self, *ordered: Any, **answers: Any) -> Text:
        """A nudge, and on the next call a stronger one. Any answers are ignored."""
        self.in_hand = self._shown_in == _this_run()
        return super().hint()

    def solution(self, *ordered: Any, **answers: Any) -> Text:
        """The worked answer, with this problem's own numbers. Any answers are ignored."""
        self.in_hand = False
        text = Illustrated(self.reasoning)
        text.sketch = self.solved_sketch
        return text

    def __repr__(self) -> str:
        return f"A problem: call .{self._call()}, .hint() or .solution()."

    def _call(self) -> str:
        return f"check({', '.join(f'{part.name}=...' for part in self.parts)})"

    def _holds_every_part(self, value: Any) -> bool:
        """Whether a lone list has an entry for each part, and is not the first part's own list of numbers."""
        if not isinstance(value, list | tuple) or len(value) != len(self.parts):
            return False
        return not isinstance(self.parts[0].answer, list | set) or np.iterable(value[0])


def _this_run() -> int:
    """The number of the notebook's cell that is running, or 0."""
    from IPython import get_ipython

    return getattr(get_ipython(), "execution_count", 0)


def _remark(part: Part, parts: Sequence[Part], tried: Mapping[str, Any]) -> str:
    if part.name not in tried:
        return "Still to do."
    try:
        right, _ = part.judge(tried[part.name])
    except Fault as fault:
        return str(fault)
    return "Correct." if right else f"Not right. {diagnose(part, parts, tried)}".strip()
