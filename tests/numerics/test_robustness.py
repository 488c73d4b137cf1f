"""A quick share of the awkward problems in awkward.py."""

from dataclasses import replace

import numpy as np
import pytest

from svmlib import RBF, Linear, NotSeparableError
from tests.helpers.awkward import Case, check_model, check_refusal, least_S, trial

# Each of these needs one safeguard: tidying, cancelling α against α*, escaping a cycle, keeping Σβ = 0
# when K spans 29 powers of ten, or a polynomial's digits far from the origin.
TRICKY = [51, 129, 1140, 1148, 1956, 3174, 3881, 5227, 5832, 8603]
# These need a last release of wrong pins, a multiplier moved by its last digits, or a unit for tied targets.
TRICKY += [3649, 1377, 2704]
# These regressions are refused, and only weak duality shows that their S is past the limit.
TRICKY += [4418, 4744, 7748]
TRICKY += [8361, 15102]  # a trace of α* beside an α at its bound


@pytest.mark.parametrize("numbers", [range(100), range(100, 200), range(200, 300), TRICKY], ids=str)
def test_right_or_a_refusal(numbers):
    verdicts = [(number, outcome[0]) for number in numbers for outcome in trial(number)]
    assert [verdict for verdict in verdicts if verdict[1].startswith("FAULT")] == []


def test_right_or_a_refusal_up_to_the_limit_on_rows():
    quick = [0, 1, 5, 11, 17, 33, 42, 69, 75, 93]  # these have the linear kernel
    verdicts = [outcome[0] for number in quick for outcome in trial(number, (20_000, 50_000), warm=False)]
    assert [verdict for verdict in verdicts if verdict.startswith("FAULT")] == []


@pytest.mark.parametrize("kernel", [Linear(), RBF(0.3)], ids=str)
@pytest.mark.parametrize("C", [0.01, 1, 1e4])
def test_the_lower_bound_on_s_is_one(kernel, C):
    rng = np.random.default_rng(0)
    case = Case(rng.normal(size=(12, 2)), rng.normal(size=12), kernel, C, None, 0.1)
    _, _, S = check_model(case, case.fit())
    assert 0 < least_S(case) <= S


def test_the_recheck_notices_a_wrong_answer_and_a_wrong_refusal():
    case = Case(np.array([[0.0], [1], [3]]), np.array([-1.0, 1, 1]), Linear(), np.inf, None, None)
    assert check_model(case, case.fit())[0] == "solved"
    assert check_model(case, replace(case, C=1.999).fit())[0].startswith("FAULT")
    assert check_refusal(case, NotSeparableError()).startswith("FAULT")
