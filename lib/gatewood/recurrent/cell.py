"""What every recurrent cell shares: its parameters, and running it forwards and backwards."""

from operator import itemgetter
from typing import Any, ClassVar

import numpy as np

from gatewood import cell_tools
from gatewood.arrays import Array
from gatewood.checks import check_count
from gatewood.recurrent.unroll import Named, Trace, stacked, unroll_from


class Cell:
    """A recurrent layer. A cell of your own needs only :meth:`shapes` and :meth:`step`.

    ``input_size`` and ``hidden_size`` are the lengths of x and of h. ``params`` holds the arrays
    of the equations under their names: change them freely. Matrices start small, and vectors at 0.
    """

    blocks: ClassVar[str] = ""  # a letter k for each sum W_xk·x + W_hk·h + b_k
    state_names: ClassVar[tuple[str, ...]] = ("h",)  # with several, the state is a tuple
    step_back: Any = None  # derived by hand for the built-in cells; autograd serves the others

    def __init__(
        self, input_size: int, hidden_size: int, *, dtype: Any = "float32", random_state: Any = None
    ) -> None:
        self.input_size = check_count("input_size", input_size)
        self.hidden_size = check_count("hidden_size", hidden_size)
        if np.dtype(dtype).kind != "f":
            raise ValueError(f"dtype must be a float type, such as np.float32; got {dtype!r}.")
        self._dtype, self.params = np.dtype(dtype).name, Named()
        random = np.random.default_rng(random_state)
        for name, shape in self.shapes(input_size, hidden_size).items():
            values = random.uniform(-1, 1, shape) if np.size(shape) > 1 else np.zeros(shape)
            self.params[name] = (values / hidden_size**0.5).astype(dtype)

    def __init_subclass__(cls) -> None:
        if "step" in vars(cls) and "step_back" not in vars(cls):
            cls.step_back = None  # an inherited one belongs to other equations

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.input_size}, {self.hidden_size})"

    @property
    def dtype(self) -> np.dtype:
        return np.dtype(self._dtype)

    @property
    def n_params(self) -> int:
        """How many numbers the cell learns."""
        return sum(np.size(values) for values in self.params.values())

    def shapes(self, d: int, n: int) -> dict[str, tuple[int, ...]]:
        """Each parameter's name and shape, for d inputs and n units."""
        block = {"W_x": (n, d), "W_h": (n, n), "b_": (n,)}
        return {name + k: shape for k in self.blocks for name, shape in block.items()}

    def step(self, x: Array, h: Any, p: Named, /) -> Named:
        """From x (batch, d) and h (batch, n): the new state as "h", and any values to trace."""
        raise NotImplementedError(f"{type(self).__name__} needs a method step(self, x, h, p).")

    def lean_towards_keeping(self, bias: Any) -> None:
        """Set ``b_z``, if there is one, so that a unit starts by keeping σ(bias) of its state."""
        if np.shape(self.params.get("b_z", 0)) == (self.hidden_size,):
            self.params["b_z"][:] = np.negative(bias)

    def forward(self, X: Any, h0: Any = None, lengths: Any = None, clamp: Any = None) -> Trace:
        """Run the cell along each sequence of ``X``, which is (batch, time, features).

        ``h0`` is the state before the first step: zeros by default, a pair (h, c) for an LSTM.
        ``lengths`` is each sequence's number of steps; whatever follows them is ignored.
        ``clamp`` holds units of any value fixed: ``{"z": {3: 0.0}}`` shuts unit 3's z.
        """
        X, start, lengths = cell_tools.check_inputs(self, X, h0, lengths)
        p = cell_tools.laid_out(self, len(lengths))
        if cell_tools.can_replay(self):  # the same numbers as from unroll, but sooner
            return Trace(X, start, cell_tools.replay(self, start, X, p, clamp), lengths, clamp)
        h = itemgetter(*start)(start)
        cell_tools.check_step(self, X[0], h, p)
        step = cell_tools.clamped_step(self.step, X[0], h, p, clamp) if clamp else self.step
        return Trace(X, start, stacked(unroll_from(start, step, X, p)), lengths, clamp)

    def backward(self, trace: Trace, dh: Any, *, inputs: bool = True) -> Named:
        """Backpropagation through time, from ``dh``, the loss's gradient for ``trace.h``.

        Returns the gradients under the parameters' names, with ``"X"`` and ``"h0"`` (an LSTM adds
        ``"c0"``). ``inputs=False`` saves the work of ``"X"``.
        """
        d_start, dh = trace.gradient_by_step(np.asarray(dh, dtype := self.dtype))
        p = {name: np.asarray(W, dtype) for name, W in self.params.items()}
        if self.step_back is None:
            grads = cell_tools.autograd_gradients(self, trace, dh, p, inputs)
        else:
            grads = self._derived_gradients(trace, dh, p, inputs)
        return grads | {"h0": grads["h0"] + d_start}

    def _derived_gradients(self, trace: Trace, dh: Array, p: Named, inputs: bool) -> Named:
        old = {k: np.concatenate([h[None], trace.values[k][:-1]]) for k, h in trace.start.items()}
        if trace.clamp or not cell_tools.can_replay(self):
            d_start, d_sums = cell_tools.plain_back(self, trace, dh, old, p)
        else:
            d_start, d_sums = cell_tools.replay_back(self, dh, old, trace.values, p)

        # Every step used the same weights, so one product adds up the gradients of them all.
        x, h = trace.X.reshape(-1, self.input_size), old["h"].reshape(-1, self.hidden_size)
        d, ones = {k: d_sums[k].reshape(h.shape) for k in self.blocks}, np.ones(len(x), x.dtype)
        grads = self.recurrent_gradients(d, h, trace.values)
        for k in self.blocks:
            grads[f"W_x{k}"], grads[f"b_{k}"] = d[k].T @ x, ones @ d[k]
        if inputs:
            d_x = sum(d[k] @ p[f"W_x{k}"] for k in self.blocks)
            grads["X"] = np.reshape(d_x, trace.X.shape).swapaxes(0, 1)
        return grads | {f"{name}0": d for name, d in zip(self.state_names, d_start, strict=True)}

    def recurrent_gradients(self, d: Named, h: Array, values: Named) -> Named:
        """The gradient of each W_hk, from its sums' gradients and the old states h."""
        return {f"W_h{k}": d[k].T @ h for k in self.blocks}
