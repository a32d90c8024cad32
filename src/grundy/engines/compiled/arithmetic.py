"""Python's integer operators in LLVM, on 64 bits. A result that does not fit is never used."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

Value = Any
"""An LLVM value."""

BIT, BYTE, WORD = ir.IntType(1), ir.IntType(8), ir.IntType(64)
_LEAST = -(2**63)


def word(number: int) -> Value:
    return ir.Constant(WORD, number)


class Arithmetic:
    def __init__(self, builder: Any, unless: Callable[[Value], None]) -> None:
        """`unless` takes a condition, and leaves the kernel where it is true."""
        self.b, self._unless = builder, unless

    def test(self, sign: str, left: Value, right: Value | int) -> Value:
        return self.b.icmp_signed(sign, left, word(right) if isinstance(right, int) else right)

    def iterate(
        self,
        start: Sequence[Value],
        more: Callable[..., Value],
        step: Callable[..., Sequence[Value]],
    ) -> list[Value]:
        """`while more(*state): state = step(*state)`, giving the last state."""
        b = self.b
        before = b.block
        head, body, after = (b.append_basic_block(name) for name in ("head", "body", "after"))
        b.branch(head)
        b.position_at_end(head)
        state = [b.phi(value.type) for value in start]
        b.cbranch(more(*state), body, after)
        b.position_at_end(body)
        for phi, first, later in zip(state, start, step(*state), strict=True):
            phi.add_incoming(first, before)
            phi.add_incoming(later, b.block)
        b.branch(head)
        b.position_at_end(after)
        return state

    def apply(self, name: str, x: Value, y: Value = None) -> Value:
        b = self.b
        match name:
            case "+" | "-" | "*":
                checked = {"+": b.sadd_with_overflow, "-": b.ssub_with_overflow}
                pair = checked.get(name, b.smul_with_overflow)(x, y)
                self._unless(b.extract_value(pair, 1))
                return b.extract_value(pair, 0)
            case "//" | "%":
                return self._divide(name, x, y)
            case "**":
                return self._power(x, y)
            case "<<":
                self._unless(self.test(">", y, 62))
                self._unless(self.test("!=", b.ashr(shifted := b.shl(x, y), y), x))
                return shifted
            case ">>":
                return b.ashr(x, self.apply("min", y, word(63)))
            case "&" | "|" | "^":
                return {"&": b.and_, "|": b.or_, "^": b.xor}[name](x, y)
            case "not":
                return b.not_(x)
            case "min" | "max":
                return b.select(self.test("<" if name == "min" else ">", x, y), x, y)
            case "abs":
                self._unless(self.test("==", x, _LEAST))
                return b.select(self.test("<", x, 0), b.neg(x), x)
            case "bit_length":
                return b.sub(word(64), b.ctlz(self.apply("abs", x), ir.Constant(BIT, 0)))
            case "bit_count":
                return b.ctpop(self.apply("abs", x))
            case "decimal_length":
                passed = (b.zext(self.test(">=", x, 10**k), WORD) for k in range(1, 19))
                return functools.reduce(b.add, passed, word(1))
            case "gcd":
                start = self.apply("abs", x), self.apply("abs", y)
                return self.iterate(
                    start, lambda _, n: self.test("!=", n, 0), lambda m, n: (n, b.urem(m, n))
                )[0]
            case "isqrt":
                return self._root(x)
        return self.test(name, x, y)

    def _divide(self, name: str, x: Value, y: Value) -> Value:
        b = self.b
        self._unless(b.and_(self.test("==", x, _LEAST), self.test("==", y, -1)))
        # The machine rounds towards zero, and Python rounds down.
        rest = b.srem(x, y)
        wrong = b.and_(self.test("!=", rest, 0), self.test("<", b.xor(rest, y), 0))
        if name == "%":
            return b.add(rest, b.select(wrong, y, word(0)))
        return b.sub(b.sdiv(x, y), b.zext(wrong, WORD))

    def _power(self, base: Value, exponent: Value) -> Value:
        b = self.b

        def square(result: Value, base: Value, exponent: Value) -> Sequence[Value]:
            result = self.apply("*", result, b.select(b.trunc(exponent, BIT), base, word(1)))
            exponent = b.lshr(exponent, word(1))
            factor = b.select(self.test("!=", exponent, 0), base, word(1))
            return result, self.apply("*", base, factor), exponent

        return self.iterate((word(1), base, exponent), lambda *s: self.test(">", s[2], 0), square)[
            0
        ]

    def _root(self, x: Value) -> Value:
        b, real = self.b, ir.DoubleType()
        sqrt = b.module.declare_intrinsic("llvm.sqrt", [real])
        # The rounded root is off by at most one, and the square of the next fits unsigned.
        root = b.fptosi(b.call(sqrt, [b.sitofp(x, real)]), WORD)
        root = b.sub(root, b.zext(b.icmp_unsigned(">", b.mul(root, root), x), WORD))
        above = b.add(root, word(1))
        return b.select(b.icmp_unsigned("<=", b.mul(above, above), x), above, root)

    def member(self, table: Value, size: int, wanted: Value) -> Value:
        """Whether a sorted table holds a value."""
        b = self.b

        def halve(low: Value, high: Value) -> Sequence[Value]:
            middle = b.lshr(b.add(low, high), word(1))
            below = self.test("<", b.load(b.gep(table, [middle])), wanted)
            return b.select(below, b.add(middle, word(1)), low), b.select(below, high, middle)

        start = word(0), word(size - 1)
        place = self.iterate(start, lambda low, high: self.test("<", low, high), halve)[0]
        return self.test("==", b.load(b.gep(table, [place])), wanted)

    def trips(self, start: Value, stop: Value, step: Value) -> Value:
        """The length of a range, unsigned."""
        b = self.b
        rising = self.test(">", step, 0)
        low, high = b.select(rising, start, stop), b.select(rising, stop, start)
        stride = b.select(rising, step, b.neg(step))
        count = b.add(b.udiv(b.sub(b.sub(high, low), word(1)), stride), word(1))
        return b.select(self.test("<", low, high), count, word(0))
