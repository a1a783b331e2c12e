"""The chapters in real JupyterLab."""

import re

import lab
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    with lab.course(tmp_path_factory.mktemp("course")) as page:
        yield page
    assert page.outside == []


def says(widget, words):
    expect(widget.locator(".gatewood-stage svg")).to_have_attribute("aria-label", re.compile(words))


def widget_with(widgets, words):
    """The first of these widgets that has a control with this label."""
    return next(w for w in widgets if w.locator(".widget-label", has_text=words).count())


def test_a_newcomer_lands_in_chapter_00_and_later_finds_still_pictures_there(page):
    expect(page.locator(f"{lab.NOTEBOOK} h1")).to_contain_text("Start here")
    expect(page.locator(f"{lab.NOTEBOOK} .jp-OutputArea img")).to_have_count(0)
    assert len(lab.run_all(page)) == 1
    page.evaluate("() => jupyterapp.shell.currentWidget.context.save()")
    lab.open_notebook(page, "00_start_here.ipynb")
    cell = page.locator(f"{lab.NOTEBOOK} .jp-CodeCell", has_text="widgets.side_by_side")
    expect(cell.locator(".jp-OutputArea img")).to_be_attached()
    expect(page.get_by_text("model not found")).to_have_count(0)


def test_a_slider_and_a_button_change_the_gru_cell(page):
    lab.open_notebook(page, "02_the_gates.ipynb")
    cell = widget_with(lab.run_all(page), "input x")
    says(cell, r"x = 0\.80")
    cell.locator(".widget-slider", has_text="input x").locator(".noUi-handle").press("ArrowRight")
    says(cell, r"x = 0\.85")
    expect(cell.locator("[data-lm-suppress-shortcuts]:focus")).to_have_count(1)  # for Notebook 7
    cell.get_by_role("button", name="Keep the past").click()
    says(cell, r"z = 0\.00.*h′ = −0\.50")


def test_dragging_the_point_changes_its_leaf(page):
    lab.open_notebook(page, "06_trees_and_leaves.ipynb")
    tree = widget_with(lab.run_all(page), "kind of tree")
    leaf = re.escape(tree.locator("svg").get_attribute("aria-label").split("counts ")[1])
    lab.drag(page, tree.locator("[data-mode]"), (0.5, 0.5), (0.2, 0.3), (1.05, 1.05))
    says(tree, rf"The point \(100, 0\).*counts (?!{leaf})")


def test_no_line_of_the_source_or_of_a_solution_is_broken_in_two(page):
    lab.open_notebook(page, "08_the_cascade.ipynb")
    lab.run_all(page)
    page.locator(f"{lab.NOTEBOOK} details").evaluate_all("all => all.map(fold => fold.open = true)")
    for box in ".gatewood-source", ".gatewood-note":
        counts = page.locator(f"{lab.NOTEBOOK} {box} pre").evaluate_all(
            """all => all.map(pre => {
                const range = new Range();
                range.selectNodeContents(pre);
                const rows = [...range.getClientRects()].filter(box => box.width);
                const lines = pre.textContent.split("\\n").filter(line => line);
                return [new Set(rows.map(box => Math.round(box.top))).size, lines.length];
            })"""
        )
        drawn, written = zip(*counts, strict=True)
        assert drawn == written


def test_a_drawn_digit_reaches_the_gru_and_a_typing_error_is_shown(page):
    lab.open_notebook(page, "04_inside_a_gru.ipynb")
    widgets = lab.run_all(page)
    sentences, pad = widget_with(widgets, "sentence"), widget_with(widgets, "example")
    sentences.get_by_role("textbox").fill("the <b>dog</b>")
    expect(sentences.locator(".gatewood-error")).to_contain_text("no word '<b>dog</b>'")
    lab.drag(page, pad.locator("[data-mode=draw]"), (0.2, 0.2), (0.8, 0.2), (0.2, 0.8), (0.8, 0.8))
    says(pad, "^Your digit")


def test_dragging_the_window_changes_its_vector(page):
    lab.open_notebook(page, "09_scanning.ipynb")
    image = widget_with(lab.run_all(page), "window size")
    before = image.locator("svg").get_attribute("aria-label")
    lab.drag(page, image.locator("[data-mode]"), (0.5, 0.5), (0.95, 0.95))
    expect(image.locator("svg")).not_to_have_attribute("aria-label", before)
