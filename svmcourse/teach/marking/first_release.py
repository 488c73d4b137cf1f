"""A homework folder that the first release marked keeps its marks.

That release stored no dates or digests, counted the last hand-in, and tied a mark to one answer's text.
"""

from dataclasses import replace
from pathlib import Path

from svmcourse.teach.marking.counting import Attempt, Marked
from svmcourse.teach.marking.decisions import LATER, Decisions, Row, as_number, student_with
from svmcourse.teach.marking.owners import Owners
from svmcourse.teach.marking.received import Batch
from svmcourse.teach.marking.submissions import Submission
from svmcourse.teach.record import Json
from svmcourse.teach.roster import file_name
from svmlib.cells import read_cells

OLD_KEY = "R-"
KEPT = "An earlier release of the course gave this mark."


def is_old(batches: list[list[Json]]) -> bool:
    return any("time" not in file for batch in batches for file in batch)


def upgraded(batches: list[list[Json]], owners: Owners) -> list[Batch]:
    """A batch's number is its date. A sheet under another's name counts only for want of another."""

    def anothers(file: Json) -> bool:
        return bool(owners.others(file["file"], file["student"]))

    def trial(file: Json) -> bool:
        return file["file"] in (f"{own}/{file_name(file['student'])}.ipynb" for own in ("sheets", "solved"))

    real = [[file for file in batch if not trial(file)] for batch in batches]
    has_own = any(not file["fault"] and not anothers(file) for batch in real for file in batch)
    kept = [[file for file in batch if not (has_own and anothers(file))] for batch in real]
    fields = "file", "student", "cells", "fault", "remedy"
    return [
        [Submission(time=n, digest="", **{name: file[name] for name in fields}) for file in batch]
        for n, batch in enumerate(kept)
        if batch
    ]


def marks_table(out: Path, students: list[str]) -> dict[str | None, dict[str, str]]:
    """Each student's row of marks.csv."""
    header, *rows = read_cells(out / "marks.csv")[0].rows or [[]] if (out / "marks.csv").exists() else [[]]
    named = [dict(zip(map(str, header), map(str, row))) for row in rows]
    return {student_with(row.get("id", "").removeprefix("'"), students): row for row in named}


def keep_marks(one: Marked, marks: dict[str, str], decisions: Decisions) -> None:
    """Choose the hand-in that counted, and keep each mark that is higher than it would be now."""
    attempt = last_counted(one)
    notebook = attempt.hand_in.notebook
    if len(one.attempts) > 2:
        decisions.add(
            replace(one.choice_row(attempt, "An earlier release counted this hand-in."), marks=LATER)
        )
    if notebook and notebook.file in marks.get("file", ""):
        for name, outcome in attempt.outcomes.items():
            given = as_number(marks.get(name, "")) or 0
            if (outcome.marks or 0) < given <= one.parts[name]["marks"]:
                decisions.add(replace(one.row(attempt, [name], KEPT), marks=given))


def rekeyed(one: Marked, rows: dict[int, Row]) -> dict[int, Row]:
    """Of a student's old rows, those that are about the hand-in that counted. The others had lapsed."""
    attempt, found = last_counted(one), {}
    for name, outcome in attempt.outcomes.items():
        present = one.row(attempt, [name], outcome.comment)
        about = [number for number, row in rows.items() if row.part == name]
        same_text = [number for number in about if rows[number].written == present.written]
        for number in (same_text or about * (outcome.marks is None))[-1:]:
            found[number] = replace(present, marks=rows[number].marks)
    return found


def last_counted(one: Marked) -> Attempt:
    """The last hand-in that the first release saw. A blank one never takes the place of one with answers."""
    old = [attempt for attempt in one.attempts if (file := attempt.hand_in.notebook) and not file.digest]
    answered = [attempt for attempt in old if not attempt.blank] or old or one.attempts[:1]
    return max(reversed(answered), key=lambda attempt: (attempt.hand_in.time, attempt.total))
