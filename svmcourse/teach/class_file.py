"""One page for the whole class, from which each student takes their own sheet by typing their ID."""

import base64
import hashlib
import json
import zlib
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

from svmcourse.teach.record import Json, Record
from svmcourse.teach.roster import Roster
from svmcourse.teach.sheets import notebook
from svmcourse.teach.tiles import SIDE, Tiles

TEMPLATE = Template(Path(__file__).with_name("class_file.html").read_text(encoding="utf-8"))
HOLDER = "@ID@"  # the page puts what the student typed in its place
ROUNDS = 2000  # of hashing, to slow a search through likely IDs and yet make a large class quickly


def class_file(record: Record, roster: Roster) -> bytes:
    """The page holds each sheet without its student's name, and only salted hashes of the IDs."""
    salt = record.derived("class file")
    students = sorted(roster.students, key=lambda student: record.sheets[student]["code"])
    places = {student: place for place, student in enumerate(students)}
    index = {_hashed(typed, salt): places[student] for typed, student in roster.by_own_id().items()}
    tiles = Tiles()
    sheets = _sheets(record, students, tiles)
    data = {
        "salt": salt,
        "rounds": ROUNDS,
        "holder": HOLDER,
        "index": dict(sorted(index.items())),
        "sheets": _packed(json.dumps(sheets, separators=(",", ":")).encode()),
        "side": SIDE,
        "tiles": _packed(b"".join(tiles.numbers)),
    }
    return TEMPLATE.substitute(
        title=escape(record.title), asked=roster.asked_for, data=json.dumps(data)
    ).encode()


def _sheets(record: Record, students: list[str], tiles: Tiles) -> Json:
    """Notebooks with numbers in place of their cells, and cells with numbers in place of their pictures."""
    pictures: dict[str, int] = {}

    def numbered(problem: Json) -> Json:
        png = problem["picture"]
        return problem | {"picture": png and str(pictures.setdefault(png, len(pictures)))}

    notebooks = []
    for student in students:
        sheet = record.sheets[student]
        light = replace(record, sheets={student: sheet | {"problems": [*map(numbered, sheet["problems"])]}})
        notebooks.append(json.loads(notebook(light, student, name=HOLDER)))
    # Sorting brings like cells together, where they compress best.
    texts = [[*map(json.dumps, one["cells"])] for one in notebooks]
    cells = {text: n for n, text in enumerate(sorted({text for own in texts for text in own}))}
    return {
        "notebooks": [one | {"cells": [*map(cells.get, own)]} for one, own in zip(notebooks, texts)],
        "cells": [*cells],
        "pictures": [tiles.cut(base64.b64decode(png)) for png in pictures],
    }


def _packed(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def _hashed(typed: str, salt: str) -> str:
    return hashlib.pbkdf2_hmac("sha256", typed.encode(), salt.encode(), ROUNDS, dklen=16).hex()
