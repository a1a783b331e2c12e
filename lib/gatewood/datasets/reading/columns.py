"""From a column of text to numbers, dates or categories."""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import batched
from math import isnan
from unicodedata import normalize

import numpy as np
import pandas as pd

from gatewood.arrays import Array
from gatewood.datasets.reading.results import Doubt, Schema

BLANKS = {"", "?", "#n/a", "nan", "null"}  # missing anywhere
GAPS = BLANKS | {"na", "n/a", "n.a."}  # missing in a feature; as a label, "NA" may be a class
NUMBER_GAPS = GAPS | {"-", "--", "–", "—", ".", "none", "#div/0!", "#value!", "#num!"}
FEW = 20  # so few different values, such as "6 months", "1 year" and "never", are categories
ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?id|sequence|seq|series|sample|subject|编号|序号)|.*[a-z](Id|ID)"
)
SERIAL_NAME = re.compile(r"(?i:(.*[ _.-])?(no\.?|nr\.?|number|code|key|ref|#))|.*[a-z]No")
AMOUNT = re.compile(
    r"(?P<sign>[-+(]?)(?P<currency>[$€£¥]?) ?(?P<digits>-?[\d.,]*\d[.,]?(e[-+]?\d+)?) ?"
    r"((?P<unit>[%$€£¥]|m?s|[kcmμ]?[gml]|[cm]?m[23]|lb|oz|in|ft|mi|sec|min|h|hr|hour|day|week|month"
    r"|year|yr|°[cf]?|mmhg|bpm|kcal|k?wh?|k?hz|[kmg]b|km/h|m/s|mph|mg/dl|岁|元|公斤|厘米|米)s?\.?)?"
    r"(?P<end>[-)]?)"
)
GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
POINT_STYLE = re.compile(r"-?(\d*|[1-9]\d{0,2}(,\d\d)*(,\d{3})+)(\.\d*)?(e[-+]?\d+)?")
SWAP_MARKS = str.maketrans(".,", ",.")
DATE = re.compile(
    r"(\d{4}([-/.]\d\d?[-/.]\d\d?|[-/]\d\d?)|[a-z]{3,9}\.?[- ](\d\d?,? )?\d{4}"
    r"|((?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)|\d\d?[- ][a-z]{3,9}\.?[- ])"
    r"(?P<year>(\d\d){1,2}))(?P<clock>[ t]\d\d?:.*)?",
    re.IGNORECASE,
)


def parse(cell: str) -> tuple[float, float, str]:
    """The cell's value if "." is the decimal mark, its value if "," is, and its unit.

    >>> parse("1,250 kg"), parse("($0.5)"), parse("oak")
    ((1250.0, 1.25, 'kg'), (-0.5, nan, '$'), (nan, nan, ''))
    """
    cell = GROUP_SPACE.sub("", normalize("NFKC", cell).replace("−", "-").casefold())
    match = AMOUNT.fullmatch(cell)
    if not match or (match["sign"] == "(") != (match["end"] == ")"):
        return np.nan, np.nan, ""
    sign = -1 if match["sign"] == "-" or match["end"] else 1
    point, comma = (
        sign * float(digits.replace(",", "")) if POINT_STYLE.fullmatch(digits) else np.nan
        for digits in (match["digits"], match["digits"].translate(SWAP_MARKS))
    )
    return point, comma, sys.intern(match["currency"] + (match["unit"] or ""))


def is_number(cell: str) -> bool:
    return not all(map(isnan, parse(cell)[:2]))


def spelling(word: str) -> str:
    """What two spellings of a category share. Case counts only in codes such as "a" or "Aa"."""
    word = normalize("NFKC", word)
    return word.casefold() if len(word) > 2 or word.casefold() in ("no", "ok") else word


def check_unit(name: str, old: str, new: str) -> None:
    """Bare numbers are taken to be in the other file's unit, unless that is per cent."""
    if old != new and ((old and new) or "%" in (old, new)):
        raise ValueError(
            f"Column {name!r} was in {old or 'bare numbers'} in training, but is now in "
            f"{new or 'bare numbers'}. Write it as it was in training."
            + " A workbook holds a cell that shows 95% as the bare 0.95."
            * ("%" in (old, new))
        )


@dataclass
class Column:
    """One column's text. It follows the ``schema``, and enters there what it finds out."""

    name: str
    cells: Array
    lines: Array
    schema: Schema
    notes: list[str]

    @cached_property
    def codes(self) -> Array:
        """Each cell's place among the distinct ``values``, which are then examined only once."""
        return pd.factorize(np.fromiter(map(hash, self.cells), np.int64))[0].astype(np.int32)

    @cached_property
    def values(self) -> Array:
        is_new = np.diff(np.maximum.accumulate(self.codes), prepend=-1) > 0
        return self.cells if is_new.all() else self.cells[is_new]

    @cached_property
    def written(self) -> Array:
        """The values as Python's strings, which take much room, and so are made only once."""
        return self.values.astype(object)

    @property
    def is_words(self) -> bool:
        some = [cell for cell in self.cells[:100] if cell.casefold() not in NUMBER_GAPS]
        return bool(some) and not any(map(is_number, some))

    @property
    def repeats(self) -> bool:
        return len(self.values) < len(self.cells)

    def among(self, gaps: set[str]) -> Array:
        """Which of the values mark a gap."""
        gaps = gaps | {word.casefold() for word in self.schema.missing}
        return np.fromiter((value.casefold() in gaps for value in self.values), bool)

    def guess(self) -> Array:
        """Numbers, dates or text. A few words among numbers or dates are asked about."""
        is_named = ID_NAME.fullmatch(self.name) or SERIAL_NAME.fullmatch(self.name)
        if self._has_codes(1 if is_named else 4):
            return self.text()
        if (plain := self._plain_numbers()) is not None:
            return plain
        some = [value for value in self.values[:100] if value.casefold() not in NUMBER_GAPS]
        if sum(bool(DATE.fullmatch(value)) for value in some) > 0.7 * len(some):
            dates, is_odd = self._dates()
            return self.text() if is_odd.mean() > 0.3 else self._sure(dates, is_odd, "dates", True)
        return self.text() if self._is_text() else self.number(may_be_text=True)

    def label_kind(self) -> str:
        """Labels are numbers only if nothing is lost: 01 is not 1, and 1.10 is not 1.1."""
        if self._has_codes(1):
            return "text"
        if len(self.values) > FEW:
            return "text" if self._plain_numbers() is None and self._is_text() else "number"
        parsed, is_numeric, is_word = self._parsed()
        numbers = np.fmax(parsed["."], parsed[","])[is_numeric]
        has_words = is_word.any() or any(parsed["unit"]) or "none" in map(str.casefold, self.values)
        is_merged = len(set(numbers)) < len(numbers) and np.any(numbers % 1)
        return "text" if has_words or is_merged or not len(numbers) else "number"

    def number(self, may_be_text: bool = False) -> Array:
        if (plain := self._plain_numbers()) is not None:
            return plain
        parsed, is_numeric, is_word = self._parsed()
        units = _units(parsed["unit"][is_numeric])
        if len(units) > 1:
            rarest = min(units, key=lambda unit: np.sum(is_numeric & (parsed["unit"] == unit)))
            is_word = is_numeric & (parsed["unit"] == rarest)
        elif units:
            self.schema.units[self.name] = units[0]
            self.notes.append(f"Read column {self.name!r} as numbers in {units[0]}.")
        misfits = {mark: is_numeric & np.isnan(parsed[mark]) for mark in ".,"}
        mark = min(".,", key=lambda mark: misfits[mark].sum())
        differs = is_numeric & (parsed["."] != parsed[","])
        if differs.any() and not (misfits["."] | misfits[","]).any():
            has_comma = any("," in value for value in self.values[differs])
            if has_comma != (self.schema.sep == ";") and not self.schema.decimal:
                question = (
                    f"{self._first(differs)} may have a decimal mark or a thousands separator."
                )
                raise Doubt(f"In column {self.name!r}, {question}", decimal=[".", ","])
            mark = self.schema.decimal or ".,"[has_comma]
        numbers = np.where(is_numeric, parsed[mark], np.nan)
        return self._sure(numbers, is_word | misfits[mark], "numbers of one form", may_be_text)

    def date(self) -> Array:
        return self._sure(*self._dates(), "dates", False)

    def text(self, gaps: set[str] = GAPS, merge: bool = True) -> Array:
        """Categories, each in its commonest spelling. Thousands of values are left as written."""
        words, usual = self.written.copy(), {"true": "True", "false": "False"}
        if merge and len(words) <= 1000:
            for i in np.argsort(-np.bincount(self.codes), kind="stable"):
                old = " ".join(words[i].split())
                words[i] = new = usual.setdefault(spelling(old), old)
                if new not in (old, "True", "False") and len(self.notes) < 30:
                    self.notes.append(f"In column {self.name!r}, took {old!r} to mean {new!r}.")
        words[self.among(gaps)] = np.nan
        return words[self.codes]

    def _sure(self, found: Array, is_odd: Array, what: str, may_be_text: bool) -> Array:
        """What was found for each value, given to each cell, unless some value did not fit."""
        if is_odd.any():
            raise Doubt(
                f"Column {self.name!r} holds {what}, but has {self._first(is_odd)}. Correct it, "
                "if it is a slip.",
                missing=[[self.values[is_odd.argmax()]]],
                skip=[[int(self.lines[is_odd[self.codes].argmax()])]],
                text=[[self.name]] * may_be_text,
            )
        return found[self.codes]

    def _first(self, is_chosen: Array) -> str:
        row = is_chosen[self.codes].argmax()
        return f"{self.cells[row][:40]!r} in line {self.lines[row]}"

    def _has_codes(self, longest: int) -> bool:
        """Whether a float would lose digits, a phone's +, or a leading zero in a longer code."""
        cells, size = self.cells, np.strings.str_len(self.cells)
        is_padded = np.strings.startswith(cells, "0") & (size > longest)
        is_long = (size > 15) | (np.strings.startswith(cells, "+") & (size > 7))
        codes = np.strings.lstrip(cells[is_padded | is_long][:1000], "+")
        return bool(len(codes) and np.strings.isdigit(codes).all())

    def _plain_numbers(self) -> Array | None:
        """The quick way, for bare numbers and gaps."""
        cells, mark = self.cells, self.schema.decimal
        if mark == "," or (mark is None and self.schema.sep == ";"):
            if np.any(np.strings.find(cells, ".") >= 0):
                return None
            cells = np.strings.replace(cells, ",", ".") if mark else cells
        is_gap = np.strings.rstrip(cells, "0123456789") == cells
        if not is_gap.all() and all(word.casefold() in NUMBER_GAPS for word in cells[is_gap]):
            is_gap |= np.isin(self.cells, np.array(self.schema.missing, "T"))
            with suppress(ValueError):
                numbers = np.where(is_gap, "nan", cells).astype(float)
                return None if np.any(np.strings.find(cells, "_") >= 0) else numbers
        return None

    def _parsed(self, most: int | None = None) -> tuple[Array, Array, Array]:
        """For each value: its :func:`parse`, whether it is a number, and whether it is a word."""
        shape, values = [(".", float), (",", float), ("unit", object)], self.values[:most]
        parsed = np.fromiter(map(parse, values), shape, len(values))
        is_gap = self.among(NUMBER_GAPS)[:most]
        is_numeric = ~is_gap & ~(np.isnan(parsed["."]) & np.isnan(parsed[","]))
        return parsed, is_numeric, ~is_gap & ~is_numeric

    def _is_text(self) -> bool:
        parsed, is_numeric, is_word = self._parsed(most=10_000)
        counts, units = np.bincount(self.codes)[:10_000], _units(parsed["unit"][is_numeric])
        n_words, is_few = counts[is_word].sum(), is_numeric.sum() <= FEW
        if not is_numeric.any():
            return not self.among(GAPS).all()
        if not n_words or (units and is_few):
            return bool(is_few and (n_words or len(units) > 1))
        share = n_words / counts[is_word | is_numeric].sum()
        if share > 0.3 and (is_few or is_word.sum() > 0.3 * (is_word | is_numeric).sum()):
            return True
        # Beside whole numbers, "3+" or "K/12" is one more code. A slip of the hand is rare.
        is_whole = np.all(parsed["."][is_numeric] % 1 == 0)
        has_digits = all(re.search(r"\d", word) for word in self.values[:10_000][is_word])
        is_common = n_words > 1 if is_few else is_word.mean() > 0.1
        return bool(is_whole and has_digits and is_common)

    def _dates(self) -> tuple[Array, Array]:
        """For each value: its date, and whether it is neither a date nor a gap."""
        spelled, parts = map(self._year_first, self.values), []
        for some in batched(spelled, 100_000, strict=False):
            found = pd.to_datetime(list(some), format="mixed", errors="coerce", utc=True)
            parts.append(found.tz_localize(None).as_unit("us").to_numpy())
        dates, is_gap = np.concatenate(parts), self.among(NUMBER_GAPS)
        dates[is_gap] = np.datetime64("NaT", "us")
        return dates, np.isnat(dates) & ~is_gap

    def _year_first(self, value: str) -> str:
        """A date written so that it can be read in one way only."""
        if not (match := DATE.fullmatch(value)) or not match["year"]:
            return value if match else "NaT"
        year, now, orders = int(match["year"]), date.today().year, self.schema.dayfirst
        place, clock = f"In column {self.name!r}, {value!r}", match["clock"] or ""
        if year < 100:
            if self.schema.last_year is None and 0 < (year - now) % 100 <= 20:
                raise Doubt(f"{place} could be past or to come.", last_year=[now, now + 50])
            last = self.schema.last_year or now
            year = last - (last - year) % 100
        if not match["a"]:
            return f"{value[: match.start('year')]}{year}{clock}"
        if self.name not in orders:
            pairs = (
                (int(m["a"]), int(m["b"])) for m in map(DATE.fullmatch, self.values) if m and m["a"]
            )
            shown = {a > 12 for a, b in pairs if max(a, b) > 12} or {True, match["mark"] == "."}
            if len(shown) > 1:
                raise Doubt(f"{place} may begin with the day or the month.", dayfirst=[True, False])
            orders[self.name] = shown.pop()
        day, month = match.group(*("ab" if orders[self.name] else "ba"))
        if int(month) > 12 >= int(day):
            raise Doubt(f"{place} has day and month the other way round.", dayfirst=[True, False])
        return f"{year}-{month:0>2}-{day:0>2}{clock}"


def _units(units: Array) -> list[str]:
    """The different units. A bare number shares its column's, unless that is % or m (millions?)."""
    found = set(units)
    return sorted(found if found & {"%", "m"} else found - {""})
