"""Small tables of results."""

from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class TextTable:
    """Rows of text, the first of which is the header."""

    rows: list[list[str]]

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in self.rows)

    def _repr_html_(self) -> str:
        lines = (
            "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row)
            for row, tag in zip(self.rows, ["th", *["td"] * len(self.rows)], strict=False)
        )
        # Without these classes, a notebook would typeset "$5 to $10" as maths.
        return f'<table class="table mathjax_ignore tex2jax_ignore"><tr>{"</tr><tr>".join(lines)}</tr></table>'


def table(data: Any, most: int = 30) -> TextTable:
    """A DataFrame, a list of dicts or a dict of columns, cut to its first ``most`` rows."""
    frame = pd.DataFrame(data)
    rows = [
        list(map(str, row)) for row in [frame.columns, *frame.head(most).itertuples(index=False)]
    ]
    return TextTable(rows + [[f"… and {len(frame) - most:,} more"]] * (len(frame) > most))
