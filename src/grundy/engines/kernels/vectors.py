"""Explicit vectors for Numba, as LLVM's own, which it fits to AVX-512, AVX2, NEON or none.

The operators | & ^ << >> work lane by lane, and a number stands for itself in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from grundy.engines.compiled import machine
from grundy.engines.kernels.inlining import inline

Function = Callable[..., Any]
Cells: TypeAlias = Any
"""A pointer to nim-values, of the table's width."""
Bytes: TypeAlias = Any
Words: TypeAlias = Any
"""A pointer to int64."""

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        self.llvm = ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"<{lanes} x i{bits}>")


class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, kind.llvm)


register_model(Vector)(_Model)


def operation(arity: int) -> Callable[[Function], Function]:
    """Make an intrinsic of a function from argument types to a result type and an emitter."""

    def make(describe: Function) -> Function:
        def typed(*kinds: Any) -> Any:
            result, emit = describe(*kinds)
            return result(*kinds), lambda context, builder, signature, args: emit(builder, *args)

        typers = (
            lambda context, a: typed(a),
            lambda context, a, b: typed(a, b),
            lambda context, a, b, c: typed(a, b, c),
        )
        made: Function = intrinsic(prefer_literal=True)(typers[arity - 1])
        return made

    return make


def _resized(builder: Any, number: Any, kind: Any) -> Any:
    if number.type.width == kind.width:
        return number
    return (builder.trunc if number.type.width > kind.width else builder.zext)(number, kind)


def _shuffle(builder: Any, first: Any, second: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_I32, len(order))(order))


def splat(builder: Any, value: Any, kind: Any) -> Any:
    if isinstance(value.type, ir.VectorType):
        return value
    first = builder.insert_element(kind(None), _resized(builder, value, kind.element), _I32(0))
    return _shuffle(builder, first, first, [0] * kind.count)


def call(builder: Any, name: str, result: Any, *args: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _address(builder: Any, pointer: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(pointer, [index]), kind.as_pointer())


@operation(3)
def load(pointer: Any, index: Any, lanes: Any) -> Any:
    kind = Vector(pointer.dtype.bitwidth, lanes.literal_value)
    return kind, lambda b, p, i, _: b.load(_address(b, p, i, kind.llvm), align=1, typ=kind.llvm)


@operation(3)
def store(pointer: Any, index: Any, vector: Any) -> Any:
    def emit(builder: Any, pointer: Any, index: Any, vector: Any) -> Any:
        builder.store(vector, _address(builder, pointer, index, vector.type), align=1)
        return index

    return index, emit


@operation(1)
def zeros(lanes: Any) -> Any:
    """Of bytes."""
    kind = Vector(8, lanes.literal_value)
    return kind, lambda builder, _: kind.llvm(None)


@operation(1)
def as_words(vector: Any) -> Any:
    kind = Vector(64, vector.bits * vector.lanes // 64)
    return kind, lambda builder, v: builder.bitcast(v, kind.llvm)


@operation(1)
def reverse(vector: Any) -> Any:
    return vector, lambda builder, v: _shuffle(builder, v, v, [*range(vector.lanes)][::-1])


@operation(1)
def following(vector: Any) -> Any:
    """Each lane's next, with 0 after the last."""
    order = [*range(1, vector.lanes + 1)]
    return vector, lambda builder, v: _shuffle(builder, v, v.type(None), order)


@operation(2)
def join(low: Any, high: Any) -> Any:
    """Lanes of twice the width, from their halves."""
    kind = Vector(2 * low.bits, low.lanes)
    order = [lane + half * low.lanes for lane in range(low.lanes) for half in (0, 1)]
    return kind, lambda builder, a, b: builder.bitcast(_shuffle(builder, a, b, order), kind.llvm)


@operation(2)
def least(first: Any, second: Any) -> Any:
    return first, lambda b, x, y: b.select(b.icmp_unsigned("<", x, y), x, y)


@operation(1)
def largest(vector: Any) -> Any:
    name = f"llvm.vector.reduce.umax.v{vector.lanes}i{vector.bits}"
    return types.int64, lambda b, v: _resized(b, call(b, name, v.type.element, v), _I64)


@operation(1)
def bits(truths: Any) -> Any:
    """The lanes of a comparison as a number, the first in the lowest bit."""
    return types.int64, lambda b, v: _resized(b, b.bitcast(v, ir.IntType(truths.lanes)), _I64)


@operation(1)
def lowest(number: Any) -> Any:
    """The place of the lowest bit that is set, or 64."""
    return types.int64, lambda builder, x: builder.cttz(x, ir.IntType(1)(0))


@operation(1)
def ones(number: Any) -> Any:
    return types.int64, lambda builder, x: builder.ctpop(x)


@operation(1)
def plainly(counter: Any) -> Any:
    """Keeps a short loop from being unrolled or vectorised, which would cost more than the loop."""

    def emit(builder: Any, counter: Any) -> Any:
        barrier = ir.InlineAsm(ir.FunctionType(ir.VoidType(), []), "", "", side_effect=True)
        builder.call(barrier, [], attrs=("convergent", "nounwind"))
        return counter

    return counter, emit


def _comparison(sign: str) -> Function:
    return operation(2)(
        lambda vector, _: (
            Vector(1, vector.lanes),
            lambda b, v, x: b.icmp_unsigned(sign, v, splat(b, x, v.type)),
        )
    )


equal, unequal, above = map(_comparison, ("==", "!=", ">"))


@operation(2)
def permute(vector: Any, key: Any) -> Any:
    """In each byte, move bit i to bit i ^ key. That adds the key to every nimber of a set."""
    by_galois = "+gfni" in (features := machine.processor()[1].split(",")) and "+avx" in features
    most = 64 if "+avx512bw" in features else 32

    def emit(builder: Any, value: Any, key: Any) -> Any:
        key = builder.and_(_resized(builder, key, _I64), _I64(7))
        return (
            _by_matrix(builder, value, key, most) if by_galois else _by_swaps(builder, value, key)
        )

    return vector, emit


def _by_swaps(builder: Any, value: Any, key: Any) -> Any:
    kind = ir.VectorType(_I64, value.type.count // 8)
    words = builder.bitcast(value, kind)
    for step, pattern in ((1, 0x55), (2, 0x33), (4, 0x0F)):
        shift = builder.and_(key, _I64(step))
        wanted = builder.icmp_unsigned("!=", shift, _I64(0))
        low = builder.select(wanted, _I64(pattern * 0x0101010101010101), _I64(-1))
        shift, low = splat(builder, shift, kind), splat(builder, low, kind)
        raised = builder.shl(builder.and_(words, low), shift)
        words = builder.or_(raised, builder.and_(builder.lshr(words, shift), low))
    return builder.bitcast(words, value.type)


def _by_matrix(builder: Any, value: Any, key: Any, most: int) -> Any:
    """One GFNI instruction for each register."""
    count = value.type.count
    if count > most:
        halves = ([*range(count // 2)], [*range(count // 2, count)])
        low, high = (
            _by_matrix(builder, _shuffle(builder, value, value, h), key, most) for h in halves
        )
        return _shuffle(builder, low, high, [*range(count)])
    rows = [sum(1 << (8 * (7 - bit) + (bit ^ k)) for bit in range(8)) for k in range(8)]
    table = cgutils.global_constant(builder, "permutations", ir.ArrayType(_I64, 8)(rows))
    matrix = builder.load(builder.gep(table, [_I64(0), key]))
    matrices = builder.bitcast(splat(builder, matrix, ir.VectorType(_I64, count // 8)), value.type)
    name = f"llvm.x86.vgf2p8affineqb.{8 * count}"
    return call(builder, name, value.type, value, matrices, ir.IntType(8)(0))


def lanewise(method: str, *operators: Function) -> None:
    apply = operation(2)(
        lambda vector, _: (vector, lambda b, v, x: getattr(b, method)(v, splat(b, x, v.type)))
    )
    for function in operators:
        overload(function, jit_options={"forceinline": True})(
            lambda a, b: (lambda a, b: apply(a, b)) if isinstance(a, Vector) else None
        )


lanewise("or_", operator.or_, operator.ior)
lanewise("and_", operator.and_, operator.iand)
lanewise("xor", operator.xor)
lanewise("shl", operator.lshift)
lanewise("lshr", operator.rshift)


@inline
def pairs(table: Cells, tokens: int, first: int) -> Any:
    """The values of 64 splits in two, in which one part is `first` or the next ones."""
    return load(table, first, 64) ^ reverse(load(table, tokens - first - 63, 64))


@operation(2)
def carryless(a: Any, b: Any) -> Any:
    """The low and high words of a product of polynomials over GF(2), by PCLMULQDQ or PMULL."""
    pair = ir.VectorType(_I64, 2)

    def emit(builder: Any, a: Any, b: Any) -> Any:
        if "+pclmul" in machine.processor()[1].split(","):
            both = (splat(builder, x, pair) for x in (a, b))
            wide = call(builder, "llvm.x86.pclmulqdq", pair, *both, ir.IntType(8)(0))
        else:
            wide = call(
                builder, "llvm.aarch64.neon.pmull64", ir.VectorType(ir.IntType(8), 16), a, b
            )
        halves = (builder.extract_element(builder.bitcast(wide, pair), _I32(i)) for i in (0, 1))
        return cgutils.pack_array(builder, [*halves])

    return types.UniTuple(types.int64, 2), emit
