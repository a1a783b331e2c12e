"""Widgets on scanning, and on gcForest whole."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

import gatewood as gw
from gatewood.arrays import Array
from gatewood.datasets import Split
from gatewood.forest import Grain, default_windows
from gatewood.plots import Picture, scanning
from gatewood.plots.journey import journey
from gatewood.plots.palette import COMPLETELY_RANDOM, RANDOM_FOREST
from gatewood.widgets.any_forest import AnyForest
from gatewood.widgets.controls import Menu, Slider, Stops
from gatewood.widgets.explorer import Explorer, Precomputed
from gatewood.widgets.fitted import example_slider, first, headings, site_examples

SIDES = "top", "left"
SHAPES = {
    "28 × 28 image": (28, 28),
    "64 × 64 image": (64, 64),
    "sequence of 400": (400,),
    "sequence of 3,000": (3000,),
}


def _place_slider(side: str, extent: int, size: int, stride: int) -> Slider:
    """Where the window starts along one axis. It stops only where the window fits."""
    return Slider(f"window's {side}", extent // 4, 0, (extent - size) // stride * stride, stride)


def _grain_slider(grains: dict[str, Grain], side: str, axis: int, window: str) -> Slider:
    grain = grains[window]
    return _place_slider(side, grain.extent[axis], grain.window[axis], grain.stride)


def _with_channels(X: Any, layout: str) -> Array:
    from gatewood.estimators.windows import check_examples  # it needs the full install

    return check_examples(X, layout)


def window_explorer(data: Split, layout: str = "image") -> Explorer:
    """Drag a window over test examples. A new size or stride refits a small scanner."""
    X = _with_channels(first(data.X_test), layout)
    extent, most = X.shape[1:-1], min(X.shape[1:-1])

    @lru_cache(maxsize=8)
    def fit(size: int, stride: int) -> Any:
        forests = [
            kind(12, min_samples_leaf=5) for kind in (gw.RandomForest, gw.CompletelyRandomForest)
        ]
        scanner = gw.MultiGrainedScanner([size], layout, stride, None, forests, max_windows=25_000)
        return scanner.set_params(random_state=0).fit(data.X_train, data.y_train)

    def scan(size: int, stride: int, example: int) -> Array:
        return fit(size, stride).feature_maps(X[[example]])[0][0]

    sizes = sorted({max(2, round(most * share)) for share in (0, 0.33, 0.67, 1)})
    vectors = Precomputed(scan, size=sizes, stride=[1, 2, 3], example=site_examples(X, 12))
    controls: dict[str, Any] = {
        "size": Slider("window size", max(2, most // 2), 2, most),
        "stride": Slider("stride", 1, 1, 4),
        "pool": Menu("pooling by 2", ["none", "mean", "max"]),
        "example": example_slider(X),
    }
    for side, length in zip(SIDES[-len(extent) :], extent, strict=True):
        controls[side] = partial(_place_slider, side, length)
    facts = X, headings(X, data.y_test), np.unique(data.y_train), len(data.X_train)
    return Explorer(partial(_draw_window, vectors, *facts), controls)


def _draw_window(
    vectors: Callable, X: Array, titles: Sequence[str], classes: Array, n_train: int,
    example: int, size: int, stride: int, pool: str, **place: int,
) -> Picture:  # fmt: skip
    extent = X.shape[1:-1]
    grain = Grain(extent, (size,) * len(extent), stride, None if pool == "none" else pool)
    return scanning.window_scan(
        X[example], titles[example], grain, [start // stride for start in place.values()],
        vectors(size, stride, example), classes, [RANDOM_FOREST, COMPLETELY_RANDOM], n_train,
    )  # fmt: skip


def scan_calculator() -> Explorer:
    """The width and the memory of a scan with the default window sizes."""

    def forests_size(shape: str, n: int, n_classes: int, stride: int) -> float:
        layout = "image" if len(SHAPES[shape]) == 2 else "sequence"
        scanner = gw.MultiGrainedScanner(default_windows(SHAPES[shape]), layout, stride)
        return float(scanner.memory_needed((n, *SHAPES[shape], 1), n_classes)["forests"])

    controls = {
        "shape": Menu("an example", list(SHAPES)),
        "n": Stops("examples", 60_000, [100, 1000, 10_000, 60_000, 200_000]),
        "n_classes": Stops("classes", 10, [2, 3, 6, 10, 26, 40, 100]),
        "stride": Slider("stride", 1, 1, 8),
        "pool_size": Slider("pool size", 1, 1, 8),
    }
    return Explorer(partial(_draw_costs, Precomputed(forests_size)), controls)


def _draw_costs(
    forests_size: Callable, shape: str, n: int, n_classes: int, stride: int, pool_size: int
) -> Picture:
    extent, column = SHAPES[shape], 4e-9 * n  # the GB in one column of float32
    windows = [(size,) * len(extent) for size in default_windows(extent)]
    grains = [Grain(extent, window, stride, "mean", pool_size) for window in windows]
    copied = sum(grain.n_windows * math.prod(grain.window) for grain in grains)
    widths = [2 * n_classes * math.prod(grain.pooled_positions) for grain in grains]
    sizes = {
        "the examples, as float32": column * math.prod(extent),
        "all windows, if they were copied": column * copied,
        "the output": column * sum(widths),
        "the forests, at most": forests_size(shape, n, n_classes, stride),
    }
    return scanning.scan_costs(grains, widths, n, sizes)


def journey_explorer(model: Any, X: Array, y: Any = None) -> Explorer:
    """Follow examples through a fitted gcForest, by way of one tree of each grain's first forest."""
    scanner, classes, given = model.scanner_, model.classes_, first(X)
    X = _with_channels(given, model.layout)
    levels = np.stack([*model.staged_predict_proba(given)], 1)
    names = [" × ".join(map(str, grain.window)) for grain in scanner.grains_]
    grains = dict(zip(names, scanner.grains_, strict=True))
    forests = {k: AnyForest(models[0][0]) for k, models in zip(names, scanner.models_, strict=True)}
    starts = dict(zip(names, np.cumsum([0, *scanner.widths_]) // len(classes), strict=False))
    n_forests, n_trees = len(scanner.models_[0][0]), len(forests[names[0]])

    def leaf_counts(example: int, window: str, tree: int) -> Array:
        own = forests[window].tree(tree - 1)
        rows = forests[window].as_read(grains[window].windows(X[[example]]))
        return own.counts[own.apply(rows)].astype(np.float32)

    def vectors(example: int, window: str) -> Array:
        rows = grains[window].windows(X[[example]])
        return forests[window].forest.predict_proba(rows).astype(np.float32)

    def features(example: int) -> Array:
        return scanner.transform(X[[example]]).reshape(-1, len(classes))

    examples = site_examples(X)
    stages = (
        Precomputed(leaf_counts, example=examples, tree=range(1, min(n_trees, 8) + 1)),
        Precomputed(vectors, example=examples),
        Precomputed(features, example=examples),
    )
    controls: dict[str, Any] = {
        "example": example_slider(X),
        "window": Menu("window size", names),
        "tree": Slider("tree", 1, 1, n_trees),
    }
    for axis, side in enumerate(SIDES[2 - X.ndim :]):
        controls[side] = partial(_grain_slider, grains, side, axis)
    facts = X, headings(X, y), grains, starts, n_forests, levels, classes, forests[names[0]].colour
    return Explorer(partial(_draw_journey, stages, *facts), controls)


def _draw_journey(
    stages: Sequence[Callable], X: Array, titles: Sequence[str], grains: dict[str, Grain],
    starts: dict[str, int], n_forests: int, levels: Array, classes: Array, colour: str,
    example: int, window: str, tree: int, **place: int,
) -> Picture:  # fmt: skip
    (leaf_counts, vectors, features), grain = stages, grains[window]
    at = tuple(start // grain.stride for start in place.values())
    row = np.ravel_multi_index(at, grain.positions)
    pooled = int(np.ravel_multi_index(grain.pooled_position(at), grain.pooled_positions))
    return journey(
        X[example], titles[example], grain, at, tree - 1, leaf_counts(example, window, tree)[row],
        vectors(example, window)[row], features(example), starts[window] + pooled * n_forests,
        levels[example], classes, colour,
    )  # fmt: skip
