"""Chapter 03."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.exercises import BugHunt, ByHand, Exercise, Question, Right, Tutor, sizes
from gatewood.exercises.cell_trials import random_params, step_trial
from gatewood.recurrent import Adam, clip
from gatewood.recurrent.gru import gru_step, gru_step_back
from gatewood.recurrent.unroll import Named, unroll, unroll_back


def layer_backward(d_sum: Array, W: Array, v: Array) -> tuple:
    """The gradients (d_W, d_v) through sum = v @ W.T + other terms. Each row is one sequence."""
    return d_sum.T @ v, d_sum @ W


def weight_gradients(X: Array, old: list, steps: list, d_sums: list) -> Named:
    """The gradient of each of the GRU's nine arrays, added up over all the steps."""
    grads: dict = {name + k: 0 for k in "rzh" for name in ["W_x", "W_h", "b_"]}
    for t in range(len(X)):
        for k in "rzh":
            v = steps[t]["r"] * old[t] if k == "h" else old[t]
            grads["W_x" + k] += d_sums[t][k].T @ X[t]
            grads["W_h" + k] += d_sums[t][k].T @ v
            grads["b_" + k] += d_sums[t][k].sum(axis=0)
    return grads


def run_epoch(gradient_of: Callable, adam: Any, X: Array, y: Array, size: int, rate: float) -> list:
    """Update the weights once for each batch of `size` examples. Returns each batch's loss."""
    losses = []
    for start in range(0, len(X), size):
        loss, gradient = gradient_of(X[start : start + size], y[start : start + size])
        adam.step(gradient, rate)
        losses.append(loss)
    return losses


def _layer(random: np.random.Generator) -> tuple:
    batch, d, n = sizes(random, 3, high=4)
    return tuple(random.normal(size=shape) for shape in [(batch, n), (n, d), (batch, d)])


def _step(random: np.random.Generator) -> tuple:
    x, h, p = step_trial("rzh", random)
    return random.normal(size=h.shape), h, gru_step(x, h, p), p


def _forward_pass(random: np.random.Generator) -> tuple:
    """X, and then the arguments (dh, old, steps, p) of the backward pass."""
    n_steps, (batch, d, n) = sizes(random, 1, high=4)[0], sizes(random, 3, high=2)
    X, h = random.normal(size=(n_steps, batch, d)), random.uniform(-1, 1, (batch, n))
    p = random_params(random, "rzh", d, n)
    steps = unroll(gru_step, X, h, p)
    old = [h, *(values["h"] for values in steps[:-1])]
    return X, random.normal(size=(n_steps, batch, n)), old, steps, p


def _backward_pass(random: np.random.Generator) -> tuple:
    X, dh, old, steps, p = _forward_pass(random)
    return X, old, steps, unroll_back(gru_step_back, dh, old, steps, p)[1]


def _gradient(random: np.random.Generator) -> tuple:
    scale = random.choice([0, 0.3, 1, 1, 3, 100])
    return scale * random.normal(size=sizes(random, 1)), random.uniform(0.5, 3)


def _updates(random: np.random.Generator) -> tuple:
    n_updates, n = sizes(random, 2)
    scale = random.choice([0, 1e-8, 1, 1, 1, 100])  # the first two show the 1e-8 in the divisor
    gradients = scale * random.normal(size=(n_updates, n))
    return random.normal(0, 0.1, n), gradients, random.uniform(0.01, 0.5, n_updates)


def _after_each_update(kind: Callable, weights: Array, gradients: Array, rates: Array) -> dict:
    adam, found = kind(weights), {}
    for t, (gradient, rate) in enumerate(zip(gradients, rates, strict=True), 1):
        adam.step(gradient, rate)
        found[f"weights after update {t}"] = weights.copy()
    return found


def _examples(random: np.random.Generator) -> tuple:
    (n,), (size, d) = sizes(random, 1, high=8), sizes(random, 2, high=3)
    return random.normal(size=(n, d)), random.normal(size=n), size, random.uniform(0.05, 0.5)


def _fit_a_line(epoch: Callable, X: Array, y: Array, size: int, rate: float) -> dict:
    weights = np.zeros(X.shape[1])

    def gradient_of(inputs: Array, targets: Array) -> tuple:
        errors = inputs @ weights - targets
        return np.mean(errors**2), 2 * errors @ inputs / len(errors)

    return {"losses": epoch(gradient_of, Adam(weights), X, y, size, rate), "weights": weights}


tutor = Tutor(
    [
        ByHand(
            "blend_gradients",
            (1.5, 0.5, -2),
            ["Each is δh′ = 2 times one slope.", "The three slopes are 1 − z, z and h̃ − h."],
            {
                "z and 1 − z are swapped: h is kept by 1 − z, so its gradient is too.": (
                    0.5,
                    1.5,
                    -2,
                ),
                "δz has the wrong sign: raising z moves h′ towards the candidate.": (1.5, 0.5, 2),
                "z appears twice in the blend, so its slope is h̃ − h.": (1.5, 0.5, -1),
                "Those are the slopes. Multiply each by δh′.": (0.75, 0.25, -1),
            },
            working="δh = 2 × 0.75 = 1.5, δh̃ = 2 × 0.25 = 0.5, and δz = 2 × (−0.5 − 0.5) = −2.",
        ),
        Exercise(
            layer_backward,
            _layer,
            [
                "Let the shapes guide you: `d_W` has the shape of `W`, and `d_v` that of `v`.",
                "(n, batch) @ (batch, d) gives (n, d), and (batch, n) @ (n, d) gives (batch, d).",
            ],
            {
                "d_W is transposed. Its rows belong to the sums, so `d_sum.T` comes first.": (
                    "d_sum.T @ v",
                    "v.T @ d_sum",
                ),
                "`np.outer` is for one sequence. For a batch, use a matrix product.": (
                    "d_sum.T @ v",
                    "np.outer(d_sum, v)",
                ),
                "The values are right, but the order is (d_W, d_v).": (
                    lambda *arguments: layer_backward(*arguments)[::-1]
                ),
            },
        ),
        Exercise(
            gru_step_back,
            _step,
            [
                "Follow the table from top to bottom, with one line of code for each row.",
                "δa_h is `d_new * z * (1 - candidate**2)`.",
                'The gradient of r ⊙ h is `d_sum_h @ p["W_hh"]`. It is used twice: for r, and for h.',
            ],
            {
                "δh lacks the direct path, δh′ ⊙ (1 − z).": ("d_new * (1 - z) + ", ""),
                "δh lacks the path through the candidate, δ(r ⊙ h) ⊙ r.": (" + d_reset_h * r", ""),
                "On its way from the candidate to h, the gradient is multiplied by r.": (
                    "d_reset_h * r",
                    "d_reset_h",
                ),
                "δh lacks the path through the update gate.": (' + d_sum_z @ p["W_hz"]', ""),
                "δh lacks the path through the reset gate.": (' + d_sum_r @ p["W_hr"]', ""),
                "δh lacks the paths through the two gates, which also read h.": (
                    ' + d_sum_z @ p["W_hz"] + d_sum_r @ p["W_hr"]',
                    "",
                ),
                "δz has the wrong sign: raising z moves h′ towards the candidate.": (
                    "(candidate - h)",
                    "(h - candidate)",
                ),
                "δa_z lacks the slope of σ, which is z ⊙ (1 − z).": (" * z * (1 - z)", ""),
                "δa_r lacks the slope of σ, which is r ⊙ (1 − r).": (" * r * (1 - r)", ""),
                "r was multiplied by h, so δr is δ(r ⊙ h) ⊙ h.": ("(h * r", "(r"),
                "δa_h lacks the slope of tanh, which is 1 − h̃².": (" * (1 - candidate**2)", ""),
                "The candidate has already passed through tanh, so its slope is simply 1 − h̃².": (
                    "candidate**2",
                    "np.tanh(candidate) ** 2",
                ),
                "Going forwards we used `W.T`, so going back we use `W` itself.": (
                    'hh"]',
                    'hh"].T',
                    'hz"]',
                    'hz"].T',
                    'hr"]',
                    'hr"].T',
                ),
            },
        ),
        Exercise(
            unroll_back,
            lambda random: (gru_step_back, *_forward_pass(random)[1:]),
            [
                "Start with `d_h = 0`, and loop with `for t in reversed(range(len(steps)))`.",
                "Step t gets the gradient `d_h + dh[t]`, and gives you the next `d_h`.",
                "You collect the sums' gradients from last to first, so reverse the list at the end.",
            ],
            {
                "The sums' gradients are right, but from last to first. Reverse the list.": (
                    "d_sums[::-1]",
                    "d_sums",
                ),
                "Nothing travels from step to step. Add the later step's `d_h` to `dh[t]`.": (
                    "d_h + dh[t]",
                    "dh[t]",
                ),
                "You use only the last step's `dh`. Add `dh[t]` at every step.": (
                    "= 0, []",
                    "= dh[-1], []",
                    "d_h + dh[t]",
                    "d_h",
                ),
                "Your loop runs forwards. Gradients travel from the last step to the first.": (
                    "reversed",
                    "",
                    "d_sums[::-1]",
                    "d_sums",
                ),
                "`step_back` needs the state from before the step, which is `old[t]`.": (
                    "old[t], steps",
                    'steps[t]["h"], steps',
                ),
            },
        ),
        BugHunt(
            weight_gradients,
            _backward_pass,
            [
                "A matrix's gradient needs the vector that it multiplied. What did W_hh multiply?",
                'For `k == "h"`, that vector is r ⊙ h. The reset gate is `steps[t]["r"]`.',
            ],
            {
                "Only W_hh multiplied r ⊙ h. The two gates read h itself.": (
                    ' if k == "h" else old[t]',
                    "",
                ),
            },
            bug=('steps[t]["r"] * old[t] if k == "h" else old[t]', "old[t]"),
        ),
        Exercise(
            clip,
            _gradient,
            [
                "A vector's length is `np.linalg.norm(gradient)`.",
                "Multiplying by `max_norm / norm` gives it the length `max_norm`.",
            ],
            {
                "Clipping each entry alone changes the direction. Scale the whole vector.": (
                    lambda g, limit: np.clip(g, -limit, limit)
                ),
                "The smaller of two numbers is `min(a, b)`. `np.min` takes one array.": (
                    lambda g, limit: g * np.min(1, limit / np.linalg.norm(g))
                ),
                "You also stretch short gradients. Leave those as they are.": (
                    " if norm > max_norm else gradient",
                    "",
                ),
                "Long gradients come out with length 1, not `max_norm`.": ("max_norm /", "1 /"),
            },
        ),
        Exercise(
            Adam,
            _updates,
            [
                "`__init__` keeps the array `weights` itself, a count of 0, and two arrays of zeros.",
                "`step` raises the count by 1, updates m and v, and then changes the weights.",
                "Keep the corrected m and v in new variables. The stored ones stay uncorrected.",
            ],
            {
                "The caller's array does not change. Keep it without a copy, and change it with `-=`.": (
                    "self.weights -=",
                    "self.weights = self.weights -",
                ),
                "You move along the gradient, which raises the loss. Subtract the step.": (
                    "-=",
                    "+=",
                ),
                "The bias correction is missing: divide m by 1 − 0.9ᵗ, and v by 1 − 0.999ᵗ.": (
                    " / (1 - 0.9**self.t)",
                    "",
                    " / (1 - 0.999**self.t)",
                    "",
                ),
                "You store the corrected m and v, so the correction is applied again and again.": (
                    "mean, square = self",
                    "mean, square = self.mean, self.square = self",
                ),
                "t is still 0 at the first update, so you divide by 0. Raise it first.": (
                    "weights, 0",
                    "weights, -1",
                ),
                "Divide by the square root of v.": ("np.sqrt", ""),
                "Add the 1e-8 after you take the square root.": (
                    "square) + 1e-8",
                    "square + 1e-8)",
                ),
                "A gradient of 0 makes you divide by 0. Add 1e-8 to the divisor.": (" + 1e-8", ""),
            },
            observe=_after_each_update,
        ),
        Exercise(
            run_epoch,
            _examples,
            [
                "`range(0, len(X), size)` gives the first row of each batch.",
                "For each batch, call `gradient_of`, then `adam.step`, and keep the loss.",
            ],
            {
                "You skip the last batch when it is smaller than the others.": (
                    "len(X), size",
                    "len(X) - size + 1, size",
                ),
                "The weights never change. Call `adam.step` after each batch.": (
                    "adam.step(gradient, rate)",
                    "pass",
                ),
                "Your batches overlap. Each should start `size` rows after the one before.": (
                    "len(X), size",
                    "len(X)",
                ),
            },
            observe=_fit_a_line,
        ),
    ],
    [
        Question(
            "Why can a GRU's gradient travel further back than a plain RNN's?",
            {
                "One path multiplies it only by 1 − z, which the network can hold near 1.": Right(
                    "That path has no matrix and no tanh in it."
                ),
                "σ has a steeper slope than tanh.": "σ's slope is at most 0.25, and tanh's is 1.",
                "The gates make the gradient larger at each step.": (
                    "1 − z is below 1. The path loses little, but it gains nothing."
                ),
            },
        ),
        Question(
            "Do gates make exploding gradients impossible?",
            {
                "Yes, because gates are at most 1.": (
                    "The other three paths pass through matrices, which can be large."
                ),
                "No, so training clips the gradient.": Right(
                    "Gates help with vanishing. Clipping deals with exploding."
                ),
            },
        ),
        Question(
            "A network gives each of 10 classes the same probability. What is its cross-entropy?",
            {
                "0.1": "That is the probability of the right class. The loss is minus its logarithm.",
                "About 2.3": Right("−log 0.1 is 2.3. Our untrained GRU began near that value."),
                "0.9": "That is the share of wrong guesses. Cross-entropy uses a logarithm.",
            },
        ),
        Question(
            "W_hh is used at 50 steps. What is its gradient?",
            {
                "The gradient at the last step.": "Each use of it affected the loss.",
                "The product of the 50 steps' gradients.": (
                    "Slopes multiply along one path, but separate paths add."
                ),
                "The sum of the 50 steps' gradients.": Right(
                    "A shared weight collects from each use."
                ),
            },
        ),
    ],
)
