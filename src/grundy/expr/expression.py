"""Expressions as functions of named values."""

import ast
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from grundy.errors import InputError
from grundy.expr.functions import BINARY, GUARDED_FUNCTIONS, METHODS, UNARY, longest_given, method
from grundy.expr.syntax import parse, tidy
from grundy.words import cut, series, show

Names = Mapping[str, Any]
Evaluator = Callable[[Names], Any]

_MAX_DEPTH = 150
_KEPT = "kept."
"""Among the names, the values that a loop would work out again at each pass."""
_TAKE_FUNCTIONS = ("map", "filter")
_DISPLAYS: dict[type, Callable[[Any], Any]] = {ast.Tuple: tuple, ast.List: list, ast.Set: set}


class Expression:
    """A checked expression. Calling it with values for its `names` evaluates it."""

    def __init__(self, text: str) -> None:
        self.text = tidy(text)
        self.tree = parse(self.text)
        self.names: set[str] = set()
        self._hoists = self._makes_lists = False
        self._evaluate = self._build(self.tree, frozenset(), 0)

    def __call__(self, names: Names) -> Any:
        try:
            if self._makes_lists:
                given = (names[name] for name in self.names)
                longest_given.set(
                    max((len(x) for x in given if type(x) in (str, tuple)), default=0)
                )
            return self._evaluate({**names, _KEPT: {}} if self._hoists else names)
        except StopIteration:
            raise InputError(f"Cannot compute `{cut(self.text)}`: next finds no item.") from None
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
        evaluate = self._direct(node, bound, depth)
        if not (bound and isinstance(node, ast.Call | ast.Subscript | ast.ListComp)):
            return evaluate
        if any(isinstance(inner, ast.Name) and inner.id in bound for inner in ast.walk(node)):
            return evaluate
        self._hoists = True
        return _once(evaluate)

    def _function(self, node: ast.expr, bound: frozenset[str], depth: int) -> Evaluator:
        """A function can be called or passed on, but never named, so none can call itself."""
        match node:
            case ast.Name(name) if name in GUARDED_FUNCTIONS:
                return lambda _: GUARDED_FUNCTIONS[name]
            case ast.Name(name):
                raise self._refuse(f"{name} is not one of {', '.join(sorted(GUARDED_FUNCTIONS))}")
            case ast.Attribute(ast.Name("math" | "re" as module), name) if (
                name in GUARDED_FUNCTIONS
            ):
                raise self._refuse(f"write {name}, with no `{module}.` before it")
            case ast.Attribute(child, name) if name in METHODS:
                owner = self._build(child, bound, depth + 1)
                return lambda names: method(owner(names), name)
            case ast.Lambda(ast.arguments([], given, None, [], [], None, [])):
                parameters = [parameter.arg for parameter in given]
                body = self._build(node.body, bound.union(parameters), depth + 1)
                return lambda names: (
                    lambda *args: body({**names, **dict(zip(parameters, args, strict=True))})
                )
            case ast.Constant(None):
                return lambda _: None
        raise self._refuse(f"`{cut(ast.unparse(node))}` is not allowed in an expression")

    def _spread(self, nodes: list[ast.expr], bound: frozenset[str], depth: int) -> Evaluator:
        starred = [isinstance(node, ast.Starred) for node in nodes]
        items = [
            self._build(x.value if isinstance(x, ast.Starred) else x, bound, depth + 1)
            for x in nodes
        ]
        if not any(starred):
            return lambda names: [item(names) for item in items]
        self._makes_lists, pairs = True, [*zip(items, starred, strict=True)]
        add = BINARY[ast.Add]
        return lambda names: functools.reduce(
            add, ([*x(names)] if many else [x(names)] for x, many in pairs)
        )

    def _call(self, node: ast.Call, bound: frozenset[str], depth: int) -> Evaluator:
        function, name = self._function(node.func, bound, depth), getattr(node.func, "id", None)
        self._makes_lists |= name in ("range", None)
        count = int(name in _TAKE_FUNCTIONS)
        first = [self._function(arg, bound, depth) for arg in node.args[:count]]
        rest = self._spread(node.args[count:], bound, depth)
        named = {
            str(x.arg): (self._function if x.arg == "key" else self._build)(
                x.value, bound, depth + 1
            )
            for x in node.keywords
        }
        if not (first or named):
            return lambda names: function(names)(*rest(names))
        return lambda names: function(names)(
            *[f(names) for f in first], *rest(names), **{key: x(names) for key, x in named.items()}
        )

    def _direct(self, node: ast.expr, bound: frozenset[str], depth: int) -> Evaluator:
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
                self._makes_lists |= any(
                    isinstance(x, ast.Subscript | ast.Tuple | ast.List) for x in (a, b)
                )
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
                display, items = _DISPLAYS[type(node)], self._spread(node.elts, bound, depth)
                return lambda names: display(items(names))
            case ast.Subscript():
                sequence, index = build(node.value), build(node.slice)
                return lambda names: sequence(names)[index(names)]
            case ast.Slice():
                low, high, step = build(node.lower), build(node.upper), build(node.step)
                return lambda names: slice(low(names), high(names), step(names))
            case ast.Call():
                return self._call(node, bound, depth)
            case ast.GeneratorExp():
                return self._comprehension(node.elt, node.generators, bound, depth + 1)
            case ast.ListComp() | ast.SetComp():
                elements = self._comprehension(node.elt, node.generators, bound, depth + 1)
                collect = list if isinstance(node, ast.ListComp) else set
                return lambda names: collect(elements(names))
        raise self._refuse(f"`{cut(ast.unparse(node))}` is not allowed in an expression")

    def _comprehension(
        self, element: ast.expr, clauses: list[ast.comprehension], bound: frozenset[str], depth: int
    ) -> Evaluator:
        if not clauses:
            value = self._build(element, bound, depth)
            return lambda names: (value(names),)
        clause, *later = clauses
        parts = [*ast.walk(clause.target)]
        if not all(isinstance(part, ast.Name | ast.Tuple | ast.Store) for part in parts):
            raise self._refuse("`for` takes plain names here")
        items = self._build(clause.iter, bound, depth)
        bound = bound.union(part.id for part in parts if isinstance(part, ast.Name))
        tests = [self._build(test, bound, depth) for test in clause.ifs]
        if isinstance(clause.target, ast.Name) and not (tests or later):  # The usual kind, quickly.
            name, value = clause.target.id, self._build(element, bound, depth + 1)
            return lambda names: (
                value(inner) for inner in [dict(names)] for inner[name] in items(names)
            )
        rest = self._comprehension(element, later, bound, depth + 1)

        def generate(names: Names) -> Iterator[Any]:
            inner = dict(names)
            for item in items(names):
                _unpack(clause.target, item, inner)
                if not tests or all(test(inner) for test in tests):
                    yield from rest(inner)

        return generate


def _unpack(target: ast.expr, value: Any, names: dict[str, Any]) -> None:
    if isinstance(target, ast.Name):
        names[target.id] = value
    else:
        assert isinstance(target, ast.Tuple)
        for pair in zip(target.elts, value, strict=True):
            _unpack(*pair, names)


def _once(evaluate: Evaluator) -> Evaluator:
    def remembered(names: Names) -> Any:
        if evaluate in (kept := names[_KEPT]):
            return kept[evaluate]
        if not isinstance(value := evaluate(names), Iterator):
            kept[evaluate] = value
        return value

    return remembered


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
