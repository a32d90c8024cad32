"""Two-player games with no chance: write the rules as a generator, and ask who wins."""

import importlib
from typing import TYPE_CHECKING, Any

from grundy.api.solve import solve
from grundy.errors import (
    CycleError,
    GrundyError,
    InputError,
    MemoryLimitError,
    PatternError,
    RulesError,
    TimeLimitError,
    UnsettledError,
)
from grundy.model.coins import coin_game
from grundy.model.decorator import game
from grundy.model.displayed import Displayed
from grundy.model.game import Game, Position
from grundy.model.move import Move
from grundy.model.options import DRAW, LOSE, WIN, again, gain, offer, split
from grundy.nimbers import mex, nim_sum
from grundy.nimbers.field import Nimber
from grundy.results.count import Count
from grundy.results.period import Period
from grundy.results.solution import Solution
from grundy.results.verdict import Verdict
from grundy.results.written import Writable
from grundy.runtime.budget import Progress
from grundy.version import __version__ as __version__

if TYPE_CHECKING:
    from grundy import games
    from grundy.api.check import check
    from grundy.api.count import count
    from grundy.api.period import period
    from grundy.api.prove import prove
    from grundy.api.quotient import quotient
    from grundy.api.table import table
    from grundy.engines.products import nim_product
    from grundy.pictures.plots import plot
    from grundy.results.quotient import Quotient
    from grundy.results.table import Table
    from grundy.surveys.survey import Survey, survey

__all__ = [
    "DRAW",
    "LOSE",
    "WIN",
    "Count",
    "CycleError",
    "Game",
    "GrundyError",
    "InputError",
    "MemoryLimitError",
    "Move",
    "Nimber",
    "PatternError",
    "Period",
    "Position",
    "Progress",
    "Quotient",
    "RulesError",
    "Solution",
    "Survey",
    "Table",
    "TimeLimitError",
    "UnsettledError",
    "Verdict",
    "again",
    "check",
    "coin_game",
    "count",
    "gain",
    "game",
    "games",
    "mex",
    "nim_product",
    "nim_sum",
    "offer",
    "period",
    "plot",
    "prove",
    "quotient",
    "solve",
    "split",
    "survey",
    "table",
]

# Imported on first use: NumPy alone would double the time of a small `solve`.
_LATER = {
    name: f"api.{name}" for name in ("check", "count", "period", "prove", "quotient", "table")
}
_LATER |= {"Quotient": "results.quotient", "Survey": "surveys.survey", "survey": "surveys.survey"}
_LATER |= {"Table": "results.table", "nim_product": "engines.products", "plot": "pictures.plots"}


def __getattr__(name: str) -> Any:
    if name == "games":
        return importlib.import_module("grundy.games")
    if name not in _LATER:
        raise AttributeError(f"module 'grundy' has no attribute {name!r}")
    return getattr(importlib.import_module(f"grundy.{_LATER[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def _html_of(value: Any) -> str:
    from grundy.pictures.notebook import html_of

    return html_of(value)


def _text_of(value: Any, suffix: str) -> str:
    from grundy.api.writing import text_of

    return text_of(value, suffix)


Displayed._render = _html_of
Writable._compose = _text_of
