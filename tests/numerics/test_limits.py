"""Large problems: the size limit, bounded memory, the paths that only they take, threads and interrupts."""

import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from threadpoolctl import threadpool_info

from svmlib import RBF, Linear, Polynomial, Refusal, check_size, fit
from svmlib.estimator import SVMClassifier
from svmlib.solver import active_set, gram, repeats, row_cache, systems
from svmlib.solver.kernel_values import evaluator_for
from svmlib.solver.problem import Problem
from svmlib.solver.starts import uniform_start
from tests.helpers.awkward import Case, check_model
from tests.helpers.peers import class_data, wide_data


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def broadcasting_kernel(A, B):
    """An RBF kernel as a student might write it, with an array of rows × columns × features."""
    return np.exp(-((A[:, None] - B) ** 2).mean(axis=2))


def test_the_size_limit_names_another_tool():
    check_size(50_000, 400)
    for n, d in [(50_001, 1), (1000, 20_001)]:
        with pytest.raises(Refusal, match="LinearSVC"):
            check_size(n, d)
    with pytest.raises(Refusal, match="50,001 × 1"):
        fit(np.zeros((50_001, 1)), np.arange(50_001) % 2)
    with pytest.raises(Refusal, match="whole Gram matrix"):
        fit(np.zeros((5001, 1)), np.arange(5001) % 2, solver=lambda K, y, C: y)


@pytest.mark.parametrize(
    "kernel", [Linear(), Polynomial(4, 0.1), RBF(0.1), broadcasting_kernel], ids=range(4)
)
def test_a_fit_never_forms_a_large_gram_matrix(kernel):
    y = np.arange(12_000) % 2
    X = np.random.default_rng(0).normal(size=(12_000, 6)) + 3 * y[:, None]
    assert peak_megabytes(lambda: fit(X, y, kernel)) < 150  # all of K would take 1,152


@pytest.mark.parametrize("kernel", [RBF(), broadcasting_kernel], ids=["built in", "function"])
def test_a_million_predictions_take_little_memory(kernel):
    rng = np.random.default_rng(0)
    model, Z = fit(rng.normal(size=(20, 2)), np.arange(20) % 2, kernel), rng.normal(size=(1_000_000, 2))
    assert peak_megabytes(lambda: model.predict(Z)) < 40  # their kernel values would take 160


@pytest.mark.parametrize("epsilon", [None, 0.1], ids=["classification", "regression"])
@pytest.mark.parametrize(
    "limits",
    [
        [],
        [(gram, "STORED_ROWS", 600)],
        [(row_cache, "CACHED_VALUES", 600 * 400)],
        [(row_cache, "CACHED_VALUES", 600)],
        [(gram.Gram, "most_to_iterate", 320), (gram.Gram, "most_to_factorise", 320)],
        [(gram, "MOST_BESIDE_CACHE", 320)],
    ],
    ids=[
        "cached",
        "stored",
        "rows replaced",
        "rows recomputed",
        "more free points than a system holds",
        "cache given up",
    ],
)
def test_every_way_of_holding_k_is_exact(monkeypatch, limits, epsilon):
    for limit in limits:
        monkeypatch.setattr(*limit)
    X, y = wide_data(600, 30, seed=0)
    case = Case(X, 2.0 * y - 1, RBF(1 / 30), 10.0, None, epsilon)
    model = case.fit()
    assert len(model.free) > 320  # enough for conjugate gradients
    assert check_model(case, model)[0] == "solved"


@pytest.mark.parametrize("epsilon", [None, 0.1], ids=["classification", "regression"])
def test_a_narrow_rbf_kernel_is_solved_exactly_in_a_band(monkeypatch, epsilon):
    widths = []
    monkeypatch.setattr(
        gram, "Banded", lambda A, ridge: widths.append(A.shape[1]) or systems.Banded(A, ridge)
    )
    X, y = make_moons(900, noise=0.3, random_state=0)
    case = Case(X, 2.0 * y - 1, RBF(100), 1.0, None, epsilon)
    assert check_model(case, case.fit())[0] == "solved"
    assert widths


@pytest.mark.parametrize(
    ("C", "epsilon"), [(1e-6, None), (0.01, None), (1e4, None), (np.inf, None), (1.0, 0.1), (1.0, 0.0)]
)
def test_a_narrow_rbf_kernel_is_solved_exactly_with_a_sparse_k(monkeypatch, C, epsilon):
    held, Sparse = [], gram.Sparse
    monkeypatch.setattr(gram, "Sparse", lambda *parts: held.append(Sparse(*parts)) or held[-1])
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(500, 5)), rng.choice([-1.0, 1.0], 500, p=[0.9, 0.1])
    case = Case(X, y, RBF(12), C, rng.integers(1, 4, 500) / 2, epsilon)
    cold = case.fit()
    assert check_model(case, cold)[0] == "solved"
    assert check_model(case, case.fit(warm_start=replace(case, C=1.0).fit()))[0] == "solved"
    assert len(held) == 3


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("total_alpha", [1e-3, 1e3, np.inf])
def test_a_sparse_k_leaves_out_only_what_cannot_change_a_score(form, total_alpha):
    X = np.random.default_rng(0).normal(size=(400, 5)) + 100
    X[1::50] = X[::50]
    K = gram.gram_of(evaluator_for(RBF(12)), form(X), total_alpha)
    error = np.abs((K.U + K.U.T).toarray() - np.exp(-12 * cdist(X, X, "sqeuclidean")))
    assert error.max() <= max(1e-9 / max(total_alpha, 1), 1e-14)
    assert K.U.nnz < 400**2 / 8


def test_a_narrow_kernel_on_tight_clusters_keeps_to_the_cache():
    X, _ = make_blobs(2000, 3, centers=20, cluster_std=0.05, random_state=0)
    assert isinstance(gram.gram_of(evaluator_for(RBF(1)), X), gram.Cached)


@pytest.mark.parametrize("kernel", [RBF(0.1), RBF(10)], ids=str)
@pytest.mark.parametrize("C", [0.003, 100])
@pytest.mark.parametrize("weighted", [False, True])
def test_repeated_rows_are_merged_and_solved_exactly(monkeypatch, kernel, C, weighted):
    rng, sizes = np.random.default_rng(0), []
    X = rng.integers(-2, 3, (1200, 3)).astype(float)  # 125 points, most of them with both labels
    y = np.where(X.sum(axis=1) + rng.normal(0, 2, 1200) > 0, 1.0, -1.0)
    case = Case(X, y, kernel, C, rng.integers(0, 9, 1200) / 7 if weighted else None, None)
    solve = repeats.find_optimum
    monkeypatch.setattr(
        repeats, "find_optimum", lambda K, *rest: sizes.append(len(K.size)) or solve(K, *rest)
    )
    cold = case.fit()
    for model in (cold, case.fit(warm_start=replace(case, C=2 * C).fit())):
        assert check_model(case, model)[0] == "solved"
        assert np.allclose(model.scores, cold.decision_function(X), atol=1e-5)
    assert len(sizes) == 3 and max(sizes) <= 250


@pytest.mark.parametrize(("gamma", "C", "starts"), [(0.1, 0.003, True), (50, 10, True), (0.1, 100, False)])
def test_equal_multipliers_are_the_start_only_where_most_points_are_support_vectors(gamma, C, starts):
    X, labels = wide_data(101, 8, seed=0)
    y, K = 2.0 * labels - 1, gram.gram_of(evaluator_for(RBF(gamma)), X)
    start = uniform_start(K, Problem(y, y, np.full(101, C), K.size))
    assert (start is not None) == starts == (len(fit(X, y, RBF(gamma), C).support) > 90)
    if starts:
        assert abs(start.sum()) < 1e-12 and (y * start).min() >= 0 and (y * start).max() <= C


@pytest.mark.parametrize("seed", range(8))
def test_the_largest_table_of_overlapping_classes_is_solved(seed):
    y = np.arange(50_000) % 2
    X = np.random.default_rng(seed).normal(size=(50_000, 2))
    X[:, 0] += y
    case = Case(X, 2.0 * y - 1, Linear(), 1.0, None, None)
    assert check_model(case, case.fit())[0] == "solved"


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_many_classes_are_predicted_in_little_memory(kernel):
    model = SVMClassifier(kernel=kernel).fit(*class_data(120, classes=24, seed=0))
    Z = np.random.default_rng(0).normal(size=(20_000, 16))
    assert peak_megabytes(lambda: model.predict(Z)) < 15  # the scores of all the pairs would take 44


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("allowed", [0, 1])
def test_the_answer_is_the_same_where_threads_cannot_start(monkeypatch, allowed):
    X, y = wide_data(500, 8, seed=0)
    Z = np.tile(X, (20, 1))
    expected, start, attempts = fit(X, y, RBF()).decision_function(Z), threading.Thread.start, []

    def start_or_refuse(thread):
        attempts.append(thread)
        if len(attempts) > allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)
    assert np.array_equal(fit(X, y, RBF()).decision_function(Z), expected)
    assert attempts


def test_overlapping_fits_leave_the_thread_count_as_it_was():
    inside, leave, seen = threading.Event(), threading.Event(), []

    def waiting_kernel(A, B):
        seen.append(blas_threads())
        inside.set()
        leave.wait(60)
        return A @ B.T

    def outlasting_kernel(A, B):
        leave.set()
        other.join()
        return A @ B.T

    before = blas_threads()
    fit([[0], [1]], [0, 1])  # this must not leave the limit in the hands of this thread
    other = threading.Thread(target=fit, args=([[0], [1]], [0, 1], waiting_kernel))
    other.start()
    assert inside.wait(60)
    fit([[0], [1]], [0, 1], outlasting_kernel)
    assert seen[0] <= {1} and blas_threads() == before


def test_an_interrupt_is_not_swallowed_and_spoils_nothing(monkeypatch):
    def interrupt(*arguments, **settings):
        raise KeyboardInterrupt

    X, y = wide_data(200, 8, seed=0)
    earlier, before = fit(X, y, RBF()), blas_threads()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(active_set, "newton_step", interrupt)
        fit(X, y, RBF(), C=5, warm_start=earlier)
    assert blas_threads() == before
    assert fit(X, y, RBF(), C=5, warm_start=earlier).b == pytest.approx(fit(X, y, RBF(), C=5).b, abs=1e-6)


def test_leaving_the_pinned_points_out_of_a_factorisation_changes_no_step():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 3))
    K, ridge, residual = RBF(0.5)(X, X), np.full(40, 1e-3), rng.normal(size=40)
    upper = np.where(np.tri(40, k=-1, dtype=bool), np.nan, K)  # the rest must not be read
    for pinned, held in (np.zeros(40, bool), None), (rng.random(40) < 0.7, rng.normal(size=40)):
        d, shift = systems.Large(upper, ridge).solve(residual, 0.3, pinned, held)
        assert (K @ d + ridge * d + shift)[~pinned] == pytest.approx(residual[~pinned])
        assert d.sum() == pytest.approx(0.3)
        assert held is None or d[pinned] == pytest.approx(held[pinned])
