import pytest
from openpyxl import Workbook

from svmcourse.teach.roster import file_name, read_roster
from svmlib import Refusal


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n1,A\n1,B\n", "repeats the id 1"),
        ("id,name\n1,A\n,B\n2,C\n", "Row 3 .* no student"),
        ("number,name\n1,A\n", "no column 'id'"),
        ("Student ID,ID number\n1,2\n", "'Student ID' and 'ID number'"),
        ("id,name\n1.23457E+11,A\n", "spreadsheet rounded"),
        ("id,name\n7,A\n", "made for 007"),
        ("Vorname,Nachname,ID-Nummer,Institution\nA,B,1,\n", "Set your own language"),
        (
            "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet\n"
            'Teilnehmer/in3,A,a@example.com,Keine Abgabe,,"100,00",Ja,-,-\n'
            'Teilnehmer/in12,B,b@example.com,Keine Abgabe,,"100,00",Ja,-,-\n',
            "worksheet in another language. Set your own language",
        ),
    ],
)
def test_a_doubtful_roster_is_refused(tmp_path, text, message):
    (path := tmp_path / "roster.csv").write_text(text, "utf-8-sig")
    with pytest.raises(Refusal, match=message):
        read_roster(path, ["007"])


@pytest.mark.parametrize(
    "text",
    [
        "Class list\nid\nab1\ncd2\n\nExported on Monday\n",
        "id,name\nab1,Sum\n\ncd2\n",
        "ID\nab1\nID\ncd2\n",
        "id\nab1,Al\ncd2,Bo\n",
        "Course,SVMs\nTerm,Spring\nid,name\nab1,Al\ncd2,Bo\n",
        "Name,SVMs\n\nname,id\nAl,ab1\nBo,cd2\n",
        "name,id,2026,2027\nAl,ab1,1,2\nBo,cd2,3,4\n",
        "Term,Spring,2027,1\nname,id,1,2\nAl,ab1,1,2\nBo,cd2,3,4\n",
    ],
)
def test_titles_and_notes_are_left_out_and_students_never_are(tmp_path, text):
    (path := tmp_path / "roster.csv").write_text(text)
    assert list(read_roster(path).students) == ["ab1", "cd2"]


@pytest.mark.parametrize("header", ["Student ID,x", "ID number,x", "student_id,x", "id,Student ID"])
def test_other_headings_serve_when_there_is_no_id(tmp_path, header):
    (path := tmp_path / "roster.csv").write_text(f"{header}\nab1,2\n")
    assert list(read_roster(path).students) == ["ab1"]


def test_a_workbook_is_a_roster(tmp_path):
    book = Workbook()
    for row in ["Surname", "First name", "id"], ["Ng", "Al", 1234], ["Roe", "Bo", "007"]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx").names == {"1234": "Al Ng", "007": "Bo Roe"}


def test_ids_make_safe_file_names():
    assert [*map(file_name, ["../x", "nul", "é 1", "a%2Fb"])] == ["%2E.%2Fx", "%6Eul", "é 1", "a%252Fb"]
