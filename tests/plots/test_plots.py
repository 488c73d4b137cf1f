"""What the pictures show: each mark is read back from its panel and compared with the model."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from scipy.sparse import csr_matrix
from scipy.spatial import ConvexHull
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svmlib import RBF, Linear, Polynomial, Refusal, datasets, fit, fit_regression, plots, widgets
from svmlib.estimator import SVMClassifier
from svmlib.plots import style
from svmlib.plots.marks import off_the_scale

X, y = datasets.moons(40)
X = X + [1, 2]  # off the origin, so that the sign of b matters


def drawn(ax, look):
    """The vertices of every mark on the panel that has this look."""
    wanted = {name: look[name] for name in ("color", "ls", "marker", "mfc") if name in look}
    wanted = {"ls": "-", "marker": "None"} | wanted | ({"ls": "None"} if look.get("ls") == "" else {})
    lines = [line for line in ax.lines if all(getattr(line, f"get_{k}")() == v for k, v in wanted.items())]
    places = np.vstack([np.empty((0, 2)), *(line.get_xydata() for line in lines)])
    return places[np.isfinite(places).all(axis=1)]


def rows(places):
    return sorted(np.round(places, 6).tolist())


def legend(picture):
    return [text.get_text() for text in picture.legends[0].get_texts()]


def shade(ax, x):
    bands = ax.collections[0]
    for path, colour in zip(bands.get_paths(), bands.get_facecolors()):
        if len(path) and sum(type(path)(ring).contains_point(x) for ring in path.to_polygons()) % 2:
            return to_hex(colour)


def assert_shows(ax, f, X, y, within=0.02):
    boundary, margins = drawn(ax, style.BOUNDARY), drawn(ax, style.MARGIN)
    assert len(boundary) > 1 and np.abs(f(boundary)).max() < within
    assert set(np.sign(f(margins))) == {-1, 1} and np.abs(np.abs(f(margins)) - 1).max() < within
    assert rows(drawn(ax, style.NEGATIVE)) == rows(X[y < 0])
    assert rows(drawn(ax, style.POSITIVE)) == rows(X[y > 0])
    for x, score in zip(X, f(X)):
        if np.abs(score - np.array([-1, 0, 1])).min() > 0.1:
            assert shade(ax, x) == style.REGIONS[np.searchsorted([-1, 0, 1], score)]


def assert_rings(ax, X, size, C):
    """`size` is each |α|, from which the kinds are worked out afresh."""
    free, bounded = (size > 0) & (size < C), size == C
    assert free.any() and bounded.any()
    assert rows(drawn(ax, style.FREE)) == rows(X[free]) and rows(drawn(ax, style.BOUNDED)) == rows(X[bounded])


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(2), RBF(2)])
def test_boundaries_margins_shades_and_rings_are_the_models(kernel):
    model = fit(X, y, kernel)
    (ax,) = plots.show(model).axes
    assert_shows(ax, model.decision_function, X, y)
    assert_rings(ax, X, model.alpha, 1)


def test_one_kind_of_ring():
    model = fit(X, y)
    picture, explorer = plots.show(model, kinds=False), widgets.playground(X, y, "linear", kinds=False)
    for each in picture, explorer.stage.picture:
        assert rows(drawn(each.axes[0], style.FREE)) == rows(X[model.alpha > 0])
        assert legend(each) == ["negative", "positive", "support vector"]
    assert explorer.readout.values["support vectors"] == len(model.support)


def test_a_standardised_model_is_drawn_in_the_users_units():
    raw = X * [1000, 0.01]
    scaler = StandardScaler().fit(raw)
    model, ax = fit(scaler.transform(raw), y, RBF()), widgets.playground(raw, y).points.ax
    assert_shows(ax, lambda Z: model.decision_function(scaler.transform(Z)), raw, y)
    assert_rings(ax, raw, model.alpha, 1)


@pytest.mark.parametrize("scale", [[8, 8], [1000, 0.01]])
def test_a_narrow_kernel_leaves_each_point_in_its_own_region(scale):
    model = fit(X * scale, y, RBF(30), C=100)
    (ax,) = plots.show(model).axes
    assert np.array_equal([shade(ax, x) in style.REGIONS[2:] for x in model.X], y > 0)


@pytest.mark.parametrize("labels", [(-1, 1), (0, 1), (1, 2), (-2, -1), ("no", "yes")])
def test_show_line_takes_any_two_labels(labels):
    picture = plots.show_line([1, -2], 3, X, np.where(y > 0, labels[1], labels[0]))
    assert_shows(picture.axes[0], lambda Z: Z @ [1, -2] + 3, X, y, within=1e-6)
    assert labels == (-1, 1) or legend(picture)[:2] == [f"{labels[0]} (−)", f"{labels[1]} (+)"]


def test_hyperplanes_and_slacks():
    model, (_, (ax,)) = fit(X, y), plots.figure("")
    plots.plane(ax, X)
    plots.hyperplane(ax, model.w, model.b)
    plots.slacks(ax, model)
    line, slacks, short = drawn(ax, style.BOUNDARY), drawn(ax, style.SLACK), model.slack > 0
    assert len(line) > 1 and model.decision_function(line) == pytest.approx(0, abs=1e-6)
    assert np.array_equal(slacks[::2], X[short])
    assert model.decision_function(slacks[1::2]) == pytest.approx(y[short])


def test_compare_names_each_panels_own_classes():
    models = {name: fit(X, np.where(y > 0, name[1], name[0])) for name in ("ab", "cd")}
    picture = plots.compare(models)
    assert [ax.get_title() for ax in picture.axes] == ["ab\n● a (−)  ▲ b (+)", "cd\n● c (−)  ▲ d (+)"]
    assert legend(picture) == ["free SV", "bounded SV"]


def test_titles_and_long_legends_stay_inside_the_picture():
    long_names = fit(X, np.where(y > 0, "a" * 30, "a" * 29 + "b"))
    row = dict.fromkeys("ABC", fit(*datasets.running_example()))
    for picture in plots.compare({"One": long_names}), plots.compare(row):
        picture.draw_without_rendering()
        for part in picture.legends[0], picture.axes[0].title:
            assert picture.bbox.count_contains(part.get_window_extent().corners()) == 4


def test_estimators_are_drawn_as_the_same_model():
    model, table = fit(X, y, RBF(2)), pd.DataFrame(X, columns=["a", "b"])
    svc = SVC(gamma=2, tol=1e-8)
    search = GridSearchCV(make_pipeline(StandardScaler(with_std=False), svc), {}, cv=2).fit(table, y)
    ours = plots.show(SVMClassifier(gamma=2).fit(table, y))
    theirs = (plots.show(each.fit(X, y), X=X, y=y) for each in (svc, SVC(kernel=RBF(2), tol=1e-8)))
    for picture in ours, *theirs, plots.show(search, X=table, y=y):
        assert_shows(picture.axes[0], model.decision_function, X, y)
        assert_rings(picture.axes[0], X, model.alpha, 1)
    assert ours.axes[0].get_ylabel() == plots.show(fit(table, y)).axes[0].get_ylabel() == "b"
    (ax,) = plots.show(svc).axes
    assert_shows(ax, model.decision_function, X[model.support], y[model.support])
    assert "Only the support vectors" in ax.get_title()


def test_three_classes():
    labels = np.where(X[:, 0] > 2, "c", np.where(y > 0, "b", "a"))
    estimator = SVC(kernel="linear").fit(X, labels)
    picture = plots.show(estimator, X=X, y=labels)
    assert legend(picture) == ["a", "b", "c", "support vector"]
    for name, look, region in zip("abc", style.CLASSES, picture.axes[0].collections):
        assert rows(drawn(picture.axes[0], look)) == rows(X[labels == name])
        assert np.array_equal(region.get_paths()[0].contains_points(X), estimator.predict(X) == name)


def test_a_regression_is_drawn_with_its_tube():
    x, target = datasets.wave()
    model = fit_regression(x, target, RBF(), epsilon=0.25)
    svr = SVR(gamma=1, epsilon=0.25, tol=1e-8).fit(x, target)
    for picture in plots.show(model), plots.show(svr, X=x, y=target):
        (ax,) = picture.axes
        for look, offset in (style.BOUNDARY, 0), (style.MARGIN, 0.25):
            line = drawn(ax, look)
            assert np.abs(line[:, 1] - model.predict(line[:, :1])) == pytest.approx(offset, abs=1e-4)
        assert_rings(ax, np.c_[x, target], np.abs(model.beta), 1)
        lengths = np.abs(np.diff(drawn(ax, style.SLACK)[:, 1])[::2])
        assert sorted(lengths) == pytest.approx(sorted(model.slack[model.bounded]), abs=1e-4)


@pytest.mark.parametrize(
    "draw, words",
    [
        (lambda: plots.show(SVC()), "fitted SVM"),
        (lambda: plots.show(SVC().fit(X, y), X, y), "X=X, y=y"),
        (lambda: plots.show(SVC().fit(X, y), X=X[::-1], y=y), "was fitted on"),
        (lambda: plots.show(SVR().fit(X[:, :1], y)), "X=X, y=y"),
        (lambda: plots.show(SVC(kernel="precomputed").fit(X @ X.T, y)), "Fit on the points"),
        (lambda: plots.show(fit(csr_matrix(X), y)), "toarray"),
        (lambda: plots.show(fit(np.c_[X, X], y)), "has 4"),
        (lambda: plots.show(fit_regression(X, y)), "has 2"),
        (lambda: plots.compare([fit(X, y)]), "title"),
        (lambda: plots.show_line([1, 1], 0, X, np.arange(40) % 3), "3 different labels"),
    ],
)
def test_what_cannot_be_drawn_is_refused(draw, words):
    with pytest.raises(Refusal, match=words):
        draw()


def test_a_rounding_error_is_not_off_the_scale():
    _, (ax,) = plots.figure("A panel from 0 to 1.")
    assert not off_the_scale(ax, 0.5, -8.88e-16) and off_the_scale(ax, 0.5, -0.001)
    assert [text.get_text() for text in ax.texts] == ["−0.001"]


@pytest.mark.parametrize("units", [(1, 1), (1e6, 1e-3)])
def test_a_hull_has_the_corners_that_qhull_finds_and_may_be_flat(units):
    _, (ax,) = plots.figure("Hulls")
    line = np.array([[0, 1], [2, 1], [1, 1], [2, 1]])
    plots.hulls(ax, np.vstack([X, line]) * units, [-1] * len(X) + [1] * len(line))
    whole, flat = (patch.get_path().vertices[:-1] / units for patch in ax.patches)
    assert ConvexHull(whole).volume == pytest.approx(ConvexHull(X).volume)
    assert (np.diff(ConvexHull(whole).vertices) % len(whole) == 1).all()  # in order round the hull
    assert flat == pytest.approx(line[[1, 0]])
