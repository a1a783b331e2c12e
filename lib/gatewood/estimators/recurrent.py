"""scikit-learn estimators that read a sequence with a recurrent network."""

import math
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import Tags, check_array, check_consistent_length
from sklearn.utils.validation import check_is_fitted

from gatewood.arrays import Array
from gatewood.checks import keep_settings
from gatewood.estimators import networks
from gatewood.estimators.inputs import check_time_axis, column_names, encode_labels, in_named_order
from gatewood.estimators.portable import PortableNetwork
from gatewood.estimators.scaling import Scaling
from gatewood.estimators.sequences import Sequences, is_listed
from gatewood.estimators.splits import copy_groups, set_aside
from gatewood.progress_bars import progress
from gatewood.recurrent import Cell, Network, Trace
from gatewood.recurrent.functions import cross_entropy, squared_error
from gatewood.threads import one_thread

AUTO_UPDATES, AUTO_EPOCHS = 3000, (5, 100)
ROWS_AT_ONCE, STEPS_AT_ONCE = 256, 2048  # for predicting; the steps are those of all the rows


class RecurrentEstimator(BaseEstimator):
    """What the classifier and the regressor share: scaling, training and the trace."""

    def __init__(
        self,
        cell: str | type[Cell] = "gru",
        hidden_size: int = 64,
        num_layers: int = 1,
        *,
        per_step: bool = False,
        reset_after: bool = False,
        keep_bias: float | str = "auto",
        epochs: int | str = "auto",
        batch_size: int = 64,
        learning_rate: float = 0.01,
        clip_norm: float | None = 1.0,
        input_noise: float | str = "auto",
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        patience: int = 10,
        random_state: Any = None,
    ) -> None:
        keep_settings(self, locals())

    def trace(self, X: Any, clamp: Any = None, layer: int = -1) -> Trace:
        """One layer's gates and states on ``X``, by default the top's, which ``clamp`` acts on."""
        sequences = self._check_new(X)
        places, lengths = sequences.places(np.arange(len(sequences)))
        with one_thread():
            return self.network_.forward(sequences.steps[places], lengths, clamp=clamp)[layer]

    def outputs_by_step(self, trace: Trace) -> Array:
        """The probabilities or predictions after each step of a top-layer trace: (n, time, k)."""
        return self.portable().outputs_by_step(trace)

    def portable(self) -> PortableNetwork:
        """The fitted model as an object that needs only NumPy."""
        raise NotImplementedError

    @property
    def layers_(self) -> list[Cell]:
        """The trained cells, from the bottom up."""
        return self.network_.layers

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _start_fit(self, X: Any) -> Sequences:
        """The scaled sequences. Whatever an earlier fit learned is forgotten."""
        self.__dict__.pop("network_", None)
        networks.check_settings(self)
        self.column_names_ = column_names(X)
        sequences = Sequences.of(in_named_order(X, self.column_names_))
        check_time_axis((len(sequences), int(sequences.lengths.max()), sequences.steps.shape[1]))
        self.scaling_ = Scaling.of(sequences.steps, sequences.lengths)
        self.shortest_ = int(sequences.lengths.min())
        return replace(sequences, steps=self.scaling_(sequences.steps))

    def _fit(
        self, sequences: Sequences, y: Array, n_outputs: int, loss: Callable, noise: Any
    ) -> Self:
        """``y`` has a row for each sequence, or with ``per_step`` for each of their steps."""
        random = networks.seeded(self.random_state)
        network = Network(self._new_layers(sequences, random), n_outputs, random)
        rows = aside = np.arange(len(sequences))
        if self.early_stopping:
            strata = y.reshape(len(y), -1)[sequences.starts if self.per_step else rows, 0]
            copies = copy_groups(sequences.split(sequences.steps))
            rows, aside = set_aside(strata, self.validation_fraction, random, copies)
        noise = noise if self.input_noise == "auto" else self.input_noise
        noise = np.broadcast_to(np.float32(noise), (len(sequences), sequences.steps.shape[1]))

        def gradients(batch: Array) -> tuple[float, list]:
            """A batch of very unequal lengths goes in parts, each counted by its share."""
            parts = []
            for part in sequences.of_like_length(batch, len(batch)):
                places, lengths = sequences.places(part)
                X = sequences.steps.take(places, axis=0)
                if noise[part].any():
                    X += noise[part, None] * random.standard_normal(X.shape, X.dtype)
                targets = y[places if self.per_step else part]
                value, grads = network.backward(
                    network.forward(X, lengths), targets, loss, self.per_step
                )
                parts.append((lengths.sum() if self.per_step else len(part), value, grads))
            return _weighted_mean(parts, network)

        updates, epochs = math.ceil(len(rows) / self.batch_size), self.epochs
        if epochs == "auto":
            epochs = int(np.clip(math.ceil(AUTO_UPDATES / updates), *AUTO_EPOCHS))
        batches = (
            batch
            for _ in range(epochs)
            for batch in np.array_split(random.permutation(rows), updates)
        )
        losses = networks.train_by_epoch(self, network, gradients, batches, epochs, updates)
        scored = np.isin(np.arange(len(sequences)), aside)
        scored = scored.repeat(sequences.lengths) if self.per_step else scored
        self.loss_curve_: list[float] = []
        self.validation_curve_: list[float] = []
        best, curve = network, self.validation_curve_
        for value in progress(losses, "Epochs", epochs):
            self.loss_curve_.append(value)
            if self.early_stopping:
                curve.append(loss(self._outputs(network, sequences, aside)[scored], y[scored])[0])
                since_best = len(curve) - 1 - np.argmin(curve)
                best = best if since_best else deepcopy(network)
                if since_best >= self.patience:
                    break
        self.network_ = best
        return self

    def _new_layers(self, sequences: Sequences, random: np.random.Generator) -> list[Cell]:
        options = {"reset_after": True} if self.reset_after else {}
        layers = networks.new_layers(self, sequences.steps.shape[1], random, **options)
        for layer in layers:  # a bias of log(k) makes a unit remember for about k steps
            spans = random.uniform(1, max(1, np.median(sequences.lengths) - 1), self.hidden_size)
            layer.lean_towards_keeping(
                np.log(spans) if self.keep_bias == "auto" else self.keep_bias
            )
        return layers

    def _check_new(self, X: Any) -> Sequences:
        check_is_fitted(self)
        sequences = Sequences.of(in_named_order(X, self.column_names_))
        if getattr(X, "ndim", 0) == 2 and X.shape[1] == 1 < self.shortest_:
            raise ValueError(
                f"X has shape {X.shape}, which means {len(X)} sequences of one step. "
                "For a single sequence, pass [sequence]."
            )
        if (n := sequences.steps.shape[1]) != (fitted := len(self.scaling_.scale)):
            raise ValueError(
                f"X has {n} channel(s) at each step, but the model was fitted on {fitted}. "
                "X is (n, time, channels); for a single sequence, pass [sequence]."
            )
        return replace(sequences, steps=self.scaling_(sequences.steps))

    def _outputs(
        self, network: Network, sequences: Sequences, rows: Array, clamp: Any = None
    ) -> Array:
        """The outputs, laid out like ``y`` and filled in for these rows. No long trace is kept."""
        n_rows = len(sequences.steps) if self.per_step else len(sequences)
        outputs = np.empty((n_rows, len(network.head["b"])))
        batches = list(sequences.of_like_length(rows, ROWS_AT_ONCE))
        with one_thread():
            for batch in progress(batches, "Reading", len(batches)):
                starts, span = None, STEPS_AT_ONCE // len(batch)
                for t in range(0, sequences.lengths[batch[0]], span):
                    places, lengths = sequences.places(batch, t, t + span)
                    traces = network.forward(sequences.steps[places], lengths, starts, clamp)
                    starts, real = [trace.last for trace in traces], ~traces[-1].is_padding
                    if self.per_step:
                        outputs[places[real]] = network.read_out(traces[-1].h[real])
                if not self.per_step:
                    outputs[batch] = network.read_out(traces[-1].at_end("h"))
        return outputs

    def _predict(self, X: Any, clamp: Any, finish: Callable[[Array], Array]) -> Any:
        sequences = self._check_new(X)
        outputs = self._outputs(self.network_, sequences, np.arange(len(sequences)), clamp)
        answers = finish(self.portable().answers(outputs))
        return sequences.split(answers) if self.per_step else answers

    def _targets(self, y: Any, lengths: Array) -> Any:
        """``y``, or with ``per_step`` its sequences joined end to end."""
        if not self.per_step or y is None:
            return y
        parts = list(y) if is_listed(y) else np.asarray(y)
        if len(parts) != len(lengths):
            raise ValueError(f"X has {len(lengths)} sequences but y has {len(parts)}.")
        for i, (part, length) in enumerate(zip(parts, lengths, strict=True)):
            if not np.ndim(part) or len(part) != length:
                raise ValueError(
                    f"With per_step=True, y needs a target for each step. Sequence {i} has "
                    f"{length} step(s), but y[{i}] has shape {np.shape(part)}."
                )
        return np.concatenate([np.asarray(part, object) for part in parts])

    def _score(self, metric: Callable, X: Any, y: Any, sample_weight: Any) -> float:
        predicted = self.predict(X)
        if self.per_step:
            lengths = np.array([len(part) for part in predicted])
            y, predicted = self._targets(y, lengths).tolist(), np.concatenate(predicted)
            sample_weight = None if sample_weight is None else np.repeat(sample_weight, lengths)
        return float(metric(y, predicted, sample_weight=sample_weight))


class RecurrentClassifier(ClassifierMixin, RecurrentEstimator):
    """Reads a sequence step by step, then names its class from the last state.

    ``X`` is (n, time), (n, time, channels), or a list of arrays or tables of any lengths.
    Named columns are matched by name. Each channel is scaled to a standard deviation of 1, after
    any far outliers have been drawn in.

    Parameters
    ----------
    cell : "gru", "lstm", "rnn", or a subclass of :class:`Cell`
    hidden_size, num_layers : int
        The units in each layer, and the number of stacked layers.
    per_step : bool
        Answer after every step. ``y`` then holds a label for each step of each sequence, and so
        does the prediction: in one array if the lengths are equal, and otherwise in a list.
    reset_after : bool
        As in :class:`GRU`.
    keep_bias : float or "auto"
        Units start by keeping σ(keep_bias) of their memory each step. "auto" spreads their memory
        spans from one step to the length of a sequence. The plain RNN has no gate to set.
    epochs : int or "auto"
        Passes over the data. "auto" aims at 3,000 updates, in 5 to 100 epochs.
    batch_size : int
    learning_rate : float
        Adam's first step size. It falls to zero by the last epoch.
    clip_norm : float or None
        Longer gradients are shortened to this length.
    input_noise : float or "auto"
        The spread of the noise added to the scaled training inputs, against overfitting.
        "auto" is 0.2 for the classifier, and less in a sequence that itself varies little.
        It is 0 for the regressor, which noise would bias.
    early_stopping, validation_fraction, patience : bool, float, int
        Set this share aside, stop when its loss has not improved for ``patience`` epochs,
        and keep the best weights. Copies of a sequence are set aside together.
    random_state : int, RandomState or None

    Attributes
    ----------
    classes_ : array
    layers_ : list of cells
    loss_curve_, validation_curve_ : list of float
        The loss in each epoch; the second only with early stopping.

    Examples
    --------
    >>> rising, falling = [0, 1, 2], [3, 2, 1, 0]
    >>> model = RecurrentClassifier(hidden_size=8, random_state=0)
    >>> model.fit([rising, falling], ["up", "down"]).predict([[3, 1, 0]]).tolist()
    ['down']
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network."""
        sequences = self._start_fit(X)
        n_labels = len(sequences.steps) if self.per_step else len(sequences)
        self.classes_, labels = encode_labels(self._targets(y, sequences.lengths), n_labels)
        noise = np.minimum(0.2, 0.6 * sequences.spreads())  # it must not drown a quiet sequence
        return self._fit(sequences, labels, len(self.classes_), cross_entropy, noise)

    def predict_proba(self, X: Any, clamp: Any = None) -> Any:
        """Each class's probability. ``clamp`` holds units of the top layer fixed."""
        return self._predict(X, clamp, lambda proba: proba)

    def predict(self, X: Any, clamp: Any = None) -> Any:
        """The likeliest label."""
        return self._predict(X, clamp, lambda proba: self.classes_[proba.argmax(axis=1)])

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of right labels; with ``per_step``, over all the steps."""
        return self._score(accuracy_score, X, y, sample_weight)

    def portable(self) -> PortableNetwork:
        return PortableNetwork(self.scaling_, self.network_, self.classes_)


class RecurrentRegressor(RegressorMixin, RecurrentEstimator):
    """Reads a sequence, then predicts one or more numbers from the last state.

    The parameters are those of :class:`RecurrentClassifier`. The targets are scaled for training,
    so ``loss_curve_`` is the squared error as a share of their variance.

    Examples
    --------
    >>> X = np.random.default_rng(0).random((200, 5))
    >>> model = RecurrentRegressor(hidden_size=8, random_state=0).fit(X, X.sum(axis=1))
    >>> model.score(X, X.sum(axis=1)) > 0.95
    True
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Train a new network. ``y`` is (n,) or (n, targets); ``per_step`` adds an axis for time."""
        sequences = self._start_fit(X)
        y = self._targets(y, sequences.lengths)
        y = check_array(y, ensure_2d=False, dtype=float, input_name="y")
        check_consistent_length(sequences.steps if self.per_step else sequences.lengths, y)
        self.y_mean_ = np.asarray(y.mean(axis=0))
        self.y_scale_ = np.where(np.ptp(y, axis=0) > 0, y.std(axis=0), 1)
        targets = ((y - self.y_mean_) / self.y_scale_).reshape(len(y), -1).astype(np.float32)
        return self._fit(sequences, targets, targets.shape[1], squared_error, noise=0)

    def predict(self, X: Any, clamp: Any = None) -> Any:
        """The predictions, in the targets' units. ``clamp`` holds units of the top layer fixed."""
        return self._predict(X, clamp, lambda numbers: numbers.reshape(-1, *self.y_mean_.shape))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², the share of the variance that is explained; with ``per_step``, over all the steps."""
        return self._score(r2_score, X, y, sample_weight)

    def portable(self) -> PortableNetwork:
        return PortableNetwork(self.scaling_, self.network_, None, self.y_mean_, self.y_scale_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


def _weighted_mean(parts: list[tuple], network: Network) -> tuple[float, list]:
    """One loss and one set of gradients, from the (weight, loss, gradients) of several parts."""
    weights, losses, gradients = zip(*parts, strict=True)
    if len(parts) == 1:
        return losses[0], gradients[0]
    shares = np.divide(weights, sum(weights), dtype=np.float32)
    return float(shares @ losses), [
        {name: np.tensordot(shares, [own[i][name] for own in gradients], 1) for name in params}
        for i, params in enumerate(network.params)
    ]
