"""A quicker way through the two loops over time, for the built-in cells. The numbers are the same.

A small step spends its time on starting NumPy operations, not on arithmetic. So the cell's own
step is called only once, with the inputs of all the steps and a stand-in for the state.
NumPy computes at once whatever does not need the state. The operations that do are noted, and
then repeated for each step, into arrays that already exist.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.cell_tools.clamping import Clamp, write_pins
from gatewood.recurrent.unroll import Named

CACHED = 50_000  # numbers; larger arrays leave the processor's cache, so all is done step by step


def _noted(function: Callable) -> tuple[Callable, Callable]:
    """An operator for a stand-in on its left, and the same for one on its right."""
    return (
        lambda a, b: Later(a.notes, function, (a, b)),
        lambda b, a: Later(b.notes, function, (a, b)),
    )


class Later:
    """Stands for a value that is different in each step, and notes how to compute it."""

    __slots__ = "function", "notes", "operands", "rows"

    def __init__(self, notes: list, function: Any, operands: tuple = (), rows: Any = None) -> None:
        self.notes, self.function, self.operands = notes, function, operands
        self.rows = rows  # for each step in turn, the array that holds the value
        if function:
            notes.append(self)

    __add__, __radd__ = _noted(np.add)
    __sub__, __rsub__ = _noted(np.subtract)
    __mul__, __rmul__ = _noted(np.multiply)
    __matmul__ = _noted(np.ndarray.dot)[0]

    def __pow__(self, power: int) -> "Later":
        return self if power == 1 else self * self ** (power - 1)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any) -> "Later":
        return Later(self.notes, function, operands)


class Loop:
    """One pass over the steps, forwards or backwards."""

    def __init__(self, first: Named, n_steps: int, direction: int) -> None:
        self.first, self.direction, self.notes = first, direction, list[Later]()
        self.shape, self.dtype = (n_steps, *first["h"].shape), first["h"].dtype
        self.state = {name: Later(self.notes, None) for name in first}
        self.is_small = n_steps * first["h"].size <= CACHED

    def given(self, values: Array) -> Any:
        """What the step gets for an array that holds a value for each step."""
        return values if self.is_small else Later(self.notes, None, (), values[:: self.direction])

    def run(self, new_state: Sequence[Later], named: dict[str, Later]) -> tuple[list, Named]:
        """The last state, and these values of every step."""
        shape, dtype, direction = self.shape, self.dtype, self.direction
        kept, calls, spare = {}, [], list[Any]()
        for (name, old), new in zip(self.state.items(), new_state, strict=True):
            states = np.empty((shape[0] + 1, *shape[1:]), dtype)
            old.rows = list(states[::direction])
            old.rows[0][:], new.rows, kept[new] = self.first[name], old.rows[1:], states[1:]
        for value in named.values():
            if value not in kept:
                kept[value] = np.empty(shape, dtype)
                value.rows = list(kept[value][::direction])
        while self.notes:  # from the end: before the call that makes a value, its array is spare
            note, operands = self.notes.pop(), []
            for a in note.operands:
                if type(a) is not Later:
                    a = np.asarray(a, dtype)
                    operands.append(a[::direction] if a.ndim == 3 else repeat(a))
                    continue
                if a.rows is None:
                    a.rows = spare.pop() if spare else repeat(np.empty(shape[1:], dtype))
                operands.append(a.rows)
            calls.append(map(note.function, *operands, note.rows))
            if note not in kept:
                spare.append(note.rows)
        for _ in zip(*calls[::-1], strict=False):  # each turn makes every call once: one step
            pass
        return [new.rows[-1] for new in new_state], {k: kept[value] for k, value in named.items()}


def can_replay(cell: Any) -> bool:
    """Whether both its steps are the library's. Other code may ask more of a stand-in."""
    homes = getattr(cell.step, "__module__", ""), getattr(cell.step_back, "__module__", "")
    return all(str(home).startswith("gatewood.recurrent.") for home in homes)


def replay(start: Named, step: Callable, X: Array, p: Named, clamp: Clamp | None) -> Named:
    """What ``unroll_from`` computes, with each value as one (time, batch, units) array."""
    loop = Loop(start, len(X), 1)
    values = step(loop.given(X), itemgetter(*start)(loop.state), p)
    if clamp:
        pins = {name: np.full_like(start["h"], np.nan) for name in values}
        write_pins(pins, clamp)
        for name in clamp:
            own = values[name].function, pins[name], ~np.isnan(pins[name])
            values[name].function = partial(_pinned, *own)
    return loop.run([values[name] for name in start], values)[1]


def _pinned(function: Callable, pins: Array, is_held: Array, *arrays: Array) -> None:
    np.copyto(function(*arrays), pins, where=is_held)


def replay_back(step_back: Callable, dh: Array, old: Named, values: Named, p: Named) -> tuple:
    """What ``unroll_back`` computes, from and to (time, batch, units) arrays."""
    loop = Loop(dict.fromkeys(old, np.zeros(dh.shape[1:], dh.dtype)), len(dh), -1)
    whole = itemgetter(*old)  # a state as a step takes it: h, or a tuple such as (h, c)
    d_new = whole(loop.state | {"h": loop.state["h"] + dh})  # the loss sees only h
    state = whole({name: loop.given(part) for name, part in old.items()})
    d_old, d_sums = step_back(d_new, state, {k: loop.given(v) for k, v in values.items()}, p)
    return loop.run(d_old if len(old) > 1 else [d_old], d_sums)
