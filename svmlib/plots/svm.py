"""The marks of an SVM: points, decision boundary, margin boundaries, support vectors, slacks and the tube."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from svmlib import RBF, Linear, Model, Refusal, RegressionModel
from svmlib.inputs import as_signs
from svmlib.plots import style
from svmlib.plots.fitted import Fitted
from svmlib.plots.marks import Contours, Field, Resolution, arrows, curve, dots, polygons, segments

CROWDED = 120  # with more points than this across the whole picture, markers are drawn smaller
GRID, FINEST_GRID = 100, 400  # lines along an axis; a panel is about 400 pixels across
MAX_EXTRA_LINES = 1_000  # past this many, the markers cover whatever the lines would show
ANGLES = np.radians(np.arange(0, 360, 0.25))  # a blunter corner than this step is too flat to see
DIRECTIONS = np.array([np.cos(ANGLES), np.sin(ANGLES)])


def sides(y: ArrayLike, n: int) -> tuple[np.ndarray, np.ndarray]:
    """n labels as ±1, and the two classes. Unlike `fit`, a picture can do with one class, or none."""
    labels = np.asarray(y)
    if labels.size != n or len(set(labels.ravel().tolist())) > 1:
        return as_signs(y, np.ones(n))
    if labels.dtype.kind in "biuf" or not n:
        return np.where(labels.ravel() > 0, 1.0, -1.0), np.array([-1, 1])
    return np.ones(n), np.array(["other", labels.flat[0]])


def class_names(classes: ArrayLike) -> list[str]:
    """What a legend calls the classes."""
    labels = np.asarray(classes).tolist()
    if labels == [-1, 1]:
        return ["negative", "positive"]
    signs = [" (−)", " (+)"] if len(labels) == 2 else [""] * len(labels)
    names = [f"{label!s:.24}" for label in labels]
    names = names if len(set(names)) == len(names) else list(map(str, labels))
    return [name + sign for name, sign in zip(names, signs)]


def _sized(look: style.Style, size: float) -> style.Style:
    return look | {"ms": size * look["ms"], "mew": size * look["mew"]}


def points(ax: Axes, X: ArrayLike, y: ArrayLike, size: float = 1.0, **changes: Any) -> None:
    """Blue circles for the negative class, and orange triangles for the positive: the larger label."""
    X = np.asarray(X)
    positive = sides(y, len(X))[0] > 0
    dots(ax, X[~positive], **_sized(style.NEGATIVE, size) | changes)
    dots(ax, X[positive], **_sized(style.POSITIVE, size) | changes)


def rings(
    ax: Axes, X: np.ndarray, model: Model | RegressionModel | Fitted, size: float = 1.0, kinds: bool = True
) -> None:
    """Ring the support vectors at the rows of X. With `kinds`, the bounded ones get squares instead."""
    dots(ax, X[model.free if kinds else model.support], **_sized(style.FREE, size))
    if kinds:
        dots(ax, X[model.bounded], **_sized(style.BOUNDED, size))


def surface(ax: Axes, f: Field, margins: bool = True, resolution: Resolution = GRID) -> None:
    """Shade the two sides of f = 0, and draw that decision boundary with the margin boundaries f = ±1."""
    contours = Contours(ax, f, resolution)
    if margins:
        contours.bands([-np.inf, -1, 0, 1, np.inf], style.REGIONS)
        contours.lines([-1, 1], **style.MARGIN)
    else:
        contours.bands([-np.inf, 0, np.inf], style.REGIONS[1:3])
    contours.lines([0], **style.BOUNDARY)


def affine(w: ArrayLike, b: float) -> Field:
    """f(x) = w·x + b over a grid."""
    w1, w2 = np.asarray(w, float)
    return lambda x1, x2: w1 * x1 + w2 * x2[:, None] + b


def band(ax: Axes, w: ArrayLike, b: float, margins: bool = True) -> None:
    """The surface of w·x + b. A flat function is known from the panel's four corners."""
    surface(ax, affine(w, b), margins, resolution=2)


def hyperplane(ax: Axes, w: ArrayLike, b: float, **look: Any) -> None:
    """The line w·x + b = 0 alone."""
    Contours(ax, affine(w, b), resolution=2).lines([0], **look or style.BOUNDARY)


def classifier(
    ax: Axes, model: Model | Fitted, centre: ArrayLike = 0.0, scale: ArrayLike = 1.0, kinds: bool = True
) -> None:
    """A model of two features: regions, decision boundary, margin boundaries, points and support vectors.

    A model that was fitted on (X − centre) / scale is drawn in the units of X.
    """
    if model.X.shape[1] != 2:
        raise Refusal(
            f"A picture needs two features, and this model has {model.X.shape[1]}. Fit on two columns."
        )
    c, s = np.full(2, centre), np.full(2, scale)

    def f(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
        return model.decision_grid((x1 - c[0]) / s[0], (x2 - c[1]) / s[1])

    X = model.X * s + c
    limits, widths = (ax.get_xlim(), ax.get_ylim()), _kernel_width(model) * s
    x1, x2 = (_grid_lines(limits[k], X[model.support, k], widths[k]) for k in (0, 1))
    surface(ax, f, resolution=2 if isinstance(model.kernel, Linear) else (x1, x2))
    size = 1.0 if len(X) <= CROWDED * ax.get_position(original=True).width else 0.8
    points(ax, X, model.y, size)
    rings(ax, X, model, size**1.5, kinds)  # where points are crowded, their rings fit them more closely


def many_classes(ax: Axes, model: Fitted) -> None:
    """The region that each of several classes wins, with the points and the support vectors (chapter 07)."""
    x1, x2 = (np.linspace(*limits, FINEST_GRID) for limits in (ax.get_xlim(), ax.get_ylim()))
    winner = model.decision_grid(x1, x2)
    for k, look in enumerate(style.CLASSES[: len(model.classes)]):
        region = Contours(ax, lambda x1, x2: (winner == k) * 1.0, (x1, x2))  # noqa: B023 (it is called at once)
        region.bands([0.5, np.inf], [(look["mfc"], 0.2)])
        region.lines([0.5], **style.BOUNDARY | {"lw": 1.5})
        dots(ax, model.X[model.y == k], **look)
    rings(ax, model.X, model, kinds=False)


def too_narrow_to_see(ax: Axes, model: Model, scale: ArrayLike = 1.0) -> bool:
    """Whether the region that an RBF kernel makes round a point is thinner than a pixel."""
    return bool(
        (2 * _kernel_width(model) * np.asarray(scale) < np.divide(ax.viewLim.size, FINEST_GRID)).any()
    )


def _kernel_width(model: Model | RegressionModel | Fitted) -> float:
    return model.kernel.gamma**-0.5 if isinstance(model.kernel, RBF) else np.inf


def _grid_lines(
    limits: tuple[float, float], centres: np.ndarray, width: float, at_least: int = GRID
) -> np.ndarray:
    """Where to sample f along one axis, so that a bump of this width at any of the centres is seen."""
    needed = int(1.5 * abs(limits[1] - limits[0]) / width)
    if needed <= FINEST_GRID:
        return np.linspace(*limits, max(needed, at_least))
    through_bumps = np.unique(centres[:, None] + width * np.array([-3, -1, 0, 1, 3]))
    if len(through_bumps) > MAX_EXTRA_LINES:
        return np.linspace(*limits, FINEST_GRID)
    return np.union1d(np.linspace(*limits, at_least), through_bumps.clip(min(limits), max(limits)))


def slacks(ax: Axes, model: Model) -> None:
    """A perpendicular from each point with slack to its own margin boundary (linear kernel, chapter 04)."""
    if np.isfinite(model.margin):
        short = model.slack > 0
        # Where the axes' scales differ, w itself would look slanted, so take the direction that looks right.
        across = model.w * (np.square(ax.viewLim.size) if ax.get_aspect() == "auto" else 1)
        steps = np.outer((model.y * model.slack)[short], across / (model.w @ across))
        segments(ax, model.X[short], model.X[short] + steps, **style.SLACK)


def multiplier_arrows(ax: Axes, model: Model, length: float) -> None:
    """Each α as an arrow towards the band. One class's arrows add up to `length` (chapter 03)."""
    size = 2 * length * model.alpha / model.alpha.sum()
    inward = np.outer(-model.y, model.w * model.margin)
    vectors = size[:, None] * inward
    tips = model.X - 0.05 * np.ptp(ax.get_ylim()) * inward  # on the ring, where the head can be seen
    for side, color in (-1, style.BLUE), (1, style.ORANGE):
        arrows(ax, (tips - vectors)[model.y == side], vectors[model.y == side], color)


def hulls(ax: Axes, X: np.ndarray, y: np.ndarray) -> None:
    """The convex hull of each class. Its corners are the points that lie furthest in some direction."""
    X, y = np.asarray(X, float), sides(y, len(X))[0]
    for side, color in (-1, style.BLUE), (1, style.ORANGE):
        if len(own := X[y == side]):
            span = np.ptp(own, axis=0)
            furthest = (own / np.where(span > 0, span, 1) @ DIRECTIONS).argmax(axis=0)
            corners = own[list(dict.fromkeys(furthest.tolist()))]
            polygons(ax, [corners], (color, 0.2), edgecolor=color, lw=1.2, zorder=2)


def nearest_pair(ax: Axes, model: Model) -> None:
    """The shortest segment between the hulls, whose ends are the α-weighted means (chapter 03)."""
    ends = [np.average(model.X, axis=0, weights=model.alpha * (model.y == side)) for side in (-1, 1)]
    dots(ax, ends, color=style.GREEN, lw=3, marker="o", ms=6, zorder=6.5)


def tube(ax: Axes, model: RegressionModel | Fitted, kinds: bool = True) -> None:
    """A regression on one feature: the curve, its tube, the points and their slacks (chapter 09)."""
    x = _grid_lines(ax.get_xlim(), model.X[model.support, 0], _kernel_width(model), at_least=FINEST_GRID)
    f = model.predict(x[:, None])
    top, bottom = np.c_[x, f + model.epsilon], np.c_[x, f - model.epsilon]
    polygons(ax, [np.vstack([top, bottom[::-1]])], style.PALE_GREEN, zorder=0.5)
    dots(ax, np.vstack([top, [np.nan, np.nan], bottom]), **style.MARGIN)
    curve(ax, x, f, **style.BOUNDARY)
    X = np.c_[model.X, model.y]
    at_points = model.predict(model.X)
    edges = np.c_[model.X, np.clip(model.y, at_points - model.epsilon, at_points + model.epsilon)]
    segments(ax, X[model.bounded], edges[model.bounded], **style.SLACK)
    dots(ax, X, **style.SAMPLE)
    rings(ax, X, model, kinds=kinds)
