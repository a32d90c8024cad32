"""What every proved verdict carries: the strategy, and the short form of the written proof."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.documents.text import plain
from grundy.errors import BeyondError, UndecidedError
from grundy.laws.law import Formula
from grundy.laws.proof import Proof
from grundy.logic.term import Term
from grundy.model.game import Game
from grundy.reasoning.functions import as_python
from grundy.reasoning.reasons import Reasons, reasons_for
from grundy.reasoning.strategy import Reply
from grundy.results.verdict import Verdict
from grundy.results.written import InProcess
from grundy.runtime.budget import Budget
from grundy.writeups.induction import Induction
from grundy.writeups.laws import table_proof

_MOST_LINES = 30  # Of a proof by a table.
_SOLVE = "`grundy solve` finds the move at any size"


def outlined(verdict: Verdict, game: Game, budget: Budget) -> Verdict:
    reasons = reasons_for(verdict._theorem, budget) if verdict._theorem else Reasons()
    try:
        outline = plain(Induction(reasons.argument).outline()) if reasons.argument else ""
    except UndecidedError:  # It has a term that mathematics has no short form for.
        outline, reasons = "", replace(reasons, argument=None)
    if not outline and verdict.conditions:
        table = plain(table_proof(verdict, game, reasons, budget) or ()).removesuffix(" ∎")
        outline = table if table.count("\n") < _MOST_LINES else ""
    verdict = replace(verdict, _asked=InProcess((game, reasons)))
    if verdict.conditions and not verdict._statement:
        verdict = replace(verdict, strategy=(_in_general(verdict, game),))
    if reasons.replies is not None:
        with contextlib.suppress(BeyondError):
            replies = [
                {"when": as_python(r.when), "to": _to(r.ply.targets)} for r in reasons.replies
            ]
            strategy = (*_sentences(reasons.replies, verdict.misere),)
            verdict = replace(verdict, replies=(*replies,), strategy=strategy)
    return replace(verdict, _outline=outline)


def _in_general(verdict: Verdict, game: Game) -> str:
    proof = verdict._theorem and verdict._theorem.proof
    if isinstance(proof, Proof) and proof.partial and isinstance(proof.law, Formula):
        return f"leave a position where {proof.law.text}, and do so again after each reply"
    if verdict.values:
        return f"leave a nim-value of 0; {_SOLVE}"
    if game.offers:
        return f"offer only positions where the law holds; {_SOLVE}"
    return f"leave a position that is lost; {_SOLVE}"


def _to(targets: Sequence[Sequence[Term]]) -> str:
    return f"[{', '.join('[' + ', '.join(map(as_python, target)) + ']' for target in targets)}]"


def _sentences(replies: Sequence[Reply], misere: bool) -> Iterator[str]:
    if misere:
        yield "if there is no move, the game is won already"
    for place, reply in enumerate(replies):
        texts = [", ".join(map(as_python, target)) for target in reply.ply.targets]
        parts = [text if len(reply.ply.targets[0]) == 1 else f"({text})" for text in texts]
        move = {
            "move": f"move to {''.join(parts)}",
            "offer": f"offer {' or '.join(parts)}",
            "split": f"leave {' and '.join(parts) or 'nothing'}",
        }[reply.ply.kind.form]
        if place + 1 == len(replies):
            yield f"{'otherwise' if place or misere else 'always'}, {move}"
        else:
            yield f"{'else ' * bool(place or misere)}if {as_python(reply.when)}, {move}"
