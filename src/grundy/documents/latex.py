"""Documents as LaTeX, for pdflatex and the packages that every installation has."""

import re
import unicodedata

from grundy.documents.tree import Block, Document, Items, Line, Paragraph, Piece, Tabular, runs

_TEXT = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "-": "-{}",
}
_SIGNS = {
    "\N{MINUS SIGN}": "-",
    "\N{MULTIPLICATION SIGN}": r"\times ",
    "≤": r"\le ",
    "≥": r"\ge ",
    "≠": r"\ne ",
    "≡": r"\equiv ",
    "≢": r"\not\equiv ",
    "⊕": r"\oplus ",
    "·": r"\cdot ",
    "⌊": r"\lfloor ",
    "⌋": r"\rfloor ",
    "√": r"\surd ",
    "…": r"\ldots ",
    "→": r"\to ",
    "∎": r"\rule{1.2ex}{1.2ex}",
}
_MATHS = _SIGNS | {"{": r"\{", "}": r"\}", "&": r"\mathbin{\&}", "\\": r"\backslash "}
_BREAKS = 40  # A longer number or word may break after so many characters.
_IN_A_CELL = 20  # What fits the narrowest column of a table.
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage[utf8]{inputenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{amsmath,array,longtable}
\usepackage[margin=25mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.7em}
\setlength{\LTpre}{0.3em}
\setlength{\LTpost}{0pt}
\setlength{\emergencystretch}{4em}
\renewcommand{\arraystretch}{1.2}
"""
_OUTSIDE_THE_FONT = re.compile(r"[^ -~\xa1-\xff\u0100-\u017e\u2013\u2014\u2018-\u201e]|[ĦħĸĿŀŉŦŧ]")


def _character(character: str) -> str:
    if character in _SIGNS:
        return f"${_SIGNS[character]}$"
    if character.isspace():
        return " "
    # Only its number can stand for a character that the font lacks.
    if _OUTSIDE_THE_FONT.match(character) or character in "\u201b":
        return f"{{[}}U+{ord(character):04X}{{]}}"
    return _TEXT.get(character, character)


def _escaped(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text))).replace("-{} ", "- ")


def _symbol(piece: Piece) -> str:
    text = piece.text
    match piece.style:
        case "name":
            return (
                text
                if len(text) == 1 and text.isascii() and text.isalpha()
                else rf"\textit{{{_escaped(text)}}}"
            )
        case "word":
            modulo = {" mod ": r" \bmod ", " (mod ": r"\ (\mathrm{mod}\ "}
            return modulo.get(text) or rf"\operatorname{{{_escaped(text)}}}"
        case "number":
            pieces = (text[i : i + _BREAKS] for i in range(0, len(text), _BREAKS))
            return r"\allowbreak ".join(pieces)
        case "raised":
            return f"^{{{text}}}"
    return "".join(_MATHS.get(character, character) for character in text)


def _inline(text: Line, whole: int = 0) -> str:
    """A formula of fewer than `whole` characters is not broken."""
    commands = {"strong": "textbf", "emphasis": "emph", "code": "texttt"}
    written = []
    for maths, pieces in runs(text):
        if maths:
            formula = "".join(map(_symbol, pieces)).strip()
            short = sum(len(piece.text) for piece in pieces) < whole
            written.append(f"${{{formula}}}$" if short else f"${formula}$")
            continue
        for style, words in pieces:
            escaped = _escaped(words)
            written.append(f"\\{commands[style]}{{{escaped}}}" if style in commands else escaped)
    return "".join(written)


def _columns(grid: Tabular) -> str:
    lengths = [
        max(4, *(sum(len(piece.text) for piece in cell) for cell in column)) + 4
        for column in zip(*grid.rows, strict=True)
    ]
    if not grid.prose:
        return "c|" + "c" * (len(lengths) - 1)
    if sum(lengths) < 80:
        return "l" * len(lengths)
    weights = [length**0.5 for length in lengths]
    shares = ((1 - 0.03 * len(weights)) * weight / sum(weights) for weight in weights)
    return "".join(rf">{{\raggedright\arraybackslash}}p{{{s:.3f}\linewidth}}" for s in shares)


def _block(block: Block) -> str:
    match block:
        case Paragraph(text, heading):
            return rf"\textbf{{{_escaped(heading)}}} " * bool(heading) + _inline(text)
        case Items(items):
            lines = "".join(f"\\item {_inline(item)}\n" for item in items)
            return f"\\begin{{itemize}}\\setlength{{\\itemsep}}{{0pt}}\n{lines}\\end{{itemize}}"
        case Tabular(rows):
            head, *body = (" & ".join(_inline(cell, _IN_A_CELL) for cell in row) for row in rows)
            columns = _columns(block)
            rule = r"\hline" * ("p{" in columns)  # Rows of several lines are hard to tell apart.
            lines = f"{head} \\\\ \\hline \\endhead\n" + f" \\\\ {rule}\n".join(body)
            return f"\\begin{{longtable}}{{{columns}}}\n{lines}\n\\end{{longtable}}"
    code = (rf"\mbox{{}}{_escaped(row).replace(' ', '~')}" for row in block.text.splitlines())
    return "{\\small\\ttfamily\\raggedright\n" + "\\\\\n".join(code) + "\\par}"


def latex(document: Document) -> str:
    body = "\n\n".join([rf"\section*{{{_escaped(document.title)}}}", *map(_block, document.blocks)])
    return f"{_PREAMBLE}\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
