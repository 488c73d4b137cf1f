"""The course as a static site, made from the built notebooks. It needs npm once, to fetch MathJax."""

import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from svmcourse.contents import BUILD, NOTEBOOKS, PACKAGE
from svmcourse.publish.book.front import front_page
from svmcourse.publish.book.reading import for_reading
from svmcourse.publish.book.search import write_index

HERE = Path(__file__).parent
DOCS = PACKAGE.parent / "docs"
TITLE = "Support vector machines, step by step"
LIVE = "live/lab/index.html"  # the browser edition, from the book's folder
UNLISTED = "---\norphan: true\nmyst: {all_links_external: true}\n---\n"

MATHJAX = "4.1.3"  # from version 4, it breaks a long formula into lines
PACKAGES = {  # the files that a page may ask for, so that the site needs no network
    "mathjax": ("startup.js", "core.js", "input/tex", "output/svg.js", "a11y/assistive-mml.js", "LICENSE"),
    "@mathjax/mathjax-tex-font": ("svg.js",),
}
SETTINGS = {
    "project": TITLE,
    "copyright": "2027, the svmlib authors",
    "author": "the svmlib authors",
    "extensions": ["myst_nb"],
    "nb_execution_mode": "off",
    "nb_code_prompt_show": "Show the imports",
    "nb_code_prompt_hide": "Hide the imports",
    "myst_enable_extensions": ["colon_fence", "dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 6,
    "myst_heading_slug_func": f"{__name__}.anchor",
    "myst_update_mathjax": False,  # book.js has its settings
    "suppress_warnings": ["myst.header"],  # a heading's level is chosen for its slide, and may skip one
    "html_theme": "sphinx_book_theme",
    "html_title": TITLE,
    # A navbar would bring back the parent theme's header, whose hidden buttons take over both menus.
    "html_theme_options": {"use_download_button": False, "navbar_persistent": []},
    "html_context": {"default_mode": "auto"},
    "html_static_path": ["_static"],
    "html_css_files": ["book.css"],
    "html_js_files": ["book.js", "returning.js"],
    "templates_path": [str(HERE / "templates")],
    "html_additional_pages": {"search": "search.html"},
    "html_copy_source": False,
    "mathjax_path": "mathjax/startup.js",
    "mathjax_options": {"defer": "defer"},
}


def anchor(heading: str) -> str:
    """A heading's name in a link, as JupyterLab spells it, so that one link serves both."""
    return heading.replace(" ", "-")


def fetch(package: str, version: str = MATHJAX) -> Path:
    """The npm package's archive, which is downloaded once."""
    archive = BUILD / f"{package.lstrip('@').replace('/', '-')}-{version}.tgz"
    if not archive.exists():
        npm = shutil.which("npm") or sys.exit(
            "The book needs npm, which comes with Node.js, to fetch MathJax."
        )
        BUILD.mkdir(exist_ok=True)
        if subprocess.run([npm, "pack", "--silent", f"{package}@{version}"], cwd=BUILD).returncode:
            sys.exit(f"npm could not fetch {package}. The first build of the book needs a network.")
    return archive


def add_mathjax(static: Path) -> None:
    for package, wanted in PACKAGES.items():
        with tarfile.open(fetch(package)) as archive:
            for member in archive:
                name = member.name.removeprefix("package/")
                if name.startswith(wanted) and (content := archive.extractfile(member)):
                    target = static / Path(package).name / name
                    target.parent.mkdir(parents=True, exist_ok=True)
                    target.write_bytes(content.read())


def add_docs(folder: Path) -> None:
    """Copy the manual. Its links suit Sphinx's own anchors, so MyST is told to leave them alone."""
    folder.mkdir()
    for path in DOCS.glob("*.md"):
        text = re.sub(r"\]\((\w+)\.md", r"](\1.html", path.read_text(encoding="utf-8"))
        text = re.sub(r"\]\(\.\./notebooks/(\w+)\.ipynb", r"](../\1.html", text)
        (folder / path.name).write_text(UNLISTED + text, encoding="utf-8")


def build(site: Path, notebooks: Path = NOTEBOOKS, live: bool = False) -> int:
    """Write the book into `site`, beside whatever else is there, and return Sphinx's status.

    A warning, such as a broken link, is a failure. With `live`, pages link to the browser edition in `site`.
    """
    with TemporaryDirectory() as scratch, docutils_namespace():
        source, output = Path(scratch, "source"), Path(scratch, "html")
        add_mathjax(shutil.copytree(HERE / "static", source / "_static"))
        add_docs(source / "docs")
        paths = sorted(notebooks.glob("*.ipynb"))
        nbformat.write(front_page(paths, LIVE if live else ""), source / "index.ipynb")
        for path in paths:
            page = for_reading(nbformat.read(path, as_version=4), f"{LIVE}?path={path.name}" if live else "")
            nbformat.write(page, source / path.name)
        sphinx = Sphinx(source, None, output, f"{scratch}/trees", "html", SETTINGS, None, warningiserror=True)
        sphinx.set_html_assets_policy("always")  # the search page has no formula until it shows excerpts
        sphinx.builder.search = False  # type: ignore[attr-defined]  # Pagefind makes the index
        sphinx.build()
        write_index(output)
        shutil.copytree(output, site, dirs_exist_ok=True)
        return sphinx.statuscode
