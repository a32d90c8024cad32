"""The command line's grammar."""

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from grundy.errors import InputError
from grundy.notation.numbers import integer, parse_seconds, parse_size
from grundy.version import __version__
from grundy.words import series, suggestion


def _moves(text: str) -> int | str:
    return "all" if text.lower() == "all" else integer(text)


def _value(metavar: str, read: Callable[[str], Any], help: str, **more: Any) -> dict[str, Any]:
    return {"metavar": metavar, "type": read, "help": help, **more}


def _flag(help: str, **more: Any) -> dict[str, Any]:
    return {"action": "store_true", "help": help, **more}


_OPTIONS = {
    "--moves": _value("K|all", _moves, "how many winning moves to list (default 10)"),
    "--where": _value("EXPR", str, "keep only the positions where this holds"),
    "--piles": _value("K", integer, "ask about K piles, named a, b, c, ..."),
    "--sum": _value("EXPR", str, "add this up over the P-positions"),
    "--copies": _value("K", integer, "count ordered K-tuples of positions, played as a sum"),
    "--mod": _value("M", integer, "reduce the figures modulo M"),
    "--list": _flag("give just the P-positions"),
    "--out": _value("FILE", str, "write a .csv, a NumPy .npy, or a .txt (OEIS b-file)"),
    "--csv": _value("FILE", str, "also write the results as a table"),
    "--certificates": _value("FOLDER", str, "save the certificate of each proof here"),
    "--jobs": _value("N", integer, "run N local processes (default: one a core)"),
    "--scheduler": _value("ADDRESS", str, "run on the workers of this Dask scheduler"),
    "--claim": _value("EXPR", str, "decide this law of your own"),
    "--values": _flag("the law is a formula for the nim-value, or for the score"),
    "--certificate": _value("FILE", str, "save the proof as JSON, for `grundy check`"),
    "--write": _value("FILE", str, "write the solution out, as .md, .tex or .html"),
    "--smtlib": _value("FILE", str, "save the proof's linear conditions as SMT-LIB"),
    "--dot": _value("FILE", str, "save the law's automaton for Graphviz"),
    "--to": _value("N", integer, "compute no heap beyond N"),
    "--checkpoint": _value("FILE", str, "save a heap game's values or a search here, to resume"),
    "--plot": _value("FILE", str, "draw a .png or .svg: the table, or one position's move graph"),
    "--port": _value("N", integer, "listen here (default: 8642, or any free port)"),
    "--no-browser": _flag("do not open the page"),
    "--first": _value("NAME", str, "in a game with players, the one who starts"),
    "--second": _flag("let grundy move first"),
    "--from-zero": _flag("count coins from 0, and not from 1"),
    "--explain": _flag("show the reason for the answer"),
    "--misere": _flag("whoever cannot move wins"),
    "--normal": _flag("whoever cannot move loses, whatever the game says"),
    "--outcome-only": _flag("leave the nim-values out"),
    "--trust-pattern": _flag("where no law is proved, answer from a pattern, marked checked"),
    "--genus": _flag("under misère play, find the genus however long that takes"),
    "--count-moves": _flag("give the number of winning moves"),
    "--batch": _value("FILE", str, "solve one position a line; - reads the standard input"),
    "--position": _value("FILE", str, "read the position from a file; - reads the standard input"),
    "--verbose": _flag("say how the answer came, and what keeps rules from compiling"),
    "--json": _flag("print the answer as JSON"),
    "--time-limit": _value("SECONDS", parse_seconds, "give up after this long"),
    "--memory-limit": _value("SIZE", parse_size, "as in 500MB (default: half of the machine's)"),
}
_EVERY = "--json --time-limit --memory-limit"
_ABOUT_A_GAME = (
    "--first --misere --normal --outcome-only --trust-pattern --checkpoint --from-zero --verbose "
)
_ABOUT_A_GAME += _EVERY

_GAME = (
    "GAME is a built-in game (see `grundy games`), a take-and-break code such as 0.137,\n"
    "or rules.py[:function[:arguments]]."
)
_RANGE = "RANGE is LOW..HIGH, both ends included, or one integer. Give one per coordinate."
_POSITION = "POSITION is one word per coordinate, such as 12, 10**6 or THTTH."

# For each command: what it does, its words, their meaning, its options, and an example.
GRAMMAR = {
    "solve": (
        "say who wins from a position, and by which move",
        "GAME POSITION [+ [GAME] POSITION]...",
        f"{_GAME}\n{_POSITION}",
        "--moves --count-moves --position --batch --explain --write --genus --plot "
        f"{_ABOUT_A_GAME}",
        "nim 3 4 5 + wythoff 2 7 --explain",
    ),
    "table": (
        "show the nim-values, outcomes or scores of a box of positions",
        "GAME RANGE...",
        f"{_GAME}\n{_RANGE}",
        f"--where --piles --list --out --genus --plot {_ABOUT_A_GAME}",
        "wythoff 0..10 0..10",
    ),
    "count": (
        "count the starts from which the player to move wins",
        "GAME RANGE...",
        f"{_GAME}\n{_RANGE}",
        f"--where --piles --sum --copies --mod --explain --write {_ABOUT_A_GAME}",
        'wythoff 1..30 1..30 --where "m <= n"',
    ),
    "period": (
        "find the period of a one-heap game, and prove it",
        "GAME",
        f"{_GAME}\nWithout --to, the search goes on until it has a proof or meets a limit.",
        f"--to --checkpoint --certificate --misere --normal --from-zero --verbose {_EVERY}",
        "0.137",
    ),
    "prove": (
        "find the law of a game for all sizes, and prove it",
        "GAME",
        f"{_GAME}\nThe search stops after about a minute's work, unless --time-limit is given.",
        "--claim --values --where --piles --first --write --certificate --smtlib --dot "
        f"--misere --normal --from-zero --verbose {_EVERY}",
        'subtraction:1,4 --claim "n % 5 in (0, 2)"',
    ),
    "quotient": (
        "find the misère quotient, which replaces the nim-sum under misère play",
        "GAME [POSITION...]",
        f"{_GAME}\nWithout --to, a heap game goes on until it is proved whole or meets a limit.\n"
        "With positions, the quotient is of those and of all that they lead to.",
        f"--to --certificate --misere --from-zero {_EVERY}",
        "kayles",
    ),
    "check": (
        "verify a saved proof",
        "CERTIFICATE",
        "CERTIFICATE is a file from --certificate. Nothing in it is run.",
        _EVERY,
        "proof.json",
    ),
    "survey": (
        "ask period, prove or quotient of a whole family of games",
        "QUESTION GAMES... --out FILE.jsonl",
        "QUESTION is period, prove or quotient, and takes that command's options.\n"
        "GAMES are names, or patterns in quotes: '0.???', 'subtraction:subsets(1..8)',\n"
        "'rules.py:takes:1,{2..9}', 'games/*.py'; or @list.txt, with one to a line.\n"
        "The limits hold for each game. The same command resumes a survey.",
        "--out --csv --certificates --jobs --scheduler --to --claim --values --where --piles "
        f"--misere --normal --from-zero {_EVERY}",
        "period '0.??' --to 2000 --out octal.jsonl",
    ),
    "play": (
        "play against grundy in the terminal",
        "GAME POSITION [+ [GAME] POSITION]...",
        f"{_GAME}\n{_POSITION}\nThe limits hold for each move.",
        f"--second --first --misere --normal --from-zero {_EVERY}",
        "nim 3 4 5",
    ),
    "serve": (
        "open a page on this machine, to play games and to study rules",
        "",
        "It listens on 127.0.0.1. The limits hold for each job: 60 s and 2 GB by default.",
        f"--port --no-browser {_EVERY}",
        "--port 8000",
    ),
    "nimber": (
        "compute in the field of nimbers",
        "EXPR",
        "EXPR has + - * / **, sqrt() and inverse(). Exponents and int(...) are plain integers.",
        _EVERY,
        '"3141 * 5926"',
    ),
    "games": (
        "list the built-in games, each with its rules and an example",
        "[GAME]",
        "GAME shows only that game.",
        _EVERY,
        "chocolate",
    ),
    "completion": (
        "print a script that completes grundy's words in a shell",
        "SHELL",
        "SHELL is bash, zsh or fish. Load the script from your shell's start-up file, as in:\n"
        'eval "$(grundy completion bash)"',
        "",
        "bash",
    ),
}


def option_of(command: str, option: str) -> dict[str, Any]:
    """The arguments for `add_argument`."""
    if (command, option) == ("survey", "--out"):
        return _value("FILE", str, "keep a line of JSON for each game here")
    if (command, option) == ("prove", "--write"):
        return _value("FILE", str, "write the solution out, as .md, .tex or .html, or as .lean")
    return _OPTIONS[option]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def _overview() -> str:
    commands = "\n".join(f"  {name:10} {entry[0]}" for name, entry in GRAMMAR.items())
    return (
        "usage: grundy COMMAND ...\n       grundy --version\n\n"
        "Who wins a game of two players, by which move, from how many starts, and by what law.\n\n"
        f"commands:\n{commands}\n\n"
        "`grundy COMMAND --help` says more. Try: grundy solve nim 3 4 5 --explain\n"
    )


def parse(arguments: Sequence[str]) -> argparse.Namespace | str:
    """The `command`, its `words` and its options; or the text of the help that was asked for."""
    command, *rest = arguments or ["--help"]
    if command in ("-h", "--help", "help"):
        return parse([rest[0], "--help"]) if rest and rest[0] in GRAMMAR else _overview()
    if command in ("--version", "-V", "version"):
        return f"grundy {__version__}\n"
    if command not in GRAMMAR:
        hint = suggestion(command, GRAMMAR) or f" The commands are {series(GRAMMAR)}."
        raise InputError(f"There is no command {command}.{hint}")
    purpose, usage, meaning, options, example = GRAMMAR[command]
    parser = _Parser(
        f"grundy {command}",
        f"%(prog)s {usage} [options]",
        f"{purpose[0].upper()}{purpose[1:]}.\n\n{meaning}",
        f"example: grundy {command} {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    for option in options.split():
        parser.add_argument(option, **option_of(command, option))
    words, given = _separate(rest, command, options.split())
    if "--help" in given:
        return parser.format_help()
    if not words and command not in ("games", "serve"):
        wanted = "an expression" if command == "nimber" else f"a {usage.split()[0].lower()}"
        parser.error(f"Name {wanted}, as in: grundy {command} {example}")
    names = [option.partition("=")[0] for option in given if "=" in option]
    if twice := [name for name in names if names.count(name) > 1]:
        joint = " Join the conditions with `and`." if twice[0] == "--where" else ""
        raise InputError(f"{twice[0]} is given twice.{joint}")
    parsed = parser.parse_args(given, argparse.Namespace(command=command, words=words))
    if getattr(parsed, "misere", False) and getattr(parsed, "normal", False):
        raise InputError("Give --misere or --normal, not both.")
    return parsed


def _separate(arguments: list[str], command: str, known: list[str]) -> tuple[list[str], list[str]]:
    """Words and options. argparse would take coordinates such as -3..3 and --++ for options."""
    words: list[str] = []
    options = []
    pending = iter(arguments)
    for argument in pending:
        # Word processors turn two hyphens into a dash.
        typed = re.sub("^[\N{EN DASH}\N{EM DASH}](?=[a-z]{2})", "--", argument)
        name, equals, value = typed.replace("--misère", "--misere").partition("=")
        if argument == "--":
            words += pending
        elif name in ("-h", "--help"):
            options.append("--help")
        elif not re.match("--[a-zA-Z]|-[a-z]$", name) and f"-{name}" not in _OPTIONS:
            words.append(argument)
        elif name not in known:
            hint = "" if name in _OPTIONS else suggestion(name, known)
            raise InputError(f"{command} has no option {name}.{hint}")
        elif equals or "type" not in _OPTIONS[name]:
            options.append(name + equals + value)
        elif (following := next(pending, None)) is None or following in _OPTIONS:
            raise InputError(f"{name} needs a value: {name} {_OPTIONS[name]['metavar']}.")
        else:
            options.append(f"{name}={following}")
    return words, options
