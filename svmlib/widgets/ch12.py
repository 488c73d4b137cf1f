"""The explorer of chapter 12, Other support vector machines."""

from contextlib import suppress
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from svmlib import Kernel, Model, Refusal, datasets, fit
from svmlib.plots import classifier, figure, graph, key, points, style
from svmlib.plots.marks import curve, dots, vertical
from svmlib.widgets.controls import choice, slider
from svmlib.widgets.explorer import Explorer, Readout
from svmlib.widgets.refit import first_zero, kernel_named, remarks
from svmlib.widgets.sample import MAX_FOR_MANY_FITS, sample

__all__ = ["between_the_shares"]

STEP = 0.05
NUS = STEP * np.arange(1, 20)
DECADES = 6  # C is sought this far on either side of 1, in the kernel's units
SAME_NU = 1e-9  # two values of ν that differ by less are equal but for rounding
SHARES: dict[str, style.Style] = {
    "support vectors": dict(color=style.GREEN, marker="^", ms=5, lw=1.6),
    "margin errors": dict(color=style.PURPLE, marker="v", ms=5, lw=1.6),
}


def nu_svm(X: np.ndarray, y: np.ndarray, kernel: Kernel, nu: float) -> Model:
    """The ν-SVM, as the soft-margin SVM whose C makes Σα/(nC) equal to ν. That ratio never rises with C."""
    largest = 2 * min(np.mean(y > 0), np.mean(y < 0))
    if nu > largest + SAME_NU:
        raise Refusal(
            f"The dual is infeasible: ν can be at most {largest:.3g}, twice the smaller class's share."
        )
    centred = X - X.mean(axis=0)
    unit = np.diag(kernel(centred, centred)).mean() or 1.0
    model = None

    def excess(decades: float) -> float:
        nonlocal model
        model = fit(X, y, kernel, 10.0**decades / unit, warm_start=model)
        difference = model.alpha.mean() / model.C - nu
        return difference if abs(difference) > SAME_NU else 0.0

    high = next((decades for decades in range(DECADES + 1) if excess(decades) <= 0), None)
    if high is None:
        raise Refusal("The classes are too close for so small a ν. The optimum has w = 0, or very nearly.")
    decades = first_zero(excess, np.linspace(-DECADES, high, 2**15))
    return fit(X, y, kernel, 10.0**decades / unit, warm_start=model)


def _shares(model: Model) -> dict[str, float]:
    return {"support vectors": (model.alpha > 0).mean(), "margin errors": (model.slack > 0).mean()}


def between_the_shares(X: ArrayLike | None = None, y: ArrayLike | None = None) -> Explorer:
    """Move ν, and see the shares of margin errors and of support vectors stay on either side of it."""
    given = sample(X, y, partial(datasets.moons, 62, noise=0.3), MAX_FOR_MANY_FITS)
    gamma = 2 / (given.X.var(axis=0).sum() or 1.0)
    alt = "Left: a ν-SVM. Right: the share of support vectors is above ν, and that of margin errors below it."
    picture, (ax, chart) = figure(alt, 2, size=(8.6, 3.9), width_ratios=[3, 2])
    given.plane(ax, pad=0.07)
    graph(chart, "ν", "share of the points", xlim=(0, 1), ylim=(-0.04, 1.04))
    curve(chart, [0, 1], [0, 1], **style.GUIDE)
    key(picture, given.class_key | style.SOFT_RINGS | SHARES | {"share = ν": style.GUIDE})

    @cache
    def model_at(kernel: str, nu: float) -> Model:
        return nu_svm(given.X, given.y, kernel_named(kernel, gamma), nu)

    @cache
    def path(kernel: str) -> dict[float, dict[str, float]]:
        found = {}
        for nu in NUS:
            with suppress(Refusal):  # this ν has no classifier, and so no place on the chart
                found[nu] = _shares(model_at(kernel, round(nu, 9)))
        return found

    def draw(nu: float, kernel: str) -> Readout:
        for name, look in SHARES.items():
            dots(chart, [(at, shares[name]) for at, shares in path(kernel).items()], **look)
        vertical(chart, nu, color=style.YELLOW, zorder=1)
        try:
            model = model_at(kernel, round(nu, 9))
        except Refusal:
            points(ax, given.X, given.y)
            raise
        classifier(ax, model)
        shares = _shares(model)
        dots(chart, [(nu, share) for share in shares.values()], **style.CURSOR | {"ms": 7})
        values: dict[str, float | str] = {
            "margin errors": f"{shares['margin errors']:.1%}",
            "ν": f"{nu:.1%}",
            "support vectors": f"{shares['support vectors']:.1%}",
            "matching C": model.C,
        }
        return Readout(values, remarks(model))

    controls = {"nu": slider("ν", 0.5, NUS[0], NUS[-1], STEP), "kernel": choice("kernel", ["linear", "rbf"])}
    return Explorer(picture, draw, controls)
