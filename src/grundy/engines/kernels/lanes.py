"""Bitboards in the 64-bit lanes of a vector, and words that threads share."""

import operator
from typing import Any

from llvmlite import ir
from numba import types

from grundy.engines.kernels.vectors import call, lanewise, operation, splat

_I32, _I64 = ir.IntType(32), ir.IntType(64)

lanewise("add", operator.add, operator.iadd)
lanewise("sub", operator.sub, operator.isub)
lanewise("mul", operator.mul)


def _each(name: str, *flags: Any) -> Any:
    def describe(vector: Any) -> Any:
        full = f"llvm.{name}.v{vector.lanes}i64"
        return vector, lambda builder, v: call(builder, full, v.type, v, *flags)

    return operation(1)(describe)


population, backwards = _each("ctpop"), _each("bitreverse")
trailing, leading = (_each(name, ir.IntType(1)(0)) for name in ("cttz", "ctlz"))


@operation(2)
def without(vector: Any, other: Any) -> Any:
    return vector, lambda b, v, x: b.and_(v, b.not_(splat(b, x, v.type)))


@operation(3)
def choose(truths: Any, vector: Any, otherwise: Any) -> Any:
    return vector, lambda b, t, v, x: b.select(t, v, splat(b, x, v.type))


@operation(2)
def first_lanes(vector: Any, count: Any) -> Any:
    """With 0 in the others."""

    def emit(builder: Any, v: Any, count: Any) -> Any:
        kept = builder.icmp_signed(
            "<", v.type([*range(vector.lanes)]), splat(builder, count, v.type)
        )
        return builder.select(kept, v, v.type(None))

    return vector, emit


@operation(2)
def scatter(key: Any, count: Any) -> Any:
    """A place below `count`, which is at most 2^32."""

    def emit(builder: Any, key: Any, count: Any) -> Any:
        for factor in (0x2545F4914F6CDD1D, 0x5851F42D4C957F2D):
            key = builder.mul(builder.xor(key, builder.lshr(key, _I64(29))), _I64(factor))
        return builder.lshr(builder.mul(builder.lshr(key, _I64(32)), count), _I64(32))

    return types.int64, emit


@operation(1)
def bit_length(number: Any) -> Any:
    return types.int64, lambda b, x: b.sub(_I64(64), b.ctlz(x, ir.IntType(1)(0)))


@operation(2)
def prefetch(pointer: Any, index: Any) -> Any:
    def emit(builder: Any, pointer: Any, index: Any) -> Any:
        address = builder.bitcast(builder.gep(pointer, [index]), ir.IntType(8).as_pointer())
        call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))
        return index

    return index, emit


@operation(2)
def acquire(pointer: Any, index: Any) -> Any:
    """A load that no other load passes, in either direction."""
    size = pointer.dtype.bitwidth

    def emit(builder: Any, pointer: Any, index: Any) -> Any:
        builder.fence("acquire")
        address = builder.gep(pointer, [index])
        value = builder.load_atomic(address, "acquire", size // 8, typ=ir.IntType(size))
        return value if size == 64 else builder.zext(value, _I64)

    return types.int64, emit


@operation(3)
def release(pointer: Any, index: Any, value: Any) -> Any:
    """A store that comes after all earlier ones."""
    size = pointer.dtype.bitwidth

    def emit(builder: Any, pointer: Any, index: Any, value: Any) -> Any:
        narrow = value if size == 64 else builder.trunc(value, ir.IntType(size))
        builder.store_atomic(narrow, builder.gep(pointer, [index]), "release", size // 8)
        return index

    return index, emit


@operation(2)
def lock(pointer: Any, index: Any) -> Any:
    """Make a half word odd, and give what it was."""

    def emit(builder: Any, pointer: Any, index: Any) -> Any:
        before = builder.atomic_rmw("or", builder.gep(pointer, [index]), _I32(1), "acquire")
        builder.fence("release")
        return builder.zext(before, _I64)

    return types.int64, emit
