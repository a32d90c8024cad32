"""Classics in which the players differ, or play for points."""

from collections.abc import Generator, Iterator

from grundy.drawings import partizan
from grundy.errors import InputError
from grundy.games._declare import classic, positive
from grundy.model.decorator import game
from grundy.model.game import Game
from grundy.model.options import DRAW, LOSE, WIN, Gain, Result, again, gain
from grundy.words import show

MOST_CELLS, MOST_LINES = 62, 62
_LINES = [(0, 1, 2), (4, 5, 6), (8, 9, 10), (0, 4, 8), (1, 5, 9), (2, 6, 10), (0, 5, 10), (2, 5, 8)]


def _marked(before: str, after: str) -> str:
    place = next(i for i, mark in enumerate(before) if mark != after[i])
    return f"Put {after[place]} at {(place // 4 + 1, place % 4 + 1)}"


@classic(drawing=partizan.marks)
@game(
    players=("X", "O"),
    where="fullmatch('[.XO]{3}(/[.XO]{3}){2}', board)",
    describe=_marked,
)
def noughts_and_crosses(
    player: str, board: str = ".../.../..."
) -> Generator[str, None, Result | None]:
    """X and O in turn mark an empty square of a 3x3 board. Three of one mark in a line win, and a
    full board without that is a draw."""
    for a, b, c in _LINES:
        if board[a] == board[b] == board[c] != ".":
            return WIN if board[a] == player else LOSE
    if "." not in board:
        return DRAW
    for place in range(len(board)):
        if board[place] == ".":
            yield board[:place] + player + board[place + 1 :]
    return None


def _cells(bits: int, columns: int) -> list[tuple[int, int]]:
    return [(i // columns + 1, i % columns + 1) for i in range(bits.bit_length()) if bits >> i & 1]


def domineering(rows: int, columns: int) -> Game:
    """Vertical and Horizontal in turn place a domino, each in their own direction, on a board of R
    rows and C columns. The position has a bit for each square that is covered, row by row."""
    positive((rows, columns), "A side of the board")
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"Domineering has at most {MOST_CELLS} squares, not {show(rows * columns, 30)}."
        )
    cells = range(rows * columns)

    def middle_first(domino: int) -> tuple[int, int]:
        """The second line from an edge keeps a move in reserve, so it tends to win."""
        (row, column), (below, _) = _cells(domino, columns)
        line, side = (column, columns) if below > row else (row, rows)
        return min(line - 1, side - line) != 1, domino

    upright = sorted(((1 | 1 << columns) << i for i in cells[:-columns]), key=middle_first)
    flat = sorted((3 << i for i in cells if (i + 1) % columns), key=middle_first)
    size = 2 ** (rows * columns)

    def words(before: int, after: int) -> str:
        return "Cover {} and {}".format(*_cells(before ^ after, columns))

    @classic(f"{rows}x{columns}", drawing=partizan.covered(rows, columns))
    @game(players=("Vertical", "Horizontal"), where=f"covered < {size}", describe=words)
    def domineering(player: str, covered: int = 0) -> Iterator[int]:
        """Place a domino on two free squares: Vertical in one column, and Horizontal in one row."""
        for domino in upright if player == "Vertical" else flat:
            if not covered & domino:
                yield covered | domino

    return domineering


def coins_in_a_row(*values: int) -> Game:
    """Take the first or the last coin of a row, and score its value. The position says how many
    coins have gone from the left and from the right."""
    if not values or any(type(value) is not int for value in values):
        raise InputError("coins-in-a-row takes the values of the coins, as whole numbers.")
    count = len(values)

    def words(before: tuple[int, int], after: tuple[int, int]) -> str:
        return f"Take the {'first' if after[0] > before[0] else 'last'} coin"

    @classic(*values, drawing=partizan.valued_coins(values))
    @game(where=f"left + right <= {count}", describe=words)
    def coins_in_a_row(left: int = 0, right: int = 0) -> Iterator[Gain]:
        """Take the first or the last coin of a row, and score its value."""
        if left + right < count:
            yield gain(values[left], (left + 1, right))
            yield gain(values[count - 1 - right], (left, right + 1))

    return coins_in_a_row


def dots_and_boxes(rows: int, columns: int) -> Game:
    """Join two neighbouring dots of a grid with R rows and C columns of boxes. Whoever closes a box
    scores it and moves again. The position has a bit for each line that is drawn."""
    positive((rows, columns), "A side of the grid")
    if (count := 2 * rows * columns + rows + columns) > MOST_LINES:
        raise InputError(f"Dots and boxes has at most {MOST_LINES} lines, not {show(count, 30)}.")
    dots = [(row, column) for row in range(1, rows + 2) for column in range(1, columns + 2)]
    lines = [((r, c), to) for r, c in dots for to in ((r, c + 1), (r + 1, c)) if to in dots]
    corners = (
        {(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)}
        for r, c in dots
        if r <= rows and c <= columns
    )
    boxes = [sum(1 << i for i, line in enumerate(lines) if box >= {*line}) for box in corners]
    beside = [[box for box in boxes if box >> i & 1] for i in range(count)]
    size = 2**count

    def words(before: int, after: int) -> str:
        return "Join {} to {}".format(*lines[(before ^ after).bit_length() - 1])

    @classic(f"{rows}x{columns}", drawing=partizan.dots(lines))
    @game(where=f"drawn < {size}", describe=words)
    def dots_and_boxes(drawn: int = 0) -> Iterator[Gain | int]:
        """Join two neighbouring dots. Whoever closes a box scores it and moves again."""
        for line in range(count):
            if not drawn >> line & 1:
                after = drawn | 1 << line
                closed = sum(after & box == box for box in beside[line])
                yield gain(closed, again(after)) if closed else after

    return dots_and_boxes
