"""What the short course teaches in one, two or three lectures, and so which questions are fair."""

import json
import re
from functools import cache
from pathlib import Path

from svmcourse.contents import NOTEBOOKS, short_course
from svmcourse.student.editions import text
from svmlib.exercises import COURSE
from svmlib.exercises.concepts import Concept

LECTURES = {1: (1,), 2: (1, 3), 3: (1, 2, 3)}  # by the length of the course
ON_KERNELS = "kernel-values:abd", "match-kernels", "scaling", "read-the-grid"
ON_MARGINS = "margins", "read-the-picture", "slacks:ab", "match-c"
FAMILIES = {
    1: ON_MARGINS,
    2: (*ON_MARGINS, *ON_KERNELS),
    3: ("margins", "hard-margin", "slacks", "kinds-of-point", "intercept:ab", "match-c", *ON_KERNELS),
}
# The rule in `concepts` admits these, but they need a result that the short course leaves out.
NEED_MORE = {"many-support-vectors-as-a-symptom"}
FORMULA = re.compile(r"\$\$.*?\$\$|\$.*?\$", re.S)
GLOSSARY_TERM = re.compile(r"^\| \*\*\[(.+?)\]", re.M)


def concepts(length: int) -> list[str]:
    """The questions on sections that the lectures take from the chapters, with no term that they lack."""
    openings, terms = set(map(_first_paragraph, lessons(length))), terms_in(" ".join(lessons(length)))
    return [
        name
        for name, concept in COURSE.concepts.items()
        if _opening(concept.see) in openings
        and terms_in(_wording(concept)) <= terms
        and name not in NEED_MORE
    ]


def lessons(length: int) -> list[str]:
    """The text of each cell of the lectures, without the code."""
    return [cell for number in LECTURES[length] for cell in _prose(short_course()[number])]


def terms_in(words: str) -> set[str]:
    """The glossary's terms that occur in a text, in the singular or plural, whatever their capitals."""
    plain = _plain(words)
    return {term for term in _glossary() if f" {term} " in plain or f" {term}s " in plain}


@cache
def _prose(notebook: Path) -> list[str]:
    cells = json.loads(notebook.read_bytes())["cells"]
    return [text(cell) for cell in cells if cell["cell_type"] == "markdown"]


@cache
def _glossary() -> list[str]:
    terms = GLOSSARY_TERM.findall("\n".join(_prose(NOTEBOOKS / "glossary.ipynb")))
    return [_plain(term).strip() for term in terms]


def _plain(words: str) -> str:
    """Lower case, with one space on each side of every word, and no formula or punctuation."""
    return re.sub(r"\W+", " ", FORMULA.sub(" ", f" {words.lower()} "))


def _opening(link: str) -> str:
    """The heading and first paragraph of the section that a link leads to."""
    name, _, anchor = link.partition("#")
    headed = (cell for cell in _prose(NOTEBOOKS / name) if cell.startswith("#"))
    return next((_first_paragraph(cell) for cell in headed if _anchor(cell) == anchor), "")


def _anchor(cell: str) -> str:
    return cell.partition("\n")[0].lstrip("# ").replace(" ", "-")


def _first_paragraph(cell: str) -> str:
    return "\n\n".join(cell.split("\n\n")[:2])


def _wording(concept: Concept) -> str:
    return " ".join([concept.text, *(f"{choice.text} {choice.reason}" for choice in concept.choices)])
