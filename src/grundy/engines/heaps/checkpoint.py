"""A column of settled values as a checkpoint. docs/heaps.md describes the format."""

from typing import Any, BinaryIO

from grundy.engines.heaps.column import Column, pieces
from grundy.model.code import Code
from grundy.model.code_text import code_data
from grundy.runtime.checkpoint import Place, Sealed


class ColumnCheckpoint(Sealed):
    _saved, _unit = 0, "positions"

    def load(self, column: Column) -> None:
        """Fill an empty column, if the file is there."""
        heaps = 0

        def body(file: BinaryIO, header: dict[str, Any], length: int, seal: Any) -> None:
            nonlocal heaps
            count, width = header.get("heaps"), header.get("bytes")
            if type(count) is not int or type(width) is not int or width not in (1, 2, 4, 8):
                raise self.refusal("is damaged")
            if (heaps := count) < 0 or length != heaps * width:
                raise self.refusal("is damaged, since its length is wrong")
            column.admit(256**width - 1)
            column.reserve(heaps)
            cells = column.cells.view(f"<u{width}")
            for piece in pieces(0, heaps):
                file.readinto(cells[piece].data)  # type: ignore[attr-defined]
                seal.update(cells[piece].data)
                column.cells[piece] = cells[piece]

        self.read(body)
        column.settle(heaps)
        self._saved = column.size

    def save_if_due(self, column: Column) -> None:
        if self.due:
            self.save(column)

    def save(self, column: Column) -> None:
        if column.size <= self._saved:
            return
        values, width = column.values, column.cells.itemsize
        body = (values[piece].astype(f"<u{width}").data for piece in pieces(0, len(values)))
        if self.write(
            {"heaps": len(values), "bytes": width}, body, f"{self._saved:,} {self._unit}"
        ):
            self._saved = len(values)


class Checkpoint(ColumnCheckpoint):
    _unit = "heaps"

    def __init__(self, path: Place, code: Code, misere: bool) -> None:
        about = {"code": code_data(code), "misere": misere}
        super().__init__(path, f"{code}{', misere' * misere}", about)
