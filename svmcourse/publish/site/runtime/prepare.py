"""Runs in Pyodide during the build, to note the files of a start and compile what the course imports.

`book` and then `notebook` each run in a Python of their own.
"""

import json
import py_compile
import sys
from importlib import import_module, invalidate_caches
from importlib.util import cache_from_source
from pathlib import Path
from types import ModuleType
from zipfile import ZipFile

STANDARD = "/lib/python312.zip/"
WORK = Path("/work")
tried: set[str] = set()  # the file of each module that began to run, even if its import then failed


def book() -> None:
    import_module("svmcourse.publish.site.runtime.kernel")
    page = import_module("svmcourse.publish.site.runtime.page").Page(lambda *message: None)
    page.run("from svmlib import widgets; widgets.playground()")
    page.run("from svmlib.exercises import practice; practice('hard-margin', seed=1)")
    page.run("from svmcourse.publish.site.runtime.answering import AnswerBox; AnswerBox('distance')")
    (WORK / "book.json").write_text(json.dumps(imported()))
    for name in import_module("svmlib.widgets").__all__:
        page.run(f"from svmlib import widgets; widgets.{name}()")
    (WORK / "explorers.json").write_text(json.dumps(imported()))
    compile_imported()


def notebook() -> None:
    try:
        import_module("svmcourse.publish.site.runtime.kernel").start()
    finally:
        sys.stderr = sys.__stderr__  # the kernel has taken it, and no notebook is there to show an error
    import_module("piplite")  # JupyterLite imports it at every start
    import_module("pyodide_kernel").ipython_shell.send_comm = lambda *message: None  # no page is listening
    import_module("svmlib.widgets").playground()._ipython_display_()
    (WORK / "notebook.json").write_text(json.dumps(imported()))
    for statement in json.loads((WORK / "imports.json").read_text()):
        exec(statement, {})
    compile_imported()


def imported() -> list[str]:
    names = [vars(module) for module in list(sys.modules.values()) if isinstance(module, ModuleType)]
    return sorted(tried | {file for known in names if (file := known.get("__file__"))})


def note_module(event: str, arguments: tuple) -> None:
    if event == "exec" and (file := arguments[0].co_filename).endswith(".py") and Path(file).exists():
        tried.add(file)


def compile_imported() -> None:
    with ZipFile(STANDARD.rstrip("/")) as standard:
        for file in imported():
            if file.startswith(STANDARD) and file.endswith(".py"):
                name = file.removeprefix(STANDARD)
                compile_to(f"{WORK}/standard/{name}c", standard.extract(name, "/tmp"), file)
            elif "site-packages" in file and file.endswith(".py"):
                compile_to(cache_from_source(file), file, file)


def compile_to(target: str, source: str, name: str) -> None:
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # unpacking changes a file's date
    if not Path(target).exists():
        py_compile.compile(source, target, name, doraise=True, invalidation_mode=unchecked)


invalidate_caches()
sys.addaudithook(note_module)
