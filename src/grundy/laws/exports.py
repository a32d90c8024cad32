"""A proof for other tools: its linear conditions as SMT-LIB, and its law for Graphviz."""

from grundy.errors import BeyondError, InputError
from grundy.laws.law import Law, read_law
from grundy.laws.proof import Proof, conditions_of
from grundy.laws.symbolic import SymbolicGame
from grundy.logic.automata.algebra import TooLargeError
from grundy.logic.formulas import conjunction, eq
from grundy.logic.prover import Prover
from grundy.logic.smtlib import script
from grundy.logic.term import variable
from grundy.runtime.budget import Budget

_DRAWING_STEPS = 3e7
"""An automaton that takes longer to make would be far too large to look at."""


def smtlib(symbolic: SymbolicGame, proof: Proof) -> str:
    blocks = [
        "; Each query asks for a counterexample to one condition, and must be unsat.",
        "(set-logic ALL)",
    ]
    for condition in conditions_of(symbolic, proof):
        comment = "; " + " ".join(condition.says.split())
        try:
            blocks.append(
                f"{comment}\n(push 1)\n{script(condition.violation)}\n(check-sat)\n(pop 1)"
            )
        except BeyondError as error:
            blocks.append(f"{comment}\n; Left out: it needs {error}, so automata decided it.")
    if proof.window:
        blocks.append("; Left out: that the period fits the first heaps, which was computed.")
    return "\n\n".join(blocks) + "\n"


def dot(symbolic: SymbolicGame, law: Law, where: str | None) -> str:
    """It accepts the P-positions, or each position together with its nim-value."""
    term = read_law(law, symbolic).term
    name = "value" + "_" * any(n == "value" for n in symbolic.spec.names)
    asked = symbolic.confined(where).domain
    formula = conjunction(asked, eq(variable(name), term) if law.values else term)
    try:
        with Budget() as budget:
            automata = Prover(budget, symbolic.spec.signed).automata(formula)
            tracks = (*symbolic.spec.names, *[name] * law.values)
            return automata.automaton(formula, _DRAWING_STEPS, tracks).on(tracks).dot()
    except BeyondError as error:
        raise InputError(f"This law has no automaton, since that would take {error}.") from None
    except (TimeoutError, TooLargeError):
        raise InputError("The automaton of this law is too large to draw.") from None
