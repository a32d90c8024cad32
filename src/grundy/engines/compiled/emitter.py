"""The typed form as LLVM code."""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from grundy.engines.compiled import slots
from grundy.engines.compiled.arithmetic import BIT, WORD, Arithmetic, Value, word
from grundy.engines.compiled.program import Placed, Program
from grundy.rules import form
from grundy.rules.form import Body, Expr, Var


class Emitter:
    """Writes one stretch of a kernel, which ends with a result or with a negative code.

    Wherever 64-bit code could differ from Python, the stretch ends with `STUCK`.
    """

    def __init__(self, builder: Any, state: Value, program: Program, point: int) -> None:
        """The forms' parameters are in the run of slots named by `point`."""
        self.b, self.program, self.state = builder, program, state
        self.math = Arithmetic(builder, self.unless)
        self.point = self.run(point)
        self._result = self.local(word(0))
        self._fuel = self.local(self.get(slots.FUEL))
        self._burns = False
        self._end = builder.append_basic_block("end")
        self._variables: dict[Var, Value] = {}
        self._labels: dict[int, Any] = {}
        self._exits: dict[int, Any] = {}

    def slot(self, index: int) -> Value:
        return self.b.gep(self.state, [word(index)])

    def get(self, index: int) -> Value:
        return self.b.load(self.slot(index))

    def run(self, which: int) -> list[Value]:
        axes = len(self.program.unsigned)
        return [self.get(slots.run(which, axes) + axis) for axis in range(axes)]

    def array(self, index: int, item: Any) -> Value:
        return self.b.inttoptr(self.get(index), item.as_pointer())

    def local(self, value: Value) -> Value:
        """A new variable that holds this value."""
        place = self._allocate(value.type)
        self.b.store(value, place)
        return place

    def _allocate(self, kind: Any) -> Value:
        # Only variables of the entry block end up in registers.
        entry = ir.IRBuilder()
        entry.position_at_start(self.b.function.entry_basic_block)
        place = entry.alloca(kind)
        self.b.position_at_end(self.b.block)
        return place

    def update(self, place: Value, operation: Callable[[Value, Value], Value], by: Value) -> None:
        self.b.store(operation(self.b.load(place), by), place)

    def unless(self, condition: Value, code: int = slots.STUCK) -> None:
        """End with a code where a rare condition holds."""
        b = self.b
        if code not in self._exits:
            self._exits[code] = b.append_basic_block("exit")
            with b.goto_block(self._exits[code]):
                b.store(word(code), self._result)
                b.branch(self._end)
        onward = b.append_basic_block()
        b.cbranch(condition, self._exits[code], onward).set_weights([1, 99])
        b.position_at_end(onward)

    def finish(self, result: Value) -> Value:
        self.b.store(result, self._result)
        self.b.branch(self._end)
        self.b.position_at_end(self._end)
        if self._burns:
            self.b.store(self.b.load(self._fuel), self.slot(slots.FUEL))
        return self.b.load(self._result)

    def execute(self, placed: Placed, on_yield: Callable[[form.Yield], None]) -> None:
        coordinates = self.point[placed.start :]
        self._variables = {
            var: self.local(value)
            for var, value in zip(placed.form.parameters, coordinates, strict=False)
        }
        self._statements(placed.form.body, on_yield)

    def compute(self, placed: Placed) -> Value:
        """The value of a form that is an expression."""
        result = self.local(word(0))
        self.execute(
            placed, lambda s: self.b.store(self.value(s.targets[0].coordinates[0]), result)
        )
        return self.b.load(result)

    def _variable(self, var: Var) -> Value:
        if var not in self._variables:
            self._variables[var] = self._allocate(BIT if var.type == "bool" else WORD)
        return self._variables[var]

    def _statements(self, body: Body, on_yield: Callable[[form.Yield], None]) -> None:
        b = self.b
        for statement in body:
            match statement:
                case form.Assign(var, value):
                    b.store(self.value(value), self._variable(var))
                case form.If(test, then, otherwise):
                    with b.if_else(self.value(test)) as arms:
                        for arm, inner in zip(arms, (then, otherwise), strict=True):
                            with arm:
                                self._statements(inner, on_yield)
                case form.For():
                    self._count(statement, on_yield)
                case form.Repeat(inner):
                    self._enter(head := b.append_basic_block("repeat"))
                    self._burn(self.program.fuel_for(inner))
                    self._statements(inner, on_yield)
                    self._jump(head)
                case form.Block(label, inner):
                    self._labels[label] = b.append_basic_block("after")
                    self._statements(inner, on_yield)
                    self._enter(self._labels[label])
                case form.Exit(label):
                    self._jump(self._labels[label])
                case form.Yield():
                    on_yield(statement)
                case form.Fail():
                    self.unless(ir.Constant(BIT, 1))

    def _enter(self, block: Any) -> None:
        self.b.branch(block)
        self.b.position_at_end(block)

    def _jump(self, block: Any) -> None:
        self.b.branch(block)
        self.b.position_at_end(self.b.append_basic_block("unreached"))

    def _burn(self, cost: int) -> None:
        self._burns = True
        self.update(self._fuel, self.b.sub, word(cost))
        self.unless(self.math.test("<", self.b.load(self._fuel), 0), slots.PAUSED)

    def _count(self, loop: form.For, on_yield: Callable[[form.Yield], None]) -> None:
        b = self.b
        start, stop, step = map(self.value, (loop.start, loop.stop, loop.step))

        def once(left: Value, counter: Value) -> Sequence[Value]:
            self._burn(self.program.fuel_for(loop.body))
            b.store(counter, self._variable(loop.var))
            self._statements(loop.body, on_yield)
            return b.sub(left, word(1)), b.add(counter, step)

        first = self.math.trips(start, stop, step), start
        self.math.iterate(first, lambda left, _: self.math.test("!=", left, 0), once)

    def value(self, expr: Expr) -> Value:
        b = self.b
        match expr:
            case form.Const(value, "bool"):
                return ir.Constant(BIT, int(value))
            case form.Const(value):
                if not -(2**63) <= value < 2**63:
                    self.unless(ir.Constant(BIT, 1))
                    return word(1)
                return word(value)
            case form.Var():
                return b.load(self._variable(expr))
            case form.Op("and", (left, right)):
                return self._choose(left, right, form.FALSE)
            case form.Op("or", (left, right)):
                return self._choose(left, form.TRUE, right)
            case form.Op("if", (test, then, otherwise)):
                return self._choose(test, then, otherwise)
            case form.Op(name, args):
                return self.math.apply(name, *map(self.value, args))
            case form.Lookup(table, index):
                return b.load(b.gep(self._table(table), [self.value(index)]))
            case form.Member(table, item):
                return self.math.member(self._table(table), len(table), self.value(item))

    def _table(self, table: tuple[int, ...]) -> Value:
        return self.b.gep(self.array(slots.CONSTANTS, WORD), [word(self.program.tables[table])])

    def _choose(self, test: Expr, then: Expr, otherwise: Expr) -> Value:
        result = self._allocate(BIT if then.type == "bool" else WORD)
        with self.b.if_else(self.value(test)) as arms:
            for arm, expr in zip(arms, (then, otherwise), strict=True):
                with arm:
                    self.b.store(self.value(expr), result)
        return self.b.load(result)
