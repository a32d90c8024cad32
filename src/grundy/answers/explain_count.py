"""The arithmetic behind a count."""

from collections.abc import Iterator, Mapping

from grundy.model.convention import Play
from grundy.results.columns import aligned
from grundy.results.count import Count
from grundy.words import elided, plural, show

_MOST_ROWS = 16  # Four-bit values are shown whole.
_MOST_TERMS = 10  # Fits a line.


def lines(
    count: Count,
    play: Play,
    histogram: Mapping[int, int] | None,
    copies: int,
    spectrum: Mapping[int, int] | None,
) -> Iterator[str]:
    total, lost, won = (show(number, 60) for number in (count.total, count.P, count.N))
    modulo = "" if count.mod is None else f" (mod {show(count.mod, 60)})"
    if "retrograde" in count.method or count.D:
        cycles = "Play can go round a cycle. " * ("retrograde" in count.method)
        yield f"{cycles}The starts were counted by: {count.method}."
        yield "All the starts, less the lost and the drawn ones, are won:"
        yield f"  {total} - {lost} - {show(count.D, 60)} = {won}{modulo}"
        return
    if histogram is None:
        if play is not Play.VALUES:
            cause = "Under misère play" if count.misere else "In this game"
            yield f"{cause} there are no nim-values, so each start has just an outcome."
        yield f"The lost starts were counted by: {count.method}."
    else:
        yield from _histogram(histogram, copies)
        if spectrum is not None:
            yield "A sum is lost when the nim-sum of its values is 0. The number of such tuples is"
            yield f"the mean of the histogram's Walsh-Hadamard transform, to the power {copies}:"
            terms = [_power(entry, copies, repeats) for entry, repeats in spectrum.items()]
            mean = f"({elided(terms, _MOST_TERMS, ' + ')}) / {sum(spectrum.values())}"
            yield f"  {mean} = {lost}{modulo}"
            total = _power(sum(histogram.values()), copies)
        elif copies == 2 and histogram:
            yield "A sum of two is lost exactly when their values are equal. The others are won:"
            squares = elided([_power(n, 2) for n in histogram.values()], _MOST_TERMS, " - ")
            yield f"  {show(sum(histogram.values()) ** 2)} - {squares} = {won}{modulo}"
            return
        else:
            yield "A start is lost exactly when its value is 0."
    yield "All the starts, less the lost ones, are won:"
    yield f"  {total} - {lost} = {won}{modulo}"


def _power(base: int, exponent: int, times: int = 1) -> str:
    power = f"({base})" if base < 0 else str(base)
    return f"{times}*" * (times > 1) + f"{power}^{show(exponent, 40)}"


def _histogram(histogram: Mapping[int, int], copies: int) -> Iterator[str]:
    yield f"The nim-values of {'one copy' if copies > 1 else 'the starts'}:"
    pairs = list(histogram.items())
    rows = [["value", "positions"], *([show(v, 40), show(n, 40)] for v, n in pairs[:_MOST_ROWS])]
    yield from (f"  {line}" for line in aligned(rows, ">>"))
    if len(pairs) > _MOST_ROWS:
        yield f"  ... and {plural(len(pairs) - _MOST_ROWS, 'more value')}"
