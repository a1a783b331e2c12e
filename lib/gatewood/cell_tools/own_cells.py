"""Cells that have only a forward step: checking that step, and its gradients from autograd."""

import warnings
from collections.abc import Mapping
from copy import deepcopy
from typing import Any
from weakref import WeakSet

import numpy as np

from gatewood.arrays import Array
from gatewood.recurrent.unroll import Named, Trace, stacked, unroll_from

_verified: WeakSet = WeakSet()  # the cells whose gradients have been checked


def check_step(cell: Any, x: Array, h: Any, p: Named) -> None:
    """Refuse a step that fails, or that returns anything but named arrays shaped like h."""
    step, shape = f"{type(cell).__name__}.step", (len(x), cell.hidden_size)
    given = x.copy(), deepcopy(h), deepcopy(p)
    try:
        values = cell.step(*given)
    except (KeyError, ValueError) as error:
        shapes = ", ".join(f"{name} {W.shape}" for name, W in p.items())
        raise ValueError(
            f"{step} failed with {error!r}. It got x {x.shape}, h {shape}, and in p: {shapes}. "
            "Each row is one sequence, so W·x is written x @ W.T."
        ) from error
    pairs = zip([*given[:2], *given[2].values()], [x, h, *p.values()], strict=False)
    if not all(np.array_equal(after, before, equal_nan=True) for after, before in pairs):
        raise ValueError(f"{step} must not change its arguments. Write h = h + a, and not h += a.")
    if not isinstance(values, Mapping) or not values.keys() >= set(cell.state_names):
        wanted = ", ".join(f'"{name}": ...' for name in cell.state_names)
        raise ValueError(f"{step} must return a dict that holds the new state: {{{wanted}}}.")
    for name, value in values.items():
        if np.shape(value) != shape:
            raise ValueError(
                f"{step} returns {name!r} with shape {np.shape(value)}, but each value must have "
                f"the shape of h, (batch, units) = {shape}."
            )


def autograd_gradients(cell: Any, trace: Trace, dh: Array, p: Named, inputs: bool) -> Named:
    """What ``Cell.backward`` returns, by running the steps again under autograd.

    ``dh`` is (time, batch, units).
    """
    if trace.clamp:
        raise ValueError(f"autograd cannot follow a clamp. Run {cell!r} forward without one.")
    try:
        if cell not in _verified:
            _verify(cell)
            _verified.add(cell)
        return _gradients(cell, trace.X, trace.start, p, dh, inputs)
    except Exception as error:
        raise ValueError(
            f"autograd cannot follow {type(cell).__name__}.step ({error}). Use operators and "
            "functions such as np.tanh and sigmoid, and assign to no array's elements. Take "
            "where, concatenate and the like from autograd.numpy."
        ) from error


def _gradients(cell: Any, X: Array, start: Named, p: Named, dh: Array, inputs: bool) -> Named:
    import autograd

    given = p | {f"{name}0": part for name, part in start.items()}
    # Each step's x is an argument of its own: slicing one array would cost time × time.
    xs = list(X) if inputs else []

    def states(arrays: Any) -> Any:
        arrays = list(arrays)
        named = dict(zip(given, arrays, strict=False))
        first = {name: named.pop(f"{name}0") for name in start}
        steps = unroll_from(first, cell.step, arrays[len(given) :] or X, named)
        return autograd.builtins.list([values["h"] for values in steps])

    backward, hs = autograd.make_vjp(states)([*given.values(), *xs])
    if any(h.dtype == object for h in hs):
        raise TypeError("a NumPy function took the arrays apart into single numbers")
    found = [np.asarray(gradient, X.dtype) for gradient in backward(list(dh))]
    grads = dict(zip(given, found, strict=False))
    return grads | ({"X": np.stack(found[len(given) :], axis=1)} if inputs else {})


def _verify(cell: Any) -> None:
    """Compare autograd with finite differences, since it can lose a path without any error."""
    random, shape = np.random.default_rng(0), (2, cell.hidden_size)
    X, dh = random.normal(size=(2, 2, cell.input_size)), random.normal(size=(2, *shape))
    start = {name: random.uniform(-1, 1, shape) for name in cell.state_names}
    p = {name: W + random.normal(0, 0.01, W.shape) for name, W in cell.params.items()}
    with warnings.catch_warnings(action="ignore"):
        grads = _gradients(cell, X, start, p, dh, inputs=False)
    for name, W in p.items():
        nudge = 1e-7 * random.normal(size=W.shape)
        above, below = (
            np.vdot(dh, stacked(unroll_from(start, cell.step, X, p | {name: near}))["h"])
            for near in (W + nudge, W - nudge)
        )
        if not np.isclose(np.vdot(grads[name], nudge), (above - below) / 2, rtol=0.01, atol=1e-11):
            raise ArithmeticError(f"its gradient for {name} differs from finite differences")
