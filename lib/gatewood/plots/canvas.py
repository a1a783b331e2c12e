"""A small SVG canvas. Browsers redraw SVG in a few milliseconds, which keeps widgets quick."""

import re
import struct
import zlib
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gatewood.plots.palette import INK, PAPER

Labels = Sequence[Any] | NDArray[Any]
WIDTH = 860  # fits JupyterLab on a screen of 1280 × 720


class Box(NamedTuple):
    """A rectangle, from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> float:
        return self.x + self.width / 2

    @property
    def middle(self) -> float:
        return self.y + self.height / 2

    def inset(self, by: float) -> Box:
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)


class Maths(str):
    """The course's own text, in which ``W_xr`` gets a subscript. Any other text is kept as it is."""


@dataclass(frozen=True)
class Picture:
    """A finished drawing. A notebook shows it as an image, with ``alt`` as its description."""

    svg: str
    alt: str
    width: int

    def __repr__(self) -> str:
        return self.alt

    def png(self, zoom: float = 1.5) -> bytes:
        import matplotlib  # neither is installed in a browser, which draws the SVG itself
        import resvg_py

        folder = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
        fonts = [str(folder / f"DejaVuSans{kind}.ttf") for kind in ("", "-Bold", "Mono")]
        width = round(self.width * zoom)
        return bytes(resvg_py.svg_to_bytes(svg_string=self.svg, font_files=fonts, width=width))

    def save(self, path: str | Path) -> None:
        """Write the picture as an SVG file."""
        Path(path).write_text(self.svg, "utf-8")

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # PNG, because JupyterLab hides SVG in a notebook that the reader has not yet run.
        data = {"image/png": b64encode(self.png()).decode(), "text/plain": self.alt}
        return data, {"image/png": {"width": self.width, "alt": self.alt}}


class Canvas:
    """Collects shapes. Keyword arguments become SVG attributes: ``stroke_width=2``."""

    def __init__(self, height: int, width: int = WIDTH) -> None:
        self.width, self.height, self.shapes = width, height, list[str]()

    def add(self, tag: str, inner: str = "", **attributes: Any) -> None:
        pairs = (
            '{}="{}"'.format(
                name.replace("_", "-"), round(v, 2) if isinstance(v, float) else _safe(v)
            )
            for name, v in attributes.items()
            if v is not None
        )
        self.shapes.append(f"<{tag} {' '.join(pairs)}>{inner}</{tag}>")

    def rect(self, box: Box, fill: str = "none", stroke: str | None = None, **more: Any) -> None:
        self.add("rect", **box._asdict(), fill=fill, stroke=stroke, **more)

    def circle(self, x: float, y: float, r: float, fill: str, **more: Any) -> None:
        self.add("circle", cx=x, cy=y, r=r, fill=fill, **more)

    def line(self, points: ArrayLike, colour: str, width: float = 1.5, **more: Any) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in np.reshape(points, (-1, 2)).tolist())
        style = {"fill": "none", "stroke_linejoin": "round"} | more
        self.add("polyline", points=path, stroke=colour, stroke_width=width, **style)

    def arrow(self, points: ArrayLike, colour: str, width: float = 1.5) -> None:
        """A line whose head ends exactly at the last point."""
        points = np.array(points, float)
        tip, size = points[-1].copy(), 6 + width
        along = (tip - points[-2]) / np.linalg.norm(tip - points[-2])
        points[-1], across = tip - size * along, 0.6 * size * along[::-1] * (1, -1)
        self.line(points, colour, width)
        self.line([points[-1] + across, tip, points[-1] - across], colour, 0, fill=colour)

    def text(
        self, x: float, y: float, text: Any, colour: str = INK, size: float = 14,
        anchor: str = "middle", bold: bool = False, turned: bool = False, **more: Any,
    ) -> None:  # fmt: skip
        """Text centred vertically on ``y``."""
        inner = _safe(text)
        if isinstance(text, Maths):
            low = '<tspan dy="4" font-size="78%">\\1</tspan><tspan dy="-4">\\2</tspan>'
            inner = re.sub(r"_([a-z0-9]+)(.?)", low, inner)
        self.add(
            "text", inner, x=x, y=y + 0.35 * size, fill=colour, font_size=size, text_anchor=anchor,
            font_weight="bold" if bold else None,
            transform=f"rotate(-90 {x:.1f} {y:.1f})" if turned else None, **more,
        )  # fmt: skip

    def title(self, x: float, y: float, text: Any, colour: str = INK) -> None:
        self.text(x, y, text, colour, anchor="start", bold=True)

    def pixels(self, box: Box, rgb: ArrayLike) -> None:
        """A grid of colours (row, column, RGB from 0 to 1) with sharp edges."""
        png = _png(np.rint(255 * np.asarray(rgb)).astype(np.uint8))
        self.add(
            "image", **box._asdict(), preserveAspectRatio="none", image_rendering="optimizeSpeed",
            style="image-rendering:pixelated",
            href=f"data:image/png;base64,{b64encode(png).decode()}",
        )  # fmt: skip

    def draggable(self, box: Box, mode: str = "drag", **controls: tuple[str, float, float]) -> None:
        """In a widget, dragging here sets controls: ``x=(name, value at left, value at right)``.

        With ``mode="draw"``, the control named by ``x`` gets the whole line, as (x, y) points.
        """
        ends = {f"data_{axis}": " ".join(map(str, spec)) for axis, spec in controls.items()}
        self.rect(box, PAPER, fill_opacity=0, data_mode=mode, **ends)

    def picture(self, alt: str) -> Picture:
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self.width} {self.height}" '
            f'width="{self.width}" height="{self.height}" role="img" aria-label="{_safe(alt)}" '
            'font-family="DejaVu Sans, Verdana, sans-serif">'
            f'<rect width="100%" height="100%" fill="{PAPER}"></rect>\n'
        )
        return Picture(svg + "\n".join(self.shapes) + "\n</svg>\n", alt, self.width)


def number(value: float, places: int = 2) -> str:
    """A number with a true minus sign, and never "−0.00"."""
    return f"{value:z.{places}f}".replace("-", "−")


def size_text(gigabytes: float) -> str:
    """A number of GB in the unit that suits it."""
    for unit, size in ("TB", 1e3), ("GB", 1), ("MB", 1e-3), ("kB", 1e-6):
        if gigabytes >= size:
            return f"{gigabytes / size:,.1f} {unit}"
    return f"{gigabytes * 1e9:.0f} bytes"


def short(text: Any, letters: int) -> str:
    """Text cut in the middle to about this many ``letters``. Chinese characters count twice."""
    text = str(text)
    widths = np.cumsum([1 + (letter > "\u2e7f") for letter in text])
    if not text or widths[-1] <= letters:
        return text
    tail = min(letters // 3, 4)  # names often differ only at the end
    return (
        f"{text[: np.sum(widths < letters - tail)]}…{text[np.sum(widths <= widths[-1] - tail) :]}"
    )


def _png(rgb: NDArray[np.uint8]) -> bytes:
    """The PNG file of (row, column, RGB) bytes. Pillow, which would write it, is not in browsers."""
    height, width, _ = rgb.shape
    rows = np.pad(rgb.reshape(height, -1), [(0, 0), (1, 0)])  # each starts with 0: "no filter"
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows.tobytes(), 1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )


def _safe(text: Any) -> str:
    return escape(re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(text)))
