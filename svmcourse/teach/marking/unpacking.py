"""The files in a folder or a zip archive, and in the students' own archives inside it."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import BadZipFile, ZipFile, ZipInfo, is_zipfile

from svmlib import Refusal

LARGEST_FILE = 20_000_000  # bytes, which allows for photographs of working
MOST_ZIPPED = 50  # files in a student's own archive
UTF8_FLAG = 0x800
# What Jupyter, macOS and Windows leave behind is not anyone's work.
CLUTTER = re.compile(r"\.ipynb_checkpoints|__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini")
UNREADABLE = OSError, EOFError, RuntimeError, ValueError, BadZipFile, zlib.error


class File(NamedTuple):
    """`time` is when the file, or the archive that holds it, was saved. `fault` says why it was not read."""

    name: str
    time: float
    raw: bytes = b""
    fault: str = ""
    remedy: str = ""


def unpack(handed_in: Path) -> Iterator[File]:
    """Each file's name starts with that of `handed_in`."""
    top = handed_in.resolve().name
    if handed_in.is_dir():
        files = _in_folder(handed_in, top)
    elif is_zipfile(handed_in):
        files = _in_download(handed_in, top)
    else:
        raise Refusal(f"{handed_in} is not a folder or a zip archive of handed-in notebooks.")
    for file in files:
        zipped = file.name.lower().endswith(".zip") and 0 < len(file.raw) <= LARGEST_FILE
        yield from _in_own_archive(file) if zipped else [file]


def _in_folder(folder: Path, name: str) -> Iterator[File]:
    for path in sorted(folder.iterdir()):
        own = f"{name}/{path.name}"
        if CLUTTER.fullmatch(path.name):
            continue
        try:
            if path.is_dir():
                yield from _in_folder(path, own)
            elif path.is_file():
                yield _read(own, path.stat().st_mtime, partial(io.FileIO, path))
            else:
                yield File(own, 0, fault="is not an ordinary file")
        except OSError as error:
            yield File(own, 0, fault=f"cannot be opened ({error.strerror})")


def _in_download(path: Path, name: str) -> Iterator[File]:
    try:
        archive = ZipFile(path)
    except UNREADABLE as error:
        raise Refusal(f"{path} is damaged ({error}). Download it again.") from None
    with archive:
        yield from _in_archive(archive, name, path.stat().st_mtime)


def _in_own_archive(file: File) -> list[File]:
    try:
        archive = ZipFile(io.BytesIO(file.raw))
    except UNREADABLE as error:
        return [file._replace(fault=f"cannot be opened ({error})")]
    if not 0 < (count := len(_entries(archive))) <= MOST_ZIPPED:
        return [
            file._replace(fault=f"holds {count} files", remedy="unpack the sheet yourself if it is there")
        ]
    return list(_in_archive(archive, file.name, file.time))


def _in_archive(archive: ZipFile, name: str, time: float) -> Iterator[File]:
    for path, entry in _entries(archive):
        yield _read(f"{name}/{path}", time, partial(archive.open, entry))


def _entries(archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    """The files, each with a plain relative path, however the program that made the archive spelt it."""
    entries = []
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        if not entry.flag_bits & UTF8_FLAG:  # macOS writes UTF-8 and does not say so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        steps = [step for step in name.split("/") if step not in ("", ".", "..")]
        if steps and not name.endswith("/") and not any(map(CLUTTER.fullmatch, steps)):
            entries.append(("/".join(steps), entry))
    return sorted(entries, key=lambda pair: pair[0])


def _read(name: str, time: float, opened: Callable[[], IO[bytes]]) -> File:
    try:
        with opened() as file:
            return File(name, time, file.read(LARGEST_FILE + 1))
    except UNREADABLE as error:
        return File(name, time, fault=f"cannot be opened ({error})")
