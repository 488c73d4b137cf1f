from itertools import combinations

import nbformat
import pytest
from pypdf import PdfReader

from svmcourse.publish.chromium import find_chromium
from svmcourse.teach import commands, exam, pages
from svmcourse.teach.marking.answers import read_answers
from svmcourse.teach.record import Record, parts
from svmcourse.teach.sheets import printed_lines
from svmlib import Refusal
from svmlib.exercises import COURSE, FAMILIES, practice
from tests.helpers.homework import contents, teach


def test_sheets_differ_are_valid_and_hold_no_answer_or_seed(made):
    record = Record.load(made / "out/homework.json")
    assert len({str(sheet["problems"][0]["statement"]) for sheet in record.sheets.values()}) == 4
    assert sorted(contents(made / "out/sheets")) == ["007.ipynb", "a%2Fb.ipynb", "c3.ipynb", "d4.ipynb"]
    sheet, text = record.sheets["007"], (made / "out/sheets/007.ipynb").read_text()
    nbformat.validate(notebook := nbformat.reads(text, 4))
    cells = [cell.source for cell in notebook.cells]
    assert not any(read_answers(cells, sheet, printed_lines(record, "007"))[0].values())
    assert record.secret not in text and "seed" not in text and "solution" not in text
    with pytest.raises(Refusal):
        practice("hard-margin", sheet["code"])


def test_every_printed_problem_has_its_owner_and_the_form_of_each_answer(made):
    problems = (made / "out/sheets.html").read_text("utf-8").split("<section")[1:4]
    assert all("007 (Zoë &lt;b&gt;)" in problem.partition("<h2")[0] for problem in problems)
    assert "q1b ([w₁, w₂]) = _" in problems[0]


def copied(sheets):
    """For each pair of sheets, the marks that the answers of one would earn on the other."""
    return [
        sum(p["marks"] for p, q in zip(parts(one), parts(other)) if p["typed"] == q["typed"])
        for one, other in combinations(sheets.values(), 2)
    ]


def test_copying_earns_little_even_from_a_late_student():
    record = Record("", ["margins", "equality-constraint", "kkt", "kernel-svm"], secret="fixed")
    for size in 20, 30:
        record.add(dict.fromkeys(map(str, range(size)), ""))
    marks = copied(record.sheets)
    assert max(marks) <= 3 and sum(marks) / len(marks) < 0.25  # out of 23


def test_a_large_class_takes_few_draws_and_no_problem_is_set_twice(monkeypatch):
    seeds, draw = [], COURSE.draw
    monkeypatch.setattr(COURSE, "draw", lambda name, seed, standard: seeds.append(seed) or draw(name, seed))
    record = Record("", ["margins"], secret="fixed")
    record.add(dict.fromkeys(map(str, range(300)), ""))
    assert len({sheet["problems"][0]["statement"] for sheet in record.sheets.values()}) == 300
    assert len(seeds) < 450


def test_two_processes_draw_whole_sheets(monkeypatch):
    monkeypatch.setattr("svmcourse.teach.record.MANY_PROBLEMS", 0)
    record = Record("", ["kkt", "tube", "scaling:b"], secret="fixed")
    record.add(dict.fromkeys("ab", ""))
    alone = Record("", record.families, secret="fixed")
    monkeypatch.undo()
    alone.add({"a": ""})
    assert record.sheets["a"] == alone.sheets["a"] and copied(record.sheets) == [0]


def test_exam_versions_share_no_number():
    record = Record("", [name for name in FAMILIES if name != "gram-matrix"], secret="fixed")
    record.add(dict.fromkeys("ABC", ""), thorough=True)
    assert copied(record.sheets) == [0, 0, 0]


def test_nothing_is_written_without_the_extra(made, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(commands, "find_spec", lambda name: name != "latex2mathml")
    assert teach("homework", made / "roster.csv", tmp_path / "new", "--chapters", "1") == 1
    assert teach("exam", tmp_path / "new", "--chapters", "1") == 1
    assert teach("mark", made / "out", made / "out/solved") == 1
    assert capsys.readouterr().err.count("-m pip install latex2mathml\n") == 3
    assert not any(tmp_path.iterdir()) and not (made / "out/marks.csv").exists()


def test_a_late_enrolment_changes_no_sheet(out, tmp_path, capsys):
    before = contents(out / "sheets")
    (out / "sheets/c3.ipynb").unlink()
    (roster := tmp_path / "late.csv").write_text("id\nlate\nD4\n007\n")
    assert teach("homework", roster, out) == 0
    after = contents(out / "sheets")
    assert after.pop("late.ipynb") and after == before
    assert "but kept: a/b, c3" in capsys.readouterr().out
    assert teach("homework", roster, out, "--chapters", "1") == 1
    assert "already holds" in capsys.readouterr().err
    (out / "homework.json").unlink()
    assert teach("homework", roster, out, "--chapters", "3,4") == 1


def test_every_familys_mathematics_is_typeset(everything):
    for problem in everything["problems"]:
        html = pages.solutions({"problems": [problem | {"solved_sketch": None}]})
        assert not {"$", "\\", "|"} & set(html), problem["title"]


def test_a_formula_from_a_template_is_the_formula_itself(everything):
    for part in parts(everything):
        for dollars, latex, _ in pages.FORMULA.findall(part["working"]):
            display = "block" if dollars == "$$" else "inline"
            assert pages.mathml(latex, display) in pages.markdown(part["working"])


def test_an_exam_has_versions_and_keeps_edited_pages(tmp_path, monkeypatch):
    monkeypatch.setattr(exam, "find_chromium", lambda: None)
    assert teach("exam", tmp_path, "--chapters", "2") == 0
    papers = [(tmp_path / f"paper-{letter}.html").read_text("utf-8") for letter in "ABC"]
    assert len({paper.partition("Problem 1")[2] for paper in papers}) == 3
    assert all("35 minutes. Total: 16 marks" in paper and "Solution" not in paper for paper in papers)
    assert (tmp_path / "key-A.html").read_text("utf-8").count("1 mark:") == 16
    (tmp_path / "paper-A.html").write_text("edited")
    assert teach("exam", tmp_path, "--versions", "4") == 0
    assert (tmp_path / "paper-A.html").read_text() == "edited" and (tmp_path / "key-D.html").exists()


def test_an_exam_is_printed(tmp_path, need):
    need(exam.find_spec("playwright") and find_chromium(), "Chromium")
    assert teach("exam", tmp_path, "--chapters", "3", "--versions", "1") == 0
    for kind in "paper", "key":
        texts = [page.extract_text() for page in PdfReader(tmp_path / f"{kind}-A.pdf").pages]
        assert len(texts) > 1
        for number, text in enumerate(texts, 1):
            assert f"Version A of the {kind}, page {number} of {len(texts)}" in text
