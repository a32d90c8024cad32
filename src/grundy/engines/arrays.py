"""The types of arrays."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array = NDArray[Any]
Cells: TypeAlias = Any
Words: TypeAlias = Any
"""Arrays in a `Loop`: of a table's cells, and of 64-bit integers."""
