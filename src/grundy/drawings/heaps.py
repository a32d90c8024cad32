"""Heaps and piles, as rows of tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.model.board import Board, Clicks, Shape
from grundy.model.game import Part
from grundy.model.options import Option, targets

MOST_TOKENS, MOST_ROWS = 60, 24
_GAP = 0.36


def _tokens(row: int, count: int, label: str, name: str) -> Iterator[Shape]:
    yield Shape("label", -1, row, label, ("label", row))
    for place in range(count):
        yield Shape("token", place, row, "", (row, place), f"{name}, token {place + 1} of {count}")


def _fits(sizes: Sequence[int]) -> bool:
    return len(sizes) <= MOST_ROWS and max(sizes, default=0) <= MOST_TOKENS


def heaps(parts: Sequence[Part]) -> Board | None:
    """The first coordinate is the heap. Where a move may split it, its tokens have places."""
    sizes, code = [part.coordinates[0] for part in parts], parts[0].game.code
    if not _fits(sizes):
        return None
    ways = [(t, w) for t, digit in code.takes(MOST_TOKENS) for w in digit] if code else []
    inside = any(take > 0 and way.count == 2 for take, way in ways)
    between = any(take == 0 and way.count == 2 for take, way in ways)
    shapes: list[Shape] = []
    for row, size in enumerate(sizes):
        shapes += _tokens(row, size, str(size), f"Heap {row + 1}")
        for place in range(1, size if between else 0):
            name = f"Heap {row + 1}, split after token {place}"
            shapes.append(Shape("line", place - _GAP / 2, row, "", (row, -place), name, _GAP))

    def clicks(row: int, option: Option) -> Clicks:
        left = [target[0] for target in targets(option)] or [0]
        if len(left) > 2 or (take := sizes[row] - sum(left)) < 0:
            return []
        if not take:
            return [[(row, -place)] for place in left]
        if not inside:
            return [[(row, left[0])]]
        return [[(row, first), (row, first + take - 1)] for first in [*left, 0][:2]]

    prompt = "Choose a token to take it and all to its right"
    prompt = "Choose the first and the last token to take" if inside else prompt
    if between:
        takes = any(take > 0 for take, _ in ways)
        prompt = f"{prompt}, or a gap to split there" if takes else "Choose a gap to split there"
    return Board(
        shapes, f"{prompt}.", clicks, anchors={("label", i): (i, 0) for i in range(len(parts))}
    )


def limited(parts: Sequence[Part]) -> Board | None:
    """Heaps whose second coordinate is the most that may be taken."""
    if (board := heaps(parts)) is None:
        return None
    labels: dict[object, str] = {
        ("label", i): f"{p.coordinates[0]}, take up to {p.coordinates[1]}"
        for i, p in enumerate(parts)
    }
    return replace(board, shapes=[replace(s, text=labels.get(s.key, "")) for s in board.shapes])


def _piles(parts: Sequence[Part], steps: bool) -> Board | None:
    sizes = parts[0].coordinates
    if len(parts) > 1 or not _fits(sizes):
        return None
    shapes: list[Shape] = []
    for pile, size in enumerate(sizes):
        name = f"{'Step' if steps else 'Pile'} {pile + 1}"
        row = len(sizes) - 1 - pile if steps else pile
        shapes += _tokens(row, size, name.lower() if steps else str(size), name)

    def clicks(_: int, option: Option) -> Clicks:
        pairs = enumerate(zip(sizes, targets(option)[0], strict=True))
        return [[(len(sizes) - 1 - i if steps else i, new) for i, (old, new) in pairs if new < old]]

    prompt = "In each pile that you take from, choose the first token to take."
    if steps:
        prompt = "Choose a token to move it, and all to its right, one step down."
    return Board(shapes, prompt, clicks)


def piles(parts: Sequence[Part]) -> Board | None:
    return _piles(parts, False)


def stairs(parts: Sequence[Part]) -> Board | None:
    return _piles(parts, True)
