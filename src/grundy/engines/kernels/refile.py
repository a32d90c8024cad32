"""The transposition table. A version makes each bucket a seqlock, so no entry is read torn.

What is known of a position is ~value, or else the bits of the values that it does not have.
"""

from __future__ import annotations

from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.lanes import acquire, lock, release, scatter
from grundy.engines.kernels.vectors import Cells, Words, bits, equal, load, lowest
from grundy.engines.search.layout import BUCKET, ENTRIES, EXACT, SLOTS, VERSION, WORK_SHIFT


@inline
def _slot(keys: Words, at: int, key: int) -> int:
    return int(lowest(bits(equal(load(keys, at, BUCKET), key)) | 1 << SLOTS))


@inline
def look_up(keys: Words, halves: Cells, at: int, key: int) -> int:
    """`at` is where the key's bucket starts. The empty position has value 0."""
    version = acquire(halves, 2 * at + VERSION)
    slot = _slot(keys, at, key)
    entry = int(halves[2 * at + ENTRIES + slot]) & (2 * EXACT - 1)
    if slot == SLOTS or version & 1 or acquire(halves, 2 * at + VERSION) != version:
        entry = 0
    if not key:
        entry = EXACT
    return ~(entry ^ EXACT) if entry & EXACT else entry


@inline
def file(keys: Words, halves: Cells, buckets: int, key: int, entry: int) -> int:
    """1 for a new key. It replaces the cheapest entry, and is dropped if the bucket is in use."""
    at = BUCKET * scatter(key, buckets)
    version, entries = lock(halves, 2 * at + VERSION), 2 * at + ENTRIES
    if version & 1:
        return 0
    slot = _slot(keys, at, key)
    new = slot == SLOTS
    if new:
        slot = 0
        for other in range(1, SLOTS):
            if halves[entries + other] < halves[entries + slot]:
                slot = other
    else:
        old = int(halves[entries + slot])
        known = entry if entry & EXACT else old if old & EXACT else old | entry
        entry = known & (2 * EXACT - 1) | max(old, entry) >> WORK_SHIFT << WORK_SHIFT
    keys[at + slot], halves[entries + slot] = key, entry
    release(halves, 2 * at + VERSION, version + 2)
    return int(new)


def refile(
    old_keys: Words, old_halves: Cells, count: int, keys: Words, halves: Cells, buckets: int
) -> int:
    """Enter `count` buckets of another table, and give the number of new keys."""
    added = 0
    for at in range(0, BUCKET * count, BUCKET):
        for slot in range(SLOTS):
            if old_keys[at + slot]:
                entry = int(old_halves[2 * at + ENTRIES + slot])
                added += file(keys, halves, buckets, old_keys[at + slot], entry)
    return added
