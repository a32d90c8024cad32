"""Deciding linear formulas with Z3."""

from typing import Any

from grundy.logic.smtlib import script
from grundy.logic.term import Model, Term
from grundy.model.budget import Budget

_MOST = 2**31 - 1
_STEPS_A_SECOND = 150_000
"""Far fewer than Z3 does, so that steps run out before time, alike on any machine."""
# Each of Z3's tactics is quick on formulas that another never finishes. They share the steps so.
_QUANTIFIED = (("qsat", 2), ("smt", 0.4))
_UNQUANTIFIED = (("smt", 0.3), ("qflia", 1), ("qsat", 1))


class Linear:
    name = "Z3"

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._context: Any = None

    def find(self, formula: Term, seconds: float) -> Model | None:
        """A model, or None if there is none. Raises `TimeoutError` if that stays open."""
        text = script(formula)
        import z3

        self._context = self._context or z3.Context()
        tactics = _QUANTIFIED if "(exists " in text else _UNQUANTIFIED
        for tactic, share in tactics:
            self._budget.check()
            left = min(seconds, self._budget.seconds_left())
            solver = z3.Then("simplify", tactic, ctx=self._context).solver()
            solver.set(timeout=int(max(1, min(1000 * left, _MOST))))
            if (steps := _STEPS_A_SECOND * seconds * share) < _MOST:
                solver.set(rlimit=int(max(1, steps)))
            try:
                solver.from_string(text)
                answer = solver.check()
            except z3.Z3Exception:
                continue
            if answer == z3.unsat:
                return None
            if answer == z3.sat:
                model = solver.model()
                found = {name: z3.Int(f"${name}", self._context) for name in formula.free}
                return {name: _integer(model.eval(var, True)) for name, var in found.items()}
            if "keyboard" in solver.reason_unknown():
                raise KeyboardInterrupt
        raise TimeoutError


def _integer(numeral: Any) -> int:
    from decimal import Decimal  # `int` may refuse long text.

    return int(Decimal(numeral.as_string()))
