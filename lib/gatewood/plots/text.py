"""Text as a network sees it: a row of characters, each with a number."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from gatewood.arrays import Array
from gatewood.plots.canvas import Box, Canvas, Picture, number, short
from gatewood.plots.gates import Panel
from gatewood.plots.palette import INK, INPUT, MUTED, PAPER, RULE, STATE, WASH, shade, tint

PITCH, LINE = 10, 23  # the width of a narrow character, and the height of a line
TYPEWRITER = "DejaVu Sans Mono, Menlo, Consolas, DejaVu Sans, monospace"
N_BARS = 16
STRONGEST = 0.62  # of a colour behind dark letters, which must stay easy to read


class Pinning(NamedTuple):
    """What a network writes without and with a pin, and what it multiplies probabilities by."""

    value: float
    free: str
    free_values: Array
    pinned: str
    factors: dict[str, float]


def visible(character: str) -> str:
    """The character, or a sign for it if it would leave no mark."""
    signs = {" ": "␣", "\n": "↵", "\t": "→"}
    return signs.get(character, character if character.isprintable() else "□")


def _width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _lines(text: str, columns: int) -> list[range]:
    """The characters of each line. A word is broken only if it is very long."""
    starts, used = [0], 0
    for word in re.finditer(r"[!-\u2e7f]{0,15}.", text, re.DOTALL):
        width = sum(map(_width, word.group()))
        if used + width > columns:
            starts, used = [*starts, word.start()], 0
        used += width
    return [range(*ends) for ends in zip(starts, [*starts[1:], len(text)], strict=True)]


def draw_passage(canvas: Canvas, box: Box, text: str, shades: Array) -> list[Box]:
    """As much of the text as fits, each character on its own RGB shade. Returns their boxes.

    A browser takes its time over each element, so the shades are one image, and letters go in runs.
    """
    columns, boxes = int(box.width // PITCH), list[Box]()
    lines = [line for line in _lines(text, columns)[: int(box.height // LINE)] if line]
    ground = np.ones((len(lines), LINE, columns, 3))
    for row, line in enumerate(lines):
        widths, top = [_width(text[i]) for i in line], box.y + row * LINE
        ground[row, :-3, : sum(widths)] = np.repeat(shades[line], widths, axis=0)
        for end, width in zip(accumulate(widths), widths, strict=True):
            boxes.append(Box(box.x + PITCH * (end - width), top, PITCH * width, LINE - 3))
    whole = Box(box.x, box.y, PITCH * columns, LINE * len(lines))
    canvas.pixels(whole, ground.reshape(-1, columns, 3))
    for line in lines:
        _draw_letters(canvas, text, line, boxes)
    return boxes


def _draw_letters(canvas: Canvas, text: str, line: range, boxes: Sequence[Box]) -> None:
    """Only Latin letters share a run. Others might join their neighbours, or swap with them."""
    spans, marks = "", [i for i in line if text[i] != " "]
    for _, group in groupby(marks, lambda i: None if text[i] < "\u0250" else i):
        run = list(group)
        places = " ".join(f"{boxes[i].centre:g}" for i in run)
        letters = "".join(visible(text[i]) for i in run)
        spans += f'<tspan x="{places}">{escape(letters)}</tspan>'
    font = {"font_family": TYPEWRITER, "font_size": 16, "text_anchor": "middle"}
    top = boxes[line[0]].y
    canvas.add("text", spans, y=top + 15.5, fill=INK, **font, style="font-variant-ligatures:none")


def _draw_key(canvas: Canvas, x: float, y: float, shades: Array, words: Sequence[str]) -> None:
    """A scale that ends at x, between the words for its two ends."""
    box = Box(x - 7.5 * len(words[1]) - 106, y - 5, 100, 10)
    canvas.pixels(box, shades[None])
    canvas.rect(box, stroke=RULE)
    canvas.text(box.x - 6, y, words[0], MUTED, 13, "end")
    canvas.text(box.right + 6, y, words[1], MUTED, 13, "start")


def _unseen_note(canvas: Canvas, y: float, text: str, alphabet: str) -> None:
    if unseen := " ".join(visible(c) for c in dict.fromkeys(text) if c not in alphabet):
        note = f"Not in its alphabet, so read as “unknown”: {short(unseen, 40)}"
        canvas.text(20, y, note, MUTED, 13, "start")


def next_character(
    prompt: str, written: str, probabilities: Array, alphabet: str, step: int
) -> Picture:
    """The probabilities from which one written character was drawn, above all that was written.

    ``probabilities`` has a row for each written character.
    """
    canvas, picked = Canvas(420), alphabet.index(written[step])
    before = prompt + written[:step]
    context = "…" * (len(before) > 22) + "".join(
        c if c == " " else visible(c) for c in before[-22:]
    )
    canvas.title(20, 18, f"What comes after “{context}”?")
    canvas.text(840, 18, f"the likeliest of {len(alphabet)} characters", MUTED, 13, "end")
    shown = np.argsort(-probabilities[step], kind="stable")[:N_BARS].tolist()
    shown = shown if picked in shown else [*shown[:-1], picked]
    for place, code in enumerate(shown):
        bar, chance = Box(22 + 51.5 * place, 54, 44, 110), probabilities[step, code]
        canvas.rect(bar, WASH)
        filled = bar._replace(y=bar.bottom - bar.height * chance, height=bar.height * chance)
        canvas.rect(filled, STATE if code == picked else tint(STATE, 0.4))
        share = f"{chance:.0%}" if chance >= 0.005 else "<1%"
        canvas.text(bar.centre, filled.y - 10, share, INK, 13, bold=code == picked)
        sign = visible(alphabet[code])
        canvas.text(bar.centre, 180, sign, INK, 18, font_family=TYPEWRITER)
        if code == picked:
            canvas.rect(Box(bar.centre - 13, 168, 26, 25), stroke=INK, stroke_width=2)
            canvas.text(bar.centre, 204, "drawn", INK, 13, bold=True)

    canvas.title(20, 234, "What it writes (click a character)")
    _draw_key(
        canvas, 840, 234, shade(np.linspace(STRONGEST, 0, 40), STATE), ("unlikely", "certain")
    )
    chances = probabilities[np.arange(len(written)), [alphabet.index(c) for c in written]]
    lead = prompt[-30:]
    given = shade(np.full(len(lead), 0.22), INPUT)
    shades = np.vstack([given, shade(STRONGEST * (1 - chances), STATE)])
    boxes = draw_passage(canvas, Box(20, 254, 820, 6 * LINE), lead + written, shades)[len(lead) :]
    if step < len(boxes):
        canvas.rect(boxes[step].inset(-1), stroke=INK, stroke_width=2)
    for top in dict.fromkeys(box.y for box in boxes):
        line = [i for i, box in enumerate(boxes) if box.y == top]
        first, last = boxes[line[0]], boxes[line[-1]]
        strip = first._replace(width=last.right - first.x)
        canvas.draggable(strip, x=("step", line[0] + 0.51, line[-1] + 1.49))
    _unseen_note(canvas, 406, prompt, alphabet)
    return canvas.picture(
        f"The probabilities of character {step + 1} after “{short(prompt, 60)}”, and the "
        f"{len(written)} characters that the network writes."
    )


def unit_on_text(
    text: str, alphabet: str, panel: Panel, unit: int, values: Array, spans: Array, pin: Pinning
) -> Picture:
    """A passage in the colours of one unit, every unit's pace, and what pinning that unit does."""

    def shades(numbers: Array) -> Array:
        return shade(STRONGEST * np.clip(numbers / panel.high, -1, 1), panel.colour)

    canvas = Canvas(440)
    canvas.title(20, 16, "How slowly each unit's state changes (click a bar)")
    strip, pitch = Box(20, 30, 820, 44), 820 / len(spans)
    canvas.rect(strip, WASH)
    canvas.rect(Box(20 + pitch * unit - 1, 28, pitch + 2, 48), PAPER, INK, stroke_width=1.5)
    heights = strip.height * np.sqrt(spans / (spans.max() or 1))
    bars = (f"M{20 + pitch * (i + 0.5):.1f} 74v{-h:.1f}" for i, h in enumerate(heights.tolist()))
    canvas.add("path", d="".join(bars), stroke=tint(STATE, 0.8), stroke_width=0.7 * pitch)
    canvas.draggable(strip, x=("unit", -0.49, len(spans) - 0.51))

    canvas.title(20, 98, f"Unit {unit}'s {panel.title} after each character", panel.colour)
    ends = panel.meanings or (number(panel.low, 0), number(panel.high, 0))
    _draw_key(canvas, 840, 98, shades(np.linspace(panel.low, panel.high, 40)), ends)
    draw_passage(canvas, Box(20, 114, 820, 5 * LINE), text, shades(values))
    _unseen_note(canvas, 237, text, alphabet)

    held = f"{panel.name} of unit {unit} pinned at {number(pin.value, 1)}"
    canvas.title(20, 262, "What it writes next, with no pin")
    draw_passage(canvas, Box(20, 278, 400, 5 * LINE), pin.free, shades(pin.free_values))
    canvas.title(440, 262, f"With {held}")
    flat = shades(np.full(len(pin.pinned), pin.value))
    draw_passage(canvas, Box(440, 278, 400, 5 * LINE), pin.pinned, flat)

    canvas.text(20, 418, "The probabilities that the pin changes most:", MUTED, 13, "start")
    for i, (character, factor) in enumerate(pin.factors.items()):
        key = Box(372 + 94 * i, 405, 24, 26)
        canvas.rect(key, WASH, RULE, rx=4)
        canvas.text(key.centre, key.middle, visible(character), INK, 18, font_family=TYPEWRITER)
        size = min(max(factor, 1 / factor), 999)
        change = f"{'×' if factor >= 1 else '÷'} {size:.{int(size < 10)}f}"
        canvas.text(key.right + 6, 418, change, INK, 14, "start", bold=True)
    return canvas.picture(
        f"A passage of {len(text)} characters, coloured by one unit's {panel.title}, and what "
        "the network writes next, freely and with that unit pinned."
    )
