"""Reading rules with `Turns` into the form of the game whose first coordinate is the turn."""

from collections.abc import Callable, Sequence
from functools import partial

from grundy.model.options import Gain, Result
from grundy.model.turns import OVER, Turns
from grundy.rules import form
from grundy.rules.form import FALSE, TRUE, Const, Expr, Target
from grundy.rules.scalars import ZERO, apply, disjunction, negation, number
from grundy.rules.source import lift
from grundy.rules.statements import Reader
from grundy.rules.values import Compound, Function, Seq, Value, unsupported


def read_turns(
    reader: Reader,
    rules: Function,
    turns: Turns,
    position: Sequence[Value],
    here: tuple[Expr, ...],
    flat: Callable[[Value], tuple[Expr, ...]],
) -> None:
    """`here` are the parameters of the form, and `flat` makes those of a target, with no turn."""
    flow, moved = reader.flow, object()
    flow.commuting.add(moved)

    def to(turn: Expr, at: Sequence[Expr]) -> Target:
        return Target((turn, *at))

    def visit(mover: int, move: Value) -> None:
        points, repeated = ZERO, False
        if isinstance(move, Seq) and move.kind is Gain and len(move.items) == 3:
            given, flag, move = move.items
            if not isinstance(flag, Const):
                raise unsupported("choose in a helper whether to yield again with", move)
            points, repeated = number(given), bool(flag.value)
        if (repeated and not turns.repeats) or (points != ZERO and not turns.scored):
            flow.fail("the move is of a kind that the code does not show")
        after = Const(turns.after(mover, repeated))
        if isinstance(move, Compound):
            if (
                move.kind == "split"
                or turns.scored
                or repeated
                or points != ZERO
                or not move.positions
            ):
                flow.fail("this move does not go with players, results or points")
            choices = tuple(to(after, flat(part)) for part in move.positions)
            flow.draft.append(form.Yield("offer", choices, flow.line))
        else:
            kind: form.Kind = "move" if not turns.scored else "again" if repeated else "gain"
            flow.draft.append(form.Yield(kind, (to(after, flat(move)),), flow.line, points))
        flow.store(moved, TRUE)

    def end(mover: int, value: Value) -> None:
        assert isinstance(value, Seq)
        if value.kind is Gain and len(value.items) > 1:
            flow.fail("a move is yielded, not returned")
        flow.require(negation(apply("!=", flow.state[moved], ZERO)), "a result follows a yield")
        if not (turns.scored if value.kind is Gain else turns.ends and not turns.scored):
            flow.fail("the result is of a kind that the code does not show")
        if value.kind is Result and not turns.draws_to:
            flow.require(apply("!=", value.items[0], ZERO), "the code shows no draw")
        if value.kind is Gain:
            flow.draft.append(form.Yield("gain", (), flow.line, number(value.items[0])))
            return
        closing = (result.value for result in Result if turns.closes(mover, result.value))
        last = form.Yield("move", (to(Const(OVER), here[1:]),), flow.line)
        closes = disjunction(*(apply("==", value.items[0], Const(worth)) for worth in closing))
        flow.branch(closes, lambda: flow.draft.append(last))

    def side(mover: int) -> None:
        flow.store(moved, FALSE)
        named = [lift(name) for name in turns.players[mover - 1 : mover]]
        reader.read_moves(
            rules, [*named, *position[1:]], partial(visit, mover), partial(end, mover)
        )

    for turn in turns.span:
        if turn > turns.sides:
            back = form.Yield("move", (to(Const(turn - turns.sides), here[1:]),), flow.line)
            flow.branch(apply("==", here[0], Const(turn)), lambda: flow.draft.append(back))  # noqa: B023
        elif turn != OVER:
            flow.branch(apply("==", here[0], Const(turn)), partial(side, turn))
