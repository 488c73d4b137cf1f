"""Moodle XML: a category for each family, and in it a cloze question for each variant."""

import base64
import re
from html import escape
from xml.etree.ElementTree import Element

from svmcourse.teach.quiz import answers
from svmcourse.teach.quiz.bank import Bank, Variant
from svmcourse.teach.quiz.markup import BOX, Picture, document, filled, html, inline, tag
from svmcourse.teach.quiz.spelling import AS_ASKED, spellings
from svmcourse.teach.sheets import marks
from svmlib.exercises.concepts import Concept
from svmlib.exercises.problems.problem import Part

# A box is as wide as its longest listed answer, which would give the right one away. So each lists this too.
WIDE, WIDE_LIST = "%0%-9999999.9", f"%0%{'9' * 36}"
LONE_SPACE = re.compile(r"(?<=>)\s(?=&|<(?:em|strong|code|a)\b)")  # which Moodle's XML reader would drop
ENTITIES = {ord(character): f"&#{ord(character)};" for character in "&}~#\\"}  # decoded inside a box


def export(bank: Bank) -> bytes:
    quiz = tag("quiz")
    for name, variants in bank.families.items():
        total = sum(part.marks for _, part in variants[0].parts)
        quiz.append(_category(bank.title, f"{name} ({marks(total)})"))
        for n, variant in enumerate(variants, 1):
            quiz.append(_cloze(f"{name} {n:02}", variant))
    for name, concepts in bank.pools.items():
        quiz.append(_category(bank.title, name))
        quiz.extend(_short_answer(one) if one.select_all else _multichoice(one) for one in concepts)
    return document(quiz)


def _typeset(latex: str, displayed: bool) -> str:
    return (r"\[{}\]" if displayed else r"\({}\)").format(escape(latex, quote=False))


def _html(markdown: str) -> str:
    """HTML in which Moodle will take nothing for a box."""
    return re.sub(r"\{(?=\d*:|#)", "&#123;", html(markdown, _typeset))


def _rich(name: str, markup: str, picture: Picture | None = None) -> Element:
    element = tag(name, tag("text", LONE_SPACE.sub("&#32;", markup)), format="html")
    if picture:
        encoded = base64.b64encode(picture.png).decode()
        element.append(tag("file", encoded, name=picture.file, path="/", encoding="base64"))
    return element


def _image(picture: Picture | None) -> str:
    return picture.html("@@PLUGINFILE@@") if picture else ""


def _category(*names: str) -> Element:
    steps = [escape(name, quote=False).replace("/", "//").strip("/") for name in names]
    return tag("question", tag("category", tag("text", "/".join(["$course$/top", *steps]))), type="category")


def _concept(kind: str, name: str, text: str) -> Element:
    name_and_text = tag("name", tag("text", name)), _rich("questiontext", _html(text))
    return tag("question", *name_and_text, tag("defaultgrade", "1"), type=kind)


def _multichoice(concept: Concept) -> Element:
    question = _concept("multichoice", concept.name, concept.text)
    question.append(tag("single", "true"))
    question.append(tag("shuffleanswers", "false" if concept.true_or_false else "true"))
    question.append(tag("answernumbering", "none"))
    for choice in concept.choices:
        answer = _rich("answer", inline(_html(choice.text)))
        answer.set("fraction", "100" if choice.right else "0")
        answer.append(_rich("feedback", _html(choice.reason)))
        question.append(answer)
    return question


def _short_answer(concept: Concept) -> Element:
    text, right, reasons = answers.to_be_listed(concept)
    question = _concept("shortanswer", concept.name, text)
    question.append(_rich("generalfeedback", _html(reasons)))
    question.append(tag("usecase", "0"))
    question.extend(tag("answer", tag("text", typed), fraction=100) for typed in spellings(right))
    return question


def _cloze(name: str, variant: Variant) -> Element:
    text = _html(f"**{variant.title}**") + _html(variant.statement) + _image(variant.picture)
    if any(answers.has_numbers(part) for _, part in variant.parts):
        text += _html(answers.HOW_TO_TYPE)
    working = ""
    for letter, part in variant.parts:
        room = BOX if answers.has_one_choice(part) else answers.room(part)
        text += _html(f"**({letter})** *[{marks(part.marks)}]* {part.question}")
        text += filled(_html(room), BOX, [f"{{{part.marks}:{_box(part)}}}"])
        working += _html(answers.working(letter, part))
    return tag(
        "question",
        tag("name", tag("text", name)),
        _rich("questiontext", text, variant.picture),
        _rich("generalfeedback", working + _image(variant.solved_picture), variant.solved_picture),
        type="cloze",
    )


def _box(part: Part) -> str:
    """Its type and its answers. The first answer that matches counts, so the right ones come first."""
    if answers.has_one_choice(part):
        return _choices(part)
    return _list(part) if isinstance(part.answer, list | set) else _number(part)


def _choices(part: Part) -> str:
    listed = [
        ("=" if choice.right else "%0%") + _boxed(choice.text) + _feedback(choice.reason)
        for choice in answers.choices(part)
    ]
    return f"MULTICHOICE_V:{'~'.join(listed)}"


def _list(part: Part) -> str:
    listed = [f"={text}" for text in spellings(part.answer)]
    for wrong in part.mistakes.values():
        feedback = _feedback(answers.diagnosis(part, wrong))
        listed += [f"%0%{text}{feedback}" for text in spellings(wrong, AS_ASKED)]
    return f"SHORTANSWER:{'~'.join(dict.fromkeys(listed))}~{WIDE_LIST}"


def _number(part: Part) -> str:
    listed = [f"={centre:f}:{radius:f}" for centre, radius in answers.number(float(part.answer)).ranges()]
    for wrong in part.mistakes.values():
        feedback = _feedback(answers.diagnosis(part, wrong))
        listed += [
            f"%0%{centre:f}:{radius:f}{feedback}" for centre, radius in answers.number(float(wrong)).ranges()
        ]
    return f"NUMERICAL:{'~'.join(dict.fromkeys(listed))}~{WIDE}"


def _boxed(markdown: str) -> str:
    return inline(_html(markdown)).translate(ENTITIES)


def _feedback(markdown: str) -> str:
    return markdown and f"#{_boxed(markdown)}"
