"""The command line."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

lazy from jupyterlab.labapp import main as jupyter_lab

from gatewood.course.copies import last_chapter, update
from gatewood.exercises.tutoring.progress import RECORDS, show_progress
lazy from gatewood.course.refresh import refresh

GENERATORS = {  # command: the module whose write(folder) does it, its extra, and its help
    "slides": ("slides", "teach", "write slides for each chapter, as HTML that needs no network"),
    "nbgrader": ("grading", "teach", "write an nbgrader course from the exercises"),
    "guide": ("guide", None, "write the teacher's guide, as Markdown"),
    "figures": ("figures", None, "draw the course's diagrams, as SVG"),
}


def start(folder: Path, open_lab: bool, lab_options: Sequence[str]) -> None:
    for report in update(folder):
        print(report)
    print(f"The chapters are in {folder.resolve()}")
    if open_lab:
        options = [
            f"--LabApp.default_url=/lab/tree/{last_chapter(folder)}",
            "--FileContentsManager.pre_save_hook=gatewood.widgets.stills.keep_stills",
        ]
        os.chdir(folder)
        jupyter_lab([*options, *lab_options])


def progress(folder: Path) -> None:
    if not (folder / RECORDS).is_dir():
        raise FileNotFoundError(f"{folder} has no record of progress. Run gatewood start on it.")
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # not every pipe takes ✓
    print(f"{show_progress(folder)}\n\nYou are in {last_chapter(folder)}.")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="gatewood", description="The course Gates and Forests.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")

    command = add("start", "copy or update the chapters, keeping your work, and open them")
    command.add_argument("folder", type=Path, help="where your copy of the course lives")
    command.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    command.epilog = "Further options, such as --port=8890, go to JupyterLab."
    command = add("progress", "list the exercises, questions and puzzle goals that you have done")
    command.add_argument("folder", type=Path, help="your copy of the course")
    for name, (_, _, text) in GENERATORS.items():
        add(name, text).add_argument("folder", type=Path, help="a new or empty folder")
    command = add("refresh", "for authors: rerun notebooks in place, and clean them for a commit")
    command.add_argument("notebooks", type=Path, nargs="+", help="notebooks, or folders of them")
    return top


def main(argv: Sequence[str] | None = None) -> None:
    options, others = parser().parse_known_args(argv)
    if others and options.command != "start":
        parser().error(f"unrecognized arguments: {' '.join(others)}")
    try:
        if options.command == "start":
            start(options.folder, not options.copy_only, others)
        elif options.command == "progress":
            progress(options.folder)
        elif options.command == "refresh":
            for given in options.notebooks:
                for path in sorted(given.glob("*.ipynb")) if given.is_dir() else [given]:
                    refresh(path)
                    print(f"Refreshed {path}")
        else:
            generate(options.command, options.folder)
    except OSError as error:
        sys.exit(f"gatewood: {error}")


def generate(command: str, folder: Path) -> None:
    name, extra, _ = GENERATORS[command]
    try:
        module = import_module(f"gatewood.course.{name}")
    except ModuleNotFoundError as error:
        sys.exit(
            f"gatewood {command} needs {error.name}, from the optional extra {extra!r}. "
            f'In the course\'s repository, run: pip install ".[{extra}]"'
        )
    if folder.exists() and any(folder.iterdir()):  # generated files could overwrite someone's work
        raise FileExistsError(f"{folder} is not empty. Name a new folder, or remove this one.")
    folder.mkdir(parents=True, exist_ok=True)
    module.write(folder)
    print(f"Wrote {folder.resolve()}")
