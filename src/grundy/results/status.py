"""Words that all answers share: whom they are about, and what they rest on."""

from collections.abc import Iterable
from typing import Literal

from grundy.model.faults import Caveat

Status = Literal["checked"] | None
"""It is "checked" where the answer rests on a pattern that is not proved, and None otherwise."""


def caveats(status: Status, method: str, notes: Iterable[str]) -> list[str]:
    """What an answer rests on that is not proved."""
    pattern = [f"This answer is checked, not proved. It comes from: {method}."] * bool(status)
    return pattern + [note for note in notes if isinstance(note, Caveat)]


def subject(player: str | None, misere: bool = False) -> str:
    """The player to move, at the start of a sentence."""
    if player:
        return f"Under misère play, {player}, to move," if misere else f"{player}, to move,"
    return "Under misère play, the player to move" if misere else "The player to move"
