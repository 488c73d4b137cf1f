"""Everything that a student has handed in. The text is kept, so that late work can be marked alone."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

from svmcourse.teach.marking.submissions import Submission, digest
from svmcourse.teach.record import Json
from svmcourse.teach.roster import file_name
from svmlib import Refusal

Batch = list[Submission]  # the files of one student that were new in one run of the command


@dataclass(frozen=True)
class HandIn:
    """A notebook, with the `others` of that student's files that had come by then, such as photographs."""

    code: str
    time: float
    notebook: Submission | None
    others: list[Submission]

    @cached_property
    def key(self) -> str:
        """Identifies the contents, to which the instructor's marks belong."""
        contents = self.notebook and (self.notebook.cells, self.notebook.digest)
        return "H-" + digest(self.code, contents, sorted({file.digest for file in self.others}))

    @cached_property
    def turn(self) -> str:
        """Identifies the occasion too, since the same contents may be handed in again."""
        return "T-" + digest(self.key, self.time)

    @property
    def names(self) -> str:
        return ", ".join(file.file for file in [self.notebook, *self.others] if file)


def place(student: str) -> str:
    return f"received/{file_name(student)}.json"


def stored(batches: list[Batch]) -> bytes:
    return json.dumps([[*map(asdict, batch)] for batch in batches]).encode()


def load(out: Path, student: str) -> list[list[Json]]:
    """The student's batches as they are stored, in the order of the runs."""
    if not (path := out / place(student)).exists():
        return []
    try:
        batches = json.loads(path.read_bytes())
        if all({"file", "cells", "fault"} <= file.keys() for batch in batches for file in batch):
            return [[*map(_with_remedy, batch)] for batch in batches]
    except (ValueError, TypeError, AttributeError):
        pass
    raise Refusal(f"{path} is damaged. Delete it, and mark that student's work again.")


def _with_remedy(file: Json) -> Json:
    """An earlier release stored the remedy as the end of the fault. The same file must still be the same."""
    if "remedy" in file:
        return file
    fault, _, remedy = file["fault"].partition(", so ")
    return file | {"fault": fault, "remedy": remedy}


def updated(batches: list[Batch], files: list[Submission]) -> list[Batch]:
    """With whatever is new in `files`. Marking a folder again, or a second download of it, adds nothing."""
    known = [file for batch in batches for file in batch]
    new = [file for file in files if not _was_marked(file, known)]
    latest = _latest_notebook(known)
    downloaded_again = latest and any(map(latest.same_as, new))
    # Only a notebook can be handed in for a second time, by a student who goes back to earlier answers.
    new = [file for file in new if not ((downloaded_again or file.fault) and any(map(file.same_as, known)))]
    return [*batches, new] if new else batches


def hand_ins(batches: list[Batch], code: str) -> list[HandIn]:
    """Oldest first. The first is empty, so that work on paper can be given marks."""
    found = [HandIn(code, -1, None, [])]
    known: list[Submission] = []
    for batch in batches:
        known += batch
        others = [file for file in known if file.fault]
        if notebooks := [file for file in batch if not file.fault]:
            found += [HandIn(code, notebook.time, notebook, others) for notebook in notebooks]
        else:
            found.append(HandIn(code, max(file.time for file in known), _latest_notebook(known), others))
    return sorted(found, key=lambda hand_in: hand_in.time)


def _was_marked(file: Submission, known: list[Submission]) -> bool:
    """Whether it is the last file that was seen under its name, or an earlier one with the same date."""
    namesakes = [other for other in known if other.file == file.file]
    dates = (file.time, max((other.time for other in namesakes), default=0))
    return any(other.time in dates and other.same_as(file) for other in namesakes)


def _latest_notebook(files: list[Submission]) -> Submission | None:
    return max((file for file in reversed(files) if not file.fault), key=lambda file: file.time, default=None)
