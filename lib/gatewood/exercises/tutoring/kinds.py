"""The three kinds of exercise: build it, find the bug, and work it by hand."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, wraps
from typing import Any, NamedTuple

import numpy as np

from gatewood.exercises.tutoring.comparing import brief, difference, has_types_of, like, parts, size
from gatewood.exercises.tutoring.running import Endless, describe_error, run
from gatewood.exercises.tutoring.source import (
    Edit,
    as_typed,
    define,
    edited,
    transpositions,
    without_bodies,
)

Function = Callable[..., Any]
N_TRIALS = 60


def sizes(random: np.random.Generator, count: int, low: int = 1, high: int = 5) -> list[int]:
    """This many whole numbers from ``low`` to ``high``, for the shapes of one trial."""
    return random.integers(low, high + 1, count).tolist()


class Fault(NamedTuple):
    """What is wrong, and the arguments that show it."""

    reason: str
    case: str = ""


class Outcome(NamedTuple):
    """A call's result or error, and its arguments as the call left them."""

    result: Any
    arguments: tuple[Any, ...]


@dataclass(eq=False)
class Exercise:
    """A function to write.

    Parameters
    ----------
    solution : function or class
    make_arguments : callable
        Takes a random generator, and returns the arguments of one trial.
    hints : list of str
    mistakes : dict
        Maps what the tutor says to the mistake that it describes: a wrong function, or an edit
        ``(old, new, ...)`` of the solution's source. One wrong ``.T`` is recognised anyway.
    name : str, optional
        What the reader calls the function, if that is not the solution's name.
    tolerance : float
        The relative error that is allowed. Whole numbers must be exact.
    observe : callable, optional
        ``observe(function, *arguments)`` is compared in place of the function's result.
    """

    solution: Function
    make_arguments: Callable[[np.random.Generator], tuple[Any, ...]]
    hints: Sequence[str]
    mistakes: Mapping[str, Any]
    _: KW_ONLY
    name: str = ""
    tolerance: float = 1e-4
    observe: Function | None = None

    praise = f"It gives the right answer in all {N_TRIALS} trials."

    def __post_init__(self) -> None:
        self.name = self.name or self.solution.__name__

    @cached_property
    def source(self) -> str:
        """The solution as a reader would type it."""
        return as_typed(self.solution, self.name)

    @property
    def stub(self) -> str:
        """What the reader starts from."""
        return without_bodies(self.source)

    @cached_property
    def trials(self) -> list[tuple[Any, ...]]:
        """The same arguments at every check, the smallest first."""
        random = np.random.default_rng(0)
        return sorted((tuple(self.make_arguments(random)) for _ in range(N_TRIALS)), key=size)

    @property
    def names(self) -> dict[str, Any]:
        """The global names that the solution can use."""
        return vars(inspect.getmodule(self.solution))

    def mistaken(self, mistake: Function | Edit) -> Function:
        if callable(mistake):
            return mistake
        return define(edited(self.source, mistake), self.name, self.names)

    def passes(self, attempt: Function) -> bool:
        """Whether the attempt does as the solution does. It stops at the first failure."""
        return not any(map(self._difference, self._outcomes(attempt), self._wanted, strict=False))

    def fault(self, attempt: Function) -> Fault | None:
        """What is wrong with the attempt, or None if it is right."""
        found = list(self._outcomes(attempt))
        differences = list(map(self._difference, found, self._wanted, strict=False))
        if not any(differences):
            return self._fault_in_types(found)
        is_empty = all(result is None or result is ... for result, _ in found)
        if is_empty and any(result is not None for result, _ in self._wanted):
            return Fault("The function returns nothing. Write your code, and `return` the result.")
        i, reason = next((i, reason) for i, reason in enumerate(differences) if reason)
        has_raised = isinstance(found[i].result, BaseException)
        if has_raised:
            reason = describe_error(found[i].result)
        for message, mistake in {**self.mistakes, **transpositions(self.source)}.items():
            theirs = self._outcomes(self.mistaken(mistake))
            if not any(map(self._difference, found, theirs, strict=False)):
                return Fault(f"{reason} {message}" if has_raised else message)
        return Fault(f"{reason} This is the smallest trial that fails:", self._case(i))

    def usable(self, attempt: Function) -> Function:
        """A right attempt, made to return the solution's types if it does not."""
        if self._are_usable([result for result, _ in self._outcomes(attempt)]):
            return attempt

        @wraps(attempt)
        def converted(*arguments: Any, **options: Any) -> Any:
            return like(attempt(*arguments, **options), self._wanted[-1].result)

        return converted

    @cached_property
    def _wanted(self) -> list[Outcome]:
        wanted = list(self._outcomes(self.solution))
        for result, _ in wanted:
            if isinstance(result, BaseException):
                raise RuntimeError(f"The solution of {self.name} fails a trial.") from result
        return wanted

    def _outcomes(self, function: Function) -> Iterator[Outcome]:
        call = (self.observe, function) if self.observe else (function,)
        for arguments in map(deepcopy, self.trials):
            yield Outcome(result := run(*call, *arguments), arguments)
            if isinstance(result, Endless):
                return

    @cached_property
    def _argument_names(self) -> list[str]:
        """The names of a trial's arguments."""
        names = list(inspect.signature(self.observe or self.solution).parameters)
        names = names[1:] if self.observe else names
        n_given = max(map(len, self.trials))
        return names if len(names) >= n_given else [f"argument_{i + 1}" for i in range(n_given)]

    def _difference(self, found: Outcome, wanted: Outcome) -> str | None:
        if reason := difference(found.result, wanted.result, self.tolerance):
            return reason
        for name, ours, theirs in zip(
            self._argument_names, found.arguments, wanted.arguments, strict=False
        ):
            if reason := difference(ours, theirs, self.tolerance, name):
                return (
                    f"The result is right, but `{name}` is not as it should be after the call. "
                    f"{reason} Whoever calls your function sees any change to an argument, "
                    "such as `+=` or `[...] =`. To leave it as it is, work on a copy."
                )
        return None

    def _are_usable(self, results: list[Any]) -> bool:
        wanted = [result for result, _ in self._wanted]
        return bool(self.observe) or all(map(has_types_of, results, wanted, strict=False))

    def _fault_in_types(self, found: list[Outcome]) -> Fault | None:
        """Right values are refused only if they cannot be converted for the chapter's later cells."""
        results, example = [result for result, _ in found], self._wanted[-1].result
        if self._are_usable(results):
            return None
        converted = [run(like, result, example) for result in results]
        pairs = zip(converted, self._wanted, strict=True)
        is_changed = any(difference(ours, theirs.result, self.tolerance) for ours, theirs in pairs)
        if not is_changed and self._are_usable(converted):
            return None
        i = next(i for i, r in enumerate(results) if not has_types_of(r, self._wanted[i].result))
        reason = "The values are right, but later cells need the same types as the answer."
        return Fault(reason, f"yours:  {results[i]!r}\nanswer: {self._wanted[i].result!r}")

    def _case(self, i: int) -> str:
        lines = []
        for name, value in zip(self._argument_names, self.trials[i], strict=False):
            each = parts(value) if isinstance(value, Mapping) else None
            lines += [f"{name}{key} = {brief(part)}" for key, part in (each or {"": value}).items()]
        return "\n".join(lines)


@dataclass(eq=False, kw_only=True)
class BugHunt(Exercise):
    """A function to mend. ``bug`` is the edit ``(old, new, ...)`` that breaks the solution."""

    bug: Edit

    @property
    def stub(self) -> str:
        return edited(self.source, self.bug).rstrip()

    def fault(self, attempt: Function) -> Fault | None:
        fault = super().fault(attempt)
        if fault and fault.case:
            buggy = self._outcomes(self.mistaken(self.bug))
            if not any(map(self._difference, self._outcomes(attempt), buggy, strict=False)):
                return Fault(f"The bug is still there. {fault.reason}", fault.case)
        return fault


@dataclass(eq=False)
class ByHand:
    """A number, several numbers or a word, to work out on paper.

    ``mistakes`` maps what the tutor says to a wrong answer, ``working`` shows the way to the right
    one, and ``within`` is the error that rounding may cause.
    """

    name: str
    solution: Any
    hints: Sequence[str]
    mistakes: Mapping[str, Any]
    working: str
    within: float = 0.005

    @property
    def praise(self) -> str:
        return self.working

    @property
    def source(self) -> str:
        return f"{self.name} = {brief(self.solution, 8)}\n"

    @property
    def stub(self) -> str:
        return f"{self.name} = ..."

    def fault(self, attempt: Any) -> Fault | None:
        if attempt is ... or attempt is None:
            return Fault("Work it out on paper, and type your answer in place of the `...`.")
        if self._is_near(attempt, self.solution):
            return None
        for message, mistake in self.mistakes.items():
            if self._is_near(attempt, mistake):
                return Fault(message)
        if isinstance(self.solution, str):
            return Fault(f"It is not `{brief(attempt)}`. The answer is a word, in quotation marks.")
        if self._is_near(attempt, self.solution, slack=5):
            return Fault("That is close. Keep more decimal places while you work.")
        if not self._is_near(attempt, self.solution, slack=np.inf):
            count = np.size(self.solution)
            form = f"{count} numbers, with commas between them" if count > 1 else "one number"
            return Fault(
                f"The answer is {form}. Write a number like `0.5` or `1200`, with no comma in it."
            )
        return Fault(f"It is not `{brief(attempt, 8)}`.")

    def _is_near(self, attempt: Any, value: Any, slack: float = 1) -> bool:
        if isinstance(value, str):
            return isinstance(attempt, str) and attempt.strip().casefold() == value.casefold()
        try:
            a, b = np.squeeze(np.asarray(attempt, float)), np.squeeze(value)
        except TypeError, ValueError:
            return False
        return a.shape == b.shape and bool(np.all(abs(a - b) <= slack * (self.within + 1e-12)))
