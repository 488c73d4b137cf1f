"""`svm-teach homework`: a different sheet for each student."""

from html import escape
from pathlib import Path

from joblib import Parallel, delayed
from tqdm import tqdm

from svmcourse.files import write_whole
from svmcourse.teach import pages
from svmcourse.teach.class_file import class_file
from svmcourse.teach.record import Json, Record, holder, open_record, out_of, parts
from svmcourse.teach.roster import STORE, Roster, file_name, read_roster
from svmcourse.teach.selection import Selection
from svmcourse.teach.sheets import INSTRUCTIONS, notebook

RECORD = "homework.json"
ON_PAPER = (
    "Give fractions, square roots, or decimals with at least three significant digits. "
    "A part earns all its marks or none."
)


def set_homework(roster_file: Path, out: Path, selection: Selection, title: str | None) -> None:
    """Write the files that `out` lacks. What a sheet asks is never changed."""
    record = open_record(out / RECORD, selection, title, "Support vector machines: homework")
    roster = read_roster(roster_file, record.sheets, Roster.load(out, record.sheets))
    record.instructions = record.instructions or INSTRUCTIONS
    corrected, reworded = record.correct_keys()
    new = record.add(roster.names)
    for student in corrected:
        (out / "solved" / f"{file_name(student)}.ipynb").unlink(missing_ok=True)
    record.save(out / RECORD)  # first, so that no sheet can exist without its answers
    write_whole(out / STORE, roster.stored())
    writing = delayed(_write_sheets)(record, out), delayed(class_file)(record, roster)
    _, for_the_class = Parallel(record.processes(len(record.sheets)))(writing)
    write_whole(out / "class.html", for_the_class)
    sheet = next(reversed(record.sheets.values()))
    print(f"Sheets in {out / 'sheets'}: {len(new)} new, {len(record.sheets) - len(new)} unchanged.")
    print(f"Each has {out_of(parts(sheet))} marks, on {', '.join(record.families)}.")
    if corrected:
        print(f"Your corrected answers are now the key to {len(corrected)} sheets. Mark them again.")
    if reworded:
        print(f"Now worded differently, so earlier sheets keep the old text and key: {', '.join(reworded)}.")
    if left := [student for student in record.sheets if student not in roster.students]:
        print(f"No longer on the roster, but kept: {', '.join(left)}.")
    print(f"Post {out / 'class.html'}. Back up {out / RECORD}, and keep it and solved/ private.")


def _write_sheets(record: Record, out: Path) -> None:
    printable = []
    for student, sheet in tqdm(record.sheets.items(), "Writing sheets", unit=" sheets", leave=False):
        for folder in out / "sheets", out / "solved":
            folder.mkdir(exist_ok=True)
            if not (path := folder / f"{file_name(student)}.ipynb").exists():
                write_whole(path, notebook(record, student, solved=folder.name == "solved"))
        printable.append(_printable(record.title, student, sheet))
    write_whole(out / "sheets.html", pages.page(record.title, printable))


def _printable(title: str, student: str, sheet: Json) -> str:
    about = f"For {holder(student, sheet)}. Sheet {sheet['code']}. {out_of(parts(sheet))} marks in all."
    questions = pages.questions(sheet, f"{holder(student, sheet)}, {sheet['code']}", room=pages.answer_line)
    return f"<h1>{escape(title)}</h1><p>{escape(about)} {ON_PAPER}</p>{questions}"
