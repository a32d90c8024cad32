"""Deciding linear formulas with Z3."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from grundy.logic.smtlib import Products, script
from grundy.logic.term import Model, Term
from grundy.runtime.budget import Budget

_MOST = 2**31 - 1
_RESOURCES_A_STEP = 0.15
"""Z3 counts its own work. It mostly does far more in a step, but not with large numbers."""
_SPENT_A_RESOURCE, _STEPS_A_CALL, _STEPS_A_CHARACTER = 0.35, 1500, 0.2
"""What a call is charged, measured on the provers' formulas."""
_LEAST_RESOURCES = 200_000
"""For putting one model in order."""
_LEAST_WAIT, _WAIT_A_STEP = 30, 2e-5
"""In seconds. Z3 can loop without counting its work, so it is stopped at 20 times its allowance."""
# Each of Z3's tactics is quick on formulas that another never finishes. They share the steps so.
Tactics = tuple[tuple[str, float], ...]
_QUANTIFIED: Tactics = (("qsat", 2), ("smt", 0.4))
_UNQUANTIFIED: Tactics = (("smt", 0.3), ("qflia", 1), ("qsat", 1))
_RELAXED: Tactics = (("smt", 4), ("qflia", 24))
_IN_A_SESSION = 30
"""There is one tactic and the numbers are small, so a step buys more."""
_CONSTANT = re.compile(r"\(define-fun (u\d+) \(\) Int\s+\(?(-?) ?(\d+)\)")


class Linear:
    name = "Z3"

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._context: Any = None
        self._counted = 0

    def least(self, formula: Term, names: Sequence[str]) -> Model | None:
        """The model that is least in these variables, in order, if Z3 finds it soon."""
        if "(exists " in (text := script(formula)):
            return None
        import z3

        self._context = self._context or z3.Context()
        self._budget.spend(_STEPS_A_CALL + _STEPS_A_CHARACTER * len(text))
        solver = z3.Optimize(ctx=self._context)
        solver.set(rlimit=_LEAST_RESOURCES, timeout=self._timeout(0))
        with contextlib.suppress(z3.Z3Exception):
            solver.from_string(text)
            for name in names:
                solver.minimize(z3.Int(f"${name}", self._context))
            if solver.check() == z3.sat:
                return self._model(solver, formula)
        return None

    def _resources(self, solver: Any) -> int:
        """Those that the whole context has used. Z3 lists no count that is 0."""
        statistics, key = solver.statistics(), "rlimit count"
        return int(statistics.get_key_value(key)) if key in statistics.keys() else self._counted  # noqa: SIM118

    def _timeout(self, steps: float) -> int:
        seconds = min(self._budget.seconds_left(), max(_LEAST_WAIT, _WAIT_A_STEP * steps))
        return int(max(1, min(1000 * seconds, _MOST)))

    def _model(self, solver: Any, formula: Term) -> Model:
        import z3

        model, found = solver.model(), {x: z3.Int(f"${x}", self._context) for x in formula.free}
        return {name: _integer(model.eval(var, True)) for name, var in found.items()}

    def find(self, formula: Term, steps: float, products: Products | None = None) -> Model | None:
        """A model, or None if there is none. Raises `TimeoutError` if that stays open.

        `products` come with a relaxed formula, even if there are none.
        """
        text = script(formula, products or ())
        import z3

        self._context = self._context or z3.Context()
        tactics = _UNQUANTIFIED if products is None else _RELAXED[: 1 if products else None]
        tactics = _QUANTIFIED if "(exists " in text else tactics
        for tactic, share in tactics:
            self._budget.spend(_STEPS_A_CALL + _STEPS_A_CHARACTER * len(text))
            solver = z3.Then("simplify", tactic, ctx=self._context).solver()
            solver.set(timeout=self._timeout(steps))
            if (resources := _RESOURCES_A_STEP * steps * share) < _MOST:
                solver.set(rlimit=int(max(1, resources)))
            try:
                solver.from_string(text)
                answer = solver.check()
            except z3.Z3Exception:
                continue
            counted, self._counted = self._counted, self._resources(solver)
            self._budget.measure()  # Z3 may have been the first to see the time limit.
            self._budget.check()
            self._budget.spend((self._counted - counted) % 2**32 * _SPENT_A_RESOURCE)
            if answer == z3.unsat:
                return None
            if answer == z3.sat:
                return self._model(solver, formula)
            if "keyboard" in solver.reason_unknown():
                raise KeyboardInterrupt
        raise TimeoutError


class Session(Linear):
    """One solver, which is told more and more as text."""

    def __init__(self, budget: Budget, steps: float) -> None:
        import z3

        super().__init__(budget)
        self._context = z3.Context()
        self._solver = z3.SimpleSolver(ctx=self._context)
        resources = int(max(1, min(_RESOURCES_A_STEP * steps * _IN_A_SESSION, _MOST)))
        self._solver.set(timeout=self._timeout(steps), rlimit=resources)
        self._solver.set("arith.solver", 2)  # The older simplex is twice as quick on these.
        budget.spend(_STEPS_A_CALL)

    def tell(self, text: str) -> None:
        self._budget.spend(_STEPS_A_CHARACTER * len(text))
        self._solver.from_string(text)

    @contextlib.contextmanager
    def supposing(self, formula: str) -> Iterator[None]:
        self._solver.push()
        try:
            self.tell(f"(assert {formula})")
            yield
        finally:
            self._solver.pop()

    def model(self) -> Model | None:
        """Of the integers `u0`, `u1` and so on, or some of them. It may raise `TimeoutError`."""
        import z3

        answer = self._solver.check()
        counted, self._counted = self._counted, self._resources(self._solver)
        self._budget.measure()
        self._budget.check()
        self._budget.spend(
            _STEPS_A_CALL / 5 + (self._counted - counted) % 2**32 * _SPENT_A_RESOURCE
        )
        if answer == z3.unsat:
            return None
        if answer != z3.sat:
            raise KeyboardInterrupt if "keyboard" in self._solver.reason_unknown() else TimeoutError
        found = _CONSTANT.findall(self._solver.model().sexpr())
        return defaultdict(int, {name: int(Decimal(sign + size)) for name, sign, size in found})


def _integer(numeral: Any) -> int:
    return int(Decimal(numeral.as_string()))  # `int` may refuse long text.
