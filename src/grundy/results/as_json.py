"""Results as JSON. A table's is far larger than the table, so it is made a piece at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from grundy.engines.box import FIRST
from grundy.model.move import Move
from grundy.model.options import in_order
from grundy.results.count import Count
from grundy.results.period import Period
from grundy.results.solution import Brief, Solution, players_of, winner_of
from grundy.results.verdict import Verdict
from grundy.words import digits

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from grundy.results.marks import Marks
    from grundy.results.quotient import Quotient
    from grundy.results.table import Table

_PIECE = 2**16


def dumps(value: Any) -> str:
    """As `json.dumps`, for integers of any length and coordinates of any type."""
    if type(value) is int:
        return digits(value)
    if isinstance(value, dict):
        keys = (digits(key) if type(key) is int else key for key in value)
        pairs = zip(keys, value.values(), strict=True)
        return "{" + ", ".join(f"{json.dumps(key)}: {dumps(item)}" for key, item in pairs) + "}"
    if isinstance(value, list | tuple | frozenset):
        items = in_order(value) if isinstance(value, frozenset) else value
        return "[" + ", ".join(map(dumps, items)) + "]"
    try:
        return json.dumps(value, allow_nan=False)
    except (TypeError, ValueError):
        return json.dumps(repr(value))


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _move(move: Move) -> dict[str, Any]:
    return _present(**vars(move))


def _sides(result: Brief | Solution) -> dict[str, Any]:
    return _present(score=result.score) | (
        {"winner": winner_of(result)} if players_of(result) else {}
    )


def solution_json(solution: Solution) -> str:
    fields = {
        "outcome": solution.outcome,
        "value": solution.value,
        **_sides(solution),
        "winning_moves": [*map(_move, solution.winning_moves)],
        "more_moves": solution.more_moves,
        "method": solution.method,
        **({"genus": solution.genus, "tame": solution.tame} if solution.misere else {}),
        **_present(drawing_moves=[*map(_move, solution.drawing_moves)] or None),
    }
    more = ("move_count", "status", "explanation")
    optional = {name: getattr(solution, name) for name in more}
    return dumps(fields | _present(**optional, notes=solution.notes or None))


def entry_json(result: Brief | Solution) -> str:
    """One answer of a batch."""
    fields = {
        "outcome": result.outcome,
        "value": result.value,
        **_sides(result),
        **_present(status=result.status),
    }
    if isinstance(result, Solution):
        moves = [*map(_move, result.winning_moves)]
        fields |= {"winning_moves": moves, "more_moves": result.more_moves}
        fields |= _present(move_count=result.move_count)
    return dumps(fields)


def verdict_fields(verdict: Verdict) -> dict[str, Any]:
    fields = {
        name: getattr(verdict, name) for name in ("status", "law", "counterexample", "method")
    }
    return fields | _present(
        names=verdict.names or None,
        where=verdict.where,
        words=verdict.words,
        outcome=verdict.outcome,
        value=verdict.value,
        winning_move=verdict.winning_move and _move(verdict.winning_move),
        bound=verdict.bound and [(span[0], span[-1]) for span in verdict.bound],
        strategy=verdict.strategy or None,
        replies=verdict.replies or None,
        conditions=[{"text": says, "by": by} for says, by in verdict.conditions] or None,
        notes=verdict.notes or None,
    )


def period_fields(period: Period) -> dict[str, Any]:
    names = ("status", "period", "preperiod", "saltus", "method", "to")
    more = ("largest_value", "mask", "flipped", "rare_count", "last_rare")
    fields = _present(**{name: getattr(period, name) for name in more}, notes=period.notes or None)
    return {name: getattr(period, name) for name in names} | fields


def quotient_fields(quotient: Quotient) -> dict[str, Any]:
    names = ("status", "complete", "to_heap", "order", "p_size", "generators", "relations")
    fields = {name: getattr(quotient, name) for name in (*names, "p_portion")}
    words: dict[Any, str] = dict(quotient.pretension.items())
    if quotient.to_heap is None:
        fields["pretension"] = {str(position): word for position, word in words.items()}
    else:
        fields["pretension"] = [*map(words.get, range(quotient.to_heap + 1))]
    fields |= {name: getattr(quotient, name) for name in ("period", "preperiod", "method")}
    return fields | _present(notes=quotient.notes or None)


def count_json(count: Count) -> str:
    histogram = None if count.histogram is None else dict(count.histogram)
    fields = _present(
        P=count.P, N=count.N, D=count.D, total=count.total, histogram=histogram, sum=count.sum
    )
    optional = {name: getattr(count, name) for name in ("mod", "method", "status", "explanation")}
    return dumps(fields | _present(**optional, notes=count.notes or None))


def table_json(table: Table, marks: Marks, list_p: bool) -> Iterator[str]:
    ranges = [(span[0], span[-1]) for span in table.ranges]
    fields = _present(names=table.names, ranges=ranges, method=table.method, status=table.status)
    yield dumps(fields | _present(notes=table.notes or None))[:-1]
    yield ', "values": '
    yield from (
        _nested(marks.array, lambda x: dumps(marks.value(x))) if marks.has_values else ["null"]
    )
    yield ', "outcomes": '
    yield from _nested(marks.array, lambda label: f'"{marks.outcome(label)}"')
    if marks.scores is not None:
        yield f', "scores": {dumps(table.scores)}'
    if table.misere:
        yield f', "genus": {dumps(table.genus)}, "tame": {dumps(table.tame)}'
    if list_p:
        yield ', "p_positions": ['
        for index, point in enumerate(table.p_positions()):
            yield ", " * (index > 0) + dumps(point)
        yield "]"
    yield "}"


def _nested(marks: NDArray[Any], show: Callable[[int], str]) -> Iterator[str]:
    yield "["
    if marks.ndim > 1:
        for index, row in enumerate(marks):
            yield ", " * (index > 0)
            yield from _nested(row, show)
    else:
        for start in range(0, len(marks), _PIECE):
            piece = marks[start : start + _PIECE].tolist()
            texts = {mark: show(mark - FIRST) if mark >= FIRST else "null" for mark in set(piece)}
            yield ", " * (start > 0) + ", ".join(map(texts.__getitem__, piece))
    yield "]"
