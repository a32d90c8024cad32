"""`@game`."""

import inspect
from collections.abc import Callable
from typing import Any, overload

from grundy.errors import RulesError
from grundy.model.game import Describer, Game, Rules

_PROMISES = list(inspect.signature(Game).parameters)[1:]


@overload
def game(rules: Rules, /) -> Game: ...
@overload
def game(
    *,
    where: str | None = None,
    alphabet: str | None = None,
    misere: bool = False,
    symmetric: bool = False,
    signed: bool = False,
    loopy: bool = False,
    players: tuple[str, str] | None = None,
    endless: str | None = None,
    offers: bool = False,
    describe: Describer | None = None,
    canonical: Callable[..., Any] | None = None,
    components: Rules | None = None,
) -> Callable[[Rules], Game]: ...
def game(rules: Rules | None = None, /, **promises: Any) -> Game | Callable[[Rules], Game]:
    """Make a game of a generator that yields the positions one move away.

    Args:
        where: a condition that every position meets.
        alphabet: the letters of the word, which is the parameter that is annotated `str`.
        misere: whoever cannot move wins.
        symmetric: the order of the coordinates does not matter.
        signed: integer coordinates may be negative.
        loopy: positions may repeat, and endless play is a draw.
        players: their names, of which the first starts. The rules take the mover's name first.
        endless: positions may repeat, and endless play wins for the player of this name.
        offers: the rules use `offer`, in a way that cannot be seen from their code.
        describe: from a position and what the rules yield there, to that move in words.
        canonical: from coordinates to a position of the same nim-value, such as the least of a
            board's reflections.
        components: from coordinates to positions whose sum has the same nim-value.
    """
    if unknown := [name for name in promises if name not in _PROMISES]:
        raise RulesError(f"@game has no option {unknown[0]}; it has {', '.join(_PROMISES)}.")
    if rules is None:
        return lambda rules: Game(rules, **promises)
    return Game(rules, **promises)
