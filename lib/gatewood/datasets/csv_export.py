"""Writes results to a file that a spreadsheet opens safely."""

import re
from csv import QUOTE_NONNUMERIC
from pathlib import Path
from typing import Any

import pandas as pd

from gatewood.drafts import draft_of

# A sign before digits alone, as in +44 20, is no formula.
FORMULA = re.compile(r"\s*([=@]|[-+](?![\d .]*\Z))")


def write_table(table: Any, path: str | Path) -> None:
    """Write a DataFrame, or a dict of columns, to a new CSV file, whole or not at all.

    An existing file is refused. Text that a spreadsheet would run as a formula, such as ``=1+1``,
    gets an apostrophe in front.
    """
    cells = pd.DataFrame(table).astype(object).map(_as_text).rename(columns=_as_text)
    with draft_of(Path(path).expanduser(), replace=False) as draft:
        cells.to_csv(draft, index=False, encoding="utf-8-sig", quoting=QUOTE_NONNUMERIC)


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell
