"""The class list, as a spreadsheet or a learning platform saved it."""

import json
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from svmcourse.teach.exports import CANVAS, IN_ENGLISH, Cells, Export, Student, read_export
from svmlib import Refusal
from svmlib.cells.layout import Layout, filled, find_table, without_notes
from svmlib.cells.reading import Cell, Row, Sheet, read_cells
from svmlib.cells.summaries import TOTAL

STORE = "roster.json"
LONGEST_ID = 100
# The second kind of heading is taken only if the roster has none of the first.
ID_HEADINGS = ["id", r"student ?id|(student|id|student id) ?(number|no\.?)"]
# The first of these sets of columns that the roster has gives the students' names.
NAME_COLUMNS = [
    [r"(full |student )?name"],
    [r"(first|given|fore) ?name", r"(last|family|sur) ?name"],
]


@dataclass
class Roster:
    """`students` are by their IDs in the homework. `platform` is "" for a plain list."""

    platform: str
    students: dict[str, Student]
    points: Cells = field(default_factory=dict)

    @classmethod
    def load(cls, out: Path, sheets: dict[str, Any]) -> "Roster":
        """The roster that was last given for this folder, or else a plain list of those who have `sheets`."""
        if not (out / STORE).exists():
            return cls("", {student: Student(sheet["name"], [student]) for student, sheet in sheets.items()})
        try:
            stored = json.loads((out / STORE).read_bytes())
            students = {student: Student(**about) for student, about in stored["students"].items()}
            return cls(stored["platform"], students, stored["points"])
        except (ValueError, TypeError, KeyError, AttributeError):
            raise Refusal(f"{out / STORE} is damaged. Delete it, and give the roster again.") from None

    def stored(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode()

    @property
    def names(self) -> dict[str, str]:
        return {student: about.name for student, about in self.students.items()}

    @property
    def asked_for(self) -> str:
        """What a student must type to get their sheet."""
        if self.platform == CANVAS:
            known = all(len(about.ids) > 1 for about in self.students.values())
            return "your Canvas login" if known else "your Canvas login or your Canvas user number"
        if self.platform:
            known = all(any("@" in one for one in about.ids) for about in self.students.values())
            return "your email address in Moodle" if known else "your ID number or username in Moodle"
        return "your student ID"

    def by_own_id(self) -> dict[str, str]:
        """Each ID that a student may type, in lower case. A later kind of ID gives way to an earlier kind."""
        found: dict[str, str] = {}
        for kind in reversed(range(max(len(about.ids) for about in self.students.values()))):
            for student, about in self.students.items():
                # Students seldom know Canvas's own number, which could be a classmate's student number.
                ids = about.ids[1:] + about.ids[:1] if self.platform == CANVAS else about.ids
                found |= {typed.lower(): student for typed in ids[kind : kind + 1]}
        return found


def read_roster(path: Path, enrolled: Collection[str] = (), earlier: Roster | None = None) -> Roster:
    """A student who is `enrolled` keeps their ID, in any letter case or under another that `earlier` gave."""
    sheets = read_cells(path)
    export = read_export(sheets) or Export("", _plain_list(path.name, sheets))
    if not export.students:
        raise Refusal(f"{path.name} has no students under its header.")
    known = {student.casefold(): student for student in enrolled}
    if earlier and export.platform != CANVAS:  # whose first ID never changes
        known = {one.casefold(): key for key, about in earlier.students.items() for one in about.ids} | known
    students: dict[str, Student] = {}
    rows: dict[str, int] = {}
    for row, about in export.students.items():
        ids = about.ids[:1] if export.platform == CANVAS else about.ids
        student = next((known[one.casefold()] for one in ids if one.casefold() in known), about.ids[0])
        _check_id(student, f"Row {row} of {path.name}")
        if student.casefold() in rows:
            raise Refusal(
                f"Row {row} of {path.name} repeats the id {student} of row {rows[student.casefold()]}."
            )
        rows[student.casefold()], students[student] = row, about
    absent = {_without_zeros(student): student for student in enrolled if student not in students}
    for student in students:
        if student not in enrolled and (before := absent.get(_without_zeros(student))):
            raise Refusal(
                f"Row {rows[student.casefold()]} of {path.name} has the id {student}, but a sheet was made "
                f"for {before}. A spreadsheet may have changed it, so write it as {before} again, as text."
            )
    return Roster(export.platform, students, export.points)


def _check_id(student: str, where: str) -> None:
    if not re.search(r"\w", student) or TOTAL.fullmatch(student):
        raise Refusal(f"{where} has no student's id. Fill it in, or delete the row.")
    if len(student) > LONGEST_ID:
        raise Refusal(f"{where} has an id of more than {LONGEST_ID} characters.")
    if re.fullmatch(r"\d[.,]\d+e\+\d+", student, re.I):
        raise Refusal(f"{where} has the id {student}, which a spreadsheet rounded. Save the ids as text.")


def _plain_list(file: str, sheets: list[Sheet]) -> dict[int, Student]:
    """The students, by their rows' numbers. Titles and notes are left out."""
    layout, column = _table(file, sheets)
    headings, body = [*map(_plain, layout.header)], layout.body
    if body and " " not in str(body[min(body)][column]):  # or a note could not be told from an ID
        body = without_notes(body, _is_note)
    return {
        n: Student(_name(dict(zip(headings, map(str, row)))), [str(row[column])]) for n, row in body.items()
    }


def _table(file: str, sheets: list[Sheet]) -> tuple[Layout, int]:
    """The table, and the position of its column of IDs."""
    for pattern in ID_HEADINGS:
        is_id = partial(_matches, pattern)
        layout = find_table(file, sheets, is_id, has_header=True)
        headings = [cell for cell in layout.header if is_id(cell)]
        if len(headings) > 1:
            raise Refusal(
                f"The columns {' and '.join(map(repr, headings))} of {file} could each hold the IDs. "
                "Name the right one 'id', and no other."
            )
        if headings:
            return layout, layout.header.index(headings[0])
    raise Refusal(
        f"{file} has no column 'id'. Put that heading above the students' IDs. If it is Canvas's or Moodle's "
        f"export, its headings must be in English. {IN_ENGLISH}"
    )


def _is_note(row: Row) -> bool:
    """A phrase alone in the first column, such as the date of the export."""
    return filled(row) == [0] and " " in str(row[0])


def _matches(pattern: str, heading: Cell) -> bool:
    return bool(re.fullmatch(pattern, _plain(heading)))


def _plain(heading: Cell) -> str:
    return str(heading).casefold().replace("_", " ")


def _name(cells: dict[str, str]) -> str:
    for patterns in NAME_COLUMNS:
        found = [[cells[name] for name in cells if re.fullmatch(pattern, name)] for pattern in patterns]
        if all(found):
            return " ".join(texts[0] for texts in found).strip()
    return ""


def _without_zeros(student: str) -> str:
    return student.lstrip("0").removesuffix(".0")


def file_name(student: str) -> str:
    """The ID, with %-codes for whatever Windows, macOS or Linux would not keep in the name of a file."""
    name = re.sub(r'[<>:"/\\|?*%\x00-\x1f]', lambda found: quote(found[0], safe=""), student)
    reserved = re.match(r"\.|(con|prn|aux|nul|com\d|lpt\d)(\.|$)", name, re.I)
    return f"%{ord(name[0]):02X}{name[1:]}" if reserved else name
