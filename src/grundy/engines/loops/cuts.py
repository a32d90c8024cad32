"""Every cut of Green Hackenbush that changes the value in a given way, in near-linear time.

Cutting an edge on a cycle turns into bridges just those edges that form a cut with it. Such a
class is a ring through blocks, and the cut leaves two chains of them.
"""

from __future__ import annotations

from grundy.engines.arrays import Words


def cuts(
    count: int,
    parents: Words,
    stems: Words,
    stops: Words,
    covers: Words,
    values: Words,
    back_count: int,
    backs: Words,
    lowers: Words,
    uppers: Words,
    changes: Words,
    links: Words,
    highs: Words,
    latest: Words,
    earlier: Words,
    below: Words,
    blocks: Words,
    ring: Words,
    chains: Words,
    bits: int,
    flips: Words,
    good: Words,
) -> int:
    """Set `good` for the edges whose cut adds `changes[0]` to the value.

    The first arrays are from `fusion`. The other edges, `backs`, come by descending upper end.
    The rest start as zeros, and `flips` has 2 ** `bits` entries.
    """
    for part in range(1, count):  # What the fused component of each vertex must add; 0 if nothing.
        changes[part], links[part] = changes[parents[part]], part
        if not covers[part] and changes[part]:
            wanted = (values[part] + 1) ^ changes[part]
            good[stems[part]] = int(wanted == 0)
            changes[part] = (wanted - 1) ^ values[part] if wanted else 0

    for k in range(back_count):  # For each subtree, the edge out of it that ends deepest.
        part = lowers[k]
        good[backs[k]] = int(changes[part] == 1)
        while part > uppers[k]:
            if links[part] == part:
                highs[part], links[part] = k, parents[part]
            links[part] = links[links[part]] if links[part] > uppers[k] else links[part]
            part = links[part]

    for part in range(1, count):  # Two stems are in one class if the same edges pass over both.
        links[part] = 0
        if covers[part]:
            above = latest[covers[part]]
            while above and stops[above] <= part:
                above = earlier[above]
            latest[covers[part]], earlier[part] = part, above
            if uppers[highs[part]] < above:
                below[above], links[part] = part, above

    stamp = 0
    for top in range(1, count):
        if not covers[top] or links[top] or not changes[top]:
            continue
        length, part, now = 0, top, 1
        while part:
            ring[length], blocks[length] = stems[part], values[part] ^ 1
            if below[part]:
                blocks[length] ^= values[below[part]]
            elif covers[part] == 1:
                length += 1
                ring[length] = backs[highs[part]]
            length, part = length + 1, below[part]
        for i in range(length):
            chains[i] = 0
            now ^= blocks[i] ^ 1 if i < length - 1 else 0
        # A chain's value composes maps y -> 1 + (block ^ y), and each block goes innermost. The
        # inverse of the composition is kept as flips in a trie that reads the low bit first.
        for side in range(2):
            stamp, mask = stamp + 2, 0
            for i in range(length - 1):
                node, root = 1, 0
                for bit in range(bits):
                    flip = flips[node] - stamp if flips[node] >= stamp else 0
                    flips[node] = stamp + 1 - flip
                    node = 2 * node + (flip ^ (mask >> bit & 1))
                mask ^= blocks[length - 2 - i if side else i]
                node = 1
                for bit in range(bits):
                    flip = flips[node] - stamp if flips[node] >= stamp else 0
                    digit = flip ^ (mask >> bit & 1)
                    node, root = 2 * node + digit, root | digit << bit
                chains[length - 2 - i if side else i + 1] ^= root
        for i in range(length):
            good[ring[i]] = int(chains[i] ^ now == changes[top])
    return 0
