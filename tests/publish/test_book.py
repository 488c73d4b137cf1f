"""The book, in Chromium with no network, on a phone and on a laptop."""

import gzip
import re
import shutil
from copy import deepcopy
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlencode, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from svmcourse.contents import NOTEBOOKS, PACKAGE
from svmcourse.publish.book import build
from svmcourse.publish.book.reading import TO_TRY, for_reading
from svmlib.exercises import EXERCISES, exercise
from tests.helpers.pages import pages_in

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1366, "height": 768}
LONG = " + ".join(f"\\alpha_{{{n}}} y_{{{n}}}" for n in range(20))
ODD_HEADING = "Why, then, is w.x = 0?"
# With everything unfolded: each formula that is cut off, past the edge, in error, or shrunk too far to read.
UNREADABLE = """() => {
  document.querySelectorAll("details").forEach(box => box.open = true);
  return [...MathJax.startup.document.math].filter(({typesetRoot: formula}) => {
    const edge = formula.closest("td, th, article")?.getBoundingClientRect();
    if (formula.closest(".stacked thead")) return false; // it is hidden, and each cell shows a copy
    return edge && [...formula.querySelectorAll(":scope > svg")].some(piece => {
      const {left, right, width} = piece.getBoundingClientRect();
      return left < edge.left - 1 || right > edge.right + 1 || width < 0.65 * piece.width.baseVal.value
        || piece.querySelector("[data-mjx-error], [fill=red]");
    });
  }).map(formula => formula.math);
}"""
SIDEWAYS = """[...document.querySelectorAll("article table")].map(table => table.parentElement)
  .filter(frame => frame.scrollWidth > frame.clientWidth).map(frame => frame.innerText)"""
FETCHED = "[location.href, ...performance.getEntriesByType('resource').map(file => file.name)]"
# The site's own scripts for the record of passes, over a store that holds three.
RECORD_SCRIPTS = {
    "stored.js": (PACKAGE / "publish/site/book/stored.js").read_text(encoding="utf-8"),
    "record.js": (PACKAGE / "publish/site/svm-live/record.js").read_text(encoding="utf-8"),
    "pinned.js": "export default {scripts: {localforage: 'store.js'}}",
    "store.js": """const files = {".passed-exercises": {content: "distance\\nslacks\\nmy-own\\n"}};
        window.localforage = {createInstance: () => ({getItem: async path => files[path]})}""",
}


@pytest.fixture(scope="module")
def site(need, tmp_path_factory):
    """The course's book, with one more page that is harder to lay out."""
    need(shutil.which("npm"), "npm")
    notebooks, site = tmp_path_factory.mktemp("notebooks"), tmp_path_factory.mktemp("site")
    for path in NOTEBOOKS.glob("*.ipynb"):
        shutil.copy(path, notebooks)
    cells = [
        f"# Trial\n\n[Go on](trial.ipynb#{ODD_HEADING.replace(' ', '-')})",
        f"A zyzzyva has ${LONG} + n_{{zyzzyva}}$ legs.",
        *[f"$${LONG}$$"] * 8,
        f"### {ODD_HEADING}",
        *["It costs \\$5."] * 40,
        "<details><summary>Solution</summary>\n\nIt is a quokka.\n\n</details>",
        *["It costs \\$6."] * 20,
    ]
    notebook = new_notebook(cells=list(map(new_markdown_cell, cells)))
    nbformat.write(notebook, notebooks / "trial.ipynb")
    assert build(site, notebooks) == 0
    return site


@pytest.fixture(scope="module")
def window(browser, site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        with browser.new_context(base_url=f"http://127.0.0.1:{server.server_port}") as context:
            yield context.new_page()
        server.shutdown()


@pytest.fixture
def visit(window):
    """Open a page of the book. It may ask for nothing that the book does not hold."""
    failures = []

    def note(request):
        if not request.url.startswith(("http://127.0.0.1", "file:", "data:")):
            failures.append(request.url)

    def visit(address, screen=PHONE):
        window.goto("about:blank")
        window.set_viewport_size(screen)
        window.goto(address)
        window.evaluate("MathJax.startup.promise.then(() => {})")
        return window

    window.on("request", note)
    yield visit
    window.remove_listener("request", note)
    assert failures == []


@cache
def compressed_size(path):
    return len(gzip.compress(path.read_bytes(), 6)) if path.exists() else 0  # the book has no favicon.ico


def at_the_top(page, heading):
    page.wait_for_function(
        "heading => (top => top >= 0 && top < 150)(heading.getBoundingClientRect().top)",
        arg=heading.element_handle(),
    )


@pytest.mark.parametrize("name", sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")))
def test_a_page_is_whole_and_fits_a_phone(visit, site, notebooks, name):
    page = visit(f"{name}.html")
    cells = [cell for cell in notebooks[f"{name}.ipynb"].cells if "live" not in cell.metadata.get("tags", [])]
    assert page.locator("article .math").count() == page.locator("article .math mjx-container").count()
    pictures = [o for cell in cells for o in cell.get("outputs", []) if "image/png" in o.get("data", {})]
    alts = page.locator(".cell_output img").evaluate_all("images => images.map(image => image.alt)")
    assert alts == [picture.metadata["image/png"]["alt"] for picture in pictures]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    tasks = re.findall(r'\b(?:exercise|practice)\("', code)
    assert page.locator("details:not([open]) > summary:text-is('Solution')").count() == len(tasks)
    shown = page.locator("article").inner_text()
    assert shown.startswith(cells[0].source.splitlines()[0].removeprefix("# "))
    assert (
        re.findall(r"Shift \+ Enter|Run this cell|Not attempted|Write here|\.check\(|\$\$|\\[a-z]+\{", shown)
        == []
    )
    assert page.evaluate(UNREADABLE) == []
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate(SIDEWAYS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    fetched = {urlsplit(address).path.lstrip("/") for address in page.evaluate(FETCHED)}
    assert sum(compressed_size(site / file) for file in fetched) < 2e6
    assert [file for file in fetched if re.search("search|pagefind", file)] == []


def test_long_formulas_are_broken_again_when_the_window_narrows(visit):
    page = visit("trial.html", LAPTOP)
    formula = page.locator("div.math svg").first
    width = formula.get_attribute("width")
    page.set_viewport_size(PHONE)
    page.wait_for_selector(f"div.math mjx-container > svg:not([width='{width}'])")
    assert page.evaluate(UNREADABLE) == []


def test_a_link_lands_on_its_heading_though_formulas_grow_above_it(visit):
    address = visit("trial.html").get_by_role("link", name="Go on").evaluate("link => link.href")
    page = visit(address)
    at_the_top(page, page.get_by_role("heading", name=ODD_HEADING))


def test_both_menus_work_on_a_phone(visit):
    page = visit("trial.html")
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name=ODD_HEADING).click()
    at_the_top(page, page.get_by_role("heading", name=ODD_HEADING))
    page.locator(".primary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Formula sheet").click()
    page.wait_for_url("**/formula_sheet.html")


def test_a_laptop_has_one_search_box_and_a_chapter_menu_that_folds(visit):
    page = visit("trial.html", LAPTOP)
    assert page.locator(".search-button-field:visible, .search-button:visible").count() == 1
    chapter = page.locator(".bd-sidebar-primary").get_by_role("link", name="Formula sheet")
    assert chapter.is_visible()
    page.locator(".primary-toggle:visible").click()
    chapter.wait_for(state="hidden")
    page.locator(".primary-toggle:visible").click()
    chapter.wait_for()


def results(visit, query):
    page = visit(f"search.html?{urlencode({'q': query})}")
    page.locator("#search-status", has_text="match").wait_for()
    return page.locator("#search-results > li")


def test_a_search_excerpt_has_its_formulas_typeset(visit):
    excerpt = results(visit, "zyzzyva").filter(has_text="A zyzzyva has")
    assert excerpt.locator("mjx-container").count() == 1 and "\\" not in excerpt.inner_text()


@pytest.mark.parametrize(
    ("query", "chapter", "marked"),
    [("one-vs-one", "07_", "One-vs-one"), ("Nystrom", "11_", "Nyström"), ("quokkas", "trial", "quokka")],
)
def test_the_first_result_opens_at_its_passage_unfolded_and_marked(visit, query, chapter, marked):
    address = results(visit, query).first.get_by_role("link").evaluate("link => link.href")
    assert address.split("/")[-1].startswith(chapter)
    mark = visit(address).locator("article mark").first
    assert mark.inner_text() == marked and mark.is_visible()
    assert 100 < mark.bounding_box()["y"] < PHONE["height"] - 100


def test_a_query_stays_text(visit):
    status = results(visit, "<b>zyzzyva</b>").page.locator("#search-status")
    assert status.inner_text().endswith("“<b>zyzzyva</b>”.")


def test_search_from_a_file_says_that_it_needs_a_server(visit, site):
    visit((site / "search.html").as_uri() + "?q=margin").get_by_text("Search needs a web server").wait_for()


def test_the_front_page_has_the_playground_the_routes_and_every_page_once(visit, site):
    page = visit("index.html")
    picture = page.locator("article img").first
    assert picture.bounding_box()["y"] < PHONE["height"] / 2
    source = picture.get_attribute("src")
    routes = page.locator(".routes strong a").evaluate_all("links => links.map(a => a.getAttribute('href'))")
    assert routes == ["short_1_margins.html", "00_start_here.html", "revision.html", "#teaching"]
    parts = page.locator("article .toctree-wrapper").evaluate_all(
        "parts => parts.map(part => [...part.querySelectorAll('a')].map(a => a.getAttribute('href')))"
    )
    assert [(part[0][:2], part[-1][:2]) for part in parts[:3]] == [("00", "05"), ("06", "09"), ("10", "13")]
    pages = ["trial.html", *(f"{path.stem}.html" for path in NOTEBOOKS.glob("*.ipynb"))]
    assert sorted(sum(parts, [])) == sorted(pages)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert visit("00_start_here.html").locator("article img").first.get_attribute("src") == source


def test_the_teaching_route_leads_to_the_manual_whose_links_all_arrive(visit, site):
    page = visit("index.html")
    page.locator("#teaching").get_by_role("link", name="lecture plans").click()
    page.wait_for_url("**/docs/lectures.html")
    for path in (site / "docs").glob("*.html"):
        article = path.read_text(encoding="utf-8").partition("<article")[2].partition("</article>")[0]
        for name, heading in re.findall(r'href="(?!https:)([^"#]*)#?([^"]*)"', article):
            target = (path.parent / (name or path.name)).read_text(encoding="utf-8")
            assert not heading or f'id="{heading}"' in target, (path.name, name, heading)


def test_a_returning_reader_sees_their_place(visit):
    visit("index.html").evaluate("localStorage.clear()")
    assert visit("index.html").locator("#returning").is_hidden()
    page = visit("trial.html")
    page.get_by_role("heading", name=ODD_HEADING).evaluate("heading => heading.scrollIntoView()")
    page.wait_for_function("Object.values(localStorage).join().includes('Why, then')")
    page = visit("index.html")
    page.locator("#returning").get_by_role("link", name=f"Trial: {ODD_HEADING}").click()
    at_the_top(page, page.get_by_role("heading", name=ODD_HEADING))


def test_the_front_page_of_the_site_counts_each_pass_once_and_ticks_its_pages(visit, site):
    html = (site / "index.html").read_text(encoding="utf-8")
    (site / "with_python.html").write_text(
        html.replace("</article>", '<p class="svm-spot"></article>'), "utf-8"
    )
    (site / "live/book").mkdir(parents=True)
    for name, script in RECORD_SCRIPTS.items():
        (site / "live/book" / name).write_text(script, encoding="utf-8")
    page = visit("with_python.html")
    page.get_by_text(f"You have passed 2 of {len(EXERCISES)} exercises.").wait_for()
    ticked = "\n".join(page.locator("article li:has(.passed)").all_inner_texts())
    assert re.findall(r"^(\w+) .*✓ (\d+) of", ticked, re.M) == [("01", "1"), ("04", "1"), ("Short", "2")]


def test_the_glossary_has_the_whole_width_of_a_phone_and_columns_on_a_laptop(visit):
    page = visit("glossary.html")
    row = page.locator("tbody tr").first
    assert min(cell.bounding_box()["width"] for cell in row.locator("td").all()) > 0.8 * PHONE["width"]
    page.set_viewport_size(LAPTOP)
    tops = row.evaluate("row => [...row.cells].map(cell => cell.getBoundingClientRect().top)")
    assert len(tops) == 3 and len(set(tops)) == 1


def test_a_wide_figure_can_be_read_on_a_phone_or_shrunk_to_fit(visit):
    figure = visit("13_kernel_space.html").locator(".wide-figure").first
    picture = figure.locator("img")
    assert picture.bounding_box()["width"] > 0.69 * int(picture.get_attribute("width")) > PHONE["width"]
    figure.get_by_label("shrink it to fit").check()
    assert picture.bounding_box()["width"] < PHONE["width"]


def test_the_formula_sheet_opens_from_a_file_and_prints_on_one_page(visit, site):
    page = visit((site / "formula_sheet.html").as_uri(), LAPTOP)
    assert page.locator("mjx-container").count() > 20 and pages_in(page.pdf(format="A4")) == 1


def read(*cells):
    return for_reading(new_notebook(cells=list(cells))).cells


def test_imports_are_folded_below_the_title():
    title, imports = read(new_code_cell("import numpy as np"), new_markdown_cell("# Title"))
    assert title.source == "# Title" and imports.metadata.tags == ["hide-input"]


def test_live_text_is_left_out_unless_it_says_what_to_try_with_an_explorer():
    def live(source):
        return new_markdown_cell(source, metadata={"tags": ["live"]})

    still = new_output("display_data", {"text/html": '<em class="svm-still">Run this cell.</em>'})
    explorer = new_code_cell("widgets.forces()", outputs=[still])
    *_, steps = cells = read(live("Press it."), explorer, live("Drag it."), live("## Help"), live("Wait."))
    assert TO_TRY in steps.source and "Drag it." in steps.source
    assert not re.search("Press|Help|Wait|Run this", str(cells))


def test_with_a_browser_edition_code_links_to_its_cell_and_the_rest_works_in_the_page(notebooks):
    name, notebook = next((name, n) for name, n in notebooks.items() if name.startswith("01"))
    marks = {"figure": "svm-still", "practice": "svm-wake", "exercise": "answer = ..."}
    kinds = {cell.id: kind for cell in notebook.cells for kind, mark in marks.items() if mark in str(cell)}
    others = [cell for cell in notebook.cells if cell.id not in kinds]
    wanted = [cell.id for cell in others if re.search(r"image/png|exercise\(.*\)\.check", str(cell))]
    page = "\n".join(cell.source for cell in for_reading(deepcopy(notebook), f"live?path={name}").cells)
    assert re.findall(rf'class="live" href="live\?path={name}(?:&amp;cell=(.+?))?"', page) == ["", *wanted]
    assert re.findall(r"svm-spot svm-(\w+)", page) == list(kinds.values())
    assert not re.search('class="live"|svm-spot|<script', str(for_reading(deepcopy(notebook))))


def test_every_explorer_has_its_steps_with_it_and_nothing_after_them(notebooks):
    for notebook in notebooks.values():
        page = "\n\n".join(cell.source for cell in for_reading(deepcopy(notebook), "live").cells)
        together = re.findall(r"svm-with-steps.*?\n</div></div>\n\n(.*?)\n\n</div>\n", page, re.S)
        assert len(together) == page.count("svm-spot svm-figure")
        assert all(text.rpartition("\n\n")[2].startswith("1. ") and "#" not in text for text in together)


def test_an_exercise_keeps_its_picture_and_its_starting_code():
    picture = new_output(
        "display_data", {"image/png": "AAAA"}, metadata={"image/png": {"alt": "The points", "width": 9}}
    )
    verdict = new_output("display_data", {"text/plain": repr(exercise("slacks").check(...))})
    source = 'from svmlib.exercises import exercise\nshow()\nanswer = ...\nexercise("slacks").check(answer)'
    code, figure, folded = read(new_code_cell(source, outputs=[picture, verdict]))
    assert code.source == "show()\nanswer = ..." and figure.outputs == [picture]
    assert exercise("slacks").solution() in folded.source
