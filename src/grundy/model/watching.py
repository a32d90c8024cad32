"""Running rules so that two slips which Python lets pass are errors: a float that is too large to
be exact, and a value that a generator returns.

Rules that could make either slip run as a copy of themselves, in which each call and each operation
that may give a float goes through a `_Site`. Other rules run as they are.
"""

import ast
import dis
import functools
import inspect
import itertools
import math
import operator
from collections.abc import Callable, Generator, Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any

from grundy.model import faults, inspection, pairing, sources
from grundy.model.options import is_end
from grundy.words import cut, show

Function = Callable[..., Any]

EXACT = 2**53
"""From here on, one float stands for several integers."""
_ROOTS, _LOGARITHMS = 2**52, 2**47
"""From these on, the result just below a power can be rounded up to it."""
_WHOLE = {"ceil", "comb", "factorial", "floor", "gcd", "isqrt", "lcm", "perm", "prod", "trunc"}
_NEVER_FLOAT = {"all", "any", "bool", "enumerate", "int", "len", "range", "str", "tuple", *_WHOLE}
_OPERATORS: dict[type, Function] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}
_ADVICE = "Keep to whole numbers: write // for /, and math.isqrt for a root"
_MARK = "\0site "


def watched(function: Function, ends: bool = False, paired: bool = False) -> Function:
    """The same function, which raises an error at either slip. If it `ends` a game, the caller
    looks at what it returns itself. `paired` is as in `Game.options`."""
    own = getattr(function, "__code__", None) if ends else None
    helpers = (helper.__code__ for helper, _, _ in inspection.references(function))
    codes = (
        inner for code in helpers if _is_users(code) for inner in inspection.code_objects(code)
    )
    if _float_line(function) or any(code is not own and _returns(code) for code in codes):
        return _guarded(function, not ends)
    return pairing.without_pairs(function) if paired else function


def _is_users(code: CodeType) -> bool:
    return not inspection.is_installed(code.co_filename)


def _gives_floats(thing: Any) -> bool:
    if getattr(thing, "__module__", None) == "math":
        return thing.__name__ not in _WHOLE
    return thing is float or type(thing).__name__ == "ufunc"


@functools.lru_cache(256)
def _steps(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(
        step for inner in inspection.code_objects(code) for step in dis.get_instructions(inner)
    )


def _float_line(function: Function) -> tuple[str, int | None] | None:
    """The first place in a function or its helpers where a float may come up."""
    for helper, names, values in inspection.references(function):
        if _is_users(code := helper.__code__):
            named = {x.__name__ for x in values if _gives_floats(x)} | {"float"}
            # An import inside the function binds no name that can be looked up here.
            named |= (names & vars(math).keys()) - _WHOLE if "math" in names else set()
            for step in _steps(code):
                used = step.argval if step.opname.startswith(("LOAD_", "IMPORT_")) else None
                floating = type(used) is float or (type(used) is str and used in named)
                if floating or step.argrepr in ("/", "/="):
                    return code.co_filename, step.positions and step.positions.lineno
            if any(isinstance(x, float) or _gives_floats(x) for x in values):
                return code.co_filename, code.co_firstlineno
    return None


@functools.lru_cache(256)
def _returns(code: CodeType) -> bool:
    """Whether it is a generator that may return something other than None."""
    steps = dis.get_instructions(code) if code.co_flags & inspect.CO_GENERATOR else ()
    for before, step in itertools.pairwise(steps):
        nothing = (before.opname, before.argval) == ("LOAD_CONST", None)
        if step.opname == "RETURN_CONST" and step.argval is not None:
            return True
        if step.opname == "RETURN_VALUE" and (step.is_jump_target or not nothing):
            return True
    return False


class _Unreturning(Iterator[Any]):
    """A generator, which must end with no value."""

    def __init__(self, moves: Generator[Any, None, Any], handed_on: bool) -> None:
        """One that is `handed_on` by a wrapper may be the rules, and so may end the game."""
        self._handed_on = handed_on
        self._moves, self.gi_frame = moves, moves.gi_frame  # type: ignore[attr-defined]

    def __next__(self) -> Any:
        try:
            return next(self._moves)
        except StopIteration as end:
            if end.value is None or (self._handed_on and is_end(end.value)):
                raise
        place = self.gi_frame.f_code.co_filename, self.gi_frame.f_lineno
        raise faults.LocatedError(inspection.located(*place, f"{faults.RETURNED}."))


def _largest(things: Any) -> float:
    """The size of the largest finite number among some things, or in tuples of them."""
    sizes = (
        _largest(x) if isinstance(x, tuple | list) else abs(x) if isinstance(x, int | float) else 0
        for x in things
    )
    return max((size for size in sizes if size < math.inf), default=0)


def _rounded(place: tuple[str, int | None], what: str, size: float, advice: str) -> Exception:
    message = f"{what} works with floats, which are not exact at {show(int(size), 40)}. {advice}."
    return faults.LocatedError(inspection.located(*place, message))


def _unread(function: Function, *args: Any, **keywords: Any) -> Any:
    """A call of what cannot be copied, for want of its source or because of its cache."""
    if (size := _largest(args)) >= _ROOTS and (place := _float_line(function)):
        raise _rounded(place, "this", size, _ADVICE)
    return function(*args, **keywords)


def _guarded(function: Function, strict: bool) -> Function:
    """If `strict`, nothing looks at what a generator returns."""
    if type(function) is MethodType:
        return MethodType(_guarded(function.__func__, strict), function.__self__)
    if type(function) is functools.partial:
        return functools.partial(
            _guarded(function.func, strict), *function.args, **function.keywords
        )
    if type(function) is FunctionType:
        return _guarded_function(function, strict)
    if type(call := inspect.getattr_static(type(function), "__call__", None)) is FunctionType:
        return MethodType(_guarded_function(call, strict), function)
    cached = type(function) is inspection.CACHED
    return functools.partial(_unread, function) if cached else function


@functools.lru_cache(256)
def _guarded_function(function: FunctionType, strict: bool) -> Function:
    code, visible = function.__code__, inspection.visible_names(function)
    if not _is_users(code):
        return functools.partial(_unread, function) if function.__closure__ else function
    floats = frozenset(n for n in inspection.names_in(code) if isinstance(visible.get(n), float))
    run: Function = functools.partial(_unread, function)
    if copied := _with_sites(code, code.co_filename, floats):
        run = FunctionType(copied, function.__globals__, None, None, function.__closure__)
        run.__defaults__, run.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return _unreturning(run) if strict and inspect.isgeneratorfunction(function) else run


def _unreturning(function: Function, handed_on: bool = False) -> Function:
    return lambda *args, **keywords: _Unreturning(function(*args, **keywords), handed_on)


class _Site:
    """One call or operation in the source."""

    def __init__(self, filename: str, node: ast.Call | ast.BinOp, strict: bool) -> None:
        self._place, self._strict = (filename, node.lineno), strict
        self._text, self._advice = f"`{cut(ast.unparse(node), 60)}`", _exact_spelling(node)
        name = "pow" if isinstance(getattr(node, "op", None), ast.Pow) else _called(node)
        self._limit = _ROOTS if name in ("pow", "sqrt", "cbrt") else EXACT
        self._limit = _LOGARITHMS if name.startswith("log") else self._limit
        self._operator = _OPERATORS[type(node.op)] if isinstance(node, ast.BinOp) else None

    def operate(self, left: Any, right: Any) -> Any:
        assert self._operator
        return self._checked(self._operator, left, right)

    def _checked(self, function: Function, *args: Any, **keywords: Any) -> Any:
        result, limit = function(*args, **keywords), self._limit
        if isinstance(result, float):
            given = (type(x) in (int, float) and -limit < x < limit for x in args)
            if not (-EXACT < result < EXACT and all(given)):
                size, made = _largest(args), _largest([result])
                if size >= limit or made >= EXACT:
                    whole = all(x.is_integer() for x in args[1:] if type(x) is float and x != 0.5)
                    advice = self._advice if whole else _ADVICE
                    raise _rounded(self._place, self._text, max(size, made), advice)
        return result

    def callee(self, function: Function) -> Function:
        if type(function) is FunctionType and id(function.__code__) in _COPIES:
            generator = self._strict and inspect.isgeneratorfunction(function)
            return _unreturning(function) if generator else function
        if function is pow or function is operator.truediv or _gives_floats(function):
            return functools.partial(self._checked, function)
        return _guarded(function, self._strict)

    def returned(self, function: Function) -> Function:
        """As `callee`, for a call whose value is returned."""
        if (
            self._strict
            and type(function) is FunctionType
            and inspect.isgeneratorfunction(function)
        ):
            copied = id(function.__code__) in _COPIES
            return _unreturning(function if copied else _guarded(function, False), True)
        return self.callee(function)


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return str(getattr(function, "id", None) or getattr(function, "attr", ""))


def _exact_spelling(node: ast.expr) -> str:
    exact: ast.expr | None = None
    match node:
        case ast.BinOp(left, ast.Div(), right):
            exact = ast.BinOp(left, ast.FloorDiv(), right)
        case ast.BinOp(inner, ast.Pow(), ast.Constant(0.5)):
            exact = ast.Call(ast.Name("math.isqrt"), [inner], [])
        case ast.Call(args=[inner]) if _called(node) == "sqrt":
            exact = ast.Call(ast.Name("math.isqrt"), [inner], [])
        case ast.Call(args=[inner]) if _called(node) == "log2":
            length = ast.Call(ast.Attribute(inner, "bit_length"), [], [])
            exact = ast.BinOp(length, ast.Sub(), ast.Constant(1))
        case ast.Call(args=[base, power]) if _called(node) == "pow":
            exact = ast.BinOp(base, ast.Pow(), power)
    if exact is None or any(type(getattr(x, "value", 0)) is float for x in ast.walk(exact)):
        return _ADVICE
    advice = f"To round down exactly, write `{cut(ast.unparse(exact), 60)}`"
    return advice + "; -(-a // b) rounds up" * isinstance(getattr(exact, "op", 0), ast.FloorDiv)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, filename: str, floats: frozenset[str]) -> None:
        self._filename, self._floats, self._strict = filename, set(floats), True
        self.sites: dict[str, _Site] = {}
        self._returned: set[int] = set()

    def rewrite(self, function: sources.Definition) -> None:
        nodes = [*ast.walk(function)]
        dropped = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        self._returned = {id(node.value) for node in nodes if isinstance(node, ast.Return)}
        self._strict = not any(
            getattr(node, "id", None) == "StopIteration"
            or (isinstance(node, ast.YieldFrom) and id(node) not in dropped)
            for node in nodes
        )
        for node in nodes * 2:  # A name may be used above the line that makes it a float.
            if isinstance(node, ast.Assign | ast.AugAssign | ast.NamedExpr) and self._may_float(
                node
            ):
                stored = (x for x in ast.walk(node) if isinstance(getattr(x, "ctx", 0), ast.Store))
                self._floats.update(x.id for x in stored if isinstance(x, ast.Name))
        self.generic_visit(function)

    def _may_float(self, node: ast.AST) -> bool:
        match node:
            case ast.Name(name):
                return name in self._floats
            case ast.Call():
                return _called(node) not in _NEVER_FLOAT
            case ast.Div() | ast.Attribute() | ast.Constant(float()):
                return True
        return any(map(self._may_float, ast.iter_child_nodes(node)))

    def _site(self, node: ast.Call | ast.BinOp, method: str) -> ast.expr:
        """A constant stands for it, since the copy may have no new name."""
        self.sites[mark := f"{_MARK}{len(self.sites)}"] = _Site(self._filename, node, self._strict)
        return ast.Attribute(ast.Constant(mark), method, ast.Load())

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if type(node.op) not in _OPERATORS or not self._may_float(node):
            return self.generic_visit(node)
        site = self._site(node, "operate")
        operands = [self.visit(node.left), self.visit(node.right)]
        return ast.copy_location(ast.Call(site, operands, []), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        named = isinstance(node.target, ast.Name) and isinstance(node.op, ast.Mult | ast.Pow)
        floating = isinstance(node.op, ast.Div) or (named and isinstance(node.value, ast.Constant))
        if not (floating and self._may_float(node)):
            return self.generic_visit(node)
        old = ast.parse(ast.unparse(node.target), mode="eval").body
        for inner in ast.walk(old):
            ast.copy_location(inner, node)
        value = self.visit(ast.copy_location(ast.BinOp(old, node.op, node.value), node))
        return ast.copy_location(ast.Assign([node.target], value), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if _called(node) in _NEVER_FLOAT:
            return self.generic_visit(node)
        site = self._site(node, "returned" if id(node) in self._returned else "callee")
        self.generic_visit(node)
        node.func = ast.copy_location(ast.Call(site, [node.func], []), node.func)
        return node


_COPIES: dict[int, CodeType] = {}
"""The code that has its sites, by `id`, so that a function which it makes is not copied again."""


@functools.cache
def _with_sites(code: CodeType, filename: str, floats: frozenset[str]) -> CodeType | None:
    rewriter = _Rewriter(filename, floats)

    def placed(thing: Any) -> Any:
        if not isinstance(thing, CodeType):
            return rewriter.sites.get(thing, thing) if type(thing) is str else thing
        made = thing.replace(co_consts=tuple(map(placed, thing.co_consts)))
        return _COPIES.setdefault(id(made), made)

    copied: CodeType | None = placed(sources.rewritten(code, rewriter.rewrite))
    return copied
