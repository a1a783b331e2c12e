"""Widgets on trained recurrent networks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from gatewood.arrays import Array
from gatewood.datasets.bundled import as_pendigit
from gatewood.datasets.grammar import encode_sentence, split_sentence, verb_for
from gatewood.plots import Picture, gates
from gatewood.plots.gates import MOST_PANELS, Run, panels_for
from gatewood.recurrent import Cell
from gatewood.widgets.controls import Hidden, Menu, Slider, Text
from gatewood.widgets.explorer import Explorer
from gatewood.widgets.fitted import example_slider, first, headings, label_text, unwrap

MOST_WORDS = 16
NO_PIN = "no unit"


@dataclass(eq=False)
class Reader:
    """A bare cell or a portable network, with the examples that it is to read."""

    model: Any
    X: Sequence[Array]

    @classmethod
    def of(cls, model: Any, X: Any) -> Reader:
        """From a bare cell, a fitted recurrent estimator, or a pipeline that ends in one."""
        model, X = unwrap(model, first(X))
        model = model if isinstance(model, Cell) else model.portable()
        sequences = X.to_numpy() if hasattr(X, "iloc") else X
        return cls(model, [np.asarray(steps, float).reshape(len(steps), -1) for steps in sequences])

    def read(self, steps: Array) -> Run:
        if isinstance(self.model, Cell):
            trace, answers = self.model.forward(steps[None]), None
        else:
            trace = self.model.trace([steps])
            answers = self.model.outputs_by_step(trace)[0]
        values = {name: trace[name][0].reshape(len(steps), -1) for name in trace.names}
        return Run(steps, values, answers, getattr(self.model, "classes_", None))

    @lru_cache(maxsize=8)  # noqa: B019
    def example(self, index: int) -> Run:
        return self.read(self.X[index])

    def step_slider(self, label: str = "step") -> Slider:
        n_steps = max(map(len, self.X))
        return Slider(label, n_steps, 1, n_steps)

    def panels(self) -> list[gates.Panel]:
        """How to draw each value, on a scale that suits the first few examples."""
        return panels_for([self.example(i).values for i in range(min(len(self.X), 8))])


def _gate_controls(reader: Reader) -> dict[str, Any]:
    values = reader.example(0).values
    controls = {
        "example": example_slider(reader.X),
        "step": reader.step_slider(),
        "unit": Slider("unit", 0, 0, values["h"].shape[1] - 1),
    }
    if len(values) > MOST_PANELS:
        return controls | {"start": Menu("show from", list(values)[: 1 - MOST_PANELS])}
    return controls


def gate_explorer(
    model: Any, X: Any, y: Any = None, look: str = "signal", channel_names: Sequence[str] = ()
) -> Explorer:
    """Every value that the top layer's ``step`` returns, unit by time.

    ``model`` is a fitted recurrent estimator, a pipeline that ends in one, or a bare cell such as
    ``GRU(2, 8)``. ``look`` is "stroke" for pen strokes, or "signal".
    """
    reader = Reader.of(model, X)
    labels_each_step = y is not None and getattr(unwrap(model)[0], "per_step", False)
    titles: list[Any] = [*map(np.asarray, first(y))] if labels_each_step else headings(X, y)
    draw = partial(_draw_gates, reader, reader.panels(), titles, look, list(channel_names))
    return Explorer(draw, _gate_controls(reader))


def _draw_gates(
    reader: Reader, panels: list, titles: list, look: str, channel_names: list[str],
    example: int, step: int, unit: int, start: str | None = None,
) -> Picture:  # fmt: skip
    run, title = reader.example(example), titles[example]
    step = min(step, len(run.steps)) - 1
    if not isinstance(title, str):  # a label for each step
        title = f"Step {step + 1}, labelled {label_text(title[step])}"
    shown = panels[list(run.values).index(start) if start else 0 :][:MOST_PANELS]
    return gates.gate_maps(run, shown, look, step, unit, title, channel_names)


def drawing_pad(model: Any, X: Array) -> Explorer:
    """Draw a digit for a model trained on pendigits, or pick one of the strokes in ``X``."""
    reader = Reader.of(model, X)
    controls = _gate_controls(reader) | {"pen": Hidden(reset_by="example")}
    controls.pop("start", None)
    return Explorer(partial(_draw_pad, reader, reader.panels()[-MOST_PANELS:]), controls)


def _draw_pad(
    reader: Reader, panels: list, example: int, step: int, unit: int, pen: list | None
) -> Picture:
    line = np.reshape(pen or [], (-1, 2))
    run = reader.read(as_pendigit(line)) if pen else reader.example(example)
    title = "Your digit" if pen else "Draw in this box"
    return gates.gate_maps(run, panels, "stroke", step - 1, unit, title, pen=line)


def sentence_explorer(
    models: Mapping[str, Any], sentence: str = "the keys near the old door"
) -> Explorer:
    """Type a sentence into GRUs trained on agreement, and pin one unit's state."""
    networks = {name: model.portable() for name, model in models.items()}
    controls = {
        "sentence": Text("sentence", sentence),
        "size": Menu("network", list(models)),
        "pin": partial(_pin_menu, networks),
        "value": Slider("pin it at", 0, -1, 1, 0.1),
    }
    return Explorer(partial(_draw_sentence, networks), controls)


def _pin_menu(networks: Mapping[str, Any], size: str) -> Menu:
    units = range(networks[size].layers_[-1].hidden_size)
    return Menu("pin", [NO_PIN, *(f"unit {unit}" for unit in units)])


def _draw_sentence(
    networks: Mapping[str, Any], sentence: str, size: str, pin: str, value: float
) -> Picture:
    words, network = split_sentence(sentence), networks[size]
    if len(words) > MOST_WORDS:
        raise ValueError(f"The picture has room for {MOST_WORDS} words; got {len(words)}.")
    pinned = {} if pin == NO_PIN else {_pin_menu(networks, size).options.index(pin) - 1: value}
    trace = network.trace([encode_sentence(sentence)], {"h": pinned} if pinned else None)
    plural = network.outputs_by_step(trace)[0, :, list(network.classes_).index("are")]
    return gates.sentence_states(words, trace, plural, pinned, verb_for(words))
