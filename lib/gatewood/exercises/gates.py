"""Chapter 02."""

from functools import partial

import numpy as np

from gatewood.arrays import Array
from gatewood.exercises import BugHunt, ByHand, Exercise, Question, Right, Tutor
from gatewood.exercises.cell_trials import ROWS, missing_terms, step_trial
from gatewood.recurrent import sigmoid
from gatewood.recurrent.gru import gru_step
from gatewood.recurrent.unroll import Named


def gate(x: Array, h: Array, W_x: Array, W_h: Array, b: Array) -> Array:
    """One number from 0 to 1 for each unit of each sequence."""
    return sigmoid(x @ W_x.T + h @ W_h.T + b)


def joined_step(x: Array, h: Array, p: Named) -> Array:
    """The GRU's new state. p holds the joined matrices "W_r", "W_z" and "W_h", and the biases."""
    r = sigmoid(np.hstack([x, h]) @ p["W_r"].T + p["b_r"])
    z = sigmoid(np.hstack([x, h]) @ p["W_z"].T + p["b_z"])
    candidate = np.tanh(np.hstack([x, r * h]) @ p["W_h"].T + p["b_h"])
    return (1 - z) * h + z * candidate


def _one_gate(random: np.random.Generator) -> tuple:
    x, h, p = step_trial("z", random)
    return x, h, *p.values()


def _joined(random: np.random.Generator) -> tuple:
    x, h, p = step_trial("rzh", random)
    matrices = {f"W_{k}": np.hstack([p.pop(f"W_x{k}"), p.pop(f"W_h{k}")]) for k in "rzh"}
    return x, h, matrices | p


BLEND = "(1 - z) * h + z * candidate"
SWAPPED = (
    "Your state equals z ⊙ h + (1 − z) ⊙ h̃, which is how PyTorch writes it. "
    'In this course z = 1 means "overwrite", so z belongs with the candidate.'
)

tutor = Tutor(
    [
        Exercise(
            gate,
            _one_gate,
            [ROWS, "Add the two products and `b`, and pass the sum to `sigmoid`."],
            {
                "You used tanh, which can be negative. A gate is a share, so it takes σ.": (
                    "sigmoid",
                    "np.tanh",
                ),
                "The sum is right. Now squash it with `sigmoid`.": ("sigmoid", ""),
                "The bias belongs inside σ.": (" + b)", ") + b"),
                "The bias is missing.": (" + b)", ")"),
                ROWS: ("x @ W_x.T + h @ W_h.T", "W_x @ x + W_h @ h"),
            },
        ),
        ByHand(
            "new_state",
            0.485,
            [
                "The candidate sees r × h = 0.4 in place of h.",
                "The sum inside tanh is −1.5 × 1 + 2.5 × 0.4. Then blend the result with h = 0.8.",
            ],
            {
                "z and 1 − z are swapped. z is the candidate's share.": -0.145,
                "The candidate must see r × h, not h.": 0.715,
                "The sum inside the candidate still has to pass through tanh.": 0.475,
                "The old state must give way, by the factor 1 − z.": 0.685,
                "The blend keeps a share of h itself. r acts only inside the candidate.": 0.185,
                "That is the candidate. Now blend it with the old state.": -0.46,
            },
            working="h̃ = tanh(−1.5 + 2.5 × 0.5 × 0.8) = −0.46, and h′ = 0.75 × 0.8 + 0.25 × h̃ = 0.485.",
        ),
        Exercise(
            gru_step,
            partial(step_trial, "rzh"),
            [
                "Write one line for each equation: r, z, the candidate, and the blend.",
                'The first is `r = sigmoid(x @ p["W_xr"].T + h @ p["W_hr"].T + p["b_r"])`.',
                'In the candidate, r scales the state before the matrix: `(r * h) @ p["W_hh"].T`.',
            ],
            {
                SWAPPED: (BLEND, "z * h + (1 - z) * candidate"),
                "`@` adds products up. For ⊙, which works entry by entry, use `*`.": (
                    BLEND,
                    "(1 - z) @ h + z @ candidate",
                ),
                "r ⊙ h works entry by entry, so it is `r * h`.": ("r * h", "r @ h"),
                "The old state is kept whole. It must give way, by the factor 1 − z.": (
                    "(1 - z) * h",
                    "h",
                ),
                "You apply r after the matrix, as r ⊙ (W_hh·h). Here it comes first: W_hh·(r ⊙ h).": (
                    '(r * h) @ p["W_hh"].T',
                    'r * (h @ p["W_hh"].T)',
                ),
                "r is never used. The candidate should see r ⊙ h in place of h.": ("r * h", "h"),
                "r belongs only inside the candidate. The blend keeps a share of h itself.": (
                    "(1 - z) * h",
                    "(1 - z) * r * h",
                ),
                "Your candidate goes through σ, so it is never negative. It takes tanh.": (
                    "np.tanh",
                    "sigmoid",
                ),
                "The candidate's sum is right, but it is not squashed: apply tanh.": (
                    "np.tanh",
                    "",
                ),
                'The state is right. Return a dict that holds "r", "z", "candidate" and "h".': (
                    lambda *arguments: gru_step(*arguments)["h"]
                ),
            }
            | missing_terms(gru_step, "rzh"),
        ),
        BugHunt(
            joined_step,
            _joined,
            [
                "Put z = 0 into the last line. Is the result h?",
                "r is in the wrong equation. Take it out of one line, and put it into another.",
            ],
            {
                "The blend is right now, but r is never used. The candidate should see r ⊙ h.": (
                    "r * h",
                    "h",
                ),
                "The candidate is right now, but r still scales the state in the blend.": (
                    "(1 - z) * h",
                    "(1 - z) * r * h",
                ),
            },
            bug=("r * h", "h", "(1 - z) * h", "(1 - z) * r * h"),
        ),
    ],
    [
        Question(
            "A unit has z = 0 and r = 0. What is its new state?",
            {
                "0, because it was reset.": (
                    "r only changes the candidate, and with z = 0 the candidate is not used."
                ),
                "Its old state.": Right("z = 0 keeps the state, whatever r does."),
                "tanh(W_xh·x + b_h).": "That is its candidate. It becomes the state only if z = 1.",
            },
        ),
        Question(
            "Which gates turn a GRU into a plain RNN?",
            {
                "r = 1, with any z.": "With z below 1, part of the old state is kept unchanged.",
                "z = 1 and r = 0.": "Then the new state depends on the input alone.",
                "z = 1 and r = 1.": Right("The candidate sees all of h, and replaces it."),
            },
        ),
        Question(
            "A GRU of 64 units reads 10 steps. How many values of z does it compute?",
            {
                "1": "A gate is not a fixed weight. It is computed anew from x and h.",
                "10": "Each unit has its own z, so that some can keep while others overwrite.",
                "640": Right("One for each unit at each step."),
            },
        ),
    ],
    goals=["Follow", "Hold", "Latch", "Flip"],
)
