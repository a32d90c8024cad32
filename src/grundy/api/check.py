"""Does a saved proof hold?"""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace

from grundy.answers import verdicts
from grundy.certificates import checker, document
from grundy.certificates.document import RejectedError
from grundy.certificates.quotient import QuotientProof
from grundy.certificates.theorem import ListProof, Theorem, legend_of
from grundy.errors import InputError
from grundy.laws.proof import Proof
from grundy.model.code import Code
from grundy.results.verdict import Verdict
from grundy.rules import snapshot
from grundy.runtime import files
from grundy.runtime.budget import Budget, Progress
from grundy.words import cut, show

MAX_BYTES = 200_000_000
"""More than the table of the largest quotient takes."""


def check(
    certificate: str | os.PathLike[str],
    *,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Verdict:
    """Verify the proof in a certificate file, with no search. Nothing in the file is run.

    The status is `proved`, or `rejected` with the reason in `method`. The other arguments are as
    for `solve`.
    """
    with Budget(time_limit, memory_limit, progress) as budget:
        try:
            read = document.read(_content(certificate))
            budget.report("Checking", 0)
            verdict = verdicts.proved(checker.check(read, budget))
        except RejectedError as error:
            return Verdict("rejected", _printable(f"the certificate fails, since {error}"))
        notes = (*_rules(read), *filter(None, [legend_of(read)]))
        return replace(verdict, notes=tuple(map(_printable, notes)), _listed=True)


def _content(certificate: str | os.PathLike[str]) -> bytes:
    if not isinstance(certificate, str | os.PathLike) or str(certificate).lstrip().startswith("{"):
        raise InputError(f"check takes the path of a certificate, not {show(certificate, 40)}.")
    return files.read_bytes(os.fspath(certificate), MAX_BYTES, "a certificate")


def _printable(line: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def _rules(certificate: Theorem) -> Iterator[str]:
    """The game as the checker read it, so that a reader can see that it is theirs."""
    if isinstance(proof := certificate.proof, ListProof):
        lists = proof.rules.spec
        given = {"alphabet": lists.alphabet, "where": lists.where}
        yield f"The certificate is about {cut(certificate.game, 60)}, with these rules:"
        promises = [f"{name}={text!r}" for name, text in given.items() if text]
        yield from (f"    {line}" for line in snapshot.listing(lists.rules, promises))
        return
    if (spec := certificate.spec) is None:
        assert not isinstance(proof, Proof)
        code = proof.moves if isinstance(proof, QuotientProof) else proof.code
        if isinstance(code, Code):
            yield f"The certificate is about the take-and-break code {code}."
        else:
            yield f"The certificate lists its moves, as those of {cut(certificate.game, 60)}."
        return
    promises = [f"where={spec.where!r}"] * bool(spec.where) + ["signed=True"] * spec.signed
    summed = f"a sum of {spec.summands} positions of " * (spec.summands > 1)
    yield f"The certificate is about {summed}{cut(certificate.game, 60)}, with these rules:"
    yield from (f"    {line}" for line in snapshot.listing(spec.rules, promises))
