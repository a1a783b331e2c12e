"""Gates and states over time."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gatewood.arrays import Array, significant
from gatewood.plots.axes import Axes, ticks
from gatewood.plots.canvas import Box, Canvas, Labels, Picture, number, short
from gatewood.plots.palette import (
    CANDIDATE,
    INK,
    INPUT,
    MUTED,
    RESET,
    STATE,
    UPDATE,
    tint,
)
from gatewood.plots.parts import draw_example, draw_heat, draw_lines, draw_scale, draw_vector
from gatewood.recurrent import Trace

MOST_PANELS = 6
KNOWN = {  # a value's name: its title and colour, and for a gate what 0 and 1 mean
    "r": ("reset r", RESET, ("0 ignore", "use 1")),
    "z": ("update z", UPDATE, ("0 keep", "overwrite 1")),
    "i": ("input i", UPDATE, ("0 shut", "write 1")),
    "f": ("forget f", UPDATE, ("0 forget", "keep 1")),
    "o": ("output o", MUTED, ("0 hide", "show 1")),
    "candidate": ("candidate", CANDIDATE, None),
    "c": ("memory c", STATE, None),
    "h": ("state h", STATE, None),
}


class Run(NamedTuple):
    """One sequence, and a network's values and answers after each of its steps.

    A regressor has no ``classes``, and a bare cell no ``answers`` either.
    """

    steps: Array
    values: Mapping[str, Array]
    answers: Any
    classes: Labels | None


class Panel(NamedTuple):
    """How one of a cell's values is drawn. Its scale runs from ``low`` to ``high``."""

    name: str
    title: str
    colour: str
    low: float
    high: float
    meanings: Sequence[str] | None


def panels_for(samples: Sequence[Mapping[str, Array]]) -> list[Panel]:
    """A panel for each named value, on a scale that holds these samples of it."""
    panels = []
    for name in samples[0]:
        values = np.nan_to_num(np.concatenate([own[name] for own in samples]), posinf=0, neginf=0)
        title, colour, meanings = KNOWN.get(name, (name, MUTED, None))
        high = max(1, math.ceil(abs(values).max() - 1e-6))
        is_signed = values.min() < 0 or (name in KNOWN and not meanings)
        meanings = None if is_signed or high > 1 else meanings
        panels.append(Panel(name, title, colour, -high if is_signed else 0, high, meanings))
    return panels


def gate_maps(
    run: Run, panels: Sequence[Panel], look: str, step: int, unit: int, heading: str,
    channel_names: Sequence[str] = (), pen: Array | None = None,
) -> Picture:  # fmt: skip
    """One example beside a layer's values, unit by time, and the answer after ``step``.

    With ``pen``, the reader's own line, the example's box can be drawn in.
    """
    canvas, box = Canvas(440), Box(16, 36, 200, 200)
    canvas.title(box.x, 18, short(heading, 28))
    draw_example(canvas, box, run.steps, look, step)
    if pen is not None:
        Axes(canvas, box, (-14, 114), (-14, 114)).line(pen[:, 0], pen[:, 1], STATE, 5, opacity=0.3)
        canvas.draggable(box, "draw", x=("pen", -14, 114), y=("pen", 114, -14))
    pairs = zip(channel_names, run.steps[step], strict=False)
    draw_lines(canvas, box.x, 252, *[f"{short(k, 16)} = {x:.4g}" for k, x in pairs][:2])

    pitch = 584 / len(panels)
    for i, panel in enumerate(panels):
        grid = Box(276 + i * pitch, 36, pitch - 14, 200)
        _draw_panel(canvas, grid, panel, run.values[panel.name], step, unit, is_first=not i)

    if run.answers is None:
        draw_lines(canvas, box.x, 325, "A bare cell has no output layer,", "so it gives no answer.")
    else:
        canvas.title(box.x, 300, f"Answer after step {step + 1}")
        answer = run.answers[step]
        if run.classes is None:
            draw_lines(
                canvas, box.x, 325, *[significant(value) for value in answer[:6]], colour=INK
            )
        else:
            draw_vector(canvas, Box(box.x, 312, 220, 120), answer, run.classes, STATE)
    shown, (n_steps, n_units) = ", ".join(p.title for p in panels), run.values["h"].shape
    return canvas.picture(f"{heading}: {shown} of {n_units} units over {n_steps} steps.")


def _draw_panel(
    canvas: Canvas, grid: Box, panel: Panel, values: Array, step: int, unit: int, is_first: bool
) -> None:
    """A heat map of (step, unit) values, its key, and one unit's values as a line."""
    (n_steps, n_units), (_, title, colour, low, high, meanings) = values.shape, panel
    unit, is_wide = min(unit, n_units - 1), grid.width > 116
    canvas.title(grid.x, 18, short(title, int(grid.width / 8.3)), colour)
    draw_heat(canvas, grid, values.T / high, colour)
    axes = Axes(canvas, grid, (0.5, n_steps + 0.5), (0.5 - n_units, 0.5))
    units = {-v: k for v, k in ticks((0, n_units - 1), 5).items() if v % 1 == 0}
    steps = {1: 1, n_steps: n_steps} if n_steps < 30 else ticks((1, n_steps), 2 + is_wide)
    axes.frame("step", "unit" if is_first else None, steps, units, False)
    width, height = grid.width / n_steps, grid.height / n_units
    canvas.rect(Box(grid.x + step * width, grid.y, width, grid.height), stroke=INK)
    spot = Box(grid.x + step * width, grid.y + unit * height, width, height)
    canvas.rect(spot, stroke=INK, stroke_width=2.5)
    ends = (
        meanings
        if meanings and is_wide
        else [f"{end:.3g}".replace("-", "−") for end in (low, high)]
    )
    draw_scale(canvas, Box(grid.x, 284, grid.width, 8), colour, -(low < 0), ends)

    margin, now = 0.08 * high, number(values[step, unit])
    line = Axes(canvas, Box(grid.x, 356, grid.width, 72), axes.xlim, (low - margin, high + margin))
    line.frame(None, None).line(np.arange(1, n_steps + 1), values[:, unit], colour, 2)
    line.dots([step + 1], [values[step, unit]], colour, 4.5)
    canvas.text(grid.centre, 341, f"unit {unit}: {now}" if is_wide else now, colour, 13)
    canvas.draggable(grid, x=("step", *axes.xlim), y=("unit", -0.5, n_units - 0.5))


def latch_run(
    X: Array, z: Array, h: Array, target: Array, goal: str, tolerance: float, is_met: bool
) -> Picture:
    """A one-unit GRU's input, update gate and state, against the state that a goal asks for."""
    canvas, steps = Canvas(392), np.arange(1, len(h) + 1)
    xlim, error = (0.4, len(h) + 0.6), float(abs(h - target).max())
    signed = {-1: "−1", 0: "0", 1: "1"}
    canvas.title(70, 18, goal)
    inputs = Axes(canvas, Box(70, 40, 770, 76), xlim, (-1.2, 1.2))
    gate = Axes(canvas, Box(70, 128, 770, 64), xlim, (-0.1, 1.1))
    state = Axes(canvas, Box(70, 204, 770, 130), xlim, (-1.3, 1.3))
    inputs.frame(None, "value", yticks=signed)
    gate.frame(None, "gate z", yticks={0: "  0", 1: "1"})
    state.frame("step", "state h", yticks=signed)
    for t, (value, cue), wanted in zip(steps, X, target, strict=True):
        if cue:
            inputs.line([t, t], [-1.2, 1.2], tint(UPDATE, 0.18), 30)
            canvas.text(inputs.x(t), inputs.y(-0.6 * np.sign(value)), "cue", UPDATE, 13)
        inputs.line([t, t], [0, value], INPUT, 9)
        band = Box(state.x(t - 0.5), state.y(wanted + tolerance), 770 / (len(h) + 0.2), 0)
        canvas.rect(band._replace(height=state.y(wanted - tolerance) - band.y), tint(STATE, 0.18))
    for axes, values, colour in (gate, z, UPDATE), (state, h, STATE):
        axes.line(steps, values, colour)
        axes.dots(steps, values, colour)
    verdict = f"{'✓ Goal met' if is_met else 'Not yet'}: the largest miss is {error:.2f}"
    canvas.text(70, 376, verdict, INK, 15, "start", bold=True)
    canvas.text(840, 376, f"shaded: within {tolerance} of the goal", MUTED, 13, "end")
    return canvas.picture(f"A one-unit GRU over {len(h)} steps. {goal} {verdict}.")


def sentence_states(
    words: Sequence[str], trace: Trace, plural: Array, pinned: Mapping[int, float], verb: str
) -> Picture:
    """Each unit's state and update gate after each word, and the chance of "are"."""
    canvas, n_units = Canvas(420), trace.h.shape[2]
    pitch = min(690 / len(words), 115)
    row, xlim = min(120 / n_units, 40), (-0.5, len(words) - 0.5)
    for name, top, low in ("h", 62, -1), ("z", 196, 0):
        (title, colour, _), values = KNOWN[name], trace[name][0].T
        box = Box(150, top + (120 - row * n_units) / 2, pitch * len(words), row * n_units)
        draw_heat(canvas, box, values, colour)
        canvas.title(12, top + 40, title, colour)
        draw_scale(canvas, Box(12, top + 56, 84, 8), colour, low, (number(low, 0), "1"))
        for unit, own in enumerate(values):
            y = box.y + (unit + 0.5) * row
            if row > 14 or unit % 5 == 0:
                canvas.text(box.x - 6, y, f"unit {unit}" if row > 14 else unit, MUTED, 12, "end")
            if name == "h" and unit in pinned:
                canvas.rect(Box(box.x, y - row / 2, box.width, row), stroke=INK, stroke_width=2.5)
            for t, value in enumerate(own if row > 20 and pitch > 40 else ()):
                ink = "white" if abs(value) > 0.7 else INK
                canvas.text(box.x + (t + 0.5) * pitch, y, number(value), ink, 12)
    chance = Axes(canvas, Box(150, 326, box.width, 60), xlim, (-0.12, 1.12))
    chance.frame(None, "", yticks={0: "is", 1: "are"}).line(range(len(words)), plural, INK)
    chance.dots(range(len(words)), plural, INK)
    canvas.title(12, 356, "next verb")
    for t, word in enumerate(words):
        canvas.text(
            chance.x(t), 44 - 20 * (t % 2) * (pitch < 62), word, size=14 if pitch > 30 else 12
        )
    said = "are" if plural[-1] > 0.5 else "is"
    sure = max(plural[-1], 1 - plural[-1])
    pins = "".join(f", with unit {unit} pinned at {number(x, 1)}" for unit, x in pinned.items())
    verdict = "right" if said == verb else "wrong"
    canvas.title(150, 404, f"… {said} ({sure:.0%} sure): {verdict}{pins}")
    return canvas.picture(f"States and update gates of {n_units} units on “{' '.join(words)}”.")
