"""`svm-teach mark`: marks by part for each student, with whatever needs the instructor set aside.

A file is unpacked (unpacking.py), matched to its student (submissions.py, owners.py) and stored
(received.py). Its answers are found (answers.py) and judged (outcomes.py). The instructor's word (review.py,
decisions.py) and the rules in counting.py then give the mark.
results.py, feedback.py and uploads.py write it.
"""

from collections import defaultdict
from pathlib import Path

from tqdm import tqdm

from svmcourse.teach.homework import RECORD
from svmcourse.teach.marking import feedback, first_release, received, results, review
from svmcourse.teach.marking.counting import MISSING, Marked
from svmcourse.teach.marking.decisions import REVIEW, STORE, Decisions
from svmcourse.teach.marking.outcomes import Marker
from svmcourse.teach.marking.owners import Owners
from svmcourse.teach.marking.received import Batch
from svmcourse.teach.marking.submissions import Submission, read_submissions
from svmcourse.teach.marking.uploads import FEEDBACK, Uploads, was_late
from svmcourse.teach.record import Record
from svmcourse.teach.roster import STORE as ROSTER_STORE
from svmcourse.teach.roster import Roster, file_name, read_roster
from svmlib import Refusal


def mark(out: Path, handed_in: Path, roster_file: Path | None = None) -> None:
    """`roster_file` is a newer export, which says who has a grade already and, in Moodle, who was late."""
    if not (out / RECORD).is_file():
        raise Refusal(f"{out} has no {RECORD}. Name the folder that `svm-teach homework` wrote, first.")
    if out.resolve().is_relative_to(handed_in.resolve()):
        raise Refusal(
            f"{handed_in} holds the solved sheets too. Put what was handed in in a folder of its own."
        )
    if handed_in.resolve() in ((out / "feedback").resolve(), (out / FEEDBACK).resolve()):
        raise Refusal(f"{handed_in} is your feedback. Name what the students handed in.")
    record = Record.load(out / RECORD)
    roster = Roster.load(out, record.sheets)
    if roster_file:
        roster = read_roster(roster_file, record.sheets, roster)
        roster.students = {
            student: about for student, about in roster.students.items() if student in record.sheets
        }
        if not roster.students:
            raise Refusal(f"Nobody in {roster_file.name} has a sheet in {out}.")
    owners = Owners(record.sheets, roster)
    new: dict[str, list[Submission]] = defaultdict(list)
    for file in read_submissions(handed_in, record.sheets, owners):
        new[file.student].append(file)
    if not new:
        raise Refusal(f"There are no files in {handed_in}.")
    if handed_in.resolve() in ((out / "sheets").resolve(), (out / "solved").resolve()):
        out = out / "trial" / handed_in.resolve().name
        print(f"No student handed these in, so this is a trial. It changes no mark, and goes to {out}.")

    marker = Marker(record)
    batches, decisions = _as_it_stood(out, marker, owners)
    marked, stores, pages = [], {STORE: decisions.stored(), ROSTER_STORE: roster.stored()}, {}
    for student, sheet in tqdm(record.sheets.items(), "Marking", unit=" sheets", leave=False):
        if own := received.updated(batches[student], new[student]):
            stores[received.place(student)] = received.stored(own)
        marked.append(one := Marked(marker, student, received.hand_ins(own, sheet["code"]), decisions))
        pages[student] = feedback.page(record.title, one)
    late = [one for one in marked if was_late(one, roster)]
    uploads = Uploads(out, record.title, roster, marked, pages)
    report = "\n".join([*decisions.changed, *_report(marked, late, new[""], out), *uploads.notes])
    results.write(out, stores)  # first, since everything else can be made again from these
    page_files = {f"feedback/{file_name(student)}.html": page for student, page in pages.items()}
    results.write(out, page_files | results.tables(marked, late, decisions), back_up=True)
    results.write(out, uploads.files | {"report.txt": f"{report}\n".encode(errors="replace")})
    print(report)


def _as_it_stood(out: Path, marker: Marker, owners: Owners) -> tuple[dict[str, list[Batch]], Decisions]:
    """What earlier runs received, and every decision that the instructor has made about it."""
    record, decisions = marker.record, Decisions(out)
    batches, hand_ins, old = {}, {}, []
    for student, sheet in record.sheets.items():
        if first_release.is_old(stored := received.load(out, student)):
            old.append(student)
            batches[student] = first_release.upgraded(stored, owners)
        else:
            batches[student] = [[Submission(**file) for file in batch] for batch in stored]
        hand_ins[student] = received.hand_ins(batches[student], sheet["code"])

    def standing(student: str) -> Marked:
        return Marked(marker, student, hand_ins[student], decisions)

    review.take_in(out, hand_ins, standing, decisions)
    old_marks = first_release.marks_table(out, [*record.sheets]) if old else {}
    for student in old:
        first_release.keep_marks(standing(student), old_marks.get(student, {}), decisions)
    return batches, decisions


def _report(marked: list[Marked], late: list[Marked], nobodys: list[Submission], out: Path) -> list[str]:
    missing = [one.holder for one in marked if one.notes == [MISSING]]
    lines = [f"Missing: {', '.join(missing)}."] if missing else []
    lines += [f"{one.holder}: {note}" for one in marked for note in one.notes if note != MISSING]
    lines += [
        f"{one.holder}: also {file.file} {file.fault}."
        for one in marked
        if one.total is not None
        for file in one.unread
    ]
    lines += [f"Not marked: {file.complaint}." for file in nobodys]
    lines += [
        f"{one.holder}: {one.file} counts, and not {rest}." for one in marked if (rest := _passed_over(one))
    ]
    if late:
        lines.append(f"Late, with no marks taken off: {', '.join(one.holder for one in late)}.")
    done = sum(one.total is not None for one in marked)
    lines.append(f"Marked {done} of {len(marked)} sheets. See {out / 'marks.csv'} and {out / 'feedback'}.")
    if changed := [one.student for one in marked if results.ALTERED_BY_SPREADSHEETS.fullmatch(one.student)]:
        lines.append(
            f"A spreadsheet may change the id {changed[0]} in a CSV file, so open marks.xlsx in one."
        )
    if waiting := sum(len(one.questions) for one in marked):
        lines.append(
            f"Rows to review: {waiting}. Those students' totals are not final. Fill in the column "
            f"`marks` of {out / REVIEW}, and run this command again."
        )
    return lines


def _passed_over(one: Marked) -> str:
    """The student's notebooks that differ from the one that counts."""
    counted = one.counted.hand_in.notebook
    notebooks = filter(None, (attempt.hand_in.notebook for attempt in one.attempts))
    others = [file.file for file in notebooks if counted and not counted.same_as(file)]
    return ", ".join("another version of it" if name == one.file else name for name in dict.fromkeys(others))
