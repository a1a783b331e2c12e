"""A widget's state and behaviour. Jupyter and the website each put their own view on it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from gatewood.plots.canvas import Picture
from gatewood.widgets.controls import Control

Values = Mapping[str, Any]


class Explorer:
    """Controls that redraw a picture. Saved in a notebook, it is that picture, still.

    Parameters
    ----------
    draw : callable
        Takes each control's value under the control's name, and returns a picture.
    controls : dict
        For each name, a control from ``gatewood.widgets.controls``, or a function that makes one
        from the earlier controls' values. In Jupyter, any ipywidgets control will also do.
    buttons : dict, optional
        For each label, the values to give the controls, or a function that returns them.

    A control's or a button's function is given the values that its parameters name.
    """

    def __init__(
        self,
        draw: Callable[..., Picture],
        controls: Mapping[str, Any],
        buttons: Mapping[str, Any] | None = None,
    ) -> None:
        self.draw, self.described, self.buttons = draw, dict(controls), dict(buttons or {})
        self.limits: dict[str, Sequence[Any]] = {}  # the stops left to a control on the website
        self.listeners: list[Callable[[], None]] = []
        self.values: dict[str, Any] = {}
        self.error, self._is_busy = "", False
        self._settle({})
        self.picture = draw(**self.values)
        for control in self.controls.values():
            if not isinstance(control, Control):
                control.observe(lambda _: self.set(), "value")

    def set(self, **values: Any) -> None:
        """Move these controls, then redraw once."""
        self._update(values)

    def press(self, label: str) -> None:
        """Press a button."""
        self._update(self.buttons[label])

    def _update(self, change: Values | Callable[..., Values]) -> None:
        if self._is_busy:  # the views echo each value that they are given
            return
        self._is_busy, before = True, self.values
        try:
            self._settle(self._call(change, before) if callable(change) else change)
            self.picture, self.error = self.draw(**self.values), ""
        except KeyboardInterrupt:
            self._settle(before)
            self.error = "Interrupted. The picture is as it was, and you can try again."
        except Exception as error:  # JupyterLab would hide it in its log
            self.error = str(error) or type(error).__name__
        finally:
            try:
                for listener in self.listeners:
                    listener()
            finally:
                self._is_busy = False

    def _settle(self, wanted: Values) -> None:
        """Give each control in turn the nearest value that it can hold."""
        if unknown := wanted.keys() - self.described.keys():
            raise ValueError(f"There is no control {min(unknown)!r}, only {[*self.described]}.")
        controls, values = {}, dict[str, Any]()
        for name, control in self.described.items():
            control = self._call(control, values) if callable(control) else control
            if isinstance(control, Control):
                control = control.only(self.limits[name]) if name in self.limits else control
                value = self.values.get(name, control.value)
                other = getattr(control, "reset_by", "")
                if other and values[other] != self.values.get(other):
                    value = control.value
                values[name] = control.accept(wanted.get(name, value))
            else:  # an ipywidgets control holds its own value
                if name in wanted:
                    control.value = wanted[name]
                values[name] = control.value
            controls[name] = control
        self.controls, self.values = controls, values

    @staticmethod
    def _call(function: Callable[..., Any], values: Values) -> Any:
        names = inspect.signature(function).parameters
        return function(**{name: values[name] for name in names if name in values})

    def __repr__(self) -> str:
        return self.picture.alt

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        from gatewood.widgets.jupyter import show  # the website has no ipywidgets

        return show(self)


class Precomputed:
    """A function that needs the full install, such as one that refits a model.

    Its parameters are named after controls. In Jupyter it runs on demand, and is cached. The
    website gets its results for the ``stops`` of each parameter, or else for all of that control's
    values, and offers only those.
    """

    def __init__(self, function: Callable[..., Any], **stops: Sequence[Any]) -> None:
        self.function, self.stops = lru_cache(maxsize=64)(function), stops
        self.signature = inspect.signature(function)

    def __call__(self, *values: Any, **named: Any) -> Any:
        return self.function(*self.signature.bind(*values, **named).args)
