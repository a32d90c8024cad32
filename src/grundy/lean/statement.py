"""What a Lean file states: the positions, the moves and the law of one game."""

import contextlib
from collections.abc import Iterator, Sequence

from grundy.certificates.theorem import Theorem
from grundy.errors import BeyondError, UndecidedError
from grundy.laws.law import read_law
from grundy.lean.syntax import PLAIN, comment, identifier
from grundy.logic.formulas import conjunction, le, negation
from grundy.logic.term import Term, subterms
from grundy.reasoning.cases import cases_of
from grundy.reasoning.claim import Claim
from grundy.reasoning.functions import functions_in, named, size
from grundy.reasoning.kinds import Target
from grundy.reasoning.literals import any_of
from grundy.reasoning.reasons import Reasons
from grundy.rules import snapshot
from grundy.words import cut

_MOST_MEMBERS = 64
"""In all the sets of remainders of one law. Lean would take minutes over more."""
_ON_ANY_INTEGER = ("low", "twos", "scaled")
"""The prelude's other functions differ from Python's on negative numbers."""


def _require_exportable(claim: Claim) -> None:
    terms = [*subterms(claim.cold)]
    forms = {kind.form for kind in claim.kinds}
    causes = {
        "nim-values": claim.value,
        "the golden ratio": any(term.op in ("isqrt", "shift", "fibonacci") for term in terms),
        "both offers and splits": {"offer", "split"} <= forms,
        "splits under misère play": "split" in forms and claim.misere,
        f"more than {_MOST_MEMBERS} remainders": (
            sum(len(term.data) for term in terms if term.op == "member") > _MOST_MEMBERS
        ),
    }
    if cause := next((cause for cause, holds in causes.items() if holds), None):
        raise BeyondError(cause)
    natural = conjunction(*(le(0, k) for kind in claim.kinds for k in kind.variables))
    for function in functions_in(claim.cold, *(kind.guard for kind in claim.kinds)):
        negative = negation(conjunction(*(le(0, arg) for arg in function.args)))
        if function.op not in _ON_ANY_INTEGER and claim.domain.counterexample(
            conjunction(natural, negative)
        ):
            raise BeyondError("the bits of a negative number")


def _readable(claim: Claim) -> Claim:
    """Sorting and counting unfold to long terms, and then the law reads better by cases."""
    ops = {term.op for term in subterms(claim.cold)}
    with contextlib.suppress(UndecidedError):
        if "if" in ops or {"min", "max"} <= ops:
            cases = any_of(cases_of(claim.cold, claim.domain, extremes=True))
            if size(cases) < size(claim.cold):
                return Claim(claim.domain, claim.kinds, cases, False)
    return claim


class Stated:
    """Raises `BeyondError` for a law that the preludes cannot express."""

    def __init__(self, theorem: Theorem, reasons: Reasons) -> None:
        if not reasons.claim or not reasons.law:
            raise BeyondError("an automaton, a table, or rules that are more than plain loops")
        _require_exportable(reasons.claim)
        self.claim, self._law, self._name = _readable(reasons.claim), reasons.law, theorem.game
        self.form = max({kind.form for kind in self.claim.kinds}, default="move")
        """"move", unless the game has an "offer" or a "split"."""
        self.here = PLAIN.point(self.claim.position)
        symbolic, proof = self.claim.domain.symbolic, theorem.on_numbers
        self.parts: dict[str, tuple[str, Term]] = {}
        """Where the question was about less than the whole law: its region and its formula."""
        if proof.claim and (proof.claim != self._law or proof.where != symbolic.region):
            where = proof.where or "True"
            self.parts = {
                "Asked": (where, named(symbolic.read(where, True).term)),
                "Stated": (proof.claim.text, named(read_law(proof.claim, symbolic).term)),
            }

    def option(self, targets: Sequence[Target]) -> str:
        points = [*map(PLAIN.point, targets)]
        return points[0] if self.form == "move" else f"[{', '.join(points)}]"

    def heading(self) -> str:
        """The rules and the law in Python, to compare by eye."""
        spec = self.claim.domain.symbolic.spec
        promises = [f"where={spec.where!r}"] * bool(spec.where) + ["signed=True"] * spec.signed
        source = snapshot.listing(spec.rules, promises + ["misere=True"] * spec.misere)
        game = f"a sum of {spec.summands} heaps of " * (spec.summands > 1) + cut(self._name, 60)
        region = self.claim.domain.symbolic.region
        subject = f"Where {region}, the player" if region else "The player"
        return comment(
            [
                *(f"The law of {game}. To check it, run `lean` on this file.", ""),
                *(f"    {line}" for line in source),
                *("", f"{subject} to move loses exactly when", "", f"    {self._law.text}"),
            ]
        )

    def definitions(self) -> Iterator[str]:
        claim = self.claim
        numbers = " \N{MULTIPLICATION SIGN} ".join(["Int"] * len(claim.position))
        yield f'notation "Point" => {numbers}'
        yield self._defined("Position", claim.domain.formula)
        rules = [f"inductive Move : Point → {'List ' * (self.form != 'move')}Point → Prop"]
        for rule, kind in enumerate(claim.kinds, 1):
            names = " ".join(identifier(x.name) for x in (*claim.position, *kind.variables))
            move = f"Move {self.here} {self.option(kind.targets)}"
            rules += [f"  | rule{rule} ({names} : Int) :", f"    {PLAIN.text(kind.guard)} → {move}"]
        yield "\n".join(rules)
        yield self._defined("Law", claim.cold)
        for name, (text, formula) in self.parts.items():
            yield f"{comment([text])}\n{self._defined(name, formula)}"

    def _defined(self, name: str, formula: Term) -> str:
        return f"def {name} : Point → Prop\n  | {self.here} => {PLAIN.text(formula)}"
