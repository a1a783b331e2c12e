"""A reader's folder: fresh, upgraded, and reopened."""

import shutil
import subprocess
import sys
from pathlib import Path

import lab
import nbformat
import pytest
from gatewood.course import copies
from gatewood.course.chapters import FOLDER, Chapter
from gatewood.course.cli import main
from nbformat.v4 import new_code_cell, new_markdown_cell

CHAPTER = Chapter.all()[2]
NAME = CHAPTER.path.name
RELEASED = (
    Path(__file__).parent / "released"
)  # chapter 02 as each release had it, less its pictures


def start(folder):
    main(["start", str(folder), "--copy-only"])


def read(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return notebook


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_fresh_chapter_has_every_cell_and_does_not_look_run(tmp_path):
    start(tmp_path)
    assert len(contents(tmp_path)) == len(Chapter.all()) + 1
    cells = read(tmp_path / NAME).cells
    assert [cell.source for cell in cells] == [cell.source for cell in CHAPTER.notebook.cells]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


def test_start_adds_what_is_missing_and_touches_nothing_else(tmp_path, capsys):
    start(tmp_path)
    first, second, third, *_ = sorted(tmp_path.glob("*.ipynb"))
    first.write_text("my work")
    (notebook := read(third)).cells[1:] = [new_code_cell("mine = 1")]
    nbformat.write(notebook, third)
    before = contents(tmp_path)
    second.unlink()
    start(tmp_path)
    assert contents(tmp_path) == before
    assert f"Left {first.name} alone" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="originals"):
        start(FOLDER)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_untouched_chapter_of_an_earlier_release_becomes_a_fresh_one(release, tmp_path):
    shutil.copyfile(RELEASED / release / "02_the_gates.json", tmp_path / NAME)
    start(tmp_path)
    assert read(tmp_path / NAME) == copies.fresh(CHAPTER.path)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_an_upgrade_carries_answers_over_and_loses_nothing(release, tmp_path, capsys):
    old = read(RELEASED / release / "02_the_gates.json")
    stub = next(cell for cell in old.cells if cell.source.startswith("def gru_step"))
    stub.source = "def gru_step(x, h, p):\n    return twice(h)  # so far"
    old.cells[3].source += "\nprint('```', 'changed')"
    note = new_markdown_cell(
        "我的笔记 ![](attachment:a.png)", attachments={"a.png": {"image/png": "AA=="}}
    )
    helpers = [new_code_cell("TWO = 2"), new_code_cell("def twice(h):\n    return TWO * h")]
    no_number = new_code_cell("def new_state(half written", metadata={"tags": ["exercise"]})
    old.cells[5:5] = [note, *helpers, no_number]
    nbformat.write(old, tmp_path / NAME)
    saved = (tmp_path / NAME).read_bytes()
    (tmp_path / "earlier").mkdir()
    (tmp_path / "earlier" / NAME).write_text("older still")

    start(tmp_path)
    assert f"Updated {NAME}, with your gru_step." in capsys.readouterr().out
    assert set(contents(tmp_path / "earlier").values()) == {saved, b"older still"}
    new = read(tmp_path / NAME).cells
    for cell in stub, old.cells[3], *old.cells[5:9]:
        assert sum(cell.source in other.source for other in new) == 1
    assert any(cell.get("attachments") == note.attachments for cell in new)
    place, names = [cell.id for cell in new].index(CHAPTER.stubs["gru_step"].id), {}
    exec("\n".join(cell.source for cell in new[place - 2 : place + 1]), names)
    assert names["gru_step"](0, 4, {}) == 8
    assert copies.last_chapter(tmp_path) == NAME

    before = contents(tmp_path)
    start(tmp_path)
    assert contents(tmp_path) == before


def test_a_later_revision_keeps_every_kind_of_answer(tmp_path):
    start(tmp_path)
    notebook, exercises = read(tmp_path / NAME), CHAPTER.tutor.exercises
    answers = {stub.id: exercises[name].source + "# mine" for name, stub in CHAPTER.stubs.items()}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    wanted = [cell.source for cell in notebook.cells]
    notebook.cells.append(dropped := new_markdown_cell("A paragraph that the revision drops."))
    notebook.metadata.original_cells += f" {copies.fingerprint(dropped)}"
    nbformat.write(notebook, tmp_path / NAME)
    start(tmp_path)
    assert [cell.source for cell in read(tmp_path / NAME).cells] == wanted


def test_progress_outlives_the_kernel(tmp_path):
    def python(*words):
        return subprocess.check_output([sys.executable, *words], cwd=tmp_path, text=True)

    with pytest.raises(SystemExit, match="no record"):
        main(["progress", str(tmp_path)])
    start(tmp_path)
    assert copies.last_chapter(tmp_path) == "00_start_here.ipynb"
    opening = "from gatewood.exercises.gates import tutor as t\n"
    work = """t.submit("gru_step", t.exercises["gru_step"].source)
t.answer(0, t.questions[0].right), t.answer(1, t.questions[1].right - 1), t.reach("Latch")"""
    python("-c", opening + work)
    assert "Running your" in python("-c", opening + "t.working('gru_step')")
    report, tutor = python("-m", "gatewood", "progress", "."), CHAPTER.tutor
    row = f"{CHAPTER.title} 1 of {len(tutor.exercises)} 1 of {len(tutor.questions)} 1 of 4"
    assert row in " ".join(report.split())
    assert f"You are in {NAME}" in report


@pytest.mark.browser
def test_a_reader_comes_back_to_their_chapter_their_quiz_and_their_pictures(tmp_path):
    start(tmp_path)
    notebook, question = read(tmp_path / NAME), CHAPTER.tutor.questions[0]
    setup = next(cell for cell in notebook.cells if cell.cell_type == "code")
    notebook.cells = [
        setup,
        new_code_cell("tutor.quiz()"),
        new_code_cell("widgets.cell_explorer()"),
    ]
    nbformat.write(notebook, tmp_path / NAME)
    opened = f"{lab.NOTEBOOK} details[open]"
    with lab.course(tmp_path) as page:
        lab.run_all(page)
        page.locator(f"[data-question='0'][data-choice='{question.right}'] > summary").click()
        lab.settle(page)
        page.wait_for_function("document.activeElement.tagName == 'SUMMARY'")
        page.evaluate("async () => { await jupyterapp.commands.execute('docmanager:save'); }")
    with lab.course(tmp_path) as page:
        page.locator(f"{lab.NOTEBOOK} .jp-OutputArea img").wait_for()
        assert "Correct." in page.locator(opened).inner_text()
        assert "model not found" not in page.inner_text("body")
        lab.run_all(page)
        assert "Correct." in page.locator(opened).inner_text()
