"""A program's kernel: its rules as LLVM functions, inlined into the loops of `kernel.py`."""

from collections.abc import Callable

from llvmlite import binding, ir

from grundy.engines.compiled import kernel, slots, visit
from grundy.engines.compiled.arithmetic import WORD, Value
from grundy.engines.compiled.emitter import Emitter
from grundy.engines.compiled.program import Program
from grundy.engines.compiled.translation import Intrinsic, Translator

_STRETCH = ir.FunctionType(WORD, [WORD.as_pointer(), WORD])
"""From the state and a cell to a result or a code."""


def build(program: Program) -> tuple[str, str]:
    module = ir.Module()
    module.triple, translator = binding.get_process_triple(), Translator(module)
    hashed = translator.function(kernel.hashed_mark, _STRETCH.args) if program.hashed else None
    stretches: dict[str, Callable[[Emitter, Value], Value]] = {
        "cursor_inside": lambda code, _: visit.inside(code),
        "cursor_wanted": lambda code, _: visit.passes(code, program.filters),
        "cursor_add": lambda code, _: visit.add_term(code),
        "cursor_mark": lambda code, cell: visit.Visit(code, cell, False, hashed).emit(),
        "cursor_cell": lambda code, _: code.finish(visit.ordered_cell(code, code.point)),
        "point_inside": lambda code, _: visit.inside(code),
        "point_mark": lambda code, cell: visit.Visit(code, cell, True, hashed).emit(),
        "load": lambda code, cell: code.finish(visit.MarkReader(code, cell, hashed).at(None)),
    }

    def called(name: str) -> Intrinsic:
        def write(caller: Value, *arguments: Value) -> Value:
            if name not in module.globals:
                function = ir.Function(module, _STRETCH, name)
                function.attributes.add("alwaysinline")
                builder, (state, cell) = ir.IRBuilder(function.append_basic_block()), function.args
                run = slots.POINT if name.startswith("point") else slots.CURSOR
                builder.ret(stretches[name](Emitter(builder, state, program, run), cell))
            return caller.call(module.globals[name], arguments)

        return Intrinsic(write)

    source = kernel.kernel_for(program, {name: called(name) for name in stretches})
    entry = translator.function(source, _STRETCH.args[:1])
    return str(module), entry.name
