"""Choices, drawings and diagnoses, in practice and from a homework's stored record."""

import base64
import json
from fractions import Fraction

import numpy as np
import pytest

from svmcourse.teach import pages, sheets
from svmcourse.teach.marking.outcomes import Marker
from svmcourse.teach.marking.received import HandIn
from svmcourse.teach.marking.submissions import Submission
from svmcourse.teach.record import Record, _stored
from svmcourse.teach.variety import Draw
from svmlib.exercises import COURSE
from svmlib.exercises.problems.notation import typed
from svmlib.exercises.problems.problem import Part, Problem
from svmlib.exercises.problems.sketch import Drawing

CHOICES = ["Raise $C$", "Lower $C$", "Keep it"]
QUIZ = Problem(
    title="Choices",
    statement="Look.",
    given={},
    hints=("One.", "Two."),
    sketch=Drawing('Panel "A" has f < 0.', lambda: b"picture", 600),
    parts=[
        Part("one", "a choice's number", "Which?", 2, "So.", ["It"], {"The reverse.": 1}, CHOICES),
        Part("all", "a list of choices", "Which ones?", {1, 3}, "So.", ["Both"], {}, CHOICES),
    ],
)


def recorded(problem):
    stored = _stored(Draw("", problem, problem.parts), 1, "whole")
    sheet = {"code": "SVM-0", "name": "", "problems": [json.loads(json.dumps(stored))]}
    return Record("Test", [], sheets={"a": sheet})


def remarks(problem, **answers):
    """What practice says of each answer. Homework must say the same, and give all the marks or none."""
    said = dict(line[4:].split(": ", 1) for line in problem.check(**answers).evidence.splitlines())
    tried = {f"q1{letter}": part for letter, part in problem.lettered() if part.name in answers}
    cell = "\n".join(f"{name} = {typed(answers[part.name])}" for name, part in tried.items())
    hand_in = HandIn("SVM-0", 0, Submission("a.ipynb", 0, "", "a", [cell]), [])
    outcomes = Marker(recorded(problem)).outcomes("a", hand_in)
    for name, part in tried.items():
        remark, outcome = said[part.name], outcomes[name]
        assert outcome.comment.endswith(remark.removeprefix("Not right. "))
        assert outcome.marks in ([part.marks] if remark == "Correct." else [0, None])
    return [said[name] for name in answers]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"one": 2}, "Correct."),
        ({"one": [2]}, "Correct."),
        ({"one": 1}, "Not right. The reverse."),
        ({"one": 3}, "Not right."),
        *[({"one": bad}, "Give the number of one choice, from 1 to 3.") for bad in (0, -2, 4, 2.01, [1, 2])],
        ({"all": [3, 1]}, "Correct."),
        ({"all": 1}, "Not right. A choice is missing."),
        ({"all": [1, 2, 3]}, "Not right. At least one of these choices does not belong."),
        ({"all": [1, 4]}, "Give a list of the choices' numbers, which run from 1 to 3, such as [1, 2]."),
    ],
)
def test_choices_are_judged_as_choices(answer, words):
    assert remarks(QUIZ, **answer) == [words]


def test_choices_and_a_drawing_are_on_every_page(capsys):
    record, png = recorded(QUIZ), base64.b64encode(b"picture").decode()
    sheet = record.sheets["a"]
    for html in pages.questions(sheet, "a", pages.answer_line), pages.solutions(sheet):
        assert html.count("<li>Keep it</li>") == 2
        assert f'{png}" width="600" alt="Panel &quot;A&quot; has f &lt; 0."' in html
    cell = json.loads(sheets.notebook(record, "a"))["cells"][2]
    assert "\n\n1. Raise $C$\n2. Lower $C$\n3. Keep it" in cell["source"]
    assert QUIZ.sketch.alt in cell["source"] and cell["attachments"]["problem-1.png"] == {"image/png": png}
    QUIZ.show("a test")
    assert "3. Keep it" in capsys.readouterr().out


@pytest.mark.parametrize("seed", range(5))
def test_a_wrong_line_is_explained_and_b_is_not_blamed(seed):
    problem = COURSE.draw("hard-margin", seed)
    X, y, w, b = problem.given["X"], problem.given["y"], np.array(problem.answer["w"]), problem.answer["b"]
    follows = (
        "Not right. It follows correctly from your wrong answer to an earlier part, so the mistake is there."
    )
    about_w, about_b = remarks(problem, w=[*3 * w], b=3 * b)
    assert "line is right, but not the scale" in about_w and about_b == follows
    assert "direction is right" in remarks(problem, w=[*3 * w])[0]
    assert "follows" not in remarks(problem, w=[*w], b=b + 7)[1]

    turned, i = w * [1, -1], min(problem.answer["support"]) - 1
    intercept = y[i] - X[i] @ turned
    margins = y * (X @ turned + intercept)
    about_w, about_b = remarks(problem, w=[*turned], b=intercept)
    assert f"at point {margins.argmin() + 1}, where" in about_w and margins.min() < 1
    assert about_b == ("Correct." if intercept == b else follows)
    assert "no b meets" in remarks(problem, w=[*turned])[0]
    assert "so does a shorter w" in remarks(problem, w=[*9 * w], b=9 * b + 1)[0]


def test_a_line_in_one_part_is_explained():
    problem = COURSE.draw("read-the-picture", 1)
    w1, w2, b = problem.answer["boundary"]
    assert "not the scale" in remarks(problem, boundary=[5 * w1, 5 * w2, 5 * b])[0]
    assert "where y f(x) = 0.5." in remarks(problem, boundary=[w1, w2, b + Fraction(1, 2)])[0]
    assert "where y f(x) = 0." in remarks(problem, boundary=[0, 0, 0])[0]


def test_other_intercepts_are_followed_through():
    problem = COURSE.draw("kernel-svm", 1, standard=True)
    X, y, c = (problem.given[name] for name in "Xyc")
    assert "follows" in remarks(problem, alpha=[1, 2, 3], b=y[2] - (X @ X[2] + c) ** 2 @ (y * [1, 2, 3]))[1]
    problem = COURSE.draw("intercept", 1, standard=True)
    X, y, alpha, C = problem.given.values()
    implied = y - X @ [7, 9]
    free = implied[(alpha > 0) & (alpha < C)][0]
    _, second, third = remarks(problem, w=[7, 9], implied=[*implied], b_range=[free, free])
    assert "follows correctly" in second and "follows correctly" in third
