"""Pipeline steps that turn a file's contents into what the models take."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_consistent_length
from sklearn.utils.validation import check_is_fitted

from gatewood.arrays import Array
from gatewood.datasets.generated import resample
from gatewood.datasets.reading.columns import check_unit, parse, spelling
from gatewood.estimators.inputs import column_names, in_named_order, is_measurement
from gatewood.estimators.splits import copy_groups
from gatewood.forest import deal_folds

MOST_CODES = 20  # a column with more categories is replaced by their effects on the label
MOST_EFFECTS, FOLDS = 8, 10  # effects are found for the commonest classes, from the other folds
PRIOR_ROWS = 5  # a category's effect is shrunk as if it had so many more rows, of no effect
NUMBERS = "floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"
KINDS = dict.fromkeys(NUMBERS, "number")
KINDS |= dict.fromkeys(["datetime64", "datetime", "date", "period"], "date")
KINDS |= dict.fromkeys(["timedelta64", "timedelta"], "duration")


class TableEncoder(TransformerMixin, BaseEstimator):
    """Makes a DataFrame all numbers: text becomes category codes, dates and durations become days.

    Columns are found by name, so a new table may have them in another order, or have more.
    A category that training never showed counts as missing, but a column that is mostly such is
    refused. If both tables come from ``read_table``, so is a changed unit, as from kg to g.

    A column with over 20 categories gets *target encoding*, if ``y`` is given: a category is
    replaced by how far its rows' labels lie from the average. ``fit_transform``, which a pipeline
    calls, works that out for each row from other rows, so that no row sees its own label.

    Parameters
    ----------
    drop : list of str
        Columns to leave out.

    Examples
    --------
    >>> encoder = TableEncoder().fit(pd.DataFrame({"tree": ["oak", "ash"]}))
    >>> encoder.transform(pd.DataFrame({"Tree": ["Oak", "elm"]}))["tree"].tolist()
    [1.0, nan]
    """

    def __init__(self, drop: Sequence[str] = ()) -> None:
        self.drop = drop

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note each column's kind, and the categories in the columns of text."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> pd.DataFrame:  # type: ignore[override]
        """Fit, and encode the training rows, each without the help of its own label."""
        self.units_, table = _units(X), _columns(X)
        self.names_in_ = [*table]
        dropped = [*map(str, np.array(self.drop, object, ndmin=1))]
        if unknown := [name for name in dropped if name not in table]:
            raise ValueError(f"There is no column {unknown[0]!r} to drop, in {[*table][:20]}.")
        self.kinds_ = {name: _kind(table[name]) for name in table if name not in dropped}
        if not self.kinds_:
            raise ValueError("No feature is left to learn from: every column is dropped.")
        self.schema_ = json.dumps(_schema(X) | {"kinds": self.kinds_})
        self.categories_, self.novelty_, self.effects_ = {}, {}, {}
        for name in (name for name, kind in self.kinds_.items() if kind == "text"):
            counts = _words(table[name]).value_counts()
            self.categories_[name] = sorted(counts.index)
            if len(counts) > MOST_CODES:  # new rows will bring about as many new categories
                self.novelty_[name] = float(np.sum(counts == 1) / counts.sum())
        codes = self._encode(X)
        if y is None or not self.novelty_:
            return pd.DataFrame(codes)
        check_consistent_length(*codes.values(), y)
        targets, self.effect_names_ = _targets(np.asarray(y))
        groups = copy_groups(np.column_stack([*codes.values()]))
        folds = deal_folds(targets.argmax(axis=1), groups, FOLDS, np.random.default_rng(0))
        held_out = {}
        for name in self.novelty_:
            n, own = len(self.categories_[name]), codes[name]
            self.effects_[name], held_out[name] = _effects(own, targets, n), np.zeros(targets.shape)
            for fold in np.unique(folds):
                others = _effects(own[folds != fold], targets[folds != fold], n)
                held_out[name][folds == fold] = _look_up(others, own[folds == fold])
        return self._table(codes, held_out)

    def transform(self, X: Any) -> pd.DataFrame:
        """The fitted columns, as floats."""
        check_is_fitted(self)
        codes = self._encode(X)
        return self._table(codes, {n: _look_up(own, codes[n]) for n, own in self.effects_.items()})

    def _table(self, codes: dict[str, Array], effects: dict[str, Array]) -> pd.DataFrame:
        columns: dict[str, Array] = {}
        for name in codes:
            if name in effects:
                names = [f"{name} → {label}" for label in self.effect_names_]
                columns |= dict(zip(names, effects[name].T, strict=True))
            else:
                columns[name] = codes[name]
        return pd.DataFrame(columns)

    def _encode(self, X: Any) -> dict[str, Array]:
        """Each fitted column as numbers, days or codes."""
        table, units, encoded = _columns(X), _units(X), {}
        own_names, schema = json.loads(self.schema_).get("header"), _schema(X)
        if schema.get("header") is False is own_names and len(table) == len(self.names_in_):
            # Columns without names were numbered with the label among them, and now without it.
            table, units = dict(zip(self.names_in_, table.values(), strict=True)), None
        table = {name.casefold(): table[name] for name in table} | table
        for name, kind in self.kinds_.items():
            column = table.get(name, table.get(name.casefold()))
            if column is None:
                raise ValueError(
                    f"The table lacks the column {name!r}, which the model was fitted on."
                )
            unit = (units or {}).get(name.casefold(), "")
            if column.isna().all():
                encoded[name] = np.full(len(column), np.nan)
            elif kind == "text":
                encoded[name] = self._codes(name, column, unit)
            else:
                if units is not None and self.units_ is not None:
                    check_unit(name, self.units_.get(name.casefold(), ""), unit)
                encoded[name] = _amounts(name, column, kind)
        return encoded

    def _codes(self, name: str, column: pd.Series, unit: str) -> Array:
        known = self.categories_[name]
        words = _words(_respelled(column, unit, known) if column.dtype.kind == "f" else column)
        codes = pd.Index(known, object).get_indexer(words)
        unseen, n_given = words[(codes < 0) & words.notna().to_numpy()], words.notna().sum()
        if len(unseen) > (0.5 + self.novelty_.get(name, 0)) * n_given:
            new = unseen.value_counts().index[:3].tolist()
            is_short_form = any(word.startswith(new[0].casefold()) for word in known)
            if len(unseen) >= 5 or (len(unseen) == n_given and (len(new) > 1 or is_short_form)):
                raise ValueError(
                    f"Column {name!r} has {new}, where training had {known[:5]}. Spell the "
                    "categories as they were in training; if they are really new, empty the cells."
                )
        return np.where(codes < 0, np.nan, codes)


class SequenceFiller(TransformerMixin, BaseEstimator):
    """Fills the gaps in sequences along straight lines, and can stretch them to one length.

    Parameters
    ----------
    length : int or None
        The common length that forests need. None keeps each sequence's own, for a GRU.
    schema : str or None
        ``inspect_sequences(path).schema``. With it, ``predict_file`` reads new files alike.

    Examples
    --------
    >>> SequenceFiller().fit_transform([[1, np.nan, 3]])[0].ravel()
    array([1., 2., 3.])
    """

    def __init__(self, length: int | None = None, schema: str | None = None) -> None:
        self.length = length
        self.schema = schema

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the channels' names, and their means, for a sequence that lacks one altogether."""
        self.names_, self.schema_ = column_names(X), self.schema
        self.means_ = pd.DataFrame(np.concatenate(self._arrays(X))).mean().fillna(0).to_numpy()
        return self

    def transform(self, X: Any) -> Any:
        """A list of (time, channels) arrays; with ``length``, one array of them."""
        check_is_fitted(self)
        filled = self._arrays(X)
        for sequence in filled:
            if sequence.shape[1] != len(self.means_):
                raise ValueError(
                    f"Expected {len(self.means_)} channel(s); got {sequence.shape[1]}."
                )
            for j in np.flatnonzero(np.isnan(sequence).any(axis=0)):
                known = np.flatnonzero(~np.isnan(sequence[:, j]))
                steps = np.arange(len(sequence))
                sequence[:, j] = (
                    np.interp(steps, known, sequence[known, j]) if len(known) else self.means_[j]
                )
        return filled if self.length is None else resample(filled, self.length)

    def _arrays(self, X: Any) -> list[Array]:
        X = in_named_order(X, self.names_)
        sequences = X.to_numpy() if isinstance(X, pd.DataFrame) else X
        return [np.array(sequence, float).reshape(len(sequence), -1) for sequence in sequences]


def _columns(X: Any) -> dict[str, pd.Series]:
    table = pd.DataFrame(X).copy(deep=False)
    table.attrs = {}  # pandas would copy them for every column
    if len(columns := {str(name): column for name, column in table.items()}) < table.shape[1]:
        raise ValueError("Two columns have the same name. Give each its own.")
    return columns


def _schema(X: Any) -> dict[str, Any]:
    return json.loads(getattr(X, "attrs", {}).get("schema", "{}"))


def _units(X: Any) -> dict[str, str] | None:
    """The units that the reader took off the columns; None for a table from elsewhere."""
    units = getattr(X, "attrs", {}).get("units")
    return {name.casefold(): units[name] for name in units} if isinstance(units, dict) else None


def _kind(column: pd.Series) -> str:
    """Judged by the values themselves, since a column of objects can hold anything."""
    values = column.dropna()
    kind = infer_dtype(values)
    if kind.startswith("mixed"):  # such as Decimal beside int
        samples = {type(value): value for value in values}.values()
        kinds = {KINDS.get(infer_dtype([value]), "text") for value in samples}
        return kinds.pop() if len(kinds) == 1 else "text"
    return KINDS.get(kind, "text")


def _amounts(name: str, column: pd.Series, kind: str) -> Array:
    """Numbers as they are; dates as days since 1970; durations as days."""
    is_known, found = column.notna().to_numpy(), np.full(len(column), np.nan)
    values, day = column[is_known], pd.Timedelta(days=1)
    if kind == "number" and _kind(values) == "text":  # digits that were kept as written
        values = values.map(lambda word: float(word) if str(word).lstrip("+").isdecimal() else word)
    if _kind(values) != kind:
        odd = next(v for v in values if _kind(pd.Series([v])) != kind)
        raise ValueError(f"Column {name!r} held a {kind} in training, but has {odd!r}.")
    if kind == "date":
        values = values.dt.start_time if isinstance(values.dtype, pd.PeriodDtype) else values
        values = pd.to_datetime(values, utc=True) - pd.Timestamp(0, unit="s", tz="UTC").as_unit("s")
    found[is_known] = values if kind == "number" else pd.to_timedelta(values) / day
    return found


def _words(column: pd.Series) -> pd.Series:
    """Each value as text, in the spelling that its forms share."""
    codes, values = pd.factorize(column)
    words = np.array([*(spelling(str(value)) for value in values), np.nan], object)
    return pd.Series(words[codes], dtype=object)


def _respelled(numbers: pd.Series, unit: str, categories: list[str]) -> pd.Series:
    """In a short file, the code "007" or "7 kg" is read as the number 7. This finds it again."""
    meanings = defaultdict[float, list[str]](list)
    for word in categories:
        *values, own_unit = parse(word)
        for value in set(values) if unit in ("", own_unit) else ():
            meanings[value].append(word)
    for value in numbers.dropna().unique():
        if len(meanings.get(value, ())) > 1:
            raise ValueError(
                f"In column {numbers.name!r}, {value:g} could be any of {meanings[value]}. "
                f"Read the file with text=[{numbers.name!r}]."
            )
    return numbers.map(lambda value: meanings.get(value, [f"{value:g}"])[0], "ignore")


def _targets(y: Array) -> tuple[Array, list[str]]:
    """The labels as columns of numbers to average, and the columns' names."""
    if y.ndim > 1 and y.shape[1] > 1:
        return y.astype(float), [f"label {j}" for j in range(y.shape[1])]
    counts = pd.Series(y.ravel()).value_counts()
    if is_measurement(y.ravel()) or (y.dtype.kind in "iuf" and len(counts) > MOST_CODES):
        return y.astype(float).reshape(-1, 1), ["label"]
    classes = counts.index[1:] if len(counts) == 2 else counts.index[:MOST_EFFECTS]
    return (y.reshape(-1, 1) == classes.to_numpy()).astype(float), [*map(str, classes)]


def _effects(codes: Array, targets: Array, n_categories: int) -> Array:
    """For each category, how far the mean target of its rows lies from that of all rows."""
    is_known = ~np.isnan(codes)
    rows, sums = codes[is_known].astype(int), np.zeros((n_categories, targets.shape[1]))
    np.add.at(sums, rows, targets[is_known] - targets.mean(axis=0))
    return sums / (np.bincount(rows, minlength=n_categories)[:, None] + PRIOR_ROWS)


def _look_up(effects: Array, codes: Array) -> Array:
    return np.where(np.isnan(codes)[:, None], np.nan, effects[np.nan_to_num(codes).astype(int)])
