"""LLVM code for what a kernel asks about one point: is it wanted, and what is its mark?"""

import functools
import math
from collections.abc import Sequence

from llvmlite import ir

from grundy.engines.box import FIRST
from grundy.engines.compiled import slots
from grundy.engines.compiled.arithmetic import BIT, BYTE, WORD, Value, word
from grundy.engines.compiled.emitter import Emitter
from grundy.engines.compiled.program import Placed
from grundy.model.convention import Play
from grundy.rules import form

_EVERY_BYTE, _NO_SCORE = 0x0101010101010101, -(2**63)
_AT_ONCE = 64
"""Moves that a pruned search stacks. One of them may win, and spare it the rest."""


def inside(code: Emitter) -> Value:
    """1 at a position of the game, and 0 elsewhere."""
    for unsigned, coordinate in zip(code.program.unsigned, code.point, strict=True):
        if unsigned:
            code.unless(code.math.test("<", coordinate, 0), 0)
    return passes(code, code.program.wheres)


def passes(code: Emitter, tests: Sequence[Placed]) -> Value:
    for test in tests:
        code.unless(code.math.test("==", code.compute(test), 0), 0)
    return code.finish(word(1))


def add_term(code: Emitter) -> Value:
    """Add the summand at the point to the running sum."""
    if code.program.summand:
        total = code.math.apply("+", code.get(slots.SUM), code.compute(code.program.summand))
        code.b.store(total, code.slot(slots.SUM))
    return code.finish(word(0))


class MarkReader:
    """Reads the marks around one cell."""

    def __init__(self, code: Emitter, cell: Value, hashed: Value | None) -> None:
        """`hashed` is the function that reads a hash table."""
        self._code, self._cell, self._hashed = code, cell, hashed
        self._here = code.b.gep(code.array(slots.TABLE, BYTE), [cell])
        self._mask = code.get(slots.MASK)

    def at(self, offset: Value | None) -> Value:
        b, program, offset = self._code.b, self._code.program, offset or word(0)
        if self._hashed:
            return b.call(self._hashed, [self._code.state, b.add(self._cell, offset)])
        address = b.gep(self._here, [offset])
        if program.play is Play.SCORES:
            return b.load(b.bitcast(address, WORD.as_pointer()))
        if not program.wide:
            return b.zext(b.load(address), WORD)
        # With a mask, one kernel serves marks of every width.
        marks = b.load(b.bitcast(address, ir.IntType(32).as_pointer()), align=1)
        return b.and_(b.zext(marks, WORD), self._mask)


def ordered_cell(code: Emitter, point: Sequence[Value]) -> Value:
    """As `OrderedGrid.find`, for a point within the cube."""
    b, row, rank = code.b, list(point), word(0)
    for i in (i for end in range(1, len(row)) for i in range(end, 0, -1)):
        swap = b.icmp_signed("<", row[i], row[i - 1])
        row[i - 1], row[i] = b.select(swap, row[i], row[i - 1]), b.select(swap, row[i - 1], row[i])
    for i, x in enumerate(row):
        product = functools.reduce(b.mul, (b.add(x, word(k)) for k in range(i + 1)))
        rank = b.add(rank, b.udiv(product, word(math.factorial(i + 1))))
    return b.mul(rank, code.get(slots.WIDTH))


class Visit:
    """Runs the rules at a point, and gives its mark from those of its options."""

    def __init__(self, code: Emitter, cell: Value, pushing: bool, hashed: Value | None) -> None:
        """With `pushing`, options that have no mark yet go on the stack."""
        self._code, self._b, self._pushing = code, code.b, pushing
        self._wide = code.program.wide
        self._marks, self._cell = MarkReader(code, cell, hashed), cell
        self._geometry = list(
            zip(*map(code.run, (slots.LOW, slots.SIZE, slots.STRIDE)), strict=True)
        )
        self._depth = code.get(slots.DEPTH)
        self._bits, self._best = code.local(word(0)), code.local(word(_NO_SCORE))
        self._parts = code.local(word(0)), code.local(ir.Constant(BIT, 0))
        """Of a move's targets so far: their label, and whether one has none."""
        if self._wide:
            self._seen = code.array(slots.SEEN, BYTE)
            self._stamp = code.b.trunc(code.get(slots.STAMP), BYTE)

    def emit(self) -> Value:
        for placed in self._code.program.moves:
            self._code.execute(placed, lambda move, placed=placed: self._option(placed, move))  # type: ignore[misc]
        if self._code.program.play is Play.SCORES:
            return self._code.finish(self._best_score())
        return self._code.finish(self._wide_mex() if self._wide else self._narrow_label())

    def _option(self, placed: Placed, move: form.Yield) -> None:
        code, b = self._code, self._b
        if move.kind == "move":
            self._record(self._look_up(placed, move.targets[0]))
            return
        if move.kind in ("gain", "again"):
            self._score(placed, move)
            return
        if move.kind == "offer" and code.program.play is Play.VALUES:
            code.unless(ir.Constant(BIT, 1))
        label, missing = self._parts
        for target in move.targets:
            copies = code.value(target.copies)
            with b.if_then(code.math.test(">", copies, 0)):
                mark = self._look_up(placed, target)
                code.update(missing, b.or_, code.math.test("<", mark, FIRST))
                odd = b.select(b.trunc(copies, BIT), b.sub(mark, word(FIRST)), word(0))
                code.update(label, b.or_ if move.kind == "offer" else b.xor, odd)
        if move.kind != "part":
            mark = b.select(b.load(missing), word(slots.UNKNOWN), b.add(b.load(label), word(FIRST)))
            b.store(word(0), label)
            b.store(ir.Constant(BIT, 0), missing)
            self._record(mark)

    def _score(self, placed: Placed, move: form.Yield) -> None:
        code, b = self._code, self._b
        total = code.value(move.points)
        for target in move.targets:
            mark = self._look_up(placed, target)
            code.update(self._bits, b.or_, b.zext(code.math.test("<", mark, FIRST), WORD))
            label = b.sub(mark, word(FIRST))
            later = b.xor(b.ashr(label, word(1)), b.neg(b.and_(label, word(1))))
            total = code.math.apply("+" if move.kind == "again" else "-", total, later)
        most = slots.SCORE_TOP // 4
        code.unless(b.icmp_unsigned(">", b.add(total, word(most)), word(2 * most)))
        code.update(self._best, functools.partial(code.math.apply, "max"), total)

    def _best_score(self) -> Value:
        code, b = self._code, self._b
        code.unless(code.math.test("!=", b.load(self._bits), 0), slots.WAITING)
        best = b.load(self._best)
        best = b.select(code.math.test("==", best, _NO_SCORE), word(0), best)
        return b.add(b.xor(b.shl(best, word(1)), b.ashr(best, word(63))), word(FIRST))

    def _offset(self, placed: Placed, target: form.Target) -> Value:
        code, b, offset, point = self._code, self._b, word(0), list(self._code.point)
        pairs = zip(target.coordinates, placed.form.parameters, strict=True)
        for axis, (expr, parameter) in enumerate(pairs, placed.start):
            if expr != parameter:
                low, size, stride = self._geometry[axis]
                point[axis] = code.value(expr)
                code.unless(b.icmp_unsigned(">=", b.sub(point[axis], low), size))
                offset = b.add(offset, b.mul(b.sub(point[axis], code.point[axis]), stride))
        return b.sub(ordered_cell(code, point), self._cell) if code.program.ordered else offset

    def _look_up(self, placed: Placed, target: form.Target) -> Value:
        code, b = self._code, self._b
        offset = self._offset(placed, target)
        mark = self._marks.at(offset)
        if self._pushing:
            with b.if_then(code.math.test("<", mark, FIRST)):
                code.unless(code.math.test("==", mark, slots.OPEN))
                depth = code.get(slots.DEPTH)
                code.unless(code.math.test(">=", depth, code.get(slots.CAPACITY)), slots.CROWDED)
                b.store(b.add(self._cell, offset), b.gep(code.array(slots.STACK, WORD), [depth]))
                b.store(b.add(depth, word(1)), code.slot(slots.DEPTH))
        return mark

    def _record(self, mark: Value) -> None:
        if self._code.program.pruned:
            code, pushed = self._code, self._b.sub(self._code.get(slots.DEPTH), self._depth)
            code.unless(code.math.test("==", mark, FIRST), FIRST + 1)
            enough = (pushed, _AT_ONCE) if self._pushing else (word(FIRST - 1), mark)
            code.unless(code.math.test(">=", *enough), slots.WAITING)
        if self._wide:
            self._b.store(self._stamp, self._b.gep(self._seen, [mark]))
        else:
            self._code.update(self._bits, self._b.or_, self._b.shl(word(1), mark))

    def _narrow_label(self) -> Value:
        code, b = self._code, self._b
        bits = b.load(self._bits)
        code.unless(code.math.test("!=", b.and_(bits, word((1 << FIRST) - 1)), 0), slots.WAITING)
        labels = b.lshr(bits, word(FIRST))
        if code.program.play is Play.VALUES:
            return b.add(b.cttz(b.not_(labels), ir.Constant(BIT, 0)), word(FIRST))
        wins = b.trunc(labels, BIT)
        if code.program.play is Play.MISERE:
            wins = b.or_(wins, code.math.test("==", labels, 0))
        return b.add(b.zext(wins, WORD), word(FIRST))

    def _wide_mex(self) -> Value:
        code, b = self._code, self._b
        for mark in range(FIRST):
            stamped = b.icmp_unsigned("==", b.load(b.gep(self._seen, [word(mark)])), self._stamp)
            code.unless(stamped, slots.WAITING)
        stamps = b.mul(b.zext(self._stamp, WORD), word(_EVERY_BYTE))

        def gaps(mark: Value) -> Value:
            eight = b.bitcast(b.gep(self._seen, [mark]), WORD.as_pointer())
            return b.xor(b.load(eight, align=1), stamps)

        (mark,) = code.math.iterate(
            [word(FIRST)], lambda m: code.math.test("==", gaps(m), 0), lambda m: [b.add(m, word(8))]
        )
        return b.add(mark, b.lshr(b.cttz(gaps(mark), ir.Constant(BIT, 0)), word(3)))
