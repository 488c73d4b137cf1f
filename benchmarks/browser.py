"""Time in Chromium to a live figure, from a tap in the book or a link to JupyterLite: `make bench-site`.

The server is local and compresses nothing. Sizes are those that a host with gzip would send.
"""

import argparse
import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np

from benchmarks.latency import PRESSES, WATCH
from benchmarks.timing import machine, table_row
from svmcourse.publish.chromium import chromium
from svmcourse.publish.site import BUILD, DISTRIBUTION, lite
from svmcourse.publish.site.downloads import LOCK, UNUSED, fetch_pyodide, fetch_wheels, sha256
from tests.helpers.hosting import file_server, megabytes, with_profile
from tests.helpers.live_book import wake

# The slowest further figure, the heaviest page to read, and two that need scikit-learn.
CHAPTERS = ("04_soft_margin", "05_kernels", "06_in_practice", "short_3_kernels")
# From the next click until the spot is live and painted. Playwright's own waiting would add up to 0.5 s.
TIME_A_TAP = """spot => {
  let tapped;
  spot.addEventListener("click", event => tapped = event.timeStamp);
  const note = () => spot.dataset.seconds = (performance.now() - tapped) / 1000;
  const changed = () => spot.ariaBusy === "false" && requestAnimationFrame(() => setTimeout(note));
  new MutationObserver(changed).observe(spot, {attributeFilter: ["aria-busy"]});
}"""
USUAL = """import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatLogSlider, interact
from sklearn.datasets import make_moons
from sklearn.svm import SVC

X, y = make_moons(100, noise=0.2, random_state=0)
across, up = np.meshgrid(np.linspace(-2, 3, 100), np.linspace(-2, 2, 100))

@interact(gamma=FloatLogSlider(1, min=-2, max=2, step=0.1))
def draw(gamma):
    scores = SVC(gamma=gamma).fit(X, y).decision_function(np.c_[across.ravel(), up.ravel()])
    plt.figure(figsize=(5.4, 4.3))
    plt.contourf(across, up, scores.reshape(up.shape))
    plt.scatter(*X.T, c=y)
    plt.show()"""
RUN = """async () => {
  await jupyterapp.shell.currentWidget.sessionContext.ready;
  void jupyterapp.commands.execute("notebook:run-all-cells");
}"""


def stock_site(folder: Path, source: str) -> None:
    """JupyterLite as it comes. ipywidgets is in its lock file, which is quicker than a %pip cell."""
    pyodide = fetch_pyodide(source, BUILD / "pyodide", extra=("jedi", "ssl", *UNUSED))
    wheels = fetch_wheels(BUILD / "wheels")
    with TemporaryDirectory() as contents:
        kernel = {"kernelspec": {"name": "python", "display_name": "Python"}}
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(USUAL)], metadata=kernel)
        nbformat.write(notebook, Path(contents, "usual.ipynb"))
        settings = {lite.KERNEL: {"pyodideUrl": "./pyodide/pyodide.js", "disablePyPIFallback": True}}
        extensions = [wheels["jupyterlab_widgets"], wheels["jupyterlite_pyodide_kernel"]]
        lite.jupyterlite(folder, Path(contents), extensions, {"litePluginSettings": settings})
    (folder / "pyodide").mkdir()
    added = {name: wheels[name] for name in ("comm", "ipywidgets")}
    for path in (pyodide | added).values():
        shutil.copyfile(path, folder / "pyodide" / path.name)
    lock = json.loads(pyodide[LOCK].read_bytes())
    for name, path in added.items():
        entry = {"name": name, "version": path.name.split("-")[1], "file_name": path.name, "imports": [name]}
        lock["packages"][name] = lock["packages"]["six"] | entry | {"sha256": sha256(path.read_bytes())}
    (folder / "pyodide" / LOCK).write_text(json.dumps(lock))


def frames(page) -> dict[str, float]:
    """Move the last slider with the keys, and time each new picture."""
    handle = page.locator(".noUi-handle:visible").last
    handle.evaluate("handle => handle.dataset.lmSuppressShortcuts = true")  # or a notebook takes the keys
    handle.focus()
    page.wait_for_timeout(1000)
    times = []
    for press in range(PRESSES):
        page.evaluate(WATCH)
        page.evaluate("window.taken = 0, void elapsed.then(time => window.taken = time)")
        page.keyboard.press("ArrowRight" if press < PRESSES / 2 else "ArrowLeft")
        times.append(page.wait_for_function("taken").json_value())
        page.wait_for_timeout(100 + press)
    return {"Median frame, ms": np.median(times), "Slowest frame, ms": max(times)}


def seconds(action: Callable, *arguments) -> float:
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def read(page, address: str, chapter: str) -> list:
    """Open a chapter of the book, and return its explorers."""
    page.goto(f"{address}ours/{chapter}.html")
    page.evaluate("MathJax.startup.promise.then(() => {})")
    return page.locator(".svm-figure").all()


def tap(figure) -> float:
    """Scroll to a figure, and time an immediate click on it, in seconds."""
    figure.evaluate("spot => spot.scrollIntoView({behavior: 'instant'})")
    figure.evaluate(TIME_A_TAP)
    timed = wake(figure, "click").and_(figure.page.locator("[data-seconds]"))
    return float(timed.get_attribute("data-seconds"))


def start_book(page, address: str) -> float:
    (figure,) = read(page, address, "00_start_here")
    return tap(figure)


def start_edition(page, address: str) -> float:
    opening = seconds(page.goto, f"{address}ours/live/")
    return opening + seconds(page.locator(".svm-live img").wait_for)


def start_stock(page, address: str) -> float:
    def start() -> None:
        page.goto(f"{address}stock/lab/index.html?path=usual.ipynb")
        page.locator(".jp-Notebook .jp-Cell").first.wait_for()
        page.evaluate(RUN)
        page.locator(".widget-output img").wait_for()

    return seconds(start)


STARTS = {"The book": start_book, "The browser edition": start_edition, "`interact`": start_stock}


@contextmanager
def tab(browser, profile: Path) -> Iterator:
    with with_profile(browser, profile) as context:
        page = context.new_page()
        page.set_default_timeout(300_000)
        yield page


def visits(browser, start: Callable, address: str, sent: list[Path], served: Path) -> dict[str, float]:
    """A first visit, and a second after a restart and a release that changes only the files' dates."""
    with TemporaryDirectory() as profile:
        sent.clear()
        with tab(browser, Path(profile)) as page:
            figures = {"First visit: live figure, s": start(page, address)}
            figures |= frames(page) | {"First visit: fetched, MB": megabytes(sent)}
        for path in served.rglob("*"):
            path.touch()
        sent.clear()
        with tab(browser, Path(profile)) as page:
            figures["After a release: live figure, s"] = start(page, address)
        return figures | {"After a release: fetched, MB": megabytes(sent)}


def chapters(browser, address: str, sent: list[Path]) -> dict[str, float]:
    """What some chapters of the book fetch, and how long their explorers after the first take to start."""
    figures = {}
    for chapter in CHAPTERS:
        with TemporaryDirectory() as profile, tab(browser, Path(profile)) as page:
            sent.clear()
            (first, *others), name = read(page, address, chapter), f"`{chapter}`"
            figures[f"{name}: fetched to read, MB"] = megabytes(sent)
            sent.clear()
            figures[f"{name}: first figure, s"] = tap(first)
            further = [tap(explorer) for explorer in others]
            figures[f"{name}: fetched to make it live, MB"] = megabytes(sent)
            if further:
                figures[f"{name}: slowest further figure, s"] = max(further)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    parser.add_argument("--pyodide", default=DISTRIBUTION)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rounds: dict[str, list[dict[str, float]]] = {name: [] for name in STARTS}
    with TemporaryDirectory() as scratch, chromium() as browser:
        served = Path(scratch)
        shutil.copytree(options.site, served / "ours", copy_function=shutil.copyfile)  # with today's date
        stock_site(served / "stock", options.pyodide)
        with file_server(served) as (address, sent):
            for _ in range(options.rounds):
                for name, start in STARTS.items():
                    rounds[name].append(visits(browser, start, address, sent, served))
                rounds["The book"][-1] |= chapters(browser, address, sent)
    print(machine(), table_row("", *STARTS, "Book / `interact`"), table_row(*["---"] * 5), sep="\n")
    for row in rounds["The book"][0]:
        medians = [np.median([lap[row] for lap in laps]) for laps in rounds.values() if row in laps[0]]
        ratio = [medians[0] / medians[-1]] if len(medians) > 1 and medians[-1] else []
        texts = [f"{value:.3g}" for value in medians + ratio]
        print(table_row(row, *texts, *[""] * (4 - len(texts))))


if __name__ == "__main__":
    main()
