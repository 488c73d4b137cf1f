"""The arguments of `svm-teach`'s commands for setting and marking work."""

import argparse
import re
import sys
from importlib.util import find_spec
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from svmcourse.teach.selection import Selection, questions_with, select
from svmcourse.teach.short import LECTURES
from svmlib import Refusal
from svmlib.exercises import COURSE, COURSE_FOLDER

TEACH_EXTRA = "latex2mathml", "mistune", "xlsxwriter"


def add_commands(commands: Any) -> None:
    homework = commands.add_parser("homework", help="make a different sheet for each student")
    homework.add_argument(
        "roster",
        type=_path,
        metavar="ROSTER",
        help="Canvas's or Moodle's export, or a table with a column id",
    )
    _add_content(homework)
    homework.set_defaults(run=_homework)

    mark = commands.add_parser("mark", help="mark the sheets that were handed in")
    mark.add_argument("out", type=_path, metavar="OUT", help="the folder that `svm-teach homework` wrote")
    mark.add_argument("handed_in", type=_path, metavar="HANDED_IN", help="a folder or a zip archive")
    mark.add_argument(
        "--roster", type=_path, metavar="FILE", help="a newer export: who has a grade, and who was late"
    )
    mark.set_defaults(run=_mark)

    exam = commands.add_parser("exam", help="make an exam paper, with its key and mark scheme")
    _add_content(exam)
    versions = range(1, len(ascii_uppercase) + 1)
    exam.add_argument("--versions", type=int, choices=versions, default=3, metavar="N", help="default: 3")
    exam.add_argument(
        "--minutes", type=_minutes, metavar="N", help="time allowed; default: two for each mark"
    )
    exam.set_defaults(run=_exam)

    quiz = commands.add_parser("quiz", help="make a bank of questions for Moodle or Canvas to mark")
    _add_content(quiz)
    quiz.add_argument(
        "--variants", type=_variants, default=30, metavar="N", help="of each family; default: 30"
    )
    quiz.set_defaults(run=_quiz)

    listing = commands.add_parser("questions", help="list the families, with their parts and marks")
    _add_folder(listing)
    listing.set_defaults(run=_questions)


def _add_content(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=_path, metavar="OUT", help="a folder for this piece of work alone")
    parser.add_argument(
        "--chapters", type=_chapters, default=(), metavar="1,3-5", help="a problem of each of their families"
    )
    parser.add_argument(
        "--short",
        type=int,
        choices=LECTURES,
        help="the short course's lecture 1, lectures 1 and 3, or all three",
    )
    parser.add_argument(
        "--families", type=_names, default=(), metavar="NAMES", help="as `svm-teach questions` lists them"
    )
    _add_folder(parser)
    parser.add_argument(
        "--leave-out", type=_names, default=(), metavar="NAMES", help="whole questions, or parts as in kkt:cd"
    )
    parser.add_argument("--title", help="its heading, and its name on the platform")


def _add_folder(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--questions", type=_path, metavar="DIR", help="add your own folder of questions")


def _selection(options: argparse.Namespace, concepts: bool = False) -> Selection:
    return select(
        chapters=options.chapters,
        names=options.families,
        folder=options.questions,
        leave_out=options.leave_out,
        short=options.short,
        concepts=concepts,
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _minutes(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,3}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of minutes")
    return int(text)


def _variants(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,2}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 999")
    return int(text)


def _chapters(text: str) -> tuple[int, ...]:
    """A list of chapters, such as 1,3-5."""
    chapters: set[int] = set()
    for item in text.split(","):
        found = re.fullmatch(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", item.strip())
        span = set(range(int(found[1]), int(found[2] or found[1]) + 1)) if found else set()
        if not span or span - COURSE.chapters.keys():
            raise argparse.ArgumentTypeError(
                f"{item!r} is not a chapter from 0 to {max(COURSE.chapters)}. Write them as 1,3,4 or 1-4"
            )
        chapters |= span
    return tuple(sorted(chapters))


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _questions(options: argparse.Namespace) -> int:
    known = questions_with(options.questions)
    chapter_of = {name: f"{number:02}" for number, names in known.chapters.items() for name in names}
    for name in known.families:
        problem = known.draw(name, 0, standard=True)
        parts = ", ".join(f"({letter}) {part.name} [{part.marks}]" for letter, part in problem.lettered())
        print(f"{chapter_of.get(name, '  ')} {name}: {problem.title}\n     {parts}")
    print(f"Marks are in square brackets. There are also {len(known.concepts)} concept questions, named in")
    print(f"each concepts.md under {COURSE_FOLDER}.")
    return 0


def _need_extra() -> None:
    """Every command writes pages to print, so none should start without the means."""
    if missing := " ".join(name for name in TEACH_EXTRA if not find_spec(name)):
        raise Refusal(f'This needs the extra "teach". Run: "{sys.executable}" -m pip install {missing}')


# Each command imports only what it uses, so that none waits for the others' libraries.
def _homework(options: argparse.Namespace) -> int:
    _need_extra()
    from svmcourse.teach.homework import set_homework

    set_homework(options.roster, options.out, _selection(options), options.title)
    return 0


def _mark(options: argparse.Namespace) -> int:
    _need_extra()
    from svmcourse.teach.marking import mark

    mark(options.out, options.handed_in, options.roster)
    return 0


def _exam(options: argparse.Namespace) -> int:
    _need_extra()
    from svmcourse.teach.exam import set_exam

    set_exam(options.out, _selection(options), options.title, options.versions, options.minutes)
    return 0


def _quiz(options: argparse.Namespace) -> int:
    _need_extra()
    from svmcourse.teach.quiz import set_quiz

    set_quiz(options.out, _selection(options, concepts=True), options.title, options.variants, options.short)
    return 0
