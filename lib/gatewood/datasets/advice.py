"""What to know about your data before you train on it, and a split that does not leak."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gatewood.arrays import Array, significant
from gatewood.datasets.reading.results import Reading
from gatewood.datasets.reading.table import KINDS, is_id
from gatewood.estimators.inputs import is_measurement
from gatewood.estimators.splits import copy_groups, set_aside

FEWEST_TO_TEST, MOST_NUMBERED_CLASSES = 5, 20


@dataclass(frozen=True)
class Advice:
    """What was found. It prints as sentences."""

    id_columns: list[str]
    leave_out: list[str]  # the ids, and the columns that repeat the label
    is_continuous: bool  # the labels are a measurement, for a regressor
    rare_classes: list[Any]
    is_hopeless: bool  # no model can be trained and tested on this reading
    findings: list[str]

    def __repr__(self) -> str:
        return (
            "\n".join(self.findings) or "Nothing to leave out, and the labels are fit to train on."
        )


def advise(reading: Reading) -> Advice:
    """Look for the things that most often spoil a first experiment."""
    if (y := reading.y) is None:
        raise ValueError("The file was read without labels. Name their column with target=.")
    table = reading.X if isinstance(reading.X, pd.DataFrame) else pd.DataFrame()
    classes, counts = np.unique(y, return_counts=True)
    is_many_numbers = y.dtype.kind == "i" and len(classes) > MOST_NUMBERED_CLASSES
    is_numbering = is_many_numbers and classes[0] in (0, 1) and np.ptp(classes) < len(classes)
    is_continuous = is_measurement(y) or (is_many_numbers and not is_numbering)
    rare = [] if is_continuous else classes[counts < FEWEST_TO_TEST].tolist()
    ids = [
        n for n in table if n == reading.how.id or (len(y) >= 10 and is_id(n, table[n].to_numpy()))
    ]
    twins = [n for n in table if n not in ids and _repeats_label(table[n], y, is_continuous)]
    findings = [
        f"Column {name!r} looks like an id, so it is left out: a model could only memorise it."
        + " Its values repeat. If its rows are the steps of a sequence, read the file as sequences."
        * (table[name].nunique() <= len(table) / 2)
        for name in ids
    ]
    findings += [f"Column {name!r} gives the label away, so it is left out." for name in twins]
    findings += [
        f"Column {name!r} alone settles the label. Will you know it when you need a prediction?"
        for name in table
        if name not in ids + twins and not is_continuous and _settles_label(table[name], y)
    ]
    has_features = table.empty or len(ids + twins) < table.shape[1]
    if has_features and (n_repeats := len(y) - 1 - _groups(reading, ids + twins).max()):
        findings.append(
            f"{n_repeats:,} of the {len(y):,} examples repeat an earlier one, or share its id. "
            "Each stays on the same side of the split as that one. Otherwise the test score would "
            "be too high."
        )
    if is_continuous:
        findings.append(
            f"The labels are {len(classes):,} different numbers, so they count as a measurement. "
            f"If they are classes, read the file with text=[{reading.how.target!r}]."
        )
    if rare:
        findings.append(
            f"Too rare to test, with fewer than {FEWEST_TO_TEST} examples: "
            f"{', '.join(map(repr, rare[:10]))}{', …' * (len(rare) > 10)}."
        )
    if not (has_classes := len(classes) - len(rare) >= 2):
        findings.append("There are not two classes to test. Is this really the label column?")
    if not has_features:
        findings.append("No feature is left to learn from. Add columns of numbers or categories.")
    return Advice(
        ids, ids + twins, is_continuous, rare, not (has_classes and has_features), findings
    )


def split(
    reading: Reading, advice: Advice, test_size: float = 0.25, random_state: Any = 0
) -> tuple[Any, Any, Array, Array]:
    """``X_train, X_test, y_train, y_test``, with about ``test_size`` of each class in the test set.

    Copies of an example stay on one side, and so do examples that share an id. Rare classes go
    to training. If the advice is that nothing can be learned, that is raised as an error.
    """
    if advice.is_hopeless or (y := reading.y) is None:
        raise ValueError(advice)
    X = reading.X
    groups = _groups(reading, advice.leave_out)
    random = np.random.default_rng(random_state)
    if groups.max() < 1:
        raise ValueError(
            "All the examples are copies of one, or share one id, so none can be tested."
        )
    is_test = np.isin(np.arange(len(y)), set_aside(y, test_size, random, groups)[1])
    is_test &= ~np.isin(groups, groups[np.isin(y, advice.rare_classes)])
    train, test = np.flatnonzero(~is_test), random.permutation(np.flatnonzero(is_test))
    X_train, X_test = (
        X.iloc[rows] if isinstance(X, pd.DataFrame) else [X[i] for i in rows]
        for rows in (train, test)
    )
    return X_train, X_test, y[train], y[test]


def describe(reading: Reading) -> pd.DataFrame:
    """A row for each column or channel: its kind, its gaps, and its range or commonest values."""
    X, rows = reading.X, []
    if not isinstance(X, pd.DataFrame | pd.Series):
        X = pd.DataFrame(np.concatenate(X), columns=reading.names)
    for name, column in pd.DataFrame(X).items():
        kind = KINDS.get(column.dtype.kind, "text")
        if kind == "text":
            values = ", ".join(column.value_counts().index[:3]) + ", …" * (column.nunique() > 3)
        else:
            ends = column.agg(["min", "max"])
            values = " to ".join(
                significant(end, 6) if kind == "number" else str(end) for end in ends
            )
        rows.append((name, kind, column.isna().sum(), column.nunique(), values))
    return pd.DataFrame(rows, columns=["name", "kind", "missing", "distinct", "values"])


def _groups(reading: Reading, leave_out: list[str]) -> Array:
    """A number for each example, shared by those that belong on one side of a split."""
    X, ids = reading.X, None
    if isinstance(X, pd.DataFrame):
        X = np.column_stack([pd.factorize(X[name])[0] for name in X if name not in leave_out])
    if reading.ids is not None:  # an example without an id shares it with no other
        ids = np.where(reading.ids == "", -reading.lines, pd.factorize(reading.ids)[0])
    return copy_groups(X, ids)


def _repeats_label(column: pd.Series, y: Array, is_continuous: bool) -> bool:
    """Whether the column is the label under other names or in other units, but for a few rows."""
    if is_continuous:
        is_number = column.dtype.kind == "f" and column.nunique() > 2
        return is_number and abs(column.corr(pd.Series(y), "spearman")) > 0.999
    return column.nunique() <= len(pd.unique(y)) and _settles_label(column, y)


def _settles_label(column: pd.Series, y: Array) -> bool:
    """Whether the column's value, or the range in which it lies, tells the label almost always."""
    labels, values = pd.factorize(y)[0], pd.factorize(column, sort=True, use_na_sentinel=False)[0]
    n_classes, allowed = labels.max() + 1, 0.02 * (len(y) - np.bincount(labels).max())
    best = (
        pd.Series(labels).groupby([values, labels]).size().groupby(level=0).agg(["max", "idxmax"])
    )
    if n_classes < 2 or len(y) < FEWEST_TO_TEST * n_classes or len(y) - best["max"].sum() > allowed:
        return False
    changes = np.count_nonzero(np.diff([label for _, label in best["idxmax"]]))
    return len(best) <= n_classes or (column.dtype.kind != "O" and changes < n_classes + allowed)
