"""Practice and revision, worked through their widgets."""

import random
import re
import subprocess
import sys
import time

import nbformat
import pytest
from ipywidgets import Button
from ipywidgets.widgets.widget import _instances

from svmcourse.publish.chromium import command
from svmcourse.teach.marking.answers import read_answers
from svmlib import Refusal
from svmlib.exercises import COURSE, FAMILIES, practice, revise
from svmlib.exercises.answers import Fault
from svmlib.exercises.arithmetic import value_of
from svmlib.exercises.boxes.cards import ConceptCard, PartBox, ProblemCard
from svmlib.exercises.boxes.panel import Markdown, Remark
from svmlib.exercises.boxes.practising import Practice
from svmlib.exercises.boxes.revising import Revision
from svmlib.exercises.problems.notation import typed
from svmlib.exercises.problems.problem import Part, Problem
from svmlib.exercises.questions import Questions
from svmlib.exercises.revision import bookmark
from svmlib.exercises.revision.results import Results


def inside(widget, kind):
    found = [widget] if isinstance(widget, kind) else []
    return found + [each for child in getattr(widget, "children", ()) for each in inside(child, kind)]


def shown(panel):
    return "\n".join(
        getattr(each, "text", None) or getattr(each, "value", "") for each in inside(panel, Markdown | Remark)
    )


def press(panel, label):
    [button] = [button for button in inside(panel, Button) if button.description == label]
    for handler in button._click_handlers.callbacks:  # `click` would swallow an error
        handler(button)


def answer(box):
    if box.part.choices:
        for k in box.part.answer if isinstance(box.part.answer, set) else [box.part.answer]:
            box.entry.boxes[k - 1].value = True
    else:
        box.entry.value = typed(box.part.answer).replace('"', "")


def tick(card, right):
    for box, choice in zip(card.ticks.boxes, card.choices):
        box.value = choice.right == right


def practising(name):
    return Practice(lambda seed: COURSE.draw(name, seed), 1, lambda: 2)


@pytest.mark.parametrize(
    "text, value",
    [
        ("5^2", 25),
        ("√4", 2),
        (" −3/2 ", -1.5),
        ("-3√4/2", -3),
        ("1, 2√9", [1, 6]),
        ("(1, 2)", [1, 2]),
        ("no", "no"),
    ],
)
def test_a_box_is_read_as_homework_is(text, value):
    sheet = {"problems": [{"parts": [{"name": "q1a", "form": ""}]}]}
    [entry] = read_answers([f"q1a = {text}"], sheet, set())[0]["q1a"]
    assert value_of(text) == entry.value == value


@pytest.mark.parametrize("text", ["1 2", "[1, 2", "1/2√3", "1/0", "9^9^9", "print(1)", "1; 2", "<b>", "\0"])
def test_what_cannot_be_read_is_refused(text):
    with pytest.raises(Fault):
        value_of(text)


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_can_be_answered_in_its_boxes(name):
    panel = practising(name)
    for box in inside(panel, PartBox):
        answer(box)
    press(panel, "Check")
    assert "Every part is correct." in shown(panel)
    panel.close()


def test_a_problem_is_checked_hinted_worked_and_replaced():
    before = len(_instances)
    panel, problem = practising("hard-margin"), COURSE.draw("hard-margin", 1)
    press(panel, "Check")
    assert "Type an answer" in shown(panel)
    support, w, b, _ = inside(panel, PartBox)
    answer(support)
    w.entry.value, b.entry.value = "1", str(-problem.answer["b"])
    press(panel, "Check")
    assert "Correct." in support.remark.value and "cannot be read. Give a list of 2" in w.remark.value
    assert "sign is reversed" in b.remark.value and "1 of 4" in shown(panel)
    support.entry.value = "2"
    assert support.remark.value == ""
    press(panel, "Hint")
    assert problem.hints[0] in shown(panel) and problem.hints[1] not in shown(panel)
    press(panel, "Show the working")
    assert all(part.working in shown(panel) for part in problem.parts)
    press(panel, "Another problem")
    assert "(seed 2)" in shown(panel) and "Working" not in shown(panel)
    panel.close()
    assert len(_instances) == before


def test_the_diagnostic_is_saved_answer_by_answer_and_ends_with_links(tmp_path):
    panel = Revision(COURSE, Results(tmp_path), [3], random.Random(0))
    press(panel, "Diagnostic")
    press(panel, "Answer")
    assert "Tick a choice" in shown(panel) and Results(tmp_path).answers() == []
    tick(inside(panel, ConceptCard)[0], right=True)
    press(panel, "Answer")
    missed = inside(panel, ConceptCard)[0].concept
    press(panel, "I do not know")
    press(panel, "Stop")
    assert re.search(rf"1 of 2 .*stopped early.*Weak.*\({re.escape(missed.see)}\)", shown(panel), re.S)
    restarted = Revision(COURSE, Results(tmp_path), None, random.Random(0))
    assert restarted.chosen == [3] and "1 right of your last 2" in shown(restarted)
    assert missed.see in shown(restarted)


@pytest.mark.parametrize(
    "actions, recorded",
    [
        (["Check", "Next"], []),
        (["unreadable", "Check", "right", "Check", "Show the working"], [True]),
        (["Hint", "right", "Check"], [False]),
        (["wrong", "Check", "Check", "right", "Check"], [False]),
        (["Show the working"], [False]),
    ],
)
def test_a_problem_in_the_drill_is_unnamed_and_counts_once(tmp_path, actions, recorded):
    course = Questions(families=FAMILIES, chapters={8: ["smo-step"]})
    panel = Revision(course, Results(tmp_path), [8], random.Random(0))
    press(panel, "Drill")
    assert inside(panel, ProblemCard)[0].problem.title not in shown(panel)
    for action in actions:
        boxes = inside(panel, PartBox)
        if action == "right":
            list(map(answer, boxes))
        elif action in ("wrong", "unreadable"):
            boxes[1].entry.value = "-1234" if action == "wrong" else "1 2"
        else:
            press(panel, action)
    assert [right for _, right in Results(tmp_path).answers()] == recorded


def test_a_paper_is_marked_with_its_working(tmp_path):
    panel = Revision(COURSE, Results(tmp_path), [1, 2, 3], random.Random(0))
    press(panel, "Timed paper")
    press(panel, "Start the clock")
    concepts, (problem, *_) = inside(panel, ConceptCard), inside(panel, ProblemCard)
    assert panel.keeper.deadline and "Working" not in shown(panel)
    tick(concepts[0], right=True)
    tick(concepts[1], right=False)
    boxes = [box for box in problem.boxes if not box.part.choices]
    boxes[0].entry.value = "1 2"
    press(panel, "Hand in")
    assert "in question 7." in shown(panel) and Results(tmp_path).answers() == []
    answer(boxes[0])
    press(panel, "Hand in")
    assert "Not answered: Q3, Q4, Q5, Q6, Q8" in shown(panel) and Results(tmp_path).answers() == []
    press(panel, "Hand in")
    assert f"You scored {1 + boxes[0].part.marks} of" in shown(panel) and not panel.keeper.deadline
    assert boxes[-1].part.working in shown(panel) and boxes[-1].part.scheme[0] in shown(panel)
    assert [right for _, right in Results(tmp_path).answers()] == [True, False, False]


def test_select_all_points_out_the_right_choices_that_were_not_ticked():
    concept = next(c for c in COURSE.concepts.values() if sum(choice.right for choice in c.choices) == 2)
    card = ConceptCard(concept, "", random.Random(0))
    assert "did not tick" not in card.explanation()
    next(box for box, choice in zip(card.ticks.boxes, card.choices) if choice.right).value = True
    assert not card.right and card.explanation().count("but you did not tick it") == 1


def entries(panel):
    return [{name: box.value for name, box in card.inputs().items()} for card in cards_in(panel)]


def cards_in(panel):
    return inside(panel, ConceptCard | ProblemCard)


def start_a_paper(folder):
    panel = Revision(COURSE, Results(folder), [1, 4, 5], random.Random(0))
    press(panel, "Timed paper")
    press(panel, "Start the clock")
    return panel


def test_a_paper_survives_a_restart_with_its_answers_and_its_time(tmp_path, monkeypatch):
    now = 1e9
    monkeypatch.setattr(time, "time", lambda: now)
    panel = start_a_paper(tmp_path)
    left = panel.keeper.deadline - now
    now += 600
    for card in inside(panel, ConceptCard):
        tick(card, right=True)
    list(map(answer, inside(panel, PartBox)))
    before = entries(panel)
    for leave in "Finish it later", "Hand in":
        now += 86400
        panel = Revision(COURSE, Results(tmp_path), [9], random.Random(1))
        assert "is unfinished" in shown(panel)
        press(panel, "Timed paper")
        press(panel, "Go on with it")
        assert entries(panel) == before and panel.keeper.deadline - now == left - 600
        press(panel, leave)
        assert not panel.keeper.deadline
    assert re.search(r"You scored (\d+) of \1 marks,\*\* in 10 of", shown(panel))
    assert len(Results(tmp_path).answers()) == len(before)
    next(box for box in inside(panel, PartBox) if not box.part.choices).entry.value = "late"
    assert bookmark.Bookmark(tmp_path).script is None


def test_an_unfinished_paper_gives_way_only_when_it_is_discarded(tmp_path):
    elsewhere = Revision(COURSE, Results(tmp_path), [3], random.Random(0))
    panel = start_a_paper(tmp_path)
    tick(cards_in(panel)[0], right=True)
    press(elsewhere, "Drill")
    assert bookmark.Bookmark(tmp_path).script
    for label in "Finish it later", "Drill", "Stop", "Timed paper", "Back", "Timed paper":
        press(panel, label)
        assert any(bookmark.Bookmark(tmp_path).script.entries.values())
    press(panel, "Discard it")
    assert bookmark.Bookmark(tmp_path).script is None
    press(panel, "Start the clock")
    assert not any(value for card in entries(panel) for value in card.values())


def test_the_ticked_chapters_are_kept_though_none_has_been_tried(tmp_path):
    press(Revision(COURSE, Results(tmp_path), [2, 9], random.Random(0)), "Diagnostic")
    assert Revision(COURSE, Results(tmp_path), None, random.Random(0)).chosen == [2, 9]


@pytest.mark.parametrize("text", ["", '{"chap', "[]", '{"chapters": 3}', '{"chapters": [], "script": 1}'])
def test_a_damaged_bookmark_counts_as_none(tmp_path, text):
    (tmp_path / bookmark.FILE).write_text(text)
    assert inside(start_a_paper(tmp_path), ProblemCard)


@pytest.mark.parametrize(
    "right, text, advice",
    [(1, "0,5", "0.5, not 0,5"), (1, "0,05", "0.5, not 0,5"), ("yes", "maybe", "Answer with yes or no.")],
)
def test_what_cannot_be_read_gets_advice_for_a_box(right, text, advice):
    card = ProblemCard(Problem(title="", statement="", parts=[Part("a", '"yes" or "no"', "", right)]), "")
    card.boxes[0].entry.value = text
    assert card.check() == {} and advice in card.boxes[0].remark.value


@pytest.mark.parametrize("chapters", [3, "1-5", [99], [[1]]])
def test_revise_refuses_what_is_not_a_list_of_chapters(chapters):
    with pytest.raises(Refusal, match="list of chapters"):
        revise(chapters)


def test_practice_with_no_name_lists_the_families():
    assert re.findall("`(.+?)`", practice()) == list(FAMILIES)


def test_importing_the_exercises_loads_nothing_that_draws():
    code = (
        "import sys, svmlib.exercises; assert not {'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_in_jupyterlab_by_keyboard_and_touch_and_after_a_restart(lab, folder):
    cells = ['from svmlib.exercises import *\nproblem = practice("hard-margin", seed=1)', "revise([3])"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, folder / "boxes.ipynb")
    with lab("boxes.ipynb", has_touch=True) as page:
        command(page, "notebook:run-all-cells")
        boxes, still = page.locator(".svm-boxes").first, page.get_by_text("Run this cell to answer in boxes.")
        boxes.locator("table mjx-container").first.wait_for()
        still.wait_for(state="hidden")
        page.get_by_label("Answer to part a").focus()
        for value in COURSE.draw("hard-margin", 1).answer.values():
            page.keyboard.type(typed(value))
            page.keyboard.press("Tab")
        for key in "d", "d", "Shift+Tab", "Enter":  # outside the panel, d d would delete the cell
            page.keyboard.press(key)
        page.get_by_text("Every part is correct.").wait_for()

        page.get_by_role("button", name="Diagnostic").tap()
        page.get_by_text("Question 1 of").wait_for()
        page.locator(".svm-choice").first.tap()
        page.keyboard.press("Enter")
        page.get_by_text("Question 2 of").wait_for()
        assert len(Results(folder).answers()) == 1

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        still.wait_for()
        assert boxes.is_hidden()
