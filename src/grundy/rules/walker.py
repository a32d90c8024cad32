"""An interpreter for the syntax tree of a function, for rules that may not be run as Python.

Each node becomes a closure. It gets the scopes: dictionaries of names, from the outermost in.
"""

import ast
import contextlib
import inspect
import operator
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

from grundy.expr.functions import BINARY, UNARY
from grundy.model import faults
from grundy.model.inspection import located
from grundy.model.options import is_end
from grundy.rules import allowed
from grundy.words import cut

Scopes = tuple[dict[str, Any], ...]
Evaluate = Callable[[Scopes], Any]
Leaving = str | tuple[Any] | None
"""How a statement ends: by "break" or "continue", by returning the one item, or as usual."""
Run = Callable[[Scopes], Generator[Any, None, Leaving]]
Definition = ast.FunctionDef | ast.Lambda

_COMPREHENSIONS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp
_COLLECTORS: dict[type, Callable[[Any], Any]] = {
    **dict.fromkeys((ast.List, ast.ListComp), list),
    **dict.fromkeys((ast.Set, ast.SetComp), set),
    ast.Tuple: tuple,
    ast.GeneratorExp: iter,
    ast.DictComp: dict,
}
_OPERATORS = BINARY | {
    ast.Add: operator.add,
    ast.Mult: operator.mul,
    ast.LShift: operator.lshift,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
_IN_PLACE: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.iadd,
    ast.Sub: operator.isub,
    ast.Mult: operator.imul,
    ast.BitOr: operator.ior,
    ast.BitAnd: operator.iand,
    ast.BitXor: operator.ixor,
}
_WHOLE = "Keep to whole numbers: write // to divide, and isqrt from math for a root."


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Those below it, but not inside a function that it defines."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, Definition):
            yield from own_nodes(child)


def yields(node: Definition) -> bool:
    return any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in own_nodes(node))


def _stored(nodes: Iterable[ast.AST]) -> list[ast.Name]:
    return [x for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)]


class Moves(Iterator[Any]):
    """As a generator, with the line at which it waits."""

    def __init__(self, running: Generator[Any, None, Leaving], walker: "Walker") -> None:
        self._running, self._walker, self.line = running, walker, 0

    def __next__(self) -> Any:
        try:
            return next(self._running)
        except StopIteration as end:
            if end.value and end.value[0] is not None and not is_end(end.value[0]):
                raise self._walker.refusal(self._walker.line, f"{faults.RETURNED}.") from None
            raise StopIteration(*end.value or ()) from None
        finally:
            self.line = self._walker.line


class InnerFunction:
    """No Python function, so that nothing takes its source for that of the rules."""

    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self._call(*given, **named)


class Walker:
    def __init__(self, filename: str | None, names: dict[str, Any]) -> None:
        self._filename, self._globals = filename, names
        self._locals: list[set[str]] = []
        self.line = 0
        """Of the last `yield` or `return`."""

    def refusal(self, line: int, cause: str) -> Exception:
        return faults.LocatedError(located(self._filename, line, cause))

    def _unread(self, node: ast.expr | ast.stmt) -> Exception:
        text = cut(ast.unparse(node).splitlines()[0], 60)
        return self.refusal(node.lineno, f"`{text}` cannot be used on the page.")

    @contextlib.contextmanager
    def _scope(self, names: Iterable[str]) -> Iterator[None]:
        self._locals.append({*names})
        try:
            yield
        finally:
            self._locals.pop()

    def _depth(self, name: str) -> int | None:
        return max((k for k, names in enumerate(self._locals) if name in names), default=None)

    def function(self, node: Definition) -> Callable[[Scopes, inspect.Signature], Any]:
        """From the scopes around it, and its signature, to what can be called."""
        nodes = [*own_nodes(node)]
        targets = (x.target for x in nodes if isinstance(x, ast.comprehension))
        hidden = {*_stored(inner for target in targets for inner in ast.walk(target))}
        names = [x.id for x in _stored(nodes) if x not in hidden]
        names += (x.arg for x in nodes if isinstance(x, ast.arg))
        with self._scope([*names, *(x.name for x in nodes if isinstance(x, ast.FunctionDef))]):
            if isinstance(node, ast.Lambda):
                body = self._block([ast.copy_location(ast.Return(node.body), node)])
            else:
                body = self._block(node.body)
        plain, lazy = [x.arg for x in (*node.args.posonlyargs, *node.args.args)], yields(node)
        simple = not (node.args.vararg or node.args.kwonlyargs)

        def made(outer: Scopes, signature: inspect.Signature) -> Callable[..., Any]:
            def call(*given: Any, **named: Any) -> Any:
                if simple and not named and len(given) == len(plain):
                    own = dict(zip(plain, given, strict=True))
                else:
                    (bound := signature.bind(*given, **named)).apply_defaults()
                    own = bound.arguments
                if lazy:
                    return Moves(body((*outer, own)), self)
                try:
                    next(body((*outer, own)))
                except StopIteration as end:
                    return end.value[0] if end.value else None

            return call

        return made

    def signature(self, node: Definition) -> Callable[[Scopes], inspect.Signature]:
        spec, kinds = node.args, inspect.Parameter
        if spec.kwarg:
            raise self._unread(node)
        plain = [*spec.posonlyargs, *spec.args]
        given = [*[None] * (len(plain) - len(spec.defaults)), *spec.defaults]
        rows = [
            *((x, kinds.POSITIONAL_OR_KEYWORD, d) for x, d in zip(plain, given, strict=True)),
            *([(spec.vararg, kinds.VAR_POSITIONAL, None)] if spec.vararg else []),
            *((x, kinds.KEYWORD_ONLY, d) for x, d in zip(spec.kwonlyargs, spec.kw_defaults)),  # noqa: B905
        ]
        defaults = [self.expression(d) if d else lambda _: kinds.empty for _, _, d in rows]
        return lambda scopes: inspect.Signature(
            [
                kinds(x.arg, kind, default=default(scopes), annotation=_annotation(x))
                for (x, kind, _), default in zip(rows, defaults, strict=True)
            ]
        )

    def _closure(self, node: Definition) -> Evaluate:
        signature, made = self.signature(node), self.function(node)
        return lambda scopes: InnerFunction(made(scopes, signature(scopes)))

    def _block(self, nodes: list[ast.stmt]) -> Run:
        steps = [
            (node.lineno, simple := self._simple(node), simple or self._compound(node))
            for node in nodes
        ]

        def run(scopes: Scopes) -> Generator[Any, None, Leaving]:
            for line, simple, step in steps:
                try:
                    leaving: Leaving = simple(scopes) if simple else (yield from step(scopes))
                except Exception as error:
                    vars(error).setdefault("line_of_text", line)
                    raise
                if leaving:
                    return leaving
            return None

        return run

    def _simple(self, node: ast.stmt) -> Evaluate | None:
        """For a statement that cannot yield."""
        match node:
            case ast.Expr(ast.Yield() | ast.YieldFrom()) | ast.If() | ast.For() | ast.While():
                return None
            case ast.Expr(value):
                return self.assignment([], self.expression(value))
            case ast.Assign(targets, value):
                return self.assignment(targets, self.expression(value))
            case ast.AnnAssign(target, _, ast.expr() as value):
                return self.assignment([target], self.expression(value))
            case ast.FunctionDef(name, decorator_list=[]):
                return self.assignment([ast.Name(name)], self._closure(node))
            case ast.AugAssign():
                return self._update(node)
            case ast.Delete([ast.Subscript(owner, index)]):
                items, place = self.expression(owner), self.expression(index)
                return lambda scopes: operator.delitem(items(scopes), place(scopes))
            case ast.Pass() | ast.Break() | ast.Continue():
                word = None if isinstance(node, ast.Pass) else type(node).__name__.lower()
                return lambda _: word
            case ast.Return(value):
                result = self._optional(value)

                def leave(scopes: Scopes) -> Leaving:
                    found, self.line = result(scopes), node.lineno
                    return (found,)

                return leave
            case ast.Raise(ast.expr() as value):
                error = self.expression(value)
                return lambda scopes: _raise(error(scopes))
            case ast.Assert(test):
                holds = self.expression(test)
                return lambda scopes: None if holds(scopes) else _raise(AssertionError())
        raise self._unread(node)

    def _update(self, node: ast.AugAssign) -> Evaluate:
        operate = _IN_PLACE.get(type(node.op)) or self._operator(node.op, node)
        value = self.expression(node.value)
        if not isinstance(node.target, ast.Subscript):
            old = self.expression(node.target)
            return self.assignment([node.target], lambda s: operate(old(s), value(s)))
        owner, index = self.expression(node.target.value), self.expression(node.target.slice)

        def update(scopes: Scopes) -> None:
            items, place = owner(scopes), index(scopes)
            items[place] = operate(items[place], value(scopes))

        return update

    def _compound(self, node: ast.stmt) -> Run:
        if isinstance(node, ast.Expr):
            assert isinstance(node.value, ast.Yield | ast.YieldFrom)
            value, many = self._optional(node.value.value), isinstance(node.value, ast.YieldFrom)

            def give(scopes: Scopes) -> Generator[Any, None, None]:
                for move in value(scopes) if many else (value(scopes),):
                    self.line = node.lineno
                    yield move

            return give
        assert isinstance(node, ast.If | ast.For | ast.While)
        head = self.expression(node.iter if isinstance(node, ast.For) else node.test)
        body, otherwise = self._block(node.body), self._block(node.orelse)
        if isinstance(node, ast.If):
            return lambda scopes: (body if head(scopes) else otherwise)(scopes)
        store = self._store(node.target) if isinstance(node, ast.For) else None

        def loop(scopes: Scopes) -> Generator[Any, None, Leaving]:
            for item in head(scopes) if store else iter(lambda: bool(head(scopes)), False):
                if store:
                    store(scopes, item)
                if (leaving := (yield from body(scopes))) not in (None, "continue"):
                    return None if leaving == "break" else leaving
            return (yield from otherwise(scopes))

        return loop

    def assignment(self, targets: list[ast.expr], value: Evaluate) -> Evaluate:
        stores = [*map(self._store, targets)]

        def assign(scopes: Scopes) -> None:
            found = value(scopes)
            for store in stores:
                store(scopes, found)

        return assign

    def _store(self, node: ast.expr) -> Callable[[Scopes, Any], None]:
        match node:
            case ast.Name(name):
                if (depth := self._depth(name)) is None:
                    return lambda _, value: self._globals.__setitem__(name, value)
                return lambda scopes, value: scopes[depth].__setitem__(name, value)
            case ast.Subscript(owner, index):
                items, place = self.expression(owner), self.expression(index)
                return lambda scopes, value: operator.setitem(items(scopes), place(scopes), value)
            case ast.Tuple(parts) | ast.List(parts):
                star = next((k for k, x in enumerate(parts) if isinstance(x, ast.Starred)), None)
                stores = [self._store(x.value if isinstance(x, ast.Starred) else x) for x in parts]

                def unpack(scopes: Scopes, value: Any) -> None:
                    items = [*value]
                    if star is not None and (count := len(items) - len(parts) + 1) >= 0:
                        items[star : star + count] = [items[star : star + count]]
                    if len(items) != len(parts):
                        raise ValueError(f"{len(items)} values do not fit {len(parts)} names")
                    for store, item in zip(stores, items, strict=True):
                        store(scopes, item)

                return unpack
        raise self._unread(node)

    def _optional(self, node: ast.expr | None) -> Evaluate:
        return self.expression(node) if node else lambda _: None

    def _operator(self, sign: ast.AST, node: ast.expr | ast.stmt) -> Callable[[Any, Any], Any]:
        if isinstance(sign, ast.Div):
            exact = cut(ast.unparse(node).replace(" /", " //").replace("///", "//"), 60)
            raise self.refusal(node.lineno, f"/ makes fractions. Write `{exact}`.")
        if type(sign) not in _OPERATORS:
            raise self._unread(node)
        return _OPERATORS[type(sign)]

    def _name(self, node: ast.Name) -> Evaluate:
        name, depth = node.id, self._depth(node.id)
        if depth is not None:
            return lambda scopes: scopes[depth][name] if name in scopes[depth] else _unset(name)
        if name in self._globals:
            return lambda _: self._globals[name]
        if name in allowed.BUILT_IN:
            return lambda _: allowed.BUILT_IN[name]
        homes = (module for module, members in allowed.MODULES.items() if name in members)
        advice = next((f" Add: from {module} import {name}" for module in homes), "")
        advice = f" {_WHOLE}" if name in ("float", "round", "sqrt") else advice
        raise self.refusal(node.lineno, f"the name {name} is not known on the page.{advice}")

    def _items(self, nodes: list[ast.expr]) -> Evaluate:
        stars = [isinstance(node, ast.Starred) for node in nodes]
        parts = [self.expression(x.value if isinstance(x, ast.Starred) else x) for x in nodes]
        if not any(stars):
            return lambda scopes: [part(scopes) for part in parts]
        pairs = [*zip(parts, stars, strict=True)]
        return lambda s: [x for part, star in pairs for x in (part(s) if star else [part(s)])]

    def expression(self, node: ast.expr) -> Evaluate:
        build = self.expression
        match node:
            case ast.Constant(int() | str() | None as value):
                return lambda _: value
            case ast.Constant(float()) | ast.Attribute(attr="sqrt" | "floor" | "ceil"):
                raise self.refusal(node.lineno, f"`{cut(ast.unparse(node))}` uses floats. {_WHOLE}")
            case ast.Name():
                return self._name(node)
            case ast.Attribute(child, name) if name in allowed.ATTRIBUTES:
                owner = build(child)
                return lambda scopes: allowed.attribute(owner(scopes), name)
            case ast.UnaryOp(sign, child):
                unary, operand = UNARY[type(sign)], build(child)
                return lambda scopes: unary(operand(scopes))
            case ast.BinOp(a, sign, b) | ast.Compare(a, [sign], [b]):
                binary, left, right = self._operator(sign, node), build(a), build(b)
                return lambda scopes: binary(left(scopes), right(scopes))
            case ast.Compare(a, signs, others):
                first, tests = build(a), [self._operator(sign, node) for sign in signs]
                links = [*zip(tests, map(build, others), strict=True)]
                return lambda s: _chained(first(s), links, s)
            case ast.BoolOp(joint, [a, *others]):
                left = build(a)
                right = build(ast.BoolOp(joint, others) if others[1:] else others[0])
                if isinstance(joint, ast.And):
                    return lambda scopes: left(scopes) and right(scopes)
                return lambda scopes: left(scopes) or right(scopes)
            case ast.IfExp():
                test, then, otherwise = build(node.test), build(node.body), build(node.orelse)
                return lambda scopes: then(scopes) if test(scopes) else otherwise(scopes)
            case ast.NamedExpr(target, child):
                store, found = self._store(target), build(child)
                return lambda scopes: store(scopes, result := found(scopes)) or result
            case ast.Tuple(parts) | ast.List(parts) | ast.Set(parts):
                collect, items = _COLLECTORS[type(node)], self._items(parts)
                return lambda scopes: collect(items(scopes))
            case ast.Dict(keys, values) if all(keys):
                pairs = [ast.Tuple([k, v]) for k, v in zip(keys, values, strict=True) if k]
                items = self._items([*pairs])
                return lambda scopes: dict(items(scopes))
            case ast.Subscript(a, b):
                items, place = build(a), build(b)
                return lambda scopes: items(scopes)[place(scopes)]
            case ast.Slice():
                low, high, step = map(self._optional, (node.lower, node.upper, node.step))
                return lambda scopes: slice(low(scopes), high(scopes), step(scopes))
            case ast.Call(callee, given, keywords) if all(k.arg for k in keywords):
                function, items = build(callee), self._items(given)
                named = [(str(k.arg), build(k.value)) for k in keywords]
                if not named:
                    return lambda scopes: function(scopes)(*items(scopes))
                return lambda s: function(s)(*items(s), **{name: x(s) for name, x in named})
            case ast.Lambda():
                return self._closure(node)
            case _ if isinstance(node, _COMPREHENSIONS):
                return self._comprehension(node)
        raise self._unread(node)

    def _comprehension(
        self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
    ) -> Evaluate:
        element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
        clauses, collect = node.generators, _COLLECTORS[type(node)]
        sources = [self.expression(clauses[0].iter)]  # Python works this out in the outer scope.
        with self._scope(x.id for clause in clauses for x in _stored(ast.walk(clause.target))):
            sources += (self.expression(clause.iter) for clause in clauses[1:])
            stores = [self._store(clause.target) for clause in clauses]
            tests = [[*map(self.expression, clause.ifs)] for clause in clauses]
            value = self.expression(element)

        def generate(scopes: Scopes, level: int, items: Iterable[Any]) -> Iterator[Any]:
            for item in items:
                stores[level](scopes, item)
                if all(test(scopes) for test in tests[level]):
                    if level + 1 == len(clauses):
                        yield value(scopes)
                    else:
                        yield from generate(scopes, level + 1, sources[level + 1](scopes))

        return lambda scopes: collect(generate((*scopes, {}), 0, sources[0](scopes)))


def _annotation(parameter: ast.arg) -> Any:
    return getattr(parameter.annotation, "id", inspect.Parameter.empty)


def _chained(left: Any, links: list[tuple[Callable[..., Any], Evaluate]], scopes: Scopes) -> bool:
    return all(test(left, left := operand(scopes)) for test, operand in links)


def _raise(error: Any) -> None:
    raise error


def _unset(name: str) -> None:
    raise UnboundLocalError(f"{name} is used before it has a value")
