"""Pieces that many pictures share: an example, a class vector, a heat map, a legend."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.checks import check_choice
from gatewood.plots.axes import Axes, padded
from gatewood.plots.canvas import Box, Canvas, Labels, number, short
from gatewood.plots.palette import CLASSES, INK, MUTED, PAPER, RULE, WASH, shade, tint

LOOKS = ("stroke", "image", "signal", "row")
HALO: dict[str, Any] = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke"}
MOST_POINTS = 400  # in a drawn line; more would only blur


def draw_example(
    canvas: Canvas, box: Box, example: Array, look: str, upto: int | None = None
) -> None:
    """One example as a pen stroke, an image, a signal, or a row of values from 0 to 1.

    With ``upto``, the steps of a stroke or a signal after that one are faint.
    """
    check_choice("look", look, LOOKS)
    example = np.asarray(example, float)
    canvas.rect(box, PAPER, RULE)
    if look == "image":
        image = example.mean(axis=2) if example.ndim == 3 else example
        image = image if image.ndim == 2 else image.reshape(round(image.size**0.5), -1)
        canvas.pixels(box.inset(0.5), shade(image / (np.nanmax(abs(image)) or 1), INK))
    elif look == "row":
        heights = np.repeat(np.nan_to_num(example.ravel()[:MOST_POINTS]).clip(0, 1), 2)
        edges = np.repeat(np.linspace(0, 1, len(heights) // 2 + 1), 2)
        axes = Axes(canvas, box.inset(3), (0, 1), (0, 1))
        axes.line(edges, [0, *heights, 0], MUTED, 1, fill=tint(MUTED, 0.5))
    elif look == "stroke":
        _stroke(canvas, box, example.reshape(-1, 2), upto)
    else:
        signal = example.reshape(len(example), -1)[:, : len(CLASSES) * 2]
        axes = Axes(canvas, box, (-0.5, len(signal) - 0.5), padded(np.nan_to_num(signal)))
        steps = np.arange(0, len(signal), 1 + len(signal) // MOST_POINTS)
        for i, channel in enumerate(np.nan_to_num(signal).T):
            axes.line(steps, channel[steps], INK if i == 0 else tint(MUTED, 0.6), 1.5)
        if upto is not None:
            edge = axes.x(upto + 0.5)
            canvas.rect(Box(edge, box.y + 1, box.right - edge, box.height - 2), PAPER, opacity=0.7)


def _stroke(canvas: Canvas, box: Box, points: Array, upto: int | None) -> None:
    axes, size = Axes(canvas, box, (-14, 114), (-14, 114)), min(box.width / 45, 4)
    (x, y), n_done = points.T, len(points) if upto is None else upto + 1
    if upto is not None:
        axes.line(x, y, RULE, size)
    axes.line(x[:n_done], y[:n_done], INK, max(size, 1.5))
    if upto is None:
        axes.dots(x[:1], y[:1], INK, max(2 * size, 2.5))
        return
    for step, (left, top) in enumerate(zip(axes.x(x), axes.y(y), strict=True)):
        is_now, edge = step == upto, INK if step <= upto else RULE
        canvas.circle(left, top, 10, INK if is_now else PAPER, stroke=edge, stroke_width=1.5)
        canvas.text(left, top, step + 1, PAPER if is_now else MUTED, 12, bold=is_now)


def draw_vector(
    canvas: Canvas,
    box: Box,
    values: Array,
    labels: Labels,
    colour: str | Sequence[str],
    places: int = 2,
    top: float = 1.0,
) -> None:
    """A bar for each class, with its label below and its number above, inside the box.

    If the classes do not all fit, the largest are shown.
    """
    need = 4 + 7.5 * min(5, max(len(str(label)) for label in labels))
    shown = np.sort(np.argsort(-values, kind="stable")[: max(2, int(box.width / need))])
    step, floor = box.width / len(shown), box.bottom - 18
    best = int(values.argmax()) if values.any() else None
    tallest, numbered = box.height - 34, list[tuple[float, float, int]]()
    width, is_crowded = min(0.76 * step, 56), False
    for x in box.x + (np.arange(len(shown)) + 0.5) * step:
        canvas.rect(Box(x - width / 2, floor - tallest, width, tallest), WASH)
    for i in np.argsort(-values[shown], kind="stable"):
        k, x = shown[i], box.x + (i + 0.5) * step
        own = colour if isinstance(colour, str) else colour[k]
        height = tallest * values[k] / top
        is_strong = k == best or not isinstance(colour, str)
        canvas.rect(
            Box(x - width / 2, floor - height, width, height), own if is_strong else tint(own, 0.55)
        )
        label = short(labels[k], max(2, int(step / 8.2)))  # in bold, or with "…"
        canvas.text(x, floor + 11, label, INK if k == best else MUTED, 13, bold=k == best)
        text = number(values[k], places)
        if any(
            abs(x - a) <= 3.9 * (n + len(text)) and abs(height - b) <= 13 for a, b, n in numbered
        ):
            is_crowded = True  # from here on, so that no bar is numbered while a taller one is not
        if not is_crowded and (values[k] >= 0.05 * top or (step > 34 and float(values[k]) > 0)):
            numbered.append((x, height, len(text)))
            canvas.text(x, floor - height - 9, text, INK, 12, bold=k == best, **HALO)


def draw_heat(canvas: Canvas, box: Box, values: Array, colour: str) -> None:
    """A matrix of values from −1 to 1 as shades, thinned if it has more cells than pixels."""
    rows, columns = (1 + n // (2 * MOST_POINTS) for n in values.shape)
    canvas.pixels(box, shade(values[::rows, ::columns], colour))
    canvas.rect(box, stroke=RULE)


def draw_scale(canvas: Canvas, box: Box, colour: str, low: int, words: Sequence[str]) -> None:
    """The key to a heat map that runs from ``low`` to 1."""
    draw_heat(canvas, box, np.linspace(low, 1, 40)[None], colour)
    canvas.text(box.x, box.bottom + 11, words[0], MUTED, 12, "start")
    canvas.text(box.right, box.bottom + 11, words[1], MUTED, 12, "end")


def draw_legend(canvas: Canvas, x: float, y: float, colours: Mapping[str, str]) -> None:
    """Names in a row, each after its marker. The markers follow the order of ``Axes.dots``."""
    for kind, (name, colour) in enumerate(colours.items()):
        Axes(canvas, Box(x, y - 6, 12, 12), (-1, 1), (-1, 1)).dots([0], [0], colour, 5, kind)
        canvas.text(x + 17, y, short(name, 30), INK, 13, "start")
        x += 36 + 7.3 * len(short(name, 30))


def draw_block(canvas: Canvas, box: Box, colour: str, *lines: str, size: float = 14) -> None:
    """A rounded box of a diagram, with centred lines of text, the first in bold."""
    canvas.rect(box, tint(colour, 0.12), colour, rx=7, stroke_width=2)
    for i, line in enumerate(lines):
        y = box.middle + (i - (len(lines) - 1) / 2) * (size + 5)
        canvas.text(box.centre, y, line, INK if i else colour, size, bold=not i)


def draw_lines(canvas: Canvas, x: float, y: float, *lines: str, colour: str = MUTED) -> None:
    """Lines of small text, from the left."""
    for i, line in enumerate(lines):
        canvas.text(x, y + 19 * i, line, colour, 13, "start")
