"""The source of a live function, if it can be shown to be that function's own."""

import __future__

import ast
import copy
import functools
import linecache
import warnings
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any

from grundy.model.inspection import code_objects

Definition = ast.FunctionDef | ast.Lambda


def definition(code: CodeType, namespace: dict[str, Any] | None = None) -> Definition | None:
    """The node that compiles to this very code. A file edited since it ran has none."""
    found = _place(code, namespace)
    return found and found[1]


def rewritten(code: CodeType, rewrite: Callable[[Definition], object]) -> CodeType | None:
    """The code of a changed copy of its definition, with the same lines and closure variables."""
    if (found := _place(code, None)) is None:
        return None
    statement, node = copy.deepcopy(found)
    rewrite(node)
    made = _compiled(ast.fix_missing_locations(ast.Module([statement], [])), code)
    alike = (c for c in made if (c.co_name, c.co_freevars) == (code.co_name, code.co_freevars))
    return next(alike, None)


def _place(code: CodeType, namespace: dict[str, Any] | None) -> tuple[ast.stmt, Definition] | None:
    """The definition, and the statement at the top of the file that holds it."""
    tree = _parse("".join(linecache.getlines(code.co_filename, namespace)))
    places = [
        (statement, node)
        for statement in tree.body
        if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0)
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and _first_line(node) == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
    ]
    if len(places) != 1:
        return None
    statement, node = places[0]
    # A notebook compiles each statement alone, and that can change the bytecode.
    for unit in (ast.Module([statement], []), tree):
        if _essence(code) in map(_essence, _compiled(unit, code)):
            return statement, node
    return None


@functools.lru_cache(maxsize=16)
def _parse(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}"))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def _compiled(unit: ast.Module, like: CodeType) -> Iterator[CodeType]:
    flags = like.co_flags & __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings(action="ignore"):
            module = compile(unit, like.co_filename, "exec", flags, dont_inherit=True)
    except SyntaxError:
        return
    yield from (c for c in code_objects(module) if c.co_firstlineno == like.co_firstlineno)


def _essence(code: CodeType) -> tuple[Any, ...]:
    constants = [_essence(c) if isinstance(c, CodeType) else (type(c), c) for c in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    return code.co_code, code.co_argcount, names, constants
