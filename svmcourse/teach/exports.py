"""The class lists that Canvas and Moodle export, as they are downloaded with English headings."""

import re
from dataclasses import dataclass, field

from svmlib import Refusal
from svmlib.cells.reading import Sheet

CANVAS, GRADEBOOK, WORKSHEET = "Canvas", "Moodle's gradebook", "Moodle's grading worksheet"
CANVAS_COLUMNS = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section")
MOODLE_IDS = ("ID number", "Email address", "Username")
TEST_LOGIN = re.compile(r"[0-9a-f]{40}")  # Canvas invents one for its test student, in any language
WORKSHEET_COLUMNS = 7  # at least
PARTICIPANT = re.compile(r"\D{3,}\d+")
CANVAS_ASSIGNMENT = re.compile(r"(.*) \(\d+\)")  # a column's heading, which holds the title
MOODLE_ASSIGNMENT = re.compile(r"(?:\w+: )?(.*) \(Real\)")
WORKSHEETS_OWN = ""  # a worksheet does not name its assignment
IN_ENGLISH = (
    "Set your own language there to English, download it again, and keep English to upload the marks."
)

Cells = dict[str, str]  # a row, by heading


@dataclass
class Student:
    """`ids` are all that the student is known by, and `cells` is what the platform needs back.

    `grades` are those that the platform holds, by the assignment's title in lower case.
    """

    name: str
    ids: list[str]
    cells: Cells = field(default_factory=dict)
    grades: Cells = field(default_factory=dict)

    def grade_for(self, title: str) -> str:
        """The grade that the platform holds, or ""."""
        grade = self.grades.get(title.casefold()) or self.grades.get(WORKSHEETS_OWN, "")
        return "" if grade in ("-", "N/A") else grade

    @property
    def participant(self) -> str:
        """The number in a Moodle worksheet's "Participant 7", or ""."""
        return self.cells.get("Identifier", "").rpartition(" ")[2]


@dataclass
class Export:
    """`students` are by their rows' numbers. `points` gives the most that each Canvas assignment can earn."""

    platform: str
    students: dict[int, Student]
    points: Cells = field(default_factory=dict)


def read_export(sheets: list[Sheet]) -> Export | None:
    """None if the file is not one of the platforms' exports."""
    top, *body = [[*map(str, row)] for row in sheets[0].rows] or [[]]
    rows = {n: dict(zip(top, row + [""] * len(top))) for n, row in enumerate(body, 2) if any(row)}
    header = set(top)
    if {"ID", "Section"} <= header and {"Student", "LastName"} & header:
        return _canvas(rows)
    if {"Identifier", "Grade", "Last modified (grade)"} <= header:
        return Export(WORKSHEET, {n: _participant(cells) for n, cells in rows.items()})
    if "First name" in header and {"Institution", "Last downloaded from this course"} & header:
        return Export(GRADEBOOK, {n: _moodle_user(cells) for n, cells in rows.items()})
    if _is_a_worksheet([row for row in body if any(row)]):
        raise Refusal(
            f"This seems to be Moodle's grading worksheet in another language. {IN_ENGLISH} "
            "If it is a list of your own, keep only its columns of IDs and names."
        )
    return None


def _is_a_worksheet(body: list[list[str]]) -> bool:
    """In any language. Its first heading may be "ID", above numbers that no student knows."""
    columns = [set(column) for column in zip(*body)]
    if len(columns) < WORKSHEET_COLUMNS or not all(PARTICIPANT.fullmatch(cell) for cell in columns[0]):
        return False
    has_a_maximum = any(len(cells) == 1 and re.fullmatch(r"\d+([.,]0+)?", min(cells)) for cells in columns)
    return has_a_maximum and any("-" in cells for cells in columns)  # in place of a date


def _canvas(rows: dict[int, Cells]) -> Export:
    export = Export(CANVAS, {})
    for n, cells in rows.items():
        surname, _, given = cells.get("Student", "").partition(", ")
        name = f"{cells.get('FirstName', given)} {cells.get('LastName', surname)}".strip()
        login = cells.get("SIS Login ID", "")
        if not cells["ID"] and name in ("", "Points Possible") and not export.students:
            export.points = cells if name else export.points  # the other such row is the posting policy
        elif name != "Test Student" and not TEST_LOGIN.fullmatch(login):
            ids = [cells["ID"], *filter(None, (login, cells.get("SIS User ID")))]
            grades = _grades(cells, CANVAS_ASSIGNMENT)
            export.students[n] = Student(name, ids, _only(cells, CANVAS_COLUMNS), grades)
    return export


def _participant(cells: Cells) -> Student:
    ids = [*filter(None, _only(cells, MOODLE_IDS).values())] or [cells["Identifier"]]
    kept = _only(cells, ("Identifier", "Full name", "Status", "Maximum Grade", "Maximum grade"))
    return Student(cells.get("Full name", ""), ids, kept, {WORKSHEETS_OWN: cells["Grade"]})


def _moodle_user(cells: Cells) -> Student:
    name = f"{cells['First name']} {cells.get('Last name', cells.get('Surname', ''))}".strip()
    kept = _only(cells, MOODLE_IDS)
    return Student(name, [*filter(None, kept.values())] or [""], kept, _grades(cells, MOODLE_ASSIGNMENT))


def _grades(cells: Cells, assignment: re.Pattern[str]) -> Cells:
    found = (assignment.fullmatch(heading) for heading in cells)
    return {heading[1].casefold(): cells[heading[0]] for heading in found if heading}


def _only(cells: Cells, headings: tuple[str, ...]) -> Cells:
    return {heading: cells[heading] for heading in headings if heading in cells}
