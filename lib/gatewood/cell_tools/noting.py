"""Finding out which NumPy operations a step makes, by calling it with stand-ins for its arrays."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

import numpy as np


def _noted(function: Callable) -> tuple[Callable, Callable]:
    """An operator for a stand-in on its left, and the same for one on its right."""
    return lambda a, b: a.note(function, a, b), lambda b, a: b.note(function, a, b)


class Later:
    """Stands for an array. One that is ``in_loop`` must be computed anew in each step."""

    def __init__(self, notes: list, in_loop: bool) -> None:
        self.notes, self.in_loop = notes, in_loop

    def note(self, function: Callable, *operands: Any) -> Later:
        result = Later(self.notes, any(isinstance(a, Later) and a.in_loop for a in operands))
        if function is np.matmul and result.in_loop:
            function = np.ndarray.dot  # the same for two matrices, and it starts sooner
        self.notes.append((function, operands, result))
        return result

    __add__, __radd__ = _noted(np.add)
    __sub__, __rsub__ = _noted(np.subtract)
    __mul__, __rmul__ = _noted(np.multiply)
    __matmul__ = _noted(np.matmul)[0]
    T = property(lambda self: self.note(attrgetter("T"), self))

    def __pow__(self, power: int) -> Later:
        return self if power == 1 else self * self ** (power - 1)

    def __array_ufunc__(self, function: np.ufunc, method: str, *operands: Any) -> Later:
        return self.note(function, *operands)


def sharing_places(notes: list, kept: Iterable[Later]) -> tuple[list, list]:
    """The notes for before the loop, and those for inside it.

    Values that are not needed at the same time get the same stand-in, and so will share memory.
    """
    results, place = {result for *_, result in notes}, {value: value for value in kept}
    parts = []
    for in_loop in True, False:
        part, spare = list[tuple](), list[Later]()
        # From the end: until the call that makes a value, its place is spare.
        for function, operands, result in (n for n in notes[::-1] if n[2].in_loop == in_loop):
            for a in operands:
                if a in results and a not in place:
                    place[a] = spare.pop() if spare and a.in_loop == in_loop else a
            part.insert(0, (function, [place.get(a, a) for a in operands], place[result]))
            spare += [] if result in kept else [place[result]]
        parts.append(part)
    return parts[1], parts[0]
