"""The files that were handed in, read and matched to their students."""

import hashlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from tqdm import tqdm

from svmcourse.teach.marking.owners import Owners, bundle
from svmcourse.teach.marking.unpacking import LARGEST_FILE, File, unpack
from svmcourse.teach.record import Json
from svmlib import Refusal

MOST_TEXT = 100_000  # characters in all the cells together; a sheet on every chapter has about 20,000
CODE = re.compile(rb"SVM-[0-9a-f]{12}")
# Where a sheet states its own code: in its metadata, and under its title.
OWN_CODE = [
    re.compile(rb'"svm_sheet":\s*"(%b)"' % CODE.pattern),
    re.compile(rb"`\. Sheet (%b)\. \d+ marks? in all" % CODE.pattern),
]
ANOTHER_HOMEWORK = "is a sheet of another homework"
INLINE_PICTURE = re.compile(r"base64,[\w+/=]+")


@dataclass(frozen=True)
class Submission:
    """One file. `student` is "" if it is nobody's, and `fault` says why it has no `cells` to mark.

    `remedy` is what to do about that, if the student has no other file.
    `digest` identifies what `cells` leaves out: a notebook's pictures, or the whole of any other file.
    """

    file: str
    time: float
    digest: str
    student: str = ""
    cells: list[str] = field(default_factory=list)
    fault: str = ""
    remedy: str = ""

    @property
    def complaint(self) -> str:
        return f"{self.file} {self.fault}" + f", so {self.remedy}" * bool(self.remedy)

    def same_as(self, other: "Submission") -> bool:
        """Whether they hold the same. A file stored by the first release has no digest."""
        digests = {self.digest, other.digest} - {""}
        return (self.cells, self.fault) == (other.cells, other.fault) and len(digests) < 2


def digest(*things: Any) -> str:
    return hashlib.sha256(json.dumps(things).encode()).hexdigest()[:12]


def read_submissions(handed_in: Path, sheets: dict[str, Json], owners: Owners) -> list[Submission]:
    students = {sheet["code"]: student for student, sheet in sheets.items()}
    files = tqdm(unpack(handed_in), "Reading", unit=" files", leave=False)
    found = [_filed(_read(file, students), owners) for file in files]
    if 2 * sum(one.fault == ANOTHER_HOMEWORK for one in found) > sum(
        one.file.endswith(".ipynb") for one in found
    ):
        raise Refusal(f"Most notebooks in {handed_in} are sheets of another homework, so nothing was marked.")
    # A photograph that names nobody goes with the files beside it, if those are all one student's.
    bundles = defaultdict(set)
    for one in found:
        if one.student and bundle(one.file):
            bundles[bundle(one.file)].add(one.student)
    for k, one in enumerate(found):
        if not one.student and not owners.named(one.file):
            found[k] = replace(one, student=_only(bundles[bundle(one.file)]))
    return found


def _filed(found: Submission, owners: Owners) -> Submission:
    """A sheet counts only if no name or ID in its path is another student's."""
    others = owners.others(found.file, found.student)
    if not others:
        return found
    if found.student:
        found = replace(found, fault=f"is the sheet of {found.student}, under another's name", remedy="")
    student = _only(set.intersection(*others))
    return replace(found, digest=digest(found.digest, found.cells), student=student, cells=[])


def _only(students: set[str]) -> str:
    return min(students) if len(students) == 1 else ""


def _read(file: File, students: dict[str, str]) -> Submission:
    """`students` maps each sheet's code to its student. Whatever is wrong with the file, this returns."""
    # A code anywhere else may be a classmate's, mentioned in a note.
    stated = [found[1] for pattern in OWN_CODE if (found := pattern.search(file.raw))]
    codes = dict.fromkeys(code.decode() for code in stated or CODE.findall(file.raw))
    holders = [students[code] for code in codes if code in students]
    student = holders[0] if holders else ""

    def unread(fault: str, remedy: str = "") -> Submission:
        whole = hashlib.sha256(file.raw).hexdigest()[:12]
        return Submission(file.name, file.time, whole, student, fault=fault, remedy=remedy)

    if file.fault:
        return unread(file.fault, file.remedy)
    if len(file.raw) > LARGEST_FILE:
        return unread(f"is larger than {LARGEST_FILE // 10**6} MB")
    try:
        cells = json.loads(file.raw)["cells"]
        texts, pictures = [*map(_text, cells)], [picture for cell in cells for picture in _pictures(cell)]
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return unread(*_not_a_notebook(file))
    if len(holders) > 1:
        return unread(f"mixes the sheets of {' and '.join(holders)}")
    if not holders:
        return unread(ANOTHER_HOMEWORK if codes else "is not a homework sheet")
    if sum(map(len, texts)) > MOST_TEXT:
        return unread(f"has more than {MOST_TEXT:,} characters in its cells")
    return Submission(file.name, file.time, digest(pictures), student, texts)


def _text(cell: Json) -> str:
    """A cell's text, which names each picture in the cell and holds none."""
    text = INLINE_PICTURE.sub("", "".join(cell["source"]))
    unnamed = [f"attachment:{name}" for name in cell.get("attachments") or () if name not in text]
    return "\n".join([text, *unnamed]).encode(errors="replace").decode()


def _pictures(cell: Json) -> list[str]:
    """The pictures that are attached to a cell, written into it or shown under it."""
    outputs = [output.get("data", {}) for output in cell.get("outputs") or ()]
    shown = [*(cell.get("attachments") or {}).values(), *outputs]
    stored = ["".join(data) for forms in shown for kind, data in forms.items() if kind.startswith("image/")]
    return stored + INLINE_PICTURE.findall("".join(cell["source"]))


def _not_a_notebook(file: File) -> tuple[str, str]:
    """The fault, and its remedy."""
    suffix = ".pdf" if file.raw.startswith(b"%PDF") else PurePosixPath(file.name).suffix.lower()
    if not file.raw:
        return "is empty", ""
    if suffix == ".ipynb" or re.match(rb'\W*"cells"', file.raw):
        return "is broken: the notebook is cut short or damaged", ""
    kind = f"a {suffix[1:].upper()} file, and " if suffix else ""
    return f"is {kind}not a notebook", "ask for the .ipynb file or mark it by hand"
