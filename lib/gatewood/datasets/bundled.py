"""The real data sets that ship with the course. ``data/README.md`` credits their makers."""

from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from gatewood.arrays import Array


class Split(NamedTuple):
    """Examples and labels to train on, and others to test on."""

    X_train: Any
    y_train: Array
    X_test: Any
    y_test: Array

    def flat(self) -> Split:
        """The same examples, each laid out as one row of a table."""
        X_train, X_test = (X.reshape(len(X), -1) for X in (self.X_train, self.X_test))
        return self._replace(X_train=X_train, X_test=X_test)


def load_pendigits() -> Split:
    """Digits written with a pen: 7,494 strokes to train on, and 3,498 by other writers.

    A stroke is 8 points (x, y), evenly spaced along the line and scaled to 0..100 on each axis.

    >>> load_pendigits().X_train.shape
    (7494, 8, 2)
    """
    return _split(_read("pendigits"))


def as_pendigit(line: Array) -> Array:
    """A drawn line of (x, y) points, prepared as the pendigits were.

    Each axis is stretched to 0..100, unless the line is over four times as long as it is wide.
    Stretching such a line would turn the small wobbles of a 1 into the bends of a 2 or a 3.

    >>> as_pendigit(np.array([[5, 5], [12, 19]]))[[0, 1, -1]].round()
    array([[  0.,   0.],
           [ 14.,  14.],
           [100., 100.]])
    """
    travelled = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
    places = np.linspace(0, travelled[-1], 8)
    points = np.column_stack([np.interp(places, travelled, values) for values in line.T])
    sides = np.ptp(points, axis=0)
    middle, longest = points.min(axis=0) + sides / 2, max(sides.max(), 1e-9)
    return 50 + 100 * (points - middle) / np.where(sides < longest / 4, longest, sides)


def load_letter() -> Split:
    """LETTER: 16 measurements of a printed capital letter; 16,000 rows to train, 4,000 to test."""
    return _split(_read("letter"))


def load_japanese_vowels() -> Split:
    """Nine speakers saying /ae/: lists of 270 and 370 utterances, each (7 to 29 steps, 12)."""
    data = _read("japanese_vowels")
    for part in "train", "test":
        pairs = zip(data[f"X_{part}"], data[f"lengths_{part}"], strict=True)
        data[f"X_{part}"] = [steps[:length].astype(float) for steps, length in pairs]
    return Split(*(data[name] for name in Split._fields))


def load_sunspots() -> tuple[Array, Array]:
    """The years 1700 to 2008, and each one's sunspot number."""
    data = _read("sunspots_yearly")
    return data["time"], data["X"].ravel().astype(float)


def load_digits() -> Split:
    """scikit-learn's 8×8 images of digits, with values 0..16: 1,197 to train on, 600 to test."""
    from sklearn import datasets, model_selection  # here, as the website has no scikit-learn

    digits = datasets.load_digits()
    X_train, X_test, y_train, y_test = model_selection.train_test_split(
        digits.images, digits.target, test_size=600, stratify=digits.target, random_state=0
    )
    return Split(X_train, y_train, X_test, y_test)


def load_alice() -> str:
    """Lewis Carroll's *Alice's Adventures in Wonderland* (1865), which is in the public domain.

    A paragraph is a line. Apostrophes inside words are straight, so ‘ and ’ mostly mark speech.

    >>> book = load_alice()
    >>> len(book), book[:9]
    (142282, 'CHAPTER I')
    """
    return (files(__package__) / "data" / "alice.txt").read_text("utf-8")


def load_framework_record() -> dict[str, dict[str, Array]]:
    """Small weights and outputs recorded from PyTorch, Keras and ONNX Runtime, by case.

    >>> sorted(load_framework_record()["onnx_before_float32"])
    ['B', 'R', 'W', 'h']
    """
    record: dict[str, dict[str, Array]] = {}
    for key, values in _read("frameworks").items():
        case, name = key.split("/")
        record.setdefault(case, {})[name] = values
    return record


def _read(name: str) -> dict[str, Any]:
    with (files(__package__) / "data" / f"{name}.npz").open("rb") as file:
        return dict(np.load(file))


def _split(data: dict[str, Any]) -> Split:
    """Stored bytes become floats and ints, because arithmetic on bytes wraps around."""
    X_train, y_train, X_test, y_test = (data[name] for name in Split._fields)
    if y_train.dtype.kind == "u":
        y_train, y_test = y_train.astype(int), y_test.astype(int)
    return Split(X_train.astype(float), y_train, X_test.astype(float), y_test)
