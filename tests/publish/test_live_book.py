"""The book that `make site` builds, in Chromium at a phone's size, with touch and with other hosts blocked.

SVM_PYODIDE names a folder or an address from which to build it, or SVM_SITE a site that is already built.
"""

import os
import shutil
from contextlib import contextmanager

import nbformat
import pytest

from svmcourse.publish.site import build
from svmcourse.student import copies, progress
from svmlib import widgets
from svmlib.exercises import COURSE, EXERCISES
from svmlib.exercises.feedback import literal
from tests.helpers.browser_edition import PANEL, PATIENCE, download, python, visit
from tests.helpers.hosting import file_server, megabytes, with_profile
from tests.helpers.live_book import wake

SOURCE, BUILT = os.environ.get("SVM_PYODIDE"), os.environ.get("SVM_SITE")
pytestmark = pytest.mark.skipif(
    not (SOURCE or BUILT), reason="SVM_PYODIDE names no folder or address that holds Pyodide"
)

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
START, CHAPTER = "00_start_here", "01_maximum_margin"
TOO_WIDE = "document.documentElement.scrollWidth > 390"
ANSWERING = "svmcourse.publish.site.runtime.answering"
IN_SIGHT = """part => {
  const {left, right, top, bottom} = part.getBoundingClientRect();
  const corners = [[left + 5, top + 5], [right - 5, bottom - 5]];
  return corners.every(at => part.contains(document.elementFromPoint(...at)));
}"""
BOOKMARK = """async () => {
  const [{StoredRecord}, localforage] = await Promise.all([
    import("./live/book/stored.js"), new Promise(done => requirejs(["localforage"], done)),
  ]);
  return (await new StoredRecord(localforage).read())[".revision-bookmark"];
}"""
RUN_ANOTHER = """code => {
  const spot = document.querySelector(".svm-figure");
  spot.before(Object.assign(spot.cloneNode(true), {id: "next"}));
  document.querySelector("#next > .svm-waking")?.remove();
  document.getElementById("next").dataset.code = code;
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    site = tmp_path_factory.mktemp("served") / "courses" / "svm"
    shutil.copytree(BUILT, site) if BUILT else build(site, SOURCE)
    with file_server(site.parent.parent) as (address, sent):
        yield f"{address}courses/svm/", sent, site


@pytest.fixture
def context(browser):
    with browser.new_context(**PHONE) as context:
        yield context


@pytest.fixture
def read(context, server):
    @contextmanager
    def open_page(name, context=context):
        """A page of the book. It must ask nothing of another host, and raise no error."""
        page, requests, errors = context.new_page(), [], []
        page.set_default_timeout(PATIENCE / 5)
        page.on("request", lambda request: requests.append(request.url.removeprefix("blob:")))
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(f"{server[0]}{name}.html")
        page.evaluate("MathJax.startup.promise.then(() => {})")
        yield page
        page.close()
        host = "/".join(server[0].split("/")[:3])
        assert [url for url in requests if not url.startswith((host, "data:"))] == [] and errors == []

    return open_page


def press(spot, name):
    spot.get_by_role("button", name=name, exact=True).tap()


def answer(spot, text):
    spot.get_by_label("Your answer").fill(text)
    press(spot, "Check")


def solve(spot, problem):
    for box, part in zip(spot.locator(".svm-part").all(), problem.parts, strict=True):
        if part.choices:
            for number in part.answer if isinstance(part.answer, set) else [part.answer]:
                box.get_by_role("checkbox").nth(number - 1).tap()
        else:
            box.get_by_role("textbox").fill(literal(part.answer))
    press(spot, "Check")
    spot.get_by_text("Every part is correct.").wait_for()


def exercise_in(page, name):
    return wake(page.locator(f""".svm-exercise[data-code*="'{name}'"]"""))


def redraws(spot):
    """Move an explorer's first slider with a finger, or else add a point, and wait for another frame."""
    picture = spot.locator(".svm-live img")
    before = picture.get_attribute("src")
    sliders = spot.locator(".noUi-base:visible")
    if sliders.count():
        box, handle = sliders.first.bounding_box(), spot.locator(".noUi-handle:visible").first.bounding_box()
        share = 0.2 if handle["x"] > box["x"] + box["width"] / 2 else 0.8
        sliders.first.tap(position={"x": share * box["width"], "y": box["height"] / 2})
    else:
        press(spot, "add ▲")
        picture.tap(position={"x": 110, "y": 40})
    spot.locator(f'.svm-live img:not([src="{before}"])').wait_for()
    assert "could not be drawn" not in spot.inner_text()


def test_every_explorer_of_the_book_wakes_and_redraws_in_one_python(read, context, server, notebooks):
    """They are gathered in one page, since starting a Python for each chapter would take a minute more."""
    pages = {name.removesuffix(".ipynb"): notebook for name, notebook in notebooks.items()}
    texts = [(server[2] / f"{name}.html").read_text(encoding="utf-8") for name in pages]
    for text, notebook in zip(texts, pages.values()):
        printed = [cell for cell in notebook.cells if "live" not in cell.metadata.get("tags", [])]
        assert text.count("svm-spot svm-figure") == sum("svm-still" in str(cell) for cell in printed)
    with read(START) as page:
        codes = page.evaluate(
            """texts => texts.flatMap(text => [...new DOMParser().parseFromString(text, "text/html")
                 .querySelectorAll(".svm-figure")].map(spot => spot.dataset.code))""",
            texts,
        )
        assert {name for name in widgets.__all__ if f"widgets.{name}(" in str(codes)} == set(widgets.__all__)
        for code in dict.fromkeys(codes):
            page.evaluate(RUN_ANOTHER, code)
            redraws(wake(page.locator("#next")))
            assert not page.evaluate(TOO_WIDE), code
            page.locator("#next").evaluate("spot => spot.remove()")
        assert len(page.workers) == 1


def test_every_family_and_every_value_is_marked_in_the_page(read, server):
    """A question that fetched an archive would take its chapter over the limit for a download."""
    with read(START) as page:
        wake(page.locator(".svm-practice").first)
        server[1].clear()
        for name in COURSE.families:
            page.evaluate(RUN_ANOTHER, f"from svmlib.exercises import practice; practice({name!r}, seed=1)")
            spot = wake(page.locator("#next"))
            solve(spot, COURSE.draw(name, 1))
            assert not page.evaluate(TOO_WIDE), name
            spot.evaluate("spot => spot.remove()")
        for name, task in EXERCISES.items():
            if not callable(task.answer):
                page.evaluate(RUN_ANOTHER, f"from {ANSWERING} import AnswerBox; AnswerBox({name!r})")
                answer(spot := wake(page.locator("#next")), literal(task.answer))
                spot.get_by_text("Correct.").wait_for()
                spot.evaluate("spot => spot.remove()")
        assert [path.name for path in server[1] if path.suffix == ".zip"] == []


@pytest.mark.parametrize("screen", [(390, 844), (820, 1180), (1366, 768)])
def test_each_step_can_be_seen_with_the_picture_and_its_controls(screen, read, browser):
    device = PHONE | {"viewport": dict(zip(("width", "height"), screen))}
    with browser.new_context(**device) as context, read(START, context) as page:
        spot, steps = page.locator(".svm-figure"), page.locator(".svm-with-steps > ol > li").all()
        spot.evaluate("spot => scrollBy({top: spot.getBoundingClientRect().top - 70, behavior: 'instant'})")
        place = spot.locator("img").bounding_box()
        assert wake(spot).locator("img").bounding_box() == pytest.approx(place, abs=2)
        assert len(steps) == 3
        for step in steps:
            step.evaluate("step => step.parentElement.scrollTo({left: step.offsetLeft, behavior: 'instant'})")
            for part in step, spot.locator("img"), spot.get_by_role("button", name="Reset"):
                assert part.evaluate(IN_SIGHT)


def test_further_figures_are_prepared_once_the_reader_leaves_the_first_and_fetch_nothing(read, server):
    with read("04_soft_margin") as page:
        first, second = page.locator(".svm-figure").all()
        wake(page.locator(".svm-exercise").first)
        server[1].clear()
        first.evaluate("spot => spot.scrollIntoView({block: 'center', behavior: 'instant'})")
        redraws(wake(first))
        assert second.locator(".svm-waking").count() == 0
        second.scroll_into_view_if_needed()
        second.locator(".svm-waking .svm-live img").wait_for(state="attached")
        redraws(wake(second))
        assert [path.name for path in server[1] if path.suffix == ".zip"] == []


def test_python_is_fetched_only_on_request_and_not_again_after_a_release(read, server, browser, tmp_path):
    _, sent, site = server
    for path in site.rglob("*.zip"):
        path.touch()  # a browser asks again about a file that was new
    sent.clear()
    with with_profile(browser, tmp_path) as profile, read(START, profile) as page:
        assert megabytes(sent) < 2 and not page.workers
        sent.clear()
        wake(page.locator(".svm-figure"), "click")
        assert megabytes(sent) < 22
    for path in site.rglob("*.zip"):
        path.touch()
    sent.clear()
    with with_profile(browser, tmp_path) as profile, read(START, profile) as page:
        wake(page.locator(".svm-figure"), "click")
    assert [path.name for path in sent if path.suffix == ".zip"] == []


def test_a_page_stays_still_while_python_loads_and_when_a_figure_wakes(read, context):
    held = []
    context.route("**/pyodide-lock.json", lambda route: held.append(route))
    with read(CHAPTER) as page:
        page.add_style_tag(content="* { overflow-anchor: none }")  # Safari keeps no place by itself
        first, second = page.locator(".svm-figure").all()
        first.locator("img").tap()
        first.get_by_text("Loading Python").wait_for()
        below = first.locator("xpath=following::p[3]")
        below.evaluate("text => text.scrollIntoView({block: 'center', behavior: 'instant'})")
        page.evaluate("scrollBy({top: 200, behavior: 'instant'})")
        place = below.bounding_box()
        while not held:
            page.wait_for_timeout(50)
        held[0].continue_()
        first.locator(".svm-awake").wait_for()
        assert below.bounding_box() == pytest.approx(place, abs=1)

        picture = second.locator("img").first
        picture.evaluate("image => image.scrollIntoView({block: 'center', behavior: 'instant'})")
        place = picture.bounding_box()
        wake(second)
        assert picture.bounding_box() == pytest.approx(place, abs=2)


@pytest.mark.parametrize(
    ("name", "file"),
    [(START, file) for file in ("worker.js", "libembed-amd.js", "pyodide.asm.wasm", f"book-{12 * '?'}.zip")]
    + [("06_in_practice", "book-scipy-stats-*.zip")],
)
def test_a_failed_download_says_what_to_do_and_a_tap_tries_again(name, file, read, server):
    path = next((server[2] / "live").rglob(file))
    with read(name) as page:
        spot = page.locator(".svm-figure")
        height = spot.bounding_box()["height"]
        away = path.rename(path.with_name("away"))
        try:
            spot.locator(".svm-offer").tap()
            spot.get_by_text("Check your connection, and tap here to try again").wait_for()
        finally:
            away.rename(path)
        assert spot.bounding_box()["height"] == pytest.approx(height)
        redraws(wake(spot))


def test_exercises_and_practice_are_marked_in_the_page(read):
    with read(CHAPTER) as page:
        spot = exercise_in(page, "rescale")
        diagnosis, mistake = next(iter(EXERCISES["rescale"].mistakes.items()))
        for typed, verdict in [
            ("", "Type an answer"),
            ("6 0.5", "This cannot be read"),
            (literal(mistake), diagnosis[:25]),
            ("1234, 5", "open a hint below"),
            ("2*3, 1/2", "Correct. Compare with the solution below."),
        ]:
            answer(spot, typed)
            assert page.locator(".is-passed").count() == 0 or verdict.startswith("Correct")
            spot.get_by_text(verdict).wait_for()
        assert "1.4" in page.locator(".is-passed > h3").inner_text()

        spot = wake(page.locator(".svm-practice").first)
        assert spot.locator("mjx-container").count() and "$" not in spot.inner_text()
        solve(spot, COURSE.draw("margins", 1))
        press(spot, "Another problem")
        spot.get_by_text("(seed 1)").wait_for(state="detached")
        assert not page.evaluate(TOO_WIDE)


def test_an_unfinished_paper_outlasts_its_page(read):
    with read("revision") as page:
        spot = wake(page.locator(".svm-revision"))
        press(spot, "Timed paper")
        press(spot, "Start the clock")
        spot.get_by_text("Time allowed").wait_for()
        assert {box.bounding_box()["width"] for box in spot.get_by_role("checkbox").all()} == {18}
        spot.get_by_label("Answer to part").first.fill("2/7")  # and the reader never leaves the box
        assert spot.locator(".svm-clock").evaluate(IN_SIGHT)
        page.wait_for_timeout(3000)  # the clock ticks each second, and sends what is typed
        assert "2/7" in page.evaluate(BOOKMARK)
    with read("revision") as page:
        spot = wake(page.locator(".svm-revision"))
        press(spot, "Timed paper")
        press(spot, "Go on with it")
        assert spot.get_by_label("Answer to part").first.input_value() == "2/7"
        assert not page.evaluate(TOO_WIDE)

        box = spot.get_by_label("Answer to part").first
        box.fill("a slip")
        page.wait_for_timeout(2000)
        box.fill("2/7")  # as it was, so the browser reports no change
        box.blur()
        page.wait_for_timeout(2000)
        assert "a slip" not in page.evaluate(BOOKMARK)


def test_progress_from_three_tabs_reaches_the_installed_course(read, context, server, tmp_path):
    with read(CHAPTER) as chapter, read("revision") as revision:
        spot = exercise_in(chapter, "distance")  # its Python now has the record as it was before the rest
        drill = wake(revision.locator(".svm-revision"))
        press(drill, "Diagnostic")
        drill.get_by_text("Question 1 of").wait_for()
        drill.get_by_role("checkbox").first.tap()
        press(drill, "Answer")
        drill.get_by_text("Question 2 of").wait_for()
        press(drill, "I do not know")
        drill.get_by_text("Question 3 of").wait_for()
        press(drill, "Stop")
        assert ".html#" in drill.locator("a[target=_blank]").first.get_attribute("href")

        with visit(context, f"{server[0]}live/", f"{CHAPTER}.ipynb") as lab:
            python(lab, "from svmlib.exercises import exercise; exercise('rescale').check([6, 0.5])")
            python(lab, "file = open('.passed-exercises', 'a')")
            answer(spot, "4")
            spot.get_by_text("Correct.").wait_for()
            python(lab, "file.write('equality\\n'); file.close()")
            lab.bring_to_front()
            lab.wait_for_function(f"{PANEL}.model.getMetadata('svm_passed')?.length === 3")
            notebook = nbformat.read(download(lab).path(), as_version=4)

    copies.copy_course(tmp_path)
    nbformat.write(notebook, tmp_path / f"{CHAPTER}.ipynb")
    files = copies.read_copy(tmp_path)
    assert progress.saved_passes(files) == {"distance", "rescale", "equality"}
    assert len(progress.saved_revision(files).split()) == 2 * 3
