"""Loading an instructor's folder of questions, and saying where it is at fault before anything is set."""

import traceback
from pathlib import Path

from svmlib import Refusal
from svmlib.exercises import COURSE, COURSE_FOLDER
from svmlib.exercises.answers import Fault
from svmlib.exercises.concepts import FILE
from svmlib.exercises.problems.problem import Problem
from svmlib.exercises.problems.sketch import Drawing
from svmlib.exercises.questions import Questions, load


def with_own(folder: Path) -> Questions:
    """The course's questions and the folder's. Each of its families is tried once."""
    for path in folder.rglob("*"):
        if path.suffix in (".md", ".txt") and path.name != FILE and b"- [x]" in path.read_bytes():
            raise Refusal(f"{path} seems to hold questions. They are read only from a file named {FILE}.")
    place = str(folder)
    try:
        known = load(COURSE_FOLDER, folder)
        for name in known.families.keys() - COURSE.families.keys():
            place = f"The family {name} in {folder}"
            _try(known.draw(name, 0, standard=True))
    except Refusal:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
        place = f"{own[-1].filename}, line {own[-1].lineno}" if own else place
        raise Refusal(f"{place}: {type(error).__name__}: {error}") from None
    return known


def _try(problem: Problem) -> None:
    if not isinstance(problem, Problem):
        raise TypeError("It must return a Problem.")
    if isinstance(problem.sketch, Drawing) and not problem.sketch.draw().startswith(b"\x89PNG"):
        raise ValueError("Its Drawing must give a PNG file.")
    for part in problem.parts:
        try:
            part.judge(part.answer)
        except Fault:
            raise ValueError(
                f"The answer {part.answer!r} is not a number, a list of them, yes or no."
            ) from None
