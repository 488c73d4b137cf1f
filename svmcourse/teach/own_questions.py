"""Loading an instructor's folder of questions, and saying where it is at fault before anything is set."""

import traceback
from pathlib import Path

import numpy as np

from svmlib import Refusal
from svmlib.exercises import COURSE, COURSE_FOLDER
from svmlib.exercises.answers import Fault
from svmlib.exercises.concepts import FILE
from svmlib.exercises.problems.problem import Part, Problem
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
        families = known.families.keys() - COURSE.families.keys()
        if not families and (script := next(folder.glob("[!._]*.py"), None)):
            raise Refusal(f'{script} adds no family. End it with FAMILIES = {{"a-name": its_function}}.')
        for name in families:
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
        _try_part(part)


def _try_part(part: Part) -> None:
    if isinstance(part.scheme, str) or isinstance(part.choices, str):
        raise TypeError("A part's scheme and choices are lists. The scheme has one text for each mark.")
    if isinstance(part.answer, bool | np.bool_):
        raise TypeError('Give an answer as "yes" or "no", and not as True or False.')
    if not all(isinstance(diagnosis, str) for diagnosis in part.mistakes):
        raise TypeError('Write each mistake with its message first: {"The sign is wrong.": -2}.')
    for value in [part.answer, *part.mistakes.values()]:
        try:
            part.judge(value)
        except Fault:
            raise ValueError(
                f"{value!r} is not a number, a list of them, yes or no, in the form that the part asks for."
            ) from None
