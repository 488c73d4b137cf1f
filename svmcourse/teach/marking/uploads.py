"""The marks and the feedback, as the roster's platform imports them. Only final totals are included.

A grade that was given on the platform, such as a late penalty, is never replaced.
"""

import io
import json
import re
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from svmcourse.teach.exports import CANVAS, GRADEBOOK, WORKSHEET, Cells
from svmcourse.teach.marking import feedback
from svmcourse.teach.marking.counting import Marked
from svmcourse.teach.marking.decisions import as_number
from svmcourse.teach.marking.owners import sent_through
from svmcourse.teach.marking.results import Rows, as_csv
from svmcourse.teach.roster import Roster, file_name
from svmlib import Refusal

UPLOAD, FEEDBACK, STORE = "upload.csv", "feedback.zip", "uploads.json"
GRADED = "Last modified (grade)"


class Uploads:
    """`files` are to be written, and `notes` say what the instructor must know to import them."""

    def __init__(
        self, out: Path, title: str, roster: Roster, marked: list[Marked], pages: dict[str, bytes]
    ) -> None:
        """`pages` has each student's page of feedback."""
        self._title, self._roster = title, roster
        self._offered = _load(out / STORE)  # for each student, each grade written and when, in order
        self._out_of = max(one.out_of for one in marked)
        ready = [one for one in marked if one.total is not None and not one.questions]
        self._final = [one for one in ready if one.student in roster.students]
        self.notes = [f"{out / UPLOAD} and {FEEDBACK} are for the {len(self._final)} totals that are final."]
        if left := [one.holder for one in ready if one not in self._final]:
            self.notes.append(f"They leave out those no longer on the roster: {', '.join(left)}.")
        table = {CANVAS: self._canvas, GRADEBOOK: self._gradebook, WORKSHEET: self._worksheet}
        rows = table.get(roster.platform, self._plain)()
        self.files = {
            STORE: json.dumps(self._offered).encode(),
            UPLOAD: as_csv(rows),
            FEEDBACK: self._feedback(pages),
        }

    def _grades(self, most: float) -> dict[Marked, float]:
        """Each final total out of `most`, unless the platform holds a grade that did not come from here."""
        grades, kept = {}, []
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        for one in self._final:
            grade = round(one.counted.total * most / one.out_of, 2)
            offered = self._offered.setdefault(one.student, [])
            ours = [earlier for earlier, _ in offered]
            held = self._roster.students[one.student].grade_for(self._title)
            if held and as_number(held) not in [*ours, grade]:
                kept.append(f"{one.holder} has {held}, and earned {grade:g}")
                continue
            if ours[-1:] != [grade]:
                offered.append((grade, now))
            grades[one] = grade
        if kept:
            self.notes.append(
                f"{UPLOAD} leaves out those who were given a grade on the platform: {'; '.join(kept)}."
            )
        return grades

    def _cells(self, one: Marked) -> Cells:
        return self._roster.students[one.student].cells

    def _plain(self) -> Rows:
        return [
            ["id", "name", self._title],
            *([one.student, one.sheet["name"], one.total] for one in self._final),
        ]

    def _gradebook(self) -> Rows:
        students = self._roster.students.values()
        complete = (
            name for name in ("Email address", "Username") if all(one.cells.get(name) for one in students)
        )
        key = next(complete, "ID number")
        self.notes.append(f'In Moodle, map from "{key}", into an item whose maximum grade is {self._out_of}.')
        rows = ([self._cells(one).get(key), grade] for one, grade in self._grades(self._out_of).items())
        return [[key, self._title], *rows]

    def _canvas(self) -> Rows:
        own = re.compile(re.escape(self._title) + r" \(\d+\)", re.I)
        heading = next(filter(own.fullmatch, self._roster.points), "")
        if not heading:
            self.notes.append(
                f"The roster has no assignment called {self._title!r}, so Canvas will ask which is meant. "
                f"It must be worth {self._out_of} points."
            )
        most = self._most(self._roster.points.get(heading, ""))
        columns = [*next(iter(self._roster.students.values())).cells]
        points = ["Points Possible", *[""] * (len(columns) - 1), most]
        rows = ([*self._cells(one).values(), grade] for one, grade in self._grades(most).items())
        return [[*columns, heading or self._title], points, *rows]

    def _worksheet(self) -> Rows:
        """A row is dated when its grade last changed, since Moodle keeps any grade that is newer."""
        cells = next(iter(self._roster.students.values())).cells
        most = self._most(cells.get("Maximum grade") or cells.get("Maximum Grade", ""))
        rows: Rows = [["Identifier", "Full name", "Grade", GRADED]]
        for one, grade in self._grades(most).items():
            _, date = self._offered[one.student][-1]
            rows.append([f"Participant {self._participant(one)}", one.sheet["name"], grade, date])
        return rows

    def _most(self, stated: str) -> float:
        """What the platform marks this work out of."""
        most = as_number(stated) or self._out_of
        if most != self._out_of:
            self.notes.append(f"Totals are scaled from {self._out_of} to the assignment's maximum of {most}.")
        return most

    def _participant(self, one: Marked) -> str:
        """Moodle's number for the student in this assignment, or "". The worksheet may be another's."""
        counted, latest = sent_through(one.file), _sent(one, "participant")
        in_the_worksheet = self._roster.students[one.student].participant
        return counted.get("participant") or latest.get("participant") or in_the_worksheet

    def _feedback(self, pages: dict[str, bytes]) -> bytes:
        file = io.BytesIO()
        with ZipFile(file, "w") as archive:
            for one in self._final:
                if sent := _sent(one, "attachment"):
                    # Canvas gives feedback the name of the student's own file, so it must be a notebook too.
                    name = f"{sent['name']}_{sent['id']}_{sent['attachment']}_feedback.ipynb"
                    content = feedback.notebook(self._title, one)
                elif self._roster.platform == CANVAS:
                    self.notes.append(
                        f"Canvas has no notebook from {one.holder}, so send their feedback yourself."
                    )
                    continue
                else:
                    name, content = self._page_name(one), pages[one.student]
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)  # with no date
        return file.getvalue()

    def _page_name(self, one: Marked) -> str:
        if number := self._participant(one):
            name = re.sub(r"[\W_]+", " ", one.sheet["name"]).strip() or "Participant"
            return f"{name}_{number}_assignsubmission_file/feedback.html"
        return f"{file_name(one.student)}.html"


def _load(path: Path) -> dict[str, list[tuple[float, str]]]:
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError:
        raise Refusal(f"{path} is damaged. Delete it, and run this again.") from None


def was_late(one: Marked, roster: Roster) -> bool:
    """Whether Canvas names the notebook that counts as late, or Moodle's worksheet says so."""
    student = roster.students.get(one.student)
    status = student.cells.get("Status", "") if student else ""
    return bool(sent_through(one.file).get("late") or re.search(r"\blate\b", status))


def _sent(one: Marked, field: str) -> Cells:
    """What a platform's path says of the student's latest notebook that has this field."""
    notebooks = filter(None, (attempt.hand_in.notebook for attempt in reversed(one.attempts)))
    return next((said for file in notebooks if field in (said := sent_through(file.file))), {})
