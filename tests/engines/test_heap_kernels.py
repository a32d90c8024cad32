"""The kernels against a plain table, on random codes and for other processors."""

import platform
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import examples
from hypothesis import assume, given
from hypothesis import strategies as st
from random_codes import codes, mex_table

from grundy import count, games, solve
from grundy.engines.compiled import machine
from grundy.engines.heaps import layout, octal, sparse, subtraction
from grundy.engines.heaps.column import Column
from grundy.engines.heaps.sequence import NimSequence
from grundy.engines.heaps.space import Space, Tally
from grundy.engines.native import Routine
from grundy.model.code import TAKE, Code, Squares
from grundy.model.code_text import parse_code
from grundy.runtime.budget import Budget

OCTAL = codes(most=2, rules=("", "", "!"), more=False, tails=False)


def plain(code, stop):
    """Every split, with nothing left out."""
    values = np.zeros(stop, np.int64)
    for heap in range(1, stop):
        seen = np.zeros(2 * values.max() + 2, bool)
        for take, digit in code.takes(heap):
            rest = heap - take
            for way in digit:
                if way.count == 2:
                    left = np.arange(1, (rest - (way.rule == "!")) // 2 + 1)
                    seen[values[left] ^ values[rest - left]] = True
                elif way.count == bool(rest):
                    seen[values[rest]] = True
        values[heap] = seen.argmin()
    return values.tolist()


def run(make, wanted, first, wide=False):
    """What an engine makes of the rest of a table."""
    with Budget() as budget:
        column = Column(budget)
        column.admit(256 * wide)
        column.reserve(len(wanted))
        column.append(wanted[:first])
        engine = make(column, budget)
        while column.size < len(wanted):
            engine.advance(len(wanted), budget.check)
        return column.values.tolist()


def by_method(code, method, space=None):
    """An engine that keeps to one method."""

    class Forced(octal.Octal):
        def _review(self):
            column = self._column
            own = space or self._tally.best()[0]
            if method == "sparse":
                rare = own.rare_heaps(column)
                self.sparse = sparse.Sparse(column, self._takes, own, rare, self._budget)
                self._patience = 50

    return lambda column, budget: Forced(code, column, budget)


def test_the_plain_table_is_the_definition():
    for code in map(parse_code, ("0.354", "4!.16", "0.7!5")):
        assert plain(code, 200) == mex_table(code.moves, 200)


@given(OCTAL, st.booleans())
@examples(25)
def test_quadratic(sample, wide):
    assume(first := octal.first_heap(code := parse_code(sample.text)))
    wanted = plain(code, 3000)
    assert run(by_method(code, "quadratic"), wanted, first, wide) == wanted


@pytest.mark.slow
@given(OCTAL, st.booleans(), st.integers(0, 15), st.booleans())
@examples(25)
def test_sparse_with_any_mask(sample, wide, mask, parity):
    """A poor mask has rare heaps everywhere, so this tests starting again too."""
    assume(first := octal.first_heap(code := parse_code(sample.text)))
    takes = {take % 2 for take, digit in code.digits if digit[-1].count == 2}
    space = Space(mask, 1 - takes.pop() if parity and len(takes) == 1 else None) if mask else None
    wanted = plain(code, first + 300)
    assert run(by_method(code, "sparse", space), wanted, first, wide) == wanted


@pytest.mark.slow(every=6)
@pytest.mark.parametrize("text", ["0.106", "0.376", "0.16", "4!.0", "0.454", "0.6"])
@pytest.mark.parametrize("threads", [1, 2])
def test_sparse_games(text, threads, monkeypatch):
    monkeypatch.setattr(sparse, "cores", lambda: threads)
    if threads == 2:  # So that rare heaps lie beyond the window, and the fuel runs out.
        monkeypatch.setattr(layout, "MOST_WINDOW_BYTES", 4096)
        monkeypatch.setattr(sparse, "_FUEL", 500)
    code = parse_code(text)
    wanted = run(by_method(code, "quadratic"), plain(code, 600) + [0] * 60_000, 600)
    assert wanted[:2500] == plain(code, 2500)
    assert run(by_method(code, "sparse"), wanted, 12_000) == wanted


@pytest.mark.parametrize("text", ["0.007", "4!.0", "0.376", "0.77"])
def test_quadratic_in_two_threads(text, monkeypatch):
    monkeypatch.setattr(octal, "cores", lambda: 2)
    monkeypatch.setattr(octal, "_SHARED_CYCLES", 0)
    wanted = plain(code := parse_code(text), 5000)
    assert run(by_method(code, "quadratic"), wanted, 520) == wanted


@pytest.mark.slow
def test_kernels_widen_the_table():
    code = parse_code("0.6")
    wanted = run(by_method(code, "quadratic"), plain(code, 600) + [0] * 24_000, 600, wide=True)
    assert max(wanted[:5000]) < 256 <= max(wanted)
    for method in ("quadratic", "sparse"):
        assert run(by_method(code, method), wanted, 5000) == wanted


@given(st.sets(st.integers(1, 40) | st.integers(1, 900), min_size=1, max_size=40), st.booleans())
@examples(25)
def test_planes(takes, wide):
    code = Code.of(dict.fromkeys(takes, TAKE))
    wanted = mex_table(code.moves, 2000)
    assert run(lambda *own: subtraction.Planes(code, *own), wanted, 64, wide) == wanted


@pytest.mark.parametrize("code", [Squares(), Code.of(dict.fromkeys(range(1, 300), TAKE))])
def test_planes_with_growing_values(code):
    wanted = plain(code, 1500 if code.digits[1:] else 8000)
    assert run(lambda *own: subtraction.Planes(code, *own), wanted, 64) == wanted


@given(st.integers(0, 63), st.integers(1, 200))
def test_shift(value, length):
    random = np.random.default_rng(length)
    source, target = (random.integers(0, 256, (8, 200), np.uint8) for _ in "st")
    bits = np.unpackbits(source, axis=0, bitorder="little")[np.arange(64) ^ value]
    wanted = target.copy()
    wanted[:, :length] |= np.packbits(bits, axis=0, bitorder="little")[:, :length]
    with Budget() as budget:
        Routine("shift").load(budget)(target, source, 200, 8, length, value)
    assert (target == wanted).all()


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="the processor must run AVX2 code")
def test_avx2_without_gfni():
    """In a process of its own, since Numba keeps what it compiled for this processor."""
    script = """if True:
        from engines.test_heap_kernels import *
        machine.processor = lambda: ("x86-64-v3", "")
        wanted = plain(code := parse_code("0.376"), 6000)
        print([run(by_method(code, m), wanted, 3000) == wanted for m in ("quadratic", "sparse")])
    """
    said = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[1])
    assert said.strip() == b"[True, True]"


def test_the_best_space_has_the_fewest_rare_heaps():
    code = parse_code("0.106")
    with Budget() as budget:
        (column := Column(budget)).reserve(2000)
        column.append(values := plain(code, 2000))
        space, fewest = Tally(code, column).best()

    def rare(mask, flipped):
        return sum(
            (v & mask).bit_count() % 2 == (n % 2 == flipped) for n, v in enumerate(values) if n
        )

    assert fewest == rare(space.mask, space.flipped) == len(space.rare_heaps(column))
    assert fewest == min(rare(mask, flipped) for mask in range(1, 32) for flipped in (None, 0))


def test_published_values():
    """From the tables at github.com/tczajka/octal-games, and from CGSuite."""
    assert solve(games.officers(1_274_955), moves=0).value == 319
    assert solve(games.grundys_game(100_000), moves=0).value == 101


def test_without_a_compiler_the_values_are_the_same(monkeypatch):
    def refuse(source, budget):
        raise machine.UnsuitableError("there is no compiler")

    wanted = count(games.officers, range(12_000))
    monkeypatch.setattr(machine, "load", refuse)
    monkeypatch.setattr(machine, "start_up_steps", lambda source: 0)
    found = count(games.officers, range(12_000))
    assert found.histogram == wanted.histogram
    assert found.notes == ("Not compiled: there is no compiler.",)


def test_a_sparse_table_takes_little_more_than_a_byte_a_heap():
    with Budget() as budget:
        sequence = NimSequence(parse_code("0.106"), budget)
        sequence.extend(3_000_000)
    assert sequence.method == "sparse-space kernel"
    assert sequence.column.cells.nbytes < 1.3 * 3_000_000
