"""The moves from a position, and what each leaves."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from grundy.engines.oracles import Oracles
from grundy.errors import TimeLimitError
from grundy.model.coins import Coined
from grundy.model.convention import Play
from grundy.model.game import Part, Position
from grundy.model.move import Move
from grundy.model.options import Coordinates, Option

_COUNTING_STEPS, _STEPS_A_MOVE = 6e7, 10
"""For counting moves one by one, unless a time limit says otherwise; and for each of them."""


def _needs_place(part: Part) -> bool:
    """Whether a move's words leave open which part it is in."""
    return isinstance(part, Coined) or bool(part.game.engine or part.game.root)


@dataclass(frozen=True)
class Choice:
    """A move, before it is put into words."""

    position: Position
    index: int
    component: Coordinates
    option: Option

    @property
    def part(self) -> Part:
        return self.position.parts[self.index]

    def move(self) -> Move:
        part, position = self.part, self.position
        move = part.move(self.index, self.component, self.option)
        alike = position.of_one_game and not _needs_place(part)
        if len(position.parts) == 1 or (alike and position.all_different):
            return move
        return replace(move, text=f"In part {self.index + 1}, {part}: {move.text}")

    def plain_words(self) -> str:
        """Without the part that it is in."""
        return self.part.move(self.index, self.component, self.option).text

    def words(self) -> str:
        """For a player, to whom equal heaps are all the same."""
        alike = self.position.of_one_game and not _needs_place(self.part)
        return self.plain_words() if alike else self.move().text

    def key(self) -> Hashable:
        """Equal for moves in equal parts that leave the same positions."""
        return self.part, self.component, self.part.game.option_key(self.option)

    def results(self) -> list[Position]:
        """What the move leaves. Only an offer leaves several positions."""
        before, after = self.position.parts[: self.index], self.position.parts[self.index + 1 :]
        outcomes = self.part.after(self.component, self.option)
        return [Position((*before, *parts, *after)) for parts in outcomes]

    def winning_reply(self, oracles: Oracles) -> int | None:
        """Which of what the move leaves is a win for the opponent."""
        return next((i for i, left in enumerate(self.results()) if oracles.label(left.parts)), None)


@dataclass(frozen=True)
class Answer:
    """Who wins, before it is put into words."""

    label: int
    choices: Iterator[Choice]
    """Winning moves."""
    method: str
    explain: Callable[[], str]
    exact: bool = False
    """Whether the label is the nim-value."""
    partial: bool = False
    """Whether there may be other winning moves."""
    count: Callable[[], int | None] = lambda: None
    """The number of winning moves, where it can be had without listing them."""
    drawing: Iterator[Choice] = field(default_factory=lambda: iter(()))
    """In a draw, the moves that keep it."""
    cyclic: bool = False
    """Whether play can go round a cycle."""
    distance: Callable[[], int] = lambda: 0
    """Where offers meet cycles, this falls as a win comes nearer."""
    score: int | None = None
    """In a game for points. The choices are then the best moves, whoever wins."""


def once_each(choices: Iterable[Choice]) -> Iterator[Choice]:
    seen = set()
    for choice in choices:
        if (key := (choice.index, choice.part.game.option_key(choice.option))) not in seen:
            seen.add(key)
            yield choice


def distinct(
    oracles: Oracles,
    position: Position,
    index: int,
    component: Coordinates,
    options: Iterable[Option],
    legal: bool = False,
) -> Iterator[Choice]:
    """A choice for each option, leaving out those that leave the same positions as another."""
    game, seen = position.parts[index].game, set()
    for option in options:
        oracles.budget.spend(4)
        option = option if legal else game.admit_option(component, option)
        if (key := game.option_key(option)) not in seen:
            seen.add(key)
            yield Choice(position, index, component, option)


def all_choices(oracles: Oracles, position: Position) -> Iterator[Choice]:
    for index, part in enumerate(position.parts):
        for component in part.components():
            yield from distinct(oracles, position, index, component, part.game.options(component))


def winning_choices(oracles: Oracles, position: Position, label: int) -> Iterator[Choice]:
    """The moves to P-positions, from a position with this label."""
    if not label:
        return
    if oracles.play is not Play.VALUES:
        yield from (c for c in all_choices(oracles, position) if c.winning_reply(oracles) is None)
        return
    for index, part in enumerate(position.parts):
        components = part.components()
        for component, value in zip(components, oracles.values(part), strict=True):
            oracle = oracles.of(part.game, len(component))
            if not (found := oracle.options(label ^ value, *component)):
                continue  # An empty list, as most heads of a long row give.
            options = oracles.listed(found)
            yield from distinct(oracles, position, index, component, options, oracle.legal)


def count_winning(oracles: Oracles, position: Position, label: int) -> int | None:
    """From nim-values, and by the parts' oracles where those can count."""
    if oracles.play is not Play.VALUES:
        return None
    total = 0
    for index, part in enumerate(position.parts):
        for component in part.components():
            wanted = label ^ oracles.value(part.game, component)
            count = oracles.of(part.game, len(component)).count(wanted, *component)
            if count is None:
                options = oracles.options_of_value(part.game, component, wanted)
                count = listed_count(
                    oracles, distinct(oracles, position, index, component, options)
                )
            total += count
    return total


def listed_count(oracles: Oracles, choices: Iterable[Choice]) -> int:
    budget, count = oracles.budget, 0
    with budget.allowance(budget.patience(_COUNTING_STEPS)):
        for _ in choices:
            count += 1
            budget.spend(_STEPS_A_MOVE)
        return count
    raise TimeLimitError(
        f"There are at least {count:,} winning moves, and no law that counts them all."
    )
