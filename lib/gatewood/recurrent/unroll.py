"""The two loops over time, and the record that the first leaves for the second."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np

from gatewood.arrays import Array

Named = dict[str, Array]  # parameters, gradients or one step's values, under their names


def unroll(step: Callable, X: Array, h: Any, p: Named) -> list[Named]:
    """The values of every step. X is (time, batch, features), and h is the starting state."""
    steps = []
    for x in X:
        steps.append(step(x, h, p))
        h = steps[-1]["h"]
    return steps


def unroll_back(step_back: Callable, dh: Array, old: list, steps: list[Named], p: Named) -> tuple:
    """The starting state's gradient, and the gradients of each step's sums, in time order."""
    d_h, d_sums = 0, []
    for t in reversed(range(len(steps))):
        # Step t began from old[t]. Its new state was used by the next step and by the loss.
        d_h, d_sum = step_back(d_h + dh[t], old[t], steps[t], p)
        d_sums.append(d_sum)
    return d_h, d_sums[::-1]


def unroll_from(start: Named, step: Callable, X: Array, p: Named) -> list[Named]:
    """``unroll`` for any cell. A state of several parts, such as h and c, travels as a tuple."""
    state = itemgetter(*start)

    def whole_step(x: Array, h: Any, p: Named) -> dict:
        values = step(x, h, p)
        return {"h": state(values), "values": values}

    return list(map(itemgetter("values"), unroll(whole_step, X, state(start), p)))


def stacked(steps: list[Named]) -> Named:
    """Each value of all the steps as one array, shaped (time, batch, units)."""
    return {name: np.array([step[name] for step in steps]) for name in steps[0]}


class Trace:
    """All that a cell computed on a batch.

    Each value in ``names`` is an attribute, and an item, shaped (batch, time, hidden): for a GRU
    ``r``, ``z``, ``candidate`` and ``h``. Past a sequence's length the state stays put, and the
    rest read 0. ``last`` is the final state, ready to be the next call's ``h0``.
    """

    def __init__(self, X: Array, start: Named, values: Named, lengths: Array, clamp: Any) -> None:
        self.X, self.start, self.values, self.lengths, self.clamp = X, start, values, lengths, clamp
        self.names, self.is_padding = tuple(values), np.arange(len(X)) >= lengths[:, None]

    def __getitem__(self, name: str) -> Array:
        values = self.values[name].copy().swapaxes(0, 1)
        if self.is_padding.any():
            after = self.at_end(name)[:, None] if name in self.start else 0
            values = np.where(self.is_padding[:, :, None], after, values)
        return values

    def __getattr__(self, name: str) -> Array:
        if name not in vars(self).get("names", ()):
            raise AttributeError(f"The trace holds no {name!r}. See its `names`.")
        return vars(self).setdefault(name, self[name])  # gathered on first use, then kept

    def __repr__(self) -> str:
        return "<Trace of {} sequences, {} steps and {} units>".format(*self.h.shape)

    @property
    def last(self) -> Any:
        return itemgetter(*self.start)({name: self.at_end(name) for name in self.start})

    def at_end(self, name: str) -> Array:
        """A part of the state, after each sequence's own last step."""
        ends = self.values[name][self.lengths - 1, np.arange(len(self.lengths))]
        return np.where(self.lengths[:, None] > 0, ends, self.start[name])

    def gradient_by_step(self, dh: Array) -> tuple[Array, Array]:
        """A gradient for ``h`` as that of the start and of each step, with none on padding."""
        if dh.shape != (shape := (*self.is_padding.shape, self.start["h"].shape[1])):
            raise ValueError(f"dh must have the shape of trace.h, {shape}; got {dh.shape}.")
        d = np.concatenate([0 * self.start["h"][None], dh.swapaxes(0, 1)])
        if self.is_padding.any():  # there, h was a copy of the last state
            d[self.lengths, range(len(dh))] += np.einsum("bt,btn->bn", self.is_padding, dh)
            d[1:][self.is_padding.T] = 0
        return d[0], d[1:]
