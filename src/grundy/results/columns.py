"""Text in columns."""

from collections.abc import Iterator, Sequence


def aligned(rows: Sequence[Sequence[str]], sides: str, gap: str = "  ") -> Iterator[str]:
    """Rows with their cells in columns. `sides` has < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = zip(row, sides, widths, strict=True)
        yield gap.join(f"{cell:{side}{width}}" for cell, side, width in cells).rstrip()
