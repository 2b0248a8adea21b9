"""Tests that do not run, or that cannot fail. Python says nothing of either."""

import ast
import linecache
from collections.abc import Iterator


def remarks(filename: str) -> Iterator[str]:
    lines = [
        "#\n" if s.lstrip().startswith(("%", "!")) else s for s in linecache.getlines(filename)
    ]
    try:
        tree = ast.parse("".join(lines))
    except SyntaxError:  # A whole file may have one, which costs only its own definition.
        return
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    for number, function in enumerate(functions):
        name, inside = function.name, list(ast.walk(function))
        start = f"`{name}`, on line {function.lineno},"
        asserts = any(isinstance(node, ast.Assert | ast.Raise) for node in inside)
        if name in (later.name for later in functions[number + 1 :]):
            yield f"{start} is not run: a later function of the same name replaces it."
        elif not name.startswith("test"):
            if asserts and name not in used:
                yield f"{start} is not run as a test, since its name does not start with `test`."
        elif not asserts:
            yield f"{start} has no `assert` of its own."
