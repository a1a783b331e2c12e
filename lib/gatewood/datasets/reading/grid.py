"""From a file to a grid of text, within the limits on size."""

import csv
import re
from array import array
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO, StringIO, TextIOWrapper
from itertools import batched
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

import numpy as np
from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from gatewood.arrays import Array
from gatewood.datasets.reading.columns import is_number
from gatewood.datasets.reading.results import Doubt

MAX_MEGABYTES, MAX_CELLS, MAX_COLUMNS = 250, 25_000_000, 50_000
ENCODINGS = ["utf-8", "gb2312", "cp1252", "gb18030"]  # after any byte-order mark, the first to fit
SEPARATORS = "\t;|, "  # in order of preference; each is rarer inside a cell than the next
WORKBOOKS = ".xlsx", ".xlsm", ".xls", ".ods"
OTHER_FORMATS = {".ts": "sktime .ts", ".json": "JSON", ".parquet": "Parquet"}
Rows = Iterator[tuple[int, list[str]]]  # each with the line on which it begins


class Grid(NamedTuple):
    """The lines that are not blank. ``lengths`` counts their cells before padding."""

    cells: Array
    lines: Array
    lengths: Array


def read_grid(
    path: Path, sep: str | None, encoding: str | None, sheet: str | None, notes: list[str]
) -> tuple[Grid, str | None]:
    """The file's cells, and its separator, which is None unless the file is plain text."""
    check_size(path.stat().st_size / 1e6, MAX_MEGABYTES, "MB")
    if (suffix := path.suffix.lower()) in OTHER_FORMATS:
        raise ValueError(f"The {OTHER_FORMATS[suffix]} format is not read. Save the data as CSV.")
    if suffix in WORKBOOKS:
        return _gather(_workbook_rows(path, sheet)), None
    if encoding is None:
        encoding = UnicodeDammit(path.read_bytes(), user_encodings=ENCODINGS).original_encoding
    data = path.read_text(encoding or "utf-8").removeprefix("\ufeff").encode()
    if b"\0" in data:
        raise ValueError(f"{path.name} is not {encoding} text. Save it as CSV, or pass encoding=.")
    sep = (
        "," if suffix == ".arff" else sep or _find_separator(data[:200_000].decode(errors="ignore"))
    )
    check_size(_count_cells(data, sep), MAX_CELLS, "cells")
    text = TextIOWrapper(BytesIO(data), "utf-8")
    notes.append(f"Read as {encoding} text, with {sep!r} between cells.")
    return _gather(_arff_rows(text) if suffix == ".arff" else _text_rows(text, sep)), sep


def check_size(size: float, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(
            f"The file has {size:,.0f} {unit}, and the limit is {limit:,}. "
            "Save a part of its rows or columns to a new file."
        )


def _count_cells(data: bytes, sep: str) -> int:
    if sep != " ":
        return data.count(sep.encode()) + data.count(b"\n")
    is_ink = np.frombuffer(data, np.uint8) > ord(" ")
    return int(np.count_nonzero(is_ink[1:] > is_ink[:-1]))


def _gather(rows: Rows) -> Grid:
    """A few rows at a time go into NumPy's strings, which take a quarter of the room of Python's."""
    parts, lines, lengths, width = [], array("i"), array("i"), 0
    filled = ((line, row) for line, row in rows if any(map(str.strip, row)))
    for some in batched(filled, 500, strict=False):
        lines.extend([line for line, _ in some])
        lengths.extend([len(row) for _, row in some])
        check_size(width := max(width, *lengths[-500:]), MAX_COLUMNS, "columns")
        check_size(len(lines) * width, MAX_CELLS, "cells, counting empty ones")
        parts.append(np.array([cell.strip() for _, row in some for cell in row], "T"))
    if not parts:
        raise ValueError("The file holds no table.")
    grid = Grid(np.zeros((len(lines), width), "T"), np.array(lines), np.array(lengths))
    while parts:
        own = slice(500 * len(parts) - 500, 500 * len(parts))
        grid.cells[own][np.arange(width) < grid.lengths[own, None]] = parts.pop()
    return grid


def _text_rows(text: Iterable[str], sep: str) -> Rows:
    reader, line = csv.reader(text, delimiter=sep, skipinitialspace=True), 1
    with suppress(csv.Error):  # a cell of over 128 kB
        for row in reader:
            if reader.line_num > line:  # a quote that is never closed swallows whole rows
                below = [part for cell in row for part in cell.splitlines()[1:] if part]
                if all(sep in part for part in below) and (below[1:] or row[-1].endswith("\n")):
                    break
            yield line, row
            line = reader.line_num + 1
        else:
            return
    raise ValueError(f'Line {line} runs on over the next. Look for a stray " there.')


def _find_separator(sample: str) -> str:
    """The one that splits the most lines, into numbers, and leaves no rarer one in every line."""
    lines = [line[:5000] for line in sample.splitlines() if line.strip()][:300]

    def merit(sep: str) -> float:
        rows = list(csv.reader(StringIO("\n".join(lines)[:130_000]), delimiter=sep))
        cells = [cell.strip() for row in rows for cell in row[:50] if cell]
        if not (n_split := sum(len(row) > 1 for row in rows)):
            return -9
        share_of_numbers = sum(map(is_number, cells)) / (len(cells) or 1)
        misses_one = any(_is_in_all(rows, rarer) for rarer in SEPARATORS[: SEPARATORS.index(sep)])
        return n_split / len(rows) + share_of_numbers - misses_one - 0.6 * (sep == " ")

    return max(SEPARATORS, key=merit)


def _is_in_all(rows: list[list[str]], sep: str) -> bool:
    """Whether ``sep`` is in every row but the titles, which differ in length from a header."""
    has = [sep in "".join(row) for row in rows]
    top = has.index(True) if any(has) else 0
    return all(has[top:]) and not (top and len(rows[top - 1]) == len(rows[top]) > 1)


def _arff_rows(text: Iterable[str]) -> Rows:
    from scipy.io import arff  # slow to import, and seldom needed

    try:
        records, attributes = arff.loadarff(text)
    except (arff.ArffError, NotImplementedError, StopIteration, ValueError, IndexError) as error:
        raise ValueError(f"SciPy cannot read this ARFF file ({error}). Save it as CSV.") from None
    yield 1, [name.strip("'\"") for name in attributes.names()]
    for line, record in enumerate(records, 2):
        yield line, [*map(_as_text, record.tolist())]


def sheet_names(path: Path) -> list[str]:
    """A workbook's sheets, found without reading them. Any other file has none."""
    with suppress(OSError, CalamineError, BadZipFile, ValueError):
        if path.suffix.lower() in WORKBOOKS:
            with _open_workbook(path) as book:
                return book.sheet_names
    return []


def _workbook_rows(path: Path, sheet: str | None) -> Rows:
    try:
        with _open_workbook(path) as book:
            names, found = book.sheet_names, None
            question = Doubt(f"Which sheet of {path.name} holds the data?", sheet=names)
            for name in names if sheet is None else set(names) & {sheet}:
                own = book.get_sheet_by_name(name, load_merged_cells=False)
                if min(own.height, own.width) > 1 or sheet or len(names) == 1:
                    if found is not None:
                        raise question
                    found = own
    except (CalamineError, BadZipFile) as error:
        raise ValueError(f"{path.name} cannot be opened as a workbook: {error}.") from None
    if found is None:
        raise question
    for line, row in enumerate(found.iter_rows() if found.height else (), 1):
        yield line, [*map(_as_text, row)]


def _as_text(cell: object) -> str:
    text = cell.decode() if isinstance(cell, bytes) else str(cell)
    return text.removesuffix(".0") if isinstance(cell, float) else text


def _open_workbook(path: Path) -> CalamineWorkbook:
    """A small workbook can unpack to a huge one, or have a stray cell a million rows down."""
    if path.suffix.lower() != ".xls":
        with ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist()) / 1e6
            check_size(unpacked, 4 * MAX_MEGABYTES, "MB when unpacked")
            for name in archive.namelist():
                with archive.open(name) as part:
                    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4000))
                if corner:
                    width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
                    check_size(width * int(corner[2]), MAX_CELLS, "cells, counting empty ones")
    return CalamineWorkbook.from_path(path)
