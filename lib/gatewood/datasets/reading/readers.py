"""The functions that read a file: by itself, or as a trained model's file was read."""

import json
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gatewood.arrays import Array
from gatewood.checks import check_choice
from gatewood.datasets.reading.results import Doubt, Reading, Schema
from gatewood.datasets.reading.sequences import as_sequences, as_series
from gatewood.datasets.reading.sheet import Name, Sheet
from gatewood.datasets.reading.table import as_table

EXAMPLES = Path(__file__).parents[1] / "data"


def read_table(
    path: Any, target: Name | None = None, **options: Any
) -> tuple[pd.DataFrame, Array | None]:
    """Read a CSV, TSV, ARFF or Excel file with one example in each row.

    Where the file is ambiguous, the error names the option that settles it. Rows without a label
    are left out, with a warning. :doc:`files` has all the options, and the limits.

    Parameters
    ----------
    target : str, int, False or None
        The label column's name or position. By default the one named label, class or target, or
        else the last. False means that there is none.

    Returns
    -------
    X : DataFrame
        Columns of floats, dates or text, with NaN for what is missing. ``X.attrs["units"]`` has
        the units, such as kg or %, that were taken off the numbers.
    y : array, or None if ``target`` is False

    Examples
    --------
    >>> X, y = read_table(EXAMPLES / "wines.csv")
    >>> X.shape, str(y[0])
    ((172, 14), 'cultivar 1')
    """
    return _pair(inspect_table(path, target, **options))


def read_sequences(
    path: Any,
    target: Name | None = None,
    id: Name | None = None,
    time: Name | None = None,
    **options: Any,
) -> tuple[Any, Array | None]:
    """Read a file of sequences. ``target``, ``id`` and ``time`` name columns; False means none.

    With ``layout="rows"``, each row is a sequence, as in the UCR archive, and ``X`` is (n, time),
    or a list if the lengths differ. With ``layout="steps"``, the rows that share an id are the
    steps of one sequence, and ``X`` is a list of (time, channels) arrays. Gaps are NaN.

    >>> X, y = read_sequences(EXAMPLES / "voices.csv")
    >>> len(X), X[0].shape
    (87, (20, 4))
    """
    return _pair(inspect_sequences(path, target, id, time, **options))


def read_series(
    path: Any, target: Name | None = None, time: Name | None = None, **options: Any
) -> pd.Series:
    """Read one long series: the column ``target``, by default the last of numbers, in time order.

    >>> read_series(EXAMPLES / "co2.csv").index[0]
    Timestamp('1958-03-01 00:00:00')
    """
    return _pair(inspect_series(path, target, time, **options))[0]


def inspect_table(
    path: Any, target: Name | None = None, id: Name | None = None, **options: Any
) -> Reading:
    """:func:`read_table`, with the ids, and notes on how the file was read."""
    return as_table(Sheet(path, **options), target, id)


def inspect_sequences(
    path: Any,
    target: Name | None = None,
    id: Name | None = None,
    time: Name | None = None,
    layout: str | None = None,
    **options: Any,
) -> Reading:
    """:func:`read_sequences`, with the ids, and notes on how the file was read."""
    check_choice("layout", layout, [None, "rows", "steps"])
    return as_sequences(Sheet(path, **options), target, id, time, layout)


def inspect_series(
    path: Any, target: Name | None = None, time: Name | None = None, **options: Any
) -> Reading:
    """:func:`read_series`, with notes on how the file was read."""
    return as_series(Sheet(path, **options), target, time)


def inspect_like(model: Any, path: Any, target: bool | None = None, **options: Any) -> Reading:
    """Read a new file as the model's training file was read. Every example is kept.

    ``y`` has the labels, if the file has their column. Where that is unclear, ``target`` says so.
    """
    first = getattr(model, "steps", [(None, model)])[0][1]
    if not (record := getattr(first, "schema_", None)):
        raise ValueError(
            "The model does not know how its training file was read. Fit a Forecaster, or a "
            "pipeline that begins with TableEncoder() or SequenceFiller(schema=data.schema)."
        )
    like, time = Schema(**json.loads(record)), options.pop("time", None)
    sheet = Sheet(path, like=like, **options)
    if not (sheet.header and like.header):
        sheet.rename(_names_by_position(sheet, like, target))
    label = like.target if like.target in sheet.columns and target is not False else False
    key = like.id if like.id in sheet.columns else None
    sheet.require([] if like.layout == "rows" else [*like.kinds])
    if like.layout == "table":
        return as_table(sheet, label, key)
    if like.layout == "series":
        return as_series(sheet, label, time)
    sheet.require([like.id] if like.id and like.layout == "steps" else [])
    return as_sequences(sheet, label, key or False, time, like.layout)


def _names_by_position(sheet: Sheet, like: Schema, has_label: bool | None) -> list[str]:
    """The model's names for a file's columns, whose number shows whether the label is among them."""
    names, width = like.columns or [*like.kinds], len(sheet.columns)
    is_ragged = like.layout == "rows" and not like.length
    if has_label is None and is_ragged and like.target:
        place = -1 if like.target == names[-1] else names.index(like.target)
        ends = [*sheet.columns.values()][place]
        if like.label_kind == "number":
            raise Doubt("Does this file have the labels too?", target=[True, False])
        has_label = ends.label_kind() == "text"
    if has_label is False or (has_label is None and width == len(names) - 1):
        names = [name for name in names if name != like.target]
    if is_ragged:
        steps = np.flatnonzero(np.isin(names, [*like.kinds]))
        before, after = names[: steps[0]], names[steps[-1] + 1 :]
        names = [*before, *(f"step {i + 1}" for i in range(width - len(before + after))), *after]
    if len(names) != width:
        raise ValueError(
            f"The file has {width} columns, where the model's training file had "
            f"{len(like.columns or like.kinds)}, counting the labels. Give it the same columns."
        )
    return names


def _pair(reading: Reading) -> tuple[Any, Array | None]:
    for note in reading.omissions:
        warnings.warn(note, stacklevel=3)
    return reading.X, reading.y
