"""What the tutor shows. It is plain HTML, so it folds out in a saved notebook and on a website."""

import re
import sys
from dataclasses import dataclass
from html import escape
from typing import Any

GOOD, NOT_YET, PLAIN = "#009e73", "#e69f00", "#8a93a3"
NOTE_CLASS = "gatewood-note"


def notebook_shell() -> Any:
    """IPython, if this code runs in it."""
    return getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()


def inline(text: str) -> str:
    """Text as HTML, with `code` in backticks."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text, quote=False))


def block(code: str) -> str:
    style = "font-size:90%;margin:6px 0;white-space:pre;overflow-x:auto"
    return f'<pre style="{style}">{escape(code)}</pre>'


def card(colour: str, html: str) -> str:
    style = f"border-left:4px solid {colour};padding:4px 12px;margin:6px 0;line-height:1.6"
    return f'<div class="{NOTE_CLASS} mathjax_ignore" style="{style}">{html}</div>'


def fold(summary: str, html: str, attributes: str = "") -> str:
    inner = f'<div style="margin-left:18px">{html}</div>'
    handle = f'<summary style="cursor:pointer">{summary}</summary>'
    return f"<details{attributes}>{handle}{inner}</details>"


@dataclass(frozen=True)
class Note:
    """Something to show, as text and as HTML."""

    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html

    def show(self) -> None:
        (sys.modules["IPython.display"].display if notebook_shell() else print)(self)


@dataclass(frozen=True, repr=False)
class Verdict(Note):
    """The outcome of a check. It is true if the answer is right."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed


def verdict(passed: bool, reason: str, case: str = "", folds: str = "") -> Verdict:
    """``case`` is code that shows a failure, and ``folds`` is HTML to put under it."""
    lead, colour = ("Correct.", GOOD) if passed else ("Not yet.", NOT_YET)
    html = f"<b>{lead}</b> {inline(reason)}{block(case) if case else ''}{folds}"
    return Verdict(f"{lead} {reason}\n{case}".strip(), card(colour, html), passed)
