"""The commands. Most import NumPy, which a small `solve` must not wait for."""

import re
import shutil
import sys
import textwrap
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from grundy.api.solve import solve
from grundy.cli.running import watching, working
from grundy.errors import InputError, NotPlainError
from grundy.model.boards import BoardGame
from grundy.model.faults import Caveat
from grundy.model.game import Game, Part
from grundy.model.with_turn import WithTurn
from grundy.notation.names import GameFinder
from grundy.notation.numbers import parse_ranges
from grundy.notation.positions import parse_position, words_in
from grundy.results import as_json
from grundy.results.count import Count
from grundy.results.period import Period
from grundy.results.solution import Solution
from grundy.results.status import caveats
from grundy.results.verdict import Verdict
from grundy.results.written import format_of, save
from grundy.runtime.budget import Budget
from grundy.runtime.extras import require_extra
from grundy.runtime.storage import require_place
from grundy.words import cut, series

if TYPE_CHECKING:
    from grundy.results.quotient import Quotient

T = TypeVar("T")
_CODES = {"proved": 0, "refuted": 1, "rejected": 1, "checked": 3, "unknown": 3}


def outputs_of(asked: Namespace) -> dict[str, Path]:
    """The files that a command will write, by their options. A survey guards its own."""
    names = ("certificate", "smtlib", "dot", "out", "plot", "checkpoint", "write")
    given = {name: getattr(asked, name, None) for name in names if asked.command != "survey"}
    return {f"--{name}": Path(text) for name, text in given.items() if text is not None}


def _loading(asked: Namespace) -> Budget:
    """The limits also hold while a rules file loads, since it may run any code."""
    return Budget(asked.time_limit, asked.memory_limit)


def _shared(asked: Namespace) -> dict[str, Any]:
    """The arguments that every question takes."""
    names = ("outcome_only", "trust_pattern", "checkpoint", "genus", "first")
    given = {name: getattr(asked, name) for name in names if name in asked}
    return given | {
        "misere": asked.misere if asked.misere or asked.normal else None,
        "time_limit": asked.time_limit,
        "memory_limit": asked.memory_limit,
    }


def _warn_of_checkpoint(notes: Iterable[str]) -> None:
    for note in notes:
        if note.startswith("Cannot write"):
            print(f"grundy: {note}", file=sys.stderr)


def _note_powers(*texts: str | None) -> None:
    for text in texts:
        if power := re.search(r"\w+\^[2-9]\d*", text or ""):
            hint = power[0].replace("^", "**")
            print(f"grundy: Note that {power[0]} is an XOR; a power is {hint}.", file=sys.stderr)


def _game(asked: Namespace) -> Game:
    game = (finder := GameFinder(asked.from_zero)).find(asked.words[0])
    finder.require_use()
    return game


def _box(asked: Namespace) -> tuple[Game, list[range]]:
    _note_powers(asked.where, getattr(asked, "sum", None))
    with _loading(asked):
        return _game(asked), parse_ranges(asked.words[1:])


def _sample(game: Game, ranges: list[range], piles: int | None) -> Part:
    """A part with as many coordinates as the positions of a box have."""
    count = len(game.signature.named)
    if isinstance(game, BoardGame):
        return Part(game, ())
    if game.signature.starred:
        count = count + piles if piles else len(ranges)
    return game.part((1,) * count)


def _tell_how(method: str, notes: Iterable[str], parts: Iterable[Part]) -> None:
    """For --verbose: the method, and whether each game's rules compile, needed or not."""
    from grundy.rules import read_game, shape_of

    lines = [f"Method: {method}.", *(note for note in notes if not isinstance(note, Caveat))]
    # These have engines of their own, which never read the rules.
    parts = (
        p for p in parts if not (isinstance(p.game, BoardGame) or getattr(p.game, "turning", None))
    )
    parts = (WithTurn.of(p.game).lifted(p) if p.game.turns else p for p in parts)
    for game, shape in dict.fromkeys((p.game, shape_of(c)) for p in parts for c in p.components()):
        if shape is None:  # What a set or a string may hold shows only in a search.
            continue
        try:
            read_game(game, shape)
            lines.append(f"The rules of {game!r} are plain integer code.")
        except NotPlainError as error:
            lines.append(f"Not compiled: {error}")
    sys.stdout.flush()
    print(*dict.fromkeys(lines), sep="\n", file=sys.stderr)


def _plots(asked: Namespace) -> ModuleType | None:
    """This refuses what can be refused before any work."""
    if asked.plot is None:
        return None
    from grundy.pictures import plots

    plots.format_of(Path(asked.plot))
    return plots


def _format(asked: Namespace) -> str | None:
    """Of the written solution. This refuses what can be refused before any work."""
    return None if asked.write is None else format_of(Path(asked.write), asked.command == "prove")


def _write(asked: Namespace, result: Verdict | Solution | Count) -> None:
    if (suffix := _format(asked)) is None:
        return
    from grundy.api.writing import text_of

    sys.stdout.flush()
    # The answer is out already, so a limit that ends the writing must print no second one.
    with working(Namespace(**vars(asked) | {"json": False})) as progress:
        text = text_of(result, suffix, asked.time_limit, asked.memory_limit, progress)
    save(Path(asked.write), text)


def _solve(asked: Namespace) -> int:
    if asked.position is not None and (asked.words[1:] or asked.batch is not None):
        raise InputError("--position gives the whole position, so give no other, and no --batch.")
    if asked.batch is not None:
        from grundy.cli.batch import solve_batch

        if asked.write is not None:
            raise InputError("--write is for one position, and does not combine with --batch.")
        return solve_batch(asked, _shared(asked))
    plots, _ = _plots(asked), _format(asked)
    with working(asked) as progress:
        with _loading(asked):
            words = asked.words[1:] if asked.position is None else words_in(asked.position)
            start = parse_position(asked.words[0], words, asked.from_zero)
        more = {"explain": asked.explain, "count_moves": asked.count_moves, **_shared(asked)}
        moves = 10 if asked.moves is None else asked.moves
        result = solve(start, moves=moves, progress=progress, **more)
    print(as_json.solution_json(result) if asked.json else result)
    if plots:
        with working(asked):
            plots.plot(result, asked.plot)
    _warn_of_checkpoint(result.notes)
    if asked.verbose:
        _tell_how(result.method, result.notes, start.parts)
    _write(asked, result)
    return 0


def _table(asked: Namespace) -> None:
    from grundy.api.table import table
    from grundy.results import table_files, table_text

    plots = _plots(asked)
    with working(asked) as progress:
        game, ranges = _box(asked)
        if plots:
            plots.require_shape(ranges)
        if asked.out is not None:
            table_files.format_of(Path(asked.out), ranges)
        result = table(
            game, *ranges, where=asked.where, piles=asked.piles, progress=progress, **_shared(asked)
        )
    marks = result._marks
    if asked.out is not None:
        result.save(asked.out, only_p=asked.list)
    if plots:
        with working(asked):
            plots.plot(result, asked.plot)
    written = [path for path in (asked.out, asked.plot) if path is not None]
    if asked.json:
        sys.stdout.writelines(as_json.table_json(result, marks, asked.list))
        print()
    elif written:
        print(f"Wrote {series(written)}.")
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else table_text.WIDTH
        grid = table_text.lines(marks, result.misere, width)
        sys.stdout.writelines(f"{x}\n" for x in (table_text.p_lines(marks) if asked.list else grid))
    for line in () if asked.json else caveats(result.status, result.method, result.notes):
        print(line)
    _warn_of_checkpoint(result.notes)
    if asked.verbose:
        _tell_how(result.method, result.notes, [_sample(game, ranges, asked.piles)])


def _count(asked: Namespace) -> None:
    from grundy.api.count import count

    more = {name: getattr(asked, name) for name in ("where", "sum", "copies", "mod", "piles")}
    _format(asked)
    with working(asked) as progress:
        game, ranges = _box(asked)
        result = count(
            game, *ranges, **more, explain=asked.explain, progress=progress, **_shared(asked)
        )
    print(as_json.count_json(result) if asked.json else result)
    _warn_of_checkpoint(result.notes)
    if asked.verbose:
        _tell_how(result.method, result.notes, [_sample(game, ranges, asked.piles)])
    _write(asked, result)


def _exports(asked: Namespace) -> dict[str, Path]:
    """The files to write, by the method of a verdict that gives their text."""
    given = {name: getattr(asked, name, None) for name in ("certificate", "smtlib", "dot")}
    paths = {name: Path(text) for name, text in given.items() if text is not None}
    for path in paths.values():
        require_place(path)
        if path.suffix.lower() == ".py":
            raise InputError(
                f"{path} is the name of a Python file. Choose another, such as proof.json."
            )
    return paths


def _ask(
    asked: Namespace, question: Callable[..., T], *names: str, hint: str = ""
) -> tuple[Any, T]:
    """Of a command that takes one game. It gives the game too."""
    if len(asked.words) > 1:
        raise InputError(
            f"{asked.command} takes just a game, not {cut(asked.words[1], 40)}. {hint}"
        )
    with working(asked) as progress:
        with _loading(asked):
            game = _game(asked)
        more = {name: getattr(asked, name) for name in names}
        return game, question(game, **more, progress=progress, **_shared(asked))


def _prove(asked: Namespace) -> int:
    from grundy.api.prove import prove

    paths, _ = _exports(asked), _format(asked)
    hint = "A law goes in quotes after --claim, and --where narrows the positions."
    _note_powers(asked.claim, asked.where)
    game, result = _ask(asked, prove, "claim", "values", "where", "piles", hint=hint)
    print(as_json.dumps(as_json.verdict_fields(result)) if asked.json else result, flush=True)
    if asked.verbose:
        width = 1 if game.signature.bare else len(result.names)
        if result.conditions:
            print(*result._steps(), sep="\n", file=sys.stderr)
        _tell_how(result.method, (), [game.part((1,) * width)])
    code = _export(result, paths, asked.write is not None)
    if result:
        _write(asked, result)
    return code


def _export(
    result: "Verdict | Period | Quotient", paths: dict[str, Path], more: bool = False
) -> int:
    if (paths or more) and result.status != "proved":
        print("grundy: No file was written, since nothing was proved.", file=sys.stderr)
    for name, path in paths.items() if result.status == "proved" else ():
        save(path, getattr(result, name)())
    return _CODES[result.status]


def _period(asked: Namespace) -> int:
    from grundy.api.period import period

    paths = _exports(asked)
    game, result = _ask(asked, period, "to", hint="--to sets the last heap.")
    print(as_json.dumps(as_json.period_fields(result)) if asked.json else result, flush=True)
    if asked.verbose:
        _tell_how(result.method, (), [game.part((1,))])
    return _export(result, paths)


def _quotient(asked: Namespace) -> int:
    from grundy.api.quotient import quotient

    paths, (name, *words) = _exports(asked), asked.words
    with working(asked) as progress:
        with _loading(asked):
            subject = parse_position(name, words, asked.from_zero) if words else _game(asked)
        limits = {"time_limit": asked.time_limit, "memory_limit": asked.memory_limit}
        result = quotient(subject, to=asked.to, progress=progress, **limits)
    print(as_json.dumps(as_json.quotient_fields(result)) if asked.json else result, flush=True)
    _export(result, paths)
    return _CODES["checked" if result.notes and result.to_heap is not None else "proved"]


def _check(asked: Namespace) -> int:
    from grundy.api.check import check

    if len(asked.words) > 1:
        raise InputError("check takes one certificate.")
    with working(asked) as progress:
        limits = {"time_limit": asked.time_limit, "memory_limit": asked.memory_limit}
        result = check(asked.words[0], progress=progress, **limits)
    print(as_json.dumps(as_json.verdict_fields(result)) if asked.json else result)
    return _CODES[result.status]


def _survey(asked: Namespace) -> None:
    from grundy.surveys.survey import survey

    question, *games = asked.words
    if not games or asked.out is None:
        raise InputError(
            f"survey needs {'--out FILE' if games else 'a question and games'}, as in: "
            "grundy survey period '0.??' --to 2000 --out octal.jsonl"
        )
    _note_powers(asked.claim, asked.where)
    if asked.scheduler:
        import logging

        logging.disable()  # Dask would log tracebacks beside our one message.
    names = "out csv certificates jobs scheduler to claim values where piles from_zero"
    more = {name: getattr(asked, name) for name in names.split()}
    with watching(asked) as progress:
        result = survey(question, games, progress=progress, **more, **_shared(asked))
    fields = {name: getattr(result, name) for name in ("total", "computed", "statuses")}
    print(as_json.dumps(fields) if asked.json else result)


def _completion(asked: Namespace) -> None:
    from grundy.cli.completion import script

    print(script(" ".join(asked.words)), end="")


def _nimber(asked: Namespace) -> None:
    from grundy.notation.nimbers import evaluate

    with working(asked), _loading(asked):
        result = evaluate(" ".join(asked.words))
    print(as_json.dumps({"value": result.value}) if asked.json else result)


def _play(asked: Namespace) -> None:
    from grundy.cli.playing import play

    play(asked)


def _serve(asked: Namespace) -> None:
    if asked.words:
        raise InputError("serve takes no game: choose one on the page, or type its rules there.")
    require_extra("web", "starlette", "uvicorn")
    from grundy.web.server import serve

    def ready(address: str) -> None:
        said = f"grundy is at {address} (Ctrl-C stops it)"
        print(as_json.dumps({"address": address}) if asked.json else said, flush=True)

    serve(asked.port, not asked.no_browser, asked.time_limit, asked.memory_limit, ready)


def _games(asked: Namespace) -> None:
    if len(asked.words) > 1:
        raise InputError("games takes one name, or none.")
    from grundy.notation import catalogue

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


COMMANDS: dict[str, Callable[[Namespace], int | None]] = {
    "solve": _solve,
    "table": _table,
    "count": _count,
    "period": _period,
    "prove": _prove,
    "quotient": _quotient,
    "check": _check,
    "survey": _survey,
    "play": _play,
    "serve": _serve,
    "nimber": _nimber,
    "games": _games,
    "completion": _completion,
}
"""Each gives its exit code, unless that is 0."""
