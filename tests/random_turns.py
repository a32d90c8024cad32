"""Random games with players, results and points, and a minimax that shares no code with grundy."""

import functools
import itertools

from helpers import load
from hypothesis import strategies as st

from grundy import DRAW, WIN
from grundy.model.options import Gain

_TESTS = ["a == b", "a % 3 == 1", "a + b == 5", "b == 0", "(a * b) % 4 == 3", "a > 2 * b"]
_POINTS = ["1", "a - b", "-2", "a % 3", "b * b", "0", "10**15 * a"]
_RESULTS = ["WIN", "LOSE", "DRAW", "WIN if a % 2 else LOSE", "DRAW if b % 2 else WIN"]


@st.composite
def games(draw, scored=False, cycles=False):
    players, lines = draw(st.booleans()), []
    tests = st.sampled_from(_TESTS + ["player == 'Ann'", "player[0] == 'B' and a > 3"] * players)
    for _ in range(draw(st.integers(0 if players or scored else 1, 2))):
        end = draw(st.sampled_from(_POINTS if scored else _RESULTS))
        lines.append(
            f"if ({draw(tests)}) and (a + b) % 3: return {f'gain({end})' if scored else end}"
        )
    for number in range(draw(st.integers(1, 4))):
        x, y = draw(st.sampled_from([(1, 0), (0, 1), (2, 0), (1, 1), (0, 3), (2, -1)]))
        move = f"(a - {x}, b - {y})"
        move = draw(st.sampled_from([move, move, f"again({move})"]))
        if scored and (not number or draw(st.booleans())):
            move = f"gain({draw(st.sampled_from(_POINTS))}, {move})"
        guard = draw(st.one_of(st.just("True"), tests))
        lines.append(f"if a >= {x} and b >= {y} and ({guard}): yield {move}")
    options = ["players=('Ann', 'Ben')"] * players
    if cycles:
        lines.append(
            f"if {draw(tests)}: yield {draw(st.sampled_from(['b, a', 'again((b, a))', 'a, b']))}"
        )
        ways = ["loopy=True", *["endless='Ann'", "endless='Ben'"] * players]
        options.append(draw(st.sampled_from(ways)))
        lines = [line.replace("b - -1", "b") for line in lines]
    options += ["misere=True"] * (not scored and draw(st.booleans()))
    body = "".join(f"    {line}\n" for line in lines)
    return load(f"@game({', '.join(options)})\ndef g({'player, ' * players}a, b):\n{body}")


def plies(game, mover, position):
    """Each move as points, who moves next and where; and what the rules return."""
    moves, found = game.rules(*game.players[mover : mover + 1], *position), []
    while True:
        try:
            move = next(moves)
        except StopIteration as end:
            return found, end.value
        move = move if isinstance(move, Gain) else Gain((move,), 0, False)
        found.append((move.points or 0, mover if move.again else 1 - mover, move.positions[0]))


def _worth_at_the_end(game, end):
    if end is None:
        return 0 if game.scored else 1 if game.misere else -1
    return end.points if game.scored else 1 if end is WIN else 0 if end is DRAW else -1


def minimax(game):
    """From who moves, as 0 or 1, and a position to the score, or to 1, 0 or -1."""

    @functools.cache
    def worth(mover, position):
        moves, end = plies(game, mover, position)
        totals = (n + worth(who, to) * (1 if who == mover else -1) for n, who, to in moves)
        return max(totals, default=_worth_at_the_end(game, end))

    return worth


def with_cycles(game, side):
    """As `minimax`, by iterating from the worth of endless play until nothing changes."""
    states = [*itertools.product((0, 1), itertools.product(range(side), repeat=2))]
    endless = {None: 0, "Ann": 1, "Ben": -1}[game.endless]
    known, moves = dict.fromkeys(states, endless), {s: plies(game, *s) for s in states}
    while True:  # These are for the first player.
        later = {}
        for state, (options, end) in moves.items():
            sign = -1 if state[0] else 1
            own = (sign * known[who, to] for _, who, to in options)
            later[state] = sign * max(own, default=_worth_at_the_end(game, end))
        if later == known:
            return lambda mover, position: known[mover, position] * (-1 if mover else 1)
        known = later


def outcome(worth):
    return "N" if worth > 0 else "P" if worth else "D"
