"""Trained models' answers: for a new file, and scored on a test set."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gatewood.arrays import Array, significant
from gatewood.datasets.advice import Advice
from gatewood.datasets.reading.columns import spelling
from gatewood.datasets.reading.readers import inspect_like


@dataclass(frozen=True)
class Answers:
    """A row for each example, and notes. ``score`` is None unless the file has labels."""

    table: pd.DataFrame
    notes: list[str]
    score: float | None = None  # accuracy for classes; the mean absolute error for numbers


def predict_file(model: Any, path: Any, **options: Any) -> Answers:
    """Read a file as the model's training file was read, and answer for every example in it.

    Each answer stands beside its id as written, or else beside its line in the file. Labels that
    were left in the file are set aside, and the answers are scored against them. For a series,
    the answers are the steps after its end. The options are those of :func:`inspect_like`.
    """
    data = inspect_like(model, path, **options)
    how = data.how
    if how.layout == "series":
        return Answers(model.predict(data.X).reset_index(), data.notes)
    columns = [pd.Series(data.lines, name="line") if data.ids is None else data.ids]
    if is_classifier := hasattr(model, "predict_proba"):
        vectors = model.predict_proba(data.X)
        predicted = model.classes_[vectors.argmax(axis=1)]
        found = {"prediction": predicted, "share": vectors.max(axis=1).astype(float).round(2)}
    else:
        found = {"prediction": (predicted := model.predict(data.X))}
    columns.append(pd.DataFrame(found))
    if data.y is None or not (has_label := pd.notna(data.y)).any():
        return Answers(pd.concat(columns, axis=1), data.notes)
    labels, predicted = data.y[has_label], predicted[has_label]
    if is_classifier:
        labels, predicted, classes = (
            _comparable(own, labels) for own in (labels, predicted, model.classes_)
        )
        if len(set(labels)) > 1 and set(labels).isdisjoint(classes):
            raise ValueError(
                f"Column {how.target!r} has {data.y[has_label][:3].tolist()}, but the model's "
                f"classes are {model.classes_[:5].tolist()}. Write the labels as they were in "
                "training, or remove them."
            )
        score = float(np.mean(labels == predicted))
        note = f"{score:.1%} of the answers agree with the file's {len(labels):,} labels."
    else:
        score = float(np.mean(abs(labels - predicted)))
        miss = significant(score, 3)
        note = f"The answers miss the file's {len(labels):,} labels by {miss} on average."
    columns.append(pd.Series(data.y, name=how.target).convert_dtypes())
    return Answers(pd.concat(columns, axis=1), [*data.notes, note], score)


def _comparable(values: Any, labels: Any) -> Any:
    """Classes as numbers if the file's labels are, or else in the spelling that their forms share."""
    if labels.dtype.kind in "if":
        return pd.to_numeric(values, errors="coerce")
    return np.array([spelling(str(value)) for value in values], object)


def compare(
    predictions: dict[str, Array], y_train: Array, y_test: Array, advice: Advice
) -> pd.DataFrame:
    """A row of test scores for each model, after one for a baseline that ignores the input.

    For classes: accuracy, and the recall of the eight commonest. For a measurement: the mean
    absolute error. Each ± is a standard error.
    """
    usual = np.median(y_train) if advice.is_continuous else pd.Series(y_train).mode()[0]
    classes, rows = pd.Series(y_test).value_counts(sort=False).sort_index().nlargest(8), []
    for name, predicted in ({"baseline": np.full(len(y_test), usual)} | predictions).items():
        if advice.is_continuous:
            errors = pd.Series(abs(predicted - y_test))
            error = f"{significant(errors.mean(), 4)} ± {significant(errors.sem(), 2)}"
            rows.append({"model": name, "mean error": error})
        else:
            is_right = pd.Series(predicted == y_test)
            row = {"model": name, "accuracy": f"{is_right.mean():.1%} ± {is_right.sem():.1%}"}
            for k, n in classes.items():
                row[f"recall of {k} ({n})"] = f"{is_right[y_test == k].mean():.0%}"
            rows.append(row)
    return pd.DataFrame(rows)
