"""Packing Python for the browser. The archive `book` has the files that a page of the book starts with, and
`notebook` has what JupyterLite adds. The rest of each library, or of each part of SciPy, has its own.
Where an explorer needs a part of that rest, the book has a smaller copy, such as `book-scikit-learn`.
The modules that the course imports are compiled beforehand.
"""

import ast
import io
import json
import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from svmcourse.contents import PACKAGE, notebooks
from svmcourse.publish.site.downloads import CORE, LOCK, sha256
from svmcourse.student.copies import course_notebook
from svmcourse.student.editions import text
from svmlib import Refusal

RUNTIME = Path(__file__).with_name("runtime")
INSTALLED = "/lib/python3.12/site-packages/"
STANDARD = "python_stdlib.zip"
AT_START = ("openblas", "book", "course")
WITHHELD = "pandas"  # from the book. scikit-learn imports it if it can, and no explorer needs it
LONG_AGO = 946_684_800  # the start of 2000
# Data that no explorer reads. They write in two fonts.
NOT_FOR_THE_BOOK = re.compile(
    r"/labextension/|/mpl-data/(images|sample_data|fonts)/(?!ttf/DejaVuSans(-Bold)?\.)|/_sobol_direction"
)
FOR_COMPILERS = (".a", ".c", ".cpp", ".h", ".pxd", ".pxi", ".pyi", ".pyx", ".tp")
COURSE = (
    "svmlib/**/*",
    "svmcourse/chapters/**/*",
    "svmcourse/contents.py",
    "svmcourse/files.py",
    "svmcourse/student/alignment.py",
    "svmcourse/student/copies.py",
    "svmcourse/student/editions.py",
    "svmcourse/student/first_edition.json",
    "svmcourse/student/imports.py",
    "svmcourse/student/merging.py",
    "svmcourse/student/updating.py",
    "svmcourse/publish/site/runtime/answering.py",
    "svmcourse/publish/site/runtime/kernel.py",
    "svmcourse/publish/site/runtime/newer.py",
    "svmcourse/publish/site/runtime/page.py",
)

Files = dict[str, bytes]  # by their paths in site-packages


def pack(pyodide: dict[str, Path], wheels: dict[str, Path], folder: Path) -> None:
    """Write the runtime into `folder`."""
    folder.mkdir(parents=True)
    shutil.copyfile(RUNTIME / "boot.js", folder / "boot.js")
    for name in sorted(CORE.keys() - {LOCK, STANDARD}):
        write_lasting(folder / name, pyodide[name].read_bytes())
    packages = {name: path for name, path in (pyodide | wheels).items() if path.suffix == ".whl"}
    libraries = {name: dict(_contents(path)) for name, path in packages.items()} | {"course": _course()}
    used, made, compiled = _prepare(libraries, pyodide[LOCK].parent)
    standard, libraries["standard-rest"] = split_standard(dict(_contents(pyodide[STANDARD])), compiled)

    archives = split(libraries, used, made) | {"openblas": dict(_contents(pyodide["openblas"]))}
    copies = explorers_copies(archives, used["explorers"])
    entries = {name: _write(name, files, folder) for name, files in sorted((archives | copies).items())}
    entries["openblas"] |= {"package_type": "shared_library", "install_dir": "dynlib"}
    entries["book"]["depends"] = ["openblas"]
    entries["notebook"]["depends"] = ["book"]
    lock = json.loads(pyodide[LOCK].read_bytes()) | {"packages": entries}
    lock["standard_library"] = _write("standard", standard, folder)["file_name"]
    lock["imports"] = {
        start: {module: entries[name]["file_name"] for module, name in sources.items()}
        for start, sources in imports(archives, copies).items()
    }
    (folder / LOCK).write_text(json.dumps(lock))


def split(libraries: dict[str, Files], used: dict[str, set[str]], made: Files) -> dict[str, Files]:
    """The archives, by name. `used` lists the modules of each start, and `made` holds bytecode and caches."""
    archives: dict[str, Files] = defaultdict(dict)
    everything = {path for files in libraries.values() for path in files}
    for library, files in libraries.items():
        for path, content in files.items():
            name = _archive(library, path, _owner(path, everything), used)
            archives[name][path] = content
            if (compiled := _bytecode(path)) in made:
                archives[name][compiled] = made[compiled]
                if name == "book":  # Python needs the source only to exist, until a traceback quotes it
                    archives["book"][path], archives["notebook"][path] = b"", content
    archives["book"] |= {path: content for path, content in made.items() if not path.endswith(".pyc")}
    return dict(archives)


def split_standard(sources: Files, compiled: Files) -> tuple[Files, Files]:
    """The standard library's packages that the course imports, with bytecode for source, and the others."""
    imported = {_top_level(path) for path in compiled}
    rest = {path: code for path, code in sources.items() if _top_level(path) not in imported}
    kept = {path: code for path, code in sources.items() if path not in rest and f"{path}c" not in compiled}
    return kept | compiled, rest


def _top_level(path: str) -> str:
    return re.split("[/.]", path)[0]


def explorers_copies(archives: dict[str, Files], used: set[str]) -> dict[str, Files]:
    """For each archive that comes on demand, the files that explorers use, with bytecode for source."""
    copies: dict[str, Files] = defaultdict(dict)
    everything = {path for files in archives.values() for path in files}
    for name in archives.keys() - {*AT_START, WITHHELD}:
        files, copy = archives[name], f"book-{name}"
        for path in files.keys() - archives["book"].keys():
            if _owner(path, everything) in used and not (
                path.endswith(".pyc") or NOT_FOR_THE_BOOK.search(path)
            ):
                copies[copy][path] = files[path]
                if (compiled := _bytecode(path)) in files:
                    copies[copy] |= {path: b"", compiled: files[compiled]}
    return dict(copies)


def imports(archives: dict[str, Files], copies: dict[str, Files]) -> dict[str, dict[str, str]]:
    """For each start, the archive that the import of a module fetches."""
    later = {name: set(files) for name, files in archives.items() if name not in AT_START}
    copied = {path for files in copies.values() for path in files}
    rest = {name: paths - copied - archives["book"].keys() for name, paths in later.items()}
    rest.pop(WITHHELD, None)
    listings = {
        "book": rest | {name: set(files) for name, files in copies.items()},
        "notebook": {name: paths for name, paths in later.items() if name != "notebook"},
    }
    return {
        start: {module: name for name, paths in sorted(listing.items()) for module in modules(paths)}
        for start, listing in listings.items()
    }


def _archive(library: str, path: str, owner: str, used: dict[str, set[str]]) -> str:
    if library == "course":
        return library
    if owner in used["book"]:
        return "notebook" if NOT_FOR_THE_BOOK.search(path) else "book"
    if owner in used["notebook"]:
        return "notebook"
    return "-".join(PurePosixPath(owner).parent.parts[:2]) if library == "scipy" else library


def write_lasting(path: Path, content: bytes) -> None:
    """Write a file whose address will never have other content. Servers tell that from its date."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (LONG_AGO, LONG_AGO))


def _owner(path: str, everything: set[str]) -> str:
    """The module whose import must bring this file: itself, or for data the package that holds it."""
    if path.endswith((".py", ".so")):
        return path
    packages = (f"{folder}/__init__.py" for folder in PurePosixPath(path).parents)
    # A library's metadata is in no package, and may be asked for at any time.
    return next((package for package in packages if package in everything), "")


def _bytecode(path: str) -> str:
    file = PurePosixPath(path)
    return str(file.parent / "__pycache__" / f"{file.stem}.cpython-312.pyc") if file.suffix == ".py" else ""


def modules(paths: Iterable[str]) -> list[str]:
    """The names by which an import can first reach these files, which omits those inside a listed package."""
    names = {
        path.partition(".")[0].removesuffix("/__init__").replace("/", ".")
        for path in paths
        if path.endswith((".py", ".so"))
    }
    return sorted(name for name in names if name.rpartition(".")[0] not in names)


def _contents(wheel: Path | io.BytesIO) -> Iterator[tuple[str, bytes]]:
    """The files that a running program may need. JupyterLite's own wheel holds the kernel's wheels."""
    with ZipFile(wheel) as archive:
        for name in archive.namelist():
            parts = PurePosixPath(name).parts
            if name.endswith(".whl") and "pypi" in parts and "widgetsnbextension" not in name:
                yield from _contents(io.BytesIO(archive.read(name)))
            elif not (
                name.endswith(("/", "/RECORD", *FOR_COMPILERS))
                or "tests" in parts
                or parts[0].endswith(".data")
            ):
                yield name, archive.read(name)


def _course() -> Files:
    root = PACKAGE.parent
    paths = [path for pattern in COURSE for path in root.glob(pattern) if "__pycache__" not in path.parts]
    files = [path for path in paths if path.is_file() and not path.name.startswith("test_")]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def _imports(course: Files) -> list[str]:
    """An import of each of the course's modules, and every import that they or the notebooks spell out."""
    folders = "svmlib", "svmcourse/chapters"
    sources = {
        path: code for path, code in course.items() if path.startswith(folders) and path.endswith(".py")
    }
    cells = [cell for path in notebooks() for cell in course_notebook(path.name)["cells"]]
    code = [text(cell).encode() for cell in cells if cell["cell_type"] == "code"]
    statements = {
        ast.unparse(node)
        for source in [*sources.values(), *code]
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Import) or isinstance(node, ast.ImportFrom) and not node.level
    }
    return sorted(statements | {f"import {name}" for path in sources for name in modules([path])})


def _prepare(libraries: dict[str, Files], pyodide: Path) -> tuple[dict[str, set[str]], Files, Files]:
    """Run prepare.py. Return the files of each stage, the files made, and the standard library's bytecode."""
    node = shutil.which("node")
    if not node:
        raise Refusal("The browser edition needs Node.js, to compile its Python.")
    files = {path: content for library in libraries.values() for path, content in library.items()}
    with TemporaryDirectory() as scratch:
        packages, work = Path(scratch, "packages"), Path(scratch)
        for path, content in files.items():
            (packages / path).parent.mkdir(parents=True, exist_ok=True)
            (packages / path).write_bytes(content)
        (work / "imports.json").write_text(json.dumps(_imports(libraries["course"])))
        used = {}
        for start in "book", "notebook":
            if subprocess.run([node, RUNTIME / "prepare.mjs", pyodide, packages, work, start]).returncode:
                raise Refusal("The course does not start in Pyodide. Add any missing library to wheels.txt.")
        for stage in "book", "explorers", "notebook":
            imported = json.loads((work / f"{stage}.json").read_text())
            used[stage] = {"", *(path.removeprefix(INSTALLED) for path in imported)}
        made = {path: content for path, content in _read(packages).items() if content != files.get(path)}
        return used, made, _read(work / "standard")


def _read(folder: Path) -> Files:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def _zipped(files: Files) -> bytes:
    """The same files give the same bytes, so a new release leaves the libraries in a browser's cache."""
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for path in sorted(files):
            archive.writestr(ZipInfo(path), files[path], ZIP_DEFLATED, compresslevel=9)
    return content.getvalue()


def _write(name: str, files: Files, folder: Path) -> dict:
    """Write an archive, and return its entry in the lock file."""
    digest = sha256(content := _zipped(files))
    write_lasting(folder / (file := f"{name}-{digest[:12]}.zip"), content)
    return {
        "name": name,
        "version": "0",
        "file_name": file,
        "sha256": digest,
        "package_type": "package",
        "install_dir": "site",
        "depends": [],
        "imports": [],  # Pyodide would link every extension module of the archive, used or not
    }
