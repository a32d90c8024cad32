"""Expressions as functions of named values."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from grundy.errors import InputError
from grundy.expr.functions import BINARY, GUARDED_FUNCTIONS, METHODS, UNARY
from grundy.expr.syntax import parse, tidy
from grundy.words import cut, series, show

Names = Mapping[str, Any]
Evaluator = Callable[[Names], Any]

_MAX_DEPTH = 150
_DISPLAYS: dict[type, Callable[[Any], Any]] = {ast.Tuple: tuple, ast.List: list, ast.Set: set}


class Expression:
    """A checked expression. Calling it with values for its `names` evaluates it."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        self.tree = parse(self.text)
        self.names: set[str] = set()
        self._evaluate = self._build(self.tree, frozenset(), 0)

    def __call__(self, names: Names) -> Any:
        try:
            return self._evaluate(names)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            used = [f"{name} = {show(names[name])}" for name in sorted(self.names)]
            at = f" at {', '.join(used)}" if used else ""
            raise InputError(f"Cannot compute `{cut(self.text)}`{at}: {error}.") from None

    def require_names(self, known: Sequence[str], constants: Iterable[str] = ()) -> None:
        """Refuse a name that is neither a coordinate nor a constant."""
        if unknown := sorted(self.names.difference(known, constants)):
            names = f"; it may use {series(known)}" if known else ""
            raise InputError(f"`{cut(self.text)}` uses the unknown name {unknown[0]}{names}.")

    def _refuse(self, cause: str) -> InputError:
        return InputError(f"Cannot use `{cut(self.text)}`: {cause}.")

    def _build(self, node: ast.expr, bound: frozenset[str], depth: int) -> Evaluator:
        if depth > _MAX_DEPTH:
            raise self._refuse("it is nested too deeply")

        def build(child: ast.expr | None) -> Evaluator:
            return (lambda _: None) if child is None else self._build(child, bound, depth + 1)

        match node:
            case ast.Constant(value=int() | str() | None as value):
                return lambda _: value
            case ast.Name(id=name):
                if name not in bound:
                    self.names.add(name)
                return lambda names: names[name]
            case ast.UnaryOp(op=sign, operand=child):
                unary, operand = UNARY[type(sign)], build(child)
                return lambda names: unary(operand(names))
            case ast.BinOp(op=ast.Div()):
                raise self._refuse("/ makes fractions; write // to divide whole numbers")
            case (
                ast.BinOp(left=a, op=op, right=b) | ast.Compare(left=a, ops=[op], comparators=[b])
            ) if type(op) in BINARY:
                binary, left, right = BINARY[type(op)], build(a), build(b)
                return lambda names: binary(left(names), right(names))
            case ast.Compare(left=a, ops=ops) if all(type(op) in BINARY for op in ops):
                tests = [BINARY[type(op)] for op in ops]
                return _chain(build(a), list(zip(tests, map(build, node.comparators), strict=True)))
            case ast.BoolOp(op=joint, values=children):
                return _short_circuit([*map(build, children)], stop=isinstance(joint, ast.Or))
            case ast.IfExp():
                test, then, otherwise = build(node.test), build(node.body), build(node.orelse)
                return lambda names: then(names) if test(names) else otherwise(names)
            case ast.Tuple() | ast.List() | ast.Set():
                display = _DISPLAYS[type(node)]
                items = [*map(build, node.elts)]
                return lambda names: display([item(names) for item in items])
            case ast.Subscript():
                sequence, index = build(node.value), build(node.slice)
                return lambda names: sequence(names)[index(names)]
            case ast.Slice():
                low, high, step = build(node.lower), build(node.upper), build(node.step)
                return lambda names: slice(low(names), high(names), step(names))
            case ast.Call(func=ast.Name(id=name), keywords=[]):
                if name not in GUARDED_FUNCTIONS:
                    raise self._refuse(f"{name} is not one of {', '.join(GUARDED_FUNCTIONS)}")
                function, arguments = GUARDED_FUNCTIONS[name], [*map(build, node.args)]
                return lambda names: function(*[argument(names) for argument in arguments])
            case ast.Call(func=ast.Attribute(value=child, attr=name), keywords=[]) if (
                name in METHODS
            ):
                owner, arguments = build(child), [*map(build, node.args)]
                return lambda names: getattr(owner(names), name)(*[a(names) for a in arguments])
            case ast.Call(func=ast.Attribute(ast.Name("math"), name)) if name in GUARDED_FUNCTIONS:
                raise self._refuse(f"write {name}, with no `math.` before it")
            case ast.GeneratorExp():
                return self._comprehension(node.elt, node.generators, bound, depth + 1)
            case ast.ListComp():
                elements = self._comprehension(node.elt, node.generators, bound, depth + 1)
                return lambda names: list(elements(names))
        raise self._refuse(f"`{cut(ast.unparse(node))}` is not allowed in an expression")

    def _comprehension(
        self, element: ast.expr, clauses: list[ast.comprehension], bound: frozenset[str], depth: int
    ) -> Evaluator:
        if not clauses:
            value = self._build(element, bound, depth)
            return lambda names: (value(names),)
        clause, *later = clauses
        targets = clause.target.elts if isinstance(clause.target, ast.Tuple) else [clause.target]
        variables = [target.id for target in targets if isinstance(target, ast.Name)]
        if len(variables) < len(targets):
            raise self._refuse("`for` takes plain names here")
        items = self._build(clause.iter, bound, depth)
        bound = bound.union(variables)
        tests = [self._build(test, bound, depth) for test in clause.ifs]
        rest = self._comprehension(element, later, bound, depth + 1)

        def generate(names: Names) -> Iterator[Any]:
            for item in items(names):
                values = item if isinstance(clause.target, ast.Tuple) else (item,)
                inner = {**names, **dict(zip(variables, values, strict=True))}
                if all(test(inner) for test in tests):
                    yield from rest(inner)

        return generate


def _chain(first: Evaluator, links: list[tuple[Callable[..., Any], Evaluator]]) -> Evaluator:
    def compare(names: Names) -> bool:
        left = first(names)
        for test, operand in links:
            right = operand(names)
            if not test(left, right):
                return False
            left = right
        return True

    return compare


def _short_circuit(operands: list[Evaluator], stop: bool) -> Evaluator:
    def evaluate(names: Names) -> Any:
        for operand in operands:
            if bool(value := operand(names)) is stop:
                break
        return value

    return evaluate
