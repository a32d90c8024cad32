"""What a Python function refers to, and where it failed."""

import contextlib
import inspect
import linecache
import traceback
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grundy.words import cut


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """The code and all that is nested in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from code_objects(constant)


def environment(function: Callable[..., Any]) -> dict[str, Any]:
    """The globals and closure variables that a function can see, as they are now."""
    function = inspect.unwrap(function)
    if not isinstance(function, FunctionType):
        return {}
    names = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        names.pop(name, None)
        with contextlib.suppress(ValueError):  # The variable is not set yet.
            names[name] = cell.cell_contents
    return names


def mentions(function: Callable[..., Any], wanted: FunctionType) -> bool:
    """Whether a function, or a helper that it names, refers to `wanted` under any name."""
    pending, seen = [function], set()
    while pending:
        current = inspect.unwrap(pending.pop())
        if not isinstance(current, FunctionType) or current in seen:
            continue
        seen.add(current)
        codes = list(code_objects(current.__code__))
        names = {name for code in codes for name in (*code.co_names, *code.co_freevars)}
        if wanted.__name__ in names and "grundy" in names:  # Imported inside the function.
            return True
        visible = environment(current)
        values = [visible[name] for name in names if name in visible]
        modules = [vars(value) for value in values if isinstance(value, ModuleType)]
        values += [module[name] for module in modules for name in names if name in module]
        if any(value is wanted for value in values):
            return True
        pending += [value for value in values if inspect.isroutine(value)]
    return False


def filename_of(function: Callable[..., Any]) -> str | None:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code.co_filename if isinstance(code, CodeType) else None


def failing_line(error: BaseException, filename: str | None) -> int | None:
    """The last line of the file that an exception passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None


def located(filename: str | None, line: int | None, message: str) -> str:
    """The message, between the place that it is about and the text of that line."""
    if filename is None or line is None:
        return message
    text = linecache.getline(filename, line).strip()
    return f"{filename}, line {line}: {message}" + (f"\n    {cut(text)}" if text else "")


def summary(error: BaseException) -> str:
    return cut(f"{type(error).__name__}: {error}".removesuffix(": "), 400)
