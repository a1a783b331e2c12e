"""Multi-grained scanning: forests that read small windows of a sequence or an image."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted

from gatewood.arrays import Array
from gatewood.checks import check_choice, check_count, keep_settings
from gatewood.compiled.batches import TYPICAL_DEPTH
from gatewood.compiled.jit import run
from gatewood.compiled.matrices import Sample, rank_columns
from gatewood.estimators.budget import GROWER_BYTES
from gatewood.estimators.forests import CompletelyRandomForest, Forest, RandomForest, most_bytes
from gatewood.estimators.held_out import Folds, ask_folds, make_folds
from gatewood.estimators.inputs import check_weights, column_names, encode_labels
from gatewood.estimators.learners import Learner, fit_on_each, seeded
from gatewood.estimators.splits import copy_groups
from gatewood.estimators.windows import check_examples, check_windows, window_matrix, window_ranks
from gatewood.forest import Grain
from gatewood.progress_bars import progress

WINDOWS_AT_ONCE = 16384


class MultiGrainedScanner(TransformerMixin, BaseEstimator):
    """Turns each example into the class vectors of its windows.

    For each window size, one forest of each kind learns from the windows of all positions, each
    labelled as its example is. ``fit_transform`` gives out-of-fold vectors, so it differs from
    ``fit`` followed by ``transform``, which is for new examples.

    Parameters
    ----------
    windows : list of int or None
        The window sizes; for images a side, or a (height, width) pair. By default 1/16, 1/8 and
        1/4 of the length or area.
    layout : "sequence" or "image"
        Whether ``X`` is (n, time[, channels]) or (n, height, width[, channels]).
    stride : int
        The step from one window to the next.
    pool : None, "mean" or "max"
        How to merge the vectors of neighbouring positions.
    learners : list of classifiers or None
        The forests for each window size, in place of one of each kind.
    pool_size : int or None
        How many positions along each axis are merged. None merges them all.
    n_estimators, min_samples_leaf : int
        The trees in each default forest, and the fewest windows in one of their leaves.
    cv : int or splitter
        The folds. They split examples, never windows.
    max_windows : int or None
        Each forest learns from a random sample of at most this many windows.
    max_memory : float
        The budget in GB for the forests and the output. A scan that could exceed it is refused.
    n_jobs : int or None
        The number of threads; -1 uses every core. It never changes the result.
    random_state : int, RandomState or None
        Seeds the folds, the samples, and every learner that has no seed of its own.

    Attributes
    ----------
    grains_ : list of :class:`~gatewood.forest.Grain`
        The geometry of each window size.
    widths_ : list of int
        Each grain's number of output columns, ordered by position, then learner, then class.
    models_ : list
        The fitted learners, indexed [grain][fold][learner].

    Examples
    --------
    >>> X, y = np.random.default_rng(0).random((6, 400)), [0, 1, 2] * 2
    >>> MultiGrainedScanner([100, 200, 300], n_estimators=2).fit(X, y).widths_
    [1806, 1206, 606]
    """

    def __init__(
        self,
        windows: Sequence[Any] | int | None = None,
        layout: str = "sequence",
        stride: int = 1,
        pool: str | None = None,
        learners: Sequence[Learner] | None = None,
        pool_size: int | None = 2,
        n_estimators: int = 15,
        min_samples_leaf: int = 5,
        cv: Any = 3,
        max_windows: int | None = 100_000,
        max_memory: float = 4.0,
        n_jobs: int | None = -1,
        random_state: Any = None,
    ) -> None:
        keep_settings(self, locals())

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Fit the forests. Copies, and examples of one of the ``groups``, are held out together."""
        self._fit(X, y, groups, sample_weight)
        return self

    def fit_transform(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Array:
        """Fit, and give each example the vectors of the forests that did not see it."""
        X, folds = self._fit(X, y, groups, sample_weight)
        return self._scan(X, [(held, slice(i, i + 1)) for i, (_, held) in enumerate(folds)])

    def transform(self, X: ArrayLike) -> Array:
        """The joined class vectors of new examples, as the mean over the folds' forests."""
        X = self._check_new(X)
        self._check_memory({"output": 4e-9 * len(X) * sum(self.widths_)})
        return self._scan(X, [(np.arange(len(X)), slice(None))])

    def feature_maps(self, X: ArrayLike) -> list[Array]:
        """``transform``, unjoined: for each grain, an array ``(n, *positions, learner, class)``."""
        parts = np.split(self.transform(X), np.cumsum(self.widths_)[:-1], axis=1)
        return [
            part.reshape(len(part), *grain.pooled_positions, -1, len(self.classes_))
            for grain, part in zip(self.grains_, parts, strict=True)
        ]

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """A name for each output column, such as ``window4_at2_forest0_cat``."""
        check_is_fitted(self)
        names = [
            f"window{'x'.join(map(str, grain.window))}_at{'_'.join(map(str, at))}_forest{i}_{label}"
            for grain, models in zip(self.grains_, self.models_, strict=True)
            for at, i, label in product(
                np.ndindex(grain.pooled_positions), range(len(models[0])), self.classes_
            )
        ]
        return np.array(names, dtype=object)

    def memory_needed(
        self, shape: tuple[int, ...], n_classes: int, n_folds: int = 3
    ) -> dict[str, float]:
        """The GB that a scan of this ``shape`` ``(n, *extent, channels)`` can take, by purpose."""
        n, *extent, n_channels = shape
        needs = {"output": 0.0, "forests": 0.0, "windows": 0.0}
        for grain in self._grains(tuple(extent)):
            n_windows = n * grain.n_windows
            n_rows = min(n_windows * (n_folds - 1) // n_folds + 1, self.max_windows or n_windows)
            working = 24 * n_windows + GROWER_BYTES * n_rows  # where each window starts
            for learner in self._learners():
                needs["output"] += 4 * n * math.prod(grain.pooled_positions) * n_classes
                if isinstance(learner, Forest):
                    needs["forests"] += n_folds * most_bytes(learner, n_rows, n_classes)
                else:
                    working += 16 * n_rows * math.prod(grain.window) * n_channels
            needs["windows"] = max(needs["windows"], working)
        return {purpose: size / 1e9 for purpose, size in needs.items()}

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "models_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    def _fit(
        self, X: ArrayLike, y: ArrayLike, groups: Any, sample_weight: Any
    ) -> tuple[Array, Folds]:
        self.__dict__.pop("models_", None)
        self.column_names_ = column_names(X)
        X = check_examples(X, self.layout, self.column_names_)
        self.classes_, y = encode_labels(y, len(X))
        weights = check_weights(sample_weight, len(X))
        n_classes, random = len(self.classes_), check_random_state(self.random_state)
        folds = make_folds(self.cv, y, copy_groups(X, groups), groups, random)
        if folds is None:
            raise ValueError(
                'A scan cannot use cv="oob": a window\'s neighbours would give its label away. '
                "Use folds, such as cv=3."
            )
        self.example_shape_, self.grains_ = X.shape[1:], self._grains(X.shape[1:-1])
        learners = [seeded(self._learners(), random) for _ in self.grains_]
        self.widths_ = [
            math.prod(grain.pooled_positions) * len(own) * n_classes
            for grain, own in zip(self.grains_, learners, strict=True)
        ]
        self._check_memory(self.memory_needed(X.shape, n_classes, len(folds)))
        channels, models = rank_columns(X.reshape(-1, X.shape[-1])), []
        generator = np.random.default_rng(random.randint(2**31 - 1))
        for i, grain in enumerate(progress(self.grains_, "Window sizes", len(self.grains_))):
            matrix = window_matrix(grain, X)
            ranks = window_ranks(grain, channels, len(X))
            samples = []
            for train, _ in folds:
                train = train if weights is None else train[weights[train] > 0]
                n = len(train) * grain.n_windows
                drawn = generator.choice(n, min(n, self.max_windows or n), replace=False)
                example, position = np.divmod(np.sort(drawn), grain.n_windows)
                owners = train[example]
                rows = owners * grain.n_windows + position
                own_weights = None if weights is None else weights[owners]
                samples.append(
                    Sample(matrix[rows], ranks[rows], y[owners], n_classes, None, own_weights)
                )
            del matrix, ranks
            models.append(fit_on_each(learners[i], samples, self.n_jobs))
        self.models_ = models
        return X, folds

    def _scan(self, X: Array, parts: list[tuple[Array, slice]]) -> Array:
        """Scan each part's examples with its folds' forests, a few examples at a time."""
        output, places, tasks = np.empty((len(X), sum(self.widths_)), np.float32), [], []
        stops = np.cumsum(self.widths_)
        for i, (examples, folds) in product(range(len(self.grains_)), parts):
            size = max(1, WINDOWS_AT_ONCE // self.grains_[i].n_windows)
            for chunk in np.split(examples, range(size, len(examples), size)):
                places.append((chunk, slice(stops[i] - self.widths_[i], stops[i])))
                tasks.append(
                    (X, chunk, self.grains_[i], self.models_[i][folds], len(self.classes_))
                )
        steps = len(X) * sum(g.n_windows for g in self.grains_) * self.n_estimators * TYPICAL_DEPTH
        for i, maps in enumerate(run(_scan_chunk, tasks, steps, self.n_jobs, "Scanning")):
            output[places[i]] = maps
        return output

    def _learners(self) -> Sequence[Learner]:
        if self.learners is not None:
            return self.learners
        kinds = RandomForest, CompletelyRandomForest
        return [kind(self.n_estimators, min_samples_leaf=self.min_samples_leaf) for kind in kinds]

    def _grains(self, extent: tuple[int, ...]) -> list[Grain]:
        check_choice("pool", self.pool, [None, "mean", "max"])
        stride = check_count("stride", self.stride)
        for name in "pool_size", "max_windows":
            if getattr(self, name) is not None:
                check_count(name, getattr(self, name))
        return [
            Grain(extent, window, stride, self.pool, self.pool_size)
            for window in check_windows(self.windows, extent)
        ]

    def _check_memory(self, needs: dict[str, float]) -> None:
        mends = {
            "output": 'raise stride, or set pool="mean" with a larger pool_size',
            "forests": "lower max_windows or n_estimators, or raise min_samples_leaf",
            "windows": "raise stride, or lower max_windows",
        }
        if sum(needs.values()) > self.max_memory:
            largest = max(needs, key=needs.__getitem__)
            raise ValueError(
                f"This scan could take {sum(needs.values()):,.2f} GB, {needs[largest]:,.2f} GB of "
                f"it for the {largest}, and max_memory is {self.max_memory:g} GB. To shrink it, "
                f"{mends[largest]}. If you have the memory, raise max_memory. A GCForestClassifier "
                "takes these as scanner=MultiGrainedScanner(...), except for the stride and pooling."
            )

    def _check_new(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        X = check_examples(X, self.layout, self.column_names_)
        if X.shape[1:] != self.example_shape_:
            raise ValueError(
                f"Each example has shape {X.shape[1:]} (channels last), but the scanner was "
                f"fitted on {self.example_shape_}. Give examples of that shape."
            )
        return X


def _scan_chunk(
    X: Array, examples: Array, grain: Grain, models: list[list[Learner]], n_classes: int
) -> Array:
    vectors = ask_folds(models, window_matrix(grain, X[examples]), n_classes, n_jobs=1)
    return grain.pooled(vectors).reshape(len(examples), -1)
