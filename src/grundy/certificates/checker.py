"""Checking a certificate. The rules in it are read, as any rules are, and never run."""

import math

from grundy.certificates.document import Certificate, RejectedError
from grundy.errors import InputError, RulesError
from grundy.laws.arena import Arena
from grundy.laws.proof import Checked, FlawError, verify
from grundy.logic.prover import Prover
from grundy.logic.term import BeyondError
from grundy.model.budget import Budget


def check(
    certificate: Certificate, budget: Budget, patience: float = math.inf, arena: Arena | None = None
) -> tuple[Arena, tuple[Checked, ...]]:
    """Raises `RejectedError` unless the proof holds. `arena` is its subject, if already read."""
    try:
        arena = arena or Arena(certificate.subject)
        prover = Prover(budget, certificate.subject.signed, patience)
        return arena, verify(arena, certificate.proof, prover, budget)
    except FlawError as flaw:
        known = flaw.place(certificate.subject.names)
        place = f"at {known}, " if known else ""
        raise RejectedError(f"{place}it is false that {flaw.says}") from None
    except BeyondError as error:
        raise RejectedError(f"no prover reads {error}") from None
    except RecursionError:
        raise RejectedError("its terms nest too deeply") from None
    except (InputError, RulesError) as error:
        raise RejectedError(str(error).removesuffix(".")) from None
