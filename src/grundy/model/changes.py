"""A move in a list or a word that is too long to show, told by the part that changes."""

import itertools
import operator
from collections import Counter
from collections.abc import Sequence
from typing import Any

from grundy.model.options import Coordinates
from grundy.model.signature import Signature
from grundy.words import elided, figure, plural, show

_MOST_PILES, _MOST_LETTERS, _LISTED = 16, 60, 6


def _shared(a: Sequence[Any], b: Sequence[Any]) -> int:
    return sum(itertools.takewhile(bool, map(operator.eq, a, b)))


def _places(noun: str, start: int, count: int) -> str:
    return (
        f"{noun} {figure(start + 1)}"
        if count == 1
        else f"{noun}s {figure(start + 1)} to {figure(start + count)}"
    )


def _items(items: Sequence[Any]) -> str:
    if isinstance(items, str):
        return show(items, 40)
    shown = (*items[:_LISTED], *items[_LISTED:][-_LISTED:])
    return elided([*map(show, shown)], _LISTED)


def _change(noun: str, old: Sequence[Any], new: Sequence[Any]) -> str:
    start = _shared(old, new)
    end = _shared(old[start:][::-1], new[start:][::-1])
    gone, come = old[start : len(old) - end], new[start : len(new) - end]
    if len(gone) == len(come) > (_LISTED if isinstance(old, str) else 1):
        changed = [*itertools.compress(itertools.count(), map(operator.ne, old, new))]
        each = [
            f"{_places(noun, k, 1)} from {show(old[k])} to {show(new[k])}"
            for k in changed[:_LISTED]
        ]
        more = f", and {plural(len(changed) - _LISTED, 'other')}" * (len(changed) > _LISTED)
        return f"Change {', '.join(each)}{more}"
    if len(gone) > _LISTED and come and not isinstance(old, str):
        a, b = Counter(gone), Counter(come)
        differing = sorted({x for x, _ in a.items() ^ b.items()}, key=repr)[: 2 * _LISTED]
        lost, won = (
            [x for x in differing for _ in range(c[x] - d[x])] for c, d in ((a, b), (b, a))
        )
        if (
            lost and len(lost) + len(won) <= _LISTED
        ):  # The rules sort the piles, or turn them round.
            return f"Replace {_items(lost)} by {_items(won) or 'nothing'}"
    if not gone:
        return (
            f"Put {_items(come)} after {_places(noun, start - 1, 1)}"
            if start
            else f"Put {_items(come)} in front"
        )
    place = _places(noun, start, len(gone))
    return (
        f"Change {place} from {_items(gone)} to {_items(come)}"
        if come
        else f"Remove {place}, {_items(gone)}"
    )


def in_words(signature: Signature, before: Coordinates, after: Coordinates) -> str | None:
    """None if the position is short enough to show whole. Places count from 1."""
    count, found, long = len(signature.named), list[str](), False
    for name, old, new in zip(signature.named, before, after, strict=False):
        if isinstance(old, str) and isinstance(new, str) and len(old) > _MOST_LETTERS:
            found, long = found + [_change("letter", old, new)] * (old != new), True
        elif old != new:
            found.append(f"Change {name} from {show(old)} to {show(new)}")
    if before[count:] != after[count:]:
        found.append(_change("pile", before[count:], after[count:]))
    return ". ".join(found) if long or len(before) - count > _MOST_PILES else None
