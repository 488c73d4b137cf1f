"""Which of a student's hand-ins counts, and what the instructor must be asked about.

1. The hand-in that earns most counts, so no new file can lower a mark.
2. If the latest one earns less, the instructor is asked. Choosing it sets aside those before it.
3. A mark that the instructor gave belongs to the hand-in that it was given for.
"""

from dataclasses import dataclass, replace

from svmcourse.teach.marking.decisions import EARLIER, LATER, WHOLE, Decisions, Row
from svmcourse.teach.marking.outcomes import BLANK, ELSEWHERE, Marker, Outcome, Outcomes
from svmcourse.teach.marking.received import HandIn
from svmcourse.teach.marking.submissions import Submission
from svmcourse.teach.record import Json, holder, out_of, parts

MISSING = "missing"
BY_HAND = "Your instructor marked it."
SET_BEFORE = "Its mark was set by hand for an earlier hand-in."
RIVAL = "This is in a later hand-in, which will count if it earns as much."
UNREAD = (
    "A file that cannot be read came after the notebook. Add rows for any marks that it earns, "
    f"or type {EARLIER} to keep the total."
)
BLANKS = (
    "These have no answer, but a note, a picture or another file may hold some. Type 0 if not. "
    "To give one marks, copy this row and name that part alone."
)


@dataclass(frozen=True)
class Attempt:
    """A hand-in, with the outcome of each part once the instructor's marks are in."""

    hand_in: HandIn
    outcomes: Outcomes

    @property
    def total(self) -> float:
        """Leaves out the parts that are waiting."""
        return round(sum(outcome.marks or 0 for outcome in self.outcomes.values()), 6)

    @property
    def waiting(self) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome.marks is None]

    @property
    def blank(self) -> bool:
        return {outcome.comment for outcome in self.outcomes.values()} == {BLANK}


class Marked:
    """One student's standing. `questions` are the rows that the instructor has still to fill in."""

    def __init__(self, marker: Marker, student: str, hand_ins: list[HandIn], decisions: Decisions) -> None:
        self.student, self.sheet = student, marker.record.sheets[student]
        self.holder = holder(student, self.sheet)
        self.parts: dict[str, Json] = {part["name"]: part for part in parts(self.sheet)}
        self.attempts = self._attempts(hand_ins, marker, decisions)
        self.in_force = _in_force(self.attempts, decisions)
        # Of equals, `max` takes the first, which is here the latest.
        self.counted = max(reversed(self.in_force), key=lambda one: (one.total, bool(one.outcomes)))
        self.questions = self._about_parts(self.counted) + self._about_the_latest(decisions)
        self.questions = self.questions or self._about_a_later_file(decisions)

    @property
    def total(self) -> float | None:
        """None if there is nothing to mark."""
        return self.counted.total if self.counted.outcomes else None

    @property
    def out_of(self) -> int:
        return out_of([*self.parts.values()])

    @property
    def file(self) -> str:
        """The name of the notebook that counts."""
        notebook = self.counted.hand_in.notebook
        return notebook.file if notebook else ""

    @property
    def unread(self) -> list[Submission]:
        """Each file that is not a notebook of theirs."""
        others = (file for one in self.attempts for file in one.hand_in.others)
        return list({(file.file, file.fault): file for file in others}.values())

    @property
    def notes(self) -> list[str]:
        """What keeps the status from being plain "marked"."""
        if self.total is None:
            return [f"not marked: {file.complaint}" for file in self.unread] or [MISSING]
        notes = []
        if self.counted.blank:
            notes.append("blank: the sheet has no answers, so it may not have been saved")
        waiting = self.counted.waiting
        if any(row.key != self.counted.hand_in.key for row in self.questions):
            waiting.append("a later hand-in")
        return [*notes, f"to review: {', '.join(waiting)}"] if waiting else notes

    def row(self, attempt: Attempt, names: list[str], why: str) -> Row:
        """A row of review.csv about some parts."""
        written = attempt.outcomes.get(names[0], Outcome("", 0, "")).written
        # With the part's name in front, a spreadsheet will not turn 1/2 into a date.
        answers = "; ".join(f"{name} = {self.parts[name]['typed']}" for name in names)
        return replace(
            self._row(attempt.hand_in, why),
            part=" ".join(names),
            written=f"{' '.join(names)} = {written.removeprefix(f'{names[0]} = ')}",
            answer=answers,
            out_of=out_of([self.parts[name] for name in names]),
            key=attempt.hand_in.key,
        )

    def choice_row(self, attempt: Attempt, why: str) -> Row:
        """A row of review.csv about whether this hand-in counts in place of the earlier ones."""
        return replace(self._row(attempt.hand_in, why), part=WHOLE, key=attempt.hand_in.turn)

    def _row(self, hand_in: HandIn, why: str) -> Row:
        return Row(self.student, self.sheet["name"], why=why, file=hand_in.names)

    def _attempts(self, hand_ins: list[HandIn], marker: Marker, decisions: Decisions) -> list[Attempt]:
        attempts: list[Attempt] = []
        overruled: set[str] = set()  # parts whose mark was set by hand, where nobody had asked
        for hand_in in hand_ins:
            outcomes = marker.outcomes(self.student, hand_in)
            rows = {name: row for name in self.parts if (row := decisions.about(hand_in.key, name))}
            if rows and not outcomes:
                outcomes = dict.fromkeys(self.parts, Outcome(hand_in.names, None, ELSEWHERE))
            for name, outcome in outcomes.items():
                if row := rows.get(name):
                    if outcome.marks not in (None, row.marks):
                        overruled.add(name)
                    written = "" if outcome.comment == ELSEWHERE else outcome.written
                    outcomes[name] = Outcome(written, float(row.marks), row.comment or BY_HAND)
                elif name in overruled:
                    outcomes[name] = Outcome(outcome.written, None, SET_BEFORE)
            attempts.append(Attempt(hand_in, outcomes))
        return attempts

    def _about_parts(self, attempt: Attempt) -> list[Row]:
        """A row for each part that is waiting, but one row for all the blanks."""
        blanks = [name for name in attempt.waiting if attempt.outcomes[name].comment == ELSEWHERE]
        if len(blanks) < 2:
            blanks = []
        alone = [name for name in attempt.waiting if name not in blanks]
        rows = [self.row(attempt, [name], attempt.outcomes[name].comment) for name in alone]
        return [*rows, self.row(attempt, blanks, BLANKS)] if blanks else rows

    def _about_the_latest(self, decisions: Decisions) -> list[Row]:
        counted = self.counted
        rivals = [
            one
            for one in self.in_force
            if one.outcomes and one.hand_in.key != counted.hand_in.key
            if one.hand_in.time == self.in_force[-1].hand_in.time
        ]
        if not rivals or decisions.choice((latest := rivals[-1]).hand_in.turn) == EARLIER:
            return []
        at_best = latest.total + out_of([self.parts[name] for name in latest.waiting])
        if latest.waiting and at_best >= counted.total:
            return [replace(row, why=f"{RIVAL} {row.why}") for row in self._about_parts(latest)]
        if latest.total == counted.total:
            return []
        earns = "is blank" if latest.blank else f"earns {'at most ' * bool(latest.waiting)}{at_best:g}"
        why = (
            f"This later hand-in {earns}, and {counted.hand_in.names or 'your marking by hand'} earned "
            f"{counted.total:g}. Type {EARLIER} to keep that mark, or {LATER} to count this one."
        )
        return [self.choice_row(latest, why)]

    def _about_a_later_file(self, decisions: Decisions) -> list[Row]:
        """A PDF or a broken notebook may be a correction."""
        hand_in = self.counted.hand_in
        later = hand_in.notebook and hand_in.time > hand_in.notebook.time
        if later and self.counted.total < self.out_of and not decisions.choice(hand_in.turn):
            return [self.choice_row(self.counted, UNREAD)]
        return []


def _in_force(attempts: list[Attempt], decisions: Decisions) -> list[Attempt]:
    """The last hand-in that the instructor chose, and those after it."""
    for chosen in reversed(attempts):
        if decisions.choice(chosen.hand_in.turn) == LATER:
            return [chosen, *(one for one in attempts if one.hand_in.time > chosen.hand_in.time)]
    return attempts
