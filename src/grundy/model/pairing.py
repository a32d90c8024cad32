"""Rules that split into k equal parts, as `split(*[part] * k)`, with only the parity of k."""

import ast
import dis
import functools
from collections.abc import Callable
from types import CodeType, FunctionType
from typing import Any

from grundy.model import inspection, sources
from grundy.model.options import split


def without_pairs(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy in which such a split has one part or two. It has the same nim-values."""
    if type(function) is not FunctionType:
        return function
    code, visible = function.__code__, inspection.visible_names(function)
    local = {name for inner in inspection.code_objects(code) for name in inner.co_varnames}
    names = frozenset(
        name for name in inspection.names_in(code) - local if visible.get(name) is split
    )
    if not names or not (copied := _rewritten(code, code.co_filename, names)):
        return function
    made = FunctionType(copied, function.__globals__, None, None, function.__closure__)
    made.__defaults__, made.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return made


@functools.lru_cache(256)
def _rewritten(code: CodeType, filename: str, names: frozenset[str]) -> CodeType | None:
    def rewrite(function: sources.Definition) -> None:
        calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
        for part in (
            x for call in calls if getattr(call.func, "id", "") in names for x in call.args
        ):
            match part:
                case ast.Starred(ast.BinOp(ast.List() | ast.Tuple(), ast.Mult(), count) as times):
                    few = ast.parse("(lambda k: k if k < 3 else 2 - k % 2)(0)", mode="eval").body
                    for inner in ast.walk(few):
                        ast.copy_location(inner, count)
                    assert isinstance(few, ast.Call)
                    few.args, times.right = [count], few

    steps = dis.get_instructions(code)
    return sources.rewritten(code, rewrite) if any(x.argrepr == "*" for x in steps) else None
