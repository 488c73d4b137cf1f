"""The value of a student's arithmetic, worked out from its syntax tree. None of their code is ever run.

Every number is a float and every list is short, so no expression can take much time or memory.
"""

import ast
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from svmlib.exercises.answers import Fault

MOST_NODES = 400
MOST_NUMBERS = 50
# What people type, or paste from a word processor, and its meaning in Python.
SYMBOLS = {"^": "**", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "“": '"', "”": '"', "\xa0": " "}

OPERATORS: dict[type, Callable] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable] = {
    "sqrt": lambda x: np.sqrt(x),  # a bare ufunc would take a second argument as the place for its result
    "exp": lambda x: np.exp(x),
    "abs": abs,
    "float": float,
    "round": lambda x, digits=0: round(x, int(digits)),
    "Fraction": lambda top, bottom=1: top / bottom,
    "array": lambda values: np.array(values, dtype=float),
    "norm": lambda values: np.linalg.norm(np.array(values, dtype=float)),
}
TAKE_LISTS = ("array", "norm")
MODULES = ("math", "np", "numpy", "fractions", "linalg")


def as_python(text: str) -> str:
    """With `5^2`, `3√2` and `−3` spelt as Python spells them. `1/3√2` has two meanings, so it gets no `*`."""
    for symbol, meaning in SYMBOLS.items():
        text = text.replace(symbol, meaning)
    if "√" not in text:  # marking reads megabytes, and these patterns are slow
        return text
    text = re.sub(r"((?:^|[-+=,(\[])[ \t]*[0-9.]+) ?√", r"\1*√", text)
    return re.sub(r"√ ?([0-9.]+)", r"sqrt(\1)", text).replace("√", "sqrt")


def statements(source: str) -> list[ast.stmt] | None:
    """None if it is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def value_of(text: str) -> Any:
    """What is typed in a box, read as the right side of a line of homework is. A blank is `...`."""
    match statements(as_python(text).strip()):
        case []:
            return ...
        case [ast.Expr(value=expression) | ast.Assign(value=expression)]:
            return evaluate(expression, {})
    raise Fault(
        "Use only numbers and arithmetic. "
        "Put commas between numbers, close every bracket, and write a product with *, as in 1/(2*√3)."
    )


def evaluate(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """A number, an array, a list, a set, a word or `...`. `names` holds the values assigned so far."""
    if sum(1 for _ in ast.walk(node)) > MOST_NODES:
        raise Fault("It is too long.")
    try:
        with np.errstate(all="raise"):
            return _value(node, names)
    except (ArithmeticError, TypeError, ValueError, RecursionError):
        raise Fault("Its arithmetic cannot be done.") from None


def _value(node: ast.expr, names: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value=bool() | str() as word):
            return word
        case ast.Constant(value=int() | float() as number):
            return np.float64(number)
        case ast.Constant(value=blank) if blank is ... or blank is None:
            return ...
        case ast.Name(id=name):
            value = names.get(name, name)  # a bare word, such as yes, stands for itself
            if isinstance(value, Fault) or value is ...:
                raise Fault(f"It uses {name}, which has no value that can be read.")
            return value
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            values = [_value(item, names) for item in items]
            if _size(values) > MOST_NUMBERS:
                raise Fault("It holds too many numbers.")
            return set(values) if isinstance(node, ast.Set) else values
        case ast.UnaryOp(op=op, operand=operand) if type(op) in OPERATORS:
            return _applied(OPERATORS[type(op)], _number(operand, names))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
            return _applied(OPERATORS[type(op)], _number(left, names), _number(right, names))
        case ast.Call(func=function, args=arguments, keywords=[]) if name := _function(function):
            read = _value if name in TAKE_LISTS else _number
            return _applied(FUNCTIONS[name], *(read(argument, names) for argument in arguments))
    raise Fault("It is code, and not a number or simple arithmetic.")


def _applied(function: Callable, *arguments: Any) -> Any:
    result = np.array(function(*arguments), dtype=float)
    if result.size > MOST_NUMBERS:
        raise Fault("It holds too many numbers.")
    return result[()]


def _number(node: ast.expr, names: Mapping[str, Any]) -> Any:
    """A number or an array. A list will not do, since 2 * [1, 2] is not [2, 4] in Python."""
    if not isinstance(value := _value(node, names), float | np.ndarray):
        raise Fault("It does arithmetic on something that is not a number.")
    return value


def _function(node: ast.expr) -> str:
    """The name of a known function, with or without its module, or else ""."""
    *modules, name = ast.unparse(node).split(".")
    return name if name in FUNCTIONS and set(modules) <= set(MODULES) else ""


def _size(value: Any) -> int:
    return 1 + sum(map(_size, value)) if isinstance(value, list | set) else np.size(value)
