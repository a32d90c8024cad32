"""A line of best play, which explains a game with players, results or points."""

import itertools
from collections.abc import Callable, Iterator

from grundy.answers.moves import Answer, all_choices
from grundy.engines.oracles import Oracles
from grundy.model.convention import outcome_of
from grundy.model.game import Position
from grundy.model.options import Gain, Result
from grundy.results.columns import aligned
from grundy.words import cut, plural, show

_MOST_ROWS = 24  # Fits a screen.
_LONGEST, _LONGEST_SCORED = 200, 200_000
"""Moves that are followed. The totals need them all."""


class BestLine:
    """The player to move is number 0."""

    def __init__(
        self, start: Position, answer: Callable[[Position], Answer], oracles: Oracles
    ) -> None:
        game = start.parts[0].game
        self.names = (
            game.player or "the first player",
            game.opponent.player or "the second player",
        )
        self.scored, self.totals = game.scored, [0, 0]
        self.moves: list[tuple[int, str, tuple[int, ...]]] = []
        """Who makes each, its words, and the totals after it."""
        self.ending = self._play(start, answer, oracles)

    def _play(
        self, position: Position, answer: Callable[[Position], Answer], oracles: Oracles
    ) -> str:
        seen, mover = {position}, 0
        for _ in range(_LONGEST_SCORED if self.scored else _LONGEST):
            found = answer(position)
            every = all_choices(oracles, position) if found.label == 0 else ()
            if (choice := next(itertools.chain(found.choices, found.drawing, every), None)) is None:
                return self._end(position, mover)
            step = choice.option if isinstance(choice.option, Gain) else Gain((), 0, False)
            self.totals[mover] += step.points or 0
            text, left = choice.move().text, choice.results()
            position = (
                max(left, key=lambda p: "PDN".index(outcome_of(answer(p).label)))
                if left[1:]
                else left[0]
            )
            kept = f" The opponent keeps {position}." * (len(left) > 1)
            self.moves.append((mover, cut(text + kept, 100), (*self.totals,)))
            if position in seen and position.parts[0].game.loopy:
                return "This position has come before, and so play can go on for ever."
            seen.add(position)
            mover ^= not step.again
        return "Play goes on in this way."

    def _end(self, position: Position, mover: int) -> str:
        game, at, name = position.parts[0].game, position.parts[0].coordinates, self.names[mover]
        end = game.ending(at)
        if self.scored:
            self.totals[mover] += (last := end.points or 0 if isinstance(end, Gain) else 0)
            first, second = (
                f"{who} has {show(n)}" for who, n in zip(self.names, self.totals, strict=True)
            )
            bonus = f" That gives {name} {show(last)} more." * bool(last)
            return f"The game is over.{bonus} In all, {first}, and {second}."
        if end is Result.DRAW:
            return "The game is over, and the rules call it a draw."
        if end is not None:
            return (
                f"The game is over, and by the rules {self.names[mover ^ (end is Result.LOSE)]} "
                "wins."
            )
        if next(game.options(at), None) is not None:
            return "The winning moves from here are too far to find."
        return f"Now {name} has no move, and {'wins' if game.misere else 'loses'}."

    def rows(self) -> Iterator[list[str]]:
        """With a heading, and with the middle of a long line left out."""
        who = [name.removeprefix("the ").removesuffix(" player") for name in self.names]
        yield ["", "player", "move", *who * self.scored]
        half, count = _MOST_ROWS // 2, len(self.moves)
        for place, (mover, text, totals) in enumerate(self.moves):
            if place < half or place >= count - half:
                yield [f"{place + 1}.", who[mover], text, *[*map(show, totals)] * self.scored]
            elif place == half:
                yield [
                    "",
                    "",
                    f"... {plural(count - 2 * half, 'more move')}",
                    *["", ""] * self.scored,
                ]


def best_line(start: Position, answer: Callable[[Position], Answer], oracles: Oracles) -> str:
    line = BestLine(start, answer, oracles)
    if not line.moves:
        return line.ending
    table = aligned([*line.rows()], "><<" + ">>" * line.scored)
    opening = "A line of best play" + (", with each player's total:" if line.scored else ":")
    return "\n".join([opening, *(f"  {row}" for row in table), line.ending])
