"""What the results that may hold a proof have in common."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from grundy.errors import InputError

if TYPE_CHECKING:
    from grundy.certificates.theorem import Theorem


@dataclass(frozen=True)
class Provable:
    _theorem: Theorem | None = field(default=None, repr=False, compare=False, kw_only=True)

    def _proof(self, what: str) -> Theorem:
        if self._theorem is None:
            proved = getattr(self, "status", None) == "proved"
            cause = "the proof is the table itself" if proved else "nothing was proved"
            raise InputError(f"There is no {what}, since {cause}.")
        return self._theorem

    def certificate(self) -> str:
        """The proof as JSON, for `check`."""
        from grundy.certificates import document

        return document.write(self._proof("certificate"))
