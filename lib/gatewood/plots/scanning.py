"""A window sliding over an example, and what a scan costs."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from gatewood.arrays import Array
from gatewood.forest import Grain
from gatewood.plots.canvas import Box, Canvas, Labels, Picture, short, size_text
from gatewood.plots.palette import INK, INPUT, MUTED, PAPER, WASH, WINDOW, tint
from gatewood.plots.parts import draw_example, draw_heat, draw_lines, draw_vector


def draw_window(canvas: Canvas, box: Box, example: Array, grain: Grain, at: Sequence[int]) -> None:
    """The example, with the window at position ``at`` framed. In a widget it can be dragged."""
    is_image = len(grain.extent) == 2
    draw_example(canvas, box, example, "image" if is_image else "signal")
    start = np.multiply(at, grain.stride) / grain.extent
    size = np.divide(grain.window, grain.extent)
    top, height = (start[0], size[0]) if is_image else (0, 1)
    frame = Box(
        box.x + start[-1] * box.width, box.y + top * box.height,
        size[-1] * box.width, height * box.height,
    )  # fmt: skip
    canvas.rect(frame, WINDOW, WINDOW, stroke_width=4, fill_opacity=0.15)
    axes = zip("xy", ["left", "top"], grain.window[::-1], grain.extent[::-1], strict=False)
    canvas.draggable(box, **{axis: (name, -n / 2, m - n / 2) for axis, name, n, m in axes})  # type: ignore[arg-type]


def window_scan(
    example: Array, heading: str, grain: Grain, at: Sequence[int], vectors: Array,
    classes: Labels, colours: Sequence[str], n_examples: int,
) -> Picture:  # fmt: skip
    """One window's class vectors, and the feature maps that all the windows make.

    ``vectors`` is (*position, forest, class). The maps are strong up to the window in hand.
    """
    canvas, is_image = Canvas(430), len(grain.extent) == 2
    box = Box(14, 36, 220, 220)
    canvas.title(14, 18, short(heading, 24))
    draw_window(canvas, box, example, grain, at)
    for i, colour in enumerate(colours):
        name = "random forest" if i == 0 else "completely random forest"
        canvas.title(270 + 295 * i, 18, f"This window: {name}" if i == 0 else name, colour)
        draw_vector(canvas, Box(266 + 295 * i, 28, 280, 120), vectors[*at, i], classes, colour)

    flat = vectors.reshape(-1, *vectors.shape[-2:])
    maps = grain.pooled(flat)[0].mean(axis=-2)
    here = grain.pooled_position(tuple(at))
    order = np.arange(maps[..., 0].size).reshape(maps.shape[:-1])
    darkest = maps.max()
    maps = maps / darkest * np.where(order <= order[here], 1, 0.25)[..., None]
    canvas.title(270, 170, f"Feature maps: each class's share by position (black is {darkest:.2f})")
    shown = np.sort(np.argsort(-flat.mean(axis=(0, 1)), kind="stable")[:10])
    for i, k in enumerate(shown):
        if is_image:
            tile = Box(272 + 117 * (i % 5), 186 + 120 * (i // 5), 98, 98)
            canvas.text(tile.centre, tile.bottom + 11, short(classes[k], 12), size=13)
        else:
            tile = Box(330, 186 + 22 * i, 516, 20)
            canvas.text(tile.x - 6, tile.middle, short(classes[k], 8), size=13, anchor="end")
        own = np.atleast_2d(maps[..., k])
        draw_heat(canvas, tile, own, INK)
        height, width = np.divide((tile.height, tile.width), own.shape)
        spot = Box(tile.x + here[-1] * width, tile.y + is_image * here[0] * height, width, height)
        canvas.rect(spot, stroke=WINDOW, stroke_width=2.5)

    n_pooled = math.prod(grain.pooled_positions)
    width = n_pooled * flat[0].size
    canvas.title(14, 282, f"{grain.n_windows} position{'s' * (grain.n_windows > 1)}")
    draw_lines(
        canvas, 14, 305,
        f"{n_pooled} after {grain.pool} pooling" if grain.pool else "no pooling",
        f"× {len(colours)} forests × {len(classes)} classes",
    )  # fmt: skip
    canvas.title(14, 354, f"= {width:,} features")
    draw_lines(
        canvas, 14, 377, f"{size_text(4e-9 * width * n_examples)} for {n_examples:,} examples"
    )
    return canvas.picture(
        f"{heading}, scanned by {grain.n_windows} windows of size {grain.window[0]} into {width} "
        f"features. This window gives class {classes[vectors[*at].mean(axis=0).argmax()]} "
        f"a share of {vectors[*at].mean(axis=0).max():.3f}."
    )


def scan_costs(
    grains: Sequence[Grain], widths: Sequence[int], n_examples: int, sizes: Mapping[str, float]
) -> Picture:
    """The windows and features of each grain, and memory ``sizes`` in GB as bars."""
    canvas, total = Canvas(340), sum(widths)
    columns = {
        "window": 120,
        "per example": 290,
        "in all": 480,
        "after pooling": 650,
        "features": 840,
    }
    for name, x in columns.items():
        canvas.text(x, 18, name, MUTED, anchor="end")
    for row, (grain, width) in enumerate(zip(grains, widths, strict=True)):
        pooled = math.prod(grain.pooled_positions)
        counts = grain.n_windows, n_examples * grain.n_windows, pooled, width
        cells = [" × ".join(map(str, grain.window)), *(f"{count:,}" for count in counts)]
        for x, text in zip(columns.values(), cells, strict=True):
            canvas.text(x, 44 + 24 * row, text, size=15, anchor="end")
    canvas.text(840, 122, f"{total:,} features in all", size=15, anchor="end", bold=True)

    def x_of(gigabytes: float) -> float:
        return float(np.interp(np.log10(gigabytes), (-6, 4), (290, 750)))

    for power, name in (-6, "1 kB"), (-3, "1 MB"), (0, "1 GB"), (3, "1 TB"):
        canvas.line([(x_of(10.0**power), y) for y in (146, 310)], WASH, 2)
        canvas.text(x_of(10.0**power), 322, name, MUTED, 13)
    for row, (name, size) in enumerate(sizes.items()):
        y = 168 + 40 * row
        canvas.text(280, y, name, anchor="end")
        canvas.rect(Box(290, y - 12, x_of(size) - 290, 24), tint(INPUT, 0.7), PAPER)
        canvas.text(x_of(size) + 8, y, size_text(size), anchor="start", bold=True)
    facts = "; ".join(f"{name} {size_text(size)}" for name, size in sizes.items())
    return canvas.picture(f"A scan that makes {total:,} features. Memory: {facts}.")
