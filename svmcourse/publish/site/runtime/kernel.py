"""Starting the browser's Python, which fetches the rest of a library when an import first asks for it."""

import io
import sys
import sysconfig
from collections.abc import Callable
from importlib import import_module, invalidate_caches
from importlib.machinery import PathFinder
from zipfile import ZipFile

PACKAGES = sysconfig.get_path("purelib")
MOST_WRITES = 3000  # each is a message to the page, and a print makes two or more


class OnDemand:
    """An import hook that unpacks a module's archive, and leaves the importing to Python's own finders.

    JupyterLite reads only the imports that a cell spells out. This also sees those inside functions.
    """

    def __init__(self, archives: dict[str, str], fetch: Callable[[str], bytes], folder: str) -> None:
        self.archives, self.fetch, self.folder = archives, fetch, folder

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if archive := self.archives.get(name):
            ZipFile(io.BytesIO(self.fetch(archive))).extractall(self.folder)
            self.archives = {module: other for module, other in self.archives.items() if other != archive}
            invalidate_caches()


def download(address: str) -> bytes:
    """An import cannot await, so this blocks, which a browser allows outside the page's own thread."""
    from js import XMLHttpRequest
    from pyodide.ffi import JsException

    request = XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except JsException:
        request.abort()
    if request.status != 200:  # not an ImportError, which a library might take for a missing extra
        raise ConnectionError(
            f"Could not download {address}. Check your connection, and run the cell again. "
            "If that fails, reload the page. Your work is kept."
        )
    return request.response.to_bytes()


def prepare_imports(address: str, archives: dict[str, str]) -> None:
    """Serve the import of each of these modules from its archive, which is at `address`."""
    hook = OnDemand(archives, lambda name: download(address + name), PACKAGES)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), hook)  # a module that is built in needs no file


def rationed(write: Callable[[str], None], request: Callable[[], object]) -> Callable[[str], None]:
    """Show only the first writes of each request. An endless loop that printed would freeze the page."""
    current, count = None, 0

    def limited(text: str) -> None:
        nonlocal current, count
        count, current = count + 1 if request() is current else 1, request()
        if count <= MOST_WRITES:
            write(text)
        elif count == MOST_WRITES + 1:
            write(
                "\n[The rest is too long to show. If the cell never ends, choose Kernel > Restart Kernel.]\n"
            )

    return limited


def start() -> None:
    """Import what every chapter needs, before the student's folder is mounted and slows each import."""
    lite = import_module("pyodide_kernel")
    shell = lite.ipython_shell
    shell.kernel._parent_header = {}  # the request being served, which is unset until the first
    for stream in lite.stdout_stream, lite.stderr_stream:
        stream.write = rationed(stream.write, shell.kernel.get_parent)
    shell.Completer.use_jedi = False  # it is left out, being slow to load
    hook, publish = shell.displayhook, shell.displayhook.finish_displayhook
    hook.finish_displayhook = lambda: hook.data and publish()  # or an empty output follows each picture
    import_module("svmlib.widgets")
