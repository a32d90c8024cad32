"""Everything that decides a kernel's code."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from grundy.engines.box import Box, BoxExpression
from grundy.engines.compiled.machine import UnsuitableError
from grundy.errors import NotPlainError
from grundy.model.convention import Play
from grundy.model.game import Game
from grundy.rules import Shape, form, integers, read_expression, size_of
from grundy.rules.comparison import compared
from grundy.rules.form import Form
from grundy.rules.stepping import stepped
from grundy.runtime.budget import Budget

_PROBE = 4
"""Fuel for a look into a hash table."""


@dataclass(frozen=True)
class Placed:
    """A form whose parameters are a point's coordinates from `start` on."""

    form: Form
    start: int


@dataclass(frozen=True)
class Program:
    play: Play
    moves: tuple[Placed, ...]
    unsigned: tuple[bool, ...]
    """For each axis, whether a position's coordinate must be at least 0."""
    wheres: tuple[Placed, ...]
    filters: tuple[Placed, ...] = ()
    summand: Placed | None = None
    wide: bool = False
    """Whether marks may pass `NARROW_TOP`."""
    ordered: bool = False
    """Whether the table is an `OrderedGrid`."""
    hashed: bool = False
    """Whether it is a `HashedGrid`."""
    pruned: bool = False
    """Whether a position is settled by its first winning move."""

    def fuel_for(self, body: form.Body) -> int:
        """What one pass through a body is charged. A unit is a few nanoseconds at most."""
        names = [getattr(part, "name", None) for part in form.expressions(body)]
        moves = sum(isinstance(statement, form.Yield) for statement in body)
        slow = 64 * names.count("gcd") + 4 * names.count("**") + _PROBE * self.hashed * (1 + moves)
        return 1 + len(names) // 32 + slow

    @cached_property
    def fuel(self) -> int:
        return self.fuel_for(self.statements)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @property
    def statements(self) -> form.Body:
        forms = [*self.moves, *self.wheres, *self.filters, *filter(None, [self.summand])]
        return tuple(statement for placed in forms for statement in placed.form.body)

    @cached_property
    def tables(self) -> dict[tuple[int, ...], int]:
        """Each constant table, and where it starts when they are laid end to end."""
        parts = form.expressions(self.statements)
        found = (part.table for part in parts if isinstance(part, form.Lookup | form.Member))
        starts, size = {}, 0
        for table in dict.fromkeys(found):
            starts[table] = size
            size += len(table)
        return starts


def read_program(
    games: tuple[Game, ...], shapes: tuple[Shape, ...], play: Play, box: Box | None, budget: Budget
) -> Program:
    moves, wheres = [], []
    unsigned: list[bool] = []
    try:
        for game, shape in zip(games, shapes, strict=True):
            moves.append(Placed(stepped(compared(game, shape, budget)), len(unsigned)))
            if game.where:
                test = read_expression(game.where, shape, game.signature.bind, game.constants, True)
                wheres.append(Placed(test, len(unsigned)))
            for inner in shape:
                unsigned += [not game.signed] if inner is None else [False] * size_of((inner,))
        filters = tuple(_read_term(term, True) for term in box.filters) if box else ()
        summand = _read_term(box.summand, False) if box and box.summand else None
    except NotPlainError as error:
        raise UnsuitableError(str(error)) from None
    statements = (statement for placed in moves for statement in form.walk(placed.form.body))
    splits = any(isinstance(s, form.Yield) and s.kind == "split" for s in statements)
    if splits and (play is not Play.VALUES or len(games) > 1):
        raise UnsuitableError("without nim-values, the sums that split leaves fit no table")
    program = Program(play, tuple(moves), tuple(unsigned), tuple(wheres), filters, summand)
    if any(max(map(abs, table)) >= 2**63 for table in program.tables):
        raise UnsuitableError("a table of constants has a number beyond 64 bits")
    return program


def _read_term(term: BoxExpression, condition: bool) -> Placed:
    shape = integers(len(term.names))
    return Placed(read_expression(term.expression, shape, term.bind, {}, condition), term.start)
