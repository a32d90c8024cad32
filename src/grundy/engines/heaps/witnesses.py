"""The witnesses that `confirm` tries. Ill-chosen ones can only cost time."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.column import Column
from grundy.engines.heaps.layout import BATCH, MOST_RUN, Arguments, Takes, aligned, words
from grundy.engines.heaps.space import Space

_WINDOW, _RECENT = 1 << 18, 1 << 16
_MOST, _FREQUENT = 768, 16
_EVEN, _ODD = 0x5555555555555555, ~0x5555555555555555


def _shares(column: Column) -> Array:
    """How often each value has come up lately."""
    recent = column.values[-min(column.size // 2, _RECENT) :]
    return np.bincount(recent, minlength=column.bound) / len(recent)


class Witnesses:
    """The arguments of `confirm` from `bound` to `enough`.

    - `rare` has, for blocks that start even and odd, the lanes in which each value is rare.
    - A witness is the place of a bit in `rows`, from the bit of the block's first heap in row 0.
      Those of a value lie between two `begins`, and stop once `enough` words or fewer are open.
    """

    def __init__(self, space: Space, column: Column, takes: Takes) -> None:
        self._size, self._bound, self._takes = column.size, column.bound, takes.splitting
        self._shares = shares = _shares(column)
        ranked = np.argsort(-shares, kind="stable")[:_FREQUENT]
        self._frequent = words(ranked[shares[ranked] > shares.max() / 64])
        # Below half the heap, a witness is the smaller part, so no split has equal parts.
        early = column.cells[1 : min((column.size - int(self._takes[-1])) // 2, _WINDOW)]
        self._stride = (len(early) + int(self._takes[-1]) + MOST_RUN + 2048) // 64 | 8
        counts = np.bincount(early, minlength=self._bound)
        self._heaps = np.split(np.argsort(early, kind="stable") + 1, counts.cumsum())
        rare = ~space.common(self._bound)
        self._rare = words(rare[p] * _EVEN | rare[1 - p] * _ODD for p in (0, 1))
        values = np.arange(self._bound)
        wanted = rare.any(axis=0) & (values < column.top + 8)
        self._window = 64
        lists = [
            self._of_value(value) if wanted[value] else values[:0] for value in range(self._bound)
        ]
        # A search costs a missed branch and its steps; a witness spares a share of the searches.
        hits = np.array([counts @ shares[values ^ value] for value in values]) * 64 / len(early)
        enough = np.minimum(3 / (shares.max() * (40 + 6 / (hits + 1e-9))), 4)
        self._lists = (
            words(np.concatenate(lists)),
            words(np.cumsum([0, *map(len, lists)])),
            words(enough),
        )

    def _of_value(self, value: int) -> Array:
        """In batches whose places are equal modulo 8, the best batches first."""
        found = [self._heaps[wanted][:_MOST] for wanted in self._frequent ^ value]
        heaps, rows = np.concatenate(found), np.repeat(np.arange(len(found)), [*map(len, found)])
        # The rows take turns, since heaps of one value tend to serve the same heaps.
        turns = np.concatenate([np.arange(1, len(heaps) + 1) for heaps in found])
        keys, most = turns / self._shares[self._frequent][rows], max(_MOST // len(self._takes), 1)
        best = np.argpartition(keys, most)[:most] if len(keys) > most else np.arange(len(keys))
        best = best[np.argsort(keys[best])]
        lags = (heaps[best, None] + self._takes).ravel()
        self._window = max(self._window, -(-int(lags.max(initial=0)) // 64) * 64)
        places = np.repeat(rows[best], len(self._takes)) * self._stride * 64 - lags
        ranks = [np.flatnonzero(places & 7 == shift) for shift in range(8)]
        batches = np.concatenate(
            [np.append(r, r[-1:].repeat(-len(r) % BATCH)) for r in ranks]
        ).reshape(-1, BATCH)
        chosen: Array = places[batches[np.argsort(batches[:, 0])].ravel()]
        return chosen

    def outdated(self, column: Column) -> bool:
        """Whether many more heaps could serve by now, or other values have become frequent."""
        if column.size > 4 * self._size and self._size < _WINDOW:
            return True
        return bool(
            np.abs(_shares(column) - self._shares).sum() > 0.5 and column.size > 1.2 * self._size
        )

    def arguments(self) -> tuple[Arguments, Array]:
        """With fresh working space, since two threads may call. The second item is `needs`."""
        rows = np.empty(len(self._frequent) * self._stride, np.int64)
        fixed = (
            self._bound,
            self._rare,
            self._frequent,
            len(self._frequent),
            rows,
            rows,
            self._stride,
        )
        return (*fixed, self._window, *self._lists), aligned(64 * self._bound)
