"""gcForest whole: scanning feeds the cascade."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from gatewood.arrays import Array
from gatewood.checks import check_choice, check_count, keep_settings
from gatewood.estimators.budget import batches
from gatewood.estimators.cascades import CascadeForestClassifier
from gatewood.estimators.forests import RandomForest
from gatewood.estimators.held_out import held_out_vectors
from gatewood.estimators.inputs import column_names, encode_labels
from gatewood.estimators.scanner import MultiGrainedScanner
from gatewood.estimators.windows import check_examples, check_windows
from gatewood.forest import Grain, default_windows

TRIAL_ROWS, TRIAL_TREES = 3000, 100  # for raw_values="auto"
LONGEST_WINDOWS = 8, 64, math.inf  # steps, for a sequence's three default windows
AUTO_WINDOWS = 2_000_000  # the most windows of one size, over all examples, at stride="auto"
AUTO_POSITIONS = 16  # the most pooled positions of one window size at pool_size="auto"


class GCForestClassifier(ClassifierMixin, BaseEstimator):
    """The deep forest for sequences and images: multi-grained scanning, then a cascade.

    Parameters
    ----------
    layout, windows, pool
        As in :class:`MultiGrainedScanner`, except that a sequence's first two default windows are
        at most 8 and 64 steps long. Longer ones would all miss the fine detail of a long signal.
    stride : int or "auto"
        "auto" is the least stride that gives at most 2 million windows of a size.
    pool_size : int, None or "auto"
        "auto" is the least that leaves at most 16 positions for each window size.
    grains : "concatenate" or "cycle"
        Whether every level reads all window sizes, or the sizes feed the levels in turn.
    scanner : MultiGrainedScanner or None
        A template for the scan's other settings: its forests, folds, sample and memory budget.
    cascade : CascadeForestClassifier or None
        A template for the cascade. When cycling, its ``patience`` and ``max_levels`` count
        single levels (1A, 1B, ...), not whole rounds.
    n_jobs, random_state
        Used for both parts, in place of the templates' own.
    raw_values : bool or "auto"
        Whether the cascade also reads the values themselves, as one more grain. Pooling blurs exactly
        where something happens, and they restore it. "auto" lets a held-out score decide.

    Attributes
    ----------
    classes_ : array
        The labels, in the order of a class vector's entries.
    scanner_, cascade_
        The two fitted parts.
    raw_values_ : bool
        Whether the cascade reads the raw values.

    Examples
    --------
    >>> from gatewood.datasets import load_digits
    >>> digits = load_digits()
    >>> model = GCForestClassifier("image", windows=[6], random_state=0)
    >>> model.fit(digits.X_train[:300], digits.y_train[:300]).scanner_.widths_
    [180]
    """

    def __init__(
        self,
        layout: str = "sequence",
        windows: Any = None,
        stride: int | str = "auto",
        pool: str | None = "mean",
        pool_size: int | str | None = "auto",
        grains: str = "concatenate",
        scanner: MultiGrainedScanner | None = None,
        cascade: CascadeForestClassifier | None = None,
        n_jobs: int | None = -1,
        random_state: Any = None,
        *,
        raw_values: bool | str = "auto",
    ) -> None:
        keep_settings(self, locals())

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Scan, then grow the cascade. Copies, and examples of one of the ``groups``, are held out together."""
        self.__dict__.pop("cascade_", None)
        self.column_names_ = column_names(X)
        X = check_examples(X, self.layout, self.column_names_)
        self.classes_, labels = encode_labels(y, len(X))
        check_choice("grains", self.grains, ["concatenate", "cycle"])
        check_choice("raw_values", self.raw_values, ["auto", True, False])
        seeds = check_random_state(self.random_state).randint(2**31 - 1, size=3).tolist()
        self.scanner_ = clone(self.scanner or MultiGrainedScanner()).set_params(
            **self._geometry(len(X), X.shape[1:-1]), n_jobs=self.n_jobs, random_state=seeds[0]
        )
        cascade = clone(self.cascade or CascadeForestClassifier())
        cascade.set_params(n_jobs=self.n_jobs, random_state=seeds[1])
        scanned = as_bytes(self.scanner_.fit_transform(X, y, groups, sample_weight))
        self.raw_values_ = self.raw_values
        if self.raw_values == "auto":
            self.raw_values_ = self._raw_values_help(
                scanned, X, labels.astype(str), groups, seeds[2]
            )
        if self.grains == "cycle":
            widths = self.scanner_.widths_ + [X[0].size] * self.raw_values_
            cascade.set_params(feature_groups=list(pairwise(np.cumsum([0, *widths]).tolist())))
        features = _with_raw_values(scanned, X) if self.raw_values_ else scanned
        self.cascade_ = cascade.fit(features, y, groups, sample_weight)
        return self

    def scan(self, X: ArrayLike) -> Array:
        """The cascade's input for new examples.

        It is their scanned class vectors, as whole numbers up to 255, and then any raw values.
        """
        return np.vstack(list(self._scan_in_batches(X)))

    def predict_proba(self, X: ArrayLike) -> Array:
        """The mean of the last level's class vectors."""
        return np.vstack([self.cascade_.predict_proba(part) for part in self._scan_in_batches(X)])

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Array]:
        """What ``predict_proba`` would give if the cascade ended at level 1, 2, and so on."""
        features = self.scan(X)
        return self.cascade_.staged_predict_proba(features)

    def predict(self, X: ArrayLike) -> Array:
        """The label with the largest entry in each example's class vector."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "cascade_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        return tags

    def _scan_in_batches(self, X: ArrayLike) -> Iterator[Array]:
        check_is_fitted(self)
        X = check_examples(X, self.layout, self.column_names_)
        row_bytes = 4 * sum(self.scanner_.widths_)
        for rows in batches(len(X), row_bytes, self.scanner_.max_memory):
            scanned = as_bytes(self.scanner_.transform(X[rows]))
            yield _with_raw_values(scanned, X[rows]) if self.raw_values_ else scanned

    def _raw_values_help(self, scanned: Array, X: Array, y: Array, groups: Any, seed: int) -> bool:
        """Whether they lower a trial forest's held-out Brier loss by over two standard errors."""
        rows = np.random.default_rng(seed).permutation(len(X))[:TRIAL_ROWS]
        forest = RandomForest(TRIAL_TREES, n_jobs=self.n_jobs)
        truth = np.unique(y[rows]) == y[rows, None]
        folds = {"cv": "oob"} if groups is None else {"groups": np.asarray(groups)[rows]}

        def losses(features: Array) -> Array:
            vectors = held_out_vectors(forest, features, y[rows], random_state=seed, **folds)
            return ((vectors - truth) ** 2).sum(axis=1)

        gains = losses(scanned[rows]) - losses(_with_raw_values(scanned[rows], X[rows]))
        return bool(gains.mean() > 2 * gains.std() / math.sqrt(len(gains)))

    def _geometry(self, n: int, extent: tuple[int, ...]) -> dict[str, Any]:
        """The scanner's geometry, with each "auto" made a number that suits the input's size."""
        windows = self.windows
        if windows is None and self.layout == "sequence":
            windows = list(map(min, default_windows(extent), LONGEST_WINDOWS, strict=False))
        smallest = min(check_windows(windows, extent), key=math.prod)
        stride, pool_size, steps = self.stride, self.pool_size, range(1, max(extent) + 1)
        if stride == "auto":
            fits = (s for s in steps if n * Grain(extent, smallest, s).n_windows <= AUTO_WINDOWS)
            stride = next(fits, max(extent))
        if pool_size == "auto":
            grains = (
                Grain(extent, smallest, check_count("stride", stride), "mean", p) for p in steps
            )
            pool_size = next(
                g.pool_size for g in grains if math.prod(g.pooled_positions) <= AUTO_POSITIONS
            )
        same = {"layout": self.layout, "pool": self.pool}
        return same | {"windows": windows, "stride": stride, "pool_size": pool_size}


def _with_raw_values(scanned: Array, X: Array) -> Array:
    return np.hstack([scanned, X.reshape(len(X), -1)])


def as_bytes(shares: Array) -> Array:
    """Class shares as 255·√share, rounded, overwriting ``shares``.

    That is a quarter of the memory and halves a tree's search. The root keeps small shares apart.
    """
    np.sqrt(shares, out=shares)
    shares *= 255
    return np.rint(shares, out=shares).astype(np.uint8)
