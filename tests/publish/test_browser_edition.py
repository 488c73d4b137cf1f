"""The browser edition in Chromium, under a sub-path of a plain file server, with other hosts blocked.

SVM_PYODIDE names a folder or an address from which to build it, or SVM_SITE a site that is already built.
"""

import csv
import hashlib
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from openpyxl import Workbook

from svmcourse.contents import notebooks as course
from svmcourse.publish.chromium import command
from svmcourse.publish.site import build
from svmcourse.student.editions import STAMP, stamp
from svmcourse.teach.cli import main as teach
from svmlib import widgets
from svmlib.exercises import FAMILIES
from tests.helpers.browser_edition import (
    PANEL,
    PATIENCE,
    cells,
    download,
    edit,
    open_notebook,
    python,
    python_in_each,
    rewrite,
    run_all,
    said,
    saved,
    select,
    set_aside,
    sources,
    stored,
    top_of_window,
    update,
    upload,
    upload_over,
    visit,
    without_pixels,
)
from tests.helpers.hosting import file_server, with_profile
from tests.helpers.pages import IDLE, changes_the_picture

SOURCE, BUILT = os.environ.get("SVM_PYODIDE"), os.environ.get("SVM_SITE")
pytestmark = pytest.mark.skipif(
    not (SOURCE or BUILT), reason="SVM_PYODIDE names no folder or address that holds Pyodide"
)

WINDOW = {"viewport": {"width": 1280, "height": 900}}
TABLET = {"viewport": {"width": 820, "height": 1180}, "has_touch": True, "device_scale_factor": 2}
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
CHAPTER = "01_maximum_margin.ipynb"
BLANK, ANSWER = 'answer = ...\nexercise("distance")', 'answer = 20 / 5\nexercise("distance")'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("served") / "courses" / "svm"
    shutil.copytree(BUILT, site) if BUILT else build(site, SOURCE)
    return site


@pytest.fixture(scope="module")
def server(site):
    with file_server(site.parent.parent) as served:
        yield served


@pytest.fixture(scope="module")
def live(server):
    return f"{server[0]}courses/svm/live/"


@pytest.fixture
def context(browser):
    with browser.new_context(**WINDOW) as context:
        yield context


def complaints(ran):
    assert all(cell["execution_count"] for cell in ran), [
        said(cell) for cell in ran if "error: " in said(cell)
    ]
    return [said(cell) for cell in ran if "stderr: " in said(cell)]


@pytest.mark.parametrize("name", [path.name for path in course()])
def test_a_notebook_prints_what_is_stored(name, notebooks, context, live):
    with visit(context, live, name) as page:
        ran = run_all(page)
    printed = {cell.id: said(cell) for cell in notebooks[name].cells if cell.cell_type == "code"}
    assert complaints(ran) == []
    assert "".join(said(cell) for cell in ran) == "".join(printed[cell["id"]] for cell in ran)


def test_stored_output_reads_the_same_before_anything_is_run(notebooks, context, live):
    cell = next(cell for cell in notebooks[CHAPTER].cells if cell.source.count("say(") > 1)
    with visit(context, live, CHAPTER) as page:
        select(page, cell.source)
        shown = page.locator(".jp-Cell.jp-mod-active .jp-OutputArea-output pre").first.inner_text()
    assert shown.splitlines() == cell.outputs[0].text.splitlines()


def test_a_seed_sets_the_same_problem_as_in_the_installed_course(context, live):
    code = """from svmlib.exercises import COURSE, FAMILIES
for family in FAMILIES:
    for seed in 0, 7, 2**31 + 5:
        print(ascii(COURSE.draw(family, seed).solution()._repr_markdown_()))"""
    installed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    with visit(context, live, CHAPTER) as page:
        assert without_pixels(python(page, code)) == without_pixels(installed.stdout.strip())
    assert len(installed.stdout.splitlines()) == 3 * len(FAMILIES)


def test_a_homework_sheet_runs_and_is_marked_when_downloaded(context, live, tmp_path):
    (tmp_path / "roster.csv").write_text("id\nada\n")
    out, handed_in = tmp_path / "out", tmp_path / "in"
    assert teach(["homework", str(tmp_path / "roster.csv"), str(out), "--chapters", "1,3,4,5"]) == 0
    blank = shutil.copy(out / "sheets" / "ada.ipynb", tmp_path / "blank.ipynb")
    with visit(context, live, "glossary.ipynb") as page:
        upload(page, blank, out / "solved" / "ada.ipynb")
        for name in "blank.ipynb", "ada.ipynb":
            open_notebook(page, name)
            assert complaints(run_all(page)) == []
        download(page).save_as(handed_in / "ada.ipynb")
    assert teach(["mark", str(out), str(handed_in)]) == 0
    [row] = csv.DictReader((out / "marks.csv").read_text("utf-8-sig").splitlines())
    assert row["total"] == row["out_of"] != "0"


@pytest.mark.parametrize("name", ["my table.csv", "my table.xlsx"])
def test_the_project_runs_on_an_uploaded_table(name, context, live, tmp_path):
    rows = [["größe", "weight", "state"]]
    rows += [[k % 7 + 5 * (k % 2), k * 37 % 11, ("défaut", "sound")[k % 2]] for k in range(80)]
    if name.endswith(".csv"):  # as Excel saves it in western Europe
        (tmp_path / name).write_text("".join(f"{a};{b};{c}\r\n" for a, b, c in rows), "cp1252", newline="")
    else:
        book = Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / name)
    with visit(context, live, "project.ipynb") as page:
        upload(page, tmp_path / name)
        rewrite(page, "project.example_file()", repr(name))
        notes = [complaint.partition(". ")[0] for complaint in complaints(run_all(page))]
        assert notes == [f"stderr: {name} was read as Western European text"] * name.endswith(".csv")
        assert python(page, "print(data.X.columns[0], min(data.y), len(data.y))") == "größe défaut 80"


def swipe(page, start, end):
    finger = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 4, "touchEnd"]):
        x, y = (a + (b - a) * step / 4 for a, b in zip(start, end))
        finger.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}] * (step < 5)}
        )


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def moves(page, name, gesture):
    """For each of an explorer's first slider, its points and its buttons, whether the picture follows it."""
    source = f"from svmlib import widgets\nexplorer = widgets.{name}()\nexplorer"
    page.evaluate(f"source => {PANEL}.content.activeCell.model.sharedModel.setSource(source)", source)
    command(page, "notebook:run-cell")
    image, explorer = page.locator(".svm-live img"), page.locator(".svm-explorer")
    image.wait_for()
    explorer.evaluate("explorer => explorer.scrollIntoView({block: 'center'})")
    page.wait_for_function("image => image.naturalWidth > 1.9 * image.width", arg=image.element_handle())
    for slider in explorer.locator(".svm-slider:visible .noUi-target:not([disabled])").all()[:1]:
        track, handle = slider.bounding_box(), slider.locator(".noUi-handle").bounding_box()
        x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
        far = track["x"] + track["width"] * (0.15 if x > track["x"] + track["width"] / 2 else 0.85)
        yield changes_the_picture(page, lambda: gesture(page, (x, y), (far, y)))  # noqa: B023
    place = "points.ax.transData.transform(points.data[0][0]) / explorer.stage.picture.bbox.size"
    if point := python(page, f"if points := explorer.points: print(*{place})"):
        across, up = map(float, point.split())
        box = image.bounding_box()
        x, y = box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]
        before = python(page, "print(points.data[0].tolist())")
        changes_the_picture(page, lambda: gesture(page, (x, y), (x + (60 if across < 0.4 else -60), y)))
        yield any(python(page, "print(points.data[0].tolist())") != before for _ in range(100))


@pytest.mark.parametrize("gesture", [drag, swipe])
def test_every_explorer_follows(gesture, browser, live):
    with browser.new_context(**TABLET) as context, visit(context, live, CHAPTER) as page:
        select(page, "import")
        followed = {name: list(moves(page, name, gesture)) for name in widgets.__all__}
    assert {name: results for name, results in followed.items() if not (results and all(results))} == {}


def test_keys_go_to_the_explorer_and_otherwise_to_the_notebook(context, live):
    with visit(context, live, None) as page:
        page.locator(".svm-live img").wait_for()
        count = len(cells(page))
        page.locator(".noUi-handle:visible").last.focus()
        assert changes_the_picture(page, lambda: page.keyboard.press("ArrowRight"))
        page.keyboard.type("dd")
        assert len(cells(page)) == count
        page.get_by_role("heading", name="The playground").click()
        page.keyboard.press("b")
        page.wait_for_function(f"{PANEL}.model.cells.length === {count + 1}")


def test_the_plain_link_starts_the_playground_with_only_what_it_needs(context, live, server):
    server[1].clear()
    page = context.new_page()
    page.goto(live)
    page.get_by_text("is loading").wait_for()
    page.locator(".svm-live img").wait_for(timeout=0)
    fetched = {path.name.rpartition("-")[0] for path in server[1] if path.suffix == ".zip"}
    assert fetched == {"standard", "openblas", "book", "notebook", "course"}


def test_the_book_links_each_chapter_and_figure_to_its_live_version(context, live, notebooks):
    page = context.new_page()
    for name, notebook in notebooks.items():
        page.goto(f"{live}../{name.replace('.ipynb', '.html')}")
        links = set(page.locator("a[href*='live/']").evaluate_all("links => links.map(link => link.href)"))
        printed = [cell for cell in notebook.cells if "live" not in cell.metadata.get("tags", [])]
        pictured = [cell for cell in printed if "image/png" in str(cell.get("outputs"))]
        figures = [cell.id for cell in pictured if not re.search("svm-(still|wake)", str(cell))]
        assert links >= {
            f"{live}lab/index.html?path={name}{end}" for end in ["", *(f"&cell={key}" for key in figures)]
        }
    key = [cell.id for cell in notebooks["04_soft_margin.ipynb"].cells if "svm-still" in str(cell)][-1]
    with visit(context, live, "04_soft_margin.ipynb", cell=key) as page:
        page.locator(".svm-live img").wait_for()
        assert 0 < page.locator(".svm-live img").bounding_box()["y"] < WINDOW["viewport"]["height"] / 2


def test_a_link_to_a_figure_offers_to_run_the_cells_that_it_needs(context, live, notebooks):
    key = [cell.id for cell in notebooks[CHAPTER].cells if cell.source.startswith("figures.")][1]
    with visit(context, live, CHAPTER, cell=key) as page:
        command(page, "notebook:clear-all-cell-outputs")
        page.get_by_role("button", name="Run all up to here").click()
        page.locator(".jp-Cell.jp-mod-active .jp-OutputArea img").wait_for()
        assert [cell["id"] for cell in cells(page) if cell.get("outputs")][-1] == key
        page.wait_for_function(IDLE)
        page.wait_for_timeout(500)
        assert top_of_window(page) == next(cell["source"] for cell in cells(page) if cell["id"] == key)


def test_the_bar_downloads_and_saves_the_latest_change(context, live):
    with visit(context, live, CHAPTER) as page:
        rewrite(page, BLANK, ANSWER)
        command(page, "launcher:create")
        file = download(page)
        assert file.suggested_filename == CHAPTER
        assert any(ANSWER in cell.source for cell in nbformat.read(file.path(), as_version=4).cells)
        open_notebook(page, CHAPTER)
        page.evaluate(f"""() => {{
          {PANEL}.model.cells.get(0).sharedModel.setSource("Typed last");
          document.getElementById("svm-book").click();
        }}""")
        page.wait_for_url("**/01_maximum_margin.html")
    with visit(context, live, CHAPTER) as page:
        assert cells(page)[0]["source"] == "Typed last"


def test_a_link_opens_at_its_heading_in_a_new_tab(context, live):
    from playwright.sync_api import expect

    with visit(context, live, "glossary.ipynb") as page:
        link = page.locator("a[data-commandlinker-args*='#']").first
        heading = json.loads(link.get_attribute("data-commandlinker-args"))["id"][1:]
        with context.expect_page() as opened:
            link.click(button="middle")
        expect(opened.value.locator(f"[id='{heading}']")).to_be_in_viewport(timeout=PATIENCE)


def test_work_survives_a_reload_a_restart_and_a_release(browser, site, live, tmp_path):
    def text(page):
        return "\n".join(cell["source"] for cell in cells(page))

    with with_profile(browser, tmp_path) as context, visit(context, live, CHAPTER) as page:
        rewrite(page, BLANK, ANSWER)
        command(page, "notebook:run-cell")
        saved(page)
        page.reload()
        page.wait_for_function(IDLE)
        assert ANSWER in text(page)

    chapter, editions = site / "live" / "files" / CHAPTER, site / "live" / "editions.json"
    released = {path: path.read_bytes() for path in (chapter, editions)}
    newer = nbformat.read(chapter, as_version=4)
    newer.cells.insert(1, nbformat.v4.new_markdown_cell("A paragraph of the next release."))
    newer.metadata |= stamp(newer)
    try:
        nbformat.write(newer, chapter)
        editions.write_text(json.dumps(json.loads(released[editions]) | {CHAPTER: newer.metadata[STAMP]}))
        with with_profile(browser, tmp_path) as context, visit(context, live, None) as page:
            assert ANSWER in text(page) and "the next release" not in text(page)
            assert python(page, "from svmlib.exercises.passes import passed; print(*passed())") == "distance"
            assert "now in the newer edition" in update(page)
            assert ANSWER in text(page) and "the next release" in text(page)
            page.get_by_text("saved as you go").wait_for()
            kept = python(
                page, "import glob; print(*(open(file).read() for file in glob.glob('before*/*/*')))"
            )
            assert "20 / 5" in kept and "the next release" not in kept
    finally:
        for path, content in released.items():
            path.write_bytes(content)


def test_the_scripts_that_start_python_are_asked_for_by_their_content(context, site, live):
    """The second edition's, kept in a browser's cache, ask for archives that are no longer there."""
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    with visit(context, live, CHAPTER):
        for name in "config-utils.js", "boot.js":
            digest = hashlib.sha256(next((site / "live").rglob(name)).read_bytes()).hexdigest()[:12]
            addresses = [url for url in asked if name in url]
            assert addresses and all(digest in url for url in addresses)


def test_a_notebook_goes_to_the_installed_course_and_comes_from_it(context, live, released, tmp_path):
    from nbclient import NotebookClient

    first = released[CHAPTER]
    first["cells"].append(dict(nbformat.v4.new_code_cell("print('mine', 6 * 7)")))
    (tmp_path / CHAPTER).write_text(json.dumps(first))
    with visit(context, live, "glossary.ipynb") as page:
        upload_over(page, tmp_path / CHAPTER)
        open_notebook(page, CHAPTER)
        assert "now in the newer edition" in update(page)
        assert complaints(run_all(page)) == []
        notebook = nbformat.read(download(page).path(), as_version=4)
    nbformat.validate(notebook)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert "mine 42\n" in [said(cell) for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.parametrize("python_is", ["loading", "printing"])
def test_an_update_does_not_wait_for_python(python_is, context, live, released, tmp_path):
    first = released[CHAPTER]
    loop = "import time\nwhile True: display('mine'); time.sleep(0.2)"
    (tmp_path / CHAPTER).write_text(
        json.dumps(first | {"cells": [*first["cells"], nbformat.v4.new_code_cell(loop)]})
    )
    with visit(context, live, "glossary.ipynb") as page:
        upload_over(page, tmp_path / CHAPTER)
        command(page, "docmanager:open", path=CHAPTER)
        if python_is == "printing":
            open_notebook(page, CHAPTER)
            k = select(page, loop)
            page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
            page.wait_for_function(f"{PANEL}.model.cells.get({k}).outputs.length")
        assert "now in the newer edition" in update(page)
        assert select(page, loop) and select(page, "practice(")


def test_an_endless_loop_is_ended_by_a_restart_that_keeps_the_text(context, live):
    with visit(context, live, CHAPTER) as page:
        rewrite(page, BLANK, f"while True: print(1)\n{BLANK}")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        page.get_by_text("too long to show").wait_for(state="attached")
        page.get_by_title("Interrupt the kernel").first.click()
        page.get_by_role("button", name="Restart Python").click()
        page.locator(".jp-Dialog .jp-mod-accept").click()
        page.wait_for_function(IDLE)
        assert python(page, "print(6 * 7)") == "42" and select(page, "while True")


def test_a_change_made_during_a_save_is_saved_too(context, live):
    with visit(context, live, CHAPTER) as page:
        saved(page)
        page.evaluate(f"""async () => {{
          const {{context, model}} = {PANEL}, {{contents}} = jupyterapp.serviceManager, save = contents.save;
          contents.save = (...file) => {{
            contents.save = save;
            model.cells.get(0).sharedModel.setSource("Typed meanwhile");
            return save(...file);
          }};
          model.cells.get(0).sharedModel.setSource("Typed first");
          await context.save();
        }}""")
        saved(page)
        assert python(page, f"print('Typed meanwhile' in open({CHAPTER!r}).read())") == "True"


def test_a_save_during_another_asks_no_question(context, live):
    with visit(context, live, CHAPTER) as page:
        saved(page)
        page.evaluate(f"""() => {{
          const {{context}} = {PANEL}, {{contents}} = jupyterapp.serviceManager, save = contents.save;
          const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));
          contents.save = async (...file) => {{
            contents.save = save;
            await pause();
            const stored = await save(...file);
            context.save().then(() => (window.bothSaved = true));
            return pause().then(() => stored);
          }};
          context.model.cells.get(0).sharedModel.setSource("Typed first");
          context.save();
        }}""")
        page.wait_for_function("window.bothSaved || document.querySelector('.jp-Dialog')")
        assert page.locator(".jp-Dialog").all_inner_texts() == []


def test_two_notebooks_read_their_own_files_at_once(context, live):
    code = "from pathlib import Path; print(*{{Path('{0}').read_text() for _ in range(40)}})"
    with visit(context, live, "glossary.ipynb") as page:
        python(page, "from pathlib import Path\nfor name in 'ab': Path(name).write_text(name)")
        open_notebook(page, "formula_sheet.ipynb")
        assert python_in_each(page, [code.format(name) for name in "ab"]) == ["a", "b"]
        page.evaluate("jupyterapp.serviceManager.contents.delete('b')")
        assert python(page, "import os; print(os.path.exists('b'))") == "False"


def test_an_answer_typed_while_another_tab_starts_an_explorer_is_kept(context, live, notebooks):
    key = next(cell.id for cell in notebooks[CHAPTER].cells if "svm-still" in str(cell))
    with visit(context, live, CHAPTER) as first:
        second = context.new_page()
        second.set_default_timeout(PATIENCE)
        second.goto(f"{live}lab/index.html?path={CHAPTER}&cell={key}")
        second.wait_for_function("window.jupyterapp?.shell.currentWidget?.context?.isReady")
        rewrite(first, BLANK, ANSWER)
        second.locator(".svm-live img").wait_for()
        rewrite(first, "20 / 5", "8 / 2")
        command(first, "notebook:run-cell")
        second.get_by_text("1 passed").wait_for()
        saved(first)
        saved(second)
        assert sources(first) == sources(second) == stored(first, CHAPTER)
        assert "answer = 8 / 2" in "".join(sources(second)) and set_aside(first) == []
        second.locator(".noUi-handle:visible").last.focus()
        assert changes_the_picture(second, lambda: second.keyboard.press("ArrowRight"))
        assert first.locator(".jp-Dialog").count() == second.locator(".jp-Dialog").count() == 0


class TwoTabs:
    """Actions on one notebook in two tabs, and a plain model of what the tabs and the store must hold."""

    NAME = "00_start_here.ipynb"

    def __init__(self, tabs, folder):
        self.tabs, self.file = tabs, folder / self.NAME
        self.text, self.aside = sources(tabs[0]), []

    def type(self, tab, k, words):
        edit(tab, f"cells[{k}].setSource({words!r})")
        self.text[k] = words

    def insert(self, tab, k, words):
        edit(tab, f"insertCell({k}, {{cell_type: 'code', source: {words!r}}})")
        self.text.insert(k, words)

    def delete(self, tab, k, words):
        edit(tab, f"deleteCell({k})")
        del self.text[k]

    def type_while_the_other_runs(self, tab, k, words):
        [other] = [page for page in self.tabs if page is not tab]
        edit(other, "cells.find((cell) => cell.cell_type === 'code').execution_count++")
        self.type(tab, k, words)

    def type_in_both_at_once(self, tab, k, words):
        tab.evaluate("""new Promise((held) => navigator.locks.request("svm-live", () =>
          new Promise((release) => { window.release = release; held() })))""")
        versions = [[*self.text[:k], f"{words} in tab {n}", *self.text[k + 1 :]] for n in range(2)]
        for page, version in zip(self.tabs, versions):
            edit(page, f"cells[{k}].setSource({version[k]!r})")
        tab.evaluate("release()")
        for page in self.tabs:
            saved(page)
        self.text = versions.pop(versions.index(stored(tab, self.NAME)))
        self.aside += versions

    def type_and_upload(self, tab, k, words):
        notebook = tab.evaluate(f"{PANEL}.model.toJSON()")
        notebook["cells"][k]["source"] = f"{words}, uploaded"
        notebook["metadata"]["padding"] = "é" * 2**20  # so that it arrives in several chunks
        self.file.write_text(json.dumps(notebook, ensure_ascii=False), encoding="utf-8")
        self.type(tab, k, words)
        upload_over(tab, self.file)
        self.aside.append(self.text)
        self.text = [cell["source"] for cell in notebook["cells"]]

    def reload(self, tab, k, words):
        tab.reload()
        tab.wait_for_function(IDLE)

    def reopen(self, tab, k, words):
        saved(tab)
        command(tab, "application:close")
        tab.wait_for_function(f"!{PANEL}?.context")
        open_notebook(tab, self.NAME)

    def check(self):
        agrees = (
            f"text => String({PANEL}.model.sharedModel.cells.map((cell) => cell.source)) === String(text)"
        )
        for tab in self.tabs:
            tab.wait_for_function(agrees, arg=self.text)
            saved(tab)
            assert tab.locator(".jp-Dialog").count() == 0
        assert stored(self.tabs[0], self.NAME) == self.text
        assert sorted(set_aside(self.tabs[0])) == sorted(self.aside)


def test_no_sequence_of_actions_in_two_tabs_loses_work_or_asks_a_question(context, live, tmp_path):
    chance = random.Random(0)
    with visit(context, live, TwoTabs.NAME) as first, visit(context, live, TwoTabs.NAME) as second:
        it = TwoTabs([first, second], tmp_path)
        edits = [it.type, it.insert, it.delete, it.type_while_the_other_runs, it.type_in_both_at_once]
        actions = 3 * edits + 2 * [it.type_and_upload, it.reload, it.reopen]
        chance.shuffle(actions)
        for step, action in enumerate(actions):
            action(chance.choice(it.tabs), chance.randrange(len(it.text)), f"# step {step}")
            it.check()


def test_the_bar_says_saved_only_when_it_is(context, live):
    with visit(context, live, CHAPTER) as page:
        page.get_by_text("saved as you go").wait_for()
        at_once = page.evaluate(f"""() => {{
          const {{contents}} = jupyterapp.serviceManager, {{save}} = contents;
          window.makeRoom = () => (contents.save = save);
          contents.save = () => Promise.reject(new DOMException("", "QuotaExceededError"));
          {PANEL}.model.cells.get(0).sharedModel.setSource("Typed last");
          return document.getElementById("svm-status").textContent;
        }}""")
        assert at_once == "Saving…"
        page.get_by_text("not saved. The browser has no room").wait_for()
        assert nbformat.read(download(page).path(), as_version=4).cells[0].source == "Typed last"
        page.evaluate("void makeRoom()")
        page.get_by_text("saved as you go").wait_for()
        assert stored(page, CHAPTER)[0] == "Typed last" and page.locator(".jp-Dialog").count() == 0


@pytest.mark.parametrize("promised", [True, False])
def test_the_first_edit_warns_of_erasure_unless_the_browser_promises_storage(promised, context, live):
    context.add_init_script(f"navigator.storage.persist = async () => {json.dumps(promised)}")
    with visit(context, live, "glossary.ipynb") as page:
        saved(page)
        warning = page.get_by_text("has not promised")
        assert not warning.is_visible()
        edit(page, "cells[0].setSource('Mine')")
        saved(page)
        assert warning.is_visible() != promised


@pytest.mark.parametrize("device", [TABLET, PHONE], ids=["tablet", "phone"])
def test_a_link_survives_a_reload_and_keeps_its_place_while_python_loads(device, browser, live, notebooks):
    chapter = notebooks[CHAPTER].cells
    k = next(k for k, cell in enumerate(chapter) if cell.source.startswith("### Exercise 1.7"))
    with browser.new_context(**device) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(f"{live}lab/index.html?path={CHAPTER}&cell={chapter[k + 1].id}")
        page.reload()
        page.wait_for_function(IDLE)
        assert python(page, "print(1)") and top_of_window(page) == chapter[k].source
        command(page, "notebook:clear-all-cell-outputs")
        page.get_by_role("button", name="Run cell").tap()
        page.wait_for_function(f"{PANEL}.model.cells.get({k + 1}).executionCount")


def test_on_a_phone_the_live_playground_takes_the_place_of_the_still(browser, live):
    with browser.new_context(**PHONE) as context, visit(context, live, None) as page:
        page.locator(".svm-live img").wait_for()
        page.locator(".svm-still").first.wait_for(state="hidden")
        assert page.locator(".jp-Cell:has(.svm-live) img:visible").count() == 1


def test_a_chapter_reopens_where_it_was_and_carries_its_passes(context, live):
    with visit(context, live, CHAPTER) as page:
        rewrite(page, BLANK, ANSWER)
        command(page, "notebook:run-cell")
        page.get_by_text("1 passed").wait_for()
        command(page, "notebook:clear-all-cell-outputs")
        assert nbformat.read(download(page).path(), as_version=4).metadata.svm_passed == ["distance"]
        saved(page)
        place = top_of_window(page)
        assert place != sources(page)[0]
    with visit(context, live, None) as page:
        assert top_of_window(page) == place
        assert page.locator(".svm-passed h3").inner_text().startswith("Exercise 1.")


def test_back_returns_to_the_last_notebook_and_the_bar_follows_the_one_in_front(context, live, notebooks):
    key = next(cell.id for cell in notebooks[CHAPTER].cells if cell.source.startswith("figures."))
    with visit(context, live, CHAPTER, cell=key) as page:
        offer = page.get_by_role("button", name="Run all up to here")
        offer.wait_for()
        page.locator("a[data-commandlinker-args*='ipynb']:visible").first.click()
        page.wait_for_function(f"{PANEL}.context.path !== {CHAPTER!r} && {IDLE}")
        assert not offer.is_visible()
        page.go_back()
        page.wait_for_function(f"{PANEL}.context.path === {CHAPTER!r}")
        offer.wait_for()


def test_download_gives_the_file_in_front_and_a_workbook_is_explained(context, live, tmp_path):
    Workbook().save(tmp_path / "table.xlsx")
    with visit(context, live, "glossary.ipynb") as page:
        python(page, "open('predictions.csv', 'wb').write('name\\r\\nJosé\\r\\n'.encode())")
        upload(page, tmp_path / "table.xlsx")
        expected = {
            "predictions.csv": "name\r\nJosé\r\n".encode(),
            "table.xlsx": (tmp_path / "table.xlsx").read_bytes(),
        }
        for name, content in expected.items():
            command(page, "docmanager:open", path=name)
            page.wait_for_function(f"{PANEL}.context.path === {name!r} && {PANEL}.context.isReady")
            file = download(page)
            assert (file.suggested_filename, file.path().read_bytes()) == (name, content)
        assert page.get_by_text("This workbook is stored").is_visible()


def test_a_library_that_fails_to_arrive_is_explained_and_tried_again(context, site, live):
    archive = next(site.glob("live/pyodide*/scikit-learn-*"))
    code = "from svmlib import datasets; print(len(datasets.wine()[1]))"
    with visit(context, live, CHAPTER) as page:
        away = archive.rename(Path(f"{archive}.away"))
        message = python(page, code)
        away.rename(archive)
        assert "Check your connection" in message and python(page, code) == "130"
