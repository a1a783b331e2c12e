"""What the recurrent estimators and the character model share: making a network, and training it."""

import math
from collections.abc import Callable, Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from gatewood.checks import check_count
from gatewood.recurrent import CELLS, GRU, Cell, Network, train
from gatewood.threads import one_thread

DIVERGED = 100  # times the loss of the untrained network
COUNTS = "hidden_size", "num_layers", "batch_size", "patience", "embedding_size", "chunk_length"
RANGES = {  # the least and the greatest value, both excluded; what else may be given
    "learning_rate": (0, math.inf, ()),
    "clip_norm": (0, math.inf, (None, math.inf)),
    "input_noise": (0, math.inf, ("auto", 0)),
    "keep_bias": (-math.inf, math.inf, ("auto",)),
    "validation_fraction": (0, 1, ()),
    "weight_decay": (0, 1, (0,)),
}


def check_settings(model: Any) -> None:
    """Refuse, by name, any setting of a recurrent model that cannot work."""
    for name, value in model.get_params(deep=False).items():
        if name in COUNTS or (name == "epochs" and value != "auto"):
            check_count(name, value)
        elif name in RANGES:
            low, high, others = RANGES[name]
            if value not in others and not (isinstance(value, Real) and low < float(value) < high):
                raise ValueError(f"{name} must lie between {low} and {high}; got {value!r}.")


def seeded(random_state: Any) -> np.random.Generator:
    """A generator from a seed in any of scikit-learn's forms."""
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))


def new_layers(model: Any, input_size: int, random: np.random.Generator, **options: Any) -> list:
    """The untrained cells that the model's settings ask for."""
    kind: Any = CELLS.get(model.cell) if isinstance(model.cell, str) else model.cell
    if not (isinstance(kind, type) and issubclass(kind, Cell)):
        raise ValueError(
            f"cell must be one of {', '.join(map(repr, CELLS))}, or a subclass of gatewood.Cell "
            f"(the class itself, with no brackets); got {model.cell!r}."
        )
    if options.get("reset_after") and not issubclass(kind, GRU):
        raise ValueError(f'reset_after needs cell="gru": {model.cell!r} has no reset gate.')
    sizes = [input_size] + [model.hidden_size] * (model.num_layers - 1)
    return [kind(size, model.hidden_size, random_state=random, **options) for size in sizes]


def train_by_epoch(
    model: Any, network: Network, gradients: Callable, batches: Iterable, epochs: int, updates: int
) -> Iterator[float]:
    """Run the core's loop, with ``updates`` to an epoch, and yield each epoch's mean loss."""
    rate, limit = model.learning_rate, None
    clip_norm = model.clip_norm or math.inf
    losses = train(network.params, gradients, batches, epochs * updates, rate, clip_norm)
    for epoch in range(1, epochs + 1):
        total = 0.0
        with np.errstate(all="ignore"), one_thread():
            for _ in range(updates):
                loss = next(losses)
                total, limit = total + loss / updates, limit or DIVERGED * max(loss, 1)
                if not (total < limit and np.isfinite(network.head["W"]).all()):
                    raise ValueError(
                        f"Training diverged in epoch {epoch}, with a loss of {loss:.3g}. "
                        f"Lower learning_rate (now {rate:g}) or clip_norm."
                    )
        yield total
