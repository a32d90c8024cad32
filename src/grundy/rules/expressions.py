"""Reading Python expressions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import ModuleType
from typing import Any

from grundy.model.options import split
from grundy.rules import library, operators, sequences, source
from grundy.rules.flow import Flow
from grundy.rules.form import FALSE, TRUE, Const, Expr
from grundy.rules.scalars import number
from grundy.rules.values import (
    NONE,
    Function,
    Module,
    Repeated,
    Scope,
    Seq,
    Spread,
    Static,
    Stream,
    Unknown,
    UnsupportedError,
    Value,
    Visitor,
    unsupported,
)
from grundy.words import cut


def not_plain(node: ast.AST) -> UnsupportedError:
    return UnsupportedError(f"use `{cut(ast.unparse(node).splitlines()[0], 60)}`")


def stored_names(*nodes: ast.AST) -> set[str]:
    """The names that this code binds in its own scope."""
    names = set()
    for node in nodes:
        match node:
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                names.add(name)
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.add(name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.Lambda() | ast.comprehension():
                pass
            case _:
                names |= stored_names(*ast.iter_child_nodes(node))
    return names


class ExpressionReader(ABC):
    def __init__(self) -> None:
        self.flow = Flow()
        self._constants: dict[tuple[Module, str], Value] = {}
        self._functions: dict[int, Function | None] = {}

    @abstractmethod
    def call_function(
        self, function: Function, args: Sequence[Value], keywords: Mapping[str, Value]
    ) -> Value:
        """Read a helper's body in place of its call."""

    def at(self, node: ast.expr | ast.stmt, scope: Scope) -> None:
        self.flow.step()
        self.flow.filename, self.flow.line = scope.module.filename, node.lineno

    def evaluate(self, node: ast.expr, scope: Scope) -> Value:
        self.at(node, scope)
        flow = self.flow
        match node:
            case ast.Constant(value=int() | str() | None as constant):
                return source.lift(constant)
            case ast.Name(id=name):
                return self._look_up(name, scope)
            case ast.NamedExpr(target=target) if scope.on_return:
                self.assign(target, self.evaluate(node.value, scope), scope)
                return self._look_up(target.id, scope)
            case ast.UnaryOp():
                return operators.unary(flow, node.op, self.evaluate(node.operand, scope))
            case ast.BinOp():
                left, right = self.evaluate(node.left, scope), self.evaluate(node.right, scope)
                return operators.binary(flow, node.op, left, right)
            case ast.BoolOp():
                return self._short_circuit(node.op, node.values, scope)
            case ast.Compare():
                links = list(zip(node.ops, node.comparators, strict=True))
                return self._chain(self.evaluate(node.left, scope), links, scope)
            case ast.IfExp():
                return flow.choose(
                    self.test(node.test, scope),
                    lambda: self.evaluate(node.body, scope),
                    lambda: self.evaluate(node.orelse, scope),
                )
            case ast.Tuple():
                return Seq(tuple(self._spread(node.elts, scope)))
            case ast.List():
                return flow.new_list(self._spread(node.elts, scope))
            case ast.Set():
                spread = any(isinstance(item, ast.Starred) for item in node.elts)
                return self._set(self._spread(node.elts, scope), scope.module, spread)
            case ast.Subscript(slice=ast.Slice() as bounds):
                owner, parts = (
                    self.evaluate(node.value, scope),
                    (bounds.lower, bounds.upper, bounds.step),
                )
                given = [self.evaluate(part, scope) if part else NONE for part in parts]
                return sequences.sliced(
                    flow, owner, [None if x is NONE else number(x) for x in given]
                )
            case ast.Subscript():
                owner = self.evaluate(node.value, scope)
                return sequences.get_item(flow, owner, self.evaluate(node.slice, scope))
            case ast.Attribute():
                return self._attribute(self.evaluate(node.value, scope), node)
            case ast.Call():
                return self._call(node, scope)
            case ast.GeneratorExp():
                return self._comprehension(node, scope)
            case ast.ListComp():
                return flow.new_list(sequences.items_of(flow, self._comprehension(node, scope)))
            case ast.Lambda():
                return self.define(node, scope)
        raise not_plain(node)

    def test(self, node: ast.expr, scope: Scope) -> Expr:
        """An expression of which only the truth matters."""
        if not isinstance(node, ast.BoolOp):
            return sequences.truth(self.flow, self.evaluate(node, scope))
        first, *others = node.values
        rest = ast.BoolOp(node.op, others) if len(others) > 1 else others[0]
        arms = [lambda: self.test(rest, scope), lambda: FALSE]
        if isinstance(node.op, ast.Or):
            arms = [lambda: TRUE, lambda: self.test(rest, scope)]
        return sequences.truth(self.flow, self.flow.choose(self.test(first, scope), *arms))

    def consumed(self, node: ast.expr, scope: Scope) -> Value:
        """An iterable that is used up at once, so that a comprehension need not become a list."""
        if not isinstance(node, ast.ListComp):
            return self.evaluate(node, scope)
        items = self._comprehension(node, scope)

        def run(visit: Visitor) -> None:
            def take(item: Value) -> None:
                self.flow.lend(item)
                visit(item)

            items.each(take)

        self.flow.lazy = False
        return Stream(run, eager=True)

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        flow = self.flow
        match target:
            case ast.Name(id=name):
                flow.store((scope, name), value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                items = [flow.settle(item) for item in sequences.items_of(flow, value)]
                for place, inner in enumerate(targets):
                    if isinstance(inner, ast.Starred) and len(items) >= len(targets) - 1:
                        end = len(items) - (len(targets) - place - 1)
                        items[place:end] = [flow.new_list(items[place:end])]
                if len(items) != len(targets):
                    flow.fail("the wrong number of values to unpack")
                for inner, item in zip(targets, items, strict=True):
                    self.assign(inner, item, scope)
            case ast.Starred():
                self.assign(target.value, value, scope)
            case ast.Subscript(value=owner, slice=index) if not isinstance(index, ast.Slice):
                row = self.evaluate(owner, scope)
                sequences.set_item(flow, row, self.evaluate(index, scope), value)
            case _:
                raise not_plain(target)

    def define(self, node: ast.FunctionDef | ast.Lambda, scope: Scope) -> Function:
        spec = node.args
        named = [*spec.posonlyargs, *spec.args]
        pairs = [
            *zip(named[len(named) - len(spec.defaults) :], spec.defaults, strict=True),
            *zip(spec.kwonlyargs, spec.kw_defaults, strict=True),
        ]
        defaults = {p.arg: self.flow.settle(self.evaluate(d, scope)) for p, d in pairs if d}
        return Function(node, scope.module, defaults, scope)

    def _look_up(self, name: str, scope: Scope) -> Value:
        owner: Scope | None = scope
        while owner and name not in owner.variables:
            owner = owner.parent
        if owner:
            value = self.flow.state.get((owner, name))
            if value is None:
                raise UnsupportedError(f"use {name} where it may not be set")
            if isinstance(value, Unknown):
                raise UnsupportedError(f"use {name}, whose length or type depends on the position")
            return value
        if name not in scope.module.names:
            raise UnsupportedError(f"use {name}, which is not defined")
        if (key := (scope.module, name)) not in self._constants:
            self._constants[key] = source.lift(scope.module.names[name])
        return self._constants[key]

    def _attribute(self, owner: Value, node: ast.Attribute) -> Value:
        match owner:
            case Static(ModuleType() as module) if node.attr in vars(module):
                return source.lift(vars(module)[node.attr])
        raise not_plain(node)

    def _short_circuit(self, joint: ast.boolop, operands: list[ast.expr], scope: Scope) -> Value:
        left = self.evaluate(operands[0], scope)
        if len(operands) == 1:
            return left
        if isinstance(left, Expr) and left.type == "bool":
            test = left
            left = FALSE if isinstance(joint, ast.And) else TRUE
        else:
            left = self.flow.settle(left)
            test = sequences.truth(self.flow, left)
        arms = [lambda: self._short_circuit(joint, operands[1:], scope), lambda: left]
        return self.flow.choose(test, *(arms if isinstance(joint, ast.And) else arms[::-1]))

    def _chain(self, left: Value, links: list[tuple[ast.cmpop, ast.expr]], scope: Scope) -> Value:
        (operator, operand), *later = links
        right = self.evaluate(operand, scope)
        test = operators.comparison(self.flow, operator, left, right)
        if not later:
            return test
        return self.flow.choose(test, lambda: self._chain(right, later, scope), lambda: FALSE)

    def _spread(self, nodes: list[ast.expr], scope: Scope, in_call: bool = False) -> list[Value]:
        """The items of a display or the arguments of a call, with stars expanded."""
        items: list[Value] = []
        for node in nodes:
            value = self.evaluate(node.value if isinstance(node, ast.Starred) else node, scope)
            if not isinstance(node, ast.Starred):
                if isinstance(value, Repeated) or (isinstance(value, Stream) and not in_call):
                    raise unsupported("keep for later", value)
                items.append(value)
            elif isinstance(value, Repeated) and in_call:
                items.append(value)
            else:
                items += sequences.items_of(self.flow, value)
        return items

    def _parts(self, starred: Any, scope: Scope) -> Sequence[Value]:
        read = self.consumed if isinstance(starred.value, ast.ListComp) else self.evaluate
        if isinstance(parts := read(starred.value, scope), Stream):
            return [Spread(parts)]
        return [parts] if isinstance(parts, Repeated) else sequences.items_of(self.flow, parts)

    def _set(self, items: list[Value], module: Module, spread: bool) -> Value:
        known = [item.value for item in items if isinstance(item, Const)]
        if len(known) == len(items):
            orders = {tuple(built) for built in module.sets if built == set(known)}
            if not orders and not spread:  # Python adds the items one by one, as `set` does.
                orders = {tuple(set(known))}
            if len(orders) == 1:
                return Seq(tuple(map(source.lift, orders.pop())), frozenset)
        return sequences.bag(self.flow, items)

    def _comprehension(self, node: ast.GeneratorExp | ast.ListComp, outer: Scope) -> Stream:
        clauses = node.generators
        names = stored_names(*(clause.target for clause in clauses))
        scope = Scope(outer.module, frozenset(names), outer)
        outermost = self.evaluate(clauses[0].iter, outer)

        def run(visit: Visitor, depth: int = 0) -> None:
            if depth == len(clauses):
                visit(self.evaluate(node.elt, scope))
                return
            clause = clauses[depth]

            def filtered(tests: list[ast.expr]) -> None:
                if tests:
                    self.flow.branch(self.test(tests[0], scope), lambda: filtered(tests[1:]))
                else:
                    run(visit, depth + 1)

            def take(item: Value) -> None:
                self.assign(clause.target, item, scope)
                filtered(clause.ifs)

            items = self.evaluate(clause.iter, scope) if depth else outermost
            sequences.each(self.flow, items, take)

        return Stream(run)

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        args: list[Value] = []
        callee: Value | None = None
        handler = None
        if not isinstance(node.func, ast.Attribute):
            callee = self.evaluate(node.func, scope)
        elif isinstance(owner := self.evaluate(node.func.value, scope), Static):
            callee = self._attribute(owner, node.func)
        elif handler := library.METHODS.get(node.func.attr):
            args.append(owner)
        else:
            raise not_plain(node.func)
        reducer = isinstance(callee, Static) and any(callee.value is f for f in library.REDUCERS)
        splits = self.flow.spreads and isinstance(callee, Static) and callee.value is split
        if reducer and not node.keywords and [type(arg) for arg in node.args] == [ast.ListComp]:
            args.append(self.consumed(node.args[0], scope))
        elif splits and [type(arg) for arg in node.args] == [ast.Starred]:
            args += self._parts(node.args[0], scope)
        else:
            args += self._spread(node.args, scope, in_call=True)
        keywords = {}
        for keyword in node.keywords:
            if keyword.arg is None:
                raise not_plain(node)
            keywords[keyword.arg] = self.evaluate(keyword.value, scope)
        self.at(node, scope)
        if isinstance(callee, Static):
            handler = library.function_handler(callee.value)
        if handler is not library.SPLIT and any(isinstance(arg, Repeated) for arg in args):
            raise UnsupportedError("pass a number of arguments that varies")
        if handler:
            return library.call(self.flow, handler, args, keywords)
        result = self.call_function(self._helper(callee or NONE), args, keywords)
        self.at(node, scope)
        return result

    def _helper(self, callee: Value) -> Function:
        if isinstance(callee, Static):
            if id(callee.value) not in self._functions:
                self._functions[id(callee.value)] = source.function_of(callee.value)
            callee = self._functions[id(callee.value)] or callee
        if not isinstance(callee, Function):
            raise unsupported("call", callee)
        return callee
