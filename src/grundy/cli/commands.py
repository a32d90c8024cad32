"""The commands. `table` and `count` import NumPy, which `solve` must not wait for."""

import re
import shutil
import sys
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from grundy.cli.running import working
from grundy.errors import InputError
from grundy.model.budget import Budget
from grundy.model.game import Game
from grundy.model.position import Part
from grundy.notation import catalogue
from grundy.notation.names import GameFinder
from grundy.notation.numbers import parse_ranges
from grundy.notation.positions import parse_position
from grundy.questions.solve import solve
from grundy.results import as_json


def _loading(asked: Namespace) -> Budget:
    """The limits also hold while a rules file loads, since it may run any code."""
    return Budget(asked.time_limit, asked.memory_limit)


def _shared(asked: Namespace) -> dict[str, Any]:
    """The arguments that every question takes."""
    return {
        "misere": asked.misere if asked.misere or asked.normal else None,
        "outcome_only": asked.outcome_only,
        "time_limit": asked.time_limit,
        "memory_limit": asked.memory_limit,
    }


def _box(asked: Namespace) -> tuple[Game, list[range]]:
    for text in (asked.where, getattr(asked, "sum", None)):
        if power := re.search(r"\w+\^[2-9]\d*", text or ""):
            hint = power[0].replace("^", "**")
            print(f"grundy: Note that {power[0]} is an XOR; a power is {hint}.", file=sys.stderr)
    with _loading(asked):
        return GameFinder().find(asked.words[0]), parse_ranges(asked.words[1:])


def _sample(game: Game, ranges: list[range], piles: int | None) -> Part:
    """A part with as many coordinates as the positions of a box have."""
    count = len(game.signature.named)
    if game.signature.starred:
        count = count + piles if piles else len(ranges)
    return game.part((1,) * count)


def _tell_how(method: str, notes: Iterable[str], parts: Iterable[Part]) -> None:
    """For --verbose: the method, and whether each game's rules compile, needed or not."""
    from grundy.rules import NotPlainError, read_game, shape_of

    lines = [f"Method: {method}.", *notes]
    for game, shape in dict.fromkeys((p.game, shape_of(c)) for p in parts for c in p.components()):
        try:
            if shape is None:
                raise NotPlainError("the positions are not made of integers")
            read_game(game, shape)
            lines.append(f"The rules of {game!r} are plain integer code.")
        except NotPlainError as error:
            lines.append(f"Not compiled: {error}")
    sys.stdout.flush()
    print(*dict.fromkeys(lines), sep="\n", file=sys.stderr)


def _solve(asked: Namespace) -> None:
    with working(asked) as progress:
        with _loading(asked):
            start = parse_position(asked.words[0], asked.words[1:])
        result = solve(
            start, moves=asked.moves, explain=asked.explain, progress=progress, **_shared(asked)
        )
    print(as_json.solution_json(result) if asked.json else result)
    if asked.verbose:
        _tell_how(result.method, result.notes, start.parts)


def _table(asked: Namespace) -> None:
    from grundy.questions.table import table
    from grundy.results import table_files, table_text

    with working(asked) as progress:
        game, ranges = _box(asked)
        if asked.out is not None:
            table_files.format_of(Path(asked.out), ranges)
        result = table(
            game, *ranges, where=asked.where, piles=asked.piles, progress=progress, **_shared(asked)
        )
    marks = result._marks
    if asked.out is not None:
        result.save(asked.out, only_p=asked.list)
    if asked.json:
        sys.stdout.writelines(as_json.table_json(result, marks, asked.list))
        print()
    elif asked.out is not None:
        print(f"Wrote {asked.out}.")
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else table_text.WIDTH
        grid = table_text.lines(marks, result.misere, width)
        sys.stdout.writelines(f"{x}\n" for x in (table_text.p_lines(marks) if asked.list else grid))
    if asked.verbose:
        _tell_how(result.method, result.notes, [_sample(game, ranges, asked.piles)])


def _count(asked: Namespace) -> None:
    from grundy.questions.count import count

    own = {name: getattr(asked, name) for name in ("where", "sum", "copies", "mod", "piles")}
    with working(asked) as progress:
        game, ranges = _box(asked)
        result = count(
            game, *ranges, **own, explain=asked.explain, progress=progress, **_shared(asked)
        )
    print(as_json.count_json(result) if asked.json else result)
    if asked.verbose:
        _tell_how(result.method, result.notes, [_sample(game, ranges, asked.piles)])


def _games(asked: Namespace) -> None:
    if len(asked.words) > 1:
        raise InputError("games takes one name, or none.")
    entries = list(catalogue.CATALOGUE.values())
    for name in asked.words:
        if (entry := catalogue.find(name.partition(":")[0])) is None:
            raise catalogue.unknown_game(name)
        entries = [entry]
    if asked.json:
        fields = ("name", "usage", "rules", "example")
        print(as_json.dumps({"games": [{f: getattr(e, f) for f in fields} for e in entries]}))
    else:
        blocks = ([e.usage, *textwrap.wrap(e.rules, 76), f"$ {e.example}"] for e in entries)
        print("\n\n".join("\n    ".join(block) for block in blocks))


COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "solve": _solve,
    "table": _table,
    "count": _count,
    "games": _games,
}
