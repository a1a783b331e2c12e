"""The Python side of a chapter's page. It runs in the browser, and ``worker.js`` calls it."""

import json
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from functools import cache
from importlib import import_module
from io import StringIO
from typing import Any
from zipfile import ZipFile

from gatewood.widgets.controls import Hidden, Slider
from gatewood.widgets.explorer import Explorer
from gatewood.widgets.shipping import unpack

TUTOR = "<tutor>"  # its name in a packed widget, beside the names of exercises


def frame(explorer: Explorer) -> dict[str, Any]:
    """All that ``widget.js`` shows of an explorer."""
    controls = {
        name: asdict(control)
        | {"kind": type(control).__name__}
        | ({"places": control.places} if isinstance(control, Slider) else {})
        for name, control in explorer.controls.items()
        if not isinstance(control, Hidden)
    }
    state = {"svg": explorer.picture.svg, "error": explorer.error, "values": explorer.values}
    return state | {"controls": controls, "buttons": list(explorer.buttons)}


def to_json(data: Any) -> str:
    """JSON, in which ranges and NumPy's values are plain lists and numbers."""
    return json.dumps(data, default=lambda x: x.tolist() if hasattr(x, "tolist") else list(x))


class Session:
    """One chapter's tutor and widgets. ``archive`` is the file that ``capture.py`` wrote."""

    def __init__(self, archive: str) -> None:
        self.archive, self.explorers = ZipFile(archive), dict[str, tuple[Explorer, str]]()
        self.tutor = import_module(self.archive.read("tutor").decode()).tutor

    def call(self, method: str, arguments: str, progress: str) -> str:
        """Run a method, with the progress that the page has stored. All but the name is JSON."""
        self.tutor.progress.data = before = json.loads(progress)
        result, after = getattr(self, method)(**json.loads(arguments)), self.tutor.progress.data
        return to_json({"result": result, "progress": None if after == before else after})

    def move(
        self, name: str, values: Mapping[str, Any] = {}, button: str = "", reopen: bool = False
    ) -> dict[str, Any]:
        """Set a widget's controls, or press its button."""
        if reopen:
            self.explorers[name] = self.open(name)
        explorer, note = self.explorers[name]
        if button:
            explorer.press(button)
        elif values != explorer.values:
            explorer.set(**values)
        return frame(explorer) | {"note": note}

    def check(self, name: str, code: str) -> dict[str, Any]:
        verdict = self.tutor.submit(name, code)
        return {"html": verdict.html, "passed": verdict.passed}

    def open(self, name: str) -> tuple[Explorer, str]:
        """The explorer, and the tutor's words on whose functions it runs."""
        with redirect_stdout(StringIO()) as said:
            explorer = unpack(self.archive.read(name), cache(self._find))
        return explorer, said.getvalue().replace("`", "")

    def _find(self, part: str) -> Any:
        """The tutor, the working answer to an exercise, or what the chapter itself defines."""
        if part == TUTOR:
            return self.tutor
        if part in self.tutor.exercises:
            return self.tutor.working(part)
        names = {"__name__": "__main__"}
        for statement in json.loads(self.archive.read("definitions")):
            with suppress(ImportError, NameError):  # it needs the full install
                exec(statement, names)
        return names[part]
