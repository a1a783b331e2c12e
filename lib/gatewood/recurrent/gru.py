"""The gated recurrent unit. Each row of x and h is one sequence, so W·h is written h @ W.T."""

from typing import Any, Self

import numpy as np

from gatewood import cell_tools
from gatewood.arrays import Array
from gatewood.recurrent.cell import Cell
from gatewood.recurrent.functions import sigmoid
from gatewood.recurrent.unroll import Named


def gru_step(x: Array, h: Array, p: Named) -> Named:
    """The two gates, the candidate and the new state."""
    r = sigmoid(x @ p["W_xr"].T + h @ p["W_hr"].T + p["b_r"])
    z = sigmoid(x @ p["W_xz"].T + h @ p["W_hz"].T + p["b_z"])
    candidate = np.tanh(x @ p["W_xh"].T + (r * h) @ p["W_hh"].T + p["b_h"])
    return {"r": r, "z": z, "candidate": candidate, "h": (1 - z) * h + z * candidate}


def gru_step_back(d_new: Array, h: Array, values: Named, p: Named) -> tuple[Array, Named]:
    """From the new state's gradient: that of the old state h, and those of the three sums."""
    r, z, candidate = values["r"], values["z"], values["candidate"]
    d_sum_z = d_new * ((candidate - h) * z * (1 - z))
    d_sum_h = d_new * (z * (1 - candidate**2))
    d_reset_h = d_sum_h @ p["W_hh"]  # the gradient of r ⊙ h
    d_sum_r = d_reset_h * (h * r * (1 - r))
    d_h = d_new * (1 - z) + d_reset_h * r + d_sum_z @ p["W_hz"] + d_sum_r @ p["W_hr"]
    return d_h, {"r": d_sum_r, "z": d_sum_z, "h": d_sum_h}


class GRU(Cell):
    """One layer of gated recurrent units::

        r  = σ(W_xr·x + W_hr·h + b_r)             reset gate: 1 accepts h, 0 ignores it
        z  = σ(W_xz·x + W_hz·h + b_z)             update gate: 1 overwrites h, 0 keeps it
        h̃  = tanh(W_xh·x + W_hh·(r ⊙ h) + b_h)    candidate
        h' = (1 − z) ⊙ h + z ⊙ h̃

    See :class:`Cell`. With ``reset_after``, the candidate gets PyTorch's ``r ⊙ (W_hh·h + b_hh)``.

    >>> trace = GRU(2, 4, random_state=0).forward(np.ones((1, 5, 2)), clamp={"z": {0: 0.0}})
    >>> trace.h.shape, trace.h[0, :, 0].tolist()
    ((1, 5, 4), [0.0, 0.0, 0.0, 0.0, 0.0])
    """

    blocks = "rzh"

    def __init__(
        self, input_size: int, hidden_size: int, *, reset_after: bool = False, **options: Any
    ) -> None:
        super().__init__(input_size, hidden_size, **options)
        self.reset_after = reset_after
        if reset_after:
            self.params["b_hh"] = np.zeros(hidden_size, self.dtype)

    def step(self, x: Array, h: Array, p: Named) -> Named:
        return (cell_tools.reset_after_step if self.reset_after else gru_step)(x, h, p)

    def step_back(self, *arguments: Any) -> tuple[Array, Named]:
        return (cell_tools.reset_after_step_back if self.reset_after else gru_step_back)(*arguments)

    def recurrent_gradients(self, d: Named, h: Array, values: Named) -> Named:
        r, gates = values["r"].reshape(h.shape), {"W_hr": d["r"].T @ h, "W_hz": d["z"].T @ h}
        if self.reset_after:
            d_past = d["h"] * r  # the gradient of W_hh·h + b_hh
            return gates | {"W_hh": d_past.T @ h, "b_hh": d_past.sum(axis=0)}
        return gates | {"W_hh": d["h"].T @ (r * h)}

    @classmethod
    def from_torch(cls, state_dict: Any, layer: int | None = None, reverse: bool = False) -> Self:
        """One layer and direction of a ``torch.nn.GRU``, or a ``GRUCell``, from a state dict."""
        return cell_tools.from_torch(cls, state_dict, layer, reverse)

    @classmethod
    def from_keras(cls, weights: Any, reset_after: bool | None = None) -> Self:
        """A Keras ``GRU``, from ``get_weights()``. Only one without a bias needs ``reset_after``."""
        return cell_tools.from_keras(cls, weights, reset_after)

    @classmethod
    def from_onnx(cls, W: Any, R: Any, B: Any = None, linear_before_reset: int = 0) -> Self:
        """A forward ONNX ``GRU`` node, from its inputs and its attribute of these names."""
        return cell_tools.from_onnx(cls, W, R, B, linear_before_reset)
