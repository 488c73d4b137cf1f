"""Time `svm-teach homework` and `svm-teach mark` as whole commands, and measure what copying would earn."""

import subprocess
import sys
from itertools import combinations
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import machine, seconds, table_row
from svmcourse.teach.record import Json, Record, out_of, parts

STUDENTS = 300


def teach(*arguments: object) -> str:
    command = [sys.executable, "-m", "svmcourse.teach.cli", *map(str, arguments)]
    return f"{seconds(lambda: subprocess.run(command, check=True, capture_output=True)):.1f} s"


def copying(out: Path, students: int) -> str:
    """The marks that one student's answers earn on another's sheet, among the first so many students."""
    sheets = [*map(parts, Record.load(out / "homework.json").sheets.values())][:students]
    earned = [
        out_of([p for p, q in zip(one, other) if p["typed"] == q["typed"]])
        for one, other in combinations(sheets, 2)
    ]
    return f"mean {mean(earned):.1f}, most {max(earned)}, of {out_of(sheets[0])}"


def spoilt(part: Json) -> object:
    """A wrong answer that can be read, so that every total is final, and goes into the uploads."""
    answer = part["answer"]
    if isinstance(answer, str):
        return "no" if answer == "yes" else "yes"
    if isinstance(answer, dict):
        return sorted({*answer["points"]} ^ {1})
    return answer % len(part["choices"]) + 1 if part["choices"] else (np.array(answer) + 81).tolist()


def main() -> None:
    print(machine())
    print(
        table_row(
            "Chapters", "Making", "Marking, all right", "Marking, all wrong", "Copying, 30", "Copying, 300"
        )
    )
    for chapters in sys.argv[1:] or ["1,2", "3-5", "0-13"]:
        with TemporaryDirectory() as name:
            roster, out, wrong = Path(name, "roster.csv"), Path(name, "out"), Path(name, "wrong")
            roster.write_text("id\n" + "\n".join(f"s{number}" for number in range(STUDENTS)))
            making = teach("homework", roster, out, "--chapters", chapters)
            wrong.mkdir()
            for student, sheet in Record.load(out / "homework.json").sheets.items():
                text = (out / "sheets" / f"{student}.ipynb").read_text()
                for part in parts(sheet):
                    text = text.replace(f"{part['name']} = ...", f"{part['name']} = {spoilt(part)}")
                (wrong / f"{student}.ipynb").write_text(text)
            marking = teach("mark", out, out / "solved"), teach("mark", out, wrong)
            print(table_row(chapters, making, *marking, copying(out, 30), copying(out, STUDENTS)))


if __name__ == "__main__":
    main()
