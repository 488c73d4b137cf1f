"""The spots in a page that a tap makes live, if the site has Python. site/book/page.js looks after them."""

import re
from collections.abc import Iterable
from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

SCRIPTS = (
    '<link rel="stylesheet" href="live/book/page.css">\n'
    '<script type="module" src="live/book/page.js"></script>'
)
OFFERS = {
    "figure": "Tap the picture to make it live",
    "practice": "Answer in boxes, or try another problem",
    "exercise": "Check your answer",
    "revision": "Start revising",
}


def spot(
    kind: str, code: str, above: Iterable[NotebookNode] = (), below: Iterable[NotebookNode] = ()
) -> list[NotebookNode]:
    """A button among cells. The widget that `code` makes takes the place of them all."""
    attribute = escape(code).replace("\n", "&#10;")  # a blank line would end the HTML
    return [
        new_markdown_cell(f'<div class="svm-spot svm-{kind}" data-code="{attribute}"><div>'),
        *above,
        new_markdown_cell(f'<div aria-live="polite"><button class="svm-offer">{OFFERS[kind]}</button></div>'),
        *below,
        new_markdown_cell("</div></div>"),
    ]


def with_steps(cells: list[NotebookNode]) -> list[NotebookNode]:
    """An explorer's spot and the text as far as its last step, which page.css keeps in sight together."""
    return [new_markdown_cell('<div class="svm-with-steps full-width">'), *cells, new_markdown_cell("</div>")]


def answer_box(name: str, source: str) -> list[NotebookNode]:
    """The spot for an exercise whose answer is a value. The comment in its cell gives the answer's form."""
    code = f"from svmcourse.publish.site.runtime.answering import AnswerBox\nAnswerBox({name!r})"
    forms = re.findall(r"^answer = \.\.\.  # (.+)", source, re.M)
    lines = [new_markdown_cell(f"<p><em>Answer with {escape(form)}.</em></p>") for form in forms]
    return lines + spot("exercise", code)
