"""`fit` as a scikit-learn estimator, for pipelines, searches and many classes (chapters 06 and 07)."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import sigmoid_kernel
from sklearn.utils import Tags, check_consistent_length, gen_batches
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .arrays import Array, Indices, Points, is_sparse, squared_lengths
from .errors import Refusal
from .inputs import as_bounds, as_new_points, as_training_points, column_names, in_order, is_table
from .kernels import RBF, Kernel, Linear, Polynomial
from .model import check_scores
from .pairs import Pair, fit_pairs, rows_of_each_pair
from .precomputed import Precomputed
from .progress import with_progress
from .solver.evaluator import TILE
from .solver.kernel_values import evaluator_for
from .solver.threads import one_blas_thread

# Points are scored a batch at a time, so that memory stays near 2 MB an array however many classes there are.
BATCH_VALUES = 2 * TILE


class SVMClassifier(ClassifierMixin, BaseEstimator):
    """A support vector classifier with the parameters of scikit-learn's `SVC` (chapters 06 and 07).

    It is one-vs-one: each pair of classes gets its own model, and the models vote. Every fit is exact, so
    there is no `tol`, `max_iter`, `shrinking` or `cache_size`. For probabilities, wrap it in
    `CalibratedClassifierCV`. X may be dense or sparse.

    Parameters
    ----------
    C
        The penalty for a unit of slack. `np.inf` gives the hard margin.
    kernel
        "linear", "poly", "rbf", "sigmoid", "precomputed", or a function (A, B) -> Gram matrix. The last three
        are refused where they are not positive semi-definite. With a function, X may be a list of any
        objects. With "precomputed", X holds the kernel's values against the training points (chapter 11).
    degree, gamma, coef0
        The kernel's parameters. gamma may be "scale", for 1 / (d × the variance of X, weighted by
        `sample_weight`), or "auto", for 1 / d.
    class_weight
        A dict from label to a factor on C, or "balanced", which gives every class the same total weight.
    decision_function_shape
        With three or more classes: "ovr" gives a column for each class, "ovo" one for each pair.
    break_ties
        Whether the scores settle a tied vote. If not, the first of the tied classes wins.

    Attributes
    ----------
    models_
        A dict from each pair (i, j) of indices into `classes_`, with i < j, to its `Model`, in which j is
        the positive class. A class that has no weight has no models, and loses every vote.
    classes_, class_weight_, support_, support_vectors_, n_support_, dual_coef_, intercept_, coef_
        As in `SVC`, with the same order and signs.
    """

    _columns: list[Any] | None = None  # names that scikit-learn does not check for itself

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | Kernel = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        class_weight: dict[Any, float] | str | None = None,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"  # so that a fold takes columns too
        tags.input_tags.sparse = self.kernel != "precomputed"
        return tags

    def fit(self, X: Points, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit one model for each pair of classes. A row of weight 0 is left out."""
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise Refusal(
                f"decision_function_shape must be 'ovr' or 'ovo', not {self.decision_function_shape!r}."
            )
        points, labels = self._training_data(X, y)
        classes, index = np.unique(labels, return_inverse=True)  # `index` is each row's class, from 0
        if len(classes) < 2:
            raise Refusal("There is only one class. Add a point of another class.")
        weight = as_bounds(1.0, sample_weight, len(index))
        kernel = self._kernel(points, weight)
        if self.kernel == "precomputed":
            points = np.arange(len(index))  # that kernel takes row numbers
        points = as_training_points(points, kernel)
        class_weight = self._class_weight(classes, index, weight)
        weight = as_bounds(1.0, weight * class_weight[index], len(index))

        rows_of = rows_of_each_pair(index, weight)
        self.models_ = fit_pairs(points, index, kernel, self.C, weight, rows_of)
        self.classes_ = classes
        self.class_weight_ = class_weight
        self._only_class = int(index[weight > 0].min())  # it wins if no other class has weight
        self._columns = None if hasattr(self, "feature_names_in_") else column_names(X)
        self._collect_support(points, index, rows_of)
        return self

    def decision_function(self, X: Points) -> Array:
        """Return the scores: one for each row with two classes, or else see `decision_function_shape`."""
        batches = self._pair_scores(X)
        if len(self.classes_) == 2:
            return np.concatenate([scores[0] for scores in batches])
        if self.decision_function_shape == "ovo":
            return np.concatenate([self._svc_sign * scores.T for scores in batches])
        return np.concatenate([self._votes(scores, break_ties=True) for scores in batches])

    def predict(self, X: Points) -> NDArray[Any]:
        """Return the class that wins the most one-vs-one votes, for each row."""
        winners = [self._votes(scores, self.break_ties).argmax(axis=1) for scores in self._pair_scores(X)]
        return self.classes_[np.concatenate(winners)]

    @property
    def intercept_(self) -> Array:
        """Each pair's b. Where a class has no weight, it is a constant score of ±1 for the other class."""
        check_is_fitted(self)
        weighted = {c for pair in self.models_ for c in pair} or {self._only_class}
        b = []
        for i, j in self._pairs:
            constant_score = (j in weighted) - (i in weighted)
            b.append(self.models_[i, j].b if (i, j) in self.models_ else constant_score)
        return self._svc_sign * np.array(b, dtype=float)

    @property
    def coef_(self) -> Array:
        """Each pair's w, for the linear kernel only."""
        check_is_fitted(self)
        zeros = np.zeros(self.support_vectors_.shape[1:])
        w = [self.models_[pair].w if pair in self.models_ else zeros for pair in self._pairs]
        return self._svc_sign * np.array(w)

    @property
    def _pairs(self) -> list[Pair]:
        return list(combinations(range(len(self.classes_)), 2))

    @property
    def _formats(self) -> dict[str, Any]:
        if self.kernel == "precomputed":
            return {"dtype": [np.float64, np.float32]}
        return {"dtype": np.float64, "accept_sparse": "csr"}

    @property
    def _svc_sign(self) -> int:
        """In SVC the second of two classes is positive, but among more it is the first of each pair."""
        return 1 if len(self.classes_) == 2 else -1

    def _training_data(self, X: Points, y: ArrayLike) -> tuple[Points, NDArray[Any]]:
        """Check X and y as scikit-learn does, except that a kernel function may take any objects."""
        if callable(self.kernel) and not is_table(X):
            points = as_training_points(X, self.kernel)
            labels = validate_data(self, y=y)
            check_consistent_length(points, labels)
        else:
            points, labels = validate_data(self, X, y, **self._formats)
        check_classification_targets(labels)
        return points, labels

    def _kernel(self, X: Points, weight: Array) -> Kernel:
        if callable(self.kernel):
            return self.kernel
        if self.kernel == "linear":
            return Linear()
        if self.kernel == "poly":
            return Polynomial(self.degree, self._gamma(X, weight), self.coef0)
        if self.kernel == "rbf":
            return RBF(self._gamma(X, weight))
        if self.kernel == "precomputed":
            return Precomputed(X)
        if self.kernel == "sigmoid":
            return partial(sigmoid_kernel, gamma=self._gamma(X, weight), coef0=self.coef0)
        raise Refusal(
            f"kernel must be 'linear', 'poly', 'rbf', 'sigmoid', 'precomputed' or a function, "
            f"not {self.kernel!r}."
        )

    def _gamma(self, X: Points, weight: Array) -> float:
        if not isinstance(self.gamma, str):
            return self.gamma
        if self.gamma == "auto":
            return 1 / X.shape[1]
        if self.gamma != "scale":
            raise Refusal(f"gamma must be 'scale', 'auto' or a number above 0, not {self.gamma!r}.")
        variance = _variance(X, weight)
        return 1 / (X.shape[1] * variance) if variance > 0 else 1.0

    def _class_weight(self, classes: NDArray[Any], index: Indices, weight: Array) -> Array:
        if self.class_weight != "balanced":
            return compute_class_weight(self.class_weight, classes=classes, y=classes[index])
        totals = np.bincount(index, weight)  # weighted, for the same reason as the variance
        has_weight = totals > 0
        factors = np.zeros(len(totals))
        factors[has_weight] = totals.sum() / (has_weight.sum() * totals[has_weight])
        return factors

    def _collect_support(self, X: Points, index: Indices, rows_of: dict[Pair, Indices]) -> None:
        """Lay out the support vectors as SVC does: by class, with a coefficient against each other class."""
        coefficients = np.zeros((len(self.classes_) - 1, len(index)))
        for (i, j), model in self.models_.items():
            # A point numbers the other classes without its own, so one of class i knows class j as j − 1.
            opponent = np.where(model.y > 0, i, j - 1)
            coefficients[opponent, rows_of[i, j]] = self._svc_sign * model.beta + 0.0  # no −0.0
        support = np.flatnonzero(coefficients.any(axis=0))
        self.support_ = support[np.argsort(index[support], kind="stable")]
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(index[support], minlength=len(self.classes_))
        self.dual_coef_ = coefficients[:, self.support_]

    def _pair_scores(self, X: Points) -> Iterator[Array]:
        """Return the scores of one batch of points after another, with a row for each pair of classes."""
        check_is_fitted(self)
        X = in_order(X, self._columns)
        if self.kernel == "precomputed" or is_table(self.support_vectors_):
            X = validate_data(self, X, reset=False, **self._formats)
        if self.kernel != "precomputed":
            X = as_new_points(X, self.support_vectors_)
        sums = self._pair_sums()
        b = self._svc_sign * self.intercept_[:, None]

        def score(batch: slice) -> Array:
            with one_blas_thread(), np.errstate(all="ignore"):
                return check_scores(sums(X[batch]) + b)

        batch_size = max(256, BATCH_VALUES // len(b))
        batches = list(gen_batches(X.shape[0] or 1, batch_size))
        return map(score, with_progress(batches, "Batches of points", len(batches)))

    def _pair_sums(self) -> Callable[[Points], Array]:
        """Return the function from points to Σ βᵢ k(xᵢ, z) for each pair of classes.

        A support vector serves in several pairs, and its kernel values are computed once for all of them.
        """
        if not self.models_:
            return lambda Z: np.zeros((len(self._pairs), Z.shape[0]))
        any_model = next(iter(self.models_.values()))
        evaluator = evaluator_for(any_model.kernel)
        if evaluator.is_linear:
            w = self._svc_sign * self.coef_
            return lambda Z: w @ Z.T
        for model in self.models_.values():
            model.check_kernel()

        k = len(self.classes_)
        beta = self._svc_sign * self.dual_coef_
        ends = np.cumsum(self.n_support_)
        support_of_class = [slice(end - count, end) for end, count in zip(ends, self.n_support_)]
        i, j = np.triu_indices(k, 1)  # every pair

        def sums(Z: Points) -> Array:
            by_class = np.empty((k, k - 1, Z.shape[0]))  # each class's share of its scores against the others
            for c, own in enumerate(support_of_class):
                if self.kernel == "precomputed":
                    by_class[c] = beta[:, own] @ Z[:, self.support_[own]].T
                else:
                    by_class[c] = evaluator.sums(Z, self.support_vectors_[own], beta[:, own])
            return by_class[i, j - 1] + by_class[j, i]

        return sums

    def _votes(self, scores: Array, break_ties: bool) -> Array:
        """Count each class's wins, given the scores of the pairs. A score of 0 is a win for the first."""
        k = len(self.classes_)
        votes = np.zeros((k, scores.shape[1]))
        confidence = np.zeros_like(votes)
        # The first k − 1 pairs are class 0 against each later class, the next k − 2 are class 1's, and so on.
        group_ends = np.cumsum(range(k - 1, 1, -1))
        for i, against_later in enumerate(np.split(scores, group_ends)):
            votes[i] += (against_later <= 0).sum(axis=0)
            votes[i + 1 :] += against_later > 0
            confidence[i] -= against_later.sum(axis=0)
            confidence[i + 1 :] += against_later
        if break_ties:  # squeezed into (−1/3, 1/3), the confidence can settle a tie but never overturn a vote
            votes += confidence / (3 * (np.abs(confidence) + 1))
        return votes.T


def _variance(X: Points, weight: Array) -> float:
    """Return the variance of all the entries of X, where a weight of 2 counts as a repeated row."""
    features = X.shape[1]
    row_means = np.ravel(X.mean(axis=1))
    mean = np.average(row_means, weights=weight)
    # Subtracting the mean would make a sparse X dense.
    squares = squared_lengths(X) - features * mean**2 if is_sparse(X) else squared_lengths(X - mean)
    return np.average(squares, weights=weight) / features
