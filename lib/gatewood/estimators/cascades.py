"""The cascade forest, for classes and for numbers."""

import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import count
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from gatewood.arrays import Array
from gatewood.checks import check_count, keep_settings
from gatewood.compiled.matrices import Sample
from gatewood.estimators import forests
from gatewood.estimators.base import TableClassifier, TableEstimator, TableRegressor, shares
from gatewood.estimators.budget import batches, levels_that_fit
from gatewood.estimators.held_out import make_folds
from gatewood.estimators.inputs import check_weights
from gatewood.estimators.learners import Learner, seeded
from gatewood.estimators.levels import Growth, Level, Passage
from gatewood.estimators.scoring import score_classes, score_numbers
from gatewood.estimators.splits import copy_groups, set_aside
from gatewood.forest import grow_cascade
from gatewood.progress_bars import progress

SCREENING = 0.03  # with screening=True: the leavers' error rate, as a share of the level's
ROWS_WORTH_SCREENING = 5000  # with fewer, it saves little and leaves later levels too few


class Cascade(TableEstimator):
    """Adds levels of forests for as long as a held-out score improves."""

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """Grow the cascade. Copies of a row, and rows of one of the ``groups``, are held out together."""
        growth = self._start(X, y, groups, sample_weight)
        most = self._check_memory(growth)
        if self.validation_fraction is None:
            levels = self._grow(growth, most)
        else:
            depth = len(self._grow_on_part(growth, most))
            levels = [growth.next_level()[0] for _ in progress(range(depth), "Refit", depth)]
        if len(levels) == most < self.max_levels:
            warnings.warn(
                f"The score was still rising at level {most}, the last that fits in max_memory.",
                stacklevel=2,
            )
        self._keep(levels)
        return self

    def grow(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Iterator[Array]:
        """Add one level at each step, for as long as you ask: no stopping rule or budget applies.

        Yields the new level's held-out answers, shaped (row, forest, class or target).
        Between steps the cascade can predict.
        """
        growth, levels = self._start(X, y, groups, sample_weight), []
        while True:
            level, answers = growth.next_level()
            self._record(level, answers, growth.sample)
            levels.append(level)
            self._keep(levels)
            yield answers

    @property
    def feature_importances_(self) -> Array:
        """Each original feature's share of the importance that the kept learners give to them."""
        check_is_fitted(self)
        total = np.zeros(self.n_features_in_)
        for depth, models in enumerate(self.levels_):
            own = total[self._columns(depth)]
            own += sum(model.feature_importances_[: len(own)] for fold in models for model in fold)
        return shares(total)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_levels_")

    def _start(self, X: ArrayLike, y: ArrayLike, groups: Any, sample_weight: Any) -> Growth:
        self.__dict__.pop("n_levels_", None)
        X = self._check_rows(X, reset=True)
        labels, self.n_outputs_, targets = self._encode(y, len(X))
        check_count("max_levels", self.max_levels)
        if self.patience is not None:
            check_count("patience", self.patience)
        if not self.tol >= 0:
            raise ValueError(f"tol is the least gain that counts, 0 or more; got {self.tol!r}.")
        for start, stop in self.feature_groups or ():
            if not 0 <= start < stop <= X.shape[1]:
                raise ValueError(
                    f"feature_groups has {start, stop}, but X has {X.shape[1]} columns."
                )
        self._check_answers()
        self.history_: list[dict[str, float]] = []
        weights = check_weights(sample_weight, len(X))
        return self._growth(X, labels, groups, targets, weights, copy_groups(X, groups))

    def _growth(self, X: Array, y: Array, groups: Any, *known: Any) -> Growth:
        """``known`` are a sample's targets, weights and groups."""
        sample = Sample.of(X, y, self.n_jobs, self.n_outputs_, *known)
        cv, learners = self.cv, self.learners
        if isinstance(cv, str) and cv == "auto":
            cv = "oob" if learners is None and groups is None else 3
        if learners is None:
            n = check_count("n_forests", self.n_forests)
            learners = [forest for forest in self._default_forests() for _ in range(n)]
        random, screening = check_random_state(self.random_state), self._screening(len(X))
        return Growth(
            X, sample, groups, learners, cv, self._columns, screening, random, self.n_jobs
        )

    def _check_memory(self, growth: Growth) -> int:
        """The most levels to try."""
        sample, random = growth.sample, np.random.RandomState(0)
        learners = seeded(growth.learners, random, is_classifier(self))
        folds: Any = make_folds(growth.cv, sample.y, sample.groups, growth.groups, random)
        fewest = self.max_levels if self.patience is None else min(2, self.max_levels)
        levels, n_folds = range(fewest, self.max_levels + 1), len(folds or [None])
        return levels_that_fit(learners, sample, n_folds, levels, self.max_memory, self.n_jobs)

    def _grow(self, growth: Growth, most: int, aside: Any = None) -> list[Level]:
        """Run the core's growth loop. Levels are scored on the rows set ``aside``, if there are any."""

        def fit_level(features: Array, _: Array) -> tuple[Level, Array, float]:
            next(progress_line)
            level, answers = growth.fit_level(features)
            if aside is None:
                score = self._record(level, answers, growth.sample)
            else:
                score = self._record(level, aside[0].through(level), aside[1])
            return level, answers, growth.depth if keeps_all else score

        keeps_all = self.patience is None  # then each level must seem better than the last
        tol, patience = (0, 1) if keeps_all else (self.tol, self.patience)
        with closing(progress(count(), "Levels")) as progress_line:
            X, y = growth.X, growth.sample.y
            return grow_cascade(X, y, fit_level, tol, patience, most, growth.join)

    def _grow_on_part(self, whole: Growth, most: int) -> list[Level]:
        share, X, sample = self.validation_fraction, whole.X, whole.sample
        if not 0 < share < 1:
            raise ValueError(f"validation_fraction must lie between 0 and 1; got {share!r}.")
        train, aside = set_aside(
            sample.y, share, check_random_state(self.random_state), sample.groups
        )
        part = sample[train]
        groups = None if whole.groups is None else np.asarray(whole.groups)[train]
        together = np.unique(np.asarray(part.groups), return_inverse=True)[1]
        growth = self._growth(X[train], part.y, groups, part.targets, part.weights, together)
        return self._grow(growth, most, (self._passage(X[aside]), sample[aside]))

    def _columns(self, depth: int) -> slice:
        """The original columns that the level at this depth (0 for the first) reads."""
        if depth and not self.passthrough:
            return slice(0, 0)
        groups = self.feature_groups or [(0, self.n_features_in_)]
        return slice(*groups[depth % len(groups)])

    def _record(self, level: Level, answers: Array, sample: Sample) -> float:
        scores, depth = self._scores(answers.mean(axis=1), sample), len(self.history_)
        if np.isnan(scores["score"]):
            raise ValueError(
                f"scoring={self.scoring!r} gave NaN, so the levels cannot be compared. "
                "A class may be absent from the rows set aside: choose another score."
            )
        n_features = level.columns.stop - level.columns.start + (answers[0].size if depth else 0)
        self.history_.append(
            {"level": depth + 1, "n_features": n_features, "n_rows": level.n_rows} | scores
        )
        return scores["score"]

    def _keep(self, levels: list[Level]) -> None:
        self.levels_ = [level.models for level in levels]
        self.thresholds_ = [level.threshold for level in levels]
        self.n_levels_ = len(levels)

    def _passage(self, X: Array) -> Passage:
        return Passage(X, self.n_outputs_, is_classifier(self), self.n_jobs)

    def _stages(self, passage: Passage) -> Iterator[Array]:
        for depth, models in enumerate(progress(self.levels_, "Levels", self.n_levels_)):
            yield passage.through(Level(models, self._columns(depth), self.thresholds_[depth]))

    def _outputs(self, X: ArrayLike) -> Array:
        X = self._check_rows(X)
        outputs = np.empty((len(X), self.n_outputs_))
        row_bytes = 16 * X.shape[1] + 32 * len(self.levels_[0][0]) * self.n_outputs_
        for rows in batches(len(X), row_bytes, self.max_memory):
            outputs[rows] = deque(self._stages(self._passage(X[rows])), maxlen=1)[0].mean(axis=1)
        return outputs


class CascadeForestClassifier(TableClassifier, Cascade):
    """The deep forest for tables. It adds levels for as long as a held-out score improves.

    Parameters
    ----------
    n_estimators : int
        The trees in each forest.
    n_forests : int
        The forests of each of the two kinds in a level.
    cv : int, splitter, "oob" or "auto"
        How training rows get class vectors: see :func:`~gatewood.held_out_vectors`. With folds,
        each level deals new ones, and new rows get the mean of the folds' models. With "oob" both
        kinds bootstrap. "auto" is "oob", or 3 folds if you give ``learners`` or ``groups``.
    max_levels : int
        The most levels to try.
    tol, patience : float, int or None
        Growth stops when ``patience`` levels in a row have not beaten the best score by more than
        ``tol``, and the levels after the best are dropped. None keeps exactly ``max_levels``.
    scoring : str or callable
        Any scikit-learn scorer. It sees labels numbered from 0, in the order of ``classes_``.
    passthrough : bool
        Whether levels after the first see the original features beside the class vectors.
    validation_fraction : float or None
        Judge the levels on this share of the rows, set aside, then refit on all the rows.
    learners : list of classifiers or None
        A level's members, in place of ``n_forests`` forests of ``n_estimators`` trees.
    feature_groups : list of (start, stop) or None
        Ranges of columns that feed the levels in turn. By default each level gets every column.
    n_jobs : int or None
        The number of threads; -1 uses every core. It never changes the result.
    random_state : int, RandomState or None
        Seeds the folds, and every learner that has no seed of its own.
    extra_trees : bool
        Whether the second kind of forest is extra trees, or completely random as in the paper.
    screening : bool, float or "auto"
        Confidence screening: rows that a level is sure of leave the cascade there. The held-out
        error rate of those that leave is at most this share of the level's. True means 0.03.
        "auto" is True from 5,000 rows on, unless you give ``learners``.
    max_memory : float
        The budget in GB. Growth ends at the last level that fits, and a cascade in which two
        levels would not fit is refused at once.

    Attributes
    ----------
    classes_ : array
        The labels, in the order of a class vector's entries.
    n_levels_ : int
        The number of levels kept.
    levels_ : list
        Their fitted models, indexed [level][fold][learner].
    thresholds_ : list of float
        The confidence at which rows leave after each level; infinite if none do.
    history_ : list of dict
        For every level tried: ``level``, ``n_features``, the ``n_rows`` that reached it, and the
        held-out ``score`` and ``accuracy`` of all rows. After level 1 these flatter a little, so
        keep a test set apart.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> cascade = CascadeForestClassifier(n_estimators=20, random_state=0).fit(X, y)
    >>> [level["n_features"] for level in cascade.history_[:2]]
    [4, 10]
    """

    def __init__(
        self,
        n_estimators: int = 200,
        n_forests: int = 1,
        cv: Any = "auto",
        max_levels: int = 20,
        tol: float = 1e-3,
        patience: int | None = 1,
        scoring: Any = "neg_brier_score",
        passthrough: bool = True,
        validation_fraction: float | None = None,
        learners: Sequence[Learner] | None = None,
        feature_groups: Sequence[tuple[int, int]] | None = None,
        n_jobs: int | None = -1,
        random_state: Any = None,
        *,
        extra_trees: bool = True,
        screening: bool | float | str = "auto",
        max_memory: float = 4.0,
    ) -> None:
        keep_settings(self, locals())

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Array]:
        """What ``predict_proba`` would give if the cascade ended at level 1, 2, and so on."""
        return (vectors.mean(axis=1) for vectors in self.staged_class_vectors(X))

    def staged_class_vectors(self, X: ArrayLike) -> Iterator[Array]:
        """Each level's class vectors in turn, shaped (row, forest, class).

        A row that has left by screening keeps those of the level at which it left.
        """
        return self._stages(self._passage(self._check_rows(X)))

    def exit_levels(self, X: ArrayLike) -> Array:
        """The level, counting from 1, that gives each row its answer."""
        passage = self._passage(self._check_rows(X))
        levels = np.ones(len(passage.X), int)
        for _ in self._stages(passage):
            levels[passage.rows] += 1
        return levels.clip(max=self.n_levels_)

    def _default_forests(self) -> list[Learner]:
        n, competing = self.n_estimators, "sqrt" if self.extra_trees else 1
        return [forests.RandomForest(n), forests.CompletelyRandomForest(n, max_features=competing)]

    def _screening(self, n_rows: int) -> float:
        screening = self.screening
        if screening == "auto":
            screening = self.learners is None and n_rows >= ROWS_WORTH_SCREENING
        if screening is not True and not (
            isinstance(screening, Real) and 0 <= float(screening) < 1
        ):
            raise ValueError(
                f'screening must be "auto", a bool, or a share below 1; got {screening!r}.'
            )
        return SCREENING if screening is True else float(screening)

    def _check_answers(self) -> None:
        if self.n_outputs_ < 2:
            raise ValueError("y holds only 1 class. A cascade needs at least 2 to tell apart.")
        trial = np.arange(self.n_outputs_).repeat(3)  # a bad scorer fails before any fitting
        score_classes(self.scoring, np.eye(self.n_outputs_)[trial], trial)

    def _scores(self, vectors: Array, sample: Sample) -> dict[str, float]:
        accuracy = np.average(vectors.argmax(axis=1) == sample.y, weights=sample.weights)
        score = score_classes(self.scoring, vectors, sample.y, sample.weights)
        return {"score": score, "accuracy": float(accuracy)}


class CascadeForestRegressor(TableRegressor, Cascade):
    """The deep forest for one or several numbers. Each forest hands on its held-out prediction.

    The parameters and attributes are those of :class:`CascadeForestClassifier`, without screening.
    The default score is R², so ``tol`` does not depend on the targets' units. A leaf of the default
    forests holds at least 2 rows.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((300, 3))
    >>> cascade = CascadeForestRegressor(random_state=0).fit(X[:200], X[:200].sum(axis=1))
    >>> cascade.score(X[200:], X[200:].sum(axis=1)) > 0.9
    True
    """

    def __init__(
        self,
        n_estimators: int = 150,
        n_forests: int = 1,
        cv: Any = "auto",
        max_levels: int = 20,
        tol: float = 1e-3,
        patience: int | None = 1,
        scoring: Any = "r2",
        passthrough: bool = True,
        validation_fraction: float | None = None,
        learners: Sequence[Learner] | None = None,
        feature_groups: Sequence[tuple[int, int]] | None = None,
        n_jobs: int | None = -1,
        random_state: Any = None,
        *,
        extra_trees: bool = True,
        max_memory: float = 4.0,
    ) -> None:
        keep_settings(self, locals())

    def staged_predict(self, X: ArrayLike) -> Iterator[Array]:
        """What ``predict`` would give if the cascade ended at level 1, 2, and so on."""
        stages = self._stages(self._passage(self._check_rows(X)))
        return (answers.mean(axis=1).reshape(-1, *self.y_shape_) for answers in stages)

    def _default_forests(self) -> list[Learner]:
        n, competing = self.n_estimators, None if self.extra_trees else 1
        return [
            forests.RandomForestRegressor(n, min_samples_leaf=2),
            forests.CompletelyRandomForestRegressor(n, max_features=competing, min_samples_leaf=2),
        ]

    def _screening(self, n_rows: int) -> float:
        return 0

    def _check_answers(self) -> None:
        score_numbers(self.scoring, np.arange(1.0, 4), np.arange(1.0, 4))

    def _scores(self, answers: Array, sample: Sample) -> dict[str, float]:
        return {"score": score_numbers(self.scoring, answers, sample.answers, sample.weights)}
