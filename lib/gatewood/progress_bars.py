"""Progress lines for long work. Set ``GATEWOOD_QUIET=1`` to silence them."""

import os
import sys
from collections.abc import Generator, Iterable
from contextvars import ContextVar

from tqdm import tqdm

SECONDS_BEFORE_SHOWING = 2.0
_outer_bar: ContextVar[tqdm | None] = ContextVar("outer_bar", default=None)


def is_quiet() -> bool:
    """Whether the user has asked for no progress lines and no notices."""
    return os.environ.get("GATEWOOD_QUIET", "0") not in ("", "0")


class _NotebookLine:
    """Where a bar is drawn in a notebook. Printed text could not be taken back there; this can."""

    encoding, handle = "utf-8", None

    def write(self, text: str) -> None:
        from IPython.display import DisplayHandle

        line = text.strip()
        shown = {"text/plain": line} if line else {"text/html": ""}
        if self.handle is not None:
            self.handle.update(shown, raw=True)
        elif line:
            self.handle = DisplayHandle()
            self.handle.display(shown, raw=True)


def progress[Item](items: Iterable[Item], label: str, total: int | None = None) -> Generator[Item]:
    """Yield ``items``, with one line of progress once the work has proved to be long.

    A loop inside another reports on the outer loop's line.
    """
    if is_quiet():
        yield from items
    elif (outer := _outer_bar.get()) is not None:
        for done, item in enumerate(items, 1):
            yield item
            outer.set_postfix_str(f"{label} {done}" + (f"/{total}" if total else ""), refresh=False)
            outer.update(0)
    else:
        with tqdm(
            desc=label,
            total=total,
            bar_format="{l_bar}{bar:20}| {n}/{total} [{elapsed}<{remaining}{postfix}]"
            if total
            else "{desc}: {n} done [{elapsed}{postfix}]",
            delay=SECONDS_BEFORE_SHOWING,
            miniters=0,
            leave=False,
            file=_NotebookLine() if "ipykernel" in sys.modules else sys.stdout,
        ) as bar:
            _outer_bar.set(bar)
            try:
                for item in items:
                    yield item
                    bar.update()
            finally:
                _outer_bar.set(None)
