"""Reading Python statements and the bodies of functions."""

import ast
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from grundy.model import faults
from grundy.model.options import Gain, Result
from grundy.rules import form, operators, sequences, source
from grundy.rules.expressions import ExpressionReader, not_plain, stored_names
from grundy.rules.flow import UnreachableError
from grundy.rules.values import (
    NONE,
    Function,
    Scope,
    Seq,
    Stream,
    Unknown,
    UnsupportedError,
    Value,
    Visitor,
    unsupported,
)

_IMPORTABLE = ("math", "itertools", "grundy")
# These bind names in ways that `stored_names` does not follow, even where they never run.
_REFUSED = (ast.Global, ast.Nonlocal, ast.Try, ast.TryStar, ast.Match, ast.AsyncFunctionDef)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function, without those of the functions in it."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from _own_nodes(child)


def _is_generator(function: Function) -> bool:
    return any(isinstance(n, ast.Yield | ast.YieldFrom) for n in _own_nodes(function.node))


def _statements(function: Function) -> list[ast.stmt]:
    node = function.node
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node)]
    return node.body[1:] if ast.get_docstring(node) is not None else node.body


def _is_end(value: Value) -> bool:
    return isinstance(value, Seq) and value.kind in (Result, Gain)


class Reader(ExpressionReader):
    def __init__(self) -> None:
        super().__init__()
        self._active: list[ast.AST] = []
        self._turns = False

    def read_moves(
        self, rules: Function, position: Sequence[Value], visit: Visitor, end: Visitor | None = None
    ) -> None:
        """Read the rules themselves, which may also return their moves in a list."""
        scope = self._enter(rules, position, {})
        scope.outermost, scope.on_result, self._turns = True, end, bool(end)
        if _is_generator(rules):
            self._generate(rules, scope, visit)
            return

        def give(node: ast.expr | None) -> None:
            if node is None:
                self.flow.fail("the rules return no moves")
            moves = self.consumed(node, scope)
            end(moves) if end and _is_end(moves) else sequences.each(self.flow, moves, visit)

        self._run(rules, scope, give)

    def call_function(
        self, function: Function, args: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        if function.node in self._active:
            raise UnsupportedError("call a recursive function")
        scope = self._enter(function, args, keywords)
        if _is_generator(function):
            return Stream(lambda visit: self._generate(function, scope, visit))
        self._active.append(function.node)
        try:
            match _statements(function):
                case [ast.Return(value=ast.expr() as only)]:
                    return self.evaluate(only, scope)
            slot = object()

            def give(node: ast.expr | None) -> None:
                self.flow.store(slot, self.evaluate(node, scope) if node else NONE)

            self._run(function, scope, give)
            return self.flow.state.pop(slot)
        finally:
            self._active.pop()

    def _enter(
        self, function: Function, args: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Scope:
        """A scope for one call, with the arguments in it."""
        spec = function.node.args
        named = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
        by_keyword = {parameter.arg for parameter in (*spec.args, *spec.kwonlyargs)}
        given = dict(zip(named, args, strict=False))
        values = {**function.defaults, **given, **keywords}
        if (
            spec.kwarg
            or (len(args) > len(named) and not spec.vararg)
            or not keywords.keys() <= by_keyword - given.keys()
            or not by_keyword.union(named) <= values.keys()
        ):
            raise UnsupportedError("call a function with arguments that do not fit it")
        if spec.vararg:
            values[spec.vararg.arg] = Seq(tuple(args[len(named) :]))
        names = stored_names(*_statements(function)).union(values)
        scope = Scope(function.module, frozenset(names), function.parent)
        for node in _own_nodes(function.node):
            if isinstance(node, _REFUSED):
                self.at(node, scope)
                raise not_plain(node)
        for name, value in values.items():
            self.flow.store((scope, name), value)
        return scope

    def _generate(self, function: Function, scope: Scope, visit: Visitor) -> None:
        def pause(item: Value) -> None:
            # The consumer may call this generator again without being recursive.
            self._active.remove(function.node)
            try:
                visit(item)
            finally:
                self._active.append(function.node)

        def give(node: ast.expr | None) -> None:
            value = NONE if node is None else self.evaluate(node, scope)
            if isinstance(value, Unknown):  # It may be None.
                raise unsupported("return", value)
            if node and value is not NONE:
                self.at(node, scope)
                if scope.on_result and _is_end(value):
                    scope.on_result(value)
                    return
                self.flow.fail(faults.RETURNED)

        scope.on_yield = pause
        self._active.append(function.node)
        try:
            self._run(function, scope, give)
        finally:
            self._active.remove(function.node)

    def _run(
        self, function: Function, scope: Scope, give: Callable[[ast.expr | None], object]
    ) -> None:
        def body(label: int) -> None:
            def leave(node: ast.expr | None) -> None:
                give(node)
                self.flow.exit(label)

            scope.on_return = leave
            self._execute(_statements(function), scope)
            leave(None)

        self.flow.block(body)

    def _execute(self, statements: list[ast.stmt], scope: Scope) -> None:
        for statement in statements:
            self.at(statement, scope)
            self._statement(statement, scope)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        flow = self.flow
        match node:
            case ast.Pass() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(ast.Yield(ast.IfExp(test, then, otherwise))) if self._turns:
                # One may be `again` and the other not, and those do not merge.
                arms = (ast.Expr(ast.Yield(arm)) for arm in (then, otherwise))
                flow.branch(
                    self.test(test, scope), *(partial(self._statement, x, scope) for x in arms)
                )
            case ast.Expr(value=ast.Yield(value=ast.expr() as item)) if scope.on_yield:
                scope.on_yield(self.evaluate(item, scope))
            case ast.Expr(value=ast.YieldFrom(value=items)) if scope.on_yield:
                read = self.consumed if scope.outermost else self.evaluate
                sequences.each(flow, read(items, scope), scope.on_yield)
            case ast.Expr():
                self.evaluate(node.value, scope)
            case ast.Assign():
                value = self.evaluate(node.value, scope)
                value = flow.settle(value) if len(node.targets) > 1 else value
                for target in node.targets:
                    self.assign(target, value, scope)
            case ast.AnnAssign(value=ast.expr() as expression):
                self.assign(node.target, self.evaluate(expression, scope), scope)
            case ast.AugAssign():
                self._augment(node, scope)
            case ast.If():
                flow.branch(
                    self.test(node.test, scope),
                    lambda: self._execute(node.body, scope),
                    lambda: self._execute(node.orelse, scope),
                )
            case ast.For() | ast.While():
                flow.block(lambda after: self._loop(node, scope, after))
            case ast.Break():
                flow.exit(scope.loops[-1][0])
            case ast.Continue():
                flow.exit(scope.loops[-1][1])
            case ast.Return() if scope.on_return:
                scope.on_return(node.value)
            case ast.Assert() if not sys.flags.optimize:
                flow.require(self.test(node.test, scope), "the assertion fails")
            case ast.Raise():
                flow.fail("the rules raise an exception")
            case ast.FunctionDef(decorator_list=[]):
                flow.store((scope, node.name), self.define(node, scope))
            case ast.Import() | ast.ImportFrom(level=0):
                self._import(node, scope)
            case _:
                raise not_plain(node)

    def _augment(self, node: ast.AugAssign, scope: Scope) -> None:
        flow, target = self.flow, node.target

        def updated(old: Value) -> Value:
            return operators.in_place(flow, node.op, old, self.evaluate(node.value, scope))

        if isinstance(target, ast.Subscript):
            row = self.evaluate(target.value, scope)
            index = flow.settle(self.evaluate(target.slice, scope))
            sequences.set_item(flow, row, index, updated(sequences.get_item(flow, row, index)))
        else:
            self.assign(target, updated(self.evaluate(target, scope)), scope)

    def _loop(self, node: ast.For | ast.While, scope: Scope, after: int) -> None:
        flow = self.flow

        def body(next_pass: int) -> None:
            scope.loops.append((after, next_pass))
            try:
                self._execute(node.body, scope)
            finally:
                scope.loops.pop()

        if isinstance(node, ast.For):

            def take(item: Value) -> None:
                self.assign(node.target, item, scope)
                flow.block(body)

            sequences.each(flow, self.evaluate(node.iter, scope), take)
        else:

            def repeat(done: int) -> None:
                def once() -> None:
                    flow.branch(self.test(node.test, scope), lambda: None, lambda: flow.exit(done))
                    flow.block(body)

                flow.loop(once, lambda inner: form.Repeat(inner, node.lineno))
                raise UnreachableError

            flow.block(repeat)
        self._execute(node.orelse, scope)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for alias in node.names:
            origin = node.module if isinstance(node, ast.ImportFrom) else alias.name
            if origin not in _IMPORTABLE:
                raise not_plain(node)
            thing = sys.modules[origin]
            if isinstance(node, ast.ImportFrom):
                if not hasattr(thing, alias.name):
                    raise not_plain(node)
                thing = getattr(thing, alias.name)
            self.flow.store((scope, alias.asname or alias.name), source.lift(thing))
