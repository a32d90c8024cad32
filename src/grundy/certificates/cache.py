"""Proved laws, kept as certificates under the content of their rules.

Each is kept with the work that its search took. A question is charged that work again, so that the
cache saves time, and changes no choice.
"""

import contextlib
import json
from dataclasses import asdict, replace
from pathlib import Path

from grundy.certificates import checker, document
from grundy.certificates.document import MALFORMED, RejectedError
from grundy.certificates.theorem import ListProof, Theorem
from grundy.errors import InputError, UndecidedError
from grundy.laws.attempts import PATIENCE
from grundy.laws.proof import Proof
from grundy.laws.spec import GameSpec
from grundy.laws.symbolic import SymbolicGame
from grundy.list_rules.rules import ListRules, ListSpec
from grundy.runtime.budget import Budget
from grundy.runtime.storage import cache_folder, write_cache

History = list[tuple[float, int]]
"""For each stage of a search: its steps, and the tables that were done with at its end."""
_FAILURES = (OSError, RejectedError, InputError, UndecidedError, *MALFORMED)


def _path(spec: GameSpec | ListSpec, values: bool) -> Path:
    return cache_folder() / "laws" / f"{document.digest([asdict(spec), values])[:40]}.json"


def _read(spec: GameSpec | ListSpec, values: bool) -> tuple[Theorem, History]:
    kept = document.read(content := _path(spec, values).read_bytes())
    return kept, [(abs(float(steps)), int(done)) for steps, done in json.loads(content)["history"]]


def recall_for_lists(game: str, rules: ListRules, budget: Budget) -> tuple[Theorem, History] | None:
    with contextlib.suppress(*_FAILURES), budget.uncounted():
        kept, history = _read(rules.spec, False)
        if isinstance(kept.proof, ListProof) and history:
            theorem = Theorem(game, None, ListProof(rules, kept.proof.argument))
            return checker.check(theorem, budget, PATIENCE), history
    return None


def recall(
    game: str, symbolic: SymbolicGame, values: bool, budget: Budget
) -> tuple[Theorem, History] | None:
    """The law that was kept, if its proof holds for these very rules."""
    with contextlib.suppress(*_FAILURES), budget.uncounted():
        kept, history = _read(symbolic.spec, values)
        proof = kept.proof
        general = isinstance(proof, Proof) and proof.where is None and history
        if general and isinstance(proof, Proof) and (proof.claim or proof.law).values == values:
            theorem = replace(kept, game=game, spec=symbolic.spec, symbolic=symbolic)
            return checker.check(theorem, budget, PATIENCE), history
    return None


def keep(theorem: Theorem, values: bool, history: History) -> None:
    spec = theorem.proof.rules.spec if isinstance(theorem.proof, ListProof) else theorem.spec
    assert spec
    write_cache(_path(spec, values), document.write(theorem, history=history).encode())
