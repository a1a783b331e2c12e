"""Chapter 05."""

import numpy as np

from gatewood.cell_tools import reset_after_step
from gatewood.exercises import BugHunt, ByHand, Exercise, Question, Right, Tutor, sizes
from gatewood.exercises.cell_trials import missing_terms, random_params, step_trial
from gatewood.recurrent.lstm import lstm_step
from gatewood.recurrent.unroll import Named


def swap_convention(p: Named) -> Named:
    """New parameters whose update gate is 1 − z, where those given have z."""
    return p | {name: -p[name] for name in ["W_xz", "W_hz", "b_z"]}


def _lstm(random: np.random.Generator) -> tuple:
    x, h, p = step_trial("ifoc", random)
    return x, (h, random.normal(0, 2, h.shape)), p


def _reset_after(random: np.random.Generator) -> tuple:
    x, h, p = step_trial("rzh", random)
    return x, h, p | {"b_hh": random.normal(size=h.shape[1])}


AFTER = 'r * (h @ p["W_hh"].T + p["b_hh"])'

tutor = Tutor(
    [
        Exercise(
            lstm_step,
            _lstm,
            [
                "Begin with `h, c = state`. The three gates are written like the GRU's.",
                "The candidate reads h itself, since there is no reset gate.",
                "Compute the new c first, and then the new h from it.",
            ],
            {
                "h is made from the old c. Update c first.": ("np.tanh(c)", "np.tanh(state[1])"),
                "Despite its name, f = 1 keeps the memory. Multiply c by f, not by 1 − f.": (
                    "f * c",
                    "(1 - f) * c",
                ),
                "The forget gate scales the memory c, not h.": ("f * c", "f * h"),
                "c can grow past 1, so h needs tanh(c).": ("np.tanh(c)", "c"),
                "The output gate is never used: h is o ⊙ tanh(c).": ("o * np.tanh", "np.tanh"),
                "The candidate takes tanh, so that it can be negative.": ("= np.tanh", "= sigmoid"),
                "The state is the pair (h, c), in that order.": ("h, c = state", "c, h = state"),
            }
            | missing_terms(lstm_step, "ifoc"),
        ),
        ByHand(
            "gru_parameters",
            1860,
            ["A block has W_x, W_h and b.", "Their shapes are 20 × 10, 20 × 20 and 20."],
            {
                "The biases are missing.": 1800,
                "That is PyTorch's count, with two biases in each block. Ours have one.": 1920,
                "The recurrent matrices, 20 × 20, are missing.": 660,
                "That is one block. A GRU has three.": 620,
                "That counts the two gates. The candidate is a block too.": 1240,
                "That is an LSTM's count. A GRU has three blocks.": 2480,
            },
            working="One block has 20 × 10 + 20 × 20 + 20 = 620, and 3 × 620 = 1,860.",
        ),
        Exercise(
            swap_convention,
            lambda random: (random_params(random, "rzh", *sizes(random, 2, high=3)),),
            [
                "1 − σ(a) = σ(−a), so the whole sum inside σ must change sign.",
                'Copy the dict, and negate "W_xz", "W_hz" and "b_z".',
            ],
            {
                "The input's term is part of the sum too: negate W_xz.": ('"W_xz", ', ""),
                "The state's term is part of the sum too: negate W_hz.": ('"W_hz", ', ""),
                "The bias is part of the sum too: negate b_z.": (', "b_z"', ""),
                "1 − σ(a) is σ(−a), not σ(1 − a). Negate the parameters.": ("-p[", "1 - p["),
                "Only the update gate's three arrays change.": ('["W_xz", "W_hz", "b_z"]', "p"),
                "Those three are right. Return the other six arrays with them.": ("p | ", ""),
                "`*=` changes the arrays of `p`, even in a copy of the dict. `-W` makes a new one.": (
                    "-p[name]",
                    "np.negative(p[name], out=p[name])",
                ),
            },
        ),
        BugHunt(
            reset_after_step,
            _reset_after,
            [
                "The symptom points to a bias. Compare each one's place with the equation.",
                "Which terms are inside the bracket that r multiplies?",
            ],
            {
                "That applies r before the matrix, as in chapter 02.": (
                    AFTER,
                    '(r * h) @ p["W_hh"].T + p["b_hh"]',
                ),
                "b_hh is missing now. It belongs inside the bracket.": (' + p["b_hh"]', ""),
                "r scales b_hh, but not b_h.": (') + p["b_h"]', ' + p["b_h"])'),
            },
            bug=(AFTER, 'r * (h @ p["W_hh"].T) + p["b_hh"]'),
        ),
    ],
    [
        Question(
            "An LSTM layer has 40,000 parameters. How many does a GRU of the same sizes have?",
            {
                "20,000": "The GRU has two gates, but its candidate is a block too.",
                "30,000": Right("Three blocks against four."),
                "About 26,700": "That compares the gates, 2 to 3, and forgets the candidates.",
            },
        ),
        Question(
            "A plot of PyTorch's z shows a unit near 1 throughout. What is the unit doing?",
            {
                "Overwriting its state at each step.": "That is what our z = 1 means.",
                "Keeping its state.": Right("PyTorch's z is our 1 − z."),
            },
        ),
        Question(
            "Can weights trained with r after the matrix be converted for r before it?",
            {
                "Yes, by negating some of them.": "That works for z and 1 − z only.",
                "Yes, by transposing W_hh.": "r would still scale other things.",
                "Not in general.": Right(
                    "One scales what each unit sends, the other what each unit receives."
                ),
            },
        ),
    ],
)
