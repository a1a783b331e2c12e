"""Compares two results, however they are nested, and puts the difference into words."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import numpy as np

NUMBER = int | float | np.number | np.bool_
MOST_NUMBERS = 30  # of one array, in a message


def parts(value: Any) -> dict[str, Any] | None:
    """What a container holds, keyed by the code that picks each part."""
    if isinstance(value, Mapping):
        return {f"[{brief(key)}]": part for key, part in value.items()}
    if isinstance(value, tuple | list):
        return {f"[{i}]": part for i, part in enumerate(value)}
    if is_dataclass(value) and not callable(value):
        return {f".{field.name}": getattr(value, field.name) for field in fields(value)}
    return None


def size(value: Any) -> int:
    """How many numbers there are to read."""
    inner = parts(value)
    return getattr(value, "size", 1) if inner is None else sum(map(size, inner.values()))


def difference(found: Any, wanted: Any, tolerance: float, name: str = "result") -> str | None:
    """The first place at which two results differ. A list is as good as an array or a tuple."""
    if isinstance(found, BaseException) or isinstance(wanted, BaseException):
        return None if repr(found) == repr(wanted) else f"Your `{name}` is {_kind(found)}."
    unlike = f"Your `{name}` is {_kind(found)}, where the answer is {_kind(wanted)}."
    if isinstance(wanted, Mapping) and isinstance(found, Mapping):
        if found.keys() != wanted.keys():
            return f"Your `{name}` has the keys `{brief([*found])}`, not `{brief([*wanted])}`."
        found = {key: found[key] for key in wanted}
    elif isinstance(wanted, tuple | list) and isinstance(found, np.ndarray | range):
        found = list(found) if np.ndim(found) else found
    if (theirs := parts(wanted)) is not None:
        ours = parts(found)
        if ours is None or ours.keys() != theirs.keys():
            return unlike
        each = (difference(ours[key], theirs[key], tolerance, name + key) for key in theirs)
        return next(filter(None, each), None)
    if not isinstance(wanted, np.ndarray | NUMBER | str | set | None):
        return None if callable(found) == callable(wanted) else unlike  # a model, or a function
    try:
        a, b = np.asarray(found), np.asarray(wanted)
        if a.shape != b.shape:
            return unlike
        if b.dtype.kind == "f":
            is_same = np.isclose(a, b, tolerance, tolerance / 100, equal_nan=True)
        else:
            is_same = np.isclose(a, b, 0, 1e-9) if a.dtype.kind == "f" else np.asarray(a == b)
    except TypeError, ValueError:  # it is no array of numbers
        return unlike
    if is_same.all():
        return None
    if b.size > 6:
        place = tuple(np.argwhere(~is_same)[0].tolist())
        a, b, name = a[place], b[place], f"{name}{list(place)}"
    digits = next((n for n in (3, 5, 8) if brief(a, n) != brief(b, n)), 17)
    return f"Your `{name}` is `{brief(a, digits)}`, where the answer is `{brief(b, digits)}`."


def like(value: Any, example: Any) -> Any:
    """The same numbers in the example's types: an array for a list, 3 for 3.0, and so on."""
    if isinstance(example, Mapping) and isinstance(value, Mapping) and example:
        first = next(iter(example.values()))
        return {key: like(part, example.get(key, first)) for key, part in value.items()}
    if isinstance(example, tuple | list) and isinstance(value, tuple | list | range | np.ndarray):
        examples = [*example, *example[-1:] * len(value), *[None] * len(value)]
        make: Any = getattr(example, "_make", type(example))
        return make(map(like, value, examples, strict=False))
    if isinstance(example, np.ndarray | NUMBER):
        array, dtype = np.asarray(value), np.asarray(example).dtype
        with np.errstate(invalid="ignore"):  # NaN has no whole number, so it stays as it is
            if array.dtype.kind != dtype.kind and np.array_equal(array, array.astype(dtype)):
                array = array.astype(dtype)
        return array[()]
    return value


def has_types_of(value: Any, example: Any) -> bool:
    """Whether code that was written for the example can take the value, which equals it."""
    if isinstance(example, Mapping):
        return all(has_types_of(value[key], part) for key, part in example.items())
    if isinstance(example, tuple | list):
        return type(value) is type(example) and all(map(has_types_of, value, example, strict=False))
    if isinstance(example, np.ndarray | NUMBER):
        kind, is_array = np.asarray(example).dtype.kind, isinstance(value, np.ndarray)
        is_whole_if_needed = kind not in "bi" or np.asarray(value).dtype.kind == kind
        return is_whole_if_needed and (is_array or not np.ndim(example))
    return True


def brief(value: Any, digits: int = 3) -> str:
    """A value in a few characters, much as it would be typed."""
    if isinstance(value, np.ndarray | np.generic):
        return f"<{_kind(value)}>" if value.size > MOST_NUMBERS else brief(value.tolist(), digits)
    if isinstance(value, float):
        return f"{value:.{max(digits, len(f'{value:.0f}'))}g}"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{brief(k)}: {brief(v, digits)}" for k, v in value.items()) + "}"
    if isinstance(value, tuple | list):
        inside = ", ".join(brief(part, digits) for part in value)
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if isinstance(value, partial) or (callable(value) and hasattr(value, "__name__")):
        return "<a function>"
    return f"<{_kind(value)}>" if " at 0x" in repr(value) else repr(value)


def _kind(value: Any) -> str:
    if isinstance(value, tuple | list):
        return f"a {type(value).__name__} of {len(value)}"
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if isinstance(value, NUMBER | np.ndarray):
        return "a single number"
    return "None" if value is None else f"a {type(value).__name__}"
