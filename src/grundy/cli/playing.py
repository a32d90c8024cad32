"""`grundy play`: a game against the engine, in the terminal."""

import contextlib
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import TypeVar

from grundy.cli.running import working
from grundy.drawings.layout import as_text
from grundy.errors import InputError, UnsettledError
from grundy.model.convention import play_of
from grundy.model.options import targets
from grundy.notation.positions import parse_position
from grundy.playing.engine import Engine
from grundy.playing.match import Match, Step, goal_of, rules_of
from grundy.playing.reading import distinct, read_kept, read_move
from grundy.results.as_json import dumps
from grundy.runtime.budget import Budget, Progress

T = TypeVar("T")
_FEW, _MANY = 10, 500  # Moves that are listed unasked, and on request.
_HELP = """\
Type a move's letter, or the move itself: its words ("take 2 from 5"), or the position that it
leads to ("to 3"). In a sum, "part 2" in front says where. Also:
  hint    the move that grundy would make
  why     who is winning, and the reason
  moves   a longer list
  undo    take your last move back
  pass    let grundy start, before the first move
  quit"""


def _letters(index: int) -> str:
    """a to z, then aa, ab, ..."""
    high, low = divmod(index, 26)
    return (_letters(high - 1) if high else "") + chr(ord("a") + low)


class _Seats:
    """Where the two sit. With --json, only the record of the game goes to standard output."""

    def __init__(self, asked: Namespace) -> None:
        self._asked, self._out = asked, sys.stderr if asked.json else sys.stdout
        self._show: Callable[[Progress], None] | None = None
        self._listed: dict[str, Step] = {}
        with working(asked), Budget(asked.time_limit, asked.memory_limit):
            start = parse_position(asked.words[0], asked.words[1:], asked.from_zero)
        misere = asked.misere if asked.misere or asked.normal else None
        start = start.played(asked.first, misere)
        play = play_of((part.game for part in start.parts), misere)
        engine = Engine(play, asked.time_limit, asked.memory_limit, self._progress)
        self.match = Match(start, engine, not asked.second)

    def _progress(self, progress: Progress) -> None:
        if self._show:
            self._show(progress)

    def _think(self, work: Callable[[], T]) -> T:
        with working(Namespace(**vars(self._asked) | {"json": False})) as self._show:
            return work()

    def say(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._out, flush=True)

    def introduce(self) -> None:
        for game in (games := dict.fromkeys(part.game for part in self.match.turn.position.parts)):
            if rules := rules_of(game, self.match.engine.play):
                self.say(f"{game.name}: {rules}")
        self.say(f"{goal_of(games, self.match.engine.play)} Type help for help.")

    def _list(self, most: int) -> None:
        turn = self.match.turn
        steps: list[Step] = [*range(len(targets(turn.offer.option)))] if turn.offer else []
        more = False
        if not turn.offer:
            menu = self._think(lambda: self.match.engine.menu(turn.position, _MANY))
            choices = distinct(menu.choices)
            steps, more = [*choices[:most]], len(choices) > most or not menu.complete
        # H and T are coins.
        letters = (name for name in map(_letters, range(2 * _MANY)) if name.strip("htq"))
        self._listed = dict(zip(letters, steps, strict=False))
        self.say(*(f"  {letter}) {turn.words(step)}" for letter, step in self._listed.items()))
        if more:
            self.say("  ... and more" + ': type "moves"' * (most < _MANY))

    def _read(self) -> str:
        if sys.stdin.isatty() and self._out is sys.stdout:
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  # It gives `input` its editing keys.
            return input("> ")
        print("> ", end="", file=self._out, flush=True)
        if not (line := sys.stdin.readline()):
            raise EOFError
        if not sys.stdin.isatty():
            self.say(line.rstrip("\r\n"))
        return line

    def _ask(self) -> None:
        """Until the person has changed the state of the game."""
        while True:
            line = self._read().strip().removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}")
            try:
                if self._obey(line, line.lower().strip(" .)!")):
                    return
            except (InputError, UnsettledError) as error:
                self.say(str(error))

    def _obey(self, line: str, word: str) -> bool:
        match, turn = self.match, self.match.turn
        if word in ("quit", "exit", "q"):
            raise EOFError
        if word in ("help", "?"):
            self.say(_HELP)
        elif word in ("hint", "why"):
            self.say(self._think(match.hint if word == "hint" else match.why))
        elif word in ("moves", "list"):
            self._list(_MANY)
        elif word == "undo":
            if not match.undo():
                raise InputError("There is nothing to take back.")
            return True
        elif word == "pass":
            if match.history:
                raise InputError("You can pass only before the first move.")
            self.match = Match(turn.position, match.engine, False)
            return True
        elif word:
            step = self._listed.get(word)
            if step is None and turn.offer:
                step = read_kept(turn.offer, line)
            elif step is None:
                step = self._think(lambda: read_move(match.engine, turn.position, line))
            self.say(f"You: {match.play(step)}")
            return True
        return False

    def run(self) -> str | None:
        """How the game ended, unless it was left."""
        while not (ending := self._think(self.match.ending)):
            if not (turn := self.match.turn).yours:
                self.say(f"grundy: {self.match.play(self._think(self.match.advice))}")
                continue
            if not turn.offer:
                self.say("", *(f"  {line}" for line in as_text(turn.position)), "")
            if standing := self.match.standing():
                self.say(standing)
            self._list(_FEW)
            try:
                self._ask()
            except EOFError:
                self.say("", "The game was left unfinished.")
                return None
        self.say("", ending)
        return ending


def play(asked: Namespace) -> None:
    (table := _Seats(asked)).introduce()
    ending, match = table.run(), table.match
    if asked.json:
        players = ("grundy", "you")
        moves = [{"player": players[t.yours], "text": t.words(step)} for t, step in match.history]
        winner = ending and {"N": "you", "P": "grundy"}.get(match.result())
        print(dumps({"winner": winner, "moves": moves}))
