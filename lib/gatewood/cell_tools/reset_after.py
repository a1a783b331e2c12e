"""The GRU as PyTorch and Keras compute it: the reset gate acts after the matrix, not before."""

import numpy as np

from gatewood.arrays import Array
from gatewood.recurrent.functions import sigmoid
from gatewood.recurrent.unroll import Named


def reset_after_step(x: Array, h: Array, p: Named) -> Named:
    """The two gates, the candidate and the new state."""
    r = sigmoid(x @ p["W_xr"].T + h @ p["W_hr"].T + p["b_r"])
    z = sigmoid(x @ p["W_xz"].T + h @ p["W_hz"].T + p["b_z"])
    candidate = np.tanh(x @ p["W_xh"].T + r * (h @ p["W_hh"].T + p["b_hh"]) + p["b_h"])
    return {"r": r, "z": z, "candidate": candidate, "h": (1 - z) * h + z * candidate}


def reset_after_step_back(d_new: Array, h: Array, values: Named, p: Named) -> tuple[Array, Named]:
    """From the new state's gradient: that of the old state h, and those of the three sums."""
    r, z, candidate = values["r"], values["z"], values["candidate"]
    d_sum_z = d_new * ((candidate - h) * z * (1 - z))
    d_sum_h = d_new * (z * (1 - candidate**2))
    d_past = d_sum_h * r  # the gradient of W_hh·h + b_hh
    d_sum_r = d_past * ((h @ p["W_hh"].T + p["b_hh"]) * (1 - r))
    d_h = d_new * (1 - z) + d_past @ p["W_hh"] + d_sum_z @ p["W_hz"] + d_sum_r @ p["W_hr"]
    return d_h, {"r": d_sum_r, "z": d_sum_z, "h": d_sum_h}
