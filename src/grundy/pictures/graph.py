"""The move graph of a small position, laid out in layers."""

import itertools
import statistics
from collections.abc import Hashable
from dataclasses import dataclass, field

from grundy.answers.moves import all_choices
from grundy.engines.definition import position_label
from grundy.engines.oracles import Oracles
from grundy.errors import InputError
from grundy.model.coins import Coined
from grundy.model.convention import Play
from grundy.model.game import Part, Position
from grundy.model.options import in_order
from grundy.plan import Planner
from grundy.runtime.budget import Budget
from grundy.words import cut

MOST_NODES, MOST_MOVES = 150, 1500
_SECONDS = 10.0
_TOO_LARGE = (
    f"A move graph is drawn for at most {MOST_NODES} positions and {MOST_MOVES:,} moves, and "
    "this position has more below it."
)


@dataclass(eq=False)
class Node:
    """A position; or, with no text, an offer, from which the opponent picks one."""

    text: str
    label: int = 0
    """With turns, it is 1, 0 or `DRAWN`."""
    score: int | None = None
    best: list["Node"] | None = None
    """With turns, the options that best play takes."""
    options: list["Node"] = field(default_factory=list)
    height: int = 0
    x: float = 0


def _text(position: Position) -> str:
    alike = len({part.game for part in position.parts}) == 1

    def name(part: Part) -> str:
        shown = str(part).removeprefix(part.game.name)[1:-1]
        return str(part) if not alike else shown.strip("'") if isinstance(part, Coined) else shown

    mover = "".join(f"{part.game.player}: " for part in position.parts if part.game.player)
    return mover + cut(" + ".join(map(name, position.parts)), 40) or "nothing"


def _key(position: Position) -> Hashable:
    return in_order((id(part.game), part.game.key(part.coordinates)) for part in position.parts)


def move_graph(start: Position, play: Play) -> list[Node]:
    """Each node comes after its options, so the start is last."""
    nodes: dict[Hashable, Node] = {}
    entered, moves = set[Hashable](), itertools.count(1)

    def finished(node: Node) -> Node:
        node.height = 1 + max((option.height for option in node.options), default=-1)
        return node

    def visit(position: Position) -> Node:
        if len(position.parts) > 1:  # Parts with no move left would only double the nodes.
            alive = (p for p in position.parts if any(all_choices(oracles, Position((p,)))))
            position = Position((*alive,) or position.parts[:1])
        if (key := _key(position)) not in nodes:
            if key in entered:
                raise InputError("A move graph is drawn only where play cannot go round a cycle.")
            entered.add(key)
            if len(entered) > MOST_NODES:
                raise InputError(_TOO_LARGE)
            node = Node(_text(position))
            for choice in all_choices(oracles, position):
                if next(moves) > MOST_MOVES:
                    raise InputError(_TOO_LARGE)
                option, *others = kept = [*dict.fromkeys(map(visit, choice.results()))]
                if others:
                    offer = finished(Node("", max(choice.label for choice in kept), options=kept))
                    option = nodes.setdefault(frozenset(kept), offer)
                node.options += [option] * (option not in node.options)
            if not any(part.game.turns for part in position.parts):
                node.label = position_label(play, {option.label for option in node.options})
            elif answer := Planner(play, budget).solver(position).answer(position):
                best = (left for c in (*answer.choices, *answer.drawing) for left in c.results())
                node.label, node.score, node.best = answer.label, answer.score, [*map(visit, best)]
            nodes[key] = finished(node)
        return nodes[key]

    with Budget(_SECONDS) as budget:
        oracles = Oracles(play, budget)
        visit(start)
    _spread(list(nodes.values()))
    return list(nodes.values())


def _spread(nodes: list[Node]) -> None:
    """Order each layer by the mean place of the options, which keeps most arrows short."""
    for height in range(nodes[-1].height + 1):
        layer = [node for node in nodes if node.height == height]
        layer.sort(key=lambda node: statistics.fmean([option.x for option in node.options] or [0]))
        for place, node in enumerate(layer):
            node.x = place - (len(layer) - 1) / 2
