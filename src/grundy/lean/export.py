"""A Lean file: the rules, the law, and the proof that the one has the other."""

from importlib import resources

from grundy.certificates.theorem import Theorem
from grundy.errors import BeyondError, UndecidedError, UnsettledError
from grundy.lean.proof import Assembly
from grundy.lean.statement import Stated
from grundy.reasoning.reasons import Reasons
from grundy.runtime.budget import Budget

_STEPS = 2e7  # Most exports take a hundredth of this.
_GAMES = {"move": ["plain"], "offer": ["offer"], "split": ["plain", "split"]}
_PRELUDES = {"high": "scaled"}
"""The other functions have preludes of their own names."""
_OPTIONS = """\
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option linter.unusedSectionVars false
set_option maxHeartbeats 4000000
set_option maxRecDepth 10000
open scoped Classical
noncomputable section"""


def lean_file(theorem: Theorem, reasons: Reasons, budget: Budget) -> str:
    """Raises `UnsettledError` for a law that is beyond this."""
    try:
        with budget.allowance(_STEPS):
            return _text(Stated(theorem, reasons), reasons)
        cause = "a proof that takes too long to find"
    except BeyondError as error:
        cause = str(error)
    except UndecidedError:
        budget.check()
        cause = "a step that the provers did not finish"
    raise UnsettledError(
        f"No Lean file was written, since this law needs {cause}. --certificate saves a proof "
        "that `grundy check` verifies."
    )


def _prelude(name: str) -> tuple[str, str]:
    """Its definitions, and its lemmas."""
    text = resources.files("grundy.lean").joinpath("prelude", f"{name}.lean").read_text("utf-8")
    definitions, _, proofs = text.partition("-- proofs\n")
    return definitions.strip(), proofs.strip()


def _text(stated: Stated, reasons: Reasons) -> str:
    proof = (assembly := Assembly(stated, reasons)).sections()
    functions = sorted({_PRELUDES.get(op, op) for op in assembly.lemmas.functions})
    preludes = [*map(_prelude, ["common", *_GAMES[stated.form], *functions])]
    sections = [
        stated.heading(),
        _OPTIONS,
        "/-! ## Definitions -/",
        *(definitions for definitions, _ in preludes),
        "/-! ## The game and its law -/",
        *stated.definitions(),
        "/-! ## The proof. Of all that follows, only the last statement needs a reader. -/",
        *(lemmas for _, lemmas in preludes),
        *proof,
    ]
    return "\n\n".join(section.strip("\n") for section in sections if section) + "\n"
