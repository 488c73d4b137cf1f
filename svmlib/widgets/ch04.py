"""The explorers of chapter 04, Soft margin."""

import numpy as np
from numpy.typing import ArrayLike

from svmlib import Model, Refusal, datasets, fit
from svmlib.plots import classifier, figure, graph, key, points, rings, slacks, style
from svmlib.plots.marks import curve, dots, horizontal, vertical
from svmlib.widgets.controls import ROUNDING, count, log_slider, round_step, slider
from svmlib.widgets.explorer import Explorer, Readout
from svmlib.widgets.pointer import pick_a_point
from svmlib.widgets.refit import Refit, first_zero, misclassified, remarks, support_counts
from svmlib.widgets.sample import MAX_FOR_MANY_FITS, sample, unit_of

__all__ = ["slack_budget", "three_views"]

REACHED = 1e-7  # a total slack this near to its target has met it
DECADES = 4  # of C; within these, the course's points reach their least total slack


def _path(X: np.ndarray, y: np.ndarray, decades: int = DECADES) -> tuple[np.ndarray, list[Model]]:
    """Penalties that rise from 0.01, for points of the unit scale, and a model for each."""
    penalties = np.logspace(-2, decades - 2, 161) / unit_of(X) ** 2
    models = [fit(X, y, C=penalties[0])]
    for C in penalties[1:]:
        models.append(fit(X, y, C=C, warm_start=models[-1]))
    return penalties, models


def _decades_to_least_slack(X: np.ndarray, y: np.ndarray) -> int:
    """How long the path must be for the total slack to stop falling. Its least value is a linear program."""
    from scipy.optimize import linprog  # slow to import

    Z = np.c_[(X - X.mean(axis=0)) / unit_of(X), np.ones(len(y))]
    costs, bounds = [0] * 3 + [1] * len(y), [(None, None)] * 3 + [(0, None)] * len(y)
    least = linprog(costs, -np.c_[y[:, None] * Z, np.eye(len(y))], -np.ones(len(y)), bounds=bounds).fun
    for decades in range(DECADES, 12):
        if fit(Z[:, :2], y, C=10.0 ** (decades - 2)).slack.sum() <= least + 1e-4:
            return decades
    raise Refusal("One feature's range dwarfs the other's, or two points all but touch. Standardise X first.")


def slack_budget(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Set the budget B, and see the widest band within it and the penalty C that gives the same band."""
    given = sample(X, y, datasets.overlapping, MAX_FOR_MANY_FITS)
    X, y = given.X, given.y
    penalties, path = _path(X, y, _decades_to_least_slack(X, y) if given.own else DECADES)
    spent = np.array([model.slack.sum() for model in path])
    step = round_step(spent[0] / 60)
    top = step * max(np.floor(spent[0] / step), np.ceil(spent[-1] / step))
    opening = step * np.ceil((0.8 * spent[-1] + 0.2 * top) / step - ROUNDING)
    alt = (
        "Left: the widest band within a slack budget. Right: total slack falls as C rises, "
        "and then stops falling."
    )
    picture, (ax, chart) = figure(alt, 2)
    given.plane(ax, equal=not given.lopsided)
    graph(
        chart,
        "penalty C",
        "total slack Σξ",
        xscale="log",
        xlim=penalties[[0, -1]],
        ylim=(0, 1.05 * max(spent[0], top)),
    )
    curve(chart, penalties, spent, **style.SLACK)
    key(picture, given.class_key | style.SOFT_RINGS | {"slack": style.SLACK, "budget B": style.BEST})

    def draw(B: float) -> Readout:
        horizontal(chart, B, **style.BEST)
        if B + REACHED < spent[-1]:
            points(ax, X, y)
            return Readout(
                {"least possible Σξ": spent[-1]},
                "No line keeps within this budget: the problem is infeasible.",
            )
        k, C = int(np.argmax(spent <= B + REACHED)), penalties[0]

        def excess(C: float) -> float:
            return fit(X, y, C=C, warm_start=path[k]).slack.sum() - B - REACHED

        if k:
            C = first_zero(excess, np.linspace(penalties[k - 1], penalties[k], 2**8))
        model = fit(X, y, C=C, warm_start=path[k])
        classifier(ax, model)
        slacks(ax, model)
        dots(chart, [C, model.slack.sum()], **style.CURSOR)
        values = {"Σξ": model.slack.sum(), "same band as C =": C, "geometric margin": model.margin}
        return Readout(values | {"misclassified": misclassified(model).sum()}, remarks(model))

    return Explorer(picture, draw, {"B": slider("budget B", opening, 0, top, step)})


def three_views(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """C moves the band with its slacks, the points on the hinge loss, and one point's multiplier."""
    given = sample(X, y, datasets.overlapping, MAX_FOR_MANY_FITS)
    X, y = given.X, given.y
    penalties, path = _path(X, y)
    shares = np.array([model.alpha / model.C for model in path])
    margins = np.array([y * model.scores for model in path])
    low, high = min(margins.min(), -1) - 0.4, max(margins.max(), 2) + 0.4
    alt = "One model three ways: its band and slacks, its points on the hinge loss, and one α/C as C varies."
    picture, (ax, loss, paths) = figure(alt, 3, size=(8.6, 3.4), width_ratios=[4, 3, 3])
    given.plane(ax, "The band", equal=not given.lopsided)
    graph(loss, "y f(x)", "ξ", "The hinge loss", xlim=(low, high), ylim=(-0.08 * (1 - low), 1 - low))
    curve(loss, [low, 1, high], [1 - low, 0, 0], **style.SLACK)
    graph(
        paths,
        "C",
        "α / C",
        "The picked point's α",
        xscale="log",
        xlim=penalties[[0, -1]] * [0.7, 1.4],
        ylim=(-0.08, 1.08),
    )
    for share in shares.T:
        curve(paths, penalties, share, color=style.PALE, lw=0.6, alpha=0.6)
    key(picture, given.class_key | style.SOFT_RINGS | {"slack": style.SLACK, "picked point": style.CURSOR})
    refit = Refit(ax)

    def draw(C: float, point: int) -> Readout:
        model, i = refit(X, y, C=C), point - 1
        classifier(ax, model)
        slacks(ax, model)
        vertical(paths, C, lw=1.2)
        on_hinge = np.c_[y * model.scores, model.slack]
        points(loss, on_hinge, y)
        rings(loss, on_hinge, model)
        curve(paths, penalties, shares[:, i], color=style.ORANGE if y[i] > 0 else style.BLUE, lw=3)
        for panel, at in (ax, X[i]), (loss, on_hinge[i]), (paths, [C, model.alpha[i] / C]):
            dots(panel, at, **style.CURSOR)
        values = {"geometric margin": model.margin, "Σξ": model.slack.sum(), **support_counts(model)}
        values |= {"picked point's α/C": model.alpha[i] / C, "its y f(x)": on_hinge[i, 0]}
        return Readout(values, remarks(model))

    # Open on a point whose α/C falls steadily from 1 to 0: it is of each of the three kinds in turn.
    steady = (np.diff(shares, axis=0) <= 0).all(axis=0) & (shares[-1] == 0)
    opening = np.argmax(steady * shares.sum(axis=0))
    controls = {
        "C": log_slider("C", 10 * penalties[0], penalties[0], penalties[-1]),
        "point": count("point", int(opening) + 1, 1, len(y)),
    }
    return Explorer(picture, draw, controls, pick=pick_a_point(ax, X))
