"""A notebook as a page of the book, where no code can be edited."""

import ast
import re
from collections.abc import Iterator
from html import escape
from itertools import takewhile

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from svmcourse.publish.book.spots import SCRIPTS, answer_box, spot, with_steps
from svmlib.exercises import COURSE, exercise
from svmlib.exercises.feedback import TITLES
from svmlib.exercises.problems.problem import Problem
from svmlib.exercises.runner import Exercise, Proof

STILL = '<p class="still">The opening picture of an explorer. It moves only in the live notebook.</p>'
UNSEEN = "pass"  # code for a cell that shows only its output, since MyST-NB drops an empty cell
# What serves only to type an answer: the name of a problem's part, its seed, or a line to write on.
FOR_TYPING = re.compile(r" \((`\w+` is .*|seed \d+)\)$|^.*\*Write [\w ]*here\.\*$", re.M)
STEPS = re.compile(r"(.*?^1\. .*?)(?:\n\n(?![\d ])|\Z)(.*)", re.M | re.S)  # to a list's end, and the rest
TO_TRY = "What to try in the live notebook"
PRACTICE = """## Practice

Solve each problem on paper before you open its solution. The live notebook checks your answers, and sets
as many new problems of each kind as you like."""
PRACTICE_HERE = """## Practice

Solve each problem on paper. The button under it checks your answers, and sets as many new problems of that
kind as you like."""


def for_reading(notebook: NotebookNode, live: str = "") -> NotebookNode:
    """Put the title first, fold imports, hints and solutions, and say what needs the live notebook.

    `live` is the notebook's address in the browser edition, if the site has one. Explorers and questions
    then work in the page.
    """
    title = next((cell for cell in notebook.cells if _is_text(cell, "# ")), None)
    cells: list[NotebookNode] = []
    explorer = None  # the place in `cells` of the explorer that this section is about
    for cell in sorted(notebook.cells, key=lambda cell: cell is not title):
        if _is_explorer(cell):
            explorer = len(cells)
        elif _is_text(cell, "#"):
            explorer = None
        if "live" in cell.metadata.get("tags", []):
            if _is_text(cell, "## Practice"):
                cells.append(new_markdown_cell(PRACTICE_HERE if live else PRACTICE))
            elif live and cell.cell_type == "code" and "revise(" in cell.source:
                cells += spot("revision", cell.source)
            elif explorer is not None and _is_text(cell):  # the steps say what an explorer shows
                cells[explorer:] = _add_steps(cells[explorer:], cell.source, live)
        elif _is_text(cell):
            cells.append(_text(cell.source))
        elif cell.cell_type == "code":
            cells += _code(cell, live and f"{live}&cell={cell.id}")
    if live and title:
        cells.insert(1, new_markdown_cell(link(live, "Run this notebook in your browser")))
    if any("svm-spot" in cell.source for cell in cells):
        cells.insert(1, new_markdown_cell(SCRIPTS))
    notebook.cells = cells
    return notebook


def link(address: str, text: str) -> str:
    return f'<p><a class="live" href="{escape(address)}">{text}</a></p>'


def _is_text(cell: NotebookNode, start: str = "") -> bool:
    return cell.cell_type == "markdown" and cell.source.startswith(start)


def _is_explorer(cell: NotebookNode) -> bool:
    return any("svm-still" in _data(output, "text/html") for output in cell.get("outputs", []))


def _data(output: NotebookNode, kind: str) -> str:
    return output.get("data", {}).get(kind, "")


def _text(markdown: str) -> NotebookNode:
    return new_markdown_cell(FOR_TYPING.sub("", markdown))


def _folded(parts: dict[str, str]) -> NotebookNode:
    boxes = (f"<details><summary>{title}</summary>\n\n{body}\n\n</details>" for title, body in parts.items())
    return new_markdown_cell("\n".join(boxes))


def _add_steps(cells: list[NotebookNode], text: str, live: str) -> list[NotebookNode]:
    """An explorer's cells, followed by the text on what to try with it."""
    if not live:
        return [*cells, _folded({TO_TRY: text})]
    if cells and (found := STEPS.match(text)):
        return [*with_steps([*cells, _text(found[1])]), _text(found[2])]
    return [*cells, _text(text)]


def _code(cell: NotebookNode, live: str) -> Iterator[NotebookNode]:
    """The code with what it printed, then its pictures and text, then any hints and solutions."""
    statements = ast.parse(cell.source).body
    tasks = [task for statement in statements for task in _tasks(statement)]
    boxed = [task for task in tasks if live and _takes_a_value(task)]
    source = "" if boxed else _starter(cell.source, statements) if tasks else cell.source
    outputs = [output for output in cell.outputs if _worth_reading(output)]
    printed = list(takewhile(lambda output: output.output_type == "stream", outputs))
    if source or printed:
        only_imports = not (outputs or tasks) and _only_imports(statements)
        tags = ["hide-input"] if only_imports else [] if source else ["remove-input"]
        yield new_code_cell(source or UNSEEN, outputs=printed, metadata={"tags": tags})
    shown = list(map(_output, outputs[len(printed) :]))
    helps = list(map(_help, tasks))
    if live:  # returning.js ticks those that are passed
        names = [task.name for task in tasks if isinstance(task, Exercise)]
        helps += [new_markdown_cell(f'<div data-exercise="{name}" hidden></div>') for name in names]
    if not live:
        yield from shown + [new_markdown_cell(STILL)] * _is_explorer(cell) + helps
    elif _is_explorer(cell):
        yield from spot("figure", cell.source, shown)
    elif any(isinstance(task, Problem) for task in tasks):
        yield from spot("practice", cell.source, shown, helps)
    elif boxed:
        yield from shown + answer_box(boxed[0].name, cell.source) + helps
    else:
        yield from shown
        if any(isinstance(task, Exercise) for task in tasks):
            yield new_markdown_cell(link(live, "Try it in the live notebook"))
        elif any(_data(output, "image/png") for output in outputs):
            yield new_markdown_cell(link(live, "Open the live version"))
        yield from helps


def _takes_a_value(task: Proof) -> bool:
    return isinstance(task, Exercise) and not callable(task.answer)


def _help(task: Proof) -> NotebookNode:
    hints = {f"Hint {n}": hint for n, hint in enumerate(task.hints, start=1)}
    return _folded(hints | {"Solution": task.solution()._repr_markdown_()})


def _only_imports(statements: list[ast.stmt]) -> bool:
    """Whether these are imports, followed at most by calls that set the notebook up."""
    kinds = {type(statement) for statement in statements}
    return kinds != {ast.Expr} and kinds <= {ast.Import, ast.ImportFrom, ast.Expr}


def _tasks(statement: ast.stmt) -> Iterator[Proof]:
    """The exercises and practice problems that a statement sets."""
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Name("exercise"), [ast.Constant(str(name))]):
                yield exercise(name)
            case ast.Call(ast.Name("practice"), [ast.Constant(str(name)), *_]):
                for seed in [*node.args[1:], *(keyword.value for keyword in node.keywords)]:
                    yield COURSE.draw(name, ast.literal_eval(seed))


def _starter(source: str, statements: list[ast.stmt]) -> str:
    """The code that a task gives the reader to work on, without the lines that fetch and check it."""
    lines, needed = source.splitlines(), False
    for statement in reversed(statements):
        text = ast.unparse(statement)
        if "svmlib.exercises" in text or ".check(" in text or any(_tasks(statement)):
            del lines[statement.lineno - 1 : statement.end_lineno]
        else:
            needed |= not isinstance(statement, ast.Import | ast.ImportFrom)
    return "\n".join(lines).strip().replace("\n\n\n\n", "\n\n\n") if needed else ""


def _worth_reading(output: NotebookNode) -> bool:
    """False for a verdict on the empty answer, and for what accompanies a picture in JupyterLab."""
    html, plain = _data(output, "text/html"), _data(output, "text/plain")
    if re.search("svm-(still|alt|wake)", html) or plain.startswith(TITLES["not attempted"]):
        return False
    return "data" not in output or any(output.data.values())


def _output(output: NotebookNode) -> NotebookNode:
    """A cell for one output. MyST-NB describes pictures by the cell, and finds no formulas in outputs."""
    if markdown := _data(output, "text/markdown"):
        return _text(markdown)
    metadata: dict = {"tags": ["remove-input"]}
    if picture := output.get("metadata", {}).get("image/png"):
        metadata["mystnb"] = {"image": {"alt": picture["alt"], "width": f"{picture['width']}px"}}
    return new_code_cell(UNSEEN, outputs=[output], metadata=metadata)
