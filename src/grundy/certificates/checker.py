"""Checking a certificate. The rules in it are read, as any rules are, and never run."""

import contextlib
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grundy.certificates import quotient
from grundy.certificates.document import RejectedError
from grundy.certificates.quotient import QuotientProof
from grundy.certificates.theorem import ListProof, PeriodProof, Theorem
from grundy.engines.heaps.sequence import NimSequence
from grundy.errors import BeyondError, InputError, MemoryLimitError, NotPlainError, RulesError
from grundy.laws.by_period import Consequences, bare_heap, steps_of
from grundy.laws.proof import Checked, FlawError, Proof, verify
from grundy.laws.recognition import recognise
from grundy.laws.symbolic import SymbolicGame
from grundy.list_rules.conditions import OpenError
from grundy.logic.prover import Prover
from grundy.periods import search
from grundy.periods.carries import TooManyStatesError
from grundy.periods.theorems import criterion_for
from grundy.runtime.budget import Budget


def check(theorem: Theorem, budget: Budget, patience: float = math.inf) -> Theorem:
    """With its steps and its terms. Raises `RejectedError` unless the proof holds."""
    spec, proof = theorem.spec, theorem.proof
    with _rejecting(spec.names if spec else ("n",)):
        if isinstance(proof, ListProof):
            from grundy.certificates import lists

            return lists.check(theorem, proof, budget, lambda inner: check(inner, budget, patience))
        symbolic = theorem.symbolic or (SymbolicGame(spec) if spec else None)
        prover = Prover(budget, bool(spec and spec.signed), patience)
        if not isinstance(proof, Proof):
            return _check_heaps(replace(theorem, symbolic=symbolic), proof, prover)
        assert symbolic
        return replace(theorem, symbolic=symbolic, steps=verify(symbolic, proof, prover, budget))


def _check_heaps(theorem: Theorem, proof: PeriodProof | QuotientProof, prover: Prover) -> Theorem:
    """The values are computed again, as far as the theorem needs them."""
    code = proof.code if isinstance(proof, PeriodProof) else proof.moves
    least, budget, steps = proof.least, prover.budget, list[Checked]()
    if symbolic := theorem.symbolic:
        found = recognise(symbolic, prover)
        if not found or found[0].code != code:
            raise RejectedError(f"its rules are not shown to have the code {code}")
        least, steps = found[0].least, [*found[1]]
    if isinstance(proof, QuotientProof):
        steps += itertools.starmap(Checked, quotient.verify(proof, budget))
        if not proof.claim:
            return replace(theorem, steps=(*steps,))
        law, symbolic = proof.outcomes(), symbolic or bare_heap(True, least)
    else:
        if (criterion := criterion_for(proof.code, proof.cycle, proof.misere)) is None:
            raise RejectedError("no theorem covers such a period of this code")
        law = search.verify(NimSequence(proof.code, budget, proof.misere), proof.cycle, criterion)
        steps += steps_of(proof.cycle, criterion)
        symbolic = symbolic or bare_heap(proof.misere, least)
    if proof.claim:
        steps.append(
            Consequences(law, least, symbolic, prover, budget).decide(proof.claim, proof.where)
        )
    return replace(theorem, steps=(*steps,), symbolic=symbolic)


@contextlib.contextmanager
def _rejecting(names: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except (search.FalseCycleError, quotient.FalseQuotientError) as error:
        raise RejectedError(str(error)) from None
    except TooManyStatesError:
        raise MemoryLimitError("The automaton of this proof is too large.") from None
    except FlawError as flaw:
        known = flaw.place(names)
        place = f"at {known}, " if known else ""
        raise RejectedError(f"{place}it is false that {flaw.says}") from None
    except BeyondError as error:
        raise RejectedError(f"no prover reads {error}") from None
    except RecursionError:
        raise RejectedError("its terms nest too deeply") from None
    except OpenError as error:
        raise RejectedError(str(error)) from None
    except (InputError, NotPlainError, RulesError) as error:
        raise RejectedError(str(error).removesuffix(".")) from None
