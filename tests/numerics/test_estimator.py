"""SVMClassifier and the validation map, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.ensemble import BaggingClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmlib import RBF, Refusal, fit
from svmlib.estimator import SVMClassifier
from svmlib.validation import validation_map

X, y = load_wine(return_X_y=True)
X = scale(X)


@parametrize_with_checks([SVMClassifier(), SVMClassifier(kernel="linear", class_weight="balanced")])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "labels", [y == 1, y, np.array(list("dcba"))[y + (X[:, 0] > 0)]], ids=["2", "3", "4"]
)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"kernel": "linear", "C": 0.1, "decision_function_shape": "ovo"},
        {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": "auto", "class_weight": "balanced"},
        {"gamma": 0.2, "break_ties": True},
    ],
    ids=str,
)
def test_agrees_with_svc_attribute_by_attribute(labels, settings):
    ours, peer = SVMClassifier(**settings).fit(X, labels), SVC(tol=1e-8, **settings).fit(X, labels)
    Z = np.random.default_rng(0).normal(size=(200, X.shape[1]))
    assert_array_equal(ours.predict(Z), peer.predict(Z))
    assert_allclose(ours.decision_function(Z), peer.decision_function(Z), atol=1e-4)
    for name in ("classes_", "support_", "n_support_", "support_vectors_", "class_weight_"):
        assert_array_equal(getattr(ours, name), getattr(peer, name))
    assert hasattr(ours, "coef_") == hasattr(peer, "coef_")
    for name in ("dual_coef_", "intercept_", "coef_"):
        assert_allclose(getattr(ours, name, 0), getattr(peer, name, 0), atol=1e-4)


def test_each_pair_has_a_model():
    models = SVMClassifier().fit(X, y).models_
    assert list(models) == [(0, 1), (0, 2), (1, 2)]
    assert all(model.classes.tolist() == list(pair) for pair, model in models.items())


@pytest.mark.parametrize("C", [0.01, 10])
def test_pairs_that_share_kernel_values_get_the_models_of_separate_fits(C):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat([0, 1, 2, 3], [5, 40, 60, 700]))  # the last is too large to share
    X, weight = rng.normal(size=(len(y), 5)) + y[:, None], rng.integers(0, 9, len(y)) / 3
    for (i, j), model in SVMClassifier(C=C, gamma=0.3).fit(X, y, weight).models_.items():
        rows = np.isin(y, [i, j]) & (weight > 0)
        alone = fit(X[rows], y[rows], RBF(0.3), C, weight[rows])
        for name in ("X", "y", "bound", "classes"):
            assert_array_equal(getattr(model, name), getattr(alone, name))
        assert_allclose(model.decision_function(X), alone.decision_function(X), atol=1e-6)
        assert_allclose(model.scores, alone.scores, atol=1e-6)
        assert model.kkt.residual < 1e-8


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 3}], ids=str)
def test_a_weight_is_a_repeat_count(class_weight):
    weight, model = np.arange(len(X)) % 3 * (1 + (y == 0)), SVMClassifier(C=0.1, class_weight=class_weight)
    repeated = model.fit(X.repeat(weight, axis=0), y.repeat(weight)).decision_function(X)
    assert_allclose(model.fit(X, y, weight).decision_function(X), repeated, atol=1e-6)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("absent", [0, 1, 2])
def test_a_class_without_weight_is_listed_and_never_wins(absent, kernel):
    settings = {"kernel": kernel, "class_weight": "balanced"}
    model, without = SVMClassifier(**settings).fit(X, y, y != absent), SVMClassifier(**settings)
    assert model.classes_.tolist() == [0, 1, 2] and model.n_support_[absent] == 0
    assert_array_equal(model.predict(X), without.fit(X[y != absent], y[y != absent]).predict(X))
    assert_array_equal(model.decision_function(X).argmax(axis=1), model.predict(X))
    assert set(SVMClassifier(**settings).fit(X, y, y == absent).predict(X)) == {absent}


@pytest.mark.parametrize("common", [y, 0 * y], ids=["of four", "of two"])
def test_bagging_with_a_rare_class(common):
    labels = np.where(np.arange(len(y)) == 5, -1, common)
    bag = BaggingClassifier(SVMClassifier(), n_estimators=8, random_state=0).fit(X, labels)
    assert any(5 not in sample for sample in bag.estimators_samples_)
    assert bag.decision_function(X).shape[0] == len(X) and bag.score(X, labels) > 0.97


def test_a_score_of_zero_gives_the_first_class():
    assert SVMClassifier(kernel="linear").fit([[-1], [1]], ["a", "b"]).predict([[0]]) == ["a"]


def test_columns_in_another_order_are_refused_or_matched():
    numbered, named = pd.DataFrame(X), pd.DataFrame(X).add_prefix("x")
    model = SVMClassifier().fit(numbered, y)
    assert_array_equal(model.predict(numbered.iloc[:, ::-1]), model.predict(X))
    with pytest.raises(ValueError, match="same order"):
        model.fit(named, y).predict(named.iloc[:, ::-1])


def test_a_kernel_that_has_changed_since_the_fit_is_refused():
    first, _ = [SVMClassifier(kernel=lambda A, B: RBF(g)(A, B)).fit(X, y) for g in (0.1, 1)]  # noqa: B023
    with pytest.raises(Refusal, match="kernel has changed"):
        first.predict(X)


def test_in_a_pipeline_a_search_and_a_calibration():
    search = GridSearchCV(make_pipeline(StandardScaler(), SVMClassifier()), {"svmclassifier__C": [1e-3, 1]})
    assert search.fit(X, y).best_params_ == {"svmclassifier__C": 1}
    probabilities = CalibratedClassifierCV(search.best_estimator_).fit(X, y).predict_proba(X)
    assert np.mean(probabilities.argmax(axis=1) == y) > 0.98


@pytest.mark.parametrize(
    "setting", [{"kernel": "gaussian"}, {"gamma": "wide"}, {"C": 0}, {"decision_function_shape": "all"}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(Refusal, match=f"{next(iter(setting))} must be"):
        SVMClassifier(**setting).fit(X, y)


@pytest.mark.parametrize("scaled", [False, True])
def test_validation_map_equals_a_grid_search(scaled):
    table, labels = load_breast_cancer(return_X_y=True)
    table, labels, Cs, gammas = table[::3, :5], labels[::3], [10, 0.1, 1], [1e-3, 0.3]
    pipeline = make_pipeline(StandardScaler() if scaled else None, SVC(tol=1e-6))
    search = GridSearchCV(pipeline, {"svc__C": Cs, "svc__gamma": gammas}, cv=4).fit(table, labels)
    expected = search.cv_results_["mean_test_score"].reshape(3, 2).T
    assert_allclose(validation_map(table, labels, Cs, gammas, cv=4, scale=scaled), expected)
