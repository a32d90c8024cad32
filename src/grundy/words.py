"""Numbers, sizes and lists as people read them."""

import dataclasses
import difflib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

_SAFE_BITS = 2000  # Python may refuse to print longer integers.


def digits(number: int) -> str:
    """An integer in decimal, however long."""
    if number.bit_length() <= _SAFE_BITS:
        return str(number)
    from decimal import Decimal

    return f"{Decimal(number):f}"


def figure(number: int) -> str:
    """A count, with its thousands grouped while that helps."""
    return f"{number:,}" if 10**4 <= abs(number) < 10**21 else digits(number)


def show(value: object, limit: int = 200) -> str:
    """A coordinate or position as Python writes it, cut in the middle when long."""
    if type(value) is int:
        text = digits(value)
    elif type(value) is tuple:
        inside = ", ".join(show(item, limit) for item in value)
        text = f"({inside},)" if len(value) == 1 else f"({inside})"
    else:
        text = repr(value)
    return cut(text, limit)


def full_repr(value: Any) -> str:
    """As `repr`, also of a dataclass, but with integers of any length."""
    if type(value) is int:
        return digits(value)
    if type(value) is tuple:
        return f"({', '.join(map(full_repr, value))}{',' * (len(value) == 1)})"
    if type(value) is range:
        return f"range({digits(value.start)}, {digits(value.stop)})"
    if type(value) is dict:
        return "{" + ", ".join(f"{full_repr(k)}: {full_repr(x)}" for k, x in value.items()) + "}"
    if vars(type(value)).get("__repr__") is not full_repr:
        return repr(value)
    shown = (field.name for field in dataclasses.fields(value) if field.repr)
    pairs = ", ".join(f"{name}={full_repr(getattr(value, name))}" for name in shown)
    return f"{type(value).__name__}({pairs})"


def cut(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]}...{text[-(limit // 4) :]}"


def plural(count: int, noun: str) -> str:
    return f"{figure(count)} {noun}{'' if count == 1 else 's'}"


def series(words: Iterable[object], joint: str = "and") -> str:
    """'1', '1 and 2', '1, 2 and 3'."""
    *head, last = map(str, words)
    return f"{', '.join(head)} {joint} {last}" if head else last


def elided(words: Sequence[str], most: int, joint: str = ", ") -> str:
    """The words joined, with dots for the middle ones if there are too many."""
    if len(words) > most:
        words = [*words[: most - 2], "...", words[-1]]
    return joint.join(words)


def runs(numbers: Iterable[int]) -> Iterator[list[int]]:
    """Distinct numbers in ascending order, in groups of consecutive ones."""
    for _, group in itertools.groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in group]


def roughly(count: int) -> str:
    """A count, or its order of magnitude where the digits would say nothing."""
    return figure(count) if count < 10**18 else f"about 10^{int(math.log10(count))}"


def byte_size(size: int) -> str:
    if size >= 10**18:
        return f"{roughly(size)} bytes"
    for power, unit in ((15, "PB"), (12, "TB"), (9, "GB"), (6, "MB"), (3, "kB")):
        if size >= 10**power:
            return f"{size / 10**power:.1f}".removesuffix(".0") + f" {unit}"
    return plural(size, "byte")


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean X?' for the nearest known word, or nothing."""
    nearest = difflib.get_close_matches(word, list(known), n=1, cutoff=0.55)
    return f" Did you mean {nearest[0]}?" if nearest else ""


LEMMAS = ", with lemmas on products"


def provers(names: Iterable[str]) -> str:
    """Those that checked the steps of a proof, each once."""
    names = [*names]
    each = {one for name in names for one in name.removesuffix(LEMMAS).split(" and ")}
    return series(sorted(each)) + LEMMAS * any(name.endswith(LEMMAS) for name in names)
