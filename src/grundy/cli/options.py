"""The arguments and options that commands share."""

from typing import Annotated

from typer import Argument, Option

GameName = Annotated[
    str,
    Argument(
        metavar="GAME",
        help="A built-in game (see `grundy games`), or rules.py[:function[:arguments]].",
    ),
]
Ranges = Annotated[
    list[str] | None,
    Argument(metavar="RANGE", help="LOW..HIGH, both included, or one integer, per coordinate."),
]
Where = Annotated[
    str | None, Option("--where", metavar="EXPR", help="Keep only the positions where this holds.")
]
Piles = Annotated[
    str | None,
    Option("--piles", metavar="K", help="Use the one range for K piles, named a, b, c, ..."),
]
Misere = Annotated[
    bool | None,
    Option(
        "--misere/--normal",
        help="Whether the player who cannot move wins or loses. By default, as the game says.",
    ),
]
Explain = Annotated[bool, Option("--explain", help="Show the reason for the answer.")]
OutcomeOnly = Annotated[bool, Option("--outcome-only", help="Leave the nim-values out.")]
Json = Annotated[bool, Option("--json", help="Print the answer as JSON.")]
Verbose = Annotated[
    bool, Option("--verbose", help="Say how the answer came, and what keeps rules from compiling.")
]
TimeLimit = Annotated[
    str | None, Option("--time-limit", metavar="SECONDS", help="Give up after this long.")
]
MemoryLimit = Annotated[
    str | None,
    Option(
        "--memory-limit",
        metavar="SIZE",
        help="Give up beyond this, as in 500MB. By default, half of the machine's memory.",
    ),
]
