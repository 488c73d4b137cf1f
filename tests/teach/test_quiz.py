"""The banks, marked by plain models of Moodle's rule and of Canvas's."""

import base64
import re
import zipfile
from dataclasses import replace
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from html import unescape
from io import BytesIO
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest

from svmcourse import contents
from svmcourse.predictions import predictions
from svmcourse.teach.quiz import answers, canvas, moodle
from svmcourse.teach.quiz.bank import Bank, Variant, draw_bank
from svmcourse.teach.quiz.polls import plain, polls
from svmcourse.teach.quiz.spelling import spellings
from svmcourse.teach.record import Record
from svmlib import Refusal
from svmlib.exercises import COURSE
from svmlib.exercises.arithmetic import value_of
from svmlib.exercises.problems.notation import Root
from svmlib.exercises.problems.problem import Part
from svmlib.exercises.tolerance import agree
from tests.helpers.homework import contents as files_in
from tests.helpers.homework import teach

BOX = re.compile(r"\{(\d*):([A-Z_]+):(.*?)(?<!\\)\}", re.S)
ALTERNATIVE = re.compile(r"(=|%-?\d+%)(.+?)(?:(?<!&)#(.*))?", re.S)
VARIANTS = 2


def moodle_boxes(question):
    """Each box's weight, its type, and its answers, each with a share of the mark and feedback."""
    boxes = []
    for weight, kind, listed in BOX.findall(question.findtext("questiontext/text")):
        found = [ALTERNATIVE.fullmatch(alternative).groups("") for alternative in listed.split("~")]
        rows = [(1 if s == "=" else int(s[1:-1]) / 100, unescape(a), unescape(f)) for s, a, f in found]
        boxes.append((int(weight), kind, rows))
    return boxes


def moodle_mark(kind, rows, response):
    """The share of a box's mark, and its feedback. The first answer that matches counts."""
    if kind == "MULTICHOICE_V":
        return rows[int(response) - 1][::2]
    for share, answer, feedback in rows:
        centre, _, radius = answer.partition(":")
        if kind == "SHORTANSWER" and answer == response:
            return share, feedback
        if kind == "NUMERICAL" and abs(Decimal(response) - Decimal(centre)) <= Decimal(radius or 0):
            return share, feedback
    return 0, ""


def canvas_blanks(item):
    """The texts that each blank takes. Every listed text is right, whatever score it is given."""
    assert kind_of(item) == "fill_in_multiple_blanks_question"
    blanks = item.findall(".//response_lid")
    assert re.findall(r"\[(part_\w)\]", text_of(item)) == [text_of(blank) for blank in blanks]
    return [[text_of(label) for label in blank.iter("response_label")] for blank in blanks]


def kind_of(item):
    return item.findtext(".//qtimetadatafield[fieldlabel='question_type']/fieldentry")


def text_of(element):
    return element.findtext(".//mattext")


def typed(value):
    """What a student who follows the instructions types."""
    if isinstance(value, set):
        return ", ".join(map(str, sorted(value))) or "none"
    numbers = [Decimal(f"{x + 0:.9f}") for x in np.array(value, float).flat]
    rounded = [x if x % 1 == 0 else Context(3, ROUND_HALF_UP).plus(x) for x in numbers]
    return ", ".join(f"{x.normalize() + 0:f}" for x in rounded)


def questions_in(xml):
    return {q.findtext("name/text"): q for q in fromstring(xml) if q.get("type") != "category"}


def assessment_in(package):
    archive = zipfile.ZipFile(BytesIO(package))
    path = fromstring(archive.read("imsmanifest.xml")).find(".//{*}resource/{*}file").get("href")
    return fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(path)))


def items_in(package):
    return {item.get("title"): item for item in assessment_in(package).iter("item")}


def marks_of(part, response):
    """The share of the mark on each platform, for a problem of this part alone."""
    variant = Variant("Title", "Statement.", [("a", answers.markable("a", part))], None, None)
    bank = Bank("Quiz", "key", {"one": [variant]})
    [(_, kind, rows)] = moodle_boxes(questions_in(moodle.export(bank))["one 01"])
    [texts] = canvas_blanks(items_in(canvas.export(bank)[0])["one 01"])
    return moodle_mark(kind, rows, response)[0], response in texts


@pytest.fixture(scope="module")
def bank():
    return draw_bank(Record("All", COURSE.names, secret="fixed"), VARIANTS)


@pytest.fixture(scope="module")
def exported(bank):
    package, not_in_canvas = canvas.export(bank)
    assert bank.left_out == not_in_canvas == []
    return moodle.export(bank), package


def test_a_right_answer_earns_all_of_its_part_and_a_known_mistake_nothing(bank, exported):
    questions, items = questions_in(exported[0]), items_in(exported[1])
    for name in COURSE.families:
        assert len(bank.families[name]) == VARIANTS
        for n, variant in enumerate(bank.families[name], 1):
            title = f"{name} {n:02}"
            each = zip(
                variant.parts, moodle_boxes(questions[title]), canvas_blanks(items[title]), strict=True
            )
            for (letter, part), (weight, kind, rows), texts in each:
                assert weight == part.marks
                assert moodle_mark(kind, rows, typed(part.answer))[0] == 1, (title, letter)
                assert typed(part.answer) in texts, (title, letter)
                for wrong in map(typed, part.mistakes.values()):
                    share, feedback = moodle_mark(kind, rows, wrong)
                    assert share == 0 and feedback and wrong not in texts, (title, letter, wrong)


def test_every_text_that_a_box_takes_is_right_by_the_courses_rule(bank):
    for variants in bank.families.values():
        for _, part in variants[0].parts:
            for text in spellings(part.answer, [(", ", "{}")]):
                value = np.ravel(value_of(text)) if text != "none" else []
                if isinstance(part.answer, set):
                    assert set(value) == part.answer
                else:
                    assert agree(value, np.array(part.answer, float).ravel()), text


def test_every_concept_question_is_marked_whole_and_keeps_its_reasons(bank, exported):
    questions, items = questions_in(exported[0]), items_in(exported[1])
    concepts = [concept for pool in bank.pools.values() for concept in pool]
    assert {c.name: set(c.choices) for c in concepts} == {
        n: set(c.choices) for n, c in COURSE.concepts.items()
    }
    for concept in concepts:
        question, item = questions[concept.name], items[concept.name]
        right = {n for n, choice in enumerate(concept.choices, 1) if choice.right}
        on_moodle = [(answer.findtext("text"), answer.get("fraction")) for answer in question.iter("answer")]
        on_canvas = [equal.text for equal in item.iterfind(".//respcondition[setvar]//varequal")]
        if concept.select_all:
            assert (question.get("type"), kind_of(item)) == ("shortanswer", "short_answer_question")
            assert on_moodle == [(text, "100") for text in on_canvas] and typed(right) in on_canvas
            assert all({*map(int, re.findall(r"\d+", text))} == right for text in on_canvas)
            for text in question.findtext("questiontext/text"), text_of(item):
                assert text.count("<li>") == len(concept.choices)
            for reasons in question.findtext("generalfeedback/text"), text_of(item.find("itemfeedback")):
                assert len(re.findall("</strong> is (?:right|wrong)", reasons)) == len(concept.choices)
        else:
            assert question.findtext("single") == "true" and kind_of(item) == "multiple_choice_question"
            assert [share for _, share in on_moodle] == [str(100 * one.right) for one in concept.choices]
            assert on_canvas == [f"choice{n}" for n in right]
            assert all(answer.findtext("feedback/text") for answer in question.iter("answer"))
            assert len(item.findall("itemfeedback")) == len(concept.choices)


def test_no_question_asks_for_what_a_box_cannot_take(bank):
    for name, variants in bank.families.items():
        wording = " ".join([variants[0].statement, *(part.question for _, part in variants[0].parts)])
        assert not re.search(r"(?i)working|write down|check that|show that|explain|justify", wording), name


def test_formulas_pictures_and_feedback_are_all_there(exported):
    xml, package = exported
    for question in questions_in(xml).values():
        for field in question.iterfind(".//*[@format='html']"):
            assert "$" not in (text := field.findtext("text"))
            assert re.findall(r"@@PLUGINFILE@@/([\w.]+)", text) == [
                f.get("name") for f in field.findall("file")
            ]
        assert all(base64.b64decode(file.text).startswith(b"\x89PNG") for file in question.iter("file"))
    assessment, archive = assessment_in(package), zipfile.ZipFile(BytesIO(package))
    cited = set(re.findall(r"FILEBASE%24/([\w./]+)", "".join(assessment.itertext())))
    declared = fromstring(archive.read("imsmanifest.xml")).iterfind(".//{*}resource[@type='webcontent']")
    assert cited and cited == {resource.get("href") for resource in declared} <= set(archive.namelist())
    idents = [element.get("ident") for element in assessment.iter() if element.tag in ("item", "section")]
    assert len(idents) == len(set(idents))
    for item in assessment.iter("item"):
        shown = {link.get("linkrefid") for link in item.iter("displayfeedback")}
        assert shown == {feedback.get("ident") for feedback in item.iter("itemfeedback")}


def test_canvas_has_a_group_for_each_family_which_deals_one_whole_problem(exported):
    groups = {
        group.get("title"): group for group in assessment_in(exported[1]).iterfind(".//section/section")
    }
    assert [title for title in groups if not title.startswith("Concept")] == list(COURSE.families)
    group = groups["kkt"]
    assert (group.findtext(".//selection_number"), group.findtext(".//points_per_item")) == ("1", "4")
    assert len(group.findall("item")) == VARIANTS
    assert re.findall(r"<strong>\((\w)\)", text_of(group)) == ["a", "b", "c", "d"]
    assert groups["Concept questions, chapter 03"].findtext(".//selection_number") == "3"


@pytest.mark.parametrize(
    "right", [0, 7, 1234, 1 / 16, -2 / 3, 1.004, 0.01249, 0.9996, 1234.5, Root(Fraction(2))]
)
def test_a_number_is_right_exactly_when_the_course_says_so(right):
    part = Part("x", "a number", "Find it.", right)
    near = [right * factor + shift for factor in (1, 1.0004, 0.9993, 1.003, -1) for shift in (0, 0.001)]
    for text in {f"{Decimal(f'{x:.{digits}g}'):f}" for x in near for digits in (2, 3, 4, 6)}:
        on_moodle, on_canvas = marks_of(part, text)
        assert on_canvas <= on_moodle == agree(float(text), right), text
    assert marks_of(part, typed(right)) == (1, 1)


def test_a_small_number_needs_its_three_digits():
    part = Part("x", "a number", "Find it.", Fraction(1, 810))
    assert marks_of(part, "0.00123") == (1, 1)
    assert marks_of(part, "0.0012") == (0, 0)


def test_a_list_is_marked_whole_in_each_usual_way_to_type_it():
    part = Part("w", "[w₁, w₂, b]", "Find them.", [Fraction(-2, 3), Fraction(5, 16), 0])
    for right in "-0.667, 0.313, 0", "-0.667,0.312,0", "-0.6667 0.3125 0", "[-2/3, 5/16, 0]", "(-2/3,5/16,0)":
        assert marks_of(part, right) == (1, 1), right
    for wrong in "-0.667, 0.313, 1", "0.667, 0.313, 0", "-0.67, 0.31, 0", "0.313, -0.667, 0", "-0.667, 0.313":
        assert marks_of(part, wrong) == (0, 0), wrong


def test_words_and_sets_can_be_answered():
    word = Part("x", '"yes", "no" or "undecided"', "Is it?", "no", mistakes={"Not known.": "undecided"})
    assert [marks_of(word, n) for n in "123"] == [(0, 0), (1, 1), (0, 0)]
    assert marks_of(Part("x", "a list of point numbers", "Which?", set()), "none") == (1, 1)
    several = Part("x", "", "Select all that apply.", {1, 3}, choices=["A", "B", "C"])
    assert [marks_of(several, text) for text in ("1", "1, 3", "1, 2, 3")] == [(0, 0), (1, 1), (0, 0)]


OWN_CONCEPTS = """\
## own-choice
Is <b>this</b> & {1:NM:=3} worth $5 or $6, as `$x$` is, if $a<b$?

- [x] ]]> <script>
  Yes.
- [ ] 2
  No.

## many
Select all that apply.

"""
OWN_FAMILIES = r"""
from svmlib.exercises.problems.problem import Part, Problem

def odd(dice):
    choices = ["=a ~ b } #c", r"$\frac{1}{2} < x$ & <i>\\"]
    mistakes = {"Not *so* ~ } # $1$ <b>": 2}
    part = Part("c", "", "Is {#1} or {:SA:=x} so?", 1, mistakes=mistakes, choices=choices)
    return Problem(title="Odd", statement=f"Take {dice.integer(1, 2)}.", parts=[part])

def close(dice):
    parts = [Part("x", "", "Find x.", 1), Part("y", "", "Find y.", 1.004, mistakes={"Too small.": 1.001})]
    return Problem(title="Close", statement="", parts=parts)

def long(dice):
    return Problem(title="Long", statement="word " * 4000, parts=[Part("x", "", "Find x.", 1)])

FAMILIES = {"odd": odd, "close": close, "long": long}
"""


def test_own_questions_stay_text_and_what_cannot_be_marked_is_named(tmp_path, capsys):
    (own := tmp_path / "own").mkdir()
    (own / "concepts.md").write_text(OWN_CONCEPTS + "".join(f"- [x] {n}\n  Yes.\n" for n in range(11)))
    (own / "families.py").write_text(OWN_FAMILIES)
    assert teach("quiz", out := tmp_path / "out", "--questions", own, "--title", "A/B <i>") == 0
    said = capsys.readouterr().out
    assert "odd: 2 variants" in said
    assert "Left out of both: close, since a known mistake in part (b)" in said
    assert "Left out of Canvas: long 01" in said
    xml = (out / "moodle.xml").read_bytes()
    questions, items = questions_in(xml), items_in((out / "canvas.zip").read_bytes())
    assert questions.keys() == {"odd 01", "odd 02", "long 01", "own-choice", "many"}
    assert items.keys() == {"odd 01", "odd 02", "own-choice", "many"}
    assert "$course$/top/A//B &lt;i&gt;/odd (1 mark)" in fromstring(xml).itertext()
    for text in questions["own-choice"].findtext("questiontext/text"), text_of(items["own-choice"]):
        assert "<b>" not in text and "a&lt;b" in text
        assert "Is <b>this</b> & {1:NM:=3} worth $5 or $6, as <code>$x$</code> is" in unescape(text)
    assert "{#" not in (text := questions["odd 01"].findtext("questiontext/text"))
    assert "</strong>&#32;<em>" in text  # Moodle would drop a plain space
    assert "The answer is =a ~ b } #c." in questions["odd 01"].findtext("generalfeedback/text")
    [(_, _, rows)] = moodle_boxes(questions["odd 01"])
    assert rows == [
        (1, "=a ~ b } #c", ""),
        (0, r"\(\frac{1}{2} &lt; x\) &amp; &lt;i&gt;" + "\\", "Not *so* ~ } # $1$ &lt;b&gt;"),
    ]
    assert teach("quiz", out := tmp_path / "rest", "--questions", own, "--leave-out", "close:b") == 0
    assert "close:a 01" in questions_in((out / "moodle.xml").read_bytes())


def test_a_part_that_no_box_can_hold_is_refused_by_name():
    part = Part("x", "a number", "Find it.", 1)
    for change in {"answer": np.inf}, {"answer": "maybe"}, {"answer": 3, "choices": ["A", "B"]}:
        with pytest.raises(answers.Unsound, match=r"part \(c\)"):
            answers.markable("c", replace(part, **change))
    with pytest.raises(Refusal, match="control character"):
        marks_of(replace(part, question="Find $\beta$."), "1")


def test_a_second_run_gives_the_same_bank_and_another_folder_a_different_one(tmp_path, capsys):
    options = "--chapters", "2", "--leave-out", "kkt:cd", "--variants", 2
    assert teach("quiz", tmp_path / "one", *options) == 0
    first = files_in(tmp_path / "one")
    assert first.keys() == {".gitignore", "quiz.json", "moodle.xml", "canvas.zip", "polls.txt"}
    assert teach("quiz", tmp_path / "one", *options) == teach("quiz", tmp_path / "two", *options) == 0
    assert files_in(tmp_path / "one") == first
    assert files_in(tmp_path / "two")["moodle.xml"] != first["moodle.xml"]
    assert Record.load(tmp_path / "one" / "quiz.json").secret.encode() not in first["moodle.xml"]
    assert len(moodle_boxes(questions_in(first["moodle.xml"])["kkt:ab 01"])) == 2
    assert set(re.findall(r"(\d+)_\w+, prediction", first["polls.txt"].decode())) == {"02"}
    assert teach("quiz", tmp_path / "one", "--chapters", "3") == 1
    assert "Name a new folder" in capsys.readouterr().err
    assert files_in(tmp_path / "one") == first


def test_the_short_course_has_a_quiz_and_its_own_polls(tmp_path):
    assert teach("quiz", tmp_path, "--short", 2, "--variants", 1) == 0
    assert "slacks:ab 01" in questions_in((tmp_path / "moodle.xml").read_bytes())
    lectures = re.findall(r"(\w+)_\w+, prediction", (tmp_path / "polls.txt").read_text("utf-8"))
    assert set(lectures) == {"short_1", "short_3"}


def test_the_polls_hold_every_prediction_in_plain_text():
    chapters = contents.chapters()
    text = polls(list(chapters.values()))
    assert text.count("\nAnswer: ") == sum(len(predictions(path)) for path in chapters.values()) > 0
    assert not re.search(r"[$\\{}`]|\*\*|&\w+;", text)
    formulas = r"$\tfrac12\|\mathbf{w}\|^2$, $x_1 - 2 < -\frac{a+b}{3}$ and *then* $e^{-\gamma r}/\sqrt{2}$"
    assert plain(formulas) == "½‖w‖², x₁ − 2 < −(a + b)/3 and then e^(−γr)/√2"
