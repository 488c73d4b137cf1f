"""Choose each new sheet's problems so that copying from any other sheet earns as little as it can."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from svmlib.exercises.problems.notation import typed
from svmlib.exercises.problems.problem import Part, Problem

MOST_DRAWS = 300  # for one problem
DRAWS_SHARED = 200  # the larger a class, the less one more draw can help, and the longer it takes
DRAWS_IN_ALL = 450  # for one problem over a whole class, so that its first sheets do not take long
SPARES = 4  # drawing is slow, so the best of those passed over are offered to the next sheets
MOST_OFFERS = 9  # of one spare

Answers = list[tuple[str, int]]  # each part's answer as it is typed, and its marks


@dataclass(frozen=True)
class Draw:
    """A problem, with its seed and the parts that are set."""

    seed: str
    problem: Problem
    parts: list[Part]


Stream = Iterator[Draw]  # problems to choose from


@dataclass
class Option:
    draw: Draw
    answers: Answers
    offers: int = 0


class Variety:
    """The answers that have been set, by the problem's number. `sheets` is how many there will be."""

    def __init__(self, sheets: int) -> None:
        self._even_share = DRAWS_IN_ALL // max(sheets, 1)
        self._holders: dict[tuple[int, int, str], list[str]] = defaultdict(list)
        self._wholes: dict[int, Counter[str]] = defaultdict(Counter)
        self._spares: dict[int, list[Option]] = defaultdict(list)

    def note(self, who: str, number: int, answers: Answers) -> None:
        self._wholes[number][str(answers)] += 1
        for index, (answer, _) in enumerate(answers):
            self._holders[number, index, answer].append(who)

    def choose(self, who: str, candidates: dict[int, Stream], thorough: bool) -> list[Draw]:
        """One problem from each stream of candidates. To be `thorough` takes too long for a large class."""
        chosen, shared = [], Counter[str]()  # for each other holder, the marks that copying them would earn
        for number, stream in candidates.items():
            best, *rest = self._ranked(number, stream, shared, thorough)
            for option in rest:
                option.offers += 1
            self._spares[number] = [option for option in rest if option.offers < MOST_OFFERS][:SPARES]
            shared.update(self._shared(number, best.answers))
            self.note(who, number, best.answers)
            chosen.append(best.draw)
        return chosen

    def _ranked(self, number: int, stream: Stream, shared: Counter[str], thorough: bool) -> list[Option]:
        """The spares and some new problems, with the best first."""
        options = self._spares[number]
        costs = [self._cost(number, option.answers, shared) for option in options]
        useful = DRAWS_SHARED // (1 + self._wholes[number].total())
        fair_share = max(1, min(useful, self._even_share))
        for draws, draw in enumerate(islice(stream, MOST_DRAWS), 1):
            options.append(Option(draw, [(typed(part.answer), part.marks) for part in draw.parts]))
            costs.append(self._cost(number, options[-1].answers, shared))
            repeats, overlap = min(costs)
            enough = len(options) > SPARES and draws >= fair_share * (10 if repeats else 1)
            if not overlap or (enough and not thorough):
                break
        return [options[k] for k in sorted(range(len(options)), key=costs.__getitem__)]

    def _cost(self, number: int, answers: Answers, shared: Counter[str]) -> tuple[int, int]:
        """How many sheets have all these answers, and how much they would add to what copying earns."""
        more = self._shared(number, answers)
        # The cube makes one large overlap count for more than many small ones.
        overlap = sum((shared[other] + marks) ** 3 - shared[other] ** 3 for other, marks in more.items())
        return self._wholes[number][str(answers)], overlap

    def _shared(self, number: int, answers: Answers) -> Counter[str]:
        shared = Counter[str]()
        for index, (answer, marks) in enumerate(answers):
            for other in self._holders[number, index, answer]:
                shared[other] += marks
        return shared
