"""Python's statements and expressions, run on unknowns."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

from grundy.list_rules import iteration, library, operators, sequences
from grundy.list_rules.flow import ListFlow
from grundy.list_rules.iteration import each, listed
from grundy.list_rules.loops import Visit
from grundy.list_rules.operators import truth
from grundy.list_rules.values import (
    NONE,
    CallScope,
    Closure,
    Dictionary,
    Lazy,
    ListItems,
    ListRange,
    ListRef,
    ListSegment,
    Value,
    integer,
    of_items,
    unsupported,
)
from grundy.logic import formulas
from grundy.logic.arithmetic import minus, number, plus
from grundy.logic.formulas import FALSE, conjunction, eq, le, negation
from grundy.logic.term import Term
from grundy.model.options import Result
from grundy.rules import values as fixed
from grundy.rules.form import Const
from grundy.rules.values import Static, Unknown, UnsupportedError

_DEEPEST, _LONGEST_CONSTANT = 20, 300
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp)


def _own(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes within, but not those within an inner scope."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, _SCOPES):
            yield from _own(child)


def _stored(node: ast.AST) -> frozenset[str]:
    names = {
        n.id for n in _own(node) if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)
    }
    names |= {n.name for n in _own(node) if isinstance(n, ast.FunctionDef)}
    return frozenset(names | {n.arg for n in _own(node) if isinstance(n, ast.arg)})


NO_RESULT = 2


@functools.lru_cache(500)
def _first_line(node: ast.stmt) -> str:
    return ast.unparse(node).partition("\n")[0].removesuffix(":")


def lift(flow: ListFlow, thing: Any) -> Value:
    """A constant of the rules."""
    match thing:
        case bool():
            return formulas.truth(thing)
        case int() | Const():
            return number(thing if isinstance(thing, int) else int(thing.value))
        case fixed.Function():
            defaults = {name: lift(flow, value) for name, value in thing.defaults.items()}
            return Closure(thing.node, thing.module.names, defaults)
        case Static():
            return lift(flow, thing.value)
        case fixed.Seq():
            return lift(flow, thing.kind(thing.items)) if thing.kind is tuple else Static(thing)
        case Result():
            return of_items([number(thing.value)], Result)
        case range():
            return ListRange(number(thing.start), number(thing.stop), thing.step)
        case str() | tuple() | list() | frozenset() | dict() if len(thing) <= _LONGEST_CONSTANT:
            if isinstance(thing, str):
                return flow.word(thing)
            if isinstance(thing, dict):
                keys, values = ([lift(flow, x) for x in part] for part in (thing, thing.values()))
                return Dictionary(of_items(keys), of_items(values))
            items = of_items([lift(flow, item) for item in thing], type(thing))
            return replace(items, kind=set, order="any") if isinstance(thing, frozenset) else items
    return Static(thing)


class _CallFrame:
    """The labels and the visitor of one call."""

    def __init__(self, scope: CallScope, visit: Visit | None, ends: bool) -> None:
        """One that `ends` may return a result."""
        self.scope, self.visit, self.ends = scope, visit, ends
        self.nothing = of_items([number(NO_RESULT)], Result) if ends else NONE
        self.loops: list[tuple[object, object]] = []


class ListReader:
    def __init__(self, flow: ListFlow) -> None:
        self.flow, self._depth = flow, 0

    def call(self, function: Value, args: list[Value], named: dict[str, Value]) -> Value:
        if isinstance(function, Static):
            return library.call(self.flow, self.call, function, args, named)
        if not isinstance(function, Closure):
            raise unsupported("call", function)
        bound = _bound(function, args, named)
        return self._result(function, bound)

    def _result(self, function: Closure, bound: Mapping[str, Value]) -> Value:
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in _own(function.node)):
            return Lazy(partial(self.run, function, bound))
        return self.run(function, bound, None)

    def moves(self, rules: Closure, bound: Mapping[str, Value], visit: Visit) -> None:
        """Those that the rules yield, or return in a list."""
        each(self.flow, self._result(rules, bound), visit)

    def result(self, rules: Closure, bound: Mapping[str, Value], visit: Visit) -> Term:
        """As `moves`, for a generator. It gives the value of a `Result`, or `NO_RESULT`."""
        value = self.run(rules, bound, visit, True)
        if not (isinstance(value, ListItems) and value.kind is Result and value.items):
            raise unsupported("return", value)
        return integer(value.items[0])

    def run(
        self, function: Closure, bound: Mapping[str, Value], visit: Visit | None, ends: bool = False
    ) -> Value:
        flow, node, line = self.flow, function.node, self.flow.line
        frame = _CallFrame(CallScope(function.names, _stored(node), function.parent), visit, ends)
        if self._depth > _DEEPEST:
            raise UnsupportedError("call a function from within itself")
        self._depth += 1
        for name, value in bound.items():
            self._store(frame.scope, name, value)
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        with flow.catching(frame):
            self._block(body, frame)
            flow.set(frame, frame.nothing)
        self._depth -= 1
        flow.line = line
        return flow.state.slots.pop(frame)

    def _store(self, scope: CallScope, name: str, value: Value) -> None:
        if isinstance(value, Lazy) or (isinstance(value, ListItems) and value.kind is Iterator):
            value = Unknown("keep an iterator in a variable")
        self.flow.set((scope, name), value)

    def _load(self, scope: CallScope, name: str) -> Value:
        holder: CallScope | None = scope
        while holder and name not in holder.variables:
            holder = holder.parent
        if holder:
            value = self.flow.state.slots.get((holder, name)) or Unknown(
                f"use {name} with no value"
            )
        elif name in scope.names:
            value = lift(self.flow, scope.names[name])
        else:
            value = Unknown(f"use the unknown name {name}")
        if isinstance(value, Unknown):
            raise UnsupportedError(value.reason)
        return value

    def _block(self, body: list[ast.stmt] | list[ast.Return], frame: _CallFrame) -> None:
        for statement in body:
            if not self.flow.state.dead:
                self.flow.line = _first_line(statement)
                self._statement(statement, frame)

    def _statement(self, node: ast.stmt, frame: _CallFrame) -> None:
        flow, scope = self.flow, frame.scope
        match node:
            case ast.Expr(ast.Yield(ast.expr() as value)) if frame.visit:
                frame.visit(self.evaluate(value, scope))
            case ast.Expr(ast.YieldFrom(value)) if frame.visit:
                each(flow, self.evaluate(value, scope), frame.visit)
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(value):
                self.evaluate(value, scope)
            case ast.Assign(targets, value):
                found = self.evaluate(value, scope)
                for target in targets:
                    self._assign(target, scope, found)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, scope, self.evaluate(value, scope))
            case ast.AugAssign(target, op, value):
                self._update(target, op, value, scope)
            case ast.Delete([ast.Subscript(owner, index)]):
                self._put(self.evaluate(owner, scope), index, scope, None)
            case ast.If(test, body, otherwise):
                arms = (partial(self._block, arm, frame) for arm in (body, otherwise))
                flow.branch(self.test(test, scope), *arms)
            case ast.For() | ast.While():
                self._loop(node, frame)
            case ast.Break() | ast.Continue():
                flow.leave(frame.loops[-1][isinstance(node, ast.Continue)])
            case ast.Return(value) if frame.ends or not (value and frame.visit):
                flow.set(frame, self.evaluate(value, scope) if value else frame.nothing)
                flow.leave(frame)
            case ast.FunctionDef(decorator_list=[]):
                self._store(scope, node.name, self._closure(node, scope))
            case ast.Assert(test):
                flow.require(self.test(test, scope), "an assertion fails")
            case ast.Raise():
                flow.require(FALSE, "an exception is raised")
            case _:
                raise UnsupportedError(f"use `{type(node).__name__.lower()}`")

    def _loop(self, node: ast.For | ast.While, frame: _CallFrame) -> None:
        flow, scope, labels = self.flow, frame.scope, (object(), object())

        def body() -> None:
            frame.loops.append(labels)
            with flow.catching(labels[1]):
                self._block(node.body, frame)
            frame.loops.pop()

        def visit(item: Value) -> None:
            assert isinstance(node, ast.For)
            self._assign(node.target, scope, item)
            body()

        own, usual, flow.disorder = None if node.orelse else labels[0], flow.disorder, None
        with flow.catching(labels[0]):
            if isinstance(node, ast.While):
                iteration.repeat(flow, lambda: self.test(node.test, scope), body, own)
            else:
                hint = next(n.id for n in ast.walk(node.target) if isinstance(n, ast.Name))
                items = self.evaluate(node.iter, scope)
                with flow.unchanged(self._lists(node.iter, scope)):
                    each(flow, items, visit, hint, own)
            self._block(node.orelse, frame)
        flow.disorder = usual

    def _lists(self, node: ast.AST, scope: CallScope) -> Iterator[ListRef]:
        """Those that a loop over this may read as it goes. A range is worked out at once."""
        if isinstance(node, ast.Name):
            with contextlib.suppress(UnsupportedError):
                if isinstance(value := self._load(scope, node.id), ListRef):
                    yield value
        elif not (isinstance(node, ast.Call) and self._is(node.func, range, scope)):
            for child in ast.iter_child_nodes(node):
                yield from self._lists(child, scope)

    def _is(self, node: ast.expr, thing: object, scope: CallScope) -> bool:
        with contextlib.suppress(UnsupportedError):
            return isinstance(node, ast.Name) and self._load(scope, node.id) == Static(thing)
        return False

    def _assign(self, target: ast.expr, scope: CallScope, value: Value) -> None:
        match target:
            case ast.Name(name):
                return self._store(scope, name, value)
            case ast.Subscript(owner, index):
                return self._put(self.evaluate(owner, scope), index, scope, value)
            case ast.Tuple(targets) | ast.List(targets):
                return self._unpack(targets, scope, value)
        raise UnsupportedError(f"assign to `{ast.unparse(target)}`")

    def _unpack(self, targets: list[ast.expr], scope: CallScope, value: Value) -> None:
        flow = self.flow
        seq = sequences.ordered(flow, listed(flow, value), "unpack")
        count, left = sequences.length(flow, seq), len(targets)
        starred = any(isinstance(inner, ast.Starred) for inner in targets)
        flow.require(le(left - 1, count) if starred else eq(count, left), "unpacking fails")
        index = number(0)
        for inner in targets:
            end, left = minus(count, left - 1), left - 1
            if isinstance(inner, ast.Starred):
                rest = replace(sequences.between(flow, seq, index, end), kind=list)
                self._assign(inner.value, scope, flow.box(rest))
            else:
                self._assign(inner, scope, sequences.at(flow, seq, index))
            index = end if isinstance(inner, ast.Starred) else plus(index, 1)

    def _put(self, box: Value, index: ast.expr, scope: CallScope, value: Value | None) -> None:
        """An item or a slice is set, or with None deleted."""
        flow = self.flow
        if isinstance(index, ast.Slice) and not index.step:
            start, stop, _ = self._bounds(index, scope)
            new = (
                ()
                if value is None
                else sequences.ordered(flow, listed(flow, value), "insert").segments
            )
            library.set_slice(flow, box, start, stop, new)
        else:
            library.set_item(flow, box, integer(self.evaluate(index, scope)), value)

    def _update(self, target: ast.expr, op: ast.operator, node: ast.expr, scope: CallScope) -> None:
        if any(isinstance(inner, ast.Call | ast.NamedExpr) for inner in ast.walk(target)):
            raise UnsupportedError(f"update `{ast.unparse(target)}`")
        old, value = self.evaluate(target, scope), self.evaluate(node, scope)
        if isinstance(old, ListRef) and isinstance(op, ast.Add):
            library.method(self.flow, self.call, old, "extend", [value], {})
        elif isinstance(old, ListRef) or (isinstance(old, ListItems) and old.kind in (list, set)):
            raise unsupported("change", old)
        else:
            self._assign(target, scope, operators.binary(self.flow, op, old, value))

    def _closure(self, node: ast.FunctionDef | ast.Lambda, scope: CallScope) -> Closure:
        if node.args.defaults or node.args.kwonlyargs:
            raise UnsupportedError("give an inner function defaults")
        return Closure(node, scope.names, {}, scope)

    def test(self, node: ast.expr, scope: CallScope) -> Term:
        if not isinstance(node, ast.BoolOp):
            return truth(self.flow, self.evaluate(node, scope))
        tests = [partial(self.test, value, scope) for value in node.values]
        return self._lazily(tests, isinstance(node.op, ast.And))

    def _lazily(self, tests: Sequence[Callable[[], Term]], all_of: bool) -> Term:
        """Each test is read where those before it leave the matter open."""
        first, later = tests[0](), []
        if tests[1:]:
            self.flow.branch(
                first if all_of else negation(first),
                lambda: later.append(self._lazily(tests[1:], all_of)),
                lambda: None,
            )
        return (conjunction if all_of else formulas.disjunction)(first, *later)

    def _bounds(self, node: ast.Slice, scope: CallScope) -> tuple[Term | None, Term | None, int]:
        parts = (
            self.evaluate(x, scope) if x else NONE for x in (node.lower, node.upper, node.step)
        )
        start, stop, step = (None if x == NONE else integer(x) for x in parts)
        if step and not step.constant:
            raise UnsupportedError("slice with a step that is not constant")
        return start, stop, (step and step.constant) or 1

    def _spread(self, nodes: list[ast.expr], scope: CallScope) -> ListItems:
        segments: list[ListSegment] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items = listed(self.flow, self.evaluate(node.value, scope))
                if items.order and len(nodes) == 1:
                    return replace(items, kind=tuple)
                segments += sequences.ordered(self.flow, items, "spread").segments
            else:
                segments += of_items([self.flow.kept(self.evaluate(node, scope))]).segments
        return ListItems((*segments,))

    def evaluate(self, node: ast.expr, scope: CallScope) -> Value:
        flow, evaluate = self.flow, partial(self.evaluate, scope=scope)
        flow.work()
        match node:
            case ast.Constant(int() | str() | None as value):
                return lift(flow, value)
            case ast.Name(name):
                return self._load(scope, name)
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.test(operand, scope))
            case ast.UnaryOp(op, operand):
                return operators.unary(op, evaluate(operand))
            case ast.BinOp(left, op, right):
                return operators.binary(flow, op, evaluate(left), evaluate(right))
            case ast.BoolOp(op, [first, *rest]):
                found, later = evaluate(first), ast.BoolOp(op, rest) if rest[1:] else rest[0]
                holds = truth(flow, found)
                decides = negation(holds) if isinstance(op, ast.And) else holds
                return flow.either(decides, lambda: found, lambda: evaluate(later))
            case ast.Compare(left, ops, others):
                values = [evaluate(left)]

                def link(op: ast.cmpop, other: ast.expr) -> Term:
                    values.append(evaluate(other))
                    return operators.compare(flow, op, *values[-2:])

                return self._lazily(
                    [partial(link, *pair) for pair in zip(ops, others, strict=True)], True
                )
            case ast.IfExp(test, then, otherwise):
                return flow.either(
                    self.test(test, scope), lambda: evaluate(then), lambda: evaluate(otherwise)
                )
            case ast.Tuple(items):
                return self._spread(items, scope)
            case ast.List(items):
                return flow.box(replace(self._spread(items, scope), kind=list))
            case ast.Set(items):
                return iteration.as_set(flow, self._spread(items, scope))
            case ast.Dict(keys, items) if all(keys):
                return Dictionary(
                    self._spread([key for key in keys if key], scope), self._spread(items, scope)
                )
            case ast.Subscript(owner, ast.Slice() as bounds):
                seq = sequences.sequence(flow, evaluate(owner), "slice")
                return operators.made(
                    flow, sequences.sliced(flow, seq, *self._bounds(bounds, scope))
                )
            case ast.Subscript(owner, index):
                return operators.subscript(flow, evaluate(owner), evaluate(index))
            case ast.Lambda():
                return self._closure(node, scope)
            case ast.GeneratorExp() | ast.ListComp() | ast.SetComp():
                return self._comprehension(node, scope)
            case ast.Attribute(owner, name) if isinstance(module := evaluate(owner), Static):
                if isinstance(module.value, ModuleType) and name in vars(module.value):
                    return lift(flow, vars(module.value)[name])
            case ast.Call(ast.Name("min"), [ast.BinOp(_, ast.Sub(), ast.Call(_, [items]))]) if (
                self._is_mex(node, items, scope)
            ):
                return sequences.least_missing(
                    sequences.sequence(flow, evaluate(items), "take the mex of")
                )
            case ast.Call():
                return self._call(node, scope)
        raise UnsupportedError(f"use `{ast.unparse(node)[:40]}`")

    def _is_mex(self, node: ast.Call, items: ast.expr, scope: CallScope) -> bool:
        name = ast.unparse(items)
        usual = all(self._is(ast.Name(f.__name__), f, scope) for f in (len, min, range, set))
        return usual and ast.unparse(node) == sequences.MEX.format(name)

    def _call(self, node: ast.Call, scope: CallScope) -> Value:
        owner = (
            self.evaluate(node.func.value, scope) if isinstance(node.func, ast.Attribute) else None
        )
        function = (
            None if owner and not isinstance(owner, Static) else self.evaluate(node.func, scope)
        )
        if any(isinstance(arg, ast.Starred) for arg in node.args):
            spread = self._spread(node.args, scope)
            if (args := spread.items) is None:
                if node.keywords or not isinstance(function, Static):
                    raise UnsupportedError("pass any number of arguments to a function")
                return library.call_on_all(self.flow, function, spread)
        else:
            args = [self.evaluate(arg, scope) for arg in node.args]
        named = {str(keyword.arg): self.evaluate(keyword.value, scope) for keyword in node.keywords}
        if function:
            return self.call(function, args, named)
        assert owner
        assert isinstance(node.func, ast.Attribute)
        return library.method(self.flow, self.call, owner, node.func.attr, args, named)

    def _comprehension(
        self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp, scope: CallScope
    ) -> Value:
        flow, first = self.flow, self.evaluate(node.generators[0].iter, scope)
        inner = CallScope(scope.names, _stored(node), scope)

        def clauses(index: int, visit: Visit) -> None:
            clause = node.generators[index]

            def take(item: Value) -> None:
                self._assign(clause.target, inner, item)
                test = (
                    self.test(ast.BoolOp(ast.And(), clause.ifs), inner)
                    if clause.ifs
                    else formulas.TRUE
                )
                if node.generators[index + 1 :]:
                    flow.branch(test, partial(clauses, index + 1, visit), lambda: None)
                else:
                    flow.branch(test, lambda: visit(self.evaluate(node.elt, inner)), lambda: None)

            hint = next(n.id for n in ast.walk(clause.target) if isinstance(n, ast.Name))
            each(flow, self.evaluate(clause.iter, inner) if index else first, take, hint)

        stream = Lazy(partial(clauses, 0))
        if isinstance(node, ast.GeneratorExp):
            return stream
        items = listed(flow, stream)
        return (
            flow.box(replace(items, kind=list))
            if isinstance(node, ast.ListComp)
            else iteration.as_set(flow, items)
        )


def _bound(function: Closure, args: list[Value], named: dict[str, Value]) -> dict[str, Value]:
    spec = function.node.args
    names = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    given = dict(zip(names, args, strict=False))
    wanted = {*names, *(parameter.arg for parameter in spec.kwonlyargs)}
    bound = {**function.defaults, **given, **named}
    extra = args[len(names) :]
    if (
        bound.keys() != wanted
        or given.keys() & named.keys()
        or spec.kwarg
        or (extra and not spec.vararg)
    ):
        raise UnsupportedError("call a function with arguments that it does not take")
    if any(isinstance(arg, ListRef) for arg in extra):
        raise unsupported("pass among any number of arguments", extra[0])
    return bound | ({spec.vararg.arg: of_items(extra)} if spec.vararg else {})
