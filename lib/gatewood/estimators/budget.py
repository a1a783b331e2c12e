"""How many levels of a cascade fit in memory."""

import math
from collections.abc import Sequence
from typing import Any

from joblib import effective_n_jobs
from sklearn.base import clone

from gatewood.compiled.matrices import Sample
from gatewood.estimators.forests import Forest, fit_forests, most_bytes
from gatewood.estimators.learners import Learner

GROWER_BYTES = 150  # for each row, in each thread
BATCH_BYTES = 2**28  # what predicting may use at a time


def levels_that_fit(
    learners: Sequence[Learner],
    sample: Sample,
    n_folds: int,
    levels: range,
    max_memory: float,
    n_jobs: int | None,
) -> int:
    """The most of these ``levels`` that ``max_memory`` GB can hold. If none, the job is refused.

    ``n_folds`` is 1 for out-of-bag. Other libraries' learners are not counted.
    """
    forests = [learner for learner in learners if isinstance(learner, Forest)]
    n, n_features = len(sample.y), len(sample.ranks.first)
    # For each row: its values, its ranks, and their copies.
    row_bytes = 200 + 12 * n_features + 48 * len(learners) * sample.n_outputs
    row_bytes += GROWER_BYTES * effective_n_jobs(n_jobs)
    row_bytes += 2 * sum(forest.n_estimators for forest in forests) * (n_folds == 1)  # the bags
    working = n * row_bytes
    copies = max(1, n_folds - 1)  # k folds together see k - 1 times the rows

    def count(level: float) -> int:  # a level takes twice its size while its trees are joined
        return math.floor((max_memory * 1e9 - working) / max(level, 1)) - 1

    level = copies * sum(most_bytes(forest, n, sample.n_outputs) for forest in forests)
    if count(level) < levels[-1]:  # that was the worst case, so grow a tree of each kind and see
        bagged: dict[str, Any] = {"bootstrap": True} if n_folds == 1 else {}
        trials = [clone(f).set_params(n_estimators=1, random_state=0, **bagged) for f in forests]
        fit_forests(trials, [sample] * len(trials), n_jobs)
        pairs = zip(trials, forests, strict=True)
        level = copies * sum(trial.trees_.nbytes * forest.n_estimators for trial, forest in pairs)
    if count(level) < levels[0]:
        raise ValueError(
            f"This cascade would take {level / 1e9:,.2f} GB a level and {working / 1e9:,.2f} GB to "
            f"work in, and max_memory is {max_memory:g} GB. Lower n_estimators, or give learners with "
            "a larger min_samples_leaf, or use fewer rows. If you have the memory, raise max_memory."
        )
    return min(count(level), levels[-1])


def batches(n_rows: int, row_bytes: int, max_memory: float) -> list[slice]:
    """Runs of rows that can be predicted at once."""
    size = max(1, int(min(BATCH_BYTES, max_memory * 1e9) // row_bytes))
    return [slice(start, start + size) for start in range(0, n_rows, size)]
