"""What is asked of every game in a survey, and the tasks that carry the games."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from grundy.errors import InputError
from grundy.runtime.budget import Budget
from grundy.runtime.memory import default_memory_limit
from grundy.words import series, show

_OPTIONS = {
    "period": ("to", "misere", "from_zero"),
    "prove": ("claim", "values", "where", "piles", "misere", "from_zero"),
    "quotient": ("to",),
}
_KINDS = {"to": int, "piles": int, "claim": str, "where": str}
_DEFAULT_SECONDS = {"period": 10.0, "prove": 60.0, "quotient": 10.0}

Limits = Mapping[str, Any]


class Task(NamedTuple):
    name: str
    rules: str | None = None
    """A digest of the user's source, by which a result is known to be out of date."""
    files: tuple[tuple[str, bytes], ...] = ()
    """The rules file, then the modules beside it that it imports."""
    pickled: bytes | None = None
    """A game that no name can stand for."""
    open_ended: bool = False
    """Whether its rules may rest on more than `rules` tells, such as a data file."""
    kept: str | None = None
    """If the values that they reach still have this digest, the stored result stands."""


@dataclass(frozen=True)
class Job:
    question: str
    options: Mapping[str, Any]
    """Results belong together only if these are the same."""
    limits: Limits
    certificates: bool = False
    table: Path | None = None
    """The file for the CSV, which no game may read."""

    @staticmethod
    def of(
        question: str,
        options: Mapping[str, Any],
        time_limit: float | None,
        memory_limit: int | None,
        certificates: bool,
    ) -> Job:
        """This refuses what would be an error for every game."""
        if not isinstance(question, str) or question not in _OPTIONS:
            raise InputError(f"A survey asks {series(_OPTIONS, 'or')}, not {show(question, 40)}.")
        Budget(time_limit, memory_limit)
        given = {name: x for name, x in options.items() if x is not None}
        given = {name: x for name, x in given.items() if x is not False or name == "misere"}
        if question == "quotient" and given.get("misere"):
            del given["misere"]
        for name, value in given.items():
            if name not in _OPTIONS[question]:
                raise InputError(f"{question} has no option --{name.replace('_', '-')}.")
            if type(value) is not _KINDS.get(name, bool) or (type(value) is int and value < 0):
                raise InputError(f"--{name} cannot be {show(value, 40)}.")
            if isinstance(value, str):
                from grundy.expr import Expression

                Expression(value)
        if (to := given.pop("to", None)) is None and time_limit is None:
            time_limit = _DEFAULT_SECONDS[question]
        if question == "quotient":
            from grundy.api.quotient import require_heap

            require_heap(to)
        limits = {"to": to, "time_limit": time_limit, "memory_limit": memory_limit}
        limits = {name: x for name, x in limits.items() if x not in (None, math.inf)}
        return Job(question, given, limits, certificates)

    def raises(self, limits: Limits) -> bool:
        """Whether any of its limits is above the one in these."""
        if limits == self.limits:
            return False
        unset = {"to": math.inf, "time_limit": math.inf, "memory_limit": default_memory_limit()}
        return any(self.limits.get(name, x) > limits.get(name, x) for name, x in unset.items())
