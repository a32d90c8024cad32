"""Solving positions whose play may go on for ever."""

import itertools
from collections.abc import Iterator, Sequence

from grundy.answers.moves import Answer, Choice, all_choices, distinct
from grundy.answers.solvers import Solver
from grundy.engines.draws.analysis import Value
from grundy.engines.draws.sums import LoopySums
from grundy.engines.oracles import Oracles
from grundy.model.convention import DRAWN, Play
from grundy.model.game import Position
from grundy.model.options import targets
from grundy.results.columns import aligned
from grundy.words import cut, plural

_MOST_ROWS = 12  # Fits a screen beside the rest.
_VERDICTS = {"P": "the opponent loses", "N": "the opponent wins", "D": "a draw"}
_CONCLUSIONS = {
    "N": "Some move leaves the opponent a loss, so the player to move wins.",
    "P": "Every move leaves the opponent a win, so the player to move loses.",
    "D": "No move wins, but one avoids a loss, and so on for ever: a draw.",
}


class WithDraws(Solver):
    def __init__(self, oracles: Oracles, starts: Sequence[Position]) -> None:
        """The oracles are for the parts that are not loopy."""
        self.oracles = oracles
        self._sums = LoopySums(self.oracles, [start.parts for start in starts])

    def method(self) -> str:
        return self._sums.method

    def answer(self, position: Position) -> Answer:
        value = self._sums.value(position.parts)
        outcome, whole = value.outcome, self._sums.whole
        winning = self._winning_whole if whole else self._winning
        return Answer(
            DRAWN if outcome == "D" else 1 if value.finite is None else value.finite,
            winning(position) if outcome == "N" else iter(()),
            self.method(),
            lambda: "\n".join(self._explain(position, value)),
            exact=value.finite is not None,
            drawing=self._drawing(position) if outcome == "D" else iter(()),
            cyclic=True,
            distance=lambda: self._distance(position),
        )

    def _after(self, choice: Choice) -> Value:
        return self._sums.value(*(left.parts for left in choice.results()))

    def _choices(self, position: Position) -> Iterator[Choice]:
        """The loopy parts first, since the others may have very many moves."""
        for index, part in sorted(enumerate(position.parts), key=lambda p: not p[1].game.loopy):
            for at in part.components():
                yield from distinct(self.oracles, position, index, at, part.game.options(at))

    def _moves_with_values(self, position: Position) -> Iterator[tuple[Choice, Value]]:
        if self._sums.whole:
            yield from ((choice, self._after(choice)) for choice in self._choices(position))
            return
        rests = _others([*map(self._sums.part_value, position.parts)])
        for choice in self._choices(position):
            (left,) = choice.part.after(choice.component, choice.option)
            yield choice, rests[choice.index] ^ self._sums.value(left)

    def _drawing(self, position: Position) -> Iterator[Choice]:
        return (c for c, value in self._moves_with_values(position) if value.outcome == "D")

    def _winning(self, position: Position) -> Iterator[Choice]:
        """Those that can be made only finitely often, and those that lower the levels most."""
        sums, oracles = self._sums, self.oracles
        rests = _others([*map(sums.part_value, position.parts)])
        loopy, ending = list[tuple[int, bool, Choice]](), list[Iterator[Choice]]()
        for index, (part, rest) in enumerate(zip(position.parts, rests, strict=True)):
            if rest.finite is None:
                continue
            game, at = part.game, part.coordinates
            if not game.loopy:
                change = rest.finite ^ oracles.label([part])
                for at, value in zip(part.components(), oracles.values(part), strict=True):
                    options = oracles.options_of_value(game, at, value ^ change)
                    ending.append(distinct(oracles, position, index, at, options))
                continue
            here, analysis = (graph := sums.graph(game)).vertex(at), graph.analysis
            for choice in distinct(oracles, position, index, at, game.options(at)):
                if analysis.value(there := graph.vertex(*targets(choice.option))) == rest:
                    rise = analysis.level(there) - analysis.level(here)
                    loopy.append((rise, analysis.leaves_cycles(here, there), choice))
        others = itertools.chain.from_iterable(ending)
        first = [*itertools.islice(others, 1)]
        least = min([*(rise for rise, _, _ in loopy), *[0] * len(first)], default=0)
        loopy.sort(key=lambda move: move[0])
        yield from (choice for rise, leaves, choice in loopy if leaves or rise == least)
        yield from itertools.chain(first, others)

    def _ways_to_win(self, position: Position) -> list[tuple[int, bool, Choice]]:
        graph = self._sums.whole
        assert graph
        here, analysis, found = graph.vertex(position.parts), graph.analysis, []
        for choice in all_choices(self.oracles, position):
            there = graph.vertex(*(left.parts for left in choice.results()))
            if analysis.value(there).finite == 0:
                found.append((analysis.level(there), analysis.leaves_cycles(here, there), choice))
        return sorted(found, key=lambda move: move[0])

    def _winning_whole(self, position: Position) -> Iterator[Choice]:
        ways = self._ways_to_win(position)
        yield from (choice for level, leaves, choice in ways if leaves or level == ways[0][0])

    def _distance(self, position: Position) -> int:
        ways = self._ways_to_win(position) if self._sums.whole else []
        return 1 + ways[0][0] if ways else 0

    def _explain(self, position: Position, value: Value) -> Iterator[str]:
        parts, whole = position.parts, self._sums.whole
        yield "Play can go round a cycle, so the outcomes are worked out back from the end."
        if not whole:
            yield "A value inf(...) is infinite, and lists the finite values one move away."
            rows = [[cut(str(p), 60), str(self._sums.part_value(p))] for p in parts[:_MOST_ROWS]]
            rows += [["their sum", str(value)]] * (len(parts) > 1)
            yield from (f"  {line}" for line in aligned(rows, "<<"))
            if len(parts) > _MOST_ROWS:
                yield f"  ... with {plural(len(parts) - _MOST_ROWS, 'more part')}"
            yield "The player to move loses at 0, wins at another finite value or an infinite one"
            yield "that lists 0, and otherwise draws."
        moves = [*itertools.islice(self._moves_with_values(position), _MOST_ROWS + 1)]
        if not moves:
            misere = self.oracles.play is Play.MISERE
            yield f"There is no move, and whoever cannot move {'wins' if misere else 'loses'}."
            return
        rows = [
            [cut(c.move().text, 100), _VERDICTS[left.outcome]] for c, left in moves[:_MOST_ROWS]
        ]
        yield from (f"  {line}" for line in aligned(rows, "<<"))
        yield from ["  ... and more moves"] * (len(moves) > _MOST_ROWS)
        yield _CONCLUSIONS[value.outcome]


def _others(values: list[Value]) -> list[Value]:
    """For each, the sum of the rest."""
    before, after = (
        [*itertools.accumulate(ordered, Value.__xor__, initial=Value(0))]
        for ordered in (values, values[::-1])
    )
    return [before[i] ^ after[-i - 2] for i in range(len(values))]
