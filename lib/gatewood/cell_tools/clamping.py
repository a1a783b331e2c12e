"""Holding units of a gate or state fixed, in a step whose code knows nothing of it.

A step uses its gates before it returns them, so changing what it returns would be too late.
Instead the step gets arrays that report each NumPy operation. One trial run shows which
operation makes each named value. In the real runs, that operation's result is overwritten.
"""

from collections.abc import Callable, Mapping
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.recurrent.unroll import Named, Trace, stacked, unroll_back

Clamp = Mapping[str, Mapping[int, Any]]  # a value's name -> unit -> the number that it is held at


def write_pins(values: Named, clamp: Clamp) -> None:
    """Write the held numbers into one step's values."""
    for name, units in clamp.items():
        if name not in values:
            raise ValueError(f"This cell can clamp {', '.join(values)}; got {name!r}.")
        for unit, value in units.items():
            if unit not in range(n := values[name].shape[1]) or not np.isfinite(value).all():
                raise ValueError(
                    f"clamp takes finite values for units 0 to {n - 1}; got {{{unit!r}: {value!r}}}."
                )
            values[name][:, unit] = value


def clamped_step(step: Callable, x: Array, h: Any, p: Named, clamp: Clamp) -> Callable:
    """The same step, with these units held. ``x``, ``h`` and ``p`` serve for the trial run."""
    results: list[Array] = []
    pins: dict[int, Array] = {}  # an operation's number -> its held values, with NaN for the free

    def report(result: Any) -> Any:
        if not isinstance(result, np.ndarray):
            return result
        result = np.asarray(result)
        if (held := pins.get(len(results))) is not None:
            np.copyto(result, held, where=~np.isnan(held))
        results.append(result)
        return result.view(Reporting)

    class Reporting(np.ndarray):
        def __array_wrap__(self, result: Any, *_: Any) -> Any:  # type: ignore[override]
            return report(result)

        def __array_function__(self, *call: Any) -> Any:  # type: ignore[override]
            return report(super().__array_function__(*call))

    def run(x: Array, h: Any, p: Named) -> Named:
        results.clear()
        h = tuple(part.view(Reporting) for part in h) if isinstance(h, tuple) else h.view(Reporting)
        return {name: np.asarray(v) for name, v in step(x.view(Reporting), h, p).items()}

    values = run(x.copy(), tuple(np.array(h)) if isinstance(h, tuple) else h.copy(), p)
    made = {i: a for i, a in enumerate(results) if a.dtype.kind == "f" and a.flags.writeable}
    for result in made.values():
        result[...] = np.nan
    # Each value is one of the results, or a view of one.
    write_pins({name: value for name, value in values.items() if np.isnan(value).all()}, clamp)
    pins.update({i: result for i, result in made.items() if not np.isnan(result).all()})
    if list(pins) == [len(results) - 1]:
        return partial(_pinned_afterwards, step, {name: values[name] for name in clamp})
    return run


def _pinned_afterwards(step: Callable, held: Named, x: Array, h: Any, p: Named) -> Named:
    """The quick way, for values that the step makes last, and so does not use."""
    values = step(x, h, p)
    for name, pins in held.items():
        np.copyto(values[name], pins, where=~np.isnan(pins))
    return values


def plain_back(cell: Any, trace: Trace, dh: Array, old: Named, p: Named) -> tuple:
    """What ``replay_back`` gives, by ``unroll_back``: for a clamp, or a backward step of one's own."""
    step_back = _clamped_step_back(cell, trace) if trace.clamp else cell.step_back
    steps = [{name: values[t] for name, values in trace.values.items()} for t in range(len(dh))]
    states = [itemgetter(*old)({name: old[name][t] for name in old}) for t in range(len(dh))]
    if len(old) > 1:  # the loss sees only h, the first part of the state
        dh = np.stack([dh] + [0 * dh] * (len(old) - 1), axis=1)
    d_start, d_sums = unroll_back(step_back, dh, states, steps, p)
    return d_start if len(old) > 1 else [d_start], stacked(d_sums)


def _clamped_step_back(cell: Any, trace: Trace) -> Callable:
    """A built-in cell's backward step, in which no gradient passes through a held unit."""
    free = {name: np.ones(cell.hidden_size, cell.dtype) for name in trace.names}
    for name, units in trace.clamp.items():
        free[name][list(units)] = 0
    # A gate's sum has the gate's letter, and the last sum is the candidate's.
    sums = {k: free[k] for k in cell.blocks[:-1]} | {cell.blocks[-1]: free.get("candidate", 1)}
    arriving, leaving = free["h"], np.ones_like(free["h"])
    if "c" in free:  # the LSTM's old c, and every sum but o's, act only through the new c
        sums = {k: mask if k == "o" else mask * free["c"] for k, mask in sums.items()}
        arriving, leaving = np.array([[arriving], [leaving]]), np.array([[leaving], [free["c"]]])
    rows = {f"W_h{k}": mask for k, mask in sums.items()} | {"b_hh": sums[cell.blocks[-1]]}
    p = {name: (W.T * rows.get(name, 1)).T.astype(cell.dtype) for name, W in cell.params.items()}

    def step_back(d_new: Array, h: Any, values: Named, _: Named) -> tuple[Array, Named]:
        d_old, d_sums = cell.step_back(d_new * arriving, h, values, p)
        return d_old * leaving, {k: d_sums[k] * sums[k] for k in sums}

    return step_back
