"""The independent parts of a game as games, with their share of its `where`."""

import ast
import contextlib
import copy
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from grundy.errors import NotPlainError, RulesError, UndecidedError
from grundy.model.game import Game
from grundy.model.options import Coordinates, Option, Sift, targets
from grundy.rules import integers, read_game
from grundy.rules.comparison import is_quick, probes, require_same
from grundy.rules.form import Form, expressions
from grundy.rules.unrun import Written
from grundy.rules.values import UnsupportedError
from grundy.runtime.budget import Budget
from grundy.structure.sums import Summand, summands
from grundy.structure.writing import UnwritableError, Writer
from grundy.words import digits

_FEW = 8  # With more piles that are treated alike, two stand for all.


class _PartGame(Game):
    """It hands an error back to the user's own rules, so that the message shows their line."""

    whole: Game
    around: Coordinates
    axes: tuple[int, ...]

    def _blame(self, position: Coordinates) -> None:
        at = placed(self.around, self.axes, position)
        if not self.whole.fault(at):
            for option in self.whole.options(at):
                self.whole.admit_option(at, option)

    def options(
        self, position: Coordinates, paired: bool = False, sift: Sift = iter
    ) -> Iterator[Option]:
        try:
            yield from super().options(position)
        except RulesError:
            self._blame(position)
            raise

    def admit(self, origin: Coordinates, target: Coordinates) -> Coordinates:
        try:
            return super().admit(origin, target)
        except RulesError:
            self._blame(origin)
            raise


def placed(whole: Coordinates, axes: Sequence[int], part: Coordinates) -> Coordinates:
    new = list(whole)
    for axis, x in zip(axes, part, strict=True):
        new[axis] = x
    return tuple(new)


@dataclass(frozen=True)
class Decomposition:
    parts: tuple[tuple[Game, tuple[int, ...]], ...]
    """Each game, and the axes that are its coordinates. Equal summands share a game."""
    fixed: dict[int, int]
    """The parameters, as they were written into the parts."""
    coupled: bool
    """Whether some of `where` is in no part, so that moves have yet to be shown to keep it."""

    @property
    def method(self) -> str:
        if len(self.parts) == 1:
            return "fixed parameters"
        return f"a sum of {len(self.parts)} independent parts"


def _conjuncts(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for value in node.values:
            yield from _conjuncts(value)
    else:
        yield node


def _names(node: ast.expr) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def _renamed(node: ast.expr, names: dict[str, str]) -> str:
    node = copy.deepcopy(node)
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name):
            inner.id = names.get(inner.id, inner.id)
    return f"({ast.unparse(node)})"


class _Maker:
    def __init__(self, game: Game, rules: Form, around: Coordinates, fixed: dict[int, int]) -> None:
        self._game, self._rules, self._around, self._fixed = game, rules, around, fixed
        self._made: dict[object, Game] = {}
        self.tests = [*_conjuncts(game.where.tree)] if game.where else []
        """Those that no part has taken."""

    def _where(self, spelt: dict[int, str]) -> str | None:
        named = self._game.signature.named
        names = {named[axis]: text for axis, text in spelt.items() if axis < len(named)}
        foreign = {*named, self._game.signature.starred, *spelt.values()} - names.keys()
        taken = [
            test
            for test in self.tests
            if not _names(test) & foreign
            and not any(isinstance(inner, ast.comprehension) for inner in ast.walk(test))
        ]
        self.tests = [test for test in self.tests if test not in taken]
        # A test of parameters alone was passed by the position.
        fixed = {named[axis] for axis in self._fixed if axis < len(named)}
        taken = [test for test in taken if _names(test) & (names.keys() - fixed)]
        return " and ".join(_renamed(test, names) for test in taken) or None

    def part(self, summand: Summand) -> tuple[Game, tuple[int, ...]]:
        variables, read = self._rules.parameters, set(expressions(summand.body))
        carried = [i for i, x in enumerate(variables) if x in read and i not in summand.axes]
        axes = (*summand.axes, *(i for i in carried if i not in self._fixed))
        parameters = ["n"] if len(axes) == 1 else [f"n{k}" for k in range(1, len(axes) + 1)]
        spelt = dict(zip(axes, parameters, strict=True))
        spelt |= {axis: f"({digits(x)})" for axis, x in self._fixed.items()}
        writer = Writer({variables[axis]: text for axis, text in spelt.items()})
        tail = "".join(f", {name}" for name in parameters[len(summand.axes) :])
        source = "\n".join(
            line + tail * line.lstrip().startswith("yield ")
            for line in writer.function(parameters, summand.body).splitlines()
        )
        where = self._where(spelt)
        if (key := (source, where, *writer.tables)) not in self._made:
            names = {"gcd": math.gcd, "isqrt": math.isqrt, **self._game.constants}
            names |= {name: table for table, name in writer.tables.items()}
            (node,) = ast.parse(source).body
            assert isinstance(node, ast.FunctionDef)
            part = _PartGame(Written(node, names, None), where=where, signed=self._game.signed)
            part.name = f"{self._game.name}-part"
            part.whole, part.around, part.axes = self._game, self._around, axes
            self._made[key] = part
        return self._made[key], axes


def _agrees(game: Game, found: Decomposition, rules: Form, budget: Budget) -> bool:
    """Whether the parts together give the generator's moves, on a sample of positions."""
    for point in probes(game, len(rules.parameters), rules):
        budget.check()
        at = placed(point, [*found.fixed], (*found.fixed.values(),))
        if is_quick(rules, at):
            moves = {
                placed(at, axes, target)
                for part, axes in found.parts
                for option in part.options((*(at[axis] for axis in axes),))
                for target in targets(option)
            }
            if moves != {*game.options(at)}:
                budget.note(
                    f"The generator was used in place of the parts that were read in it: at "
                    f"{game.show(at)}, it gives other moves."
                )
                return False
    return True


def _alike(game: Game, budget: Budget) -> bool:
    """Whether a move changes one pile where it stands, by rules that are the same for all."""
    from grundy.list_rules.conditions import require
    from grundy.list_rules.reading import piles_of

    piles = piles_of(game, budget)
    if not piles or (game.where and game.signature.starred in game.where.names):
        return False
    with contextlib.suppress(UndecidedError, UnsupportedError):
        return bool(require(piles.rules, piles.in_place(), budget))
    return False


def _many_piles(
    game: Game, around: Coordinates, varying: Sequence[int], budget: Budget
) -> Decomposition | None:
    named = len(game.signature.named)
    pair = decompose(game, around[: named + 2], [axis for axis in varying if axis < named], budget)
    if pair is None or len(pair.parts) < 2:
        return None
    part, (_, *carried) = pair.parts[0]
    return replace(
        pair, parts=tuple((part, (axis, *carried)) for axis in range(named, len(around)))
    )


def decompose(
    game: Game, around: Coordinates, varying: Sequence[int], budget: Budget
) -> Decomposition | None:
    """Parameters are written into the parts as they are in `around`, unless they are `varying`."""
    if game.offers or game.loopy or len(around) < 2 or any(type(x) is not int for x in around):
        return None
    try:
        if len(around) > _FEW + len(game.signature.named) and _alike(game, budget):
            return _many_piles(game, around, varying, budget)
        rules = read_game(game, shape := integers(len(around)))
        if (found := summands(rules)) is None:
            return None
        require_same(game, shape, rules, budget)
        moving = {axis for summand in found for axis in summand.axes}
        fixed = {i: x for i, x in enumerate(around) if i not in moving and i not in varying}
        maker = _Maker(game, rules, around, fixed)
        parts = tuple(map(maker.part, found))
        for part, axes in parts:
            read_game(part, integers(len(axes)))
    except (NotPlainError, UnwritableError, RecursionError, SyntaxError):
        return None
    alike = len({part for part, _ in parts}) == 1 and len(parts) == len(around)
    if (game.symmetric and not alike) or len(parts[0][1]) == len(around):
        return None
    made = Decomposition(parts, fixed, bool(maker.tests))
    return made if _agrees(game, made, rules, budget) else None
