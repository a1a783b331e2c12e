"""One tree: its splits in the plane, its branches, and a row's path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.forest import Tree, gini
from gatewood.plots.axes import Axes, padded
from gatewood.plots.canvas import Box, Canvas, Labels, Picture, short
from gatewood.plots.palette import CLASSES, INK, MUTED, PAPER, RULE, WASH, tint
from gatewood.plots.parts import draw_legend, draw_vector


@dataclass(frozen=True, eq=False)
class Plane:
    """Rows of two features. ``y`` counts the ``classes`` from 0."""

    X: Array
    y: Array
    classes: Labels
    names: list[str]


def class_colours(n: int) -> list[str]:
    return [CLASSES[i % len(CLASSES)] for i in range(n)]


def path_rules(
    tree: Tree, row: Array, X: Array, names: Sequence[str],
    units: Callable[[int, Any], Any] = lambda _, value: value,
) -> list[str]:  # fmt: skip
    """What is true of the row at each split on its path. ``units`` converts a feature's values."""
    path, rules = tree.path(row), []
    for node, child in pairwise(path):
        j, is_left = tree.feature[node], child == tree.left[node]
        if np.isnan(row[j]) or np.isinf(tree.threshold[node]):
            rules.append(f"{names[j]} is {'missing' if np.isnan(row[j]) else 'known'}")
        else:
            values = units(j, np.append(X[:, j], row[j]))
            limit = _threshold_text(units(j, float(tree.threshold[node])), values)
            rules.append(f"{names[j]} {'≤' if is_left else '>'} {limit}")
    return rules


def _threshold_text(threshold: float, values: Array) -> str:
    """The threshold, with enough digits to leave each of the values on its true side."""
    n_left = np.sum(values <= threshold)
    for digits in range(3, 18):
        if np.sum(values <= (rounded := float(f"{threshold:.{digits}g}"))) == n_left:
            break
    return repr(rounded).removesuffix(".0").replace("-", "−")


def split_scores(
    data: Plane, feature: int, threshold: float, score: float, curve: tuple[Array, Array]
) -> Picture:
    """One split in the plane, the class counts on its two sides, and its place on the Gini curve."""
    canvas, X, y, classes, names = Canvas(400), data.X, data.y, data.classes, data.names
    plane = _plane(canvas, X, classes, names)
    _points(plane, X, y)
    if feature:
        plane.line(plane.xlim, [threshold] * 2, INK, 3)
        canvas.draggable(plane.box, y=("threshold", plane.ylim[1], plane.ylim[0]))
    else:
        plane.line([threshold] * 2, plane.ylim, INK, 3)
        canvas.draggable(plane.box, x=("threshold", *plane.xlim))
    is_left, total = X[:, feature] <= threshold, np.bincount(y)
    for i, (sign, rows) in enumerate([("≤", is_left), (">", ~is_left)]):
        counts, box = np.bincount(y[rows], minlength=len(total)), Box(470 + 195 * i, 50, 175, 110)
        facts = (
            f"{rows.sum()} row{'s' * int(rows.sum() > 1)}, Gini {gini(counts):.2f}"
            if rows.any()
            else "no rows"
        )
        canvas.text(box.centre, 20, f"{short(names[feature], 12)} {sign} {threshold:g}", bold=True)
        canvas.text(box.centre, 40, facts, MUTED, 13)
        draw_vector(canvas, box, counts, classes, class_colours(len(total)), 0, int(total.max()))
    limits = plane.ylim if feature else plane.xlim
    axes = Axes(canvas, Box(520, 205, 320, 150), limits, padded([*curve[1], gini(total)], 0.15))
    axes.frame("threshold", "weighted Gini").line(*curve, MUTED)
    axes.dots([threshold], [score], INK, 6)
    canvas.title(520, 188, f"Weighted Gini {score:.3f}")
    return canvas.picture(f"Splitting {names[feature]} at {threshold:g} leaves Gini {score:.3f}.")


def tree_and_plane(tree: Tree, data: Plane, point: Sequence[float], colour: str) -> Picture:
    """A tree on two features: its leaves in the plane, the point's path, and that leaf's counts."""
    X, y, classes, names = data.X, data.y, data.classes, data.names
    canvas, path, colours = Canvas(440), tree.path(point), class_colours(len(classes))
    plane = _plane(canvas, X, classes, names, height=360)
    regions = {0: np.array([plane.xlim, plane.ylim])}  # (feature, least and greatest)
    for node in np.flatnonzero(~tree.is_leaf).tolist():  # children come after their parents
        for side, child in (1, tree.left[node]), (0, tree.right[node]):
            regions[child] = regions[node].copy()
            regions[child][tree.feature[node], side] = tree.threshold[node]

    def outline(node: int) -> Box:
        (left, right), (bottom, top) = plane.x(regions[node][0]), plane.y(regions[node][1])
        return Box(left, top, right - left, bottom - top)

    for leaf in np.flatnonzero(tree.is_leaf).tolist():
        counts = tree.counts[leaf]
        fill = tint(colours[counts.argmax()], 0.24 * (counts.max() / counts.sum()) ** 2)
        canvas.rect(outline(leaf), fill, tint(MUTED, 0.55))
    _points(plane, X, y)
    canvas.rect(outline(path[-1]), stroke=colour, stroke_width=4)
    canvas.circle(plane.x(point[0]), plane.y(point[1]), 9, PAPER, stroke=INK, stroke_width=3)
    canvas.circle(plane.x(point[0]), plane.y(point[1]), 3, INK)
    canvas.draggable(plane.box, x=("x", *plane.xlim), y=("y", plane.ylim[1], plane.ylim[0]))

    canvas.title(430, 18, f"A tree of {tree.is_leaf.sum()} leaves", colour)
    canvas.title(700, 18, "The point's path")
    heights = _branches(canvas, Box(425, 48, 265, 232), tree, path, colour)
    rules = path_rules(tree, np.array(point), X, [short(name, 12) for name in names])
    for rule, height in zip(rules, heights, strict=False):
        canvas.text(700, height, rule, size=13, anchor="start")
    canvas.text(700, heights[len(path) - 1], "leaf", colour, 13, "start", bold=True)
    counts = tree.counts[path[-1]]
    canvas.rect(Box(425, 306, 425, 128), stroke=colour, stroke_width=2, rx=8)
    canvas.title(440, 328, f"Its leaf: {counts.sum():.0f} row{'s' * int(counts.sum() > 1)}")
    canvas.text(440, 354, f"Gini {gini(counts):.2f}", MUTED, anchor="start")
    canvas.text(440, 390, "class shares", MUTED, anchor="start")
    shares = ", ".join(f"{share:.2f}" for share in counts[:4] / counts.sum())
    canvas.text(440, 412, f"({shares}{', …' * (len(counts) > 4)})", anchor="start")
    draw_vector(canvas, Box(640, 314, 200, 114), counts, classes, colours, 0, counts.sum())
    return canvas.picture(
        f"A tree of {tree.is_leaf.sum()} leaves in the plane. The point ({point[0]:g}, "
        f"{point[1]:g}) passes {len(path) - 1} splits, to a leaf with counts "
        f"{counts.astype(int).tolist()}."
    )


def _plane(
    canvas: Canvas, X: Array, classes: Labels, names: Sequence[str], height: int = 320
) -> Axes:
    plane = Axes(canvas, Box(62, 36, 345, height), padded(X[:, 0], 0.04), padded(X[:, 1], 0.04))
    legend = dict(zip((short(c, 10) for c in classes[:4]), class_colours(4), strict=False))
    draw_legend(canvas, 62, 18, legend)
    return plane.frame(short(names[0], 40), short(names[1], 40), grid=False)


def _points(plane: Axes, X: Array, y: Array) -> None:
    for k, colour in enumerate(class_colours(y.max() + 1)):
        plane.dots(X[y == k, 0], X[y == k, 1], colour, 3.4, k)


def _branches(canvas: Canvas, box: Box, tree: Tree, path: list[int], colour: str) -> Array:
    """Draw the nodes, each as a bar of its class shares. Returns the height of each depth."""
    n_leaves = np.ones(tree.n_nodes)
    depth = np.zeros(tree.n_nodes, int)
    start = np.zeros(tree.n_nodes)
    splits = np.flatnonzero(~tree.is_leaf)
    for node in splits[::-1]:
        n_leaves[node] = n_leaves[tree.left[node]] + n_leaves[tree.right[node]]
    for node in splits:
        left, right = tree.left[node], tree.right[node]
        depth[[left, right]] = depth[node] + 1
        start[left], start[right] = start[node], start[node] + n_leaves[left]
    pitch = box.width / n_leaves[0]
    x = box.x + (start + n_leaves / 2) * pitch
    heights = box.y + np.arange(depth.max() + 1) * min(box.height / max(depth.max(), 1), 70)
    y, colours = heights[depth], class_colours(tree.counts.shape[1])
    for node in path:
        canvas.line([(x[node], y[node]), (695, y[node])], WASH, 2)
    for node in range(1, tree.n_nodes):
        canvas.line([(x[node], y[node]), (x[tree.parent[node]], y[tree.parent[node]])], RULE)
    canvas.line(np.column_stack([x[path], y[path]]), colour, 4)
    for node in range(tree.n_nodes):
        width, top = np.clip(0.8 * pitch * n_leaves[node] ** 0.5, 3, 22), y[node] - 9
        for share, own in zip(tree.counts[node] / tree.counts[node].sum(), colours, strict=True):
            if share:
                canvas.rect(Box(x[node] - width / 2, top, width, 18 * share), own)
                top += 18 * share
        if node in path:
            ring = Box(x[node] - width / 2, y[node] - 9, width, 18).inset(-2)
            canvas.rect(ring, stroke=colour, stroke_width=2.5, rx=2)
    return heights
