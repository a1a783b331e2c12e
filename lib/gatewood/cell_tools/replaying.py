"""A quicker way through the two loops over time, for the built-in cells. The numbers are the same.

A small step spends its time on starting NumPy operations, not on arithmetic. So each kind of step
is called only once, to note its operations. Those that do not need the state then run on all the
time steps at once. The others are repeated for each step, into arrays that already exist.
"""

from collections.abc import Callable
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.cell_tools.clamping import Clamp, write_pins
from gatewood.cell_tools.noting import Later, sharing_places
from gatewood.recurrent.unroll import Named

CACHED = 50_000  # numbers; larger arrays leave the processor's cache, so all is done step by step


class Loop:
    """One pass over the steps. ``step(state, given, p)`` returns the new state and named values.

    ``given`` holds (time, batch, ...) arrays, of which each step reads its own part.
    """

    def __init__(self, step: Callable, first: Named, given: dict, p: Named, is_small: bool) -> None:
        notes: list = []
        old = {name: Later(notes, True) for name in first}
        parts = {name: Later(notes, not is_small) for name in given}
        weights = {name: Later(notes, False) for name in p}
        new, self.named = step(old, parts, weights)
        self.states = list(zip(old.values(), new, strict=True))
        self.inputs, kept = [*parts.values(), *weights.values()], {*new, *self.named.values()}
        self.before, inside = sharing_places(notes, kept)
        self.calls = [(f, itemgetter(*operands, out), out) for f, operands, out in inside]
        self.work = {out for *_, out in inside} - kept
        self.read = {a for _, operands, _ in inside for a in operands}
        self.read -= {*self.work, *kept, *old.values()}
        numbers = {a for _, operands, _ in notes for a in operands if not isinstance(a, Later)}
        self.numbers = {number: np.asarray(number, first["h"].dtype) for number in numbers}

    def run(self, first: Named, given: dict, p: Named, direction: int, pins: Named) -> tuple:
        """The last state, and the named values of every step."""
        arrays = dict(zip(self.inputs, (*given.values(), *p.values()), strict=True)) | self.numbers
        for function, operands, out in self.before:
            arrays[out] = function(*map(arrays.get, operands))

        # For each value, the array that holds it in each step in turn.
        n_steps, h = len(arrays[self.inputs[0]]), first["h"]
        rows: dict = {value: repeat(np.empty(h.shape, h.dtype)) for value in self.work}
        for value in self.read:
            rows[value] = a[::direction] if (a := arrays[value]).ndim == 3 else repeat(a)
        for (old, new), start in zip(self.states, first.values(), strict=True):
            states = np.empty((n_steps + 1, *h.shape), h.dtype)
            rows[old] = list(states[::direction])
            rows[old][0][:], rows[new], arrays[new] = start, rows[old][1:], states[1:]
        for value in self.named.values():
            if value not in rows:
                arrays[value] = np.empty((n_steps, *h.shape), h.dtype)
                rows[value] = list(arrays[value][::direction])

        held = {self.named[name]: (pin, ~np.isnan(pin)) for name, pin in pins.items()}
        calls = [
            map(partial(_pinned, f, *held[out]) if out in held else f, *arguments(rows))  # noqa: B912
            for f, arguments, out in self.calls
        ]
        for _ in zip(*calls, strict=False):  # each turn makes every call once: one step
            pass
        last = [rows[new][-1] for _, new in self.states]
        return last, {name: arrays[value] for name, value in self.named.items()}


def _pinned(function: Callable, pins: Array, is_held: Array, *arrays: Array) -> None:
    np.copyto(function(*arrays), pins, where=is_held)


def _forwards(cell: Any, state: dict, given: dict, p: dict) -> tuple:
    values = cell.step(given["x"], itemgetter(*state)(state), p)
    return [values[name] for name in state], values


def _backwards(cell: Any, d: dict, given: dict, p: dict) -> tuple:
    whole = itemgetter(*d)  # a state as a step takes it: h, or a tuple such as (h, c)
    d_new = whole(d | {"h": d["h"] + given["dh"]})  # the loss sees only h
    d_old, d_sums = cell.step_back(d_new, whole({k: given["old", k] for k in d}), given, p)
    return d_old if len(d) > 1 else [d_old], d_sums


_loops: dict[tuple, Loop] = {}


def _loop(way: Callable, cell: Any, first: Named, given: dict, p: Named) -> Loop:
    """The loop for all cells that have these equations."""
    is_small = len(next(iter(given.values()))) * first["h"].size <= CACHED
    equations = cell.step.__code__, cell.step_back.__code__, getattr(cell, "reset_after", None)
    if (key := (way, equations, is_small, first["h"].dtype, *given, *p)) not in _loops:
        _loops[key] = Loop(partial(way, cell), first, given, p, is_small)
    return _loops[key]


def can_replay(cell: Any) -> bool:
    """Whether both its steps are the library's. Other code may ask more of a stand-in."""
    homes = getattr(cell.step, "__module__", ""), getattr(cell.step_back, "__module__", "")
    return all(str(home).startswith("gatewood.recurrent.") for home in homes)


def replay(cell: Any, start: Named, X: Array, p: Named, clamp: Clamp | None) -> Named:
    """What ``unroll_from`` computes, with each value as one (time, batch, units) array."""
    loop, pins = _loop(_forwards, cell, start, {"x": X}, p), {}
    if clamp:
        pins = {name: np.full_like(start["h"], np.nan) for name in loop.named}
        write_pins(pins, clamp)
    return loop.run(start, {"x": X}, p, 1, {name: pins[name] for name in clamp or ()})[1]


def replay_back(cell: Any, dh: Array, old: Named, values: Named, p: Named) -> tuple:
    """What ``unroll_back`` computes, from and to (time, batch, units) arrays."""
    first = dict.fromkeys(old, np.zeros(dh.shape[1:], dh.dtype))
    given = values | {"dh": dh} | {("old", name): part for name, part in old.items()}
    return _loop(_backwards, cell, first, given, p).run(first, given, p, -1, {})
