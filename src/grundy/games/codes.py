"""Take-and-break games: a move takes tokens from one heap, and may split the rest."""

from collections.abc import Callable, Iterable, Iterator
from math import isqrt

from grundy.errors import InputError
from grundy.games._declare import classic, one_of, take_set
from grundy.model.code import ANY, DISTINCT, TAKE, Code, Squares
from grundy.model.code_text import parse_code
from grundy.model.decorator import game
from grundy.model.game import Game
from grundy.model.options import Split, split
from grundy.words import digits, series, show

Moves = Iterator[int | Split]
MAX_EXCLUDED = 10**6


def _take_and_break(before: int, after: int | Split) -> str:
    parts = sorted(after) if isinstance(after, Split) else [after]
    take, heap = before - sum(parts), f"the heap of {digits(before)}"
    if len(parts) < 2:
        return f"Take {digits(take)} from {heap}"
    heaps = series(map(digits, parts))
    if take < 0:
        return f"Add {-take} to {heap}, and split it into {heaps}"
    return (
        f"Take {digits(take)} from {heap}, leaving {heaps}"
        if take
        else f"Split {heap} into {heaps}"
    )


def _named(code: str | Code) -> Callable[[Callable[[int], Moves]], Game]:
    declared = classic(code=parse_code(code) if isinstance(code, str) else code)
    return lambda rules: declared(game(describe=_take_and_break)(rules))


def _cut(n: int, take: int) -> Moves:
    """Take from an end of a row, or from inside it."""
    if n >= take:
        yield n - take
    for left in range(1, (n - take) // 2 + 1):
        yield split(left, n - take - left)


@_named("0.77")
def kayles(n: int) -> Moves:
    """Knock down one pin of a row, or two that stand side by side. The code is 0.77."""
    yield from _cut(n, 1)
    yield from _cut(n, 2)


@_named("0.137")
def dawsons_chess(n: int) -> Moves:
    """Take a token from a row, together with its neighbours. The code is 0.137."""
    if n == 1:
        yield 0
    if n >= 2:
        yield n - 2
    yield from _cut(n, 3)


@_named("0.07")
def dawsons_kayles(n: int) -> Moves:
    """Knock down two pins of a row that stand side by side. The code is 0.07."""
    yield from _cut(n, 2)


@_named("0.6")
def officers(n: int) -> Moves:
    """Take one token from a heap, and leave the rest as one heap or two. The code is 0.6."""
    if n > 1:
        yield from _cut(n, 1)


@_named("0.007")
def treblecross(n: int) -> Moves:
    """Take three tokens in a row. The code is 0.007; an empty strip of k cells is heap k + 2."""
    yield from _cut(n, 3)


@_named("4!.0")
def grundys_game(n: int) -> Moves:
    """Split a heap into two of different sizes. The code is 4!.0."""
    for left in range(1, (n + 1) // 2):
        yield split(left, n - left)


@_named("4.[3]")
def lasker(n: int) -> Moves:
    """Take any number of tokens from one heap, or split it in two. The code is 4.[3]."""
    for take in range(1, n + 1):
        yield n - take
    for left in range(1, n // 2 + 1):
        yield split(left, n - left)


@_named(Squares())
def subtract_a_square(n: int) -> Moves:
    """Take from one heap a number of tokens that is a square."""
    for root in range(1, isqrt(n) + 1):
        yield n - root * root


def all_but(*takes: int | Iterable[int]) -> Game:
    """Take from one heap any number of tokens that is not in the set S."""
    excluded = take_set(takes)
    if excluded[-1] > MAX_EXCLUDED:
        raise InputError(
            f"An excluded take is at most {MAX_EXCLUDED:,}, not {show(excluded[-1], 40)}."
        )
    barred = frozenset(excluded)
    allowed = {take: TAKE for take in range(1, excluded[-1]) if take not in barred}

    @classic(
        *excluded,
        code=Code.of(allowed, [TAKE], excluded[-1] + 1),
        words=f"Take any number from one heap, but not {one_of(excluded)}.",
    )
    @game(describe=_take_and_break)
    def all_but(n: int) -> Moves:
        for take in range(1, n + 1):
            if take not in barred:
                yield n - take

    return all_but


def take_and_break(code: str) -> Game:
    """The game of an octal or hexadecimal code, such as 0.137. It is named by the code alone."""
    if not isinstance(code, str):
        raise InputError(f'A code is text, such as "0.137", not {show(code)}.')
    read = parse_code(code)
    plain = (
        not read.tail and read.most_parts < 3 and all(w.rule in (ANY, DISTINCT) for w in read.ways)
    )
    rules = _octal_rules(read) if plain else _any_rules(read)
    rules.__name__, rules.__doc__ = str(read), None
    return classic(code=read)(game(describe=_take_and_break)(rules))


def _any_rules(code: Code) -> Callable[[int], Moves]:
    def rules(n: int) -> Moves:
        for parts in code.moves(n):
            yield split(*parts) if len(parts) > 1 else sum(parts)

    return rules


def _octal_rules(code: Code) -> Callable[[int], Moves]:
    """The same moves in plain integer code, which the compiler and the provers can read."""
    ways = [(take, way) for take, digit in code.digits for way in digit]
    clearing, shrinking = (tuple(t for t, way in ways if way.count == k) for k in (0, 1))
    splitting = tuple((t, int(way.rule == DISTINCT)) for t, way in ways if way.count == 2)

    def rules(n: int) -> Moves:
        if n in clearing:
            yield 0
        for take in shrinking:
            if n > take:
                yield n - take
        for take, gap in splitting:
            for left in range(1, (n - take - gap) // 2 + 1):
                yield split(left, n - take - left)

    return rules
