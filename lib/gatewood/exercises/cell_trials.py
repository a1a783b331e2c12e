"""The trials and the mistakes that the exercises on recurrent cells share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gatewood.exercises import sizes
from gatewood.recurrent.unroll import Named

ROWS = "Each sequence is a row here, so W·x is written `x @ W.T`."


def random_params(random: np.random.Generator, blocks: str, d: int, n: int) -> Named:
    """W_xk, W_hk and b_k for each letter k, with d inputs and n units."""
    shapes = {"W_x": (n, d), "W_h": (n, n), "b_": (n,)}
    return {name + k: random.normal(0, 0.7, shapes[name]) for k in blocks for name in shapes}


def step_trial(blocks: str, random: np.random.Generator) -> tuple:
    """The arguments (x, h, p) of one step."""
    batch, d, n = sizes(random, 3, high=3)
    x, h = random.normal(size=(batch, d)), random.uniform(-1, 1, (batch, n))
    return x, h, random_params(random, blocks, d, n)


def missing_terms(step: Callable, blocks: str) -> dict[str, Callable]:
    """The mistakes of leaving out one term of a step."""

    def without(name: str, x: Any, h: Any, p: Named) -> Any:
        return step(x, h, p | {name: np.zeros_like(p[name])})

    names = [term + k for k in blocks for term in ("W_x", "W_h", "b_")]
    return {f'The term with `p["{name}"]` is missing.': partial(without, name) for name in names}
