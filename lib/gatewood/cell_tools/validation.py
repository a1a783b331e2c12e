"""Checks on what a cell is given."""

from typing import Any

import numpy as np


def check_inputs(cell: Any, X: Any, h0: Any, lengths: Any) -> tuple:
    """X as (time, batch, features) with zeros for padding, the starting state, and the lengths."""
    X = np.asarray(X, cell.dtype)
    if X.ndim != 3 or X.shape[2] != cell.input_size or not X.size:
        raise ValueError(
            f"X must have shape (batch, time, {cell.input_size}), with at least one sequence "
            f"and one step; got {X.shape}. For a single sequence, pass X[None]."
        )
    (batch, n_steps, _), X = X.shape, X.swapaxes(0, 1).copy()
    ends = np.full(batch, n_steps) if lengths is None else np.asarray(lengths)
    if lengths is not None:
        if ends.shape != (batch,) or ((ends < 0) | (ends > n_steps) | (ends % 1 != 0)).any():
            raise ValueError(f"lengths must be {batch} whole numbers, each from 0 to {n_steps}.")
        X[np.arange(n_steps)[:, None] >= ends] = 0
    _check_finite("X", X)

    start = np.zeros((len(cell.state_names), batch, cell.hidden_size), X.dtype)
    parts = h0 if isinstance(h0, tuple) and len(start) > 1 else [] if h0 is None else [h0]
    for i, part in enumerate(parts):
        if np.shape(part) not in (start.shape[1:], start.shape[2:]):
            raise ValueError(f"h0 must have shape {start.shape[1:]}; got {np.shape(part)}.")
        start[i] = part
        _check_finite("h0", start[i])
    return X, dict(zip(cell.state_names, start, strict=True)), ends.astype(int)


def _check_finite(name: str, values: Any) -> None:
    if not np.isfinite(values).all():
        raise ValueError(f"{name} holds NaN or infinity. Fill in those values.")
