"""Controls, described once. Jupyter shows them as ipywidgets, and the website as HTML inputs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any


class Control:
    """What every control has. ``value`` is where it starts."""

    value: Any

    def accept(self, value: Any) -> Any:
        """The nearest value that this control can hold."""
        return value

    def choices(self) -> Sequence[Any]:
        """Every value that it can hold."""
        raise ValueError(f"The values of a {type(self).__name__} control cannot be listed.")

    def only(self, values: Sequence[Any]) -> Control:
        """The same control, limited to these values."""
        return self


@dataclass(frozen=True)
class Slider(Control):
    """A slider of whole numbers, or of fractions if ``step`` is a float."""

    label: str
    value: float
    low: float
    high: float
    step: float = 1

    @property
    def places(self) -> int:
        """The decimal places that tell its values apart."""
        return next(n for n in range(300) if math.isclose(round(self.step, n), self.step))

    def accept(self, value: float) -> float:
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        if isinstance(self.step, int):
            return int(self.low + steps * self.step)
        return round(float(self.low + steps * self.step), self.places + 3) + 0.0

    def choices(self) -> list[float]:
        n_steps = round((self.high - self.low) / self.step)
        return [self.accept(self.low + i * self.step) for i in range(n_steps + 1)]

    def only(self, values: Sequence[float]) -> Control:
        return Stops(self.label, self.value, self.choices()).only(values)


@dataclass(frozen=True)
class Stops(Control):
    """A slider with a few unevenly spaced stops."""

    label: str
    value: float
    values: Sequence[float]

    def accept(self, value: float) -> float:
        return min(self.values, key=lambda stop: abs(stop - value))

    def choices(self) -> Sequence[float]:
        return self.values

    def only(self, values: Sequence[float]) -> Control:
        return replace(self, values=[stop for stop in self.values if stop in values])


@dataclass(frozen=True)
class Menu(Control):
    """One of a few named options. It starts at the first, unless ``value`` is given."""

    label: str
    options: Sequence[str]
    value: Any = None
    wide: bool = False

    def accept(self, value: Any) -> str:
        return value if value in self.options else self.options[0]

    def choices(self) -> Sequence[str]:
        return self.options

    def only(self, values: Sequence[str]) -> Control:
        return replace(self, options=[option for option in self.options if option in values])


@dataclass(frozen=True)
class Toggle(Control):
    """A tick box."""

    label: str
    value: bool = False

    def choices(self) -> Sequence[bool]:
        return False, True


@dataclass(frozen=True)
class Text(Control):
    """A box to type in."""

    label: str
    value: str = ""
    lines: int = 1


@dataclass(frozen=True)
class Hidden(Control):
    """A value that the pointer or a button sets. Moving the control ``reset_by`` restores it."""

    value: Any = None
    reset_by: str | None = None
