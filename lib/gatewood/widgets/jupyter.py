"""Shows an explorer in Jupyter, with ipywidgets."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets

from gatewood.threads import one_thread
from gatewood.widgets.controls import Control, Hidden, Menu, Slider, Stops, Text, Toggle
from gatewood.widgets.explorer import Explorer
from gatewood.widgets.stills import MARK

COLUMN = 282  # pixels; three controls make a row


class Stage(anywidget.AnyWidget):
    """Shows an SVG, and reports the values that the pointer gives to the controls."""

    _esm = Path(__file__).with_name("stage.js").read_text("utf-8")
    _css = Path(__file__).with_name("stage.css").read_text("utf-8")
    svg = traitlets.Unicode().tag(sync=True)
    pointer = traitlets.Dict().tag(sync=True, echo_update=False)


class View(ipywidgets.VBox):
    """The controls, the buttons, the picture, and a line for errors."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer, self.shown = explorer, dict(explorer.controls)
        self.stage, self.error = Stage(), ipywidgets.HTML().add_class("gatewood-error")
        self.stage.observe(self._pointed, "pointer")
        self.inputs = {k: as_widget(c) for k, c in self.shown.items() if not isinstance(c, Hidden)}
        for name, widget in self.inputs.items():
            if isinstance(self.shown[name], Control):
                widget.observe(partial(self._moved, name), "value")
        self.buttons = [
            ipywidgets.Button(description=label, layout={"width": "auto"})
            for label in explorer.buttons
        ]
        for button in self.buttons:
            button.on_click(self._pressed)
        rows = [ipywidgets.Box(row) for row in ([*self.inputs.values()], self.buttons) if row]
        super().__init__(
            [*(r.add_class("gatewood-controls") for r in rows), self.stage, self.error]
        )
        explorer.listeners.append(self._follow)
        self._follow()

    def _moved(self, name: str, change: Any) -> None:
        _answer(self.explorer.set, **{name: change.new})

    def _pointed(self, change: Any) -> None:
        _answer(self.explorer.set, **change.new["values"])

    def _pressed(self, button: ipywidgets.Button) -> None:
        _answer(self.explorer.press, button.description)

    def _follow(self) -> None:
        explorer = self.explorer
        for name, widget in self.inputs.items():
            if isinstance(control := explorer.controls[name], Control):
                if control != self.shown[name]:
                    with widget.hold_sync(), widget.hold_trait_notifications():
                        for setting, value in _settings(control)[1].items():
                            setattr(widget, setting, value)
                widget.value, self.shown[name] = explorer.values[name], control
        message = f'<p role="alert" class="mathjax_ignore">{escape(explorer.error)}</p>'
        self.stage.svg, self.error.value = explorer.picture.svg, message if explorer.error else ""


def _answer(action: Callable, /, *arguments: Any, **values: Any) -> None:
    with one_thread():  # the browser, which draws at the same time, needs the other cores
        action(*arguments, **values)


def show(explorer: Explorer) -> tuple[dict[str, Any], dict[str, Any]]:
    """A notebook's output: the live view, and the still picture that stands in for it."""
    still, metadata = explorer.picture._repr_mimebundle_()
    return View(explorer)._repr_mimebundle_() | still, metadata | MARK


def as_widget(control: Any) -> Any:
    """The ipywidgets form of a control."""
    if not isinstance(control, Control):
        return control
    kind, settings = _settings(control)
    columns = 3 if isinstance(control, Text) else 2 if getattr(control, "wide", False) else 1
    look = {
        "style": {"description_width": "100px"},
        "layout": {"width": f"{columns * COLUMN - 4}px"},
    }
    widget = kind(value=control.accept(control.value), **settings, **look)
    return widget.add_class("gatewood-stops") if isinstance(control, Stops) else widget


def _settings(control: Control) -> tuple[Any, dict[str, Any]]:
    match control:
        case Slider(label, _, low, high, step):
            kind = ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider
            ends = {"min": control.accept(low), "max": control.accept(high), "step": step}
            return kind, {"description": label, "readout_format": f".{control.places}f"} | ends
        case Stops(label, _, values):
            options = [(f"{stop:,}", stop) for stop in values]
            return ipywidgets.SelectionSlider, {"description": label, "options": options}
        case Menu(label, names):
            return ipywidgets.Dropdown, {"description": label, "options": list(names)}
        case Toggle(label):
            return ipywidgets.Checkbox, {"description": label}
        case Text(label, _, 1):
            return ipywidgets.Text, {"description": label}
        case Text(label, _, lines):
            return ipywidgets.Textarea, {"description": label, "rows": lines}
    raise TypeError(f"A {type(control).__name__} control has nothing to show.")
