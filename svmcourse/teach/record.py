"""What was set, and its answers. This is a stored format, which docs/teaching.md describes.

Marking reads the record and never a family, so a change to the families cannot change anyone's marks.
"""

import hmac
import json
import secrets
from collections import ChainMap
from dataclasses import asdict, dataclass, field
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from svmcourse.files import write_whole
from svmcourse.teach.selection import Selection, kept, name_of, questions_with
from svmcourse.teach.variety import Draw, Stream, Variety
from svmlib import Refusal
from svmlib.exercises import COURSE
from svmlib.exercises.problems.diagnosis import Follows, Line
from svmlib.exercises.problems.notation import typed
from svmlib.exercises.problems.problem import Part
from svmlib.exercises.problems.sketch import Drawing, Sketch

VERSION = 2
MANY_PROBLEMS = 500  # enough to repay starting a second process

Json = dict[str, Any]


@dataclass
class Record:
    """`sheets` maps a student's ID, or the letter of an exam's version, to a name, a code and problems."""

    title: str
    families: list[str]
    minutes: int | None = None
    instructions: str = ""
    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    sheets: dict[str, Json] = field(default_factory=dict)
    folder: str = ""  # of the instructor's own questions
    version: int = VERSION

    @classmethod
    def load(cls, path: Path) -> "Record":
        try:
            stored = json.loads(path.read_bytes())
            if stored["version"] <= VERSION:
                return cls(**stored)
        except (ValueError, TypeError, KeyError):
            raise Refusal(f"{path} is damaged. Restore it from a backup.") from None
        raise Refusal(f"{path} was made by a later release of the course. Update the course to use it.")

    def save(self, path: Path) -> None:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)  # a shared server has students on it
        if not any(path.parent.iterdir()):  # the folder may be inside a public fork of the course
            (path.parent / ".gitignore").write_text("*\n")
        self.version = VERSION
        write_whole(path, json.dumps(vars(self)).encode())

    def add(self, names: dict[str, str], thorough: bool = False) -> list[str]:
        """Draw a sheet for each holder who has none, and return those holders."""
        new = [who for who in names if who not in self.sheets]
        numbers = range(1, len(self.families) + 1)
        processes = self.processes(len(new))
        dealt = sorted(numbers, key=self._has_picture) if processes > 1 else [*numbers]  # those take longest
        shares = (delayed(self._draw)(new, dealt[k::processes], thorough) for k in range(processes))
        drawn = ChainMap(*Parallel(processes)(shares))
        for who in new:
            problems = [drawn[who, number] for number in numbers]
            self.sheets[who] = {"code": "SVM-" + self.derived("code", who)[:12], "problems": problems}
        for who, name in names.items():
            self.sheets[who]["name"] = name or self.sheets[who].get("name", "")
        return new

    def correct_keys(self) -> tuple[list[str], list[str]]:
        """Take the answers to the instructor's own questions afresh, where those still read the same.

        Return the holders whose sheets were corrected, and the questions that now read differently.
        """
        if not self.folder:
            return [], []
        corrected, reworded = set(), set()
        own = {n: entry for n, entry in enumerate(self.families, 1) if name_of(entry) not in COURSE.names}
        for (who, sheet), (number, entry) in product(self.sheets.items(), own.items()):
            before = sheet["problems"][number - 1]
            now = _stored(self._drawn(before["seed"], entry), number, entry)
            now = json.loads(json.dumps(now))  # as it would be read back
            if _as_asked(now) != _as_asked(before):
                reworded.add(name_of(entry))
            elif now != before:
                sheet["problems"][number - 1] = now
                corrected.add(who)
        return sorted(corrected), sorted(reworded)

    def processes(self, sheets: int) -> int:
        """Each keeps its own problems varied, so more than two would let overlaps add up unseen."""
        return 2 if sheets * len(self.families) > MANY_PROBLEMS else 1

    def _has_picture(self, number: int) -> bool:
        return bool(self._drawn("", self.families[number - 1]).problem.sketch)

    def _draw(self, new: list[str], numbers: list[int], thorough: bool) -> dict[tuple[str, int], Json]:
        """The problems with these numbers, for each new holder."""
        variety = Variety(len(self.sheets) + len(new))
        for (who, sheet), number in product(self.sheets.items(), numbers):
            stored = sheet["problems"][number - 1]["parts"]
            variety.note(who, number, [(part["typed"], part["marks"]) for part in stored])
        entries = {number: self.families[number - 1] for number in numbers}
        drawn = {}
        for who in tqdm(
            new, "Drawing problems", unit=" sheets", leave=False, disable=not new or 1 not in numbers
        ):
            streams = {number: self._candidates(who, number, entry) for number, entry in entries.items()}
            for number, draw in zip(numbers, variety.choose(who, streams, thorough)):
                drawn[who, number] = _stored(draw, number, entries[number])
        return drawn

    def _candidates(self, who: str, number: int, entry: str) -> Stream:
        # The seed is text, and `practice` takes only whole numbers.
        return (self._drawn(self.derived("seed", who, number, attempt), entry) for attempt in count())

    def _drawn(self, seed: str, entry: str) -> Draw:
        questions = questions_with(Path(self.folder) if self.folder else None)
        if (name := name_of(entry)) not in questions.names:
            raise Refusal(f"The question {name} is no longer in {self.folder or 'the course'}. Put it back.")
        problem = questions.draw(name, seed, standard=True)
        return Draw(seed, problem, [part for _, part in kept(problem, entry)])

    def derived(self, *purpose: Any) -> str:
        return hmac.new(self.secret.encode(), json.dumps(purpose).encode(), "sha256").hexdigest()


def open_record(path: Path, selection: Selection, title: str | None, default_title: str) -> Record:
    """The record at `path`, which must be of the same work, or a new one."""
    if not path.exists():
        if any(path.parent.glob("*.json")) or any(path.parent.glob("s*/*.ipynb")):
            raise Refusal(f"{path.parent} holds other work, and has no {path.name}. Name a new folder.")
        if not selection.entries:
            raise Refusal("Say what to set, such as --chapters 1,3,4.")
        return Record(title or default_title, selection.entries, folder=str(selection.folder or ""))
    record = Record.load(path)
    if selection.entries and not selection.is_that_of(record.families) or title not in (None, record.title):
        raise Refusal(
            f"{path.parent} already holds {record.title!r}, on {', '.join(record.families)}. "
            "Name a new folder for different work."
        )
    record.folder = str(selection.folder or record.folder)  # it may have been moved
    return record


def holder(student: str, sheet: Json) -> str:
    return f"{student} ({sheet['name']})" if sheet["name"] else student


def parts(sheet: Json) -> list[Json]:
    return [part for problem in sheet["problems"] for part in problem["parts"]]


def out_of(some_parts: list[Json]) -> int:
    return sum(part["marks"] for part in some_parts)


def restored(value: Any) -> Any:
    """A stored answer or mistake, as `judge` takes it."""
    return set(value["points"]) if isinstance(value, dict) else value


def restored_part(part: Json) -> Part:
    """A stored part, ready to judge an answer. Version 1 has no `role`, `choices`, `line` or `follows`."""
    return Part(
        part.get("role") or part["name"],
        part["form"],
        part["question"],
        restored(part["answer"]),
        part["working"],
        part["scheme"],
        {diagnosis: restored(wrong) for diagnosis, wrong in part["mistakes"].items()},
        part.get("choices", ()),
        Line(**part["line"]) if part.get("line") else None,
        Follows(**part["follows"]) if part.get("follows") else None,
    )


def _value(value: Any) -> Any:
    if isinstance(value, set):
        return {"points": sorted(value)}
    return value if isinstance(value, str) else np.array(value, dtype=float).tolist()


def _as_asked(problem: Json) -> list[Any]:
    """What a student saw of a stored problem."""
    asked = [(part["question"], part["choices"], part["marks"]) for part in problem["parts"]]
    return [problem["statement"], problem["picture"], asked]


def _stored(draw: Draw, number: int, entry: str) -> Json:
    problem, picture = draw.problem, draw.problem.sketch
    return {
        "seed": draw.seed,
        "title": problem.title,
        "statement": problem.statement,
        "sketch": asdict(picture) if isinstance(picture, Sketch) else None,
        "drawing": {"alt": picture.alt, "width": picture.width} if isinstance(picture, Drawing) else None,
        "picture": picture and picture.png(),  # so that marking has nothing to draw
        "solved_sketch": problem.solved_sketch and asdict(problem.solved_sketch),
        "parts": [
            {
                "name": f"q{number}{letter}",
                "form": part.form,
                "question": part.question,
                "marks": part.marks,
                "answer": _value(part.answer),
                "typed": typed(part.answer),
                "working": part.working,
                "scheme": list(part.scheme),
                "mistakes": {diagnosis: _value(wrong) for diagnosis, wrong in part.mistakes.items()},
                "role": part.name,
                "choices": list(part.choices),
                "line": part.line and vars(part.line),
                "follows": part.follows and vars(part.follows),
            }
            for letter, part in kept(problem, entry)
        ],
    }
