"""From text as people type it to a syntax tree."""

import ast
import re
import unicodedata
import warnings

from grundy.errors import InputError
from grundy.expr.functions import MAX_DIGITS
from grundy.words import cut

MAX_LENGTH = 4000

_SIGNS = {
    "\N{MINUS SIGN}": "-",
    "\N{EN DASH}": "-",
    "\N{LESS-THAN OR EQUAL TO}": "<=",
    "\N{GREATER-THAN OR EQUAL TO}": ">=",
    "\N{NOT EQUAL TO}": "!=",
    "\N{HORIZONTAL ELLIPSIS}": "...",
    "\N{ZERO WIDTH NO-BREAK SPACE}": "",
    "\N{ZERO WIDTH SPACE}": "",
}
_HINTS = (
    (r"(?<![=!<>])=(?!=)", "write == to compare, and <= or >= in that order"),
    (r"&&", "write `and` for &&"),
    (r"\|\|", "write `or` for ||"),
    (r"!(?!=)", "write `not` for !"),
    (r"\b\d+[a-df-z(]", "write * for a product"),
)


def tidy(text: str) -> str:
    """The text with typographic signs, wide characters and odd spaces made plain."""
    if text.isascii():
        return text.strip()
    return "".join(map(_plain, text)).strip()


def _plain(character: str) -> str:
    if character.isspace():
        return " "
    # Not all of NFKC: it would turn a superscript 2 into a last digit.
    if unicodedata.east_asian_width(character) == "F":
        return unicodedata.normalize("NFKC", character)
    return _SIGNS.get(character, character)


def parse(text: str) -> ast.expr:
    """The tree of a tidy expression, in which `1e9` is an exact integer."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"`{cut(text, 40)}` is longer than {MAX_LENGTH:,} characters.")
    source = " ".join(text.splitlines())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError) as error:
        hints = (hint for pattern, hint in _HINTS if re.search(pattern, source))
        cause = next(hints, error.args[0]) if source else "it is empty"
        raise InputError(f"Cannot read `{cut(text)}`: {cause}.") from None
    except (RecursionError, MemoryError):
        raise InputError(f"`{cut(text, 40)}` is nested too deeply.") from None
    if re.search(r"\*\*\s*\(?0?\.5\b|(?<!i)sqrt\(", source):
        raise InputError(
            f"Cannot use `{cut(text)}`: write isqrt(x) for a square root, rounded down."
        )
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, float):
            node.value = _whole_number(ast.get_source_segment(source, node) or "")
    return tree


def _whole_number(literal: str) -> int:
    mantissa, _, power = literal.lower().replace("_", "").partition("e")
    whole, _, fraction = mantissa.partition(".")
    exponent = int(power or 0) - len(fraction)
    if exponent > MAX_DIGITS:
        raise InputError(f"{cut(literal)} has more than {MAX_DIGITS:,} digits.")
    # 1.000 is one to some people and a thousand to others.
    if power or len(fraction) != 3:
        scaled = int(whole + fraction) * 10 ** max(exponent, 0)
        number, rest = divmod(scaled, 10 ** min(max(-exponent, 0), MAX_DIGITS))
        if not rest:
            return int(number)
    raise InputError(f"{cut(literal)} is not a whole number. Write digits with no point.")
