"""`svm-teach quiz`: banks from which Moodle or Canvas deals each student a variant, and marks it."""

from pathlib import Path

from svmcourse import contents
from svmcourse.files import write_whole
from svmcourse.teach.quiz import canvas, moodle
from svmcourse.teach.quiz.bank import draw_bank
from svmcourse.teach.quiz.polls import polls
from svmcourse.teach.record import open_record
from svmcourse.teach.selection import Selection
from svmcourse.teach.short import LECTURES

RECORD = "quiz.json"


def set_quiz(out: Path, selection: Selection, title: str | None, variants: int, short: int | None) -> None:
    """Write the banks afresh. The record keeps the secret, so that they hold the same problems as before."""
    record = open_record(out / RECORD, selection, title, "Support vector machines: quiz")
    bank = draw_bank(record, variants)
    for_moodle = moodle.export(bank)
    for_canvas, not_in_canvas = canvas.export(bank)
    record.save(out / RECORD)
    write_whole(out / "moodle.xml", for_moodle)
    write_whole(out / "canvas.zip", for_canvas)
    for name, drawn in bank.families.items():
        print(f"{name}: {len(drawn)} variant{'s' * (len(drawn) > 1)}")
    for name, concepts in bank.pools.items():
        print(f"{name}: {len(concepts)}")
    for where, reasons in ("both", bank.left_out), ("Canvas", not_in_canvas):
        for reason in reasons:
            print(f"Left out of {where}: {reason}.")
    print(
        f"Import {out / 'moodle.xml'} or {out / 'canvas.zip'}. Both hold the answers, so keep {out} private."
    )
    if taught := _taught(bank.chapters, short):
        write_whole(out / "polls.txt", polls(taught).encode())
        print(f"The Predict questions are in {out / 'polls.txt'}.")


def _taught(chapters: set[int], short: int | None) -> list[Path]:
    """The notebooks that the class sees."""
    if short:
        return [contents.short_course()[lecture] for lecture in LECTURES[short]]
    return [notebook for chapter, notebook in contents.chapters().items() if chapter in chapters]
