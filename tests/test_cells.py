"""The cells against PyTorch, Keras, ONNX Runtime and finite differences."""

from copy import copy
from functools import partial

import numpy as np
import pytest
from gatewood import GRU, LSTM, RNN, Cell
from gatewood.cell_tools import replaying
from gatewood.datasets import load_framework_record
from gatewood.recurrent import Adam, Network, cross_entropy, sigmoid, unroll
from gatewood.recurrent.functions import squared_error
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn.metrics import log_loss
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

RECORD = load_framework_record()
X, h0, dh, lengths = (RECORD["given"][name] for name in ("X", "h0", "dh", "lengths"))
TORCH = ["weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0"]
KERAS = ["kernel", "recurrent_kernel", "bias"]
precisions = pytest.mark.parametrize(("dtype", "atol"), [("float32", 1e-5), ("float64", 1e-9)])


class MinGRU(Cell):
    def shapes(self, d, n):
        return {"W_xz": (n, d), "b_z": (n,), "W_xh": (n, d), "b_h": (n,)}

    def step(self, x, h, p):
        z = sigmoid(x @ p["W_xz"].T + p["b_z"])
        candidate = x @ p["W_xh"].T + p["b_h"]
        return {"z": z, "candidate": candidate, "h": (1 - z) * h + z * candidate}


class Peephole(LSTM):
    """It replaces a built-in step, so it must not inherit that step's gradients."""

    def step(self, x, state, p):
        return super().step(x, (state[0] + state[1] ** 2, state[1]), p)


class Softsign(RNN):
    """A cell of one's own with a backward step of its own. A stand-in for h would not serve it."""

    def step(self, x, h, p):
        total = np.hstack([x, h]) @ np.hstack([p["W_xh"], p["W_hh"]]).T + p["b_h"]
        return {"h": total / (1 + abs(total))}

    def step_back(self, d_new, h, values, p):
        d_sum = d_new * (1 - abs(values["h"])) ** 2
        return np.dot(d_sum, p["W_hh"]), {"h": d_sum}


class Smoothed(RNN):
    """The same, with a second state that is not the LSTM's c."""

    state_names = "h", "m"

    def step(self, x, state, p):
        m = (state[1] + x @ p["W_xh"].T + state[0] @ p["W_hh"].T + p["b_h"]) / 2
        return {"m": m, "h": np.tanh(m)}

    def step_back(self, d_new, state, values, p):
        d_sum = (d_new[1] + d_new[0] * (1 - values["h"] ** 2)) / 2
        return np.array([d_sum @ p["W_hh"], d_sum]), {"h": d_sum}


BUILT_IN = [RNN, GRU, partial(GRU, reset_after=True), LSTM]
CELLS = [*BUILT_IN, MinGRU, Peephole, Softsign]


def close(found, expected, atol):
    np.testing.assert_allclose(found, expected, rtol=0, atol=atol)


@precisions
def test_gru_equals_pytorch(dtype, atol):
    torch = RECORD[f"torch_GRU_{dtype}"]
    gru = GRU.from_torch({name: torch[name] for name in TORCH})
    trace = gru.forward(X, h0)
    grads = gru.backward(trace, dh)
    assert trace.h.dtype == dtype
    close(trace.h, torch["h"], atol)
    is_live = (np.arange(6) < lengths[:, None])[:, :, None]
    close(gru.forward(X, h0, lengths).h * is_live, torch["ragged_h"], atol)
    for theirs, prefix in zip(TORCH, ["W_x", "W_h", "b_"], strict=False):
        stacked = np.concatenate([grads[f"{prefix}r"], -grads[f"{prefix}z"], grads[f"{prefix}h"]])
        close(stacked, torch[f"grad.{theirs}"], atol)
    close(grads["b_hh"], torch["grad.bias_hh_l0"][8:], atol)
    for name in "X", "h0":
        close(grads[name], torch[f"grad.{name}"], atol)


@precisions
@pytest.mark.parametrize(("kind", "order"), [(RNN, "h"), (LSTM, "ifco")])
def test_relatives_equal_pytorch(kind, order, dtype, atol):
    torch, cell = RECORD[f"torch_{kind.__name__}_{dtype}"], kind(2, 4, dtype=dtype)
    W_x, W_h, b_x, b_h = (torch[name] for name in TORCH)
    for prefix, stacked in ("W_x", W_x), ("W_h", W_h), ("b_", b_x + b_h):
        names = [prefix + block for block in order]
        cell.params.update(zip(names, np.split(stacked, len(order)), strict=True))
    trace = cell.forward(X, h0)
    grads = cell.backward(trace, dh)
    close(trace.h, torch["h"], atol)
    for theirs, prefix in zip(TORCH, ["W_x", "W_h", "b_"], strict=False):
        close(np.concatenate([grads[prefix + b] for b in order]), torch[f"grad.{theirs}"], atol)


@pytest.mark.parametrize("kind", BUILT_IN)
@given(shape=st.tuples(*[st.integers(1, 5)] * 4), cached=st.sampled_from([0, replaying.CACHED]))
def test_replaying_a_step_gives_what_the_plain_loops_give(kind, shape, cached):
    batch, n_steps, d, n = shape
    random, cell = np.random.default_rng(shape), kind(d, n, dtype=float)
    cell.params = {name: random.normal(size=W.shape) for name, W in cell.params.items()}
    X, dh = random.normal(size=(batch, n_steps, d)), random.normal(size=(batch, n_steps, n))
    start = {name: random.normal(size=(batch, n)) for name in cell.state_names}
    h0 = tuple(start.values()) if len(start) > 1 else start["h"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(replaying, "CACHED", cached)
        trace = cell.forward(X, h0)
        grads = cell.backward(trace, dh)
    plain = unroll.stacked(unroll.unroll_from(start, cell.step, X.swapaxes(0, 1), cell.params))
    assert trace.names == tuple(plain)
    for name, values in plain.items():
        close(trace[name], values.swapaxes(0, 1), 1e-12)
    assert replaying.can_replay(cell)
    trace.clamp = {"h": {}}  # it holds no unit, but a clamped trace goes through unroll_back
    for name, gradient in cell.backward(trace, dh).items():
        close(grads[name], gradient, 1e-10)


@pytest.mark.parametrize("kind", BUILT_IN)
def test_a_replayed_clamp_holds_what_the_plain_loop_holds(kind):
    cell = kind(2, 4, dtype=float, random_state=0)
    plain = copy(cell)
    plain.step_back = None  # as in a cell of one's own
    for name in cell.forward(X).names:
        clamp = {"h": {3: -0.5}} | {name: {0: 0.25, 2: np.linspace(0, 1, len(X))}}
        ours, theirs = (own.forward(X, h0, lengths, clamp) for own in (cell, plain))
        for shown in ours.names:
            close(ours[shown], theirs[shown], 1e-12)


@pytest.mark.parametrize("reset_after", [True, False])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_noted_step_is_not_reused_for_a_cell_that_differs(reset_after, dtype, order):
    GRU(2, 4, reset_after=True).forward(X)
    gru = GRU(2, 4, reset_after=True, dtype=dtype, random_state=0)
    gru.reset_after, gru.params = reset_after, dict(list(gru.params.items())[::order])
    plain = unroll.stacked(unroll.unroll(gru.step, X.swapaxes(0, 1), h0, gru.params))
    close(gru.forward(X, h0).h, plain["h"].swapaxes(0, 1), 100 * np.finfo(dtype).eps)


def test_a_backward_step_of_ones_own_may_have_any_second_state():
    cell = Smoothed(2, 4, dtype=float, random_state=0)
    derived = cell.backward(cell.forward(X, h0), dh)
    cell.step_back = None  # now autograd finds them
    expected = cell.backward(cell.forward(X, h0), dh)
    assert derived.keys() == expected.keys()
    for name, gradient in expected.items():
        close(derived[name], gradient, 1e-12)


def test_changing_a_trace_or_running_again_changes_no_gradient():
    gru = GRU(2, 4, random_state=0)
    expected, trace = gru.backward(gru.forward(X), dh), gru.forward(X)
    trace.h[:], trace.z[:] = 0, 0
    gru.forward(-X)
    for name, gradient in gru.backward(trace, dh).items():
        close(gradient, expected[name], 0)


def test_reset_before_gradients_equal_autograd():
    torch, gru = RECORD["autograd_before_float64"], GRU(2, 4, dtype=float)
    gru.params = {name: torch[name] for name in gru.params}
    for name, gradient in gru.backward(gru.forward(X, h0), dh).items():
        close(gradient, torch[f"grad.{name}"], 1e-9)


@pytest.mark.parametrize("placement", ["before", "after"])
def test_gru_equals_keras(placement):
    keras, atol = RECORD[f"keras_{placement}_float32"], 1e-5
    gru = GRU.from_keras([keras[name] for name in KERAS])
    trace = gru.forward(X, h0)
    grads = gru.backward(trace, dh)
    assert gru.reset_after == (placement == "after")
    close(trace.h, keras["h"], atol)
    close(grads["X"], keras["grad.X"], atol)
    for theirs, prefix in ("kernel", "W_x"), ("recurrent_kernel", "W_h"):
        stacked = np.concatenate([-grads[f"{prefix}z"], grads[f"{prefix}r"], grads[f"{prefix}h"]])
        close(stacked.T, keras[f"grad.{theirs}"], atol)


@pytest.mark.parametrize(("placement", "flag"), [("before", 0), ("after", 1)])
def test_gru_equals_onnx_runtime(placement, flag):
    onnx = RECORD[f"onnx_{placement}_float32"]
    close(GRU.from_onnx(*(onnx[name] for name in "WRB"), flag).forward(X, h0).h, onnx["h"], 1e-5)


def test_foreign_weights_that_are_not_one_gru_layer_are_refused_by_name():
    gru, lstm = ({k: RECORD[f"torch_{c}_float32"][k] for k in TORCH} for c in ("GRU", "LSTM"))
    W, R, B = (np.repeat(RECORD["onnx_after_float32"][name], 2, axis=0) for name in "WRB")
    keras = [RECORD["keras_after_float32"][name] for name in KERAS]
    for attempt, message in [
        (lambda: GRU.from_torch(gru | {"weight_ih_l1": 0}), "layer=0; layer=1"),
        (lambda: GRU.from_torch(gru | {"weight_ih_l0_reverse": 0}), "layer=0, reverse=True"),
        (lambda: GRU.from_torch(gru, reverse=True), "holds: layer=0\\."),
        (lambda: GRU.from_torch(gru | {"decoder.weight_ih_l0": 0}), "model.decoder.state_dict"),
        (lambda: GRU.from_torch(gru | {"weight_ih_l1": 0}, layer=1), "lacks weight_hh_l1"),
        (lambda: GRU.from_torch({}), "lacks weight_ih_l0"),
        (lambda: GRU.from_torch(lstm), "LSTM has 4"),
        (lambda: GRU.from_keras(keras * 2), "bidirectional"),
        (lambda: GRU.from_keras(keras[:2]), "reset_after"),
        (lambda: GRU.from_onnx(W, R, B), "bidirectional"),
    ]:
        with pytest.raises(ValueError, match=message):
            attempt()


def finite_differences(loss, values):
    slopes = np.empty_like(values)
    for index in np.ndindex(values.shape):
        kept = values[index]
        values[index] = kept + 1e-6
        above = loss()
        values[index] = kept - 1e-6
        slopes[index], values[index] = (above - loss()) / 2e-6, kept
    return slopes


@pytest.mark.parametrize(
    ("kind", "clamped"), [(kind, False) for kind in CELLS] + [(kind, True) for kind in BUILT_IN]
)
@pytest.mark.parametrize("ends", [None, [6, 0, 4]])
def test_every_gradient_equals_finite_differences(kind, clamped, ends):
    cell, inputs, start = kind(2, 4, dtype=float, random_state=0), X.copy(), h0.copy()
    for values in cell.params.values():
        values += np.random.default_rng(0).normal(0, 0.3, values.shape)
    names = cell.forward(X).names
    clamp = {name: {i % 4: 0.3} for i, name in enumerate(names)} if clamped else None
    grads = cell.backward(cell.forward(inputs, start, ends, clamp), dh)
    for name, values in (cell.params | {"X": inputs, "h0": start}).items():
        slopes = finite_differences(
            lambda: np.sum(cell.forward(inputs, start, ends, clamp).h * dh), values
        )
        close(grads[name], slopes, 1e-7)


@pytest.mark.parametrize("kind", CELLS)
@pytest.mark.parametrize(
    ("loss", "y", "per_step"),
    [
        (cross_entropy, [0, 2, 1], False),
        (squared_error, np.eye(3), False),
        (cross_entropy, np.arange(18).reshape(3, 6) ** 2 % 3, True),
    ],
)
def test_stacked_gradients_equal_finite_differences(kind, loss, y, per_step):
    layers = [kind(size, 3, dtype=float, random_state=size) for size in (2, 3)]
    network = Network(layers, 3, np.random.default_rng(0))

    def step():
        return network.backward(network.forward(X, lengths), np.array(y), loss, per_step)

    for params, grads in zip(network.params, step()[1], strict=True):
        for name, values in params.items():
            close(grads[name], finite_differences(lambda: step()[0], values), 1e-8)


@given(st.sampled_from(CELLS), st.lists(st.integers(1, 6), min_size=3, max_size=3))
def test_padding_changes_no_output_and_no_gradient(kind, ends):
    cell, padded = kind(2, 4, dtype=float, random_state=0), X.copy()
    padded[np.arange(6) >= np.array(ends)[:, None]] = np.nan
    trace, total = cell.forward(padded, lengths=ends), 0
    name = "W_xc" if isinstance(cell, LSTM) else "W_xh"
    last_only = dh * (np.arange(6) == 5)[:, None]
    for i, end in enumerate(ends):
        alone = cell.forward(X[[i], :end])
        close(trace.h[i, -1], alone.h[0, -1], 1e-12)
        total += cell.backward(alone, last_only[[i], -end:])[name]
    close(cell.backward(trace, last_only)[name], total, 1e-12)


def test_trace_obeys_the_equations():
    gru = GRU(2, 4, dtype=float, random_state=0)
    trace, p, x = gru.forward(X, h0), gru.params, X[0, 0]
    r = 1 / (1 + np.exp(-(p["W_xr"] @ x + p["W_hr"] @ h0[0] + p["b_r"])))
    z = 1 / (1 + np.exp(-(p["W_xz"] @ x + p["W_hz"] @ h0[0] + p["b_z"])))
    candidate = np.tanh(p["W_xh"] @ x + p["W_hh"] @ (r * h0[0]) + p["b_h"])
    expected = {"r": r, "z": z, "candidate": candidate, "h": (1 - z) * h0[0] + z * candidate}
    for name, values in expected.items():
        close(getattr(trace, name)[0, 0], values, 1e-12)


def test_open_gates_make_a_plain_rnn():
    gru, rnn, wide = GRU(2, 4, random_state=0), RNN(2, 4), dict.fromkeys(range(4), 1.0)
    rnn.params = {name: gru.params[name] for name in rnn.params}
    close(gru.forward(X, clamp={"r": wide, "z": wide}).h, rnn.forward(X).h, 1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": X[0]}, r"X\[None\]"),
        ({"X": X[:0]}, "at least one"),
        ({"X": X * np.inf}, "NaN or infinity"),
        ({"h0": h0[:2]}, "h0 must have shape"),
        ({"lengths": [1, 2, 7]}, "from 0 to 6"),
        ({"clamp": {"f": {0: 1}}}, "can clamp r, z, candidate, h"),
        ({"clamp": {"z": {4: 1}}}, "units 0 to 3"),
    ],
)
def test_refusals_name_the_cause(arguments, message):
    with pytest.raises(ValueError, match=message):
        GRU(2, 4).forward(**{"X": X} | arguments)


class Fused(Cell):
    """Its gates are slices of one array, which it builds in place from joined inputs."""

    def shapes(self, d, n):
        return {"W": (2 * n, d + n)}

    def step(self, x, h, p):
        sums = np.concatenate([x, h], axis=1) @ p["W"].T
        sums += 0.5
        keep, write = np.split(sigmoid(sums), 2, axis=1)
        spike = np.where(write > 0.6, write, 0.0)
        return {"keep": keep, "write": write, "spike": spike, "h": keep * h + spike}


def test_a_clamp_reaches_inside_a_step_that_knows_nothing_of_it():
    cell, clamp = Fused(2, 4, random_state=0), {"keep": {0: 1.0, 1: 0.0}, "write": {0: 0.75}}
    trace = cell.forward(X, clamp=clamp | {"spike": {1: -2.0}})
    close(trace.h[:, :, 0], np.tile(0.75 * np.arange(1, 7), (3, 1)), 1e-6)
    close(trace.h[:, :, 1], -2, 0)
    close(trace.h[:, 0, 2:], cell.forward(X).h[:, 0, 2:], 0)


@pytest.mark.parametrize("kind", CELLS)
def test_a_sequence_can_be_read_in_pieces(kind):
    cell = kind(2, 4, dtype=float, random_state=0)
    first = cell.forward(X[:, :4], h0, np.minimum(lengths, 4))
    rest = cell.forward(X[:, 4:], first.last, np.maximum(lengths - 4, 0))
    close(np.hstack([first.h, rest.h]), cell.forward(X, h0, lengths).h, 1e-12)


def in_place(x, h, p):
    new = np.zeros_like(h)
    new[:, :2] = x @ p["W_xh"][:2].T
    return {"h": new}


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda x, h, p: h, "must return a dict"),
        (lambda x, h, p: {"state": h}, 'new state: {"h"'),
        (lambda x, h, p: {"h": h.T}, r"'h' with shape \(4, 3\).*\(3, 4\)"),
        (lambda x, h, p: {"h": p["W_xh"] @ x}, r"x @ W\.T"),
        (lambda x, h, p: {"h": p["W"]}, r"KeyError.*in p: W_xz \(4, 2\)"),
        (lambda x, h, p: {"h": np.add(h, 1, out=h)}, "must not change its arguments"),
        (lambda x, h, p: {"h": np.concatenate([x, x], 1) * np.sort(p["b_z"])}, "cannot follow"),
        (in_place, "autograd cannot follow Broken.step"),
        (lambda x, h, p: {"h": np.asarray(x @ p["W_xh"].T, float)}, "autograd cannot follow"),
    ],
)
def test_a_faulty_step_is_named(step, message):
    cell = type("Broken", (MinGRU,), {"step": staticmethod(step)})(2, 4)
    with pytest.raises(ValueError, match=message):
        cell.backward(cell.forward(X), dh)


@pytest.mark.parametrize("shape", [(5,), (5, 5), (2, 3, 4)])
def test_cross_entropy_equals_scikit_learns_for_any_number_of_axes(shape):
    random = np.random.default_rng(0)
    scores, labels = random.normal(size=(*shape, 32)), random.integers(32, size=shape)
    value, gradient = cross_entropy(scores, labels)
    proba = softmax(scores, axis=-1).reshape(-1, 32)
    assert value == pytest.approx(log_loss(labels.ravel(), proba, labels=range(32)))
    close(gradient, finite_differences(lambda: cross_entropy(scores, labels)[0], scores), 1e-8)


@pytest.mark.parametrize("labels", [np.zeros(5, int), np.full((5, 5), 32), np.full((5, 5), -1)])
def test_cross_entropy_refuses_labels_that_do_not_match_the_scores(labels):
    with pytest.raises(ValueError, match="one label"):
        cross_entropy(np.zeros((5, 5, 32)), labels)


def test_adam_equals_scikit_learns():
    ours, theirs = Adam(np.zeros(4)), [np.zeros(4)]
    optimiser = AdamOptimizer(theirs, 0.01)
    for gradient in np.random.default_rng(0).normal(size=(20, 4)):
        ours.step(gradient, 0.01)
        optimiser.update_params(theirs, [gradient])
    close(ours.weights, theirs[0], 1e-6)


def test_a_layer_and_direction_is_picked_out_of_a_larger_state_dict():
    torch = RECORD["torch_GRU_float32"]
    wanted = {f"rnn.{name[:-1]}1_reverse": torch[name] for name in TORCH}
    others = {f"rnn.{name[:-1]}{i}": 0 * torch[name] for name in TORCH for i in (0, 1)}
    gru = GRU.from_torch(others | wanted | {"fc.weight": 0}, layer=1, reverse=True)
    close(gru.forward(X, h0).h, torch["h"], 1e-5)
    alone = GRU.from_torch({f"{name[:-1]}1": torch[name] for name in TORCH})
    close(alone.forward(X, h0).h, torch["h"], 1e-5)
