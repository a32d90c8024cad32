"""Documents as plain text, and as Markdown."""

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator

from grundy.documents.tree import Block, Document, Items, Line, Paragraph, Tabular, Verbatim, runs

_WIDTH = 100
_RAISED = str.maketrans("0123456789jkmni", "⁰¹²³⁴⁵⁶⁷⁸⁹ʲᵏᵐⁿⁱ")
_KEPT = "\N{NO-BREAK SPACE}"
_MARKUP = re.compile(r"[\\`*_\[\]|$~#]|&(?=[\w#])|<(?! )|^(?:[-+>=:])|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def flat(text: Line, space: str = " ") -> str:
    """`space` stands within mathematics."""
    stretches = []
    for maths, pieces in runs(text):
        joint = "".join(
            p.text.translate(_RAISED) if p.style == "raised" else p.text for p in pieces
        )
        stretches.append(joint.replace(" ", space) if maths else joint)
    return "".join(stretches)


def _folded(text: str, width: int) -> list[str]:
    """A formula is not broken."""
    lines = textwrap.wrap(text, max(width, 1), break_long_words=False, break_on_hyphens=False)
    return [line.replace(_KEPT, " ") for line in lines]


def _plain_table(table: Tabular) -> Iterator[str]:
    rows = [[flat(cell, _KEPT) for cell in row] for row in table.rows]
    columns, gap = [*zip(*rows, strict=True)], " " * (2 + table.prose)
    widths = [max(map(len, column)) for column in columns]
    least = [max(map(len, " ".join(column).split(" "))) for column in columns]
    while table.prose and sum(widths) + len(gap) * len(widths) > _WIDTH and widths != least:
        widest = max(range(len(widths)), key=lambda i: widths[i] * (widths[i] > least[i]))
        widths[widest] -= 1
    cells = [
        [_folded(x, width) or [""] for x, width in zip(row, widths, strict=True)] for row in rows
    ]
    tall = any(len(cell) > 1 for row in cells for cell in row)
    for index, row in enumerate(cells):
        yield from [""] * (tall and index > 1)
        for texts in itertools.zip_longest(*row, fillvalue=""):
            pairs = enumerate(zip(texts, widths, strict=True))
            padded = (x.ljust(w) if table.prose or not i else x.rjust(w) for i, (x, w) in pairs)
            yield f"  {gap.join(padded)}".rstrip()


def plain(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    for block in blocks:
        match block:
            case Paragraph(text, heading):
                lines += [""] * bool(heading and lines)
                lines += _folded(f"{heading} {flat(text, _KEPT)}".strip(), _WIDTH)
            case Items(items):
                folded = (_folded(flat(item, _KEPT), _WIDTH - 4) for item in items)
                lines += ("  - " + "\n    ".join(item) for item in folded)
            case Tabular():
                lines += _plain_table(block)
            case Verbatim(code):
                lines.append(textwrap.indent(code, "    "))
    return "\n".join(lines)


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split("\n")))


def _fence(code: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", code))])


def _inline(text: Line) -> str:
    written, pending = [], ""
    for piece in text:
        if piece.style not in ("strong", "emphasis", "code"):
            pending += flat((piece,))
            continue
        if piece.style == "code":
            fence, pad = _fence(piece.text, 1), " " * ("`" in piece.text)
            marked = f"{fence}{pad}{piece.text}{pad}{fence}"
        else:
            stars = "**" if piece.style == "strong" else "*"
            marked = f"{stars}{_escaped(piece.text)}{stars}"
        written += [_escaped(pending), marked]
        pending = ""
    return "".join([*written, _escaped(pending)])


def _marked(block: Block) -> str:
    match block:
        case Paragraph(text, heading):
            return (f"**{_escaped(heading)}** " * bool(heading) + _inline(text)).strip()
        case Items(items):
            return "\n".join(f"- {_inline(item)}" for item in items)
        case Tabular(rows, prose):
            head, *body = ([*map(_inline, row)] for row in rows)
            rule = ["---" if prose else ":-:"] * len(head)
            return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))
    fence = _fence(block.text, 3)
    return f"{fence}python\n{block.text}\n{fence}"


def markdown(document: Document) -> str:
    return "\n\n".join([f"# {_escaped(document.title)}", *map(_marked, document.blocks)]) + "\n"
