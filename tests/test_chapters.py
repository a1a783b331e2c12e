"""What nbval cannot see in the committed notebooks."""

import ast
import re
from collections import Counter, defaultdict
from functools import wraps
from inspect import isfunction, signature
from itertools import combinations, pairwise

import numpy as np
import pytest
from gatewood.course.chapters import FOLDER, Chapter, tags
from gatewood.exercises import BugHunt, ByHand
from gatewood.exercises.tutoring.claims import names_in
from gatewood.exercises.tutoring.comparing import parts
from gatewood.exercises.tutoring.progress import Progress
from other_answers import answers

CHAPTERS = Chapter.all()
pytestmark = pytest.mark.parametrize(
    "chapter", CHAPTERS, ids=lambda chapter: f"{chapter.path.stem[:2]}-{chapter.tutor.name}"
)


def code_cells(chapter):
    return [cell for cell in chapter.notebook.cells if cell.cell_type == "code"]


def test_it_was_run_from_top_to_bottom_and_no_output_was_cleared(chapter):
    cells = code_cells(chapter)
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        if re.search(
            r"^(print|confirm|plots\.[\w.]+|widgets\.\w+|tutor\.(check|quiz))\(", cell.source, re.M
        ):
            assert cell.outputs, cell.source
        if re.search(r"^(widgets\.|picker$)", cell.source, re.M):
            assert "image/png" in cell.outputs[-1].data


def test_it_holds_no_widget_state_no_warning_and_no_failed_claim(chapter):
    text = chapter.path.read_text("utf-8")
    for unwanted in "vnd.jupyter.widget", '"stderr"', "✗ Not in this run", str(FOLDER.parent):
        assert unwanted not in text


def test_each_exempt_output_is_followed_by_a_strict_check(chapter):
    for cell, following in pairwise(code_cells(chapter)):
        assert "NBVAL" not in cell.source
        if "nbval-ignore-output" in tags(cell):
            assert "confirm(" in following.source
            assert "nbval-ignore-output" not in tags(following)


def test_each_exercise_has_a_stub_that_fails_and_a_solution_that_can_be_pasted(chapter):
    cells, tutor, names = chapter.notebook.cells, chapter.tutor, {}
    exec(code_cells(chapter)[0].source, names)
    for name, stub in chapter.stubs.items():
        exercise, (task, _, check) = tutor.exercises[name], cells[cells.index(stub) - 1 :][:3]
        argument = f"{name}={name}" if isinstance(exercise, ByHand) else name
        assert (task.cell_type, check.source) == ("markdown", f"tutor.check({argument})")
        if isinstance(exercise, BugHunt):
            assert ast.dump(ast.parse(stub.source)) == ast.dump(ast.parse(exercise.stub))
        blank, pasted = dict(names), names
        exec(stub.source, blank)
        exec(exercise.source, pasted)
        assert not eval(check.source, blank)
        assert eval(check.source, pasted), "The first cell must import what the solution uses."
        if isfunction(pasted[name]):
            assert signature(blank[name]) == signature(pasted[name])


def test_rerunning_an_earlier_cell_cannot_change_a_later_result(chapter):
    cells = [names_in(cell.source) for cell in code_cells(chapter)]
    assignments = Counter(name for cell in cells for name in cell.assigned)
    shared = {name for cell in cells for name in cell.read}
    assert sorted(name for name in shared if assignments[name] > 1) == []


def test_it_has_its_frame_and_its_links_lead_somewhere(chapter):
    opening = chapter.notebook.cells[0].source
    for fact in f"# {chapter.title}\n", f" {chapter.minutes} minutes", *chapter.objectives:
        assert fact in opening
    text = "\n".join(cell.source for cell in chapter.notebook.cells)
    for part in (
        "**Builds on:**",
        "> **Predict.**",
        "**Try this**",
        "tutor.quiz()",
        "## Summary",
        "## Sources",
    ):
        assert part in text
    for target in re.findall(r"\]\(([\w.]+\.(?:ipynb|md))\)", text):
        assert (FOLDER / target).exists()


def traits(arguments):
    """What an answer could wrongly rely on: types, shapes, lengths that are equal, and signs."""
    found, lengths = {}, {}
    for name, value in arguments.items():
        inner = None
        if isinstance(value, dict):  # a dict within it has no traits, and there may be thousands
            inner = parts({key: part for key, part in value.items() if not isinstance(part, dict)})
        for key, part in (inner or {"": value}).items():
            if isinstance(part, np.ndarray | np.number | int | float):
                found[f"the number of axes of {name}{key}"] = np.ndim(part)
                if np.asarray(part).dtype.kind in "if":
                    found[f"whether {name}{key} has a negative"] = bool(np.any(part < 0))
                lengths |= {f"{name}{key}.shape[{i}]": n for i, n in enumerate(np.shape(part))}
            if isinstance(part, np.ndarray | list | tuple):
                found[f"whether {name}{key} is an array"] = isinstance(part, np.ndarray)
            if isinstance(part, list) or type(part) is int:
                lengths[f"{name}{key}" if type(part) is int else f"len({name}{key})"] = (
                    part if type(part) is int else len(part)
                )
    pairs = combinations(sorted(lengths), 2)
    return found, lengths, {f"{a} == {b}": lengths[a] == lengths[b] for a, b in pairs}


def surprises(function, trials, calls):
    """How the chapter's calls differ from all of the trials."""
    seen, found = defaultdict(set), set()
    for trial in trials:
        for group in traits(signature(function).bind(*trial).arguments):
            for trait, value in group.items():
                seen[trait].add(value)
    for kinds, lengths, equalities in calls:
        found |= {t for t, value in kinds.items() if seen[t] and value not in seen[t]}
        found |= {t for t, value in lengths.items() if len(seen[t]) == 1 and value not in seen[t]}
        found |= {t for t, value in equalities.items() if seen[t] == {True} and not value}
    return sorted(t for t in found if not (t.endswith("negative") and seen[t] == {True}))


def cells_for_answers(chapter):
    """The cells that run the reader's answers, and those that they need."""
    cells = [cell for cell in code_cells(chapter) if "tutor.check(" not in cell.source]
    names = [names_in(cell.source) for cell in cells]
    imports = re.findall(r"^(?:import|from) (?:[^(\n]*\([^)]*\)|.*)", cells[0].source, re.M)
    imported = names_in("\n".join(imports)).assigned
    chosen, reached, needed = set(), set(), set()
    for i, cell in enumerate(cells):
        if ".working(" in cell.source or names[i].read & reached:
            chosen.add(i)
            reached |= (names[i].assigned | names[i].changed) - imported
    for i in reversed(range(len(cells))):
        if i in chosen or (names[i].assigned | names[i].changed - imported) & needed:
            chosen.add(i)
            needed |= names[i].read
    return [cells[i] for i in sorted(chosen)]


def test_it_runs_with_answers_in_another_style_on_inputs_like_the_trials(
    chapter, monkeypatch, tmp_path, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    calls = defaultdict(list)

    def watched(exercise, usable):
        def watch(attempt):
            function = usable(attempt)

            @wraps(function)
            def call(*given, **options):
                if len(calls[exercise]) < 300:
                    bound = signature(exercise.solution).bind(*given, **options)
                    calls[exercise].append(traits(bound.arguments))
                return function(*given, **options)

            return function if exercise.observe else call

        return watch

    code = "\n".join(cell.source for cell in code_cells(chapter))
    for tutor in (c.tutor for c in CHAPTERS if f"exercises.{c.tutor.name} " in code):
        monkeypatch.setattr(tutor, "progress", Progress(tutor.name, None))
        for name, answer in answers(tutor).items():
            if name in tutor.exercises and callable(answer):
                exercise = tutor.exercises[name]
                monkeypatch.setattr(exercise, "usable", watched(exercise, exercise.usable))
                if tutor is not chapter.tutor:  # a capstone recalls it
                    assert tutor.check(answer)

    names, ours = {"__name__": "__main__", "display": repr}, answers(chapter.tutor)
    stubs = {stub.id: name for name, stub in chapter.stubs.items()}
    for cell in cells_for_answers(chapter):
        exec(cell.source, names)
        if cell.id in stubs:
            names[stubs[cell.id]] = ours[stubs[cell.id]]
    printed = capsys.readouterr().out
    assert "Running your" in printed
    assert "stands in" not in printed
    assert "✗" not in printed
    unlike = {e.name: surprises(e.solution, e.trials, made) for e, made in calls.items()}
    assert not any(unlike.values()), f"The trials must vary these, as the chapter does: {unlike}"
