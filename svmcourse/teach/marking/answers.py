"""Find what a student wrote for each part, in the cells of their notebook."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmcourse.teach.record import Json, parts
from svmlib.exercises.answers import Fault
from svmlib.exercises.arithmetic import MODULES, as_python, evaluate, statements

ASSIGNMENT = re.compile(r"^[ \t]*(\w+)[ \t]*=(?!=)", re.M)
# Lines that hold no answer. The name in the last may have changed in the roster since it was printed.
SETUP = re.compile(
    r"|(from [\w.]+ )?import [\w.*, ]+|%matplotlib \w+|For `.*`\. Sheet \S+ \d+ marks? in all\."
)
CHANGING_METHODS = {
    *("append", "extend", "insert", "pop", "remove", "sort", "reverse", "clear"),  # of a list
    *("add", "discard", "update"),  # of a set
    *("fill", "put", "resize", "itemset"),  # of an array
}
BY_CODE = "It is set or changed by code, which is not run."


@dataclass(frozen=True)
class Entry:
    """`value` is `...` for a blank, and a `Fault` for what cannot be read."""

    written: str
    value: Any


def read_answers(
    cells: list[str], sheet: Json, printed: set[str]
) -> tuple[dict[str, list[Entry]], list[str]]:
    """Every answer that is given to each part, and the student's other lines.

    `printed` holds the sheet's own lines. A blank part has no entries.
    """
    forms = {part["name"]: part["form"] for part in parts(sheet)}
    reading = _Reading()
    notes = []
    for cell in cells:
        lines = [line for line in map(str.strip, cell.splitlines()) if line not in printed]
        notes += [line for line in lines if not _is_expected(line, forms)]
        if lines or ASSIGNMENT.search(cell):  # or it is only the sheet's own text
            reading.read(cell)
    reading.doubt_shared_lists()
    answers = {}
    for name in forms:
        missing = Entry("", Fault(f"The line that starts with {name} = is missing."))
        answers[name] = [entry for entry in reading.entries[name] or [missing] if entry.value is not ...]
    return answers, notes


def _is_expected(line: str, forms: dict[str, str]) -> bool:
    """Whether a line holds no answer, or sets one part and has no comment but the sheet's own."""
    if not (assigned := ASSIGNMENT.match(line)) or (name := assigned[1].lower()) not in forms:
        return bool(SETUP.fullmatch(line))
    code, _, comment = line.partition("#")
    return comment.strip() in ("", forms[name]) and ";" not in code


class _Reading:
    """Follows a notebook's assignments without running any."""

    def __init__(self) -> None:
        self.entries: dict[str, list[Entry]] = defaultdict(list)  # by the name in lower case
        self._values: dict[str, Any] = {}
        self._together: list[set[str]] = []  # names that may refer to one list or array
        self._altered: dict[str, str] = {}  # names that code changes in place, each with that code

    def read(self, cell: str) -> None:
        source = as_python(re.sub(r"(?m)^[%!].*", "", cell))
        if (whole := statements(source)) is not None:
            return self._follow(whole, source)
        # A slip in one line must not hide the others, so a cell that is not valid Python is cut at each name.
        starts = [found.start() for found in ASSIGNMENT.finditer(source)]
        for start, end in zip([0, *starts], [*starts, None]):
            piece = source[start:end].strip()
            if (some := statements(piece)) is not None:
                self._follow(some, piece)
            elif ASSIGNMENT.match(piece):
                name, _, written = (text.strip() for text in piece.partition("="))
                self._set(name, written, Fault("It is not written as Python writes a number or a list."))

    def doubt_shared_lists(self) -> None:
        """Code that changes a list under one name changes it under all its names."""
        for names in self._together:
            if changed := sorted(names & self._altered.keys()):
                for name in names - self._altered.keys():
                    if isinstance(self._values.get(name), list | set | np.ndarray):
                        self._set(name, self._altered[changed[0]], Fault(BY_CODE))

    def _follow(self, some: list[ast.stmt], source: str) -> None:
        lines = source.encode().splitlines()
        for statement in some:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=expression):
                    value = self._evaluated(expression)
                    if isinstance(value, Fault):
                        self._alter(expression, _source(statement, lines))
                    elif name in _names(expression):
                        del self.entries[name.lower()][-1:]  # a step on the way, as in w = w / 2
                    self._set(name, _source(expression, lines), value)
                    if not isinstance(value, float):
                        self._join(statement)
                case ast.Expr(value=ast.Call(func=ast.Name(id="print"))):
                    self._alter(statement, _source(statement, lines))
                case _:
                    self._alter(statement, _source(statement, lines))
                    self._join(statement)

    def _evaluated(self, expression: ast.expr) -> Any:
        try:
            return evaluate(expression, self._values)
        except Fault as fault:
            return fault

    def _set(self, name: str, written: str, value: Any) -> None:
        self._values[name] = value
        self.entries[name.lower()].append(Entry(written, value))

    def _alter(self, code: ast.AST, written: str) -> None:
        changed = list(_changed_in_place(code))
        self._altered |= dict.fromkeys(changed, written)
        for name in dict.fromkeys([*_bound(code), *changed]):
            self._set(name, written, Fault(BY_CODE))

    def _join(self, statement: ast.stmt) -> None:
        mentioned = {*_names(statement), *_bound(statement)}
        names = {
            name for name in mentioned & self._values.keys() if not isinstance(self._values[name], float)
        }
        if len(names) > 1:
            apart = [group for group in self._together if not group & names]
            self._together = [*apart, names.union(*(group for group in self._together if group & names))]


def _bound(code: ast.AST) -> Iterator[str]:
    """The names that some code gives a value."""
    for node in ast.walk(code):
        match node:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
                yield name


def _changed_in_place(code: ast.AST) -> Iterator[str]:
    for node in ast.walk(code):
        match node:
            case ast.Call(func=ast.Attribute(value=changed, attr=method)) if method in CHANGING_METHODS:
                yield from _names(changed) - set(MODULES)
            case (
                ast.Subscript(value=changed, ctx=ast.Store() | ast.Del())
                | ast.Attribute(value=changed, ctx=ast.Store())
                | ast.AugAssign(target=changed)
                | ast.keyword(arg="out", value=changed)
            ):
                yield from _names(changed)


def _names(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def _source(node: Any, lines: list[bytes]) -> str:
    """The start of a node's text. `ast.get_source_segment` splits the whole cell again on every call."""
    own = lines[node.lineno - 1 : node.end_lineno][:10]
    if node.end_lineno == node.lineno:
        return own[0][node.col_offset : node.end_col_offset][:300].decode(errors="ignore")
    return b" ".join(own)[node.col_offset :][:300].decode(errors="ignore")
