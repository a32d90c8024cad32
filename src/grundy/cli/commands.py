"""The commands."""

import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from grundy.cli import options as o
from grundy.cli.running import Run, tell_how, write_lines
from grundy.errors import InputError
from grundy.model.game import Game
from grundy.model.position import Part
from grundy.notation import catalogue
from grundy.notation.names import GameFinder
from grundy.notation.numbers import integer, parse_ranges
from grundy.notation.positions import parse_position
from grundy.questions.solve import solve as ask_solve
from grundy.results import as_json
from grundy.words import suggestion

app = typer.Typer(
    help="Who wins an impartial game, by which move, and from how many starts.",
    epilog="Try: grundy solve nim 3 4 5 --explain",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# Coordinates may start with a dash, as -3 and --++ do.
_DASHES = {"ignore_unknown_options": True}


def _words(context: typer.Context, game: str, words: list[str] | None) -> list[str]:
    """A command's coordinates, among which a misspelt option would otherwise hide."""
    for word in (game, *(words or ())):
        if re.match("--[a-zA-Z]|-[a-z]$", word) and word not in context.obj:
            known = [name for p in context.command.params for name in (*p.opts, *p.secondary_opts)]
            raise InputError(f"There is no option {word}.{suggestion(word, known)}")
    return words or []


def _number(option: str, text: str | None) -> int | None:
    try:
        return None if text is None else integer(text)
    except InputError as error:
        raise InputError(f"{option}: {error}") from None


def _sample(game: Game, ranges: int) -> Part:
    """A part with as many coordinates as the positions of a box have."""
    return game.part((1,) * (ranges if game.signature.starred else len(game.signature.named)))


@app.command(context_settings=_DASHES)
def solve(
    context: typer.Context,
    game: o.GameName,
    position: Annotated[
        list[str] | None,
        Argument(metavar="POSITION", help="A word per coordinate. Add more with: + [GAME] ..."),
    ] = None,
    moves: Annotated[str, Option(metavar="K|all", help="How many winning moves to list.")] = "10",
    explain: o.Explain = False,
    misere: o.Misere = None,
    outcome_only: o.OutcomeOnly = False,
    json: o.Json = False,
    verbose: o.Verbose = False,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
) -> None:
    """Say who wins from a position, and by which move."""
    listed: int | Literal["all"] = (
        "all" if moves.lower() == "all" else _number("--moves", moves) or 0
    )
    run = Run(time_limit, memory_limit, json)
    with run.working() as limits:
        with run.reading():
            start = parse_position(game, _words(context, game, position))
        solution = ask_solve(
            start, misere=misere, moves=listed, explain=explain, outcome_only=outcome_only, **limits
        )
    print(as_json.solution_json(solution) if json else solution)
    if verbose:
        tell_how(solution.method, solution.notes, start.parts)


@app.command(context_settings=_DASHES)
def table(
    context: typer.Context,
    game: o.GameName,
    ranges: o.Ranges = None,
    where: o.Where = None,
    piles: o.Piles = None,
    list_p: Annotated[bool, Option("--list", help="Give just the P-positions.")] = False,
    out: Annotated[
        str | None, Option(metavar="FILE", help="Write a .csv, a .npy, or a .txt (OEIS b-file).")
    ] = None,
    misere: o.Misere = None,
    outcome_only: o.OutcomeOnly = False,
    json: o.Json = False,
    verbose: o.Verbose = False,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
) -> None:
    """Show the nim-values or outcomes of a box of positions."""
    from grundy.questions.table import table as ask_table  # NumPy would slow `solve` down.
    from grundy.results import table_files, table_text

    run = Run(time_limit, memory_limit, json)
    with run.working() as limits:
        with run.reading():
            words = _words(context, game, ranges)
            rules, spans = GameFinder().find(game), parse_ranges(words)
        if out is not None:
            table_files.format_of(Path(out), spans)
        result = ask_table(
            rules,
            *spans,
            where=where,
            piles=_number("--piles", piles),
            misere=misere,
            outcome_only=outcome_only,
            **limits,
        )
    if out is not None:
        result.save(out, only_p=list_p)
    if json:
        sys.stdout.writelines(as_json.table_json(result, result._marks, list_p))
        print()
    elif out is not None:
        print(f"Wrote {out}.")
    elif list_p:
        write_lines(table_text.p_lines(result._marks))
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else table_text.WIDTH
        write_lines(table_text.lines(result._marks, result.misere, width))
    if verbose:
        tell_how(result.method, result.notes, [_sample(rules, len(result.ranges))])


@app.command(context_settings=_DASHES)
def count(
    context: typer.Context,
    game: o.GameName,
    ranges: o.Ranges = None,
    where: o.Where = None,
    summand: Annotated[
        str | None, Option("--sum", metavar="EXPR", help="Add this up over the P-positions.")
    ] = None,
    copies: Annotated[
        str | None,
        Option(metavar="K", help="Count ordered K-tuples of positions, played as a sum."),
    ] = None,
    mod: Annotated[str | None, Option(metavar="M", help="Reduce the figures modulo M.")] = None,
    piles: o.Piles = None,
    explain: o.Explain = False,
    misere: o.Misere = None,
    outcome_only: o.OutcomeOnly = False,
    json: o.Json = False,
    verbose: o.Verbose = False,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
) -> None:
    """Count the starts from which the player to move wins."""
    from grundy.questions.count import count as ask_count

    run = Run(time_limit, memory_limit, json)
    with run.working() as limits:
        with run.reading():
            words = _words(context, game, ranges)
            rules, spans = GameFinder().find(game), parse_ranges(words)
        size = _number("--piles", piles)
        result = ask_count(
            rules,
            *spans,
            where=where,
            sum=summand,
            copies=_number("--copies", copies),
            mod=_number("--mod", mod),
            piles=size,
            misere=misere,
            explain=explain,
            outcome_only=outcome_only,
            **limits,
        )
    print(as_json.count_json(result) if json else result)
    if verbose:
        axes = len(spans) if size is None else size + len(rules.signature.named)
        tell_how(result.method, result.notes, [_sample(rules, axes)])


@app.command()
def games(
    name: Annotated[str | None, Argument(metavar="GAME", help="Show only this game.")] = None,
    json: o.Json = False,
    time_limit: o.TimeLimit = None,
    memory_limit: o.MemoryLimit = None,
) -> None:
    """List the built-in games, each with its rules and an example."""
    with Run(time_limit, memory_limit, json).reading():
        entries = list(catalogue.CATALOGUE.values())
        if name is not None:
            if (entry := catalogue.find(name.partition(":")[0])) is None:
                raise catalogue.unknown_game(name)
            entries = [entry]
    if json:
        fields = ("name", "usage", "rules", "example")
        print(as_json.dumps({"games": [{f: getattr(e, f) for f in fields} for e in entries]}))
        return
    blocks = (
        "\n    ".join([e.usage, *textwrap.wrap(e.rules, 76), f"$ {e.example}"]) for e in entries
    )
    print("\n\n".join(blocks))
