"""Independent parts: groups of coordinates that neither move nor look at each other.

The typed form is sliced to the moves of one group. If no other changing coordinate is left in the
slice, it is a game of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grundy.rules import form
from grundy.rules.form import Body, Expr, Form, Statement, Target, Var, Yield
from grundy.rules.simplify import simplify


@dataclass(frozen=True)
class Summand:
    axes: tuple[int, ...]
    body: Body
    """Its moves give just these coordinates. It may read those that no move changes."""


def _kept(body: Body, keep: Callable[[Statement], Statement | None]) -> Body:
    """With each move and failure replaced, or left out."""
    result: list[Statement] = []
    for statement in body:
        match statement:
            case form.If(test, then, otherwise):
                result.append(form.If(test, _kept(then, keep), _kept(otherwise, keep)))
            case form.For() | form.Repeat() | form.Block():
                result.append(replace(statement, body=_kept(statement.body, keep)))
            case form.Yield() | form.Fail():
                result += filter(None, [keep(statement)])
            case _:
                result.append(statement)
    return tuple(result)


def _without_idle_blocks(body: Body) -> Body:
    """A block that only leaves itself, and whose variables nothing else reads, does nothing."""
    reads = [e for e in form.expressions(body) if isinstance(e, Var)]

    def idle(block: form.Block) -> bool:
        inner = [*form.walk((block,))]
        labels = {s.label for s in inner if isinstance(s, form.Block)}
        uses = [e for e in form.expressions(block.body) if isinstance(e, Var)]
        return not any(
            isinstance(s, Yield | form.Fail)
            or (isinstance(s, form.Exit) and s.label not in labels)
            or (isinstance(s, form.Assign) and reads.count(s.var) > uses.count(s.var))
            for s in inner
        )

    def cleaned(statement: Statement) -> Statement:
        if isinstance(statement, form.If):
            return form.If(statement.test, clean(statement.then), clean(statement.otherwise))
        if isinstance(statement, form.For | form.Repeat | form.Block):
            return replace(statement, body=clean(statement.body))
        return statement

    def clean(statements: Body) -> Body:
        return tuple(cleaned(s) for s in statements if not (isinstance(s, form.Block) and idle(s)))

    return clean(body)


def _slice(body: Body, keep: Callable[[Statement], Statement | None]) -> Body:
    body = simplify(_kept(body, keep))
    while (smaller := simplify(_without_idle_blocks(body))) != body:
        body = smaller
    return body


def _has_unused_repeat(body: Body) -> bool:
    """No slice would keep such a loop, and so none would show that it never ends."""

    def repeats(statements: Body) -> int:
        return sum(isinstance(s, form.Repeat) for s in form.walk(statements))

    count = repeats(body)
    return count > 0 and repeats(_slice(body, lambda s: s)) < count


def _copies(rules: Form) -> dict[Expr, Expr]:
    """The variables that only ever hold one parameter."""
    sources: dict[Expr, set[Expr]] = {}
    for statement in form.walk(rules.body):
        if isinstance(statement, form.Assign):
            sources.setdefault(statement.var, set()).add(statement.value)
    known: dict[Expr, Expr] = {parameter: parameter for parameter in rules.parameters}
    for var, values in sources.items():
        if len(origins := {known.get(value) for value in values}) == 1 and (one := origins.pop()):
            known[var] = one
    return known


def summands(rules: Form) -> list[Summand] | None:
    """None if the rules are all of a piece. Axes in no summand are parameters."""
    ends = [s for s in form.walk(rules.body) if isinstance(s, Yield | form.Fail)]
    moves, copies = [s for s in ends if isinstance(s, Yield)], _copies(rules)
    if not moves or any(move.kind != "move" for move in moves) or _has_unused_repeat(rules.body):
        return None

    def changed(move: Statement) -> set[int]:
        coordinates = move.targets[0].coordinates if isinstance(move, Yield) else ()
        return {i for i, x in enumerate(coordinates) if copies.get(x) != rules.parameters[i]}

    def only(axes: set[int], statement: Statement) -> Statement:
        if not isinstance(statement, Yield):
            return statement
        named = statement.targets[0].coordinates
        values = (
            named[i] if i in changed(statement) else rules.parameters[i] for i in sorted(axes)
        )
        return replace(statement, targets=(Target(tuple(values)),))

    moving = set[int]().union(*map(changed, moves))
    groups: list[tuple[set[int], set[int]]] = []
    for end in ends:
        alone = _slice(rules.body, lambda s, end=end: only(changed(s), s) if s is end else None)  # type: ignore[misc]
        read = set(form.expressions(alone))
        axes = changed(end) | {i for i in moving if rules.parameters[i] in read}
        if not axes:  # A move that changes nothing, or a failure wherever the others stand.
            axes = {min(moving, default=0)}
        touching = [group for group in groups if group[0] & axes]
        groups = [group for group in groups if group not in touching]
        members = {id(end)}.union(*(group[1] for group in touching))
        groups.append((axes.union(*(group[0] for group in touching)), members))
        if len(groups[-1][0]) == len(rules.parameters):
            return None

    def summand(axes: set[int], members: set[int]) -> Summand:
        body = _slice(rules.body, lambda s: only(axes, s) if id(s) in members else None)
        return Summand(tuple(sorted(axes)), body)

    found = sorted((summand(*group) for group in groups), key=lambda summand: summand.axes)
    apart = all(
        set(form.expressions(summand.body)).isdisjoint(
            rules.parameters[i] for i in moving - {*summand.axes}
        )
        for summand in found
    )
    return found if apart else None
