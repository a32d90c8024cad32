"""The marks on an answer that rests on a pattern or a promise."""

from collections.abc import Iterable
from typing import Literal

from grundy.model.faults import Caveat

Status = Literal["checked"] | None
"""It is "checked" where the answer rests on a pattern that is not proved, and None otherwise."""


def caveats(status: Status, method: str, notes: Iterable[str]) -> list[str]:
    """What an answer rests on that is not proved."""
    pattern = [f"This answer is checked, not proved. It comes from: {method}."] * bool(status)
    return pattern + [note for note in notes if isinstance(note, Caveat)]
