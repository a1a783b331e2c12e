"""Chapter 01."""

from functools import partial
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.exercises import BugHunt, ByHand, Exercise, Question, Right, Tutor, sizes
from gatewood.exercises.cell_trials import ROWS, missing_terms, random_params, step_trial
from gatewood.recurrent import RNN, sigmoid
from gatewood.recurrent.rnn import rnn_step
from gatewood.recurrent.unroll import Named, unroll


class OrthogonalRNN(RNN):
    """A plain RNN whose W_hh starts as a random orthogonal matrix."""

    def __init__(self, *sizes: int, **options: Any) -> None:
        super().__init__(*sizes, **options)
        U, _, V = np.linalg.svd(self.params["W_hh"])  # W_hh turns by V, stretches, and turns by U
        self.params["W_hh"] = U @ V  # the two turns, without the stretch


def slope(w: float, h: float, inputs: Array) -> float:
    """The slope of the last state against the starting state h, where h′ = tanh(x + w·h)."""
    product = 1.0
    for x in inputs:
        h = np.tanh(x + w * h)
        product *= w * (1 - h**2)
    return product


def follow_nudge(W_hh: Array, states: Array, nudge: Array) -> Array:
    """The length of the nudge after each step. states is (time, units), and holds h_1 to h_T."""
    lengths = []
    for h in states:
        nudge = (1 - h**2) * (W_hh @ nudge)
        lengths.append(np.linalg.norm(nudge))
    return np.array(lengths)


def _sequence(random: np.random.Generator) -> tuple:
    steps, batch, d, n = sizes(random, 4, high=4)
    X, h = random.normal(size=(steps, batch, d)), random.uniform(-1, 1, (batch, n))
    return _any_step, X, h, random_params(random, "h", d, n)


def _any_step(x: Array, h: Array, p: Named) -> Named:
    """A step that returns more than its state, as the GRU's will."""
    new = rnn_step(x, h, p)["h"]
    return {"change": new - h, "h": new}


def _one_unit(random: np.random.Generator) -> tuple:
    return random.uniform(-2, 2), random.uniform(-1, 1), random.normal(0, 0.5, sizes(random, 1))


def _nudge(random: np.random.Generator) -> tuple:
    steps, n = sizes(random, 2)
    return random.normal(size=(n, n)), random.uniform(-1, 1, (steps, n)), random.normal(size=n)


tutor = Tutor(
    [
        Exercise(
            rnn_step,
            partial(step_trial, "h"),
            [
                'The first product is `x @ p["W_xh"].T`.',
                'Add the two products and the bias, and return `{"h": np.tanh(total)}`.',
            ],
            {
                "The sum is right, but it is not squashed: apply tanh.": ("np.tanh", ""),
                "You used σ. The state goes through tanh, so that it can be negative.": (
                    lambda x, h, p: {"h": sigmoid(x @ p["W_xh"].T + h @ p["W_hh"].T + p["b_h"])}
                ),
                "The bias belongs inside tanh, as part of the sum.": (
                    ' + p["b_h"])',
                    ') + p["b_h"]',
                ),
                'The state is right. Return it in a dict, as `{"h": state}`.': (
                    lambda *arguments: rnn_step(*arguments)["h"]
                ),
                ROWS: lambda x, h, p: {"h": np.tanh(p["W_xh"] @ x + p["W_hh"] @ h + p["b_h"])},
                "Both matrices need `.T`, because each sequence is a row.": (
                    'xh"].T',
                    'xh"]',
                    'hh"].T',
                    'hh"]',
                ),
            }
            | missing_terms(rnn_step, "h"),
        ),
        Exercise(
            unroll,
            _sequence,
            [
                "`for x in X` goes through the steps. Append each step's dict to a list.",
                'After each step, take the next `h` out of the dict: `h = values["h"]`.',
            ],
            {
                "Every step starts from the first state. Assign each new state to `h`.": (
                    'h = steps[-1]["h"]',
                    "pass",
                ),
                "That is the last step alone. Return a list with every step.": (
                    "return steps",
                    "return steps[-1]",
                ),
                "Those are the states alone. Keep each step's whole dict.": (
                    "return steps",
                    'return [values["h"] for values in steps]',
                ),
                '`step` returns a dict. The next step needs the state in it, under "h".': (
                    '[-1]["h"]',
                    "[-1]",
                ),
            },
        ),
        ByHand(
            "two_step_slope",
            1.267,
            ["Each step gives the factor w × (1 − h²), with its own h.", "The first is 1.5."],
            {
                "You add the two factors. The chain rule multiplies them.": 2.345,
                "That leaves out tanh, whose slope is 1 − h².": 4,
                "Both steps multiply by w, so w appears twice.": 0.634,
                "The slope of tanh is 1 − h², with a square.": 0.48,
            },
            working="2 × (1 − 0.5²) = 1.5, and 2 × (1 − 0.76²) = 0.845. Their product is 1.27.",
            within=0.008,
        ),
        BugHunt(
            slope,
            _one_unit,
            [
                "Compare the code with the formula. Which state belongs in 1 − h²?",
                "The slope of tanh is read from its result, so the new state must come first.",
            ],
            {
                "Every step multiplies by w as well.": ("w * (1 - h**2)", "1 - h**2"),
                "The slope of tanh is 1 − h′², where h′ is the new state, tanh(x + w·h).": (
                    "h = np.tanh(x + w * h)\n        product *= w * (1 - h**2)",
                    "product *= w * (1 - np.tanh(h) ** 2)\n        h = np.tanh(x + w * h)",
                ),
                "The order is right now. h has already passed through tanh, so use 1 − h².": (
                    "h**2",
                    "np.tanh(h) ** 2",
                ),
            },
            bug=(
                "h = np.tanh(x + w * h)\n        product *= w * (1 - h**2)",
                "product *= w * (1 - h**2)\n        h = np.tanh(x + w * h)",
            ),
        ),
        Exercise(
            follow_nudge,
            _nudge,
            [
                "Loop over the states. At each, replace `nudge` by the new one, and note its length.",
                "The new nudge is `(1 - h**2) * (W_hh @ nudge)`.",
            ],
            {
                "The matrix acts first, and then the slope of tanh. Check your brackets.": (
                    "(1 - h**2) * (W_hh @ nudge)",
                    "W_hh @ ((1 - h**2) * nudge)",
                ),
                "That leaves out tanh, whose slope is 1 − h².": ("(1 - h**2) * ", ""),
                "The states have already passed through tanh, so its slope is simply 1 − h².": (
                    "h**2",
                    "np.tanh(h) ** 2",
                ),
                "You multiply by the transpose. The nudge is one vector, so use `W_hh @ nudge`.": (
                    "W_hh @ nudge",
                    "nudge @ W_hh",
                ),
                "Every step starts from the first nudge. Hand each new one on to the next step.": (
                    "nudge = ",
                    "new = ",
                    "norm(nudge)",
                    "norm(new)",
                ),
                "That is the last length alone. Keep the length after every step.": (
                    "np.array(lengths)",
                    "lengths[-1]",
                ),
            },
        ),
    ],
    [
        Question(
            "An RNN reads a sequence of 500 steps in place of 50. How many more weights does it need?",
            {
                "Ten times as many.": "Unrolling draws the cell many times, but it is one cell.",
                "None more.": Right("Every step uses the same weights."),
                "450 more.": "The weights depend on the sizes of x and h, not on the length.",
            },
        ),
        Question(
            "With w = 2, a one-unit RNN keeps its sign for ever. Why does that not solve the problem?",
            {
                "The state grows without limit.": "tanh keeps it between −1 and 1.",
                "The gradient explodes.": (
                    "It grows only while h is near 0. Once h nears ±1, tanh is flat."
                ),
                "tanh is flat there, so the gradient vanishes all the same.": Right(
                    "The unit can hold a bit, but training can hardly change what it holds."
                ),
            },
        ),
        Question(
            "What does an orthogonal start change?",
            {
                "The RNN can now represent solutions that it could not represent before.": (
                    "The equation is the same. Only the weights at which training begins differ."
                ),
                "The matrix no longer shrinks or stretches a nudge, at the start of training.": (
                    Right("So more of the gradient crosses the lag, and training can begin.")
                ),
                "The gradient can no longer vanish.": "The slope of tanh still shrinks it at each step.",
            },
        ),
        Question(
            "A gradient is multiplied by 0.9 at each step. What is left after 100 steps?",
            {
                "About 10%.": "The factor is applied 100 times, each time to what is left.",
                "About 0.003%.": Right("0.9 to the power 100 is about 0.000027."),
                "Nothing at all.": "It is never quite zero, but the gradients of recent steps are far larger.",
            },
        ),
    ],
)
