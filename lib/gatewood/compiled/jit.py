"""How the tree kernels are compiled, and how their work is shared among the cores."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import ThreadingBackend, get_active_backend
from numba.core import event

from gatewood.progress_bars import is_quiet, progress

# Kernels allocate nothing, so they can do without reference counts (_nrt), which cost more than
# the work in a small node. Numba refreshes a cached kernel only when its own file changes:
# kernels that call each other belong in one file.
_SHARED: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
kernel = numba.njit(cache=True, nogil=True, **_SHARED)
_INSIDE: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}
helper = numba.njit(**_SHARED, **_INSIDE)

# Work is counted in steps of a few nanoseconds, such as one row passing one node.
STEPS_WORTH_SHARING = 5e5
STEPS_PER_TASK = 3e7  # short enough for an interrupt to take effect promptly


def run(
    function: Callable[..., Any],
    tasks: Sequence[tuple[Any, ...]],
    steps: float,
    n_jobs: int | None,
    label: str,
) -> Generator[Any]:
    """Yield ``function(*task)`` for each task, in order, on joblib's active backend.

    ``steps`` estimates the whole job: a very small one stays in this thread.
    """
    if steps < STEPS_WORTH_SHARING:
        yield from (function(*task) for task in tasks)
        return
    backend, _ = get_active_backend(prefer="threads")
    n_workers = min(len(tasks), effective_n_jobs(n_jobs))
    if n_workers <= 1:
        yield from progress((function(*task) for task in tasks), label, len(tasks))
    elif isinstance(backend, ThreadingBackend):
        # joblib looks for its threads' results only every 10 ms, longer than a small forest takes.
        threads = ThreadPoolExecutor(n_workers)
        try:
            yield from progress(threads.map(function, *zip(*tasks, strict=True)), label, len(tasks))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
    else:
        parallel = Parallel(n_jobs, return_as="generator")
        yield from progress(parallel(delayed(function)(*task) for task in tasks), label, len(tasks))


class _CompileNotice(event.Listener):
    """Explains the pause before the first tree, which happens only while the cache is cold."""

    def on_start(self, event: event.Event) -> None:
        if event.data["dispatcher"].__name__ == "grow_tree" and not is_quiet():
            print("Compiling the tree grower: a few seconds, on first use only.", flush=True)

    def on_end(self, event: event.Event) -> None:
        """Nothing is left to say."""


event.register("numba:compile", _CompileNotice())
