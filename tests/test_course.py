"""The command line, and all that it generates."""

import ast
import csv
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest.mock import patch

import lab
import nbformat
import pytest
from gatewood.course.chapters import Chapter
from gatewood.course.cli import GENERATORS, main
from gatewood.exercises.tutoring.progress import Progress

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("command", GENERATORS)
def test_generators_refuse_a_folder_that_is_in_use(command, tmp_path):
    (tmp_path / "mine.txt").touch()
    with pytest.raises(SystemExit, match="not empty"):
        main([command, str(tmp_path)])


def test_the_committed_figures_are_current(tmp_path):
    main(["figures", str(tmp_path)])
    drawn, kept = (
        {p.name: p.read_text("utf-8") for p in f.glob("*.svg")}
        for f in (tmp_path, ROOT / "figures")
    )
    assert len(drawn) == 7
    assert drawn == kept


def test_refresh_leaves_a_still_picture_and_no_widget_state(tmp_path):
    cell = nbformat.v4.new_code_cell("from gatewood import widgets\nwidgets.cell_costs()")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "a.ipynb")
    main(["refresh", str(tmp_path)])
    notebook = nbformat.read(tmp_path / "a.ipynb", 4)
    assert set(notebook.cells[0].outputs[0].data) == {"image/png", "text/plain"}
    assert "widgets" not in notebook.metadata


def test_the_guide_covers_every_chapter(tmp_path):
    main(["guide", str(tmp_path)])
    assert (tmp_path / "guide.md").read_text("utf-8").count("**Demonstration.**") == len(
        Chapter.all()
    )


def test_nbgrader_from_generating_to_exported_grades(tmp_path):
    def nbgrader(*words):
        subprocess.run([sys.executable, "-m", "nbgrader", *words], cwd=tmp_path, check=True)

    main(["nbgrader", str(tmp_path)])
    chapter = Chapter.all()[2]
    name, exercises = chapter.path.stem, chapter.tutor.exercises
    nbgrader("generate_assignment", name)
    solved = {"all": len(exercises), "some": 2, "none": 0}
    for student, n_solved in solved.items():
        folder = tmp_path / "submitted" / student / name
        shutil.copytree(tmp_path / "release" / name, folder)
        paper = nbformat.read(folder / "exercises.ipynb", 4)
        answers = [c for c in paper.cells if c.metadata.get("nbgrader", {}).get("solution")]
        for cell, exercise in list(zip(answers, exercises.values(), strict=True))[:n_solved]:
            warning = '"""\n    __import__("warnings").warn("Right, but noisy.")\n'
            cell.source = exercise.source.replace('"""\n', warning, 1)
        nbformat.write(paper, folder / "exercises.ipynb")
    nbgrader("autograde", name)
    nbgrader("export")
    with (tmp_path / "grades.csv").open() as file:
        assert {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)} == solved
    right, blank = (
        (tmp_path / "autograded" / student / name / "exercises.ipynb").read_text("utf-8")
        for student in ("all", "none")
    )
    assert right.count("<b>Correct.</b>") == len(exercises)
    assert "Hint 1" in blank
    assert ">Solution<" not in blank


def test_every_sheet_gives_its_solutions_full_marks(tmp_path, capsys):
    main(["nbgrader", str(tmp_path)])
    for chapter in Chapter.all():
        sheet = nbformat.read(tmp_path / "source" / chapter.path.stem / "exercises.ipynb", 4)
        tutor = chapter.tutor
        with patch.multiple(tutor, shows_solutions=True, progress=Progress(tutor.name, None)):
            exec("\n".join(cell.source for cell in sheet.cells if cell.cell_type == "code"), {})
        assert capsys.readouterr().out.count("Correct.") == len(tutor.exercises)


@pytest.mark.browser
def test_no_slide_overflows(tmp_path):
    main(["slides", str(tmp_path)])
    with lab.browser_page() as page:
        for chapter in Chapter.all():
            page.goto((tmp_path / f"{chapter.path.stem}.html").as_uri())
            overflowing = page.evaluate(
                """[...document.querySelectorAll("section > div")]
                .filter((d) => d.scrollHeight > d.clientHeight + 1 || d.scrollWidth > d.clientWidth + 1)
                .map((d) => d.innerText)"""
            )
            assert overflowing == []
            assert page.locator("img").count() > 0
            assert "\\" not in page.inner_text("body")


def test_imports_run_one_way():
    layers = "arrays checks drafts progress_bars threads, recurrent, cell_tools, forest, compiled, "
    layers += "datasets estimators, storage, plots, widgets, exercises, course"
    height = {name: i for i, layer in enumerate(layers.split(",")) for name in layer.split()}
    for package in height:
        for path in (ROOT / "lib" / "gatewood" / package).rglob("*.py"):
            for node in ast.parse(path.read_text("utf-8")).body:
                if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("gatewood."):
                    assert height[node.module.split(".")[1]] <= height[package], path


def test_the_wheel_will_hold_every_file():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    patterns = ["*.py", *settings["package-data"]["*"]]
    for path in (ROOT / "lib").glob("gatewood/**/[!.]*.*"):
        if "__pycache__" not in path.parts:
            assert ".".join(path.relative_to(ROOT / "lib").parent.parts) in settings["packages"]
            assert any(map(path.match, patterns)), path
