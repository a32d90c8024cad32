"""An expression with a number in place of one name, and the tests that this decides taken out."""

import ast
import contextlib

from grundy.errors import GrundyError
from grundy.expr.expression import Expression


def _names(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


class _Substitution(ast.NodeTransformer):
    def __init__(self, name: str, number: int) -> None:
        self._name, self._number = name, number

    def visit(self, node: ast.AST) -> ast.AST:
        if self._name not in (names := _names(node)):
            return node
        if names == {self._name} and isinstance(node, ast.expr):
            with contextlib.suppress(GrundyError):
                value = Expression(ast.unparse(node))({self._name: self._number})
                if isinstance(value, int):
                    return ast.parse(repr(value), mode="eval").body
        match node := self.generic_visit(node):
            case ast.IfExp(ast.Constant(test), then, otherwise):
                return then if test else otherwise
            case ast.BoolOp(joint, parts):
                decisive = isinstance(joint, ast.Or)
                known = [
                    getattr(x, "value", None) if isinstance(x, ast.Constant) else None
                    for x in parts
                ]
                kept = [
                    x for x, value in zip(parts, known, strict=True) if value is not (not decisive)
                ]
                if any(value is decisive for value in known) or not kept:
                    return ast.Constant(decisive == bool(kept))
                return ast.BoolOp(joint, kept) if kept[1:] else kept[0]
        return node


def substituted(text: str, name: str, number: int) -> str:
    """It has the same truth, and where `and` and `or` join only tests, the same value."""
    tree = ast.parse(text, mode="eval").body
    if name not in _names(tree):
        return text
    untouched = {node for node in ast.walk(tree) if name not in _names(node)}
    found = _Substitution(name, number).visit(tree)
    return (found in untouched and ast.get_source_segment(text, found)) or ast.unparse(found)
