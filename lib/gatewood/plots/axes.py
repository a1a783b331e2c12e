"""A pair of labelled axes in a widget's scene."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gatewood.plots.canvas import Box, Canvas
from gatewood.plots.palette import MUTED, RULE, WASH

Limits = tuple[float, float]
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Axes:
    """Maps data to a box. With ``log``, the limits and values of y are spaced by powers of ten."""

    def __init__(
        self, canvas: Canvas, box: Box, xlim: Limits, ylim: Limits, log: bool = False
    ) -> None:
        self.canvas, self.box, self.log = canvas, box, log
        self.xlim, self.ylim = xlim, tuple(np.log10(ylim)) if log else ylim

    def x(self, values: Any) -> Any:
        return np.interp(values, self.xlim, (self.box.x, self.box.right))

    def y(self, values: Any) -> Any:
        values = np.log10(np.maximum(values, 1e-300)) if self.log else values
        return np.interp(values, self.ylim, (self.box.bottom, self.box.y))

    def frame(
        self,
        xlabel: str | None,
        ylabel: str | None,
        xticks: Mapping[Any, Any] | None = None,
        yticks: Mapping[Any, Any] | None = None,
        grid: bool = True,
    ) -> Axes:
        """Draw the box, its ticks and its labels. An axis whose label is None gets no ticks."""
        canvas, box = self.canvas, self.box
        if xlabel is not None:
            for value, name in (xticks or ticks(self.xlim, box.width / 55)).items():
                canvas.line([(self.x(value), box.bottom + d) for d in (0, 4)], RULE, 1)
                canvas.text(self.x(value), box.bottom + 14, name, MUTED, 13)
            canvas.text(box.centre, box.bottom + 33, xlabel, MUTED)
        if ylabel is not None:
            yticks = yticks or ticks(self.ylim, box.height / 45, self.log)
            for value, name in yticks.items():
                if grid:
                    canvas.line([(x, self.y(value)) for x in (box.x, box.right)], WASH, 1.5)
                canvas.text(box.x - 6, self.y(value), name, MUTED, 13, "end")
            margin = 20 + 7.5 * max((len(str(name)) for name in yticks.values()), default=0)
            canvas.text(box.x - margin, box.middle, ylabel, MUTED, turned=True)
        canvas.rect(box, stroke=RULE)
        return self

    def line(
        self, x: ArrayLike, y: ArrayLike, colour: str, width: float = 2.5, **more: Any
    ) -> None:
        places, is_shown = self._places(x, y)
        for part in np.split(np.arange(len(places)), np.flatnonzero(np.diff(is_shown)) + 1):
            if is_shown[part].any():
                self.canvas.line(places[part], colour, width, **more)

    def dots(
        self, x: ArrayLike, y: ArrayLike, colour: str, size: float = 3.5, kind: int = 0
    ) -> None:
        """Markers: circles, squares or triangles by ``kind``, so that colour is not the only cue."""
        s = size
        shape = [
            f"m{-s} 0a{s} {s} 0 1 0 {2 * s} 0a{s} {s} 0 1 0 {-2 * s} 0",
            f"m{-s * 0.9:.1f} {-s * 0.9:.1f}h{s * 1.8:.1f}v{s * 1.8:.1f}h{-s * 1.8:.1f}z",
            f"m0 {-s * 1.3:.1f}l{s * 1.2:.1f} {s * 2.2:.1f}h{-s * 2.4:.1f}z",
        ][kind % 3]
        places, is_shown = self._places(x, y)
        places = places[is_shown].tolist()
        self.canvas.add(
            "path", d="".join(f"M{a:.1f} {b:.1f}{shape}" for a, b in places), fill=colour
        )

    def _places(self, x: ArrayLike, y: ArrayLike) -> Any:
        """Points on the canvas, and which to show: on a log scale, only those inside the box."""
        places = np.column_stack([self.x(x), self.y(y)])
        is_inside = (self.box.y < places[:, 1]) & (places[:, 1] < self.box.bottom)
        return places, is_inside | (not self.log)


def ticks(limits: Sequence[float], n_ticks: float, log: bool = False) -> dict[float, str]:
    """About ``n_ticks`` round values within the limits, with their labels."""
    low, high = limits
    least = max((high - low) / max(2, int(n_ticks)), 1 if log or high - low >= 3 else 1e-12)
    power = 10.0 ** np.floor(np.log10(least))
    step = next(power * k for k in (1, 2, 5, 10) if power * k >= least * (1 - 1e-9))
    values = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    if log:
        return {10.0**v: "10" + f"{v:z.0f}".translate(RAISED) if v else "1" for v in values}
    return {v: f"{round(v, 9):z.6g}".replace("-", "−") for v in values}


def padded(values: ArrayLike, share: float = 0.06) -> Limits:
    """Limits a little wider than the values."""
    values = np.asarray(values)
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    margin = share * (high - low) or 0.5
    return low - margin, high + margin
