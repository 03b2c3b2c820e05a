"""Tells whether the library can compile a driver's expression. Nothing here runs one."""

import ast
import math
import re
import warnings
from typing import Container

ARGUMENT_COUNTS = {
    "min": (1, 200), "max": (1, 200), "log": (1, 2), "clamp": (1, 3), "lerp": (3, 3), "smoothstep": (3, 3),
    **dict.fromkeys(("atan2", "pow", "fmod"), (2, 2)),
    **dict.fromkeys("abs fabs floor ceil trunc round int sin cos tan asin acos atan exp sqrt radians degrees".split(),
                    (1, 1))}
SYNTAX = (ast.BinOp, ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.UnaryOp, ast.UAdd,
          ast.USub, ast.Not, ast.BoolOp, ast.And, ast.Or, ast.IfExp, ast.Compare, ast.Lt, ast.LtE, ast.Gt, ast.GtE,
          ast.Eq, ast.NotEq, ast.Load)
MAX_NESTING = 20  # of brackets; with the operators between them, it stays within the library's limit
# What Python's tree no longer shows: comments, line joins, other bases, a comma before a bracket, and `1if`.
HIDDEN_SYNTAX = re.compile(r"[#\\\f]|\b0[xXoObB]\w*|,\s*\)|\b\d[\w.]*(?:if|else|and|or)|\(\s*\w+\s*\)\s*\(")


def fault_in(node: ast.AST, variables: Container[str]) -> str | None:
    if isinstance(node, ast.Name):
        return None if node.id in variables or node.id in ("frame", "pi") else f"the name '{node.id}'"
    if isinstance(node, ast.Constant):
        is_number = isinstance(node.value, int) or isinstance(node.value, float) and math.isfinite(node.value)
        return None if is_number else f"the value {node.value!r}"
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Call):
        name = ast.unparse(node.func)
        least, most = ARGUMENT_COUNTS.get(name, (1, 0))
        if not least <= len(node.args) <= most or node.keywords or name in variables:
            return f"this call of {name}"
        children = list(node.args)
    elif not isinstance(node, SYNTAX):
        return f"Python's {type(node).__name__}"
    return next(filter(None, (fault_in(child, variables) for child in children)), None)


def nesting(text: str) -> int:
    depth = deepest = 0
    for letter in text:
        depth += (letter == "(") - (letter == ")")
        deepest = max(deepest, depth)
    return deepest


def fault(text: str, variables: Container[str]) -> str | None:
    """What in the expression is beyond the library, if anything."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(text.strip(" \t\r\n"), mode="eval")
    except (SyntaxError, ValueError, MemoryError):
        return "its syntax"
    if found := fault_in(tree.body, variables):
        return found
    if hidden := HIDDEN_SYNTAX.search(text):
        return repr(hidden[0])
    is_deep = nesting(text) + text.count("**") > MAX_NESTING or re.search(r"(?:[-+]\s*|not\s+){20}", text)
    return "its depth" if is_deep else None


def as_python_runs_it(text: str) -> str:
    """Blender leaves to Python what is not a simple expression, and Python rounds halves to an even number."""
    return re.sub(r"\bround(?=\s*\()", "rint", text)
