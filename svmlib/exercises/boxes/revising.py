"""The pages of revision: the opening page, the diagnostic, the drill and the timed paper."""

import random
import time
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from ipywidgets import Text

from svmlib.exercises.boxes.cards import ConceptCard, ProblemCard, Ticks, marks
from svmlib.exercises.boxes.panel import Markdown, Panel, Remark, buttons
from svmlib.exercises.boxes.practising import Attempt
from svmlib.exercises.questions import Questions
from svmlib.exercises.revision import reports, rules
from svmlib.exercises.revision.bookmark import Bookmark, Script
from svmlib.exercises.revision.pool import Question, chapters_of, pool_of, recent, section, title
from svmlib.exercises.revision.results import Results

CORE = range(1, 6)  # the chapters that are ticked for a student who has no results yet
TICK_FIRST = "Tick a choice first, or say that you do not know."
UNSAVED = "This folder cannot be written to, so your results will last only until the kernel stops."


class Revision(Panel):
    """The opening page, and what the other pages share. `pool` holds the chosen chapters' questions."""

    def __init__(
        self, course: Questions, results: Results, chosen: Collection[int] | None, chance: random.Random
    ) -> None:
        super().__init__()
        self.course, self.results, self.chance = course, results, chance
        self.bookmark = Bookmark(results.path.parent)
        self.everything = pool_of(course)
        self.chapters = chapters_of(self.everything)
        answers = results.answers()
        tried = [chapter for chapter in self.chapters if recent(chapter, self.everything, answers)]
        self.chosen = chosen or self.bookmark.chapters or tried or CORE
        self.home()

    @property
    def pool(self) -> list[Question]:
        return self.questions_in(self.chosen)

    def questions_in(self, chapters: Collection[int]) -> list[Question]:
        return [question for question in self.everything if question.chapter in chapters]

    def home(self) -> None:
        titles = [title(chapter, self.everything) for chapter in self.chapters]
        ticked = [k for k, chapter in enumerate(self.chapters, 1) if chapter in self.chosen]
        ticks, remark = Ticks(titles, several=True, ticked=ticked).add_class("svm-columns"), Remark()
        remark.say(UNSAVED if self.results.unsaved else "")

        def start(activity: type) -> None:
            self.chosen = [self.chapters[k - 1] for k in ticks.ticked]
            if not self.pool:
                return remark.say("Tick at least one chapter.")
            self.bookmark.load()  # another notebook may have begun a paper since
            self.bookmark.chapters = sorted(self.chosen)
            activity(self)
            self.bookmark.save()

        activities = {"Diagnostic": Diagnosing, "Drill": Drilling, "Timed paper": Sitting}
        script = self.bookmark.script
        waiting = f" Paper {script.number} is unfinished: choose **Timed paper** to go on." if script else ""
        self.turn_to(
            Markdown(f"**Choose what to do.** It will cover the chapters that are ticked below.{waiting}"),
            buttons({label: partial(start, activity) for label, activity in activities.items()}),
            remark,
            ticks,
            Markdown(reports.standing(self.everything, self.results.answers())),
        )


class Diagnosing:
    """The reasons wait until the end, so that one question does not teach the next."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self.diagnostic = rules.Diagnostic.over(revision.pool, revision.results.answers(), revision.chance)
        self.review: list[str] = []
        self.ask()

    def ask(self) -> None:
        question = self.diagnostic.next()
        if not (question and question.concept):
            return self.report()
        heading = f"**Question {len(self.diagnostic.marked) + 1} of {self.diagnostic.length}**"
        card, remark = ConceptCard(question.concept, heading, self.revision.chance), Remark()
        actions = {
            "Answer": lambda: (
                self.mark(question, card, card.right) if card.ticked else remark.say(TICK_FIRST)
            ),
            "I do not know": lambda: self.mark(question, card, False),
            "Stop": self.report,
        }
        self.revision.turn_to(card, remark, buttons(actions))

    def mark(self, question: Question, card: ConceptCard, right: bool) -> None:
        self.diagnostic.mark(question, right)
        self.revision.results.record(question.key, right)
        if not right:
            summary = f"<summary>Question {len(self.diagnostic.marked)}: {section(card.concept)}</summary>"
            self.review.append(
                f"<details>{summary}\n\n{card.concept.text}\n\n{card.explanation()}\n\n</details>"
            )
        self.ask()

    def report(self) -> None:
        if not self.diagnostic.marked:
            return self.revision.home()
        actions = {
            "Start the drill": lambda: Drilling(self.revision),
            "Back to the start": self.revision.home,
        }
        self.revision.turn_to(
            Markdown(reports.findings(self.diagnostic, self.revision.everything)),
            buttons(actions, enter=False),
            Markdown("\n".join(["**The questions that you missed**\n", *self.review]) if self.review else ""),
        )


class Drilling:
    """A problem is shown without its title, which would name the method."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        self.skipped: set[Question] = set()
        self.marks: list[bool] = []
        self.ask()

    def ask(self) -> None:
        revision = self.revision
        question = rules.next_in_drill(
            revision.pool, revision.results.answers(), revision.chance, self.skipped
        )
        self.skipped.add(question)  # until it is answered
        heading = (
            f"**Drill.** {sum(self.marks)} right of {len(self.marks)} so far." if self.marks else "**Drill**"
        )
        if question.concept:
            self.ask_concept(question, ConceptCard(question.concept, heading, revision.chance))
        else:
            problem = revision.course.draw(question.name, revision.chance.randrange(10**9))
            onward = {"Next": self.ask, "Stop": revision.home}
            revision.turn_to(
                *Attempt(ProblemCard(problem, heading), onward, partial(self.mark, question)).page
            )

    def ask_concept(self, question: Question, card: ConceptCard) -> None:
        def reveal() -> None:
            card.show_reasons()
            self.revision.turn_to(card, buttons({"Next": self.ask, "Stop": self.revision.home}))
            self.mark(question, card.right)  # last, since the browser edition is slow to write a file

        def give_up() -> None:
            for box in card.ticks.boxes:
                box.value = False
            reveal()

        remark = Remark()
        actions = {
            "Check": lambda: reveal() if card.ticked else remark.say(TICK_FIRST),
            "I do not know": give_up,
            "Stop": self.revision.home,
        }
        self.revision.turn_to(card, remark, buttons(actions))

    def mark(self, question: Question, right: bool) -> None:
        self.skipped.discard(question)
        self.marks.append(right)
        self.revision.results.record(question.key, right)


class Sitting:
    """A timed paper. Until it is handed in, the bookmark keeps its answers and the time that they took."""

    def __init__(self, revision: Revision) -> None:
        self.revision = revision
        if revision.bookmark.script:
            self.offer_unfinished(revision.bookmark.script)
        else:
            self.offer_fresh()

    def offer_unfinished(self, script: Script) -> None:
        actions = {
            "Go on with it": lambda: self.sit(script),
            "Back": self.revision.home,
            "Discard it": self.discard,
        }
        used = round(script.seconds_used / 60)
        self.revision.turn_to(
            Markdown(f"**Paper {script.number} is unfinished,** with your answers. Minutes used: {used}."),
            buttons(actions),
        )

    def discard(self) -> None:
        self.keep(None)
        self.offer_fresh()

    def offer_fresh(self) -> None:
        revision, self.remark = self.revision, Remark()
        self.number = Text(str(revision.chance.randrange(1, 100_000)), description="The paper's number")
        self.number.continuous_update = False
        revision.turn_to(
            Markdown(
                "**A timed paper** usually takes an hour. Work on paper, and type your answers.\n\n"
                "This is the number of a fresh one. The same number and chapters give the same paper again."
            ),
            self.number,
            self.remark,
            buttons({"Start the clock": self.start, "Back": revision.home}),
        )

    def start(self) -> None:
        if not (number := self.number.value.strip()).isdecimal() or len(number) > 9:
            return self.remark.say("Give a whole number of up to nine digits, such as 7.")
        self.sit(Script(int(number), sorted(self.revision.chosen)))

    def sit(self, script: Script) -> None:
        revision, self.script = self.revision, script
        self.cards = dict(self.cards_of(script))
        for question, card in self.cards.items():
            for name, box in card.inputs().items():
                name = f"{question.key} {name}"
                box.value = script.entries.get(name, box.value)
                box.observe(partial(self.enter, name), "value")
        self.out_of = sum(card.out_of for card in self.cards.values())
        self.minutes = rules.MINUTES_A_MARK * self.out_of
        self.started = time.time() - script.seconds_used
        revision.keeper.deadline = self.started + 60 * self.minutes
        self.remark = Remark()
        self.warned_of_blanks = False
        rubric = f"Time allowed: {self.minutes} minutes. Total: {marks(self.out_of)}."
        revision.turn_to(
            Markdown(f"**Paper {script.number}.** {rubric}"),
            *self.cards.values(),
            self.remark,
            buttons({"Hand in": self.hand_in, "Finish it later": self.put_aside}, enter=False),
        )
        self.keep(script)

    def enter(self, name: str, change: Any) -> None:
        if not change.owner.disabled:  # a late message must not bring back a paper that was handed in
            self.script.entries[name] = change.new
            self.keep(self.script)

    def keep(self, script: Script | None) -> None:
        if script:
            script.seconds_used = time.time() - self.started
        self.revision.bookmark.script = script
        self.revision.bookmark.save()

    def put_aside(self) -> None:
        self.keep(self.script)
        self.revision.keeper.deadline = 0
        self.revision.home()

    def cards_of(self, script: Script) -> Iterator[tuple[Question, ConceptCard | ProblemCard]]:
        pool = self.revision.questions_in(script.chapters)
        paper = rules.paper(self.revision.course, pool, script.number)
        chance = random.Random(script.number)
        for k, (question, problem) in enumerate(paper.items(), 1):
            if problem:
                yield question, ProblemCard(problem, f"**Question {k}**", for_marks=True)
            elif question.concept:
                yield question, ConceptCard(question.concept, f"**Question {k}** [1 mark]", chance)

    def blank_questions(self) -> list[str]:
        cards = enumerate(self.cards.values(), 1)
        return [f"Q{k}" for k, card in cards if not any(box.value for box in card.inputs().values())]

    def hand_in(self) -> None:
        cards = enumerate(self.cards.values(), 1)
        if unreadable := [
            str(k) for k, card in cards if isinstance(card, ProblemCard) and not card.read()[1]
        ]:
            where = f"question{'s' * (len(unreadable) > 1)} {', '.join(unreadable)}"
            return self.remark.say(f"Mend or clear what cannot be read, in {where}.")
        if (blanks := self.blank_questions()) and not self.warned_of_blanks:
            self.warned_of_blanks = True
            return self.remark.say(f"Not answered: {', '.join(blanks)}. To finish anyway, hand in again.")
        earned = {card: self.mark(question, card) for question, card in self.cards.items()}
        for card in self.cards.values():
            for box in card.inputs().values():
                box.disabled = True
        self.keep(None)
        taken = round((time.time() - self.started) / 60)
        each = (f"**Q{k}**&nbsp;{mark}/{card.out_of}" for k, (card, mark) in enumerate(earned.items(), 1))
        result = Markdown(
            f"**You scored {sum(earned.values())} of {marks(self.out_of)},** "
            f"in {taken} of the {self.minutes} minutes.\n\n{', '.join(each)}.\n\n"
            "Only right answers have scored. The mark schemes below say what else your working earns."
        )
        self.revision.keeper.deadline = 0
        back = buttons({"Back to the start": self.revision.home}, enter=False)
        self.revision.turn_to(result, *self.cards.values(), back)

    def mark(self, question: Question, card: ConceptCard | ProblemCard) -> int:
        """Show the card's working, and return its marks. A question that was left blank is not recorded."""
        if isinstance(card, ConceptCard):
            attempted, earned = bool(card.ticked), int(card.right)
            card.show_reasons()
        else:
            verdicts = card.check()
            attempted = bool(verdicts)
            earned = sum(part.marks for part in card.problem.parts if verdicts.get(part.name))
            card.show_working()
        if attempted:
            self.revision.results.record(question.key, earned == card.out_of)
        return earned
