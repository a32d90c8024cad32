"""Does a saved proof hold?"""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace

from grundy.certificates import checker, document
from grundy.certificates.document import AnyCertificate, Certificate, RejectedError
from grundy.certificates.quotient import QuotientCertificate, QuotientProof
from grundy.errors import InputError
from grundy.model import files
from grundy.model.budget import Budget, Progress
from grundy.model.code import Code
from grundy.questions import verdicts
from grundy.results.verdict import Verdict
from grundy.rules import snapshot
from grundy.words import cut, figure, plural, show

MAX_BYTES = 200_000_000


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
            if isinstance(read, Certificate):
                arena, checked = checker.check(read, budget)
                verdict = verdicts.proved(arena, read, checked)
            elif isinstance(read, QuotientCertificate):
                verdict = _of_quotient(read.proof, checker.check_quotient(read, budget))
            else:
                arena, checked, theorem = checker.check_period(read, budget)
                verdict = verdicts.by_period(arena, read, checked, theorem.name)
        except RejectedError as error:
            return Verdict("rejected", _printable(f"the certificate fails, since {error}"))
        return replace(verdict, notes=tuple(map(_printable, _rules(read))))


def _of_quotient(proof: QuotientProof, steps: list[tuple[str, str]]) -> Verdict:
    last, monoid = len(proof.values) - 1, proof.monoid
    scope = "the whole game" if proof.cycle else f"the heaps up to {figure(last)}"
    scope = scope if isinstance(proof.moves, Code) else plural(last, "position")
    sizes = (
        f"order {figure(monoid.order)}, and a P-portion of {figure(int(monoid.p_portion.sum()))}"
    )
    return Verdict(
        "proved",
        f"a misère quotient of {scope}, with {sizes}",
        misere=True,
        conditions=tuple(steps),
        _statement=f"The misère quotient of {scope} has {sizes}.",
    )


def _content(certificate: str | os.PathLike[str]) -> bytes:
    if not isinstance(certificate, str | os.PathLike) or str(certificate).lstrip().startswith("{"):
        raise InputError(f"check takes the path of a certificate, not {show(certificate, 40)}.")
    return files.read_bytes(os.fspath(certificate), MAX_BYTES, "a certificate")


def _printable(line: str) -> str:
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in line)


def _rules(certificate: AnyCertificate) -> Iterator[str]:
    """The game as the checker read it, so that a reader can see that it is theirs."""
    if (subject := certificate.subject) is None:
        assert not isinstance(certificate, Certificate)
        proof = certificate.proof
        code = proof.moves if isinstance(proof, QuotientProof) else proof.code
        if isinstance(code, Code):
            yield f"The certificate is about the take-and-break code {code}."
        else:
            yield f"The certificate lists its moves, as those of {cut(certificate.game, 60)}."
        return
    promises = [f"where={subject.where!r}"] * bool(subject.where) + ["signed=True"] * subject.signed
    summed = f"a sum of {subject.summands} positions of " * (subject.summands > 1)
    yield f"The certificate is about {summed}{cut(certificate.game, 60)}, with these rules:"
    yield from (f"    {line}" for line in snapshot.listing(subject.rules, promises))
