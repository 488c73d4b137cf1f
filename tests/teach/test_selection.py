"""Choosing questions: the course's, some of their parts, and an instructor's own."""

import json
import re
import shutil
from pathlib import Path

import pytest

from svmcourse.teach import exam
from svmcourse.teach.record import Record, parts
from svmcourse.teach.selection import select
from svmlib.exercises import COURSE
from tests.helpers.homework import contents, hand_in, marked, teach

GUIDE = Path(__file__).parents[2] / "docs/teaching.md"


@pytest.fixture
def own(tmp_path):
    """The two examples in the guide."""
    (folder := tmp_path / "mine").mkdir()
    for language, name in ("markdown", "concepts.md"), ("python", "families.py"):
        (example,) = re.findall(f"```{language}\n(.*?)```", GUIDE.read_text("utf-8"), re.S)
        (folder / name).write_text(example, "utf-8")
    return folder


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "roster.csv").write_text("id\na1\nb2\n")
    return path


def test_own_questions_and_parts_left_out_are_set_and_marked(own, roster, tmp_path):
    out = tmp_path / "out"
    assert (
        teach("homework", roster, out, "--families", "kkt", "--leave-out", "kkt:b", "--questions", own) == 0
    )
    roster.write_text("id\na1\nb2\nc3\n")
    assert teach("homework", roster, out) == 0
    record = Record.load(out / "homework.json")
    names = [part["name"] for part in parts(record.sheets["c3"])]
    assert "q1b" not in names and names[:2] == ["q1a", "q1c"] and names[-2:] == ["q2a", "q3a"]
    hand_in(out, "a1", "a.ipynb")
    hand_in(out, "c3", "c.ipynb", q2a="99", q3a=str(1 + int(parts(record.sheets["c3"])[-1]["typed"]) % 2))
    marks = marked(out)
    assert marks["a1"]["total"] == marks["a1"]["out_of"] == str(int(marks["c3"]["total"]) + 2)


def test_a_corrected_key_reaches_the_sheets_that_still_read_the_same(own, roster, tmp_path, capsys):
    def edition(name, *changes):
        folder = shutil.copytree(own, tmp_path / name)
        for path in folder.glob("*.*"):
            for old, new in changes:
                path.write_text(path.read_text().replace(old, new))
        assert teach("homework", roster, out, "--questions", folder) == 0
        return capsys.readouterr().out

    out = tmp_path / "out"
    edition("wrong", ("Fraction(2,", "Fraction(1,"), ("[x]", "[?]"), ("[ ]", "[x]"), ("[?]", "[ ]"))
    posted, page = contents(out / "sheets"), (out / "class.html").read_bytes()
    hand_in(out, "a1", "a.ipynb")
    assert "the key to 2 sheets" in edition("right")
    assert contents(out / "sheets") == posted and (out / "class.html").read_bytes() == page
    hand_in(out, "b2", "b.ipynb")
    assert [row["total"] for row in marked(out).values()] == ["0", "2"]
    assert "the key to" not in edition("unchanged")
    assert "key: band-width." in edition("reworded", ("Fraction(2,", "Fraction(1,"), ("How", "Half as"))
    assert [row["total"] for row in marked(out).values()] == ["0", "2"]


def test_own_questions_are_set_in_an_exam(own, tmp_path, monkeypatch):
    monkeypatch.setattr(exam, "find_chromium", lambda: None)
    assert teach("exam", tmp_path / "out", "--questions", own, "--versions", "1") == 0
    assert "Total: 2 marks" in (tmp_path / "out/paper-A.html").read_text("utf-8")


def test_the_same_command_still_adds_a_student_when_a_chapter_has_gained_a_family(roster, tmp_path):
    assert teach("homework", roster, out := tmp_path / "out", "--families", COURSE.chapters[2][0]) == 0
    assert teach("homework", roster, out, "--chapters", "2") == 0
    assert teach("homework", roster, out, "--chapters", "2,7") == 1
    assert json.loads((out / "homework.json").read_bytes())["families"] == COURSE.chapters[2][:1]


def test_leaving_out_every_part_leaves_out_the_problem():
    everything = "".join(letter for letter, _ in COURSE.draw("kkt", 0).lettered())
    assert select(names=("kkt", "tube"), leave_out=("kkt:a", f"kkt:{everything[1:]}")).entries == ["tube"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--families hard-margins", "Did you mean hard-margin?"),
        ("--families kkt:z", "kkt has the parts a, b"),
        ("--families kkt --leave-out tube", "not among"),
        ("--families kkt --leave-out kkt", "Every question"),
        ("--questions nowhere", "no folder of questions"),
    ],
)
def test_a_wrong_choice_is_explained(roster, tmp_path, capsys, options, words):
    assert teach("homework", roster, tmp_path / "out", *options.split()) == 1
    assert words in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("(dice):", "(dice)", "SyntaxError: expected ':' (families.py, line 6)"),
        ("return Problem", "Problem", "The family band-width in"),
        (": band_width}", ": band_width()}", "families.py, line 12: TypeError"),
        ("parts=[width]", "parts=width", "families.py, line 9: TypeError"),
        ("Fraction(2, 5 * k)", '"2/65"', "is not a number"),
        ("Fraction(2, 5 * k)", "k > 3", 'as "yes" or "no"'),
        ('k}$.")\n    return', 'k}$.", "The width")\n    return', "one text for each mark"),
        ('k}$.")\n    return', 'k}$.", mistakes={9: "Too wide."})\n    return', "message first"),
        ("FAMILIES", "families", "families.py adds no family"),
    ],
)
def test_a_fault_in_ones_own_family_is_located(own, capsys, right, wrong, words):
    (own / "families.py").write_text((own / "families.py").read_text().replace(right, wrong))
    assert teach("questions", "--questions", own) == 1 and words in capsys.readouterr().err


def test_questions_in_a_file_of_another_name_are_not_passed_over(own, capsys):
    (own / "concepts.md").rename(own / "questions.md")
    assert teach("questions", "--questions", own) == 1 and "named concepts.md" in capsys.readouterr().err


def test_every_family_is_listed(own, capsys):
    assert teach("questions", "--questions", own) == 0
    listed = re.findall(r"^.. ([\w-]+): ", capsys.readouterr().out, re.M)
    assert listed == [*COURSE.families, "band-width"]
