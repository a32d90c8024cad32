"""Documents as HTML, with no script and nothing to fetch."""

from collections.abc import Iterable
from html import escape

from grundy.documents.tree import Block, Document, Items, Line, Paragraph, Tabular, runs

_TAGS = {"strong": "strong", "emphasis": "em", "code": "code", "name": "var", "raised": "sup"}
_SHORT = 40  # A longer formula may break at the end of a line.
_RULE = "border:1px solid #8886;padding:.2em .55em"
# Styles are inline, since a notebook would apply a style sheet to its whole page.
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
</head>
<body style="font:1.1em/1.5 Georgia,serif;max-width:44em;margin:2em auto;padding:0 1em">
<h1 style="font-size:1.5em;overflow-wrap:anywhere">{title}</h1>
{body}
</body>
</html>
"""


def _inline(text: Line) -> str:
    written = []
    for maths, pieces in runs(text):
        inner = "".join(
            f"<{tag}>{escape(piece.text)}</{tag}>"
            if (tag := _TAGS.get(piece.style))
            else escape(piece.text)
            for piece in pieces
        )
        short = sum(len(piece.text) for piece in pieces) < _SHORT
        style = "font-family:'STIX Two Text',Cambria,'Times New Roman',serif"
        style += ";white-space:nowrap" if short else ";overflow-wrap:anywhere"
        written.append(f'<span style="{style}">{inner}</span>' if maths else inner)
    return "".join(written)


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, heading):
            return f"<p>{f'<strong>{escape(heading)}</strong> ' * bool(heading)}{_inline(text)}</p>"
        case Items(items):
            return f"<ul>{''.join(f'<li>{_inline(item)}</li>' for item in items)}</ul>"
        case Tabular(rows, prose):
            style = f"{_RULE};text-align:{'left' if prose else 'center'}"
            lines = (
                "".join(f'<{tag} style="{style}">{_inline(cell)}</{tag}>' for cell in row)
                for index, row in enumerate(rows)
                for tag in ["td" if index else "th"]
            )
            table = "".join(f"<tr>{cells}</tr>\n" for cells in lines)
            table = f'<table style="border-collapse:collapse">\n{table}</table>'
            return f'<div style="overflow-x:auto;margin:1em 0">{table}</div>'
    return f'<pre style="overflow-x:auto">{escape(block.text)}</pre>'


def fragment(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_block, blocks))


def page(document: Document) -> str:
    return _PAGE.format(title=escape(document.title), body=fragment(document.blocks))
