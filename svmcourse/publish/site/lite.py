"""Building JupyterLite around the notebooks, the packed runtime and the extension in svm-live/."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from svmcourse.contents import notebooks
from svmcourse.publish.extension import assemble
from svmcourse.publish.site.downloads import VERSION, sha256
from svmcourse.publish.site.packing import pack
from svmcourse.student.copies import copy_course, course_notebook
from svmcourse.student.editions import STAMP
from svmlib import Refusal

HERE = Path(__file__).parent
RUNTIME = f"pyodide-{VERSION}"
EDITIONS = "editions.json"
KERNEL = "@jupyterlite/pyodide-kernel-extension:kernel"
EXTENSIONS = ("anywidget", "jupyterlab_widgets", "jupyterlite_pyodide_kernel")
# JupyterLite installs these with pip at every start, unless it is told that they are there.
PRESENT = ["micropip", "piplite", "ssl", "sqlite3", "ipykernel", "comm", "pyodide_kernel", "jedi", "ipython"]
BOOT = sha256((HERE / "runtime" / "boot.js").read_bytes())[:12]  # a cached one may not suit the archives
SETTINGS = {
    "appName": "Support vector machines",
    "litePluginSettings": {
        KERNEL: {
            "pyodideUrl": f"./{RUNTIME}/boot.js?{BOOT}",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": PRESENT},
        }
    },
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # svm-live/saving.js does it
        "@jupyterlab/notebook-extension:tracker": {
            "kernelShutdown": True,  # a tablet has little memory
            "windowingMode": "none",  # otherwise a notebook jumps as the heights of unseen cells are measured
        },
    },
    "disabledExtensions": [
        "@jupyterlab/apputils-extension:splash",  # it would cover the bar
        "@jupyter-notebook/lab-extension",  # its buttons lead to pages that are not built
    ],
}


def jupyterlite(target: Path, contents: Path, extensions: Iterable[Path], settings: dict) -> None:
    """Run JupyterLite's own build, with these extensions and none of those that happen to be installed."""
    with TemporaryDirectory() as scratch:
        page = {
            "jupyter-lite-schema-version": 0,
            "jupyter-config-data": {"exposeAppInBrowser": True} | settings,
        }
        options = {
            "output_dir": str(target),
            "contents": [str(contents)],
            "federated_extensions": list(map(str, extensions)),
            "ignore_sys_prefix": True,
            "apps": ["lab"],
            "no_sourcemaps": True,
        }
        Path(scratch, "jupyter-lite.json").write_text(json.dumps(page))
        Path(scratch, "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": options}))
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        result = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if result.returncode:
            raise Refusal(f"JupyterLite's build failed:\n{result.stdout}{result.stderr}")


def build(live: Path, pyodide: dict[str, Path], wheels: dict[str, Path]) -> None:
    with TemporaryDirectory() as scratch:
        copy_course(contents := Path(scratch, "files"))
        ours = assemble(HERE / "svm-live", Path(scratch))
        jupyterlite(live, contents, [*(wheels[name] for name in EXTENSIONS), ours], SETTINGS)
    editions = {path.name: course_notebook(path.name)["metadata"][STAMP] for path in notebooks()}
    (live / EDITIONS).write_text(json.dumps(editions))
    pack(pyodide, wheels, live / RUNTIME)
    worker = live / "service-worker.js"
    worker.write_bytes((HERE / "drive.js").read_bytes() + worker.read_bytes())
    reader = live / "config-utils.js"  # settings from a browser's cache could name files of the last release
    reader.write_bytes(reader.read_bytes().replace(b"fetch(liteUrl)", b'fetch(liteUrl, {cache: "no-cache"})'))
    page, bar = live / "lab" / "index.html", (HERE / "bar.html").read_text(encoding="utf-8")
    html = page.read_text(encoding="utf-8").replace("JupyterLite</title>", f"{SETTINGS['appName']}</title>")
    html = html.replace(f"{reader.name}?", f"{reader.name}?{sha256(reader.read_bytes())[:12]}&")
    page.write_text(html.replace("</body>", f"{bar}</body>"), encoding="utf-8")
