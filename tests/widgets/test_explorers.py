"""What every explorer promises. What a chapter claims of one is tested in its own folder."""

import gc
import io
import subprocess
import sys
from contextlib import nullcontext
from dataclasses import replace
from html import unescape
from itertools import product
from unittest.mock import Mock

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.lines import Line2D
from PIL import Image

from svmlib import Refusal, datasets, fit, widgets
from svmlib.plots import style
from svmlib.smo import smo
from svmlib.widgets.controls import as_number, as_text, checked, log_slider
from svmlib.widgets.refit import first_zero
from svmlib.widgets.uniqueness import alpha_is_unique

BLACKBOARD = np.array([(1, 1), (2, 3), (3, 5), (4, 1), (5, 4), (6, 2)]), [-1, -1, -1, 1, 1, 1]
OF_POINTS = [
    "playground",
    "beat_the_solver",
    "forces",
    "climb_the_dual",
    "slack_budget",
    "three_views",
    "lift",
    "inside_the_kernel",
    "tune_it",
    "weigh_the_classes",
    "step_the_solver",
    "race_the_perceptron",
    "random_features",
]


def extremes(control):
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [10.0**control.min, 10.0**control.max]
    return getattr(control, "options", None) or [
        getattr(control, "min", False),
        getattr(control, "max", True),
    ]


def assert_drawn(explorer):
    assert explorer.error is None, explorer.values
    assert np.asarray(Image.open(io.BytesIO(explorer.frame))).std() > 5
    assert explorer.readout.values or explorer.readout.sentence
    assert "nan" not in explorer.screen.readout.replace("malignant", "")


def assert_markers_are_inside_their_panels(explorer):
    for mark in explorer.stage.moving():
        if isinstance(mark, Line2D) and mark.get_marker() != "None":
            pixels = mark.axes.transData.transform(mark.get_xydata())
            assert all(mark.axes.bbox.padded(0.01).contains(*pixel) for pixel in pixels), explorer.values


def frames_at_the_extremes(explorer, most=None):
    frames, seen = set(), set()
    settings = list(product(*map(extremes, explorer.controls.values())))
    for setting in settings if most is None else settings[:: len(settings) // most + 1] + settings[-1:]:
        values = dict(zip(explorer.controls, setting))
        used = tuple((k, v) for k, v in values.items() if k not in explorer.unused(values))
        if used not in seen:
            seen.add(used)
            explorer.set(**values)
            assert_drawn(explorer)
            assert_markers_are_inside_their_panels(explorer)
            frames.add(explorer.frame)
    return frames


@pytest.mark.parametrize("name", widgets.__all__)
def test_every_explorer_draws_its_extremes_resets_saves_and_frees_its_widgets(name):
    registry = ipywidgets.widgets.widget._instances
    before = len(registry)
    explorer = getattr(widgets, name)()
    opening, marks = explorer.readout.html(), len(explorer.stage.picture.findobj())
    assert len(frames_at_the_extremes(explorer)) > 1
    explorer.set(**{k: v for k, v in explorer.opening.items() if k == "data"})
    explorer.reset()
    assert explorer.values == explorer.opening and explorer.readout.html() == opening
    assert len(explorer.stage.picture.findobj()) == marks
    frame, saved = explorer.frame, io.BytesIO()
    explorer.savefig(saved, format="svg")
    assert b"<path" in saved.getvalue() and b"<image" not in saved.getvalue()
    explorer.refresh()
    assert explorer.frame == frame
    explorer.close()
    assert len(registry) == before


def test_frames_leave_nothing_behind():
    explorer, counts = widgets.playground(), []
    for _ in range(2):
        for _ in range(20):
            explorer.refresh()
        gc.collect()
        counts.append(len(gc.get_objects()))
    assert counts[1] - counts[0] < 20


@pytest.mark.parametrize("name", OF_POINTS)
def test_every_explorer_of_points_takes_ones_own(name):
    X = pd.DataFrame(BLACKBOARD[0] * 30.0 + [500, -200], columns=["mass", "$\\bad$"])
    explorer = getattr(widgets, name)(X, list("aaabbb"))
    marks = [mark for mark in explorer.stage.moving() if isinstance(mark, Line2D)]
    for marker, rows in ("o", X[:3]), ("^", X[3:]):
        drawn = [m.get_xydata() for m in marks if m.get_marker() == marker and m.axes.get_xlabel() == "mass"]
        assert any(places.shape == rows.shape and np.allclose(places, rows) for places in drawn)
    assert not explorer.readout.alert and len(frames_at_the_extremes(explorer, most=3)) > 1
    with pytest.raises(Refusal, match="both X and y"):
        getattr(widgets, name)(X)


def test_ones_own_example_gets_its_own_numbers():
    best = fit(*BLACKBOARD, C=np.inf)
    assert widgets.beat_the_solver(*BLACKBOARD).readout.values["largest possible"] == pytest.approx(
        5**0.5 / 2
    )
    climb = widgets.climb_the_dual(*BLACKBOARD)
    climb.set(**dict(zip(climb.controls, best.alpha[1:])))
    assert (climb.readout.values["dual"], climb.readout.values["primal"]) == pytest.approx((0.4, 0.4))
    climb.set(alpha2=0.4)
    assert "not dual feasible" in climb.readout.sentence
    budget = widgets.slack_budget(*BLACKBOARD)
    budget.set(B=0)
    assert budget.readout.values["geometric margin"] == pytest.approx(best.margin, rel=1e-4)
    x = np.arange(6.0)
    tube = widgets.the_tube(100 * x, 1000 * x**2)
    assert np.array_equal(tube.points.data[0], np.c_[100 * x, 1000 * x**2])
    frames_at_the_extremes(tube, most=3)
    with pytest.raises(Refusal, match="linearly separable"):
        widgets.beat_the_solver(*datasets.overlapping())


def test_savefig_writes_the_present_state(tmp_path):
    explorer = widgets.playground(*BLACKBOARD, kernel="linear")
    explorer.savefig(tmp_path / "lecture")
    assert (tmp_path / "lecture.pdf").read_bytes().startswith(b"%PDF")
    explorer.savefig(tmp_path / "before.svg")
    explorer.points.add([1, 4], -1)
    explorer.refresh()
    explorer.screen._handle_custom_msg({"events": [], "density": 2}, [])  # as when it moves to a slide
    explorer.savefig(tmp_path / "after.svg")
    before, after = ((tmp_path / f"{name}.svg").read_text("utf-8") for name in ("before", "after"))
    assert after.count("fill: #0072b2") == before.count("fill: #0072b2") + 1


def test_the_first_picture_needs_none_of_the_slow_imports():
    code = """
import sys
from svmlib import datasets, fit, plots, widgets
widgets.playground().stage.picture.still()
plots.show(fit(*datasets.moons())).still()
for name in set(widgets.__all__) - {"tune_it", "weigh_the_classes"}:  # these two need scikit-learn
    getattr(widgets, name)()
assert not {"sklearn", "pandas", "scipy.optimize", "scipy.spatial", "matplotlib.pyplot"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


ARRANGEMENTS = {
    "no points": ([], [], "no points"),
    "one point": ([[0, 0]], [1], "one class"),
    "one class": ([[0, 0], [1, 1]], [-1, -1], "one class"),
    "coincident rivals": ([[0, 0], [0, 0]], [-1, 1], "coincide|no hard margin"),
    "duplicates": ([[0, 0], [0, 0], [1, 0], [1, 0]], [-1, -1, 1, 1], "Other choices|coincide"),
    "collinear": ([[-2, 0], [-1, 0], [0, 0], [0.5, 0], [2, 0]], [-1, -1, -1, -1, 1], ""),
    "interleaved": ([[-1, 0], [0, 0], [1, 0]], [1, -1, 1], ""),
    "all but touching": ([[0, 0], [1e-9, 0]], [-1, 1], ""),
}


@pytest.mark.parametrize("name", ["playground", "forces", "the_tube"])
def test_awkward_points_get_a_sentence(name):
    explorer = getattr(widgets, name)()
    for X, y, words in ARRANGEMENTS.values():
        explorer.points.replace(np.reshape(X, (-1, 2)).astype(float), np.array(y))
        for kernel in getattr(explorer.controls.get("kernel"), "options", [None]):
            explorer.set(**{"kernel": kernel} if kernel else {})
            assert_drawn(explorer)
            if name != "the_tube" or not y:
                assert any(word in explorer.readout.sentence for word in words.split("|"))


@pytest.mark.parametrize("y", [[], [-1, -1], ["a", "a"]])
def test_the_playground_opens_on_no_points_or_one_class(y):
    explorer = widgets.playground(np.eye(2)[: len(y)].tolist(), y)
    assert_drawn(explorer)
    assert ("one class" if y else "no points") in explorer.readout.sentence


def test_a_fit_past_float64_is_explained():
    X, y = datasets.overlapping()
    explorer = widgets.playground(1e4 * X, y, kernel="poly", degree=8, C=1e4)
    explorer.set(standardise=False)
    assert_drawn(explorer)
    assert "float64" in explorer.readout.sentence


@pytest.mark.parametrize(
    "X, settings, standardised",
    [
        (BLACKBOARD[0], dict(kernel="linear", C=np.inf), False),
        (BLACKBOARD[0] * [1, 500], dict(kernel="linear", C=np.inf), False),
        (BLACKBOARD[0] * 10 + 100, dict(kernel="linear"), False),
        (BLACKBOARD[0], dict(kernel="poly"), False),
        (BLACKBOARD[0], {}, False),
        (BLACKBOARD[0] * 100, dict(gamma=1e-4), False),
        (BLACKBOARD[0] * 100, {}, True),
        (BLACKBOARD[0] * 100, dict(standardise=False), False),
        (BLACKBOARD[0] / 1000, dict(kernel="linear"), True),
        (BLACKBOARD[0], dict(standardise=True), True),
    ],
)
def test_features_are_standardised_only_where_needed_and_it_is_said(X, settings, standardised):
    explorer = widgets.playground(X, BLACKBOARD[1], **settings)
    assert explorer.values["standardise"] == standardised == ("standardised" in explorer.readout.sentence)


def test_the_playground_agrees_with_the_blackboard():
    shown = widgets.playground(*BLACKBOARD, kernel="linear", C=np.inf).readout.values
    assert (shown["geometric margin"], shown["support vectors"]) == (pytest.approx(5**0.5 / 2), 2)


@pytest.mark.parametrize("value, ends", [(3, [0.3, 3]), (5, [0.3, 30]), (0.01, [0.003, 3])])
def test_a_logarithmic_slider_widens_only_to_hold_its_value(value, ends):
    control = log_slider("C", value, 0.3, 3)
    assert [control.value, *extremes(control)] == pytest.approx([value, *ends])


def test_a_value_that_a_control_cannot_hold_is_refused_and_nothing_moves():
    explorer = widgets.playground()
    faults = {"C": 1e6, "gamma": np.nan, "degree": 2.5, "kernel": "cubic", "c": 1}
    for name, value in faults.items():
        with pytest.raises(Refusal, match=f"not '?{value}|no control"):
            explorer.set(**{"data": "xor", name: value})
    assert explorer.values == explorer.opening


@pytest.mark.parametrize(
    "text, number",
    {"1,000": 1000, "1,5": 1.5, "0,001": 0.001, " 1 000 ": 1000, "−1/4": -0.25, "1e-6": 1e-6}.items(),
)
def test_numbers_are_read_as_people_type_them_and_shown_so_that_they_read_back(text, number):
    assert as_number(text) == number == as_number(as_text(number))


def box_of(explorer, name):
    rows = [getattr(row, "children", [None]) for row in explorer.children[0].children]
    return next(row[1] for row in rows if row[0] is explorer.controls[name])


@pytest.mark.parametrize(
    "name, control, typed, shown",
    [
        ("race_the_perceptron", "gap", "0.5", "0.5012"),
        ("playground", "degree", "4,7", "5"),
        ("playground", "C", "3", "3"),
    ],
)
def test_a_typed_number_goes_to_the_nearest_value_that_can_be_drawn(name, control, typed, shown):
    explorer = getattr(widgets, name)()
    box = box_of(explorer, control)
    box.value = typed
    assert (
        box.value == as_text(explorer.values[control]) == shown and "must be" not in explorer.screen.readout
    )


@pytest.mark.parametrize("whole_steps", [False, True])
def test_a_slider_takes_back_every_number_that_it_shows(whole_steps):
    control = log_slider("gap", 0.5, 10**-1.5, 10**0.5, whole_steps=whole_steps)
    for value in np.logspace(-1.5, 0.5, 21):
        assert checked(control, as_number(as_text(value))) == pytest.approx(value, rel=1e-3)


def test_ages_and_incomes_fill_the_picture_or_are_refused():
    X, y = datasets.overlapping()
    X = X * [10, 20_000] + [45, 70_000]
    for explorer in widgets.three_views(X, y), widgets.slack_budget(X, y):
        assert_drawn(explorer)
        ax = explorer.stage.picture.axes[0]
        assert (np.ptp(ax.transData.transform(X), axis=0) > ax.bbox.size / 2).all()
        (slack,) = (line for line in ax.lines if line.get_color() == style.PURPLE)
        assert all(ax.viewLim.contains(*end) for end in slack.get_xydata()[1::3])
    for to_scale in widgets.beat_the_solver, widgets.forces, widgets.climb_the_dual, widgets.lift:
        with pytest.raises(Refusal, match="Standardise X"):
            to_scale(BLACKBOARD[0] * [10, 20_000], BLACKBOARD[1])


@pytest.mark.parametrize("typed", ["0", "8,5", "1e3", "nan", "two"])
def test_a_refused_number_is_quoted_as_typed_beside_the_figures_own_sentence(typed):
    explorer = widgets.playground(kernel="poly")
    explorer.readout = replace(explorer.readout, sentence="The figure says this.")
    box = box_of(explorer, "degree")
    opening, box.value = box.value, typed
    shown = unescape(explorer.screen.readout)
    assert f"not {typed}. " in shown or f"'{typed}' is not a number" in shown
    assert f"still {opening}. The figure says this." in shown and box.value == opening
    box.value = f"{opening}.0"
    assert explorer.screen.readout == explorer.readout.html()


def test_the_playground_shows_only_the_kernels_controls_and_the_models_numbers():
    X, y = datasets.moons()
    explorer = widgets.playground(X, y)
    for kernel, shown in {"linear": [], "poly": ["degree"], "rbf": ["gamma"]}.items():
        explorer.controls["kernel"].value = kernel
        assert [k for k in ("gamma", "degree") if explorer.controls[k].layout.display != "none"] == shown
    explorer.set(kernel="linear", C=3)
    model, shown = fit(X, y, C=3), explorer.readout.values
    assert (shown["free SVs"], shown["bounded SVs"]) == (len(model.free), len(model.bounded))
    assert shown["geometric margin"] == pytest.approx(model.margin)
    assert shown["training error"] == f"{np.mean(model.predict(X) != y):.1%}"


def test_the_playground_takes_any_scale_and_keeps_labels_as_text():
    X, y = datasets.moons()
    table = pd.DataFrame(X * [1e5, 1e-3] + [1e6, 0], columns=["$\\bad$", "<b>"])
    explorer = widgets.playground(table, np.where(y > 0, "_$\\bad$", "<i>"))
    assert_drawn(explorer)
    assert explorer.values["standardise"] and float(explorer.readout.values["training error"][:-1]) < 10
    assert explorer.stage.picture.legends[0].get_texts()[1].get_text().startswith("_$\\bad$")


@pytest.mark.parametrize(
    "arguments, words",
    [
        (dict(X=np.eye(3), y=[0, 1, 1]), "two features"),
        (dict(X=np.eye(2)), "both X and y"),
        (dict(X=np.eye(3)[:, :2], y=[0, 1, 2]), "3 different labels"),
        (dict(X=np.eye(2), y=[1]), "2 values"),
        (dict(X=np.zeros((6000, 2)), y=np.arange(6000) % 2), "5,000"),
        (dict(kernel="cubic"), "'linear'"),
        (dict(data="nonesuch"), "'moons'"),
        (dict(C=0), "positive"),
        (dict(controls=["c"]), "no control"),
    ],
)
def test_the_playground_refuses_bad_arguments(arguments, words):
    with pytest.raises(ValueError, match=words):
        widgets.playground(**arguments)


@pytest.mark.parametrize(
    "error, words", [(KeyError("<b>"), "&lt;b&gt;"), (KeyboardInterrupt(), "interrupted")]
)
def test_after_an_error_or_an_interrupt_the_old_model_is_not_left_on_show(error, words):
    explorer = widgets.playground()
    draw, frame = explorer.draw, explorer.frame
    explorer.draw = Mock(side_effect=error)
    with nullcontext() if isinstance(error, Exception) else pytest.raises(KeyboardInterrupt):
        explorer.set(C=10)
    assert words in explorer.screen.readout and not explorer.readout.values and explorer.frame != frame
    assert [mark.get_marker() for mark in explorer.stage.moving()] == ["o", "^"]
    explorer.draw = draw
    explorer.reset()
    assert explorer.error is None and explorer.frame == frame


def divides(K, y, C):
    return len(y) / 0


@pytest.mark.parametrize(
    "solver, words",
    [
        (divides, "ZeroDivisionError at the line “return len(y) / 0”"),
        (lambda K, y, C: ..., "not written yet"),
        (lambda K, y, C: None, "returned nothing"),
        (lambda K, y, C: [1, 2], "needs 6 values"),
        (lambda K, y, C: np.zeros(6), "stopped short"),
    ],
)
def test_a_faulty_solver_is_named_with_its_fault(solver, words):
    readout = widgets.playground(*BLACKBOARD, solver=solver).readout
    assert readout.values["solver"].startswith("your") and readout.alert and words in readout.sentence


def test_the_playground_says_when_its_solver_has_been_defined_again():
    notebook = {"smo": smo}
    exec("def my_smo(K, y, C): return smo(K, y, C)", notebook)
    explorer = widgets.playground(*BLACKBOARD, solver=notebook["my_smo"])
    assert explorer.readout.values["solver"] == "your my_smo" and not explorer.readout.alert
    exec("def my_smo(K, y, C): return ...", notebook)
    explorer.set(C=2)
    assert "Run this cell again" in explorer.readout.sentence


@pytest.mark.parametrize(
    "X, y, unique",
    [
        (*datasets.running_example(), True),
        ([[0, 0], [2, 0], [2, 1]], [-1, 1, 1], True),
        ([[0, 0], [2, 0], [2, 1], [2, 2]], [-1, 1, 1, 1], True),
        ([[0, 0], [2, 0], [2, 1], [2, -1]], [-1, 1, 1, 1], False),
        ([[1, 1], [-1, 1], [-1, -1], [1, -1]], [1, -1, -1, 1], False),
    ],
)
def test_uniqueness_of_alpha(X, y, unique):
    assert alpha_is_unique(fit(X, y, C=np.inf)) == unique


def test_the_budgets_path_is_as_long_for_the_courses_points_as_a_linear_program_asks():
    own = widgets.slack_budget(*datasets.overlapping())
    assert own.stage.picture.axes[1].get_xlim() == widgets.slack_budget().stage.picture.axes[1].get_xlim()


@pytest.mark.parametrize(("level", "zero"), [(3, 0), (2, 0), (1.25, 0.75), (1, 1), (0.3, 2.7), (0, 3)])
def test_the_first_zero_of_a_function_with_a_flat_part(level, zero):
    found = first_zero(lambda x: np.interp(x, range(4), [2, 1, 1, 0]) - level, np.linspace(0, 3, 7))
    assert found == pytest.approx(zero)
