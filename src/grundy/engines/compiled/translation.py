"""Our own loops on machine words, from Python to LLVM, in milliseconds where Numba takes seconds.

The functions use integers that wrap at 64 bits, and pointers with an index. They divide only what
is not negative. A test on constants leaves no code, so one source serves many variants.
"""

import ast
import inspect
import operator
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import ir

from grundy.engines.compiled.arithmetic import BIT, WORD, Value, word

_ARITHMETIC: dict[type, tuple[str, Callable[[int, int], int]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.FloorDiv: ("udiv", operator.floordiv),
    ast.Mod: ("urem", operator.mod),
    ast.BitAnd: ("and_", operator.and_),
    ast.BitOr: ("or_", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.LShift: ("shl", operator.lshift),
    ast.RShift: ("ashr", operator.rshift),
}
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}


@dataclass(frozen=True)
class Intrinsic:
    """A function that writes its own code, from a builder and the arguments."""

    write: Callable[..., Value]

    def __call__(self, *arguments: Any) -> Any:
        raise NotImplementedError("It can be called only in translated code.")


def pointer_to(bits: int) -> Intrinsic:
    """From an address to unsigned items."""
    return Intrinsic(lambda b, address: b.inttoptr(address, ir.IntType(bits).as_pointer()))


@cache
def _definition(function: FunctionType) -> ast.FunctionDef:
    (node,) = ast.parse(textwrap.dedent(inspect.getsource(function.__code__))).body
    assert isinstance(node, ast.FunctionDef)
    return node


class Translator:
    def __init__(self, module: Any) -> None:
        self._module, self._made = module, dict[Callable[..., Any], Value]()

    def function(self, source: Callable[..., Any], types: Sequence[Any]) -> Value:
        """It gives a word. It is inlined wherever it is called."""
        if source not in self._made:
            assert isinstance(source, FunctionType)
            made = ir.Function(self._module, ir.FunctionType(WORD, types), source.__name__)
            made.attributes.add("alwaysinline")
            self._made[source] = made
            names = source.__globals__ | dict(inspect.getclosurevars(source).nonlocals)
            _Body(self, made, names).write(_definition(source))
        return self._made[source]


class _Body:
    def __init__(self, translator: Translator, function: Value, names: Mapping[str, Any]) -> None:
        self._translator, self._function, self._names = translator, function, names
        self._entry = ir.IRBuilder(function.append_basic_block())
        self._b = ir.IRBuilder(function.append_basic_block())
        self._places: dict[str, Value] = {}
        self._loops: list[tuple[Any, Any]] = []

    def write(self, node: ast.FunctionDef) -> None:
        first = self._b.block
        for parameter, argument in zip(node.args.args, self._function.args, strict=True):
            self._assign(ast.Name(parameter.arg), argument)
        self._run(node.body)
        self._b.ret(word(0))
        self._entry.branch(first)

    def _run(self, statements: list[ast.stmt]) -> None:
        b = self._b
        for node in statements:
            match node:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                    for target, value in [*zip(targets, map(self._value, values), strict=True)]:
                        self._assign(target, value)
                case ast.Assign([target], value):
                    self._assign(target, self._value(value))
                case ast.AugAssign(target, sign, value):
                    self._assign(target, self._value(ast.BinOp(target, sign, value)))
                case ast.If(test, then, otherwise):
                    if isinstance(holds := self._test(test), bool):
                        self._run(then if holds else otherwise)
                        continue
                    with b.if_else(holds) as arms:
                        for arm, inner in zip(arms, (then, otherwise), strict=True):
                            with arm:
                                self._run(inner)
                case ast.While(test, body):
                    self._loop(test, body, [])
                case ast.For(ast.Name() as counter, ast.Call(ast.Name("range"), bounds), body):
                    self._count(counter, bounds, body)
                case ast.Return(value):
                    b.ret(self._value(value) if value else word(0))
                    b.position_at_end(b.append_basic_block())
                case ast.Break() | ast.Continue():
                    b.branch(self._loops[-1][isinstance(node, ast.Break)])
                    b.position_at_end(b.append_basic_block())
                case ast.Expr(value):
                    self._evaluate(value)
                case _:
                    raise NotImplementedError(ast.unparse(node))

    def _count(self, counter: ast.Name, bounds: list[ast.expr], body: list[ast.stmt]) -> None:
        start, stop = bounds[:2] if bounds[1:] else (ast.Constant(0), bounds[0])
        step, end = self._evaluate(bounds[2]) if bounds[2:] else 1, ast.Name(f"end {id(counter)}")
        self._assign(end, self._value(stop))
        self._assign(counter, self._value(start))
        more = ast.Compare(counter, [ast.Lt() if step > 0 else ast.Gt()], [end])
        self._loop(more, body, [ast.AugAssign(counter, ast.Add(), ast.Constant(step))])

    def _loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        b = self._b
        head, inside, onward, after = (b.append_basic_block() for _ in range(4))
        b.branch(head)
        b.position_at_end(head)
        b.cbranch(self._bit(self._test(test)), inside, after)
        self._loops.append((onward, after))
        for block, statements, following in ((inside, body, onward), (onward, step, head)):
            b.position_at_end(block)
            self._run(statements)
            b.branch(following)
        self._loops.pop()
        b.position_at_end(after)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Subscript):
            place = self._b.gep(self._value(target.value), [self._value(target.slice)])
            self._b.store(self._b.trunc(value, place.type.pointee), place)
            return
        assert isinstance(target, ast.Name)
        if target.id not in self._places:
            self._places[target.id] = self._entry.alloca(value.type)
        self._b.store(value, self._places[target.id])

    def _value(self, node: ast.expr) -> Value:
        return self._word(self._evaluate(node))

    def _word(self, found: Any) -> Value:
        if isinstance(found, int):
            return word(int(found))
        return self._b.zext(found, WORD) if found.type == BIT else found

    def _bit(self, holds: Any) -> Value:
        return ir.Constant(BIT, int(holds)) if isinstance(holds, bool) else holds

    def _test(self, node: ast.expr) -> Any:
        if not isinstance(found := self._evaluate(node), ir.Value):
            return bool(found)
        return found if found.type == BIT else self._b.icmp_signed("!=", found, word(0))

    def _choose(self, test: ast.expr, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        if isinstance(holds := self._test(test), bool):
            return then() if holds else otherwise()
        result = self._entry.alloca(WORD)
        with self._b.if_else(holds) as arms:
            for arm, compute in zip(arms, (then, otherwise), strict=True):
                with arm:
                    self._b.store(self._word(compute()), result)
        return self._b.load(result)

    def _evaluate(self, node: ast.expr) -> Any:
        """An LLVM value, or a Python object if that is known already. `and` and `or` give truth."""
        b = self._b
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return b.load(self._places[name]) if name in self._places else self._names[name]
            case ast.Attribute(owner, name):
                return getattr(self._evaluate(owner), name)
            case ast.Subscript(owner, index):
                return b.zext(b.load(b.gep(self._value(owner), [self._value(index)])), WORD)
            case ast.UnaryOp(ast.Not(), operand):
                return self._choose(operand, lambda: False, lambda: True)
            case ast.UnaryOp(ast.USub(), operand):
                return self._evaluate(ast.BinOp(ast.Constant(0), ast.Sub(), operand))
            case ast.BinOp(left, sign, right):
                (name, fold), pair = _ARITHMETIC[type(sign)], [*map(self._evaluate, (left, right))]
                known = all(isinstance(x, int) for x in pair)
                return fold(*pair) if known else getattr(b, name)(*map(self._word, pair))
            case ast.Compare(left, [sign], [right]):
                return b.icmp_signed(_SIGNS[type(sign)], self._value(left), self._value(right))
            case ast.BoolOp(joint, [first, *others]):
                rest = ast.BoolOp(joint, others) if others[1:] else others[0]
                arms = [lambda: self._test(rest), lambda: isinstance(joint, ast.Or)]
                return self._choose(first, *(arms if isinstance(joint, ast.And) else arms[::-1]))
            case ast.IfExp(test, then, other):
                return self._choose(
                    test, lambda: self._evaluate(then), lambda: self._evaluate(other)
                )
            case ast.Call(function, arguments):
                callee, given = self._evaluate(function), [*map(self._value, arguments)]
                if isinstance(callee, Intrinsic):
                    return callee.write(b, *given)
                return b.call(self._translator.function(callee, [x.type for x in given]), given)
        raise NotImplementedError(ast.unparse(node))
