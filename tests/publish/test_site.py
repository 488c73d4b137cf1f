"""The parts of the browser edition that need no Pyodide. test_browser_edition.py has the rest."""

import importlib
import io
import json
import sys
from zipfile import ZipFile

import pytest

from svmcourse.publish.site import build, downloads
from svmcourse.publish.site.packing import explorers_copies, imports, modules, split, split_standard
from svmcourse.publish.site.runtime import newer
from svmcourse.publish.site.runtime.kernel import OnDemand
from svmcourse.student.copies import course_notebook
from svmcourse.student.editions import STAMP
from svmlib import Refusal
from tests.helpers.hosting import file_server


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A distribution in which every package depends on one other."""
    (folder := tmp_path / "source").mkdir()
    packages = {}
    for name in *downloads.WANTED, "pure-eval":
        (folder / f"{name}.whl").write_text(name)
        digest = downloads.sha256(name.encode())
        packages[name] = {
            "file_name": f"{name}.whl",
            "sha256": digest,
            "depends": ["pure_eval", *downloads.UNUSED],
        }
    (lock := folder / downloads.LOCK).write_text(json.dumps({"packages": packages}))
    monkeypatch.setattr(downloads, "CORE", {lock.name: downloads.sha256(lock.read_bytes())})
    return folder


def test_an_address_is_fetched_once_and_again_if_the_cache_is_damaged(source, tmp_path):
    with file_server(source) as (address, sent):
        files = downloads.fetch_pyodide(address, tmp_path / "cache")
        assert set(files) == {downloads.LOCK, *downloads.WANTED, "pure-eval"}
        files["pandas"].write_text("cut short")
        sent.clear()
        assert downloads.fetch_pyodide(address, tmp_path / "cache")["pandas"].read_text() == "pandas"
        assert sent == [source / "pandas.whl"]


@pytest.mark.parametrize("name", [downloads.LOCK, "pure-eval.whl"])
def test_a_changed_or_missing_file_stops_the_build_before_it_writes(name, source, tmp_path):
    (source / name).write_text("something else")
    with pytest.raises(Refusal, match=f"{name} .* wrong SHA-256"):
        build(tmp_path / "site", str(source))
    (source / name).unlink()
    with pytest.raises(Refusal, match=f"Cannot get {name}"):
        build(tmp_path / "site", str(source))
    assert not (tmp_path / "site").exists()


def test_a_folder_named_live_is_replaced_only_if_it_is_ours(tmp_path):
    (tmp_path / "live").mkdir()
    with pytest.raises(Refusal, match="in the way"):
        build(tmp_path, str(tmp_path))


def test_a_start_takes_the_modules_that_it_uses_with_their_data():
    early = ["a/__init__.py", "a/fonts/serif.ttf", "a/used.py"]
    late = ["a/fast.cpython-312.so", "a/b/__init__.py", "a/b/c.py", "a/b/table.npz"]
    compiled = "a/b/__pycache__/c.cpython-312.pyc"
    used = {"book": {early[0]}, "notebook": {early[0], early[2]}}
    archives = split({"a": dict.fromkeys(early + late, b"")}, used, {compiled: b""})
    assert set(archives["book"]) == set(early[:2]) and set(archives["notebook"]) == {early[2]}
    assert set(archives["a"]) == {*late, compiled} and modules(archives["a"]) == ["a.b", "a.fast"]


def test_the_book_takes_a_librarys_bytecode_and_a_notebook_takes_its_source_too():
    compiled = {"__pycache__/a.cpython-312.pyc": b"bytecode"}
    archives = split({"a": {"a.py": b"source"}}, {"book": {"a.py"}, "notebook": {"a.py"}}, compiled)
    assert archives == {"book": {"a.py": b"", **compiled}, "notebook": {"a.py": b"source"}}


def test_the_book_fetches_what_explorers_use_of_a_library_and_can_still_import_the_rest():
    compiled = "a/__pycache__/__init__.cpython-312.pyc"
    library = {"a/__init__.py": b"source", compiled: b"bytecode", "a/table.csv": b"1", "a/rare.py": b"source"}
    archives = {"book": {"b.py": b""}, "notebook": {"b.py": b"source", "c.py": b""}, "a": library}
    archives["pandas"] = {"pandas/__init__.py": b""}
    copies = explorers_copies(archives, {"a/__init__.py", "b.py", "pandas/__init__.py"})
    assert copies == {"book-a": {"a/__init__.py": b"", compiled: b"bytecode", "a/table.csv": b"1"}}
    assert imports(archives, copies) == {
        "book": {"a": "book-a", "a.rare": "a", "c": "notebook"},
        "notebook": {"a": "a", "pandas": "pandas"},
    }


def test_a_standard_package_comes_whole_at_the_start_or_whole_on_demand():
    sources = dict.fromkeys(["json/__init__.py", "json/tool.py", "json5.py", "wsgiref/util.py"], b"")
    start, rest = split_standard(sources, {"json/__init__.pyc": b""})
    assert set(start) == {"json/__init__.pyc", "json/tool.py"} and set(rest) == {
        "json5.py",
        "wsgiref/util.py",
    }


def test_an_import_inside_a_function_fetches_its_archive_once(tmp_path, monkeypatch):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("late_one.py", "def value():\n    import late_two\n    return late_two.VALUE")
        archive.writestr("late_two.py", "VALUE = 42")
    fetched = []

    def fetch(name):
        fetched.append(name)
        return content.getvalue()

    hook = OnDemand({"late_one": "late.zip", "late_two": "late.zip"}, fetch, str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "meta_path", [hook, *sys.meta_path])
    assert importlib.import_module("late_one").value() == 42 and fetched == ["late.zip"]


def test_an_update_returns_a_backup_before_the_notebook_and_leaves_a_namesake_out(released):
    chapter, glossary = "01_maximum_margin.ipynb", "glossary.ipynb"
    course = {name: course_notebook(name) for name in (chapter, glossary)}
    own = {"metadata": {}, "cells": [{"cell_type": "markdown", "id": "a", "source": "My words"}]}
    copies = {chapter: released[chapter], glossary: own}
    first = newer.update(copies, course, [])
    (backup, kept), (name, updated) = first["files"]
    assert kept == released[chapter] and name == chapter
    assert updated["metadata"][STAMP] == course[chapter]["metadata"][STAMP]
    folder = backup.rpartition("/")[0]
    assert folder in "\n".join(first["lines"])
    assert newer.update(copies, course, [folder])["files"][0][0] != backup
    assert newer.update(copies | {chapter: updated}, course, [folder])["files"] == []
