"""A reader's copy of the course: making it, bringing it up to date, and finding their place."""

import json
import os
import re
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell

from gatewood.course.chapters import FOLDER, Chapter, tags
from gatewood.drafts import draft_of
from gatewood.exercises.tutoring.claims import names_in
from gatewood.exercises.tutoring.progress import RECORDS, Progress

EARLIER = "earlier"  # the folder that keeps each notebook as it was before an update
# A copy lists its cells' fingerprints in its metadata. Those of 0.1.0 and 0.2.0 are in this file.
RELEASED = Path(__file__).with_name("released_cells.json")


def fingerprint(cell: Any) -> str:
    return sha256(cell.source.strip().encode(errors="replace")).hexdigest()[:8]


def fresh(source: Path) -> Any:
    """One of the course's notebooks, as it looks before it is run."""
    notebook = nbformat.read(source, as_version=4)
    notebook.metadata.original_cells = " ".join(map(fingerprint, notebook.cells))
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def update(folder: Path) -> Iterator[str]:
    """Add the notebooks that the folder lacks, and renew outdated ones. Yields what to report."""
    if folder.resolve() == FOLDER.resolve():
        raise FileExistsError(f"{folder} holds the course's originals. Name a folder of your own.")
    (folder / RECORDS).mkdir(parents=True, exist_ok=True)
    chapters = {chapter.path: chapter for chapter in Chapter.all()}
    for source in sorted(FOLDER.glob("*.ipynb")):
        copy, new = folder / source.name, fresh(source)
        if not os.path.lexists(copy):
            _write(new, copy, replace=False)
        elif copy.is_symlink() or (old := _read(copy)) is None:
            yield f"Left {copy.name} alone: it is a link, or no notebook. For a fresh copy, rename it."
        elif old.metadata.get("original_cells") != new.metadata.original_cells:
            stubs = chapters[source].stubs if source in chapters else {}
            kept, times = _keep(copy), copy.stat()
            answers = carry_over(old, new, {name: stub.id for name, stub in stubs.items()}, kept)
            _write(new, copy, replace=True)
            os.utime(copy, (times.st_atime, times.st_mtime))  # for `last_chapter`
            carried = f", with your {', '.join(answers)}" if answers else ""
            yield f"Updated {copy.name}{carried}. Your old copy is {kept.relative_to(folder)}."


def carry_over(old: Any, new: Any, stubs: dict[str, str], kept: Path) -> list[str]:
    """Put all that the reader wrote in ``old`` into ``new``. Returns the exercises so answered.

    ``stubs`` has the id of each exercise's cell in ``new``. None of the reader's code is run.
    """
    released = json.loads(RELEASED.read_text("utf-8"))["cells"]
    original = set(old.metadata.get("original_cells", released).split())
    ours = original | set(new.metadata.original_cells.split())
    theirs = [cell for cell in old.cells if cell.source.strip() and fingerprint(cell) not in ours]
    answered = []
    for name, stub_id in stubs.items():
        place, stub = next((i, cell) for i, cell in enumerate(new.cells) if cell.id == stub_id)
        answers = [cell for cell in theirs if _answers(cell, stub, name)]
        if not answers:
            continue
        theirs.remove(answer := answers[-1])
        notice = ""
        if fingerprint(stub) not in original:
            notice = "# This exercise has changed, so your answer may need to. It now starts as:\n"
            notice += (
                "".join(f"# {line}".rstrip() + "\n" for line in stub.source.splitlines()) + "\n"
            )
        stub.source = notice + answer.source
        new.cells[place:place] = _take_helpers(answer, theirs, set(stubs))
        answered.append(name)
    if theirs:
        new.cells.append(
            new_markdown_cell(
                "## From your earlier copy\n\nYou wrote or changed these cells before the chapter was "
                "revised. The code is shown as text, because it may use names that have gone. "
                f"[Your earlier copy]({EARLIER}/{kept.name}) has it all in place, with its outputs."
            )
        )
        new.cells += map(_as_text, theirs)
    return answered


def last_chapter(folder: Path) -> str:
    """The chapter that the reader last saved or answered in, or else the first."""
    chapters, touched = Chapter.all(), []
    for chapter in chapters:
        copy, record = folder / chapter.path.name, Progress(chapter.tutor.name, folder).path
        if (notebook := _read(copy)) and notebook.cells != fresh(chapter.path).cells:
            touched.append((copy.stat().st_mtime, copy.name))
        if record and record.exists():
            touched.append((record.stat().st_mtime, copy.name))
    return max(touched, default=(0, chapters[0].path.name))[1]


def _answers(cell: Any, stub: Any, name: str) -> bool:
    """Whether it defines the name as the stub does. An unfinished answer need not be valid Python."""
    function, number = (re.compile(s, re.M) for s in (rf"^(def|class) +{name}\b", rf"^{name} *="))
    if function.search(stub.source):
        return cell.cell_type == "code" and bool(function.search(cell.source))
    return "exercise" in tags(cell) and bool(number.search(cell.source))


def _take_helpers(answer: Any, theirs: list[Any], exercises: set[str]) -> list[Any]:
    """Take out the reader's other cells that the answer needs, in an order in which they run."""
    helpers, needed = [], names_in(answer.source).read - exercises
    for cell in [cell for cell in theirs if cell.cell_type == "code"]:
        assigned = names_in(cell.source).assigned
        if cell in theirs and assigned & needed and not assigned & exercises:
            theirs.remove(cell)
            helpers += [*_take_helpers(cell, theirs, exercises), new_code_cell(cell.source)]
    return helpers


def _as_text(cell: Any) -> Any:
    if cell.cell_type == "markdown":
        pictures = {"attachments": cell.attachments} if "attachments" in cell else {}
        return new_markdown_cell(cell.source, **pictures)
    fence = max(["``", *re.findall("`+", cell.source)], key=len) + "`"
    return new_markdown_cell(f"{fence}python\n{cell.source}\n{fence}")


def _keep(copy: Path) -> Path:
    """Copy a notebook byte for byte, under a name that is free."""
    (folder := copy.parent / EARLIER).mkdir(exist_ok=True)
    paths = (folder / (f"{copy.stem}-{n}.ipynb" if n > 1 else copy.name) for n in count(1))
    kept = next(path for path in paths if not os.path.lexists(path))
    with draft_of(kept, replace=False) as draft:
        draft.write_bytes(copy.read_bytes())
    return kept


def _read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except OSError, ValueError, AttributeError, nbformat.ValidationError:
        return None


def _write(notebook: Any, path: Path, replace: bool) -> None:
    with draft_of(path, replace=replace) as draft:
        nbformat.write(notebook, draft)
