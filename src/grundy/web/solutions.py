"""A verdict for the page, with its written solution as a tree of plain pieces."""

import contextlib
from typing import Any

from grundy.api.prove import prove
from grundy.api.writing import document_of, text_of
from grundy.documents.tree import Block, Items, Line, Paragraph, Tabular, runs
from grundy.errors import InputError, UnsettledError
from grundy.results import as_json
from grundy.results.verdict import Verdict
from grundy.results.written import FORMATS, LEAN
from grundy.rules.shape import flatten
from grundy.runtime.budget import Budget
from grundy.web.messages import for_the_page
from grundy.web.request import Request
from grundy.words import digits


def _line(text: Line) -> list[Any]:
    return [[maths, [[*piece] for piece in pieces]] for maths, pieces in runs(text)]


def _block(block: Block) -> dict[str, Any]:
    match block:
        case Paragraph(text, heading):
            return {"heading": heading, "line": _line(text)}
        case Items(items):
            return {"items": [*map(_line, items)]}
        case Tabular(rows, prose):
            return {"rows": [[*map(_line, row)] for row in rows], "prose": prose}
    return {"verbatim": block.text}


def _verdict(request: Request) -> Verdict:
    more: dict[str, Any] = {"piles": request.get("piles", int), **request.options}
    values = bool(request.get("values", bool))
    return prove(request.game, request.text("claim") or None, values=values, **more)


def proved(request: Request) -> str:
    verdict = _verdict(request)
    fields = as_json.verdict_fields(verdict) | {"text": for_the_page(str(verdict))}
    if verdict.counterexample is not None:
        words = (x if isinstance(x, str) else digits(x) for x in flatten(verdict.counterexample))
        fields["position"] = " ".join(words)
    if verdict:
        with contextlib.suppress(UnsettledError), Budget(request.seconds, request.size) as budget:
            fields["solution"] = [*map(_block, document_of(verdict, budget)[0].blocks)]
    return as_json.dumps(fields)


def written(request: Request) -> str:
    if (suffix := request.text("suffix")) not in (*FORMATS, LEAN):
        raise InputError(f"The suffix is one of {', '.join((*FORMATS, LEAN))}.")
    return as_json.dumps(
        {"file": text_of(_verdict(request), suffix, request.seconds, request.size)}
    )
