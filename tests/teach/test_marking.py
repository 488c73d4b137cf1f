"""`svm-teach mark`, one situation at a time. test_marking_sequences.py mixes them."""

import errno
import json
import re
import shutil
import zipfile
from itertools import count, permutations

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from openpyxl import load_workbook

from svmcourse.teach.record import Record, parts
from svmcourse.teach.roster import file_name
from tests.helpers.homework import contents, dated, decide, hand_in, marked, rows, teach


def test_marks_by_part_with_named_mistakes(out):
    b = parts(Record.load(out / "homework.json").sheets["007"])[2]["typed"]
    hand_in(out, "007", "renamed (1).txt", q1c=f"-({b})")
    hand_in(out, "a/b", "copy.ipynb")
    hand_in(out, "c3", "x.ipynb", q1b="...  # [w₁, w₂]", q1c="<script>")
    marks = marked(out)
    assert [(row["total"], row["out_of"]) for row in marks.values()] == [
        (total, "17") for total in ("16", "17", "14", "")
    ]
    assert [marks[student]["q1c"] for student in marks] == ["0", "1", "", ""]
    assert [row["status"] for row in marks.values()] == ["marked", "marked", "to review: q1c", "missing"]
    assert "sign is reversed" in (out / "feedback/007.html").read_text("utf-8")
    assert "<img" in (page := (out / "feedback/007.html").read_text("utf-8")) and "Its training set" in page
    assert "<script>" not in (out / "feedback/c3.html").read_text("utf-8")
    assert "Solution" not in (out / "feedback/d4.html").read_text("utf-8")
    assert marks["a/b"]["name"] == "'=1+1"
    sheet = load_workbook(out / "marks.xlsx").active
    assert (sheet["A2"].value, sheet["B3"].value, sheet["B3"].data_type) == ("007", "=1+1", "s")


def test_bad_submissions_are_named_and_stop_nothing(out, capsys):
    folder = out.parent / "in"
    hand_in(out, "007", "first.ipynb")
    hand_in(out, "007", "second.ipynb", q1c="1000")
    hand_in(out, "c3", "good.ipynb")
    text = (folder / "good.ipynb").read_text("utf-8")
    (folder / ".ipynb_checkpoints").mkdir()
    (folder / ".ipynb_checkpoints/good.ipynb").write_text(text, "utf-8")
    code = Record.load(out / "homework.json").sheets["c3"]["code"]
    (folder / "foreign.ipynb").write_text(text.replace(code, "SVM-" + "0" * 12), "utf-8")
    (folder / "cut.ipynb").write_bytes((out / "solved/d4.ipynb").read_bytes()[:2000])
    (folder / "deep.ipynb").write_text("[" * 100_000)
    (folder / "photo.jpg").write_bytes(b"\xff\xd8\xff")
    marks, said = marked(out), capsys.readouterr().out
    assert (marks["c3"]["total"], marks["c3"]["status"]) == ("17", "marked")
    assert (marks["007"]["total"], marks["007"]["status"]) == ("17", "to review: a later hand-in")
    for words in "Missing: a/b (=1+1).", "(Di): not marked: in/cut.ipynb is broken", "is a sheet of another":
        assert words in said
    assert "deep.ipynb is broken" in said and "photo.jpg is a JPG file" in said


def test_a_students_own_zip_is_opened_and_a_pdf_is_named(out):
    folder = out.parent / "in"
    with zipfile.ZipFile(folder / "mine.zip", "w") as archive:
        archive.write(out / "solved/c3.ipynb", "work/sheet.ipynb")
    (folder / "d4.pdf").write_bytes(b"%PDF-1.4")
    (folder / "cut.zip").write_bytes(b"PK")
    shutil.make_archive(out.parent / "all", "zip", folder)
    marks = marked(out, "all.zip")
    assert (marks["c3"]["total"], marks["c3"]["file"]) == ("17", "all.zip/mine.zip/work/sheet.ipynb")
    assert "d4.pdf is a PDF file" in marks["d4"]["status"]


def test_a_remedy_is_given_only_to_a_student_with_no_other_file(out):
    hand_in(out, "c3", "c3.ipynb")
    for name in "c3, so far.pdf", "d4.pdf":
        (out.parent / "in" / name).write_bytes(b"%PDF-1.4")
    assert marked(out)["d4"]["status"].endswith("notebook, so ask for the .ipynb file or mark it by hand")
    assert "also in/c3, so far.pdf is a PDF file, and not a notebook.\n" in (out / "report.txt").read_text(
        "utf-8"
    )
    # As an earlier release stored it. It is still the same file, and no new hand-in.
    stored = (path := out / "received/d4.json").read_text()
    path.write_text(stored.replace('", "remedy": "', ", so "))
    marked(out)
    assert path.read_text() == stored


@pytest.mark.parametrize(
    "cell",
    [
        new_markdown_cell("The intercept in the first problem is minus two."),
        new_markdown_cell("![photo](attachment:image.png)"),
        new_markdown_cell("![](data:image/png;base64,AAAA)"),
        new_markdown_cell("", attachments={"image.png": {"image/png": "AAAA"}}),
        new_code_cell("b = -2"),
    ],
)
def test_a_blank_goes_to_review_when_anything_was_added_anywhere(out, cell):
    hand_in(out, "007", "a.ipynb", cell, q1c="...")
    hand_in(out, "c3", "b.ipynb", new_code_cell("import numpy as np"), q1c="...")
    hand_in(out, "d4", "Di_12_file/sheet.ipynb", q1c="...")
    (out.parent / "in/Di_12_file/photo.jpg").write_bytes(b"\xff\xd8\xff")
    assert marked(out)["c3"]["q1c"] == "0"
    assert [(row["id"], row["part"]) for row in rows(out / "review.csv")] == [("007", "q1c"), ("d4", "q1c")]


def test_late_work_is_marked_alone_and_nothing_is_lost(out, capsys):
    for student in "007", "c3", "a/b":
        hand_in(out, student, f"{file_name(student)}.ipynb", q1c="1000")
    marked(out)
    before = contents(out / "feedback")
    hand_in(out, "d4", "../late/x.ipynb")
    hand_in(out, "c3", "../late/y.ipynb")
    (out.parent / "late/007.ipynb").write_text("{")
    for folder in "late", "in":  # the first folder again undoes nothing
        assert [row["total"] for row in marked(out, folder).values()] == ["16", "16", "17", "17"]
        assert "late/y.ipynb counts, and not in/c3.ipynb" in capsys.readouterr().out
    assert (out / "feedback/007.html").read_bytes() == before["007.html"]
    assert (out / "earlier/1/feedback/c3.html").read_bytes() == before["c3.html"]


@pytest.mark.parametrize(
    "name",
    [
        "chenbo_LATE_4411_90021_hw1.ipynb",
        "chenbo_4411_90021_ab1.ipynb",
        "Homework 1_ab2_attempt_2027-01-09_hw1.ipynb",
        "123-456 - Bo Chen - Jan 9, 2027 1000 AM - ab1.ipynb",
        "Bo Chen - hw1.ipynb",
        "hw1 - Chen, Bo.ipynb",
        "ab2 (1).ipynb",
        "AB2/mine.ipynb",
        "Bo Chen_8_assignsubmission_file/ab1.ipynb",
        "Bo Chen_8_assignsubmission_file_ab1.ipynb",
    ],
)
@pytest.mark.parametrize("suffix", [".ipynb", ".pdf"])
def test_a_file_under_anothers_name_counts_for_nobody(pair, name, suffix):
    hand_in(pair, "ab1", name, new_markdown_cell("A private note"), q1a="...")
    if suffix == ".pdf":
        (path := pair.parent / "in" / name).rename(path.with_suffix(suffix)).write_bytes(b"%PDF-1.4")
    marks = marked(pair)
    assert (marks["ab1"]["total"], marks["ab1"]["status"], marks["ab2"]["total"]) == ("", "missing", "")
    assert marks["ab2"]["status"].startswith("not marked")
    assert not any(b"private" in path.read_bytes() for path in pair.glob("*/ab1.*"))


@pytest.mark.parametrize(
    "name",
    [
        "Homework 1_ab1_attempt_2027-01-09_hw 1.ipynb",
        "ngann_1_555_with Bo Chen.ipynb",
        "Ann Ng_1_assignsubmission_file/with ab2.ipynb",
        "hw 1 (1).ipynb",
        "ab21.ipynb",
        "Ann Ng.ipynb",
    ],
)
def test_a_students_own_file_counts_though_a_classmate_has_the_id_1_or_the_same_name(pair, name):
    hand_in(pair, "ab1", name)
    assert [row["status"] for row in marked(pair).values()] == ["marked", "missing", "missing"]


@pytest.mark.parametrize("name", ["/a.ipynb", "//a.ipynb", "Zoë\\a.ipynb", "./b/../a.ipynb"])
def test_odd_names_in_a_zip_are_read_like_any_other(out, name):
    with zipfile.ZipFile(path := out.parent / "all.zip", "w") as archive:
        archive.writestr(zipfile.ZipInfo("/"), "")
        archive.writestr(zipfile.ZipInfo(name), (out / "solved/007.ipynb").read_bytes())
        archive.writestr("Zo__ b.pdf", b"%PDF")
    path.write_bytes(path.read_bytes().replace(b"Zo__", "Zoë".encode()))  # UTF-8, without the flag
    row = marked(out, "all.zip")["007"]
    assert row["total"] == "17" and "all.zip/Zoë b.pdf is a PDF" in (out / "report.txt").read_text("utf-8")
    assert [len(batch) for batch in json.loads((out / "received/007.json").read_bytes())] == [2]


def test_a_sheet_that_also_bears_anothers_name_does_not_count(pair):
    hand_in(pair, "ab1", "ab1 - Bo Chen.ipynb")
    assert [row["status"][:10] for row in marked(pair).values()] == ["missing", "not marked", "missing"]


@pytest.mark.parametrize("order", list(permutations(["1000", "1001", None])))
def test_of_three_files_the_best_counts_and_a_worse_last_one_is_asked_about(out, order):
    for number, answer in enumerate(order):
        hand_in(out, "c3", f"{number}.ipynb", **({"q1c": answer} if answer else {}))
    row = marked(out)["c3"]
    assert (row["total"], row["file"]) == ("17", f"in/{order.index(None)}.ipynb")
    assert [row["part"] for row in rows(out / "review.csv")] == ["all"] * bool(order[-1])


def test_a_mark_taken_off_by_hand_is_undone_by_no_other_hand_in(pair):
    hand_in(pair, "ab2", "a.ipynb", q1a="9")
    hand_in(pair, "ab2", "b.ipynb")
    marked(pair)
    decide(pair, *({"id": "ab2", "part": part, "marks": "0"} for part in ("q1b", "q1c")))
    assert marked(pair)["ab2"]["total"] == "3"
    hand_in(pair, "ab2", "c.ipynb", new_code_cell("import math"))
    row = marked(pair)["ab2"]
    assert (row["total"], row["status"]) == ("3", "to review: q1b, q1c")


@pytest.mark.parametrize(
    ("sender", "counts"), [("Annie Ng", True), ("Participant", True), ("Zed Quill", False)]
)
def test_a_sender_who_is_not_on_the_roster_earns_nobody_marks(pair, sender, counts):
    hand_in(pair, "ab1", f"{sender}_9_assignsubmission_file/ab1.ipynb")
    assert marked(pair)["ab1"]["status"] == ("marked" if counts else "missing")


def test_a_later_file_that_cannot_be_read_is_asked_about(pair):
    hand_in(pair, "ab2", "a.ipynb", q1a="9")
    (pair.parent / "in/ab2 working.pdf").write_bytes(b"%PDF one")
    assert marked(pair)["ab2"]["status"] == "marked"
    (path := pair.parent / "in/ab2 corrected.pdf").write_bytes(b"%PDF two")
    dated(path)
    assert marked(pair)["ab2"]["status"] == "to review: a later hand-in" and not rows(pair / "upload.csv")
    decide(pair, {"id": "ab2", "part": "q1a", "marks": "1"})
    assert [marked(pair)["ab2"][column] for column in ("total", "status")] == ["5", "marked"]


def test_another_homeworks_folder_and_the_feedback_are_refused(out, made_for_a_pair, capsys):
    hand_in(out, "c3", "a.ipynb")
    before = marked(out)
    shutil.copytree(made_for_a_pair / "solved", other := out.parent / "other")
    (other / "ab1.ipynb").rename(other / "c3.ipynb")
    assert teach("mark", out, other) == teach("mark", out, out / "feedback.zip") == 1
    assert "another homework" in capsys.readouterr().err and marked(out) == before


def test_a_changed_mark_is_named(pair, capsys):
    hand_in(pair, "ab2", "a.ipynb", q1a="9 # sorry, I mean 3/20")
    marked(pair)
    (row,) = rows(pair / "review.csv")
    for mark in "10":
        (pair / "review.csv").write_text("id\n")
        decide(pair, row | {"marks": mark})
        marked(pair)
    assert "ab2 (Bo Chen): you changed q1a from 1 to 0." in capsys.readouterr().out


def test_the_sheets_and_the_solved_sheets_are_only_a_trial(out):
    hand_in(out, "c3", "a.ipynb", q1c="1000")
    before = marked(out)
    for folder, total in ("sheets", "0"), ("solved", "17"):
        assert marked(out, f"out/{folder}") == before == marked(out)
        assert {row["total"] for row in rows(out / "trial" / folder / "marks.csv")} == {total}


def test_an_unchanged_run_makes_no_backup(out):
    hand_in(out, "c3", "a.ipynb", q1c="a half")
    marked(out)
    assert load_workbook(out / "marks.xlsx").properties.created.year == 2000
    shutil.copytree(out.parent / "in", out.parent / "again", copy_function=shutil.copy)
    marked(out), marked(out, "again")
    assert not (out / "earlier").exists()


def test_blanks_beside_a_note_are_one_row(out, capsys):
    hand_in(out, "c3", "a.ipynb", new_markdown_cell("I could not do 1c"), q1b="...", q1c="...", q1d="...")
    marked(out)
    (row,) = rows(out / "review.csv")
    assert row["part"] == "q1b q1c q1d" and "I could not do 1c" in row["written"]
    decide(out, row | {"part": "q1c", "marks": "1"}, marks="0")
    row = marked(out)["c3"]
    assert [row[column] for column in ("q1b", "q1c", "q1d", "status")] == ["0", "1", "0", "marked"]


@pytest.mark.parametrize("change", ["code", "picture", "PDF"])
def test_a_decision_belongs_to_what_was_handed_in(out, change):
    def send(numbers, photo):
        picture = new_markdown_cell("", attachments={"a.png": {"image/png": photo}})
        hand_in(out, "c3", "c3.ipynb", new_code_cell(f"g = {numbers}"), picture, q1c="min(g)")

    send([99, 100], "AAAA")
    (pdf := out.parent / "in/c3.pdf").write_bytes(b"%PDF one")
    marked(out)
    decide(out, marks="0")
    assert marked(out)["c3"]["q1c"] == "0"
    if change == "PDF":
        pdf.write_bytes(b"%PDF two")
        dated(pdf)
    else:
        send(*([1, 2], "AAAA") if change == "code" else ([99, 100], "BBBB"))
    assert marked(out)["c3"]["status"].endswith("to review: q1c")


def test_the_instructor_sets_any_mark_with_a_comment(out):
    hand_in(out, "007", "a.ipynb", q1b="a half", q1c="1000")
    marked(out)
    comment = "-1 for <b>nothing</b>"
    on_paper = {"id": "d4", "part": "Q1B", "marks": "2"}
    decide(out, {"id": "7", "part": "q1c", "marks": "1", "comment": comment}, on_paper, marks="2")
    for _ in range(2):
        assert [row["total"] for row in marked(out).values()] == ["17", "", "", "2"]
        page = (out / "feedback/007.html").read_text("utf-8")
        assert "-1 for &lt;b&gt;" in page and "could not be read" not in page and "so far" not in page
        assert marked(out)["d4"]["status"].startswith("to review: q1a, q1c")
        (out / "review.csv").unlink()  # and nothing is lost


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ({"id": "zz", "part": "q1a", "marks": "1"}, "no student's"),
        ({"id": "c3", "part": "q9a", "marks": "1"}, "The parts are q1a"),
        ({"id": "c3", "part": "q1c", "marks": "1.5"}, "Give 0 to 1"),
        ({"id": "c3", "part": "q1c", "comment": "Good"}, "no mark"),
        ({"id": "c3", "part": "q1b q1c", "marks": "1"}, "several parts"),
        ({"id": "c3", "part": "q1c", "marks": "1", "key": "x"}, "Clear that cell"),
    ],
)
def test_a_row_that_cannot_be_used_is_named_and_stays(out, capsys, row, words):
    hand_in(out, "c3", "a.ipynb")
    marked(out)
    decide(out, row)
    typed = (out / "review.csv").read_bytes()
    assert teach("mark", out, out.parent / "in") == 1
    assert re.search(f"Row 2 of review.csv .*{words}", capsys.readouterr().err)
    assert (out / "review.csv").read_bytes() == typed


def test_a_full_disk_at_any_write_gives_a_message_and_loses_nothing(out, monkeypatch, capsys):
    hand_in(out, "c3", "a.ipynb", q1c="a half")
    marked(out)
    decide(out, marks="1")
    hand_in(out, "d4", "b.ipynb")
    for allowed in count():
        copy, left = shutil.copytree(out, out.parent / f"copy{allowed}"), iter(range(allowed))

        def sync(file, left=left):
            if next(left, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr("os.fsync", sync)
            patch.setattr("tempfile.tempdir", str(copy / "no room for temporary files"))
            if teach("mark", copy, out.parent / "in") == 0:
                break
        assert "No space left on device" in capsys.readouterr().err
        assert [row["total"] for row in marked(copy).values()] == ["", "", "17", "17"]
    assert allowed > 5


def test_feedback_fits_a_phone(out, browser):
    hand_in(out, "007", "a.ipynb", q1a="[9]", q1b="x" * 200, q1d="...", q2a="...", q3a="...")
    marked(out)
    with browser.new_context(viewport={"width": 360, "height": 700}, is_mobile=True) as phone:
        (page := phone.new_page()).goto((out / "feedback/007.html").as_uri())
        assert page.evaluate("[innerWidth, document.documentElement.scrollWidth]") == [360, 360]


def test_a_classmates_code_in_a_note_changes_nothing(out):
    note = nbformat.read(out / "sheets/c3.ipynb", 4).cells[0].source
    hand_in(out, "007", "a.ipynb", new_markdown_cell(f"I worked with {note}"))
    assert [row["total"] for row in marked(out).values()] == ["17", "", "", ""]


def test_a_decimal_comma_is_explained(out):
    hand_in(out, "007", "a.ipynb", q1b="[0,5; 1,5]", q1c="0,667", q1d="[1,2,3]")
    marked(out)
    assert ["decimal comma" in row["why"] for row in rows(out / "review.csv")] == [True, True, False]
    assert "`" not in (out / "feedback/007.html").read_text("utf-8")


def test_a_zip_archive_is_marked_and_the_solved_sheets_are_not(out, tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(out / "solved/c3.ipynb", "Cy_123_assignsubmission_file/sheet.ipynb")
    assert teach("mark", out, tmp_path / "all.zip") == 0
    assert [row["total"] for row in rows(out / "marks.csv")] == ["", "", "17", ""]
    assert teach("mark", out, tmp_path) == 1


def test_the_instructors_marks_outlast_a_spreadsheet_and_a_new_answer(out, capsys):
    hand_in(out, "007", "a.ipynb", q1b="a half and one")
    assert marked(out)["007"]["total"] == "15"
    (row,) = rows(out / "review.csv")

    def give(marks):  # as a spreadsheet in Germany saves it, with the ID's zeros gone
        edited = row | {"marks": marks, "id": "7"}
        (out / "review.csv").write_text(f"{';'.join(edited)}\n{';'.join(edited.values())}\n", "utf-8")

    give("3")
    assert teach("mark", out, out.parent / "in") == 1
    assert "Row 2 of review.csv gives 007 (Zoë <b>) the marks '3' for q1b" in capsys.readouterr().err
    give("1,5")
    (out / "marks.csv").write_text("edited by hand")
    assert marked(out)["007"]["total"] == marked(out)["007"]["total"] == "16.5"
    assert (out / "earlier/1/marks.csv").read_text() == "edited by hand"
    hand_in(out, "007", "a.ipynb", q1b="something else")
    assert marked(out)["007"]["total"] == "16.5"
    decide(out, marks="0")
    assert marked(out)["007"]["total"] == "16.5"
    decide(out, marks="Later")
    assert marked(out)["007"]["total"] == "15"
