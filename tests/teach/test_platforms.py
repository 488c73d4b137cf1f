"""From a platform's export to the files that it imports. Moodle 4.4 wrote exports/, of invented students."""

import base64
import csv
import io
import json
import re
import shutil
import zlib
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from PIL import Image

from svmcourse.teach.roster import read_roster
from tests.helpers.homework import decide, hand_in, marked, rows, teach

EXPORTS = Path(__file__).with_name("exports")
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW1 (55),Essay (54),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,12.00,(read only)
"Ng, Ana",101,S001,ang,A,,9.00,75.00
"Ng, Ana",102,101,ang2,B,EX,,N/A
"Chen, Bo",103,,bc,A,,,
"Student, Test",999,,0123456789abcdef0123456789abcdef01234567,A,,,
"""


def homework(tmp_path, roster, title="HW1"):
    if isinstance(roster, str):
        (tmp_path / "roster.csv").write_text(roster, "utf-8-sig")
        roster = tmp_path / "roster.csv"
    assert (
        teach("homework", roster, tmp_path / "out", "--families", "confusion-matrix", "--title", title) == 0
    )
    return tmp_path / "out"


def uploaded(out):
    table = list(csv.reader((out / "upload.csv").read_text("utf-8-sig").splitlines()))
    return table, ZipFile(out / "feedback.zip")


@pytest.mark.parametrize(
    "text",
    [
        CANVAS,
        CANVAS.replace(",,,,,Manual Posting,,\n", ""),
        CANVAS.replace(",", ";").replace("; ", ", ").replace(".00", ",00"),
        "LastName,FirstName,ID,Section\nPoints Possible,,,\nNg,Ana,101,A\nNg,Ana,102,B\nChen,Bo,103,A\n"
        "Student,Test,999,A\n",
    ],
)
def test_canvas_s_export_is_a_roster(tmp_path, text):
    (path := tmp_path / "roster.csv").write_text(text)
    assert read_roster(path).names == {"101": "Ana Ng", "102": "Ana Ng", "103": "Bo Chen"}


def test_a_homework_goes_round_canvas(tmp_path):
    out = homework(tmp_path, CANVAS)
    hand_in(out, "101", "ngana_101_555_homework.ipynb", q1a="9  # <b>", q1b="9")
    hand_in(out, "101", "ngana_102_556_homework.ipynb")  # her namesake's number
    hand_in(out, "103", "chenbo_LATE_103_557_hw_1_2.ipynb", q1a="a half")
    marks = marked(out)
    assert [(row["total"], row["late"]) for row in marks.values()] == [("3", ""), ("", ""), ("4", "late")]
    table, feedback = uploaded(out)
    assert table == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW1 (55)"],
        ["Points Possible", "", "", "", "", "10"],
        ["Ng, Ana", "101", "S001", "ang", "A", "6.0"],
    ]
    assert feedback.namelist() == ["ngana_101_555_feedback.ipynb"]
    nbformat.validate(notebook := nbformat.reads(feedback.read(feedback.namelist()[0]).decode(), 4))
    assert "3 out of 5" in notebook.cells[0].source and notebook.cells[2].source.count("*Solution.*") == 2
    decide(out, marks="1")
    marked(out)
    table, feedback = uploaded(out)
    assert table[3][1::4] == ["103", "10.0"] and "chenbo_103_557_feedback.ipynb" in feedback.namelist()


def test_an_assignment_that_canvas_lacks_is_new_and_is_not_scaled(tmp_path):
    hand_in(out := homework(tmp_path, CANVAS, title="HW2"), "103", "a.ipynb")
    marked(out)
    assert [row[-1] for row in uploaded(out)[0]] == ["HW2", "5", "5.0"]


def test_a_homework_goes_round_moodle(tmp_path, capsys):
    out = homework(tmp_path, EXPORTS / "moodle_worksheet.csv")
    hand_in(out, "ann2@example.com", "Ann Ng_1_assignsubmission_file/homework.ipynb", q1a="9")
    hand_in(out, "ann2@example.com", "Ann Ng_3_assignsubmission_file/homework.ipynb")
    hand_in(out, "bo@example.com", "Bo Chen_5_assignsubmission_file/homework.ipynb")
    hand_in(out, "zoe@example.com", "Zoë ONeil_4_assignsubmission_file/homework.ipynb", q1a="a half")
    assert teach("mark", out, tmp_path / "in", "--roster", EXPORTS / "moodle_worksheet_late.csv") == 0
    assert "Late, with no marks taken off: bo@example.com (Bo Chen)." in capsys.readouterr().out
    table, feedback = uploaded(out)
    assert table[0] == ["Identifier", "Full name", "Grade", "Last modified (grade)"]
    assert [row[::2] for row in table[1:]] == [["Participant 5", "100.0"], ["Participant 1", "80.0"]]
    assert feedback.namelist() == [
        f"{folder}_assignsubmission_file/feedback.html" for folder in ("Bo Chen_5", "Ann Ng_1")
    ]
    # A grade keeps its date until it changes, so that it never replaces a later one given in Moodle.
    text = (out / "uploads.json").read_text("utf-8")
    (out / "uploads.json").write_text(text.replace(table[1][3], "then"), "utf-8")
    decide(out, {"id": "bo@example.com", "part": "q1a", "marks": "0"}, marks="0")
    assert marked(out)["bo@example.com"]["late"] == "late"
    assert [row["Last modified (grade)"] == "then" for row in rows(out / "upload.csv")] == [
        False,
        False,
        True,
    ]


def test_moodle_s_gradebook_needs_no_id_numbers_and_gives_way_to_its_worksheet(tmp_path):
    out = homework(tmp_path, EXPORTS / "moodle_gradebook.csv")
    hand_in(out, "007", "Ann Ng_3_assignsubmission_file/homework.ipynb")
    assert [*marked(out)] == ["bo@example.com", "007", "ann2@example.com", "S3", "S5"]
    table, feedback = uploaded(out)
    assert table == [["Email address", "HW1"], ["ann@example.com", "5.0"]]
    assert feedback.namelist() == ["Ann Ng_3_assignsubmission_file/feedback.html"]
    assert teach("homework", EXPORTS / "moodle_worksheet.csv", out) == 0
    assert len(marked(out)) == 5 and uploaded(out)[0][1][:3] == ["Participant 3", "Ann Ng", "100.0"]


@pytest.mark.parametrize(
    ("export", "student", "ungraded", "graded", "most"),
    [
        (CANVAS, "103", "bc,A,,", "bc,A,{},", 10),
        (
            "moodle_worksheet.csv",
            "bo@example.com",
            'bo@example.com,"No submission",',
            "bo@example.com,,{}",
            100,
        ),
        ("moodle_gradebook.csv", "bo@example.com", "bo@example.com,-", "bo@example.com,{}", 5),
    ],
    ids=["Canvas", "worksheet", "gradebook"],
)
def test_a_grade_given_on_the_platform_is_kept_and_one_of_ours_is_corrected(
    tmp_path, capsys, export, student, ungraded, graded, most
):
    text = (
        export if export == CANVAS else (EXPORTS / export).read_text("utf-8-sig").replace("Homework 1", "hw1")
    )
    out = homework(tmp_path, text)

    def upload_when_the_platform_holds(grade):
        (tmp_path / "new.csv").write_text(text.replace(ungraded, graded.format(grade)), "utf-8")
        assert teach("mark", out, tmp_path / "in", "--roster", tmp_path / "new.csv") == 0
        table, _ = uploaded(out)
        column = 2 if "Grade" in table[0] else -1
        return [float(row[column]) for row in table[1:] if row[0] != "Points Possible"]

    hand_in(out, student, "a.ipynb", q1a="9")
    assert upload_when_the_platform_holds("") == [0.8 * most]
    hand_in(out, student, "b.ipynb")
    assert upload_when_the_platform_holds(f"{0.8 * most:.2f}") == [most]
    for by_hand in "1.50", "0.00", "EX":
        assert upload_when_the_platform_holds(by_hand) == []
        assert f"(Bo Chen) has {by_hand}, and earned {most}." in capsys.readouterr().out
    assert upload_when_the_platform_holds("") == [most]


def test_a_student_is_asked_for_an_id_that_the_export_has():
    assert read_roster(EXPORTS / "moodle_worksheet.csv").asked_for == "your email address in Moodle"


def test_a_student_who_has_left_is_not_uploaded(tmp_path, capsys):
    hand_in(out := homework(tmp_path, CANVAS), "103", "a.ipynb")
    homework(tmp_path, CANVAS.replace('"Chen, Bo",103,,bc,A,,,\n', ""))
    assert marked(out)["103"]["total"] == "5" and len(uploaded(out)[0]) == 2
    assert "no longer on the roster: 103" in capsys.readouterr().out


def test_each_student_takes_their_own_sheet_from_one_file(tmp_path, browser):
    out = homework(tmp_path, CANVAS, title="</script> & $x")
    text, sheets = (out / "class.html").read_text("utf-8"), json.loads((out / "homework.json").read_bytes())
    packed = re.search(r'"sheets": "(.*?)"', text)[1]
    text = text.replace(packed, zlib.decompress(base64.b64decode(packed)).decode())
    assert not [word for word in ("Ana", "Chen", "ang2", "S001", sheets["secret"], "olution") if word in text]
    assert text.count(" = ...  #") == text.count("  # ") == 5
    with browser.new_context(viewport={"width": 360, "height": 700}) as context:
        (page := context.new_page()).goto((out / "class.html").as_uri())
        assert page.inner_text("h1") == "</script> & $x"
        page.fill("input", "999")
        page.click("button")
        page.wait_for_selector("text=There is no sheet for “999”")
        for typed, student in (" ANG ", "101"), ("101", "102"), ("103", "103"):
            page.fill("input", typed)
            with page.expect_download() as download:
                page.keyboard.press("Enter")
            notebook = nbformat.read(download.value.path(), 4)
            assert notebook.metadata.svm_sheet == sheets["sheets"][student]["code"]
            assert f"For `{typed.strip()}`" in notebook.cells[0].source
        (tmp_path / "in").mkdir()
        shutil.copy(download.value.path(), tmp_path / "in/homework.ipynb")
    assert marked(out)["103"]["status"].startswith("blank")


OWN_PICTURE = """
import io
from PIL import Image
from svmlib.exercises.problems.problem import Part, Problem
from svmlib.exercises.problems.sketch import Drawing

def drawn():
    Image.radial_gradient("L").resize((47, 31)).convert("RGBA").save(file := io.BytesIO(), "{}")
    return file.getvalue()

def own(dice):
    parts = [Part("x", "", "Find x.", 1)]
    return Problem(title="Own", statement="", parts=parts, sketch=Drawing("Spot", drawn))

FAMILIES = dict(own=own)
"""


def with_pixels(path):
    notebook = json.loads(Path(path).read_bytes())
    for file in (file for cell in notebook["cells"] for file in cell.get("attachments", {}).values()):
        png = base64.b64decode(file["image/png"])
        Image.open(io.BytesIO(png)).verify()
        file["image/png"] = Image.open(io.BytesIO(png)).convert("RGBA").tobytes()
    return notebook


def test_the_one_file_is_small_and_gives_every_picture_as_it_was(tmp_path, browser, capsys):
    (roster := tmp_path / "roster.csv").write_text("id\n" + "\n".join(f"s{n}" for n in range(40)))
    for kind, status in ("tiff", 1), ("png", 0):
        (own := tmp_path / kind).mkdir()
        (own / "own.py").write_text(OWN_PICTURE.format(kind))
        options = "--families", "hard-margin,match-c", "--questions", own
        assert teach("homework", roster, out := tmp_path / "out", *options) == status
    assert "must give a PNG file" in capsys.readouterr().err
    all_sheets = sum(path.stat().st_size for path in (out / "sheets").iterdir())
    assert (out / "class.html").stat().st_size < all_sheets / 3
    with browser.new_context() as context:
        (page := context.new_page()).goto((out / "class.html").as_uri())
        page.fill("input", "s39")
        with page.expect_download() as download:
            page.click("button")
        assert with_pixels(download.value.path()) == with_pixels(out / "sheets/s39.ipynb")


@pytest.mark.parametrize(
    ("roster", "student", "name"),
    [
        (CANVAS, "103", "chenbo_999_555_homework.ipynb"),
        (EXPORTS / "moodle_worksheet.csv", "bo@example.com", "Bo New_9_assignsubmission_file/homework.ipynb"),
    ],
    ids=["Canvas", "Moodle"],
)
def test_a_sheet_from_someone_who_is_not_in_the_export_is_not_uploaded(tmp_path, roster, student, name):
    hand_in(out := homework(tmp_path, roster), student, name)
    assert marked(out)[student]["status"] == "missing" and not uploaded(out)[1].namelist()
