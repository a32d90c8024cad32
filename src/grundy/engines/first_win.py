"""Outcomes by a search that stops at a position's first winning move."""

from collections.abc import Generator, Iterator
from itertools import islice

from grundy.engines.definition import LOT, Definition, option_label
from grundy.engines.symmetry import spot_check_symmetry
from grundy.errors import UnsettledError
from grundy.model.convention import Play
from grundy.model.options import Coordinates, Option, Split, targets


class SplitError(UnsettledError):
    """The outcomes of parts do not give that of their sum."""


class FirstWin(Definition):
    """Its labels are 0 for P and 1 for N. It meets no error in what it skips."""

    def _settle(self, position: Coordinates) -> Iterator[Coordinates]:
        labels, key, options, count = self.labels, self.key, self._options(position), 0
        if self._game.symmetric:
            spot_check_symmetry(self._game, position, len(labels), self._budget)
        label = None
        while label != 0:
            full = count + LOT
            for option in islice(options, LOT):
                count += 1
                if type(option) is not tuple:
                    label = yield from self._compound(option)
                else:
                    try:
                        label = labels.get(option if key is tuple else key(option))
                    except TypeError:  # It is not hashable, as `admit` will say.
                        label = None
                    if label is None:
                        yield option
                        label = labels[key(option)]
                if not label:
                    break
            if count < full:
                break
            self._pay(position, LOT, count)
        labels[key(position)] = int(label == 0 if count else self._play is Play.MISERE)
        self._spend(count % LOT * self._price.move)

    def _compound(self, option: Option) -> Generator[Coordinates, None, int]:
        named = targets(option)
        if type(option) is Split and len(named) > 1:
            raise SplitError
        option_label(self._game, self._play, option, [0])  # Refuses an offer that was hidden.
        for target in named:
            try:
                known = self.key(target) in self.labels
            except TypeError:
                known = False
            if not known:
                yield target
            if self.labels[self.key(target)]:
                return 1
        return int(not named and self._play is Play.MISERE)
