"""Games of tokens on a strip or a grid."""

from collections.abc import Iterator
from itertools import combinations

from grundy.drawings import squares as boards
from grundy.games._declare import Pair, Piles, classic, positive
from grundy.model.decorator import game
from grundy.model.game import ClosedForm, Game
from grundy.nimbers import nim_sum
from grundy.words import digits


def _move_token(before: Pair, after: Pair) -> str:
    way = "one square right" if after[1] == before[1] + 1 else "two squares right"
    if after[0] < before[0]:
        way = f"to the start of row {after[0]}"
    return f"Move the token at row {before[0]}, column {before[1]} {way}"


def lino_calvin_on(rows: int, columns: int) -> Game:
    """A token moves one or two squares right, or to the leftmost square of the row above.

    Rows count from 1 at the top. The grid is 5x5 unless a size is given.
    """
    positive([rows, columns], "Each side of the grid")

    @classic(
        *[] if (rows, columns) == (5, 5) else [f"{rows}x{columns}"],
        drawing=boards.tokens_on_a_grid(rows, columns),
    )
    @game(where=f"1 <= row <= {rows} and 1 <= column <= {columns}", describe=_move_token)
    def lino_calvin(row: int, column: int) -> Iterator[Pair]:
        for step in (1, 2):
            if column + step <= columns:
                yield row, column + step
        if row > 1:
            yield row - 1, 1

    lino_calvin.__doc__ = lino_calvin_on.__doc__
    return lino_calvin


lino_calvin = lino_calvin_on(5, 5)


def _jump(before: Pair, after: Pair) -> str:
    side = "left" if sum(after) + 1 == before[1] else "right"
    gaps = f"{digits(after[0])} and {digits(after[1])}"
    return f"Move the {side} checker between the other two, leaving gaps of {gaps}"


@classic(drawing=boards.checkers)
@game(describe=_jump)
def three_checkers(m: int, n: int) -> Iterator[Pair]:
    """Three checkers stand on a strip, with gaps of m and n free squares.

    Move an outer checker to a free square between the other two.
    """
    for left in range(n):
        yield left, n - 1 - left
    for left in range(m):
        yield left, m - 1 - left


def _mate(a: int, b: int) -> int:
    return (a ^ b) ^ ((a ^ b) - 1)


def _welter_function(*squares: int) -> int:
    return nim_sum(squares) ^ nim_sum(_mate(a, b) for a, b in combinations(squares, 2))


def _strips_of_value(value: int, *squares: int) -> Iterator[Piles]:
    for i, square in enumerate(squares):
        others = squares[:i] + squares[i + 1 :]
        wanted = value ^ _welter_function(*others)

        def miss(to: int, others: Piles = others, wanted: int = wanted) -> int:
            return wanted ^ to ^ nim_sum(_mate(to, other) for other in others)

        # Flipping a bit of a square flips that bit of the function and no lower one.
        to = 0
        for bit in range(square.bit_length()):
            to |= miss(to) & (1 << bit)
        if to < square and to not in others and not miss(to):
            yield (*squares[:i], to, *squares[i + 1 :])


def _slide(before: Piles, after: Piles) -> str:
    old, new = next((a, b) for a, b in zip(before, after, strict=True) if a != b)
    return f"Move the coin on square {digits(old)} to square {digits(new)}"


@classic(
    closed_form=ClosedForm("Welter's function", _welter_function, _strips_of_value),
    drawing=boards.coins_on_a_strip,
)
@game(where="len(set(squares)) == len(squares)", symmetric=True, describe=_slide)
def welter(*squares: int) -> Iterator[Piles]:
    """Coins lie on different squares of a strip, numbered from 0.

    Move one coin to any free lower square, over other coins if you like.
    """
    for i, square in enumerate(squares):
        for to in range(square):
            if to not in squares:
                yield (*squares[:i], to, *squares[i + 1 :])
