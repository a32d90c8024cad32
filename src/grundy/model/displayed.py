"""The hook by which Jupyter asks a value for its HTML."""

from collections.abc import Callable
from typing import Any, ClassVar


class Displayed:
    _render: ClassVar[Callable[[Any], str]]
    """The package sets it, since the pictures lie above everything that they show."""

    def _repr_html_(self) -> str:
        return Displayed._render(self)
