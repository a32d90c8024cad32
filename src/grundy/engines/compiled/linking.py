"""A program's kernel: its rules as LLVM functions, inlined into a frame that many programs share.

Numba takes seconds over a frame, so frames are cached, and a new game needs only LLVM.
"""

from collections.abc import Callable

from llvmlite import binding, ir

from grundy.engines.compiled import machine, slots, visit
from grundy.engines.compiled.arithmetic import Value, word
from grundy.engines.compiled.emitter import PREFIX, STRETCH, Emitter
from grundy.engines.compiled.program import Program, fuel_for

_STRETCHES: dict[str, Callable[[Emitter, Value], Value]] = {
    "cursor_inside": lambda code, _: visit.inside(code),
    "cursor_wanted": lambda code, _: visit.passes(code, code.program.filters),
    "cursor_add": lambda code, _: visit.add_term(code),
    "cursor_mark": lambda code, cell: visit.Visit(code, cell, False).emit(),
    "cursor_cell": lambda code, _: code.finish(visit.ordered_cell(code, code.point)),
    "point_inside": lambda code, _: visit.inside(code),
    "point_mark": lambda code, cell: visit.Visit(code, cell, True).emit(),
    "cost_of_pass": lambda code, _: code.finish(word(fuel_for(code.program.statements))),
}


def _frame(wide: bool, ordered: bool, axes: int) -> list[str]:
    """The name of its C function, and its module."""

    def made() -> bytes:
        from grundy.engines.compiled.kernel import build

        return "\n".join(build(wide, ordered, axes)[::-1]).encode()

    return machine.kept(f"frame-{wide:d}{ordered:d}{axes}", made).decode().split("\n", 1)


def build(program: Program) -> tuple[str, str]:
    entry, text = _frame(program.wide, program.ordered, len(program.unsigned))
    frame, rules = binding.parse_assembly(text), ir.Module()
    rules.triple, rules.data_layout = frame.triple, frame.data_layout
    for name in sorted(_STRETCHES.keys() & {f.name.removeprefix(PREFIX) for f in frame.functions}):
        function = ir.Function(rules, STRETCH, PREFIX + name)
        function.attributes.add("alwaysinline")
        builder, (state, cell) = ir.IRBuilder(function.append_basic_block()), function.args
        run = slots.POINT if name.startswith("point") else slots.CURSOR
        builder.ret(_STRETCHES[name](Emitter(builder, state, program, run), cell))
    frame.link_in(binding.parse_assembly(str(rules)))
    return str(frame), entry
