"""What revision tells a student, as Markdown."""

from collections.abc import Collection, Iterable

from svmlib.exercises.concepts import Choice, Concept
from svmlib.exercises.revision.pool import (
    Question,
    chapters_of,
    recent,
    section,
    still_missed,
    title,
)
from svmlib.exercises.revision.results import Answer
from svmlib.exercises.revision.rules import Diagnostic

MOST_LINKS = 4  # for a chapter, on the opening page


def link(question: Question) -> str:
    if question.concept:
        return f"[{section(question.concept)}]({question.concept.see})"
    return f'`practice("{question.name}")`'


def links(questions: Iterable[Question], chapter: int) -> list[str]:
    return list(dict.fromkeys(link(question) for question in questions if question.chapter == chapter))


def explained(concept: Concept, choices: Iterable[Choice], ticked: Collection[Choice]) -> str:
    """Every choice with its reason, the student's own first, and where to read more."""
    paragraphs = []
    for choice in sorted(choices, key=lambda choice: choice not in ticked):
        sign = "✓ **Right" if choice.right else "✗ **Wrong"
        yours = ", and you ticked it" if choice in ticked else ""
        if concept.select_all and ticked and choice.right and choice not in ticked:
            yours = ", but you did not tick it"
        reason = choice.reason.replace("\n", "\n> ")
        paragraphs.append(f"{sign}{yours}:** {choice.text}\n\n> {reason}")
    if concept.see:
        paragraphs.append(f"Read more: [{section(concept)}]({concept.see}).")
    return "\n\n".join(paragraphs)


def standing(pool: list[Question], answers: list[Answer]) -> str:
    """How each chapter that has been tried stands, and where its missed questions are taught."""
    lines = []
    for chapter in chapters_of(pool):
        if marks := recent(chapter, pool, answers):
            line = f"- **{title(chapter, pool)}:** {sum(marks)} right of your last {len(marks)}."
            missed = links(still_missed(pool, answers), chapter)
            more = " and more" if len(missed) > MOST_LINKS else ""
            lines.append(f"{line} Look again at {', '.join(missed[:MOST_LINKS])}{more}." if missed else line)
    return "\n".join(["**Your results so far**\n", *lines]) if lines else ""


def findings(diagnostic: Diagnostic, pool: list[Question]) -> str:
    """The end of the diagnostic: the weak sections under their chapters, and then the other chapters."""
    marked, weak = diagnostic.marked, diagnostic.weak()
    missed = [question for question in pool if marked.get(question) is False]  # in the course's order
    passed = [chapter for chapter in chapters_of(list(marked)) if chapter not in weak]

    def line(chapter: int) -> str:
        marks = diagnostic.marks(chapter)
        sections = "".join(f"\n    - {section}" for section in links(missed, chapter))
        return f"- **{title(chapter, pool)}:** {sum(marks)} of {len(marks)}.{sections}"

    paragraphs = [f"You answered {len(marked) - len(missed)} of {len(marked)} correctly."]
    if stopped := len(marked) < diagnostic.length:
        paragraphs.append("You stopped early, so this is only a rough guide.")
    if weak:
        paragraphs += [
            "**Weak sections.** Read these, from the top. The drill goes on to the other sections.",
            "\n".join(map(line, weak)),
        ]
    if passed:
        heading = "**Passed.**" if weak or stopped else "**You passed every chapter.**"
        if any(question.chapter in passed for question in missed):
            heading += " Each link is to a section in which you missed a question."
        paragraphs += [heading, "\n".join(map(line, passed))]
    if not stopped and any(len(diagnostic.marks(chapter)) < 2 for chapter in passed + weak):
        paragraphs.append(
            "One question says little about a chapter. For a surer result, choose fewer chapters."
        )
    return "\n\n".join(paragraphs)
