"""A code and a space, as the arrays that the kernels read."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.heaps.space import Space
from grundy.model.code import DISTINCT, Code

BLOCK, STEP = 256, 32
"""How many heaps `propose` serves at once: through far rare heaps, and through middle ones."""
NEAR = 4
"""Near rare heaps come in groups of so many, filled up with repeats."""
SPAN, BATCH = 504, 8
"""How many heaps `confirm` serves at once, and how many witnesses between looks at what is left."""
AHEAD = 128
ALONE, GUESS, CHECK = range(3)
"""The heaps that two threads share in `quadratic`, and its modes."""
MOST_WINDOW_BYTES, _CACHE_BYTES = 1 << 24, 1 << 22
MOST_RUN, _MOST_RUN_BYTES = 1 << 19, 1 << 23

Arguments = tuple[int | Array, ...]


def words(items: Iterable[Any] | Array) -> Array:
    return np.ascontiguousarray(items if isinstance(items, np.ndarray) else [*items], np.int64)


class Takes:
    """The moves of a finite code that leaves at most two heaps."""

    def __init__(self, code: Code) -> None:
        ways = [(take, way) for take, digit in code.digits for way in digit]
        self.splitting = words(take for take, way in ways if way.count == 2)
        self.distinct = words(way.rule == DISTINCT for _, way in ways if way.count == 2)
        self.singles = words(take for take, way in ways if way.count == 1)

    @property
    def arguments(self) -> Arguments:
        return self.splitting, self.distinct, len(self.splitting), self.singles, len(self.singles)


class Layout:
    """The arguments of `propose` from `window` on, for rare heaps of these lags and values.

    - `numbers` and `values` turn a value into its number, or -1 if it is rare, and back. `marks`
      has the same as a bit, for each word of a set. All three have a half for each parity.
    - A lag is `near` below `STEP`, `middle` below `BLOCK`, `far` within the window, or else `late`.
    - The lags are those of the least take that splits. The other such takes see the same splits
      again, `repeats` heaps later, and find them in the `ring`.
    """

    def __init__(
        self, space: Space, top: int, lags: Array, values: Array, repeats: Array, singles: Array
    ) -> None:
        bound = max(16, 1 << top.bit_length())
        common, numbered = space.common(bound), space.number(np.arange(bound))
        count = int(numbered.max()) + 1
        planes = min(int(numbered[: top + 1].max()) + 10, count) // 8
        word_count = (planes + 7) // 8
        numbers = np.where(common, numbered, -1)
        inverse = np.zeros((2, bound), np.int64)
        for parity in (0, 1):
            inverse[parity, :count] = np.flatnonzero(common[parity])
        marks = [np.where(numbers >> 6 == w, 1 << (numbers & 63), 0) for w in range(word_count)]

        self.run = max(min(MOST_RUN, _MOST_RUN_BYTES // planes), BLOCK)
        """The most heaps for one call."""
        self.lead = int(repeats.max(initial=0))
        """How many known heaps a call must go over first."""
        window = self._window(lags, planes)
        stride = (window + self.lead + self.run + 2 * BLOCK) // 128 * 128 + 64
        keys = space.number(values)
        kinds = np.searchsorted([STEP, BLOCK, window + 1], lags, "right")
        near, middle, far, late = (np.flatnonzero(kinds == kind) for kind in range(4))
        near = np.resize(near, -(-len(near) // NEAR) * NEAR)
        far = far[np.argsort(keys[far], kind="stable")]
        groups, sizes = np.unique(keys[far], return_counts=True)
        ring = 2 << self.lead.bit_length()

        def pairs(chosen: Array, second: Array) -> Arguments:
            return words(np.column_stack([lags[chosen], second[chosen]])), len(chosen)

        self.arguments: Arguments = (
            *(window, np.empty(planes * stride, np.uint8), stride, planes, words([0] * planes)),
            *(bound, space.turning, words(numbers), inverse, 8 * planes, words(marks), word_count),
            *(*pairs(near, values), *pairs(middle, keys)),
            *(words(lags[far]), words(np.column_stack([groups, sizes.cumsum()])), len(groups)),
            *(
                *pairs(late, values),
                aligned(64 * bound),
                repeats,
                len(repeats),
                singles,
                len(singles),
            ),
            aligned(max(count // 8, 8 * word_count) * BLOCK),
            aligned(8 * word_count * STEP),
            *(np.zeros(ring * word_count, np.int64), ring - 1),
        )

    def _window(self, lags: Array, planes: int) -> int:
        """Each call fills the window anew, which a few late heaps do not repay."""
        sizes = np.concatenate(
            [[BLOCK], lags[(lags > BLOCK) & (lags * planes < MOST_WINDOW_BYTES)]]
        )
        late = len(lags) - np.searchsorted(lags, sizes, "right")
        far = planes / 40 * np.where(sizes * planes > _CACHE_BYTES, 3, 1)
        cycles = sizes * (6 + planes / 4) / self.run + (len(lags) - late) * far
        cycles += late * 1.5 + (late > 0) * planes
        return -(-int(sizes[cycles.argmin()]) // BLOCK) * BLOCK


def aligned(size: int) -> Array:
    block = np.zeros(size + 64, np.uint8)
    return block[-block.ctypes.data % 64 :][:size]
