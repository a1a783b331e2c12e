"""Finds, in a fitted model, the forests that read its input and the leaves of an example."""

import itertools
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.forest import Grain
from gatewood.plots.canvas import short
from gatewood.plots.leaves import Leaf
from gatewood.plots.trees import path_rules
from gatewood.widgets.any_forest import AnyForest, forest_kind, is_forest
from gatewood.widgets.fitted import first, label_text, unwrap

MOST_SEARCHED, MOST_SCANNED = 20_000, 1000  # training examples searched for those in a leaf
MOST_SHOWN = 14


class LeafFinder:
    """For a cascade or a gcForest, ``forests`` are the first fold's forests of the first level."""

    def __init__(
        self, model: Any, X_train: Any, y_train: Any, X: Any, look: str | None, names: Any = None
    ) -> None:
        scans = hasattr(unwrap(model)[0], "scanner_")
        n_searched = MOST_SCANNED if scans else MOST_SEARCHED
        model, *given = unwrap(model, first(X_train, n_searched), first(X))
        drawings = [np.asarray(part, float) for part in given]
        self.units: Callable[[int, float], float] = lambda _, value: value
        if scans:
            look = look or ("image" if model.layout == "image" else "signal")
            rows, names = [model.scan(part) for part in given], _scanned_names(model.scanner_)
            self.units = partial(_as_share, len(names))
            names += _value_names(model.scanner_.example_shape_, model.column_names_)
        else:
            rows = [part.reshape(len(part), -1) for part in drawings]
            if names is None:
                names = getattr(
                    given[0], "columns", [f"feature {j}" for j in range(rows[0].shape[1])]
                )
            names = [short(name, 24) for name in names]
        if look in (None, "row"):
            look, drawings = "row", [_places(part, among=rows[0]) for part in rows]
        self.model, self.look, self.names = model, look, names
        self.classes = getattr(model, "classes_", None)
        self.forests, columns = _first_forests(model.cascade_ if scans else model)
        self.first_column = columns.start or 0
        self.train_rows, self.rows = (
            np.ascontiguousarray(part[:, columns], float) for part in rows
        )
        self.train_drawings, self.drawings = drawings
        self.train_labels = np.asarray(first(y_train, n_searched))
        self._train_leaves = lru_cache(maxsize=512)(self._drop_training_rows)

    def classes_of(self, forest: str) -> Array | None:
        """Inside a cascade, another library's forest knows only the classes that it met."""
        own = self.forests[forest]
        if self.classes is None or own.tree(0).counts.shape[1] == len(self.classes):
            return self.classes
        return self.classes[own.forest.classes_]

    def leaf(self, example: int, forest: str, tree: int) -> Leaf:
        """Trees are counted from 1."""
        own = self.forests[forest]
        grown, row = own.tree(tree - 1), own.as_read(self.rows[example])
        path = grown.path(row)
        there = np.flatnonzero(self._train_leaves(forest, tree) == path[-1])
        shown = there[np.linspace(0, len(there) - 1, min(MOST_SHOWN, len(there))).astype(int)]
        rules = path_rules(
            grown, row, self.train_rows, self.names[self.first_column :],
            lambda feature, value: self.units(self.first_column + feature, value),
        )  # fmt: skip
        labels = [label_text(label) for label in self.train_labels[shown]]
        counts, size = grown.counts[path[-1]].copy(), float(grown.sizes[path[-1]])
        return Leaf(tree - 1, rules, counts, size, shown.tolist(), labels, len(there))

    def _drop_training_rows(self, forest: str, tree: int) -> Array:
        own = self.forests[forest]
        return own.tree(tree - 1).apply(own.as_read(self.train_rows))


def _first_forests(model: Any) -> tuple[dict[str, AnyForest], slice]:
    """A forest itself or a cascade's first level, by name, and the columns that they read."""
    members, columns = [model], slice(None)
    if hasattr(model, "levels_"):
        members, columns = model.levels_[0][0], slice(*(model.feature_groups or [[None]])[0])
    forests = {
        f"{i + 1}: {forest_kind(forest)}": AnyForest(forest)
        for i, forest in enumerate(members)
        if is_forest(forest)
    }
    if not forests:
        raise ValueError(f"{type(model).__name__} holds no fitted forest, so it has no leaves.")
    return forests, columns


def _scanned_names(scanner: Any) -> list[str]:
    """Such as "steps 1–5: share of rise", for each of the scanner's columns."""
    return [
        f"{part}: share of {short(label, 12)}"
        for grain, models in zip(scanner.grains_, scanner.models_, strict=True)
        for part in _pooled_parts(grain)
        for _, label in itertools.product(models[0], scanner.classes_)
    ]


def _pooled_parts(grain: Grain) -> list[str]:
    """For each pooled position, the part of an example that its windows cover."""
    spans = []
    words = ["steps"] if len(grain.extent) == 1 else ["rows", "cols"]
    for word, size, n in zip(words, grain.window, grain.positions, strict=True):
        block = (grain.pool_size or n) if grain.pool else 1
        ends = [(i, min(i + block, n) - 1) for i in range(0, n, block)]
        spans.append([f"{word} {a * grain.stride + 1}–{b * grain.stride + size}" for a, b in ends])
    return [", ".join(parts) for parts in itertools.product(*spans)]


def _value_names(shape: Sequence[int], channels: Sequence[str] | None) -> list[str]:
    """Such as "step 3, channel 2", for each value of a flattened example."""
    words = ["step", "channel"] if len(shape) == 2 else ["row", "col", "channel"]
    axes = [[f"{word} {i + 1}" for i in range(n)] for word, n in zip(words, shape, strict=True)]
    if channels is not None and len(channels) == shape[-1]:
        axes[-1] = [short(name, 16) for name in channels]
    elif shape[-1] == 1:
        axes.pop()
    return [", ".join(parts) for parts in itertools.product(*axes)]


def _as_share(n_scanned: int, feature: int, value: float) -> float:
    """gcForest keeps a scanned share as 255·√share."""
    return (value / 255) ** 2 if feature < n_scanned else value


def _places(rows: Array, among: Array) -> Array:
    """Each value as its place, from 0 to 1, in its column of the other table."""
    places = map(np.searchsorted, np.sort(among, axis=0).T, rows.T, strict=True)
    return np.transpose([*places]) / len(among)
