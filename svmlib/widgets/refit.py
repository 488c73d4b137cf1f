"""Fitting on every frame, and the sentences that go with it."""

from bisect import bisect_left
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmlib import RBF, Kernel, Linear, Model, NotSeparableError, Polynomial, Refusal, RegressionModel, fit
from svmlib.plots import points
from svmlib.plots.svm import too_narrow_to_see
from svmlib.widgets.uniqueness import alpha_is_unique


def kernel_named(name: str, gamma: float, degree: int = 3) -> Kernel:
    """The kernel that a menu names. "poly" is (1 + ⟨x, z⟩)^degree, as in chapter 05."""
    return Linear() if name == "linear" else Polynomial(degree) if name == "poly" else RBF(gamma)


def unused_by_kernel(values: Mapping[str, Any]) -> set[str]:
    return {"linear": {"gamma", "degree"}, "poly": {"gamma"}, "rbf": {"degree"}}[values["kernel"]]


class Refit:
    """`fit`, warm-started from the previous frame. If there is no model, it draws the bare points on `ax`."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.latest: Model | None = None

    def __call__(
        self, X: np.ndarray, y: np.ndarray, drawn_at: np.ndarray | None = None, **settings: Any
    ) -> Model:
        try:
            self.latest = self._fit(X, y, settings)
        except Refusal:
            points(self.ax, X if drawn_at is None else drawn_at, y)
            raise
        return self.latest

    def _fit(self, X: np.ndarray, y: np.ndarray, settings: dict[str, Any]) -> Model:
        if not len(y):
            raise Refusal("There are no points. Add some of each class, or press Reset.")
        if y.min() == y.max():
            missing = "negative" if y[0] > 0 else "positive"
            raise Refusal(f"There is only one class, so there is nothing to separate. Add a {missing} point.")
        try:
            return fit(X, y, warm_start=self.latest, **settings)
        except NotSeparableError:
            raise Refusal(
                "There is no hard margin: no decision boundary from this kernel separates the classes. "
                "Move a point, or press Undo."
            ) from None


def first_zero(falling: Callable[[float], float], grid: np.ndarray) -> float:
    """Where a function that never rises reaches 0: bisect the grid, and interpolate in the last interval.

    SciPy's root finders would add 5 MB to a page of the book.
    """
    falling = cache(falling)
    k = bisect_left(grid, True, hi=len(grid) - 1, key=lambda x: falling(x) <= 0)
    ends = grid[[k, max(k - 1, 0)]]
    return float(np.interp(0, [falling(x) for x in ends], ends))


def standardisation(X: np.ndarray, wanted: bool) -> tuple[np.ndarray, np.ndarray]:
    """The centre and the scale that standardise X, or else those that leave it as it is."""
    if not wanted or not len(X):
        return np.zeros(2), np.ones(2)
    return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1.0)


def narrowness(ax: Axes, model: Model, scale: np.ndarray) -> str:
    """A sentence for a picture that cannot show all of the model's regions."""
    if too_narrow_to_see(ax, model, scale):
        return "The kernel is so narrow that the region round a lone point is thinner than a pixel."
    return ""


def misclassified(model: Model) -> np.ndarray:
    """Whether each training point is on the wrong side, from the scores that the solver already has."""
    return (model.scores > 0) != (model.y > 0)


def support_counts(model: Model | RegressionModel, kinds: bool = True) -> dict[str, float | str]:
    """How many support vectors there are, for a readout."""
    if kinds and model.C < np.inf:
        return {"free SVs": len(model.free), "bounded SVs": len(model.bounded)}
    return {"support vectors": len(model.support)}


def remarks(model: Model) -> str:
    """What is unusual about this model, if anything."""
    sentences = []
    places = (model.X[:, 0] + 1j * model.X[:, 1]).tolist()
    distinct = len(set(places))
    if distinct < len(places) and distinct < len(set(zip(places, model.y.tolist()))):
        sentences.append("Points of both classes coincide, so one of them must be misclassified.")
    if not np.isfinite(model.margin):
        sentences.append("Here w = 0: no decision boundary from this kernel beats a constant score.")
    if not alpha_is_unique(model):
        sentences.append("Other choices of α and support vectors give this same decision boundary.")
    elif distinct < len(places) and not sentences:
        sentences.append("Some points coincide and are drawn as one.")
    return " ".join(sentences)
