"""The marks that one hand-in earns by itself, part by part."""

import re
from dataclasses import dataclass, replace

import numpy as np

from svmcourse.teach.marking.answers import Entry, read_answers
from svmcourse.teach.marking.received import HandIn
from svmcourse.teach.marking.submissions import Submission
from svmcourse.teach.record import Json, Record, restored_part
from svmcourse.teach.sheets import printed_lines
from svmlib.exercises.answers import Fault
from svmlib.exercises.problems.problem import Part, diagnose

BLANK = "No answer."
ELSEWHERE = "It is blank, but a note, a picture or another file may hold the answer."
SEVERAL = "Different answers were given."
IN_A_COMMENT = "The answer is not right, but the comment after it may hold another."
DECIMAL_COMMA = "It seems to have a decimal comma, and Python needs a point: `0.5`, not `0,5`."
LONGEST_QUOTE = 300
MOST_ANSWERS = 10  # for one part; judging thousands would hold up the class


@dataclass(frozen=True)
class Outcome:
    """`marks` is None if the instructor must decide."""

    written: str
    marks: float | None
    comment: str


Outcomes = dict[str, Outcome]  # by the part's name


class Marker:
    """Marks a hand-in once, however often it is asked about."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._marked: dict[tuple[str, str], Outcomes] = {}

    def outcomes(self, student: str, hand_in: HandIn) -> Outcomes:
        """A copy, which the caller may change. Without a notebook there are no outcomes."""
        if not hand_in.notebook:
            return {}
        if (key := (hand_in.key, hand_in.names)) not in self._marked:
            sheet, printed = self.record.sheets[student], printed_lines(self.record, student)
            self._marked[key] = _outcomes(hand_in.notebook, hand_in.others, sheet, printed)
        return dict(self._marked[key])


def _outcomes(notebook: Submission, others: list[Submission], sheet: Json, printed: set[str]) -> Outcomes:
    """`printed` holds the sheet's own lines."""
    answers, notes = read_answers(notebook.cells, sheet, printed)
    elsewhere = " | ".join([*(file.file for file in others), *notes])[:LONGEST_QUOTE]
    blank = Outcome(elsewhere, None, ELSEWHERE) if elsewhere else Outcome("", 0, BLANK)
    outcomes: Outcomes = {}
    for problem in sheet["problems"]:
        outcomes |= _problem_outcomes(problem, answers, blank)
    for note in notes:
        name, _, comment = (text.strip() for text in note.partition("="))
        wrong = name.lower() in outcomes and outcomes[name.lower()].marks == 0
        if wrong and re.search(r"#.*\d", comment):
            outcomes[name.lower()] = Outcome(comment[:LONGEST_QUOTE], None, IN_A_COMMENT)
    return outcomes


def _problem_outcomes(problem: Json, answers: dict[str, list[Entry]], blank: Outcome) -> Outcomes:
    """The parts are marked one by one, but a wrong answer is explained in the light of the others."""
    parts = {part["name"]: restored_part(part) for part in problem["parts"]}
    answered = [name for name in parts if answers[name]]
    outcomes = dict.fromkeys(parts, blank) | {name: _judged(parts[name], answers[name]) for name in answered}
    marked = [name for name in answered if outcomes[name].marks is not None]
    values = {parts[name].name: answers[name][-1].value for name in marked}
    for name in marked:
        has_more_to_say = not outcomes[name].marks and (parts[name].line or parts[name].follows)
        if has_more_to_say and (diagnosis := diagnose(parts[name], [*parts.values()], values)):
            outcomes[name] = replace(outcomes[name], comment=diagnosis)
    return outcomes


def _judged(part: Part, entries: list[Entry]) -> Outcome:
    """Several answers to one part are marked only if they all earn the same."""
    distinct = {(entry.written, str(entry.value)): entry.value for entry in entries}
    written = " | ".join(text for text, _ in distinct)[:LONGEST_QUOTE]
    if len(distinct) > MOST_ANSWERS:
        return Outcome(written, None, SEVERAL)
    verdicts = {}
    try:
        for value in distinct.values():
            if isinstance(value, Fault):
                raise value
            right, mistake = part.judge(value)
            verdicts[right] = mistake
    except Fault as fault:
        why = DECIMAL_COMMA if _has_decimal_comma(written, part) else fault
        return Outcome(written, None, f"The answer could not be read. {why}")
    if len(verdicts) > 1:
        return Outcome(written, None, SEVERAL)
    if right:
        return Outcome(written, part.marks, "Correct.")
    return Outcome(written, 0, mistake or "Not right.")


def _has_decimal_comma(written: str, part: Part) -> bool:
    """Whether these plain numbers would fit the answer if a comma between digits were a decimal mark."""
    plain = re.fullmatch(r"[-+0-9,;\[\]() ]*\d,\d[-+0-9,;\[\]() ]*", written)
    if isinstance(part.answer, set | str) or part.choices or not plain:
        return False
    return len(re.findall(r"\d+(?:,\d+)?", written)) == np.size(part.answer)
