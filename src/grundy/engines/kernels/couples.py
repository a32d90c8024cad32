"""`search/pruned.py` for bitboards, on a stack in an array, so that it can stop and go on.

Threads search the same question through one table. Each puts off an option that another is in,
unless it is the first (Weill's ABDADA).
"""

from __future__ import annotations

from typing import Any

from numba import njit

from grundy.engines.kernels.inlining import inline
from grundy.engines.kernels.lanes import acquire, bit_length, prefetch, release, scatter
from grundy.engines.kernels.refile import file, look_up
from grundy.engines.kernels.vectors import Cells, Function, Words, ones
from grundy.engines.search import layout as at
from grundy.engines.search.layout import BUCKET, FRAME, NO, OPEN, OPTION, YES

_SHARED_ITEMS = 16
"""Smaller positions are over too soon to tell other threads of them."""
_PUT_OFF, _A_VALUE_RULED_OUT, _AN_ITEM_APART = 1 << 40, 112, 14


def routine(function: Function) -> Function:
    """As `inline`, for what is called from several places."""
    made: Function = njit(
        function, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True
    )
    return made


@inline
def _bit(value: int) -> int:
    return 1 << value if value < 63 else 0


@inline
def _verdict(known: int, asked: int) -> int:
    if known < 0:
        return int(~known == asked)
    return NO if known & _bit(asked) else OPEN


@routine
def _known(keys: Words, halves: Cells, buckets: int, key: int) -> Any:
    return look_up(keys, halves, BUCKET * scatter(key, buckets), key)


@inline
def _hint(key: int, asked: int) -> Any:
    return at.BUSY + (scatter(key, at.BUSY_SLOTS) ^ asked)


@inline
def _announce(shared: Words, stack: Words, frame: int, busy: int) -> None:
    key = stack[frame + at.KEY]
    if ones(key) >= _SHARED_ITEMS:
        release(shared, _hint(key, stack[frame + at.ASKED]), key * busy)


@inline
def _choose(shared: Words, stack: Words, frame: int) -> None:
    """Bring the most promising option to the front."""
    front = stack[frame + at.NEXT]
    while True:
        best = front
        for option in range(front + OPTION, stack[frame + at.END], OPTION):
            if stack[option + at.SCORE] < stack[best + at.SCORE]:
                best = option
        main = stack[best + at.MAIN]
        if (
            front == stack[frame + at.FIRST]
            or ones(main) < _SHARED_ITEMS
            or stack[best + at.SCORE] > _PUT_OFF // 2
            or acquire(shared, _hint(main, stack[best + at.WANTED])) != main
        ):
            break
        stack[best + at.SCORE] += _PUT_OFF
    for field in range(OPTION):
        stack[front + field], stack[best + field] = stack[best + field], stack[front + field]
    stack[frame + at.CHOSEN] = 1


@inline
def _take_in(stack: Words, frame: int, verdict: int) -> int:
    """The answer to a frame's last question. This gives the frame's own, or OPEN."""
    option, trial = stack[frame + at.NEXT], stack[frame + at.TRIAL]
    if option == stack[frame + at.END]:
        stack[frame + at.RULED_OUT] = (
            ~trial if verdict else stack[frame + at.RULED_OUT] | _bit(trial)
        )
        stack[frame + at.TRIAL] += 1
        return NO if verdict else OPEN
    if stack[option + at.REST]:
        stack[frame + at.TRIAL] = 0 if verdict else trial + 1
        if verdict:
            stack[option + at.WANTED] ^= trial
            stack[option + at.REST] = stack[frame + at.LEFT]
        return OPEN
    if verdict:
        stack[frame + at.RULED_OUT] |= _bit(stack[frame + at.ASKED])
        return NO
    stack[frame + at.NEXT], stack[frame + at.CHOSEN] = option + OPTION, 0
    return OPEN


def searcher(moves: Function, split: Function, score: Function) -> Function:
    """The search for some rules, whose functions read and write rows of a thread's own words.

    `moves` lists what each move leaves. `split` takes a large component out of each of some
    positions, in canonical form, or 0 if its value is 0. `score` is low for a component that is
    quickly settled.
    """

    @inline
    def expand(
        rules: Words, keys: Words, halves: Cells, buckets: int, stack: Words, frame: int
    ) -> int:
        """List the options that the table leaves open. It may settle the question at once."""
        row, asked, first = stack[at.ROW_LENGTH], stack[frame + at.ASKED], stack[frame + at.FIRST]
        raw = at.HEADER
        main, rest, side, left = raw + row, raw + 2 * row, raw + 3 * row, raw + 4 * row
        owner, total = raw + 5 * row, raw + 6 * row
        count = moves(rules, stack[frame + at.KEY], stack, raw)
        split(rules, stack, raw, count, main, rest)
        pending = 0
        for i in range(count):
            prefetch(keys, BUCKET * scatter(stack[main + i], buckets))
            stack[raw + pending], stack[owner + pending], stack[total + i] = stack[rest + i], i, 0
            pending += stack[rest + i] != 0
        while pending:  # Small components are mostly known.
            split(rules, stack, raw, pending, side, left)
            listed, pending = pending, 0
            for j in range(listed):
                i, known = stack[owner + j], _known(keys, halves, buckets, stack[side + j])
                if known < 0:
                    stack[total + i] ^= ~known
                    stack[rest + i] = stack[raw + pending] = stack[left + j]
                    stack[owner + pending] = i
                    pending += stack[left + j] != 0
        end, kept, seen, unknown = first, 0, 0, 0
        for i in range(count):
            key, wanted = stack[main + i], asked ^ stack[total + i]
            known = look_up(keys, halves, BUCKET * scatter(key, buckets), key)
            if known < 0 and not stack[rest + i]:
                seen |= _bit(~known ^ stack[total + i])
                if ~known == wanted:
                    stack[frame + at.RULED_OUT] |= seen
                    return NO
                unknown += ~known ^ stack[total + i] >= 63
                continue
            unknown += 1
            if stack[rest + i] or not known & _bit(wanted):
                stack[end + at.MAIN], stack[end + at.REST] = key, stack[rest + i]
                stack[end + at.WANTED], stack[side + kept] = wanted, key
                near = _A_VALUE_RULED_OUT * ones(known) if known >= 0 else 0
                stack[end + at.SCORE] = _AN_ITEM_APART * ones(stack[rest + i]) - near
                end, kept = end + OPTION, kept + 1
        stack[frame + at.RULED_OUT] |= seen
        if asked - ones(seen & (_bit(asked) - 1)) > unknown:  # Too few options for so large a mex.
            stack[frame + at.RULED_OUT] |= _bit(asked)
            return NO
        score(rules, stack, side, kept, left)
        for i in range(kept):
            stack[first + OPTION * i + at.SCORE] += stack[left + i]
        stack[frame + at.END] = end
        return OPEN

    def search(
        rules: Words,
        keys: Words,
        halves: Cells,
        buckets: int,
        shared: Words,
        stack: Words,
        fuel: int,
    ) -> int:
        """The first frame has one option, all of it yet to be split: does it have that value?"""
        row = stack[at.ROW_LENGTH]
        root = at.HEADER + at.ROWS * row
        frame = root + FRAME * stack[at.DEPTH]
        if stack[root + at.KEY]:
            option = stack[root + at.FIRST]
            split(rules, stack, root + at.KEY, 1, at.HEADER, at.HEADER + row)
            stack[option + at.MAIN] = stack[at.HEADER]
            stack[option + at.REST] = stack[at.HEADER + row]
            stack[root + at.KEY] = 0
        for step in range(fuel):
            verdict = OPEN
            if step & 63 == 63:
                if acquire(shared, at.STOP):
                    break
                for above in range(root + FRAME, frame + 1, FRAME):  # Another may have settled it.
                    known = _known(keys, halves, buckets, stack[above + at.KEY])
                    verdict = _verdict(known, stack[above + at.ASKED])
                    if verdict != OPEN:
                        while frame >= above:
                            _announce(shared, stack, frame, 0)
                            frame -= FRAME
                        break
            settled = OPEN
            if verdict == OPEN:
                option, ruled_out = stack[frame + at.NEXT], 0
                key, asked = stack[frame + at.KEY], stack[frame + at.TRIAL]
                if option < stack[frame + at.END]:
                    if not stack[frame + at.CHOSEN]:
                        _choose(shared, stack, frame)
                    if stack[option + at.REST]:
                        split(rules, stack, option + at.REST, 1, at.HEADER, at.HEADER + row)
                        key, stack[frame + at.LEFT] = stack[at.HEADER], stack[at.HEADER + row]
                    else:
                        key, asked = stack[option + at.MAIN], stack[option + at.WANTED]
                elif (
                    asked < stack[frame + at.ASKED]
                ):  # No option has the value. Has it a lower one?
                    ruled_out = stack[frame + at.RULED_OUT]
                else:
                    stack[frame + at.RULED_OUT], settled = ~asked, YES
                if settled == OPEN:
                    known = _known(keys, halves, buckets, key)
                    known = known if known < 0 else known | ruled_out
                    verdict = NO if asked > ones(key) else _verdict(known, asked)
                    if verdict == OPEN:
                        top = stack[
                            frame + (at.END if option < stack[frame + at.END] else at.FIRST)
                        ]
                        frame += FRAME
                        stack[frame + at.KEY], stack[frame + at.ASKED] = key, asked
                        stack[frame + at.RULED_OUT] = known
                        stack[frame + at.BEGUN] = stack[at.NODES]
                        stack[frame + at.FIRST] = stack[frame + at.NEXT] = top
                        stack[frame + at.CHOSEN] = stack[frame + at.TRIAL] = 0
                        stack[at.NODES] += 1
                        settled = expand(rules, keys, halves, buckets, stack, frame)
                        _announce(shared, stack, frame, 1)
            while verdict != OPEN or settled != OPEN:
                if settled != OPEN:
                    known = stack[frame + at.RULED_OUT]
                    entry = ~known | at.EXACT if known < 0 else known & (at.EXACT - 1)
                    entry |= bit_length(stack[at.NODES] - stack[frame + at.BEGUN]) << at.WORK_SHIFT
                    stack[at.ADDED] += file(keys, halves, buckets, stack[frame + at.KEY], entry)
                    _announce(shared, stack, frame, 0)
                    frame, verdict = frame - FRAME, settled
                if frame == root and not stack[stack[root + at.FIRST] + at.REST]:
                    stack[at.ANSWER] = verdict
                    return int(release(shared, at.STOP, 1))
                settled, verdict = _take_in(stack, frame, verdict), OPEN
        stack[at.DEPTH] = (frame - root) // FRAME
        return int(release(shared, at.STOP, 1))

    return search
