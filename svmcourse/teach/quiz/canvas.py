"""A QTI 1.2 package for Canvas's Classic Quizzes.

Each family is a group, and each variant one question with a blank for each part. Canvas's numerical question
has only one box, so it is not used. The blanks share a question's points equally, so each part is worth one.
"""

import io
import zipfile
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote
from xml.etree.ElementTree import Element

from svmcourse.teach.quiz import answers
from svmcourse.teach.quiz.bank import Bank, Variant
from svmcourse.teach.quiz.markup import BOX, Picture, document, filled, html, tag
from svmcourse.teach.quiz.spelling import spellings
from svmlib.exercises.concepts import Concept

DEALT = 3  # of a chapter's concept questions, to each student
LONGEST = 16 * 1024  # the importer discards a question's text if it has more characters
RESPONSE = "response1"


@dataclass
class Item:
    """`responses` are its boxes, `conditions` mark them, and `feedback` is HTML by Canvas's names for it."""

    title: str
    kind: str
    text: str
    responses: list[Element]
    conditions: list[Element]
    feedback: dict[str, str] = field(default_factory=dict)


@dataclass
class Group:
    items: list[Item]
    marks: int = 1
    dealt: int = 1


def export(bank: Bank) -> tuple[bytes, list[str]]:
    """The package, and what was left out of it."""
    ident = f"svm_{bank.key}"  # an import replaces whatever had the same identifiers
    root, left_out, total = tag("section", ident="root_section"), [], 0
    for n, (title, group) in enumerate(_groups(bank).items(), 1):
        left_out += [
            f"{item.title}, since it is too long" for item in group.items if len(item.text) > LONGEST
        ]
        group.items = [item for item in group.items if len(item.text) <= LONGEST]
        group.dealt = min(group.dealt, len(group.items))
        if group.items:
            root.append(_section(f"{ident}_{n}", title, group))
            total += group.dealt * group.marks
    assessment = tag("assessment", _metadata(cc_maxattempts=1), root, ident=ident, title=bank.title)
    quiz = tag("questestinterop", assessment, xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    variants = [variant for drawn in bank.families.values() for variant in drawn]
    pictures = [picture for variant in variants for picture in (variant.picture, variant.solved_picture)]
    images = {f"images/{picture.file}": picture.png for picture in pictures if picture}
    files = {
        "imsmanifest.xml": document(_manifest(ident, list(images))),
        f"{ident}/{ident}.xml": document(quiz),
        f"{ident}/assessment_meta.xml": document(_settings(ident, bank.title, total)),
    }
    return _zipped(files | images), left_out


def _groups(bank: Bank) -> dict[str, Group]:
    groups = {}
    for name, variants in bank.families.items():
        items = [_problem(f"{name} {n:02}", variant) for n, variant in enumerate(variants, 1)]
        groups[name] = Group(items, marks=len(variants[0].parts))
    for name, concepts in bank.pools.items():
        items = [_short_answer(one) if one.select_all else _multiple_choice(one) for one in concepts]
        dealt = len(concepts) if concepts[0].chapter is None else DEALT
        groups[name] = Group(items, dealt=dealt)
    return groups


def _typeset(latex: str, displayed: bool) -> str:
    """An equation as Canvas's own editor writes it."""
    source = f"/equation_images/{quote(latex, safe='')}?scale=1"
    text = escape(latex)
    return f'<img class="equation_image" src="{source}" alt="LaTeX: {text}" data-equation-content="{text}">'


def _html(*blocks: str) -> str:
    return "".join(html(markdown, _typeset) for markdown in blocks)


def _image(picture: Picture | None) -> str:
    return picture.html("%24IMS-CC-FILEBASE%24/images") if picture else ""


def _problem(title: str, variant: Variant) -> Item:
    text = _html(f"**{variant.title}**", variant.statement) + _image(variant.picture)
    if any(answers.has_numbers(part) for _, part in variant.parts):
        text += _html(answers.HOW_TO_TYPE)
    item = Item(title, "fill_in_multiple_blanks_question", text, [], [])
    for letter, part in variant.parts:
        blank, ident = f"part_{letter}", f"response_part_{letter}"
        item.text += _html(f"**({letter})** {part.question}")
        item.text += filled(_html(answers.room(part)), BOX, [f"[{blank}]"])
        labels = [_label(f"{blank}_{n}", typed, "plain") for n, typed in enumerate(spellings(part.answer))]
        choice = tag("render_choice", *labels)
        item.responses.append(tag("response_lid", _material(blank, "plain"), choice, ident=ident))
        share = tag("setvar", f"{100 / len(variant.parts):.2f}", varname="SCORE", action="Add")
        item.conditions.append(tag("respcondition", tag("conditionvar", _equal(f"{blank}_0", ident)), share))
    working = _html(*(answers.working(letter, part) for letter, part in variant.parts))
    item.feedback["general_fb"] = working + _image(variant.solved_picture)
    # Never as answers: Canvas takes all of those as right.
    if mistakes := _html(*(answers.common_mistakes(letter, part) for letter, part in variant.parts)):
        item.feedback["general_incorrect_fb"] = mistakes
    return item


def _multiple_choice(concept: Concept) -> Item:
    by_id = {f"choice{n}": choice for n, choice in enumerate(concept.choices, 1)}
    labels = [_label(ident, _html(choice.text)) for ident, choice in by_id.items()]
    response = tag("response_lid", tag("render_choice", *labels), ident=RESPONSE, rcardinality="Single")
    feedback = {f"{ident}_fb": _html(choice.reason) for ident, choice in by_id.items() if choice.reason}
    conditions = [_showing(name, _equal(name.removesuffix("_fb"))) for name in feedback]
    conditions.append(_right(*(_equal(ident) for ident, choice in by_id.items() if choice.right)))
    return Item(
        concept.name, "multiple_choice_question", _html(concept.text), [response], conditions, feedback
    )


def _short_answer(concept: Concept) -> Item:
    text, right, reasons = answers.to_be_listed(concept)
    box = tag("render_fib", tag("response_label", ident="answer1"))
    response = tag("response_str", box, ident=RESPONSE, rcardinality="Single")
    condition = _right(*map(_equal, spellings(right)))
    feedback = {"general_fb": _html(reasons)}
    return Item(concept.name, "short_answer_question", _html(text), [response], [condition], feedback)


def _material(text: str, kind: str = "html") -> Element:
    return tag("material", tag("mattext", text, texttype=f"text/{kind}"))


def _label(ident: str, text: str, kind: str = "html") -> Element:
    return tag("response_label", _material(text, kind), ident=ident)


def _equal(text: str, response: str = RESPONSE) -> Element:
    return tag("varequal", text, respident=response)


def _right(*tests: Element) -> Element:
    score = tag("setvar", "100", action="Set", varname="SCORE")
    return tag("respcondition", tag("conditionvar", *tests), score, **{"continue": "No"})


def _showing(feedback: str, test: Element) -> Element:
    show = tag("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return tag("respcondition", tag("conditionvar", test), show, **{"continue": "Yes"})


def _metadata(**fields: object) -> Element:
    pairs = [(tag("fieldlabel", label), tag("fieldentry", str(entry))) for label, entry in fields.items()]
    return tag("qtimetadata", *(tag("qtimetadatafield", *pair) for pair in pairs))


def _section(ident: str, title: str, group: Group) -> Element:
    points = tag("selection_extension", tag("points_per_item", str(group.marks)))
    ordering = tag("selection_ordering", tag("selection", tag("selection_number", str(group.dealt)), points))
    items = [_item(f"{ident}_{n}", item, group.marks) for n, item in enumerate(group.items, 1)]
    return tag("section", ordering, *items, ident=ident, title=title)


def _item(ident: str, item: Item, marks: int) -> Element:
    metadata = _metadata(
        question_type=item.kind, points_possible=marks, assessment_question_identifierref=f"{ident}_ref"
    )
    score = tag("decvar", maxvalue=100, minvalue=0, varname="SCORE", vartype="Decimal")
    always, if_wrong = (
        [_showing(name, tag("other"))] if name in item.feedback else []
        for name in ("general_fb", "general_incorrect_fb")
    )
    return tag(
        "item",
        tag("itemmetadata", metadata),
        tag("presentation", _material(item.text), *item.responses),
        tag("resprocessing", tag("outcomes", score), *always, *item.conditions, *if_wrong),
        *(
            tag("itemfeedback", tag("flow_mat", _material(text)), ident=name)
            for name, text in item.feedback.items()
        ),
        ident=ident,
        title=item.title,
    )


def _settings(ident: str, title: str, total: int) -> Element:
    """The quiz arrives unpublished. Its choices are not shuffled, which would put "False" first."""
    settings = {
        "title": title,
        "shuffle_answers": "false",
        "quiz_type": "assignment",
        "points_possible": str(total),
        "allowed_attempts": "1",
        "available": "false",
    }
    elements = [tag(name, value) for name, value in settings.items()]
    return tag("quiz", *elements, identifier=ident, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _manifest(ident: str, images: list[str]) -> Element:
    settings = f"{ident}/assessment_meta.xml"
    quiz = tag("file", href=f"{ident}/{ident}.xml"), tag("dependency", identifierref=f"{ident}_settings")
    resources = [
        tag("resource", *quiz, identifier=ident, type="imsqti_xmlv1p2"),
        _resource(
            f"{ident}_settings", "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings
        ),
        *(_resource(f"{ident}_image{n}", "webcontent", path) for n, path in enumerate(images)),
    ]
    return tag(
        "manifest",
        tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3")),
        tag("organizations"),
        tag("resources", *resources),
        identifier=f"{ident}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _resource(ident: str, kind: str, path: str) -> Element:
    return tag("resource", tag("file", href=path), identifier=ident, type=kind, href=path)


def _zipped(files: dict[str, bytes]) -> bytes:
    """An archive without dates, so that the same files give the same bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as package:
        for name, content in files.items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
