"""Choosing a file of your own, and how to read it."""

from functools import partial
from html import escape
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import anywidget
import ipywidgets
import pandas as pd

from gatewood.checks import check_choice
from gatewood.datasets.reading import readers
from gatewood.datasets.reading.grid import MAX_MEGABYTES, check_size, sheet_names
from gatewood.datasets.reading.results import Doubt, Reading
from gatewood.datasets.reading.sheet import Sheet
from gatewood.plots.canvas import short
from gatewood.plots.text_table import table
from gatewood.widgets.stills import MARK

LAYOUTS = {
    "table": "a table",
    "rows": "a sequence in each row",
    "steps": "a step in each row",
    "series": "one long series",
}
HOLDS = {  # the layouts on offer, and the example
    None: ([*LAYOUTS], "wines.csv"),
    "table": (["table"], "penguins.csv"),
    "sequences": (["rows", "steps"], "voices.csv"),
    "series": (["series"], "co2.csv"),
}
PART = 2_000_000  # bytes in one message of an upload
LOOK = {"style": {"description_width": "64px"}, "layout": {"width": "270px"}}


class Uploader(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("upload.js").read_text("utf-8")
    _css = Path(__file__).with_name("stage.css").read_text("utf-8")


class FilePicker(ipywidgets.VBox):
    """Upload a file or type its path, and see and change how it is read.

    Parameters
    ----------
    holds : "table", "sequences", "series" or None
        What the file holds. With None, the reader chooses among all of them.
    path : str or Path, optional
        The file to begin with. By default, a bundled example.
    model : optional
        A trained model. The file is then read as its training file was.
    **options
        The readers' options, such as ``encoding``.
    """

    def __init__(
        self, holds: str | None = None, path: Any = None, model: Any = None, **options: Any
    ) -> None:
        check_choice("holds", holds, HOLDS)
        self._holds, self._model, self._given = holds, model, options
        self._folder = TemporaryDirectory()  # for uploads; never the reader's own folder
        self._example = readers.EXAMPLES / (
            HOLDS[holds][1] if model is None else "new_penguins.csv"
        )
        self._upload: dict[str, Any] = {}
        self.options: dict[str, Any] = {}  # those that were given or chosen
        self._is_showing = False
        self.uploader, self.view = Uploader(), ipywidgets.HTML()
        self.typed = ipywidgets.Text(
            str(path or ""),
            description="or its path",
            continuous_update=False,
            layout={"width": "660px"},
        )
        labels = {
            "layout": "layout",
            "sheet": "sheet",
            "target": "value" if holds == "series" else "label",
        }
        self.menus = {
            option: ipywidgets.Dropdown(description=label, **LOOK)
            for option, label in (labels | {"id": "id", "time": "time"}).items()
        }
        self.question = ipywidgets.HTML().add_class("gatewood-error")
        self.choices = ipywidgets.Box()
        rows = [
            ipywidgets.Box(row) for row in ([self.uploader, self.typed], [*self.menus.values()])
        ]
        for row in *rows, self.choices:
            row.add_class("gatewood-controls")
        super().__init__([*rows, self.question, self.choices, self.view])
        self.uploader.on_msg(self._receive)
        self.typed.observe(self._take_typed, "value")
        for option, menu in self.menus.items():
            menu.observe(partial(self._menu_moved, option), "value")
        self._take_typed()

    @property
    def path(self) -> Path:
        """The chosen file. While an upload is unfinished or refused, asking for it is an error."""
        if self._upload:
            name, size = self._upload["name"], self._upload["size"]
            check_size(size / 1e6, MAX_MEGABYTES, "MB")
            share = self._path.stat().st_size / max(size, 1)
            raise ValueError(f"{name} is still uploading ({share:.0%}). Wait until it is shown.")
        return self._path

    @property
    def is_table(self) -> bool:
        return self._layout == "table"

    def read(self) -> Reading:
        """The chosen file, read as shown. If it cannot be, this raises the error that is shown."""
        options = dict(self.options)
        if self._model is not None:
            return readers.inspect_like(self._model, self.path, **options)
        options.pop("layout", None)
        if self._layout == "table":
            return readers.inspect_table(self.path, **options)
        if self._layout == "series":
            return readers.inspect_series(self.path, **options)
        return readers.inspect_sequences(self.path, layout=self._layout, **options)

    def set(self, **options: Any) -> None:
        """Change options, as the menus and buttons do. A list is added to the earlier one."""
        if "layout" in options or "sheet" in options:  # the columns' roles must be found anew
            self.options = {
                k: v for k, v in self.options.items() if k not in ("target", "id", "time")
            }
        for option, value in options.items():
            is_list = isinstance(value, list)
            self.options[option] = [*self.options.get(option, []), *value] if is_list else value
        self._show()

    @property
    def _layout(self) -> str | None:
        return self.options.get(
            "layout", None if self._holds == "sequences" else HOLDS[self._holds][0][0]
        )

    def _take(self, path: Path) -> None:
        self._path, self.options = path, dict(self._given)
        self._show()

    def _take_typed(self, _: Any = None) -> None:
        if not self._is_showing:
            typed, self._upload = self.typed.value.strip().strip("\"'"), {}
            self._take(Path(typed).expanduser() if typed else self._example)

    def _receive(self, _: Any, message: dict[str, Any], parts: list[bytes]) -> None:
        """A file's name and size come first. Then each part is asked for in turn."""
        if "name" in message:
            self._upload, self._is_showing, self.typed.value = message, True, ""
            self._path = Path(mkdtemp(dir=self._folder.name), PureWindowsPath(message["name"]).name)
        elif message["ticket"] != self._upload.get("ticket"):
            return
        with self._path.open("ab") as file:
            file.writelines(parts)
            start, size = file.tell(), self._upload["size"]
        if start >= size:
            self._upload = {}
        elif size <= MAX_MEGABYTES * 1e6:
            self.uploader.send({"ticket": message["ticket"], "start": start, "stop": start + PART})
        self._take(self._path)

    def _menu_moved(self, option: str, change: Any) -> None:
        if not self._is_showing:
            self.set(**{option: change.new})

    def _show(self) -> None:
        found, notes, problem = dict(self.options), [], None
        try:
            reading = self.read()
            found, notes = found | vars(reading.how), reading.notes
            found["time"] = next(iter(found["time"]), None)
            found |= {option: found[option] or False for option in ("target", "id", "time")}
            self._summary = (
                f"{len(reading.lines):,} {'values' if self._layout == 'series' else 'examples'}"
            )
        except Exception as error:  # JupyterLab would hide it in its log
            problem, self._summary = error, "not read"
            if self._model is not None and self._path == self._example:
                problem = ValueError(
                    "The example does not suit this model. Upload your new file, or type its path."
                )
        columns, preview = self._first_lines()
        whose = "The example " if self._path == self._example else ""
        self._summary = f"{whose}{self._path.name}: {self._summary}."
        self.view.value = (
            f'<div class="mathjax_ignore jp-RenderedHTMLCommon" style="line-height:1.5">'
            f"<b>{escape(self._summary)}</b> {escape(' '.join(notes))}{preview}</div>"
        )
        message = f'<p role="alert" class="mathjax_ignore" style="line-height:1.5">{escape(str(problem))}</p>'
        self.question.value = message if problem else ""
        self.choices.children = [
            *map(self._button, problem.choices if isinstance(problem, Doubt) else [])
        ]
        self._fill_menus(columns, {"layout": self._layout} | found)

    def _first_lines(self) -> tuple[list[str], str]:
        """The columns' names and a table of the first cells, if the file can be read that far."""
        options = {
            k: v for k, v in self.options.items() if k not in ("layout", "target", "id", "time")
        }
        try:
            sheet = Sheet(self.path, **options)
        except OSError, LookupError, TypeError, ValueError:
            return [], ""
        names = [*sheet.columns]
        cells = {
            name: [short(cell, 18) for cell in sheet.columns[name].cells[:5]]
            for name in names[:7] + names[-2:]
        }
        frame = pd.DataFrame(cells)
        if len(names) > 9:
            frame.insert(7, "…", "…", allow_duplicates=True)
        return names, table(frame)._repr_html_()

    def _fill_menus(self, columns: list[str], values: dict[str, Any]) -> None:
        names: list[tuple[str, Any]] = [(name, name) for name in columns]
        layout, sheets = self._layout, [] if self._upload else sheet_names(self._path)
        offers = {
            "layout": [(LAYOUTS[name], name) for name in HOLDS[self._holds][0]],
            "sheet": [(name, name) for name in sheets],
            "target": names,
            "id": [("(none)", False), *names] * (layout != "series"),
            "time": [("(the file's order)", False), *names]
            * (values["layout"] in ("steps", "series")),
        }
        self._is_showing = True
        for option, menu in self.menus.items():
            own = offers[option] if self._model is None or option == "sheet" else []
            menu.options, value = own, values.get(option)
            menu.index = next(
                (i for i, (_, v) in enumerate(own) if v == value and type(v) is type(value)), None
            )
            menu.layout.display = None if len(own) > 1 else "none"
        self._is_showing = False

    def _button(self, choice: tuple[str, Any]) -> ipywidgets.Button:
        option, value = choice
        button = ipywidgets.Button(description=f"{option}={value!r}", layout={"width": "auto"})
        button.on_click(lambda _: self.set(**{option: value}))
        return button

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still = {"text/html": self.view.value, "text/plain": self._summary}
        return super()._repr_mimebundle_(**options) | still, MARK
