"""The character model: a recurrent network that learns to predict a text's next character."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gatewood.arrays import Array
from gatewood.checks import keep_settings
from gatewood.estimators import networks
from gatewood.estimators.writer import Embedding, Writer, check_text
from gatewood.progress_bars import progress
from gatewood.recurrent import Cell, Network, Trace, cross_entropy
from gatewood.threads import one_thread

SHORTEST_TEXT = 100
AUTO_UPDATES, AUTO_EPOCHS = 1000, (1, 25)
SLOW_SHARE = 0.125  # of the units, which start with a long memory
RESTART_SHARE = 1 / 16  # of the chunks, which start from an empty state, as a prompt does
FEWEST_UPDATES = 16  # in an epoch; a short text is cut into fewer streams to allow them


class CharacterModel(BaseEstimator):
    """Learns to predict the next character of a text in any script, and can then write.

    The text is cut into ``batch_size`` streams that are read side by side, ``chunk_length``
    characters at a time. The state is carried from chunk to chunk, but the gradient is not.
    Characters that training never saw share one code, and are never written.

    Parameters
    ----------
    cell, hidden_size, num_layers, learning_rate, clip_norm, random_state
        As in :class:`RecurrentClassifier`.
    embedding_size : int
        The length of the vector that is learned for each character.
    epochs : int or "auto"
        Passes over the text. "auto" aims at 1,000 updates, in 1 to 25 epochs.
    batch_size, chunk_length : int
    weight_decay : float
        Against overfitting: this times each matrix is added to its gradient.

    Attributes
    ----------
    alphabet_ : str
        The text's characters, sorted.
    embedding_ : array
        Each character's vector.
    layers_ : list of cells
    loss_curve_ : list of float
        The bits per character in each epoch of training.

    Examples
    --------
    >>> model = CharacterModel(hidden_size=16, random_state=0).fit("one two three " * 20)
    >>> model.sample("one two", 14, temperature=0.1, random_state=0)
    ' three one two'
    """

    def __init__(
        self,
        cell: str | type[Cell] = "gru",
        hidden_size: int = 128,
        num_layers: int = 1,
        *,
        embedding_size: int = 32,
        epochs: int | str = "auto",
        batch_size: int = 32,
        chunk_length: int = 64,
        learning_rate: float = 0.01,
        weight_decay: float = 1e-4,
        clip_norm: float | None = 1.0,
        random_state: Any = None,
    ) -> None:
        keep_settings(self, locals())

    def fit(self, text: str, y: None = None) -> Self:
        """Train a new network on one string of at least 100 characters."""
        self.__dict__.pop("network_", None)
        networks.check_settings(self)
        check_text(text, SHORTEST_TEXT)
        random, counts = networks.seeded(self.random_state), Counter(text)
        alphabet = "".join(sorted(counts))
        embedding = Embedding(len(alphabet) + 1, self.embedding_size, random)
        cells = networks.new_layers(self, self.embedding_size, random)
        for cell in cells:  # a bias of log(k) makes a unit remember for about k steps
            spans = random.uniform(1, self.chunk_length, self.hidden_size)
            cell.lean_towards_keeping(
                np.log(spans) * (random.random(self.hidden_size) < SLOW_SHARE)
            )
        network = Network([embedding, *cells], len(alphabet) + 1, random)
        codes = Writer(alphabet, network).encode(text)

        length = min(self.chunk_length, (len(codes) - 1) // FEWEST_UPDATES)
        n_streams = min(self.batch_size, (len(codes) - 1) // (length * FEWEST_UPDATES))
        updates, epochs = (len(codes) - 1) // (n_streams * length), self.epochs
        if epochs == "auto":
            epochs = int(np.clip(math.ceil(AUTO_UPDATES / updates), *AUTO_EPOCHS))
        is_rare, starts = np.array([counts[c] == 1 for c in alphabet]), None

        def gradients(chunk: Array) -> tuple[float, list]:
            nonlocal starts
            # Half of the time, a character that occurs only once stands in for the unseen ones.
            chunk = np.where(is_rare[chunk] & (random.random() < 0.5), len(alphabet), chunk)
            traces = network.forward(chunk[:, :-1], starts=starts)
            goes_on = random.random((n_streams, 1)) >= RESTART_SHARE
            starts = [_kept(trace.last, goes_on) for trace in traces]
            loss, grads = network.backward(traces, chunk[:, 1:], cross_entropy, per_step=True)
            for params, own in zip(network.params, grads, strict=True):
                own |= {k: own[k] + self.weight_decay * W for k, W in params.items() if W.ndim > 1}
            return loss, grads

        batches = _chunks(codes, n_streams, length)
        losses = networks.train_by_epoch(self, network, gradients, batches, epochs, updates)
        self.loss_curve_ = [loss / math.log(2) for loss in progress(losses, "Epochs", epochs)]
        self.alphabet_, self.network_ = alphabet, network
        return self

    def bits_per_character(self, text: str, clamp: Any = None) -> float:
        """The mean of −log₂(the probability given to each character). Lower is better."""
        with one_thread():
            return self.portable().bits_per_character(text, clamp)

    def score(self, text: str, y: None = None) -> float:
        """The bits per character, negated so that higher is better."""
        return -self.bits_per_character(text)

    def next_probabilities(self, prompt: str, temperature: float = 1.0, clamp: Any = None) -> Array:
        """The probability that each character of ``alphabet_`` comes next."""
        return self.portable().next_probabilities(prompt, temperature, clamp)

    def sample(
        self,
        prompt: str,
        length: int,
        temperature: float = 1.0,
        random_state: Any = None,
        clamp: Any = None,
    ) -> str:
        """The ``length`` characters that the model writes after the prompt.

        A temperature below 1 favours the likely characters, and one above 1 evens out the probabilities.
        ``clamp`` holds units of the top layer fixed, as in :meth:`GRU.forward`.
        """
        return self.portable().sample(prompt, length, temperature, random_state, clamp)

    def trace(self, text: str, clamp: Any = None) -> Trace:
        """The top layer's gates and states after each character, shaped (1, time, units)."""
        return self.portable().trace(text, clamp)

    def portable(self) -> Writer:
        """The fitted model as an object that needs only NumPy."""
        check_is_fitted(self, "network_")
        return Writer(self.alphabet_, self.network_)

    @property
    def layers_(self) -> list[Cell]:
        return self.portable().layers_

    @property
    def embedding_(self) -> Array:
        return self.portable().network.layers[0].params["E"][:-1]


def _kept(state: Any, goes_on: Array) -> Any:
    """A layer's state, with zeros for the streams that start afresh."""
    if isinstance(state, tuple):
        return tuple(part * goes_on for part in state)
    return None if state is None else state * goes_on


def _chunks(codes: Array, n_streams: int, length: int) -> Iterator[Array]:
    """Each stream's next ``length`` codes, and the one after. The text's end leads to its start."""
    places = np.arange(n_streams)[:, None] * (len(codes) // n_streams) + np.arange(length + 1)
    while True:
        yield codes[places]
        places = (places + length) % len(codes)
