"""Counting the tuples that an automaton accepts in a box, by its paths, and summing over them."""

import functools
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

from grundy.errors import BeyondError
from grundy.logic.automata.automaton import Automaton

Ends = tuple[int, int | None]
"""The least and the largest value of a track. With no largest, it must have finitely many."""
Monomial = tuple[int, ...]
"""An exponent for each track."""
Tight = tuple[tuple[bool, bool], ...]
"""For each track, whether its digits so far are those of its least value, and of its largest."""
Place = tuple[int, Tight]
_MOST_CLASSES = 20_000  # Python follows each through every digit.


def _divisors(monomial: Monomial) -> list[Monomial]:
    return [*itertools.product(*(range(power + 1) for power in monomial))]


class _Paths:
    """The steps of an automaton that keep each track within its ends, the highest digit first."""

    def __init__(self, automaton: Automaton, ends: Mapping[str, Ends]) -> None:
        self._symbols, self._table = automaton.symbols(), automaton.table.tolist()
        bounds = [ends.get(track, (0, None)) for track in automaton.tracks]
        words = [[automaton.numeration.write(end or 0) for end in pair] for pair in bounds]
        length = max((len(word) for pair in words for word in pair), default=0)
        # A longer tuple could be pumped, which would make infinitely many.
        length += automaton.size * any(high is None for _, high in bounds)
        words = [[[0] * (length - len(word)) + word for word in pair] for pair in words]
        self.limits = [tuple((low[i], high[i]) for low, high in words) for i in range(length)]
        self.start: Place = 0, tuple((low > 0, high is not None) for low, high in bounds)
        rows = enumerate(self._table)
        self._dead = {s for s, row in rows if not automaton.accepting[s] and set(row) == {s}}
        self.steps = functools.cache(self._steps)

    def _steps(self, place: Place, limits: tuple[tuple[int, int], ...]) -> list[tuple[int, Place]]:
        (state, tight), found = place, []
        for number, target in enumerate(self._table[state]):
            rows = (
                []
                if target in self._dead
                else [*zip(self._symbols[number], tight, limits, strict=True)]
            )
            if rows and not any(
                (a and d < low) or (b and d > high) for d, (a, b), (low, high) in rows
            ):
                after = tuple((a and d == low, b and d == high) for d, (a, b), (low, high) in rows)
                found.append((number, (target, after)))
        return found


def walsh_entries(
    automaton: Automaton, ends: Mapping[str, Ends], track: str, pause: Callable[[], None]
) -> dict[int, int]:
    """The entries of the Walsh-Hadamard transform of a binary track's histogram, with repeats.

    Each digit of an entry's index chooses a sign. Indices that agree in their signed counts of
    paths so far are kept together, and there are often few such classes.
    """
    paths, axis = _Paths(automaton, ends), automaton.tracks.index(track)
    bits = [symbol[axis] for symbol in automaton.symbols()]
    classes = Counter({frozenset({(paths.start, 1)}): 1})
    for limits in paths.limits:
        following = Counter[frozenset[tuple[Place, int]]]()
        for (counts, repeats), sign in itertools.product(classes.items(), (1, -1)):
            pause()
            sums = Counter[Place]()
            for place, count in counts:
                for number, after in paths.steps(place, limits):
                    sums[after] += count * sign ** bits[number]
            following[frozenset(pair for pair in sums.items() if pair[1])] += repeats
        if len(classes := following) > _MOST_CLASSES:
            raise BeyondError("a transform with too many different entries")
    entries = Counter[int]()
    for counts, repeats in classes.items():
        entries[sum(n for (state, _), n in counts if automaton.accepting[state])] += repeats
    common = math.gcd(*entries.values())
    return {entry: repeats // common for entry, repeats in sorted(entries.items(), reverse=True)}


def moments(
    automaton: Automaton,
    ends: Mapping[str, Ends],
    wanted: Sequence[Monomial],
    pause: Callable[[], None],
) -> dict[Monomial, int]:
    """The sum of each monomial over the accepted tuples. That with no exponents is their number."""
    paths, numeration, symbols = _Paths(automaton, ends), automaton.numeration, automaton.symbols()
    weights = [*itertools.islice(numeration.weights(), len(paths.limits))]
    monomials = sorted({divisor for monomial in wanted for divisor in _divisors(monomial)})

    @functools.lru_cache(len(symbols))
    def binomials(number: int, weight: int) -> list[tuple[int, int, int]]:
        """What adding a digit's weight to each track does to the moments."""

        def factor(whole: Monomial, part: Monomial) -> int:
            rows = zip(whole, part, symbols[number], strict=True)
            return math.prod(math.comb(n, k) * int((d * weight) ** (n - k)) for n, k, d in rows)

        return [
            (i, monomials.index(part), times)
            for i, whole in enumerate(monomials)
            for part in _divisors(whole)
            if (times := factor(whole, part))
        ]

    reached = {paths.start: [1] + [0] * (len(monomials) - 1)}
    for limits, size in zip(paths.limits, reversed(weights), strict=True):
        following: dict[Place, list[int]] = defaultdict(lambda: [0] * len(monomials))
        for place, sums in reached.items():
            pause()
            for number, after in paths.steps(place, limits):
                totals = following[after]
                for i, j, times in binomials(number, size):
                    totals[i] += times * sums[j]
        reached = following
    accepted = [sums for (state, _), sums in reached.items() if automaton.accepting[state]]
    return {monomial: sum(sums[i] for sums in accepted) for i, monomial in enumerate(monomials)}
