"""Long short-term memory, which has three gates and a second state."""

import numpy as np

from gatewood.arrays import Array
from gatewood.recurrent.cell import Cell
from gatewood.recurrent.functions import sigmoid
from gatewood.recurrent.unroll import Named


def lstm_step(x: Array, state: tuple[Array, Array], p: Named) -> Named:
    """The three gates, the candidate, and the new c and h."""
    h, c = state
    i = sigmoid(x @ p["W_xi"].T + h @ p["W_hi"].T + p["b_i"])
    f = sigmoid(x @ p["W_xf"].T + h @ p["W_hf"].T + p["b_f"])
    o = sigmoid(x @ p["W_xo"].T + h @ p["W_ho"].T + p["b_o"])
    candidate = np.tanh(x @ p["W_xc"].T + h @ p["W_hc"].T + p["b_c"])
    c = f * c + i * candidate
    return {"i": i, "f": f, "o": o, "candidate": candidate, "c": c, "h": o * np.tanh(c)}


class LSTM(Cell):
    """Input, forget and output gates guard a memory c. Used like :class:`GRU`."""

    blocks, state_names = "ifoc", ("h", "c")
    step = staticmethod(lstm_step)

    def step_back(self, d_new: Array, state: tuple, values: Named, p: Named) -> tuple[Array, Named]:
        i, f, o, candidate = values["i"], values["f"], values["o"], values["candidate"]
        (d_h, d_c), shown = d_new, np.tanh(values["c"])
        d_c = d_c + d_h * (o * (1 - shown**2))
        d = {
            "i": d_c * (candidate * i * (1 - i)),
            "f": d_c * (state[1] * f * (1 - f)),
            "o": d_h * (shown * o * (1 - o)),
            "c": d_c * (i * (1 - candidate**2)),
        }
        return np.array([sum(d[k] @ p[f"W_h{k}"] for k in d), d_c * f]), d

    def lean_towards_keeping(self, bias: Array | float) -> None:
        self.params["b_f"][:], self.params["b_i"][:] = bias, np.negative(bias)
